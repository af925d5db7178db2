//! One frame of the app: a display comes in, and a scene and its cameras go out.

use crate::headset::{Headset, HeadsetPilot};
use crate::hud::{self, Showing};
use crate::{AWAY_SECONDS, App, flat};
use glam::Vec2;
use parlor_play::{Portal, Rig, Viewer, Viewpoint};
use parlor_scene::{Camera, CameraWish, Colour, Scene};

/// Metres from the scene's origin at which it moves to the viewer. An `f32` is true to 15 µm there.
const ORIGIN_RANGE: f32 = 200.0;

/// What a frame is shown on.
#[derive(Clone, Copy, Debug)]
pub enum Display<'a> {
    /// A window or a page.
    Flat {
        /// Its size in points.
        size: Vec2,
        /// Pixels for each point.
        scale: f32,
    },
    /// A headset, as it is tracked for this frame.
    Headset(&'a Headset),
}

impl App {
    /// Fills `scene`, which must be the same one each time, and returns a camera for each view.
    pub fn frame(&mut self, now: f64, display: Display<'_>, scene: &mut Scene) -> Vec<Camera> {
        self.pump(now);
        // A headset that was put aside may be put on again anywhere.
        if self
            .last_frame
            .replace(now)
            .is_some_and(|last| now - last > AWAY_SECONDS)
        {
            self.recentre();
        }
        let viewer = self.read_display(display);
        self.pump(now);

        scene.begin_frame();
        let plain = self.card.as_ref().is_some_and(|card| card.is_plain);
        scene.now = now;
        scene.quality = (self.graphics).choose(now, &self.settings, self.headset.is_some(), plain);
        let playing = match &mut self.card {
            Some(card) => card.draw(scene),
            None => self.connection.seat.draw(viewer, scene),
        };
        let (seat, stand) = (&mut self.connection.seat, self.menu.avatar_stand());
        (self.presence).embody(self.camera, stand, seat, &self.settings, scene);
        let headset = self.headset.as_mut();
        let at_table = headset.and_then(|headset| headset.lay_table(scene));
        let rig = at_table.or(self.connection.seat.rig()).unwrap_or_default();
        if let Some(headset) = self.headset.as_mut().filter(|_| self.card.is_none()) {
            headset.show(&rig, &self.connection.seat, &self.settings, scene);
        }
        let mut cameras = match &self.headset {
            Some(headset) => headset.cameras(&rig),
            None => vec![self.flat.camera(&rig, scene.camera)],
        };
        for camera in cameras
            .iter_mut()
            .filter(|camera| !camera.is_orthographic())
        {
            look_through_windows(camera, scene);
        }
        self.camera = cameras.first().copied();
        let watching = self.connection.seat.is_watching();
        self.flat.targets.clone_from(&scene.targets);
        flat::offer_touch(&mut self.devices, scene, watching);
        self.follow_kit(scene.hud.kit.as_ref());
        self.menu.click_back(&self.settings, scene);
        let seat = &self.connection.seat;
        (self.hearing).attend(now, &cameras, seat, &self.settings, scene);
        self.record.count(playing, cameras.len(), &scene.hud);
        if let Some(first) = cameras.first() {
            if first
                .place
                .seen_from(scene.origin)
                .is_none_or(|way| way.length() > ORIGIN_RANGE)
            {
                scene.origin = first.place.cell_centre();
            }
            self.presence.settle(&self.connection.seat, scene);
            let is_bare = self.graphics.photo.hides_hud(now, self.menu.is_open());
            if (self.card.is_none() || scene.quality.profile) && !is_bare {
                self.overlay(display, &rig, first, playing, scene);
            }
        }
        self.hearing.conclude(&self.settings, scene);
        scene.haptics.retain_mut(|haptic| {
            *haptic = haptic.scaled(self.settings.haptics);
            haptic.strength > 0.0
        });
        cameras
    }

