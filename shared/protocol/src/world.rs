//! A stage's entities at one moment, as the rules publish them and as a client last heard them.

use crate::codec::Words;
use crate::{Record, Schema, SeatId};
use parlor_space::Place;
use std::collections::BTreeMap;

/// A kind of record, and the number that the game gave to one of that kind.
pub(crate) type Key = (u8, u32);

#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) schema: Schema,
    pub(crate) owner: Option<SeatId>,
    pub(crate) place: Option<Place>,
    pub(crate) words: Vec<i64>,
    fresh: bool,
}

/// Records by kind and key.
#[derive(Debug, Default)]
pub struct World {
    pub(crate) entries: BTreeMap<Key, Entry>,
}

impl World {
    /// The most entities in a stage. State beyond that belongs in regions.
    pub const MAX_ENTITIES: usize = 16_384;

    /// Replaces the contents with what `publish` puts. Entities that stay keep their memory.
    pub fn renew(&mut self, publish: impl FnOnce(&mut Self)) {
        self.entries.values_mut().for_each(|old| old.fresh = false);
        publish(self);
        self.entries.retain(|_, entry| entry.fresh);
    }

    /// Adds or replaces an entity that everyone is sent, wherever they are. Its owner is sent it
    /// first, and sees its `owner` fields.
    pub fn put<R: Record>(&mut self, key: u32, owner: Option<SeatId>, record: &R) {
        self.put_at(key, owner, None, record);
    }

    /// The same for an entity at a place: those who are near hear of it more often, and those
    /// beyond whose horizon it lies not at all.
    pub fn put_at<R: Record>(
        &mut self,
        key: u32,
        owner: Option<SeatId>,
        place: Option<Place>,
        record: &R,
    ) {
        let entry = self.cleared(R::SCHEMA, key);
        (entry.owner, entry.place) = (owner, place);
        record.write(&mut entry.words);
    }

    pub(crate) fn cleared(&mut self, schema: Schema, key: u32) -> &mut Entry {
        let entry = self.entries.entry((schema.kind, key)).or_insert(Entry {
            schema,
            owner: None,
            place: None,
            words: Vec::new(),
            fresh: true,
        });
        entry.fresh = true;
        entry.words.clear();
        entry
    }

    /// One entity.
    pub fn get<R: Record>(&self, key: u32) -> Option<R> {
        let entry = self.entries.get(&(R::SCHEMA.kind, key))?;
        Some(R::read(Words::new(&entry.words)))
    }

    /// Every entity of a kind, in the order of their keys.
    pub fn all<R: Record>(&self) -> impl Iterator<Item = (u32, R)> {
        let kind = R::SCHEMA.kind;
        let entries = self.entries.range((kind, 0)..=(kind, u32::MAX));
        entries.map(|((_, key), entry)| (*key, R::read(Words::new(&entry.words))))
    }

    /// How many entities there are of a kind.
    pub fn count(&self, kind: u8) -> usize {
        self.entries.range((kind, 0)..=(kind, u32::MAX)).count()
    }

    /// Folds every key and word into a running FNV-1a style hash.
    pub fn fingerprint(&self, hash: u64) -> u64 {
        let words = self.entries.iter().flat_map(|((kind, key), entry)| {
            let head = [i64::from(*kind), i64::from(*key)];
            head.into_iter().chain(entry.words.iter().copied())
        });
        words.fold(hash, |hash, word| {
            (hash.rotate_left(5) ^ word as u64).wrapping_mul(0x0100_0000_01b3)
        })
    }
}
