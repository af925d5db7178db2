//! A stand-in for GitHub's OAuth flow and its two routes about a user, and a browser's way through.

use super::{Origin, Reply};
use axum::extract::{RawQuery, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::Redirect;
use axum::routing::{get, post};
use axum::{Json, Router};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use parlor_server::{Provider, Secret, SignInSettings};
use ring::digest::{SHA256, digest};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use url::Url;

type Fields = BTreeMap<String, String>;
/// Each unused code's login, and the request that it answered.
type Codes = Arc<Mutex<BTreeMap<String, (String, Fields)>>>;

pub(crate) struct GitHub {
    origin: Origin,
    pub(crate) url: Url,
}

fn fields(text: &str) -> Fields {
    url::form_urlencoded::parse(text.as_bytes())
        .into_owned()
        .collect()
}

async fn authorize(State(codes): State<Codes>, RawQuery(query): RawQuery) -> Redirect {
    let asked = fields(&query.unwrap());
    assert_eq!(asked["code_challenge_method"], "S256");
    let code = format!("code-{}", asked["code_challenge"]);
    let answer = [("code", &code), ("state", &asked["state"])];
    let back = Url::parse_with_params(&asked["redirect_uri"], answer).unwrap();
    codes
        .lock()
        .unwrap()
        .insert(code, (asked["login"].clone(), asked));
    Redirect::to(back.as_str())
}

async fn access_token(State(codes): State<Codes>, body: String) -> Json<Value> {
    let shown = fields(&body);
    let challenge = BASE64.encode(digest(&SHA256, shown["code_verifier"].as_bytes()));
    let granted = codes.lock().unwrap().remove(&shown["code"]);
    Json(match granted {
        _ if shown["client_secret"] != GitHub::SECRET => {
            json!({"error": "incorrect_client_credentials"})
        }
        Some((login, asked)) if asked["code_challenge"] == challenge => {
            json!({"access_token": format!("gho_{login}"), "token_type": "bearer", "scope": "user:email"})
        }
        _ => json!({"error": "bad_verification_code"}),
    })
}

fn login(headers: &HeaderMap) -> Result<&str, StatusCode> {
    let token = headers["authorization"].to_str().unwrap();
    let login = token.strip_prefix("Bearer gho_");
    (login.filter(|_| headers.contains_key("user-agent"))).ok_or(StatusCode::FORBIDDEN)
}

async fn user(headers: HeaderMap) -> Result<Json<Value>, StatusCode> {
    let login = login(&headers)?;
    Ok(Json(json!({"login": login, "id": login.len()})))
}

/// Everyone claims the guest's address too, and has not proved it.
async fn emails(headers: HeaderMap) -> Result<Json<Value>, StatusCode> {
    Ok(Json(json!([
        {"email": "guest@mail.example", "verified": false},
        {"email": format!("{}@mail.example", login(&headers)?), "verified": true},
    ])))
}

impl GitHub {
    pub(crate) const SECRET: &str = "the-clients-secret";
    /// The public URL of a server that uses it. A proxy there would strip the prefix.
    pub(crate) const SITE: &str = "https://games.example/party";

    pub(crate) async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let routes = Router::new()
            .route("/login/oauth/authorize", get(authorize))
            .route("/login/oauth/access_token", post(access_token))
            .route("/user", get(user))
            .route("/user/emails", get(emails));
        tokio::spawn(axum::serve(listener, routes.with_state(Codes::default())).into_future());
        Self {
            origin: Origin::plain(address),
            url: format!("http://{address}").parse().unwrap(),
        }
    }

    pub(crate) fn settings(&self) -> SignInSettings {
        SignInSettings {
            provider: Some(Provider::GitHub),
            client_id: Some("parlor".into()),
            client_secret: Some(Secret(Self::SECRET.into())),
            guests: None,
            github_url: self.url.clone(),
            github_api: self.url.clone(),
        }
    }

    /// Goes as far as GitHub's answer. Gives the attempt's cookie, and the path that leads back.
    pub(crate) async fn visit(&self, server: &Origin, login: &str) -> (String, String) {
        let start = server.get("/sign-in/start?next=r%2F123456").await;
        let path = start.header("location").unwrap();
        let path = path.strip_prefix(self.url.as_str()).unwrap();
        let answer = self.origin.get(&format!("/{path}&login={login}")).await;
        let back = answer.header("location").unwrap().strip_prefix(Self::SITE);
        (cookie(&start), back.unwrap().to_owned())
    }

    /// Gives the header with which a browser would come from then on.
    pub(crate) async fn sign_in(&self, server: &Origin, login: &str) -> String {
        let (attempt, back) = self.visit(server, login).await;
        let reply = server.request(&format!("GET {back}"), &attempt, b"").await;
        let page = format!("{}/sign-in?next=r%2F123456", Self::SITE);
        assert_eq!(reply.header("location"), Some(page.as_str()));
        cookie(&reply)
    }
}

fn cookie(reply: &Reply) -> String {
    let (pair, rest) = reply.header("set-cookie").unwrap().split_once(';').unwrap();
    assert!(
        rest.ends_with("; Path=/party/; HttpOnly; SameSite=Lax; Secure"),
        "{rest}"
    );
    format!("Cookie: other=1; {pair}\r\n")
}
