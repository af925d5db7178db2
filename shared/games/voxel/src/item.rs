//! What can be held, stacks of it, and the ways in which stacks move between slots.

use crate::tables::{Role, Thing};
use parlor_protocol::codec::{Codec, Whole, Words};
use parlor_voxels::Block;
use serde::{Deserialize, Serialize};

const BLOCKS_IN_STACK: u8 = 64;
/// On the wire, things count up from here.
const FIRST_THING: u16 = 1 << 15;

/// `iron_pick` as "Iron pick".
pub(crate) fn title(name: &str) -> String {
    let mut title = name.replace('_', " ");
    title[..1].make_ascii_uppercase();
    title
}

/// Something to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Item {
    /// Air is an empty hand.
    Block(Block),
    /// It opens a pair of portals.
    PortalTool,
    /// A tool, food or a material.
    Thing(Thing),
}

impl Default for Item {
    fn default() -> Self {
        Self::NOTHING
    }
}

impl Item {
    pub(crate) const NOTHING: Self = Self::Block(Block::AIR);

    /// All that a player can have.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let blocks = Block::all().skip(1).filter(|block| block.kind().listed);
        let rest = blocks.map(Self::Block).chain(Thing::all().map(Self::Thing));
        [Self::PortalTool].into_iter().chain(rest)
    }

    /// The block or thing that has this name in the tables.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|item| item.name() == name)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Block(block) => block.kind().name,
            Self::PortalTool => "portal_tool",
            Self::Thing(thing) => thing.sort().name,
        }
    }

    fn thing(self) -> Option<Thing> {
        match self {
            Self::Thing(thing) => Some(thing),
            _ => None,
        }
    }

    pub(crate) fn role(self) -> Role {
        self.thing().map_or(Role::Plain, |thing| thing.sort().role)
    }

    pub(crate) fn most(self) -> u8 {
        self.thing()
            .map_or(BLOCKS_IN_STACK, |thing| thing.sort().stack)
    }

    /// With 0 it never wears.
    pub(crate) fn uses(self) -> u16 {
        self.thing().map_or(0, |thing| thing.sort().uses)
    }

    pub(crate) fn damage(self) -> u8 {
        self.thing().map_or(1, |thing| thing.sort().damage)
    }

    /// The block that it becomes when it is put down.
    pub(crate) fn places(self) -> Option<Block> {
        match self {
            Self::Block(block) => Some(block).filter(|block| *block != Block::AIR),
            _ => self.thing()?.sort().places,
        }
    }

    /// What is left of it when it is used up, such as a bowl.
    pub(crate) fn leaves(self) -> Option<Self> {
        Self::named(self.thing()?.sort().leaves?)
    }
}

impl Codec<Item> for Whole {
    const WORDS: usize = 1;

    fn write(item: &Item, words: &mut Vec<i64>) {
        words.push(i64::from(match *item {
            Item::Block(block) => block.bits(),
            Item::PortalTool => u16::MAX,
            Item::Thing(thing) => FIRST_THING + u16::from(thing),
        }));
    }

    fn read(words: &mut Words<'_>) -> Item {
        let bits: u16 = Self::read(words);
        let thing = Thing::try_from(bits.wrapping_sub(FIRST_THING)).map(Item::Thing);
        (Block::from_bits(bits).map(Item::Block).or(thing.ok())).unwrap_or(Item::PortalTool)
    }
}

/// One or more of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stack {
    pub(crate) item: Item,
    pub(crate) count: u8,
    /// The uses that it has had.
    pub(crate) wear: u16,
}

pub(crate) type Slot = Option<Stack>;

impl Stack {
    pub(crate) const fn of(item: Item, count: u8) -> Self {
        Self {
            item,
            count,
            wear: 0,
        }
    }

    /// Whether a save may hold it.
    pub(crate) fn is_sound(&self) -> bool {
        (1..=self.item.most()).contains(&self.count)
            && self.wear <= self.item.uses()
            && ![Item::NOTHING, Item::PortalTool].contains(&self.item)
    }
}

/// Takes up to `count` out of a slot.
pub(crate) fn split(slot: &mut Slot, count: u8) -> Slot {
    let stack = slot.as_mut().filter(|_| count > 0)?;
    let count = count.min(stack.count);
    let taken = Stack { count, ..*stack };
    stack.count -= count;
    slot.take_if(|stack| stack.count == 0);
    Some(taken)
}

/// Moves up to `count` onto a slot that is empty or holds the like, as far as there is room.
pub(crate) fn pour(from: &mut Slot, to: &mut Slot, count: u8) {
    match (*from, to.as_mut()) {
        (Some(_), None) => *to = split(from, count),
        (Some(given), Some(held)) if (given.item, given.wear) == (held.item, held.wear) => {
            let room = held.item.most().saturating_sub(held.count);
            held.count += split(from, count.min(room)).map_or(0, |taken| taken.count);
        }
        _ => {}
    }
}

/// Moves all that fits into some slots: onto its like first, and then where there is nothing.
pub(crate) fn stow(from: &mut Slot, slots: &mut [Slot]) {
    for wants_empty in [false, true] {
        for slot in slots
            .iter_mut()
            .filter(|slot| slot.is_none() == wants_empty)
        {
            pour(from, slot, u8::MAX);
        }
    }
}
