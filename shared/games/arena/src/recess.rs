//! What a fight keeps while its room changes servers: the round, and everyone's hearts and points.

use crate::Arena;
use crate::fighter::{Fighter, GAIT, HEARTS};
use crate::level::HALF_FLOOR;
use crate::round::{OUT_TICKS, Round};
use parlor_play::Table;
use parlor_protocol::Tick;
use serde::{Deserialize, Serialize};

pub(crate) type Bookmark = parlor_play::Bookmark<Fight, Share>;

/// One that has been decided is kept as the start of the next.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Fight {
    played: u32,
    contested: bool,
    /// Ticks that it has run for.
    ran: u16,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Share {
    points: u32,
    /// Rounds before the one that the rest belongs to.
    played: u32,
    hearts: u8,
    /// Ticks until they are back in, if they have no hearts.
    out: u32,
    fallen: bool,
}

pub(crate) fn suspend(bookmark: &mut Bookmark, round: &Round, table: &mut Table<Arena>) {
    let (now, is_decided) = (table.tick, round.is_decided());
    let ran = if is_decided { 0 } else { round.age(now) };
    let fight = Fight {
        played: round.played,
        contested: round.contested,
        ran: ran.try_into().unwrap_or(u16::MAX),
    };
    bookmark.place(table, fight, |_, fighter: &Fighter| Share {
        points: fighter.points,
        played: round.played.saturating_sub(is_decided.into()),
        hearts: fighter.hearts,
        out: fighter.returns.map_or(0, |returns| returns.since(now)),
        fallen: fighter.fallen,
    });
}

pub(crate) fn resume(bookmark: &mut Bookmark, round: &mut Round, table: &mut Table<Arena>) {
    let now = table.tick;
    bookmark.advance(table);
    if let Some(fight) = bookmark.poll_round() {
        *round = Round {
            played: fight.played,
            contested: fight.contested,
            began: Tick(now.0.wrapping_sub(fight.ran.into())),
            next: None,
        };
    }
    while let Some((seat, share)) = bookmark.poll_share() {
        let Some(fighter) = table.players.get_mut(&seat).map(|it| &mut it.body) else {
            continue;
        };
        // They may have been halfway through a portal, and the portals are elsewhere now.
        let ground = &table.level.ground;
        fighter.rig.origin = ground.confine(fighter.rig.origin, HALF_FLOOR, GAIT.radius);
        fighter.points = share.points;
        if share.played == round.played && !round.is_decided() {
            fighter.heal();
            (fighter.hearts, fighter.fallen) = (share.hearts.min(HEARTS), share.fallen);
            fighter.returns = (share.hearts == 0).then(|| now.after(share.out.min(OUT_TICKS)));
        }
    }
}
