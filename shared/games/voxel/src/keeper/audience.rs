//! Which tracts each client is sent: the nearest first, and no faster than a home link takes them.

use crate::Voxel;
use crate::grid::{Tract, block_at};
use parlor_play::Table;
use parlor_protocol::SeatId;
use parlor_space::Place;
use std::collections::{BTreeMap, BTreeSet};

/// Chunks whose edits a client gets unless it asks, and at most.
const USUAL_RANGE: u8 = 8;
const WIDEST_RANGE: u8 = 28;
/// Metres from a portal within which a client gets the edits around its far end.
const PORTAL_RANGE: f32 = 64.0;
/// Bytes of tracts that a client is sent in a tick, on average: 4 Mbit/s.
const BYTES_A_TICK: usize = 16 << 10;
/// What a tract costs at least, so that at most 16 go in a tick.
const LEAST_BYTES: usize = BYTES_A_TICK / 16;

#[derive(Default)]
struct Listener {
    range: Option<u8>,
    /// The tracts that it looks out from, each with its reach in blocks.
    lookouts: Vec<(Tract, i32)>,
    sent: BTreeSet<Tract>,
    /// Nearest first.
    unsent: Vec<Tract>,
    /// Bytes that were sent ahead of time.
    debt: usize,
}

#[derive(Default)]
pub(super) struct Audience(BTreeMap<SeatId, Listener>);

impl Audience {
    pub(super) fn set_range(&mut self, seat: SeatId, chunks: u8) {
        self.0.entry(seat).or_default().range = Some(chunks.clamp(1, WIDEST_RANGE));
    }

    pub(super) fn forget(&mut self, table: &mut Table<Voxel>, seat: SeatId) {
        for tract in self.0.remove(&seat).unwrap_or_default().sent {
            table.regions.unsubscribe(seat, tract.region());
        }
    }

    pub(super) fn wanted(&self) -> BTreeSet<Tract> {
        let listeners = self.0.values();
        let tracts = listeners.flat_map(|listener| listener.sent.iter().chain(&listener.unsent));
        tracts.copied().collect()
    }

    /// Subscribes and unsubscribes, and returns the tracts that should be read next.
    pub(super) fn serve(&mut self, table: &mut Table<Voxel>) -> Vec<Tract> {
        let present = table
            .players
            .iter()
            .filter(|(_, player)| !player.body.waiting);
        let places = present.map(|(seat, player)| (*seat, player.body.rig.origin));
        let places = places.chain(table.watchers.iter().map(|(seat, place)| (*seat, *place)));
        let places = BTreeMap::from_iter(places);
        // A watcher leaves without a word.
        (self.0).retain(|seat, _| places.contains_key(seat) || table.players.contains_key(seat));
        let mut missing = Vec::new();
        for (seat, place) in places {
            let listener = self.0.entry(seat).or_default();
            listener.look_from(table, seat, place);
            listener.debt = listener.debt.saturating_sub(BYTES_A_TICK);
            let mut rank = 0;
            listener.unsent.retain(|tract| {
                rank += 1;
                if listener.debt >= BYTES_A_TICK || rank > 16 {
                    return true;
                }
                if table.level.tract(*tract).is_none() {
                    missing.push((rank, *tract));
                    return true;
                }
                listener.debt += table.regions.get(tract.region()).len().max(LEAST_BYTES);
                table.regions.subscribe(seat, tract.region());
                listener.sent.insert(*tract);
                false
            });
        }
        missing.sort();
        missing.into_iter().map(|(_, tract)| tract).collect()
    }
}

impl Listener {
    fn look_from(&mut self, table: &mut Table<Voxel>, seat: SeatId, place: Place) {
        // Only a watcher's camera can be anywhere at all.
        let far = glam::IVec3::splat(1 << 30);
        let tract_at = |place| Tract::of(block_at(place).clamp(-far, far));
        // One chunk more, since light comes from beyond what is drawn.
        let reach = (i32::from(self.range.unwrap_or(USUAL_RANGE)) + 1) * 16;
        let passages = table.level.openings().iter().map(|opening| opening.passage);
        let near = passages.filter(|passage| place.minus(passage.from).length() < PORTAL_RANGE);
        let mut lookouts = vec![(tract_at(place), reach)];
        lookouts.extend(near.map(|passage| (tract_at(passage.to), 1)));
        if lookouts == self.lookouts {
            return;
        }
        self.lookouts = lookouts;

        // What was sent stays for a tract's width more, or pacing over an edge would resend it.
        self.sent.retain(|tract| {
            let stays = (self.lookouts.iter()).any(|(from, reach)| {
                from.gap_squared(*tract) < i64::from(reach + Tract::SIDE).pow(2)
            });
            if !stays {
                table.regions.unsubscribe(seat, tract.region());
            }
            stays
        });
        let mut ranks = BTreeMap::new();
        for &(from, reach) in &self.lookouts {
            let most = reach / Tract::SIDE + 1;
            for (x, z) in (-most..=most).flat_map(|x| (-most..=most).map(move |z| (x, z))) {
                let tract = Tract(from.0 + x, from.1 + z);
                if from.gap_squared(tract) < i64::from(reach).pow(2) && !self.sent.contains(&tract)
                {
                    let rank = ranks.entry(tract).or_insert(i32::MAX);
                    *rank = (x * x + z * z).min(*rank);
                }
            }
        }
        self.unsent = ranks.keys().copied().collect();
        self.unsent.sort_by_key(|tract| ranks[tract]);
    }
}
