//! Threads for the chores of a game's view. They start with the first chore.

use parlor_scene::{Chore, Scene};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;

/// More would outrun what the frames can upload.
const MOST_THREADS: usize = 4;

#[derive(Default)]
pub(crate) struct Crew(Option<Sender<Chore>>);

impl Crew {
    pub(crate) fn take(&mut self, scene: &mut Scene) {
        for chore in scene.chores.drain(..) {
            // With no thread to be had, the frame does the work.
            if let Err(unsent) = self.0.get_or_insert_with(start).send(chore) {
                carry_out(unsent.0);
            }
        }
    }
}

/// One core is left to the frames. The threads end with the sender.
fn start() -> Sender<Chore> {
    let (sender, receiver) = channel();
    let receiver = Arc::new(Mutex::new(receiver));
    let cores = thread::available_parallelism().map_or(1, usize::from);
    for _ in 0..(cores - 1).clamp(1, MOST_THREADS) {
        let receiver = Arc::clone(&receiver);
        let next = move || receiver.lock().ok()?.recv().ok();
        let work = move || std::iter::from_fn(next).for_each(carry_out);
        if let Err(error) = thread::Builder::new().name("chores".into()).spawn(work) {
            log::warn!("no thread for chores: {error}");
        }
    }
    sender
}

fn carry_out(chore: Chore) {
    if chore.is_wanted() {
        let output = parlor_client::work(&parlor_catalogue::catalogue(), chore.game, &chore.input);
        chore.finish(output);
    }
}
