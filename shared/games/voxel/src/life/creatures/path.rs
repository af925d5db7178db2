//! Paths by A*. Creatures queue for a search, and a search goes on over as many ticks as it takes.

use super::Creature;
use crate::grid::{WAYS, block_at};
use crate::level::Level;
use crate::tables::{Goal, Trait};
use glam::{IVec3, Vec3};
use parlor_protocol::Tick;
use parlor_space::Place;
use parlor_voxels::{Block, Fluid, Shape};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

/// Blocks that are stepped from: in a tick, by all searches, and in one search. A search that runs out
/// leads to the nearest block that it has reached.
const MOST_IN_A_TICK: usize = 160;
const MOST_IN_A_SEARCH: usize = 480;
/// Ticks before a creature asks again: for a goal that has moved, and for one that has not.
const PATIENCE: [u32; 2] = [16, 90];
const LONGEST_DROP: i32 = 3;

/// The block that something stands in, which on a slab is the one above.
pub(super) fn cell_of(feet: Place) -> IVec3 {
    block_at(feet + Vec3::Y * 0.55)
}

pub(super) fn tall(creature: &Creature) -> i32 {
    creature.size().y.ceil() as i32
}

fn is_passable(block: Block) -> bool {
    !block.is_solid() || block.kind().shape == Shape::Sheet || block.is_on()
}

fn is_hot(block: Block) -> bool {
    block.fluid() == Some(Fluid::Lava) || block == Block::FIRE
}

/// Whether something this many blocks tall has room in a block, and would not burn.
pub(super) fn has_room(level: &Level, at: IVec3, tall: i32) -> bool {
    (0..tall)
        .map(|up| level.block(at + IVec3::Y * up))
        .all(|block| is_passable(block) && !is_hot(block))
}

/// Where a step to a neighbour ends, if it is safe: level, a block up, or a short way down.
pub(super) fn step(level: &Level, from: IVec3, way: IVec3, tall: i32) -> Option<IVec3> {
    let next = from + way;
    if !has_room(level, next, tall) {
        let ledge = level.block(next);
        let can_mount =
            ledge.is_solid() && !matches!(ledge.kind().shape, Shape::Post | Shape::Door);
        let is_clear =
            || has_room(level, next + IVec3::Y, tall) && has_room(level, from + IVec3::Y * tall, 1);
        return (can_mount && is_clear()).then_some(next + IVec3::Y);
    }
    for at in (0..=LONGEST_DROP).map(|down| next - IVec3::Y * down) {
        let below = level.block(at - IVec3::Y);
        if is_hot(below) {
            return None;
        } else if !is_passable(below) || level.block(at).fluid().is_some() {
            return Some(at);
        }
    }
    None
}

struct Search {
    creature: u32,
    goal: IVec3,
    tall: i32,
    /// By the least that a path through each could cost, and then by how near it is.
    open: BinaryHeap<Reverse<(u32, u32, [i32; 3])>>,
    /// Each block's cost, and the one before it.
    reached: BTreeMap<[i32; 3], (u32, IVec3)>,
    nearest: (u32, IVec3),
    steps: usize,
}

impl Search {
    fn new(creature: u32, from: IVec3, goal: IVec3, tall: i32) -> Self {
        let gap = from.manhattan_distance(goal);
        Self {
            creature,
            goal,
            tall,
            open: [Reverse((gap, gap, from.into()))].into(),
            reached: [(from.into(), (0, from))].into(),
            nearest: (gap, from),
            steps: 0,
        }
    }

