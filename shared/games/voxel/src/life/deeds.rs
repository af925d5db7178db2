//! What a player does with what they hold and carry: the room's checks, and the news that results.

use super::{Hazard, News, Stage, Who, farming, is_workable};
use crate::command::{Command, Throw};
use crate::grid::{Tract, is_changeable, middle};
use crate::item::{Item, Slot, split};
use crate::pack::{self, CARRIED, OWN};
use crate::records::Effect;
use crate::stock::{Dropped, FULL};
use crate::tables::{RECIPES, Role, TUNING, ToolKind, dig_seconds, ticks};
use glam::{IVec3, Vec3};
use parlor_protocol::{SeatId, TICK_SECONDS, Tick};
use parlor_space::{Place, heading};
use parlor_voxels::{Block, Stuff};

/// The share of a wait that the room holds a player to, and ticks that it forgives besides. A swung
/// tool is quicker than a held button, and commands come unevenly.
const STRICTNESS: f32 = 0.6;
const LENIENCE: u32 = 3;
/// Metres from the eyes to a creature's middle: a client's reach, an arm, and what it runs meanwhile.
const CREATURE_REACH: f32 = 6.0;
const CAST_SPEED: f32 = 15.0;
/// Ticks before what a player throws down can be picked up.
const TOSS_DELAY: u8 = 45;

type Outcome = Result<(), &'static str>;

/// What the room remembers of one player's hand.
#[derive(Default)]
pub(crate) struct Hand {
    /// The block that they have begun to dig, and when.
    begun: Option<(IVec3, Tick)>,
    drawn: Option<Tick>,
    last_blow: Tick,
    last_meal: Tick,
}

fn has_passed(stage: &Stage<'_>, since: Tick, seconds: f32) -> bool {
    stage.table.tick.0 - since.0 + LENIENCE >= ticks(seconds * STRICTNESS)
}

/// Works on a player's slots together with those of what they have open.
fn rearrange(
    stage: &mut Stage<'_>,
    seat: SeatId,
    work: impl FnOnce(&mut [Slot]) -> Outcome,
) -> Outcome {
    let stock = &mut stage.keeper.stock;
    let survivor = stock.survivors.get_mut(&seat).ok_or("You have no pack.")?;
    let store = stock
        .opened
        .get(&seat)
        .and_then(|at| Some((at, stock.stores.get_mut(at)?)));
    let mut slots = [
        &survivor.slots[..],
        store.as_ref().map_or(&[], |(_, store)| &store.slots),
    ]
    .concat();
    work(&mut slots)?;
    if let Some((at, store)) = store {
        store.slots = slots.split_off(OWN);
        stock.changed.insert(Tract::of((*at).into()));
    }
    survivor.slots = slots;
    Ok(())
}

fn apply(stage: &mut Stage<'_>, seat: SeatId, at: IVec3) -> Outcome {
    let (block, held) = (stage.block(at), stage.held(seat));
    let is_turf = block.kind().stuff == Stuff::Soil && !crate::placing::is_farmland(block);
    match held.role() {
        _ if !is_changeable(at) => {}
        Role::Tool {
            kind: ToolKind::Hoe,
            ..
        } if is_turf && !stage.block(at + IVec3::Y).is_solid() => {
            stage.set(at, Block::FARMLAND);
            stage.wear(seat, None);
        }
        Role::Striker => {
            match block {
                Block::POWDER_KEG => stage.set(at, Block::LIT_POWDER_KEG),
                _ => stage.post(News::Sparked(seat, at)),
            }
            stage.wear(seat, None);
        }
        Role::Bucket if [Block::WATER, Block::LAVA].contains(&block) => {
            stage.exchange(
                seat,
                Item::all()
                    .find(|item| item.leaves() == Some(held) && item.places() == Some(block)),
            );
            stage.set(at, Block::AIR);
        }
        Role::Fertiliser if farming::can_grow(block) => {
            stage.exchange(seat, None);
            stage.post(News::Fertilised(at));
        }
        _ => {}
    }
    Ok(())
}

impl Hand {
    /// Whether a player has dug at a block for long enough.
    pub(crate) fn finish_digging(
        &mut self,
        stage: &mut Stage<'_>,
        seat: SeatId,
        at: IVec3,
    ) -> Outcome {
        let (block, tool) = (stage.block(at), stage.held(seat));
        let seconds = dig_seconds(block, tool).ok_or("That cannot be dug.")?;
        let began = self.begun.take().filter(|(begun, _)| *begun == at);
        if !has_passed(
            stage,
            began.map_or(stage.table.tick, |(_, tick)| tick),
            seconds,
        ) {
            return Err("That takes longer to dig.");
        }
        stage.smash(at, Some(tool));
        stage.post(News::Effort(seat, TUNING.food_a_dug_block));
        if seconds > 0.0 && matches!(tool.role(), Role::Tool { .. }) {
            stage.wear(seat, None);
        }
        Ok(())
    }

    /// The way to a creature, if it is within reach and in sight.
    fn reach(stage: &Stage<'_>, eyes: Place, number: u32) -> Option<Vec3> {
        let creature = stage.keeper.stock.creatures.get(&number)?;
        let ways = [creature.middle(), creature.eyes()].map(|place| place.minus(eyes));
        ways.into_iter().find(|way| {
            way.length() < CREATURE_REACH && stage.level().obstacle(eyes, *way).is_none()
        })
    }

