//! A client's world: what the room has told it, beneath the edits that it expects of its own.

use super::{Almanac, Cause, Change, Level};
use crate::command::{Command, History};
use crate::edits::Edits;
use crate::gates::Pair;
use crate::gateway::Gateway;
use crate::grid::Tract;
use crate::plan::Plan;
use crate::{saves, wire};
use glam::IVec3;
use parlor_play::Subscriptions;
use parlor_protocol::World;
use parlor_voxels::Block;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// Snapshots between looks at how much terrain is kept.
const TIDY_EVERY: u32 = 64;

/// An edit that the room has not settled yet.
struct Guess {
    /// The count of the player's edits, with this one.
    number: u32,
    at: IVec3,
    block: Block,
}

#[derive(Default)]
pub(super) struct Following {
    guesses: VecDeque<Guess>,
    history: History,
    /// Each tract's edition, and how many bytes of its changes have been applied.
    heard: BTreeMap<Tract, (u32, usize)>,
    /// The region that the pack was read from, and its version.
    pack: Option<(u64, u32)>,
    snapshots: u32,
}

impl Following {
    pub(super) fn guess(&self, asked: u32, at: IVec3) -> Option<Block> {
        let applies = |guess: &&Guess| guess.at == at && guess.number <= asked;
        Some(self.guesses.iter().rfind(applies)?.block)
    }

    pub(super) fn guesses(&self) -> impl Iterator<Item = (IVec3, Block)> {
        self.guesses.iter().map(|guess| (guess.at, guess.block))
    }
}

impl Level {
    /// Shows what a command should do, until the room has settled edit number `asked`.
    pub(crate) fn anticipate(&mut self, asked: u32, command: &Command) {
        let mut history = std::mem::take(&mut self.following.history);
        if let Some(Ok((at, block))) = command.edit(self, &mut history) {
            history.note(command, at, self.block(at), block);
            let number = asked;
            self.changing(at, Cause::Own, |level| {
                (level.following.guesses).push_back(Guess { number, at, block });
            });
        }
        self.following.history = history;
    }

    pub(crate) fn follow(&mut self, world: &World, regions: &Subscriptions) {
        if let Some(almanac) = world.get::<Almanac>(0) {
            let seed = u64::from(almanac.seed_high) << 32 | u64::from(almanac.seed_low);
            let plan = Plan::of_numbers(seed, almanac.kind, almanac.generator);
            let survival = almanac.survival;
            self.replan(plan.map_or(self.plan, |plan| Plan { survival, ..plan }));
            self.clock = almanac.clock;
        }
        self.gates.follow(world.all::<Pair>().collect());
        (self.gates).set_gateways(world.all::<Gateway>().map(|(_, gateway)| gateway).collect());

        let is_gone = |tract: &&Tract| regions.get(tract.region()).is_none();
        for tract in Vec::from_iter(self.following.heard.keys().filter(is_gone).copied()) {
            self.following.heard.remove(&tract);
            self.swap(tract, None);
        }
        let mut settled = 0;
        for (key, bytes) in regions.all() {
            match Tract::of_region(key) {
                Tract(Tract::NOWHERE, _) => {
                    settled = bytes.try_into().map_or(0, u32::from_le_bytes)
                }
                Tract(wire::PACKS, _) => {
                    let version = regions.get(key).map(|(version, _)| (key, version));
                    if std::mem::replace(&mut self.following.pack, version) != version {
                        self.pack = parlor_protocol::decode(bytes).unwrap_or_default();
                    }
                }
                tract if tract.has_blocks() => self.hear(tract, bytes),
                _ => {}
            }
        }
        while let Some(&Guess { number, at, .. }) = self.following.guesses.front()
            && number <= settled
        {
            self.changing(at, Cause::World, |level| {
                level.following.guesses.pop_front();
            });
        }
        self.following.snapshots += 1;
        if self.following.snapshots.is_multiple_of(TIDY_EVERY) {
            self.tidy(&[]);
        }
    }

    fn hear(&mut self, tract: Tract, bytes: &[u8]) {
        let Some((edition, saved, changes)) = wire::split(bytes) else {
            return;
        };
        match self.following.heard.insert(tract, (edition, changes.len())) {
            Some((heard, applied)) if heard == edition && applied <= changes.len() => {
                for (at, block, by_player) in wire::read_changes(tract, &changes[applied..]) {
                    let by = [Cause::World, Cause::Other][usize::from(by_player)];
                    self.changing(at, by, |level| level.set(at, block));
                }
            }
            _ => {
                let read = saves::read_tract(tract, saved);
                let mut edits = read.map(|(edits, ..)| edits).unwrap_or_default();
                for (at, block, _) in wire::read_changes(tract, changes) {
                    edits.set(at, Some(block));
                }
                self.swap(tract, Some(edits));
            }
        }
    }

    /// Replaces a tract, and notes the chunks that differ.
    fn swap(&mut self, tract: Tract, edits: Option<Edits>) {
        let old = self.hold(tract, edits).unwrap_or_default();
        let none = Edits::default();
        let new = self.tracts.get(&tract).unwrap_or(&none);
        let chunks = old.chunks().chain(new.chunks());
        let differ = chunks.filter(|chunk| old.of_chunk(*chunk) != new.of_chunk(*chunk));
        for chunk in BTreeSet::from_iter(differ.map(|chunk| chunk.to_array())) {
            self.journal.note(Change::Chunk(chunk.into()));
        }
    }

    /// Does something that may change one block, and notes it if that shows.
    fn changing(&mut self, at: IVec3, by: Cause, change: impl FnOnce(&mut Self)) {
        let was = self.block(at);
        change(self);
        let now = self.block(at);
        if now != was {
            self.journal.note(Change::Block { at, was, now, by });
        }
    }
}
