//! The figure that shows a player their own avatar while they choose it.

use glam::{Quat, Vec2, Vec3};
use parlor_scene::{Camera, Person, Scene};
use parlor_space::{Place, yaw_of};

/// Its seat, which is nobody's.
pub(super) const DUMMY: u16 = u16::MAX;
/// From a headset's eye to its feet.
const BESIDE_MENU: Vec3 = Vec3::new(1.2, -1.6, -1.5);
/// Metres from a screen's eye to it. It is small and near, so that no wall hides it.
const DISTANCE: f32 = 0.4;
/// Metres up to the tips of a rabbit's ears.
const HEIGHT: f32 = 2.1;

/// Where the menu leaves room for it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stand {
    /// At its true size, in the wearer's world.
    Beside,
    /// From one point of a screen up to another, each from -1 to 1.
    Between([Vec2; 2]),
}

#[derive(Clone, Copy)]
pub(super) struct Fitting {
    floor: Place,
    rotation: Quat,
    scale: f32,
}

impl Fitting {
    pub(super) fn new(stand: Stand, camera: &Camera) -> Self {
        let Stand::Between(ends) = stand else {
            let facing = Quat::from_rotation_y(yaw_of(camera.rotation * Vec3::NEG_Z));
            let (floor, rotation) = (
                camera.place + facing * BESIDE_MENU,
                facing * Quat::from_rotation_y(2.5),
            );
            return Self {
                floor,
                rotation,
                scale: 1.0,
            };
        };
        let ahead = camera.rotation * Vec3::NEG_Z;
        let (depth, turn) = match camera.is_orthographic() {
            true => (5.0, 0.0),
            false => (DISTANCE, 0.7 * ends[0].x),
        };
        let [floor, top] = ends
            .map(|end| camera.ray(end))
            .map(|(start, way)| start + way * depth / way.dot(ahead));
        let rotation = camera.rotation * Quat::from_rotation_y(std::f32::consts::PI - turn);
        Self {
            floor,
            rotation,
            scale: top.minus(floor).length() / HEIGHT,
        }
    }

    pub(super) fn person(&self) -> Person {
        Person {
            seat: DUMMY,
            floor: self.floor,
            ..Person::default()
        }
    }

    /// Turns and scales it, once it has its body.
    pub(super) fn pose(&self, scene: &mut Scene) {
        // They would lie over it.
        scene.labels.retain(|_| self.scale == 1.0);
        for part in (scene.instances.iter_mut())
            .filter(|it| it.skeleton.is_some() && it.place == self.floor)
        {
            (part.rotation, part.scale, part.traveller) =
                (self.rotation, Vec3::splat(self.scale), None);
        }
    }
}
