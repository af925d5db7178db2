//! The task that runs one room: it ticks at 30 Hz while anyone holds a seat, and runs its errands.

mod arrears;
mod census;
mod clerk;
mod life;
mod tenancy;

pub(crate) use census::Census;
pub(crate) use tenancy::Tenancy;

use crate::archive::Archive;
use crate::cores::{Berth, Cores, TICK};
use crate::directory::{Absent, Register, Status};
use crate::metrics::Metrics;
use crate::session::{Caller, dismiss};
use crate::storage::{Ban, RoomId, Storage, StoredRoom};
use clerk::{Clerk, Report};
use parlor_link::{Outbox, Scratch};
use parlor_play::{ConnectionId, Errand, Output, Reply, Room};
use parlor_protocol::{
    Cause, Destination, Farewell, Fault, Hello, Lane, Packet, PlayerId, RoomCode, Token, Transport,
};
use std::collections::BTreeMap;
use std::net::IpAddr;
use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::JoinSet;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// Messages that wait for the room. A connection that finds it full waits its turn.
const MAILBOX: usize = 512;
/// A large message goes in many turns. Its core stays awake for as long as 2 Mbit/s would take.
const TRANSFER_PER_BYTE: Duration = Duration::from_micros(4);
/// quinn reads as few as 32 datagrams in a turn, and a full room has sent 256 since the last tick.
const MAX_GATHERING_TURNS: usize = 12;
/// Ticks that are made up for after a delay. After a longer stall the game would race.
const MAX_CATCH_UP: u64 = 3;
/// Codes by which a seat can still be taken back: more than an owner goes through while one is kept.
const FORMER_CODES: usize = 4;

pub(crate) enum Mail {
    /// With the stored password that the greeting's has been found to be.
    Hello(Caller, Box<Hello>, Option<String>, Outbox),
    Packet(ConnectionId, Packet),
    /// No more will come from this connection, perhaps because it broke the rules.
    Ended(ConnectionId, Option<Fault>),
    /// Show everyone this.
    Notice(String),
    /// Send every client this.
    ForAll(Packet),
    /// Send away whoever this covers.
    Ban(Ban),
    /// Say who is here, and how they fare.
    Census(oneshot::Sender<Census>),
    /// Send everyone away, and end.
    Close(Farewell),
}

/// What a room's task needs of its server.
pub(crate) struct Surroundings {
    pub(crate) cores: Arc<Cores>,
    /// Where vacant rooms and their clerks run.
    pub(crate) runtime: Handle,
    pub(crate) storage: Storage,
    pub(crate) register: Register,
    pub(crate) record: Option<PathBuf>,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) stopping: CancellationToken,
    pub(crate) tasks: TaskTracker,
}

struct Client {
    outbox: Outbox,
    /// What its greeting tells its seat by.
    claim: Option<Token>,
    player: Option<PlayerId>,
    address: IpAddr,
    account: Option<String>,
    transport: Transport,
}

struct RoomTask {
    id: RoomId,
    /// True of a single server's public rooms.
    never_sleeps: bool,
    tenancy: Option<Tenancy>,
    room: Room,
    berth: Berth,
    mail: mpsc::Receiver<Mail>,
    status: watch::Sender<Status>,
    register: Register,
    /// What everyone is to be told, once the host has closed the room.
    closing: Option<Farewell>,
    clients: BTreeMap<ConnectionId, Client>,
    scratch: Scratch,
    /// Its ticks so far, and the time that they took.
    work: (u64, Duration),
    clerk: Clerk,
    archive: Option<Archive>,
    jobs: JoinSet<Reply>,
    metrics: Arc<Metrics>,
}

