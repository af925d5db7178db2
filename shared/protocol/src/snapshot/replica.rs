//! The client's end of snapshots: each entity's recent samples, as baselines and to be shown.

use super::{Acks, BASELINES, Header};
use crate::bits::BitReader;
use crate::codec::Words;
use crate::{Epoch, Fault, Record, Schema, Tick, World, delta};
use std::collections::VecDeque;

/// An entity that is not mentioned has not changed. So after a gap of more ticks than this, a
/// change is taken to be recent, and is not spread over the whole gap.
const LONGEST_BLEND_TICKS: u32 = 6;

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
    /// Oldest first, and never empty.
    samples: VecDeque<(Tick, Vec<i64>)>,
    removed: Option<Tick>,
}

#[derive(Debug, Default)]
struct Slot {
    /// The newest tick that mentioned this index, against which late datagrams are judged.
    heard: Tick,
    entity: Option<Entity>,
}

/// A state, or nothing for a removal.
type Mention = (usize, Option<(Identity, Vec<i64>)>);

/// An entity at a moment that lies between samples.
#[derive(Clone, Debug, PartialEq)]
pub struct Between<R> {
    /// The number that the game gave it.
    pub key: u32,
    /// Its last sample before the moment.
    pub earlier: R,
    /// Ticks from that sample to the moment.
    pub age: f32,
    /// Its state at the moment, interpolated.
    pub blended: R,
}

/// What one client knows of a stage's entities.
#[derive(Debug)]
pub struct Replica {
    epoch: Epoch,
    schemas: Vec<Schema>,
    acks: Acks,
    slots: Vec<Slot>,
    newest: World,
    mentioned: Vec<(u8, u32)>,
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
            mentioned: Vec::new(),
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

    /// Takes in a snapshot datagram, wholly or not at all. One that is a duplicate, too late or
    /// from another stage gives no header.
    pub fn read(&mut self, bytes: &[u8]) -> Result<Option<Header>, Fault> {
        let mut bits = BitReader::new(bytes);
        let (header, sequence) = Header::read(&mut bits)?;
        if header.epoch != self.epoch || !self.acks.wants(sequence) {
            return Ok(None);
        }
        let Some(mentions) = self.read_mentions(&mut bits, header.tick)? else {
            return Ok(None);
        };
        bits.finish()?;
        self.acks.insert(sequence);
        self.mentioned.clear();
        for (index, state) in mentions {
            if let Some((identity, _)) = &state {
                self.mentioned.push((identity.schema.kind, identity.key));
            }
            if self.slots.len() <= index {
                self.slots.resize_with(index + 1, Slot::default);
            }
            match state {
                Some((identity, words)) => self.update(index, header.tick, identity, words),
                None if header.tick >= self.slots[index].heard => self.remove(index, header.tick),
                None => {}
            }
            let slot = &mut self.slots[index];
            slot.heard = slot.heard.max(header.tick);
        }
        Ok(Some(header))
    }

    /// Gives nothing if a baseline is gone, as it can be for a datagram that was overtaken.
    fn read_mentions(
        &self,
        bits: &mut BitReader<'_>,
        tick: Tick,
    ) -> Result<Option<Vec<Mention>>, Fault> {
        let mut mentions = Vec::new();
        let mut expected = 0;
        while bits.bit()? {
            let index = usize::try_from(bits.signed()?.saturating_add(expected)).ok();
            let index = index.filter(|index| *index < World::MAX_ENTITIES);
            let index = index.ok_or(Fault::Malformed("an entity's index is out of range"))?;
            expected = index as i64 + 1;
            let (identity, base) = if bits.bit()? {
                let age = bits.narrow::<u32>()?.saturating_add(1);
                match self.baseline(index, Tick(tick.0.wrapping_sub(age))) {
                    Some(baseline) => baseline,
                    None => return Ok(None),
                }
            } else if bits.bit()? {
                (self.read_identity(bits)?, &delta::ZEROS[..])
            } else {
                mentions.push((index, None));
                continue;
            };
            let words = delta::read(bits, identity.schema, identity.owned, base)?;
            mentions.push((index, Some((identity, words))));
        }
        Ok(Some(mentions))
    }

    fn baseline(&self, index: usize, tick: Tick) -> Option<(Identity, &[i64])> {
        let entity = self.slots.get(index)?.entity.as_ref()?;
        let (_, words) = entity.samples.iter().rfind(|(at, _)| *at == tick)?;
        Some((entity.identity, words))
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

    fn update(&mut self, index: usize, tick: Tick, identity: Identity, words: Vec<i64>) {
        let slot = &self.slots[index];
        let is_newest = tick >= slot.heard;
        let known = slot.entity.as_ref().is_some_and(|entity| {
            entity.identity == identity && entity.removed.is_none_or(|removed| tick < removed)
        });
        if !known && (!is_newest || !self.make_way(index, tick, identity)) {
            return;
        }
        let entity = self.slots[index].entity.get_or_insert(Entity {
            identity,
            samples: VecDeque::new(),
            removed: None,
        });
        if is_newest && entity.removed.is_none() {
            let entry = self.newest.cleared(identity.schema, identity.key);
            entry.words.extend_from_slice(&words);
        }
        let position = entity.samples.partition_point(|(at, _)| *at <= tick);
        entity.samples.insert(position, (tick, words));
        if entity.samples.len() > BASELINES + 1 {
            entity.samples.pop_front();
        }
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

    /// Every entity of a kind that exists at `moment`, in ticks. None is extrapolated.
    pub fn between<R: Record>(&self, moment: f64) -> impl Iterator<Item = Between<R>> {
        let entities = self.slots.iter().filter_map(|slot| slot.entity.as_ref());
        entities
            .filter(|entity| entity.identity.schema.kind == R::SCHEMA.kind)
            .filter_map(move |entity| entity.between(moment))
    }

    /// The kind and key of each entity whose state was in the last datagram.
    pub fn mentioned(&self) -> &[(u8, u32)] {
        &self.mentioned
    }
}

impl Entity {
    fn between<R: Record>(&self, moment: f64) -> Option<Between<R>> {
        let passed = |tick: Tick| f64::from(tick.0) <= moment;
        if self.removed.is_some_and(passed) {
            return None;
        }
        let next = self.samples.partition_point(|(tick, _)| passed(*tick));
        let (since, words) = &self.samples[next.checked_sub(1)?];
        let earlier = R::read(Words::new(words));
        let blended = match self.samples.get(next) {
            Some((until, words)) => {
                let span = until.since(*since).min(LONGEST_BLEND_TICKS);
                let share = 1.0 - (f64::from(until.0) - moment) / f64::from(span);
                earlier.blend(&R::read(Words::new(words)), share.max(0.0) as f32)
            }
            None => earlier.clone(),
        };
        Some(Between {
            key: self.identity.key,
            earlier,
            age: (moment - f64::from(since.0)) as f32,
            blended,
        })
    }
}
