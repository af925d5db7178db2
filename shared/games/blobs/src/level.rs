//! The field: its options, its size, its burrs, and what lies and swims on it.

use crate::Blobs;
use crate::blob::LEAST_MASS;
use crate::crowd::Crowd;
use crate::pellets::{MAX_REACH, Pellets, TILE};
use glam::{Vec2, Vec3Swizzles};
use parlor_play::{Game, GameOption, OptionKind, Random, level};
use parlor_protocol::{Setup, TICK_RATE};
use parlor_space::Place;
use serde::Deserialize;
use std::ops::RangeInclusive;

/// Metres in a unit. A rig's origin then travels in steps of an eighth of a unit.
pub(crate) const UNIT: f32 = 1.0 / 128.0;
/// Tiles from the middle of the smallest field to its wall.
const MIN_REACH: u8 = 3;
pub(crate) const BURR_RADIUS: f32 = 44.0;
/// Units between burrs, on average: about one to a new blob's screen.
const BURR_SPACING: f32 = 768.0;
const ROUND_SECONDS: RangeInclusive<u32> = 10..=3600;
const START_MASS_RANGE: RangeInclusive<u32> = LEAST_MASS..=1000;

/// Where a point of the field is in the world.
pub(crate) fn place(at: Vec2) -> Place {
    Place::at(level(at * UNIT))
}

/// The point of the field beneath a place.
pub(crate) fn point(place: Place) -> Vec2 {
    place.minus(Place::ORIGIN).xz() / UNIT
}

/// What a room can be opened with.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    /// How many bots one person plays against. Each further person takes the place of one.
    bots: usize,
    /// A round's length.
    seconds: u32,
    /// What a blob comes in with.
    mass: u32,
    /// Whether the field has burrs.
    burrs: bool,
}

const USUAL: Options = Options {
    bots: 29,
    seconds: 180,
    mass: LEAST_MASS,
    burrs: true,
};

/// The same, for the menus.
pub(crate) const OPTIONS: &[GameOption] = &[
    GameOption {
        key: "bots",
        label: "Bots",
        kind: OptionKind::Number {
            default: USUAL.bots as u32,
            range: [0, Blobs::INFO.capacity as u32 - 1],
            step: 5,
        },
    },
    GameOption {
        key: "seconds",
        label: "Seconds in a round",
        kind: OptionKind::Number {
            default: USUAL.seconds,
            range: [*ROUND_SECONDS.start(), *ROUND_SECONDS.end()],
            step: 30,
        },
    },
    GameOption {
        key: "mass",
        label: "Starting mass",
        kind: OptionKind::Number {
            default: USUAL.mass,
            range: [*START_MASS_RANGE.start(), *START_MASS_RANGE.end()],
            step: 50,
        },
    },
    GameOption {
        key: "burrs",
        label: "Burrs",
        kind: OptionKind::Switch(USUAL.burrs),
    },
];

impl Default for Options {
    fn default() -> Self {
        USUAL
    }
}

fn options_fault(json: &[u8], error: serde_json::Error) -> String {
    let given: serde_json::Value = serde_json::from_slice(json).unwrap_or_default();
    let range = GameOption::range_fault(OPTIONS, |key| given[key].as_f64());
    format!(
        "the blob arena's options are wrong: {}",
        range.unwrap_or(error.to_string())
    )
}

impl Options {
    fn read(json: &[u8]) -> Result<Self, String> {
        let options: Self = match json {
            [] => Self::default(),
            json => serde_json::from_slice(json).map_err(|error| options_fault(json, error))?,
        };
        let most = usize::from(Blobs::INFO.capacity) - 1;
        if options.bots > most {
            return Err(format!("the blob arena takes at most {most} bots"));
        }
        if !ROUND_SECONDS.contains(&options.seconds) {
            let (least, most) = ROUND_SECONDS.into_inner();
            return Err(format!("a round lasts from {least} to {most} seconds"));
        }
        if !START_MASS_RANGE.contains(&options.mass) {
            let (least, most) = START_MASS_RANGE.into_inner();
            return Err(format!("a blob starts with a mass from {least} to {most}"));
        }
        Ok(options)
    }
}

/// The field. A client's holds only the pellets and blobs that it has been told of.
#[derive(Debug)]
pub struct Level {
    pub(crate) bots: usize,
    pub(crate) round_ticks: u32,
    pub(crate) start_mass: u32,
    pub(crate) pellets: Pellets,
    pub(crate) crowd: Crowd,
    /// Those of the largest field.
    burrs: Vec<Vec2>,
    reach: u8,
}

impl Level {
    pub(crate) fn new(setup: &Setup) -> Result<Self, String> {
        let options = Options::read(&setup.options)?;
        let mut random = Random::new(setup.seed);
        let pellets = Pellets::new(random.bits());
        let rows = (f32::from(MAX_REACH) * TILE / BURR_SPACING).ceil() as i32;
        let squares = (-rows..rows).flat_map(|y| (-rows..rows).map(move |x| (x, y)));
        let burrs = squares.filter(|_| options.burrs).map(|(x, y)| {
            let within = Vec2::new(random.between(0.2, 0.8), random.between(0.2, 0.8));
            (Vec2::new(x as f32, y as f32) + within) * BURR_SPACING
        });
        Ok(Self {
            bots: options.bots,
            round_ticks: options.seconds * TICK_RATE,
            start_mass: options.mass,
            pellets,
            crowd: Crowd::default(),
            burrs: burrs.collect(),
            reach: MIN_REACH,
        })
    }

    /// The reach that gives each of this many players a tile.
    pub(crate) fn reach_for(players: usize) -> u8 {
        let fits = |reach: &u8| usize::from(2 * reach).pow(2) >= players;
        (MIN_REACH..MAX_REACH).find(fits).unwrap_or(MAX_REACH)
    }

    pub(crate) fn set_reach(&mut self, reach: u8) {
        self.reach = reach.clamp(MIN_REACH, MAX_REACH);
    }

    /// Units from the middle to each wall.
    pub(crate) fn half(&self) -> f32 {
        f32::from(self.reach) * TILE
    }

    pub(crate) fn holds(&self, at: Vec2) -> bool {
        at.abs().max_element() < self.half()
    }

    /// The nearest point that is `margin` from every wall.
    pub(crate) fn confine(&self, at: Vec2, margin: f32) -> Vec2 {
        let room = Vec2::splat((self.half() - margin).max(0.0));
        at.clamp(-room, room)
    }

    pub(crate) fn burrs(&self) -> impl Iterator<Item = Vec2> {
        let clear_of_walls = |at: &Vec2| self.confine(*at, 3.0 * BURR_RADIUS) == *at;
        self.burrs.iter().copied().filter(clear_of_walls)
    }
}
