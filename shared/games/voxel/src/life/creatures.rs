//! Animals and monsters: which of them are awake, what hurts them, and what they are fed.

mod gait;
mod goals;
mod path;
mod spawning;

pub(super) use spawning::Spawning;

use super::{Hazard, News, Stage, System, Who};
use crate::grid::block_at;
use crate::item::Item;
use crate::keeper::Keeper;
use crate::records::{Critter, Effect};
use crate::stock::tract_at;
use crate::tables::{Goal, Species, TUNING, Trait, ticks};
use glam::{IVec3, Vec2, Vec3};
use parlor_protocol::{PlayerId, SeatId, TICK_RATE, Tick, World};
use parlor_space::Place;
use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;

/// Metres from a player within which a creature moves and is sent, and beyond which a monster goes.
pub(super) const AWAKE: f32 = 64.0;
const FORGOTTEN: f32 = 80.0;
/// Metres from a gate within which a player keeps its far side awake.
const GATE_WATCH: f32 = 24.0;
/// Ticks between its thoughts, and between saves of where it has wandered.
const THOUGHT: u32 = 8;
const SAVE_TICKS: u32 = 30 * TICK_RATE;
const FRIGHT_SECONDS: f32 = 5.0;
/// Seconds after a meal for which it would breed, and metres within which it finds a mate.
const COURTING: (f32, f32) = (30.0, 8.0);
/// Meals that tame a cat.
const TAMING: u8 = 3;
/// Of one kind within that distance, beyond which no more are born.
const CROWD: usize = 24;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Creature {
    pub(crate) species: Species,
    pub(crate) place: Place,
    pub(crate) yaw: f32,
    pub(crate) health: u8,
    /// Ticks until it is grown.
    pub(crate) youth: u32,
    /// Meals that it has had towards being tame.
    pub(crate) trust: u8,
    /// A tame one that has none follows anyone.
    pub(crate) owner: Option<PlayerId>,
    pub(crate) sitting: bool,
    #[serde(skip)]
    pub(crate) mind: Mind,
}

/// What is not saved of a creature.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Mind {
    is_awake: bool,
    velocity: Vec3,
    grounded: bool,
    goal: Goal,
    /// Where it is going, and at how many times its speed.
    errand: Option<(Place, f32)>,
    /// The blocks on the way there, last first.
    path: Vec<IVec3>,
    /// The block that its last path was asked for, and when.
    asked: Option<(IVec3, Tick)>,
    /// It keeps to what it is doing until then.
    patience: Tick,
    fright: Option<(Place, Tick)>,
    /// Whom it hunts, and until when without seeing them.
    prey: Option<(SeatId, Tick)>,
    /// Ticks of drawing its bow, or of its fuse.
    wound_up: u32,
    next_blow: Tick,
    mercy: Tick,
    courting: Tick,
    burning: u32,
    hurts: u8,
    blows: u8,
}

impl Creature {
    pub(crate) fn new(species: Species, place: Place, is_young: bool) -> Self {
        Self {
            species,
            place,
            yaw: 0.0,
            health: species.nature().health,
            youth: ticks(TUNING.youth_seconds) * u32::from(is_young),
            trust: 0,
            owner: None,
            sitting: false,
            mind: Mind::default(),
        }
    }

    pub(super) fn size(&self) -> Vec2 {
        self.species.size(self.youth > 0)
    }

    pub(super) fn middle(&self) -> Place {
        self.place + Vec3::Y * self.size().y * 0.5
    }

    pub(super) fn eyes(&self) -> Place {
        self.place + Vec3::Y * self.size().y * 0.85
    }

    fn is_tame(&self) -> bool {
        self.trust >= TAMING
    }

    /// Whether it goes when nobody is near, and is not missed.
    fn is_passing(&self) -> bool {
        self.species.is(Trait::Monster) || self.species.is(Trait::Nocturnal)
    }
}

/// What creatures know of a player.
struct Person {
    seat: SeatId,
    id: Option<PlayerId>,
    feet: Place,
    held: Item,
    /// The share of the usual distance at which monsters notice them.
    notice: f32,
}

