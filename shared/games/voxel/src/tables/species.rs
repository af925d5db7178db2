//! `assets/creatures.txt`.

use super::{Yield, asset, rows};
use crate::item::Item;
use glam::Vec2;
use parlor_voxels::Biome;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// A kind of creature, by its place in the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub(crate) struct Species(u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trait {
    Monster,
    /// It burns in the sun.
    Undead,
    Fireproof,
    Flier,
    Swimmer,
    Climber,
    /// What it strikes catches fire.
    Fiery,
    /// It is about only by night.
    Nocturnal,
    Tameable,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Goal {
    /// From what has hurt it.
    Flee,
    /// From cats.
    Shun,
    Sit,
    /// To its owner.
    Heel,
    /// To food in a hand.
    Beg,
    /// While it is young: an adult of its kind.
    Follow,
    /// To flowers.
    Forage,
    Hunt,
    Shoot,
    Explode,
    #[default]
    Wander,
}

#[derive(Default)]
pub(crate) struct Nature {
    pub(crate) name: &'static str,
    pub(crate) health: u8,
    pub(crate) speed: f32,
    /// Width and height.
    pub(crate) size: Vec2,
    traits: Vec<Trait>,
    homes: Vec<&'static str>,
    pub(crate) share: u32,
    /// The least and the most adults, and the young.
    pub(crate) group: [u32; 3],
    pub(crate) goals: Vec<Goal>,
    pub(crate) likes: Vec<Item>,
    pub(crate) strikes: f32,
    pub(crate) leaves: Vec<Yield>,
}

/// The one whose variant has this name.
fn among<T: Copy + std::fmt::Debug>(all: &[T], name: &str) -> Option<T> {
    let is_it = |each: &T| format!("{each:?}").eq_ignore_ascii_case(name);
    all.iter().copied().find(is_it)
}

static NATURES: LazyLock<Vec<Nature>> = LazyLock::new(|| {
    use {Goal::*, Trait::*};
    let traits = [
        Monster, Undead, Fireproof, Flier, Swimmer, Climber, Fiery, Nocturnal, Tameable,
    ];
    let goals = [
        Flee, Shun, Sit, Heel, Beg, Follow, Forage, Hunt, Shoot, Explode, Wander,
    ];
    let mut natures = Vec::<Nature>::new();
    for mut row in rows(asset!("creatures.txt")) {
        let (word, last) = (row.word(), natures.last_mut().filter(|_| row.is_indented()));
        let Some(nature) = last else {
            natures.push(Nature {
                name: word,
                health: row.number(),
                speed: row.number(),
                size: Vec2::new(row.number(), row.number()),
                ..Nature::default()
            });
            continue;
        };
        match word {
            "is" => nature.traits = row.rest(|name| among(&traits, name)),
            "lives" => nature.homes = row.rest(Some),
            "spawns" => {
                (nature.share, nature.group) = (row.number(), [(); 3].map(|()| row.number()))
            }
            "goals" => nature.goals = row.rest(|name| among(&goals, name)),
            "likes" => nature.likes = row.rest(Item::named),
            "strikes" => nature.strikes = row.number(),
            "leaves" => nature.leaves = row.rest(Yield::read),
            _ => row.sure(None),
        }
    }
    natures
});

impl Species {
    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..NATURES.len() as u8).map(Self)
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::all().find(|species| species.nature().name == name)
    }

    pub(crate) fn nature(self) -> &'static Nature {
        &NATURES[usize::from(self.0)]
    }

    pub(crate) fn is(self, wanted: Trait) -> bool {
        self.nature().traits.contains(&wanted)
    }

    /// With no biome, that is the underworld.
    pub(crate) fn lives_in(self, biome: Option<Biome>) -> bool {
        self.nature().homes.iter().any(|home| match biome {
            Some(biome) => *home == "anywhere" || among(&[biome], home).is_some(),
            None => *home == "below",
        })
    }

    /// Width and height.
    pub(crate) fn size(self, is_young: bool) -> Vec2 {
        self.nature().size * if is_young { 0.55 } else { 1.0 }
    }
}

impl From<Species> for u8 {
    fn from(species: Species) -> Self {
        species.0
    }
}

impl TryFrom<u8> for Species {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        let is_known = usize::from(number) < NATURES.len();
        (is_known.then_some(Self(number)))
            .ok_or("a creature that this version of Parlor does not know")
    }
}
