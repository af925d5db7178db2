//! Sign-in: who has an account that a provider vouches for, and is on the guest list.
//!
//! The server keeps no sessions. A pass is the account itself, sealed with the server's key.

mod guests;
mod provider;
mod routes;

pub use guests::describe_guests;
pub use provider::Provider;
pub(crate) use routes::{routes, shown_pass};

use crate::access::{Secret, Secrets, random_text};
use anyhow::{Context, Result, ensure};
use guests::GuestList;
use parlor_protocol::{Cause, Farewell};
use provider::Embassy;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};
use tokio::sync::Semaphore;
use url::Url;

/// A month of games nights.
const PASS_SECONDS: u64 = 30 * 24 * 3600;
/// For a pass that a page's script gets to see: long enough to open WebTransport.
const TICKET_SECONDS: u64 = 60;
/// Talks with the provider at once. Each takes a thread.
const MAX_TALKS: usize = 32;

/// How players sign in.
#[derive(Clone, Debug)]
pub struct SignInSettings {
    /// With none, nobody needs to.
    pub provider: Option<Provider>,
    /// What the provider knows this server by.
    pub client_id: Option<String>,
    /// What proves that.
    pub client_secret: Option<Secret>,
    /// The guest list's file. With none, any account gets in.
    pub guests: Option<PathBuf>,
    /// GitHub's site.
    pub github_url: Url,
    /// GitHub's API.
    pub github_api: Url,
}

impl SignInSettings {
    /// Finds the mistakes that no further setting could mend.
    pub fn verify(&self) -> Result<()> {
        self.guests.as_deref().map(GuestList::open).transpose()?;
        match &self.provider {
            Some(Provider::OpenId(issuer)) => provider::require_tls(issuer),
            Some(Provider::GitHub) => [&self.github_url, &self.github_api]
                .into_iter()
                .try_for_each(provider::require_tls),
            None => Ok(()),
        }
    }
}

impl Default for SignInSettings {
    fn default() -> Self {
        let url = |text| Url::parse(text).expect("it is written out here");
        Self {
            provider: None,
            client_id: None,
            client_secret: None,
            guests: None,
            github_url: url("https://github.com"),
            github_api: url("https://api.github.com"),
        }
    }
}

/// Someone, as the provider knows them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Account {
    id: String,
    login: Option<String>,
    /// Those that the provider has verified.
    emails: Vec<String>,
}

impl Account {
    /// What people call it, which is also a line that puts it on the guest list.
    pub(crate) fn handle(&self) -> String {
        let known = self.login.as_ref().or(self.emails.first());
        known.cloned().unwrap_or_else(|| format!("id:{}", self.id))
    }
}

/// What is sealed in a pass.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Claims {
    /// The same in every pass that comes of one sign-in, so that they are given up together.
    id: String,
    /// Seconds since 1970.
    until: u64,
    account: Account,
    /// The hash of a secret that must come with the pass, so that it may travel in a link.
    proof: Option<String>,
}

pub(crate) struct SignIn {
    embassy: Embassy,
    /// The public URL, with a slash at its end.
    site: Url,
    guests: Option<GuestList>,
    secrets: Arc<Secrets>,
    /// It names the format and the provider, so that a pass is void when either changes.
    purpose: String,
    talks: Arc<Semaphore>,
}

pub(crate) fn now() -> u64 {
    let since = SystemTime::now().duration_since(UNIX_EPOCH);
    since.unwrap_or_default().as_secs()
}

impl SignIn {
    pub(crate) fn open(
        settings: &SignInSettings,
        public_url: Option<&Url>,
        secrets: &Arc<Secrets>,
    ) -> Result<Option<Self>> {
        let Some(provider) = &settings.provider else {
            // Or a host would believe a server closed that is open to all.
            ensure!(
                settings.guests.is_none() && settings.client_id.is_none(),
                "sign-in has a client or a guest list, and no sign_in_provider"
            );
            return Ok(None);
        };
        let site = public_url.context("sign-in needs public_url, to send players back to")?;
        let site = provider::beneath(site, "");
        let embassy = Embassy::new(provider, settings, &site)?;
        let guests = settings.guests.as_deref().map(GuestList::open);
        Ok(Some(Self {
            purpose: format!("pass 1 {}", embassy.home),
            embassy,
            site,
            guests: guests.transpose()?,
            secrets: Arc::clone(secrets),
            talks: Arc::new(Semaphore::new(MAX_TALKS)),
        }))
    }

