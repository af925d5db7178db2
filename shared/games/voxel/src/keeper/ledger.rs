//! What has changed since it was saved, and the saving of it.

use super::{Header, Keeper, complain};
use crate::grid::Tract;
use crate::saves::{self, Belongings};
use crate::{Event, Voxel};
use parlor_play::{Answer, Batch, Table, Ticket};
use parlor_protocol::{PlayerId, TICK_RATE, Tick};
use std::collections::{BTreeMap, BTreeSet};

/// Ticks between saves. With the time that a disk takes, a change is safe well within 5 s.
const SAVE_TICKS: u32 = 2 * TICK_RATE;
/// Ticks after which the time of day is saved though nothing else has changed.
const CLOCK_TICKS: u32 = 30 * TICK_RATE;
/// Bytes after which a batch is full. With the largest tract more, it is within a save's limit.
const BATCH_BYTES: usize = 32 << 20;

/// What has a key of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Header,
    Tract(Tract),
    Player(PlayerId),
}

impl Part {
    pub(super) fn key(self) -> String {
        match self {
            Self::Header => saves::HEADER.to_owned(),
            Self::Tract(tract) => saves::tract_key(tract),
            Self::Player(player) => Belongings::key(player),
        }
    }
}

#[derive(Default)]
pub(super) struct Ledger {
    changed: BTreeSet<Part>,
    saving: BTreeMap<Ticket, Vec<Part>>,
    /// Those that are not on the disk yet, which may outlast their owners' stay.
    pub(super) belongings: BTreeMap<PlayerId, Belongings>,
    /// As the header last had them.
    strays: Vec<crate::stock::Dropped>,
    last_save: Tick,
    pub(super) failing: bool,
}

impl Ledger {
    pub(super) fn mark(&mut self, part: Part) {
        self.changed.insert(part);
    }

    /// Whether a part must stay in memory.
    pub(super) fn owes(&self, part: Part) -> bool {
        self.changed.contains(&part) || self.saving.values().any(|parts| parts.contains(&part))
    }

    pub(super) fn answer(&mut self, table: &mut Table<Voxel>, ticket: Ticket, answer: Answer) {
        let parts = self.saving.remove(&ticket).unwrap_or_default();
        if let Answer::Failed(reason) = answer {
            self.changed.extend(parts);
            if !std::mem::replace(&mut self.failing, true) {
                complain(
                    table,
                    format!("The world could not be saved: {reason}. Trying again."),
                );
            }
            return;
        }
        for part in parts {
            if let (Part::Player(player), false) = (part, self.owes(part)) {
                self.belongings.remove(&player);
            }
        }
        if std::mem::take(&mut self.failing) {
            table.announce(&Event::Saved);
        }
    }
}

impl Keeper {
    pub(super) fn save_if_due(&mut self, table: &mut Table<Voxel>) {
        let since = table.tick.0.saturating_sub(self.ledger.last_save.0);
        if since >= CLOCK_TICKS && !table.level.clock.paused {
            self.ledger.mark(Part::Header);
        }
        if table.tick.0.is_multiple_of(SAVE_TICKS) && self.ledger.saving.is_empty() {
            self.flush(table);
        }
    }

    /// Asks for all to be saved that is not known to be.
    pub(crate) fn flush(&mut self, table: &mut Table<Voxel>) {
        if self.header != Header::Read {
            return;
        }
        for (seat, player) in &table.players {
            self.note_belongings(&table.level, *seat, &player.body);
        }
        let commons = self.commons(table);
        if self.ledger.strays != commons.strays {
            self.ledger.strays.clone_from(&commons.strays);
            self.ledger.mark(Part::Header);
        }
        let mut parts = std::mem::take(&mut self.ledger.changed);
        let stocked = std::mem::take(&mut self.stock.changed).into_iter();
        parts.extend(
            stocked
                .filter(|tract| self.is_open(*tract))
                .map(Part::Tract),
        );
        // There may be nobody left to hear that an earlier save has failed.
        parts.extend(self.ledger.saving.values().flatten());
        if parts.is_empty() {
            return;
        }
        parts.insert(Part::Header);
        self.ledger.last_save = table.tick;
        let (mut batch, mut listed, mut size) = (Batch::new(), Vec::new(), 0);
        while let Some(part) = parts.pop_first() {
            let level = &table.level;
            let bytes = match part {
                Part::Header => Some(saves::write_header(
                    level.plan,
                    level.clock,
                    table.tick,
                    &commons,
                )),
                Part::Player(player) => self.ledger.belongings.get(&player).map(Belongings::write),
                // A tract that is as the terrain has it takes no room.
                Part::Tract(tract) => {
                    let contents = self.stock.contents(tract);
                    (level.tract(tract))
                        .filter(|edits| {
                            !contents.is_empty()
                                || edits.chunks().chain(self.agenda.of(tract)).next().is_some()
                        })
                        .map(|edits| saves::write_tract(edits, self.agenda.of(tract), &contents))
                }
            };
            size += bytes.as_ref().map_or(0, Vec::len);
            batch.push((part.key(), bytes));
            listed.push(part);
            if size > BATCH_BYTES || parts.is_empty() {
                let ticket = table.save(std::mem::take(&mut batch));
                self.ledger
                    .saving
                    .insert(ticket, std::mem::take(&mut listed));
                size = 0;
            }
        }
    }
}