    /// Steps from one more block, and gives the path, last first, if that ends it.
    fn advance(&mut self, level: &Level) -> Option<Vec<IVec3>> {
        self.steps += 1;
        let next = self
            .open
            .pop()
            .filter(|_| self.nearest.0 > 0 && self.steps <= MOST_IN_A_SEARCH);
        let Some(Reverse((_, _, at))) = next else {
            let before =
                |at: &IVec3| Some(self.reached[&at.to_array()].1).filter(|before| before != at);
            let mut path = Vec::from_iter(std::iter::successors(Some(self.nearest.1), before));
            path.pop();
            return Some(path);
        };
        let (spent, at) = (self.reached[&at].0, IVec3::from(at));
        for next in WAYS[..4]
            .iter()
            .filter_map(|way| step(level, at, *way, self.tall))
        {
            let (cost, gap) = (
                spent + at.manhattan_distance(next),
                next.manhattan_distance(self.goal),
            );
            if self
                .reached
                .get(&next.to_array())
                .is_none_or(|(known, _)| cost < *known)
            {
                self.reached.insert(next.into(), (cost, at));
                self.open.push(Reverse((cost + gap, gap, next.into())));
                if gap < self.nearest.0 {
                    self.nearest = (gap, next);
                }
            }
        }
        None
    }
}

#[derive(Default)]
pub(super) struct Finder {
    queue: VecDeque<u32>,
    search: Option<Search>,
}

impl Finder {
    /// Queues a creature that needs a path. Those who stroll, fly or are all but there go straight.
    pub(super) fn ask(&mut self, now: Tick, number: u32, creature: &mut Creature) {
        let mind = &mut creature.mind;
        let is_far = |(to, _): &(Place, f32)| to.minus(creature.place).length() > 1.8;
        let goes_straight = mind.goal == Goal::Wander || creature.species.is(Trait::Flier);
        let Some((to, _)) = mind.errand.filter(is_far).filter(|_| !goes_straight) else {
            mind.asked = None;
            return mind.path.clear();
        };
        let goal = cell_of(to);
        let is_due = |(asked, then): (IVec3, Tick)| {
            now.0 - then.0 >= PATIENCE[usize::from(asked.chebyshev_distance(goal) < 2)]
        };
        if mind.asked.is_none_or(is_due) && !self.queue.contains(&number) {
            mind.asked = Some((goal, now));
            self.queue.push_back(number);
        }
    }

    pub(super) fn search(&mut self, level: &Level, all: &mut BTreeMap<u32, Creature>) {
        for _ in 0..MOST_IN_A_TICK {
            let Some(search) = &mut self.search else {
                let Some(number) = self.queue.pop_front() else {
                    return;
                };
                let begin = |it: &Creature| {
                    Some(Search::new(
                        number,
                        cell_of(it.place),
                        it.mind.asked?.0,
                        tall(it),
                    ))
                };
                self.search = all.get(&number).and_then(begin);
                continue;
            };
            if let Some(mut path) = search.advance(level) {
                if let Some(creature) = all
                    .get_mut(&search.creature)
                    .filter(|it| it.mind.asked.is_some())
                {
                    // It has gone on meanwhile.
                    let cell = cell_of(creature.place);
                    path.truncate(path.iter().position(|at| *at == cell).unwrap_or(path.len()));
                    creature.mind.path = path;
                }
                self.search = None;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Plan;
    use crate::grid::middle;
    use crate::tables::Species;
    use parlor_voxels::WorldType;

    #[test]
    fn searches_take_160_steps_a_tick_and_every_creature_gets_its_path_in_turn() {
        let level = Level::new(Plan::new(1, WorldType::Flat));
        // A step begins a search, one leaves each block of a straight way, and one ends it.
        for (count, blocks, ticks) in [
            (1, 158, 1),
            (1, 159, 2),
            (16, 8, 1),
            (17, 8, 2),
            (1024, 8, 64),
        ] {
            let (mut finder, mut all) = (Finder::default(), BTreeMap::new());
            for number in 0..count {
                let feet = middle(IVec3::ZERO) + Vec3::NEG_Y * 0.5;
                let mut creature = Creature::new(Species::named("pig").unwrap(), feet, false);
                creature.mind.goal = Goal::Flee;
                creature.mind.errand = Some((feet + Vec3::X * blocks as f32, 1.0));
                finder.ask(Tick(0), number, &mut creature);
                all.insert(number, creature);
            }
            let taken = (1..1000).find(|_| {
                finder.search(&level, &mut all);
                all.values().all(|it| it.mind.path.len() == blocks)
            });
            assert_eq!(taken, Some(ticks), "{count} ways of {blocks}");
        }
    }
}
