//! Playing on a screen: actions and sticks become controls, and the game's wish becomes a camera.

mod assist;
mod chase;
mod feet;

use crate::devices::{Action, Device, Devices, Scheme};
use crate::settings::Settings;
use assist::Assist;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use parlor_play::{Controls, Rig, Seat, Viewer, Viewpoint, Walk, level};
use parlor_protocol::{Buttons, Tracking};
use parlor_scene::{Camera, CameraWish, Frustum, Hud, Scene, Target};
use parlor_space::{Place, Pose, yaw_of};

/// Radians for each pixel of mouse movement.
const MOUSE_TURN: f32 = 0.0024;
/// Radians a second at full tilt, sideways and upwards.
const STICK_TURN: Vec2 = Vec2::new(3.2, 1.8);
const KEY_TURN: f32 = 2.4;
/// Radians up or down: just short of where the view would flip.
const MAX_PITCH: f32 = 1.45;
/// Tangents of half the view: the least width, and the height at 16:9 (98° by 66°).
const MIN_HALF_WIDTH: f32 = 0.62;
const HALF_HEIGHT: f32 = 0.65;
/// The share of that which a chasing camera sees. A longer lens shows a line more truly.
const CHASE_LENS: f32 = 0.78;
/// Metres above the floor that a player aims along when seen from outside.
const OVERVIEW_AIM_HEIGHT: f32 = 1.1;
/// Radians above the level that a screen looks down on a tabletop from.
const TABLETOP_ELEVATION: f32 = 1.1;

/// What the first and the second action do, or nothing for one that the game lacks.
pub(crate) fn action_names(hud: &Hud, watching: bool) -> [&'static str; 2] {
    match watching {
        true => ["up", "down"],
        false => [hud.primary_action, hud.secondary_action],
    }
}

/// Gives the touch screen the controls that suit what is shown.
pub(crate) fn offer_touch(devices: &mut Devices, scene: &Scene, watching: bool) {
    let scheme = match scene.camera {
        CameraWish::FirstPerson { .. } => Scheme::FirstPerson,
        CameraWish::Orthographic { .. } => Scheme::TwinStick,
        _ => Scheme::Pointing,
    };
    let names = action_names(&scene.hud, watching && scheme != Scheme::Pointing);
    devices
        .touches
        .offer(scheme, names.map(|name| !name.is_empty()));
}

pub(crate) struct FlatPilot {
    /// What the last frame offered to aim at.
    pub(crate) targets: Vec<Target>,
    first_person: bool,
    pitch: f32,
    chase: chase::Chase,
    feet: feet::Feet,
    screen: Vec2,
    /// What was last drawn, which is what the player is steering by.
    shown: Option<(CameraWish, Camera)>,
}

impl FlatPilot {
    /// Two thumbs play best from above.
    pub(crate) fn new(touch: bool) -> Self {
        Self {
            targets: Vec::new(),
            first_person: !touch,
            pitch: 0.0,
            chase: chase::Chase::default(),
            feet: feet::Feet::default(),
            screen: Vec2::ONE,
            shown: None,
        }
    }

    pub(crate) fn toggle_view(&mut self) {
        (self.first_person, self.pitch) = (!self.first_person, 0.0);
    }

    /// Whether the mouse turns the view.
    pub(crate) fn is_turning(&self) -> bool {
        matches!(
            self.shown,
            Some((CameraWish::FirstPerson { .. } | CameraWish::Chase { .. }, _))
        )
    }

    pub(crate) fn is_pointing(&self) -> bool {
        self.shown.is_some_and(|(wish, _)| wish.disc().is_some())
    }

    /// A player who is `nowhere` has no eyes to see through.
    pub(crate) fn viewer(&mut self, size: Vec2, nowhere: bool) -> Viewer {
        self.screen = size.max(Vec2::ONE);
        Viewer {
            viewpoint: if self.first_person && !nowhere {
                Viewpoint::FirstPerson
            } else {
                Viewpoint::Overview
            },
            aspect: self.screen.x / self.screen.y,
        }
    }

