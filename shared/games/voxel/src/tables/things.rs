//! `assets/items.txt`: what can be carried besides blocks.

use super::{asset, rows};
use parlor_voxels::Block;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// A line of the table of items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u16", into = "u16")]
pub struct Thing(u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ToolKind {
    Pick,
    Axe,
    Shovel,
    Hoe,
    Sword,
}

impl ToolKind {
    pub(super) fn named(name: &str) -> Option<Self> {
        let names = ["pick", "axe", "shovel", "hoe", "sword"];
        let kinds = [Self::Pick, Self::Axe, Self::Shovel, Self::Hoe, Self::Sword];
        Some(kinds[names.iter().position(|known| *known == name)?])
    }
}

/// What an item is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    Tool {
        kind: ToolKind,
        tier: u8,
        speed: u8,
    },
    /// Its place counts from the head.
    Armour {
        place: u8,
        points: u8,
    },
    Food(u8),
    Bow,
    Rod,
    Striker,
    Bucket,
    Fertiliser,
}

pub(crate) struct Sort {
    pub(crate) name: &'static str,
    pub(crate) sketch: &'static str,
    pub(crate) colour: [u8; 3],
    pub(crate) stack: u8,
    /// With 0 it never wears.
    pub(crate) uses: u16,
    pub(crate) role: Role,
    pub(crate) damage: u8,
    pub(crate) places: Option<Block>,
    pub(crate) leaves: Option<&'static str>,
}

static SORTS: LazyLock<Vec<Sort>> = LazyLock::new(|| {
    let sort = |mut row: super::Row| {
        let mut sort = Sort {
            name: row.word(),
            sketch: row.word(),
            colour: row.colour(),
            stack: row.number(),
            uses: row.number(),
            role: Role::Plain,
            damage: 1,
            places: None,
            leaves: None,
        };
        while let Some(word) = row.next() {
            match word {
                "damage" => sort.damage = row.number(),
                "leaves" => sort.leaves = Some(row.word()),
                "places" => {
                    let block = Block::named(row.word());
                    sort.places = Some(row.sure(block));
                }
                "armour" => {
                    sort.role = Role::Armour {
                        place: row.number(),
                        points: row.number(),
                    }
                }
                "food" => sort.role = Role::Food(row.number()),
                "bow" => sort.role = Role::Bow,
                "rod" => sort.role = Role::Rod,
                "striker" => sort.role = Role::Striker,
                "bucket" => sort.role = Role::Bucket,
                "fertiliser" => sort.role = Role::Fertiliser,
                _ => {
                    let kind = row.sure(ToolKind::named(word));
                    sort.role = Role::Tool {
                        kind,
                        tier: row.number(),
                        speed: row.number(),
                    };
                }
            }
        }
        sort
    };
    rows(asset!("items.txt")).map(sort).collect()
});

impl Thing {
    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..SORTS.len() as u16).map(Self)
    }

    pub(crate) fn sort(self) -> &'static Sort {
        &SORTS[usize::from(self.0)]
    }
}

impl From<Thing> for u16 {
    fn from(thing: Thing) -> Self {
        thing.0
    }
}

impl TryFrom<u16> for Thing {
    type Error = &'static str;

    fn try_from(number: u16) -> Result<Self, Self::Error> {
        let is_known = usize::from(number) < SORTS.len();
        (is_known.then_some(Self(number)))
            .ok_or("an item that this version of Parlor does not know")
    }
}
