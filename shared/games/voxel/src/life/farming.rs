//! Soil that is wet near water or in the rain, crops that grow in it in the light, and saplings.

use super::{News, Stage, System};
use crate::agenda::Agenda;
use crate::grid::{is_changeable, middle};
use crate::placing::is_farmland;
use crate::records::Effect;
use crate::tables::TUNING;
use glam::IVec3;
use parlor_voxels::{Block, Fluid};

/// Blocks within which water wets soil, on its own level or the one above.
const WATER_REACH: i32 = 4;
/// Seconds between looks at soil, after the first.
const SOAK_SECONDS: [f32; 2] = [1.0, 20.0];
/// Each takes a search for water or for light.
const MOST_IN_A_TICK: usize = 2;
const CROPS: [[Block; 3]; 2] = [
    [Block::WHEAT_SHOOTS, Block::WHEAT_STALKS, Block::WHEAT],
    [Block::CARROT_SHOOTS, Block::CARROT_TOPS, Block::CARROTS],
];

fn next_stage(block: Block) -> Option<Block> {
    let mut steps = CROPS.iter().flat_map(|stages| stages.windows(2));
    Some(steps.find(|step| step[0] == block)?[1])
}

pub(super) fn can_grow(block: Block) -> bool {
    block == Block::SAPLING || next_stage(block).is_some()
}

fn has_water(stage: &Stage<'_>, at: IVec3) -> bool {
    let span = -WATER_REACH..=WATER_REACH;
    let square = span.clone().flat_map(|x| span.clone().map(move |z| (x, z)));
    let mut near = square.flat_map(|(x, z)| [0, 1].map(|y| at + IVec3::new(x, y, z)));
    near.any(|at| stage.block(at).fluid() == Some(Fluid::Water))
        || stage.level().is_raining(at + IVec3::Y, stage.table.tick)
}

fn grow_tree(stage: &mut Stage<'_>, at: IVec3) {
    let tall = 4 + stage.table.random.below(3) as i32;
    let is_free = |stage: &Stage<'_>, at| is_changeable(at) && stage.block(at) == Block::AIR;
    if !(1..=tall).all(|up| {
        is_free(stage, at + IVec3::Y * up) || stage.block(at + IVec3::Y * up) == Block::OAK_LEAVES
    }) {
        return;
    }
    (0..tall).for_each(|up| stage.set(at + IVec3::Y * up, Block::OAK_LOG));
    for offset in
        (0..5 * 5 * 4).map(|cell| IVec3::new(cell % 5 - 2, cell / 25 - 2, cell / 5 % 5 - 2))
    {
        let leaf = at + offset + IVec3::Y * tall;
        if (offset + IVec3::Y).length_squared() <= 6 && is_free(stage, leaf) {
            stage.set(leaf, Block::OAK_LEAVES);
        }
    }
}

fn grow(stage: &mut Stage<'_>, at: IVec3) {
    match next_stage(stage.block(at)) {
        Some(next) => stage.set(at, next),
        None if stage.block(at) == Block::SAPLING => grow_tree(stage, at),
        None => {}
    }
}

#[derive(Default)]
pub(super) struct Farming {
    agenda: Agenda,
}

impl Farming {
    fn plan(&mut self, stage: &mut Stage<'_>, at: IVec3, block: Block, is_new: bool) {
        let seconds = match block {
            _ if !stage.is_survival() => return,
            Block::SAPLING => TUNING.sapling_seconds,
            _ if is_farmland(block) => SOAK_SECONDS[usize::from(!is_new)],
            _ if can_grow(block) => TUNING.growth_seconds,
            _ => return,
        };
        let seconds = seconds * stage.table.random.between(0.6, 1.4);
        self.agenda.add(stage.after(seconds), at);
    }
}

impl System for Farming {
    fn hear(&mut self, stage: &mut Stage<'_>, news: &News) {
        match *news {
            News::Found(at, now) | News::Changed { at, now, .. } => self.plan(stage, at, now, true),
            News::Fertilised(at) => {
                grow(stage, at);
                stage.show(Effect::Sparkle, middle(at));
            }
            _ => {}
        }
    }

    fn tick(&mut self, stage: &mut Stage<'_>) {
        for _ in 0..MOST_IN_A_TICK {
            let Some(at) = self.agenda.pop(stage.table.tick) else {
                return;
            };
            if !stage.is_open(at) {
                continue;
            }
            let block = stage.block(at);
            let is_lit = || {
                stage
                    .level()
                    .is_lit(at, TUNING.crop_light as u8, stage.is_day())
            };
            let is_watered =
                block == Block::SAPLING || stage.block(at - IVec3::Y) == Block::WET_FARMLAND;
            if is_farmland(block) {
                stage.set(
                    at,
                    [Block::FARMLAND, Block::WET_FARMLAND][usize::from(has_water(stage, at))],
                );
            } else if can_grow(block) && is_watered && is_lit() {
                grow(stage, at);
            }
            self.plan(stage, at, stage.block(at), false);
        }
    }
}
