//! A sparring partner: it hunts, circles and shoots, slowly and loosely enough to be beaten.

use crate::Arena;
use crate::fighter::{Fighter, GAIT};
use crate::level::HALF_FLOOR;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use parlor_play::{Bot, Random, Senses, Trace};
use parlor_protocol::{Buttons, Intent, Shot, TICK_SECONDS};
use parlor_space::{Place, Pose, wrap_angle, yaw_of};
use std::f32::consts::FRAC_1_SQRT_2;

/// Where it fires from, and looks from.
const CHEST: Vec3 = Vec3::new(0.0, 1.1, 0.0);
/// Radians a second.
const TURN_RATE: f32 = 4.0;
/// Ticks that it must have seen a target for before it fires: a person's reaction time.
const REACTION_TICKS: u32 = 20;
/// The fewest ticks between its shots, and how many more there may be.
const HESITATION_TICKS: [u32; 2] = [30, 35];
/// The most metres that a shot passes its target by, at any range, so that a newcomer who runs at
/// it is not punished. A third hit a cone that stands still.
const STRAY: f32 = 1.6;
/// Ticks within two metres of one spot after which it goes somewhere else.
const STALL_TICKS: u32 = 45;
/// Metres that it likes to fight from.
const RANGE: f32 = 7.0;
/// Straight up. It waives a newcomer's truce, so that the bots fight each other from the start.
const SALUTE: Shot = Shot {
    pose: Pose::new(
        CHEST,
        Quat::from_xyzw(FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2),
    ),
    moment: 0.0,
};

/// Plays one seat.
#[derive(Debug)]
pub struct ArenaBot {
    random: Random,
    /// Ticks until it changes its mind.
    patience: u32,
    /// Which way it circles its target.
    circling: f32,
    /// Which way it is going round an obstacle. Choosing afresh each tick would pace its length.
    skirting: Option<f32>,
    /// Somewhere to go for a while, whoever is in sight.
    errand: Option<Vec2>,
    /// A spot, and the ticks for which it has stayed near it.
    stalled: (Vec2, u32),
    watching: u32,
    hesitation: u32,
}

impl Bot<Arena> for ArenaBot {
    fn new(random: Random) -> Self {
        Self {
            random,
            patience: 0,
            circling: 1.0,
            skirting: None,
            errand: None,
            stalled: (Vec2::ZERO, 0),
            watching: 0,
            hesitation: 0,
        }
    }

    fn think(&mut self, senses: &Senses<'_, Arena>) -> Intent {
        let rig = &senses.body.rig;
        let here = rig.origin.minus(Place::ORIGIN).xz();
        self.reconsider(senses, here);
        let target = nearest_rival(senses).filter(|_| senses.body.is_standing());
        let in_sight = target.filter(|(hidden, _)| !hidden).map(|(_, way)| way);
        self.watching = in_sight.map_or(0, |_| self.watching + 1);

        let wish = match (self.errand, target) {
            (Some(errand), _) => errand - here,
            (None, Some((false, way))) => {
                let towards = way.xz().normalize_or_zero();
                let closing = ((way.length() - RANGE) / 3.0).clamp(-0.7, 1.0);
                towards * closing + towards.perp() * self.circling * 0.7
            }
            (None, Some((true, way))) => way.xz(),
            (None, None) => Vec2::ZERO,
        };
        let walk = self.steer(senses, here, wish.clamp_length_max(1.0)) * 0.75;
        let facing = in_sight.map_or(walk, Vec3Swizzles::xz);
        let error = match facing == Vec2::ZERO {
            true => 0.0,
            false => wrap_angle(yaw_of(parlor_play::level(facing)) - rig.yaw),
        };
        let most = TURN_RATE * TICK_SECONDS;
        let shot = match senses.body.spared {
            true => Some(SALUTE),
            false => self.shoot(error, in_sight.map_or(RANGE, Vec3::length)),
        };
        Intent {
            walk,
            yaw: rig.yaw + error.clamp(-most, most),
            buttons: Buttons::PRIMARY.when(shot.is_some()),
            shot,
            ..Intent::default()
        }
    }
}

impl ArenaBot {
    fn reconsider(&mut self, senses: &Senses<'_, Arena>, here: Vec2) {
        self.patience = self.patience.saturating_sub(1);
        let (spot, ticks) = self.stalled;
        let stuck = ticks == STALL_TICKS;
        self.stalled = match stuck || spot.distance(here) > 2.0 {
            true => (here, 0),
            false => (spot, ticks + 1),
        };
        if self.patience > 0 && !stuck {
            return;
        }
        self.patience = 25 + self.random.below(50);
        self.circling = if self.random.chance(0.5) { 1.0 } else { -1.0 };
        let anywhere = Vec2::new(
            self.random.between(-0.9, 0.9),
            self.random.between(-0.9, 0.9),
        );
        let mut portals = senses.level.ground.openings.iter().map(|opening| {
            let behind = opening.portal.place + opening.portal.rotation * Vec3::NEG_Z;
            behind.minus(Place::ORIGIN).xz()
        });
        let near_portal = portals.find(|portal| portal.distance(here) < 5.0);
        let idle = !senses.body.is_standing() || nearest_rival(senses).is_none();
        self.errand = match near_portal {
            Some(portal) if self.random.chance(0.4) => Some(portal),
            _ => (idle || stuck || self.random.chance(0.15)).then_some(anywhere * HALF_FLOOR),
        };
    }

    /// Bends a wish around the obstacle that is in its way.
    fn steer(&mut self, senses: &Senses<'_, Arena>, here: Vec2, wish: Vec2) -> Vec2 {
        let obstacles = senses.level.obstacles().iter();
        let mut beside = obstacles
            .map(|solid| solid.clearance(here))
            .filter(|away| away.length() < GAIT.radius + 0.4)
            .map(Vec2::normalize_or_zero);
        let Some(away) = beside.find(|away| away.dot(wish) < -0.1) else {
            self.skirting = None;
            return wish;
        };
        let along = away.perp();
        along * *self.skirting.get_or_insert(along.dot(wish).signum())
    }

    fn shoot(&mut self, error: f32, distance: f32) -> Option<Shot> {
        self.hesitation = self.hesitation.saturating_sub(1);
        if self.watching < REACTION_TICKS || error.abs() > 0.15 || self.hesitation > 0 {
            return None;
        }
        self.hesitation = HESITATION_TICKS[0] + self.random.below(HESITATION_TICKS[1]);
        let aside = self.random.between(-STRAY, STRAY);
        let stray = Quat::from_rotation_y(libm::atan2f(aside, distance));
        Some(Shot {
            pose: Pose::new(CHEST, stray),
            moment: 0.0,
        })
    }
}

/// Whether the best target is hidden, and the way to it. One in sight beats a nearer one that is not.
fn nearest_rival(senses: &Senses<'_, Arena>) -> Option<(bool, Vec3)> {
    let origin = senses.body.rig.origin;
    let fighters = senses.world.all::<Fighter>();
    fighters
        .filter(|(key, _)| *key != u32::from(senses.seat.0))
        .filter(|(_, rival)| rival.is_standing() && !rival.spared)
        .map(|(_, rival)| {
            let way = rival.rig.origin.minus(origin);
            (
                senses.level.ground.trace(origin + CHEST, way) != Trace::Clear,
                way,
            )
        })
        .min_by(|a, b| a.0.cmp(&b.0).then(a.1.length().total_cmp(&b.1.length())))
}