/// What they know of one another.
struct Glimpse {
    species: Species,
    place: Place,
    is_young: bool,
}

#[derive(Default)]
struct Surroundings {
    people: Vec<Person>,
    others: Vec<Glimpse>,
}

#[derive(Default)]
pub(super) struct Creatures {
    around: Surroundings,
    paths: path::Finder,
}

fn hurt(stage: &mut Stage<'_>, number: u32, amount: f32, by: Hazard, way: Vec3) -> Option<()> {
    let (now, mercy, fright) = (
        stage.table.tick,
        stage.after(0.25),
        stage.after(FRIGHT_SECONDS),
    );
    let creature = stage
        .keeper
        .stock
        .creatures
        .get_mut(&number)
        .filter(|it| now >= it.mind.mercy)?;
    let (mind, middle) = (&mut creature.mind, creature.place + Vec3::Y * 0.3);
    creature.health = creature.health.saturating_sub(amount.round() as u8);
    (mind.mercy, mind.hurts, creature.sitting) = (mercy, mind.hurts.wrapping_add(1), false);
    mind.fright = Some((creature.place + way * -2.0, fright));
    if way != Vec3::ZERO {
        (mind.velocity, mind.grounded) = ((way * 6.0).with_y(4.5), false);
    }
    let (species, is_dead, is_grown) =
        (creature.species, creature.health == 0, creature.youth == 0);
    if let Hazard::Player(seat) = by {
        mind.prey = Some((seat, fright));
        stage.show(Effect::Scored(seat), middle);
    }
    if is_dead {
        let place = stage.keeper.stock.creatures.remove(&number)?.place;
        stage.keeper.stock.changed.insert(tract_at(place));
        stage.leave(
            middle,
            if is_grown {
                &species.nature().leaves
            } else {
                &[]
            },
        );
        stage.show(Effect::Puff, middle);
    }
    Some(())
}

fn offer(stage: &mut Stage<'_>, seat: SeatId, number: u32) -> Option<()> {
    let (held, now, courting) = (stage.held(seat), stage.table.tick, stage.after(COURTING.0));
    let giver = stage.table.guests.get(&seat)?.id;
    let all = &mut stage.keeper.stock.creatures;
    let creature = all.get_mut(&number)?;
    let (species, place) = (creature.species, creature.place);
    stage.keeper.stock.changed.insert(tract_at(place));
    if !species.nature().likes.contains(&held) {
        creature.sitting ^=
            creature.is_tame() && creature.owner.is_none_or(|owner| Some(owner) == giver);
        return None;
    }
    creature.health = species.nature().health;
    if species.is(Trait::Tameable) && !creature.is_tame() {
        (creature.trust, creature.owner) = (creature.trust + 1, giver);
    } else if creature.youth > 0 {
        creature.youth = creature
            .youth
            .saturating_sub(ticks(TUNING.youth_seconds / 4.0));
    } else {
        let (trust, owner) = (creature.trust, creature.owner);
        let is_kin =
            |it: &Creature| it.species == species && it.place.minus(place).length() < COURTING.1;
        let is_crowded = all.values().filter(|it| is_kin(it)).count() >= CROWD;
        let mate = all
            .iter_mut()
            .find(|(other, it)| **other != number && is_kin(it) && it.mind.courting > now);
        let has_mate = mate
            .filter(|_| !is_crowded)
            .map(|(_, mate)| mate.mind.courting = now)
            .is_some();
        all.get_mut(&number)?.mind.courting = if has_mate { now } else { courting };
        if has_mate {
            (stage.keeper.stock).add_creature(Creature {
                trust,
                owner,
                ..Creature::new(species, place, true)
            });
        }
    }
    stage.exchange(seat, held.leaves());
    stage.show(Effect::Hearts, place + Vec3::Y * 0.6);
    Some(())
}

