//! The company in a room: their bodies, voices, words and pictures, and the player's own.
//!
//! Codecs and devices belong to the shell, which is told what to do with them as [`Media`].

mod bodies;
mod chat;
mod fitting;
mod microphone;
mod pictures;
mod regard;
mod voices;
mod wardrobe;
mod wiring;

pub(crate) use fitting::Stand;
pub(crate) use microphone::Mouthpiece;
pub use microphone::Talking;
pub use pictures::Feed;
pub(crate) use pictures::Pictures;
pub(crate) use regard::Regard;
pub use voices::Listening;
pub use wardrobe::work;

use crate::settings::Settings;
use parlor_avatar::{Crowd, Emote};
use parlor_play::{Seat, Tidings};
use parlor_protocol::{Earshot, Frame, Gesture, Gossip, Heed, Look, SeatId};
use parlor_scene::{Handle, Texture};
use std::collections::{BTreeMap, VecDeque};

/// Seconds between looks at the settings and the list of members.
const REVIEW_SECONDS: f64 = 0.1;
/// Orders that wait for a shell that takes none.
const MAX_MEDIA: usize = 256;

/// What the shell is to do with its devices and codecs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Media {
    /// Open the microphone with this name, or the usual one if there is none such, for
    /// [`App::handle_microphone`](crate::App::handle_microphone). With no name, close it.
    Microphone(Option<String>),
    /// Decode a seat's frame of Opus with this number, for [`App::handle_speech`](crate::App::handle_speech).
    Hear(SeatId, u16, Vec<u8>),
    /// Decode a seat's frame of H.264, for [`App::handle_picture`](crate::App::handle_picture).
    Watch(SeatId, Frame),
    /// Free a seat's decoders.
    Forget(SeatId),
    /// Start to capture this, or stop. A failure or an end goes to [`App::end_sharing`](crate::App::end_sharing).
    Share(Option<Feed>),
    /// Encode what is captured now, as a key frame or not, for [`App::share_frame`](crate::App::share_frame).
    Capture(bool),
    /// Take a line of chat in the shell's own text field, for [`App::say`](crate::App::say).
    Write,
}

/// What goes with a player's name.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Aside<'a> {
    pub(crate) is_speaking: bool,
    pub(crate) bubble: Option<&'a str>,
    /// With its width over its height.
    pub(crate) picture: Option<(Handle<Texture>, f32)>,
}

#[derive(Default)]
pub(crate) struct Presence {
    pub(crate) chat: chat::Chat,
    pub(crate) microphone: microphone::Microphone,
    pub(crate) pictures: pictures::Pictures,
    voices: voices::Voices,
    wardrobe: wardrobe::Wardrobe,
    crowd: Crowd,
    /// With when each began.
    emotes: BTreeMap<SeatId, (Emote, f64)>,
    /// For those who are not regarded as everyone is.
    regards: BTreeMap<SeatId, Regard>,
    /// What the room has been told on this link.
    told: Option<(Look, Heed)>,
    /// Whether the game is seen from outside, where nobody is out of earshot.
    is_overhead: bool,
    next_review: f64,
    media: VecDeque<Media>,
    now: f64,
}

fn look(settings: &Settings) -> Look {
    Look {
        figure: settings.avatar.0,
        colours: [settings.clothes.0, settings.skin.0],
        model: settings.upload.parse().ok(),
    }
}

impl Presence {
    /// Takes the room's news, and tells it the player's. `is_shown` is whether frames are being drawn.
    fn attend(&mut self, now: f64, seat: &mut Seat, settings: &Settings, is_shown: bool) {
        self.now = now;
        while let Some(tidings) = seat.poll_tidings() {
            self.hear(tidings, seat, settings);
        }
        if seat.held().is_none() {
            self.chat.entries.clear();
            self.emotes.clear();
        }
        self.told.take_if(|_| !seat.is_seated());
        if now >= self.next_review {
            self.next_review = now + REVIEW_SECONDS;
            self.review(seat, settings, is_shown);
        }
        self.microphone.follow(settings, &mut self.media);
        self.pictures.attend(now, seat, &mut self.media);
        self.media
            .drain(..self.media.len().saturating_sub(MAX_MEDIA));
    }

