//! Circuits. They keep a clock of their own, and each of its ticks has three steps:
//!
//! 1. The parts whose wait is over change: torches, repeaters, buttons, plates and pistons.
//! 2. Wires take their new strengths.
//! 3. Parts read their inputs. Lamps, doors and kegs act, and the others begin to wait.
//!
//! Within a step, the order is by X, Y and then Z. The clock goes on only when a tick's work is done,
//! so too much work makes circuits slow, and never wrong.

mod signal;

use super::{News, Stage, System, fixtures};
use crate::agenda::Agenda;
use crate::grid::WAYS;
use glam::IVec3;
use parlor_protocol::{TICK_RATE, Tick};
use parlor_voxels::{Block, Shape};
use signal::{is_part, part_at};
use std::collections::{BTreeMap, BTreeSet};

/// Parts that are looked at in one of the room's ticks.
const MOST_IN_A_TICK: usize = 96;
/// Ticks in a tenth of a second, which is the least that anything waits.
const BEAT: u32 = TICK_RATE / 10;
const BUTTON_TICKS: u32 = TICK_RATE;
/// For which a plate stays down after it is left.
const PLATE_TICKS: u32 = TICK_RATE / 2;
/// Between looks at a part that is beside a tract which has not been read.
const PARKED_TICKS: u32 = 2 * TICK_RATE;

#[derive(Default)]
pub(super) struct Circuits {
    clock: Tick,
    waits: Agenda,
    wires: BTreeSet<[i32; 3]>,
    readers: BTreeSet<[i32; 3]>,
    parked: Agenda,
    /// The doors that have a signal, by their lower halves. A hand can move one in between.
    driven: BTreeSet<[i32; 3]>,
    /// When each plate that is down was last stood on.
    trodden: BTreeMap<[i32; 3], Tick>,
}

fn pair(block: Block) -> Option<[Block; 2]> {
    let pairs = [
        [Block::DARK_SIGNAL_TORCH, Block::SIGNAL_TORCH],
        [Block::REPEATER, Block::LIT_REPEATER],
        [Block::SIGNAL_LAMP, Block::LIT_SIGNAL_LAMP],
        [Block::PISTON, Block::OPEN_PISTON],
        [Block::STICKY_PISTON, Block::OPEN_STICKY_PISTON],
    ];
    pairs.into_iter().find(|pair| pair.contains(&block.base()))
}

fn is_lit(block: Block) -> bool {
    pair(block).is_some_and(|[_, lit]| lit == block.base())
}

/// The same part, on if it was off.
pub(super) fn toggled(block: Block) -> Block {
    pair(block).map_or(block, |pair| {
        pair[usize::from(!is_lit(block))].with_state(block.state())
    })
}

impl Circuits {
    fn note(&mut self, at: IVec3, block: Block) {
        match block.kind().shape {
            Shape::Wire => self.wires.insert(at.to_array()),
            _ => is_part(block) && self.readers.insert(at.to_array()),
        };
    }

    /// A signal reaches two blocks, since it can pass through one.
    fn stir(&mut self, stage: &Stage<'_>, at: IVec3) {
        for (x, y) in (-2..=2).flat_map(|x: i32| (x.abs() - 2..=2 - x.abs()).map(move |y| (x, y))) {
            let rest = 2 - x.abs() - y.abs();
            for near in (-rest..=rest).map(|z| at + IVec3::new(x, y, z)) {
                self.note(near, part_at(stage.level(), near));
            }
        }
    }

    fn wait(&mut self, ticks: u32, at: IVec3) {
        self.waits.add(Tick(self.clock.0 + ticks), at);
    }

    /// Whether a part must be left for later.
    fn park(&mut self, stage: &Stage<'_>, at: IVec3) -> bool {
        let is_cut_off = !signal::is_surrounded(stage.level(), at);
        if is_cut_off && stage.level().knows(at) {
            self.parked.add(Tick(self.clock.0 + PARKED_TICKS), at);
        }
        is_cut_off
    }

    fn change(&mut self, stage: &mut Stage<'_>, at: IVec3) {
        let block = part_at(stage.level(), at);
        match block.kind().shape {
            Shape::Piston => stage.post(News::Driven(at, !is_lit(block))),
            Shape::Plate => {
                let trodden = self.trodden.remove(&at.to_array());
                match trodden.filter(|last| last.0 + PLATE_TICKS > stage.table.tick.0) {
                    Some(last) => {
                        self.trodden.insert(at.to_array(), last);
                        self.wait(BEAT, at);
                    }
                    None => stage.set(at, block.base()),
                }
            }
            Shape::Button if block.is_on() => stage.set(at, block.switched()),
            Shape::Torch | Shape::Repeater => stage.set(at, toggled(block)),
            _ => {}
        }
    }

