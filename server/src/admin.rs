//! The admin page's routes: a report of the whole server, and what the host can do about it.

use crate::access::bearer;
use crate::api::{Refusal, Shared, parameter, read_json};
use crate::arrival::Arrival;
use crate::directory::{Awake, Listing};
use crate::room_task::{Census, Mail};
use crate::service::Card;
use crate::storage::{Ban, Banned, Failure};
use crate::{Host, Server, pages};
use axum::body::Body;
use axum::extract::{FromRequestParts, Path, RawQuery, State};
use axum::http::{HeaderMap, StatusCode, request::Parts};
use axum::response::Response;
use axum::routing::{delete, get, post};
use axum::{Json, Router};
use futures_util::future::join_all;
use parlor_protocol::{Destination, RoomCode};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::oneshot;

/// What a player can read while it shows.
const MAX_TEXT_CHARACTERS: usize = 200;
/// Sleeping rooms in a report. A search finds the others.
const MAX_ASLEEP: usize = 30;
/// A room that is stuck must not hide the others.
const CENSUS_PATIENCE: Duration = Duration::from_secs(2);

type Answer = Result<Json<Value>, Refusal>;

pub(crate) fn routes() -> Router<Arc<Host>> {
    Router::new()
        .route("/admin", get(page))
        .route("/api/admin", get(report))
        .route("/api/admin/announcements", post(announce))
        .route("/api/admin/rooms/{code}", delete(close))
        .route("/api/admin/bans", post(ban))
        .route("/api/admin/bans/{*target}", delete(lift))
}

impl Server {
    /// The admin page's link under `base`, for standard output and never for a log. Where it would
    /// end up in one, or the host knows it already, the token is left out.
    pub fn admin_link(&self, base: &str) -> String {
        let page = format!("{}/admin", base.trim_end_matches('/'));
        let secrets = &self.host.access.secrets;
        if self.host.settings.admin_token.is_some() {
            format!("{page} (it asks for your admin_token)")
        } else if is_output_journalled() {
            format!("{page} (its token is in {})", secrets.place())
        } else {
            format!("{page}#token={}", secrets.admin_token)
        }
    }
}

/// systemd names the device and the inode of the stream that leads to its journal.
#[cfg(unix)]
fn is_output_journalled() -> bool {
    use std::os::{fd::AsFd, unix::fs::MetadataExt};
    let output = std::io::stdout().as_fd().try_clone_to_owned();
    let output = output.and_then(|output| std::fs::File::from(output).metadata());
    let output = output.map(|output| format!("{}:{}", output.dev(), output.ino()));
    output.is_ok_and(|output| std::env::var("JOURNAL_STREAM") == Ok(output))
}

#[cfg(not(unix))]
fn is_output_journalled() -> bool {
    false
}

/// The server, for a request that has the admin token.
struct Admin(Arc<Host>);

impl FromRequestParts<Arc<Host>> for Admin {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, host: &Arc<Host>) -> Result<Self, Refusal> {
        let refuse = |why: &str| Err(Refusal(StatusCode::UNAUTHORIZED, why.to_owned()));
        let arrival = request.extensions.get::<Arrival>();
        let Some((arrival, token)) = arrival.zip(bearer(&request.headers)) else {
            return refuse("this needs the admin token, as Authorization: Bearer TOKEN");
        };
        if !host.access.is_admin(arrival.client, token)? {
            tracing::warn!(client = %arrival.client, "a wrong admin token was tried");
            return refuse("that is not the admin token");
        }
        Ok(Self(Arc::clone(host)))
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        Self(StatusCode::SERVICE_UNAVAILABLE, failure.to_string())
    }
}

/// It holds nothing but its script, which takes the token from the link's fragment.
async fn page(State(host): Shared, headers: HeaderMap) -> Response {
    pages::page(&host, "admin.html", &headers)
}

async fn count(room: &Awake) -> Option<Census> {
    // Asking a vacant room would take it to a core.
    if room.listing().summary.players == 0 {
        return None;
    }
    let (tell, told) = oneshot::channel();
    let asking = async {
        room.mailbox.send(Mail::Census(tell)).await.ok()?;
        told.await.ok()
    };
    tokio::time::timeout(CENSUS_PATIENCE, asking).await.ok()?
}

