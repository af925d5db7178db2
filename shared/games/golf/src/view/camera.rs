//! Which ball a screen follows, and from where.

use super::Frame;
use super::balls::{Balls, Key};
use super::player::{Outlook, Player};
use crate::course::LAWN;
use crate::round::Mode;
use glam::{Quat, Vec3, Vec3Swizzles};
use parlor_play::Viewpoint;
use parlor_scene::CameraWish;
use parlor_space::{Place, wrap_angle};

pub(super) const EYE_HEIGHT: f32 = 1.55;
/// Metres behind a ball, and the elevations that are tried in turn until one has it in sight.
const DISTANCE: f32 = 1.9;
const ELEVATIONS: [f32; 4] = [0.5, 0.75, 1.05, 1.35];
/// Seconds in which the camera covers two thirds of the way to where it should be.
const LAG: f32 = 0.28;

/// The ball that matters now.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    key: Key,
    pub(super) hole: u8,
    position: Vec3,
}

#[derive(Default)]
pub(super) struct Camera {
    key: Option<Key>,
    /// Its focus, yaw, distance and elevation in the last frame.
    last: Option<(Place, f32, f32, f32)>,
    /// What it was last lined up on: a ball, that ball's lie if it is another's, and the rig's jumps.
    lined_up: Option<(Key, Vec3, u8)>,
    /// Radians from the rig's yaw that it should face, and that it still has to turn.
    offset: f32,
    error: f32,
}

impl Camera {
    pub(super) fn choose(
        &mut self,
        frame: &Frame<'_>,
        balls: &Balls,
        player: &Player,
    ) -> Option<Subject> {
        let (seat, state) = (frame.sight.seat, &frame.level.state);
        let rolls = |key: &Key| balls.get(*key).is_some_and(|ball| !ball.is_settled());
        let practises = frame.in_headset()
            || player.outlook == Outlook::Practice
            || state.mode() == Mode::Practice;
        let own = frame
            .own()
            .filter(|own| own.up || practises)
            .map(|own| (seat, own.up));
        let playing = frame.golfers.iter().find(|(_, golfer)| golfer.up);
        let watched = playing
            .or(frame.golfers.iter().next())
            .map(|(seat, golfer)| (*seat, golfer.up));
        // A ball is followed to its end, though the turn has passed on.
        let is_kept = |key: &Key| key.1 && rolls(key) && (key.0 == seat || own.is_none());
        self.key = self.key.filter(is_kept).or(own).or(watched);
        let (key, ball) = self.key.and_then(|key| Some((key, balls.get(key)?)))?;
        Some(Subject {
            key,
            hole: ball.hole.min(frame.level.course().holes.len() as u8 - 1),
            position: ball.position,
        })
    }

    pub(super) fn wish(
        &mut self,
        frame: &Frame<'_>,
        subject: Option<Subject>,
        player: &Player,
    ) -> CameraWish {
        let is_roaming =
            frame.own().is_none() && frame.sight.viewer.viewpoint != Viewpoint::Overview;
        let is_afoot =
            is_roaming || player.outlook == Outlook::Walk || frame.in_headset() && !player.at_table;
        let Some((subject, rig)) = subject.zip(frame.sight.rig).filter(|_| !is_afoot) else {
            self.last = None;
            return CameraWish::FirstPerson {
                eye_height: EYE_HEIGHT,
            };
        };
        let hole = frame.level.hole(subject.hole);
        let (middle, reach) = (
            hole.bounds.center(),
            hole.bounds.half_extents().xz().length(),
        );
        if player.at_table {
            return CameraWish::Tabletop {
                centre: hole.place(middle.with_y(LAWN - 0.02)),
                radius: reach + 0.8,
            };
        }

        let is_own = subject.key.0 == frame.sight.seat;
        let ball = frame.golfers[&subject.key.0].ball(subject.key.1);
        let lie = match self.lined_up {
            _ if is_own => Vec3::ZERO,
            Some((key, lie, _)) if key == subject.key && ball.lie != subject.position => lie,
            _ => ball.lie,
        };
        if self.lined_up.replace((subject.key, lie, rig.jumps())) != self.lined_up {
            self.offset = if is_own {
                0.0
            } else {
                hole.bearing(lie) - rig.yaw
            };
            self.error = self
                .last
                .map_or(0.0, |(_, yaw, ..)| wrap_angle(yaw - rig.yaw - self.offset));
        }
        let share = 1.0 - libm::expf(-frame.seconds / LAG);
        self.error *= 1.0 - share;
        let yaw = rig.yaw + self.offset + self.error;

        let sees = |elevation: &f32| {
            let back = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-elevation) * Vec3::Z;
            let eye = subject.position + hole.site.rotation.inverse() * back * DISTANCE * 1.15;
            !hole.collider.hides(subject.position + Vec3::Y * 0.08, eye)
        };
        let (focus, distance, elevation) = match player.outlook {
            Outlook::Map => (hole.place(middle), reach * 2.6, 1.15),
            _ => (
                hole.place(subject.position),
                DISTANCE,
                ELEVATIONS.into_iter().find(sees).unwrap_or(ELEVATIONS[0]),
            ),
        };
        let (was, _, far, high) = self.last.unwrap_or((focus, yaw, distance, elevation));
        let (focus, distance) = (
            was + focus.minus(was) * share,
            far + (distance - far) * share,
        );
        let elevation = high + (elevation - high) * share * 0.6;
        self.last = Some((focus, yaw, distance, elevation));
        CameraWish::Chase {
            focus,
            yaw,
            distance,
            elevation,
        }
    }
}
