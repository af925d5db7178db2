//! One bot: its seat, pumped by its link and its own ticks.

use crate::skimmer::Skimmer;
use crate::{Plan, Record, Replay, Shared, spread};
use parlor_link::{Link, dial};
use parlor_play::{Controls, Ending, Seat, Tally};
use parlor_protocol::{Farewell, Lane, Name, Packet, TICK_RATE, Transport};
use std::time::Duration;
use tokio::time::{Instant, MissedTickBehavior};

/// A bot gives up after this many of its own ticks with no packet, or with no seat. Time in which
/// it was itself stalled does not count.
const PATIENCE_TICKS: u32 = 5 * TICK_RATE;
/// How long a bot looks for its room among a service's servers, and its pause between two of them.
const SEARCH: Duration = Duration::from_secs(60);
const RETRY: Duration = Duration::from_millis(250);

/// Why a link is of no more use.
enum Break {
    Referred,
    Lost(String),
    Final(String),
}

impl From<Ending> for Break {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Referred => Self::Referred,
            Ending::Farewell(Farewell { cause, text }) if cause.is_passing() => Self::Lost(text),
            other => Self::Final(other.to_string()),
        }
    }
}

pub(crate) struct Bot {
    number: u16,
    plan: Plan,
    record: Record,
    seat: Seat,
    replay: Option<Replay>,
    /// If there is one, it has the latest lane, and the seat has only the others.
    skimmer: Option<Skimmer>,
    first_seated: Option<Instant>,
    /// When its last packet came while it was seated.
    last_heard: Option<Instant>,
    /// What was counted on the links before this one.
    earlier: Tally,
}

impl Bot {
    pub(crate) fn new(number: u16, plan: Plan, record: Record) -> Self {
        let name = Name::new(&format!("Bot {}", number + 1));
        let destination = plan.address.destination.clone();
        let seat = Seat::new(parlor_catalogue::catalogue(), destination, name);
        let seat = plan.key.into_iter().fold(seat, Seat::with_key);
        let (seat, replay) = match plan.motion.clone() {
            Some(motion) => (seat, Some(Replay::new(motion, number))),
            None => (seat.with_autopilot(number.into()), None),
        };
        Self {
            number,
            skimmer: plan.skims.then(Skimmer::default),
            plan,
            record,
            seat,
            replay,
            first_seated: None,
            last_heard: None,
            earlier: Tally::default(),
        }
    }

    /// On a single server, the first lost link is the end. In a service it looks for its room again.
    pub(crate) async fn play(mut self, shared: &Shared) {
        let mut since = Instant::now();
        let trouble = loop {
            let end = match self.dial(shared).await {
                Ok(link) => self.use_link(link, shared.started).await,
                Err(reason) => Err(Break::Lost(reason)),
            };
            since = self.last_heard.unwrap_or(since);
            let may_go_on = self.seat.has_other_servers() && since.elapsed() < SEARCH;
            match end {
                Ok(()) => break None,
                Err(Break::Referred) if may_go_on => {}
                Err(Break::Lost(_)) if may_go_on => {
                    self.seat.choose_server();
                    tokio::time::sleep(RETRY).await;
                }
                Err(Break::Referred) => break Some("no server has the room".to_owned()),
                Err(Break::Lost(reason) | Break::Final(reason)) => break Some(reason),
            }
        };
        self.record.open().trouble = trouble;
    }

    async fn dial(&mut self, shared: &Shared) -> Result<Link, String> {
        let (plan, home) = (&self.plan, &self.plan.address);
        let referred = self.seat.server().map(|referral| home.at(&referral.to));
        let address = referred.transpose()?.unwrap_or_else(|| home.clone());
        let dialling = async {
            let link = dial(&address, plan.transport, &shared.known).await;
            link.map_err(|error| error.to_string())
        };
        if self.first_seated.is_none() {
            let _turn = shared.dialling.acquire().await;
            return dialling.await;
        }
        let brief = Duration::from_secs_f64(Seat::BRIEF_DIAL_SECONDS);
        let link = tokio::time::timeout(brief, dialling).await;
        link.map_err(|_| format!("{} did not answer", address.authority()))?
    }

