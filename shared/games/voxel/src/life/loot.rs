//! Stacks that lie about: they fall, float, join their like, burn in lava, and are picked up.

use super::{News, Stage, System};
use crate::grid::{Tract, block_at, middle};
use crate::item::{pour, stow};
use crate::keeper::{Agent, Keeper};
use crate::level::Level;
use crate::motion::drift;
use crate::pack::CARRIED;
use crate::records::{Effect, Loot};
use crate::stock::{Dropped, Heap, tract_at};
use crate::tables::leavings;
use glam::{IVec3, Vec2, Vec3};
use parlor_protocol::{SeatId, TICK_SECONDS, World};
use parlor_space::Place;
use parlor_voxels::{Block, Fluid, Shape};
use std::collections::BTreeSet;

/// In one tract. Beyond it, the oldest goes.
pub(crate) const MOST_IN_A_TRACT: usize = 2048;
const SIZE: Vec2 = Vec2::splat(0.25);
/// Metres from a player's middle within which one is picked up, and within which a new one joins another.
const GRAB: f32 = 1.9;
const JOIN: f32 = 2.0;
/// Metres within which clients are told of one, and of how many at most for each player.
const SEEN: f32 = 32.0;
const MOST_SEEN: usize = 96;
/// Those that move in a tick. The rest wait in the air.
const MOST_MOVING: usize = 128;
const GRAVITY: f32 = 18.0;

#[derive(Default)]
pub(super) struct Litter {
    shown: BTreeSet<(Tract, u32)>,
}

fn add(stage: &mut Stage<'_>, dropped: Dropped) {
    let tract = tract_at(dropped.place);
    let (is_open, stock) = (stage.keeper.is_open(tract), &mut stage.keeper.stock);
    if !is_open {
        return stock.strays.push(dropped);
    }
    let (number, mut left) = (stock.number(), Some(dropped.stack));
    stock.changed.insert(tract);
    let heap = stock.loot.entry(tract).or_default();
    // What a player throws goes its own way.
    let reach = if dropped.delay > 30 && heap.len() < MOST_IN_A_TRACT {
        0.0
    } else {
        JOIN
    };
    for other in heap
        .values_mut()
        .filter(|other| other.place.minus(dropped.place).length() < reach)
    {
        let mut held = Some(other.stack);
        pour(&mut left, &mut held, u8::MAX);
        other.stack = held.unwrap_or(other.stack);
    }
    heap.extend(left.map(|stack| (number, Dropped { stack, ..dropped })));
    trim(heap);
}

fn trim(heap: &mut Heap) {
    while heap.len() > MOST_IN_A_TRACT {
        heap.pop_first();
    }
}

/// Moves it by a tick, and says whether it is still there.
fn fall(level: &Level, dropped: &mut Dropped) -> bool {
    let within = level.block(block_at(dropped.place + Vec3::Y * 0.2));
    let velocity = &mut dropped.velocity;
    match within.fluid() {
        Some(Fluid::Lava) => return false,
        Some(Fluid::Water) => *velocity = velocity.lerp(Vec3::Y * 0.8, 0.3),
        None if within.is_opaque() => {
            dropped.place = dropped.place + Vec3::Y * 0.25;
            return true;
        }
        None => velocity.y = (velocity.y - GRAVITY * TICK_SECONDS).max(-24.0),
    }
    // In water it comes to rest against a roof.
    let is_settling = velocity.y < 0.0 || within.fluid().is_some();
    let is_afloat = (-1.0..0.0).contains(&velocity.y)
        && level.block(block_at(dropped.place)).fluid() == Some(Fluid::Water);
    if drift(level, (&mut dropped.place, velocity), SIZE, false).y && is_settling || is_afloat {
        *velocity *= Vec3::new(0.5, 0.0, 0.5);
        dropped.is_resting = velocity.length() < 0.1;
    }
    true
}

fn tracts_near(place: Place, metres: f32) -> impl Iterator<Item = Tract> {
    let [low, high] = [-metres, metres].map(|way| tract_at(place + Vec3::splat(way)));
    (low.0..=high.0).flat_map(move |x| (low.1..=high.1).map(move |z| Tract(x, z)))
}

