//! Who gets in, and how much of the server one address may have. `docs/access.md` is the manual.

mod codes;
mod limits;
mod origin;
mod secrets;

pub(crate) use codes::{find_room, wake_room};
pub(crate) use limits::{Deed, Hold, Limited, Limits};
pub(crate) use origin::check_webtransport;
pub use secrets::Secret;
pub(crate) use secrets::{Secrets, random_text};

use crate::api::{Refusal, Shared};
use crate::arrival::Arrival;
use crate::sign_in::{SignIn, shown_pass};
use crate::vault::Vault;
use crate::{Host, Settings};
use axum::Extension;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use parlor_protocol::{Cause, Farewell};
use std::net::IpAddr;
use std::sync::Arc;

/// How many characters an admin token has.
pub const ADMIN_TOKEN_LENGTHS: std::ops::RangeInclusive<usize> = 16..=128;
/// The parts of the API that need no sign-in. They tell nothing of any room.
const OPEN: [&str; 5] = ["account", "admin", "build", "games", "webtransport"];

pub(crate) struct Access {
    pub(crate) limits: Limits,
    pub(crate) secrets: Arc<Secrets>,
    pub(crate) sign_in: Option<Arc<SignIn>>,
}

impl Access {
    pub(crate) fn open(settings: &Settings, vault: &Vault) -> anyhow::Result<Self> {
        let secrets = Secrets::open(vault, settings.admin_token.as_ref())?;
        let secrets = Arc::new(secrets);
        let sign_in = SignIn::open(&settings.sign_in, settings.public_url.as_ref(), &secrets)?;
        Ok(Self {
            // Behind a proxy that is not named, everyone comes from loopback.
            limits: Limits::new(settings.people_per_address, settings.proxies.is_empty()),
            secrets,
            sign_in: sign_in.map(Arc::new),
        })
    }

    /// Past the limit on wrong tokens the right one is refused too, or guessing would go on.
    pub(crate) fn is_admin(&self, client: IpAddr, token: &str) -> Result<bool, Limited> {
        self.limits.spend(client, Deed::WrongToken)?;
        let is_admin = self.secrets.is_admin_token(token);
        if is_admin {
            self.limits.refund(client, Deed::WrongToken);
        }
        Ok(is_admin)
    }

    /// Lets a client in, and names their account if they needed one. The admin token is a pass too.
    pub(crate) fn admit(
        &self,
        client: IpAddr,
        pass: Option<&str>,
    ) -> Result<Option<String>, Farewell> {
        let Some(sign_in) = &self.sign_in else {
            return Ok(None);
        };
        // A pass is longer than any token, and one that has ended is no guess.
        let could_be_token = |text: &str| text.len() <= *ADMIN_TOKEN_LENGTHS.end();
        match (sign_in.admit(pass), pass) {
            (Ok(account), _) => Ok(Some(account.handle())),
            (Err(_), Some(pass)) if could_be_token(pass) && self.is_admin(client, pass)? => {
                Ok(None)
            }
            (Err(farewell), _) => Err(farewell),
        }
    }
}

/// Counts a new room against an address, unless that is banned.
pub(crate) async fn allow_room(host: &Host, client: IpAddr) -> Result<(), Farewell> {
    allow(host, client, Deed::NewRoom).await
}

/// The same for an upload of an avatar.
pub(crate) async fn allow_avatar(host: &Host, client: IpAddr) -> Result<(), Farewell> {
    allow(host, client, Deed::Avatar).await
}

async fn allow(host: &Host, client: IpAddr, deed: Deed) -> Result<(), Farewell> {
    host.access.limits.spend(client, deed)?;
    match host.storage.ban_on(None, client).await {
        Ok(Some(ban)) => Err(ban.farewell()),
        _ => Ok(()),
    }
}

impl From<Limited> for Farewell {
    fn from(limited: Limited) -> Self {
        Self::new(Cause::Limited, limited.to_string())
    }
}

impl From<Limited> for Refusal {
    fn from(limited: Limited) -> Self {
        Farewell::from(limited).into()
    }
}

impl From<Farewell> for Refusal {
    fn from(farewell: Farewell) -> Self {
        let status = match farewell.cause {
            Cause::SignIn => StatusCode::UNAUTHORIZED,
            Cause::Limited => StatusCode::TOO_MANY_REQUESTS,
            Cause::Unknown => StatusCode::NOT_FOUND,
            Cause::Storage => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::FORBIDDEN,
        };
        Self(status, farewell.text)
    }
}

pub(crate) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let line = headers.get(header::AUTHORIZATION)?.to_str().ok()?;
    let (scheme, token) = line.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// Stands before every route.
pub(crate) async fn guard(
    State(host): Shared,
    Extension(arrival): Extension<Arrival>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match turn_away(&host, &arrival, &request) {
        Ok(None) => next.run(request).await,
        Ok(Some(redirect)) => redirect.into_response(),
        Err(refusal) => refusal.into_response(),
    };
    let (fixed, headers) = (HeaderValue::from_static, response.headers_mut());
    let policy = HeaderValue::try_from(origin::policy(&host, &arrival));
    let policy = policy.unwrap_or(fixed("default-src 'none'"));
    headers.insert(header::CONTENT_SECURITY_POLICY, policy);
    // Answers repeat what strangers typed, which no browser may take for a page or a script.
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, fixed("nosniff"));
    // A room's link is all that it takes to get in.
    headers.insert(header::REFERRER_POLICY, fixed("no-referrer"));
    headers
        .entry(header::CACHE_CONTROL)
        .or_insert(fixed("no-store"));
    response
}

fn turn_away(
    host: &Host,
    arrival: &Arrival,
    request: &Request,
) -> Result<Option<Redirect>, Refusal> {
    let (access, headers, uri) = (&host.access, request.headers(), request.uri());
    origin::check(host, arrival, headers).map_err(|why| Refusal(StatusCode::FORBIDDEN, why))?;
    access.limits.spend(arrival.client, Deed::Request)?;
    let Some(sign_in) = &access.sign_in else {
        return Ok(None);
    };
    let admit = || access.admit(arrival.client, shown_pass(headers));
    let mut parts = uri.path().split('/').skip(1);
    match (parts.next(), parts.next()) {
        (Some("api"), Some(part)) if !OPEN.contains(&part) => drop(admit()?),
        (Some("" | "r"), _) if admit().is_err() => {
            let next = uri.path_and_query().map_or("", |rest| rest.as_str());
            let page = sign_in.page(next.trim_start_matches('/'));
            return Ok(Some(Redirect::to(page.as_str())));
        }
        _ => {}
    }
    Ok(None)
}
