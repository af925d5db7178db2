//! The TCP port: tells HTTPS from HTTP by the first byte, and serves both.

use crate::lingering::Lingering;
use crate::{Host, MAX_CONNECTIONS, PATIENCE, api};
use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use parlor_link::Mover;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

/// The first byte of a TLS handshake. No HTTP method starts with it.
const TLS_HANDSHAKE: u8 = 22;

/// How a request came.
#[derive(Clone)]
pub(crate) struct Arrival {
    pub(crate) scheme: &'static str,
    /// That of its connection, which may become a player's.
    pub(crate) mover: Mover,
}

pub(crate) fn serve(host: &Arc<Host>, listener: std::net::TcpListener) -> anyhow::Result<()> {
    let listener = TcpListener::from_std(listener)?;
    let tls = TlsAcceptor::from(Arc::new(host.identity.tls(&[b"http/1.1"])?));
    let routes = api::routes(Arc::clone(host));
    let (stopping, slots) = (
        host.stopping.clone(),
        Arc::new(Semaphore::new(MAX_CONNECTIONS)),
    );
    let accept = async move {
        while let Ok(slot) = Arc::clone(&slots).acquire_owned().await {
            match listener.accept().await {
                Ok((stream, _)) => drop(tokio::spawn(sniff(
                    stream,
                    slot,
                    tls.clone(),
                    routes.clone(),
                ))),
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
    stream: TcpStream,
    slot: OwnedSemaphorePermit,
    tls: TlsAcceptor,
    routes: Router,
) -> Option<()> {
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
        speak_http(
            stream,
            Arrival {
                scheme: "https",
                mover,
            },
            routes,
        )
        .await
    } else {
        speak_http(
            stream,
            Arrival {
                scheme: "http",
                mover,
            },
            routes,
        )
        .await
    }
}

async fn speak_http(
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    arrival: Arrival,
    routes: Router,
) -> Option<()> {
    let service = TowerToHyperService::new(routes.layer(Extension(arrival)));
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .serve_connection(TokioIo::new(stream), service);
    connection.with_upgrades().await.ok()
}