    fn loose(&mut self, stage: &mut Stage<'_>, seat: SeatId, eyes: Place, throw: Throw) -> Outcome {
        let drawn = (stage.table.tick.0 + LENIENCE
            - self.drawn.take().ok_or("The bow is not drawn.")?.0) as f32;
        let force = throw
            .force()
            .clamp_length_max(drawn * TICK_SECONDS / TUNING.draw_seconds / STRICTNESS.powi(2));
        rearrange(stage, seat, |slots| {
            let mut quiver = slots[CARRIED]
                .iter_mut()
                .filter(|slot| slot.is_some_and(|it| it.item.name() == "arrow"));
            quiver
                .next()
                .and_then(|slot| split(slot, 1))
                .map(drop)
                .ok_or("You have no arrows.")
        })?;
        stage.post(News::Loosed {
            from: throw.start(stage.level(), eyes),
            velocity: force * TUNING.arrow_speed,
            harm: (force.length_squared() * TUNING.arrow_harm).max(1.0),
            by: Hazard::Player(seat),
        });
        stage.wear(seat, None);
        Ok(())
    }

    /// The command's block, if it has one, is within reach and can be changed.
    pub(crate) fn carry_out(
        &mut self,
        stage: &mut Stage<'_>,
        seat: SeatId,
        command: Command,
    ) -> Outcome {
        let (now, held) = (stage.table.tick, stage.held(seat));
        let body = stage.body(seat).ok_or("You have no body.")?;
        let (eyes, ahead) = (body.eyes(), heading(body.rig.yaw));
        match (command, held.role()) {
            (Command::Begin(at), _) => self.begun = Some((at.into(), now)),
            (Command::Use(at), _) if is_workable(stage.block(at.into()), stage.is_survival()) => {
                stage.post(News::Worked(seat, at.into(), stage.block(at.into())));
            }
            (Command::Apply(at), _) => apply(stage, seat, at.into())?,
            (Command::Hit(number), role)
                if has_passed(stage, self.last_blow, TUNING.blow_seconds) =>
            {
                if let Some(way) = Self::reach(stage, eyes, number) {
                    self.last_blow = now;
                    stage.harm(
                        Who::Creature(number),
                        held.damage().into(),
                        Hazard::Player(seat),
                        way.normalize_or_zero(),
                    );
                    if matches!(role, Role::Tool { .. }) {
                        stage.wear(seat, None);
                    }
                }
            }
            (Command::Offer(number), _) if Self::reach(stage, eyes, number).is_some() => {
                stage.post(News::Offered(seat, number))
            }
            (Command::Eat, Role::Food(points))
                if has_passed(stage, self.last_meal, TUNING.eating_seconds) =>
            {
                let survivor = stage
                    .survivor(seat)
                    .filter(|it| it.food < FULL)
                    .ok_or("You are not hungry.")?;
                (survivor.food, self.last_meal) = ((survivor.food + points).min(FULL), now);
                stage.exchange(seat, held.leaves());
                stage.show(Effect::Ate(seat), eyes);
            }
            (Command::Draw(drawing), _) => self.drawn = drawing.then_some(now),
            (Command::Loose(throw), Role::Bow) => self.loose(stage, seat, eyes, throw)?,
            (Command::Cast(throw), Role::Rod) => stage.post(News::Cast(
                seat,
                throw.start(stage.level(), eyes),
                throw.force() * CAST_SPEED,
            )),
            (Command::Reel, _) => stage.post(News::Reeled(seat)),
            (Command::Move(ends, count), _) => rearrange(stage, seat, |slots| {
                pack::shift(slots, ends.map(usize::from), count)
            })?,
            (Command::Send(slot), _) => {
                rearrange(stage, seat, |slots| pack::send(slots, slot.into()))?
            }
            (Command::Toss { slot, count }, _) => {
                let mut taken = None;
                rearrange(stage, seat, |slots| {
                    taken = slots
                        .get_mut(usize::from(slot))
                        .and_then(|slot| split(slot, count));
                    Ok(())
                })?;
                let thrown = |stack| Dropped {
                    velocity: ahead * 6.0 + Vec3::Y * 1.5,
                    delay: TOSS_DELAY,
                    ..Dropped::at(eyes + Vec3::Y * -0.4, stack)
                };
                taken
                    .into_iter()
                    .for_each(|stack| stage.post(News::Spill(thrown(stack))));
            }
            (Command::Craft(number), _) => {
                let recipe = RECIPES
                    .get(usize::from(number))
                    .ok_or("There is no such recipe.")?;
                let has_bench = stage
                    .level()
                    .has_bench_near(eyes + Vec3::Y * (0.1 - crate::builder::EYES));
                rearrange(stage, seat, |slots| {
                    let after = pack::craft(&slots[CARRIED], recipe, has_bench)?;
                    slots[CARRIED].copy_from_slice(&after);
                    Ok(())
                })?;
                stage.show(Effect::Made(seat), middle(crate::grid::block_at(eyes)));
            }
            (Command::Shut, _) => drop(stage.keeper.stock.opened.remove(&seat)),
            _ => {}
        }
        Ok(())
    }
}
