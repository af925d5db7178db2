//! Where a signal is: what gives one, what passes it on, and how strong each wire is.

use crate::grid::WAYS;
use crate::level::Level;
use glam::IVec3;
use parlor_voxels::{Block, Shape};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// A wire's strength beside a source. It falls by one for each wire.
const FULL: u8 = 15;

/// No terrain has any part, so a block that is no edit may as well be air.
pub(super) fn part_at(level: &Level, at: IVec3) -> Block {
    level.edit(at).unwrap_or_default()
}

pub(super) fn is_part(block: Block) -> bool {
    block.takes_wire()
}

/// Whether all that bears on a part has been read.
pub(super) fn is_surrounded(level: &Level, at: IVec3) -> bool {
    [[-2, -2], [-2, 2], [2, -2], [2, 2]]
        .into_iter()
        .all(|[x, z]| level.knows(at + IVec3::new(x, 0, z)))
}

fn strength(block: Block) -> Option<u8> {
    (block.kind().shape == Shape::Wire).then(|| block.state())
}

/// Whether a switch, a torch or a repeater sends to its neighbour this way.
fn sends(block: Block, way: IVec3) -> bool {
    match block.base() {
        Block::SIGNAL_TORCH => block.mount() != Some(way),
        Block::LIT_REPEATER => block.way() == way,
        _ => block.is_on() && block.kind().shape != Shape::Door,
    }
}

/// Whether it also charges a whole block that is there.
fn charges(block: Block, way: IVec3) -> bool {
    sends(block, way)
        && match block.base() {
            Block::SIGNAL_TORCH => way == IVec3::Y,
            Block::LIT_REPEATER => true,
            _ => block.mount() == Some(way),
        }
}

/// Whether the neighbour of `at` this way gives it a signal. Wires count only `with_wires`.
fn gives(level: &Level, at: IVec3, way: IVec3, with_wires: bool) -> bool {
    let is_live =
        |block, way: IVec3| with_wires && way.y <= 0 && strength(block).is_some_and(|it| it > 0);
    let (beside, part) = (at + way, part_at(level, at + way));
    let is_charged = || {
        WAYS.into_iter()
            .filter(|onward| *onward != -way)
            .any(|onward| {
                let part = part_at(level, beside + onward);
                charges(part, -onward) || is_live(part, -onward)
            })
    };
    sends(part, -way) || is_live(part, -way) || (is_charged() && level.block(beside).is_opaque())
}

pub(super) fn comes_from(level: &Level, at: IVec3, way: IVec3) -> bool {
    gives(level, at, way, true)
}

/// The wires that one is joined to, with their strengths: level, or a step away that nothing cuts.
fn joined(level: &Level, at: IVec3) -> impl Iterator<Item = (IVec3, u8)> {
    let steps = WAYS[..4]
        .iter()
        .flat_map(|way| [0, 1, -1].map(|rise| (*way, rise)));
    steps.filter_map(move |(way, rise)| {
        let other = at + way + IVec3::Y * rise;
        let strength = strength(part_at(level, other))?;
        let corner = if rise > 0 { at + IVec3::Y } else { at + way };
        (rise == 0 || !level.block(corner).is_opaque()).then_some((other, strength))
    })
}

fn fed(level: &Level, at: IVec3) -> u8 {
    FULL * u8::from(WAYS.into_iter().any(|way| gives(level, at, way, false)))
}

/// If a wire's strength is wrong: the right one for every wire that this can bear on.
pub(super) fn spread(level: &Level, start: IVec3) -> Vec<(IVec3, u8)> {
    let around = joined(level, start).map(|(_, strength)| strength.saturating_sub(1));
    let Some(held) = strength(part_at(level, start)) else {
        return Vec::new();
    };
    if held == around.fold(fed(level, start), u8::max) {
        return Vec::new();
    }
    let mut net = BTreeMap::from([(start.to_array(), 0)]);
    let mut queue = VecDeque::from([(start, 1)]);
    while let Some((at, steps)) = queue.pop_front() {
        for (other, _) in
            joined(level, at).filter(|(other, _)| steps < FULL && is_surrounded(level, *other))
        {
            if net.insert(other.to_array(), 0).is_none() {
                queue.push_back((other, steps + 1));
            }
        }
    }
    // Wires beyond are too far away to have had their strength from the start, and keep it.
    let own = |at: IVec3| {
        let beyond = joined(level, at).filter(|(other, _)| !net.contains_key(&other.to_array()));
        beyond.fold(fed(level, at), |most, (_, strength)| {
            most.max(strength.saturating_sub(1))
        })
    };
    let mut front = BTreeSet::from_iter(net.keys().map(|at| (own((*at).into()), *at)));
    while let Some((strength @ 1.., at)) = front.pop_last() {
        if let Some(held) = net.get_mut(&at).filter(|held| **held < strength) {
            *held = strength;
            front.extend(
                joined(level, at.into()).map(|(other, _)| (strength - 1, other.to_array())),
            );
        }
    }
    net.into_iter()
        .map(|(at, strength)| (at.into(), strength))
        .collect()
}
