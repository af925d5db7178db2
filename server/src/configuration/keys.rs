//! Every setting, once. An entry is a key in the file, a variable and a flag.

use super::Configuration;
use super::given::{self, Given};

/// The placeholder of a flag that may stand alone, to mean true.
pub(super) const SWITCH: &str = "true|false";
/// How a list's placeholder ends. Its flag may be repeated.
pub(super) const LIST: &str = ",...";

pub(super) struct Key {
    /// In the file, `a_b` may also be `b` under the heading `[a]`.
    pub(super) name: &'static str,
    pub(super) placeholder: &'static str,
    pub(super) help: &'static str,
    pub(super) set: fn(&mut Configuration, &Given) -> Result<(), String>,
}

/// A name, a placeholder, the help, and `field = reader`.
macro_rules! key {
    ($name:literal, $placeholder:expr, $help:literal, $($field:ident).+ = $read:expr) => {
        Key {
            name: $name,
            placeholder: $placeholder,
            help: $help,
            set: |configuration, given| {
                configuration.$($field).+ = $read(given)?.into();
                Ok(())
            },
        }
    };
}

#[rustfmt::skip]
pub(super) const KEYS: &[Key] = &[
    key!("bind", "ADDR", "The address to listen on [default: every IPv4 and IPv6 address]",
        server.bind = given::address),
    key!("port", "N", "The port, for both TCP and UDP; 0 picks a free one [default: $PORT, or 8787; with --domain, 443]",
        port = given::whole(0..=u16::MAX)),
    key!("data", "DIR", "The folder for all that the server keeps [default: the user's data folder]",
        server.data = given::path),
    key!("database", "URL", "The database, such as sqlite:games.db; with postgres://… several servers are one service [default: parlor.db in the data folder]",
        server.database = given::database),
    key!("own_url", "URL", "The address at which players reach this one server of a service [default: its machine's address and its port]",
        server.own_url = given::site),
    key!("lease", "SECONDS", "How long a server of a service keeps its rooms without reaching the database [default: 10]",
        server.lease = |given| given::whole(2..=600)(given).map(std::time::Duration::from_secs)),
    key!("max_rooms", "N", "The most rooms, asleep or awake [default: 10000]",
        server.max_rooms = given::whole(1..=500_000usize)),
    key!("seed", "N", "The seed of every room that names none [default: $SEED, or a new one for each]",
        server.seed = given::whole(0..=u64::MAX)),
    key!("public_url", "URL", "The address at which players reach this server, for the links that it gives out",
        server.public_url = given::site),
    key!("proxies", "ADDR,...", "The addresses or networks of proxies whose X-Forwarded headers are believed",
        server.proxies = given::networks),
    key!("tls_cert", "FILE", "Your own certificate chain as PEM, taken up again whenever it changes",
        server.tls.certificate = given::path),
    key!("tls_key", "FILE", "Its private key as PEM [default: in the same file]",
        server.tls.key = given::path),
    key!("domain", "NAME,...", "Get a certificate for this name from Let's Encrypt, and so accept its terms",
        server.tls.domains = given::domains),
    key!("acme_email", "ADDRESS", "Where the certificate's issuer may write to you",
        server.tls.email = given::email),
    key!("acme_directory", "URL", "Another ACME service than Let's Encrypt",
        server.tls.directory = given::directory),
    key!("acme_root", "FILE", "The authority that vouches for a private ACME service, as PEM",
        server.tls.root = given::path),
    key!("people_per_address", "N", "How many people may share an address and never meet a limit [default: 64]",
        server.people_per_address = given::whole(1..=u16::MAX)),
    key!("admin_token", "TEXT", "What opens the admin page [default: a random one, kept in the data folder]",
        server.admin_token = given::token),
    key!("sign_in_provider", "github|URL", "Make players sign in with GitHub, or with this OpenID Connect issuer",
        server.sign_in.provider = given::provider),
    key!("sign_in_client_id", "TEXT", "What the provider knows this server by",
        server.sign_in.client_id = given::text),
    key!("sign_in_client_secret", "TEXT", "The secret that came with that",
        server.sign_in.client_secret = given::secret),
    key!("sign_in_guests", "FILE", "The guest list, with a guest on each line [default: any account gets in]",
        server.sign_in.guests = given::path),
    key!("sign_in_github_url", "URL", "GitHub's site [default: https://github.com]",
        server.sign_in.github_url = given::site),
    key!("sign_in_github_api", "URL", "GitHub's API [default: https://api.github.com]",
        server.sign_in.github_api = given::site),
    key!("record", "DIR", "Record every room into this folder, for `parlor --replay`",
        server.record = given::path),
    key!("log", "LEVEL", "How much is logged: off, error, warn, info or debug [default: info]",
        log = given::level),
];

/// A key with one of these in its name is never shown. A database's URL can hold a password.
const SECRET: [&str; 4] = ["secret", "token", "password", "database"];

impl Key {
    pub(super) fn flag(&self) -> String {
        self.name.replace('_', "-")
    }

    /// Its variables, strongest first. Hosting services set the short ones.
    pub(super) fn variables(&self) -> impl Iterator<Item = String> {
        let name = self.name.to_uppercase();
        let short = ["PORT", "SEED"].contains(&name.as_str());
        [format!("PARLOR_{name}")]
            .into_iter()
            .chain(short.then_some(name))
    }

    pub(super) fn show(&self, given: &Given) -> String {
        match SECRET.iter().any(|word| self.name.contains(word)) {
            true => "(hidden)".to_owned(),
            false => given.to_string(),
        }
    }
}
