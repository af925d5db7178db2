//! A striker opens a gate in a frame, and builds its far end. Anywhere else it starts a fire.

use super::{News, Stage, System};
use crate::gateway::{Doorway, Gateway, MOST};
use crate::grid::{Realm, block_at, is_changeable, middle};
use crate::records::Effect;
use glam::{IVec3, Vec3, Vec3Swizzles};
use parlor_protocol::{SeatId, TICK_RATE};
use parlor_voxels::Block;
use std::collections::BTreeSet;

/// The heights of the underworld's terrain at which a far end may stand, clear of its lava, and
/// the one at which it is cut into the rock if there is no floor.
const LANDINGS: std::ops::Range<i32> = -46..-22;
const CUT_LANDING: i32 = -42;
/// Blocks by which it rises over something that has been built there, and how often.
const DETOUR: [i32; 2] = [6, 4];

/// The far end's blocks: a platform, the frame, and room on both sides.
fn plan(end: Doorway) -> impl Iterator<Item = (IVec3, Block)> {
    let across = IVec3::X + IVec3::Z - end.along;
    (0..4 * 5 * 5).map(move |cell| {
        let [side, up, out] = [cell % 4 - 1, cell / 4 % 5 - 1, cell / 20 - 2];
        let is_stone = up < 0 || (out == 0 && (up == 3 || !(0..2).contains(&side)));
        let at = end.at + end.along * side + IVec3::Y * up + across * out;
        (
            at,
            if is_stone {
                Block::RIFT_STONE
            } else {
                Block::AIR
            },
        )
    })
}

fn far_end(stage: &mut Stage<'_>, near: Doorway) -> Result<Doorway, &'static str> {
    let (level, at) = (stage.level(), |y| Doorway {
        at: near.at.with_y(y),
        ..near
    });
    if !plan(near).all(|(cell, _)| stage.is_open(cell)) {
        return Err("That part of the world is still being read.");
    }
    let realm = [Realm::Under, Realm::Surface][Realm::of(near.at.y) as usize];
    let is_taken = |end: Doorway| {
        level
            .gates
            .gateways()
            .iter()
            .any(|gate| gate.doorways().contains(&end))
    };
    if let Some(end) = (realm.floor()..realm.top())
        .map(at)
        .find(|end| end.stands(level) && !is_taken(*end))
    {
        return Ok(end);
    }
    let is_floor =
        |y: &i32| stage.block(at(*y - 1).at).is_solid() && !stage.block(at(*y).at).is_solid();
    let ground = match realm {
        Realm::Surface => level.summit(realm, near.at.xz(), i32::MIN).0.y + 1,
        Realm::Under => (LANDINGS.map(|y| y + realm.lift()).find(is_floor))
            .unwrap_or(CUT_LANDING + realm.lift()),
    };
    let is_free = |end: &Doorway| {
        plan(*end).all(|(cell, _)| is_changeable(cell) && level.edit(cell).is_none())
    };
    let mut ends = (0..DETOUR[1]).map(|nth| at(ground + nth * DETOUR[0]));
    let end = ends
        .find(is_free)
        .ok_or("Something has been built where this gate would lead.")?;
    plan(end).for_each(|(cell, block)| stage.set(cell, block));
    Ok(end)
}

fn open(stage: &mut Stage<'_>, near: Doorway) -> Result<(), &'static str> {
    let mut gateways = stage.level().gates.gateways().to_vec();
    if gateways
        .iter()
        .any(|gateway| gateway.doorways().contains(&near))
    {
        return Ok(());
    } else if gateways.len() == MOST {
        return Err("A world has at most 16 gates. Break one to open another.");
    }
    gateways.push(Gateway::between(near, far_end(stage, near)?.at.y));
    stage.table.level.gates.set_gateways(gateways);
    stage.keeper.note_header();
    stage.show(Effect::Rift, middle(near.at + IVec3::Y));
    Ok(())
}

#[derive(Default)]
pub(super) struct Gateways {
    /// Those whose gate would not open. Each try searches the far realm, so they wait for the next.
    refused: BTreeSet<SeatId>,
}

impl System for Gateways {
    /// Nobody is stranded below: whoever steps into a far end that has gone out lights it again.
    fn tick(&mut self, stage: &mut Stage<'_>) {
        let is_due = stage.every(2 * TICK_RATE, 0);
        if is_due {
            self.refused.clear();
        }
        let cells = stage
            .living()
            .filter(|(seat, _)| !self.refused.contains(seat))
            .map(|(seat, body)| (seat, block_at(body.feet() + Vec3::Y * 0.5)));
        let stranded = cells.filter(|(_, at)| {
            Realm::of(at.y) == Realm::Under && stage.block(at - IVec3::Y) == Block::RIFT_STONE
        });
        for (seat, at) in Vec::from_iter(stranded) {
            let opened = Doorway::around(stage.level(), at).map(|near| open(stage, near));
            if let Some(Err(reason)) = opened {
                self.refused.insert(seat);
                if is_due {
                    stage.tell(seat, reason);
                }
            }
        }
    }

    fn hear(&mut self, stage: &mut Stage<'_>, news: &News) {
        match *news {
            News::Sparked(seat, at) => match Doorway::around(stage.level(), at)
                .map(|near| open(stage, near))
            {
                Some(Err(reason)) => stage.tell(seat, reason),
                None if stage.block(at) == Block::AIR && stage.block(at - IVec3::Y).is_solid() => {
                    stage.set(at, Block::FIRE)
                }
                _ => {}
            },
            News::Changed { at, .. } => {
                let level = stage.level();
                let is_broken = |end: Doorway| {
                    end.at.chebyshev_distance(at) <= 3
                        && end.frame().all(|cell| level.knows(cell))
                        && !end.stands(level)
                };
                let is_whole = |gateway: &&Gateway| !gateway.doorways().into_iter().any(is_broken);
                let gateways = level.gates.gateways();
                if !gateways.iter().all(|gateway| is_whole(&gateway)) {
                    let whole = gateways.iter().filter(is_whole).copied().collect();
                    stage.table.level.gates.set_gateways(whole);
                    stage.keeper.note_header();
                }
            }
            _ => {}
        }
    }
}
