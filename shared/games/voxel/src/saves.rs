//! What a world is saved as: a header, the edits of each tract, and each player's belongings.
//!
//! Every value is a byte for the format's version, and then the fields. Format 2 has those of
//! format 1, and then what survival adds.

mod kind;
mod portrait;
mod tableau;

pub(crate) use kind::KIND;
pub use tableau::Tableau;

use crate::builder::Hotbar;
use crate::clock::Clock;
use crate::edits::{Edits, Packed};
use crate::gates::End;
use crate::gateway::{self, Gateway};
use crate::grid::{Realm, Tract, is_changeable, is_storey};
use crate::item::Stack;
use crate::pack::OWN;
use crate::plan::{Hardships, Plan};
use crate::stock::{Contents, Dropped, FULL, Survivor};
use glam::IVec3;
use parlor_play::Batch;
use parlor_protocol::{PlayerId, Tick, decode, encode};
use parlor_space::Place;
use parlor_voxels::{Block, position_of};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;

const FORMAT: u8 = 2;
/// The header's key.
pub(crate) const HEADER: &str = "world";
/// The 0 is the space that the edits are in.
const EDITS: &str = "edits/0/";
const PLAYER: &str = "player/";
/// Blocks from the origin within which a saved place or tract must be.
const EXTENT: u32 = 1 << 30;

fn write(value: &impl Serialize) -> Vec<u8> {
    encode(&(FORMAT, value))
}

/// The fields of format 1, and those that format 2 adds.
fn read<T: DeserializeOwned, Added: DeserializeOwned + Default>(
    bytes: &[u8],
) -> Result<(T, Added), String> {
    let decoded = match bytes.split_first() {
        Some((1, fields)) => decode(fields).map(|first| (first, Added::default())),
        Some((&FORMAT, fields)) => decode(fields),
        Some((format, _)) => {
            return Err(format!(
                "it is in format {format}, and this version reads up to {FORMAT}"
            ));
        }
        None => return Err("it has no bytes".to_owned()),
    };
    decoded.map_err(|fault| format!("it is a {fault}"))
}

fn if_sound<T>(value: T, is_sound: bool) -> Result<T, String> {
    (is_sound.then_some(value)).ok_or("a field has an impossible value".to_owned())
}

fn is_near(place: Place) -> bool {
    let near = |metres: &f64| metres.abs() < f64::from(EXTENT);
    place.metres().iter().all(near) && place.space == Place::ORIGIN.space
}

fn is_block_near(at: IVec3) -> bool {
    at.to_array()
        .iter()
        .all(|part| part.unsigned_abs() < EXTENT)
}

#[derive(Serialize, Deserialize)]
enum Mode {
    Creative,
    Survival(Hardships),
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

/// What belongs to no one tract.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Commons {
    pub(crate) gateways: Vec<Gateway>,
    pub(crate) strays: Vec<Dropped>,
}

pub(crate) fn write_header(plan: Plan, clock: Clock, now: Tick, commons: &Commons) -> Vec<u8> {
    let header = Header {
        seed: plan.seed,
        generator: plan.generator,
        kind: plan.kind_number(),
        mode: plan.survival.map_or(Mode::Creative, Mode::Survival),
        age: clock.age(now),
        paused: clock.paused,
    };
    write(&(header, commons))
}

pub(crate) fn read_header(bytes: &[u8], now: Tick) -> Result<(Plan, Clock, Commons), String> {
    let (header, commons): (Header, Commons) = read(bytes)?;
    let mut plan = Plan::of_numbers(header.seed, header.kind, header.generator)?;
    if let Mode::Survival(hardships) = header.mode {
        plan.survival = Some(hardships);
    }
    let is_gate = |gateway: &Gateway| {
        let mut ends = gateway
            .doorways()
            .into_iter()
            .zip([Realm::Surface, Realm::Under]);
        ends.all(|(end, realm)| {
            is_block_near(end.at) && is_changeable(end.at) && Realm::of(end.at.y) == realm
        })
    };
    let is_sound = commons.gateways.len() <= gateway::MOST
        && commons.gateways.iter().all(is_gate)
        && (commons.strays.iter()).all(|stray| stray.stack.is_sound() && is_near(stray.place));
    if_sound(
        (plan, Clock::new(header.age, now, header.paused), commons),
        is_sound,
    )
}

/// More than a tract needs when no two of its blocks are alike, and less than a region holds.
const MAX_TRACT_BYTES: usize = 12 << 20;

pub(crate) fn tract_key(tract: Tract) -> String {
    format!("{EDITS}{}/{}", tract.0, tract.1)
}

fn tract_of(key: &str) -> Option<Tract> {
    let (x, z) = key.strip_prefix(EDITS)?.split_once('/')?;
    let tract = Tract(x.parse().ok()?, z.parse().ok()?);
    let far = tract.0.unsigned_abs().max(tract.1.unsigned_abs());
    (far < EXTENT / Tract::SIDE as u32 && tract_key(tract) == key).then_some(tract)
}

