//! How many messages a client may send.

use parlor_protocol::Fault;
use tokio::time::Instant;

/// Messages a second. A client sends about 32, and 80 while its player speaks.
const RATE: f64 = 300.0;
/// Messages at once: all that TCP can hold back in the half minute before a link times out.
const BURST: f64 = 3000.0;

/// The messages that one client has in hand.
#[derive(Debug)]
pub struct Allowance {
    left: f64,
    topped_up: Instant,
}

impl Default for Allowance {
    fn default() -> Self {
        Self {
            left: BURST,
            topped_up: Instant::now(),
        }
    }
}

impl Allowance {
    /// Counts a message that has just come, unless it is one too many.
    pub fn spend(&mut self) -> Result<(), Fault> {
        self.spend_at(Instant::now())
    }

    pub(crate) fn spend_at(&mut self, now: Instant) -> Result<(), Fault> {
        let earned = (now - std::mem::replace(&mut self.topped_up, now)).as_secs_f64() * RATE;
        self.left = (self.left + earned).min(BURST) - 1.0;
        if self.left < 0.0 {
            return Err(Fault::Flood("over 300 messages a second"));
        }
        Ok(())
    }
}
