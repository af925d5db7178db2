//! A busy crowd for benchmarks and tests: everyone walks, turns, waves both hands and works their fingers.

use crate::{Crowd, Manner};
use glam::{Quat, Vec2, Vec3};
use parlor_scene::{Person, Quality, Scene, Tier};
use parlor_space::{Place, Pose};

/// Frames a second.
const RATE: f64 = 72.0;

/// Where a seat's person is at a time.
pub fn person(seat: u16, now: f64) -> Person {
    let phase = now as f32 + f32::from(seat) * 2.4;
    let (round, beat) = (Vec2::from_angle(phase * 0.4), Vec2::from_angle(phase * 3.0));
    let hand = |out: f32| {
        let position = Vec3::new(0.3 * out, 1.15 + 0.2 * beat.x * out, -0.3 + 0.1 * beat.y);
        Some(Pose::new(
            position,
            Quat::from_xyzw(0.3 * beat.y, 0.0, 0.0, 1.0).normalize(),
        ))
    };
    let radius = 1.5 + f32::from(seat % 8) * 0.6;
    Person {
        seat,
        floor: Place::at(Vec3::new(round.x, 0.0, round.y) * radius),
        rotation: Quat::from_rotation_y(std::f32::consts::PI - phase * 0.4),
        hands: [hand(-1.0), hand(1.0)],
        curls: Some([[beat.x.abs(); 5]; 2]),
        ..Person::default()
    }
}

/// A crowd and its scene, on the `headset` tier.
#[derive(Default)]
pub struct Trial {
    crowd: Crowd,
    scene: Scene,
}

impl Trial {
    /// Poses so many people for so many frames, and returns the skeletons of the last.
    pub fn run(&mut self, people: u16, frames: u32) -> usize {
        let scene = &mut self.scene;
        scene.quality = Quality::of(Tier::Headset);
        for _ in 0..frames {
            scene.begin_frame();
            scene.now += RATE.recip();
            scene
                .people
                .extend((0..people).map(|seat| person(seat, scene.now)));
            let viewer = (Place::at(Vec3::new(0.0, 1.6, 7.0)), Vec3::NEG_Z);
            self.crowd.draw(viewer, |_| Manner::default(), scene);
        }
        scene.skeletons.len()
    }
}
