//! One bot: its seat, pumped by its link and its own ticks.

use crate::skimmer::Skimmer;
use crate::{Plan, Record, Replay, spread};
use parlor_link::Link;
use parlor_play::{Controls, Ending, Seat};
use parlor_protocol::{Lane, Name, Packet, TICK_RATE, Transport};
use std::time::Duration;
use tokio::time::{Instant, MissedTickBehavior};

/// A bot gives up after this many of its own ticks with no packet, or with no seat. Time in which
/// it was itself stalled does not count.
const PATIENCE_TICKS: u32 = 5 * TICK_RATE;

pub(crate) struct Bot {
    number: u16,
    plan: Plan,
    record: Record,
    seat: Seat,
    replay: Option<Replay>,
    /// If there is one, it has the latest lane, and the seat has only the others.
    skimmer: Option<Skimmer>,
}

impl Bot {
    pub(crate) fn new(number: u16, plan: Plan, record: Record) -> Self {
        let name = Name::new(&format!("Bot {}", number + 1));
        let destination = plan.address.destination.clone();
        let seat = Seat::new(parlor_catalogue::catalogue(), destination, name);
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
        }
    }

    pub(crate) async fn play(mut self, mut link: Link, started: Instant) {
        self.record.open().transport = Some(link.transport);
        self.seat.handle_connect();
        let trouble = self.stay(&mut link, started).await.err();
        self.record.open().trouble = trouble;
        self.seat.leave();
        self.flush(&link);
        drop(link.outbox);
        link.inbox.finish().await;
    }

    async fn stay(&mut self, link: &mut Link, started: Instant) -> Result<(), String> {
        // Headsets are not in step with each other, so neither are bots.
        let period = Duration::from_secs(1) / TICK_RATE;
        let ticks_so_far = started.elapsed().div_duration_f64(period).ceil();
        let mut next = started + period.mul_f64(ticks_so_far + spread(self.number));
        let mut ticks = tokio::time::interval_at(next, period);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let (mut seated, mut waited) = (None::<Instant>, 0);
        while seated.is_none_or(|at| at.elapsed() < self.plan.stay) {
            self.flush(link);
            tokio::select! {
                // The time at which it was due, so that a timer's error is not taken for motion.
                due = ticks.tick() => {
                    next = due + period;
                    self.tick((due - started).as_secs_f64(), link);
                    waited += 1;
                    if waited > PATIENCE_TICKS {
                        return Err("the server fell silent".to_owned());
                    }
                }
                packet = link.inbox.next() => {
                    let packet = packet.map_err(|closed| closed.to_string())?;
                    let now = Instant::now();
                    let seconds = (now.min(next) - started).as_secs_f64();
                    let handled = self.read(seconds, &packet);
                    handled.map_err(|ending| ending.to_string())?;
                    let mut outcome = self.record.open();
                    outcome.bytes_down += framed_size(&packet, link.transport);
                    if self.seat.is_seated() {
                        outcome.seconds = (now - *seated.get_or_insert(now)).as_secs_f64();
                        (outcome.joined, outcome.tally, waited) = (true, self.seat.tally(), 0);
                        if let Some(skimmer) = &self.skimmer {
                            outcome.tally.snapshots = skimmer.snapshots;
                        }
                    }
                }
            }
        }
        Ok(())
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
