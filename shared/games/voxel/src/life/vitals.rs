//! Staying alive: health, hunger, air, heat, armour, death and coming back.

use super::packs::armour;
use super::{Hazard, News, Stage, System, Who};
use crate::Event;
use crate::grid::block_at;
use crate::pack::WORN;
use crate::stock::{FULL, Survivor};
use crate::tables::{TUNING, Trait, ticks};
use glam::{Vec3, Vec3Swizzles};
use parlor_protocol::{SeatId, TICK_RATE, TICK_SECONDS, Tick};
use parlor_voxels::{Block, Fluid};
use std::collections::BTreeMap;

/// Metres a second from which moving is sprinting.
const SPRINTING: f32 = 5.0;
/// Hunger stops at this many half hearts.
const STARVED: u8 = 2;
/// Seconds for which nothing hurts someone who has just come, or come back.
const GRACE_SECONDS: f32 = 3.0;

#[derive(Default)]
struct Pulse {
    /// Food that has been worked off, below one point.
    spent: f32,
    /// Until this tick, only harm beyond this much counts.
    mercy: (Tick, f32),
    revives: Option<Tick>,
}

#[derive(Default)]
pub(super) struct Vitals(BTreeMap<SeatId, Pulse>);

/// The heat in a block for something that stands in it, and how much it hurts.
pub(super) fn heat(within: Block, below: Block) -> Option<(Hazard, f32)> {
    match within.fluid() {
        Some(Fluid::Lava) => Some((Hazard::Lava, TUNING.lava)),
        None if within == Block::FIRE => Some((Hazard::Fire, TUNING.fire)),
        None if below == Block::MAGMA => Some((Hazard::Burning, TUNING.fire)),
        _ => None,
    }
}

fn epitaph(by: Hazard) -> String {
    match by {
        Hazard::Fall => "fell too far".to_owned(),
        Hazard::Drowning => "drowned".to_owned(),
        Hazard::Hunger => "starved".to_owned(),
        Hazard::Lava => "sank into lava".to_owned(),
        Hazard::Fire | Hazard::Burning => "burnt".to_owned(),
        Hazard::Blast | Hazard::Player(_) => "stood too near a blast".to_owned(),
        Hazard::Creature(species) => format!("lost to the {}", species.nature().name),
    }
}

impl Vitals {
    fn hurt(&mut self, stage: &mut Stage<'_>, seat: SeatId, amount: f32, by: Hazard) -> Option<()> {
        let (now, until) = (stage.table.tick, stage.after(TUNING.mercy_seconds));
        let is_exposed =
            stage.level().plan.survival?.damage && !stage.table.players.get(&seat)?.away;
        let (pulse, survivor) = (self.0.get_mut(&seat)?, stage.survivor(seat)?);
        let beyond = amount - pulse.mercy.1 * f32::from(now < pulse.mercy.0);
        if !is_exposed || survivor.health == 0 || beyond < 0.5 {
            return None;
        }
        pulse.mercy = (until, amount);
        let is_blow = !matches!(
            by,
            Hazard::Fall | Hazard::Drowning | Hazard::Hunger | Hazard::Burning
        );
        let spared = f32::from(armour(survivor) * u8::from(is_blow)) * TUNING.armour_point;
        survivor.health =
            (survivor.health).saturating_sub((beyond * (1.0 - spared)).round().max(1.0) as u8);
        if matches!(by, Hazard::Lava | Hazard::Fire)
            || matches!(by, Hazard::Creature(it) if it.is(Trait::Fiery))
        {
            survivor.burning = ticks(TUNING.burning_seconds);
        }
        let is_dead = survivor.health == 0;
        WORN.filter(|_| is_blow)
            .for_each(|slot| stage.wear(seat, Some(slot)));
        let body = stage.body(seat)?;
        (body.hurts, body.sleeping, body.dead) = (body.hurts.wrapping_add(1), false, is_dead);
        if is_dead {
            let (place, survivor) = (body.feet() + Vec3::Y, stage.survivor(seat)?);
            let stacks = Vec::from_iter(survivor.slots.iter_mut().filter_map(Option::take));
            stage.scatter(place, stacks);
            stage.table.announce(&Event::Died(seat, epitaph(by)));
        }
        Some(())
    }

