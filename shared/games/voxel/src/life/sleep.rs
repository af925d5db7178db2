//! Beds: a player comes back to life at theirs, and the night passes when everyone is in one.

use super::vitals::heat;
use super::{News, Stage, System};
use crate::grid::{Realm, WAYS, middle};
use crate::keeper::start;
use crate::tables::{TUNING, Trait, ticks};
use glam::{IVec3, Vec3};
use parlor_protocol::SeatId;
use parlor_space::Place;
use parlor_voxels::{Block, Shape};
use std::collections::BTreeMap;

/// Metres within which a monster that can see a bed keeps its sleeper awake.
const DANGER: f32 = 8.0;

#[derive(Default)]
pub(super) struct Sleep {
    /// Ticks for which everyone has slept.
    slept: u32,
    /// Those who have come back where their bed was, before its tract has been read.
    unsure: BTreeMap<SeatId, IVec3>,
}

fn put(stage: &mut Stage<'_>, seat: SeatId, place: Place) {
    if let Some(body) = stage.body(seat) {
        body.rig.place(place, body.rig.yaw);
        body.velocity = Vec3::ZERO;
    }
}

fn on_top(bed: IVec3) -> Place {
    middle(bed) + Vec3::Y * 0.07
}

/// Floor to stand on by a bed that has no room above it.
fn beside(stage: &Stage<'_>, bed: IVec3) -> Option<Place> {
    let is_free = |at: IVec3| {
        let block = stage.block(at);
        !block.is_solid() && heat(block, Block::AIR).is_none()
    };
    let other_half = bed + stage.block(bed).partner()?.0;
    let mut cells = [bed, other_half]
        .into_iter()
        .flat_map(|half| WAYS[..4].iter().map(move |way| half + way));
    let cell = cells.find(|at| {
        is_free(*at) && is_free(at + IVec3::Y) && stage.block(at - IVec3::Y).is_solid()
    })?;
    (!is_free(bed + IVec3::Y) || !is_free(bed + IVec3::Y * 2))
        .then(|| middle(cell) + Vec3::Y * -0.5)
}

fn lie_down(stage: &mut Stage<'_>, seat: SeatId, bed: IVec3) -> Option<&'static str> {
    stage.survivor(seat)?.bed = Some(bed.into());
    let (level, place) = (stage.level(), on_top(bed));
    let mut monsters = stage
        .keeper
        .stock
        .creatures
        .values()
        .filter(|it| it.species.is(Trait::Monster));
    let sees = |from: Place| {
        place.minus(from).length() < DANGER && level.obstacle(from, place.minus(from)).is_none()
    };
    if stage.is_day() || Realm::of(bed.y) == Realm::Under {
        return Some(
            "You will come back to life here. At night, on the surface, you can sleep in a bed.",
        );
    } else if monsters.any(|monster| sees(monster.eyes())) {
        return Some("You will come back to life here. A monster is too near for sleep.");
    }
    stage.body(seat)?.sleeping = true;
    None
}

impl System for Sleep {
    fn hear(&mut self, stage: &mut Stage<'_>, news: &News) {
        match *news {
            News::Worked(seat, at, block) if block.kind().shape == Shape::Bed => {
                lie_down(stage, seat, at)
                    .into_iter()
                    .for_each(|words| stage.tell(seat, words));
            }
            News::Revived(seat) => {
                let bed = stage
                    .survivor(seat)
                    .and_then(|survivor| survivor.bed)
                    .map(IVec3::from);
                self.unsure.extend(bed.map(|bed| (seat, bed)));
                put(
                    stage,
                    seat,
                    bed.map_or_else(|| start(stage.level()), on_top),
                );
            }
            _ => {}
        }
    }

    fn tick(&mut self, stage: &mut Stage<'_>) {
        let known = self
            .unsure
            .extract_if(.., |_, bed| stage.table.level.knows(*bed));
        for (seat, bed) in Vec::from_iter(known) {
            if stage.block(bed).kind().shape != Shape::Bed {
                stage
                    .survivor(seat)
                    .into_iter()
                    .for_each(|survivor| survivor.bed = None);
                put(stage, seat, start(stage.level()));
                stage.tell(seat, "Your bed is gone.");
            } else if let Some(place) = beside(stage, bed) {
                put(stage, seat, place);
            }
        }
        // Nobody waits for those who are away, or below.
        let is_above = |place: Place| Realm::of(place.metres()[1] as i32) == Realm::Surface;
        let counted = (stage.table.players.values())
            .filter(|it| !it.away && !it.body.waiting && is_above(it.body.feet()));
        let all_sleep = counted
            .map(|player| player.body.sleeping)
            .reduce(|all, one| all && one);
        self.slept = (self.slept + 1) * u32::from(all_sleep == Some(true));
        if self.slept >= ticks(TUNING.sleep_seconds) && !stage.is_day() {
            stage.table.level.clock.skip_night(stage.table.tick);
            stage.keeper.note_header();
        }
        if stage.is_day() {
            (stage.table.players.values_mut()).for_each(|player| player.body.sleeping = false);
        }
    }

    fn forget(&mut self, seat: SeatId) {
        self.unsure.remove(&seat);
    }
}
