//! A bot that grazes, hunts and flees, a little late and with its own temper, as people do.

use crate::Blobs;
use crate::blob::{Blob, outweighs, radius};
use crate::crowd::Sighting;
use crate::level::{BURR_RADIUS, Level, UNIT};
use crate::motion::{BURST_MASS, pounce};
use glam::Vec2;
use parlor_play::{Bot, Random, Senses};
use parlor_protocol::{Buttons, Intent, TICK_RATE, TICK_SECONDS};

/// Radians a second that its aim can swing.
const TURN_RATE: f32 = 9.0;
/// Ticks for which it chases, and then for which it gives up.
const CHASE_TICKS: u32 = 4 * TICK_RATE;
const REST_TICKS: u32 = 3 * TICK_RATE;
/// It does not bother with prey that is this many times lighter.
const BENEATH_NOTICE: u32 = 10;
/// Beyond this mass it hunts no more, which keeps the lead within a person's reach.
const SATED_MASS: u32 = 600;
/// Units from a wall within which it turns along it as it flees.
const WALL_WARINESS: f32 = 140.0;

/// Plays a blob.
pub struct BlobBot {
    random: Random,
    /// Ticks between looks around.
    reaction: u32,
    /// Units from a danger's edge at which it runs.
    wariness: f32,
    /// The chance at each look that it pounces on prey in range.
    boldness: f32,
    /// The chance at each look that it notices nothing, and drifts. Bots that all grazed alike
    /// would stay of one size, and leave a person nobody to eat.
    dreaminess: f32,
    next_look: u32,
    /// Ticks of this chase, and beyond [`CHASE_TICKS`], of the rest after it.
    chased: u32,
    goal: Vec2,
    way: Vec2,
    pouncing: bool,
}

/// The bot's heaviest cell, and the cells of others that its player could see.
struct Surroundings<'a> {
    level: &'a Level,
    blob: &'a Blob,
    at: Vec2,
    mass: u32,
    others: Vec<&'a Sighting>,
}

impl Bot<Blobs> for BlobBot {
    fn new(mut random: Random) -> Self {
        Self {
            reaction: 7 + random.below(7),
            wariness: random.between(40.0, 130.0),
            boldness: random.between(0.15, 0.6),
            dreaminess: random.between(0.0, 0.8),
            next_look: random.below(7),
            chased: 0,
            goal: Vec2::ZERO,
            way: Vec2::from_angle(random.between(0.0, std::f32::consts::TAU)),
            pouncing: false,
            random,
        }
    }

    fn think(&mut self, senses: &Senses<'_, Blobs>) -> Intent {
        let (level, blob) = (senses.level, senses.body);
        let Some((_, cell)) = blob.heaviest() else {
            return Intent::default();
        };
        let at = blob.centre() + cell.offset;
        let arrived = at.distance(self.goal) < radius(cell.mass);
        self.next_look = self.next_look.saturating_sub(1);
        if self.next_look == 0 || arrived {
            let seen = level.crowd.around(at, blob.sight() * 0.6);
            let others = seen.filter(|other| other.seat != senses.seat && !other.guarded);
            self.look(&Surroundings {
                level,
                blob,
                at,
                mass: cell.mass,
                others: others.collect(),
            });
        }
        let wanted = (self.goal - at).normalize_or(self.way);
        let turned = self.way.rotate_towards(wanted, TURN_RATE * TICK_SECONDS);
        self.way = turned.normalize();
        let splits = self.pouncing && self.way.dot(wanted) > 0.99;
        self.pouncing &= !splits;
        Intent {
            target: (cell.offset + self.way * (2.0 * radius(cell.mass) + 100.0)) * UNIT,
            buttons: Buttons::PRIMARY.when(splits),
            ..Intent::default()
        }
    }
}

