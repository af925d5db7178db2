//! The client's end of snapshots: each entity's recent samples, as baselines and to be shown.

use super::residue::{self, Baseline, State};
use super::run::{Basis, Run};
use super::track::{Between, Track};
use super::{Acks, Header};
use crate::bits::BitReader;
use crate::{Epoch, Fault, Record, Schema, Tick, World, delta};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Identity {
    generation: u8,
    schema: Schema,
    key: u32,
    owned: bool,
}

#[derive(Debug)]
struct Entity {
    identity: Identity,
    track: Track,
    removed: Option<Tick>,
}

#[derive(Debug, Default)]
struct Slot {
    /// The newest tick that mentioned this index, against which late datagrams are judged.
    heard: Tick,
    entity: Option<Entity>,
}

/// What a snapshot says, before any of it is believed.
#[derive(Debug, Default)]
struct Reading {
    /// Each index with its entity and that one's moving words, or nothing for a removal.
    mentions: Vec<(usize, Option<(Identity, u64)>)>,
    /// The words of those entities, one after another.
    words: Vec<i64>,
}

/// What one client knows of a stage's entities.
#[derive(Debug)]
pub struct Replica {
    epoch: Epoch,
    schemas: Vec<Schema>,
    acks: Acks,
    slots: Vec<Slot>,
    newest: World,
    /// Snapshots taken in.
    count: u32,
    reading: Reading,
}

impl Replica {
    /// An empty replica of the stage with this epoch and these kinds of record.
    pub fn new(epoch: Epoch, schemas: Vec<Schema>) -> Self {
        Self {
            epoch,
            schemas,
            acks: Acks::default(),
            slots: Vec::new(),
            newest: World::default(),
            count: 0,
            reading: Reading::default(),
        }
    }

    /// What to acknowledge.
    pub fn acks(&self) -> Acks {
        self.acks
    }

    /// The newest state heard of each entity.
    pub fn newest(&self) -> &World {
        &self.newest
    }

    /// Takes in a snapshot, wholly or not at all. One that is a duplicate, too late or from another
    /// stage gives no header.
    pub fn read(&mut self, bytes: &[u8]) -> Result<Option<Header>, Fault> {
        let mut bits = BitReader::new(bytes);
        let header = Header::read(&mut bits)?;
        if header.epoch != self.epoch || !self.acks.wants(header.tick) {
            return Ok(None);
        }
        let mut reading = std::mem::take(&mut self.reading);
        reading.mentions.clear();
        reading.words.clear();
        if !self.read_runs(&mut bits, header.tick, &mut reading)? {
            return Ok(None);
        }
        bits.finish()?;
        self.believe(header.tick, &reading);
        self.reading = reading;
        Ok(Some(header))
    }

    /// Returns false if a baseline is gone, as it can be for a snapshot that was overtaken.
    fn read_runs(
        &self,
        bits: &mut BitReader<'_>,
        tick: Tick,
        reading: &mut Reading,
    ) -> Result<bool, Fault> {
        let mut next = 0;
        while let Some(run) = Run::read(bits, next)? {
            next = run.indices.end;
            for index in run.indices {
                let start = reading.words.len();
                let told = match run.basis {
                    Basis::Removal => None,
                    Basis::Introduction => {
                        let identity @ Identity { schema, owned, .. } = self.read_identity(bits)?;
                        reading.words.resize(start + schema.words, 0);
                        delta::read(bits, schema, owned, &mut reading.words[start..])?;
                        Some((identity, residue::read_mask(bits, schema.visible(owned))?))
                    }
                    Basis::Prediction { age, gap } => {
                        let Some((identity, baseline)) = self.baseline(index, tick, age, gap)
                        else {
                            return Ok(false);
                        };
                        reading.words.extend_from_slice(baseline.state.words);
                        let visible = identity.schema.visible(identity.owned);
                        Some((
                            identity,
                            residue::read(bits, visible, baseline, &mut reading.words[start..])?,
                        ))
                    }
                };
                reading.mentions.push((index, told));
            }
        }
        Ok(true)
    }

    fn baseline(
        &self,
        index: usize,
        now: Tick,
        age: u32,
        gap: u8,
    ) -> Option<(Identity, Baseline<'_>)> {
        let Entity {
            identity, track, ..
        } = self.slots.get(index)?.entity.as_ref()?;
        let then = now.0.checked_sub(age)?;
        let earlier = match u32::from(gap) {
            0 => None,
            gap => Some((track.at(Tick(then.checked_sub(gap)?))?.words, gap)),
        };
        Some((
            *identity,
            Baseline {
                state: track.at(Tick(then))?,
                age,
                earlier,
            },
        ))
    }

