//! A bot that has only what a client has, a level, snapshots, controls and commands, goes from bare
//! hands to an iron pick and a cooked meal.

use super::camp::metres;
use super::party::Party;
use crate::grid::WAYS;
use crate::item::Item;
use crate::pack::OWN;
use crate::records::Loot;
use crate::saves::Tableau;
use crate::tables::{Trait, dig_seconds};
use crate::{Command, Hardships, Plan};
use glam::{IVec3, Vec3, Vec3Swizzles};
use parlor_protocol::Buttons;
use parlor_voxels::{Block, Shape, WorldType};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

const MEALS: [[&str; 2]; 3] = [
    ["raw_pork", "cooked_pork"],
    ["raw_duck", "roast_duck"],
    ["raw_rabbit", "roast_rabbit"],
];

struct Pioneer(Party);

/// The blocks that must be clear for a step to a neighbour that is level, one up or one down.
fn clearance(from: IVec3, to: IVec3) -> Vec<IVec3> {
    let above = [to + IVec3::Y * 2, from + IVec3::Y * 2][usize::from(to.y > from.y)];
    (to.y != from.y)
        .then_some(above)
        .into_iter()
        .chain([to + IVec3::Y, to])
        .collect()
}

impl Pioneer {
    fn block(&self, at: IVec3) -> Block {
        self.0.level(0).block(at)
    }

    fn best_tool(&self, block: Block) -> (Item, f32) {
        let tools = self
            .0
            .level(0)
            .pack
            .carried()
            .iter()
            .flatten()
            .map(|stack| stack.item)
            .filter(|item| item.uses() > 0);
        let timed = [Item::NOTHING]
            .into_iter()
            .chain(tools)
            .map(|tool| (tool, dig_seconds(block, tool).unwrap_or(1e3)));
        timed.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
    }

    /// In tenths of a second. It digs nowhere near a liquid, and nothing that it has built.
    fn cost(&self, from: IVec3, to: IVec3) -> Option<u32> {
        let (floor, is_wet) = (self.block(to - IVec3::Y), self.block(to) == Block::WATER);
        (floor.kind().shape.is_whole() || is_wet && self.block(to + IVec3::Y) == Block::AIR)
            .then_some(())?;
        clearance(from, to)
            .into_iter()
            .try_fold(3 + 4 * u32::from(is_wet), |cost, at| match self.block(at) {
                block if block.base() == Block::LAVA || block >= Block::WORKBENCH => None,
                block if !block.is_solid() => Some(cost),
                _ if WAYS
                    .iter()
                    .any(|way| self.block(at + way).fluid().is_some()) =>
                {
                    None
                }
                block => Some(cost + 3 + (self.best_tool(block).1 * 10.0) as u32),
            })
    }

    fn route(&mut self, goal: IVec3, is_there: impl Fn(IVec3) -> bool) -> Option<Vec<IVec3>> {
        let start = self.0.cell();
        let mut reached = BTreeMap::from([(start.to_array(), (0, start))]);
        let mut open = BinaryHeap::from([Reverse((0, start.to_array()))]);
        while let Some(Reverse((_, at))) = open.pop().filter(|_| reached.len() < 6000) {
            let (spent, at) = (reached[&at].0, IVec3::from(at));
            if is_there(at) {
                let back = std::iter::successors(Some(at), |at| {
                    Some(reached[&at.to_array()].1).filter(|before| before != at)
                });
                return Some(back.collect());
            }
            for next in WAYS[..4]
                .iter()
                .flat_map(|way| [0, 1, -1].map(|rise| at + way + IVec3::Y * rise))
            {
                let undoes = next + IVec3::Y == reached[&at.to_array()].1 - IVec3::Y
                    || next.xz() == reached[&at.to_array()].1.xz();
                if let Some(cost) = self
                    .cost(at, next)
                    .map(|cost| cost + spent)
                    .filter(|_| !undoes)
                    && reached
                        .get(&next.to_array())
                        .is_none_or(|(known, _)| cost < *known)
                {
                    reached.insert(next.into(), (cost, at));
                    let left = (goal - next).abs();
                    open.push(Reverse((
                        cost + (left.x + left.z).max(left.y) as u32 * 14 + left.y as u32 * 14,
                        next.into(),
                    )));
                }
            }
        }
        None
    }

    fn dig(&mut self, at: IVec3) {
        if let (tool @ Item::Thing(_), _) = self.best_tool(self.block(at)) {
            self.0.hold(tool.name());
        } else if self.0.body(0).held().uses() > 0 {
            let spare =
                (0..9).find(|slot| self.0.slots(0)[*slot].is_none_or(|it| it.item.uses() == 0));
            self.0.act(Command::Select(spare.unwrap() as u8));
        }
        self.0.dig(at.into());
    }

