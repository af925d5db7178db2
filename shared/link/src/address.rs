//! A room's link, as people paste it.

use parlor_protocol::framing::PLAY_PATH;
use parlor_protocol::{Destination, Pass, Whereabouts};
use std::str::FromStr;
use url::{Host, Url};

/// The port that a server listens on unless it is told otherwise.
pub const DEFAULT_PORT: u16 = 8787;

/// A server, and the room to ask it for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// The room.
    pub destination: Destination,
    /// What to show first on each connection, if the server has sign-in.
    pub pass: Option<Pass>,
    /// Whether TCP is wrapped in TLS. QUIC always is.
    pub(crate) secure: bool,
    host: Host,
    pub(crate) port: u16,
    /// What a proxy puts before the server's own paths.
    prefix: String,
    /// The authority in the link, if that has led to another server of its service.
    came_from: Option<String>,
}

impl Address {
    /// The default game's public room, on a server on this machine.
    pub fn this_machine() -> Self {
        Self {
            destination: Destination::Public(None),
            pass: None,
            secure: false,
            host: Host::Domain("localhost".to_owned()),
            port: DEFAULT_PORT,
            prefix: String::new(),
            came_from: None,
        }
    }

    /// The host and port, as in a link.
    pub fn authority(&self) -> String {
        format!("{}:{}", self.host, self.port)
    }

    /// What the server's links start with.
    pub fn site(&self) -> String {
        let scheme = if self.secure { "https" } else { "http" };
        format!("{scheme}://{}{}", self.authority(), self.prefix)
    }

    /// The host, with no brackets around an IPv6 address.
    pub fn host(&self) -> String {
        match &self.host {
            Host::Ipv6(address) => address.to_string(),
            other => other.to_string(),
        }
    }

    /// The same room and pass, at another server of this one's service.
    pub fn at(&self, server: &Whereabouts) -> Result<Self, String> {
        let host = server.host.as_deref().map(Host::parse).transpose();
        let host = host.map_err(|error| format!("the server named a wrong host: {error}"))?;
        Ok(Self {
            secure: self.secure || server.secure,
            host: host.unwrap_or_else(|| self.host.clone()),
            port: server.port,
            prefix: server.prefix.clone(),
            came_from: Some(self.known_as()),
            ..self.clone()
        })
    }

    /// Under what its key is remembered. A service's servers all have the same.
    pub(crate) fn known_as(&self) -> String {
        self.came_from.clone().unwrap_or_else(|| self.authority())
    }

    pub(crate) fn play_url(&self, scheme: &str) -> String {
        format!("{scheme}://{}{}{PLAY_PATH}", self.authority(), self.prefix)
    }
}

impl FromStr for Address {
    type Err = String;

    /// Takes `https://host:port/r/CODE`, `…/?game=G`, or just a server. Without a scheme it is
    /// HTTPS, on the default port unless one is given.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().trim_matches(['<', '>', '"', '\u{feff}']);
        let wrong =
            |why: &dyn ToString| format!("{text:?} is not a room's link: {}", why.to_string());
        let bare = !text.contains("://");
        // A scheme with no default port, so that an explicit 443 can be told from none.
        let url = Url::parse(&if bare {
            format!("parlor://{text}")
        } else {
            text.to_owned()
        });
        let url = url.map_err(|error| wrong(&error))?;
        if !bare && !["http", "https"].contains(&url.scheme()) {
            return Err(wrong(&"it must start with http:// or https://"));
        }
        let host =
            Host::parse(url.host_str().unwrap_or_default()).map_err(|error| wrong(&error))?;
        if bare && host.to_string() != text && text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(wrong(
                &"a code alone does not say which server has the room",
            ));
        }
        let path = url.path().trim_end_matches('/');
        let (prefix, destination) = match path.to_ascii_lowercase().rfind("/r/") {
            Some(at) => {
                let code = path[at + 3..].replace("%20", "").parse();
                (
                    &path[..at],
                    Destination::Room(code.map_err(|error: &str| wrong(&error))?),
                )
            }
            None => {
                let game = url.query_pairs().find(|(key, _)| key == "game");
                (path, Destination::Public(game.map(|(_, name)| name.into())))
            }
        };
        Ok(Self {
            destination,
            pass: None,
            secure: url.scheme() != "http",
            host,
            port: url.port_or_known_default().unwrap_or(DEFAULT_PORT),
            prefix: prefix.to_owned(),
            came_from: None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_reads_as_people_paste_it() {
        let clean: Address = "https://games.example:8787/r/123456".parse().unwrap();
        for text in [
            " HTTPS://Games.Example:8787/R/123456/\r\n",
            "<https://games.example:8787/r/123456?tier=phone#top>",
            "games.example/r/123 456",
        ] {
            assert_eq!(text.parse(), Ok(clean.clone()), "{text}");
        }
    }

    #[test]
    fn a_link_keeps_its_prefix_and_may_name_a_game() {
        let address: Address = "http://[::1]/party/?game=arena".parse().unwrap();
        assert_eq!(address.play_url("ws"), "ws://[::1]:80/party/play");
        assert_eq!(
            address.destination,
            Destination::Public(Some("arena".into()))
        );
    }

    #[test]
    fn a_wrong_link_says_what_is_wrong() {
        let reason = |text: &str| text.parse::<Address>().unwrap_err();
        assert!(reason("https://games.example/r/12").contains("six digits"));
        assert!(reason("ftp://games.example").contains("http://"));
        assert!(reason("123456").contains("which server"));
    }
}
