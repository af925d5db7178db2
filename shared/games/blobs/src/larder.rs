//! Grows pellets back, and keeps each client told of the tiles around them.

use crate::level::point;
use crate::pellets::{TILE, TILES, middle_of};
use crate::{Blobs, fame};
use glam::Vec2;
use parlor_play::Table;
use parlor_protocol::{RegionKey, SeatId, Splice, TICK_RATE};

/// Ticks between reports of a tile. A view hides what its blobs cover, so nobody sees the wait.
const REPORT_TICKS: u32 = 6;
/// The chance in each second that an eaten pellet grows back.
const REGROWTH: f32 = 0.05;
/// Units beyond sight within which a tile is sent: over a second of swimming.
const AHEAD: f32 = 200.0;
/// Units further out at which it is dropped, so that weaving does not ask for it again and again.
const BEHIND: f32 = 160.0;
/// Units that a watcher's free camera sees.
pub(crate) const WATCHING_SIGHT: f32 = 900.0;

pub(crate) fn restock(table: &mut Table<Blobs>) {
    table.level.pellets.tiles = [u64::MAX; TILES];
    report(table);
}

/// A watcher looks at the `leader` or through their free camera, and is sent what both show.
pub(crate) fn advance(table: &mut Table<Blobs>, leader: Option<SeatId>) {
    let now = table.tick.0;
    if now.is_multiple_of(TICK_RATE) {
        regrow(table);
    }
    if now.is_multiple_of(REPORT_TICKS) {
        report(table);
    }
    let due = |seat: &&SeatId| u32::from(seat.0) % REPORT_TICKS == now % REPORT_TICKS;
    let seats = table.players.keys().chain(table.watchers.keys());
    for seat in Vec::from_iter(seats.filter(due).copied()) {
        let camera = table.watchers.get(&seat);
        let followed = camera.map_or(Some(seat), |_| leader);
        let blob = followed.and_then(|seat| table.players.get(&seat));
        let sights = [
            blob.map(|player| (player.body.centre(), player.body.sight())),
            camera.map(|place| (table.level.confine(point(*place), 0.0), WATCHING_SIGHT)),
        ];
        subscribe(table, seat, &Vec::from_iter(sights.into_iter().flatten()));
    }
}

/// Has a person sent the hall of fame, and the tiles in or near circles of sight, and no others.
pub(crate) fn subscribe(table: &mut Table<Blobs>, seat: SeatId, sights: &[(Vec2, f32)]) {
    if table.guests.get(&seat).is_some_and(|guest| guest.bot) {
        return;
    }
    table.regions.subscribe(seat, fame::REGION);
    for tile in 0..TILES {
        let middle = middle_of(tile);
        let gaps = sights.iter().map(|(centre, sight)| {
            let way = ((middle - *centre).abs() - TILE / 2.0).max(Vec2::ZERO);
            way.length() - sight
        });
        let gap = gaps.fold(f32::INFINITY, f32::min);
        if gap > AHEAD + BEHIND || !table.level.holds(middle) {
            table.regions.unsubscribe(seat, tile as RegionKey);
        } else if gap < AHEAD {
            table.regions.subscribe(seat, tile as RegionKey);
        }
    }
}

fn regrow(table: &mut Table<Blobs>) {
    for tile in &mut table.level.pellets.tiles {
        for bit in 0..64 {
            if *tile >> bit & 1 == 0 && table.random.chance(REGROWTH) {
                *tile |= 1 << bit;
            }
        }
    }
}

/// Brings each tile's region up to date, with one change that spans the bytes that differ.
fn report(table: &mut Table<Blobs>) {
    for (key, tile) in (0..).zip(table.level.pellets.tiles) {
        let (held, bytes) = (table.regions.get(key), tile.to_le_bytes());
        let differs = |index: &usize| held.get(*index) != Some(&bytes[*index]);
        let (Some(first), Some(last)) = ((0..8).find(differs), (0..8).rfind(differs)) else {
            continue;
        };
        let splice = Splice {
            at: first as u32,
            remove: (held.len().min(last + 1) - first) as u32,
            insert: bytes[first..=last].to_vec(),
        };
        let changed = table.regions.change(key, splice);
        changed.expect("a tile's region is empty or eight bytes long");
    }
}
