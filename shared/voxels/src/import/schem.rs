//! Sponge schematics, of versions 1 to 3: a box of numbers, and a palette that names them.

use super::bytes::Bytes;
use super::names::{self, Counterpart};
use super::nbt::{COMPOUND, Tag};
use super::{Build, BuildError, Heap, Result, at_most, damaged};
use crate::Block;
use flate2::read::GzDecoder;
use glam::IVec3;
use std::collections::BTreeMap;
use std::io::{ErrorKind, Read};

const GZIP: &[u8] = &[0x1f, 0x8b];
/// How a schematic starts once it is unpacked: up to version 2, and from version 3.
const MARKS: [&[u8]; 2] = [
    b"\x0a\x00\x09Schematic",
    b"\x0a\x00\x00\x0a\x00\x09Schematic",
];

pub(super) fn is_marked(bytes: &[u8]) -> bool {
    let mut start = [0; 16];
    let unpacked = GzDecoder::new(bytes).read_exact(&mut start).is_ok();
    let start = if unpacked { &start } else { bytes };
    MARKS.iter().any(|mark| start.starts_with(mark))
}

fn unpack(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut unpacked = Vec::new();
    let mut reader = GzDecoder::new(bytes).take(Build::MAX_BYTES as u64 + 1);
    let failure = |error: std::io::Error| match error.kind() {
        ErrorKind::UnexpectedEof => BuildError::Truncated,
        _ => damaged(format!("it cannot be unpacked ({error})")),
    };
    reader.read_to_end(&mut unpacked).map_err(failure)?;
    let size = unpacked.len().div_ceil(1 << 20);
    at_most(size, Build::MAX_BYTES >> 20, "MiB once it is unpacked")?;
    Ok(unpacked)
}

pub(super) fn read(bytes: &[u8]) -> Result<Heap> {
    let unpacked = bytes.starts_with(GZIP).then(|| unpack(bytes)).transpose()?;
    let bytes = unpacked.as_deref().unwrap_or(bytes);
    if !bytes.starts_with(&[COMPOUND, 0]) {
        return Err(BuildError::Foreign);
    }
    let root = Tag::read(bytes)?;
    let root = root.get("Schematic").unwrap_or(&root);
    let number = |name: &str| match root.get(name) {
        Some(Tag::Number(number @ 0..=0xffff)) => Ok(*number),
        _ => Err(damaged(format!("it does not give its {name}"))),
    };
    let (palette, data) = match root.get("Blocks") {
        Some(Tag::Bytes(_)) => return Err(BuildError::Outdated),
        Some(blocks) => (blocks.get("Palette"), blocks.get("Data")),
        None if root.get("Width").is_none() => return Err(BuildError::Foreign),
        None => (root.get("Palette"), root.get("BlockData")),
    };
    let Some(Tag::Bytes(data)) = data else {
        return Err(BuildError::Empty);
    };
    let size = IVec3::new(number("Width")?, number("Height")?, number("Length")?);
    // Each block takes a byte or more.
    if size.as_i64vec3().element_product() > data.len() as i64 {
        return Err(damaged("it has fewer blocks than its size needs"));
    }
    let mut heap = Heap::default();
    let palette = palette.ok_or_else(|| damaged("it has no palette"))?;
    let (blocks, mut data) = (translate(palette, &mut heap), Bytes(data));
    for index in 0..size.as_i64vec3().element_product() as i32 {
        let (row, entry) = (index / size.x, varint(&mut data)?);
        let missing = || damaged(format!("its palette has no entry {entry}"));
        let position = IVec3::new(index % size.x, row / size.z, row % size.z);
        heap.add(position, *blocks.get(&entry).ok_or_else(missing)?)?;
    }
    Ok(heap)
}

fn translate(palette: &Tag, heap: &mut Heap) -> BTreeMap<i32, Block> {
    let mut blocks = BTreeMap::new();
    for (state, entry) in palette.fields() {
        let Tag::Number(entry) = entry else { continue };
        let state = String::from_utf8_lossy(state).to_ascii_lowercase();
        let (name, properties) = state.split_once('[').unwrap_or((&state, ""));
        let name = name.rsplit(':').next().unwrap_or(name).trim();
        let shown = || name.chars().take(48).collect();
        let block = match names::counterpart(name, properties) {
            Counterpart::Block(block) => block,
            Counterpart::Fitting => {
                heap.losses.left_out.insert(shown());
                Block::AIR
            }
            Counterpart::Unknown => {
                heap.losses.made_stone.insert(shown());
                Block::STONE
            }
        };
        blocks.insert(*entry, block);
    }
    blocks
}

/// Seven bits to a byte, the lowest first.
fn varint(data: &mut Bytes) -> Result<i32> {
    let mut number = 0;
    for shift in [0, 7, 14, 21, 28] {
        let byte = data.byte()?;
        number |= i32::from(byte & 127) << shift;
        if byte < 128 {
            return Ok(number);
        }
    }
    Err(damaged("a block's number is too long"))
}
