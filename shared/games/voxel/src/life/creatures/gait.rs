//! A creature's body for one tick: walking, jumping, climbing, swimming, flying, falling and burning.

use super::{Creature, path};
use crate::grid::{block_at, middle};
use crate::life::vitals::heat;
use crate::life::{Hazard, News, Stage, Who};
use crate::motion::{GRAVITY, JUMP, drift};
use crate::stock::tract_at;
use crate::tables::{Goal, TUNING, Trait, ticks};
use glam::{Vec3, Vec3Swizzles};
use parlor_protocol::{TICK_RATE, TICK_SECONDS};
use parlor_space::yaw_of;
use parlor_voxels::{Block, Fluid};

/// Metres a second squared, on the ground and off it.
const GRIP: [f32; 2] = [30.0, 8.0];
/// Metres a second.
const CLIMB: f32 = 2.4;
const BUOYANCY: f32 = 2.2;
const FASTEST_FALL: f32 = 28.0;
/// The share of a jump that takes a swimmer up a bank.
const ASHORE: f32 = 0.7;
/// Ticks between looks at what a creature that stands still stands on.
const IDLE_TICKS: u32 = 8;

/// The way that it wants to go, and whether that is a step up.
fn steer(stage: &Stage<'_>, creature: &mut Creature) -> Option<(Vec3, bool)> {
    let (place, cell) = (creature.place, path::cell_of(creature.place));
    let (to, hurry) = creature.mind.errand?;
    let speed = creature.species.nature().speed * hurry;
    if creature.species.is(Trait::Flier) {
        return Some((to.minus(place).clamp_length_max(1.0) * speed, false));
    }
    let is_passed = |next: &mut glam::IVec3| {
        middle(*next).minus(place).xz().length() < 0.45 && next.y <= cell.y
    };
    creature.mind.path.pop_if(is_passed);
    if let Some(next) = creature.mind.path.last() {
        return Some((
            middle(*next).minus(place).with_y(0.0).normalize_or_zero() * speed,
            next.y > cell.y,
        ));
    }
    let way = Some(to.minus(place).with_y(0.0))
        .filter(|way| way.length() > 0.3)?
        .normalize();
    let ahead = (block_at(place + way * (creature.size().x / 2.0 + 0.3)) - cell).with_y(0);
    if ahead == glam::IVec3::ZERO {
        return Some((way * speed, false));
    }
    let next = path::step(stage.level(), cell, ahead, path::tall(creature));
    let shuns_water = creature.mind.goal == Goal::Wander
        && !creature.species.is(Trait::Swimmer)
        && stage.block(cell).fluid().is_none();
    match next.filter(|next| !shuns_water || stage.block(*next).fluid().is_none()) {
        Some(next) => Some((way * speed, next.y > cell.y)),
        // It slides along a wall, and stops at a drop.
        None => (stage.block(cell + ahead).is_solid() && creature.mind.goal != Goal::Wander)
            .then_some((way * speed, false)),
    }
}

/// Heat, the sun and plates.
fn feel(stage: &mut Stage<'_>, number: u32, creature: &mut Creature, within: Block) {
    if within.base() == Block::PLATE {
        stage.post(News::Trodden(block_at(creature.place + Vec3::Y * 0.05)));
    }
    if creature.species.is(Trait::Fireproof) {
        return;
    }
    let (is_second, heat) = (stage.every(TICK_RATE, number), heat(within, Block::AIR));
    let is_sunburnt = is_second
        && creature.species.is(Trait::Undead)
        && stage.is_day()
        && stage.level().sees_sky(block_at(creature.eyes()));
    creature.mind.burning = match within.fluid() {
        Some(Fluid::Water) => 0,
        _ if heat.is_some() || is_sunburnt => ticks(TUNING.burning_seconds),
        _ => creature.mind.burning.saturating_sub(1),
    };
    let burn =
        (is_second && creature.mind.burning > 0).then_some((Hazard::Burning, 2.0 * TUNING.fire));
    if let Some((by, amount)) = heat.or(burn) {
        stage.harm(Who::Creature(number), amount, by, Vec3::ZERO);
    }
}

pub(super) fn advance(stage: &mut Stage<'_>, number: u32, creature: &mut Creature) {
    let (species, size, from) = (creature.species, creature.size(), creature.place);
    let within = stage.block(block_at(from + Vec3::Y * (size.y * 0.35).min(0.3)));
    feel(stage, number, creature, within);
    let steered = steer(stage, creature);
    if let (None, Some((to, _)), Some(_)) = (steered, creature.mind.errand, creature.mind.prey) {
        creature.yaw = yaw_of(to.minus(from));
    }
    let mind = &mut creature.mind;
    if within.is_opaque() {
        creature.place = from + Vec3::Y * 0.1;
        return;
    } else if steered.is_none()
        && mind.grounded
        && mind.velocity == Vec3::ZERO
        && !stage.every(IDLE_TICKS, number)
    {
        return;
    }
    let ((wish, rises), is_wet) = (steered.unwrap_or_default(), within.fluid().is_some());
    if wish.xz().length() > 0.2 && mind.wound_up == 0 {
        creature.yaw = yaw_of(wish);
    }
    let grip = GRIP[usize::from(!mind.grounded && !is_wet)] * TICK_SECONDS;
    let pace = if is_wet && !species.is(Trait::Swimmer) {
        0.6
    } else {
        1.0
    };
    let level = mind.velocity.xz().move_towards(wish.xz() * pace, grip);
    let towards = |wanted: f32| mind.velocity.y + (wanted - mind.velocity.y).clamp(-grip, grip);
    let is_deep = is_wet
        && stage
            .block(block_at(from + Vec3::Y * (size.y * 0.35 + 0.15)))
            .fluid()
            .is_some();
    let rise = match () {
        _ if species.is(Trait::Flier) => towards(wish.y + f32::from(is_wet)),
        _ if rises && (mind.grounded || is_wet) => JUMP,
        _ if is_wet => towards(BUOYANCY * f32::from(is_deep)),
        _ => (mind.velocity.y - GRAVITY * TICK_SECONDS).max(-FASTEST_FALL),
    };
    mind.velocity = Vec3::new(level.x, rise, level.y);
    let blocked = drift(
        stage.level(),
        (&mut creature.place, &mut mind.velocity),
        size,
        mind.grounded,
    );
    mind.grounded = blocked.y && rise < 0.0;
    let is_at_wall = (blocked.x || blocked.z) && steered.is_some();
    if is_at_wall && species.is(Trait::Flier)
        || is_at_wall && species.is(Trait::Climber) && mind.goal == Goal::Hunt
    {
        mind.velocity.y = CLIMB + GRAVITY * TICK_SECONDS * f32::from(species.is(Trait::Climber));
    }
    if is_at_wall && is_wet && !is_deep {
        mind.velocity.y = JUMP * ASHORE;
    }
    if !stage.keeper.is_open(tract_at(creature.place)) {
        creature.place = from;
    }
    let fall = rise * rise / (2.0 * GRAVITY) - TUNING.safe_fall - 1.0;
    let is_nimble = [Trait::Climber, Trait::Tameable, Trait::Swimmer]
        .into_iter()
        .any(|each| species.is(each));
    if mind.grounded && fall > 0.5 && !is_nimble {
        stage.harm(Who::Creature(number), fall, Hazard::Fall, Vec3::ZERO);
    }
}
