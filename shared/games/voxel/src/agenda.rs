//! Blocks that each wait for a tick, and are taken in a fixed order.

use crate::grid::Tract;
use glam::IVec3;
use parlor_protocol::Tick;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(crate) struct Agenda {
    /// By their tick and then their place, which is the order that they are taken in.
    queue: BTreeSet<(Tick, [i32; 3])>,
    waiting: BTreeMap<Tract, BTreeMap<[i32; 3], Tick>>,
}

impl Agenda {
    /// One that waits already keeps its tick.
    pub(crate) fn add(&mut self, due: Tick, at: IVec3) {
        let waiting = self.waiting.entry(Tract::of(at)).or_default();
        self.queue
            .insert((*waiting.entry(at.into()).or_insert(due), at.into()));
    }

    pub(crate) fn cancel(&mut self, at: IVec3) {
        let waiting = self.waiting.get_mut(&Tract::of(at));
        if let Some(due) = waiting.and_then(|waiting| waiting.remove(&at.to_array())) {
            self.queue.remove(&(due, at.into()));
        }
    }

    pub(crate) fn of(&self, tract: Tract) -> impl Iterator<Item = IVec3> {
        let waiting = self.waiting.get(&tract).into_iter().flatten();
        waiting.map(|(at, _)| IVec3::from(*at))
    }

    pub(crate) fn forget(&mut self, tract: Tract) {
        if (self.waiting.remove(&tract)).is_some_and(|waiting| !waiting.is_empty()) {
            (self.queue).retain(|(_, at)| Tract::of((*at).into()) != tract);
        }
    }

    /// Takes the next that is due.
    pub(crate) fn pop(&mut self, now: Tick) -> Option<IVec3> {
        self.queue.first().filter(|(due, _)| *due <= now)?;
        let (_, at) = self.queue.pop_first()?;
        self.waiting.get_mut(&Tract::of(at.into()))?.remove(&at);
        Some(at.into())
    }
}
