//! The ways in which a peer's bytes can be wrong.

/// Why a peer's bytes were refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The bytes do not decode.
    #[error("malformed message: {0}")]
    Malformed(&'static str),
    /// The message is longer than its lane allows.
    #[error("oversized message: {size} bytes, and the limit is {limit}")]
    Oversized {
        /// What was sent or announced.
        size: usize,
        /// What the lane allows.
        limit: usize,
    },
    /// The message makes no sense at this point.
    #[error("message out of order: {0}")]
    OutOfOrder(&'static str),
    /// More was sent than any real player needs.
    #[error("flood: {0}")]
    Flood(&'static str),
    /// The greeting names another version.
    #[error(
        "wrong version: the client speaks protocol {0} and the server speaks {ours}; \
         reload the page or update the program",
        ours = crate::VERSION
    )]
    Version(u16),
}

impl Fault {
    /// Refuses a message of `size` bytes that is over its `limit`.
    pub fn check_size(size: usize, limit: usize) -> Result<(), Self> {
        if size > limit {
            return Err(Self::Oversized { size, limit });
        }
        Ok(())
    }
}