    fn read_display(&mut self, display: Display<'_>) -> Viewer {
        match display {
            Display::Flat { size, .. } => {
                (self.headset, self.record.hands) = (None, [None; 2]);
                self.devices.resize(size);
                self.show_menu_flat(size);
                let nowhere = self.card.is_none() && self.connection.seat.rig().is_none();
                self.flat.viewer(size, nowhere)
            }
            Display::Headset(tracked) => {
                let tracked = tracked.aimed_by(self.settings.pointing);
                let tracked = &self.show_menu_in(&tracked);
                let pilot = self.headset.get_or_insert_default();
                let news =
                    pilot.track(tracked, &mut self.connection.seat, &self.settings, self.now);
                pilot.pause(self.menu.is_open() || tracked.unfocused);
                self.record.hands = tracked.hands;
                if news.bad_pose {
                    self.notify(
                        "Tracking gave a pose that is not a number. The last good one is kept.",
                    );
                }
                if news.confirmed {
                    // With a kit, the same buttons jump and pick.
                    let is_playing = self.devices.has_kit && self.is_in_a_fight();
                    self.last_fired = self.now;
                    if !is_playing {
                        self.accept_offer();
                    }
                }
                Viewer {
                    viewpoint: Viewpoint::Headset,
                    aspect: 1.0,
                }
            }
        }
    }

    fn overlay(
        &mut self,
        display: Display<'_>,
        rig: &Rig,
        camera: &Camera,
        playing: bool,
        scene: &mut Scene,
    ) {
        if !playing {
            scene.environment = hud::waiting_sky();
        }
        scene.hud.hurt = self.hud.flash.limit(self.now, scene.hud.hurt);
        let flash = scene.hud.hurt * f32::from(!self.settings.reduced_motion);
        scene.flash = Colour::hex(0xff_1f3d) * 0.45 * flash;
        let surface = match (display, &self.headset) {
            (Display::Flat { size, scale }, _) => hud::Surface::Screen {
                size: size.max(Vec2::ONE),
                scale,
            },
            (_, pilot) => pilot
                .as_ref()
                .map(|pilot| pilot.panel(rig))
                .unwrap_or_default(),
        };
        let flies = self.connection.seat.is_watching() && scene.camera.disc().is_none();
        let hint = |pilot: &HeadsetPilot| {
            pilot.hint(&self.settings, flat::action_names(&scene.hud, flies))
        };
        let showing = Showing {
            headset_hint: self.headset.as_ref().map(hint).unwrap_or_default(),
            now: self.now,
            table: self.graphics.table(self.settings.overlay),
            playing,
            surface,
            camera,
            pointing: scene.camera.disc().is_some(),
            chasing: matches!(scene.camera, CameraWish::Chase { .. }),
            watching: self.connection.seat.is_watching(),
            devices: &self.devices,
            settings: &self.settings,
            menu: &self.menu,
            presence: &self.presence,
            mouthpiece: self.presence.mouthpiece(&self.connection.seat),
            tracking_space: self.menu.tracking_space(camera, scene.origin),
            link: self.connection.badge(),
            trouble: self.connection.trouble(),
        };
        self.hud.draw(&showing, scene);
    }
}

pub(crate) const fn portal_of(window: &parlor_scene::Window) -> Portal {
    Portal {
        place: window.passage.from,
        rotation: window.rotation,
        half_size: window.half_size,
    }
}

/// An eye can be through a portal while the head is not yet. It then sees from the far end.
fn look_through_windows(camera: &mut Camera, scene: &Scene) {
    let passed = scene.windows.iter().find(|window| {
        portal_of(window).local(camera.place).is_some_and(|local| {
            let within_rim = local.truncate().abs().cmple(window.half_size).all();
            within_rim && (-Rig::MAX_OVERREACH..0.0).contains(&local.z)
        })
    });
    if let Some(window) = passed {
        camera.carried_from = Some((camera.place, camera.rotation));
        camera.place = window.passage.carry(camera.place);
        camera.rotation = window.passage.turn * camera.rotation;
    }
}
