//! HTTP and HTTPS with every byte in plain sight: nothing is followed, decoded or added.

use super::{eventually, in_time};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use serde_json::Value;
use std::fmt::Display;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::ClientRequestBuilder;

/// A scheme, a host and a port.
#[derive(Clone)]
pub(crate) struct Origin {
    pub(crate) address: SocketAddr,
    tls: Option<TlsConnector>,
}

#[derive(Debug)]
pub(crate) struct Reply {
    pub(crate) status: u16,
    head: String,
    pub(crate) body: Vec<u8>,
}

impl Origin {
    pub(crate) fn plain(address: SocketAddr) -> Self {
        Self { address, tls: None }
    }

    /// HTTPS on the same port, trusting only the certificate that is kept in the data folder.
    pub(crate) fn secure(&self, data: &Path) -> Self {
        let identity = std::fs::read(data.join("identity.json")).unwrap();
        let identity: Value = serde_json::from_slice(&identity).unwrap();
        let pem = identity["https"].as_str().unwrap().as_bytes();
        let mut roots = rustls::RootCertStore::empty();
        let certificate = CertificateDer::from_pem_slice(pem).unwrap();
        roots.add(certificate).unwrap();
        let mut config = rustls::ClientConfig::builder_with_provider(parlor_link::cryptography())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(roots)
            .with_no_client_auth();
        config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
        Self {
            address: self.address,
            tls: Some(Arc::new(config).into()),
        }
    }

    pub(crate) fn link(&self, code: impl Display) -> String {
        let scheme = if self.tls.is_some() { "https" } else { "http" };
        format!("{scheme}://{}/r/{code}", self.address)
    }

    pub(crate) async fn get(&self, path: &str) -> Reply {
        self.request(&format!("GET {path}"), "", b"").await
    }

    pub(crate) async fn post_room(&self, body: impl Display) -> Reply {
        let body = body.to_string();
        self.request("POST /api/rooms", "", body.as_bytes()).await
    }

    /// Opens a room, and gives its link.
    pub(crate) async fn open_room(&self, body: Value) -> String {
        let room = self.post_room(body).await.json();
        let link = room["link"].as_str();
        link.unwrap_or_else(|| panic!("{room}")).to_owned()
    }

    pub(crate) async fn await_players(&self, link: &str, players: usize) {
        let path = format!("/api/rooms/{}", &link[link.len() - 6..]);
        eventually(&format!("{players} players"), async || {
            (self.get(&path).await.json()["players"] == players).then_some(())
        })
        .await;
    }

    pub(crate) async fn await_metric(&self, line: &str) {
        eventually(line, async || {
            let metrics = self.get("/metrics").await.text();
            metrics.lines().any(|found| found == line).then_some(())
        })
        .await;
    }

    /// `start` is a method and a path, and each of `headers` ends in CRLF.
    pub(crate) async fn request(&self, start: &str, headers: &str, body: &[u8]) -> Reply {
        let (host, length) = (self.address, body.len());
        let head = format!(
            "{start} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\
             Content-Length: {length}\r\n{headers}\r\n"
        );
        self.exchange(&[head.as_bytes(), body].concat()).await
    }

    pub(crate) async fn exchange(&self, request: &[u8]) -> Reply {
        let stream = TcpStream::connect(self.address).await.unwrap();
        in_time("an HTTP reply", async {
            match &self.tls {
                Some(tls) => {
                    let stream = tls.connect(self.address.ip().into(), stream);
                    exchange(stream.await.unwrap(), request).await
                }
                None => exchange(stream, request).await,
            }
        })
        .await
    }

    /// A WebSocket that knows nothing of Parlor.
    pub(crate) async fn websocket(&self) -> WebSocketStream<TcpStream> {
        self.websocket_with("").await.unwrap()
    }

    /// The same with these headers, unless it is refused.
    pub(crate) async fn websocket_with(&self, headers: &str) -> Option<WebSocketStream<TcpStream>> {
        let stream = TcpStream::connect(self.address).await.unwrap();
        let mut request =
            ClientRequestBuilder::new(format!("ws://{}/play", self.address).parse().unwrap());
        for (name, value) in headers.lines().filter_map(|line| line.split_once(": ")) {
            request = request.with_header(name, value);
        }
        let upgrade = tokio_tungstenite::client_async(request, stream);
        Some(in_time("a WebSocket", upgrade).await.ok()?.0)
    }
}

async fn exchange(mut stream: impl AsyncRead + AsyncWrite + Unpin, request: &[u8]) -> Reply {
    stream.write_all(request).await.unwrap();
    stream.flush().await.unwrap();
    let mut bytes = Vec::new();
    let _ = stream.read_to_end(&mut bytes).await;
    let end = bytes.windows(4).position(|four| four == b"\r\n\r\n");
    let body = bytes.split_off(end.expect("no reply came") + 4);
    let head = String::from_utf8(bytes).unwrap();
    let status = head[9..12].parse().unwrap();
    Reply { status, head, body }
}

impl Reply {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        let mut lines = self.head.lines();
        lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    pub(crate) fn json(&self) -> Value {
        let kind = self.header("content-type");
        assert_eq!(kind, Some("application/json"), "{}", self.head);
        serde_json::from_slice(&self.body).unwrap()
    }
}
