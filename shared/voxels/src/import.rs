//! Builds from other programs, read into blocks of ours.

mod bytes;
mod colours;
mod names;
mod nbt;
mod schem;
mod vox;

use crate::terrain::FLAT;
use crate::{Block, TOP, chunk_of, index_of};
use glam::IVec3;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// Blocks along the ground. MagicaVoxel's whole stage is 2,000 wide.
const MAX_WIDTH: i32 = 4096;
/// MagicaVoxel's largest model, filled.
const MAX_BLOCKS: usize = 1 << 24;
/// Blocks of lawn between a newcomer and the build.
const FORECOURT: i32 = 8;
/// The most names that a description lists.
const LISTED: usize = 12;

/// A model or a schematic, as blocks.
#[derive(Clone, Debug)]
pub struct Build {
    format: &'static str,
    size: IVec3,
    chunks: Vec<(IVec3, Vec<(u16, Block)>)>,
    losses: Losses,
}

/// The names in a schematic that have no counterpart here.
#[derive(Clone, Debug, Default)]
struct Losses {
    left_out: BTreeSet<String>,
    made_stone: BTreeSet<String>,
}

/// Why a file is not a build that can be used. It reads as the end of a sentence about the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BuildError {
    /// It is of neither format.
    #[error("it is neither a MagicaVoxel model (.vox) nor a Sponge schematic (.schem)")]
    Foreign,
    /// It is of the format that Sponge's replaced.
    #[error("it is an MCEdit schematic; save it again as a Sponge schematic (.schem)")]
    Outdated,
    /// It ends too soon.
    #[error("it is cut short; copy or export it again")]
    Truncated,
    /// It contradicts itself or its format.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// It is over a limit.
    #[error("it has more than {limit} {of}, which is the limit")]
    TooLarge {
        /// The most that there may be.
        limit: usize,
        /// What is counted.
        of: &'static str,
    },
    /// There is nothing to see in it.
    #[error("it holds no blocks")]
    Empty,
}

type Result<T, E = BuildError> = std::result::Result<T, E>;

fn damaged(how: impl Into<String>) -> BuildError {
    BuildError::Damaged(how.into())
}

fn at_most(count: usize, limit: usize, of: &'static str) -> Result<()> {
    match count <= limit {
        true => Ok(()),
        false => Err(BuildError::TooLarge { limit, of }),
    }
}

/// Blocks as they are read, wherever their file puts them.
#[derive(Default)]
struct Heap {
    blocks: Vec<(IVec3, Block)>,
    losses: Losses,
}

impl Heap {
    fn add(&mut self, position: IVec3, block: Block) -> Result<()> {
        if block != Block::AIR {
            at_most(self.blocks.len() + 1, MAX_BLOCKS, "blocks")?;
            self.blocks.push((position, block));
        }
        Ok(())
    }

    fn stand(self, format: &'static str) -> Result<Build> {
        let positions = self.blocks.iter().map(|(position, _)| *position);
        let low = positions.clone().reduce(IVec3::min);
        let low = low.ok_or(BuildError::Empty)?;
        let size = positions.fold(low, IVec3::max) - low + 1;
        at_most(size.y as usize, (TOP - FLAT) as usize, "blocks of height")?;
        let width = size.x.max(size.z) as usize;
        at_most(width, MAX_WIDTH as usize, "blocks along a side")?;
        let shift = IVec3::new(-size.x / 2, FLAT, -size.z - FORECOURT) - low;
        let mut chunks = BTreeMap::<[i32; 3], Vec<_>>::new();
        // Where models overlap, the later holds.
        for (position, block) in self.blocks.into_iter().rev() {
            let edits = chunks.entry(chunk_of(position + shift).into()).or_default();
            edits.push((index_of(position + shift), block));
        }
        let tidy = |(chunk, mut edits): ([i32; 3], Vec<(u16, Block)>)| {
            edits.sort_by_key(|edit| edit.0);
            edits.dedup_by_key(|edit| edit.0);
            (chunk.into(), edits)
        };
        Ok(Build {
            format,
            size,
            chunks: chunks.into_iter().map(tidy).collect(),
            losses: self.losses,
        })
    }
}

impl Build {
    /// The largest file, and the most that a schematic may unpack to.
    pub const MAX_BYTES: usize = 128 << 20;

    /// Whether a file with this name and these bytes is meant to be a build, sound or not.
    pub fn claims(name: &str, bytes: &[u8]) -> bool {
        let ending = name.rsplit_once('.').unwrap_or_default().1;
        let is_named = |known: &str| ending.trim().eq_ignore_ascii_case(known);
        ["vox", "schem", "schematic"].into_iter().any(is_named)
            || bytes.starts_with(vox::MARK)
            || schem::is_marked(bytes)
    }

    /// Reads a MagicaVoxel model or a Sponge schematic, whichever the bytes are.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        at_most(bytes.len().div_ceil(1 << 20), Self::MAX_BYTES >> 20, "MiB")?;
        match bytes {
            _ if vox::MARK.starts_with(bytes) => Err(BuildError::Truncated),
            _ if bytes.starts_with(vox::MARK) => vox::read(bytes)?.stand("MagicaVoxel model"),
            _ => schem::read(bytes)?.stand("Sponge schematic"),
        }
    }

    /// Its blocks by chunk, standing on the lawn of an [imported](crate::WorldType::Imported) world
    /// in front of where players start.
    pub fn edits(&self) -> Vec<(IVec3, Vec<(u16, Block)>)> {
        self.chunks.clone()
    }

    /// Its width, height and depth.
    pub fn size(&self) -> IVec3 {
        self.size
    }

    /// How many blocks it has, apart from air.
    pub fn count(&self) -> usize {
        self.chunks.iter().map(|(_, edits)| edits.len()).sum()
    }
}

/// Whole sentences that say what it is, and what could not be carried over.
impl fmt::Display for Build {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (format, count, IVec3 { x, y, z }) = (self.format, self.count(), self.size);
        let plural = if count == 1 { "" } else { "s" };
        write!(
            formatter,
            "It is a {format} of {count} block{plural}, {x} wide, {y} high and {z} deep."
        )?;
        let losses = [
            ("are left out", &self.losses.left_out),
            ("become stone", &self.losses.made_stone),
        ];
        for (fate, names) in losses.iter().filter(|(_, names)| !names.is_empty()) {
            let listed = names.iter().take(LISTED);
            let listed: Vec<_> = listed.map(|name| name.escape_debug().to_string()).collect();
            write!(formatter, " These {fate}: {}", listed.join(", "))?;
            match names.len() - listed.len() {
                0 => write!(formatter, ".")?,
                more => write!(formatter, " and {more} more.")?,
            }
        }
        Ok(())
    }
}
