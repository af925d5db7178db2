//! The company within the app: what a shell gives it and takes from it.

use super::{Listening, Media, Mouthpiece, Talking};
use crate::devices::{Action, Device};
use crate::{AWAY_SECONDS, App};
use parlor_avatar::Emote;
use parlor_play::Seat;
use parlor_protocol::{Gesture, Line, ModelId, SeatId};
use parlor_scene::Texture;
use parlor_sound::{Order, Speech};
use serde_json::{Value, json};

impl super::Presence {
    pub(crate) fn mouthpiece(&self, seat: &Seat) -> Mouthpiece {
        (self.microphone).state(seat.member().is_some_and(|member| member.muted))
    }

    /// Says a line, or makes the emote that it names after a slash.
    pub(crate) fn say(text: &str, seat: &mut Seat) -> Result<(), &'static str> {
        let named = text.trim().strip_prefix('/').unwrap_or_default();
        let emote = Emote::ALL
            .iter()
            .position(|it| it.name().eq_ignore_ascii_case(named));
        seat.gesture(emote.map_or_else(
            || Gesture::Say(Line::new(text)),
            |emote| Gesture::Emote(emote as u8),
        ));
        seat.is_seated()
            .then_some(())
            .ok_or("That was not sent. Try again once the room is reached.")
    }

    pub(crate) fn uploaded(&mut self, model: ModelId) {
        self.wardrobe.forget(model);
    }
}

impl App {
    pub(crate) fn attend_company(&mut self, idle: f64) {
        let microphone = &mut self.presence.microphone;
        if self.devices.take_press(Action::Talk) {
            microphone.is_wanted = !microphone.is_wanted || self.settings.talking == Talking::Push;
        }
        let is_cupped = self
            .headset
            .as_ref()
            .is_some_and(|pilot| pilot.is_hand_at_mouth());
        microphone.is_pushed = self.devices.is_held(Action::Talk) || is_cupped;
        if self.devices.take_press(Action::Chat) {
            match self.venue.writes
                && self.devices.last_used == Device::Desk
                && self.headset.is_none()
            {
                true => self.presence.media.push_back(Media::Write),
                false => self.open_chat(),
            }
        }
        // A picture is for the room in which it was begun.
        let is_over = self.connection.trouble().is_some_and(|it| it.is_final);
        let seat = &mut self.connection.seat;
        (self.presence.pictures.feed).take_if(|_| is_over || seat.held().is_none());
        (self.presence).attend(self.now, seat, &self.settings, idle < AWAY_SECONDS);
        let lacking = self.presence.wardrobe.lacking.take();
        if lacking.is_some() && lacking == self.settings.upload.parse().ok() {
            self.settings.upload.clear();
            self.notify(
                "This server does not have your avatar. Choose its file again, under Avatar.",
            );
        }
    }

    /// The next thing for the shell to do with its devices and codecs.
    pub fn poll_media(&mut self) -> Option<Media> {
        self.presence.media.pop_front()
    }

    /// Whether there is a room to speak and write in, which a test card lacks.
    pub fn has_company(&self) -> bool {
        self.card.is_none()
    }

    /// Whether the player has turned the microphone on.
    pub fn is_microphone_on(&self) -> bool {
        self.presence.microphone.is_wanted
    }

    /// Turns it on or off.
    pub fn set_microphone(&mut self, on: bool) {
        self.presence.microphone.is_wanted = on;
    }

    /// Takes the names of all microphones once one is open, or why it is not, or is no longer.
    pub fn handle_microphone(&mut self, outcome: Result<Vec<String>, String>) {
        match outcome {
            Ok(devices) => self.presence.microphone.confirm(devices),
            Err(cause) => {
                self.set_microphone(false);
                self.complain(format!("No microphone: {cause}"));
            }
        }
    }

    /// Takes each 20 ms of the microphone as Opus, with its [level](Speech::level).
    pub fn speak(&mut self, level: u8, frame: Vec<u8>) {
        let (presence, seat) = (&mut self.presence, &mut self.connection.seat);
        let voice = presence.microphone.pass(level, frame, &self.settings);
        if let Some((voice, member)) = voice.zip(seat.member().filter(|member| !member.muted)) {
            presence.voices.note(self.now, member.seat, &voice);
            seat.speak(voice);
        }
    }

