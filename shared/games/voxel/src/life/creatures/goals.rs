//! What a creature wants. Of its kind's goals, it follows the first that applies.

use super::{Creature, Person, Surroundings};
use crate::grid::{block_at, middle};
use crate::life::{Hazard, News, Stage, Who, missiles};
use crate::tables::{Goal, TUNING, Trait, ticks};
use glam::{IVec3, Vec3, Vec3Swizzles};
use parlor_space::{Place, heading, yaw_of};

/// Seconds for which it hunts someone whom it no longer sees.
const MEMORY: f32 = 8.0;
const BLOW_SECONDS: f32 = 1.1;
/// Seconds that a shot is drawn for, and between shots.
const SHOT_SECONDS: [f32; 2] = [1.0, 1.6];
/// Metres: nearer than the first it backs away, and beyond the second it comes closer.
const SHOT_RANGE: [f32; 2] = [4.0, 13.0];
/// Metres a second, of an arrow and of a ball of fire.
const SHOT_SPEED: [f32; 2] = [22.0, 10.0];
/// Metres within which a fuse is lit, and beyond which it goes out.
const FUSE_RANGE: [f32; 2] = [3.0, 6.0];
/// Metres within which food, a parent or a cat is noticed, and from which a pet catches up at once.
const NOTICE: f32 = 10.0;
const LEFT_BEHIND: f32 = 24.0;

/// Where to go and at how many times its speed, or with none to stay.
type Errand = Option<(Place, f32)>;

impl Creature {
    fn gap(&self, place: Place) -> f32 {
        place.minus(self.place).length()
    }

    fn sees(&self, stage: &Stage<'_>, person: &Person) -> bool {
        let way = (person.feet + Vec3::Y * 1.4).minus(self.eyes());
        stage.level().obstacle(self.eyes(), way).is_none()
    }

    fn approach(&mut self, place: Place, metres: f32, hurry: f32) -> Errand {
        let is_there = self.gap(place) < metres;
        if is_there {
            self.yaw = yaw_of(place.minus(self.place));
        }
        (!is_there).then_some((place, hurry))
    }

    fn away_from(&self, place: Place, hurry: f32) -> Errand {
        let way = self
            .place
            .minus(place)
            .with_y(0.0)
            .normalize_or(heading(self.yaw));
        Some((self.place + way * 6.0, hurry))
    }

    fn quarry<'a>(&self, around: &'a Surroundings) -> Option<&'a Person> {
        let (seat, _) = self.mind.prey?;
        around
            .people
            .iter()
            .find(|person| person.seat == seat && person.notice > 0.0)
    }

    fn find_prey(&mut self, stage: &Stage<'_>, around: &Surroundings) -> Option<Place> {
        let near = around
            .people
            .iter()
            .filter(|it| self.gap(it.feet) < TUNING.monster_sight * it.notice);
        if let Some(person) = near
            .min_by(|a, b| self.gap(a.feet).total_cmp(&self.gap(b.feet)))
            .filter(|it| self.sees(stage, it))
        {
            self.mind.prey = Some((person.seat, stage.after(MEMORY)));
        }
        self.mind
            .prey
            .take_if(|(_, until)| stage.table.tick > *until);
        Some(self.quarry(around)?.feet)
    }

    /// Whether it goes on with a goal that takes a while.
    fn persists(&self, stage: &Stage<'_>, goal: Goal) -> bool {
        self.mind.goal == goal && stage.table.tick < self.mind.patience
    }
}

fn find_flower(stage: &mut Stage<'_>, bee: &Creature) -> Option<IVec3> {
    let likes = &bee.species.nature().likes;
    (0..12).find_map(|_| {
        let [x, z] = [(); 2].map(|()| stage.table.random.below(13) as i32 - 6);
        let column = (-4..2).map(|y| block_at(bee.place) + IVec3::new(x, y, z));
        column
            .into_iter()
            .find(|at| likes.contains(&crate::item::Item::Block(stage.block(*at))))
    })
}

