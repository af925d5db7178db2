//! A port in front of a server, which can swallow a protocol or lead to another server.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use tokio::net::{TcpListener, TcpStream, UdpSocket};
use tokio::sync::watch;

/// What gets through. The rest is never answered, as behind a firewall.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Passes {
    Both,
    Tcp,
    Udp,
}

pub(crate) struct Relay {
    pub(crate) address: SocketAddr,
    target: watch::Sender<SocketAddr>,
}

impl Relay {
    pub(crate) async fn new(target: SocketAddr, passes: Passes) -> Self {
        let (listener, socket) = loop {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
            if let Ok(socket) = UdpSocket::bind(listener.local_addr().unwrap()).await {
                break (listener, socket);
            }
        };
        let address = listener.local_addr().unwrap();
        let target = watch::Sender::new(target);
        let (tcp, udp) = (passes != Passes::Udp, passes != Passes::Tcp);
        tokio::spawn(carry_tcp(listener, tcp.then(|| target.subscribe())));
        tokio::spawn(carry_udp(socket, udp.then(|| target.subscribe())));
        Self { address, target }
    }

    /// Leads new connections to another server.
    pub(crate) fn lead_to(&self, target: SocketAddr) {
        self.target.send_replace(target);
    }
}

type Target = Option<watch::Receiver<SocketAddr>>;

async fn carry_tcp(listener: TcpListener, target: Target) {
    let Some(target) = target else {
        return std::future::pending().await;
    };
    while let Ok((mut client, _)) = listener.accept().await {
        let target = *target.borrow();
        tokio::spawn(async move {
            let mut server = TcpStream::connect(target).await?;
            tokio::io::copy_bidirectional(&mut client, &mut server).await
        });
    }
}

async fn carry_udp(front: UdpSocket, target: Target) {
    let Some(target) = target else {
        return std::future::pending().await;
    };
    let (front, mut backs, mut buffer) = (Arc::new(front), BTreeMap::new(), [0; 2048]);
    while let Ok((length, client)) = front.recv_from(&mut buffer).await {
        let back = backs.entry(client).or_insert_with(|| {
            let back = std::net::UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
            back.set_nonblocking(true).unwrap();
            let back = Arc::new(UdpSocket::from_std(back).unwrap());
            tokio::spawn(carry_back(Arc::clone(&back), Arc::clone(&front), client));
            back
        });
        let target = *target.borrow();
        let _ = back.send_to(&buffer[..length], target).await;
    }
}

async fn carry_back(back: Arc<UdpSocket>, front: Arc<UdpSocket>, client: SocketAddr) {
    let mut buffer = [0; 2048];
    while let Ok(length) = back.recv(&mut buffer).await {
        let _ = front.send_to(&buffer[..length], client).await;
    }
}
