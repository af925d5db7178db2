//! The doctor's look at the web side: the page, its certificate and the room.

use super::{Finding, PATIENCE};
use anyhow::Result;
use parlor_link::Address;
use parlor_protocol::{Destination, VERSION};
use rustls::CertificateError as Flaw;
use serde_json::Value;
use std::io::ErrorKind;
use std::net::ToSocketAddrs;
use ureq::tls::{RootCerts, TlsConfig};
use url::Url;

/// What the web side has shown.
pub(super) struct Site {
    pub(super) url: Url,
    pub(super) findings: Vec<(&'static str, Finding)>,
    /// Whether a Parlor server answers at the link.
    pub(super) answers: bool,
    /// The UDP port and the certificate's hash that a page is told to use for WebTransport.
    pub(super) pin: Option<(u16, Vec<u8>)>,
}

/// The status, and the body if that is JSON. No secret is sent, so any certificate may be let by.
fn get(site: &Url, path: &str, verified: bool) -> Result<(u16, Value), ureq::Error> {
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(parlor_link::cryptography())
        .root_certs(RootCerts::PlatformVerifier)
        .disable_verification(!verified);
    let agent = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .proxy(None)
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_global(Some(PATIENCE));
    let url = format!("{}{path}", site.as_str().trim_end_matches('/'));
    let mut response = agent.build().new_agent().get(url).call()?;
    let body = response.body_mut().read_to_vec()?;
    let json = serde_json::from_slice(&body).unwrap_or_default();
    Ok((response.status().as_u16(), json))
}

pub(super) fn examine(link: &Address) -> Result<Site> {
    let url = Url::parse(&link.site())?;
    let (mut findings, mut secure) = (Vec::new(), url.clone());
    let found = match link.authority().to_socket_addrs() {
        Ok(_) => page(&url),
        Err(_) => Finding::fails(
            "the link's name has no address",
            "Check its spelling, and its DNS record.",
        ),
    };
    let answers = found.works();
    if url.scheme() == "https" {
        findings.push(("HTTPS", found));
    } else {
        findings.push(("HTTP", found));
        // The same port, or 443 in place of 80.
        let _ = secure.set_scheme("https");
        findings.extend(answers.then(|| ("HTTPS", page(&secure))));
    }
    if matches!(findings.last(), Some(("HTTPS", found)) if found.works()) {
        findings.push(("Certificate", certificate(&secure)));
    }
    if answers && let Destination::Room(code) = link.destination {
        let found = match get(&url, &format!("/api/rooms/{code}"), false) {
            Ok((200, _)) => Finding::Works,
            Ok((401 | 403, _)) => Finding::Note("players must sign in".to_owned()),
            Ok((status, answer)) => Finding::fails(
                answer["error"]
                    .as_str()
                    .map_or(format!("status {status}"), printable),
                "Ask someone in the room for its link.",
            ),
            Err(error) => Finding::fails(error, "Try again."),
        };
        findings.push(("Room", found));
    }
    let pin = || {
        let (_, pin) = get(&url, "/api/webtransport", false).ok()?;
        serde_json::from_value(Value::from(vec![pin["port"].clone(), pin["hash"].clone()])).ok()
    };
    let pin = answers.then(pin).flatten();
    Ok(Site {
        url,
        findings,
        answers,
        pin,
    })
}

/// A stranger's words must not steer the terminal.
fn printable(text: &str) -> String {
    text.chars()
        .filter(|letter| !letter.is_control())
        .take(200)
        .collect()
}

fn page(site: &Url) -> Finding {
    let port = site.port_or_known_default().unwrap_or_default();
    let open = format!("forward TCP port {port} on its router, and open it in its firewall.");
    match get(site, "/api/build", false) {
        Ok((200, build)) if build["protocol"].is_u64() => match (&build["protocol"], &build["web"])
        {
            (theirs, _) if *theirs != VERSION => Finding::Note(format!(
                "the server speaks protocol {theirs}, and native clients of this version speak {VERSION}"
            )),
            (_, Value::Null) => Finding::Note(
                "the server has no web client; `cargo xtask dist` builds one with it".to_owned(),
            ),
            _ => Finding::Works,
        },
        Ok((status @ 502..=504, _)) => Finding::fails(
            format!("a proxy answers with status {status}"),
            "Start parlor-server, and check the address that the proxy passes requests to.",
        ),
        Ok((300..400, _)) => Finding::fails(
            "it redirects to another address",
            "Try the address that a browser ends up at.",
        ),
        Ok((status, _)) => Finding::fails(
            format!("what answers is not Parlor (status {status})"),
            "Check the link's port and path. Behind a proxy, --public-url must have the same path.",
        ),
        Err(ureq::Error::Io(error)) if error.kind() == ErrorKind::ConnectionRefused => {
            Finding::fails(
                format!("TCP port {port} refuses connections"),
                format!("Start the server, check its --port and --bind, {open}"),
            )
        }
        Err(ureq::Error::Timeout(_)) => Finding::fails(
            format!("TCP port {port} does not answer"),
            format!("Check the server's address, {open}"),
        ),
        Err(error) if tls_error(&error).is_some() => Finding::fails(
            format!("the TLS handshake fails ({error})"),
            "Give the proxy a certificate for this name. Without HTTPS a browser offers no VR.",
        ),
        Err(error) => Finding::fails(error, format!("Check the server's address, {open}")),
    }
}

fn tls_error(error: &ureq::Error) -> Option<&rustls::Error> {
    match error {
        ureq::Error::Rustls(error) => Some(error),
        ureq::Error::Io(error) => error.get_ref()?.downcast_ref(),
        _ => None,
    }
}

fn certificate(site: &Url) -> Finding {
    let Err(error) = get(site, "/api/build", true) else {
        return Finding::Works;
    };
    let flaw = match tls_error(&error) {
        Some(rustls::Error::InvalidCertificate(flaw)) => flaw,
        _ => return Finding::Note(format!("it cannot be checked here ({error})")),
    };
    match flaw {
        Flaw::Expired | Flaw::ExpiredContext { .. } => {
            Finding::fails("it has expired", "Renew it, and check this machine's clock.")
        }
        Flaw::NotValidYet | Flaw::NotValidYetContext { .. } => {
            Finding::fails("it is not valid yet", "Check both machines' clocks.")
        }
        Flaw::NotValidForName | Flaw::NotValidForNameContext { .. } => Finding::fails(
            "it is for another name",
            "Use that name in the link, or get a certificate for this one.",
        ),
        _ => Finding::Note(
            "no authority vouches for it, so each browser warns once. --domain gets one that is trusted"
                .to_owned(),
        ),
    }
}