impl Litter {
    fn advance(stage: &mut Stage<'_>) {
        let (mut heaps, mut budget) = (std::mem::take(&mut stage.keeper.stock.loot), MOST_MOVING);
        let (mut crossed, mut plates) = (Vec::new(), Vec::new());
        for (tract, heap) in &mut heaps {
            heap.retain(|number, dropped| {
                dropped.delay = dropped.delay.saturating_sub(1);
                if dropped.is_resting || budget == 0 {
                    return true;
                }
                budget -= 1;
                let from = dropped.place;
                let survives = fall(&stage.table.level, dropped);
                let to = tract_at(dropped.place);
                if !stage.keeper.is_open(to) {
                    (dropped.place, dropped.velocity) = (from, Vec3::ZERO);
                } else if to != *tract && survives {
                    crossed.push((to, *number, dropped.clone()));
                }
                let stays = survives && tract_at(dropped.place) == *tract;
                if !stays || dropped.is_resting {
                    stage.keeper.stock.changed.insert(*tract);
                    plates.push(block_at(dropped.place));
                }
                stays
            });
        }
        for (tract, number, dropped) in crossed {
            stage.keeper.stock.changed.insert(tract);
            let heap = heaps.entry(tract).or_default();
            heap.insert(number, dropped);
            trim(heap);
        }
        heaps.retain(|_, heap| !heap.is_empty());
        stage.keeper.stock.loot = heaps;
        plates.retain(|at| stage.block(*at).base() == Block::PLATE);
        plates
            .into_iter()
            .for_each(|at| stage.post(News::Trodden(at)));
    }

    fn pick_up(stage: &mut Stage<'_>, seat: SeatId, middle: Place) {
        let (stock, mut has_taken) = (&mut stage.keeper.stock, false);
        let Some(survivor) = stock
            .survivors
            .get_mut(&seat)
            .filter(|survivor| survivor.health > 0)
        else {
            return;
        };
        for tract in tracts_near(middle, GRAB) {
            stock.loot.get_mut(&tract).into_iter().for_each(|heap| {
                heap.retain(|_, dropped| {
                    let mut left = Some(dropped.stack);
                    if dropped.delay == 0 && dropped.place.minus(middle).length() < GRAB {
                        stow(&mut left, &mut survivor.slots[CARRIED]);
                    }
                    if left != Some(dropped.stack) {
                        has_taken = true;
                        stock.changed.insert(tract);
                    }
                    dropped.stack = left.unwrap_or(dropped.stack);
                    left.is_some()
                })
            });
        }
        if has_taken {
            stage.show(Effect::Picked(seat), middle);
        }
    }

    fn wake(stage: &mut Stage<'_>, at: IVec3) {
        let heap = stage
            .keeper
            .stock
            .loot
            .get_mut(&Tract::of(at))
            .into_iter()
            .flat_map(|heap| heap.values_mut());
        for dropped in heap.filter(|dropped| dropped.is_resting) {
            dropped.is_resting = block_at(dropped.place).chebyshev_distance(at) > 1;
        }
    }
}

impl System for Litter {
    fn hear(&mut self, stage: &mut Stage<'_>, news: &News) {
        match *news {
            News::Spill(ref dropped) => add(stage, dropped.clone()),
            News::Changed { at, was, now, by } => {
                if by == Agent::Flow && was.kind().shape == Shape::Plant {
                    stage.leave(middle(at), leavings(was, None));
                }
                if was.is_solid() || now.is_solid() || was.fluid() != now.fluid() {
                    Self::wake(stage, at);
                }
            }
            _ => {}
        }
    }

    fn tick(&mut self, stage: &mut Stage<'_>) {
        if stage.every(15, 0) {
            std::mem::take(&mut stage.keeper.stock.strays)
                .into_iter()
                .for_each(|stray| add(stage, stray));
        }
        Self::advance(stage);
        let middles = Vec::from_iter(
            stage
                .living()
                .map(|(seat, body)| (seat, body.feet() + Vec3::Y * 0.8)),
        );
        for (seat, middle) in middles
            .iter()
            .filter(|(seat, _)| stage.every(2, seat.0.into()))
            .copied()
            .collect::<Vec<_>>()
        {
            Self::pick_up(stage, seat, middle);
        }
        if stage.every(3, 0) {
            self.shown.clear();
            for (_, middle) in middles {
                let heaps = tracts_near(middle, SEEN)
                    .filter_map(|tract| Some((tract, stage.keeper.stock.loot.get(&tract)?)));
                let all = heaps.flat_map(|(tract, heap)| {
                    heap.iter().map(move |(number, it)| {
                        (it.place.minus(middle).length() as u32, tract, *number)
                    })
                });
                let mut near = Vec::from_iter(all.filter(|(metres, ..)| *metres < SEEN as u32));
                if near.len() > MOST_SEEN {
                    near.select_nth_unstable(MOST_SEEN);
                }
                self.shown.extend(
                    near.iter()
                        .take(MOST_SEEN)
                        .map(|(_, tract, number)| (*tract, *number)),
                );
            }
        }
    }

    fn publish(&self, keeper: &Keeper, world: &mut World) {
        for (tract, number) in &self.shown {
            if let Some(Dropped { stack, place, .. }) = keeper
                .stock
                .loot
                .get(tract)
                .and_then(|heap| heap.get(number))
            {
                let loot = Loot {
                    item: stack.item,
                    count: stack.count,
                    place: *place,
                };
                world.put_at(*number, None, Some(*place), &loot);
            }
        }
    }
}
