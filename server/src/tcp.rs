//! The TCP port: tells HTTPS from HTTP by the first byte, and serves both.

use crate::arrival::Arrival;
use crate::certificates::Certificates;
use crate::lingering::Lingering;
use crate::{Host, PATIENCE, api, prefix};
use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper::{Request, body::Incoming};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use parlor_link::Mover;
use rustls_acme::acme::ACME_TLS_ALPN_NAME;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

/// The first byte of a TLS handshake. No HTTP method starts with it.
const TLS_HANDSHAKE: u8 = 22;

pub(crate) fn serve(
    host: &Arc<Host>,
    listener: std::net::TcpListener,
    certificates: &Arc<Certificates>,
) -> anyhow::Result<()> {
    let listener = TcpListener::from_std(listener)?;
    let tls = TlsAcceptor::from(Arc::new(
        certificates.tls(&[b"http/1.1", ACME_TLS_ALPN_NAME])?,
    ));
    let routes = api::routes(Arc::clone(host));
    let routes = prefix::accept(routes, host.settings.public_url.as_ref());
    let (host, stopping) = (Arc::clone(host), host.stopping.clone());
    let slots = Arc::new(Semaphore::new(host.settings.max_connections));
    let accept = async move {
        while let Ok(slot) = Arc::clone(&slots).acquire_owned().await {
            match listener.accept().await {
                Ok((stream, peer)) => {
                    let (host, peer) = (Arc::clone(&host), peer.ip().to_canonical());
                    tokio::spawn(sniff(host, stream, peer, slot, tls.clone(), routes.clone()));
                }
                Err(error) => {
                    // Most likely there are no file descriptors left, and some will come free.
                    tracing::warn!("cannot accept a connection: {error}");
                    tokio::time::sleep(Duration::from_millis(500)).await;
                }
            }
        }
    };
    tokio::spawn(stopping.run_until_cancelled_owned(accept));
    Ok(())
}

async fn sniff(
    host: Arc<Host>,
    stream: TcpStream,
    peer: IpAddr,
    slot: OwnedSemaphorePermit,
    tls: TlsAcceptor,
    routes: Router,
) -> Option<()> {
    // A proxy's connections are many people's. Its WebSockets are counted as they open.
    let hold = (!host.settings.is_proxy(peer)).then(|| host.access.limits.connect(peer));
    let slot = (slot, hold.transpose().ok()?);
    stream.set_nodelay(true).ok()?;
    // Or the kernel would queue megabytes, where stale ticks can be neither dropped nor overtaken.
    #[cfg(any(target_os = "linux", target_os = "android"))]
    let _ = socket2::SockRef::from(&stream).set_tcp_notsent_lowat(16 * 1024);
    let mut first = [0];
    timeout(PATIENCE, stream.peek(&mut first))
        .await
        .ok()?
        .ok()?;
    let mover = Mover::default();
    let stream = Lingering::new(stream, slot, mover.clone());
    if first == [TLS_HANDSHAKE] {
        let stream = timeout(PATIENCE, tls.accept(stream)).await.ok()?.ok()?;
        speak_http(host, stream, Arrival::new("https", peer, mover), routes).await
    } else {
        speak_http(host, stream, Arrival::new("http", peer, mover), routes).await
    }
}

async fn speak_http(
    host: Arc<Host>,
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    connection: Arrival,
    routes: Router,
) -> Option<()> {
    let routes = TowerToHyperService::new(routes);
    // A proxy sends many clients' requests down one connection.
    let service = service_fn(move |mut request: Request<Incoming>| {
        let arrival = connection.of_request(request.headers(), &host.settings);
        request.extensions_mut().insert(arrival);
        routes.call(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .serve_connection(TokioIo::new(stream), service);
    connection.with_upgrades().await.ok()
}
