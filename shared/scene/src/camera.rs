//! The points of view that a scene is drawn from.

use glam::camera::rh::proj::directx;
use glam::{BVec3, Mat4, Quat, Vec2, Vec3};
use parlor_space::Place;

/// The edges of a view as signed tangents, in its own frame. Headsets' are not symmetric.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    /// Negative when the edge is left of straight ahead.
    pub left: f32,
    /// The right edge.
    pub right: f32,
    /// Negative when the edge is below straight ahead.
    pub down: f32,
    /// The top edge.
    pub up: f32,
}

impl Frustum {
    /// Metres to the near plane: a hand can come this close to an eye.
    pub const NEAR: f32 = 0.05;
    /// Metres to the far plane.
    pub const FAR: f32 = 1000.0;

    /// Its projection, with depth from 0 to 1.
    pub fn projection(self) -> Mat4 {
        let [left, right, down, up] =
            [self.left, self.right, self.down, self.up].map(|tangent| tangent * Self::NEAR);
        directx::frustum(left, right, down, up, Self::NEAR, Self::FAR)
    }
}

/// One eye, or a flat screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it is.
    pub place: Place,
    /// It looks along its -Z.
    pub rotation: Quat,
    /// From its own frame to clip space, with depth from 0 to 1.
    pub projection: Mat4,
    /// Its place and rotation before a window took it to the far end. Panels are seen from there.
    pub carried_from: Option<(Place, Quat)>,
}

impl Camera {
    /// An orthographic camera that shows all of the box about `centre`, whatever the aspect.
    pub fn framing(centre: Place, half_size: Vec3, rotation: Quat, aspect: f32) -> Self {
        let corner = |bits: u8| {
            let low = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            (rotation.inverse() * Vec3::select(low, -half_size, half_size)).abs()
        };
        let reach = (0..8).map(corner).fold(Vec3::ZERO, Vec3::max);
        let half_height = reach.y.max(reach.x / aspect);
        let half = Vec2::new(half_height * aspect, half_height);
        // Far enough back that the ground at the top and bottom of a tall screen is not clipped.
        let distance = reach.z + 2.0 * half_height;
        Self {
            place: centre + rotation * Vec3::Z * distance,
            rotation,
            projection: directx::orthographic(
                -half.x,
                half.x,
                -half.y,
                half.y,
                0.0,
                4.0 * distance,
            ),
            carried_from: None,
        }
    }

    /// An orthographic camera whose corners see the floor at `radius` from `centre`.
    pub fn following(centre: Place, radius: f32, elevation: f32, aspect: f32) -> Self {
        let corner = Vec3::new(aspect * libm::sinf(elevation), 0.0, 1.0).normalize() * radius;
        Self::framing(centre, corner, Quat::from_rotation_x(-elevation), aspect)
    }

    /// Whether things keep their size with distance.
    pub fn is_orthographic(&self) -> bool {
        self.projection.w_axis.w != 0.0
    }

    /// The line of sight through a point of the view, from -1 to 1 with y up: its start and way.
    pub fn ray(&self, point: Vec2) -> (Place, Vec3) {
        let inverse = self.projection.inverse();
        let [near, far] = [0.0, 0.5].map(|depth| inverse.project_point3(point.extend(depth)));
        let way = self.rotation * (far - near).normalize();
        (self.place + self.rotation * near, way)
    }
}

/// How a game would like to be looked at. A headset keeps its own eyes, whatever the wish.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CameraWish {
    /// From the player's eyes.
    FirstPerson {
        /// Metres above the rig's origin.
        eye_height: f32,
    },
    /// From behind something that is aimed by turning the rig. The player does not walk. Holding
    /// the first action winds up a stroke, and the aim stands still meanwhile.
    Chase {
        /// What is followed.
        focus: Place,
        /// The way that the camera faces.
        yaw: f32,
        /// Metres from the focus, which the player can change.
        distance: f32,
        /// Radians above the level that it looks down from, which they can change too.
        elevation: f32,
    },
    /// A fixed view that frames a box.
    Orthographic {
        /// The box's middle.
        centre: Place,
        /// Half its size.
        half_size: Vec3,
        /// The way that the camera faces.
        yaw: f32,
        /// Radians above the level that it looks down from.
        elevation: f32,
    },
    /// From above, with -Z up the screen. The player steers by pointing at the floor.
    Follow {
        /// The place on the floor in the middle of the screen, which aim points are measured from.
        centre: Place,
        /// Metres over the floor to the screen's corners, whatever its aspect. More zooms out.
        radius: f32,
        /// Radians above the level that it looks down from.
        elevation: f32,
    },
    /// As a model on a round table in front of a headset's wearer, with -Z away from them. They
    /// steer by pointing at it. The game draws in its own metres, and nothing beyond the radius.
    Tabletop {
        /// The place on the floor in the middle of the table, which aim points are measured from.
        centre: Place,
        /// Metres over the floor to the table's edge, which sets the model's scale.
        radius: f32,
    },
}

impl CameraWish {
    /// The centre and radius of the floor that is shown, if the player steers by pointing at it.
    pub const fn disc(self) -> Option<(Place, f32)> {
        match self {
            Self::Follow { centre, radius, .. } | Self::Tabletop { centre, radius } => {
                Some((centre, radius))
            }
            Self::FirstPerson { .. } | Self::Chase { .. } | Self::Orthographic { .. } => None,
        }
    }
}

impl Default for CameraWish {
    fn default() -> Self {
        Self::FirstPerson { eye_height: 1.6 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_following_camera_has_its_corners_at_the_radius_at_any_aspect() {
        for aspect in [0.2, 0.5, 1.0, 1.78, 5.0] {
            let camera = Camera::following(Place::ORIGIN, 4.0, 1.1, aspect);
            for corner in [Vec2::ONE, Vec2::NEG_ONE] {
                let (start, way) = camera.ray(corner);
                let start = start.minus(Place::ORIGIN);
                let floor = start - way * (start.y / way.y);
                assert!(start.y > 0.0 && (floor.length() - 4.0).abs() < 1e-3);
            }
        }
    }

    #[test]
    fn a_framed_box_just_fits_at_any_aspect() {
        let half = Vec3::new(14.0, 1.5, 10.0);
        for aspect in [0.2, 0.46, 1.0, 1.78, 5.0] {
            let camera = Camera::framing(Place::ORIGIN, half, Quat::from_rotation_x(-0.92), aspect);
            let mut widest = 0.0f32;
            for vertex in crate::shapes::block(half, 0.0).vertices {
                let way = Place::at(vertex.position).minus(camera.place);
                let clip = (camera.projection).project_point3(camera.rotation.inverse() * way);
                assert!((0.0..1.0).contains(&clip.z));
                widest = widest.max(clip.truncate().abs().max_element());
            }
            assert!((widest - 1.0).abs() < 1e-3, "{widest} at {aspect}");
        }
    }
}
