//! What waits to be sent on one connection, in bounded queues by lane.

use parlor_protocol::{Lane, Packet};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tokio::sync::Notify;
use web_transport_quinn::Session;

/// Datagrams that can wait on a stream transport. Older ones are dropped.
const MAX_LATEST: usize = 32;
/// Bytes that can wait on the ordered and the bulk lane. A peer that is further behind is cut off.
const MAX_ORDERED_BYTES: usize = 1024 * 1024;
const MAX_BULK_BYTES: usize = 4 * Lane::Bulk.limit();

#[derive(Debug, Default)]
struct Queues {
    latest: VecDeque<Packet>,
    ordered: VecDeque<Packet>,
    bulk: VecDeque<Packet>,
    ordered_bytes: usize,
    bulk_bytes: usize,
    closed: bool,
    overflowed: bool,
}

/// The queues, as the task that writes them out sees them.
#[derive(Debug, Default)]
pub(crate) struct Backlog {
    queues: Mutex<Queues>,
    changed: Notify,
}

impl Backlog {
    fn queues(&self) -> MutexGuard<'_, Queues> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The first waiting packet of the first of `lanes` that has one.
    pub(crate) fn take(&self, lanes: &[Lane]) -> Option<Packet> {
        let queues = &mut *self.queues();
        lanes.iter().find_map(|lane| {
            let (queue, bytes) = match lane {
                Lane::Latest => return queues.latest.pop_front(),
                Lane::Ordered => (&mut queues.ordered, &mut queues.ordered_bytes),
                Lane::Bulk => (&mut queues.bulk, &mut queues.bulk_bytes),
            };
            queue
                .pop_front()
                .inspect(|packet| *bytes -= packet.bytes.len())
        })
    }

    /// The same, waiting for one. Gives nothing once the outbox is closed and they are empty.
    pub(crate) async fn next(&self, lanes: &[Lane]) -> Option<Packet> {
        loop {
            let changed = self.changed.notified();
            let closed = self.queues().closed;
            match self.take(lanes) {
                None if !closed => changed.await,
                packet => return packet,
            }
        }
    }

    /// Ends when writing should be given up: the peer has stopped reading, or closing is overdue.
    pub(crate) async fn abandoned(&self) {
        loop {
            let changed = self.changed.notified();
            let (closed, overflowed) = {
                let queues = self.queues();
                (queues.closed, queues.overflowed)
            };
            match (closed, overflowed) {
                (_, true) => return,
                (true, _) => return tokio::time::sleep(crate::LINGER).await,
                _ => changed.await,
            }
        }
    }
}

/// The sending half of a [`Link`](crate::Link). It never blocks.
#[derive(Debug)]
pub struct Outbox {
    backlog: Arc<Backlog>,
    /// Takes the latest lane directly, where there are datagrams.
    datagrams: Option<Box<Session>>,
}

impl Outbox {
    pub(crate) fn new(datagrams: Option<Session>) -> (Self, Arc<Backlog>) {
        let backlog = Arc::<Backlog>::default();
        let datagrams = datagrams.map(Box::new);
        let shared = Arc::clone(&backlog);
        (Self { backlog, datagrams }, shared)
    }

    /// Sends a packet, or queues it.
    pub fn send(&self, packet: Packet) {
        if let (Lane::Latest, Some(session)) = (packet.lane, &self.datagrams) {
            // The lane may lose packets, and the inbox reports a closed connection.
            let _ = session.send_datagram(packet.bytes.into());
            return;
        }
        let mut queues = self.backlog.queues();
        match packet.lane {
            _ if queues.overflowed => {}
            Lane::Latest => {
                if queues.latest.len() == MAX_LATEST {
                    queues.latest.pop_front();
                }
                queues.latest.push_back(packet);
            }
            Lane::Ordered => {
                queues.ordered_bytes += packet.bytes.len();
                queues.ordered.push_back(packet);
            }
            Lane::Bulk => {
                queues.bulk_bytes += packet.bytes.len();
                queues.bulk.push_back(packet);
            }
        }
        queues.overflowed |=
            queues.ordered_bytes > MAX_ORDERED_BYTES || queues.bulk_bytes > MAX_BULK_BYTES;
        drop(queues);
        self.backlog.changed.notify_waiters();
    }

    /// Drops what still waits on the latest lane. The server calls it before each tick, so that a
    /// slow peer misses whole ticks and is never behind.
    pub fn drop_stale(&self) {
        self.backlog.queues().latest.clear();
    }
}

impl Drop for Outbox {
    fn drop(&mut self) {
        self.backlog.queues().closed = true;
        self.backlog.changed.notify_waiters();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_peer_that_never_reads_costs_bounded_memory_and_is_given_up() {
        let (outbox, backlog) = Outbox::new(None);
        for _ in 0..5000 {
            outbox.send(Packet::new(Lane::Latest, vec![0; 1000]));
            outbox.send(Packet::new(Lane::Ordered, vec![0; 1000]));
        }
        assert_eq!(backlog.queues().latest.len(), MAX_LATEST);
        assert!(backlog.queues().ordered_bytes <= MAX_ORDERED_BYTES + 1000);
        backlog.abandoned().await;
    }

    #[tokio::test]
    async fn stale_ticks_are_dropped_and_ordered_messages_outlive_the_close() {
        let (outbox, backlog) = Outbox::new(None);
        let lanes = [Lane::Latest, Lane::Ordered];
        lanes
            .iter()
            .for_each(|lane| outbox.send(Packet::new(*lane, vec![1])));
        outbox.drop_stale();
        drop(outbox);
        assert_eq!(
            backlog.next(&lanes).await,
            Some(Packet::new(Lane::Ordered, vec![1]))
        );
        assert_eq!(backlog.next(&lanes).await, None);
    }
}
