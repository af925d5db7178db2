//! The client's end of an enquiry, with the file that may go up or come down before the answer.

use crate::{Enquiry, Fault, Lane, Packet, ServerMessage, decode};

/// An enquiry that is under way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exchange {
    /// The first thing to send.
    pub question: Packet,
    upload: Vec<u8>,
    sent: usize,
    download: Vec<u8>,
}

/// What follows from a packet of the server's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Turn {
    /// Send this, and listen again.
    Send(Packet),
    /// This is the answer. A file that came down is one packet of the bulk lane.
    Answer(Packet),
}

impl Exchange {
    /// The most bytes of a file.
    pub const MAX_FILE_BYTES: usize = 64 << 20;
    /// The bytes of each piece of a file but its last. It fits an ordered message.
    pub const PIECE_BYTES: usize = 16_000;

    /// Asks the server to open a room with the world in this file.
    pub fn upload(file: Vec<u8>, listed: bool) -> Self {
        let size = file.len() as u64;
        Self {
            upload: file,
            ..Self::from(&Enquiry::Upload { size, listed })
        }
    }

    /// Asks the server to keep the avatar in this file.
    pub fn avatar(file: Vec<u8>) -> Self {
        let size = file.len() as u64;
        Self {
            upload: file,
            ..Self::from(&Enquiry::Avatar { size })
        }
    }

    /// How long to wait for the server's next packet. It reads and stores a whole file before it answers.
    pub fn patience_seconds(&self) -> u64 {
        8 + (self.sent >> 19) as u64
    }

    /// Takes the server's next packet.
    pub fn hear(&mut self, packet: Packet) -> Result<Turn, Fault> {
        let send = |bytes: &[u8]| Turn::Send(Packet::new(Lane::Ordered, bytes.to_vec()));
        Ok(match decode(&packet.bytes)? {
            ServerMessage::More => {
                let mut pieces = self.upload[self.sent..].chunks(Self::PIECE_BYTES);
                let piece = pieces.next();
                let piece = piece.ok_or(Fault::OutOfOrder("a call for more than the file"))?;
                self.sent += piece.len();
                send(piece)
            }
            ServerMessage::Piece(piece) => {
                Fault::check_size(self.download.len() + piece.len(), Self::MAX_FILE_BYTES)?;
                self.download.extend(piece);
                send(&[0])
            }
            ServerMessage::Rooms { .. } if !self.download.is_empty() => {
                Turn::Answer(Packet::new(Lane::Bulk, std::mem::take(&mut self.download)))
            }
            _ => Turn::Answer(packet),
        })
    }
}

impl From<&Enquiry> for Exchange {
    fn from(enquiry: &Enquiry) -> Self {
        Self {
            question: enquiry.into(),
            upload: Vec::new(),
            sent: 0,
            download: Vec::new(),
        }
    }
}
