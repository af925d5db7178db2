//! Large, slow state: a subscriber gets a region's bytes once, and then its changes in order.

use parlor_protocol::{Fault, Lane, RegionKey, RegionNews, RegionState, SeatId, Splice};
use std::collections::{BTreeMap, BTreeSet};

/// What a message may spend on everything but a region's own bytes.
const ENVELOPE_BYTES: usize = 64;

#[derive(Debug, Default)]
struct Region {
    version: u32,
    bytes: Vec<u8>,
    subscribers: BTreeSet<SeatId>,
}

/// What one subscriber must be told.
#[derive(Debug)]
pub(crate) enum Bulletin {
    Whole { version: u32, bytes: Vec<u8> },
    Changed(Splice),
    Closed,
}

/// A stage's regions, as its rules hold them. A region that was never written is empty.
#[derive(Debug, Default)]
pub struct Regions {
    regions: BTreeMap<RegionKey, Region>,
    pub(crate) bulletins: Vec<(SeatId, RegionKey, Bulletin)>,
}

impl Regions {
    /// The most bytes in a region.
    pub const MAX_BYTES: usize = Lane::Bulk.limit() - ENVELOPE_BYTES;

    /// A region's bytes.
    pub fn get(&self, key: RegionKey) -> &[u8] {
        self.regions.get(&key).map_or(&[], |region| &region.bytes)
    }

    /// Replaces a region's bytes.
    pub fn put(&mut self, key: RegionKey, insert: Vec<u8>) -> Result<(), Fault> {
        let (at, remove) = (0, self.get(key).len() as u32);
        self.change(key, Splice { at, remove, insert })
    }

    /// Changes a region, unless that reaches past its end or makes it too large.
    pub fn change(&mut self, key: RegionKey, splice: Splice) -> Result<(), Fault> {
        let region = self.regions.entry(key).or_default();
        let size = region.bytes.len().saturating_sub(splice.remove as usize) + splice.insert.len();
        Fault::check_size(size, Self::MAX_BYTES)?;
        splice.apply(&mut region.bytes)?;
        region.version = region.version.wrapping_add(1);
        for seat in &region.subscribers {
            let bulletin = match splice.insert.len() + ENVELOPE_BYTES <= Lane::Ordered.limit() {
                true => Bulletin::Changed(splice.clone()),
                false => region.whole(),
            };
            self.bulletins.push((*seat, key, bulletin));
        }
        Ok(())
    }

    /// Keeps a player up to date with a region, until they leave the stage.
    pub fn subscribe(&mut self, seat: SeatId, key: RegionKey) {
        let region = self.regions.entry(key).or_default();
        if region.subscribers.insert(seat) {
            self.bulletins.push((seat, key, region.whole()));
        }
    }

    /// Ends a subscription.
    pub fn unsubscribe(&mut self, seat: SeatId, key: RegionKey) {
        let region = self.regions.get_mut(&key);
        if region.is_some_and(|region| region.subscribers.remove(&seat)) {
            self.bulletins.push((seat, key, Bulletin::Closed));
        }
    }

    /// Ends every subscription to a region, and frees its bytes.
    pub fn remove(&mut self, key: RegionKey) {
        let subscribers = self.regions.remove(&key).unwrap_or_default().subscribers;
        let closed = |seat| (seat, key, Bulletin::Closed);
        self.bulletins.extend(subscribers.into_iter().map(closed));
    }

    pub(crate) fn forget(&mut self, seat: SeatId) {
        self.bulletins.retain(|(to, ..)| *to != seat);
        for region in self.regions.values_mut() {
            region.subscribers.remove(&seat);
        }
    }

    /// Sends every subscribed region again, to a client that starts afresh.
    pub(crate) fn resend(&mut self, seat: SeatId) {
        self.bulletins.retain(|(to, ..)| *to != seat);
        for (key, region) in &self.regions {
            if region.subscribers.contains(&seat) {
                self.bulletins.push((seat, *key, region.whole()));
            }
        }
    }
}

impl Region {
    fn whole(&self) -> Bulletin {
        let (version, bytes) = (self.version, self.bytes.clone());
        Bulletin::Whole { version, bytes }
    }
}