    fn read(&mut self, stage: &mut Stage<'_>, at: IVec3) {
        let (level, block) = (stage.level(), part_at(stage.level(), at));
        let from = |way: IVec3| signal::comes_from(level, at, way);
        let is_fed = |at: IVec3| {
            WAYS.into_iter()
                .any(|way| signal::comes_from(level, at, way))
        };
        match (block.kind().shape, block.mount()) {
            (Shape::Button, _) if block.is_on() => self.wait(BUTTON_TICKS, at),
            (Shape::Plate, _) if block.is_on() => self.wait(BEAT, at),
            (Shape::Torch, Some(host)) if is_part(block) && from(host) == is_lit(block) => {
                self.wait(BEAT, at)
            }
            (Shape::Repeater, _) if from(-block.way()) != is_lit(block) => {
                self.wait(BEAT * u32::from(1 + block.state() / 4), at);
            }
            (Shape::Piston, _) => {
                let mut ways = WAYS.into_iter().filter(|way| *way != block.way());
                if ways.any(from) != is_lit(block) {
                    self.wait(BEAT, at);
                }
            }
            (Shape::Door, mount) => {
                let foot = at - IVec3::Y * i32::from(mount.is_none());
                let is_driven = is_fed(foot) || is_fed(foot + IVec3::Y);
                let is_new = match is_driven {
                    true => self.driven.insert(foot.into()),
                    false => self.driven.remove(&foot.to_array()),
                };
                if block.is_on() != is_driven && (is_new || block.base() == Block::IRON_DOOR) {
                    fixtures::swing(stage, at, block);
                }
            }
            _ if block == Block::POWDER_KEG && is_fed(at) => stage.set(at, Block::LIT_POWDER_KEG),
            (Shape::Cube, _) if pair(block).is_some() && is_fed(at) != is_lit(block) => {
                stage.set(at, toggled(block))
            }
            _ => {}
        }
    }

    /// Hears its own changes at once, since the next step of the same tick depends on them.
    fn hear_own(&mut self, stage: &Stage<'_>, heard: &mut usize) {
        for news in stage.keeper.news.range(*heard..) {
            if let News::Changed { at, .. } = *news {
                self.stir(stage, at);
            }
        }
        *heard = stage.keeper.news.len();
    }
}

impl System for Circuits {
    fn hear(&mut self, stage: &mut Stage<'_>, news: &News) {
        match *news {
            News::Found(at, block) => self.note(at, block),
            // Those it has made itself, it has heard.
            News::Changed { was, now, .. }
                if is_part(was)
                    && is_part(now)
                    && (was.kind().shape == Shape::Wire
                        || (pair(was).is_some()
                            && was.kind().shape != Shape::Piston
                            && was.base() != now.base())) => {}
            News::Changed { at, was, now, .. }
                if was.is_opaque() != now.is_opaque() || is_part(was) || is_part(now) =>
            {
                if !is_part(now) {
                    self.waits.cancel(at);
                    self.driven.remove(&at.to_array());
                    self.trodden.remove(&at.to_array());
                }
                self.stir(stage, at);
            }
            News::Trodden(at) => {
                self.trodden.insert(at.into(), stage.table.tick);
                if stage.block(at) == Block::PLATE {
                    stage.set(at, Block::PLATE.switched());
                }
            }
            _ => {}
        }
    }

    fn tick(&mut self, stage: &mut Stage<'_>) {
        let feet = stage
            .living()
            .map(|(_, body)| crate::grid::block_at(body.feet() + glam::Vec3::Y * 0.05));
        for at in
            Vec::from_iter(feet.filter(|at| part_at(stage.level(), *at).base() == Block::PLATE))
        {
            self.hear(stage, &News::Trodden(at));
        }
        while let Some(at) = self.parked.pop(self.clock) {
            self.note(at, part_at(stage.level(), at));
        }
        let (mut work, mut heard) = (0, 0);
        while work < MOST_IN_A_TICK {
            self.hear_own(stage, &mut heard);
            work += 1;
            if let Some(at) = self.waits.pop(self.clock) {
                self.change(stage, at);
            } else if let Some(at) = self.wires.pop_first().map(IVec3::from) {
                if !self.park(stage, at) {
                    let strengths = signal::spread(stage.level(), at);
                    work += strengths.len();
                    for (at, strength) in strengths {
                        stage.set(at, Block::WIRE.with_state(strength));
                    }
                }
            } else if let Some(at) = self.readers.pop_first().map(IVec3::from) {
                if !self.park(stage, at) {
                    self.read(stage, at);
                }
            } else {
                self.clock.0 += 1;
                return;
            }
        }
        self.hear_own(stage, &mut heard);
    }
}