/// The blocks that one save holds edits of.
pub fn edited(key: &str, bytes: &[u8]) -> Result<Vec<[i32; 3]>, String> {
    let tract = tract_of(key)
        .map(|tract| read_tract(tract, bytes))
        .transpose()?;
    let edits = tract.iter().flat_map(|(edits, ..)| edits.all());
    Ok(edits.map(|(at, _)| at.into()).collect())
}

/// `due` are the blocks that wait for a tick, so that a flow goes on where it stopped.
pub(crate) fn write_tract(
    edits: &Edits,
    due: impl Iterator<Item = IVec3>,
    contents: &Contents,
) -> Vec<u8> {
    write(&(
        edits.pack(),
        Vec::from_iter(due.map(Tract::within)),
        contents,
    ))
}

/// The edits alone, as clients are sent them.
pub(crate) fn write_edits(edits: &Edits) -> Vec<u8> {
    write_tract(edits, std::iter::empty(), &Contents::default())
}

pub(crate) fn read_tract(
    tract: Tract,
    bytes: &[u8],
) -> Result<(Edits, Vec<IVec3>, Contents), String> {
    let ((packed, due), contents): ((Packed, Vec<(u16, i16)>), Contents) = read(bytes)?;
    let due = due
        .into_iter()
        .map(|within| tract.block(within))
        .filter(|at| is_changeable(*at));
    let is_sound = contents.is_sound(tract, is_near);
    if_sound(
        (Edits::unpack(tract, packed)?, due.collect(), contents),
        is_sound,
    )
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
    #[serde(skip)]
    pub(crate) survivor: Option<Survivor>,
}

impl Belongings {
    pub(crate) fn key(player: PlayerId) -> String {
        format!("{PLAYER}{player}")
    }

    pub(crate) fn write(&self) -> Vec<u8> {
        write(&(self, &self.survivor))
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, String> {
        let (found, survivor): (Self, Option<Survivor>) = read(bytes)?;
        let is_survivor = |survivor: &Survivor| {
            survivor.slots.len() == OWN
                && survivor.slots.iter().flatten().all(Stack::is_sound)
                && survivor.health.max(survivor.food) <= FULL
                && survivor.bed.is_none_or(|at| is_block_near(at.into()))
        };
        let is_sound = is_near(found.place)
            && found.yaw.is_finite()
            && usize::from(found.slot) < Hotbar::SLOTS
            && (found.portals.iter().flatten())
                .all(|end| end.is_sound() && is_block_near(end.at()))
            && survivor.as_ref().is_none_or(is_survivor);
        if_sound(Self { survivor, ..found }, is_sound)
    }
}

/// The saves of a new world with these edits, given by chunk. Those beyond its height are left out.
pub(crate) fn of_edits(
    plan: Plan,
    chunks: impl IntoIterator<Item = (IVec3, Vec<(u16, Block)>)>,
) -> Batch {
    let mut tracts = BTreeMap::<Tract, Edits>::new();
    for (chunk, edits) in chunks {
        if is_storey(chunk.y) && Realm::of(chunk.y.saturating_mul(16)) == Realm::Surface {
            let tract = tracts.entry(Tract::of_chunk(chunk)).or_default();
            for (index, block) in edits {
                tract.set(position_of(chunk, index), Some(block));
            }
        }
    }
    let header = write_header(plan, Clock::default(), Tick(0), &Commons::default());
    let tracts = (tracts.iter()).map(|(tract, edits)| (tract_key(*tract), write_edits(edits)));
    let all = [(HEADER.to_owned(), header)].into_iter().chain(tracts);
    all.map(|(key, bytes)| (key, Some(bytes))).collect()
}

/// How many edits one save holds and how many other things, or why it cannot be used.
pub(crate) fn check(key: &str, bytes: &[u8]) -> Result<(usize, usize), String> {
    let checked = match tract_of(key) {
        Some(_) if bytes.len() > MAX_TRACT_BYTES => {
            Err(format!("it is over {} MiB", MAX_TRACT_BYTES >> 20))
        }
        Some(tract) => read_tract(tract, bytes).map(|(edits, due, contents)| {
            let others = contents.stores.len() + contents.loot.len() + contents.creatures.len();
            (edits.count(), due.len() + others)
        }),
        None if key == HEADER => read_header(bytes, Tick(0)).map(|_| (0, 0)),
        None if key.starts_with(PLAYER) => Belongings::read(bytes).map(|_| (0, 0)),
        None => Err("a voxel world has no such part".to_owned()),
    };
    checked.map_err(|reason| format!("{key:?} cannot be read: {reason}"))
}

/// What a header says, for people: "creative, flat, seed 7, day 3".
pub(crate) fn describe(header: &[u8]) -> Result<String, String> {
    let (plan, clock, _) = read_header(header, Tick(0))?;
    let (kind, day) = (plan.kind_name(), clock.days(0.0) as u32 + 1);
    let mode = plan.survival.map_or("creative", |_| "survival");
    Ok(format!("{mode}, {kind}, seed {}, day {day}", plan.seed))
}
