//! Aiming from behind something, and winding up a stroke, on a screen.

use crate::devices::{Action, Devices};
use crate::settings::Settings;
use glam::{Quat, Vec2, Vec3};
use parlor_play::Seat;
use parlor_space::Place;

/// Radians for each pixel of a mouse, and for each point of a finger.
const MOUSE_TURN: f32 = 0.0016;
const FINGER_TURN: f32 = 0.004;
/// Radians a second: of the look stick at full tilt, and of the fine aim on the walking controls.
const STICK_TURN: f32 = 1.9;
const FINE_TURN: f32 = 0.22;
/// Seconds after which a held key turns as fast as a stick. A tap stays fine.
const KEY_RAMP: f32 = 1.2;
/// The share of full power for each pixel or point that is pulled back, and each second of a stick.
const POINTER_PULL: f32 = 1.0 / 420.0;
const STICK_PULL: f32 = 0.6;
/// Radians by which the camera looks above its focus, which leaves the picture to what lies ahead.
const LOOK_AHEAD: f32 = 0.26;

#[derive(Default)]
pub(super) struct Chase {
    /// How far the stroke has been pulled back by hand, since the first action was pressed.
    pub(super) pull: f32,
    /// Radians above the game's elevation.
    rise: f32,
    /// Doublings of the game's distance.
    zoom: f32,
    finger: Option<Vec2>,
    keys_held: f32,
}

impl Chase {
    /// While the first action is held the aim stands still, and pulling back sets the power.
    pub(super) fn steer(
        &mut self,
        seat: &mut Seat,
        devices: &Devices,
        settings: &Settings,
        (mouse, seconds): (Vec2, f32),
    ) {
        let (seconds, point) = (seconds.min(0.1), devices.touches.point());
        let dragged = std::mem::replace(&mut self.finger, point).zip(point);
        let dragged = dragged.map_or(Vec2::ZERO, |(from, to)| to - from);
        let (tilt, keys, walk) = (
            devices.look_stick(),
            devices.look_keys(),
            devices.walk_stick(),
        );
        if devices.is_held(Action::Primary) {
            let sticks = (tilt + keys + walk).y.clamp(-1.0, 1.0);
            self.pull += (mouse.y + dragged.y) * POINTER_PULL - sticks * STICK_PULL * seconds;
            return;
        }
        self.pull = 0.0;
        self.keys_held = (self.keys_held + seconds) * f32::from(keys != Vec2::ZERO);
        let pace = FINE_TURN + STICK_TURN * (self.keys_held / KEY_RAMP).min(1.0).powi(2);
        let stick = tilt * tilt.length_squared() * STICK_TURN * settings.stick_sensitivity;
        let look = (stick + keys * pace + Vec2::X * walk.x * FINE_TURN) * seconds
            + (mouse * MOUSE_TURN * settings.mouse_sensitivity + dragged * FINGER_TURN)
                * Vec2::new(1.0, -1.0);
        seat.turn(-look.x);
        let upward = if settings.invert_look {
            -look.y
        } else {
            look.y
        };
        self.rise = (self.rise - upward).clamp(-0.3, 0.8);
        self.zoom = (self.zoom - walk.y * seconds * 1.5).clamp(-1.0, 1.5);
    }

    /// Where the camera is, and how it is turned.
    pub(super) fn pose(
        &self,
        focus: Place,
        yaw: f32,
        [distance, elevation]: [f32; 2],
    ) -> (Place, Quat) {
        let elevation = (elevation + self.rise).clamp(0.08, 1.5);
        let turned = |down: f32| Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-down);
        let back = turned(elevation) * Vec3::Z * distance * libm::exp2f(self.zoom);
        (focus + back, turned(elevation - LOOK_AHEAD))
    }
}
