//! The task that runs one room: it ticks at 30 Hz while anyone holds a seat, and runs its errands.

mod life;

use crate::archive::Archive;
use crate::cores::{Berth, Cores, TICK};
use crate::metrics::Metrics;
use crate::session::{Caller, dismiss};
use parlor_link::{Outbox, Scratch};
use parlor_play::{ConnectionId, Errand, Output, Reply, Room, Saves, Summary};
use parlor_protocol::{Cause, Farewell, Fault, Hello, Lane, Packet, RoomCode, Token};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{mpsc, watch};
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

pub(crate) enum Mail {
    Hello(Caller, Hello, Outbox),
    Packet(ConnectionId, Packet),
    /// No more will come from this connection, perhaps because it broke the rules.
    Ended(ConnectionId, Option<Fault>),
}

/// What a room's task needs of its server.
pub(crate) struct Surroundings {
    pub(crate) cores: Arc<Cores>,
    pub(crate) record: Option<PathBuf>,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) stopping: CancellationToken,
    pub(crate) tasks: TaskTracker,
}

struct Client {
    outbox: Outbox,
    /// What its greeting tells its seat by.
    claim: Option<Token>,
}

struct RoomTask {
    code: RoomCode,
    room: Room,
    berth: Berth,
    mail: mpsc::Receiver<Mail>,
    summary: watch::Sender<Summary>,
    clients: BTreeMap<ConnectionId, Client>,
    scratch: Scratch,
    saves: Saves,
    archive: Option<Archive>,
    jobs: JoinSet<Reply>,
    metrics: Arc<Metrics>,
}

/// Starts a room's task. Its mailbox is closed once it has ended.
pub(crate) fn spawn(
    code: RoomCode,
    mut room: Room,
    surroundings: &Surroundings,
) -> (mpsc::Sender<Mail>, watch::Receiver<Summary>) {
    let (mailbox, mail) = mpsc::channel(MAILBOX);
    let (summary, summaries) = watch::channel(room.summary());
    let archive = surroundings
        .record
        .clone()
        .map(|folder| Archive::new(folder, code));
    if archive.is_some() {
        room.record();
    }
    let task = RoomTask {
        code,
        room,
        berth: Berth::new(Arc::clone(&surroundings.cores)),
        mail,
        summary,
        clients: BTreeMap::new(),
        scratch: Scratch::default(),
        saves: Saves::default(),
        archive,
        jobs: JoinSet::new(),
        metrics: Arc::clone(&surroundings.metrics),
    };
    let life = life::live(Box::new(task), surroundings.stopping.clone());
    surroundings.tasks.spawn(life);
    (mailbox, summaries)
}

impl RoomTask {
    /// Plays from a vacant room's first mail until nobody holds a seat.
    async fn sit(&mut self, first: Mail) {
        self.read(first);
        self.deliver();
        let mut timer = pin!(tokio::time::sleep_until(self.berth.next_tick()));
        while self.summary.borrow().players > 0 {
            tokio::select! {
                biased;
                () = &mut timer => {
                    self.gather_inputs().await;
                    self.tick();
                    let next = self.account_for(timer.deadline());
                    timer.as_mut().reset(next);
                }
                Some(Ok(reply)) = self.jobs.join_next() => self.room.handle_reply(reply),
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
        self.deliver();
        let mut sent = 0;
        self.room.write_snapshots(|connection, bytes| {
            if let Some(client) = self.clients.get(&connection) {
                sent += bytes.len() as u64;
                client.outbox.send_latest(bytes, &mut self.scratch);
            }
        });
        self.metrics.bytes_sent.inc_by(sent);
        self.metrics
            .tick_seconds
            .observe(started.elapsed().as_secs_f64());
    }

    fn read(&mut self, mail: Mail) {
        match mail {
            Mail::Hello(caller, hello, outbox) => self.greet(caller, &hello, outbox),
            Mail::Packet(connection, packet) => self.room.handle_packet(connection, &packet),
            Mail::Ended(connection, Some(fault)) => self.room.handle_fault(connection, fault),
            Mail::Ended(connection, None) => {
                self.room.handle_disconnect(connection);
                self.clients.remove(&connection);
            }
        }
    }

    fn greet(&mut self, caller: Caller, hello: &Hello, outbox: Outbox) {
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
        tracing::info!(room = %self.code, name = ?hello.name.as_str(), client = %caller.client, "a player connected");
        mover.move_to(self.berth.runtime().clone());
        self.clients.insert(connection, Client { outbox, claim });
        self.room
            .handle_hello(connection, hello, Token(crate::random()));
    }

    fn deliver(&mut self) {
        while let Some(output) = self.room.poll_output() {
            match output {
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
                        tracing::info!(room = %self.code, "turned a client away: {}", farewell.text);
                        self.metrics.refusals.inc();
                        dismiss(client.outbox, farewell);
                    }
                }
                Output::Errand(Errand::Storage(errand)) => {
                    self.room.handle_reply(self.saves.serve(errand))
                }
                Output::Errand(Errand::Job(job)) => drop(self.jobs.spawn_blocking(|| job.run())),
            }
        }
        self.file_footage();
        let now = self.room.summary();
        if now != *self.summary.borrow() {
            let before = self.summary.send_replace(now);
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

    fn close(mut self, farewell: Farewell) {
        // After a crash too, since that recording shows how it came about.
        self.room.end_recording();
        self.file_footage();
        self.mail.close();
        while let Ok(mail) = self.mail.try_recv() {
            if let Mail::Hello(_, _, outbox) = mail {
                dismiss(outbox, farewell.clone());
            }
        }
        for client in self.clients.into_values() {
            dismiss(client.outbox, farewell.clone());
        }
        let players = self.summary.borrow().players;
        self.metrics.players.dec_by(players as i64);
        self.metrics.rooms.dec();
    }
}
