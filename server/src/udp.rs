//! The UDP port: raw QUIC and WebTransport from one endpoint.

mod runtime;

use crate::certificates::Certificates;
use crate::session::Caller;
use crate::{Host, MAX_CONNECTIONS, PATIENCE, session};
use anyhow::{Context, Result};
use parlor_link::{Link, Mover, Side, transport_config};
use parlor_protocol::framing::QUIC_ALPN;
use quinn::crypto::rustls::{HandshakeData, QuicServerConfig};
use quinn::{Endpoint, EndpointConfig, Incoming, ServerConfig};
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
        EndpointConfig::default(),
        Some(config),
        socket,
        Arc::new(runtime::Moving),
    )?;
    drop(on_core);
    let (host, accepting) = (Arc::clone(host), endpoint.clone());
    tokio::spawn(async move {
        while let Some(incoming) = accepting.accept().await {
            if accepting.open_connections() >= MAX_CONNECTIONS {
                incoming.refuse();
                continue;
            }
            host.cores.rhythm.hurry(HANDSHAKE);
            let client = incoming.remote_address().ip().to_canonical();
            let (host, caller) = (Arc::clone(&host), Caller::new(Mover::default(), client));
            tokio::spawn(async move {
                match open(incoming, &caller.mover).await {
                    Ok(link) => session::start(&host, caller, link),
                    Err(error) => tracing::debug!("a QUIC handshake failed: {error:#}"),
                }
            });
        }
    });
    Ok(endpoint)
}

async fn open(incoming: Incoming, mover: &Mover) -> Result<Link> {
    let connection = timeout(PATIENCE, runtime::accept(incoming, mover)?).await??;
    let link = timeout(PATIENCE, accept_stream(connection.clone(), mover)).await;
    // With no ordered stream to carry a farewell, the cause goes in QUIC's own.
    link.inspect_err(|_| connection.close(0u8.into(), session::LATE.to_string().as_bytes()))?
}

async fn accept_stream(connection: quinn::Connection, mover: &Mover) -> Result<Link> {
    let handshake = connection
        .handshake_data()
        .and_then(|data| data.downcast::<HandshakeData>().ok());
    let session = match handshake
        .and_then(|data| data.protocol)
        .context("no protocol was agreed")?
    {
        protocol if protocol == QUIC_ALPN => Session::raw(connection),
        _ => Request::accept(connection).await?.ok().await?,
    };
    Ok(Link::over_quic(session, Side::Server, mover).await?)
}
