//! A float is cast onto water, dips when a fish bites, and must be pulled in before that ends.

use super::{News, Stage, System};
use crate::grid::block_at;
use crate::keeper::Keeper;
use crate::motion::drift;
use crate::records::{Effect, Float};
use crate::stock::Dropped;
use crate::tables::{Role, TUNING, Yield, finds, ticks};
use glam::{Vec2, Vec3};
use parlor_protocol::{SeatId, TICK_SECONDS, Tick, World};
use parlor_space::Place;
use parlor_voxels::Fluid;
use std::collections::BTreeMap;

/// Metres at which the line comes in by itself.
const LINE: f32 = 28.0;
const GRAVITY: f32 = 12.0;

struct Line {
    place: Place,
    velocity: Vec3,
    /// Once it is on water: when the next fish bites.
    bite: Option<Tick>,
    biting: bool,
}

impl Line {
    fn advance(&mut self, stage: &mut Stage<'_>) {
        let (now, at) = (stage.table.tick, block_at(self.place));
        if stage.block(at).fluid() != Some(Fluid::Water) {
            self.velocity.y -= GRAVITY * TICK_SECONDS;
            if drift(
                stage.level(),
                (&mut self.place, &mut self.velocity),
                Vec2::splat(0.1),
                false,
            )
            .any()
            {
                self.velocity *= Vec3::Y;
            }
            (self.bite, self.biting) = (None, false);
            return;
        }
        let is_deep = stage.block(at + glam::IVec3::Y).fluid().is_some();
        self.place = crate::grid::corner(at)
            + (self.place.minus(crate::grid::corner(at))).with_y(0.86 + f32::from(is_deep));
        let is_over = |bite: Tick| now.0 > bite.0 + ticks(TUNING.bite_seconds);
        if self.bite.is_none() || self.bite == Some(now) {
            stage.show(Effect::Splash, self.place);
        }
        if self.bite.is_none_or(is_over) {
            let seconds = stage
                .table
                .random
                .between(TUNING.fish_soonest, TUNING.fish_latest);
            self.bite = Some(stage.after(seconds));
        }
        (self.velocity, self.biting) = (Vec3::ZERO, self.bite.is_some_and(|bite| now >= bite));
    }
}

#[derive(Default)]
pub(super) struct Fishing(BTreeMap<SeatId, Line>);

impl System for Fishing {
    fn hear(&mut self, stage: &mut Stage<'_>, news: &News) {
        match *news {
            News::Cast(seat, place, velocity) => drop(self.0.insert(
                seat,
                Line {
                    place,
                    velocity,
                    bite: None,
                    biting: false,
                },
            )),
            News::Reeled(seat) => {
                if let Some(line) = self.0.remove(&seat).filter(|line| line.biting)
                    && let Some(eyes) = stage.body(seat).map(|body| body.eyes())
                {
                    let catch = Yield::roll(finds("catch"), &mut stage.table.random);
                    catch.into_iter().take(1).for_each(|stack| {
                        stage.post(News::Spill(Dropped {
                            delay: 10,
                            ..Dropped::at(
                                eyes + line.place.minus(eyes).clamp_length_max(0.7),
                                stack,
                            )
                        }))
                    });
                    stage.show(Effect::Splash, line.place);
                    stage.wear(seat, None);
                }
            }
            _ => {}
        }
    }

    fn tick(&mut self, stage: &mut Stage<'_>) {
        self.0.retain(|seat, line| {
            line.advance(stage);
            let is_near = stage
                .body(*seat)
                .is_some_and(|body| !body.dead && body.feet().minus(line.place).length() < LINE);
            is_near && stage.held(*seat).role() == Role::Rod
        });
    }

    fn publish(&self, _: &Keeper, world: &mut World) {
        for (seat, &Line { place, biting, .. }) in &self.0 {
            world.put_at(
                seat.0.into(),
                Some(*seat),
                Some(place),
                &Float { place, biting },
            );
        }
    }

    fn forget(&mut self, seat: SeatId) {
        self.0.remove(&seat);
    }
}
