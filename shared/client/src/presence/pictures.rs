//! Shared cameras and screens: the player's own on its way out, and everyone's on its way to the scene.

use super::Media;
use super::chat::Chat;
use glam::{Affine3A, Vec2};
use parlor_play::Seat;
use parlor_protocol::{Frame, Gesture, Heed, SeatId, Showing, Splicer};
use parlor_scene::{Anchor, Handle, Print, Scene, Sheet, SheetVertex, Texture};
use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, LazyLock};

/// Frames that may be on their way to the room. A slow link then sends fewer, and queues none.
const UNTAKEN: u32 = 3;
/// Seconds after which a room that has not agreed to a picture has refused it, and after which
/// frames that it has not answered are lost.
const PATIENCE_SECONDS: f64 = 5.0;

/// A unit square with its top left corner on the origin.
static SQUARE: LazyLock<Arc<Print>> = LazyLock::new(|| {
    let corner = |uv: Vec2| SheetVertex {
        position: uv.extend(0.0),
        uv,
        colour: [255; 4],
    };
    Arc::new(Print {
        vertices: [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(corner).into(),
        indices: vec![0, 1, 2, 0, 2, 3],
    })
});

/// What a player can share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feed {
    /// Their camera.
    Camera,
    /// A screen or a window of theirs.
    Screen,
}

impl Feed {
    const fn frames_a_second(self) -> f64 {
        match self {
            Self::Camera => 15.0,
            Self::Screen => 10.0,
        }
    }
}

#[derive(Default)]
struct Picture {
    splicer: Splicer,
    /// The newest, until the scene has it.
    fresh: Option<Texture>,
    /// With its width over its height.
    shown: Option<(Handle<Texture>, f32)>,
    frames: u64,
}

#[derive(Default)]
pub(crate) struct Pictures {
    /// What the player shares, or is being asked for by the shell.
    pub(crate) feed: Option<Feed>,
    /// Whether they want it on the big screen, and not above their head.
    pub(crate) on_wall: bool,
    /// What the shell was told to capture, and whether it does.
    captured: Option<(Feed, bool)>,
    /// What the room was asked for on this link, and when, until it has agreed.
    asked: Option<(Option<Showing>, f64)>,
    /// The numbers of the last frame that was sent, and of the last that arrived.
    numbers: [u32; 2],
    needs_key: bool,
    /// Whether the shell has been asked for a frame, and has not answered.
    is_encoding: bool,
    next_capture: f64,
    all: BTreeMap<SeatId, Picture>,
    /// Those who want the big screen, the first come first.
    queue: Vec<SeatId>,
    /// Whose picture was on it in the last frame.
    on_screen: Option<SeatId>,
}

impl Pictures {
    /// A picture's sheet, whose `placement` takes a unit square with y down to the scene.
    pub(crate) fn sheet(texture: Handle<Texture>, anchor: Anchor, placement: Affine3A) -> Sheet {
        Sheet {
            anchor,
            placement,
            texture,
            print: Arc::clone(&SQUARE),
        }
    }

    pub(super) fn attend(&mut self, now: f64, seat: &mut Seat, media: &mut VecDeque<Media>) {
        if self.feed != self.captured.map(|(feed, _)| feed) {
            (self.captured, self.is_encoding, self.needs_key) =
                (self.feed.zip(Some(false)), false, true);
            media.push_back(Media::Share(self.feed));
        }
        let live = self.captured.filter(|(_, is_live)| *is_live);
        let wanted = live.map(|_| {
            if self.on_wall {
                Showing::Wall
            } else {
                Showing::Overhead
            }
        });
        let granted = seat
            .member()
            .filter(|_| seat.is_seated())
            .map(|member| member.showing);
        match (granted, self.asked) {
            (None, _) => self.asked = None,
            (Some(granted), _) if granted == wanted => self.asked = None,
            (_, Some((asked, since))) if asked == wanted => {
                self.feed.take_if(|_| now - since > PATIENCE_SECONDS);
            }
            _ => {
                self.asked = Some((wanted, now));
                seat.gesture(Gesture::Share(wanted));
            }
        }
        let Some(((feed, _), _)) = live.zip(granted.flatten()) else {
            return (self.numbers[1], self.needs_key) = (self.numbers[0], true);
        };
        // A browser may refuse a frame its stream, and the room then never answers it.
        if now > self.next_capture + PATIENCE_SECONDS {
            (self.numbers[1], self.needs_key) = (self.numbers[0], true);
        }
        // An encoder that is behind may leave a frame out, and say nothing.
        self.is_encoding &= now < self.next_capture + 1.0;
        if now >= self.next_capture
            && !self.is_encoding
            && self.numbers[0] - self.numbers[1] < UNTAKEN
        {
            self.next_capture = (self.next_capture + feed.frames_a_second().recip()).max(now);
            self.is_encoding = true;
            media.push_back(Media::Capture(std::mem::take(&mut self.needs_key)));
        }
    }

    pub(super) fn confirm(&mut self) {
        self.captured
            .iter_mut()
            .for_each(|(_, is_live)| *is_live = true);
    }

