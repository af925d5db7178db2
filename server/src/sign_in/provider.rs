//! The talk with GitHub or an OpenID Connect provider: OAuth's code flow, with PKCE. It blocks.

use super::{Account, SignInSettings};
use anyhow::{Context, Result, anyhow, ensure};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use oauth2::basic::{
    BasicErrorResponse, BasicRevocationErrorResponse, BasicTokenIntrospectionResponse,
    BasicTokenType,
};
use oauth2::{
    AuthType, AuthUrl, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointNotSet,
    EndpointSet, ExtraTokenFields, HttpRequest, HttpResponse, PkceCodeChallenge, PkceCodeVerifier,
    RedirectUrl, RequestTokenError, Scope, StandardRevocableToken, StandardTokenResponse,
    TokenResponse, TokenUrl, http,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::sync::OnceLock;
use std::time::Duration;
use ureq::tls::{RootCerts, TlsConfig};
use url::{Host, Url};

/// For each request to the provider.
const PATIENCE: Duration = Duration::from_secs(10);
const MAX_ANSWER_BYTES: u64 = 1024 * 1024;
/// By which the provider's clock may be behind ours.
const SKEW_SECONDS: f64 = 300.0;
/// An account travels in a cookie of at most 4 KiB.
const MAX_EMAIL_BYTES: usize = 1500;
const MAX_ID_BYTES: usize = 255;

/// Who vouches for players.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Provider {
    /// GitHub, by its own kind of OAuth.
    GitHub,
    /// The OpenID Connect provider with this issuer.
    OpenId(Url),
}

#[derive(Debug, Serialize, Deserialize)]
struct IdToken {
    id_token: Option<String>,
}

impl ExtraTokenFields for IdToken {}

type Client<Endpoint = EndpointSet> = oauth2::Client<
    BasicErrorResponse,
    StandardTokenResponse<IdToken, BasicTokenType>,
    BasicTokenIntrospectionResponse,
    StandardRevocableToken,
    BasicRevocationErrorResponse,
    Endpoint,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    Endpoint,
>;

/// As OpenID Connect's discovery document names them.
#[derive(Deserialize)]
struct Endpoints {
    issuer: String,
    authorization_endpoint: Url,
    token_endpoint: Url,
    userinfo_endpoint: Option<Url>,
    #[serde(default)]
    token_endpoint_auth_methods_supported: Vec<String>,
}

/// The secrets of one attempt to sign in.
#[derive(Serialize, Deserialize)]
pub(super) struct Challenge {
    pub(super) state: String,
    verifier: String,
    nonce: String,
}

pub(super) struct Embassy {
    settings: SignInSettings,
    client_id: String,
    is_github: bool,
    /// GitHub's site, or the issuer.
    pub(super) home: Url,
    callback: Url,
    agent: ureq::Agent,
    /// Found at the first sign-in, so that the server starts while the provider is down.
    endpoints: OnceLock<Endpoints>,
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        name => name == Some(Host::Domain("localhost")),
    }
}

/// What a provider says is believed because of whom it came from, so nobody may sit in between.
pub(super) fn require_tls(url: &Url) -> Result<()> {
    let is_safe = url.scheme() == "https" || url.scheme() == "http" && is_loopback(url);
    ensure!(
        is_safe,
        "{url} must use HTTPS, unless it is on this machine"
    );
    Ok(())
}

pub(super) fn beneath(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("{}/{path}", base.path().trim_end_matches('/')));
    url
}

impl Embassy {
    pub(super) fn new(provider: &Provider, settings: &SignInSettings, site: &Url) -> Result<Self> {
        let client_id = settings.client_id.clone();
        let client_id = client_id.context("sign-in needs sign_in_client_id, from the provider")?;
        let home = match provider {
            Provider::OpenId(issuer) => issuer,
            Provider::GitHub => {
                let has_secret = settings.client_secret.is_some();
                ensure!(has_secret, "sign-in by GitHub needs sign_in_client_secret");
                require_tls(&settings.github_api)?;
                &settings.github_url
            }
        };
        require_tls(home)?;
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(parlor_link::cryptography())
            .root_certs(RootCerts::PlatformVerifier);
        let agent = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .proxy(ureq::Proxy::try_from_env().filter(|_| !is_loopback(home)))
            .user_agent("parlor-server")
            .timeout_global(Some(PATIENCE))
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections(0);
        Ok(Self {
            settings: settings.clone(),
            client_id,
            is_github: *provider == Provider::GitHub,
            home: home.clone(),
            callback: beneath(site, "sign-in/callback"),
            agent: agent.build().into(),
            endpoints: OnceLock::new(),
        })
    }

    /// What players know it by.
    pub(super) fn title(&self) -> &str {
        match self.is_github {
            true => "GitHub",
            false => self.home.host_str().unwrap_or_default(),
        }
    }

