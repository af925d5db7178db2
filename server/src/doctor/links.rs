//! The doctor's try of each transport: it opens a link, asks a question, and waits for any answer.

use super::pages::{self, Site};
use super::{Finding, PATIENCE};
use anyhow::{Context, Result};
use futures_util::future::select_ok;
use parlor_link::{Address, KnownServers, Link, Mover, Side, dial};
use parlor_protocol::framing::PLAY_PATH;
use parlor_protocol::{Enquiry, Transport};
use tokio::time::timeout;
use url::Url;
use web_transport_quinn::ClientBuilder;

/// The web side, and WebSocket, QUIC and WebTransport. Silences are waited out all at once.
pub(super) async fn examine(link: &Address) -> Result<(Site, [Finding; 3])> {
    let native = async |transport| {
        let known = KnownServers::default();
        attempt(async { Ok(dial(link, Some(transport), &known).await?) }).await
    };
    let in_browser = async {
        let link = link.clone();
        let site = tokio::task::spawn_blocking(move || pages::examine(&link)).await??;
        let webtransport = attempt(as_a_page(&site)).await;
        anyhow::Ok((site, webtransport))
    };
    let (socket, quic, in_browser) = tokio::join!(
        native(Transport::WebSocket),
        native(Transport::Quic),
        in_browser
    );
    let (site, webtransport) = in_browser?;
    let port = site.url.port_or_known_default().unwrap_or_default();
    let pinned = site.pin.as_ref().map_or(port, |(port, _)| *port);
    let udp = |port| {
        format!("Forward UDP port {port} on the server's router, and open it in its firewall.")
    };
    let finding = |outcome: Result<()>, cure: String| match outcome {
        Ok(()) => Finding::Works,
        Err(cause) if site.answers => Finding::fails(cause, cure),
        Err(cause) => Finding::fails(cause, "Mend the page first."),
    };
    let upgrade =
        format!("The proxy must pass on the Upgrade and Connection headers of {PLAY_PATH}.");
    let for_quic = match pinned == port {
        true => udp(port),
        false => {
            format!("A proxy carries no QUIC. Forward UDP port {port} to the server's {pinned}.")
        }
    };
    let findings = [
        finding(socket, upgrade),
        finding(quic, for_quic),
        finding(webtransport, udp(pinned)),
    ];
    Ok((site, findings))
}

async fn attempt(opening: impl Future<Output = Result<Link>>) -> Result<()> {
    let exchange = async {
        let mut link = opening.await?;
        link.outbox.send((&Enquiry::Listed).into());
        link.inbox.next().await?;
        Ok(())
    };
    let outcome = timeout(PATIENCE, exchange).await;
    outcome.ok().context("nothing answers")?
}

/// To the port that the server names, and to no certificate but the one that it names.
async fn as_a_page(site: &Site) -> Result<Link> {
    let (port, hash) = site
        .pin
        .clone()
        .context("a browser needs the page for it")?;
    let host = site.url.host_str().unwrap_or_default();
    let client = ClientBuilder::new().with_server_certificate_hashes(vec![hash])?;
    let mut attempts = Vec::new();
    // All of the name's addresses, since one family is often unserved.
    for peer in tokio::net::lookup_host(format!("{host}:{port}")).await? {
        let url = Url::parse(&format!("https://{peer}{PLAY_PATH}"))?;
        attempts.push(Box::pin(client.connect(url)));
    }
    anyhow::ensure!(!attempts.is_empty(), "the link's name has no address");
    let (session, _) = select_ok(attempts).await?;
    Ok(Link::over_quic(session, Side::Client, &Mover::default()).await?)
}
