//! Where creatures come from: animals by biome, and monsters from the dark and from spawners.

use super::{AWAKE, Creature, path};
use crate::agenda::Agenda;
use crate::grid::{Realm, block_at, corner, middle};
use crate::life::{News, Stage, System};
use crate::records::Effect;
use crate::tables::{Species, TUNING, Trait};
use glam::{IVec3, Vec3, Vec3Swizzles};
use parlor_play::Random;
use parlor_protocol::{SeatId, Tick};
use parlor_space::{Place, heading};
use parlor_voxels::{Block, Fluid, Stuff};
use std::collections::BTreeMap;

/// Metres from a player between which monsters, animals and fireflies come.
const RINGS: [[f32; 2]; 3] = [[20.0, 44.0], [16.0, 52.0], [5.0, 22.0]];
/// Seconds between a player's tries for each of those: after one that failed, and one that did not.
const PAUSES: [[f32; 2]; 3] = [[0.4, 4.0], [0.5, 6.0], [1.0, 3.0]];
/// In a room. No more come until there are fewer.
const MOST_AWAKE: usize = 1024;
/// A spawner's seconds between tries, the metres within which a player wakes it, and its most monsters there.
const SPAWNER: (f32, f32, usize) = (5.0, 14.0, 4);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Monster,
    Animal,
    Nocturnal,
}

fn class_of(species: Species) -> Class {
    match (species.is(Trait::Monster), species.is(Trait::Nocturnal)) {
        (true, _) => Class::Monster,
        (_, true) => Class::Nocturnal,
        _ => Class::Animal,
    }
}

fn count(stage: &Stage<'_>, class: Class, place: Place, metres: f32) -> usize {
    let all = stage.keeper.stock.creatures.values();
    all.filter(|it| it.place.minus(place).length() < metres && class_of(it.species) == class)
        .count()
}

/// One of those that live there, each as often as its share says.
fn choose(stage: &Stage<'_>, class: Class, at: IVec3, random: &mut Random) -> Option<Species> {
    let biome = (Realm::of(at.y) == Realm::Surface)
        .then(|| stage.level().plan.terrain().survey(at.xz()).biome);
    let mut native =
        Species::all().filter(|species| class_of(*species) == class && species.lives_in(biome));
    let mut roll = random.below(native.clone().map(|species| species.nature().share).sum()) as i32;
    native.find(|species| {
        roll -= species.nature().share as i32;
        roll < 0
    })
}

/// The first place in a column, from a height down, in which a monster could stand in the dark.
fn find_lair(stage: &Stage<'_>, top: IVec3, depth: i32) -> Option<IVec3> {
    let level = stage.level();
    let is_floor = |at: &IVec3| {
        level.block(*at - IVec3::Y).is_opaque()
            && level.block(*at).fluid().is_none()
            && path::has_room(level, *at, 2)
    };
    let at = (0..depth)
        .map(|down| top - IVec3::Y * down)
        .find(is_floor)?;
    (stage.is_open(at) && !level.is_lit(at, TUNING.safe_light as u8, stage.is_day())).then_some(at)
}

fn add(stage: &mut Stage<'_>, species: Species, at: IVec3, is_young: bool) {
    let random = &mut stage.table.random;
    let within = Vec3::new(
        random.between(0.48, 0.52),
        f32::from(species.is(Trait::Flier)),
        0.5,
    );
    let yaw = random.between(-3.1, 3.1);
    let mut creature = Creature {
        yaw,
        ..Creature::new(species, corner(at) + within, is_young)
    };
    creature.youth = creature.youth.saturating_sub(stage.table.random.below(600));
    stage.keeper.stock.add_creature(creature);
}

