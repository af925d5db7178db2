//! The UDP port: raw QUIC and WebTransport from one endpoint.

mod ids;
mod runtime;

use crate::access::{self, Hold};
use crate::certificates::Certificates;
use crate::session::Caller;
use crate::{Host, PATIENCE, session};
use anyhow::{Context, Result, bail};
use axum::http::StatusCode;
use parlor_link::{Link, Mover, Side, transport_config};
use parlor_protocol::framing::QUIC_ALPN;
use quinn::crypto::rustls::{HandshakeData, QuicServerConfig};
use quinn::{Endpoint, Incoming, ServerConfig};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::timeout;
use web_transport_quinn::{Request, Session};

/// Enough for a handshake and a greeting from across the world.
const HANDSHAKE: Duration = Duration::from_secs(1);

/// The socket is read on the first core. Handshakes stay on this runtime, and delay no tick.
pub(crate) fn serve(
    host: &Arc<Host>,
    socket: std::net::UdpSocket,
    certificates: &Arc<Certificates>,
) -> Result<Endpoint> {
    let tls = certificates.tls(&[QUIC_ALPN, web_transport_quinn::ALPN.as_bytes()])?;
    let mut config = ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls)?));
    config.transport_config(transport_config());
    let on_core = host.cores.first().enter();
    let endpoint = Endpoint::new(
        ids::config(),
        Some(config),
        socket,
        Arc::new(runtime::Moving),
    )?;
    drop(on_core);
    let (host, accepting) = (Arc::clone(host), endpoint.clone());
    let most = host.settings.max_connections;
    tokio::spawn(async move {
        while let Some(incoming) = accepting.accept().await {
            if accepting.open_connections() >= most {
                incoming.refuse();
                continue;
            }
            // Forged addresses must not take the rest: from here on each must answer first.
            if accepting.open_connections() >= most / 4
                && incoming.may_retry()
                && !incoming.remote_address_validated()
            {
                let _ = incoming.retry();
                continue;
            }
            host.cores.rhythm.hurry(HANDSHAKE);
            let client = incoming.remote_address().ip().to_canonical();
            let (host, caller) = (Arc::clone(&host), Caller::new(Mover::default(), client));
            tokio::spawn(async move {
                match open(&host, incoming, &caller).await {
                    Ok((link, hold)) => session::start(&host, caller, link, Some(hold)),
                    Err(error) => tracing::debug!("a QUIC handshake failed: {error:#}"),
                }
            });
        }
    });
    Ok(endpoint)
}

async fn open(host: &Host, incoming: Incoming, caller: &Caller) -> Result<(Link, Hold)> {
    let (mover, connect) = (&caller.mover, || host.access.limits.connect(caller.client));
    // An address that has not answered yet may be forged, to use up its owner's share.
    let hold = incoming
        .remote_address_validated()
        .then(connect)
        .transpose()?;
    let connection = timeout(PATIENCE, runtime::accept(incoming, mover)?).await??;
    // With no ordered stream to carry a farewell, the cause goes in QUIC's own.
    let close = |cause: String| connection.close(0u8.into(), cause.as_bytes());
    let hold = hold.map_or_else(connect, Ok);
    let hold = hold.inspect_err(|limited| close(limited.to_string()))?;
    let link = timeout(PATIENCE, accept_stream(host, connection.clone(), mover)).await;
    Ok((
        link.inspect_err(|_| close(session::LATE.to_string()))??,
        hold,
    ))
}

async fn accept_stream(host: &Host, connection: quinn::Connection, mover: &Mover) -> Result<Link> {
    let handshake = connection
        .handshake_data()
        .and_then(|data| data.downcast::<HandshakeData>().ok());
    let session = match handshake
        .and_then(|data| data.protocol)
        .context("no protocol was agreed")?
    {
        protocol if protocol == QUIC_ALPN => Session::raw(connection),
        _ => {
            let request = Request::accept(connection.clone()).await?;
            if let Err(why) = access::check_webtransport(host, &request.url, &request.headers) {
                request.reject(StatusCode::FORBIDDEN).await?;
                // Closing at once would lose the answer.
                let _ = timeout(HANDSHAKE, connection.closed()).await;
                bail!("{why:?}");
            }
            request.ok().await?
        }
    };
    Ok(Link::over_quic(session, Side::Server, mover).await?)
}
