//! The test stand: a server to test, and ways to wait for what it does.

mod caller;
mod games;
mod github;
mod guest;
mod http;
mod player;
mod process;
mod relay;
mod roaming;

pub(crate) use crate::slow::is_full_run;
pub(crate) use caller::hello;
pub(crate) use games::{Order, SHARED, load, pattern, save};
pub(crate) use github::GitHub;
pub(crate) use guest::{ADA, BO, CY, DI, Guest};
pub(crate) use http::{Origin, Reply};
pub(crate) use player::{Player, Wire, greeting};
pub(crate) use process::Process;
pub(crate) use relay::{Passes, Relay};

use parlor_play::{Catalogue, Entry};
use parlor_protocol::Transport;
use parlor_server::{Server, Settings};
use parlor_test_postgres::Postgres;
use std::net::Ipv4Addr;
use std::time::Duration;
use tempfile::TempDir;

pub(crate) const TRANSPORTS: [Transport; 3] = [
    Transport::Quic,
    Transport::WebTransport,
    Transport::WebSocket,
];

/// Only a test that has failed waits this long, however busy the machine is.
const PATIENCE: Duration = Duration::from_secs(90);

pub(crate) async fn in_time<T>(awaited: &str, future: impl Future<Output = T>) -> T {
    let outcome = tokio::time::timeout(PATIENCE, future).await;
    outcome.unwrap_or_else(|_| panic!("gave up waiting for {awaited}"))
}

/// Looks again and again, until there is something to see.
pub(crate) async fn eventually<T>(awaited: &str, mut look: impl AsyncFnMut() -> Option<T>) -> T {
    in_time(awaited, async {
        loop {
            match look().await {
                Some(seen) => return seen,
                None => tokio::time::sleep(Duration::from_millis(10)).await,
            }
        }
    })
    .await
}

#[track_caller]
pub(crate) fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "{text:?} does not say {part:?}");
}

/// The arena, and the games that exist only here.
pub(crate) fn catalogue() -> Catalogue {
    let arena = *parlor_catalogue::catalogue().find(Some("arena")).unwrap();
    Catalogue::new(&[arena, Entry::of::<games::Trial<false>>()])
}

/// The same, with a game that panics as soon as a room of it is opened.
pub(crate) fn catalogue_with_a_broken_game() -> Catalogue {
    Catalogue::new(&[catalogue().entries(), &[Entry::of::<games::Trial<true>>()]].concat())
}

/// A server in this process.
pub(crate) struct Stand {
    pub(crate) server: Server,
    pub(crate) origin: Origin,
    _data: TempDir,
}

impl Stand {
    pub(crate) fn new() -> Self {
        Self::with(|settings| Server::start(settings, catalogue()))
    }

    /// One server of a service.
    pub(crate) fn on(postgres: &Postgres, adjust: impl FnOnce(&mut Settings)) -> Self {
        Self::with(|mut settings| {
            settings.database = postgres.url().parse().ok();
            adjust(&mut settings);
            Server::start(settings, catalogue())
        })
    }

    pub(crate) fn with(start: impl FnOnce(Settings) -> anyhow::Result<Server>) -> Self {
        let data = tempfile::tempdir().unwrap();
        let settings = Settings {
            bind: Some(Ipv4Addr::LOCALHOST.into()),
            port: 0,
            data: data.path().to_owned(),
            ..Settings::default()
        };
        let server = start(settings).unwrap();
        Self {
            origin: Origin::plain(server.address()),
            server,
            _data: data,
        }
    }

    /// The link to the arena's public room.
    pub(crate) fn link(&self) -> String {
        self.origin.link(self.server.front_room())
    }
}
