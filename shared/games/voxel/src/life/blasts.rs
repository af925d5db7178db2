//! Explosions, and the fuses of kegs. They take turns, so a chain of them slows only itself.

use super::{Hazard, News, Stage, System, Who};
use crate::agenda::Agenda;
use crate::grid::{block_at, is_changeable, middle};
use crate::records::Effect;
use crate::tables::TUNING;
use glam::{IVec3, Vec3};
use parlor_space::Place;
use parlor_voxels::Block;
use std::collections::VecDeque;

/// Blocks that are looked at in a tick. A blast has about 260.
const MOST_IN_A_TICK: usize = 64;
/// Seconds of the fuse of a keg that another has lit.
const SHORT_FUSE: f32 = 0.4;
/// The share of a blast's harm that reaches someone behind a wall.
const COVERED: f32 = 0.25;

#[derive(Default)]
pub(super) struct Blasts {
    fuses: Agenda,
    /// The blocks that blasts have yet to reach, each with the hardness that gives way there.
    cells: VecDeque<(IVec3, f32)>,
}

impl Blasts {
    fn burst(&mut self, stage: &mut Stage<'_>, place: Place) {
        stage.show(Effect::Blast, place);
        let radius = TUNING.blast_radius;
        let players = stage
            .living()
            .map(|(seat, body)| (Who::Player(seat), body.feet() + Vec3::Y));
        let creatures = stage.keeper.stock.creatures.iter();
        let all =
            players.chain(creatures.map(|(number, it)| (Who::Creature(*number), it.middle())));
        let near = all
            .map(|(who, at)| (who, at.minus(place)))
            .filter(|(_, way)| way.length() < radius * 2.0);
        for (who, way) in Vec::from_iter(near) {
            let share = 1.0 - way.length() / (radius * 2.0);
            let cover = stage.level().obstacle(place, way).map_or(1.0, |_| COVERED);
            stage.harm(
                who,
                TUNING.blast_harm * share * share * cover,
                Hazard::Blast,
                way.normalize_or_zero() * 2.0 * share,
            );
        }
        let (centre, reach) = (block_at(place), radius as i32);
        if stage.block(centre).fluid().is_some() {
            return;
        }
        let side = 2 * reach + 1;
        let offsets = (0..side.pow(3))
            .map(|cell| IVec3::new(cell % side, cell / side % side, cell / side / side) - reach);
        let mut offsets =
            Vec::from_iter(offsets.filter(|offset| offset.as_vec3().length() <= radius));
        offsets.sort_by_key(|offset| offset.length_squared());
        for offset in offsets {
            let share = 1.0 - offset.as_vec3().length() / (radius + 0.5);
            let luck = stage.table.random.between(0.7, 1.3);
            self.cells
                .push_back((centre + offset, TUNING.blast_strength * share * luck));
        }
    }
}

impl System for Blasts {
    fn hear(&mut self, stage: &mut Stage<'_>, news: &News) {
        match *news {
            News::Blast(place) => self.burst(stage, place),
            News::Found(at, Block::LIT_POWDER_KEG)
            | News::Changed {
                at,
                now: Block::LIT_POWDER_KEG,
                ..
            } => {
                self.fuses.add(stage.after(TUNING.keg_fuse_seconds), at);
            }
            News::Changed {
                at,
                was: Block::LIT_POWDER_KEG,
                ..
            } => self.fuses.cancel(at),
            _ => {}
        }
    }

    fn tick(&mut self, stage: &mut Stage<'_>) {
        if self.cells.is_empty()
            && let Some(at) = self.fuses.pop(stage.table.tick)
            && stage.level().edit(at) == Some(Block::LIT_POWDER_KEG)
        {
            stage.set(at, Block::AIR);
            self.burst(stage, middle(at));
        }
        for (at, strength) in self.cells.drain(..self.cells.len().min(MOST_IN_A_TICK)) {
            match stage.block(at) {
                _ if !is_changeable(at) => {}
                Block::POWDER_KEG => {
                    self.fuses.add(stage.after(SHORT_FUSE), at);
                    stage.set(at, Block::LIT_POWDER_KEG);
                }
                Block::AIR | Block::LIT_POWDER_KEG => {}
                block if (0.0..strength).contains(&block.kind().hardness) => stage.smash(at, None),
                _ => {}
            }
        }
    }
}