    fn send(&self, request: HttpRequest) -> Result<HttpResponse, ureq::Error> {
        let (mut head, body) = match request.into_parts() {
            (head, body) if body.is_empty() => self.agent.run(http::Request::from_parts(head, ())),
            (head, body) => self.agent.run(http::Request::from_parts(head, body)),
        }?
        .into_parts();
        let body = body.into_with_config().limit(MAX_ANSWER_BYTES);
        let body = body.read_to_vec()?;
        // GitHub refuses with status 200.
        let is_refusal = |json: Value| json["error"].is_string();
        if head.status.is_success() && serde_json::from_slice(&body).is_ok_and(is_refusal) {
            head.status = http::StatusCode::BAD_REQUEST;
        }
        Ok(HttpResponse::from_parts(head, body))
    }

    fn get(&self, url: &Url, access_token: Option<&str>) -> Result<Value> {
        let mut request = http::Request::get(url.as_str()).header("accept", "application/json");
        if let Some(token) = access_token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let answer = self.send(request.body(Vec::new())?);
        let answer = answer.with_context(|| format!("cannot reach {url}"))?;
        ensure!(answer.status() == 200, "{url} answered {}", answer.status());
        serde_json::from_slice(answer.body()).with_context(|| format!("{url} gave no JSON"))
    }

    fn discover(&self) -> Result<Endpoints> {
        if self.is_github {
            return Ok(Endpoints {
                issuer: self.home.to_string(),
                authorization_endpoint: beneath(&self.home, "login/oauth/authorize"),
                token_endpoint: beneath(&self.home, "login/oauth/access_token"),
                userinfo_endpoint: None,
                token_endpoint_auth_methods_supported: vec!["client_secret_post".to_owned()],
            });
        }
        let url = beneath(&self.home, ".well-known/openid-configuration");
        let found: Endpoints = serde_json::from_value(self.get(&url, None)?)
            .with_context(|| format!("{url} describes no OpenID Connect provider"))?;
        let (named, expected) = (&found.issuer, self.home.as_str());
        ensure!(
            named.trim_end_matches('/') == expected.trim_end_matches('/'),
            "{url} names the issuer {named:?}, and sign_in_provider is {expected}"
        );
        [&found.authorization_endpoint, &found.token_endpoint]
            .into_iter()
            .chain(&found.userinfo_endpoint)
            .try_for_each(require_tls)?;
        Ok(found)
    }

    fn client(&self) -> Result<(Client, &Endpoints)> {
        let endpoints = match self.endpoints.get() {
            Some(known) => known,
            None => (self.discover()).map(|found| self.endpoints.get_or_init(|| found))?,
        };
        let methods = &endpoints.token_endpoint_auth_methods_supported;
        let is_basic = methods.is_empty() || methods.iter().any(|m| m == "client_secret_basic");
        let mut client = Client::<EndpointNotSet>::new(ClientId::new(self.client_id.clone()))
            .set_auth_uri(AuthUrl::from_url(endpoints.authorization_endpoint.clone()))
            .set_token_uri(TokenUrl::from_url(endpoints.token_endpoint.clone()))
            .set_redirect_uri(RedirectUrl::from_url(self.callback.clone()))
            .set_auth_type(match is_basic {
                true => AuthType::BasicAuth,
                false => AuthType::RequestBody,
            });
        if let Some(secret) = &self.settings.client_secret {
            client = client.set_client_secret(ClientSecret::new(secret.0.clone()));
        }
        Ok((client, endpoints))
    }

    /// Where to send the player. For `another` account, the provider asks again who they are.
    pub(super) fn begin(&self, another: bool) -> Result<(Url, Challenge)> {
        let (client, _) = self.client()?;
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let nonce = crate::access::random_text();
        let request = client.authorize_url(CsrfToken::new_random);
        let (scope, prompt, request) = match self.is_github {
            true => ("user:email", "select_account", request),
            false => (
                "openid email",
                "login",
                request.add_extra_param("nonce", &nonce),
            ),
        };
        let request = match another {
            true => request.add_extra_param("prompt", prompt),
            false => request,
        };
        let request = request.add_scope(Scope::new(scope.to_owned()));
        let (url, state) = request.set_pkce_challenge(challenge).url();
        let challenge = Challenge {
            state: state.into_secret(),
            verifier: verifier.into_secret(),
            nonce,
        };
        Ok((url, challenge))
    }

