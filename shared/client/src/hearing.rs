//! What the player hears: where from, the room's own cues, captions, and each frame's orders.

use crate::settings::Settings;
use glam::{Quat, Vec3};
use parlor_play::Seat;
use parlor_protocol::SeatId;
use parlor_scene::{
    Camera, CameraWish, Caption, Cue, Haptic, HapticEffect, Scene, Sound, Soundscape, Tone, Window,
};
use parlor_sound::{Listener, Order, Track, Volumes};
use parlor_space::Place;
use std::collections::BTreeSet;
use std::f32::consts::FRAC_PI_2;

/// A listener's reach over the radius of the floor that is shown from above.
pub(crate) const OVERHEAD_REACH: f32 = 0.45;
/// The most sounds that one frame starts, which is as many effects as play at once.
const MOST_SOUNDS: usize = 20;
const MOST_CAPTIONS: usize = 3;
const CAPTION_SECONDS: f64 = 2.5;
/// A sound that keeps less of its level than this is too far away to matter.
const FAINTEST_CAPTIONED: f32 = 0.1;

const fn chime(hertz: f32, delay: f32) -> Tone {
    Tone::sine(hertz, 0.7, 0.13).bright(4.0, 0.5).after(delay)
}

const CAME: Cue = Cue::effect(&[chime(587.3, 0.0), chime(880.0, 0.13)]).captioned("Someone comes");
const WENT: Cue = Cue::effect(&[chime(587.3, 0.0), chime(440.0, 0.13)]).captioned("Someone leaves");
const ARRIVED: Cue = Cue::effect(&[
    Tone::noise(400.0, 1.5, 0.5, 0.1).to(1800.0).swelling(0.15),
    chime(440.0, 0.1),
    chime(659.3, 0.18),
    chime(880.0, 0.26),
]);
const CUT_OFF: Cue = Cue::effect(&[
    Tone::sine(329.6, 0.3, 0.16).bright(1.0, 1.2),
    Tone::sine(220.0, 0.5, 0.16).bright(1.0, 1.2).after(0.16),
])
.captioned("The connection drops");

#[derive(Default)]
pub(crate) struct Hearing {
    listener: Listener,
    last_frame: Option<f64>,
    /// The game of the last frame, and the people in it, while the seat was held.
    company: Option<(&'static str, BTreeSet<SeatId>)>,
    captions: Vec<(f64, Caption)>,
    /// The last frame's alone, so that a shell that cannot play yet builds up no backlog.
    orders: Vec<Order>,
    wanted: Option<&'static Soundscape>,
    ordered: Option<&'static Soundscape>,
}

impl Hearing {
    /// Hears what the game has put in the scene, and captions it before the HUD is laid out.
    pub(crate) fn attend(
        &mut self,
        now: f64,
        cameras: &[Camera],
        seat: &Seat,
        settings: &Settings,
        scene: &mut Scene,
    ) {
        self.listener = listener(cameras, scene.camera).unwrap_or(self.listener);
        let had_company = self.company.is_some();
        let news = self.room_news(seat);
        scene.sounds.extend(news.map(Cue::here));
        // Going from one game to another, as through a doorway, is felt too.
        if had_company && news == Some(ARRIVED) {
            scene.haptics.push(Haptic::new(HapticEffect::Portal));
        }
        // After a pause, a game tells of all that changed meanwhile.
        let pause = self.last_frame.replace(now).map_or(0.0, |last| now - last);
        if pause > Sound::STALE_SECONDS.into() {
            scene.sounds.clear();
        }
        let from_within = cameras.iter().any(|camera| !camera.is_orthographic());
        for index in (0..scene.sounds.len()).filter(|_| from_within) {
            let sound = scene.sounds[index];
            let through = |place| shortcut(self.listener.place, place, &scene.windows);
            let place = sound.place.and_then(through);
            (scene.sounds).extend(place.map(|_| Sound { place, ..sound }));
        }
        self.captions
            .retain(|(since, _)| settings.captions && now - since < CAPTION_SECONDS);
        for sound in scene.sounds.iter().filter(|_| settings.captions) {
            self.caption(now, sound);
        }
        scene.hud.captions = self.captions.iter().map(|(_, caption)| *caption).collect();
    }