    fn defend(&mut self) {
        while let Some((number, _)) = self
            .0
            .creatures("")
            .into_iter()
            .find(|(_, it)| it.species.is(Trait::Monster))
            && self.0.gap(number) < 3.0
        {
            let hurts = self.0.creature(number).unwrap().hurts;
            self.0.hold("wooden_sword");
            self.0.act(Command::Hit(number));
            self.0.run(9);
            if self.0.creature(number).is_some_and(|it| it.hurts == hurts) {
                return;
            }
        }
    }

    /// Says whether it got there.
    fn step(&mut self, to: IVec3) -> bool {
        self.defend();
        for at in clearance(self.0.cell(), to) {
            if self.block(at).is_solid() {
                self.0.walk(0, [0.0; 2], Buttons::NONE);
                self.dig(at);
            }
        }
        (0..60).any(|_| {
            let way = (to.as_vec3() + Vec3::splat(0.5) - self.0.feet(0)).xz();
            let cell = self.0.cell();
            let swims = Buttons::JUMP.when(self.block(cell).fluid().is_some());
            self.0.walk(
                0,
                (way * 1.2).clamp_length_max(1.0).into(),
                Buttons::CLIMB.with(Buttons::SPRINT).with(swims),
            );
            self.0.run(1);
            way.length() < 0.3 && (cell.y == to.y || self.block(to) == Block::WATER)
        })
    }

    /// Goes at most this many steps towards a goal, and says whether it is there.
    fn go(&mut self, goal: IVec3, steps: usize, is_there: impl Fn(IVec3) -> bool) -> bool {
        for _ in 0..3 {
            let Some(route) = self.route(goal, &is_there) else {
                break;
            };
            if route
                .iter()
                .rev()
                .skip(1)
                .take(steps)
                .all(|to| self.step(*to))
            {
                break;
            }
        }
        self.0.walk(0, [0.0; 2], Buttons::NONE);
        self.0.run(4);
        assert!(!self.0.body(0).dead, "it has died");
        is_there(self.0.cell())
    }

    fn count(&self, ending: &str) -> u32 {
        let carried = self.0.level(0).pack.carried().iter().flatten();
        carried
            .filter(|stack| stack.item.name().ends_with(ending))
            .map(|stack| u32::from(stack.count))
            .sum()
    }

    fn collect(&mut self, ending: &str) {
        self.0.run(15);
        let lying = self.0.rehearsal.seat(0).world().unwrap().all::<Loot>();
        let places = Vec::from_iter(
            lying
                .filter(|(_, it)| it.item.name().ends_with(ending))
                .map(|(_, it)| metres(it.place)),
        );
        for place in places {
            if place.distance(self.0.feet(0)) < 8.0 {
                self.go(place.floor().as_ivec3(), 20, |at| {
                    (at.as_vec3() + Vec3::new(0.5, 0.8, 0.5)).distance(place) < 1.5
                });
            }
        }
    }

    /// Digs the nearest blocks whose name ends so, until it has this many of what they leave.
    fn gather(&mut self, ending: &str, leaves: &str, count: u32) {
        let mut tried = Vec::new();
        while self.count(leaves) < count {
            let here = self.0.cell();
            let shells = (1..80).map(|far: i32| {
                (-far..=far).flat_map(move |x| [x.abs() - far, far - x.abs()].map(|z| (x, z)))
            });
            let columns = shells
                .flatten()
                .flat_map(|(x, z)| (-24..8).map(move |y| here + IVec3::new(x, y, z)));
            let fits = |at: &IVec3| {
                self.block(*at).kind().name.ends_with(ending)
                    && self.block(*at).kind().shape != Shape::Slab
                    && !tried.contains(at)
                    && (ending != "_log" || !self.block(*at - IVec3::Y * 3).is_replaceable())
            };
            let near = columns
                .filter(fits)
                .take(12)
                .min_by_key(|at| at.manhattan_distance(here) + 2 * at.y.abs_diff(here.y));
            let at = near.unwrap_or_else(|| panic!("there is no {ending}"));
            assert!(tried.len() < 80, "it cannot get {leaves}");
            tried.push(at);
            if self.go(at, 400, |cell| {
                cell.xz().manhattan_distance(at.xz()) == 1 && (0..4).contains(&(at.y - cell.y))
            }) {
                if self.block(at).is_solid() {
                    self.dig(at);
                }
                self.collect(leaves);
            }
        }
    }

