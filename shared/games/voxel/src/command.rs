//! What a player can ask for, and the checks on an edit that both ends make alike.

use crate::builder::Item;
use crate::gates::End;
use crate::level::Level;
use glam::IVec3;
use parlor_voxels::{BOTTOM, Block, TOP};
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
        Some(match at.y {
            ..=BOTTOM => Err("The world's floor cannot be changed."),
            TOP.. => Err("Nothing can be built this high."),
            _ if !level.knows(at) => Err("That part of the world is still being read."),
            _ if block != Block::AIR && !level.block(at).is_replaceable() => {
                Err("There is a block there already.")
            }
            _ => Ok((at, block)),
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
            if there == made || flooded {
                return Ok((at, was));
            }
        }
        Err("There is nothing to undo.")
    }
}
