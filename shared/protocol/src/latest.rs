//! The datagrams of the latest lane, in both directions.

use crate::bits::{BitReader, BitWriter};
use crate::codec::{Maybe, Steps, Whole, Words};
use crate::snapshot::Acks;
use crate::voice::VOICE;
use crate::{Epoch, Fault, Intent, Lane, Record, SeatId, Tick, Tracking, Voice, delta, record};
use parlor_space::Place;

const INPUTS: u8 = 0;
const PING: u8 = 1;
pub(crate) const SNAPSHOT: u8 = 0;
const PONG: u8 = 1;

record! {
    /// What a client is looking at.
    pub struct Gaze = 2 {
        /// The tick in which it shows the others…
        public tick: Tick as Whole,
        /// …and how far through that tick.
        public share: f32 as Steps<16>,
        /// Where its free camera is, if it has no body.
        public camera: Option<Place> as Maybe<Steps<1>>,
    }
}

/// A client's newest intents and poses, with what it has heard.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs {
    /// The stage that they are meant for.
    pub epoch: Epoch,
    /// The snapshots that have arrived.
    pub acks: Acks,
    /// The number of the last of `intents`. A stage's first intent has number 1.
    pub newest: u32,
    /// Consecutive intents, oldest first. They repeat until the server has applied them.
    pub intents: Vec<Intent>,
    /// The poses at the end of the newest intent.
    pub tracking: Tracking,
    /// The same moment's.
    pub gaze: Gaze,
}

impl Inputs {
    /// The most intents in a datagram: seven in a row can be lost at no cost.
    pub const MAX_INTENTS: usize = 8;
}

/// A datagram from a client.
#[derive(Clone, Debug, PartialEq)]
pub enum Up {
    /// Sent once a tick.
    Inputs(Inputs),
    /// Asks for a [`Down::Pong`] with the same number.
    Ping(u16),
    /// Sent fifty times a second while the player speaks.
    Voice(Voice),
}

fn write_record<R: Record>(bits: &mut BitWriter, base: &[i64], record: &R) -> Vec<i64> {
    let mut words = Vec::new();
    record.write(&mut words);
    delta::write(bits, R::SCHEMA, true, base, &words);
    words
}

fn read_record<R: Record>(bits: &mut BitReader<'_>, words: &mut [i64]) -> Result<R, Fault> {
    delta::read(bits, R::SCHEMA, true, words)?;
    Ok(R::read(Words::new(words)))
}

fn echo(kind: u8, number: u16) -> Vec<u8> {
    let [low, high] = number.to_le_bytes();
    vec![kind, low, high]
}

impl Up {
    /// The datagram's bytes.
    pub fn encode(&self) -> Vec<u8> {
        let inputs = match self {
            Self::Ping(number) => return echo(PING, *number),
            Self::Voice(voice) => return voice.encode(None),
            Self::Inputs(inputs) => inputs,
        };
        let mut bits = BitWriter::default();
        bits.bits(INPUTS.into(), 8);
        bits.bits(inputs.epoch.0.into(), 8);
        bits.bits(inputs.acks.newest.0.into(), 32);
        bits.bits(inputs.acks.mask.into(), 32);
        bits.bits(inputs.newest.into(), 32);
        bits.unsigned(inputs.intents.len() as u64);
        let mut base = delta::ZEROS.to_vec();
        for intent in &inputs.intents {
            base = write_record(&mut bits, &base, intent);
        }
        write_record(&mut bits, &delta::ZEROS, &inputs.tracking);
        write_record(&mut bits, &delta::ZEROS, &inputs.gaze);
        let mut bytes = Vec::new();
        bits.copy_to(&mut bytes);
        bytes
    }

    /// Reads a client's datagram.
    pub fn decode(bytes: &[u8]) -> Result<Self, Fault> {
        Fault::check_size(bytes.len(), Lane::Latest.limit())?;
        let mut bits = BitReader::new(bytes);
        let datagram = match bits.bits(8)? as u8 {
            PING => Self::Ping(bits.bits(16)? as u16),
            VOICE => return Voice::read(&bytes[1..]).map(Self::Voice),
            INPUTS => Self::Inputs(read_inputs(&mut bits)?),
            _ => return Err(Fault::Malformed("unknown kind of datagram")),
        };
        bits.finish()?;
        Ok(datagram)
    }
}

fn read_inputs(bits: &mut BitReader<'_>) -> Result<Inputs, Fault> {
    let epoch = Epoch(bits.bits(8)? as u8);
    let acks = Acks {
        newest: Tick(bits.bits(32)? as u32),
        mask: bits.bits(32)? as u32,
    };
    let newest = bits.bits(32)? as u32;
    let count: u32 = bits.narrow()?;
    if count > newest.min(Inputs::MAX_INTENTS as u32) {
        return Err(Fault::Malformed("too many intents"));
    }
    let mut words = delta::ZEROS;
    let mut intents = Vec::with_capacity(count as usize);
    for _ in 0..count {
        intents.push(read_record(bits, &mut words)?);
    }
    Ok(Inputs {
        epoch,
        acks,
        newest,
        intents,
        tracking: read_record(bits, &mut { delta::ZEROS })?,
        gaze: read_record(bits, &mut { delta::ZEROS })?,
    })
}

/// A datagram from the server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Down {
    /// A tick's snapshot, for a [`Replica`](crate::snapshot::Replica) to read.
    Snapshot,
    /// The answer to an [`Up::Ping`].
    Pong(u16),
    /// Another player's speech.
    Voice(SeatId, Voice),
}

impl Down {
    /// The bytes of a pong.
    pub fn pong(number: u16) -> Vec<u8> {
        echo(PONG, number)
    }

    /// Tells which kind of datagram the server sent.
    pub fn classify(bytes: &[u8]) -> Result<Self, Fault> {
        match *bytes {
            [SNAPSHOT, ..] => Ok(Self::Snapshot),
            [PONG, low, high] => Ok(Self::Pong(u16::from_le_bytes([low, high]))),
            [VOICE, low, high, ..] => {
                let speaker = SeatId(u16::from_le_bytes([low, high]));
                Ok(Self::Voice(speaker, Voice::read(&bytes[3..])?))
            }
            _ => Err(Fault::Malformed("unknown kind of datagram")),
        }
    }
}