    /// Asks whose `code` this is. No error quotes a code or a token, since they are logged.
    pub(super) fn finish(&self, challenge: Challenge, code: String, now: u64) -> Result<Account> {
        let (client, endpoints) = self.client()?;
        let url = &endpoints.token_endpoint;
        let tokens = client
            .exchange_code(AuthorizationCode::new(code))
            .set_pkce_verifier(PkceCodeVerifier::new(challenge.verifier))
            .request(&|request| self.send(request))
            .map_err(|error| match error {
                RequestTokenError::ServerResponse(refusal) => {
                    anyhow!("{url} refused with {:?}", refusal.error().as_ref())
                }
                RequestTokenError::Request(error) => anyhow!("cannot reach {url}: {error}"),
                _ => anyhow!("{url} gave no token"),
            })?;
        let access_token = Some(tokens.access_token().secret().as_str());
        if self.is_github {
            let ask = |path| self.get(&beneath(&self.settings.github_api, path), access_token);
            let (user, emails) = (ask("user")?, ask("user/emails")?);
            let id = user["id"].as_u64().context("GitHub named no user")?;
            let emails = emails.as_array().into_iter().flatten();
            let login = user["login"].as_str();
            return account(&id.to_string(), login, emails, "verified");
        }
        let id_token = tokens.extra_fields().id_token.as_deref();
        let claims = id_token.and_then(claims_of);
        let mut claims = claims.with_context(|| format!("{url} gave no ID token"))?;
        judge(
            &claims,
            &endpoints.issuer,
            &self.client_id,
            &challenge.nonce,
            now,
        )?;
        if let Some(url) = &endpoints.userinfo_endpoint
            && claims["email_verified"].is_null()
        {
            let told = self.get(url, access_token)?;
            ensure!(told["sub"] == claims["sub"], "{url} told of another user");
            claims = told;
        }
        // A `preferred_username` is not kept: some providers let anyone take any.
        let id = claims["sub"].as_str().unwrap_or_default();
        account(id, None, [&claims].into_iter(), "email_verified")
    }
}

/// The token came straight from the provider over TLS, which OpenID Connect Core (3.1.3.7) accepts
/// in place of its signature.
fn claims_of(id_token: &str) -> Option<Value> {
    serde_json::from_slice(&BASE64.decode(id_token.split('.').nth(1)?).ok()?).ok()
}

fn judge(claims: &Value, issuer: &str, client_id: &str, nonce: &str, now: u64) -> Result<()> {
    let audiences = claims["aud"].as_array().map(Vec::as_slice);
    let audiences = audiences.unwrap_or(std::slice::from_ref(&claims["aud"]));
    let is_ours = audiences.iter().any(|audience| audience == client_id)
        && (claims["azp"].is_null() || claims["azp"] == client_id);
    let ends = claims["exp"].as_f64().unwrap_or_default() + SKEW_SECONDS;
    ensure!(claims["iss"] == issuer, "the ID token has another issuer");
    ensure!(is_ours, "the ID token is for another client");
    ensure!(
        claims["nonce"] == nonce,
        "the ID token is of another sign-in"
    );
    ensure!(
        ends > now as f64,
        "the ID token has expired; check the clock"
    );
    Ok(())
}

/// Each of `emails` counts only if its field named `verified` is true.
fn account<'a>(
    id: &str,
    login: Option<&str>,
    emails: impl Iterator<Item = &'a Value>,
    verified: &str,
) -> Result<Account> {
    // These go into the log.
    let is_fit =
        |text: &str| (1..=MAX_ID_BYTES).contains(&text.len()) && !text.contains(char::is_control);
    ensure!(
        is_fit(id) && login.is_none_or(is_fit),
        "the provider's name for the user is not one line of at most {MAX_ID_BYTES} bytes"
    );
    let mut bytes = 0;
    let emails = emails
        // Some providers put it in quotes.
        .filter(|entry| entry[verified] == true || entry[verified] == "true")
        .filter_map(|entry| entry["email"].as_str().map(str::to_owned))
        .filter(|email| is_fit(email))
        .take_while(|email| {
            bytes += email.len() + 3;
            bytes <= MAX_EMAIL_BYTES
        });
    Ok(Account {
        id: id.to_owned(),
        login: login.map(str::to_owned),
        emails: emails.collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn an_id_token_counts_only_for_its_own_issuer_client_attempt_and_time() {
        let verdict = |key: &str, value: Value| {
            let mut claims = json!({"iss": "i", "aud": "us", "nonce": "n", "exp": 1000});
            claims[key] = value;
            judge(&claims, "i", "us", "n", 1000).map_err(|error| error.to_string())
        };
        assert_eq!(verdict("aud", json!(["them", "us"])), Ok(()));
        for (key, value, cause) in [
            ("iss", json!("j"), "another issuer"),
            ("aud", json!(["them"]), "another client"),
            ("azp", json!("them"), "another client"),
            ("nonce", Value::Null, "another sign-in"),
            ("exp", json!(600), "expired"),
            ("exp", Value::Null, "expired"),
        ] {
            assert!(verdict(key, value).unwrap_err().contains(cause), "{key}");
        }
    }
}
