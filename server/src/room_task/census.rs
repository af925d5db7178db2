//! What a room tells the admin page of itself and of its connections. Its counts only grow.

use super::RoomTask;
use parlor_protocol::PlayerId;
use serde::Serialize;
use std::net::IpAddr;

#[derive(Default, Serialize)]
pub(crate) struct Census {
    ticks: u64,
    /// The time that they took together.
    tick_seconds: f64,
    clients: Vec<Present>,
}

#[derive(Serialize)]
struct Present {
    connection: u64,
    name: String,
    game: String,
    owner: bool,
    spectator: bool,
    player: Option<PlayerId>,
    account: Option<String>,
    address: IpAddr,
    transport: &'static str,
    ping_ms: Option<f64>,
    sent_bytes: u64,
    received_bytes: u64,
}

impl RoomTask {
    pub(super) fn census(&self) -> Census {
        let clients = self.clients.iter().filter_map(|(connection, client)| {
            let (member, reading) = (self.room.member_on(*connection)?, client.outbox.reading());
            Some(Present {
                connection: connection.0,
                name: member.name.as_str().to_owned(),
                game: member.game,
                owner: member.owner,
                spectator: member.spectator,
                player: client.player,
                account: client.account.clone(),
                address: client.address,
                transport: client.transport.name(),
                ping_ms: reading.round_trip.map(|time| time.as_micros() as f64 / 1e3),
                sent_bytes: reading.sent,
                received_bytes: reading.received,
            })
        });
        Census {
            ticks: self.work.0,
            tick_seconds: self.work.1.as_secs_f64(),
            clients: clients.collect(),
        }
    }
}
