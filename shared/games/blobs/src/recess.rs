//! What a round keeps while its room changes servers: the clock, the field's size, and every cell.

use crate::Blobs;
use crate::blob::{Blob, Cell, LEAST_MASS, MOST_MASS, Recoil};
use crate::level::place;
use crate::lives::Lives;
use crate::pellets::MAX_REACH;
use crate::round::Round;
use glam::Vec2;
use parlor_play::Table;
use serde::{Deserialize, Serialize};

pub(crate) type Bookmark = parlor_play::Bookmark<Clock, Share>;

/// A round that is over is kept as the start of the next.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Clock {
    number: u32,
    /// Ticks until the bell.
    left: u32,
    reach: u8,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Share {
    /// The number of the round that the cells belong to.
    round: u32,
    cells: Vec<Piece>,
}

#[derive(Serialize, Deserialize)]
struct Piece {
    offset: Vec2,
    mass: u32,
    /// Steps until it can merge.
    apart: u16,
}

pub(crate) fn suspend(bookmark: &mut Bookmark, round: &Round, table: &mut Table<Blobs>) {
    let clock = Clock {
        number: round.number.saturating_add(round.over.into()),
        left: match round.over {
            true => table.level.round_ticks,
            false => round.ends.since(table.tick),
        },
        reach: round.reach,
    };
    bookmark.place(table, clock, |_, blob: &Blob| Share {
        round: round.number,
        cells: Vec::from_iter(blob.living().map(|(slot, Cell { offset, mass })| Piece {
            offset,
            mass,
            apart: blob.recoils[slot].apart,
        })),
    });
}

pub(crate) fn resume(
    bookmark: &mut Bookmark,
    (round, lives): (&mut Round, &mut Lives),
    table: &mut Table<Blobs>,
) {
    bookmark.advance(table);
    if let Some(clock) = bookmark.poll_round() {
        *round = Round {
            number: clock.number,
            ends: table.tick.after(clock.left.min(table.level.round_ticks)),
            reach: round.reach,
            ..Round::default()
        };
        round.widen(clock.reach.min(MAX_REACH), table);
    }
    while let Some((seat, share)) = bookmark.poll_share() {
        let (Some(player), level) = (table.players.get_mut(&seat), &table.level) else {
            continue;
        };
        let blob = &mut player.body;
        let centre = level.confine(blob.centre(), 0.0);
        blob.rig.origin = place(centre);
        if share.round != round.number || share.cells.is_empty() {
            lives.begin_again(table, seat);
            continue;
        }
        lives.guard(seat, table.tick);
        (blob.cells, blob.recoils) = Default::default();
        for (slot, piece) in (0..blob.cells.len()).zip(share.cells) {
            let offset = level.confine(centre + piece.offset, 0.0) - centre;
            let (mass, apart) = (piece.mass.clamp(LEAST_MASS, MOST_MASS), piece.apart);
            let dash = Vec2::ZERO;
            (blob.cells[slot], blob.recoils[slot]) =
                (Cell { offset, mass }, Recoil { dash, apart });
        }
    }
}
