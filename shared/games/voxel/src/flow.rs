//! Block ticks: water and lava flow and harden, and a plant goes with the ground beneath it.

use crate::agenda::Agenda;
use crate::grid::{WAYS, is_changeable};
use crate::level::Level;
use glam::IVec3;
use parlor_protocol::{TICK_RATE, Tick};
use parlor_voxels::{Block, Fluid, Shape};

/// Blocks that are looked at in one tick. The rest wait, so a flood slows itself and not the room.
pub(crate) const MOST_IN_A_TICK: usize = 192;
/// Ticks in which water and lava go on by one block: five times a second, and once.
const WATER_TICKS: u32 = TICK_RATE / 5;
const LAVA_TICKS: u32 = TICK_RATE;
const THINNEST: u8 = 7;

/// Lists the blocks that a change at `at` may change in turn.
pub(crate) fn stir(agenda: &mut Agenda, level: &Level, now: Tick, at: IVec3, was: Block) {
    let near = WAYS.map(|way| level.block(at + way));
    let here = level.block(at);
    let fluids = || {
        near.iter()
            .chain([&was, &here])
            .filter_map(|block| block.fluid())
    };
    let above = at + IVec3::Y;
    if here == Block::AIR && level.block(above).kind().shape == Shape::Plant {
        agenda.add(Tick(now.0 + 1), above);
    }
    let ticks = match fluids().any(|fluid| fluid == Fluid::Water) {
        true => WATER_TICKS,
        false if fluids().next().is_some() => LAVA_TICKS,
        false => return,
    };
    // Whether the fluid above spreads depends on this block too.
    let ledge = level.block(above).fluid().map(|_| &WAYS[..4]);
    let ledge = ledge.into_iter().flatten().map(|way| above + way);
    for at in WAYS
        .map(|way| at + way)
        .into_iter()
        .chain([at])
        .chain(ledge)
    {
        if is_changeable(at) && level.knows(at) && level.block(at).is_replaceable() {
            agenda.add(Tick(now.0 + ticks), at);
        }
    }
}

/// The next block that is due, and what it becomes if it changes.
pub(crate) fn next(
    agenda: &mut Agenda,
    level: &Level,
    now: Tick,
) -> Option<(IVec3, Option<Block>)> {
    let at = agenda.pop(now)?;
    if !WAYS[..4].iter().all(|way| level.knows(at + way)) {
        agenda.add(Tick(now.0 + LAVA_TICKS * 4), at);
        return Some((at, None));
    }
    let here = level.block(at);
    Some((at, Some(fate(level, at, here)).filter(|fate| *fate != here)))
}

/// What a block should be, by its neighbours.
fn fate(level: &Level, at: IVec3, here: Block) -> Block {
    let [above, below] = [IVec3::Y, IVec3::NEG_Y].map(|way| level.block(at + way));
    let sides = [0, 1, 2, 3].map(|side| (at + WAYS[side], level.block(at + WAYS[side])));
    let is = |block: Block, fluid| block.fluid() == Some(fluid);
    let is_source = |block: Block| block.fluid().is_some() && block.flow() == 0;
    let wet = is(above, Fluid::Water) || sides.iter().any(|(_, side)| is(*side, Fluid::Water));
    match here.fluid() {
        Some(Fluid::Lava) if wet && is_source(here) => return Block::OBSIDIAN,
        Some(Fluid::Lava) if wet => return Block::COBBLE,
        Some(Fluid::Water) if is(above, Fluid::Lava) => return Block::STONE,
        Some(_) if is_source(here) => return here,
        None if here.kind().shape == Shape::Plant && below == Block::AIR => return Block::AIR,
        None if !here.is_replaceable() => return here,
        _ => {}
    }
    let springs = (sides.iter())
        .filter(|(_, side)| *side == Block::WATER)
        .count();
    if springs >= 2 && (below.is_solid() || below == Block::WATER) && !is(here, Fluid::Lava) {
        return Block::WATER;
    }
    if above.fluid().is_some() {
        return above.with_flow(Block::FALLING);
    }
    let fed = sides.iter().filter_map(|&(beside, side)| {
        let thinning = 1 + u8::from(side.fluid()? == Fluid::Lava);
        let rests = is_source(side) || !level.block(beside - IVec3::Y).is_replaceable();
        let flow = side.flow() % Block::FALLING + thinning;
        let rival = here.fluid().is_some() && here.fluid() != side.fluid();
        (rests && flow <= THINNEST && !rival).then_some((flow, side))
    });
    match fed.min_by_key(|(flow, _)| *flow) {
        Some((flow, side)) => side.with_flow(flow),
        None if here.fluid().is_some() => Block::AIR,
        None => here,
    }
}
