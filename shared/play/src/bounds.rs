//! What a body can really do. Room and client bound intents alike, so prediction agrees.

use crate::Rig;
use glam::{Vec3, Vec3Swizzles};
use parlor_protocol::{Intent, TICK_SECONDS, Tracking};
use parlor_space::Pose;
use std::f32::consts::FRAC_PI_2;

/// Metres that a head moves over the floor in a tick: 4.5 m/s, a sprint across a living room.
pub(crate) const MAX_HEAD_SHIFT: f32 = 4.5 * TICK_SECONDS;
/// Metres, level, from the head to a hand: a long arm with a controller, and a third more.
const MAX_REACH: f32 = 1.4;
/// Metres above the floor: a tall player's hand in a jump.
const MAX_HEIGHT: f32 = 3.2;
/// Metres a second. A thrown ball leaves a strong arm at about this.
const MAX_SPEED: f32 = 30.0;
/// Metres from the rig to an aim point: beyond the corners of any screen that follows a player.
const MAX_TARGET: f32 = 64.0;

fn within_reach(pose: Pose) -> Pose {
    let level = pose.position.xz().clamp_length_max(MAX_REACH);
    let height = pose.position.y.clamp(0.0, MAX_HEIGHT);
    Pose::new(Vec3::new(level.x, height, level.y), pose.rotation)
}

pub(crate) fn bound_intent(mut intent: Intent) -> Intent {
    intent.walk = intent.walk.clamp_length_max(1.0);
    intent.head_shift = intent.head_shift.clamp_length_max(MAX_HEAD_SHIFT);
    intent.leap = intent.leap.clamp_length_max(Rig::MAX_LEAP);
    intent.target = intent.target.clamp_length_max(MAX_TARGET);
    if let Some(shot) = &mut intent.shot {
        shot.pose = within_reach(shot.pose);
        shot.moment = shot.moment.clamp(0.0, 1.0);
    }
    intent
}

/// The poses that others are shown, `ticks` after they were shown `before`.
pub(crate) fn bound_tracking(before: &Tracking, claimed: &Tracking, ticks: u32) -> Tracking {
    let longest = MAX_SPEED * TICK_SECONDS * ticks as f32;
    let bound = |before: Option<Pose>, claimed: Option<Pose>| {
        let mut pose = within_reach(claimed?);
        if let Some(before) = before {
            pose.position = before.position.move_towards(pose.position, longest);
        }
        Some(pose)
    };
    Tracking {
        head: bound(before.head, claimed.head),
        left: bound(before.left, claimed.left),
        right: bound(before.right, claimed.right),
        pitch: claimed.pitch.clamp(-FRAC_PI_2, FRAC_PI_2),
        ..*claimed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{Quat, Vec2};

    /// Just under a limit, just over it and far over, with how much of each may count.
    const SHARES: [(f32, f32); 3] = [(0.99, 0.99), (1.01, 1.0), (1000.0, 1.0)];

    #[test]
    fn a_leap_counts_up_to_5_m_an_aim_up_to_64_and_a_head_up_to_15_cm_a_tick() {
        for (claimed, counted) in SHARES {
            let intent = bound_intent(Intent {
                leap: Vec2::X * 5.0 * claimed,
                target: Vec2::X * 64.0 * claimed,
                head_shift: Vec2::X * 0.15 * claimed,
                ..Intent::default()
            });
            let shares = [
                intent.leap.x / 5.0,
                intent.target.x / 64.0,
                intent.head_shift.x / 0.15,
            ];
            assert!(
                shares.iter().all(|it| (it - counted).abs() < 1e-4),
                "{shares:?}"
            );
        }
    }

    #[test]
    fn a_hand_moves_up_to_a_metre_in_a_tick() {
        let at = |height: f32| Tracking {
            left: Some(Pose::new(Vec3::Y * height, Quat::IDENTITY)),
            ..Tracking::default()
        };
        for (claimed, counted) in SHARES {
            let shown = bound_tracking(&at(0.0), &at(claimed), 1).left.unwrap();
            assert!((shown.position.y - counted).abs() < 1e-4, "{shown:?}");
        }
    }
}