fn wander(stage: &mut Stage<'_>, creature: &mut Creature) -> Errand {
    let (random, flies) = (&mut stage.table.random, creature.species.is(Trait::Flier));
    let (seconds, goes) = (random.between(2.0, 6.0), flies || random.chance(0.55));
    let way = heading(random.between(-3.2, 3.2)) * random.between(2.0, 7.0);
    let mut place = creature.place + way;
    if flies {
        // It keeps a little above whatever is beneath.
        let rise = random.between(0.5, 2.5);
        let drop = stage
            .level()
            .obstacle(place + Vec3::Y * 2.0, Vec3::NEG_Y * 8.0)
            .unwrap_or(6.0);
        let is_over_liquid = stage.block(block_at(place + Vec3::NEG_Y)).fluid().is_some();
        place = place
            + Vec3::Y
                * if is_over_liquid {
                    0.5
                } else {
                    2.0 + rise - drop
                };
    }
    creature.mind.patience = stage.after(seconds);
    goes.then_some((place, 0.55))
}

/// Nothing if the goal does not apply.
fn consider(
    stage: &mut Stage<'_>,
    creature: &mut Creature,
    goal: Goal,
    around: &Surroundings,
) -> Option<Errand> {
    let (nature, here) = (creature.species.nature(), creature.place);
    let is_near = |place: Place| place.minus(here).length() < NOTICE;
    Some(match goal {
        Goal::Flee => {
            let (from, _) = creature
                .mind
                .fright
                .filter(|(_, until)| stage.table.tick < *until)?;
            creature.away_from(from, 1.9)
        }
        Goal::Shun => {
            let mut cats = around
                .others
                .iter()
                .filter(|other| other.species.is(Trait::Tameable));
            creature.away_from(
                cats.find(|cat| creature.gap(cat.place) < NOTICE * 0.6)?
                    .place,
                1.4,
            )
        }
        Goal::Sit => creature.sitting.then_some(None)?,
        Goal::Heel => {
            let is_owner = |it: &&Person| {
                creature.is_tame() && creature.owner.is_none_or(|owner| it.id == Some(owner))
            };
            let feet = around.people.iter().find(is_owner)?.feet;
            if creature.gap(feet) > LEFT_BEHIND
                && stage.is_open(block_at(feet))
                && stage.block(block_at(feet + Vec3::Y * -0.5)).is_solid()
            {
                creature.place = feet;
            }
            Some(creature.approach(feet, 3.5, 1.7)?)
        }
        Goal::Beg => {
            let giver = around
                .people
                .iter()
                .find(|it| is_near(it.feet) && nature.likes.contains(&it.held))?;
            creature.approach(
                giver.feet + Vec3::Y * f32::from(creature.species.is(Trait::Flier)),
                2.0,
                1.1,
            )
        }
        Goal::Follow => {
            let kin = around
                .others
                .iter()
                .filter(|it| creature.youth > 0 && it.species == creature.species && !it.is_young);
            let parent = kin
                .map(|it| it.place)
                .min_by(|a, b| creature.gap(*a).total_cmp(&creature.gap(*b)));
            // Each keeps a distance of its own, so that they go in a row.
            let place_in_row =
                0.8 + (creature.youth.wrapping_add(stage.table.tick.0) % 3) as f32 * 0.55;
            creature.approach(
                parent.filter(|parent| creature.gap(*parent) < 2.0 * NOTICE)?,
                place_in_row,
                1.2,
            )
        }
        Goal::Forage | Goal::Wander if creature.persists(stage, goal) => creature.mind.errand,
        Goal::Forage if creature.persists(stage, Goal::Wander) => return None,
        Goal::Forage => {
            let flower = find_flower(stage, creature)?;
            creature.mind.patience = stage.after(7.0);
            Some((middle(flower) + Vec3::Y * 0.25, 0.8))
        }
        Goal::Wander => wander(stage, creature),
        Goal::Hunt => {
            let feet = creature.find_prey(stage, around)?;
            creature.approach(feet, 0.9, 1.0)
        }
        Goal::Explode => {
            let feet = creature.find_prey(stage, around)?;
            creature.approach(
                feet,
                if creature.mind.wound_up > 0 {
                    FUSE_RANGE[1]
                } else {
                    1.5
                },
                1.0,
            )
        }
        Goal::Shoot => {
            let feet = creature.find_prey(stage, around)?;
            let is_seen = creature.sees(stage, creature.quarry(around)?);
            let over = feet + Vec3::Y * 3.0 * f32::from(creature.species.is(Trait::Flier));
            match creature.gap(feet) < SHOT_RANGE[0] && creature.mind.wound_up == 0 {
                true => creature.away_from(feet, 0.8),
                false => creature.approach(over, SHOT_RANGE[1] * f32::from(is_seen), 1.0),
            }
        }
    })
}

