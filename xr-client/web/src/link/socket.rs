//! The link over a WebSocket.

use super::{Link, Outlet, receive_frames, route};
use crate::browser::{Result, listen};
use futures_channel::mpsc;
use js_sys::Promise;
use parlor_protocol::framing::{PLAY_PATH, socket_frames};
use parlor_protocol::{Lane, Packet, Transport};
use web_sys::{BinaryType, Event, WebSocket};

/// Unsent bytes above which inputs are dropped, since they would arrive stale: a second's worth.
const STALE_BYTES: u32 = 4096;

struct Socket(WebSocket);

impl Outlet for Socket {
    fn send(&self, packet: &Packet) {
        let stale = packet.lane == Lane::Latest && self.0.buffered_amount() > STALE_BYTES;
        if !stale && self.0.ready_state() == WebSocket::OPEN {
            socket_frames(packet).for_each(|frame| drop(self.0.send_with_u8_array(&frame)));
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = self.0.close();
    }
}

pub(super) async fn open() -> Result<Link> {
    let url = route(PLAY_PATH)?;
    url.set_protocol(&url.protocol().replace("http", "ws"));
    let socket = Socket(WebSocket::new(&url.href())?);
    socket.0.set_binary_type(BinaryType::Arraybuffer);
    let settled = Promise::new(&mut |opened, failed| {
        socket.0.set_onopen(Some(&opened));
        socket.0.set_onerror(Some(&failed));
    });
    // A browser keeps the reason from the page.
    settled.await.map_err(|_| "the connection was refused")?;

    let (arrivals, inbox) = mpsc::unbounded();
    receive_frames(&socket.0, arrivals.clone());
    listen(&socket.0, "close", move |_: Event| {
        let _ = arrivals.unbounded_send(Err("the connection was closed".into()));
    });
    Ok(Link {
        transport: Transport::WebSocket,
        outlet: Box::new(socket),
        inbox,
    })
}
