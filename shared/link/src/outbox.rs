//! What waits to be sent on one connection, in bounded queues by lane.

use crate::meter::{Meter, Reading};
use bytes::{Buf, BufMut, Bytes, BytesMut};
use parlor_protocol::{Lane, Packet, Voice, framing};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tokio::sync::Notify;
use web_transport_quinn::Session;

/// Datagrams that can wait on a stream transport. Older ones are dropped.
const MAX_LATEST: usize = 32;
/// The same for speech, which outlasts a tick: a tenth of a second from each of four speakers.
const MAX_VOICE: usize = 20;
/// Bytes that can wait on the ordered and the bulk lane. A peer that is further behind is cut off.
const MAX_ORDERED_BYTES: usize = 1024 * 1024;
const MAX_BULK_BYTES: usize = 4 * Lane::Bulk.limit();

/// Something to write.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Waiting {
    /// A datagram, led by its tag as a WebSocket message is.
    Latest(Bytes),
    /// A packet of another lane.
    Reliable(Packet),
}

impl From<Waiting> for Packet {
    fn from(waiting: Waiting) -> Self {
        match waiting {
            Waiting::Latest(message) => Self::new(Lane::Latest, message[1..].to_vec()),
            Waiting::Reliable(packet) => packet,
        }
    }
}

#[derive(Debug, Default)]
struct Queues {
    latest: VecDeque<Bytes>,
    voice: VecDeque<Bytes>,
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
    /// Apart from `changed`, so that it is not woken by every packet.
    ending: Notify,
    pub(crate) meter: Arc<Meter>,
}

impl Backlog {
    fn queues(&self) -> MutexGuard<'_, Queues> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The first waiting packet of the first of `lanes` that has one.
    pub(crate) fn take(&self, lanes: &[Lane]) -> Option<Waiting> {
        let queues = &mut *self.queues();
        lanes.iter().find_map(|lane| {
            let (queue, bytes) = match lane {
                Lane::Latest => {
                    let datagram = queues
                        .voice
                        .pop_front()
                        .or_else(|| queues.latest.pop_front());
                    return datagram.map(Waiting::Latest);
                }
                Lane::Ordered => (&mut queues.ordered, &mut queues.ordered_bytes),
                Lane::Bulk => (&mut queues.bulk, &mut queues.bulk_bytes),
            };
            let packet = queue.pop_front()?;
            *bytes -= packet.bytes.len();
            Some(Waiting::Reliable(packet))
        })
    }

    /// The same, waiting for one. Gives nothing once the outbox is closed and they are empty.
    pub(crate) async fn next(&self, lanes: &[Lane]) -> Option<Waiting> {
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
            let ending = self.ending.notified();
            let (closed, overflowed) = {
                let queues = self.queues();
                (queues.closed, queues.overflowed)
            };
            match (closed, overflowed) {
                (_, true) => return,
                (true, _) => return tokio::time::sleep(crate::LINGER).await,
                _ => ending.await,
            }
        }
    }
}

/// Memory that datagrams are copied to on their way out. It is used again once they have all gone.
#[derive(Debug, Default)]
pub struct Scratch {
    block: BytesMut,
    block_size: usize,
}

impl Scratch {
    /// A slow peer's waiting datagrams keep their blocks, so a block is small: a tick of a big room.
    const MAX_BLOCK: usize = 64 * 1024;

