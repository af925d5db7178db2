//! One player's connection, on any transport: the greeting, then its packets to the room.

use crate::directory::Awake;
use crate::room_task::Mail;
use crate::{Host, PATIENCE, enquiries, passwords};
use parlor_link::{Allowance, Closed, Inbox, Link, Mover, Outbox};
use parlor_play::ConnectionId;
use parlor_protocol::{Cause, Enquiry, Farewell, Fault, Hello, Lane};
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use tokio::sync::mpsc::Sender;
use tokio::time::timeout;

pub(crate) const LATE: Fault = Fault::OutOfOrder("no greeting came within 10 s");

/// A connection that is about to open.
pub(crate) struct Caller {
    /// Given before the client hears that it is open, so one that it dials later has a higher one.
    pub(crate) connection: ConnectionId,
    pub(crate) mover: Mover,
    /// The client's address. Behind a named proxy, it is the forwarded one.
    pub(crate) client: IpAddr,
}

impl Caller {
    pub(crate) fn new(mover: Mover, client: IpAddr) -> Self {
        static CONNECTIONS: AtomicU64 = AtomicU64::new(0);
        let connection = ConnectionId(CONNECTIONS.fetch_add(1, Ordering::Relaxed));
        Self {
            connection,
            mover,
            client,
        }
    }
}

/// Serves a link in a task of its own.
pub(crate) fn start(host: &Arc<Host>, caller: Caller, link: Link) {
    let (shared, mover) = (Arc::clone(host), caller.mover.clone());
    let task = async move { serve(&shared, caller, link).await };
    mover.spawn(host.tasks.track_future(task));
}

/// Sends a last message and closes.
pub(crate) fn dismiss(outbox: Outbox, farewell: Farewell) {
    outbox.send(farewell.into());
}

pub(crate) fn shutdown() -> Farewell {
    Farewell::new(Cause::Shutdown, "the server is shutting down")
}

async fn serve(host: &Host, caller: Caller, link: Link) {
    let Link {
        transport,
        outbox,
        mut inbox,
    } = link;
    let connections = host.metrics.connections(transport);
    connections.inc();
    let greeted = host
        .stopping
        .run_until_cancelled(greet(host, caller.client, &mut inbox))
        .await;
    match greeted.unwrap_or_else(|| Err(Some(shutdown()))) {
        Ok(Opening::Enquiry(enquiry)) => {
            outbox.send(enquiries::answer(host, enquiry, caller.client).await);
            drop(outbox);
        }
        Ok(Opening::Greeting(hello, proof, room)) => {
            let connection = caller.connection;
            match room.reserve().await {
                Ok(permit) => {
                    permit.send(Mail::Hello(caller, hello, proof, outbox));
                    relay(host, connection, &mut inbox, &room).await;
                }
                Err(_) => dismiss(
                    outbox,
                    Farewell::new(Cause::Crashed, "that room has just stopped"),
                ),
            }
        }
        Err(Some(farewell)) => {
            tracing::info!(
                           transport = transport.name(),
            client = %caller.client,
                           "turned a client away: {}",
                           farewell.text
                       );
            host.metrics.refusals.inc();
            dismiss(outbox, farewell);
        }
        Err(None) => drop(outbox),
    }
    inbox.finish().await;
    connections.dec();
}

/// What a connection's first message asks for.
enum Opening {
    /// With the room's stored password, if the greeting has given it.
    Greeting(Hello, Option<String>, Sender<Mail>),
    Enquiry(Enquiry),
}

/// Fails with no farewell when the client has gone, as the loser of its transports' race does.
async fn greet(
    host: &Host,
    client: IpAddr,
    inbox: &mut Inbox,
) -> Result<Opening, Option<Farewell>> {
    let hello = match timeout(PATIENCE, inbox.next()).await {
        Ok(Ok(packet)) if packet.lane == Lane::Ordered => match Enquiry::decode(&packet.bytes) {
            Some(enquiry) => return Ok(Opening::Enquiry(enquiry.map_err(Farewell::from)?)),
            None => Hello::decode(&packet.bytes),
        },
        Ok(Ok(_)) => Err(Fault::OutOfOrder("the greeting must come first")),
        Ok(Err(Closed::Fault(fault))) => Err(fault),
        Ok(Err(Closed::Gone(_))) => return Err(None),
        Err(_) => Err(LATE),
    };
    let hello = hello.map_err(Farewell::from)?;
    // Storage that fails shuts nobody out, since games go on without it.
    let player = hello.key.map(|key| key.id());
    if let Ok(Some(ban)) = host.storage.ban_on(player, client).await {
        return Err(Some(ban.farewell()));
    }
    let room = host.rooms.wake(&hello).await.map_err(Farewell::from)?;
    let proof = check_password(&hello, &room).await?;
    Ok(Opening::Greeting(hello, proof, room.mailbox))
}

/// Gives the room's stored password if the greeting has it. Only here is a password found wrong.
async fn check_password(hello: &Hello, room: &Awake) -> Result<Option<String>, Farewell> {
    let stored = room.status.borrow().password.clone();
    let Some((given, stored)) = hello.password.clone().zip(stored) else {
        return Ok(None);
    };
    match passwords::matches(given, stored.clone()).await {
        true => Ok(Some(stored)),
        false => Err(Farewell::new(
            Cause::WrongPassword,
            "that is not the room's password",
        )),
    }
}

async fn relay(host: &Host, connection: ConnectionId, inbox: &mut Inbox, room: &Sender<Mail>) {
    let mut allowance = Allowance::default();
    let fault = loop {
        let packet = match inbox.next().await {
            Ok(packet) => packet,
            Err(Closed::Fault(fault)) => break Some(fault),
            Err(Closed::Gone(_)) => break None,
        };
        if let Err(flood) = allowance.spend() {
            break Some(flood);
        }
        host.metrics
            .bytes_received
            .inc_by(packet.bytes.len() as u64);
        if room.send(Mail::Packet(connection, packet)).await.is_err() {
            break None;
        }
    };
    let _ = room.send(Mail::Ended(connection, fault)).await;
}