    fn room_news(&mut self, seat: &Seat) -> Option<Cue> {
        let game = seat.game().filter(|_| seat.is_seated());
        let company = game.map(|game| {
            let members = seat.members().values();
            let people = members.filter(|member| !member.bot && member.game == game.name);
            (game.name, people.map(|member| member.seat).collect())
        });
        let before = std::mem::replace(&mut self.company, company);
        let own = seat.held().map(|(_, seat)| seat);
        match (before, &self.company) {
            (None, None) => None,
            (Some(_), None) => (own.is_some() && !seat.is_seated()).then_some(CUT_OFF),
            (Some((was, known)), Some((game, people))) if was == *game => {
                // Until the player is listed here themselves, the list is still arriving.
                own.filter(|own| known.contains(own) && people.contains(own))?;
                let came = (!people.is_subset(&known)).then_some(CAME);
                came.or((!known.is_subset(people)).then_some(WENT))
            }
            _ => Some(ARRIVED),
        }
    }

    fn loudness(&self, sound: &Sound) -> f32 {
        sound.gain * (sound.place).map_or(1.0, |place| self.listener.loudness(place))
    }

    fn caption(&mut self, now: f64, sound: &Sound) {
        let caption = Caption {
            text: sound.cue.caption,
            bearing: sound.place.and_then(|place| self.listener.bearing(place)),
        };
        if !caption.text.is_empty() && self.loudness(sound) >= FAINTEST_CAPTIONED {
            // One that is heard again keeps its line, so that a fight does not shuffle them.
            match self.captions.iter_mut().find(|(_, old)| *old == caption) {
                Some((since, _)) => *since = now,
                None => {
                    let mut texts = self.captions.iter().map(|(_, old)| old.text);
                    let alike = texts.position(|text| text == caption.text);
                    let place = alike.unwrap_or(self.captions.len());
                    self.captions.insert(place, (now, caption));
                }
            }
        }
        // The same words from several sides are one line.
        let lines = self.captions.chunk_by(|(_, a), (_, b)| a.text == b.text);
        if lines.count() > MOST_CAPTIONS {
            // What happens to the player has no bearing, and outlasts what happens around them.
            let mut captions = self.captions.iter();
            let around = captions.position(|(_, caption)| caption.bearing.is_some());
            let (_, dropped) = self.captions[around.unwrap_or(0)];
            self.captions.retain(|(_, kept)| kept.text != dropped.text);
        }
    }

    /// Writes the frame's orders, once the menus have added their sounds too.
    pub(crate) fn conclude(&mut self, settings: &Settings, scene: &mut Scene) {
        if scene.sounds.len() > MOST_SOUNDS {
            let louder = |a: &Sound, b: &Sound| self.loudness(b).total_cmp(&self.loudness(a));
            scene.sounds.sort_by(louder);
            scene.sounds.truncate(MOST_SOUNDS);
        }
        let volumes = Volumes {
            master: settings.volume,
            effects: settings.effects_volume,
            ambience: settings.ambience_volume,
            music: settings.music_volume,
            mono: settings.mono,
        };
        self.orders.clear();
        self.orders.push(Order::Listen(self.listener, volumes));
        self.orders
            .extend(scene.sounds.iter().map(|sound| Order::from(*sound)));
        self.wanted = scene.soundscape;
    }

