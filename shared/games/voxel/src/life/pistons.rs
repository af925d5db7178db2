//! Pistons push a row of blocks, and sticky ones pull one back.

use super::circuits::toggled;
use super::{News, Stage, System};
use crate::grid::is_changeable;
use crate::motion::{is_obstructed, touches};
use glam::IVec3;
use parlor_space::Place;
use parlor_voxels::{Block, Shape};

const MOST_PUSHED: i32 = 12;

/// Whether it is carried along. What is neither this nor solid is broken.
fn is_movable(block: Block) -> bool {
    let is_fixed = matches!(
        block.base(),
        Block::BEDROCK
            | Block::OBSIDIAN
            | Block::RIFT_STONE
            | Block::SPAWNER
            | Block::OPEN_PISTON
            | Block::OPEN_STICKY_PISTON
    );
    block.is_solid() && !is_fixed && !block.is_fitting() && block.kind().shape != Shape::Fronted
}

fn push(stage: &mut Stage<'_>, at: IVec3, piston: Block) {
    let way = piston.way();
    let cells = (1..=MOST_PUSHED + 1).map(|step| (step, at + way * step));
    let mut cells = cells.take_while(|(_, cell)| is_changeable(*cell) && stage.is_open(*cell));
    let end = cells.find(|(_, cell)| !is_movable(stage.block(*cell)));
    let Some((length, end)) = end.filter(|(_, end)| !stage.block(*end).is_solid()) else {
        return;
    };
    let pins = |feet: Place| {
        touches(feet, end, Block::STONE) && is_obstructed(stage.level(), feet + way.as_vec3())
    };
    if stage
        .table
        .players
        .values()
        .any(|player| pins(player.body.feet()))
    {
        return;
    }
    stage.smash(end, None);
    for step in (1..=length).rev() {
        let behind = stage.block(at + way * (step - 1));
        stage.set(
            at + way * step,
            if step > 1 {
                behind
            } else {
                Block::RAM.with_state(piston.state())
            },
        );
    }
    stage.set(at, toggled(piston));
    stage.post(News::Shoved(end, way));
    for player in stage.table.players.values_mut() {
        if touches(player.body.feet(), end, Block::STONE) {
            player.body.rig.origin = player.body.rig.origin + way.as_vec3();
        }
    }
}

fn pull(stage: &mut Stage<'_>, at: IVec3, piston: Block) {
    let [ram, load] = [1, 2].map(|step| at + piston.way() * step);
    if !stage.is_open(ram) {
        return;
    }
    stage.set(at, toggled(piston));
    if stage.block(ram).kind().shape == Shape::Ram {
        let block = stage.block(load);
        let sticks = piston.base() == Block::OPEN_STICKY_PISTON
            && is_changeable(load)
            && stage.is_open(load)
            && is_movable(block);
        stage.set(ram, if sticks { block } else { Block::AIR });
        if sticks {
            stage.set(load, Block::AIR);
        }
    }
}

#[derive(Default)]
pub(super) struct Pistons;

impl System for Pistons {
    fn hear(&mut self, stage: &mut Stage<'_>, news: &News) {
        // Another piston may have moved it since.
        match *news {
            News::Driven(at, is_on) if stage.is_open(at) => match (stage.block(at).base(), is_on) {
                (Block::PISTON | Block::STICKY_PISTON, true) => push(stage, at, stage.block(at)),
                (Block::OPEN_PISTON | Block::OPEN_STICKY_PISTON, false) => {
                    pull(stage, at, stage.block(at))
                }
                _ => {}
            },
            _ => {}
        }
    }
}
