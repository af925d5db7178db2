//! The room, laid out from its seed: walls, obstacles and spawn points.

use crate::portals::Pair;
use glam::{Quat, Vec2, Vec3};
use parlor_play::{GameOption, Ground, OptionKind, Random, Solid, level};
use parlor_protocol::Setup;
use parlor_space::{Place, yaw_of};
use serde::Deserialize;

/// Half the floor's x and z, in metres.
pub(crate) const HALF_FLOOR: Vec2 = Vec2::new(14.0, 10.0);
pub(crate) const WALL_HEIGHT: f32 = 3.0;
pub(crate) const WALL_THICKNESS: f32 = 0.6;
/// Metres along the walls that obstacles leave free, so that no portal or spawn point is blocked.
const AISLE: f32 = 2.8;
/// The least gap between obstacles: room for a cone, and to dodge in.
const GAP: f32 = 1.8;
const SPAWNS: usize = 16;
const MAX_BOTS: usize = 15;

/// What a room can be opened with.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    /// How many bots one person plays against. Each further person takes the place of one.
    bots: usize,
}

const USUAL_BOTS: usize = 2;

/// The same, for the menus.
pub(crate) const OPTIONS: &[GameOption] = &[GameOption {
    key: "bots",
    label: "Bots",
    kind: OptionKind::Number {
        default: USUAL_BOTS as u32,
        range: [0, MAX_BOTS as u32],
        step: 1,
    },
}];

impl Default for Options {
    fn default() -> Self {
        Self { bots: USUAL_BOTS }
    }
}

fn options_fault(json: &[u8], error: serde_json::Error) -> String {
    let given: serde_json::Value = serde_json::from_slice(json).unwrap_or_default();
    let range = GameOption::range_fault(OPTIONS, |key| given[key].as_f64());
    format!(
        "the arena's options are wrong: {}",
        range.unwrap_or(error.to_string())
    )
}

/// One of the four walls. Its number is its index among the ground's solids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wall(u8);

impl Wall {
    pub(crate) const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    pub(crate) const fn new(number: u8) -> Self {
        Self(number % 4)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// The way into the room.
    pub(crate) fn normal(self) -> Vec3 {
        [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X][self.index()]
    }

    /// Takes +Z into the room, and +X along the wall.
    pub(crate) fn rotation(self) -> Quat {
        Quat::from_rotation_y(f32::from(self.0) * std::f32::consts::FRAC_PI_2)
    }

    pub(crate) fn half_length(self) -> f32 {
        HALF_FLOOR[self.index() % 2]
    }

    /// The foot of its inner face, `along` metres from the middle.
    pub(crate) fn foot(self, along: f32) -> Vec3 {
        Vec3::Y.cross(self.normal()) * along - self.normal() * level(HALF_FLOOR)
    }

    fn solid(self) -> Solid {
        let across = self.normal().abs() * WALL_THICKNESS / 2.0;
        let along = Vec3::Y.cross(self.normal()).abs() * (self.half_length() + WALL_THICKNESS);
        let rise = Vec3::Y * WALL_HEIGHT / 2.0;
        Solid {
            centre: self.foot(0.0) - self.normal() * WALL_THICKNESS / 2.0 + rise,
            half_size: across + along + rise,
        }
    }
}

/// Where a fighter comes in, and the yaw that faces the room from there.
pub(crate) type Spawn = (Place, f32);

/// The arena's fixed layout, and its portals as they are now.
#[derive(Debug)]
pub struct Level {
    pub(crate) ground: Ground,
    pub(crate) spawns: Vec<Spawn>,
    pub(crate) bots: usize,
    pairs: Vec<Pair>,
}

impl Level {
    pub(crate) fn new(setup: &Setup) -> Result<Self, String> {
        let Options { bots } = match setup.options.as_slice() {
            [] => Options::default(),
            json => serde_json::from_slice(json).map_err(|error| options_fault(json, error))?,
        };
        if bots > MAX_BOTS {
            return Err(format!("the arena takes at most {MAX_BOTS} bots"));
        }
        let mut random = Random::new(setup.seed);
        let mut solids = Wall::ALL.map(Wall::solid).to_vec();
        solids.push(Solid {
            centre: Vec3::NEG_Y,
            half_size: level(HALF_FLOOR + WALL_THICKNESS) + Vec3::Y,
        });
        solids.extend(obstacles(&mut random));
        Ok(Self {
            ground: Ground {
                solids,
                ..Ground::default()
            },
            spawns: spawns(&mut random),
            bots,
            pairs: Vec::new(),
        })
    }

    /// The solids after the four walls and the floor.
    pub(crate) fn obstacles(&self) -> &[Solid] {
        &self.ground.solids[5..]
    }

    pub(crate) fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    pub(crate) fn set_pairs(&mut self, pairs: Vec<Pair>) {
        self.ground.openings = pairs.iter().flat_map(Pair::openings).collect();
        self.pairs = pairs;
    }
}

/// One obstacle in each of five to seven cells of a 3 by 3 grid, whose middle stays open.
fn obstacles(random: &mut Random) -> Vec<Solid> {
    let mut cells = vec![0u8, 1, 2, 3, 5, 6, 7, 8];
    for _ in 0..=random.below(3) {
        cells.remove(random.below(cells.len() as u32) as usize);
    }
    let pitch = ((HALF_FLOOR - AISLE) * 2.0 + GAP) / 3.0;
    let room = (pitch - GAP) / 2.0;
    let obstacle = |(count, cell): (usize, u8)| {
        let (thin, long) = (random.between(0.5, 0.8), random.between(1.3, room.y));
        let (half, height) = match (count % 3, random.chance(0.5)) {
            (0, _) => (
                Vec2::splat(random.between(0.8, 1.1)),
                random.between(2.3, 2.7),
            ),
            (_, true) => (Vec2::new(long + 0.4, thin), random.between(1.9, 2.2)),
            (_, false) => (Vec2::new(thin, long), random.between(1.9, 2.2)),
        };
        let shift = Vec2::new(random.between(-1.0, 1.0), random.between(-1.0, 1.0));
        let middle = (Vec2::new(f32::from(cell % 3), f32::from(cell / 3)) - 1.0) * pitch;
        let rise = Vec3::Y * height / 2.0;
        Solid {
            centre: level(middle + shift * (room - half)) + rise,
            half_size: level(half) + rise,
        }
    };
    cells.into_iter().enumerate().map(obstacle).collect()
}

/// Four points in the aisle of each wall.
fn spawns(random: &mut Random) -> Vec<Spawn> {
    let spawn = |index: usize| {
        let wall = Wall::ALL[index % 4];
        let share = ((index / 4) as f32 + random.between(0.25, 0.75)) / 2.0 - 1.0;
        let point = wall.foot(share * (wall.half_length() - AISLE)) + wall.normal() * AISLE / 2.0;
        (Place::at(point), yaw_of(-point))
    };
    (0..SPAWNS).map(spawn).collect()
}
