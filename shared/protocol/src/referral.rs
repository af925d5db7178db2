//! Where the servers of one service are, and sending a client from one to another.

use serde::{Deserialize, Serialize};

/// How to reach one server of a service.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Whereabouts {
    /// As in a link. With none, it is the host that this connection was made to.
    pub host: Option<String>,
    /// Its port for WebSocket and QUIC.
    pub port: u16,
    /// Whether WebSocket must have TLS there. A client whose link has TLS uses it anyway.
    pub secure: bool,
    /// What a proxy puts before its paths.
    pub prefix: String,
    /// Its port for WebTransport.
    pub udp_port: u16,
    /// The SHA-256 of its WebTransport certificate, which a page must pin.
    pub hash: Vec<u8>,
}

impl Whereabouts {
    /// The most servers that a client is told to fall back on.
    pub const MAX_NAMED: usize = 4;
}

/// Tells a client to greet another server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Referral {
    /// That server.
    pub to: Whereabouts,
    /// A pass that lasts a minute, for a page whose cookie does not go there.
    pub pass: Option<String>,
}
