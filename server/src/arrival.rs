//! Who sent a request, and to what address. Only a named proxy may speak for someone else.

use crate::{Host, Settings};
use axum::http::{HeaderMap, uri::Authority};
use parlor_link::Mover;
use std::net::{IpAddr, SocketAddr};

/// How a request came. Every request has one among its extensions.
#[derive(Clone)]
pub(crate) struct Arrival {
    /// `http` or `https`, as the client sees it.
    pub(crate) scheme: &'static str,
    /// The host and port that the client asked for.
    pub(crate) authority: Option<Authority>,
    /// The client's address. One of IPv4 is never in IPv6's form.
    pub(crate) client: IpAddr,
    /// Whether it came through a named proxy.
    pub(crate) is_proxied: bool,
    /// That of its connection, which may become a player's.
    pub(crate) mover: Mover,
}

impl Arrival {
    /// What is known of a connection before its first request.
    pub(crate) fn new(scheme: &'static str, peer: IpAddr, mover: Mover) -> Self {
        Self {
            scheme,
            authority: None,
            client: peer,
            is_proxied: false,
            mover,
        }
    }

    pub(crate) fn of_request(&self, headers: &HeaderMap, settings: &Settings) -> Self {
        let first = |name| items(headers, name).next();
        let authority = |name| first(name)?.parse().ok();
        let mut arrival = self.clone();
        arrival.authority = authority("host");
        if !settings.is_proxy(self.client) {
            return arrival;
        }
        arrival.is_proxied = true;
        arrival.authority = authority("x-forwarded-host").or(arrival.authority);
        arrival.scheme = match first("x-forwarded-proto")
            .map(str::to_ascii_lowercase)
            .as_deref()
        {
            Some("https" | "wss") => "https",
            Some("http" | "ws") => "http",
            _ => self.scheme,
        };
        // Each proxy adds its own peer on the right. Left of the first stranger is what that claims.
        for hop in items(headers, "x-forwarded-for").rev().map_while(address) {
            arrival.client = hop;
            if !settings.is_proxy(hop) {
                break;
            }
        }
        arrival
    }

    /// Where this client finds the server's UDP. A router that forwards another port number to the
    /// server forwards both protocols alike, but a proxy's port is its own.
    pub(crate) fn udp_port(&self, host: &Host) -> u16 {
        let usual = (self.scheme == "https").then_some(443);
        let asked = self
            .authority
            .as_ref()
            .and_then(|authority| authority.port_u16().or(usual));
        asked.filter(|_| !self.is_proxied).unwrap_or(host.port)
    }

    /// What links start with: the public URL, or else the address that this request came to.
    pub(crate) fn base(&self, host: &Host) -> String {
        match (&host.settings.public_url, &self.authority) {
            (Some(url), _) => url.to_string(),
            (None, Some(authority)) => format!("{}://{authority}", self.scheme),
            (None, None) => format!("{}://localhost:{}", self.scheme, host.port),
        }
    }
}

/// A header's items, over all its lines. One that is not text spoils only itself.
fn items<'a>(
    headers: &'a HeaderMap,
    name: &str,
) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
    let lines = headers.get_all(name).into_iter();
    lines
        .flat_map(|line| line.as_bytes().split(|byte| *byte == b','))
        .map(|item| str::from_utf8(item).unwrap_or_default().trim())
}

/// Some proxies add the port.
fn address(text: &str) -> Option<IpAddr> {
    let with_port = text.parse().map(|address: SocketAddr| address.ip());
    let address = with_port.or_else(|_| text.trim_matches(['[', ']']).parse());
    Some(address.ok()?.to_canonical())
}

#[cfg(test)]
mod tests {
    use super::*;
    use axum::http::HeaderValue;

    fn client(peer: &str, forwarded: &[&[u8]]) -> String {
        let settings = Settings {
            proxies: vec!["10.0.0.0/8".parse().unwrap()],
            ..Settings::default()
        };
        let mut headers = HeaderMap::new();
        for line in forwarded {
            headers.append("x-forwarded-for", HeaderValue::from_bytes(line).unwrap());
        }
        let connection = Arrival::new("http", peer.parse().unwrap(), Mover::default());
        connection
            .of_request(&headers, &settings)
            .client
            .to_string()
    }

    #[test]
    fn the_client_is_the_last_stranger_that_a_named_proxy_saw() {
        let (proxy, stranger) = ("10.0.0.1", "192.0.2.7");
        assert_eq!(client(stranger, &[b"198.51.100.1"]), stranger);
        assert_eq!(client(proxy, &[]), proxy);
        assert_eq!(
            client(proxy, &[b"127.0.0.1, 192.0.2.7, 10.0.0.2"]),
            stranger
        );
        assert_eq!(client(proxy, &[b"127.0.0.1", b"192.0.2.7:5000"]), stranger);
        assert_eq!(client(proxy, &[b"\xff, ::ffff:192.0.2.7"]), stranger);
        assert_eq!(client(proxy, &[b"[2001:db8::1]:5000"]), "2001:db8::1");
        assert_eq!(client(proxy, &[b"192.0.2.7, unknown"]), proxy);
    }
}
