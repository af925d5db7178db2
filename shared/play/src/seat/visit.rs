//! A seat's time in one stage: its intents going up, snapshots coming down, and the error between.

use super::clock::Clock;
use super::predicted::{Frame, Partial};
use super::roaming::Roaming;
use super::steering::Steering;
use super::tally::Counter;
use super::{Local, Viewer};
use crate::{Entry, Info, Rig, Subscriptions, level};
use glam::{Quat, Vec3};
use parlor_protocol::snapshot::{Progress, Replica};
use parlor_protocol::{
    ClientMessage, Epoch, Fault, Gaze, Inputs, Intent, Lane, Member, Packet, Record, SeatId, Setup,
    TICK_RATE, TICK_SECONDS, Tick, encode,
};
use parlor_scene::{Scene, Wish};
use parlor_space::wrap_angle;
use std::collections::{BTreeMap, VecDeque};

/// The most ticks that one call makes up for. After a longer pause the rest is simply lost.
const MAX_CATCH_UP: f32 = 12.0;
/// Prediction stops this far ahead of the room: two seconds, which is no longer lag but a cut.
const MAX_UNAPPLIED: usize = 2 * TICK_RATE as usize;
/// Seconds in which a correction fades to about a third.
const ERROR_FADE_SECONDS: f32 = 0.1;
/// Metres of correction beyond which gliding would look worse than a jump.
const MAX_FADED_ERROR: f32 = 2.0;

pub(super) struct Visit {
    pub(super) info: Info,
    pub(super) replica: Replica,
    pub(super) local: Box<dyn Local>,
    pub(super) steering: Steering,
    pub(super) counter: Counter,
    /// Since the last frame.
    pub(super) wishes: Vec<Wish>,
    seat: SeatId,
    epoch: Epoch,
    clock: Clock,
    now: f64,
    /// The newest snapshot that the prediction has started from.
    confirmed: Option<Tick>,
    /// The intents after the last that the room has applied, up to number `newest_intent`.
    unapplied: VecDeque<Intent>,
    newest_intent: u32,
    /// From the predicted place to the one that is drawn.
    error: Vec3,
    placings: Option<u8>,
    /// While the player has no body.
    pub(super) roaming: Option<Roaming>,
}

impl Visit {
    pub(super) fn new(
        entry: &Entry,
        setup: &Setup,
        seat: SeatId,
        epoch: Epoch,
        tick: Tick,
        now: f64,
    ) -> Result<Self, String> {
        Ok(Self {
            info: entry.info,
            replica: Replica::new(epoch, (entry.schemas)()),
            local: (entry.local)(setup)?,
            steering: Steering::default(),
            counter: Counter::new(seat, entry.body_kind),
            wishes: Vec::new(),
            seat,
            epoch,
            clock: Clock::new(tick, now),
            now,
            confirmed: None,
            unapplied: VecDeque::new(),
            newest_intent: 0,
            error: Vec3::ZERO,
            placings: None,
            roaming: None,
        })
    }

    pub(super) fn carry_on_from(&mut self, old: &Self) {
        if (old.info, old.seat) == (self.info, self.seat) {
            (self.placings, self.roaming) = (old.placings, old.roaming);
            self.steering.face(old.steering.yaw());
        }
    }

    pub(super) fn handle_snapshot(
        &mut self,
        now: f64,
        bytes: &[u8],
        regions: &Subscriptions,
    ) -> Result<(), Fault> {
        let Some(header) = self.replica.read(bytes)? else {
            return Ok(());
        };
        self.counter.count(&header, &self.replica);
        self.local.follow(self.replica.newest(), regions);
        self.clock.observe(header.tick, now);
        if self.confirmed < Some(header.tick) {
            self.confirmed = Some(header.tick);
            self.reconcile(header.progress);
        }
        Ok(())
    }

    fn reconcile(&mut self, progress: Progress) {
        let waiting = self.newest_intent.saturating_sub(progress.intent) as usize;
        self.unapplied
            .drain(..self.unapplied.len().saturating_sub(waiting));
        let before = self.local.rig();
        let world = self.replica.newest();
        self.local
            .rewind(world, self.seat, progress, &self.unapplied);
        let Some(after) = self.local.rig() else {
            if self.roaming.is_none()
                && let Some((_, player)) = self.rigs(false).first()
            {
                self.steering.face(player.yaw);
                self.roaming = Some(Roaming::behind(player));
            }
            return;
        };
        self.roaming = None;
        if self.placings.replace(after.placings) != Some(after.placings) {
            self.steering.face(after.placed_yaw);
            self.error = Vec3::ZERO;
        } else if let Some(before) = before {
            let way = before.origin.seen_from(after.origin);
            self.counter.tally.corrections += u64::from(way.is_none_or(|way| way.length() > 0.01));
            let error = way.map(|way| self.error + way);
            let small = |error: &Vec3| error.length() < MAX_FADED_ERROR;
            self.error = error.filter(small).unwrap_or_default();
        }
    }

