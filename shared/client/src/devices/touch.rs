//! Two sticks that appear under the thumbs, and a fire button.

use super::live_zone;
use glam::Vec2;

/// Points from a stick's middle to full tilt: a thumb's easy reach.
pub(crate) const STICK_RADIUS: f32 = 52.0;
/// With no fire button, the aiming stick fires once it is tilted this far.
const FIRE_TILT: f32 = 0.45;

#[derive(Clone, Copy, Debug)]
struct Finger {
    id: i64,
    landed: Vec2,
    at: Vec2,
}

impl Finger {
    fn tilt(self) -> Vec2 {
        live_zone((self.at - self.landed) * Vec2::new(1.0, -1.0) / STICK_RADIUS)
    }
}

const WALK: usize = 0;
const LOOK: usize = 1;
const FIRE: usize = 2;

#[derive(Debug, Default)]
pub(crate) struct Touches {
    pub(super) screen: Vec2,
    pub(crate) has_fire_button: bool,
    fingers: [Option<Finger>; 3],
}

impl Touches {
    /// The middle of the fire button, above the right thumb.
    pub(crate) fn fire_button(&self) -> Vec2 {
        self.screen - Vec2::new(64.0, 200.0_f32.min(self.screen.y * 0.46))
    }

    /// For the left and right stick: its middle, its knob, and whether it is held.
    pub(crate) fn sticks(&self) -> [(Vec2, Vec2, bool); 2] {
        let inset = STICK_RADIUS + 36.0;
        let right = self.screen.x
            - inset
            - if self.has_fire_button && self.screen.y < 500.0 {
                70.0
            } else {
                0.0
            };
        [(WALK, inset), (LOOK, right)].map(|(role, x)| match self.fingers[role] {
            Some(Finger { landed, at, .. }) => (
                landed,
                landed + (at - landed).clamp_length_max(STICK_RADIUS),
                true,
            ),
            None => {
                let rest = Vec2::new(x, self.screen.y - inset - 8.0);
                (rest, rest, false)
            }
        })
    }

    /// Says whether the finger landed on the fire button.
    pub(super) fn down(&mut self, id: i64, at: Vec2) -> bool {
        let role = match at.x < self.screen.x / 2.0 {
            true => WALK,
            false if self.has_fire_button && at.distance(self.fire_button()) < STICK_RADIUS => FIRE,
            false => LOOK,
        };
        self.fingers[role].get_or_insert(Finger { id, landed: at, at });
        role == FIRE
    }

    pub(super) fn drag(&mut self, id: i64, at: Vec2) {
        for finger in self
            .fingers
            .iter_mut()
            .flatten()
            .filter(|finger| finger.id == id)
        {
            finger.at = at;
        }
    }

    pub(super) fn up(&mut self, id: i64) {
        for finger in &mut self.fingers {
            finger.take_if(|finger| finger.id == id);
        }
    }

    pub(super) fn clear(&mut self) {
        self.fingers = [None; 3];
    }

    pub(super) fn walk_stick(&self) -> Vec2 {
        self.fingers[WALK].map_or(Vec2::ZERO, Finger::tilt)
    }

    /// The thumb on the fire button can look too, so that two thumbs are enough.
    pub(super) fn look_stick(&self) -> Vec2 {
        self.fingers[LOOK]
            .or(self.fingers[FIRE])
            .map_or(Vec2::ZERO, Finger::tilt)
    }

    pub(crate) fn is_firing(&self) -> bool {
        match self.has_fire_button {
            true => self.fingers[FIRE].is_some(),
            false => self.look_stick().length() > FIRE_TILT,
        }
    }
}
