//! The routes of signing in and out, and the cookies that they keep.

use super::provider::{Challenge, beneath};
use super::{Claims, PASS_SECONDS, SignIn, now};
use crate::access::{Deed, bearer};
use crate::api::{Refusal, Shared, parameter};
use crate::arrival::Arrival;
use crate::{Host, pages};
use anyhow::Result;
use axum::extract::{RawQuery, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderName};
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;

const PASS: &str = "parlor_pass";
const ATTEMPT: &str = "parlor_attempt";
/// Time to find a password and a phone.
const ATTEMPT_SECONDS: u64 = 20 * 60;
/// What the sign-in page is given back, once the provider has answered.
const CARRIED: [&str; 3] = ["next", "port", "proof"];
/// Each of those. They travel in a cookie of at most 4 KiB.
const MAX_CARRIED_BYTES: usize = 512;

pub(crate) fn routes() -> Router<Arc<Host>> {
    Router::new()
        .route("/sign-in", get(page))
        .route("/sign-in/start", get(start))
        .route("/sign-in/callback", get(callback))
        .route("/api/account", get(account).delete(sign_out))
        .route("/api/account/pass", post(pass_for_program))
}

/// A sign-in that is under way. The browser keeps it, which ties the answer to who asked.
#[derive(Serialize, Deserialize)]
struct Attempt {
    challenge: Challenge,
    carried: Vec<(String, String)>,
    until: u64,
}

fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    // Another program's cookie on the same host need not be text.
    let lines = headers.get_all(header::COOKIE).iter();
    lines
        .flat_map(|line| line.as_bytes().split(|byte| *byte == b';'))
        .filter_map(|pair| str::from_utf8(pair).ok())
        .find_map(|pair| pair.trim().strip_prefix(name)?.strip_prefix('='))
}

/// A proxy's own `Authorization` must not hide the cookie, so that comes first.
pub(crate) fn shown_pass(headers: &HeaderMap) -> Option<&str> {
    cookie(headers, PASS).or_else(|| bearer(headers))
}

fn sign_in(host: &Host) -> Result<&Arc<SignIn>, Refusal> {
    let none = || Refusal(StatusCode::NOT_FOUND, "this server has no sign-in".into());
    host.access.sign_in.as_ref().ok_or_else(none)
}

impl SignIn {
    fn set_cookie(&self, name: &str, value: &str, seconds: u64) -> (HeaderName, String) {
        let path = self.site.path();
        let mut line = format!("{name}={value}; Max-Age={seconds}; Path={path}; HttpOnly");
        line += match self.site.scheme() {
            "https" => "; SameSite=Lax; Secure",
            _ => "; SameSite=Lax",
        };
        (header::SET_COOKIE, line)
    }

    /// To the sign-in page, which has words for each `problem`.
    fn back(&self, carried: &[(String, String)], problem: Option<&str>) -> Redirect {
        let mut page = beneath(&self.site, "sign-in");
        page.query_pairs_mut()
            .extend_pairs(carried)
            .extend_pairs(problem.map(|problem| ("problem", problem)));
        Redirect::to(page.as_str())
    }

    fn claims(&self, headers: &HeaderMap) -> Option<Claims> {
        self.read(shown_pass(headers)?, now())
    }

    /// Does something that blocks. What went wrong is for the host to read, and not for strangers.
    async fn talk<T: Send + 'static>(
        self: &Arc<Self>,
        talk: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Option<T> {
        let (this, turn) = (
            Arc::clone(self),
            Arc::clone(&self.talks).acquire_owned().await,
        );
        let outcome = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            talk(&this)
        });
        let outcome = outcome.await.ok()?;
        (outcome.inspect_err(|error| tracing::warn!("sign-in failed: {error:#}"))).ok()
    }
}

async fn page(State(host): Shared, headers: HeaderMap) -> Result<Response, Refusal> {
    sign_in(&host)?;
    Ok(pages::page(&host, "sign-in.html", &headers))
}

