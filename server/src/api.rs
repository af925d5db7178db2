//! The HTTP routes, and the JSON API behind them.

use crate::access;
use crate::arrival::Arrival;
use crate::directory::{Absent, CreateError, Listing, Wish, room_name};
use crate::{Host, PATIENCE, admin, pages, room_link, session, sign_in, status};
use axum::body::Body;
use axum::extract::{Path, RawQuery, Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use futures_util::StreamExt;
use hyper_util::rt::TokioIo;
use parlor_link::Link;
use parlor_play::Room;
use parlor_protocol::framing::PLAY_PATH;
use parlor_protocol::{Destination, Pass};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::sync::Arc;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

const MAX_BODY_BYTES: usize = 16 * 1024;

pub(crate) type Shared = State<Arc<Host>>;

pub(crate) fn routes(host: Arc<Host>) -> Router {
    Router::new()
        .route("/", get(pages::start))
        .route("/r/{code}", get(pages::room))
        .route("/r/{code}/", get(pages::room_with_slash))
        .route("/offline.js", get(pages::service_worker))
        .route("/assets/{name}", get(pages::asset))
        .route(PLAY_PATH, get(websocket))
        .route("/api/games", get(games))
        .route("/api/rooms", get(list_rooms).post(create_room))
        .route("/api/rooms/{code}", get(one_room))
        .route("/api/webtransport", get(webtransport))
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(status::readiness))
        .route("/api/build", get(status::build))
        .route("/metrics", get(metrics))
        .merge(admin::routes())
        .merge(sign_in::routes())
        .fallback(async || Refusal(StatusCode::NOT_FOUND, "there is no such page".to_owned()))
        .method_not_allowed_fallback(async || {
            let reason = "this route does not take that method";
            Refusal(StatusCode::METHOD_NOT_ALLOWED, reason.to_owned())
        })
        .layer(axum::middleware::from_fn_with_state(
            Arc::clone(&host),
            access::guard,
        ))
        .with_state(host)
}

/// An error, as `{"error": text}`.
pub(crate) struct Refusal(pub(crate) StatusCode, pub(crate) String);

impl Refusal {
    pub(crate) fn bad_request(reason: impl ToString) -> Self {
        Self(StatusCode::BAD_REQUEST, reason.to_string())
    }
}

