//! What every snapshot datagram starts with.

use crate::bits::{BitReader, BitWriter};
use crate::latest::SNAPSHOT;
use crate::{Epoch, Fault, Tick};

/// How much of a client's input is in the state that a snapshot shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The number of the last intent that was applied.
    pub intent: u32,
    /// How many commands were accepted or refused.
    pub commands: u32,
}

/// The start of a snapshot datagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The stage that it shows.
    pub epoch: Epoch,
    /// The tick whose end it shows.
    pub tick: Tick,
    /// Only in a tick's first datagram, which holds the client's own entities.
    pub progress: Option<Progress>,
}

impl Header {
    pub(crate) fn write(&self, sequence: u16, bits: &mut BitWriter) {
        bits.bits(SNAPSHOT.into(), 8);
        bits.bits(self.epoch.0.into(), 8);
        bits.bits(sequence.into(), 16);
        bits.bits(self.tick.0.into(), 32);
        bits.bit(self.progress.is_some());
        if let Some(progress) = self.progress {
            bits.bits(progress.intent.into(), 32);
            bits.unsigned(progress.commands.into());
        }
    }

    /// The header and the datagram's sequence number.
    pub(crate) fn read(bits: &mut BitReader<'_>) -> Result<(Self, u16), Fault> {
        bits.bits(8)?;
        let epoch = Epoch(bits.bits(8)? as u8);
        let sequence = bits.bits(16)? as u16;
        let tick = Tick(bits.bits(32)? as u32);
        let progress = match bits.bit()? {
            true => Some(Progress {
                intent: bits.bits(32)? as u32,
                commands: bits.narrow()?,
            }),
            false => None,
        };
        let header = Self {
            epoch,
            tick,
            progress,
        };
        Ok((header, sequence))
    }
}
