//! The two pairs of portals: where they sit on the walls, and when they move.

use crate::Arena;
use crate::fighter::GAIT;
use crate::level::Wall;
use glam::{Vec2, Vec3};
use parlor_play::{Opening, Portal, Random, Table};
use parlor_protocol::codec::{Fields, Metres, Whole};
use parlor_protocol::{Record, TICK_RATE, Tick, fields, record};
use parlor_space::Place;

/// Wide enough to run through without aiming, and tall enough for any head.
pub(crate) const HALF_SIZE: Vec2 = Vec2::new(1.25, 1.3125);
const PAIRS: usize = 2;
const STAY_TICKS: u32 = 18 * TICK_RATE;
const EXTRA_TICKS: u32 = 6 * TICK_RATE;
/// Metres from a portal's middle to a corner, or to another portal's rim.
const CLEARANCE: f32 = 2.5;

/// One end of a pair.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct End {
    pub(crate) wall: u8,
    /// Metres from the wall's middle.
    pub(crate) along: f32,
}

fields!(End {
    wall: u8 as Whole,
    along: f32 as Metres,
});

impl End {
    pub(crate) fn portal(self) -> Portal {
        let wall = Wall::new(self.wall);
        Portal {
            place: Place::at(wall.foot(self.along) + Vec3::Y * HALF_SIZE.y),
            rotation: wall.rotation(),
            half_size: HALF_SIZE,
        }
    }
}

record! {
    /// Two ends that lead to each other. Key 0 is cyan, and key 1 amber.
    pub(crate) struct Pair = 11 {
        public first: End as Fields,
        public second: End as Fields,
        public opened: Tick as Whole,
        public moves: Tick as Whole,
    }
}

impl Pair {
    pub(crate) fn openings(&self) -> [Opening; 2] {
        [(self.first, self.second), (self.second, self.first)].map(|(end, exit)| Opening {
            portal: end.portal(),
            passage: end.portal().passage_to(&exit.portal()),
            host: Wall::new(end.wall).index(),
        })
    }

    /// A pair on two different walls, clear of `others`.
    fn random(random: &mut Random, now: Tick, others: &[Self]) -> Self {
        let ends: Vec<_> = others
            .iter()
            .flat_map(|pair| [pair.first, pair.second])
            .collect();
        let first = random.below(4) as u8;
        let second = (first + 1 + random.below(3) as u8) % 4;
        // A wall has at most two other ends, which leave over half a metre of even a short one.
        let [first, second] = [first, second].map(|wall| {
            let reach = Wall::new(wall).half_length() - CLEARANCE;
            let spots = (0..=(reach * 8.0) as u32).map(|step| step as f32 / 4.0 - reach);
            let is_clear = |along: &f32| {
                let near = |end: &End| (end.along - along).abs() < CLEARANCE + HALF_SIZE.x / 2.0;
                !ends.iter().any(|end| end.wall == wall && near(end))
            };
            let free: Vec<_> = spots.filter(is_clear).collect();
            let along = free[random.below(free.len() as u32) as usize];
            End { wall, along }
        });
        let pair = Self {
            first,
            second,
            opened: now,
            moves: now.after(STAY_TICKS + random.below(EXTRA_TICKS + 1)),
        };
        pair.snapped()
    }
}

/// Opens the pairs that are missing, and moves those whose time is up.
pub(crate) fn tend(table: &mut Table<Arena>) {
    for index in 0..PAIRS {
        let mut pairs = match table.level.pairs() {
            pairs if pairs.get(index).is_some_and(|pair| table.tick < pair.moves) => continue,
            pairs => pairs.to_vec(),
        };
        let pair = Pair::random(&mut table.random, table.tick, &pairs);
        match pairs.get_mut(index) {
            Some(old) => *old = pair,
            None => pairs.push(pair),
        }
        table.level.set_pairs(pairs);
        for player in table.players.values_mut() {
            let rig = &mut player.body.rig;
            rig.origin = table.level.ground.settle(rig.origin, GAIT.radius);
        }
    }
}