    fn hear(&mut self, tidings: Tidings, seat: &mut Seat, settings: &Settings) {
        let now = self.now;
        // The room forgets what it was told of a seat that is given up, whoever takes it next.
        if matches!(tidings, Tidings::Came(_) | Tidings::Went(_)) {
            (self.told, self.next_review) = (None, now);
        }
        // Until it has been told again, it sends all.
        let regard = |who: SeatId| {
            seat.members()
                .get(&who)
                .map_or(Regard::USUAL, |it| Regard::of(it, settings))
        };
        match tidings {
            Tidings::Gossip(Gossip::Said(who, ..)) if regard(who).blocked => {}
            Tidings::Came(member) => self.chat.note(now, &member.name, "has come"),
            Tidings::Went(member) => {
                self.chat.note(now, &member.name, "has left");
                self.chat.forget(member.seat);
                self.voices.forget(member.seat);
                self.media.push_back(Media::Forget(member.seat));
            }
            Tidings::Gossip(Gossip::Said(speaker, name, line)) => {
                self.chat.add(now, speaker, &name, &line)
            }
            Tidings::Gossip(Gossip::Emoted(who, number)) => {
                let emote = Emote::ALL.get(usize::from(number));
                self.emotes.extend(emote.map(|emote| (who, (*emote, now))));
            }
            Tidings::Gossip(Gossip::KeyWanted) => self.pictures.want_key(),
            Tidings::Gossip(Gossip::Taken(number)) => self.pictures.taken(number),
            Tidings::Voice(speaker, voice) => {
                self.voices.hear(now, speaker, voice, &mut self.media)
            }
            Tidings::Frame(sharer, frame) => {
                self.pictures.hear(sharer, frame, seat, &mut self.media)
            }
            Tidings::Model(model, bytes) => self.wardrobe.receive(now, model, bytes),
            _ => {}
        }
    }

    fn review(&mut self, seat: &mut Seat, settings: &Settings, is_shown: bool) {
        let now = self.now;
        self.emotes
            .retain(|_, (_, since)| now - *since < Emote::SECONDS.into());
        let members = seat
            .members()
            .values()
            .filter(|_| !settings.people.is_empty());
        let regards = members.map(|member| (member.seat, Regard::of(member, settings)));
        self.regards = regards
            .filter(|(_, regard)| *regard != Regard::USUAL)
            .collect();
        let those = |test: fn(&Regard) -> bool| {
            Vec::from_iter(
                self.regards
                    .iter()
                    .filter(|(_, it)| test(it))
                    .map(|(seat, _)| *seat),
            )
        };
        let heed = Heed {
            earshot: match settings.listening {
                _ if settings.voices_volume == 0.0 => Earshot::Nobody,
                Listening::Party => Earshot::Party,
                Listening::Nearby if self.is_overhead || seat.is_watching() => Earshot::Stage,
                Listening::Nearby => Earshot::Near,
            },
            pictures: settings.pictures && is_shown,
            muted: those(|it| it.gain() == 0.0),
            blocked: those(|it| it.blocked),
        };
        self.chat.strike(&heed.blocked);
        self.pictures.review(now, seat, &heed, &mut self.chat);
        let (look, told) = (look(settings), self.told.take());
        if told.as_ref().is_none_or(|told| told.0 != look) {
            seat.gesture(Gesture::Dress(look));
        }
        if told.is_none_or(|told| told.1 != heed) {
            seat.gesture(Gesture::Heed(heed.clone()));
        }
        self.told = seat.is_seated().then_some((look, heed));
    }

    fn regard(&self, seat: SeatId) -> Regard {
        self.regards.get(&seat).copied().unwrap_or(Regard::USUAL)
    }

    pub(crate) fn is_speaking(&self, seat: SeatId) -> bool {
        self.voices.level(seat, self.now).is_some()
    }

    pub(crate) fn aside(&self, seat: SeatId) -> Aside<'_> {
        Aside {
            is_speaking: self.is_speaking(seat),
            bubble: self.chat.bubble(seat, self.now),
            picture: self.pictures.overhead(seat),
        }
    }
}
