//! What hands do that no controller holds: they hang and swing, or make an emote.

use crate::skeleton::SIDES;
use glam::{EulerRot, Quat, Vec3};
use libm::sinf;
use parlor_space::Pose;

/// A gesture that a player can make without tracked hands. Its position here is its number on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emote {
    /// One hand.
    Wave,
    /// Both fists in the air.
    Cheer,
    /// Applause.
    Clap,
    /// Palms up.
    Shrug,
    /// Arms in turn, and a sway.
    Dance,
}

/// A hand's palm, in arm's lengths from its shoulder and in the body's axes, and its fingers' curl.
pub(crate) type Posture = (Pose, f32);

/// For the right hand, and mirrored for the left. Its angles are a controller's yaw, pitch and roll.
fn posture(side: usize, at: [f32; 3], [yaw, pitch, roll]: [f32; 3], curl: f32) -> Posture {
    let out = SIDES[side];
    let rotation = Quat::from_euler(EulerRot::YXZ, yaw * out, pitch, roll * out);
    (
        Pose::new(Vec3::new(at[0] * out, at[1], at[2]), rotation),
        curl,
    )
}

/// `swing` is how far ahead the other side's foot is, in metres. `pace` is 1 at a run.
pub(crate) fn hanging(side: usize, swing: f32, pace: f32) -> Posture {
    let at = [
        0.2,
        -1.08 + 0.42 * pace + swing * pace * 0.3,
        -0.1 - 0.25 * pace - swing,
    ];
    posture(
        side,
        at,
        [0.0, -1.35 + 1.1 * pace + swing, 0.0],
        0.25 + 0.5 * pace,
    )
}

impl Emote {
    /// In order.
    pub const ALL: [Self; 5] = [
        Self::Wave,
        Self::Cheer,
        Self::Clap,
        Self::Shrug,
        Self::Dance,
    ];
    /// How long each lasts.
    pub const SECONDS: f32 = 3.0;

    /// Its name in the menus, and after a slash in the chat.
    pub const fn name(self) -> &'static str {
        ["Wave", "Cheer", "Clap", "Shrug", "Dance"][self as usize]
    }

    /// What a hand does, this many seconds in.
    pub(crate) fn posture(self, side: usize, time: f32) -> Option<Posture> {
        let beat = |hertz: f32| sinf(time * hertz * std::f32::consts::TAU);
        let (at, angles, curl) = match self {
            Self::Wave if side == 0 => return None,
            Self::Wave => (
                [0.5 + 0.2 * beat(2.0), 0.5, -0.35],
                [-1.5, 1.5 - 0.4 * beat(2.0), 0.0],
                0.0,
            ),
            Self::Cheer => ([0.3, 0.85 + 0.15 * beat(2.5), -0.2], [0.0, 1.4, 0.0], 1.0),
            Self::Clap => (
                [-0.16 + 0.16 * beat(3.0), -0.2, -0.68],
                [0.3, 0.7, 0.0],
                0.05,
            ),
            Self::Shrug => ([0.6, -0.3 + 0.08 * beat(0.7), -0.5], [-0.8, 0.1, -1.5], 0.1),
            Self::Dance => {
                let lift = beat(1.0) * SIDES[side];
                (
                    [0.35 + 0.2 * lift, 0.1 + 0.6 * lift, -0.5],
                    [0.0, 0.7 + 0.6 * lift, 0.0],
                    0.9,
                )
            }
        };
        Some(posture(side, at, angles, curl))
    }

    /// Radians that the hips sway to the side.
    pub(crate) fn sway(self, time: f32) -> f32 {
        f32::from(self == Self::Dance) * 0.16 * sinf(time * std::f32::consts::TAU)
    }
}
