//! Puts the company into a frame: bodies for the game's people, and their pictures.

use super::fitting::{DUMMY, Fitting, Stand};
use super::{Presence, look};
use crate::settings::Settings;
use glam::Vec3;
use parlor_avatar::{CLOTHES, Manner, NAMES};
use parlor_play::Seat;
use parlor_protocol::{Look, RoomCode, SeatId};
use parlor_scene::{Camera, CameraWish, Cue, Person, Scene, Tone};
use parlor_space::Place;

/// Metres between two heads at which the other fades, and at which they vanish.
const PERSONAL_SPACE: [f32; 2] = [0.7, 0.4];
const MESSAGE: Cue = Cue::effect(&[
    Tone::sine(987.8, 0.12, 0.07),
    Tone::sine(1318.5, 0.2, 0.06).after(0.07),
])
.captioned("A message");

impl Presence {
    /// `viewer` is the last frame's first camera. With a `stand`, the player is shown their own avatar.
    pub(crate) fn embody(
        &mut self,
        viewer: Option<Camera>,
        stand: Option<Stand>,
        seat: &mut Seat,
        settings: &Settings,
        scene: &mut Scene,
    ) {
        let own = seat.held().map(|(_, own)| own);
        self.is_overhead = !matches!(scene.camera, CameraWish::FirstPerson { .. });
        let is_blocked = |seat: u16| self.regard(SeatId(seat)).blocked;
        scene
            .labels
            .retain(|label| !label.seat.is_some_and(is_blocked));
        scene.people.retain(|person| !is_blocked(person.seat));
        let eyes = scene
            .people
            .iter()
            .find(|it| it.from_within)
            .map(Person::eyes);
        if let Some(eyes) = eyes.filter(|_| settings.personal_space) {
            keep_apart(eyes, scene);
        }
        let is_at_table = matches!(stand, Some(Stand::Beside)) && scene.camera.disc().is_some();
        let fitting = stand.zip(viewer).filter(|_| !is_at_table);
        let fitting = fitting.map(|(stand, viewer)| Fitting::new(stand, &viewer));
        scene.people.extend(fitting.map(|it| it.person()));

        // On a table the camera is in another space than the game.
        let viewer = viewer.filter(|it| !it.is_orthographic() && scene.camera.disc().is_none());
        let beside = || {
            scene
                .camera
                .disc()
                .map(|(centre, _)| centre)
                .or(seat.rig().map(|rig| rig.origin))
        };
        let eye = eyes
            .or(viewer.map(|it| it.place))
            .or_else(beside)
            .unwrap_or_default();
        let ahead = viewer.map_or(Vec3::ZERO, |it| it.rotation * Vec3::NEG_Z);
        let wearer = |person: u16| own.filter(|_| person == DUMMY).unwrap_or(SeatId(person));
        let look_of = |seat: &Seat, who: SeatId| match Some(who) == own {
            true => look(settings),
            false => seat
                .members()
                .get(&who)
                .map_or(Look::default(), |it| it.look),
        };
        let is_served = seat.held().is_some_and(|(code, _)| code != RoomCode::LOCAL);
        let wanted = scene
            .people
            .iter()
            .filter(|_| is_served)
            .filter_map(|person| {
                let model = seat.members().get(&wearer(person.seat))?.look.model?;
                Some((person.eyes().seen_from(eye)?.length(), model))
            });
        self.wardrobe.tend(wanted.collect(), seat, scene);
        let manner = |person: u16| {
            let (who, now) = (wearer(person), self.now);
            let look = look_of(seat, who);
            let by_seat = |choice: u8, count: usize| match (choice, person) {
                (0, DUMMY) => (usize::from(who.0) % count) as u8 + 1,
                _ => choice,
            };
            Manner {
                figure: by_seat(look.figure, NAMES.len()),
                colours: [by_seat(look.colours[0], CLOTHES.len()), look.colours[1]],
                upload: look
                    .model
                    .and_then(|model| self.wardrobe.costume(model))
                    .cloned(),
                mouth: self.voices.level(who, now).unwrap_or_default(),
                emote: self
                    .emotes
                    .get(&who)
                    .map(|(emote, since)| (*emote, (now - since) as f32)),
            }
        };
        self.crowd.draw((eye, ahead), manner, scene);
        fitting.inspect(|it| it.pose(scene));
        let writer = self.chat.unheard.take();
        scene
            .sounds
            .extend(writer.filter(|it| Some(*it) != own).map(|_| MESSAGE.here()));
    }

    /// Call it once the scene is where it is seen.
    pub(crate) fn settle(&mut self, seat: &Seat, scene: &mut Scene) {
        self.pictures.hang(scene);
        let places = &mut self.voices.places;
        places.clear();
        places.extend(
            scene
                .people
                .iter()
                .map(|person| (person.seat, person.eyes())),
        );
        places.extend(
            scene
                .labels
                .iter()
                .filter_map(|label| Some((label.seat?, label.place))),
        );
        // Those whom the game does not show.
        if !self.voices.is_idle(self.now) && scene.camera.disc().is_none() {
            let rigs = seat.shown_rigs().into_iter();
            (self.voices.places)
                .extend(rigs.map(|(seat, rig)| (seat.0, rig.origin + Vec3::Y * 1.5)));
        }
    }
}

fn keep_apart(eyes: Place, scene: &mut Scene) {
    let mut near = Vec::new();
    scene.people.retain_mut(|person| {
        let distance = person.eyes().seen_from(eyes).map_or(f32::MAX, Vec3::length);
        if !person.from_within && distance < PERSONAL_SPACE[0] {
            near.push(person.seat);
            *person = person.clone().faded();
        }
        person.from_within || distance > PERSONAL_SPACE[1]
    });
    scene
        .labels
        .retain(|label| label.seat.is_none_or(|seat| !near.contains(&seat)));
}
