//! Finds a room for a client, and counts the codes that lead nowhere.
//!
//! Every way from a client's code to a room goes through here.

use crate::Host;
use crate::directory::{Absent, Found, Listing};
use parlor_protocol::{Destination, Farewell, Hello, RoomCode};
use std::net::IpAddr;

async fn look<T>(
    (host, client): (&Host, IpAddr),
    destination: &Destination,
    search: impl Future<Output = Result<T, Absent>>,
    code_of: impl FnOnce(&T) -> RoomCode,
) -> Result<T, Farewell> {
    let asked = match destination {
        Destination::Room(code) => Some(*code),
        _ => None,
    };
    let limits = &host.access.limits;
    asked.map_or(Ok(()), |code| limits.try_code(client, code))?;
    let room = search.await?;
    limits.know_code(client, asked.unwrap_or_else(|| code_of(&room)));
    Ok(room)
}

pub(crate) async fn find_room(
    host: &Host,
    client: IpAddr,
    destination: &Destination,
) -> Result<Listing, Farewell> {
    let search = host.rooms.find(destination);
    look((host, client), destination, search, |room| {
        room.summary.code
    })
    .await
}

pub(crate) async fn wake_room(
    host: &Host,
    client: IpAddr,
    hello: &Hello,
) -> Result<Found, Farewell> {
    let code_of = |found: &Found| match found {
        Found::Here(room) => room.status.borrow().summary.code,
        Found::There(code, _) => *code,
    };
    look(
        (host, client),
        &hello.destination,
        host.rooms.wake(hello),
        code_of,
    )
    .await
}
