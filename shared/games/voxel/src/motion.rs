//! One step of a body: walking, jumping, swimming and flying.

mod crossing;
mod room;

pub(crate) use room::{is_obstructed, touches};

use crate::builder::{Builder, EYES};
use crate::grid::{Realm, block_at};
use crate::level::Level;
use crate::tables::TUNING;
use glam::{BVec3, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use parlor_play::{Rig, level as flat};
use parlor_protocol::{Buttons, Intent, TICK_SECONDS};
use parlor_space::Place;
use room::Room;

/// Metres a second.
const WALK: f32 = 4.3;
const SPRINT: f32 = 7.0;
const SNEAK: f32 = 1.3;
/// Without and with sprinting.
const SWIM: [f32; 2] = [2.4, 4.0];
const FLY: [f32; 2] = [11.0, 22.0];
const FLY_UPWARDS: f32 = 8.0;
const SWIM_UPWARDS: f32 = 3.0;
const SINK: f32 = 0.6;
const FASTEST_FALL: f32 = 50.0;
/// It clears a block and a quarter.
pub(crate) const JUMP: f32 = 8.4;
/// Metres a second squared. The pull is nearly three times the Earth's, or a jump would float.
pub(crate) const GRAVITY: f32 = 28.0;
const FOOT_GRIP: f32 = 60.0;
const AIR_GRIP: f32 = 16.0;
const FLUID_GRIP: f32 = 30.0;
/// Metres that a body steps up by: onto a slab, onto a block, and out of water.
const STEP: f32 = 0.6;
const CLIMB: f32 = 1.05;
const CLAMBER: f32 = 1.55;
/// Metres that a teleport comes down by at most.
const LONGEST_DROP: f32 = 8.0;
/// Metres that one sweep covers at most, so that it looks at few blocks and misses no portal.
const SWEEP: f32 = 0.5;
const CROUCH: f32 = 0.3;
/// Metres above the highest block to which one can fly.
const HEADROOM: i32 = 64;

/// What a step did that the player should hear and feel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed {
    /// They met the ground at this many metres a second.
    Landed(f32),
    /// They went through a portal.
    Crossed,
}

/// How a body treats what is in its way.
#[derive(Clone, Copy, Default)]
struct Manner {
    /// Metres that it steps up.
    climb: f32,
    /// Whether it stops at an edge.
    careful: bool,
    /// Metres a second that gravity has added to its fall for this move.
    pull: f32,
}

/// What came of a move.
#[derive(Default)]
struct Journey {
    /// In the axes that the body ends with.
    moved: Vec3,
    blocked: BVec3,
    crossed: bool,
}

/// Moves something of this width and height for a tick, and says along which axes it was stopped.
pub(crate) fn drift(
    level: &Level,
    (place, velocity): (&mut Place, &mut Vec3),
    size: Vec2,
    climbs: bool,
) -> BVec3 {
    let (way, climb) = (*velocity * TICK_SECONDS, STEP * f32::from(climbs));
    // It steps up by less than its own height, so the blocks beside it are all that it can step on.
    let slide = Room::around_thing(level, *place, size, way.abs()).slide(way, climb, false);
    *place = *place + slide.moved;
    *velocity = Vec3::select(slide.blocked, Vec3::ZERO, *velocity);
    slide.blocked
}

/// Metres along a ray of unit length to where it enters something of this width and height.
pub(crate) fn pierce(from: Place, way: Vec3, feet: Place, size: Vec2) -> Option<f32> {
    let (middle, half) = (feet.minus(from) + Vec3::Y * size.y / 2.0, size.xyx() / 2.0);
    let slowness = Vec3::select(way.cmpeq(Vec3::ZERO), Vec3::splat(1e9), way.recip());
    let [one, other] = [middle - half, middle + half].map(|corner| corner * slowness);
    let entry = one.min(other).max_element().max(0.0);
    (entry <= one.max(other).min_element()).then_some(entry)
}

