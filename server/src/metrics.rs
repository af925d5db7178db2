//! What the server counts, for Prometheus.

use parlor_protocol::Transport;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

pub(crate) struct Metrics {
    pub(crate) rooms: Gauge,
    pub(crate) players: Gauge,
    pub(crate) refusals: Counter,
    pub(crate) storage_failures: Counter,
    pub(crate) bytes_sent: Counter,
    pub(crate) bytes_received: Counter,
    pub(crate) tick_seconds: Histogram,
    pub(crate) ticks: Counter,
    pub(crate) late_ticks: Counter,
    pub(crate) servers: Gauge,
    pub(crate) referrals: Counter,
    pub(crate) lease_lapses: Counter,
    connections: Family<[(&'static str, &'static str); 1], Gauge>,
    registry: Registry,
}

fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let mut registry = Registry::with_prefix("parlor");
        let all = &mut registry;
        let ticks = Histogram::new(exponential_buckets(0.000_125, 2.0, 10));
        Self {
            rooms: add(all, "rooms", "Rooms that are awake", Gauge::default()),
            players: add(all, "players", "Seats held by clients", Gauge::default()),
            refusals: add(all, "refusals", "Clients turned away", Counter::default()),
            storage_failures: add(
                all,
                "storage_failures",
                "Reads and writes of the database that failed",
                Counter::default(),
            ),
            bytes_sent: add(
                all,
                "sent_bytes",
                "Bytes of messages to players",
                Counter::default(),
            ),
            bytes_received: add(
                all,
                "received_bytes",
                "Bytes of messages from players",
                Counter::default(),
            ),
            tick_seconds: add(all, "tick_seconds", "Time that a room's tick takes", ticks),
            ticks: add(
                all,
                "ticks",
                "Rooms' ticks that fell due",
                Counter::default(),
            ),
            late_ticks: add(
                all,
                "late_ticks",
                "Ticks that ended after the next was due, or were left out",
                Counter::default(),
            ),
            servers: add(
                all,
                "servers",
                "Open servers of this one's service",
                Gauge::default(),
            ),
            referrals: add(
                all,
                "referrals",
                "Clients sent on to their room's server",
                Counter::default(),
            ),
            lease_lapses: add(
                all,
                "lease_lapses",
                "Times that this server's rooms stopped for want of its database",
                Counter::default(),
            ),
            connections: add(
                all,
                "connections",
                "Players' connections",
                Family::default(),
            ),
            registry,
        }
    }

    pub(crate) fn connections(&self, transport: Transport) -> Gauge {
        self.connections
            .get_or_create(&[("transport", transport.name())])
            .clone()
    }

    pub(crate) fn text(&self) -> Result<String, std::fmt::Error> {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)?;
        Ok(text)
    }
}
