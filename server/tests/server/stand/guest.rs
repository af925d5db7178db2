//! Players with keys, whom a room may know again or turn away.

use super::{Order, Player, SHARED, Wire, assert_says};
use parlor_play::Seat;
use parlor_protocol::{Cause, Decree, Password, PlayerKey, SeatId, Transport};

/// Someone's name, from which their key follows.
#[derive(Clone, Copy)]
pub(crate) struct Guest(pub(crate) &'static str);

pub(crate) const ADA: Guest = Guest("Ada");
pub(crate) const BO: Guest = Guest("Bo");
pub(crate) const CY: Guest = Guest("Cy");
pub(crate) const DI: Guest = Guest("Di");

impl Guest {
    pub(crate) fn key(self) -> PlayerKey {
        let letters = self.0.as_bytes();
        PlayerKey(std::array::from_fn(|at| letters[at % letters.len()]))
    }

    pub(crate) async fn knock(self, link: &str, password: Option<&str>) -> Result<Player, Cause> {
        let wire = Wire::open(link, Transport::WebSocket).await;
        let mut seat = wire.seat(self.0).with_key(self.key());
        if let Some(password) = password {
            seat.offer_password(Password::new(password));
        }
        Player::ask(wire.link, seat)
            .await
            .map_err(|farewell| farewell.cause)
    }

    pub(crate) async fn join(self, link: &str) -> Player {
        self.knock(link, None).await.unwrap()
    }

    /// Why they are turned away when they give no password.
    pub(crate) async fn refusal(self, link: &str) -> Option<Cause> {
        self.knock(link, None).await.err()
    }
}

impl Player {
    pub(crate) fn id(&self) -> SeatId {
        self.with(|seat| seat.held().unwrap().1)
    }

    pub(crate) fn is_owner(&self) -> bool {
        let id = self.id();
        self.with(|seat| seat.members()[&id].owner)
    }

    /// The next thing that the room says, or refuses.
    pub(crate) async fn news(&mut self) -> String {
        let mut news = None;
        let heard = |seat: &mut Seat| {
            news = seat.poll_refusal().or_else(|| seat.poll_notice());
            news.is_some()
        };
        self.until("the room's word", heard).await;
        news.unwrap()
    }

    /// Uses one of the owner's powers, and holds that the answer says this.
    pub(crate) async fn decree(&mut self, decree: Decree, answer: &str) {
        self.with(|seat| seat.decree(decree));
        assert_says(&self.news().await, answer);
    }

    /// Has the trial game load or save, and gives the answer that it got.
    pub(crate) async fn store(&mut self, order: Order) -> String {
        let shown = |seat: &mut Seat| {
            let region = seat.regions().get(SHARED);
            String::from_utf8_lossy(region.map_or(&[], |(_, bytes)| bytes)).into_owned()
        };
        let before = self.with(shown);
        self.with(|seat| seat.command(&order).unwrap());
        self.until("the answer", |seat| shown(seat) != before).await;
        self.with(shown).split_once(": ").unwrap().1.to_owned()
    }
}