    pub(crate) fn steer(
        &mut self,
        seat: &mut Seat,
        devices: &mut Devices,
        settings: &Settings,
        seconds: f32,
    ) {
        // A mouse needs no help.
        let help = settings.aim_assist * f32::from(devices.last_used != Device::Desk);
        if devices.take_press(Action::ToggleView) {
            self.toggle_view();
        }
        let mouse = devices.take_mouse_look();
        let mut target = Vec2::ZERO;
        let (walk, aim_height) = match self.shown {
            Some((
                CameraWish::Follow { centre, radius, .. } | CameraWish::Tabletop { centre, radius },
                camera,
            )) => {
                target = self.target(devices, centre, radius, &camera);
                // It walks a watcher's free camera too, unless it is a mouse that only lies there.
                let meant = devices.pointer.is_none() || devices.is_held(Action::Primary);
                (Walk::Across(target / radius * f32::from(meant)), 0.0)
            }
            Some((CameraWish::Orthographic { yaw, .. }, camera)) => (
                self.steer_from_outside(seat, devices, yaw, &camera, help),
                OVERVIEW_AIM_HEIGHT,
            ),
            Some((CameraWish::FirstPerson { eye_height }, _)) => {
                let (seconds, tilt) = (seconds.min(0.5), devices.look_stick());
                let upright = Vec2::new(1.0, if settings.invert_look { -1.0 } else { 1.0 });
                let curve = libm::powf(tilt.length(), settings.response_curve - 1.0);
                let speed = STICK_TURN * upright * settings.stick_sensitivity;
                let assist = seat.rig().map(|rig| {
                    let eye = rig.locate(Vec3::Y * eye_height);
                    Assist::find(&self.targets, eye, rig.yaw, Some(self.pitch), help)
                });
                let effort = tilt.length().max(devices.walk_stick().length());
                let look = assist.unwrap_or_default().steady(
                    tilt * curve * speed * seconds,
                    effort,
                    seconds,
                ) + devices.look_keys() * KEY_TURN * seconds
                    + mouse
                        * Vec2::new(1.0, -1.0)
                        * upright
                        * MOUSE_TURN
                        * settings.mouse_sensitivity;
                seat.turn(-look.x);
                self.pitch = (self.pitch + look.y).clamp(-MAX_PITCH, MAX_PITCH);
                (
                    Walk::Ahead(devices.walk_stick() * Vec2::new(1.0, -1.0)),
                    eye_height,
                )
            }
            Some((CameraWish::Chase { .. }, _)) => {
                self.chase.steer(seat, devices, settings, (mouse, seconds));
                (Walk::default(), OVERVIEW_AIM_HEIGHT)
            }
            _ => return,
        };
        let aim = Pose::new(Vec3::Y * aim_height, Quat::from_rotation_x(self.pitch));
        let buttons = |active: &mut dyn FnMut(Action) -> bool| {
            let primary = Buttons::PRIMARY.when(active(Action::Primary));
            primary.with(Buttons::SECONDARY.when(active(Action::Secondary)))
        };
        // First with every press, so that one which has already ended still counts.
        let pressed = buttons(&mut |action| devices.take_press(action));
        let held = buttons(&mut |action| devices.is_held(action));
        let feet = self.feet.steer(seat, devices);
        for buttons in [pressed.with(feet[0]), held.with(feet[1])] {
            seat.hold(Controls {
                walk,
                buttons,
                aim,
                target,
                tracking: Tracking {
                    pitch: self.pitch,
                    ..Tracking::default()
                },
                pull: self.chase.pull,
                interrupted: devices.is_interrupted(),
                ..Controls::default()
            });
        }
    }

