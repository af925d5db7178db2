//! Villages: where they stand, how they level the land, and which plot holds what.
//!
//! Two lanes cross at a well, with plots along both sides of each.

use super::ground::{COOL, Ground, WARM};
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
/// From the well southwards to the top of the knoll that some villages have.
const LOOKOUT: i32 = 64;
/// From that top to its foot.
const KNOLL: f32 = 22.0;
/// Its height.
const RISE: i32 = 9;
/// Beyond this, along X or Z from the well, the land is as nature made it.
const INFLUENCE: i32 = LOOKOUT + KNOLL as i32;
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
    /// Whether it has a fine view, and so a knoll to see it from.
    has_lookout: bool,
}

/// The top of the nearest village's knoll to the origin.
pub(super) fn first_lookout(seed: Seed) -> IVec3 {
    let ring = |ring: i32| {
        let row = move |z| (-ring..=ring).map(move |x| IVec2::new(x, z));
        let square = (-ring..=ring).flat_map(row);
        square.filter(move |district| district.abs().max_element() == ring)
    };
    let middles = (0..SEARCH)
        .flat_map(ring)
        .map(|district| district * DISTRICT + DISTRICT / 2);
    let mut villages = middles.filter_map(|middle| Village::near(seed, middle, 0));
    // One district in some hundreds has one, and there are 16,000 to try.
    let village = villages.find(|village| village.has_lookout);
    village.map_or(IVec3::Y * (crate::TOP - 2), |village| {
        village.well + IVec3::new(0, RISE, LOOKOUT)
    })
}

/// Whether a well has high ground to its north, and dry land to its south for a knoll.
fn has_view(seed: Seed, well: IVec2) -> bool {
    let sample = |x, z| Sample::natural(seed, well + IVec2::new(x, z));
    let is_high = |step: i32| sample((step % 3 - 1) * 90, -120 - step / 3 * 70).height > 68.0;
    let knoll = sample(0, LOOKOUT);
    knoll.height > (SEA + 1) as f32 && knoll.river > 0.05 && (0..9).any(is_high)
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
                && (sample.height - middle.height).abs() < 8.0
        };
        (0..9).all(suits).then(|| Self {
            well: IVec3::new(well.x, ground.height, well.y),
            style,
            dice,
            has_lookout: style == Style::Timber
                && ground.warmth < WARM - 0.05
                && has_view(seed, well),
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
        let top = (self.well.y + RISE) as f32 + 0.5;
        sample.height = mix(sample.height, top, ramp(self.below_lookout(at), KNOLL, 4.0));
    }

    pub(super) fn clears(&self, at: IVec2) -> bool {
        self.distance(at) < VERGE || self.below_lookout(at) < KNOLL
    }

    /// Blocks over the ground from the top of its knoll, up to the knoll's foot.
    #[inline]
    fn below_lookout(&self, at: IVec2) -> f32 {
        let offset = at - IVec2::new(self.well.x, self.well.z + LOOKOUT);
        match self.has_lookout {
            true => (offset.length_squared() as f32).sqrt().min(KNOLL),
            false => KNOLL,
        }
    }

    #[inline]
    pub(super) fn pave(&self, at: IVec2, ground: &mut Ground) {
        ground.settled = self.clears(at);
        let ([along, across], wear) = (self.offset(at), (ground.luck >> 12 & 7) as i32);
        let is_lane = along <= LANE + wear && across <= 1 + i32::from(wear < 2);
        let is_trail = self.has_lookout
            && (0..LOOKOUT).contains(&(at.y - self.well.z))
            && at.x.abs_diff(self.well.x) <= u32::from(wear < 5);
        if along * along + across * across <= 30 {
            (ground.top, ground.soil) = (self.style.paving(), Block::STONE);
        } else if is_lane || is_trail || self.below_lookout(at) < 2.5 {
            ground.top = Block::PATH;
        }
    }

    pub(super) fn draw(&self, canvas: &mut dyn Canvas) {
        let (mut frame, mut dice) = (Frame::new(canvas, self.well), self.dice);
        houses::well(&mut frame, self.style);
        if self.has_lookout {
            houses::lamp(&mut frame.at([2, RISE, LOOKOUT + 1], 0), self.style);
        }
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
