//! Doors and switches that are worked by hand, things that fall with their support, and fires.

use super::{News, Stage, System};
use crate::agenda::Agenda;
use crate::grid::WAYS;
use crate::placing::support;
use glam::IVec3;
use parlor_voxels::{Block, Shape};

/// Seconds that a fire lasts, unless it is on the underworld's rock.
const FIRE_SECONDS: f32 = 12.0;
/// Fires that go out in a tick.
const MOST_IN_A_TICK: usize = 16;

/// Whether a click on a block works it. Some are of use only in survival.
pub(crate) fn is_workable(block: Block, survives: bool) -> bool {
    match block.kind().shape {
        Shape::Door => block.base() == Block::DOOR,
        Shape::Lever | Shape::Button | Shape::Repeater => true,
        Shape::Bed | Shape::Fronted => survives,
        _ => block == Block::WORKBENCH && survives,
    }
}

/// Opens or shuts both halves of a door.
pub(super) fn swing(stage: &mut Stage<'_>, at: IVec3, door: Block) {
    if let Some((way, half)) = door
        .partner()
        .filter(|(way, half)| stage.block(at + *way) == *half)
    {
        stage.set(at + way, half.switched());
    }
    stage.set(at, door.switched());
}

#[derive(Default)]
pub(super) struct Fixtures {
    fires: Agenda,
}

impl System for Fixtures {
    fn hear(&mut self, stage: &mut Stage<'_>, news: &News) {
        match *news {
            News::Opened(tract) => {
                let edits = stage
                    .level()
                    .tract(tract)
                    .into_iter()
                    .flat_map(|edits| edits.all());
                let is_lively = |block: Block| {
                    block > Block::WORKBENCH || [Block::FARMLAND, Block::SAPLING].contains(&block)
                };
                let found = Vec::from_iter(
                    edits.filter(|(_, block)| is_lively(*block) && *block < Block::CINDER_ROCK),
                );
                found
                    .into_iter()
                    .for_each(|(at, block)| stage.post(News::Found(at, block)));
            }
            News::Found(at, Block::FIRE)
            | News::Changed {
                at,
                now: Block::FIRE,
                ..
            } => {
                self.fires.add(stage.after(FIRE_SECONDS), at);
            }
            News::Changed { at, was, now, .. } if was.is_solid() && !now.is_solid() => {
                for way in WAYS {
                    if support(stage.level(), stage.block(at + way)) == Some(-way)
                        && !stage.block(at).is_solid()
                    {
                        stage.smash(at + way, None);
                    }
                }
            }
            News::Worked(_, at, block) => match block.kind().shape {
                Shape::Door => swing(stage, at, block),
                Shape::Lever => stage.set(at, block.switched()),
                Shape::Button if !block.is_on() => stage.set(at, block.switched()),
                Shape::Repeater => stage.set(at, block.with_state((block.state() + 4) % 16)),
                _ => {}
            },
            _ => {}
        }
    }

    fn tick(&mut self, stage: &mut Stage<'_>) {
        for _ in 0..MOST_IN_A_TICK {
            let Some(at) = self.fires.pop(stage.table.tick) else {
                return;
            };
            if stage.level().edit(at) == Some(Block::FIRE)
                && stage.block(at - IVec3::Y) != Block::CINDER_ROCK
            {
                stage.set(at, Block::AIR);
            }
        }
    }
}