    fn tagged(&mut self, datagram: &[u8]) -> Bytes {
        let size = 1 + datagram.len();
        // Going back to the start as soon as it can keeps the bytes in the cache.
        if !self.block.try_reclaim(self.block_size.max(size)) && self.block.capacity() < size {
            self.block_size = (2 * self.block_size).min(Self::MAX_BLOCK).max(size);
            self.block = BytesMut::with_capacity(self.block_size);
        }
        self.block.put_u8(framing::LATEST);
        self.block.put_slice(datagram);
        self.block.split().freeze()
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
        if packet.lane == Lane::Latest {
            return self.send_latest(&packet.bytes, &mut Scratch::default());
        }
        self.backlog.meter.count_sent(packet.bytes.len());
        let queues = &mut *self.backlog.queues();
        let (queue, bytes, limit) = match packet.lane {
            _ if queues.overflowed => return,
            Lane::Bulk => (&mut queues.bulk, &mut queues.bulk_bytes, MAX_BULK_BYTES),
            _ => (
                &mut queues.ordered,
                &mut queues.ordered_bytes,
                MAX_ORDERED_BYTES,
            ),
        };
        *bytes += packet.bytes.len();
        queue.push_back(packet);
        if *bytes > limit {
            queues.overflowed = true;
            self.backlog.ending.notify_waiters();
        }
        self.backlog.changed.notify_waiters();
    }

    /// Sends a datagram on the latest lane. With a kept `scratch`, it allocates nothing.
    pub fn send_latest(&self, datagram: &[u8], scratch: &mut Scratch) {
        self.backlog.meter.count_sent(datagram.len());
        let mut message = scratch.tagged(datagram);
        if let Some(session) = &self.datagrams {
            message.advance(1);
            // The lane may lose packets, and the inbox reports a closed connection.
            let _ = session.send_datagram(message);
            return;
        }
        let mut queues = self.backlog.queues();
        let (queue, most) = match Voice::claims(datagram) {
            true => (&mut queues.voice, MAX_VOICE),
            false => (&mut queues.latest, MAX_LATEST),
        };
        if queue.len() == most {
            queue.pop_front();
        }
        queue.push_back(message);
        drop(queues);
        self.backlog.changed.notify_waiters();
    }

    /// The connection's figures. A busy WebSocket is timed again for the next reading.
    pub fn reading(&self) -> Reading {
        let mut reading = self.backlog.meter.read();
        if let Some(session) = &self.datagrams {
            reading.round_trip = Some(session.rtt());
        }
        reading
    }

    /// Drops the snapshots that still wait. The server calls it before each tick, so that a
    /// slow peer misses whole ticks and is never behind.
    pub fn drop_stale(&self) {
        if self.datagrams.is_none() {
            self.backlog.queues().latest.clear();
        }
    }
}

impl Drop for Outbox {
    fn drop(&mut self) {
        self.backlog.queues().closed = true;
        self.backlog.changed.notify_waiters();
        self.backlog.ending.notify_waiters();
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

    #[test]
    fn speech_outlasts_a_tick_in_a_bounded_queue_of_its_own() {
        let (outbox, backlog) = Outbox::new(None);
        for number in 0..100 {
            let voice = Voice {
                number,
                ..Voice::default()
            };
            outbox.send(Packet::new(Lane::Latest, voice.encode(None)));
            outbox.send(Packet::new(Lane::Latest, vec![0]));
        }
        outbox.drop_stale();
        let sent = std::iter::from_fn(|| backlog.take(&[Lane::Latest]));
        let numbers = sent.map(|waiting| Packet::from(waiting).bytes[1]);
        assert_eq!(Vec::from_iter(numbers), Vec::from_iter(80..100));
    }

    #[test]
    fn a_steady_tick_comes_to_use_the_same_memory_as_the_one_before() {
        let mut scratch = Scratch::default();
        let mut tick = || [1, 2, 3].map(|byte| scratch.tagged(&[byte; 500]));
        (0..3).for_each(|_| drop(tick()));
        let places = tick().map(|message| message.as_ptr());
        let messages = tick();
        assert_eq!(messages.each_ref().map(|message| message.as_ptr()), places);
        assert_eq!(
            messages.map(|message| [message[0], message[500]]),
            [[0, 1], [0, 2], [0, 3]]
        );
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
            Some(Waiting::Reliable(Packet::new(Lane::Ordered, vec![1])))
        );
        assert_eq!(backlog.next(&lanes).await, None);
    }
}
