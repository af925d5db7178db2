//! Where a block may be put, which both ends judge alike.

use crate::level::Level;
use glam::IVec3;
use parlor_voxels::{Block, Shape, Stuff};

pub(crate) fn is_farmland(block: Block) -> bool {
    matches!(block, Block::FARMLAND | Block::WET_FARMLAND)
}

/// The way to what a block cannot stay without. A builder's torch may hang in the air.
pub(crate) fn support(level: &Level, block: Block) -> Option<IVec3> {
    (block.mount()).filter(|_| block.base() != Block::TORCH || level.plan.survival.is_some())
}

/// Whether a player can put a block down in this state.
fn is_fresh(level: &Level, block: Block) -> bool {
    let survives = level.plan.survival.is_some();
    let is_whole = match block.kind().shape {
        Shape::Door | Shape::Bed | Shape::Repeater => block.state() < 4,
        Shape::Fluid => block.state() == 0 || !survives,
        Shape::Wire => block.state() == 0,
        _ => !block.is_on(),
    };
    // In survival, what is held decides which kind it is.
    is_whole && (block.kind().listed || survives)
}

/// Why a block cannot go somewhere, apart from who is in its way.
pub(crate) fn objection(level: &Level, at: IVec3, block: Block) -> Option<&'static str> {
    let (below, survives) = (level.block(at - IVec3::Y), level.plan.survival.is_some());
    let is_cramped = |(way, _): (IVec3, Block)| {
        !level.knows(at + way)
            || !level.block(at + way).is_replaceable()
            || !crate::grid::is_changeable(at + way)
    };
    Some(match block {
        _ if !level.block(at).is_replaceable() => "There is a block there already.",
        _ if !is_fresh(level, block) => "That cannot be put down.",
        _ if block.partner().is_some_and(is_cramped) => "That takes two blocks of room.",
        _ if support(level, block).is_some_and(|way| !level.block(at + way).is_solid()) => {
            "That needs something to rest on."
        }
        Block::WHEAT_SHOOTS | Block::CARROT_SHOOTS if !is_farmland(below) => {
            "That grows in tilled soil."
        }
        Block::SAPLING if survives && below.kind().stuff != Stuff::Soil => "That grows in soil.",
        _ => return None,
    })
}
