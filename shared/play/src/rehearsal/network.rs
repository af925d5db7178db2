//! A seeded network in memory, as bad as it is asked to be.

use crate::{ConnectionId, Random};
use parlor_protocol::{Lane, Packet};
use std::collections::BTreeMap;

/// What the link between each seat and the room does to packets.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// Milliseconds each way.
    pub delay_ms: u32,
    /// Up to this many more or fewer, which reorders datagrams.
    pub jitter_ms: u32,
    /// The share of packets that is lost. A reliable one comes a round trip later.
    pub loss: f32,
    /// The share of datagrams that comes twice.
    pub duplication: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Route {
    pub(super) connection: ConnectionId,
    pub(super) upward: bool,
}

/// Its times are microseconds.
pub(super) struct Network {
    /// By when they are due, and then in the order that they were sent.
    flights: BTreeMap<(u64, u64), (Route, Packet)>,
    launched: u64,
    /// When each route's last ordered packet is due. No later one overtakes it.
    ordered: BTreeMap<Route, u64>,
    random: Random,
}

fn microseconds(seconds: f64) -> u64 {
    (seconds * 1e6).round() as u64
}

impl Network {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            flights: BTreeMap::new(),
            launched: 0,
            ordered: BTreeMap::new(),
            random: Random::new(seed),
        }
    }

    pub(super) fn launch(&mut self, now: f64, link: Conditions, route: Route, packet: Packet) {
        let (now, lost) = (microseconds(now), self.random.chance(link.loss));
        if packet.lane == Lane::Latest {
            for _ in 0..u8::from(!lost) + u8::from(!lost && self.random.chance(link.duplication)) {
                let due = now + self.trip(link);
                self.add(due, route, packet.clone());
            }
            return;
        }
        let mut due = now
            + (0..if lost { 3 } else { 1 })
                .map(|_| self.trip(link))
                .sum::<u64>();
        if packet.lane == Lane::Ordered {
            let last = self.ordered.entry(route).or_default();
            due = due.max(*last);
            *last = due;
        }
        self.add(due, route, packet);
    }

    fn trip(&mut self, link: Conditions) -> u64 {
        let longest = (link.delay_ms + link.jitter_ms) * 1000;
        longest
            .saturating_sub(self.random.below(link.jitter_ms * 2000 + 1))
            .into()
    }

    fn add(&mut self, due: u64, route: Route, packet: Packet) {
        self.launched += 1;
        self.flights.insert((due, self.launched), (route, packet));
    }

    /// The next packet that is due by `now`, with the time at which it came.
    pub(super) fn land(&mut self, now: f64) -> Option<(f64, Route, Packet)> {
        let first = self
            .flights
            .first_entry()
            .filter(|first| first.key().0 <= microseconds(now))?;
        let ((due, _), (route, packet)) = first.remove_entry();
        Some((due as f64 / 1e6, route, packet))
    }
}
