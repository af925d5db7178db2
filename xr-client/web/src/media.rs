//! The way to the page's script for microphone, camera and codecs, and the way back.

use crate::browser::{call, field};
use crate::shell::Shell;
use glam::Vec2;
use js_sys::{Function, Uint8Array};
use parlor_client::{App, Feed, Lettering, Media};
use parlor_protocol::SeatId;
use parlor_scene::Texture;
use parlor_sound::Speech;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

thread_local!(static STUDIO: RefCell<JsValue> = const { RefCell::new(JsValue::UNDEFINED) });

fn studio(method: &str, arguments: &[JsValue]) -> Option<JsValue> {
    call(&STUDIO.with_borrow(JsValue::clone), method, arguments)
}

fn texture(width: usize, bytes: &[u8]) -> Texture {
    Texture {
        width,
        texels: bytes.as_chunks().0.to_vec(),
        mipmapped: false,
    }
}

fn brush(text: &str, height: f32) -> Option<(Texture, Vec2, f32)> {
    let drawn = studio("brush", &[text.into(), height.into()])?;
    let number = |name: &str| field(&drawn, name).as_f64().map(|it| it as f32);
    let picture = texture(
        number("width")? as usize,
        &Uint8Array::new(&field(&drawn, "bytes")).to_vec(),
    );
    Some((
        picture,
        Vec2::new(number("left")?, number("top")?),
        number("advance")?,
    ))
}

/// `open` is given a [`Sink`], and returns the script's `Studio`.
pub(crate) fn connect(shell: &Shell, open: &Function) {
    let opened = open
        .call1(&JsValue::NULL, &Sink(shell.clone()).into())
        .unwrap_or_default();
    let offers = |feed: &Feed| field(&field(&opened, "feeds"), &format!("{feed:?}")).is_truthy();
    let feeds = [Feed::Camera, Feed::Screen]
        .into_iter()
        .filter(offers)
        .collect();
    STUDIO.set(opened);
    shell.with(|game, _| {
        (game.app.venue.feeds, game.app.venue.writes) = (feeds, true);
        game.app.set_lettering(Lettering::Brush(brush));
    });
}

pub(crate) fn attend(app: &mut App) {
    let bytes = |bytes: &[u8]| JsValue::from(Uint8Array::from(bytes));
    while let Some(order) = app.poll_media() {
        let arguments = match order {
            Media::Microphone(name) => vec!["listen".into(), name.into()],
            Media::Hear(seat, number, frame) => {
                vec!["hear".into(), seat.0.into(), number.into(), bytes(&frame)]
            }
            Media::Watch(seat, frame) => vec![
                "watch".into(),
                seat.0.into(),
                frame.number.into(),
                frame.key.into(),
                bytes(&frame.bytes),
            ],
            Media::Forget(seat) => vec!["forget".into(), seat.0.into()],
            Media::Share(feed) => vec!["share".into(), feed.map(|feed| format!("{feed:?}")).into()],
            Media::Capture(key) => vec!["capture".into(), key.into()],
            Media::Write => vec!["write".into()],
        };
        studio("order", &arguments);
    }
}

/// What the page's script tells the game. It must not be called from within a call to that script.
#[wasm_bindgen]
pub struct Sink(Shell);

impl Sink {
    fn tell<T>(&self, news: impl FnOnce(&mut App) -> T) -> T {
        self.0.with(|game, _| news(&mut game.app))
    }
}

#[wasm_bindgen]
impl Sink {
    /// A microphone is open, and these are all that there are.
    pub fn listening(&self, devices: Vec<String>) {
        self.tell(|app| app.handle_microphone(Ok(devices)));
    }

    /// It is not, or is no longer.
    pub fn deaf(&self, cause: String) {
        self.tell(|app| app.handle_microphone(Err(cause)));
    }

    /// The microphone's next frame, as samples and as Opus.
    pub fn speak(&self, samples: &[f32], frame: Vec<u8>) {
        self.tell(|app| app.speak(Speech::level(samples), frame));
    }

    /// A decoded frame of speech.
    pub fn heard(&self, seat: u16, number: u16, samples: &[f32]) {
        let samples = samples
            .iter()
            .take(Speech::FRAME)
            .map(|it| (it * 32767.0) as i16);
        self.tell(|app| app.handle_speech(SeatId(seat), number, samples.collect()));
    }

    /// A decoded picture, or with no bytes a failure to decode it.
    pub fn seen(&self, seat: u16, number: u32, width: usize, bytes: &[u8]) {
        let picture = (!bytes.is_empty()).then(|| texture(width, bytes));
        self.tell(|app| app.handle_picture(SeatId(seat), number, picture));
    }

    /// What was asked for is being captured.
    pub fn sharing(&self) {
        self.tell(App::begin_sharing);
    }

    /// It is not, or is no longer.
    pub fn unshared(&self, cause: Option<String>) {
        self.tell(|app| app.end_sharing(cause));
    }

    /// The picture that is being encoded.
    pub fn preview(&self, width: usize, bytes: &[u8]) {
        self.tell(|app| app.preview(texture(width, bytes)));
    }

    /// Its frame.
    pub fn encoded(&self, key: bool, bytes: Vec<u8>) {
        self.tell(|app| app.share_frame(key, bytes));
    }

    /// A line of chat. Returns whether it could be sent.
    pub fn say(&self, text: &str) -> bool {
        self.tell(|app| app.say(text))
    }

    /// Something that this browser cannot do.
    pub fn lacks(&self, text: String) {
        self.tell(|app| app.notify(text));
    }
}