fn try_near(stage: &mut Stage<'_>, class: Class, feet: Place) -> Option<()> {
    let most = [
        TUNING.monsters_near,
        TUNING.animals_near,
        TUNING.fireflies_near,
    ][class as usize];
    let mut random = Random::new(stage.table.random.bits());
    let [near, far] = RINGS[class as usize];
    let at = block_at(feet + heading(random.between(-3.2, 3.2)) * random.between(near, far));
    let is_in_hours = class == Class::Monster
        || (stage.is_day() == (class == Class::Animal) && Realm::of(at.y) == Realm::Surface);
    if !is_in_hours || !stage.is_open(at) || count(stage, class, feet, AWAKE) >= most as usize {
        return None;
    }
    let species = choose(stage, class, at, &mut random)?;
    let at = match class {
        Class::Monster => find_lair(stage, at + IVec3::Y * (random.below(24) as i32 - 8), 20)?,
        _ => {
            let (top, block) = stage.level().summit(Realm::Surface, at.xz(), i32::MIN);
            let is_ground = matches!(block.kind().stuff, Stuff::Soil | Stuff::Sand | Stuff::Snow);
            let is_pond = block.fluid() == Some(Fluid::Water) && species.is(Trait::Swimmer);
            Some(top + IVec3::Y)
                .filter(|at| (is_ground || is_pond) && path::has_room(stage.level(), *at, 2))?
        }
    };
    if stage.is_watched(middle(at), near) || middle(at).minus(feet).length() > AWAKE {
        return None;
    }
    let [least, most, young] = species.nature().group;
    let (adults, young) = (
        least + random.below(most - least + 1),
        young.min(random.below(2 * young + 1)),
    );
    (0..adults + young).for_each(|nth| add(stage, species, at, nth >= adults));
    Some(())
}

#[derive(Default)]
pub(in crate::life) struct Spawning {
    /// When each player's next try is, for each class.
    tries: BTreeMap<(SeatId, Class), Tick>,
    spawners: Agenda,
}

impl Spawning {
    fn work_spawner(&mut self, stage: &mut Stage<'_>, at: IVec3) -> Option<()> {
        stage
            .level()
            .edit(at)
            .filter(|block| *block == Block::SPAWNER)?;
        let (seconds, metres, most) = SPAWNER;
        self.spawners.add(stage.after(seconds), at);
        if !stage.is_watched(middle(at), metres)
            || count(stage, Class::Monster, middle(at), metres) >= most
        {
            return None;
        }
        // Each spawner keeps to one kind.
        let mut own = Random::new(
            at.to_array()
                .iter()
                .fold(0, |seed, part| seed << 20 ^ *part as u64),
        );
        let species = choose(stage, Class::Monster, at, &mut own)?;
        let [x, z] = [(); 2].map(|()| stage.table.random.below(5) as i32 - 2);
        let beside = at + IVec3::new(x, 0, z);
        // The daylight of a well does not stop it, and a torch does.
        let is_fit = stage.is_open(beside)
            && path::has_room(stage.level(), beside, 2)
            && !stage.level().is_lit(beside, 12, false);
        is_fit.then(|| {
            add(stage, species, beside, false);
            stage.show(Effect::Puff, middle(beside));
        })
    }
}

impl System for Spawning {
    fn hear(&mut self, stage: &mut Stage<'_>, news: &News) {
        if let News::Found(at, Block::SPAWNER)
        | News::Changed {
            at,
            now: Block::SPAWNER,
            ..
        } = *news
        {
            self.spawners.add(stage.after(1.0), at);
        }
    }

    /// It works one spawner, and makes the try that has waited longest.
    fn tick(&mut self, stage: &mut Stage<'_>) {
        let (now, stock) = (stage.table.tick, &stage.keeper.stock);
        let is_full = || {
            stock
                .creatures
                .values()
                .filter(|it| it.mind.is_awake)
                .count()
                >= MOST_AWAKE
        };
        if !stage.is_survival() || (stock.creatures.len() >= MOST_AWAKE && is_full()) {
            return;
        }
        if let Some(at) = self.spawners.pop(now) {
            self.work_spawner(stage, at);
        }
        let classes = [Class::Monster, Class::Animal, Class::Nocturnal];
        let all = stage
            .living()
            .flat_map(|(seat, body)| classes.map(|class| ((seat, class), body.feet())));
        let due =
            all.map(|(key, feet)| (self.tries.get(&key).copied().unwrap_or_default(), key, feet));
        if let Some((_, key, feet)) = due
            .filter(|(due, ..)| *due <= now)
            .min_by_key(|(due, ..)| *due)
        {
            let has_come = try_near(stage, key.1, feet).is_some();
            self.tries.insert(
                key,
                stage.after(PAUSES[key.1 as usize][usize::from(has_come)]),
            );
        }
    }

    fn forget(&mut self, seat: SeatId) {
        self.tries.retain(|(held, _), _| *held != seat);
    }
}
