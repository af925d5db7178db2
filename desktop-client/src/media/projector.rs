//! A thread that decodes shared pictures. The server sends only a few frames ahead of it.

use super::Post;
use openh264::decoder::Decoder;
use openh264::formats::YUVSource;
use parlor_protocol::{Frame, SeatId};
use parlor_scene::Texture;
use std::collections::BTreeMap;
use std::sync::mpsc::{SyncSender, sync_channel};

/// More than a server has on their way for four pictures.
const WAITING: usize = 64;

/// The thread ends when this is dropped.
pub(super) struct Projector(SyncSender<(SeatId, Option<Frame>)>);

fn decode(decoder: &mut Decoder, frame: &Frame) -> Option<Texture> {
    let picture = decoder.decode(&frame.bytes).ok()??;
    let (width, height) = picture.dimensions();
    (width <= Frame::MAX_SIZE[0] && height <= Frame::MAX_SIZE[1]).then(|| {
        let mut texels = vec![[0; 4]; width * height];
        picture.write_rgba8(texels.as_flattened_mut());
        Texture {
            width,
            texels,
            mipmapped: false,
        }
    })
}

impl Projector {
    pub(super) fn start(post: Post) -> Self {
        let (frames, queue) = sync_channel::<(SeatId, Option<Frame>)>(WAITING);
        std::thread::spawn(move || {
            let mut decoders = BTreeMap::new();
            for (seat, frame) in queue {
                let (before, Some(frame)) = (decoders.remove(&seat), frame) else {
                    continue;
                };
                let mut decoder = before.or_else(|| frame.key.then(Decoder::new)?.ok());
                let picture = decoder.as_mut().and_then(|it| decode(it, &frame));
                decoders.extend(decoder.filter(|_| picture.is_some()).map(|it| (seat, it)));
                let _ = post.send(Box::new(move |app| {
                    app.handle_picture(seat, frame.number, picture)
                }));
            }
        });
        Self(frames)
    }

    /// With no frame, the seat's decoder is freed.
    pub(super) fn give(&self, seat: SeatId, frame: Option<Frame>) {
        let _ = self.0.try_send((seat, frame));
    }
}
