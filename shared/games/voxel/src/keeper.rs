//! The room's hold on its world: it reads the tracts that players need, tells clients of changes,
//! and saves them. Nothing is ever written over bytes that could not be read.

mod audience;
mod ledger;
mod visitors;

use crate::agenda::Agenda;
use crate::flow::{self, MOST_IN_A_TICK};
use crate::grid::Tract;
use crate::life::News;
use crate::stock::Stock;
use crate::{Event, Voxel, saves, wire};
use audience::Audience;
use glam::IVec3;
use ledger::{Ledger, Part};
use parlor_play::{Answer, Table, Ticket};
use parlor_protocol::{SeatId, Splice, TICK_RATE, Tick};
use parlor_voxels::Block;
use std::collections::{BTreeMap, VecDeque};
use visitors::Visitor;
pub(crate) use visitors::start;

/// Loads that are asked for at a time, so that a newcomer's own tract never waits behind many.
const MOST_LOADS: usize = 24;
/// Ticks before a load that failed is tried again.
const RETRY_TICKS: u32 = 3 * TICK_RATE;
/// Bytes of changes, beyond a tract's own, at which its region starts again from a fresh save.
const MOST_CHANGE_BYTES: usize = 256 << 10;

/// What changes a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Agent {
    Player,
    /// A liquid, or a plant's loss of its ground.
    Flow,
    Other,
}

#[derive(Default)]
struct Held {
    /// Those of this tick.
    changes: Vec<u8>,
    /// Whether its save could not be read.
    damaged: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
enum Header {
    #[default]
    Unread,
    Read,
    /// For this reason the world can be looked at, and not changed.
    Damaged(String),
}

#[derive(Default)]
pub(crate) struct Keeper {
    pub(crate) stock: Stock,
    /// What the systems have yet to hear. There is none left when the world is saved.
    pub(crate) news: VecDeque<News>,
    header: Header,
    held: BTreeMap<Tract, Held>,
    loads: BTreeMap<Ticket, Part>,
    /// No load is asked for before this tick.
    patience: Tick,
    editions: u32,
    agenda: Agenda,
    audience: Audience,
    visitors: BTreeMap<SeatId, Visitor>,
    ledger: Ledger,
}

impl Keeper {
    pub(crate) fn open(table: &mut Table<Voxel>) -> Self {
        let mut keeper = Self::default();
        let clock = table.level.clock;
        table.level.clock = crate::clock::Clock::new(clock.age(Tick(0)), table.tick, false);
        keeper.load(table, Part::Header);
        keeper
    }

    pub(crate) fn is_failing(&self) -> bool {
        self.ledger.failing
    }

    pub(crate) fn set_range(&mut self, seat: SeatId, chunks: u8) {
        self.audience.set_range(seat, chunks);
    }

    pub(crate) fn note_header(&mut self) {
        self.ledger.mark(Part::Header);
    }

    /// Whether what happens in a tract can be saved.
    pub(crate) fn is_open(&self, tract: Tract) -> bool {
        self.header == Header::Read && self.held.get(&tract).is_some_and(|held| !held.damaged)
    }

    /// Why a block cannot be changed, if it cannot.
    pub(crate) fn objection(&self, at: IVec3) -> Option<String> {
        match &self.header {
            Header::Damaged(reason) => Some(reason.clone()),
            _ => (!self.is_open(Tract::of(at))).then(|| {
                "This part of the world could not be read, so it is left as it is.".into()
            }),
        }
    }

    /// Changes a block, if that can be saved.
    pub(crate) fn set(&mut self, table: &mut Table<Voxel>, at: IVec3, block: Block, by: Agent) {
        let (tract, was) = (Tract::of(at), table.level.block(at));
        if was == block || !self.is_open(tract) {
            return;
        }
        table.level.set(at, block);
        if let Some(held) = self.held.get_mut(&tract) {
            wire::write_change(at, block, by == Agent::Player, &mut held.changes);
        }
        self.ledger.mark(Part::Tract(tract));
        self.news.push_back(News::Changed {
            at,
            was,
            now: block,
            by,
        });
        flow::stir(&mut self.agenda, &table.level, table.tick, at, was);
        // What is due over a border is saved with the tract there.
        for beside in [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z].map(|way| at + way) {
            let other = Tract::of(beside);
            if other != tract && self.agenda.of(other).next().is_some() && self.is_open(other) {
                self.ledger.mark(Part::Tract(other));
            }
        }
    }

    pub(crate) fn flow(&mut self, table: &mut Table<Voxel>) {
        for _ in 0..MOST_IN_A_TICK {
            match flow::next(&mut self.agenda, &table.level, table.tick) {
                Some((at, Some(block))) => self.set(table, at, block, Agent::Flow),
                Some((_, None)) => {}
                None => break,
            }
        }
    }

    pub(crate) fn tick(&mut self, table: &mut Table<Voxel>) {
        self.send_changes(table);
        self.send_receipts(table);
        let mut wanted = Vec::from_iter(self.unread_visitors());
        let missing = self.audience.serve(table);
        wanted.extend(missing.into_iter().map(Part::Tract));
        if self.header == Header::Unread {
            wanted = vec![Part::Header];
        }
        for part in wanted {
            self.load(table, part);
        }
        self.save_if_due(table);
        if table.tick.0.is_multiple_of(TICK_RATE) {
            self.drop_unwanted(table);
            let people = table.players.values().map(|player| player.body.feet());
            table.level.tidy(&Vec::from_iter(people));
        }
    }

