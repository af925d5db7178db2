//! A local room in a Web Worker: the page's end of the link, and the worker's.

use super::{Link, Outlet, receive_frames};
use crate::browser::{Error, Result, listen, now, sleep};
use futures_channel::mpsc;
use futures_util::future::{Either, select};
use futures_util::{FutureExt, StreamExt};
use js_sys::{Math, Uint8Array};
use parlor_play::Solo;
use parlor_protocol::framing::socket_frames;
use parlor_protocol::{Packet, Transport};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, Worker, WorkerOptions, WorkerType};

struct Room(Worker);

impl Outlet for Room {
    fn send(&self, packet: &Packet) {
        messages(packet).for_each(|message| drop(self.0.post_message(&message)));
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        self.0.terminate();
    }
}

fn messages(packet: &Packet) -> impl Iterator<Item = Uint8Array> {
    socket_frames(packet).map(|frame| Uint8Array::from(&frame[..]))
}

/// The worker is handed the compiled module, so that it needs no server.
pub(super) fn open(script: &str) -> Result<Link> {
    let options = WorkerOptions::new();
    options.set_type(WorkerType::Module);
    let room = Room(Worker::new_with_options(script, &options)?);
    room.0.post_message(&wasm_bindgen::module())?;
    let (arrivals, inbox) = mpsc::unbounded();
    receive_frames(&room.0, arrivals.clone());
    listen(&room.0, "error", move |event: JsValue| {
        let _ = arrivals.unbounded_send(Err(Error::from(event)));
    });
    Ok(Link {
        transport: Transport::Local,
        outlet: Box::new(room),
        inbox,
    })
}

/// Runs in the worker, until the page ends it.
pub(crate) async fn serve() {
    let page: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let (arrivals, mut inbox) = mpsc::unbounded();
    receive_frames(&page, arrivals);
    let seed = (Math::random() * f64::from(u32::MAX)) as u64;
    let mut solo = Solo::new(parlor_catalogue::catalogue(), seed);
    let mut tick = sleep(0.0).boxed_local();
    loop {
        match select(inbox.next(), &mut tick).await {
            Either::Left((Some(Ok(packet)), _)) => solo.handle_packet(&packet),
            Either::Left(_) => return,
            Either::Right(_) => tick = sleep(solo.advance(now())).boxed_local(),
        }
        while let Some(packet) = solo.poll_packet() {
            messages(&packet).for_each(|message| drop(page.post_message(&message)));
        }
        // The worker is already away from the page's frames.
        while let Some(job) = solo.poll_job() {
            solo.handle_reply(job.run());
        }
    }
}
