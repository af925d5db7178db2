//! The codecs and the microphone, beside the link, so that no voice waits for a frame.

mod microphone;
mod projector;

use crate::worlds::Sequel;
use microphone::Microphone;
use parlor_client::{App, Media};
use parlor_opus::Decoders;
use projector::Projector;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

/// The way from another thread to the app.
type Post = UnboundedSender<Sequel>;

pub(crate) struct Studio {
    pub(crate) news: UnboundedReceiver<Sequel>,
    post: Post,
    microphone: Option<Microphone>,
    decoders: Decoders,
    projector: Option<Projector>,
}

impl Studio {
    pub(crate) fn new() -> Self {
        let (post, news) = unbounded_channel();
        Self {
            news,
            post,
            microphone: None,
            decoders: Decoders::default(),
            projector: None,
        }
    }

    pub(crate) fn attend(&mut self, app: &mut App) {
        while let Some(order) = app.poll_media() {
            match order {
                Media::Microphone(name) => {
                    let before = self.microphone.take();
                    self.microphone =
                        name.map(|name| Microphone::open(name, before, self.post.clone()));
                }
                Media::Hear(seat, number, frame) => {
                    if let Some(samples) = self.decoders.decode(seat, &frame) {
                        app.handle_speech(seat, number, samples);
                    }
                }
                Media::Watch(seat, frame) => {
                    let projector = self
                        .projector
                        .get_or_insert_with(|| Projector::start(self.post.clone()));
                    projector.give(seat, Some(frame));
                }
                Media::Forget(seat) => {
                    self.decoders.forget(seat);
                    self.projector.iter().for_each(|it| it.give(seat, None));
                }
                // The venue offers none of these.
                Media::Share(_) | Media::Capture(_) | Media::Write => {}
            }
        }
    }
}
