//! The HTTP routes, and the JSON API behind them.

use crate::directory::{CreateError, Listing, Wish};
use crate::tcp::Arrival;
use crate::{Host, PATIENCE, pages, room_link, session};
use axum::body::{Body, to_bytes};
use axum::extract::{Path, Request, State};
use axum::http::header::{self, HeaderMap};
use axum::http::{StatusCode, uri::Authority};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use hyper_util::rt::TokioIo;
use parlor_link::Link;
use parlor_protocol::Destination;
use parlor_protocol::framing::PLAY_PATH;
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

const MAX_BODY_BYTES: usize = 16 * 1024;
const MAX_ROOM_NAME_CHARACTERS: usize = 64;

pub(crate) type Shared = State<Arc<Host>>;

pub(crate) fn routes(host: Arc<Host>) -> Router {
    Router::new()
        .route("/", get(pages::start))
        .route("/r/{code}", get(pages::room))
        .route("/r/{code}/", get(pages::room_with_slash))
        .route("/assets/{name}", get(pages::asset))
        .route(PLAY_PATH, get(websocket))
        .route("/api/games", get(games))
        .route("/api/rooms", get(list_rooms).post(create_room))
        .route("/api/rooms/{code}", get(one_room))
        .route("/api/webtransport", get(webtransport))
        .route("/healthz", get(async || "ok\n"))
        .route("/metrics", get(metrics))
        .fallback(async || Refusal(StatusCode::NOT_FOUND, "there is no such page".to_owned()))
        .with_state(host)
}

/// An error, as `{"error": text}`.
pub(crate) struct Refusal(pub(crate) StatusCode, pub(crate) String);

impl Refusal {
    fn bad_request(reason: impl ToString) -> Self {
        Self(StatusCode::BAD_REQUEST, reason.to_string())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(json!({ "error": self.1 }))).into_response()
    }
}

async fn websocket(
    State(host): Shared,
    Extension(arrival): Extension<Arrival>,
    mut request: Request,
) -> Result<Response, Refusal> {
    let response =
        create_response_with_body(&request, Body::empty).map_err(Refusal::bad_request)?;
    let upgrade = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        if let Ok(upgraded) = upgrade.await {
            session::start(
                &host,
                Link::over_socket(TokioIo::new(upgraded)).await,
                arrival.slot,
            );
        }
    });
    Ok(response)
}

async fn games(State(host): Shared) -> Json<Value> {
    let games = host.rooms.catalogue.entries().iter().map(|entry| {
        let info = entry.info;
        json!({ "game": info.name, "title": info.title, "blurb": info.blurb, "capacity": info.capacity })
    });
    Json(games.collect())
}

async fn webtransport(State(host): Shared) -> impl IntoResponse {
    let pin = json!({ "port": host.port, "hash": host.identity.webtransport_hash() });
    ([(header::CACHE_CONTROL, "no-store")], Json(pin))
}

async fn metrics(State(host): Shared) -> Result<impl IntoResponse, StatusCode> {
    let text = host
        .metrics
        .text()
        .map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    let format = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok(([(header::CONTENT_TYPE, format)], text))
}

/// What links start with: the public URL, or else the address that this request came to.
fn base(host: &Host, arrival: &Arrival, headers: &HeaderMap) -> String {
    if let Some(url) = &host.settings.public_url {
        return url.to_string();
    }
    let named = headers
        .get(header::HOST)
        .map(|name| Authority::try_from(name.as_bytes()));
    match named {
        Some(Ok(authority)) => format!("{}://{authority}", arrival.scheme),
        _ => format!("{}://localhost:{}", arrival.scheme, host.port),
    }
}

fn describe(listing: &Listing, base: &str) -> Value {
    let summary = *listing.summary.borrow();
    json!({
        "code": listing.code.to_string(),
        "link": room_link(base, listing.code),
        "name": listing.name,
        "listed": listing.listed,
        "game": summary.game,
        "players": summary.players,
        "capacity": summary.capacity,
    })
}

async fn list_rooms(
    State(host): Shared,
    Extension(arrival): Extension<Arrival>,
    headers: HeaderMap,
) -> Json<Value> {
    let base = base(&host, &arrival, &headers);
    Json(
        host.rooms
            .listed()
            .iter()
            .map(|listing| describe(listing, &base))
            .collect(),
    )
}

pub(crate) fn find_room(host: &Host, code: &str) -> Result<Listing, Refusal> {
    let found = code
        .parse()
        .map_err(str::to_owned)
        .and_then(|code| host.rooms.find(&Destination::Room(code)));
    found.map_err(|reason| Refusal(StatusCode::NOT_FOUND, reason))
}

async fn one_room(
    State(host): Shared,
    Extension(arrival): Extension<Arrival>,
    Path(code): Path<String>,
    headers: HeaderMap,
) -> Result<Json<Value>, Refusal> {
    Ok(Json(describe(
        &find_room(&host, &code)?,
        &base(&host, &arrival, &headers),
    )))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewRoom {
    game: String,
    seed: Option<u64>,
    capacity: Option<u64>,
    name: Option<String>,
    options: Option<serde_json::Map<String, Value>>,
    listed: Option<bool>,
}

impl NewRoom {
    fn into_wish(self) -> Result<Wish, String> {
        let name = self
            .name
            .map(|name| name.trim().to_owned())
            .filter(|name| !name.is_empty());
        let unfit = |name: &String| {
            name.chars().count() > MAX_ROOM_NAME_CHARACTERS || name.contains(char::is_control)
        };
        if name.as_ref().is_some_and(unfit) {
            return Err(format!(
                "a room's name is one line of at most {MAX_ROOM_NAME_CHARACTERS} characters"
            ));
        }
        Ok(Wish {
            game: Some(self.game),
            name,
            listed: self.listed.unwrap_or(false),
            seed: self.seed,
            capacity: self
                .capacity
                .map(|seats| seats.try_into().unwrap_or(u16::MAX)),
            options: self
                .options
                .map(|options| Value::Object(options).to_string().into())
                .unwrap_or_default(),
        })
    }
}

async fn create_room(
    State(host): Shared,
    Extension(arrival): Extension<Arrival>,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Value>, Refusal> {
    let body = tokio::time::timeout(PATIENCE, to_bytes(body, MAX_BODY_BYTES)).await;
    let body = body.map_err(|_| {
        Refusal(
            StatusCode::REQUEST_TIMEOUT,
            "the body came too slowly".to_owned(),
        )
    })?;
    let body = body.map_err(|_| {
        Refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the body is over {MAX_BODY_BYTES} bytes"),
        )
    })?;
    let json = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body);
    let room: NewRoom = serde_json::from_slice(json).map_err(|error| {
        Refusal::bad_request(format!("the body is not a room as JSON: {error}"))
    })?;
    match host
        .rooms
        .create(room.into_wish().map_err(Refusal::bad_request)?)
    {
        Ok(listing) => Ok(Json(describe(&listing, &base(&host, &arrival, &headers)))),
        Err(full @ CreateError::Full) => {
            Err(Refusal(StatusCode::SERVICE_UNAVAILABLE, full.to_string()))
        }
        Err(invalid) => Err(Refusal::bad_request(invalid)),
    }
}