    fn issue(&self, account: Account, now: u64) -> String {
        self.seal(&Claims {
            id: random_text(),
            until: now + PASS_SECONDS,
            account,
            proof: None,
        })
    }

    fn seal(&self, claims: &Claims) -> String {
        self.secrets.seal(&self.purpose, claims)
    }

    /// A pass is sealed claims, and then `~` and a secret if they have a proof.
    fn read(&self, pass: &str, now: u64) -> Option<Claims> {
        let (sealed, proof) = match pass.split_once('~') {
            Some((sealed, secret)) => (sealed, Some(parlor_link::proof_of(secret))),
            None => (pass, None),
        };
        let claims: Claims = self.secrets.unseal(&self.purpose, sealed)?;
        let holds = claims.proof == proof && now < claims.until;
        (holds && !self.secrets.is_signed_out(&claims.id)).then_some(claims)
    }

    fn is_invited(&self, account: &Account) -> bool {
        self.guests.as_ref().is_none_or(|list| list.has(account))
    }

    /// Whose pass it is, if they may come in.
    pub(crate) fn admit(&self, pass: Option<&str>) -> Result<Account, Farewell> {
        match pass.and_then(|pass| self.read(pass, now())) {
            Some(Claims { account, .. }) if self.is_invited(&account) => Ok(account),
            Some(Claims { account, .. }) => {
                let text = format!("{} is not on this server's guest list", account.handle());
                Err(Farewell::new(Cause::Uninvited, text))
            }
            None => {
                let text = format!("sign in with {} to play here", self.embassy.title());
                Err(Farewell::new(Cause::SignIn, text))
            }
        }
    }

    /// A copy of a pass that lasts a minute, for WebTransport, which carries no cookie.
    pub(crate) fn ticket(&self, pass: &str) -> Option<String> {
        let mut claims = self.read(pass, now())?;
        claims.until = claims.until.min(now() + TICKET_SECONDS);
        Some(self.seal(&claims))
    }

    /// The sign-in page, which leads on to `next`: a path and a query beneath the public URL.
    pub(crate) fn page(&self, next: &str) -> Url {
        let mut page = provider::beneath(&self.site, "sign-in");
        page.query_pairs_mut().append_pair("next", next);
        page
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_ends_after_a_month_a_ticket_after_a_minute_and_both_with_their_provider() {
        let folder = tempfile::tempdir().unwrap();
        let vault = crate::vault::Vault::Folder(folder.path().into());
        let secrets = Arc::new(Secrets::open(&vault, None).unwrap());
        let open = |issuer: &str| {
            let settings = SignInSettings {
                provider: Some(Provider::OpenId(issuer.parse().unwrap())),
                client_id: Some("parlor".into()),
                ..SignInSettings::default()
            };
            let site = "http://localhost".parse().unwrap();
            SignIn::open(&settings, Some(&site), &secrets)
                .unwrap()
                .unwrap()
        };
        let account = Account {
            id: "1".into(),
            login: None,
            emails: Vec::new(),
        };
        let (sign_in, start) = (open("http://localhost/one"), now());
        let pass = sign_in.issue(account, start);
        assert!(sign_in.read(&pass, start + 29 * 86_400).is_some());
        assert_eq!(sign_in.read(&pass, start + 30 * 86_400), None);
        let ticket = sign_in.ticket(&pass).unwrap();
        assert!(sign_in.read(&ticket, start + 59).is_some());
        assert_eq!(sign_in.read(&ticket, now() + 60), None);
        assert_eq!(open("http://localhost/two").read(&pass, start), None);
    }
}