    pub(crate) fn take_orders(&mut self) -> impl Iterator<Item = Order> {
        let changed = self.wanted.map(std::ptr::from_ref) != self.ordered.map(std::ptr::from_ref);
        self.ordered = self.wanted;
        let track = changed.then(|| {
            let read = self.wanted.map(Track::new).transpose();
            let read = read.inspect_err(|fault| log::warn!("the music cannot be played: {fault}"));
            Order::Accompany(read.ok().flatten().unwrap_or_default())
        });
        track.into_iter().chain(self.orders.drain(..))
    }
}

/// Where a sound also seems to come from, if a window makes a shorter way than the straight one.
fn shortcut(ears: Place, source: Place, windows: &[Window]) -> Option<Place> {
    let through = |window: &Window| {
        let (passage, normal) = (window.passage, window.rotation * Vec3::Z);
        let to_window = passage
            .from
            .seen_from(ears)
            .filter(|way| way.dot(normal) < 0.0)?;
        let beyond = passage.turn.inverse() * source.seen_from(passage.to)?;
        // The straight line to what is seen there, bent round the rim if it misses the opening.
        let share = Some(to_window.dot(normal) / (to_window + beyond).dot(normal));
        let crossing =
            (to_window + beyond) * share.filter(|_| beyond.dot(normal) < 0.0)? - to_window;
        let rim = window.half_size.extend(0.0);
        let crossing = window.rotation * (window.rotation.inverse() * crossing).clamp(-rim, rim);
        let length = (to_window + crossing).length() + beyond.distance(crossing);
        Some((to_window + crossing).normalize_or_zero() * length)
    };
    let direct = source.seen_from(ears).map_or(f32::INFINITY, Vec3::length);
    let ways = windows
        .iter()
        .filter_map(through)
        .filter(|way| way.length() < direct);
    let shortest = ways.min_by(|a, b| a.length().total_cmp(&b.length()));
    shortest.map(|way| ears + way)
}

/// Between the eyes. A camera with no perspective is nowhere in particular, so then it is a little
/// above the middle of the picture.
fn listener(cameras: &[Camera], wish: CameraWish) -> Option<Listener> {
    let first = cameras.first()?;
    let floor = match wish {
        CameraWish::Orthographic {
            centre, half_size, ..
        } => Some((centre, half_size.length())),
        _ => wish.disc(),
    };
    if let Some((centre, radius)) = floor.filter(|_| first.is_orthographic()) {
        let right = first.rotation * Vec3::X;
        let yaw = parlor_space::yaw_of(Vec3::Y.cross(right));
        return Some(Listener {
            place: centre + Vec3::Y * radius * OVERHEAD_REACH / 2.0,
            rotation: Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-FRAC_PI_2),
            reach: radius * OVERHEAD_REACH,
        });
    }
    // One eye can be through a portal before the other.
    let beside = |place: Place| {
        place
            .seen_from(first.place)
            .filter(|way| way.length() < 0.2)
    };
    let second = cameras
        .get(1)
        .and_then(|second| Some((second, beside(second.place)?)));
    let (second, way) = second.unwrap_or((first, Vec3::ZERO));
    Some(Listener {
        place: first.place + way / 2.0,
        rotation: first.rotation.lerp(second.rotation, 0.5),
        reach: Listener::HUMAN_REACH,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shots_from_every_side_share_a_line_and_crowd_no_other_caption_out() {
        let mut hearing = Hearing::default();
        let mut hear = |text, side| {
            let sound = Cue::effect(&[]).captioned(text).at(Place::at(side));
            hearing.caption(0.0, &sound);
            Vec::from_iter(hearing.captions.iter().map(|(_, caption)| caption.text)).join(" ")
        };
        hear("shot", Vec3::X);
        hear("portal", Vec3::X);
        hear("shot", Vec3::NEG_X);
        hear("shot", Vec3::Z);
        assert_eq!(hear("bell", Vec3::X), "shot shot shot portal bell");
        assert_eq!(hear("cheer", Vec3::X), "portal bell cheer");
    }

    #[test]
    fn a_sound_comes_through_a_window_when_that_way_is_the_shorter() {
        // Two metres ahead. Whoever walks in comes out 100 m away, heading along -X.
        let windows = [Window {
            passage: parlor_space::Passage {
                from: Place::at(Vec3::NEG_Z * 2.0),
                to: Place::at(Vec3::X * 100.0),
                turn: Quat::from_rotation_y(FRAC_PI_2),
            },
            rotation: Quat::IDENTITY,
            half_size: glam::Vec2::ONE,
            colour: parlor_scene::Colour::WHITE,
        }];
        let at = |x, z| Vec3::new(x, 0.0, z);
        let round_the_rim = at(1.0, -2.0).normalize() * (5f32.sqrt() + 5.0);
        let heard = |ears, source| shortcut(Place::at(ears), Place::at(source), &windows);
        for (source, seeming) in [
            (at(97.0, 0.0), at(0.0, -5.0)),
            (at(97.0, -5.0), round_the_rim),
        ] {
            let way = heard(Vec3::ZERO, source).unwrap().minus(Place::ORIGIN);
            assert!(way.distance(seeming) < 1e-3, "{source} is heard at {way}");
        }
        // Behind the exit, behind the window, and nearer without it.
        assert_eq!(heard(Vec3::ZERO, at(103.0, 0.0)), None);
        assert_eq!(heard(at(0.0, -3.0), at(97.0, 0.0)), None);
        assert_eq!(heard(Vec3::ZERO, at(4.0, 0.0)), None);
    }
}
