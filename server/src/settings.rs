//! How a server runs, and what it does when it is told nothing.

use crate::{Database, Secret, SignInSettings, Tls, WebFile};
use ipnet::IpNet;
use parlor_link::DEFAULT_PORT;
use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;
use url::Url;

/// How a server runs.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The address to listen on; with none, every IPv4 and IPv6 address.
    pub bind: Option<IpAddr>,
    /// The port, for TCP and UDP. With 0, a free one.
    pub port: u16,
    /// The folder for all that the server keeps.
    pub data: PathBuf,
    /// The database, if it is not the one in that folder.
    pub database: Option<Database>,
    /// The seed of rooms that name none; with none, each gets its own.
    pub seed: Option<u64>,
    /// The address at which players reach the server, if links should not follow the request.
    pub public_url: Option<Url>,
    /// The address at which players reach this one server of a service; with none, its machine's.
    pub own_url: Option<Url>,
    /// How long a server of a service keeps its rooms without reaching the database.
    pub lease: Duration,
    /// The most rooms, asleep or awake.
    pub max_rooms: usize,
    /// The most connections at once, of each of TCP and QUIC. No flag sets it.
    pub max_connections: usize,
    /// The proxies whose forwarded headers are believed.
    pub proxies: Vec<IpNet>,
    /// Where the certificate for HTTPS comes from.
    pub tls: Tls,
    /// How many people may share an address and never meet a limit.
    pub people_per_address: u16,
    /// What opens the admin page; with none, the token in the data folder.
    pub admin_token: Option<Secret>,
    /// How players sign in.
    pub sign_in: SignInSettings,
    /// The folder that every room is recorded into; with none, nothing is recorded.
    pub record: Option<PathBuf>,
    /// The web client.
    pub web: &'static [WebFile],
}

impl Default for Settings {
    fn default() -> Self {
        let folders = directories::ProjectDirs::from("", "", "parlor-server");
        Self {
            bind: None,
            port: DEFAULT_PORT,
            // A container's user may have no home.
            data: folders.map_or("parlor-data".into(), |folders| folders.data_dir().into()),
            database: None,
            seed: None,
            public_url: None,
            own_url: None,
            // With the time that clients take to dial again, a dead server's rooms are back in 15 s.
            lease: Duration::from_secs(10),
            // With this many a guessed code hits one in ninety.
            max_rooms: 10_000,
            // Several times what two cores can play with.
            max_connections: 8192,
            proxies: Vec::new(),
            tls: Tls::default(),
            people_per_address: 64,
            admin_token: None,
            sign_in: SignInSettings::default(),
            record: None,
            web: &[],
        }
    }
}

impl Settings {
    /// The database that these settings lead to.
    pub fn database(&self) -> Database {
        (self.database.clone()).unwrap_or_else(|| Database::in_folder(&self.data))
    }

    pub(crate) fn is_proxy(&self, address: IpAddr) -> bool {
        self.proxies.iter().any(|proxy| proxy.contains(&address))
    }
}
