//! What clients are told of the creatures and the loose things around them.

use crate::item::Item;
use crate::tables::Species;
use parlor_protocol::codec::{Codec, Steps, Whole, Words};
use parlor_protocol::{SeatId, record};
use parlor_space::Place;
use serde::{Deserialize, Serialize};

impl Codec<Species> for Whole {
    const WORDS: usize = 1;

    fn write(species: &Species, words: &mut Vec<i64>) {
        words.push(u8::from(*species).into());
    }

    fn read(words: &mut Words<'_>) -> Species {
        let number: u8 = Self::read(words);
        number.try_into().unwrap_or_default()
    }
}

record! {
    /// A creature.
    pub struct Critter = 11 {
        /// Its kind.
        public species: Species as Whole,
        /// Between its feet.
        public place: Place as Steps<64>,
        /// In 32nds of a turn.
        public heading: u8 as Whole,
        /// Whether it has yet to grow up.
        public young: bool as Whole,
        /// Whether it is someone's pet.
        public tame: bool as Whole,
        /// Whether it has been told to stay.
        public sitting: bool as Whole,
        /// Whether it is on fire.
        public burning: bool as Whole,
        /// Whether it is drawing its bow, or its fuse is lit.
        public threatens: bool as Whole,
        /// Counts the times that it was hurt, and wraps.
        public hurts: u8 as Whole,
        /// Counts the times that it struck, and wraps.
        public blows: u8 as Whole,
    }
}

record! {
    /// A stack that lies on the ground.
    pub(crate) struct Loot = 12 {
        public item: Item as Whole,
        public count: u8 as Whole,
        public place: Place as Steps<64>,
    }
}

record! {
    /// An arrow or a ball of fire, in flight.
    pub(crate) struct Shaft = 13 {
        public fiery: bool as Whole,
        public place: Place as Steps<64>,
        /// In blocks a second.
        public velocity: glam::Vec3 as Steps<2>,
    }
}

record! {
    /// The end of a player's fishing line, under their seat's number.
    pub(crate) struct Float = 14 {
        public place: Place as Steps<64>,
        public biting: bool as Whole,
    }
}

record! {
    /// Roughly where a player is, under their seat's number, for the maps of those who are far away.
    pub(crate) struct Whereabouts = 15 {
        public x: i32 as Whole,
        public z: i32 as Whole,
    }
}

/// Something that is seen and heard where it happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect {
    /// An explosion.
    Blast,
    /// A creature dies, or comes from a spawner.
    Puff,
    /// An animal is fed or tamed.
    Hearts,
    /// A plant is helped to grow.
    Sparkle,
    /// A float lands, or a fish takes it.
    Splash,
    /// A bow is loosed.
    Twang,
    /// An arrow strikes.
    Thud,
    /// A gate opens.
    Rift,
    /// This player picks something up.
    Picked(SeatId),
    /// They make something.
    Made(SeatId),
    /// They finish eating.
    Ate(SeatId),
    /// Their tool or armour wears out.
    Broke(SeatId),
    /// They hurt a creature.
    Scored(SeatId),
}
