//! What browsers are held to: only this server's own pages may use it, and they may use only it.

use crate::Host;
use crate::arrival::Arrival;
use axum::http::header::{self, HeaderMap};
use axum::http::uri::Authority;
use url::Url;

/// The origin of the page that made a request, unless `is_ours` says that it is this server's.
/// Programs name none.
fn stranger(
    host: &Host,
    headers: &HeaderMap,
    is_ours: impl Fn(&Url) -> bool,
) -> Result<(), String> {
    let Some(named) = headers.get(header::ORIGIN) else {
        return Ok(());
    };
    let named = String::from_utf8_lossy(named.as_bytes());
    let public = host.settings.public_url.as_ref().map(Url::origin);
    match Url::parse(&named) {
        Ok(origin) if is_ours(&origin) || Some(origin.origin()) == public => Ok(()),
        _ => Err(format!(
            "a page of {named} may not use this server; if that is its own address, set public_url"
        )),
    }
}

/// Whether a request is from a page of another server of this one's service. `name` is the host
/// that it was sent to.
fn is_of_service(host: &Host, name: Option<&str>, headers: &HeaderMap) -> bool {
    let origin = headers.get(header::ORIGIN);
    let origin = origin.and_then(|named| Url::parse(named.to_str().ok()?).ok());
    let public = host.settings.public_url.as_ref().map(Url::origin);
    (host.service.as_ref().zip(origin)).is_some_and(|(service, origin)| {
        Some(origin.origin()) == public || service.has_page_at(&origin, name.unwrap_or_default())
    })
}

/// For the API and WebSocket.
pub(super) fn check(host: &Host, arrival: &Arrival, headers: &HeaderMap) -> Result<(), String> {
    if is_of_service(
        host,
        arrival.authority.as_ref().map(Authority::host),
        headers,
    ) {
        return Ok(());
    }
    // A picture's or a frame's request names no origin, and could still spend an address's tries.
    let fetch = |name| headers.get(name).and_then(|value| value.to_str().ok());
    // A visit that a service worker passes on has no destination.
    let is_visit = fetch("sec-fetch-mode") == Some("navigate")
        && matches!(fetch("sec-fetch-dest"), None | Some("document" | "empty"));
    if matches!(fetch("sec-fetch-site"), Some("cross-site" | "same-site")) && !is_visit {
        return Err("another site's page may only link to this server".to_owned());
    }
    // Either scheme will do: one port has both, and a proxy that is not named hides which it was.
    stranger(host, headers, |origin| {
        let asked = arrival.authority.as_ref();
        let asked =
            asked.map(|authority| Url::parse(&format!("{}://{authority}", origin.scheme())));
        matches!(asked, Some(Ok(asked)) if asked.origin() == origin.origin())
    })
}

/// The UDP port need not be the page's. No cookie comes with it, so the host's name is enough.
pub(crate) fn check_webtransport(
    host: &Host,
    url: &Url,
    headers: &HeaderMap,
) -> Result<(), String> {
    let is_of_service = is_of_service(host, url.host_str(), headers);
    stranger(host, headers, |origin| {
        is_of_service || origin.host() == url.host()
    })
}

/// The content security policy. A local room's worker is a blob, so that it needs no server.
pub(super) fn policy(host: &Host, arrival: &Arrival) -> String {
    let public = host.settings.public_url.as_ref();
    let public = public.and_then(|url| Some((url.host_str()?, url.port())));
    let asked = arrival.authority.as_ref();
    let asked = asked.map(|authority| (authority.host(), authority.port_u16()));
    let mut links = String::new();
    for (name, port) in public.into_iter().chain(asked) {
        // A policy cannot name an IPv6 address, and must not take in what a stranger typed.
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-.".contains(letter);
        let name = if name.chars().all(is_plain) {
            name
        } else {
            "*"
        };
        let port = port.map(|port| format!(":{port}")).unwrap_or_default();
        // Some browsers do not count a WebSocket as 'self'.
        links += &format!(
            " ws://{name}{port} wss://{name}{port} https://{name}:{}",
            arrival.udp_port(host)
        );
    }
    // A page outlives any list of a service's servers.
    if host.service.is_some() {
        links = " ws: wss: https:".to_owned();
    }
    format!(
        "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; \
         style-src 'self'; img-src 'self'; manifest-src 'self'; connect-src 'self'{links}; \
         base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )
}