/// Starts a room's task. Its mailbox is closed once it has ended.
pub(crate) fn spawn(
    stored: &StoredRoom,
    mut room: Room,
    tenancy: Option<Tenancy>,
    surroundings: &Surroundings,
) -> (mpsc::Sender<Mail>, watch::Receiver<Status>) {
    let (mailbox, mail) = mpsc::channel(MAILBOX);
    let (status, statuses) = watch::channel(Status {
        summary: room.summary(),
        password: room.charter().password.clone(),
        former_codes: Vec::new(),
    });
    let archive = surroundings
        .record
        .clone()
        .map(|folder| Archive::new(folder, stored.code));
    if archive.is_some() {
        room.record();
    }
    let storage = (tenancy.as_ref()).map_or(&surroundings.storage, |tenancy| &tenancy.storage);
    let task = RoomTask {
        id: stored.id,
        never_sleeps: stored.public && tenancy.is_none(),
        room,
        berth: Berth::new(Arc::clone(&surroundings.cores)),
        mail,
        status,
        register: surroundings.register.clone(),
        closing: None,
        clients: BTreeMap::new(),
        scratch: Scratch::default(),
        work: Default::default(),
        clerk: Clerk::start(storage.clone(), stored.id, &surroundings.runtime),
        archive,
        jobs: JoinSet::new(),
        metrics: Arc::clone(&surroundings.metrics),
        tenancy,
    };
    let life = life::live(Box::new(task), surroundings.stopping.clone());
    surroundings.tasks.spawn_on(life, &surroundings.runtime);
    (mailbox, statuses)
}

impl RoomTask {
    fn code(&self) -> RoomCode {
        self.status.borrow().summary.code
    }

    fn is_held(&self) -> bool {
        self.tenancy.as_ref().is_none_or(Tenancy::holds)
    }

    /// Plays from a vacant room's first mail until nobody holds a seat.
    async fn sit(&mut self, first: Mail) {
        self.read(first);
        self.deliver();
        let mut timer = pin!(tokio::time::sleep_until(self.berth.next_tick()));
        if self.status.borrow().summary.players > 0 && !self.never_sleeps {
            self.clerk.note_visit();
        }
        while self.status.borrow().summary.players > 0 && self.closing.is_none() {
            tokio::select! {
                biased;
                () = &mut timer => {
                    self.gather_inputs().await;
                    if !self.is_held() {
                        return;
                    }
                    self.tick();
                    let next = self.account_for(timer.deadline());
                    timer.as_mut().reset(next);
                }
                Some(Ok(reply)) = self.jobs.join_next() => self.room.handle_reply(reply),
                Some(report) = self.clerk.reports.recv() => self.hear(report),
                Some(mail) = self.mail.recv() => {
                    self.read(mail);
                    self.read_waiting();
                }
            }
            self.deliver();
        }
    }

    /// Counts the tick that was `due` and has just ended, and says when the next one is due.
    fn account_for(&self, due: Instant) -> Instant {
        let overdue = due.elapsed().div_duration_f32(TICK) as u64;
        let (left_out, next) = match overdue > MAX_CATCH_UP {
            true => (overdue, self.berth.next_tick()),
            false => (0, due + TICK),
        };
        self.metrics.ticks.inc_by(1 + left_out);
        self.metrics.late_ticks.inc_by(overdue.min(1) + left_out);
        next
    }

    /// Lets the connections that woke with this beat go first, for as long as they bring mail.
    async fn gather_inputs(&mut self) {
        for _ in 0..MAX_GATHERING_TURNS {
            tokio::task::yield_now().await;
            if self.mail.is_empty() {
                return;
            }
            self.read_waiting();
        }
    }

    fn read_waiting(&mut self) {
        for _ in 0..self.mail.len() {
            if let Ok(mail) = self.mail.try_recv() {
                self.read(mail);
            }
        }
    }

    fn tick(&mut self) {
        let clients = self.clients.values();
        clients.for_each(|client| client.outbox.drop_stale());
        let started = Instant::now();
        self.room.tick();
        // Speech must not wait for the next beat.
        if self.room.is_talking() {
            self.berth.hurry(TICK * 4);
        }
        self.clerk.retry(&self.room, false);
        self.deliver();
        let mut sent = 0;
        self.room.write_snapshots(|connection, bytes| {
            if let Some(client) = self.clients.get(&connection) {
                sent += bytes.len() as u64;
                client.outbox.send_latest(bytes, &mut self.scratch);
            }
        });
        self.metrics.bytes_sent.inc_by(sent);
        let took = started.elapsed();
        self.work = (self.work.0 + 1, self.work.1 + took);
        self.metrics.tick_seconds.observe(took.as_secs_f64());
    }