impl BlobBot {
    fn look(&mut self, around: &Surroundings<'_>) {
        let waited = self.reaction.saturating_sub(self.next_look).max(1);
        (self.next_look, self.pouncing) = (self.reaction, false);
        let dreams = self.random.chance(self.dreaminess);
        let alert = !dreams || self.random.chance(0.5);
        let goal = self.flee(around).filter(|_| alert);
        let goal = goal.or_else(|| self.hunt(around, waited));
        let goal = goal.or_else(|| self.graze(around).filter(|_| !dreams));
        let goal = goal.unwrap_or_else(|| self.drift(around));
        self.goal = around.skirt_burrs(goal);
    }

    fn flee(&self, around: &Surroundings<'_>) -> Option<Vec2> {
        let dangers = around.others.iter();
        let dangers = dangers.filter(|other| outweighs(other.mass, around.mass));
        let shove = |other: &&Sighting| {
            let away = around.at - other.at;
            let gap = away.length() - other.radius;
            away.normalize_or_zero() * (1.0 - gap / self.wariness).max(0.0)
        };
        let way = dangers.map(shove).sum::<Vec2>().try_normalize()?;
        let inward = (around.level.confine(around.at, WALL_WARINESS) - around.at) / WALL_WARINESS;
        let way = (way + inward).normalize_or(way.perp());
        Some(around.at + way * (radius(around.mass) + 200.0))
    }

    fn hunt(&mut self, around: &Surroundings<'_>, waited: u32) -> Option<Vec2> {
        let worth = |other: &Sighting| other.mass as f32 / (other.at.distance(around.at) + 100.0);
        let edible = around.others.iter().filter(|other| {
            outweighs(around.mass, other.mass) && other.mass >= around.mass / BENEATH_NOTICE
        });
        let prey = edible.max_by(|a, b| worth(a).total_cmp(&worth(b)));
        let prey = prey.filter(|_| around.blob.mass() < SATED_MASS);
        if prey.is_some() || self.chased > CHASE_TICKS {
            self.chased = (self.chased + waited) % (CHASE_TICKS + REST_TICKS);
        }
        let prey = prey.filter(|_| self.chased <= CHASE_TICKS)?;
        let half = around.mass / 2;
        self.pouncing = around.blob.living().count() <= 2
            && outweighs(half, prey.mass)
            && prey.at.distance(around.at) < pounce(half)
            && self.random.chance(self.boldness);
        Some(prey.at)
    }

    /// The pellet that takes least swimming and turning.
    fn graze(&self, around: &Surroundings<'_>) -> Option<Vec2> {
        let (level, at, radius) = (around.level, around.at, radius(around.mass));
        let sites = level.pellets.sites(at, radius + 150.0);
        let there = sites.filter(|site| level.pellets.has(*site) && level.holds(site.at));
        let ways = there.map(|site| site.at - at);
        let effort = |way: &Vec2| way.length() - 0.6 * way.dot(self.way);
        let ahead = ways.filter(|way| way.length() > radius);
        let best = ahead.min_by(|a, b| effort(a).total_cmp(&effort(b)));
        best.map(|way| at + way)
    }

    /// Roughly onward, and clear of the walls.
    fn drift(&mut self, around: &Surroundings<'_>) -> Vec2 {
        let way = Vec2::from_angle(self.random.between(-0.7, 0.7)).rotate(self.way);
        let reach = radius(around.mass) + 200.0;
        around.level.confine(around.at + way * reach, reach)
    }
}

impl Surroundings<'_> {
    /// The goal, or a point beside the burr that would burst the bot on its way there.
    fn skirt_burrs(&self, goal: Vec2) -> Vec2 {
        let (way, radius) = ((goal - self.at).normalize_or_zero(), radius(self.mass));
        let blocks = |to: &Vec2| {
            self.mass >= BURST_MASS
                && to.length() < radius + 1.5 * BURR_RADIUS
                && to.dot(way) > 0.0
                && to.perp_dot(way).abs() < radius
        };
        let mut burrs = self.level.burrs().map(|burr| burr - self.at);
        burrs.find(blocks).map_or(goal, |to| {
            let aside = to.perp() * to.perp_dot(way).signum();
            self.at + (aside - to * 0.2).normalize_or(-way) * (radius + 100.0)
        })
    }
}
