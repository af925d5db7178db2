//! The web client: two pages, and files under hashed names that are compressed ahead of time.

use crate::api::{Refusal, Shared, find_room};
use crate::arrival::Arrival;
use crate::{Host, access};
use axum::Extension;
use axum::extract::{Path, RawQuery, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::response::{IntoResponse, Redirect, Response};
use parlor_protocol::Destination;

const SERVICE_WORKER: &str = "offline.js";
/// How the name starts of the script that reloads a page of another build.
const UPGRADER: &str = "upgrade.";

/// A file of the web client.
#[derive(Clone, Copy, Debug)]
pub struct WebFile {
    /// Its name. All but the pages and the service worker have their contents' hash in it.
    pub name: &'static str,
    /// Its bytes.
    pub plain: &'static [u8],
    /// The same in gzip, for plain HTTP, over which browsers take no Brotli.
    pub gzip: &'static [u8],
    /// The same in Brotli.
    pub brotli: &'static [u8],
}

/// The start page, or with `?game=G` the way to that game's public room.
pub(crate) async fn start(
    State(host): Shared,
    Extension(arrival): Extension<Arrival>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
) -> Response {
    let query = query.unwrap_or_default();
    let mut pairs = url::form_urlencoded::parse(query.as_bytes());
    let Some((_, game)) = pairs.find(|(key, _)| key == "game") else {
        return page(&host, "index.html", &headers);
    };
    let public = Destination::Public(Some(game.into()));
    match access::find_room(&host, arrival.client, &public).await {
        Ok(room) => Redirect::to(&format!("r/{}?{query}", room.summary.code)).into_response(),
        Err(farewell) => {
            let Refusal(status, reason) = farewell.into();
            (status, reason).into_response()
        }
    }
}

/// An unknown room gets the page too, which says so and offers a local game.
pub(crate) async fn room(
    State(host): Shared,
    Extension(arrival): Extension<Arrival>,
    Path(code): Path<String>,
    headers: HeaderMap,
) -> Response {
    let mut response = page(&host, "play.html", &headers);
    if let Err(Refusal(status, _)) = find_room(&host, &arrival, &code).await {
        *response.status_mut() = status;
    }
    response
}

/// The page's own links are relative, and would be wrong behind the slash.
pub(crate) async fn room_with_slash(
    State(host): Shared,
    Extension(arrival): Extension<Arrival>,
    Path(code): Path<String>,
    RawQuery(query): RawQuery,
) -> Result<Redirect, Refusal> {
    let query = query.map(|query| format!("?{query}")).unwrap_or_default();
    Ok(Redirect::to(&format!(
        "../{}{query}",
        find_room(&host, &arrival, &code).await?.summary.code
    )))
}

/// It lies beside the start page, since a worker serves only what is beneath its own folder.
pub(crate) async fn service_worker(State(host): Shared, headers: HeaderMap) -> Response {
    page(&host, SERVICE_WORKER, &headers)
}

pub(crate) async fn asset(
    State(host): Shared,
    Path(name): Path<String>,
    headers: HeaderMap,
) -> Response {
    let file = host
        .settings
        .web
        .iter()
        .find(|file| file.name == name && !name.ends_with(".html") && name != SERVICE_WORKER);
    let stand_in = || upgrader(host.settings.web).filter(|_| name.starts_with(UPGRADER));
    match file {
        Some(file) => respond(file, &headers, "public, max-age=31536000, immutable"),
        None if let Some(file) = stand_in() => respond(file, &headers, "no-store"),
        None => (
            StatusCode::NOT_FOUND,
            "there is no such file; reload the page",
        )
            .into_response(),
    }
}

fn upgrader(files: &[WebFile]) -> Option<&WebFile> {
    files.iter().find(|file| file.name.starts_with(UPGRADER))
}

/// The hash in the web client's names.
pub(crate) fn build(files: &[WebFile]) -> Option<&'static str> {
    upgrader(files)?.name.split('.').nth(1)
}

pub(crate) fn page(host: &Host, name: &str, headers: &HeaderMap) -> Response {
    match host.settings.web.iter().find(|file| file.name == name) {
        Some(file) => respond(file, headers, "no-cache"),
        None => {
            let text = "This server was built without its web client. `cargo xtask dist` builds one with it.";
            (StatusCode::SERVICE_UNAVAILABLE, text).into_response()
        }
    }
}

fn accepts(headers: &HeaderMap, encoding: &str) -> bool {
    let lines = headers.get_all(header::ACCEPT_ENCODING).iter();
    let mut offers = lines
        .filter_map(|line| line.to_str().ok())
        .flat_map(|line| line.split(','));
    offers.any(|offer| {
        let (name, weight) = offer.split_once(';').unwrap_or((offer, ""));
        let weight = weight
            .split_once('=')
            .and_then(|(_, number)| number.trim().parse::<f32>().ok());
        name.trim().eq_ignore_ascii_case(encoding) && weight != Some(0.0)
    })
}

fn respond(file: &WebFile, request: &HeaderMap, caching: &'static str) -> Response {
    let content_type = match file.name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("txt") => "text/plain; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("webmanifest") => "application/manifest+json",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    };
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CACHE_CONTROL, caching),
        (header::VARY, "accept-encoding"),
    ];
    let encodings = [("br", file.brotli), ("gzip", file.gzip)];
    match encodings
        .into_iter()
        .find(|(name, _)| accepts(request, name))
    {
        Some((name, bytes)) => {
            let encoding = [(header::CONTENT_ENCODING, HeaderValue::from_static(name))];
            (headers, encoding, bytes).into_response()
        }
        None => (headers, file.plain).into_response(),
    }
}
