//! What a tracked hand does by moving: a swing, a cast, a pull on a bowstring, food at the mouth.

use super::Seen;
use glam::Vec3;
use parlor_play::Viewpoint;

/// From a hand to the working end of its tool, in the hand's axes.
pub(super) const TIP: Vec3 = Vec3::new(0.0, 0.3, -0.34);
/// Metres a second of that end: below which a swing is over, from which it is one, and beyond which
/// it is a jump in tracking.
const SPEEDS: [f32; 3] = [1.2, 2.6, 25.0];
/// Seconds after which a hand that never slows has begun another swing.
const LONGEST_SWING: f64 = 0.45;
/// From the eyes to the mouth, and the metres within which food is at it.
const MOUTH: (Vec3, f32) = (Vec3::new(0.0, -0.1, -0.08), 0.2);
/// Metres between the hands: within which one takes the string, and at a full draw.
const DRAW: [f32; 2] = [0.3, 0.6];

/// Places are in the rig's axes, so that walking and turning swing nothing.
#[derive(Default)]
pub(super) struct Gestures {
    last: Option<(f64, Vec3)>,
    velocity: Vec3,
    /// When the swing that is going on did its work.
    spent: Option<f64>,
}

fn is_tracked(sight: &Seen<'_>) -> bool {
    sight.viewer.viewpoint == Viewpoint::Headset
        && !sight.controls.gazing
        && !sight.controls.interrupted
}

impl Gestures {
    pub(super) fn follow(&mut self, sight: &Seen<'_>) {
        let hand = sight.controls.tracking.by_role()[0].filter(|_| is_tracked(sight));
        let now = hand.map(|hand| {
            (
                sight.controls.tracked_at.unwrap_or(sight.now),
                hand.position + hand.rotation * TIP,
            )
        });
        self.velocity = match std::mem::replace(&mut self.last, now).zip(now) {
            Some(((then, from), (now, to))) if now > then => (to - from) / (now - then) as f32,
            _ => Vec3::ZERO,
        };
        let is_slow = self.velocity.length() < SPEEDS[0];
        self.spent
            .take_if(|since| is_slow || sight.now - *since > LONGEST_SWING);
    }

    /// The velocity of a swing that has done no work yet.
    pub(super) fn swing(&self) -> Option<Vec3> {
        Some(self.velocity).filter(|velocity| {
            self.spent.is_none() && (SPEEDS[1]..SPEEDS[2]).contains(&velocity.length())
        })
    }

    pub(super) fn spend(&mut self, now: f64) {
        self.spent = Some(now);
    }
}

pub(super) fn is_at_mouth(sight: &Seen<'_>) -> bool {
    let tracking = &sight.controls.tracking;
    let both = tracking
        .head
        .zip(tracking.by_role()[0])
        .filter(|_| is_tracked(sight));
    both.is_some_and(|(head, hand)| {
        (head.position + head.rotation * MOUTH.0).distance(hand.position + hand.forward() * 0.05)
            < MOUTH.1
    })
}

/// From the other hand to the one with the bow.
pub(super) fn span(sight: &Seen<'_>) -> Option<Vec3> {
    let [bow, string] = sight.controls.tracking.by_role();
    Some(bow?.position - string?.position).filter(|_| is_tracked(sight))
}

pub(super) fn holds_string(span: Vec3) -> bool {
    span.length() < DRAW[0]
}

/// From 0 to 1.
pub(super) fn pull(span: Vec3) -> f32 {
    ((span.length() - DRAW[0] / 2.0) / (DRAW[1] - DRAW[0] / 2.0)).clamp(0.0, 1.0)
}
