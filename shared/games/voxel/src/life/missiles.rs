//! Arrows and balls of fire. A player's hurt creatures, and a creature's hurt players.

use super::{Hazard, News, Stage, System, Who};
use crate::builder::{HALF_WIDTH, HEIGHT};
use crate::grid::block_at;
use crate::item::{Item, Stack};
use crate::keeper::Keeper;
use crate::motion::pierce;
use crate::records::{Effect, Shaft};
use crate::stock::Dropped;
use crate::tables::Trait;
use glam::{Vec2, Vec3};
use parlor_protocol::{TICK_RATE, TICK_SECONDS, World};
use parlor_space::Place;

/// Metres a second squared, for an arrow.
pub(super) const GRAVITY: f32 = 14.0;
const LONGEST_FLIGHT: u32 = 8 * TICK_RATE;

struct Missile {
    number: u32,
    place: Place,
    velocity: Vec3,
    harm: f32,
    by: Hazard,
    age: u32,
}

impl Missile {
    fn is_fiery(&self) -> bool {
        matches!(self.by, Hazard::Creature(species) if species.is(Trait::Fiery))
    }

    /// A player's can be picked up again.
    fn remains(&self) -> Option<Dropped> {
        let arrow = Item::named("arrow").filter(|_| matches!(self.by, Hazard::Player(_)));
        Some(Dropped::at(self.place, Stack::of(arrow?, 1)))
    }

    /// Says whether it is still in flight.
    fn fly(&mut self, stage: &mut Stage<'_>) -> bool {
        self.velocity.y -= GRAVITY * TICK_SECONDS * f32::from(!self.is_fiery());
        if stage.block(block_at(self.place)).fluid().is_some() {
            self.velocity *= 0.7;
        }
        let (from, way) = (self.place, self.velocity * TICK_SECONDS);
        let wall = stage.level().obstacle(from, way);
        let targets = match self.by {
            Hazard::Player(_) => Vec::from_iter(
                stage
                    .keeper
                    .stock
                    .creatures
                    .iter()
                    .filter(|(_, it)| it.place.minus(from).length() < 4.0)
                    .map(|(number, it)| (Who::Creature(*number), it.place, it.size() + 0.25)),
            ),
            _ => Vec::from_iter(stage.living().map(|(seat, body)| {
                (
                    Who::Player(seat),
                    body.feet(),
                    Vec2::new(2.0 * HALF_WIDTH, HEIGHT),
                )
            })),
        };
        let met = targets.into_iter().filter_map(|(who, feet, size)| {
            Some((who, pierce(from, way.normalize_or_zero(), feet, size)?))
        });
        let first = met
            .filter(|(_, metres)| *metres <= wall.unwrap_or(way.length()))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        self.age += 1;
        let is_lost = self.age > LONGEST_FLIGHT || !stage.is_open(block_at(from + way));
        if let Some((who, _)) = first {
            stage.harm(who, self.harm, self.by, way.normalize_or_zero() * 0.6);
        } else if wall.is_some() || is_lost {
            self.place = from + way.clamp_length_max((wall.unwrap_or(0.0) - 0.15).max(0.0));
            stage.show(Effect::Thud, self.place);
            self.remains()
                .into_iter()
                .for_each(|arrow| stage.post(News::Spill(arrow)));
        } else {
            self.place = from + way;
            return true;
        }
        false
    }
}

#[derive(Default)]
pub(super) struct Missiles(Vec<Missile>);

impl Missiles {
    fn note_arrows(&self, stage: &mut Stage<'_>) {
        stage.keeper.stock.airborne = self.0.iter().filter_map(Missile::remains).collect();
    }
}

impl System for Missiles {
    fn hear(&mut self, stage: &mut Stage<'_>, news: &News) {
        if let News::Loosed {
            from: place,
            velocity,
            harm,
            by,
        } = *news
        {
            let number = stage.keeper.stock.number();
            self.0.push(Missile {
                number,
                place,
                velocity,
                harm,
                by,
                age: 0,
            });
            stage.show(Effect::Twang, place);
            self.note_arrows(stage);
        }
    }

    fn tick(&mut self, stage: &mut Stage<'_>) {
        self.0.retain_mut(|missile| missile.fly(stage));
        self.note_arrows(stage);
    }

    fn publish(&self, _: &Keeper, world: &mut World) {
        for missile in &self.0 {
            let shaft = Shaft {
                fiery: missile.is_fiery(),
                place: missile.place,
                velocity: missile.velocity,
            };
            world.put_at(missile.number, None, Some(missile.place), &shaft);
        }
    }
}
