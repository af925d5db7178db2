//! A game as a model on a table in front of a headset's wearer.
//!
//! The scene is moved into a room of its own, whose origin is the floor where the wearer stood when
//! the table was set, with the table towards -Z. So the game scrolls, and the wearer never does.

mod furniture;

pub(crate) use furniture::Furniture;

use crate::hearing::OVERHEAD_REACH;
use crate::hud::Surface;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use parlor_scene::{Light, Scene};
use parlor_sound::Listener;
use parlor_space::{Place, Pose};

/// Metres from the table's middle to its edge.
const RADIUS: f32 = 0.6;
/// From the eyes to the table's middle, for someone who sits as for someone who stands.
const OFFSET: Vec3 = Vec3::new(0.0, -0.5, -0.88);
/// The least metres from the floor to the table's middle.
const LOWEST: f32 = 0.3;
/// Radians that it leans towards the wearer, as a drawing board does, to spare their neck.
const TILT: f32 = 0.38;
/// Radians that the HUD is raised by, to clear the table's far edge.
const PANEL_RISE: f32 = 0.17;
/// A hand that misses the table is at rest if it points this many radians from its middle.
const RESTING_ANGLE: f32 = 1.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tabletop {
    /// From the tracking space to the room.
    room: Pose,
    eye_height: f32,
    /// The game's metres from the table's middle to its edge.
    pub(crate) radius: f32,
}

impl Tabletop {
    /// A table in front of a head that is here in the tracking space, and faces `yaw`.
    pub(crate) fn new(head: Vec3, yaw: f32, radius: f32) -> Self {
        Self {
            room: Pose::new(head.with_y(0.0), Quat::from_rotation_y(yaw)).inverse(),
            eye_height: head.y,
            radius,
        }
    }

    /// The middle of its top, in the room.
    pub(crate) fn top(&self) -> Pose {
        let height = (self.eye_height + OFFSET.y).max(LOWEST);
        Pose::new(OFFSET.with_y(height), Quat::from_rotation_x(TILT))
    }

    /// From poses that are relative to this point of the tracking space's floor, to the room.
    pub(crate) fn stand(&self, beneath_head: Vec3) -> Pose {
        self.room * Pose::new(beneath_head, Quat::IDENTITY)
    }

    /// Where on the table a hand in the room points, in real metres from its middle. One that
    /// overshoots in the heat of a chase points at the edge.
    fn pointed(&self, hand: Pose) -> Option<Vec2> {
        let hand = self.top().inverse() * hand;
        let distance = Some(-hand.position.y / hand.forward().y);
        let ahead = distance.filter(|distance| (0.0..10.0).contains(distance));
        let point = (hand.position + hand.forward() * ahead.unwrap_or(10.0)).xz();
        let towards = hand.forward().angle_between(-hand.position) < RESTING_ANGLE;
        (towards || point.length() < RADIUS).then(|| point.clamp_length_max(RADIUS))
    }

    /// The aim point of a hand in the room.
    pub(crate) fn target(&self, hand: Pose) -> Option<Vec2> {
        Some(self.pointed(hand)? / RADIUS * self.radius)
    }

    /// Moves what the game drew about `centre` onto the table.
    pub(crate) fn shrink(&self, centre: Place, scene: &mut Scene) {
        let (top, scale) = (self.top(), RADIUS / self.radius);
        let moved = |place: &mut Place| {
            let way = place.seen_from(centre);
            *place = Place::at(top.position + top.rotation * way.unwrap_or_default() * scale);
            way.is_some()
        };
        scene.instances.retain_mut(|instance| {
            instance.rotation = top.rotation * instance.rotation;
            instance.scale *= scale;
            instance.traveller = None;
            moved(&mut instance.place)
        });
        let shrink = |light: &mut Light| {
            light.range *= scale;
            moved(&mut light.place)
        };
        scene.lights.retain_mut(shrink);
        scene.spots.retain_mut(|spot| {
            spot.direction = top.rotation * spot.direction;
            shrink(&mut spot.light)
        });
        scene.particles.retain_mut(|particle| {
            particle.radius *= scale;
            particle.streak = top.rotation * particle.streak * scale;
            moved(&mut particle.place)
        });
        scene.labels.retain_mut(|label| moved(&mut label.place));
        scene.sounds.retain_mut(|sound| {
            sound.place.as_mut().is_none_or(|place| {
                // All of the table is about as far from the ears, so its middle is made louder.
                let reaches = place.minus(centre).length() / (self.radius * OVERHEAD_REACH);
                sound.gain *= Listener::falloff(reaches);
                moved(place)
            })
        });
        // What a window shows would be at full size.
        scene.windows.clear();
        scene.mirrors.clear();
        // They have their bodies by now, which have moved with the rest.
        scene.people.clear();
        let sky = &mut scene.environment;
        sky.sun_direction = top.rotation * sky.sun_direction;
        (sky.shadow_centre, sky.shadow_radius) = (Place::at(top.position), RADIUS * 1.2);
    }

    /// The HUD stands still behind the table, where it hides none of it.
    pub(crate) fn panel(&self) -> Surface {
        Surface::Panel {
            head: Place::at(Vec3::Y * self.eye_height),
            rotation: Quat::from_rotation_x(PANEL_RISE),
        }
    }
}
