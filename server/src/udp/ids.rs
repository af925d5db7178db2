//! The ids by which a QUIC packet finds its connection.

use quinn::{ConnectionId, ConnectionIdGenerator, EndpointConfig};
use std::time::Duration;

/// All 64 bits are random. quinn's own have 24, and it does not check the id that it gives a retried
/// handshake, so among thousands of connections some newcomers would be taken for others.
struct Random;

impl ConnectionIdGenerator for Random {
    fn generate_cid(&mut self) -> ConnectionId {
        ConnectionId::new(&crate::random::<8>())
    }

    fn cid_len(&self) -> usize {
        8
    }

    fn cid_lifetime(&self) -> Option<Duration> {
        None
    }
}

pub(super) fn config() -> EndpointConfig {
    let mut config = EndpointConfig::default();
    config.cid_generator(|| Box::new(Random));
    config
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn the_five_ids_of_each_of_8192_connections_all_differ() {
        let ids: HashSet<_> = (0..5 * 8192).map(|_| Random.generate_cid()).collect();
        assert_eq!(ids.len(), 5 * 8192);
    }
}