    fn believe(&mut self, tick: Tick, reading: &Reading) {
        self.acks.insert(tick);
        self.count = self.count.wrapping_add(1);
        let mut rest = &reading.words[..];
        for &(index, told) in &reading.mentions {
            if self.slots.len() <= index {
                self.slots.resize_with(index + 1, Slot::default);
            }
            match told {
                Some((identity, moving)) => {
                    let words;
                    (words, rest) = rest.split_at(identity.schema.words);
                    self.update(index, tick, identity, State { words, moving });
                }
                None if tick >= self.slots[index].heard => self.remove(index, tick),
                None => {}
            }
            let slot = &mut self.slots[index];
            slot.heard = slot.heard.max(tick);
        }
    }

    fn read_identity(&self, bits: &mut BitReader<'_>) -> Result<Identity, Fault> {
        let (generation, kind) = (bits.bits(8)? as u8, bits.bits(8)? as u8);
        let schema = self.schemas.iter().find(|schema| schema.kind == kind);
        Ok(Identity {
            generation,
            schema: *schema.ok_or(Fault::Malformed("unknown kind of entity"))?,
            key: bits.narrow()?,
            owned: bits.bit()?,
        })
    }

    fn update(&mut self, index: usize, tick: Tick, identity: Identity, state: State<'_>) {
        let slot = &self.slots[index];
        let is_newest = tick >= slot.heard;
        let known = slot.entity.as_ref().is_some_and(|entity| {
            entity.identity == identity && entity.removed.is_none_or(|removed| tick < removed)
        });
        if !known && (!is_newest || !self.make_way(index, tick, identity)) {
            return;
        }
        let entity = self.slots[index].entity.get_or_insert_with(|| Entity {
            identity,
            track: Track::default(),
            removed: None,
        });
        if is_newest && entity.removed.is_none() {
            let entry = self.newest.cleared(identity.schema, identity.key);
            entry.words.extend_from_slice(state.words);
        }
        entity.track.add(tick, state, self.count);
    }

    /// Clears the index for a new entity, and ends any other with its key, whose removal may still
    /// be on the way. Returns false if that other is the newer of the two.
    fn make_way(&mut self, index: usize, tick: Tick, identity: Identity) -> bool {
        let namesake = self.slots.iter().position(|slot| {
            slot.entity.as_ref().is_some_and(|other| {
                let Identity { schema, key, .. } = other.identity;
                other.removed.is_none()
                    && (schema.kind, key) == (identity.schema.kind, identity.key)
            })
        });
        if namesake.is_some_and(|other| self.slots[other].heard > tick) {
            return false;
        }
        for old in namesake.into_iter().chain([index]) {
            self.remove(old, tick);
        }
        self.slots[index].entity = None;
        true
    }

    fn remove(&mut self, index: usize, tick: Tick) {
        if let Some(entity) = &mut self.slots[index].entity
            && entity.removed.is_none()
        {
            entity.removed = Some(tick);
            let Identity { schema, key, .. } = entity.identity;
            self.newest.entries.remove(&(schema.kind, key));
        }
    }

    /// Lets time pass, in which each entity's own delay follows how often it is sent.
    pub fn advance(&mut self, ticks: f32) {
        let entities = self
            .slots
            .iter_mut()
            .filter_map(|slot| slot.entity.as_mut());
        entities.for_each(|entity| entity.track.advance(ticks));
    }

    /// Every entity of a kind that exists at `moment`, in ticks.
    pub fn between<R: Record>(&self, moment: f64) -> impl Iterator<Item = Between<R>> {
        let entities = self.slots.iter().filter_map(|slot| slot.entity.as_ref());
        entities
            .filter(|entity| entity.identity.schema.kind == R::SCHEMA.kind)
            .filter(move |entity| entity.removed.is_none_or(|tick| moment < f64::from(tick.0)))
            .filter_map(move |entity| entity.track.between(entity.identity.key, moment))
    }

    /// The kind and key of each entity whose state was in the last snapshot.
    pub fn mentioned(&self) -> impl Iterator<Item = (u8, u32)> {
        let told = self.reading.mentions.iter().filter_map(|(_, told)| *told);
        told.map(|(identity, _)| (identity.schema.kind, identity.key))
    }
}