    /// Takes the samples of a [`Media::Hear`].
    pub fn handle_speech(&mut self, speaker: SeatId, number: u16, samples: Vec<i16>) {
        let (presence, volume) = (&mut self.presence, self.settings.voices_volume);
        let place = presence
            .voices
            .places
            .iter()
            .find(|(seat, _)| *seat == speaker.0);
        let speech = Speech {
            speaker: speaker.0,
            number,
            samples,
            gain: volume * volume * presence.regard(speaker).gain(),
            place: place.map(|(_, place)| *place),
            carries: presence.is_overhead || self.settings.listening == Listening::Party,
        };
        presence.voices.play(speech);
    }

    /// What others have said, for the mixer. It does not wait for a frame.
    pub fn take_speech(&mut self) -> impl Iterator<Item = Order> {
        self.presence.voices.waiting.drain(..).map(Order::Speak)
    }

    /// Takes what came of a [`Media::Watch`] with this number. With no picture, the decoder needs a key frame.
    pub fn handle_picture(&mut self, sharer: SeatId, number: u32, picture: Option<Texture>) {
        let gesture = picture
            .as_ref()
            .map_or(Gesture::Lost(sharer), |_| Gesture::Watched(sharer, number));
        self.connection.seat.gesture(gesture);
        picture
            .into_iter()
            .for_each(|it| self.presence.pictures.show(sharer, it));
    }

    /// Notes that what a [`Media::Share`] asked for is being captured.
    pub fn begin_sharing(&mut self) {
        self.presence.pictures.confirm();
    }

    /// Notes that it is not, or is no longer, and perhaps why.
    pub fn end_sharing(&mut self, cause: Option<String>) {
        self.presence.pictures.feed = None;
        cause
            .into_iter()
            .for_each(|cause| self.complain(format!("Nothing is shared: {cause}")));
    }

    /// Answers a [`Media::Capture`]: with no bytes, if there is nothing to be had yet.
    pub fn share_frame(&mut self, key: bool, bytes: Vec<u8>) {
        (self.presence.pictures).send(key, bytes, &mut self.connection.seat);
    }

    /// Shows the player their own picture.
    pub fn preview(&mut self, picture: Texture) {
        if let Some((_, own)) = self.connection.seat.held() {
            self.presence.pictures.show(own, picture);
        }
    }

    /// Says a line of chat, and whether it could be sent.
    pub fn say(&mut self, text: &str) -> bool {
        let sent = super::Presence::say(text, &mut self.connection.seat);
        sent.inspect_err(|cause| self.notify(*cause)).is_ok()
    }

    /// Tells the player, whether or not a menu hides the HUD.
    pub(crate) fn complain(&mut self, text: String) {
        let text = crate::menu::sentence(&text);
        if self.is_menu_open() {
            self.tell_menu(text.clone());
        }
        self.notify(text);
    }

    pub(crate) fn report_company(&self) -> Value {
        let (presence, seat) = (&self.presence, &self.connection.seat);
        let members = || seat.members().values();
        let is_worn = |look: parlor_protocol::Look| {
            look.model
                .and_then(|it| presence.wardrobe.costume(it))
                .is_some()
        };
        json!({
            "microphone": format!("{:?}", presence.mouthpiece(seat)).to_lowercase(),
            "speaking": Value::from_iter(members().filter(|it| presence.is_speaking(it.seat)).map(|it| it.seat.0)),
            "heard": presence.voices.heard,
            "lines": presence.chat.entries.iter().filter(|it| it.said.is_some()).count(),
            "pictures": Value::from_iter(presence.pictures.counts().map(|(seat, frames)| json!({"seat": seat, "frames": frames}))),
            "uploads": Value::from_iter(members().filter(|it| is_worn(it.look)).map(|it| it.seat.0)),
        })
    }
}
