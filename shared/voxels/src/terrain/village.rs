//! Villages: where they stand, how they level the land, and which plot holds what.
//!
//! Two lanes cross at a well, with plots along both sides of each.

use super::ground::{COOL, Ground};
use super::houses::{self, Style};
use super::relief::Sample;
use super::{Biome, Chance, Seed};
use crate::canvas::Canvas;
use crate::frame::Frame;
use crate::noise::{Dice, hash, mix, ramp};
use crate::{Block, SEA};
use glam::{IVec2, IVec3};

/// Blocks along the side of a district, which has one village or none.
const DISTRICT: i32 = 256;
/// From the well to the end of a lane.
const LANE: i32 = 39;
/// Beyond this, along X or Z from the well, the land is as nature made it.
const INFLUENCE: i32 = LANE + 36;
/// How far the well may be from its district's middle. Its influence ends well inside the district.
const STRAY: i32 = 28;
/// How far around the plots the ground is quite level, and free of trees and of caves' mouths.
const VERGE: f32 = 6.0;
/// How many districts in each direction are searched for a place to start.
const SEARCH: i32 = 64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Village {
    /// The first block above the ground at its well.
    well: IVec3,
    style: Style,
    dice: Dice,
}

/// The end of a lane that leads north into the green village that is nearest to the origin.
pub(super) fn first_lane(seed: Seed) -> IVec3 {
    let ring = |ring: i32| {
        let row = move |z| (-ring..=ring).map(move |x| IVec2::new(x, z));
        let square = (-ring..=ring).flat_map(row);
        square.filter(move |district| district.abs().max_element() == ring)
    };
    let middles = (0..SEARCH)
        .flat_map(ring)
        .map(|district| district * DISTRICT + DISTRICT / 2);
    let mut villages = middles.filter_map(|middle| Village::near(seed, middle, 0));
    // One district in a dozen has one, so it is not to be expected that all 16,000 fail.
    let village = villages.find(|village| village.style == Style::Timber);
    village.map_or(IVec3::Y * (crate::TOP - 2), |village| {
        village.well + IVec3::Z * (LANE - 2)
    })
}

impl Village {
    /// The village of a place's district, if it has a bearing on anything within `reach`.
    pub(super) fn near(seed: Seed, at: IVec2, reach: i32) -> Option<Self> {
        let district = at.div_euclid(IVec2::splat(DISTRICT));
        let mut dice = Dice(hash(seed.of(Chance::Villages, 0), district.x, district.y));
        let stray = IVec2::new(dice.roll(2 * STRAY), dice.roll(2 * STRAY)) - STRAY;
        let well = district * DISTRICT + DISTRICT / 2 + stray;
        ((well - at).abs().max_element() <= INFLUENCE + reach).then_some(())?;
        let middle = Sample::natural(seed, well);
        let ground = Ground::new(middle, 0.0, 0);
        let style = match ground.biome {
            Biome::Desert if !ground.banded => Style::Adobe,
            Biome::Plains | Biome::Forest | Biome::Snow if ground.warmth < COOL => Style::Cabin,
            Biome::Plains | Biome::Forest => Style::Timber,
            _ => return None,
        };
        let suits = |step: i32| {
            let way = IVec2::new(step % 3, step / 3) - 1;
            let length = if way.x * way.y == 0 {
                LANE
            } else {
                LANE * 2 / 3
            };
            let sample = Sample::natural(seed, well + way * length);
            sample.height > (SEA + 1) as f32
                && sample.river > 0.06
                && (sample.height - middle.height).abs() < 6.0
        };
        (0..9).all(suits).then_some(Self {
            well: IVec3::new(well.x, ground.height, well.y),
            style,
            dice,
        })
    }

    /// How far along X and Z a place is from the well: the greater, and then the lesser.
    #[inline]
    fn offset(&self, at: IVec2) -> [i32; 2] {
        let offset = (at - IVec2::new(self.well.x, self.well.z)).abs();
        [offset.max_element(), offset.min_element()]
    }

    /// Blocks to the nearest plot.
    #[inline]
    fn distance(&self, at: IVec2) -> f32 {
        let offset = IVec2::from(self.offset(at));
        let beyond = |corner: [i32; 2]| (offset - IVec2::from(corner)).max(IVec2::ZERO);
        let (lanes, fields) = (beyond([LANE, 14]), beyond([26, 26]));
        (lanes.length_squared().min(fields.length_squared()) as f32).sqrt()
    }

    pub(super) fn level(&self, at: IVec2, sample: &mut Sample) {
        let wild = ramp(
            self.distance(at),
            VERGE,
            26.0 + 8.0 * sample.patch.clamp(-1.0, 1.0),
        );
        if wild < 1.0 {
            sample.height = mix(self.well.y as f32 + 0.5, sample.height, wild);
        }
    }

    pub(super) fn clears(&self, at: IVec2) -> bool {
        self.distance(at) < VERGE
    }

    #[inline]
    pub(super) fn pave(&self, at: IVec2, ground: &mut Ground) {
        ground.settled = self.clears(at);
        let ([along, across], wear) = (self.offset(at), (ground.luck >> 12 & 7) as i32);
        if along * along + across * across <= 30 {
            (ground.top, ground.soil) = (self.style.paving(), Block::STONE);
        } else if along <= LANE + wear && across <= 1 + i32::from(wear < 2) {
            ground.top = Block::PATH;
        }
    }

    pub(super) fn draw(&self, canvas: &mut dyn Canvas) {
        let (mut frame, mut dice) = (Frame::new(canvas, self.well), self.dice);
        houses::well(&mut frame, self.style);
        let tower = dice.roll(4) as u8;
        for quarter in 0..4 {
            let mut frame = frame.at([0; 3], quarter);
            for along in [15, 27] {
                houses::lamp(&mut frame.at([3, 0, along], 0), self.style);
            }
            // Each faces its lane.
            let plots = [
                (9, 9, 1),
                (9, 21, 1),
                (21, 9, 2),
                (9, 33, 1),
                (33, 9, 2),
                (21, 21, 2),
            ];
            for (nth, (x, z, turns)) in plots.into_iter().enumerate() {
                let building = match (nth, dice.roll(10)) {
                    (0, _) if quarter == tower => houses::tower,
                    (0, 0..3) => houses::stall,
                    (0, _) | (1 | 2, 0..3) => houses::hall,
                    (1 | 2, 3..9) | (3 | 4, 0..4) => houses::cottage,
                    (3 | 4, 4..6) | (5, 0..7) => houses::field,
                    (1 | 2, _) | (3 | 4, 6..8) | (5, 7..9) => houses::garden,
                    _ => continue,
                };
                let mut plot = frame.at([x, 0, z], turns);
                if plot.matters(houses::REACH) {
                    building(&mut plot, self.style, Dice(!dice.0));
                }
            }
        }
    }
}
