//! Binds one port number for TCP and UDP, on IPv4 and IPv6.

use anyhow::{Result, anyhow};
use socket2::{Domain, Socket, Type};
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, UdpSocket};

/// Free TCP ports to try for one whose UDP twin is free too.
const ATTEMPTS: usize = 20;
/// All QUIC players share one socket. The usual size holds only 10 ms of a thousand's inputs.
const UDP_BUFFER_BYTES: usize = 4 * 1024 * 1024;

pub(crate) fn bind(address: Option<IpAddr>, port: u16) -> Result<(TcpListener, UdpSocket)> {
    let has_ipv6 = || UdpSocket::bind((Ipv6Addr::UNSPECIFIED, 0)).is_ok();
    let address = address.unwrap_or_else(|| match has_ipv6() {
        true => Ipv6Addr::UNSPECIFIED.into(),
        false => Ipv4Addr::UNSPECIFIED.into(),
    });
    let mut attempts = if port == 0 { ATTEMPTS } else { 1 };
    loop {
        let wanted = SocketAddr::new(address, port);
        let listener =
            open(wanted, Type::STREAM).map_err(|error| explain(&error, "TCP", wanted))?;
        let listener = TcpListener::from(listener);
        let bound = listener.local_addr()?;
        attempts -= 1;
        match open(bound, Type::DGRAM) {
            Ok(socket) => return Ok((listener, socket.into())),
            Err(error) if attempts == 0 => return Err(explain(&error, "UDP", bound)),
            Err(_) => {}
        }
    }
}

fn open(address: SocketAddr, kind: Type) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(address), kind, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    // Lets a restart take the port at once. On Windows it would let two servers share one.
    socket.set_reuse_address(kind == Type::STREAM && cfg!(unix))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    if kind == Type::STREAM {
        socket.listen(1024)?;
    } else {
        // The system may grant less.
        let _ = socket.set_recv_buffer_size(UDP_BUFFER_BYTES);
        let _ = socket.set_send_buffer_size(UDP_BUFFER_BYTES);
    }
    Ok(socket)
}

fn explain(error: &io::Error, protocol: &str, address: SocketAddr) -> anyhow::Error {
    let (ip, port) = (address.ip(), address.port());
    match error.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "{protocol} port {port} is already in use; stop the program that has it, or choose another with --port"
        ),
        ErrorKind::PermissionDenied => {
            anyhow!(
                "this user may not listen on {protocol} port {port}; choose one above 1023 with --port, or on Linux allow it with `sudo setcap cap_net_bind_service=+ep` and this program's path"
            )
        }
        ErrorKind::AddrNotAvailable => anyhow!("this machine has no address {ip}; check --bind"),
        _ => anyhow!("cannot listen on {protocol} {address}: {error}"),
    }
}
