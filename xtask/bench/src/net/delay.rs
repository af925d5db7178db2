//! A port in front of a server that holds everything back, on TCP and UDP, as distance does.

use std::collections::btree_map::{BTreeMap, Entry};
use std::io::Result;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream, UdpSocket};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, sleep_until};

/// More than the largest datagram of a QUIC path.
const BUFFER_BYTES: usize = 4096;

/// Opens the port, which works until the runtime ends, and gives its address.
pub(super) async fn relay(server: SocketAddr, each_way: Duration) -> Result<SocketAddr> {
    let (listener, socket) = loop {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        match UdpSocket::bind(listener.local_addr()?).await {
            Err(error) if error.kind() == std::io::ErrorKind::AddrInUse => {}
            socket => break (listener, socket?),
        }
    };
    let address = listener.local_addr()?;
    tokio::spawn(accept_streams(listener, server, each_way));
    tokio::spawn(accept_datagrams(Arc::new(socket), server, each_way));
    Ok(address)
}

/// Where bytes go in, to come out of a [`FarEnd`] later.
struct NearEnd(UnboundedSender<(Instant, Vec<u8>)>, Duration);
struct FarEnd(UnboundedReceiver<(Instant, Vec<u8>)>);

fn line(delay: Duration) -> (NearEnd, FarEnd) {
    let (sender, receiver) = unbounded_channel();
    (NearEnd(sender, delay), FarEnd(receiver))
}

impl NearEnd {
    fn put(&self, bytes: &[u8]) {
        let _ = self.0.send((Instant::now() + self.1, bytes.to_vec()));
    }
}

impl FarEnd {
    async fn take(&mut self) -> Option<Vec<u8>> {
        let (due, bytes) = self.0.recv().await?;
        sleep_until(due).await;
        Some(bytes)
    }
}

async fn accept_streams(listener: TcpListener, server: SocketAddr, delay: Duration) -> Result<()> {
    loop {
        let (client, _) = listener.accept().await?;
        let server = TcpStream::connect(server).await?;
        client.set_nodelay(true)?;
        server.set_nodelay(true)?;
        let ((up, to_client), (down, to_server)) = (client.into_split(), server.into_split());
        tokio::spawn(carry_stream(up, to_server, delay));
        tokio::spawn(carry_stream(down, to_client, delay));
    }
}

async fn carry_stream(mut from: OwnedReadHalf, mut to: OwnedWriteHalf, delay: Duration) {
    let (near, mut far) = line(delay);
    tokio::spawn(async move {
        let mut buffer = [0; BUFFER_BYTES];
        while let Ok(length @ 1..) = from.read(&mut buffer).await {
            near.put(&buffer[..length]);
        }
    });
    while let Some(bytes) = far.take().await
        && to.write_all(&bytes).await.is_ok()
    {}
}

async fn accept_datagrams(
    front: Arc<UdpSocket>,
    server: SocketAddr,
    delay: Duration,
) -> Result<()> {
    let (mut lines, mut buffer) = (BTreeMap::new(), [0; BUFFER_BYTES]);
    loop {
        let (length, client) = front.recv_from(&mut buffer).await?;
        if let Entry::Vacant(vacant) = lines.entry(client) {
            let back = Arc::new(UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).await?);
            vacant.insert(datagram_line(Arc::clone(&back), server, delay));
            let down = datagram_line(Arc::clone(&front), client, delay);
            tokio::spawn(async move {
                let mut buffer = [0; BUFFER_BYTES];
                while let Ok(length) = back.recv(&mut buffer).await {
                    down.put(&buffer[..length]);
                }
            });
        }
        lines[&client].put(&buffer[..length]);
    }
}

fn datagram_line(socket: Arc<UdpSocket>, to: SocketAddr, delay: Duration) -> NearEnd {
    let (near, mut far) = line(delay);
    tokio::spawn(async move {
        while let Some(bytes) = far.take().await {
            let _ = socket.send_to(&bytes, to).await;
        }
    });
    near
}
