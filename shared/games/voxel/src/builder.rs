//! One player: their body, and what they carry.

use crate::command::Command;
use crate::item::Item;
use glam::Vec3;
use parlor_play::{Body, Rig};
use parlor_protocol::codec::{Codec, Fields, Maybe, Metres, Steps, Turn, Whole, Words};
use parlor_protocol::record;
use parlor_space::Place;
use parlor_voxels::Block;
use serde::{Deserialize, Serialize};

/// Metres from the feet to the eyes.
pub(crate) const EYES: f32 = 1.62;
/// Half a body's width, and its height: 0.6 by 1.8, on the wire's grid so that rounding never
/// moves a body into a wall that it rests against.
pub(crate) const HALF_WIDTH: f32 = 307.0 / 1024.0;
pub(crate) const HEIGHT: f32 = 1843.0 / 1024.0;

const FIRST_BLOCKS: [&str; 8] = [
    "grass",
    "stone",
    "oak_planks",
    "bricks",
    "glass",
    "oak_stairs",
    "torch",
    "water",
];

/// What a player has to hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hotbar(pub(crate) [Item; Self::SLOTS]);

impl Hotbar {
    pub(crate) const SLOTS: usize = 9;

    /// What a newcomer has.
    pub(crate) fn first() -> Self {
        let block = |slot: usize| Block::named(FIRST_BLOCKS.get(slot)?).map(Item::Block);
        Self(std::array::from_fn(|slot| {
            block(slot).unwrap_or(Item::PortalTool)
        }))
    }
}

impl Default for Hotbar {
    fn default() -> Self {
        Self([Item::PortalTool; Self::SLOTS])
    }
}

impl Codec<Hotbar> for Whole {
    const WORDS: usize = Hotbar::SLOTS;

    fn write(hotbar: &Hotbar, words: &mut Vec<i64>) {
        hotbar.0.iter().for_each(|item| Self::write(item, words));
    }

    fn read(words: &mut Words<'_>) -> Hotbar {
        Hotbar([(); Hotbar::SLOTS].map(|()| Self::read(words)))
    }
}

record! {
    /// One player.
    pub struct Builder = 8 {
        /// Its origin is between the feet.
        public rig: Rig as Fields,
        /// Metres a second.
        owner velocity: Vec3 as Steps<256>,
        /// Metres by which a screen's camera is below the eyes, after a step up or in a crouch.
        owner dip: f32 as Metres,
        /// How far up they last aimed.
        public pitch: f32 as Turn,
        /// Whether they stand on something.
        public grounded: bool as Whole,
        /// Whether they crouch.
        public sneaking: bool as Whole,
        /// Whether they fly.
        public flying: bool as Whole,
        /// Whether their flashlight is on.
        public flashlight: bool as Whole,
        /// Where their figure stands while the rig is a free camera.
        public anchor: Option<Place> as Maybe<Metres>,
        /// What they have to hand.
        public hotbar: Hotbar as Whole,
        /// Which of that they hold.
        public slot: u8 as Whole,
        /// How many edits they have asked for.
        public asked: u32 as Whole,
        /// Whether their saved place is still to be read. Until then they stand still.
        public waiting: bool as Whole,
        /// Whether they play by survival's rules. The rest is for those who do.
        public mortal: bool as Whole,
        /// Half hearts.
        owner health: u8 as Whole,
        /// Points, of 20.
        owner food: u8 as Whole,
        /// Twentieths of a breath.
        owner air: u8 as Whole,
        /// Points of armour.
        owner armour: u8 as Whole,
        /// Whether they wait to come back to life.
        public dead: bool as Whole,
        /// Whether they are in bed. Any move wakes them.
        public sleeping: bool as Whole,
        /// Whether they are on fire.
        public burning: bool as Whole,
        /// Whether they are drawing a bow.
        public drawing: bool as Whole,
        /// Counts the times that they were hurt. It wraps.
        public hurts: u8 as Whole,
        /// Counts the swings of their arm that were no edits. It wraps.
        public swings: u8 as Whole,
    }
}

impl Body for Builder {
    fn rig(&self) -> &Rig {
        &self.rig
    }

    fn rig_mut(&mut self) -> &mut Rig {
        &mut self.rig
    }
}

impl Builder {
    pub(crate) fn newcomer(place: Place) -> Self {
        let mut body = Self {
            hotbar: Hotbar::first(),
            waiting: true,
            ..Self::default()
        };
        body.rig.place(place, 0.0);
        body
    }

    pub(crate) fn held(&self) -> Item {
        self.hotbar.0[usize::from(self.slot) % Hotbar::SLOTS]
    }

    /// Where the body is, which a free camera leaves behind.
    pub(crate) fn feet(&self) -> Place {
        self.anchor.unwrap_or(self.rig.origin)
    }

    pub(crate) fn eyes(&self) -> Place {
        self.rig.origin + Vec3::Y * EYES
    }

    /// Does the part of a command that concerns this body alone, which is never refused.
    pub(crate) fn heed(&mut self, command: &Command) {
        self.asked = self.asked.saturating_add(command.is_edit().into());
        match *command {
            Command::Select(slot) => self.slot = slot % Hotbar::SLOTS as u8,
            Command::Draw(drawing) => self.drawing = drawing,
            Command::Loose(_) => self.drawing = false,
            Command::Begin(_) | Command::Use(_) | Command::Hit(_) | Command::Cast(_) => {
                self.swings = self.swings.wrapping_add(1);
            }
            _ if self.mortal => {}
            Command::Take(item) => self.hotbar.0[usize::from(self.slot) % Hotbar::SLOTS] = item,
            Command::Fly(flying) => (self.flying, self.velocity.y) = (flying, 0.0),
            Command::Flashlight(on) => self.flashlight = on,
            Command::FreeCamera(true) => self.anchor = Some(self.feet()),
            Command::FreeCamera(false) => {
                if let Some(anchor) = self.anchor.take() {
                    self.rig.place(anchor, self.rig.yaw);
                    self.velocity = Vec3::ZERO;
                }
            }
            _ => {}
        }
    }
}
