//! The datagrams of the latest lane, in both directions.

use crate::bits::{BitReader, BitWriter};
use crate::codec::Words;
use crate::snapshot::Acks;
use crate::{Epoch, Fault, Intent, Lane, Record, Tracking, delta};

const INPUTS: u8 = 0;
const PING: u8 = 1;
pub(crate) const SNAPSHOT: u8 = 0;
const PONG: u8 = 1;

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
}

fn write_record<R: Record>(bits: &mut BitWriter, base: &[i64], record: &R) -> Vec<i64> {
    let mut words = Vec::new();
    record.write(&mut words);
    delta::write(bits, R::SCHEMA, true, base, &words);
    words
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
            Self::Inputs(inputs) => inputs,
        };
        let mut bits = BitWriter::default();
        bits.bits(INPUTS.into(), 8);
        bits.bits(inputs.epoch.0.into(), 8);
        bits.bits(inputs.acks.newest.into(), 16);
        bits.bits(inputs.acks.mask.into(), 32);
        bits.bits(inputs.newest.into(), 32);
        bits.unsigned(inputs.intents.len() as u64);
        let mut base = delta::ZEROS.to_vec();
        for intent in &inputs.intents {
            base = write_record(&mut bits, &base, intent);
        }
        write_record(&mut bits, &delta::ZEROS, &inputs.tracking);
        bits.bytes().to_vec()
    }

    /// Reads a client's datagram.
    pub fn decode(bytes: &[u8]) -> Result<Self, Fault> {
        Fault::check_size(bytes.len(), Lane::Latest.limit())?;
        let mut bits = BitReader::new(bytes);
        let datagram = match bits.bits(8)? as u8 {
            PING => Self::Ping(bits.bits(16)? as u16),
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
        newest: bits.bits(16)? as u16,
        mask: bits.bits(32)? as u32,
    };
    let newest = bits.bits(32)? as u32;
    let count: u32 = bits.narrow()?;
    if count > newest.min(Inputs::MAX_INTENTS as u32) {
        return Err(Fault::Malformed("too many intents"));
    }
    let mut base = delta::ZEROS.to_vec();
    let mut intents = Vec::new();
    for _ in 0..count {
        base = delta::read(bits, Intent::SCHEMA, true, &base)?;
        intents.push(Intent::read(Words::new(&base)));
    }
    let tracking = delta::read(bits, Tracking::SCHEMA, true, &delta::ZEROS)?;
    Ok(Inputs {
        epoch,
        acks,
        newest,
        intents,
        tracking: Tracking::read(Words::new(&tracking)),
    })
}

/// A datagram from the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Down {
    /// Part or all of a tick's snapshot, for a [`Replica`](crate::snapshot::Replica) to read.
    Snapshot,
    /// The answer to an [`Up::Ping`].
    Pong(u16),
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
            _ => Err(Fault::Malformed("unknown kind of datagram")),
        }
    }
}
