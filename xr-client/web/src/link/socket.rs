//! The link over a WebSocket.

use super::{Link, Outlet, receive_frames};
use crate::browser::{Result, listen};
use futures_channel::mpsc;
use js_sys::Promise;
use parlor_protocol::framing::socket_frames;
use parlor_protocol::{Lane, Packet, Pass, Referral, Transport};
use std::cell::RefCell;
use std::collections::VecDeque;
use web_sys::{BinaryType, Event, Url, WebSocket};

/// Unsent bytes above which inputs are dropped, since they would arrive stale: a second's worth,
/// behind all of a picture that can be there.
const STALE_BYTES: u32 = 16 * 1024;
/// Unsent bytes above which a picture's next piece waits, so that inputs and speech go ahead of it.
const BULK_BYTES: u32 = 8 * 1024;

/// With the pieces of bulk messages that wait. An input goes with every tick, and takes them along.
struct Socket(WebSocket, RefCell<VecDeque<Vec<u8>>>);

impl Outlet for Socket {
    fn send(&self, packet: &Packet) {
        let (Self(socket, bulk), true) = (self, self.0.ready_state() == WebSocket::OPEN) else {
            return;
        };
        let mut bulk = bulk.borrow_mut();
        match packet.lane {
            Lane::Bulk => bulk.extend(socket_frames(packet)),
            Lane::Latest if socket.buffered_amount() > STALE_BYTES => {}
            _ => socket_frames(packet).for_each(|frame| drop(socket.send_with_u8_array(&frame))),
        }
        while let Some(piece) = bulk.pop_front_if(|_| socket.buffered_amount() < BULK_BYTES) {
            let _ = socket.send_with_u8_array(&piece);
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = self.0.close();
    }
}

pub(super) async fn open(url: &Url, referral: Option<&Referral>) -> Result<Link> {
    let url = url.href().replacen("http", "ws", 1);
    let socket = Socket(WebSocket::new(&url)?, RefCell::default());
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
    if let Some(pass) = referral.and_then(|referral| referral.pass.clone()) {
        socket.send(&(&Pass(pass)).into());
    }
    Ok(Link {
        transport: Transport::WebSocket,
        outlet: Box::new(socket),
        inbox,
    })
}