    pub(super) fn advance(&mut self, now: f64, present: bool, mut send: impl FnMut(Inputs)) {
        let seconds = (now - self.now).max(0.0) as f32;
        self.now = self.now.max(now);
        self.clock.advance(self.now);
        self.replica.advance(seconds / TICK_SECONDS);
        if let Some(roaming) = &mut self.roaming {
            roaming.fly(&self.steering, seconds.min(MAX_CATCH_UP * TICK_SECONDS));
        }
        self.error *= libm::expf(-seconds / ERROR_FADE_SECONDS);
        let mut ticks = (seconds / TICK_SECONDS).min(MAX_CATCH_UP);
        while let Some(left) = self.steering.pass(ticks) {
            ticks = left;
            match self.confirmed {
                Some(tick) if present && self.unapplied.len() < MAX_UNAPPLIED => {
                    self.commit(tick, self.now - f64::from(left * TICK_SECONDS));
                }
                _ => self.steering.commit(&self.steering.intent(), 0.0),
            }
            let repeated = self.unapplied.len().saturating_sub(Inputs::MAX_INTENTS);
            let seen = self.clock.moment() - f64::from(left);
            send(Inputs {
                epoch: self.epoch,
                acks: self.replica.acks(),
                newest: self.newest_intent,
                intents: self.unapplied.range(repeated..).cloned().collect(),
                tracking: self.steering.controls.tracking.clone(),
                gaze: Gaze {
                    tick: Tick(seen as u32),
                    share: seen.fract() as f32,
                    camera: self.roaming.map(|roaming| roaming.place),
                },
            });
        }
    }

    /// Ends a tick: predicts its intent, and keeps it until the room has applied it.
    fn commit(&mut self, tick: Tick, now: f64) {
        let mut intent = self.steering.intent();
        if let Some(thought) = self.local.think(tick, self.replica.newest(), self.seat) {
            let head_shift = intent.head_shift;
            intent = Intent {
                head_shift,
                ..thought
            }
            .snapped();
            self.steering.face(intent.yaw);
        }
        if let Some(roaming) = &mut self.roaming {
            roaming.place = roaming.place + level(intent.head_shift + intent.leap);
        }
        self.newest_intent += 1;
        let before = self.local.rig();
        self.local.step(self.newest_intent, &intent, now);
        // Only this first prediction of a step can turn the rig. A replay never does.
        let turn = turn_between(before, self.local.rig(), &intent);
        self.error = Quat::from_rotation_y(turn) * self.error;
        self.steering.commit(&intent, turn);
        self.unapplied.push_back(intent);
    }

    pub(super) fn command(&mut self, body: Vec<u8>) -> Result<Packet, Fault> {
        let (epoch, before) = (self.epoch, self.newest_intent + 1);
        let message = ClientMessage::Command {
            epoch,
            before,
            body: body.clone(),
        };
        let packet = Packet::new(Lane::Ordered, encode(&message));
        Fault::check_size(packet.bytes.len(), packet.lane.limit())?;
        self.local.command(before, &body)?;
        // A command that places the player turns them in the same frame.
        if let Some(rig) = self.local.rig()
            && self.placings.replace(rig.placings) != Some(rig.placings)
        {
            self.steering.face(rig.placed_yaw);
            self.error = Vec3::ZERO;
        }
        Ok(packet)
    }

    fn partial(&self) -> Partial {
        let stalled = self.unapplied.len() >= MAX_UNAPPLIED;
        Partial {
            number: self.newest_intent + 1,
            intent: self.steering.intent(),
            seconds: if stalled {
                0.0
            } else {
                self.steering.share() * TICK_SECONDS
            },
        }
    }

    pub(super) fn shown_rig(&self) -> Option<Rig> {
        let partial = self.partial();
        let roaming = || {
            Some(Rig {
                origin: self.roaming?.place,
                ..Rig::default()
            })
        };
        let mut rig = self.local.rig_after(&partial).or_else(roaming)?;
        let turn = turn_between(self.local.rig(), Some(rig), &partial.intent);
        let mut unsent = level(self.steering.shift_after(&partial.intent, turn));
        if self.roaming.is_some() {
            unsent += level(partial.intent.head_shift + partial.intent.leap);
        }
        rig.origin = rig.origin + (Quat::from_rotation_y(turn) * self.error + unsent);
        rig.yaw = wrap_angle(self.steering.yaw() + turn);
        Some(rig)
    }

    /// As they are `shown`, or else in the newest snapshot.
    pub(super) fn rigs(&self, shown: bool) -> Vec<(SeatId, Rig)> {
        let moment = shown.then(|| self.clock.moment());
        self.local.rigs(&self.replica, moment)
    }

    pub(super) fn delay(&self) -> Option<f32> {
        Some((f64::from(self.confirmed?.0) - self.clock.moment()) as f32 * TICK_SECONDS)
    }

    pub(super) fn draw(
        &mut self,
        viewer: Viewer,
        members: &BTreeMap<SeatId, Member>,
        regions: &Subscriptions,
        scene: &mut Scene,
    ) -> bool {
        if self.confirmed.is_none() {
            return false;
        }
        let unseen = std::mem::take(&mut self.steering.unseen);
        let wishes = std::mem::take(&mut self.wishes);
        let frame = Frame {
            now: self.now,
            moment: self.clock.moment(),
            viewer,
            seat: self.seat,
            partial: self.partial(),
            rig: self.shown_rig(),
            controls: &self.steering.controls,
            buttons: (self.steering.controls.buttons).with(unseen),
            wishes: &wishes,
            members,
            regions,
            replica: &self.replica,
        };
        self.local.draw(frame, scene);
        true
    }
}

/// How far a step turned the rig, which it does only by taking it through a portal.
fn turn_between(before: Option<Rig>, after: Option<Rig>, intent: &Intent) -> f32 {
    match before.zip(after) {
        Some((before, after)) if before.jumps != after.jumps => wrap_angle(after.yaw - intent.yaw),
        _ => 0.0,
    }
}
