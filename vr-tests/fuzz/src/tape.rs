//! An input as a row of pieces. A mark parts them, so that a mutation can change one's length.

use parlor_play::Parts;
use parlor_protocol::{Lane, Packet};

const MARK: &[u8] = b"\n~|~\n";
const LANES: [Lane; 3] = [Lane::Latest, Lane::Ordered, Lane::Bulk];

/// The input that has these pieces.
pub fn join(pieces: &[Vec<u8>]) -> Vec<u8> {
    pieces.join(MARK)
}

/// An input's pieces. There is at least one.
pub fn pieces(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = Some(input);
    std::iter::from_fn(move || {
        let all = rest?;
        let end = (0..all.len()).find(|at| all[*at] == MARK[0] && all[*at..].starts_with(MARK));
        rest = end.map(|end| &all[end + MARK.len()..]);
        Some(&all[..end.unwrap_or(all.len())])
    })
}

/// A piece whose first byte says what the rest is.
pub fn tagged(tag: u8, bytes: &[u8]) -> Vec<u8> {
    [&[tag], bytes].concat()
}

/// A packet as a piece. Its tag is from 0 to 2.
pub fn of_packet(packet: &Packet) -> Vec<u8> {
    let tag = LANES.iter().position(|lane| *lane == packet.lane);
    tagged(tag.unwrap_or_default() as u8, &packet.bytes)
}

/// Undoes [`of_packet`], unless the piece has another tag.
pub fn packet(piece: &[u8]) -> Option<Packet> {
    let (tag, bytes) = piece.split_first()?;
    Some(Packet::new(*LANES.get(usize::from(*tag))?, bytes.to_vec()))
}

/// A file or a save as a piece: its name, and from the next line on its bytes.
pub fn named(name: &str, bytes: &[u8]) -> Vec<u8> {
    [name.as_bytes(), b"\n", bytes].concat()
}

/// Undoes [`named`].
pub fn name_and_bytes(piece: &[u8]) -> Option<(String, Vec<u8>)> {
    let end = piece.iter().position(|byte| *byte == b'\n')?;
    let name = String::from_utf8_lossy(&piece[..end]).into_owned();
    Some((name, piece[end + 1..].to_vec()))
}

/// A piece for each part.
pub fn of_parts(parts: &Parts) -> Vec<Vec<u8>> {
    (parts.iter().map(|(key, bytes)| named(key, bytes))).collect()
}