    async fn use_link(&mut self, mut link: Link, started: Instant) -> Result<(), Break> {
        self.record.open().transport = Some(link.transport);
        self.seat.handle_connect();
        let end = self.stay(&mut link, started).await;
        match end {
            Err(Break::Referred | Break::Lost(_)) if self.seat.has_other_servers() => {
                self.seat.handle_disconnect();
            }
            _ => {
                self.seat.leave();
                self.flush(&link);
                drop(link.outbox);
                link.inbox.finish().await;
            }
        }
        end
    }

    async fn stay(&mut self, link: &mut Link, started: Instant) -> Result<(), Break> {
        // Headsets are not in step with each other, so neither are bots.
        let period = Duration::from_secs(1) / TICK_RATE;
        let ticks_so_far = started.elapsed().div_duration_f64(period).ceil();
        let mut next = started + period.mul_f64(ticks_so_far + spread(self.number));
        let mut ticks = tokio::time::interval_at(next, period);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let (mut is_new, mut waited) = (true, 0);
        while (self.first_seated).is_none_or(|at| at.elapsed() < self.plan.stay) {
            self.flush(link);
            tokio::select! {
                // The time at which it was due, so that a timer's error is not taken for motion.
                due = ticks.tick() => {
                    next = due + period;
                    self.tick((due - started).as_secs_f64(), link);
                    waited += 1;
                    if waited > PATIENCE_TICKS {
                        return Err(Break::Lost("the server fell silent".to_owned()));
                    }
                }
                packet = link.inbox.next() => {
                    let packet = packet.map_err(|closed| Break::Lost(closed.to_string()))?;
                    let now = Instant::now();
                    self.read((now.min(next) - started).as_secs_f64(), &packet)?;
                    self.record.open().bytes_down += framed_size(&packet, link.transport);
                    if self.seat.is_seated() {
                        self.note_seat(now, std::mem::take(&mut is_new));
                        waited = 0;
                    }
                }
            }
        }
        Ok(())
    }

    fn note_seat(&mut self, now: Instant, is_new_link: bool) {
        let mut outcome = self.record.open();
        if let Some(last) = self.last_heard.replace(now).filter(|_| is_new_link) {
            outcome.outages.push((now - last).as_secs_f64());
            self.earlier = outcome.tally;
        }
        outcome.seconds = (now - *self.first_seated.get_or_insert(now)).as_secs_f64();
        (outcome.joined, outcome.tally) = (true, self.seat.tally());
        outcome.tally.snapshots += self.earlier.snapshots;
        outcome.tally.corrections += self.earlier.corrections;
        outcome.tally.company += self.earlier.company;
        outcome.tally.poses += self.earlier.poses;
        if let Some(skimmer) = &self.skimmer {
            outcome.tally.snapshots = skimmer.snapshots;
        }
    }

    fn read(&mut self, now: f64, packet: &Packet) -> Result<(), Ending> {
        match &mut self.skimmer {
            Some(skimmer) if packet.lane == Lane::Latest => Ok(skimmer.read(&packet.bytes)?),
            _ => self.seat.handle_packet(now, packet),
        }
    }

    fn tick(&mut self, now: f64, link: &Link) {
        self.record.open().ticks += 1;
        if let Some(stance) = self.replay.as_mut().map(|replay| replay.advance(now)) {
            if let Some(skimmer) = &mut self.skimmer {
                return skimmer.tick(stance, |packet| send(packet, link, &self.record));
            }
            self.seat.face(stance.heading);
            self.seat.shift_head(stance.shift);
            self.seat.hold(Controls {
                tracking: stance.tracking,
                ..Controls::default()
            });
        }
        self.seat.advance(now, true);
        if let Some(witness) = &self.plan.witness {
            witness(&mut self.seat);
        }
    }

    fn flush(&mut self, link: &Link) {
        while let Some(packet) = self.seat.poll_packet() {
            send(packet, link, &self.record);
        }
    }
}

fn send(packet: Packet, link: &Link, record: &Record) {
    record.open().bytes_up += framed_size(&packet, link.transport);
    link.outbox.send(packet);
}

/// A packet's bytes, with the tag or the length that Parlor puts before it.
fn framed_size(packet: &Packet, transport: Transport) -> u64 {
    let framing = match (transport, packet.lane) {
        (Transport::WebSocket, _) => 1,
        (_, Lane::Ordered) => 4,
        _ => 0,
    };
    packet.bytes.len() as u64 + framing
}