impl Creatures {
    /// Lets one live a tick, and says whether it is still there.
    fn live(
        &mut self,
        stage: &mut Stage<'_>,
        number: u32,
        creature: &mut Creature,
        lookouts: &[Place],
    ) -> bool {
        let before = tract_at(creature.place);
        if stage.every(THOUGHT, number) {
            let nearest = lookouts
                .iter()
                .map(|from| from.minus(creature.place).length())
                .fold(f32::MAX, f32::min);
            creature.mind.is_awake = nearest < AWAKE;
            let is_out_of_hours = creature.is_passing()
                && stage.is_day()
                && stage.table.random.chance(0.02)
                && (nearest > 24.0 || !creature.species.is(Trait::Monster))
                && stage.level().sees_sky(block_at(creature.eyes()));
            if is_out_of_hours
                || (creature.is_passing() && nearest > FORGOTTEN && !lookouts.is_empty())
            {
                stage.keeper.stock.changed.insert(before);
                return false;
            } else if creature.mind.is_awake {
                goals::think(stage, creature, &self.around);
                self.paths.ask(stage.table.tick, number, creature);
            }
        }
        if !creature.mind.is_awake {
            return true;
        }
        creature.youth = creature.youth.saturating_sub(1);
        let is_there = goals::act(stage, creature, &self.around);
        gait::advance(stage, number, creature);
        if !is_there || tract_at(creature.place) != before || stage.every(SAVE_TICKS, 0) {
            stage
                .keeper
                .stock
                .changed
                .extend([before, tract_at(creature.place)]);
        }
        is_there
    }
}

impl System for Creatures {
    fn hear(&mut self, stage: &mut Stage<'_>, news: &News) {
        match *news {
            News::Harm {
                to: Who::Creature(number),
                amount,
                by,
                way,
            } => drop(hurt(stage, number, amount, by, way)),
            News::Offered(seat, number) => drop(offer(stage, seat, number)),
            News::Shoved(at, way) => {
                let all = stage.keeper.stock.creatures.values_mut();
                all.filter(|it| block_at(it.middle()) == at).for_each(|it| {
                    (it.mind.velocity, it.mind.grounded) = (way.as_vec3() * 8.0, false)
                });
            }
            _ => {}
        }
    }

    fn tick(&mut self, stage: &mut Stage<'_>) {
        let mut all = std::mem::take(&mut stage.keeper.stock.creatures);
        let person = |(seat, body): (SeatId, &crate::Builder)| Person {
            seat,
            id: stage.table.guests.get(&seat).and_then(|guest| guest.id),
            feet: body.feet(),
            held: body.held(),
            notice: f32::from(!stage.table.players[&seat].away)
                * if body.sneaking { 0.5 } else { 1.0 },
        };
        self.around.people = stage.living().map(person).collect();
        let glimpse = |it: &Creature| Glimpse {
            species: it.species,
            place: it.place,
            is_young: it.youth > 0,
        };
        self.around.others.clear();
        (self.around.others).extend(
            all.values()
                .filter(|it| it.mind.is_awake && !it.is_passing())
                .map(glimpse),
        );
        let present = stage
            .table
            .players
            .values()
            .filter(|player| !player.body.waiting);
        let mut lookouts = Vec::from_iter(present.map(|player| player.body.feet()));
        let gates = stage
            .level()
            .gates
            .gateway_openings()
            .iter()
            .step_by(2)
            .map(|gate| gate.passage);
        lookouts.extend(
            gates
                .filter(|gate| stage.is_watched(gate.from, GATE_WATCH))
                .map(|gate| gate.to),
        );
        all.retain(|number, creature| self.live(stage, *number, creature, &lookouts));
        self.paths.search(stage.level(), &mut all);
        stage.keeper.stock.creatures = all;
    }

    fn publish(&self, keeper: &Keeper, world: &mut World) {
        for (number, it) in keeper
            .stock
            .creatures
            .iter()
            .filter(|(_, it)| it.mind.is_awake)
        {
            let critter = Critter {
                species: it.species,
                place: it.place,
                heading: ((it.yaw / TAU * 32.0).round() as i32).rem_euclid(32) as u8,
                young: it.youth > 0,
                tame: it.is_tame(),
                sitting: it.sitting,
                burning: it.mind.burning > 0,
                threatens: it.mind.wound_up > 0,
                hurts: it.mind.hurts,
                blows: it.mind.blows,
            };
            world.put_at(*number, None, Some(it.place), &critter);
        }
    }
}
