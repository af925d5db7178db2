//! What fingers do: two sticks and a fire button, or pointing and a button for each action.

use super::{Action, live_zone};
use glam::Vec2;

/// Points from a stick's middle to full tilt: a thumb's easy reach.
pub(crate) const STICK_RADIUS: f32 = 52.0;
/// With no fire button, the aiming stick fires once it is tilted this far.
const FIRE_TILT: f32 = 0.45;
/// Points by which a thumb may miss a button.
const SLIP: f32 = 10.0;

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
const SECOND: usize = 3;
const POINT: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct Touches {
    pub(super) screen: Vec2,
    pub(crate) has_fire_button: bool,
    /// Whether a finger is the aim point, in place of the sticks.
    pub(crate) pointing: bool,
    fingers: [Option<Finger>; 5],
}

impl Touches {
    /// The middle of the fire button, above the right thumb.
    pub(crate) fn fire_button(&self) -> Vec2 {
        self.screen - Vec2::new(64.0, 200.0_f32.min(self.screen.y * 0.46))
    }

    /// While pointing: each action's button, by its middle and radius, under the right thumb.
    pub(crate) fn buttons(&self) -> [(Action, Vec2, f32); 2] {
        [
            (Action::Primary, Vec2::new(62.0, 100.0), 42.0),
            (Action::Secondary, Vec2::new(150.0, 56.0), 34.0),
        ]
        .map(|(action, inset, radius)| (action, self.screen - inset, radius))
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

    /// Returns the action whose button the finger landed on.
    pub(super) fn down(&mut self, id: i64, at: Vec2) -> Option<Action> {
        let role = self.role_at(at);
        self.fingers[role].get_or_insert(Finger { id, landed: at, at });
        match role {
            FIRE => Some(Action::Primary),
            SECOND => Some(Action::Secondary),
            _ => None,
        }
    }

    fn role_at(&self, at: Vec2) -> usize {
        if self.pointing {
            let mut buttons = self.buttons().into_iter().zip([FIRE, SECOND]);
            let hit = buttons.find(|((_, middle, radius), _)| at.distance(*middle) < radius + SLIP);
            return hit.map_or(POINT, |(_, role)| role);
        }
        match at.x < self.screen.x / 2.0 {
            true => WALK,
            false if self.has_fire_button && at.distance(self.fire_button()) < STICK_RADIUS => FIRE,
            false => LOOK,
        }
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
        self.fingers = [None; 5];
    }

    pub(super) fn walk_stick(&self) -> Vec2 {
        self.fingers[WALK].map_or(Vec2::ZERO, Finger::tilt)
    }

    /// The thumb on the fire button can look too, so that two thumbs are enough.
    pub(super) fn look_stick(&self) -> Vec2 {
        self.fingers[LOOK]
            .or(self.fingers[FIRE].filter(|_| !self.pointing))
            .map_or(Vec2::ZERO, Finger::tilt)
    }

    /// Where the finger that points is.
    pub(crate) fn point(&self) -> Option<Vec2> {
        self.fingers[POINT].map(|finger| finger.at)
    }

    pub(crate) fn holds(&self, action: Action) -> bool {
        match action {
            Action::Primary if self.has_fire_button || self.pointing => {
                self.fingers[FIRE].is_some()
            }
            Action::Primary => self.look_stick().length() > FIRE_TILT,
            Action::Secondary => self.fingers[SECOND].is_some(),
            _ => false,
        }
    }
}
