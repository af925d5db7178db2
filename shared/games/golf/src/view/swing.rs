//! A putter in a tracked hand, and the stroke that its head makes between one sample and the next.

use crate::ball::RADIUS;
use glam::{DMat3, DVec3, Vec3};
use parlor_space::Pose;
use std::collections::VecDeque;

/// Half the head: from heel to toe, from sole to top, and from face to back.
pub(super) const HEAD: Vec3 = Vec3::new(0.06, 0.016, 0.012);
/// Metres above or beneath the ball's middle at which the head still hits it.
const FORGIVEN: f32 = 0.06;
/// The ball's speed over the head's, as with a real putter.
const SMASH: f32 = 1.6;
/// How much of the ball's line comes from the face, and not from the head's path.
const FACE: f32 = 0.75;
/// Seconds before the hit over which the head's motion is fitted, to even out the tracking's noise.
const WINDOW: f64 = 0.07;
/// Seconds between two samples beyond which nothing is known of the swing between them.
const LONGEST_GAP: f64 = 0.5;
/// A head changes its velocity between samples by at most this many metres a second, these for
/// each second, and this share of its speed. More is a jump in tracking.
const NIMBLEST: [f32; 3] = [0.35, 60.0, 0.3];
/// Metres a second below which the head only touches the ball, and above which no arm swings it.
const SPEEDS: [f32; 2] = [0.06, 15.0];

/// A putter's head.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Putter {
    pub(crate) head: Vec3,
    /// Level, and square to both faces.
    pub(crate) face: Vec3,
}

impl Putter {
    /// The shaft lies along the hand's pointing ray, and is as long as it takes to reach `floor`.
    /// So it fits a child, a tall player and a seated one, until it is lifted well away.
    pub(crate) fn held(hand: Pose, floor: f32) -> Self {
        let (shaft, drop) = (
            hand.forward(),
            (hand.position.y - floor - HEAD.y - 0.004).max(0.0),
        );
        let length = (drop / (-shaft.y).max(1.0 / 1.5)).clamp(0.2, 1.6);
        let square = shaft.cross(Vec3::Y).normalize_or(Vec3::X);
        Self {
            head: hand.position + shaft * length,
            face: (hand.rotation * Vec3::X).with_y(0.0).normalize_or(square),
        }
    }
}

/// The recent samples of an armed putter, oldest first.
#[derive(Debug, Default)]
pub(crate) struct Swing(VecDeque<(f64, Putter)>);

impl Swing {
    /// Forgets the swing so far, so that the next sample is joined to nothing.
    pub(crate) fn interrupt(&mut self) {
        self.0.clear();
    }

    /// Takes a sample. If the head has met the ball since the last, it returns the ball's velocity
    /// and how many seconds ago that was. A face that is not `steered` sends it along the head's path.
    pub(crate) fn follow(
        &mut self,
        time: f64,
        putter: Putter,
        ball: Vec3,
        steered: bool,
    ) -> Option<(Vec3, f32)> {
        let last = self.0.back().copied();
        if last.is_some_and(|(then, _)| time == then) {
            return None;
        }
        if !self.is_smooth(time, putter) {
            self.interrupt();
        }
        self.0.push_back((time, putter));
        while self.0.len() > 3 && time - self.0[0].0 > WINDOW * 2.0 {
            self.0.pop_front();
        }
        // With only two samples a jump could not be told from a swing.
        let (then, before) = last.filter(|_| self.0.len() >= 3)?;
        let [far, near] = [before, putter].map(|putter| (ball - putter.head).dot(putter.face));
        let (side, touching) = (far.signum(), RADIUS + HEAD.z);
        if far * side <= touching || near * side > touching {
            return None;
        }
        let share = (far * side - touching) / ((far - near) * side);
        let face = before.face.lerp(putter.face, share).normalize_or_zero() * side;
        let off = ball - before.head.lerp(putter.head, share);
        if off.y.abs() > FORGIVEN || off.dot(face.cross(Vec3::Y)).abs() > HEAD.x + RADIUS {
            return None;
        }
        let moment = then + (time - then) * f64::from(share);
        let path = self.velocity_at(moment).with_y(0.0);
        let (line, speed) = match steered {
            true => (path.normalize_or_zero().lerp(face, FACE), path.dot(face)),
            false => (path, path.length()),
        };
        let hit = (
            line.normalize_or_zero() * speed * SMASH,
            (time - moment) as f32,
        );
        (speed > SPEEDS[0]).then_some(hit)
    }

    fn is_smooth(&self, time: f64, putter: Putter) -> bool {
        let mut earlier = self.0.iter().rev();
        let Some((then, last)) = earlier.next() else {
            return true;
        };
        let seconds = (time - then) as f32;
        let velocity = (putter.head - last.head) / seconds;
        let follows_on = earlier.next().is_none_or(|(first, before)| {
            let old = (last.head - before.head) / (then - first) as f32;
            velocity.distance(old)
                < NIMBLEST[0] + NIMBLEST[1] * seconds.min(0.03) + NIMBLEST[2] * old.length()
        });
        follows_on && (0.0..LONGEST_GAP).contains(&(time - then)) && velocity.length() < SPEEDS[1]
    }

    /// The slope of the parabola that best fits the samples. It does not depend on their rate.
    fn velocity_at(&self, moment: f64) -> Vec3 {
        let recent = self.0.iter().rev().enumerate();
        let recent = recent.take_while(|(age, (time, _))| *age < 3 || moment - time <= WINDOW);
        let (mut normal, mut sums) = (DMat3::ZERO, DMat3::ZERO);
        for (_, (time, putter)) in recent {
            let (t, at) = ((time - moment) / WINDOW, putter.head.as_dvec3());
            let powers = DVec3::new(1.0, t, t * t);
            normal += DMat3::from_cols(powers, powers * t, powers * t * t);
            sums += DMat3::from_cols(powers * at.x, powers * at.y, powers * at.z);
        }
        ((normal.inverse() * sums).row(1) / WINDOW).as_vec3()
    }
}
