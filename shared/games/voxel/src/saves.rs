//! What a world is saved as: a header, the edits of each tract, and each player's belongings.
//!
//! Every value is a byte for the format's version, and then the fields.

mod kind;
mod portrait;

pub(crate) use kind::KIND;

use crate::builder::Hotbar;
use crate::clock::Clock;
use crate::edits::{Edits, Packed};
use crate::gates::End;
use crate::grid::Tract;
use crate::plan::Plan;
use glam::IVec3;
use parlor_play::Batch;
use parlor_protocol::{PlayerId, Tick, decode, encode};
use parlor_space::Place;
use parlor_voxels::{BOTTOM, Block, TOP, position_of};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;

const FORMAT: u8 = 1;
/// The header's key.
pub const HEADER: &str = "world";
/// The 0 is the space that the edits are in.
const EDITS: &str = "edits/0/";
const PLAYER: &str = "player/";
/// Blocks from the origin within which a saved place or tract must be.
const EXTENT: u32 = 1 << 30;

fn write(value: &impl Serialize) -> Vec<u8> {
    encode(&(FORMAT, value))
}

fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    match bytes.split_first() {
        Some((&FORMAT, fields)) => decode(fields).map_err(|fault| format!("it is a {fault}")),
        Some((format, _)) => Err(format!(
            "it is in format {format}, and this version reads {FORMAT}"
        )),
        None => Err("it has no bytes".to_owned()),
    }
}

#[derive(Serialize, Deserialize)]
enum Mode {
    Creative,
}

#[derive(Serialize, Deserialize)]
struct Header {
    seed: u64,
    generator: u16,
    kind: u8,
    mode: Mode,
    age: u32,
    paused: bool,
}

pub(crate) fn write_header(plan: Plan, clock: Clock, now: Tick) -> Vec<u8> {
    write(&Header {
        seed: plan.seed,
        generator: plan.generator,
        kind: plan.kind_number(),
        mode: Mode::Creative,
        age: clock.age(now),
        paused: clock.paused,
    })
}

pub(crate) fn read_header(bytes: &[u8], now: Tick) -> Result<(Plan, Clock), String> {
    let header: Header = read(bytes)?;
    let plan = Plan::of_numbers(header.seed, header.kind, header.generator)?;
    Ok((plan, Clock::new(header.age, now, header.paused)))
}

/// More than a tract needs when no two of its blocks are alike, and less than a region holds.
const MAX_TRACT_BYTES: usize = 12 << 20;

pub(crate) fn tract_key(tract: Tract) -> String {
    format!("{EDITS}{}/{}", tract.0, tract.1)
}

/// `due` are the blocks that wait for a tick, so that a flow goes on where it stopped.
pub(crate) fn write_tract(edits: &Edits, due: impl Iterator<Item = IVec3>) -> Vec<u8> {
    write(&(edits.pack(), Vec::from_iter(due.map(Tract::within))))
}

pub(crate) fn read_tract(tract: Tract, bytes: &[u8]) -> Result<(Edits, Vec<IVec3>), String> {
    let (packed, due): (Packed, Vec<(u16, i16)>) = read(bytes)?;
    let due = due.into_iter().map(|within| tract.block(within));
    Ok((Edits::unpack(tract, packed)?, due.collect()))
}

/// What a player comes back to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Belongings {
    pub(crate) place: Place,
    pub(crate) yaw: f32,
    pub(crate) flying: bool,
    pub(crate) flashlight: bool,
    pub(crate) hotbar: Hotbar,
    pub(crate) slot: u8,
    pub(crate) portals: [Option<End>; 2],
}

impl Belongings {
    pub(crate) fn key(player: PlayerId) -> String {
        format!("{PLAYER}{player}")
    }

    pub(crate) fn write(&self) -> Vec<u8> {
        write(self)
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, String> {
        let found: Self = read(bytes)?;
        let near = |metres: &f64| metres.abs() < f64::from(EXTENT);
        let sound_end = |end: &End| end.is_sound() && end.at().as_dvec3().as_ref().iter().all(near);
        let sound = found.place.metres().iter().all(near)
            && found.place.space == Place::ORIGIN.space
            && found.yaw.is_finite()
            && usize::from(found.slot) < Hotbar::SLOTS
            && found.portals.iter().flatten().all(sound_end);
        (sound.then_some(found)).ok_or("a field has an impossible value".to_owned())
    }
}

/// The saves of a new world with these edits, given by chunk. Those beyond its height are left out.
pub fn of_edits(plan: Plan, chunks: impl IntoIterator<Item = (IVec3, Vec<(u16, Block)>)>) -> Batch {
    let mut tracts = BTreeMap::<Tract, Edits>::new();
    for (chunk, edits) in chunks {
        if (BOTTOM..TOP).contains(&(chunk.y * 16)) {
            let tract = tracts.entry(Tract::of_chunk(chunk)).or_default();
            for (index, block) in edits {
                tract.set(position_of(chunk, index), Some(block));
            }
        }
    }
    let header = write_header(plan, Clock::default(), Tick(0));
    let tracts = (tracts.iter())
        .map(|(tract, edits)| (tract_key(*tract), write_tract(edits, std::iter::empty())));
    let all = [(HEADER.to_owned(), header)].into_iter().chain(tracts);
    all.map(|(key, bytes)| (key, Some(bytes))).collect()
}

/// How many edits one save holds and how many blocks that are due, or why it cannot be used.
pub(crate) fn check(key: &str, bytes: &[u8]) -> Result<(usize, usize), String> {
    let tract = key.strip_prefix(EDITS).and_then(|name| {
        let (x, z) = name.split_once('/')?;
        let tract = Tract(x.parse().ok()?, z.parse().ok()?);
        let far = tract.0.unsigned_abs().max(tract.1.unsigned_abs());
        (far < EXTENT / Tract::SIDE as u32 && tract_key(tract) == key).then_some(tract)
    });
    let checked = match tract {
        Some(_) if bytes.len() > MAX_TRACT_BYTES => {
            Err(format!("it is over {} MiB", MAX_TRACT_BYTES >> 20))
        }
        Some(tract) => read_tract(tract, bytes).map(|(edits, due)| (edits.count(), due.len())),
        None if key == HEADER => read_header(bytes, Tick(0)).map(|_| (0, 0)),
        None if key.starts_with(PLAYER) => Belongings::read(bytes).map(|_| (0, 0)),
        None => Err("a voxel world has no such part".to_owned()),
    };
    checked.map_err(|reason| format!("{key:?} cannot be read: {reason}"))
}

/// What a header says, for people: "creative, flat, seed 7, day 3".
pub fn describe(header: &[u8]) -> Result<String, String> {
    let (plan, clock) = read_header(header, Tick(0))?;
    let (kind, day) = (plan.kind_name(), clock.days(0.0) as u32 + 1);
    Ok(format!("creative, {kind}, seed {}, day {day}", plan.seed))
}