    fn read(&mut self, mail: Mail) {
        match mail {
            Mail::Hello(caller, hello, proof, outbox) => self.greet(caller, &hello, proof, outbox),
            Mail::Packet(connection, packet) => self.room.handle_packet(connection, &packet),
            Mail::Ended(connection, Some(fault)) => self.room.handle_fault(connection, fault),
            Mail::Ended(connection, None) => {
                self.room.handle_disconnect(connection);
                self.clients.remove(&connection);
            }
            Mail::Notice(text) => self.room.announce(&text),
            Mail::ForAll(packet) => {
                (self.clients.values()).for_each(|client| client.outbox.send(packet.clone()));
            }
            Mail::Ban(ban) => {
                for (connection, client) in &self.clients {
                    if ban.target.covers(client.player, client.address) {
                        self.room.expel(*connection, ban.farewell());
                    }
                }
            }
            Mail::Census(tell) => drop(tell.send(self.census())),
            Mail::Close(farewell) => self.closing = Some(farewell),
        }
    }

    fn hear(&mut self, report: Report) {
        self.clerk.hear(report, Some(&mut self.room));
        let password = &self.room.charter().password;
        self.status
            .send_modify(|status| status.password.clone_from(password));
    }

    fn greet(&mut self, caller: Caller, hello: &Hello, proof: Option<String>, outbox: Outbox) {
        let (connection, mover) = (caller.connection, caller.mover);
        // A greeting can be held up for so long that its sender has dialled again and is playing.
        let (claim, mut newer) = (
            hello.secret.or(hello.resume),
            self.clients.range(connection..),
        );
        if claim.is_some() && newer.any(|(_, client)| client.claim == claim) {
            let text = "this seat was taken up on a newer connection";
            return dismiss(outbox, Farewell::new(Cause::Replaced, text));
        }
        if let Destination::Room(code) = hello.destination
            && self.status.borrow().former_codes.contains(&code)
            && !self.room.has_seat_for(hello)
        {
            return dismiss(outbox, Absent::code(code).into());
        }
        tracing::info!(room = %self.code(), name = ?hello.name.as_str(), client = %caller.client, "a player connected");
        mover.move_to(self.berth.runtime().clone());
        let client = Client {
            outbox,
            claim,
            player: hello.key.map(|key| key.id()),
            address: caller.client,
            account: caller.account,
            transport: caller.transport,
        };
        self.clients.insert(connection, client);
        let token = Token(crate::random());
        (self.room).handle_hello_with_proof(connection, hello, token, proof.as_deref());
    }

    fn deliver(&mut self) {
        // Another server may be playing the room by now. What it saves is fenced.
        let is_held = self.is_held();
        while let Some(output) = self.room.poll_output() {
            match output {
                Output::Send(..) if !is_held => {}
                Output::Send(connection, packet) => {
                    if let Some(client) = self.clients.get(&connection) {
                        let size = packet.bytes.len();
                        if size > Lane::Ordered.limit() {
                            self.berth.hurry(TRANSFER_PER_BYTE * size as u32);
                        }
                        self.metrics.bytes_sent.inc_by(size as u64);
                        client.outbox.send(packet);
                    }
                }
                Output::Close(connection, farewell) => {
                    if let Some((client, farewell)) = self.clients.remove(&connection).zip(farewell)
                    {
                        tracing::info!(room = %self.code(), "turned a client away: {}", farewell.text);
                        self.metrics.refusals.inc();
                        dismiss(client.outbox, farewell);
                    }
                }
                Output::Errand(Errand::Storage(errand)) => {
                    self.clerk.take_errand(errand, &mut self.room);
                }
                Output::Errand(Errand::Job(job)) => drop(self.jobs.spawn_blocking(|| job.run())),
            }
        }
        self.clerk.take_petitions(&mut self.room);
        self.file_footage();
        self.publish();
    }

    fn publish(&mut self) {
        let (before, now) = (self.status.borrow().summary, self.room.summary());
        if now == before {
            return;
        }
        self.status.send_modify(|status| {
            status.summary = now;
            if now.code != before.code {
                status.former_codes.retain(|code| *code != now.code);
                status.former_codes.truncate(FORMER_CODES - 1);
                status.former_codes.insert(0, before.code);
            }
        });
        if now.players != before.players {
            self.berth.recount(now.players);
            self.metrics
                .players
                .inc_by(now.players as i64 - before.players as i64);
        }
    }

    fn file_footage(&mut self) {
        while let Some((archive, footage)) = self.archive.as_mut().zip(self.room.poll_footage()) {
            archive.add(footage);
        }
    }
}