async fn start(
    State(host): Shared,
    Extension(arrival): Extension<Arrival>,
    query: RawQuery,
) -> Result<Response, Refusal> {
    let sign_in = sign_in(&host)?;
    let carry = |name: &&str| Some((name.to_string(), parameter(&query, name)?));
    let mut carried = Vec::from_iter(CARRIED.iter().filter_map(carry));
    carried.retain(|(_, value)| value.len() <= MAX_CARRIED_BYTES);
    if (host.access.limits.spend(arrival.client, Deed::SignIn)).is_err() {
        return Ok(sign_in.back(&carried, Some("limited")).into_response());
    }
    let another = parameter(&query, "another").is_some();
    let begun = sign_in.talk(move |sign_in| sign_in.embassy.begin(another));
    let Some((url, challenge)) = begun.await else {
        return Ok(sign_in.back(&carried, Some("provider")).into_response());
    };
    let attempt = Attempt {
        challenge,
        carried,
        until: now() + ATTEMPT_SECONDS,
    };
    let sealed = sign_in.secrets.seal(ATTEMPT, &attempt);
    let cookie = sign_in.set_cookie(ATTEMPT, &sealed, ATTEMPT_SECONDS);
    Ok(([cookie], Redirect::to(url.as_str())).into_response())
}

async fn callback(
    State(host): Shared,
    Extension(arrival): Extension<Arrival>,
    headers: HeaderMap,
    query: RawQuery,
) -> Result<Response, Refusal> {
    let sign_in = sign_in(&host)?;
    let attempt = cookie(&headers, ATTEMPT);
    let attempt = attempt.and_then(|text| sign_in.secrets.unseal::<Attempt>(ATTEMPT, text));
    let Some(Attempt {
        challenge,
        carried,
        until,
    }) = attempt
    else {
        return Ok(sign_in.back(&[], Some("stale")).into_response());
    };
    let fail = |problem| Ok(sign_in.back(&carried, Some(problem)).into_response());
    if until <= now() || parameter(&query, "state").as_ref() != Some(&challenge.state) {
        return fail("stale");
    }
    if (host.access.limits.spend(arrival.client, Deed::SignIn)).is_err() {
        return fail("limited");
    }
    let Some(code) = parameter(&query, "code") else {
        let error = parameter(&query, "error").unwrap_or_default();
        if error == "access_denied" {
            return fail("denied");
        }
        let error = String::from_iter(error.chars().take(64));
        tracing::warn!("sign-in failed: the provider refused with {error:?}");
        return fail("provider");
    };
    let finished = sign_in.talk(|sign_in| sign_in.embassy.finish(challenge, code, now()));
    let Some(account) = finished.await else {
        return fail("provider");
    };
    let invited = sign_in.is_invited(&account);
    tracing::info!(account = ?account.handle(), id = ?account.id, invited, "someone signed in");
    let cookies = AppendHeaders([
        sign_in.set_cookie(PASS, &sign_in.issue(account, now()), PASS_SECONDS),
        sign_in.set_cookie(ATTEMPT, "", 0),
    ]);
    Ok((cookies, sign_in.back(&carried, None)).into_response())
}

async fn account(State(host): Shared, headers: HeaderMap) -> Json<Value> {
    let Some(sign_in) = &host.access.sign_in else {
        return Json(json!({ "provider": null }));
    };
    let account = sign_in.claims(&headers).map(|claims| claims.account);
    Json(json!({
        "provider": sign_in.embassy.title(),
        "site": sign_in.site,
        "account": account.as_ref().map(super::Account::handle),
        "invited": account.is_some_and(|account| sign_in.is_invited(&account)),
    }))
}

async fn sign_out(State(host): Shared, headers: HeaderMap) -> Result<Response, Refusal> {
    let sign_in = sign_in(&host)?;
    // A stranger's pass opens nothing, and strangers must not be able to fill the list.
    let claims = sign_in.claims(&headers);
    if let Some(Claims { id, .. }) = claims.filter(|claims| sign_in.is_invited(&claims.account)) {
        let void = move |this: &SignIn| this.secrets.sign_out(&id, now() + PASS_SECONDS, now());
        sign_in.talk(void).await;
        (host.service.iter()).for_each(|service| service.note_sign_out());
    }
    Ok(([sign_in.set_cookie(PASS, "", 0)], Json(json!({}))).into_response())
}

/// A pass for the native client, which is of no use without the secret behind its `proof`.
async fn pass_for_program(
    State(host): Shared,
    headers: HeaderMap,
    query: RawQuery,
) -> Result<Json<Value>, Refusal> {
    let sign_in = sign_in(&host)?;
    sign_in.admit(shown_pass(&headers))?;
    let proof = parameter(&query, "proof").filter(|proof| proof.len() == 64);
    let Some((claims, proof)) = sign_in.claims(&headers).zip(proof) else {
        return Err(Refusal::bad_request("proof must be 64 hex digits"));
    };
    let proof = Some(proof);
    Ok(Json(
        json!({ "pass": sign_in.seal(&Claims { proof, ..claims }) }),
    ))
}
