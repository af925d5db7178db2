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

#[cfg(test)]
mod tests {
    use super::*;
    use openh264::{encoder::Encoder, formats::YUVBuffer};

    #[test]
    fn a_frame_of_1280_by_720_becomes_a_picture_and_a_larger_one_does_not() {
        for [width, height] in [[1280, 720], [1282, 720], [1280, 722], [3840, 2160]] {
            let mut encoder = Encoder::new().unwrap();
            let bytes = encoder
                .encode(&YUVBuffer::new(width, height))
                .unwrap()
                .to_vec();
            let (number, key) = (1, true);
            let picture = decode(&mut Decoder::new().unwrap(), &Frame { number, key, bytes });
            let size = picture.map(|it| [it.width, it.height()]);
            assert_eq!(size, Some([width, height]).filter(|it| *it == [1280, 720]));
        }
    }
}
