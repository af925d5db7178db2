//! What the host sees at start: the link to share, and its QR code.

use parlor_server::{Server, Settings, reachable, room_link};
use qrcode::{EcLevel, QrCode, render::unicode::Dense1x2};
use std::io::Write;
use std::net::SocketAddr;
use url::Url;

/// Light modules are the drawn ones. `coloured` makes that hold on a light terminal too.
fn qr_code(link: &str, coloured: bool) -> String {
    let Ok(code) = QrCode::with_error_correction_level(link, EcLevel::L) else {
        return String::new();
    };
    let picture = code
        .render()
        .dark_color(Dense1x2::Light)
        .light_color(Dense1x2::Dark)
        .build();
    let (on, off) = if coloured {
        ("\x1b[97;40m", "\x1b[0m")
    } else {
        ("", "")
    };
    picture
        .lines()
        .map(|line| format!("  {on}{line}{off}\n"))
        .collect()
}

fn certificate(settings: &Settings) -> &'static str {
    match (
        &settings.tls.certificate,
        &settings.tls.domains[..],
        &settings.proxies[..],
    ) {
        (None, [], []) => {
            "The certificate is self-made, so a browser warns once: choose Advanced, then Proceed.\n"
        }
        (None, [_, ..], _) => {
            "The log says when the certificate has come. Until then, browsers warn.\n"
        }
        _ => "",
    }
}

fn ports(settings: &Settings, port: u16) -> String {
    let outer = settings
        .public_url
        .as_ref()
        .and_then(Url::port_or_known_default);
    let forward = match outer {
        _ if !settings.proxies.is_empty() => {
            format!("Your proxy must pass requests on to TCP port {port}.")
        }
        Some(outer) if outer != port => format!(
            "Forward TCP and UDP port {outer} to port {port} here, or name your proxy with --proxies."
        ),
        _ => format!(
            "For friends beyond this network, forward TCP and UDP port {port} to this machine."
        ),
    };
    format!("{forward}\nIf someone cannot get in, run `parlor-server doctor LINK` where they are.")
}

pub(crate) fn print(server: &Server, settings: &Settings, coloured: bool) {
    let public_url = settings.public_url.as_ref();
    let (bound, code) = (server.address(), server.front_room());
    let port = bound.port();
    let here = match bound.ip().is_unspecified() {
        true => format!("localhost:{port}"),
        false => bound.to_string(),
    };
    let lan = reachable(bound.ip())
        .into_iter()
        .map(|ip| format!("https://{}", SocketAddr::new(ip, port)));
    let mut links = public_url
        .map(Url::to_string)
        .into_iter()
        .chain(lan)
        .map(|base| room_link(&base, code));
    let link = links
        .next()
        .unwrap_or_else(|| room_link(&format!("https://{here}"), code));
    let others: String = links
        .take(3)
        .map(|link| format!("  Also at:          {link}\n"))
        .collect();
    let (call, reach) = match bound.ip().is_loopback() && public_url.is_none() {
        true => (
            "Parlor is open to this machine alone:",
            "Leave out --bind to let friends in.".to_owned(),
        ),
        false => (
            "Parlor is open. Send friends this link, or let them scan it:",
            ports(settings, port),
        ),
    };
    // Safari may let the page by its warning, and still refuse the page's WebSocket.
    let plain = match link.strip_prefix("https") {
        Some(rest) if public_url.is_none() && !bound.ip().is_loopback() => {
            format!("  iPhone, no VR:    http{rest}\n")
        }
        _ => String::new(),
    };
    let base = match link.rsplit_once("/r/") {
        Some((base, _)) if public_url.is_some() || !bound.ip().is_loopback() => base.to_owned(),
        _ => format!("http://{here}"),
    };
    let text = format!(
        "\n{call}\n\n  {link}\n\n{qr}\n\
         {others}{plain}  On this machine:  {local}\n  Start page:       http://{here}/\n\
         \x20 Admin (private):  {admin}\n\n\
         {certificate}{reach}\n\
         Ctrl+C stops the server.\n",
        admin = server.admin_link(&base),
        certificate = certificate(settings),
        qr = qr_code(&link, coloured),
        local = room_link(&format!("http://{here}"), code),
    );
    // A closed pipe is no reason to stop hosting.
    let _ = std::io::stdout().write_all(text.as_bytes());
}
