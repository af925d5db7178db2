//! Speech on the latest lane. The server reads its head, and passes the rest on as it is.

use crate::{Fault, SeatId};

/// The first byte of a datagram of speech, in either direction.
pub(crate) const VOICE: u8 = 2;

/// Twenty milliseconds of Opus, with the twenty before them in case those were lost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Voice {
    /// Counts frames, also the silent ones that are not sent, and wraps.
    pub number: u16,
    /// Decibels above -100 of full scale.
    pub level: u8,
    /// The frame before, or nothing.
    pub earlier: Vec<u8>,
    /// This frame.
    pub frame: Vec<u8>,
}

impl Voice {
    /// The most bytes of a frame: 100 kbit/s, four times what is usual.
    pub const MAX_FRAME_BYTES: usize = 250;

    /// Whether a datagram is speech, which a busy stream keeps apart from snapshots.
    pub fn claims(datagram: &[u8]) -> bool {
        datagram.first() == Some(&VOICE)
    }

    /// The datagram of a client, or with a `speaker` that of the server.
    pub fn encode(&self, speaker: Option<SeatId>) -> Vec<u8> {
        let mut bytes = vec![VOICE];
        bytes.extend(speaker.iter().flat_map(|seat| seat.0.to_le_bytes()));
        bytes.extend(self.number.to_le_bytes());
        bytes.extend([self.level, self.earlier.len() as u8]);
        bytes.extend(self.earlier.iter().chain(&self.frame));
        bytes
    }

    /// Reads what follows the kind and the speaker.
    pub(crate) fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let early = Fault::Malformed("it ends early");
        let (&[low, high, level, length], rest) = bytes.split_first_chunk().ok_or(early.clone())?;
        let (earlier, frame) = rest.split_at_checked(length.into()).ok_or(early)?;
        Fault::check_size(earlier.len().max(frame.len()), Self::MAX_FRAME_BYTES)?;
        Ok(Self {
            number: u16::from_le_bytes([low, high]),
            level,
            earlier: earlier.to_vec(),
            frame: frame.to_vec(),
        })
    }
}
