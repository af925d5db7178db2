//! Reaching a server: QUIC raced against WebSocket, or the one transport that was asked for.

use crate::trust::Witness;
use crate::{Address, KnownServers, Link, Mover, Side, socket, transport_config};
use futures_util::future::select_ok;
use parlor_protocol::Transport;
use parlor_protocol::framing::{HEAD_START_MILLISECONDS, QUIC_ALPN};
use quinn::crypto::rustls::QuicClientConfig;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::timeout;
use web_transport_quinn::Session;

/// Enough for a handshake that loses several packets on a slow link.
const PATIENCE: Duration = Duration::from_secs(8);

/// Why there is no link.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DialError {
    /// It may work later.
    #[error("{0}")]
    Unreachable(String),
    /// Something answered that is not the server that was met before.
    #[error("{0}")]
    Untrusted(String),
}

fn unreachable(error: impl ToString) -> DialError {
    DialError::Unreachable(error.to_string())
}

/// Connects over `only` that transport, or else over QUIC if UDP gets through and WebSocket if not.
pub async fn dial(
    address: &Address,
    only: Option<Transport>,
    known: &KnownServers,
) -> Result<Link, DialError> {
    let attempt = async {
        match only {
            Some(transport) => dial_over(transport, address, known).await,
            None => race(address, known).await,
        }
    };
    let outcome = timeout(PATIENCE, attempt).await;
    outcome
        .unwrap_or_else(|_| Err(unreachable("it did not answer")))
        .inspect(|link| (address.pass.iter()).for_each(|pass| link.outbox.send(pass.into())))
        .map_err(|error| match error {
            DialError::Unreachable(why) => {
                unreachable(format!("cannot reach {}: {why}", address.authority()))
            }
            untrusted => untrusted,
        })
}

async fn race(address: &Address, known: &KnownServers) -> Result<Link, DialError> {
    let mut quic = Box::pin(dial_over(Transport::Quic, address, known));
    let mut socket = Box::pin(dial_over(Transport::WebSocket, address, known));
    let fallback = tokio::select! {
        first = &mut quic => return match first {
            Err(DialError::Unreachable(_)) => socket.await,
            settled => settled,
        },
        fallback = &mut socket => fallback,
    };
    // QUIC is the better link, so it gets a moment more. With TCP refused it gets a little longer.
    let moments = if fallback.is_ok() { 1 } else { 3 };
    match timeout(
        Duration::from_millis(HEAD_START_MILLISECONDS.into()) * moments,
        quic,
    )
    .await
    {
        Ok(Err(DialError::Unreachable(_))) | Err(_) => fallback,
        Ok(settled) => settled,
    }
}

/// Tries all of the host's addresses at once, since one family is often unserved.
async fn dial_over(
    transport: Transport,
    address: &Address,
    known: &KnownServers,
) -> Result<Link, DialError> {
    let found = tokio::net::lookup_host((address.host(), address.port)).await;
    let peers: Vec<_> = found.map_err(unreachable)?.collect();
    if peers.is_empty() {
        return Err(unreachable("its name has no address"));
    }
    if transport == Transport::WebSocket {
        let attempts = peers
            .into_iter()
            .map(|peer| Box::pin(TcpStream::connect(peer)));
        let (stream, _) = select_ok(attempts).await.map_err(unreachable)?;
        return over_tcp(stream, address, known).await;
    }
    let alpn = match transport {
        Transport::WebTransport => web_transport_quinn::ALPN.as_bytes(),
        _ => QUIC_ALPN,
    };
    let attempts = peers
        .into_iter()
        .map(|peer| Box::pin(handshake(peer, address, alpn)));
    let ((connection, witness), _) = select_ok(attempts).await?;
    witness
        .judge(known, &address.known_as())
        .map_err(DialError::Untrusted)?;
    let session = match transport {
        Transport::WebTransport => {
            let url = url::Url::parse(&address.play_url("https")).map_err(unreachable)?;
            Session::connect(connection, url)
                .await
                .map_err(unreachable)?
        }
        _ => Session::raw(connection),
    };
    Link::over_quic(session, Side::Client, &Mover::default())
        .await
        .map_err(unreachable)
}

async fn handshake(
    peer: SocketAddr,
    address: &Address,
    alpn: &[u8],
) -> Result<(quinn::Connection, Arc<Witness>), DialError> {
    let (witness, tls) = Witness::new(alpn).map_err(unreachable)?;
    let crypto = QuicClientConfig::try_from(tls).map_err(unreachable)?;
    let mut config = quinn::ClientConfig::new(Arc::new(crypto));
    config.transport_config(transport_config());
    let here: SocketAddr = match peer {
        SocketAddr::V4(_) => (Ipv4Addr::UNSPECIFIED, 0).into(),
        SocketAddr::V6(_) => (Ipv6Addr::UNSPECIFIED, 0).into(),
    };
    let endpoint = quinn::Endpoint::client(here).map_err(unreachable)?;
    let connecting = endpoint.connect_with(config, peer, &address.host());
    Ok((
        connecting
            .map_err(unreachable)?
            .await
            .map_err(unreachable)?,
        witness,
    ))
}

async fn over_tcp(
    stream: TcpStream,
    address: &Address,
    known: &KnownServers,
) -> Result<Link, DialError> {
    stream.set_nodelay(true).map_err(unreachable)?;
    if !address.secure {
        return upgrade(stream, address.play_url("ws")).await;
    }
    let (witness, mut tls) = Witness::new(b"http/1.1").map_err(unreachable)?;
    // It is never chosen, but asks the server for the same certificate as over QUIC.
    tls.alpn_protocols.push(QUIC_ALPN.to_vec());
    let name = address.host().try_into().map_err(unreachable)?;
    let stream = tokio_rustls::TlsConnector::from(Arc::new(tls)).connect(name, stream);
    let stream = stream.await.map_err(unreachable)?;
    witness
        .judge(known, &address.known_as())
        .map_err(DialError::Untrusted)?;
    upgrade(stream, address.play_url("wss")).await
}

async fn upgrade(
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    url: String,
) -> Result<Link, DialError> {
    let upgrade = tokio_tungstenite::client_async_with_config(
        url,
        stream,
        Some(socket::config(Side::Client)),
    );
    let (socket, _) = upgrade.await.map_err(unreachable)?;
    Ok(socket::carry(socket, Side::Client, &Mover::default()))
}