    pub(super) fn want_key(&mut self) {
        self.needs_key = true;
    }

    pub(super) fn taken(&mut self, number: u32) {
        self.numbers[1] = number.clamp(self.numbers[1], self.numbers[0]);
    }

    /// With no bytes, the shell had nothing to encode.
    pub(super) fn send(&mut self, key: bool, bytes: Vec<u8>, seat: &mut Seat) {
        let frame = Frame {
            number: self.numbers[0] + 1,
            key,
            bytes,
        };
        let is_granted = seat.member().is_some_and(|member| member.showing.is_some());
        self.is_encoding = false;
        match is_granted && !frame.bytes.is_empty() && seat.show(&frame).is_ok() {
            true => self.numbers[0] += 1,
            false => self.needs_key = true,
        }
    }

    /// Keeps a picture for each who shares one in this game.
    pub(super) fn review(&mut self, now: f64, seat: &Seat, heed: &Heed, chat: &mut Chat) {
        let game = seat
            .game()
            .filter(|_| seat.is_seated())
            .map(|game| game.name);
        let showing = |sharer: &SeatId| {
            let member = seat
                .members()
                .get(sharer)
                .filter(|it| Some(it.game.as_str()) == game);
            member?.showing.filter(|_| !heed.blocked.contains(sharer))
        };
        self.all.retain(|sharer, _| showing(sharer).is_some());
        self.queue
            .retain(|sharer| showing(sharer) == Some(Showing::Wall));
        for member in seat
            .members()
            .values()
            .filter(|it| showing(&it.seat).is_some())
        {
            self.all.entry(member.seat).or_insert_with(|| {
                chat.note(now, &member.name, "is sharing a picture");
                Picture::default()
            });
            if member.showing == Some(Showing::Wall) && !self.queue.contains(&member.seat) {
                self.queue.push(member.seat);
            }
        }
        let is_unwanted = |(sharer, _): &(&SeatId, _)| {
            !heed.pictures && seat.held().is_some_and(|(_, own)| own != **sharer)
        };
        for (_, picture) in self.all.iter_mut().filter(is_unwanted) {
            picture.shown = None;
        }
    }

    pub(super) fn hear(
        &mut self,
        sharer: SeatId,
        frame: Frame,
        seat: &mut Seat,
        media: &mut VecDeque<Media>,
    ) {
        let Some(Picture { splicer, .. }) = self.all.get_mut(&sharer) else {
            return seat.gesture(Gesture::Lost(sharer));
        };
        // A sharer who has started again counts from the start.
        if frame.key && frame.number == 1 {
            *splicer = Splicer::default();
        }
        splicer.push(frame);
        media.extend(std::iter::from_fn(|| splicer.pop()).map(|frame| Media::Watch(sharer, frame)));
    }

    pub(super) fn show(&mut self, sharer: SeatId, texture: Texture) {
        let size = [texture.width, texture.height()];
        let fits = (size.iter().zip(Frame::MAX_SIZE)).all(|(side, most)| (1..=most).contains(side));
        if let Some(picture) = self.all.get_mut(&sharer).filter(|_| fits) {
            (picture.fresh, picture.frames) = (Some(texture), picture.frames + 1);
        }
    }

    /// Gives the scene the newest pictures, and puts one on its big screen.
    pub(super) fn hang(&mut self, scene: &mut Scene) {
        for picture in self.all.values_mut() {
            if let Some(fresh) = picture.fresh.take() {
                let new = || (scene.textures.insert(Texture::default()), 1.0);
                let (texture, aspect) = picture.shown.get_or_insert_with(new);
                *aspect = fresh.width as f32 / fresh.height() as f32;
                *scene.textures.edit(texture) = fresh;
            }
        }
        self.on_screen = self
            .queue
            .first()
            .copied()
            .filter(|_| scene.big_screen.is_some());
        let shown = self
            .on_screen
            .and_then(|sharer| self.all.get(&sharer)?.shown.clone());
        if let Some(((texture, aspect), screen)) = shown.zip(scene.big_screen) {
            let half =
                Vec2::new(aspect, -1.0) * screen.half_size.y.min(screen.half_size.x / aspect);
            let corner = screen.place.minus(scene.origin) - screen.rotation * half.extend(0.0);
            let placement = Affine3A::from_scale_rotation_translation(
                (half * 2.0).extend(1.0),
                screen.rotation,
                corner,
            );
            scene
                .sheets
                .push(Self::sheet(texture, Anchor::World, placement));
        }
    }

    pub(super) fn overhead(&self, sharer: SeatId) -> Option<(Handle<Texture>, f32)> {
        self.all
            .get(&sharer)
            .filter(|_| self.on_screen != Some(sharer))?
            .shown
            .clone()
    }

    /// Each sharer's seat, with the frames of theirs that have been decoded.
    pub(super) fn counts(&self) -> impl Iterator<Item = (u16, u64)> {
        self.all
            .iter()
            .map(|(sharer, picture)| (sharer.0, picture.frames))
    }
}