impl Builder {
    pub(crate) fn step(&mut self, level: &Level, intent: &Intent, seconds: f32) -> Option<Deed> {
        self.rig.yaw = intent.yaw;
        if let Some(shot) = intent.shot {
            self.pitch = libm::asinf(shot.pose.forward().y.clamp(-1.0, 1.0));
        }
        let free = self.anchor.is_some();
        self.sleeping &= intent.walk == Vec2::ZERO
            && intent.leap == Vec2::ZERO
            && !intent.buttons.has(Buttons::JUMP);
        if self.waiting || self.dead || !(free || level.knows(block_at(self.rig.origin))) {
            return None;
        }
        if !free && Room::around(level, self, Vec3::ZERO).buries() {
            self.rig.origin = self.rig.origin + Vec3::Y * FLY_UPWARDS * seconds;
            // The underworld's roof has no top to come out on.
            let height = block_at(self.rig.origin).y;
            if Realm::of(height) == Realm::Under && height > Realm::Under.top() {
                self.rig.place(crate::keeper::start(level), self.rig.yaw);
            }
            (self.velocity, self.grounded) = (Vec3::ZERO, false);
            return None;
        }
        let (mut manner, top_speed, rise) = self.accelerate(level, intent, seconds);
        let top_speed = top_speed.max(self.velocity.xz().length());
        let stride = (self.rig).stride(top_speed, self.velocity.xz(), intent, seconds);
        if intent.leap != Vec2::ZERO && self.rig.can_leap() {
            return self.leap(level, intent.leap).then_some(Deed::Crossed);
        }

        let fall = -self.velocity.y;
        let journey = self.travel(level, flat(stride).with_y(rise), manner);
        self.velocity = Vec3::select(journey.blocked, Vec3::ZERO, self.velocity);
        let was_grounded = self.grounded;
        if seconds > 0.0 {
            self.grounded = journey.blocked.y && rise < 0.0;
        }
        self.flying &= !self.grounded;
        let mut crossed = journey.crossed;
        if self.rig.overreach != Vec2::ZERO {
            (manner.climb, manner.pull) = (manner.climb.min(STEP), 0.0);
            let followed = self.travel(level, flat(self.rig.overreach), manner);
            let left = self.rig.overreach - followed.moved.xz();
            self.rig.overreach = left.clamp_length_max(Rig::MAX_OVERREACH);
            crossed |= followed.crossed;
        }
        let resting = CROUCH * f32::from(self.sneaking);
        let most = (1.5 + (self.dip - resting).abs() * 8.0) * seconds;
        self.dip += (resting - self.dip).clamp(-most, most);
        // The ground came before the end of the tick, and with it the speed was less.
        let pull = GRAVITY * f32::from(fall < FASTEST_FALL);
        let spared = 2.0 * pull * (journey.moved.y - rise).clamp(0.0, rise.abs());
        let impact = (fall * fall - spared).max(0.0).sqrt();
        let landed = (self.grounded && !was_grounded).then_some(Deed::Landed(impact));
        crossed.then_some(Deed::Crossed).or(landed)
    }