    fn build(&mut self, name: &str) -> [i32; 3] {
        let here = self.0.cell();
        let sides = WAYS[..4]
            .iter()
            .flat_map(|way| [0, 1].map(|up| here + way + IVec3::Y * up));
        let at = sides
            .min_by_key(|at| {
                (
                    self.block(*at) >= Block::WORKBENCH,
                    !self.block(*at).is_solid(),
                )
            })
            .unwrap();
        if self.block(at).is_solid() {
            self.dig(at);
        }
        self.0.hold(name);
        self.0
            .act(Command::Place(at.into(), Block::named(name).unwrap()));
        assert_eq!(self.block(at).kind().name, name, "{:?}", self.0.refusals(0));
        at.into()
    }

    /// Walls itself in, since caves have monsters.
    fn shelter(&mut self) {
        let here = self.0.cell();
        let sides = WAYS[..4].iter().flat_map(|way| [*way, way + IVec3::Y]);
        for at in sides.chain([IVec3::Y * 2]).map(|way| here + way) {
            if !self.block(at).is_solid() {
                self.0.hold("cobble");
                self.0.act(Command::Place(at.into(), Block::COBBLE));
            }
        }
    }

    fn set_up_shop(&mut self) {
        self.0.craft("workbench");
        self.build("workbench");
    }

    fn hunt(&mut self) -> [&'static str; 2] {
        for _ in 0..120 {
            if let Some(meal) = MEALS.into_iter().find(|[raw, _]| self.0.has(0, raw) > 0) {
                return meal;
            }
            let mut game = self.0.creatures("").into_iter().filter(|(_, it)| {
                ["pig", "duck", "rabbit"].contains(&it.species.nature().name) && !it.young
            });
            let Some((number, prey)) = game.next() else {
                self.0.wait(1.0);
                continue;
            };
            let goal = metres(prey.place).floor().as_ivec3();
            self.go(goal, 8, |at| at.manhattan_distance(goal) <= 2);
            self.0.hold("wooden_sword");
            self.0.act(Command::Hit(number));
            if self.0.creature(number).is_none() {
                MEALS.into_iter().for_each(|[raw, _]| self.collect(raw));
            }
        }
        panic!("it caught nothing");
    }

    fn cook(&mut self, furnace: [i32; 3], [raw, done]: [&str; 2], count: u32) {
        self.0.act(Command::Use(furnace));
        let planks = self
            .0
            .slots(0)
            .iter()
            .position(|slot| slot.is_some_and(|it| it.item.name().ends_with("_planks")));
        self.0
            .act(Command::Move([self.0.slot_of(raw), OWN as u8], count as u8));
        self.0.act(Command::Move(
            [planks.unwrap() as u8, OWN as u8 + 1],
            count as u8,
        ));
        self.0.until(40.0, |party| party.slots(0)[OWN].is_none());
        self.0.act(Command::Send(OWN as u8 + 2));
        assert_eq!(self.0.has(0, done), count);
    }
}

fn evening(seed: u64) {
    let plan = Plan {
        survival: Some(Hardships::ALL),
        ..Plan::new(seed, WorldType::Generated)
    };
    let mut bot = Pioneer(Party::at(&Tableau::new(plan, 1.0 / 6.0), 1));
    assert!(bot.0.slots(0).iter().all(Option::is_none));
    bot.gather("_log", "_log", 8);
    while let Some(log) = bot
        .0
        .slots(0)
        .iter()
        .flatten()
        .find(|stack| stack.item.name().ends_with("_log"))
    {
        bot.0.craft(&log.item.name().replace("_log", "_planks"));
    }
    bot.set_up_shop();
    ["stick", "stick", "wooden_pick", "wooden_sword"]
        .into_iter()
        .for_each(|name| bot.0.craft(name));
    let meal = bot.hunt();
    bot.gather("stone", "cobble", 11);
    bot.set_up_shop();
    ["stone_pick", "furnace"]
        .into_iter()
        .for_each(|name| bot.0.craft(name));
    bot.gather("iron_ore", "iron_ore", 3);
    bot.gather("stone", "cobble", 9);
    bot.shelter();
    let furnace = bot.build("furnace");
    bot.cook(furnace, ["iron_ore", "iron_ingot"], 3);
    bot.cook(furnace, meal, 1);
    bot.set_up_shop();
    bot.0.craft("iron_pick");
    let hungry = bot.0.body(0).food;
    bot.0.hold(meal[1]);
    bot.0.act(Command::Eat);
    assert!(
        bot.0.has(0, "iron_pick") == 1 && bot.0.has(0, meal[1]) == 0 && bot.0.body(0).food > hungry
    );
    println!("seed {seed}: {:.0} s", bot.0.rehearsal.now());
}

#[test]
fn from_bare_hands_to_iron_and_a_cooked_meal_on_seed_1() {
    evening(1);
}

#[test]
fn from_bare_hands_to_iron_and_a_cooked_meal_on_seed_2() {
    evening(2);
}

#[test]
fn from_bare_hands_to_iron_and_a_cooked_meal_on_seed_3() {
    evening(3);
}