impl From<Absent> for Refusal {
    fn from(absent: Absent) -> Self {
        let status = match absent {
            Absent::Unknown(_) => StatusCode::NOT_FOUND,
            Absent::Unplayable(_) | Absent::Storage(_) => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self(status, absent.to_string())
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
    let mut caller = session::Caller::new(arrival.mover, arrival.client);
    caller.pass = sign_in::shown_pass(request.headers()).map(|pass| Pass(pass.to_owned()));
    // Any other connection was counted when it was accepted.
    let hold = arrival
        .is_proxied
        .then(|| host.access.limits.connect(arrival.client));
    let hold = hold.transpose()?;
    tokio::spawn(async move {
        if let Ok(upgraded) = upgrade.await {
            let link = Link::over_socket(TokioIo::new(upgraded), &caller.mover).await;
            session::start(&host, caller, link, hold);
        }
    });
    Ok(response)
}

async fn games(State(host): Shared) -> Json<Value> {
    let mut entries = host.rooms.catalogue.entries().to_vec();
    entries.sort_by_key(|entry| entry.info.name != host.rooms.catalogue.entrance());
    let games = entries.iter().map(|entry| {
        let info = entry.info;
        json!({ "game": info.name, "title": info.title, "blurb": info.blurb, "capacity": info.capacity })
    });
    Json(games.collect())
}

async fn webtransport(
    State(host): Shared,
    Extension(arrival): Extension<Arrival>,
    headers: HeaderMap,
) -> impl IntoResponse {
    let mut pin =
        json!({ "port": arrival.udp_port(&host), "hash": host.identity.webtransport_hash() });
    if let (Some(sign_in), Some(pass)) = (&host.access.sign_in, sign_in::shown_pass(&headers)) {
        pin["pass"] = sign_in.ticket(pass).into();
    }
    ([(header::CACHE_CONTROL, "no-store")], Json(pin))
}

async fn metrics(State(host): Shared, headers: HeaderMap) -> Result<impl IntoResponse, StatusCode> {
    let text = host
        .metrics
        .text()
        .map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    // The text is good in both formats, and a browser shows only the plain one.
    let accepted = headers.get(header::ACCEPT).map(HeaderValue::to_str);
    let format = match accepted {
        Some(Ok(formats)) if formats.contains("openmetrics") => {
            "application/openmetrics-text; version=1.0.0; charset=utf-8"
        }
        _ => "text/plain; version=0.0.4; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, format)], text))
}

fn describe(listing: &Listing, base: &str) -> Value {
    let summary = listing.summary;
    json!({
        "code": summary.code.to_string(),
        "link": room_link(base, summary.code),
        "name": listing.name,
        "listed": listing.listed,
        "game": summary.game,
        "players": summary.players,
        "capacity": summary.capacity,
        "locked": summary.locked,
        "password": summary.password,
    })
}

async fn list_rooms(State(host): Shared, Extension(arrival): Extension<Arrival>) -> Json<Value> {
    let base = arrival.base(&host);
    Json(
        host.rooms
            .listed()
            .await
            .iter()
            .map(|listing| describe(listing, &base))
            .collect(),
    )
}

pub(crate) async fn find_room(
    host: &Host,
    arrival: &Arrival,
    code: &str,
) -> Result<Listing, Refusal> {
    let unknown = |reason: &str| Refusal(StatusCode::NOT_FOUND, reason.to_owned());
    let room = Destination::Room(code.parse().map_err(unknown)?);
    Ok(access::find_room(host, arrival.client, &room).await?)
}

async fn one_room(
    State(host): Shared,
    Extension(arrival): Extension<Arrival>,
    Path(code): Path<String>,
) -> Result<Json<Value>, Refusal> {
    Ok(Json(describe(
        &find_room(&host, &arrival, &code).await?,
        &arrival.base(&host),
    )))
}

/// Its fields are read one by one, so that a wrong one can be named.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
struct NewRoom {
    game: Value,
    seed: Option<Value>,
    capacity: Option<Value>,
    name: Option<Value>,
    options: Option<Value>,
    listed: Option<Value>,
}

fn field<T: DeserializeOwned>(value: Option<Value>, rule: &str) -> Result<Option<T>, String> {
    let read = value.map(serde_json::from_value).transpose();
    read.map_err(|_| rule.to_owned())
}

impl NewRoom {
    fn into_wish(self) -> Result<Wish, String> {
        let name: Option<String> = field(self.name, "name must be text")?;
        let name = room_name(&name.unwrap_or_default())?;
        let seats = format!(
            "capacity must be a whole number from 1 to {}",
            Room::MAX_CAPACITY
        );
        let options = field(self.options, "options must be an object")?;
        let options = options.map(|options| Value::Object(options).to_string());
        Ok(Wish {
            game: field(Some(self.game), "game must be text")?,
            name,
            listed: field(self.listed, "listed must be true or false")?.unwrap_or(false),
            seed: field(self.seed, "seed must be a whole number from 0 to 2^64 - 1")?,
            capacity: field(self.capacity, &seats)?,
            options: options.unwrap_or_default().into(),
            ..Wish::default()
        })
    }
}

async fn read_body(body: Body) -> Result<Vec<u8>, Refusal> {
    let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
    while let Some(chunk) = chunks.next().await {
        let unreadable = |error| Refusal::bad_request(format!("the body cannot be read: {error}"));
        bytes.extend_from_slice(&chunk.map_err(unreadable)?);
        if bytes.len() > MAX_BODY_BYTES {
            let reason = format!("the body is over {MAX_BODY_BYTES} bytes");
            return Err(Refusal(StatusCode::PAYLOAD_TOO_LARGE, reason));
        }
    }
    Ok(bytes)
}

/// `what` is what the body should be, for an error to name.
pub(crate) async fn read_json<T: DeserializeOwned>(body: Body, what: &str) -> Result<T, Refusal> {
    let slow = |_| {
        Refusal(
            StatusCode::REQUEST_TIMEOUT,
            "the body came too slowly".into(),
        )
    };
    let body = tokio::time::timeout(PATIENCE, read_body(body)).await;
    let body = body.map_err(slow)??;
    let json = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body);
    serde_json::from_slice(json)
        .map_err(|error| Refusal::bad_request(format!("the body is not {what} as JSON: {error}")))
}

pub(crate) fn parameter(query: &RawQuery, name: &str) -> Option<String> {
    let mut pairs = url::form_urlencoded::parse(query.0.as_deref()?.as_bytes());
    Some(pairs.find(|(key, _)| key == name)?.1.into_owned())
}

async fn create_room(
    State(host): Shared,
    Extension(arrival): Extension<Arrival>,
    body: Body,
) -> Result<Json<Value>, Refusal> {
    let room: NewRoom = read_json(body, "a room").await?;
    let wish = room.into_wish().map_err(Refusal::bad_request)?;
    access::allow_room(&host, arrival.client).await?;
    let listing = host.rooms.create(wish).await.map_err(|error| {
        let status = match error {
            CreateError::Invalid(_) => StatusCode::BAD_REQUEST,
            CreateError::Crashed(_) => StatusCode::INTERNAL_SERVER_ERROR,
            CreateError::Storage(_) => StatusCode::INSUFFICIENT_STORAGE,
            CreateError::Full(_) => StatusCode::SERVICE_UNAVAILABLE,
        };
        Refusal(status, error.to_string())
    })?;
    Ok(Json(describe(&listing, &arrival.base(&host))))
}