    /// Where the line of sight through a point of the screen is `height` above `origin`.
    fn pointed(&self, point: Vec2, camera: &Camera, origin: Place, height: f32) -> Option<Vec3> {
        let (start, way) = camera.ray((point / self.screen - 0.5) * Vec2::new(2.0, -2.0));
        let start = start.seen_from(origin)?;
        Some(start + way * (height - start.y) / way.y)
    }

    /// The floor under the mouse or a finger. Keys and sticks point from the screen's middle.
    fn target(&self, devices: &mut Devices, centre: Place, radius: f32, camera: &Camera) -> Vec2 {
        let arrows = devices.look_keys();
        let stick = (devices.walk_stick() + devices.look_stick() + arrows).clamp_length_max(1.0);
        if stick != Vec2::ZERO {
            // Letting go must not send the player off to a mouse that lies forgotten.
            devices.pointer = None;
            return stick * Vec2::new(1.0, -1.0) * radius * 0.5;
        }
        let point = devices.touches.point().or(devices.pointer);
        let pointed = point.and_then(|point| self.pointed(point, camera, centre, 0.0));
        pointed.unwrap_or_default().xz()
    }

    /// Sticks follow the screen's directions. The player faces their aim, or else their way.
    fn steer_from_outside(
        &self,
        seat: &mut Seat,
        devices: &Devices,
        camera_yaw: f32,
        camera: &Camera,
        help: f32,
    ) -> Walk {
        let in_world =
            |stick: Vec2| Quat::from_rotation_y(camera_yaw) * level(stick * Vec2::new(1.0, -1.0));
        let arrows = devices.look_keys();
        let walk = in_world((devices.walk_stick() + arrows).clamp_length_max(1.0));
        let pointed = devices.pointer.zip(seat.rig()).and_then(|(pointer, rig)| {
            self.pointed(pointer, camera, rig.origin, OVERVIEW_AIM_HEIGHT)
        });
        let facings = [
            in_world(devices.look_stick()),
            pointed.unwrap_or_default(),
            walk,
        ];
        if let Some(facing) = facings
            .into_iter()
            .find(|facing| facing.xz().length() > 0.05)
        {
            let yaw = yaw_of(facing);
            let aiming = seat.rig().filter(|_| devices.look_stick() != Vec2::ZERO);
            let assist = aiming.map(|rig| Assist::find(&self.targets, rig.origin, yaw, None, help));
            seat.face(yaw - assist.unwrap_or_default().bend());
        }
        Walk::Across(walk.xz())
    }

    pub(crate) fn camera(&mut self, rig: &Rig, wish: CameraWish) -> Camera {
        let aspect = self.screen.x / self.screen.y;
        let up = HALF_HEIGHT.max(MIN_HALF_WIDTH / aspect);
        let seeing = |(place, rotation), up: f32| Camera {
            carried_from: None,
            place,
            rotation,
            projection: Frustum {
                left: -up * aspect,
                right: up * aspect,
                down: -up,
                up,
            }
            .projection(),
        };
        let camera = match wish {
            CameraWish::FirstPerson { eye_height } => {
                let rotation = rig.rotation() * Quat::from_rotation_x(self.pitch);
                seeing((rig.locate(Vec3::Y * eye_height), rotation), up)
            }
            CameraWish::Chase {
                focus,
                yaw,
                distance,
                elevation,
            } => seeing(
                self.chase.pose(focus, yaw, [distance, elevation]),
                up * CHASE_LENS,
            ),
            CameraWish::Orthographic {
                centre,
                half_size,
                yaw,
                elevation,
            } => {
                let rotation = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-elevation);
                Camera::framing(centre, half_size, rotation, aspect)
            }
            CameraWish::Follow {
                centre,
                radius,
                elevation,
            } => Camera::following(centre, radius, elevation, aspect),
            CameraWish::Tabletop { centre, radius } => {
                Camera::following(centre, radius, TABLETOP_ELEVATION, aspect)
            }
            _ => return self.camera(rig, CameraWish::default()),
        };
        self.shown = Some((wish, camera));
        camera
    }
}
