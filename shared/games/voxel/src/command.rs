//! What a player can ask for, and the checks on an edit that both ends make alike.

use crate::gates::End;
use crate::grid::Realm;
use crate::item::Item;
use crate::level::Level;
use crate::placing;
use glam::{IVec3, Vec3};
use parlor_space::Place;
use parlor_voxels::Block;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Metres from the eyes or the hand to the furthest block that can be aimed at.
pub(crate) const REACH: f32 = 6.0;
/// Edits that a player can take back.
const UNDO_DEPTH: usize = 512;

/// A player's request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Command {
    /// Breaks a block.
    Dig([i32; 3]),
    /// Places one where there is room.
    Place([i32; 3], Block),
    /// Takes back their last edit that still stands.
    Undo,
    /// Holds what is in a slot of the hotbar.
    Select(u8),
    /// Puts something in the slot that is held.
    Take(Item),
    /// Starts or stops flying.
    Fly(bool),
    /// Switches the flashlight.
    Flashlight(bool),
    /// Leaves the body where it is, or goes back to it.
    FreeCamera(bool),
    /// Moves their first portal, or with true their second.
    Open(bool, End),
    /// Closes both.
    ClosePortals,
    /// Goes to when the day is this many 256ths old.
    SetTime(u8),
    /// Stops the sun, or lets it go on.
    PauseTime(bool),
    /// Asks for the edits within this many chunks.
    Range(u8),
    /// Starts to dig a block, which in survival takes a while.
    Begin([i32; 3]),
    /// Works a door, a switch, a chest or the like.
    Use([i32; 3]),
    /// Uses what is held on a block: a hoe, a striker, a bucket or bone meal.
    Apply([i32; 3]),
    /// Strikes a creature.
    Hit(u32),
    /// Feeds a creature what is held, or tells a tame one to sit or to come.
    Offer(u32),
    /// Eats one of what is held.
    Eat,
    /// Starts to draw a bow, or gives up.
    Draw(bool),
    /// Shoots.
    Loose(Throw),
    /// Casts a line.
    Cast(Throw),
    /// Pulls it in.
    Reel,
    /// Moves up to this many from the first slot to the second.
    Move([u8; 2], u8),
    /// Moves a slot's stack to where it most likely belongs.
    Send(u8),
    /// Throws down up to this many from a slot.
    Toss {
        /// Which.
        slot: u8,
        /// How many.
        count: u8,
    },
    /// Makes a recipe, by its place in the book.
    Craft(u16),
    /// Closes the chest or furnace that is open.
    Shut,
}

/// Where something is sent from, which way and how hard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Throw {
    /// From the eyes, in 64ths of a metre.
    from: [i8; 3],
    /// With the greatest force, its length is that of the greatest number.
    force: [i16; 3],
}

impl Throw {
    /// `from` is metres from the eyes, and `force` is up to 1 long.
    pub fn new(from: Vec3, force: Vec3) -> Self {
        Self {
            from: from.to_array().map(|metres| (metres * 64.0) as i8),
            force: force
                .to_array()
                .map(|part| (part * f32::from(i16::MAX)) as i16),
        }
    }

    /// A hand that reaches through a wall throws from the eyes.
    pub(crate) fn start(self, level: &Level, eyes: Place) -> Place {
        let way = Vec3::from(self.from.map(f32::from)) / 64.0;
        eyes + way * f32::from(level.obstacle(eyes, way).is_none())
    }

    pub(crate) fn force(self) -> Vec3 {
        (Vec3::from(self.force.map(f32::from)) / f32::from(i16::MAX)).clamp_length_max(1.0)
    }
}

impl Command {
    pub(crate) fn is_edit(&self) -> bool {
        matches!(self, Self::Dig(_) | Self::Place(..) | Self::Undo)
    }

    /// For an edit: the block that it changes and what that becomes, or why it cannot be made.
    pub(crate) fn edit(
        &self,
        level: &Level,
        history: &mut History,
    ) -> Option<Result<(IVec3, Block), &'static str>> {
        let (at, block) = match *self {
            Self::Dig(at) => (IVec3::from(at), Block::AIR),
            Self::Place(at, block) => (at.into(), block),
            Self::Undo => return Some(history.take_back(level)),
            _ => return None,
        };
        let realm = Realm::of(at.y);
        Some(match at.y {
            height if height <= realm.floor() => Err("The world's floor cannot be changed."),
            height if height >= realm.top() => Err("Nothing can be built this high."),
            _ if !level.knows(at) => Err("That part of the world is still being read."),
            _ if block == Block::AIR => Ok((at, block)),
            _ => placing::objection(level, at, block).map_or(Ok((at, block)), Err),
        })
    }
}

/// One player's edits, oldest first: where, what was there, and what they made of it.
#[derive(Default)]
pub(crate) struct History(VecDeque<(IVec3, Block, Block)>);

impl History {
    pub(crate) fn note(&mut self, command: &Command, at: IVec3, was: Block, now: Block) {
        if *command != Command::Undo && was != now {
            if self.0.len() == UNDO_DEPTH {
                self.0.pop_front();
            }
            self.0.push_back((at, was, now));
        }
    }

    /// Edits that have been built over since are passed by, so nobody undoes another's work.
    fn take_back(&mut self, level: &Level) -> Result<(IVec3, Block), &'static str> {
        while let Some(&(at, was, made)) = self.0.back() {
            if !level.knows(at) {
                return Err("Your last edit is too far away to undo.");
            }
            self.0.pop_back();
            let there = level.block(at);
            let flooded = made == Block::AIR && there.fluid().is_some() && there != was;
            // A door that has been opened since, or a wire that has come on, is still their own.
            let is_worked = made.is_fitting() && there.base() == made.base();
            if there == made || flooded || is_worked {
                return Ok((at, was));
            }
        }
        Err("There is nothing to undo.")
    }
}
