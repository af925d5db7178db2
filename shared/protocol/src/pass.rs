//! What a client shows to a server that has sign-in, ahead of its greeting or enquiry.

use crate::{Fault, Lane, Packet};
use std::fmt;

/// A secret that the server gave out. Only the server can read it.
#[derive(Clone, PartialEq, Eq)]
pub struct Pass(pub String);

impl Pass {
    const MAGIC: [u8; 4] = *b"PRLP";

    /// Reads a connection's first message, unless it is not a pass.
    pub fn decode(bytes: &[u8]) -> Option<Result<Self, Fault>> {
        let text = str::from_utf8(bytes.strip_prefix(&Self::MAGIC)?);
        let text = text.map_err(|_| Fault::Malformed("a pass is text"));
        Some(text.map(|text| Self(text.to_owned())))
    }
}

impl From<&Pass> for Packet {
    fn from(pass: &Pass) -> Self {
        Self::new(Lane::Ordered, [&Pass::MAGIC, pass.0.as_bytes()].concat())
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Pass(secret)")
    }
}