    fn live(&mut self, stage: &mut Stage<'_>, seat: SeatId) -> Option<()> {
        let (player, hardships) = (
            stage.table.players.get(&seat)?,
            stage.level().plan.survival?,
        );
        let (feet, speed, is_away) = (
            player.body.feet(),
            player.body.velocity.xz().length(),
            player.away,
        );
        let [below, within, head] =
            [-0.1, 0.2, 1.5].map(|up| stage.block(block_at(feet + Vec3::Y * up)));
        let below = if player.body.sneaking {
            Block::AIR
        } else {
            below
        };
        let (now, turn) = (stage.table.tick, u32::from(seat.0));
        let [is_second, mends] =
            [TICK_RATE, ticks(TUNING.mending_seconds)].map(|ticks| stage.every(ticks, turn));
        let (grace, revives) = (
            (stage.after(GRACE_SECONDS), f32::MAX),
            stage.after(TUNING.respawn_seconds),
        );
        let is_known = stage.level().knows(block_at(feet));
        let pulse = self.0.entry(seat).or_insert(Pulse {
            mercy: grace,
            ..Pulse::default()
        });
        let survivor = stage.survivor(seat)?;
        if survivor.health == 0 {
            if now >= *pulse.revives.get_or_insert(revives) {
                *survivor = Survivor {
                    bed: survivor.bed,
                    slots: std::mem::take(&mut survivor.slots),
                    ..Survivor::default()
                };
                *pulse = Pulse {
                    mercy: grace,
                    ..Pulse::default()
                };
                stage.post(News::Revived(seat));
            }
            return None;
        } else if is_away || !is_known {
            return None;
        }

        let mut harms = Vec::from_iter(heat(within, below));
        survivor.burning =
            survivor.burning.saturating_sub(1) * u32::from(within.fluid() != Some(Fluid::Water));
        survivor.air = match head.fluid() {
            Some(_) => survivor.air.saturating_sub(1),
            None => survivor
                .air
                .saturating_add(5)
                .min(ticks(TUNING.air_seconds)),
        };
        let ills = [
            (
                is_second && survivor.burning > 0,
                Hazard::Burning,
                TUNING.fire,
            ),
            (
                is_second && survivor.air == 0,
                Hazard::Drowning,
                TUNING.drowning,
            ),
            (
                mends && survivor.food == 0 && survivor.health > STARVED,
                Hazard::Hunger,
                1.0,
            ),
        ];
        harms.extend(
            ills.into_iter()
                .filter(|ill| ill.0)
                .map(|(_, by, amount)| (by, amount)),
        );

        if mends && f32::from(survivor.food) >= TUNING.food_to_heal && survivor.health < FULL {
            survivor.health += 1;
            pulse.spent += TUNING.food_a_healing;
        }
        let sprinted = speed * f32::from(speed > SPRINTING) * TUNING.food_a_sprinted_block;
        pulse.spent += (TUNING.food_a_minute / 60.0 + sprinted) * TICK_SECONDS;
        if pulse.spent >= 1.0 {
            pulse.spent -= 1.0;
            survivor.food = survivor.food.saturating_sub(hardships.hunger.into());
        }
        for (by, amount) in harms {
            self.hurt(stage, seat, amount, by);
        }
        Some(())
    }
}

impl System for Vitals {
    fn hear(&mut self, stage: &mut Stage<'_>, news: &News) {
        match *news {
            News::Harm {
                to: Who::Player(seat),
                amount,
                by,
                ..
            } => drop(self.hurt(stage, seat, amount, by)),
            News::Effort(seat, food) => {
                self.0.entry(seat).and_modify(|pulse| pulse.spent += food);
            }
            _ => {}
        }
    }

    fn tick(&mut self, stage: &mut Stage<'_>) {
        for seat in Vec::from_iter(stage.keeper.stock.survivors.keys().copied()) {
            self.live(stage, seat);
        }
    }

    fn forget(&mut self, seat: SeatId) {
        self.0.remove(&seat);
    }
}
