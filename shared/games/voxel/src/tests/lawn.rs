//! One body on a flat world, with no room around it.

use crate::builder::Builder;
use crate::edits::Edits;
use crate::grid::{Tract, corner};
use crate::level::Level;
use crate::motion::Deed;
use crate::plan::Plan;
use glam::{IVec3, Vec2, Vec3};
use parlor_protocol::{Buttons, Intent, Record, TICK_RATE, TICK_SECONDS};
use parlor_voxels::{Block, WorldType};

pub(super) fn named(name: &str) -> Block {
    Block::named(name).unwrap()
}

pub(super) struct Lawn {
    pub(super) level: Level,
    pub(super) body: Builder,
    pub(super) deeds: Vec<Deed>,
    /// The block that everything here is measured from. The grass is just beneath it.
    pub(super) home: IVec3,
}

impl Lawn {
    pub(super) fn new() -> Self {
        Self::around(IVec3::ZERO)
    }

    /// The body stands in the middle of `home`.
    pub(super) fn around(home: IVec3) -> Self {
        let mut level = Level::new(Plan::new(1, WorldType::Flat));
        let Tract(x, z) = Tract::of(home);
        for (x, z) in (x - 2..x + 3).flat_map(|x| (z - 2..z + 3).map(move |z| (x, z))) {
            level.hold(Tract(x, z), Some(Edits::default()));
        }
        let mut lawn = Self {
            level,
            body: Builder::newcomer(corner(home)),
            deeds: Vec::new(),
            home,
        };
        lawn.body.waiting = false;
        lawn.put([0.5, 0.0, 0.5]);
        lawn.rest(0.1);
        lawn.deeds.clear();
        lawn
    }

    pub(super) fn put(&mut self, feet: [f32; 3]) {
        self.body.rig.origin = corner(self.home) + Vec3::from(feet);
        (self.body.velocity, self.body.grounded) = (Vec3::ZERO, false);
    }

    pub(super) fn feet(&self) -> Vec3 {
        self.body.rig.origin.minus(corner(self.home))
    }

    /// Both corners are included.
    pub(super) fn fill(&mut self, low: [i32; 3], high: [i32; 3], block: Block) {
        for x in low[0]..=high[0] {
            for (y, z) in (low[1]..=high[1]).flat_map(|y| (low[2]..=high[2]).map(move |z| (y, z))) {
                self.level.set(self.home + IVec3::new(x, y, z), block);
            }
        }
    }

    /// One tick, rounded as the wire rounds it.
    pub(super) fn step(&mut self, intent: Intent) {
        let deed = self.body.step(&self.level, &intent.snapped(), TICK_SECONDS);
        self.deeds.extend(deed);
        self.body = self.body.snapped();
    }

    /// Returns the greatest height that the feet reach.
    pub(super) fn go(&mut self, walk: Vec2, buttons: Buttons, seconds: f32) -> f32 {
        let heights = (0..(seconds * TICK_RATE as f32).round() as u32).map(|_| {
            self.step(Intent {
                walk,
                buttons,
                yaw: self.body.rig.yaw,
                ..Intent::default()
            });
            self.feet().y
        });
        heights.fold(f32::MIN, f32::max)
    }

    pub(super) fn rest(&mut self, seconds: f32) -> f32 {
        self.go(Vec2::ZERO, Buttons::NONE, seconds)
    }
}

#[track_caller]
pub(super) fn assert_near(value: f32, wanted: f32, within: f32) {
    assert!((value - wanted).abs() <= within, "{value} is not {wanted}");
}
