//! A sparring partner: it hunts, circles and shoots, slowly and loosely enough to be beaten.

use crate::Arena;
use crate::fighter::{Fighter, GAIT};
use crate::level::HALF_FLOOR;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use parlor_play::{Bot, Random, Senses, Trace};
use parlor_protocol::{Buttons, Intent, Shot, TICK_SECONDS};
use parlor_space::{Place, Pose, wrap_angle, yaw_of};

/// Where it fires from, and looks from.
const CHEST: Vec3 = Vec3::new(0.0, 1.1, 0.0);
/// Radians a second.
const TURN_RATE: f32 = 4.0;
/// Ticks that it must have seen a target for before it fires: a person's reaction time.
const REACTION_TICKS: u32 = 12;
/// The most that a shot strays, in radians: a cone's width at six metres.
const STRAY: f32 = 0.09;
/// Metres that it likes to fight from.
const RANGE: f32 = 7.0;

/// Plays one seat.
#[derive(Debug)]
pub struct ArenaBot {
    random: Random,
    /// Ticks until it changes its mind.
    patience: u32,
    /// Which way it circles its target, or goes round an obstacle.
    circling: f32,
    /// Somewhere to go for a while, whoever is in sight.
    errand: Option<Vec2>,
    watching: u32,
    hesitation: u32,
}

impl Bot<Arena> for ArenaBot {
    fn new(random: Random) -> Self {
        Self {
            random,
            patience: 0,
            circling: 1.0,
            errand: None,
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
        let shot = self.shoot(error);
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
        if self.patience > 0 {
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
            _ => (idle || self.random.chance(0.15)).then_some(anywhere * HALF_FLOOR),
        };
    }

    /// Bends a wish around the obstacle that is in its way.
    fn steer(&self, senses: &Senses<'_, Arena>, here: Vec2, wish: Vec2) -> Vec2 {
        let clearances = senses
            .level
            .obstacles()
            .iter()
            .map(|solid| solid.clearance(here));
        let mut blocking = clearances
            .filter(|away| away.length() < GAIT.radius + 0.4)
            .map(Vec2::normalize_or_zero);
        match blocking.find(|away| away.dot(wish) < -0.3) {
            Some(away) => away.perp() * self.circling,
            None => wish,
        }
    }

    fn shoot(&mut self, error: f32) -> Option<Shot> {
        self.hesitation = self.hesitation.saturating_sub(1);
        if self.watching < REACTION_TICKS || error.abs() > 0.15 || self.hesitation > 0 {
            return None;
        }
        self.hesitation = 12 + self.random.below(14);
        let stray = Quat::from_rotation_y(self.random.between(-STRAY, STRAY));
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
        .filter(|(key, rival)| *key != u32::from(senses.seat.0) && rival.is_standing())
        .map(|(_, rival)| {
            let way = rival.rig.origin.minus(origin);
            (
                senses.level.ground.trace(origin + CHEST, way) != Trace::Clear,
                way,
            )
        })
        .min_by(|a, b| a.0.cmp(&b.0).then(a.1.length().total_cmp(&b.1.length())))
}