    fn load(&mut self, table: &mut Table<Voxel>, part: Part) {
        let asked = self.loads.values().any(|asked| *asked == part);
        if !asked && self.loads.len() < MOST_LOADS && table.tick >= self.patience {
            self.loads.insert(table.load(&part.key()), part);
        }
    }

    pub(crate) fn answer(&mut self, table: &mut Table<Voxel>, ticket: Ticket, answer: Answer) {
        let Some(part) = self.loads.remove(&ticket) else {
            return self.ledger.answer(table, ticket, answer);
        };
        let bytes = match answer {
            Answer::Loaded(bytes) => bytes,
            Answer::Failed(reason) if table.tick >= self.patience => {
                self.patience = Tick(table.tick.0 + RETRY_TICKS);
                return complain(
                    table,
                    format!("The world could not be read: {reason}. Trying again."),
                );
            }
            _ => return,
        };
        match part {
            Part::Header => self.take_header(table, bytes),
            Part::Tract(tract) => self.take_tract(table, tract, bytes),
            Part::Player(player) => self.take_belongings(table, player, bytes),
        }
    }

    fn take_header(&mut self, table: &mut Table<Voxel>, bytes: Option<Vec<u8>>) {
        self.header = Header::Read;
        match bytes.map(|bytes| saves::read_header(&bytes, table.tick)) {
            Some(Ok((plan, clock, commons))) => {
                table.level.gates.set_gateways(commons.gateways);
                self.stock.strays = commons.strays;
                table.level.replan(plan);
                table.level.clock = clock;
            }
            Some(Err(reason)) => {
                let text =
                    format!("This world cannot be opened, so nothing in it is changed: {reason}.");
                complain(table, text.clone());
                self.header = Header::Damaged(text);
            }
            None => self.ledger.mark(Part::Header),
        }
    }

    fn take_tract(&mut self, table: &mut Table<Voxel>, tract: Tract, bytes: Option<Vec<u8>>) {
        let read = bytes.as_ref().map(|bytes| saves::read_tract(tract, bytes));
        let read = read
            .unwrap_or(Ok(Default::default()))
            .inspect_err(|reason| {
                let [x, _, z] = tract.first().to_array();
                let text =
                    format!("The edits near {x}, {z} could not be read, and are kept as they are");
                complain(table, format!("{text}: {reason}."));
            });
        let (changes, damaged) = (Vec::new(), read.is_err());
        let (edits, due, contents) = read.unwrap_or_default();
        // What is in its chests is not for every client.
        let bytes = match contents.is_empty() {
            true => bytes,
            false => Some(saves::write_edits(&edits)),
        };
        self.stock.take_in(tract, contents);
        self.news.push_back(News::Opened(tract));
        due.into_iter()
            .for_each(|at| self.agenda.add(table.tick, at));
        table.level.hold(tract, Some(edits));
        self.held.insert(tract, Held { changes, damaged });
        self.begin_region(
            table,
            tract,
            &bytes.filter(|_| !damaged).unwrap_or_default(),
        );
    }

    fn begin_region(&mut self, table: &mut Table<Voxel>, tract: Tract, saved: &[u8]) {
        self.editions = self.editions.wrapping_add(1);
        let bytes = wire::begin(self.editions, saved);
        if let Err(fault) = table.regions.put(tract.region(), bytes) {
            log::error!("{} cannot be sent: {fault}", saves::tract_key(tract));
        }
    }

    fn send_changes(&mut self, table: &mut Table<Voxel>) {
        let changed = self
            .held
            .iter_mut()
            .filter(|(_, held)| !held.changes.is_empty());
        let changed = changed.map(|(tract, held)| (*tract, std::mem::take(&mut held.changes)));
        for (tract, insert) in Vec::from_iter(changed) {
            let bytes = table.regions.get(tract.region());
            let long = wire::split(bytes)
                .is_none_or(|(_, saved, changes)| changes.len() > saved.len() + MOST_CHANGE_BYTES);
            let (at, remove) = (bytes.len() as u32, 0);
            // The change goes ahead in any case, since a whole region may arrive after the receipt.
            let sent = (table.regions).change(tract.region(), Splice { at, remove, insert });
            if (long || sent.is_err())
                && let Some(edits) = table.level.tract(tract)
            {
                let saved = saves::write_edits(edits);
                self.begin_region(table, tract, &saved);
            }
        }
    }

    fn drop_unwanted(&mut self, table: &mut Table<Voxel>) {
        let wanted = self.audience.wanted();
        self.held.retain(|tract, _| {
            let stays = wanted.contains(tract)
                || self.ledger.owes(Part::Tract(*tract))
                || self.stock.changed.contains(tract);
            if !stays {
                table.level.hold(*tract, None);
                table.regions.remove(tract.region());
                self.agenda.forget(*tract);
                self.stock.forget(*tract);
            }
            stays
        });
    }
}

/// Tells the players and the host's log.
fn complain(table: &mut Table<Voxel>, text: String) {
    log::warn!("{text}");
    table.announce(&Event::Trouble(text));
}