#[derive(Debug)]
struct Awaited {
    key: RegionKey,
    version: u32,
    changes: Vec<Splice>,
}

/// The regions that a client has been sent.
#[derive(Debug, Default)]
pub struct Subscriptions {
    held: BTreeMap<RegionKey, (u32, Vec<u8>)>,
    /// Announced on the ordered lane, by ticket, with the state still to come.
    awaited: BTreeMap<u32, Awaited>,
    /// States that overtook their announcement, by ticket.
    early: BTreeMap<u32, Vec<u8>>,
    newest_ticket: u32,
}

impl Subscriptions {
    /// A region's version and bytes, once they have arrived.
    pub fn get(&self, key: RegionKey) -> Option<(u32, &[u8])> {
        let (version, bytes) = self.held.get(&key)?;
        Some((*version, bytes))
    }

    /// Every region that has arrived.
    pub fn all(&self) -> impl Iterator<Item = (RegionKey, &[u8])> {
        (self.held.iter()).map(|(key, (_, bytes))| (*key, bytes.as_slice()))
    }

    /// Forgets a stage's regions. An early state may belong to the next stage, and stays.
    pub(crate) fn change_stage(&mut self) {
        self.held.clear();
        self.awaited.clear();
    }

    pub(crate) fn handle_news(&mut self, key: RegionKey, news: RegionNews) -> Result<(), Fault> {
        match news {
            RegionNews::Opened { ticket, version } => {
                self.newest_ticket = ticket;
                self.awaited.retain(|_, awaited| awaited.key != key);
                let changes = Vec::new();
                self.awaited.insert(
                    ticket,
                    Awaited {
                        key,
                        version,
                        changes,
                    },
                );
                if let Some(bytes) = self.early.remove(&ticket) {
                    self.handle_state(RegionState { ticket, bytes })?;
                }
            }
            RegionNews::Changed(splice) => {
                match self.awaited.values_mut().find(|awaited| awaited.key == key) {
                    Some(awaited) => awaited.changes.push(splice),
                    None => self.apply(key, &splice)?,
                }
            }
            RegionNews::Closed => {
                self.awaited.retain(|_, awaited| awaited.key != key);
                self.held.remove(&key);
            }
        }
        Ok(())
    }

    pub(crate) fn handle_state(&mut self, state: RegionState) -> Result<(), Fault> {
        if let Some(awaited) = self.awaited.remove(&state.ticket) {
            self.held
                .insert(awaited.key, (awaited.version, state.bytes));
            for splice in &awaited.changes {
                self.apply(awaited.key, splice)?;
            }
        } else if state.ticket > self.newest_ticket {
            self.early.insert(state.ticket, state.bytes);
        }
        Ok(())
    }

    fn apply(&mut self, key: RegionKey, splice: &Splice) -> Result<(), Fault> {
        let unknown = Fault::OutOfOrder("a change to a region that was never opened");
        let (version, bytes) = self.held.get_mut(&key).ok_or(unknown)?;
        *version = version.wrapping_add(1);
        splice.apply(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_state_may_arrive_before_between_or_after_the_news_of_it() {
        let (at, remove, insert) = (1, 1, vec![8, 9]);
        for position in 0..=2 {
            let mut news = vec![
                RegionNews::Changed(Splice {
                    at,
                    remove,
                    insert: insert.clone(),
                }),
                RegionNews::Opened {
                    ticket: 1,
                    version: 4,
                },
            ];
            let mut client = Subscriptions::default();
            for step in 0..=2 {
                let state = RegionState {
                    ticket: 1,
                    bytes: vec![1, 2, 3],
                };
                match step == position {
                    true => client.handle_state(state).unwrap(),
                    false => client.handle_news(7, news.pop().unwrap()).unwrap(),
                }
            }
            assert_eq!(client.get(7), Some((5, &[1, 8, 9, 3][..])));
        }
    }

    #[test]
    fn a_change_past_the_end_is_refused_and_changes_nothing() {
        let mut regions = Regions::default();
        regions.put(1, vec![1, 2]).unwrap();
        let splice = Splice {
            at: 2,
            remove: 1,
            insert: vec![],
        };
        assert!(regions.change(1, splice).is_err());
        assert_eq!(regions.get(1), [1, 2]);
    }
}
