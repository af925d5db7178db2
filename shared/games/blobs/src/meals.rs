//! Who eats what in a tick: pellets, crumbs and each other.

use crate::Blobs;
use crate::blob::{Blob, covers, outweighs};
use crate::crowd::Sighting;
use crate::crumbs::Crumbs;
use parlor_play::{Player, Table};
use parlor_protocol::{SeatId, TICK_RATE, TICK_SECONDS};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Ticks for which a crumb passes through the blob that threw it.
const THROWER_TICKS: u32 = 12;
/// Mass beyond this wastes away by a hundredth a second, so that a lead has to be defended.
pub(crate) const WASTING_MASS: u32 = 1000;

/// What everyone is told when a player's last cell is eaten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Eaten {
    pub(crate) victim: SeatId,
    pub(crate) eater: SeatId,
}

type Players = BTreeMap<SeatId, Player<Blob>>;

/// Feeds the crowd that the level has just surveyed.
pub(crate) fn serve(table: &mut Table<Blobs>, crumbs: &mut Crumbs) {
    graze(table);
    pick_up(table, crumbs);
    for eaten in hunt(table) {
        table.announce(&eaten);
    }
    for Player { body, away, .. } in table.players.values_mut() {
        if table.tick.0.is_multiple_of(TICK_RATE)
            && !*away
            && let Some((slot, _)) = body.heaviest()
        {
            body.cells[slot].mass -= body.mass().saturating_sub(WASTING_MASS) / 100;
        }
        body.recentre();
    }
}

fn feed(players: &mut Players, cell: &Sighting, mass: u32) {
    if let Some(player) = players.get_mut(&cell.seat) {
        player.body.cells[cell.slot].mass += mass;
    }
}

fn graze(table: &mut Table<Blobs>) {
    let level = &mut table.level;
    let half = level.half();
    for cell in level.crowd.cells() {
        if !table.players[&cell.seat].away {
            let sites = level.pellets.sites(cell.at, cell.radius);
            let on_field = sites.filter(|site| site.at.abs().max_element() < half);
            let eaten = on_field.filter(|site| level.pellets.take(*site)).count();
            feed(&mut table.players, cell, eaten as u32);
        }
    }
}

fn pick_up(table: &mut Table<Blobs>, crumbs: &mut Crumbs) {
    let level = &table.level;
    crumbs.lying.retain(|(_, crumb)| {
        let age = table.tick.since(crumb.thrown);
        let at = crumb.throw.after(age as f32 * TICK_SECONDS, level);
        let able = level.crowd.around(at, 0.0).filter(|cell| {
            !table.players[&cell.seat].away && (cell.seat != crumb.seat || age > THROWER_TICKS)
        });
        let eater = able.max_by_key(|cell| cell.mass);
        eater
            .inspect(|cell| feed(&mut table.players, cell, crumb.mass))
            .is_none()
    });
}

/// The heaviest eat first, so a cell that two cover goes to one, and an eaten cell eats nothing.
fn hunt(table: &mut Table<Blobs>) -> Vec<Eaten> {
    let (crowd, players) = (&table.level.crowd, &mut table.players);
    let mut eaters: Vec<_> = crowd.cells().iter().filter(|cell| !cell.guarded).collect();
    eaters.sort_by_key(|cell| std::cmp::Reverse(cell.mass));
    let lives =
        |players: &Players, cell: &Sighting| players[&cell.seat].body.cells[cell.slot].mass > 0;
    let mut news = Vec::new();
    for eater in eaters {
        for prey in crowd.within(eater.at, eater.radius) {
            if prey.seat != eater.seat
                && !prey.guarded
                && outweighs(eater.mass, prey.mass)
                && covers(eater.radius, prey.radius, eater.at.distance(prey.at))
                && lives(players, eater)
                && lives(players, prey)
                && let Some(victim) = players.get_mut(&prey.seat)
            {
                let meal = victim.body.remove(prey.slot);
                if victim.body.mass() == 0 {
                    let (victim, eater) = (prey.seat, eater.seat);
                    news.push(Eaten { victim, eater });
                }
                feed(players, eater, meal.mass);
            }
        }
    }
    news
}
