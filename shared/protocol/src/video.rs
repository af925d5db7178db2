//! Frames of a shared picture. Each has a stream to itself, so they can arrive in any order.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One frame of constrained baseline H.264, in Annex B form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    /// Counts up through a seat's life.
    pub number: u32,
    /// Whether it can be decoded without those before it.
    pub key: bool,
    /// Its NAL units.
    pub bytes: Vec<u8>,
}

impl Frame {
    /// The most bytes of a bulk message from a client: several times a busy screen's key frame.
    pub const MAX_BYTES: usize = 512 * 1024;
    /// The most pixels across and down. A larger picture is not shown.
    pub const MAX_SIZE: [usize; 2] = [1280, 720];
}

/// Puts one picture's frames in order. Only a key frame can follow a gap.
#[derive(Debug, Default)]
pub struct Splicer {
    next: Option<u32>,
    early: BTreeMap<u32, Frame>,
}

impl Splicer {
    /// More than a sender has under way at once.
    const MAX_EARLY: usize = 8;

    /// Takes a frame that has arrived.
    pub fn push(&mut self, frame: Frame) {
        if self.next.is_some_and(|next| frame.number < next) {
            return;
        }
        if frame.key {
            self.next = Some(frame.number);
            self.early = self.early.split_off(&frame.number);
        }
        self.early.insert(frame.number, frame);
        if self.early.len() > Self::MAX_EARLY {
            self.early.pop_last();
        }
    }

    /// Whether so many wait behind a gap that only a key frame will end it.
    pub fn is_stuck(&self) -> bool {
        self.early.len() >= Self::MAX_EARLY
    }

    /// The next frame to decode.
    pub fn pop(&mut self) -> Option<Frame> {
        let frame = self.early.remove(&self.next?)?;
        self.next = Some(frame.number.saturating_add(1));
        Some(frame)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_come_out_in_order_and_a_key_frame_ends_a_gap() {
        let (mut splicer, mut out) = (Splicer::default(), Vec::new());
        for number in [2, 1, 4, 3, 7, 11, 10, 5, 12] {
            let (key, bytes) = ([1, 10].contains(&number), Vec::new());
            splicer.push(Frame { number, key, bytes });
            out.extend(std::iter::from_fn(|| splicer.pop()).map(|frame| frame.number));
        }
        assert_eq!(out, [1, 2, 3, 4, 10, 11, 12]);
    }
}