pub(super) fn think(stage: &mut Stage<'_>, creature: &mut Creature, around: &Surroundings) {
    let mut goals = creature.species.nature().goals.iter();
    let chosen = goals.find_map(|goal| Some((*goal, consider(stage, creature, *goal, around)?)));
    (creature.mind.goal, creature.mind.errand) = chosen.unwrap_or_default();
}

fn shoot(stage: &mut Stage<'_>, creature: &Creature, feet: Place) {
    let is_fiery = creature.species.is(Trait::Fiery);
    let (way, speed) = (
        (feet + Vec3::Y * 1.1).minus(creature.eyes()),
        SHOT_SPEED[usize::from(is_fiery)],
    );
    let seconds = (way.length() / speed).max(0.05);
    let stray = Vec3::from([(); 3].map(|()| stage.table.random.between(-0.05, 0.05))) * speed;
    stage.post(News::Loosed {
        from: creature.eyes(),
        velocity: way / seconds
            + stray
            + Vec3::Y * missiles::GRAVITY * seconds / 2.0 * f32::from(!is_fiery),
        harm: creature.species.nature().strikes,
        by: Hazard::Creature(creature.species),
    });
}

/// Strikes, shoots or explodes if the time has come, and says whether the creature is still there.
pub(super) fn act(stage: &mut Stage<'_>, creature: &mut Creature, around: &Surroundings) -> bool {
    let (goal, wound_up) = (creature.mind.goal, creature.mind.wound_up);
    let Some(person) = creature.quarry(around) else {
        creature.mind.wound_up = wound_up.saturating_sub(2);
        return true;
    };
    let (way, is_ready) = (
        person.feet.minus(creature.place),
        stage.table.tick >= creature.mind.next_blow,
    );
    let range = match goal {
        Goal::Hunt if is_ready && way.y.abs() < 1.7 => {
            (creature.size().x / 2.0 + 1.0) * way.length() / way.xz().length().max(0.01)
        }
        Goal::Shoot if is_ready => SHOT_RANGE[1] + 2.0,
        Goal::Explode => FUSE_RANGE[usize::from(wound_up > 0)],
        _ => 0.0,
    };
    if range == 0.0 || way.length() > range || !creature.sees(stage, person) {
        creature.mind.wound_up = wound_up.saturating_sub(2);
        return true;
    }
    (creature.mind.wound_up, creature.yaw) = (wound_up + 1, yaw_of(way));
    let rest = match goal {
        Goal::Hunt => {
            stage.harm(
                Who::Player(person.seat),
                creature.species.nature().strikes,
                Hazard::Creature(creature.species),
                way,
            );
            BLOW_SECONDS
        }
        Goal::Shoot if wound_up >= ticks(SHOT_SECONDS[0]) => {
            shoot(stage, creature, person.feet);
            SHOT_SECONDS[1]
        }
        Goal::Explode if wound_up >= ticks(TUNING.fuse_seconds) => {
            stage.post(News::Blast(creature.middle()));
            return false;
        }
        _ => return true,
    };
    let mind = &mut creature.mind;
    (mind.wound_up, mind.next_blow, mind.blows) =
        (0, stage.after(rest), mind.blows.wrapping_add(1));
    true
}
