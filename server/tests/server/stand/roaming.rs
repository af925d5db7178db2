//! A player who follows referrals, and looks for their room again when a link is lost.

use super::player::{LEFT, new_seat, pump};
use super::{Guest, Player};
use parlor_link::{Address, KnownServers, dial};
use parlor_play::{Ending, Seat};
use parlor_protocol::{Destination, Farewell, Transport};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

async fn roam(
    home: Address,
    transport: Transport,
    seat: Arc<Mutex<Seat>>,
    started: Instant,
) -> Result<Farewell, String> {
    let known = KnownServers::default();
    loop {
        let referral = seat.lock().unwrap().server().cloned();
        let address = referral.map_or(home.clone(), |referral| home.at(&referral.to).unwrap());
        let patience = Duration::from_secs_f64(Seat::BRIEF_DIAL_SECONDS);
        if let Ok(Ok(link)) =
            tokio::time::timeout(patience, dial(&address, Some(transport), &known)).await
        {
            seat.lock().unwrap().handle_connect();
            let end = pump(link, Arc::clone(&seat), started, Duration::from_secs(5)).await;
            seat.lock().unwrap().handle_disconnect();
            match end {
                Ok(farewell) if !farewell.cause.is_passing() => return Ok(farewell),
                Err(reason) if reason == Ending::Referred.to_string() => continue,
                Err(reason) if reason == LEFT => return Err(reason),
                _ => {}
            }
        }
        seat.lock().unwrap().choose_server();
        tokio::time::sleep(Duration::from_millis(250)).await;
    }
}

impl Player {
    pub(crate) async fn roam(
        link: &str,
        transport: Transport,
        seat: Seat,
    ) -> Result<Self, Farewell> {
        let (seat, started) = (Arc::new(Mutex::new(seat)), Instant::now());
        let roaming = roam(link.parse().unwrap(), transport, Arc::clone(&seat), started);
        Self::settle(seat, started, tokio::spawn(roaming)).await
    }
}

impl Guest {
    pub(crate) fn seat(self, code: &str) -> Seat {
        new_seat(Destination::Room(code.parse().unwrap()), self.0).with_key(self.key())
    }

    pub(crate) async fn roam(self, link: &str) -> Player {
        let seat = self.seat(&link[link.len() - 6..]);
        Player::roam(link, Transport::WebSocket, seat)
            .await
            .unwrap()
    }
}