fn describe(host: &Host, listing: &Listing, census: Option<Census>) -> Value {
    let (summary, mut room) = (listing.summary, json!(census.unwrap_or_default()));
    room["code"] = summary.code.to_string().into();
    room["name"] = listing.name.clone().into();
    room["game"] = summary.game.into();
    room["public"] = host.rooms.is_public(summary.code).into();
    room["listed"] = listing.listed.into();
    room["locked"] = summary.locked.into();
    room["password"] = summary.password.into();
    room["players"] = summary.players.into();
    room["capacity"] = summary.capacity.into();
    room["server"] = listing.server.as_ref().map(Card::site).into();
    room
}

/// Nothing is measured or kept for it in between, so it costs an unwatched server nothing.
async fn report(Admin(host): Admin, query: RawQuery) -> Json<Value> {
    let wanted = parameter(&query, "find").unwrap_or_default();
    let wanted = String::from_iter(wanted.chars().take(MAX_TEXT_CHARACTERS));
    let awake = host.rooms.awake();
    let kept = async {
        // Those that are awake are among them.
        let most = MAX_ASLEEP + awake.len();
        let asleep = host.rooms.sleeping(&wanted, most as u32).await?;
        Ok::<_, Failure>((
            asleep,
            host.storage.count_rooms().await?,
            host.storage.bans().await?,
        ))
    };
    let kept = kept.await;
    let trouble = kept.as_ref().err().map(ToString::to_string);
    let (mut asleep, room_count, bans) = kept.unwrap_or_default();

    let censuses = join_all(awake.iter().map(count)).await;
    let mut rooms = Vec::new();
    for (room, census) in awake.iter().map(Awake::listing).zip(censuses) {
        asleep.retain(|other| other.summary.code != room.summary.code);
        rooms.push(describe(&host, &room, census));
    }
    asleep.truncate(MAX_ASLEEP);
    rooms.extend(asleep.iter().map(|room| describe(&host, room, None)));
    let bans = bans.iter().map(|ban| {
        json!({"target": ban.target.to_string(), "name": ban.name, "reason": ban.reason, "made": ban.made})
    });
    Json(json!({
        "seconds": host.started.elapsed().as_secs_f64(),
        "sent_bytes": host.metrics.bytes_sent.get(),
        "received_bytes": host.metrics.bytes_received.get(),
        "room_count": room_count.max(rooms.len()),
        "rooms": rooms,
        "bans": Vec::from_iter(bans),
        "trouble": trouble,
    }))
}

/// Text for players to read, on one line.
fn line(text: &str) -> Result<String, Refusal> {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let line = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    match line.chars().count() {
        0..=MAX_TEXT_CHARACTERS => Ok(line),
        count => Err(Refusal::bad_request(format!(
            "the text has {count} characters, and the limit is {MAX_TEXT_CHARACTERS}"
        ))),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
struct Announcement {
    text: String,
    room: Option<String>,
}

async fn announce(Admin(host): Admin, body: Body) -> Answer {
    let Announcement { text, room } = read_json(body, "an announcement").await?;
    let text = line(&text)?;
    if text.is_empty() {
        return Err(Refusal::bad_request("the text is blank"));
    }
    let room = room.map(|code| code.parse()).transpose();
    let room: Option<RoomCode> = room.map_err(Refusal::bad_request)?;
    if let Some(code) = room {
        host.rooms.find(&Destination::Room(code)).await?;
    }
    tracing::info!(?text, "the host made an announcement");
    host.rooms.announce(room, &format!("Host: {text}")).await?;
    Ok(Json(json!({})))
}

async fn close(Admin(host): Admin, Path(code): Path<String>) -> Answer {
    let code: RoomCode = code.parse().map_err(Refusal::bad_request)?;
    let text = format!("the host has closed room {code}");
    host.rooms.close(code, &text).await?;
    tracing::info!("{text}");
    Ok(Json(json!({})))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
struct NewBan {
    target: String,
    #[serde(default)]
    reason: String,
}

async fn ban(Admin(host): Admin, body: Body) -> Answer {
    let NewBan { target, reason } = read_json(body, "a ban").await?;
    let target: Banned = target.parse().map_err(Refusal::bad_request)?;
    host.rooms.ban(Ban::new(target, &line(&reason)?)).await?;
    tracing::info!("the host has banned {target}");
    Ok(Json(json!({ "target": target.to_string() })))
}

async fn lift(Admin(host): Admin, Path(target): Path<String>) -> Answer {
    let target: Banned = target.parse().map_err(Refusal::bad_request)?;
    if !host.storage.lift_ban(target).await? {
        return Err(Refusal(
            StatusCode::NOT_FOUND,
            format!("{target} is not banned"),
        ));
    }
    tracing::info!("the host has lifted the ban on {target}");
    Ok(Json(json!({})))
}
