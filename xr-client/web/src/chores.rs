//! Web Workers for the chores of a game's view: the page's end, and each worker's. They start with
//! the first chore.

use crate::browser::{Result, listen, window};
use js_sys::{Array, Uint8Array};
use parlor_scene::{Chore, Scene};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent, Worker, WorkerOptions, WorkerType};

/// Each has an instance of the module, and a headset has few cores to spare.
const MOST_WORKERS: f64 = 3.0;

struct Hand {
    worker: Worker,
    /// What it has been given, in order. Once it has failed there is nothing.
    queue: Rc<RefCell<Option<VecDeque<Chore>>>>,
}

pub(crate) struct Crew {
    /// Until the workers have been started.
    script: Option<String>,
    hands: Vec<Hand>,
}

impl Crew {
    pub(crate) const fn new(script: String) -> Self {
        Self {
            script: Some(script),
            hands: Vec::new(),
        }
    }

    pub(crate) fn take(&mut self, scene: &mut Scene) {
        if scene.chores.is_empty() {
            return;
        }
        if let Some(script) = self.script.take() {
            let spare = window().navigator().hardware_concurrency() - 2.0;
            let count = spare.clamp(1.0, MOST_WORKERS) as usize;
            self.hands = (0..count)
                .filter_map(|_| Hand::start(&script).ok())
                .collect();
        }
        self.hands.retain(|hand| hand.queue.borrow().is_some());
        if self.hands.is_empty() {
            // A page that may have no workers does the work itself, a little at a time.
            let chore = scene.chores.remove(0);
            let output = work(chore.game, &chore.input);
            return chore.finish(output);
        }
        for chore in scene.chores.drain(..) {
            let load = |hand: &&Hand| hand.queue.borrow().as_ref().map(VecDeque::len);
            if let Some(hand) = self.hands.iter().min_by_key(load) {
                hand.give(chore);
            }
        }
    }
}

impl Hand {
    fn start(script: &str) -> Result<Self> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        // The script tells by this that it is not a room.
        options.set_name("chores");
        let worker = Worker::new_with_options(script, &options)?;
        worker.post_message(&wasm_bindgen::module())?;
        let queue = Rc::new(RefCell::new(Some(VecDeque::<Chore>::new())));
        let (answered, failed) = (Rc::clone(&queue), Rc::clone(&queue));
        listen(&worker, "message", move |event: MessageEvent| {
            if let Some(chore) = answered.borrow_mut().as_mut().and_then(VecDeque::pop_front) {
                chore.finish(event.data().unchecked_into::<Uint8Array>().to_vec());
            }
        });
        listen(&worker, "error", move |_: JsValue| {
            log::warn!("a worker has failed, so its chores go to the others or to the page");
            failed.take();
        });
        Ok(Self { worker, queue })
    }

    fn give(&self, mut chore: Chore) {
        let input = Uint8Array::from(&std::mem::take(&mut chore.input)[..]);
        let message = Array::of2(&chore.game.into(), &input);
        let moved = Array::of1(&input.buffer());
        if self
            .worker
            .post_message_with_transfer(&message, &moved)
            .is_ok()
            && let Some(queue) = self.queue.borrow_mut().as_mut()
        {
            queue.push_back(chore);
        }
    }
}

impl Drop for Hand {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

fn work(game: &str, input: &[u8]) -> Vec<u8> {
    parlor_client::work(&parlor_catalogue::catalogue(), game, input)
}

/// Runs in a worker.
pub(crate) fn serve() {
    let page: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    listen(&page.clone(), "message", move |event: MessageEvent| {
        let message: Array = event.data().unchecked_into();
        let game = message.get(0).as_string().unwrap_or_default();
        let input = message.get(1).unchecked_into::<Uint8Array>().to_vec();
        let output = Uint8Array::from(&work(&game, &input)[..]);
        let _ = page.post_message_with_transfer(&output, &Array::of1(&output.buffer()));
    });
}
