//! The task that runs one room: it ticks at 30 Hz while anyone holds a seat, and runs its errands.

use crate::metrics::Metrics;
use crate::session::{dismiss, shutdown};
use futures_util::FutureExt;
use parlor_link::Outbox;
use parlor_play::{ConnectionId, Errand, Output, Reply, Room, Saves, Summary};
use parlor_protocol::{Cause, Farewell, Fault, Hello, Lane, Packet, RoomCode, TICK_RATE, Token};
use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, MissedTickBehavior};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// A link that was sent in the morning still works on games night.
const VACANT_LIFE: Duration = Duration::from_secs(24 * 60 * 60);
/// Messages that wait for the room. A connection that finds it full waits its turn.
const MAILBOX: usize = 512;

pub(crate) enum Mail {
    Hello(ConnectionId, Hello, Outbox),
    Packet(ConnectionId, Packet),
    /// No more will come from this connection, perhaps because it broke the rules.
    Ended(ConnectionId, Option<Fault>),
}

/// What a room's task needs of its server.
#[derive(Clone)]
pub(crate) struct Surroundings {
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) stopping: CancellationToken,
    pub(crate) tasks: TaskTracker,
}

struct RoomTask {
    code: RoomCode,
    room: Room,
    mail: mpsc::Receiver<Mail>,
    summary: watch::Sender<Summary>,
    outboxes: BTreeMap<ConnectionId, Outbox>,
    saves: Saves,
    jobs: JoinSet<Reply>,
    metrics: Arc<Metrics>,
}

/// Starts a room's task. Its mailbox is closed once it has ended.
pub(crate) fn spawn(
    code: RoomCode,
    room: Room,
    surroundings: &Surroundings,
) -> (mpsc::Sender<Mail>, watch::Receiver<Summary>) {
    let (mailbox, mail) = mpsc::channel(MAILBOX);
    let (summary, summaries) = watch::channel(room.summary());
    let mut task = RoomTask {
        code,
        room,
        mail,
        summary,
        outboxes: BTreeMap::new(),
        saves: Saves::default(),
        jobs: JoinSet::new(),
        metrics: Arc::clone(&surroundings.metrics),
    };
    let stopping = surroundings.stopping.clone();
    surroundings.tasks.spawn(async move {
        task.metrics.rooms.inc();
        // After a panic the room is only dropped, so its half-changed state is never seen.
        let outcome = AssertUnwindSafe(stopping.run_until_cancelled(task.run()))
            .catch_unwind()
            .await;
        task.close(match outcome {
            Ok(None) => shutdown(),
            Ok(Some(())) => Farewell::new(Cause::Unknown, format!("room {code} has closed")),
            Err(_) => {
                tracing::error!(room = %code, "a room crashed; the others go on");
                Farewell::new(
                    Cause::Crashed,
                    format!("room {code} crashed, because of a fault in Parlor"),
                )
            }
        });
    });
    (mailbox, summaries)
}

impl RoomTask {
    async fn run(&mut self) {
        let mut ticks = tokio::time::interval(Duration::from_secs(1) / TICK_RATE);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Burst);
        loop {
            if self.room.summary().players == 0 {
                match tokio::time::timeout(VACANT_LIFE, self.mail.recv()).await {
                    Ok(Some(mail)) => self.read(mail),
                    _ => return,
                }
                ticks.reset_immediately();
            } else {
                tokio::select! {
                    biased;
                    due = ticks.tick() => {
                        // A short delay is made up for. A stall is not, or the game would race.
                        let behind = due.elapsed().div_duration_f32(ticks.period()) as u64;
                        if behind >= 4 {
                            ticks.reset();
                            self.metrics.ticks.inc_by(behind);
                            self.metrics.late_ticks.inc_by(behind);
                        }
                        self.tick();
                        self.metrics.ticks.inc();
                        self.metrics.late_ticks.inc_by((due.elapsed() > ticks.period()).into());
                    }
                    Some(Ok(reply)) = self.jobs.join_next() => self.room.handle_reply(reply),
                    Some(mail) = self.mail.recv() => self.read(mail),
                }
            }
            self.deliver();
        }
    }

    fn tick(&mut self) {
        // Mail first, or a room that is behind with its ticks would never hear its players.
        for _ in 0..self.mail.len() {
            if let Ok(mail) = self.mail.try_recv() {
                self.read(mail);
            }
        }
        self.outboxes.values().for_each(Outbox::drop_stale);
        let started = Instant::now();
        self.room.tick();
        self.deliver();
        self.room.write_snapshots(|connection, bytes| {
            if let Some(outbox) = self.outboxes.get(&connection) {
                self.metrics.bytes_sent.inc_by(bytes.len() as u64);
                outbox.send(Packet::new(Lane::Latest, bytes.to_vec()));
            }
        });
        self.metrics
            .tick_seconds
            .observe(started.elapsed().as_secs_f64());
    }

    fn read(&mut self, mail: Mail) {
        match mail {
            Mail::Hello(connection, hello, outbox) => {
                tracing::info!(room = %self.code, name = ?hello.name.as_str(), "a player connected");
                self.outboxes.insert(connection, outbox);
                self.room
                    .handle_hello(connection, &hello, Token(crate::random()));
            }
            Mail::Packet(connection, packet) => self.room.handle_packet(connection, &packet),
            Mail::Ended(connection, Some(fault)) => self.room.handle_fault(connection, fault),
            Mail::Ended(connection, None) => {
                self.room.handle_disconnect(connection);
                self.outboxes.remove(&connection);
            }
        }
    }

    fn deliver(&mut self) {
        while let Some(output) = self.room.poll_output() {
            match output {
                Output::Send(connection, packet) => {
                    if let Some(outbox) = self.outboxes.get(&connection) {
                        self.metrics.bytes_sent.inc_by(packet.bytes.len() as u64);
                        outbox.send(packet);
                    }
                }
                Output::Close(connection, farewell) => {
                    if let Some((outbox, farewell)) =
                        self.outboxes.remove(&connection).zip(farewell)
                    {
                        tracing::info!(room = %self.code, "turned a client away: {}", farewell.text);
                        self.metrics.refusals.inc();
                        dismiss(outbox, farewell);
                    }
                }
                Output::Errand(Errand::Storage(errand)) => {
                    self.room.handle_reply(self.saves.serve(errand))
                }
                Output::Errand(Errand::Job(job)) => drop(self.jobs.spawn_blocking(|| job.run())),
            }
        }
        let now = self.room.summary();
        if now != *self.summary.borrow() {
            let before = self.summary.send_replace(now);
            self.metrics
                .players
                .inc_by(now.players as i64 - before.players as i64);
        }
    }

    fn close(mut self, farewell: Farewell) {
        self.mail.close();
        while let Ok(mail) = self.mail.try_recv() {
            if let Mail::Hello(connection, _, outbox) = mail {
                self.outboxes.insert(connection, outbox);
            }
        }
        for outbox in self.outboxes.into_values() {
            dismiss(outbox, farewell.clone());
        }
        self.metrics
            .players
            .dec_by(self.summary.borrow().players as i64);
        self.metrics.rooms.dec();
    }
}
