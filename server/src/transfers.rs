//! Files on their way up or down, each on the connection of an enquiry.

use crate::{Host, PATIENCE};
use parlor_link::{Inbox, Outbox};
use parlor_protocol::{Cause, Exchange, Farewell, Lane, Packet, ServerMessage, encode};
use std::time::Duration;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout, timeout_at};

/// Pieces that are on their way at once. It gives 2.5 MB/s over a round trip of 50 ms.
const WINDOW: usize = 8;
/// For a whole file: the largest at 1 Mbit/s.
const DEADLINE: Duration = Duration::from_secs(600);

/// Bytes a second that a file must keep up, since others wait for its turn: 256 kbit/s.
const SLOWEST: f64 = 32_000.0;

/// The files that may be in memory at once.
pub(crate) struct Transfers(Semaphore);

impl Default for Transfers {
    fn default() -> Self {
        Self(Semaphore::new(2))
    }
}

impl Transfers {
    pub(crate) async fn run<T>(
        &self,
        host: &Host,
        transfer: impl Future<Output = Result<T, Farewell>>,
    ) -> Result<T, Farewell> {
        let busy = "the server is moving other files; try again in a minute";
        let _turn = (self.0.try_acquire()).map_err(|_| Farewell::new(Cause::Limited, busy))?;
        match host
            .stopping
            .run_until_cancelled(timeout(DEADLINE, transfer))
            .await
        {
            Some(Ok(outcome)) => outcome,
            Some(Err(_)) => Err(refusal("the file took over 10 minutes to send")),
            None => Err(crate::session::shutdown()),
        }
    }
}

/// The connection of an enquiry.
pub(crate) struct Line<'a> {
    pub(crate) outbox: &'a Outbox,
    pub(crate) inbox: &'a mut Inbox,
}

impl Line<'_> {
    /// Asks for a file of this size.
    pub(crate) async fn receive(self, size: u64) -> Result<Vec<u8>, Farewell> {
        let pieces = (size as usize).div_ceil(Exchange::PIECE_BYTES);
        self.converse(std::iter::repeat_n(ServerMessage::More, pieces))
            .await
    }

    /// Sends each message, never far ahead of the client's replies, and gives those end to end.
    pub(crate) async fn converse(
        self,
        mut messages: impl Iterator<Item = ServerMessage>,
    ) -> Result<Vec<u8>, Farewell> {
        let (mut replies, mut owed) = (Vec::new(), 0);
        let (started, mut sent) = (Instant::now(), 0);
        loop {
            for message in messages.by_ref().take(WINDOW - owed) {
                let bytes = encode(&message);
                sent += bytes.len();
                (self.outbox).send(Packet::new(Lane::Ordered, bytes));
                owed += 1;
            }
            if owed == 0 {
                return Ok(replies);
            }
            let due = due(started, sent + replies.len(), Instant::now());
            match timeout_at(due, self.inbox.next()).await {
                Ok(Ok(packet)) if packet.lane == Lane::Ordered => replies.extend(packet.bytes),
                _ => {
                    return Err(refusal(
                        "the file stopped on its way, or came at under 256 kbit/s",
                    ));
                }
            }
            owed -= 1;
        }
    }
}

/// When the next piece must have come, with so many bytes `moved`. Being ahead buys no long pause.
fn due(started: Instant, moved: usize, now: Instant) -> Instant {
    let earned = Duration::from_secs_f64(moved as f64 / SLOWEST);
    (started + earned).min(now) + PATIENCE
}

pub(crate) fn refusal(text: impl Into<String>) -> Farewell {
    Farewell::new(Cause::Unknown, text)
}

/// Reads or makes a file, away from the threads that serve players.
pub(crate) async fn aside<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, String> + Send + 'static,
) -> Result<T, String> {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|_| Err("reading it crashed, because of a fault in Parlor".to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_at_256_kilobits_is_never_late_and_a_slower_one_is_once_it_is_ten_seconds_behind() {
        for (kilobits, seconds) in [
            (256, None),
            (250, Some(404)),
            (128, Some(19)),
            (12, Some(0)),
        ] {
            let (started, piece) = (Instant::now(), Exchange::PIECE_BYTES);
            let each = Duration::from_secs_f64(piece as f64 * 8.0 / (kilobits * 1000) as f64);
            let came = |nth: u32| started + each * nth;
            let is_late =
                |nth: &u32| came(nth + 1) > due(started, *nth as usize * piece, came(*nth));
            let lasted = (0..1200).find(is_late).map(|nth| (each * nth).as_secs());
            assert_eq!(lasted, seconds, "at {kilobits}");
        }
    }
}
