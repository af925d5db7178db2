//! A tract as a region: its save as it once was, and then each change since, six bytes apiece.

use crate::grid::Tract;
use glam::IVec3;
use parlor_protocol::{RegionKey, SeatId};
use parlor_voxels::Block;

const HEAD_BYTES: usize = 8;
const ENTRY_BYTES: usize = 6;
const BY_PLAYER: u16 = 1 << 15;

/// The region that tells one player how many of their edits are settled. It changes after the
/// tracts that those edits changed, and on the same lane, so a guess is never dropped too soon.
pub(crate) fn receipt_region(seat: SeatId) -> RegionKey {
    Tract(Tract::NOWHERE, seat.0.into()).region()
}

/// The x of the keys of the regions that each hold one player's [`Pack`](crate::pack::Pack).
pub(crate) const PACKS: i32 = Tract::NOWHERE + 1;

pub(crate) fn pack_region(seat: SeatId) -> RegionKey {
    Tract(PACKS, seat.0.into()).region()
}

/// A region's first bytes. `edition` tells it from the earlier ones of its tract.
pub(crate) fn begin(edition: u32, saved: &[u8]) -> Vec<u8> {
    let length = saved.len() as u32;
    [&edition.to_le_bytes(), &length.to_le_bytes(), saved].concat()
}

/// A region's edition, its save, and its changes.
pub(crate) fn split(bytes: &[u8]) -> Option<(u32, &[u8], &[u8])> {
    let (head, rest) = bytes.split_first_chunk::<HEAD_BYTES>()?;
    let head = u64::from_le_bytes(*head);
    let (saved, changes) = rest.split_at_checked((head >> 32) as usize)?;
    Some((head as u32, saved, changes))
}

pub(crate) fn write_change(at: IVec3, block: Block, by_player: bool, changes: &mut Vec<u8>) {
    let (level, height) = Tract::within(at);
    let level = level | (BY_PLAYER * u16::from(by_player));
    let words = [level, height as u16, block.bits()];
    changes.extend(words.into_iter().flat_map(u16::to_le_bytes));
}

/// Each change's place and block, and whether a player made it.
pub(crate) fn read_changes(
    tract: Tract,
    changes: &[u8],
) -> impl Iterator<Item = (IVec3, Block, bool)> {
    let (entries, _) = changes.as_chunks::<ENTRY_BYTES>();
    entries.iter().filter_map(move |entry| {
        let [level, height, bits] =
            [0, 2, 4].map(|at| u16::from_le_bytes([entry[at], entry[at + 1]]));
        let at = tract.block((level, height as i16));
        Some((at, Block::from_bits(bits)?, level & BY_PLAYER != 0))
    })
}
