//! A local room in a Web Worker: the page's end of the link, and the worker's.

use super::{Link, Outlet, receive_frames};
use crate::browser::{Error, Result, listen, now, sleep};
use crate::worlds::Database;
use futures_channel::mpsc;
use futures_util::future::{Either, select};
use futures_util::{FutureExt, StreamExt, stream};
use js_sys::{Math, Uint8Array};
use parlor_play::{Served, Solo};
use parlor_protocol::framing::socket_frames;
use parlor_protocol::{Packet, Transport};
use parlor_worlds::Session;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent, Worker, WorkerOptions, WorkerType};

/// The most seconds that a change to a world waits to be saved, since a page can be closed at any time.
const SAVE_SECONDS: f64 = 0.25;
/// Seconds that a worker has for its last saves.
const CLOSING_SECONDS: f64 = 30.0;
/// What the page says to the worker besides packets.
const SAVE: &str = "save";
const CLOSE: &str = "close";

struct Room(Worker);

impl Outlet for Room {
    fn send(&self, packet: &Packet) {
        messages(packet).for_each(|message| drop(self.0.post_message(&message)));
    }

    fn save_now(&self) {
        let _ = self.0.post_message(&SAVE.into());
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        let worker = self.0.clone();
        let _ = worker.post_message(&CLOSE.into());
        spawn_local(async move {
            sleep(CLOSING_SECONDS).await;
            worker.terminate();
        });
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

enum Input {
    Packet(Result<Packet>),
    Order(String),
    Served(Served),
}

/// Runs in the worker, until the page closes the room and its saves are written.
pub(crate) async fn serve() {
    let page: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let ((arrivals, packets), (inputs, others)) = (mpsc::unbounded(), mpsc::unbounded());
    let (errands, mut queue) = mpsc::unbounded();
    receive_frames(&page, arrivals);
    let orders = inputs.clone();
    listen(&page, "message", move |event: MessageEvent| {
        if let Some(order) = event.data().as_string() {
            let _ = orders.unbounded_send(Input::Order(order));
        }
    });
    let worker = page.clone();
    spawn_local(async move {
        let mut session = Session::new(Database::default(), None);
        while let Some(errand) = queue.next().await {
            let _ = inputs.unbounded_send(Input::Served(session.serve(errand).await));
        }
        worker.close();
    });
    let mut inbox = stream::select(packets.map(Input::Packet), others);
    let seed = (Math::random() * f64::from(u32::MAX)) as u64;
    let mut solo =
        Solo::new(parlor_catalogue::catalogue(), seed).keeping_worlds(Some(SAVE_SECONDS));
    let (mut tick, mut open) = (sleep(0.0).boxed_local(), true);
    while open {
        match select(inbox.next(), &mut tick).await {
            Either::Left((Some(Input::Packet(Ok(packet))), _)) => solo.handle_packet(&packet),
            Either::Left((Some(Input::Served(served)), _)) => solo.handle_served(served),
            Either::Left((Some(Input::Order(order)), _)) if order == SAVE => solo.save_now(),
            Either::Left(_) => {
                open = false;
                solo.close();
            }
            Either::Right(_) => tick = sleep(solo.advance(now())).boxed_local(),
        }
        while let Some(errand) = solo.poll_world_errand() {
            let _ = errands.unbounded_send(errand);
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
