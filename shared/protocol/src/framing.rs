//! The three lanes, and how they share a byte stream or a WebSocket.

use crate::Fault;

/// The ALPN of raw QUIC. The protocol's version is in the greeting, where a mismatch can be told.
pub const QUIC_ALPN: &[u8] = b"parlor";

/// The path of the WebSocket and WebTransport endpoints.
pub const PLAY_PATH: &str = "/play";

/// How long a client with an open WebSocket still waits for QUIC or WebTransport, which is better.
pub const HEAD_START_MILLISECONDS: u32 = 500;

/// How a message is delivered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// May be lost or reordered; only the newest matters.
    Latest,
    /// Reliable and in order.
    Ordered,
    /// Reliable and large; never holds up the other lanes.
    Bulk,
}

impl Lane {
    /// The most bytes in one message.
    pub const fn limit(self) -> usize {
        match self {
            // Raw QUIC starts with room for 1,162 bytes, and browsers drop more than 1,211.
            Self::Latest => 1100,
            Self::Ordered => 16 * 1024,
            Self::Bulk => 16 * 1024 * 1024,
        }
    }
}

/// A message and its lane.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packet {
    /// How it is delivered.
    pub lane: Lane,
    /// The message.
    pub bytes: Vec<u8>,
}

impl Packet {
    /// A packet from its parts.
    pub const fn new(lane: Lane, bytes: Vec<u8>) -> Self {
        Self { lane, bytes }
    }
}

/// How bytes travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    /// Raw QUIC, for native programs.
    Quic,
    /// QUIC inside HTTP/3, for browsers.
    WebTransport,
    /// TCP, where UDP does not get through.
    WebSocket,
    /// To a room on the same device.
    Local,
}

impl Transport {
    /// Its name in flags, links and diagnostics.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Quic => "quic",
            Self::WebTransport => "webtransport",
            Self::WebSocket => "websocket",
            Self::Local => "local",
        }
    }
}

impl std::str::FromStr for Transport {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        [Self::Quic, Self::WebTransport, Self::WebSocket]
            .into_iter()
            .find(|transport| transport.name().eq_ignore_ascii_case(text.trim()))
            .ok_or("a transport is quic, webtransport or websocket")
    }
}

/// An ordered message as it is written to a QUIC stream: behind its length.
pub fn stream_frame(message: &[u8]) -> Vec<u8> {
    [&(message.len() as u32).to_le_bytes(), message].concat()
}

/// Cuts the ordered stream into messages.
#[derive(Debug, Default)]
pub struct StreamReader {
    buffer: Vec<u8>,
}

impl StreamReader {
    /// Adds bytes that have arrived.
    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }

    /// The next whole message. An oversized one is refused as soon as its length is known.
    pub fn pop(&mut self) -> Result<Option<Packet>, Fault> {
        let Some((length, rest)) = self.buffer.split_first_chunk() else {
            return Ok(None);
        };
        let length = u32::from_le_bytes(*length) as usize;
        Fault::check_size(length, Lane::Ordered.limit())?;
        let Some(message) = rest.get(..length).map(<[u8]>::to_vec) else {
            return Ok(None);
        };
        self.buffer.drain(..4 + length);
        Ok(Some(Packet::new(Lane::Ordered, message)))
    }
}

/// The first byte of a WebSocket message on the latest lane.
pub const LATEST: u8 = 0;
const ORDERED: u8 = 1;
const BULK_END: u8 = 2;
const BULK_PIECE: u8 = 3;

/// A piece of a bulk message delays the other lanes by 3 ms on a 10 Mbit/s link.
const PIECE_BYTES: usize = 4096;

/// A packet as WebSocket messages, each led by its lane. Only the bulk lane makes several.
pub fn socket_frames(packet: &Packet) -> impl Iterator<Item = Vec<u8>> {
    let (last_tag, size) = match packet.lane {
        Lane::Latest => (LATEST, packet.bytes.len().max(1)),
        Lane::Ordered => (ORDERED, packet.bytes.len().max(1)),
        Lane::Bulk => (BULK_END, PIECE_BYTES),
    };
    let count = packet.bytes.len().div_ceil(size).max(1);
    (1..=count).map(move |piece| {
        let tag = if piece == count { last_tag } else { BULK_PIECE };
        let end = (piece * size).min(packet.bytes.len());
        [&[tag], &packet.bytes[(piece - 1) * size..end]].concat()
    })
}

/// Turns WebSocket messages back into packets.
#[derive(Debug)]
pub struct SocketReader {
    bulk: Vec<u8>,
    bulk_limit: usize,
}

impl SocketReader {
    /// A reader that takes bulk messages of up to `bulk_limit` bytes.
    pub const fn new(bulk_limit: usize) -> Self {
        let bulk = Vec::new();
        Self { bulk, bulk_limit }
    }

    /// Reads one WebSocket message, and returns the packet that it completes.
    pub fn read(&mut self, frame: &[u8]) -> Result<Option<Packet>, Fault> {
        let (tag, body) = frame.split_first().ok_or(Fault::Malformed("it is empty"))?;
        let lane = match *tag {
            LATEST => Lane::Latest,
            ORDERED => Lane::Ordered,
            BULK_END | BULK_PIECE => {
                Fault::check_size(self.bulk.len() + body.len(), self.bulk_limit)?;
                self.bulk.extend_from_slice(body);
                let whole = || Packet::new(Lane::Bulk, std::mem::take(&mut self.bulk));
                return Ok((*tag == BULK_END).then(whole));
            }
            _ => return Err(Fault::Malformed("unknown lane")),
        };
        Fault::check_size(body.len(), lane.limit())?;
        Ok(Some(Packet::new(lane, body.to_vec())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_cut_anywhere_gives_the_same_messages() {
        let stream = [stream_frame(b"one"), stream_frame(b""), stream_frame(b"2")].concat();
        let mut reader = StreamReader::default();
        let mut messages = Vec::new();
        for byte in stream {
            reader.push(&[byte]);
            messages.extend(reader.pop().unwrap().map(|packet| packet.bytes));
        }
        assert_eq!(messages, [&b"one"[..], b"", b"2"]);
    }

    #[test]
    fn an_oversized_length_is_refused_before_its_body_arrives() {
        let mut reader = StreamReader::default();
        reader.push(&1_000_000u32.to_le_bytes());
        let (size, limit) = (1_000_000, 16_384);
        assert_eq!(reader.pop(), Err(Fault::Oversized { size, limit }));
    }

    #[test]
    fn other_lanes_pass_between_the_pieces_of_a_bulk_message() {
        let bulk = Packet::new(Lane::Bulk, (0..10_000).map(|n| n as u8).collect());
        let small = Packet::new(Lane::Latest, vec![7]);
        let mut frames: Vec<_> = socket_frames(&bulk).collect();
        assert_eq!(frames.len(), 3);
        frames.splice(1..1, socket_frames(&small));

        let mut reader = SocketReader::new(Lane::Bulk.limit());
        let read = |frame: &Vec<u8>| reader.read(frame).unwrap();
        let packets: Vec<_> = frames.iter().filter_map(read).collect();
        assert_eq!(packets, [small, bulk]);
    }
}