    /// Changes the velocity. Returns the manner, the top speed, and the metres that the body rises.
    fn accelerate(&mut self, level: &Level, intent: &Intent, seconds: f32) -> (Manner, f32, f32) {
        let held = |button| intent.buttons.has(button);
        let (jumps, sneaks) = (held(Buttons::JUMP), held(Buttons::SNEAK));
        let (upwards, pace) = (
            f32::from(jumps) - f32::from(sneaks),
            usize::from(
                held(Buttons::SPRINT)
                    && (!self.mortal || f32::from(self.food) >= TUNING.food_to_sprint),
            ),
        );
        let flying = self.flying || self.anchor.is_some();
        let waist = level.block_after(self.asked, block_at(self.rig.origin + Vec3::Y * 0.5));
        let swimming = !flying && waist.fluid().is_some();
        self.sneaking = sneaks && !flying && !swimming;
        let (speed, grip) = match (flying, swimming, self.grounded) {
            (true, ..) => (FLY[pace], FOOT_GRIP),
            (_, true, _) => (SWIM[pace], FLUID_GRIP),
            (.., true) if sneaks => (SNEAK, FOOT_GRIP),
            (.., true) => ([WALK, SPRINT][pace], FOOT_GRIP),
            _ => ([WALK, SPRINT][pace], AIR_GRIP),
        };
        let (wish, before) = (intent.walk * speed, self.velocity.xz());
        let mut level_velocity = before.move_towards(wish, grip * seconds);
        if grip == AIR_GRIP && before.length() > SPRINT + 0.1 {
            // A body that a portal has flung keeps its speed, and can only be steered or braked.
            let steered = before + intent.walk * grip * seconds;
            level_velocity = steered.clamp_length_max(before.length());
        }

        let mut start = self.velocity.y;
        let towards = |wanted: f32| start + (wanted - start).clamp(-grip * seconds, grip * seconds);
        let end = match (flying, swimming) {
            (true, _) => towards(upwards * FLY_UPWARDS),
            (_, true) if jumps || sneaks => towards(upwards * SWIM_UPWARDS),
            (_, true) => towards(-SINK),
            _ => {
                start = if jumps && self.grounded { JUMP } else { start };
                (start - GRAVITY * seconds).max(-FASTEST_FALL)
            }
        };
        self.velocity = flat(level_velocity).with_y(end);
        let height = self.rig.origin.metres()[1] as f32;
        let realm = Realm::of(height as i32);
        let rise = ((start + end) / 2.0 * seconds)
            .min(((realm.top() + HEADROOM) as f32 - height).max(0.0))
            .max((realm.floor() as f32 - height).min(0.0));
        let climb = match (swimming, self.grounded) {
            (true, _) if jumps || held(Buttons::CLIMB) => CLAMBER,
            (_, true) if held(Buttons::CLIMB) && !sneaks => CLIMB,
            (true, _) | (_, true) => STEP,
            _ => 0.0,
        };
        let careful = self.sneaking && self.grounded && !jumps;
        let pull = (start - end) * f32::from(!flying && !swimming);
        (
            Manner {
                climb,
                careful,
                pull,
            },
            speed,
            rise,
        )
    }

    /// Teleports as far as walking and climbing would get, and says whether through a portal.
    fn leap(&mut self, level: &Level, way: Vec2) -> bool {
        let walks = !self.flying && self.anchor.is_none();
        let manner = Manner {
            climb: CLIMB,
            ..Manner::default()
        };
        let journey = self.travel(level, flat(way), manner);
        if walks && !journey.crossed {
            self.travel(level, Vec3::NEG_Y * LONGEST_DROP, Manner::default());
        }
        self.rig.owe(journey.moved.xz().length());
        self.dip = 0.0;
        journey.crossed
    }

    /// Moves along blocks and through portals.
    fn travel(&mut self, level: &Level, way: Vec3, manner: Manner) -> Journey {
        let mut journey = Journey::default();
        if self.anchor.is_some() {
            (self.rig.origin, journey.moved) = (self.rig.origin + way, way);
            return journey;
        }
        let sweeps = (way.length() / SWEEP).ceil().max(1.0);
        let mut part = way / sweeps;
        for sweep in 0..sweeps as u32 {
            let around = part.abs() + Vec3::Y * manner.climb.max(STEP);
            let slide = Room::around(level, self, around).slide(part, manner.climb, manner.careful);
            let eyes = self.rig.origin + Vec3::Y * EYES;
            self.rig.origin = self.rig.origin + slide.moved;
            self.dip = (self.dip + slide.climbed).min(CLIMB);
            journey.moved += slide.moved;
            journey.blocked |= slide.blocked;
            let pull = manner.pull * (1.0 - (sweep as f32 + 0.5) / sweeps);
            if let Some(turn) = self.cross(level, eyes, slide.moved, pull) {
                (journey.crossed, journey.blocked) = (true, BVec3::FALSE);
                (part, journey.moved) = (turn * part, turn * journey.moved);
            }
        }
        journey
    }
}
