//! What every snapshot starts with.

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

/// The start of a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The stage that it shows.
    pub epoch: Epoch,
    /// The tick whose end it shows.
    pub tick: Tick,
    /// What the client's own entities have in them.
    pub progress: Progress,
}

impl Header {
    pub(crate) fn write(&self, bits: &mut BitWriter) {
        bits.bits(SNAPSHOT.into(), 8);
        bits.bits(self.epoch.0.into(), 8);
        bits.bits(self.tick.0.into(), 32);
        bits.bits(self.progress.intent.into(), 32);
        bits.unsigned(self.progress.commands.into());
    }

    pub(crate) fn read(bits: &mut BitReader<'_>) -> Result<Self, Fault> {
        bits.bits(8)?;
        Ok(Self {
            epoch: Epoch(bits.bits(8)? as u8),
            tick: Tick(bits.bits(32)? as u32),
            progress: Progress {
                intent: bits.bits(32)? as u32,
                commands: bits.narrow()?,
            },
        })
    }
}
