//! One player's connection, on any transport: the greeting, then its packets to the room.

use crate::access::{self, Deed, Hold};
use crate::directory::{Awake, Found};
use crate::room_task::Mail;
use crate::service::Service;
use crate::transfers::Line;
use crate::{Host, PATIENCE, enquiries, passwords};
use parlor_link::{Allowance, Closed, Inbox, Link, Mover, Outbox};
use parlor_play::ConnectionId;
use parlor_protocol::{Cause, Enquiry, Farewell, Fault, Hello, Lane, Packet, Pass, Transport};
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
    /// The one that came with its WebSocket's request.
    pub(crate) pass: Option<Pass>,
    /// Known once it is open.
    pub(crate) transport: Transport,
    /// Whom it has signed in as.
    pub(crate) account: Option<String>,
}

impl Caller {
    pub(crate) fn new(mover: Mover, client: IpAddr) -> Self {
        static CONNECTIONS: AtomicU64 = AtomicU64::new(0);
        let connection = ConnectionId(CONNECTIONS.fetch_add(1, Ordering::Relaxed));
        Self {
            connection,
            mover,
            client,
            pass: None,
            transport: Transport::WebSocket,
            account: None,
        }
    }
}

/// Serves a link in a task of its own.
pub(crate) fn start(host: &Arc<Host>, caller: Caller, link: Link, hold: Option<Hold>) {
    let (shared, mover) = (Arc::clone(host), caller.mover.clone());
    let task = async move {
        serve(&shared, caller, link).await;
        drop(hold);
    };
    mover.spawn(host.tasks.track_future(task));
}

/// Sends a last message and closes.
pub(crate) fn dismiss(outbox: Outbox, farewell: Farewell) {
    outbox.send(farewell.into());
}

pub(crate) fn shutdown() -> Farewell {
    Farewell::new(Cause::Shutdown, "the server is shutting down")
}

/// A stopping server's last message to a client: where to go on, if its service has another server.
pub(crate) fn parting(service: Option<&Service>) -> Packet {
    (service.and_then(Service::handover)).unwrap_or_else(|| shutdown().into())
}

async fn serve(host: &Host, mut caller: Caller, link: Link) {
    let Link {
        transport,
        outbox,
        mut inbox,
    } = link;
    caller.transport = transport;
    let connections = host.metrics.connections(transport);
    connections.inc();
    let greeted = host
        .stopping
        .run_until_cancelled(greet(host, &mut caller, &mut inbox, &outbox))
        .await;
    let service = host.service.as_deref();
    match greeted.unwrap_or_else(|| Ok(Opening::Elsewhere(parting(service)))) {
        Ok(Opening::Elsewhere(last)) => {
            outbox.send(last);
            drop(outbox);
        }
        Ok(Opening::Enquiry(enquiry)) => {
            let line = Line {
                outbox: &outbox,
                inbox: &mut inbox,
            };
            outbox.send(enquiries::answer(host, enquiry, caller.client, line).await);
            drop(outbox);
        }
        Ok(Opening::Greeting(hello, proof, room)) => {
            let connection = caller.connection;
            match room.reserve().await {
                Ok(permit) => {
                    permit.send(Mail::Hello(caller, Box::new(hello), proof, outbox));
                    relay(host, connection, &mut inbox, &room).await;
                }
                Err(_) => dismiss(
                    outbox,
                    Farewell::new(Cause::Crashed, "that room has just stopped"),
                ),
            }
        }
        Err(Some(farewell)) => {
            let (transport, client) = (transport.name(), caller.client);
            tracing::info!(transport, %client, "turned a client away: {}", farewell.text);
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
    /// What this server cannot give, with the message that says so.
    Elsewhere(Packet),
}

/// Fails with no farewell when the client has gone, as the loser of its transports' race does.
async fn listen(inbox: &mut Inbox) -> Result<Vec<u8>, Option<Farewell>> {
    let fault = match timeout(PATIENCE, inbox.next()).await {
        Ok(Ok(packet)) if packet.lane == Lane::Ordered => return Ok(packet.bytes),
        Ok(Ok(_)) => Fault::OutOfOrder("the greeting must come first"),
        Ok(Err(Closed::Fault(fault))) => fault,
        Ok(Err(Closed::Gone(_))) => return Err(None),
        Err(_) => LATE,
    };
    Err(Some(fault.into()))
}

async fn greet(
    host: &Host,
    caller: &mut Caller,
    inbox: &mut Inbox,
    outbox: &Outbox,
) -> Result<Opening, Option<Farewell>> {
    let (client, mut pass, mut first) = (caller.client, caller.pass.take(), listen(inbox).await?);
    (host.access.limits.spend(client, Deed::Request)).map_err(Farewell::from)?;
    if let Some(shown) = Pass::decode(&first) {
        pass = Some(shown.map_err(Farewell::from)?);
        first = listen(inbox).await?;
    }
    let admit = || {
        host.access
            .admit(client, pass.as_ref().map(|pass| pass.0.as_str()))
    };
    if let Some(enquiry) = Enquiry::decode(&first) {
        let enquiry = enquiry.map_err(Farewell::from)?;
        admit()?;
        return Ok(Opening::Enquiry(enquiry));
    }
    let hello = Hello::decode(&first).map_err(Farewell::from)?;
    caller.account = admit()?;
    if let Some(fallbacks) = host.service.as_deref().and_then(Service::fallbacks) {
        outbox.send(fallbacks);
    }
    // Storage that fails shuts nobody out, since games go on without it.
    let player = hello.key.map(|key| key.id());
    if let Ok(Some(ban)) = host.storage.ban_on(player, client).await {
        return Err(Some(ban.farewell()));
    }
    let room = match (
        access::wake_room(host, client, &hello).await?,
        &host.service,
    ) {
        (Found::Here(room), _) => room,
        (Found::There(_, server), Some(service)) => {
            let sign_in = host.access.sign_in.as_ref().zip(pass);
            let ticket = sign_in.and_then(|(sign_in, pass)| sign_in.ticket(&pass.0));
            return Ok(Opening::Elsewhere(service.referral(server, ticket)));
        }
        (Found::There(..), None) => return Err(None),
    };
    let proof = check_password(host, client, &hello, &room).await?;
    Ok(Opening::Greeting(hello, proof, room.mailbox))
}

/// Gives the room's stored password if the greeting has it. Only here is a password found wrong.
async fn check_password(
    host: &Host,
    client: IpAddr,
    hello: &Hello,
    room: &Awake,
) -> Result<Option<String>, Farewell> {
    let stored = room.status.borrow().password.clone();
    let Some((given, stored)) = hello.password.clone().zip(stored) else {
        return Ok(None);
    };
    match host.access.limits.spend(client, Deed::WrongPassword) {
        // A seat is taken back without it, so a guesser next door costs nobody theirs.
        Err(_) if hello.resume.is_some() => return Ok(None),
        spent => spent?,
    }
    if !passwords::matches(given, stored.clone()).await {
        let text = "that is not the room's password";
        return Err(Farewell::new(Cause::WrongPassword, text));
    }
    host.access.limits.refund(client, Deed::WrongPassword);
    Ok(Some(stored))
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
