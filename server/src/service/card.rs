//! How a server tells the others where clients can reach it.

use crate::Settings;
use crate::storage::Failure;
use parlor_protocol::Whereabouts;
use serde::{Deserialize, Serialize};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use url::Url;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Card {
    /// Its `own_url`. With none, it is reached at `address`.
    url: Option<Url>,
    address: SocketAddr,
    udp_port: u16,
    /// Of its WebTransport certificate.
    pub(super) hash: Vec<u8>,
}

impl Card {
    pub(super) fn new(settings: &Settings, bound: SocketAddr) -> Self {
        let own = Some(bound.ip()).filter(|ip| !ip.is_unspecified());
        let ip = own.or_else(|| crate::reachable(bound.ip()).first().copied());
        let outer = settings
            .own_url
            .as_ref()
            .and_then(Url::port_or_known_default);
        // A router forwards both protocols alike, but a proxy's port is its own.
        let outer = outer.filter(|_| settings.proxies.is_empty());
        Self {
            url: settings.own_url.clone(),
            address: (ip.unwrap_or(Ipv4Addr::LOCALHOST.into()), bound.port()).into(),
            udp_port: outer.unwrap_or(bound.port()),
            hash: Vec::new(),
        }
    }

    pub(crate) fn read(text: &str) -> Result<Self, Failure> {
        let unreadable = |error| Failure::Other(format!("a server's card cannot be read: {error}"));
        serde_json::from_str(text).map_err(unreadable)
    }

    /// Whether a client who is sent to one comes to the other, as to a server that was restarted.
    pub(super) fn is_at(&self, other: &Self) -> bool {
        self.url == other.url && (self.url.is_some() || self.address == other.address)
    }

    /// What its own pages' links start with.
    pub(crate) fn site(&self) -> String {
        match &self.url {
            Some(url) => url.as_str().trim_end_matches('/').to_owned(),
            None => format!("https://{}", self.address),
        }
    }

    /// For a client of the server `here`. On one machine, any name for that leads to this one too.
    pub(super) fn seen_from(&self, here: &Self) -> Whereabouts {
        let is_beside = here.url.is_none() && here.address.ip() == self.address.ip();
        let host = match (&self.url, self.address.ip()) {
            (Some(url), _) => url.host_str().map(str::to_owned),
            _ if is_beside => None,
            (None, IpAddr::V4(ip)) => Some(ip.to_string()),
            (None, IpAddr::V6(ip)) => Some(format!("[{ip}]")),
        };
        let url = self.url.as_ref();
        Whereabouts {
            host,
            port: (url.and_then(Url::port_or_known_default)).unwrap_or(self.address.port()),
            secure: url.is_some_and(|url| url.scheme() == "https"),
            prefix: url.map_or("", Url::path).trim_end_matches('/').to_owned(),
            udp_port: self.udp_port,
            hash: self.hash.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn card(bound: &str, own_url: Option<&str>) -> Card {
        let settings = Settings {
            own_url: own_url.map(|url| url.parse().unwrap()),
            ..Settings::default()
        };
        Card::new(&settings, bound.parse().unwrap())
    }

    #[test]
    fn a_client_is_sent_to_a_servers_own_url_or_else_to_its_machine() {
        let here = card("192.0.2.1:8001", None);
        for (there, host, port, prefix) in [
            (card("192.0.2.1:8002", None), None, 8002, ""),
            (card("192.0.2.2:8001", None), Some("192.0.2.2"), 8001, ""),
            (
                card("[2001:db8::2]:80", None),
                Some("[2001:db8::2]"),
                80,
                "",
            ),
            (
                card("192.0.2.1:8002", Some("https://b.example/two/")),
                Some("b.example"),
                443,
                "/two",
            ),
        ] {
            let seen = there.seen_from(&here);
            assert_eq!((seen.host.as_deref(), &*seen.prefix), (host, prefix));
            assert_eq!([seen.port, seen.udp_port], [port; 2]);
        }
    }
}
