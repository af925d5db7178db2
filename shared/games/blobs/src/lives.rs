//! Coming in, coming back after being eaten, and the guard on those who are new or away.

use crate::blob::{Blob, outweighs};
use crate::level::place;
use crate::{Blobs, larder};
use glam::Vec2;
use parlor_play::Table;
use parlor_protocol::{SeatId, TICK_RATE, Tick};
use std::collections::BTreeMap;

/// Ticks from being eaten to coming back: time to see who did it.
pub(crate) const OUT_TICKS: u32 = 2 * TICK_RATE;
/// Ticks of guard after coming in, or back from being away.
pub(crate) const GUARD_TICKS: u32 = 3 * TICK_RATE;
/// Units from any danger that are enough for a new blob, and points that are tried for them.
const CLEARANCE: f32 = 500.0;
const TRIES: usize = 12;

#[derive(Clone, Copy)]
struct Life {
    guarded_until: Tick,
    returns: Option<Tick>,
}

#[derive(Default)]
pub(crate) struct Lives(BTreeMap<SeatId, Life>);

impl Lives {
    /// A new, small blob in place of `old`, somewhere safe and away from where that was.
    pub(crate) fn begin(&mut self, table: &mut Table<Blobs>, seat: SeatId, old: Blob) -> Blob {
        self.guard(seat, table.tick);
        let mut blob = Blob {
            rig: old.rig,
            splitting: old.splitting,
            guarded: true,
            rank: old.rank,
            ..Blob::default()
        };
        blob.cells[0].mass = table.level.start_mass;
        blob.rig.place(place(free_point(table, old.centre())), 0.0);
        larder::subscribe(table, seat, &[(blob.centre(), blob.sight())]);
        blob
    }

    /// Starts a life, with its guard.
    pub(crate) fn guard(&mut self, seat: SeatId, now: Tick) {
        let life = Life {
            guarded_until: now.after(GUARD_TICKS),
            returns: None,
        };
        self.0.insert(seat, life);
    }

    pub(crate) fn begin_all(&mut self, table: &mut Table<Blobs>) {
        for seat in Vec::from_iter(table.players.keys().copied()) {
            self.begin_again(table, seat);
        }
    }

    pub(crate) fn begin_again(&mut self, table: &mut Table<Blobs>, seat: SeatId) {
        let blob = self.begin(table, seat, table.players[&seat].body.clone());
        if let Some(player) = table.players.get_mut(&seat) {
            player.body = blob;
        }
    }

    pub(crate) fn forget(&mut self, seat: SeatId) {
        self.0.remove(&seat);
    }

    pub(crate) fn advance(&mut self, table: &mut Table<Blobs>) {
        let now = table.tick;
        let mut due = Vec::new();
        for (seat, player) in &mut table.players {
            let Some(life) = self.0.get_mut(seat) else {
                continue;
            };
            if player.away {
                life.guarded_until = now.after(GUARD_TICKS);
            }
            player.body.guarded = now < life.guarded_until;
            if player.body.mass() == 0 && *life.returns.get_or_insert(now.after(OUT_TICKS)) <= now {
                due.push(*seat);
            }
        }
        for seat in due {
            self.begin_again(table, seat);
        }
    }
}

fn free_point(table: &mut Table<Blobs>, last: Vec2) -> Vec2 {
    let (level, random) = (&table.level, &mut table.random);
    let room = level.half() - 100.0;
    let tried = (0..TRIES).map(|_| {
        let at = Vec2::new(random.between(-room, room), random.between(-room, room));
        let near = level.crowd.around(at, CLEARANCE);
        let dangers = near.filter(|cell| outweighs(cell.mass, level.start_mass));
        let gaps = dangers.map(|cell| cell.at.distance(at) - cell.radius);
        (gaps.fold(CLEARANCE.min(last.distance(at)), f32::min), at)
    });
    let best = tried.max_by(|a, b| a.0.total_cmp(&b.0));
    best.unwrap_or_default().1
}
