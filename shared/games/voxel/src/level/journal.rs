//! The latest changes to a client's world, for its view to catch up by.

use glam::IVec3;
use parlor_voxels::Block;
use std::collections::VecDeque;

/// Changes that are kept. A view that is further behind starts afresh.
const KEPT: usize = 16_384;

/// What changed a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// This client's player, as predicted.
    Own,
    /// Another player.
    Other,
    /// A block tick, or an edit that was rolled back.
    World,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Block {
        at: IVec3,
        was: Block,
        now: Block,
        by: Cause,
    },
    /// Its edits came or went as a whole.
    Chunk(IVec3),
}

#[derive(Default)]
pub(super) struct Journal {
    changes: VecDeque<Change>,
    /// The revision before the first of them.
    first: u64,
}

impl Journal {
    pub(super) fn revision(&self) -> u64 {
        self.first + self.changes.len() as u64
    }

    pub(super) fn note(&mut self, change: Change) {
        if self.changes.len() == KEPT {
            self.changes.pop_front();
            self.first += 1;
        }
        self.changes.push_back(change);
    }

    pub(super) fn start_afresh(&mut self) {
        self.first = self.revision() + 1;
        self.changes.clear();
    }

    pub(super) fn since(&self, revision: u64) -> Option<impl Iterator<Item = &Change>> {
        let seen = revision.checked_sub(self.first)? as usize;
        Some(self.changes.range(seen.min(self.changes.len())..))
    }
}
