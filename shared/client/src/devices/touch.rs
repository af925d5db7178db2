//! What fingers do: two sticks or pointing, and a button for each action that the game has.

use super::{Action, live_zone};
use glam::Vec2;

/// Points from a stick's middle to full tilt: a thumb's easy reach.
pub(crate) const STICK_RADIUS: f32 = 52.0;
/// With no button for it, the aiming stick acts once it is tilted this far.
const FIRE_TILT: f32 = 0.45;
/// A thumb that goes on to this many times full tilt sprints.
const SPRINT_TILT: f32 = 1.7;
/// Points by which a thumb may miss a button.
const SLIP: f32 = 10.0;

/// Points along each edge of the screen in which nothing should be read or pressed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Insets {
    /// At the left and the top.
    pub low: Vec2,
    /// At the right and the bottom.
    pub high: Vec2,
}

/// How the game in view is played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Scheme {
    /// One stick walks, and the other aims and acts.
    #[default]
    TwinStick,
    /// One stick walks, the other looks, and buttons act.
    FirstPerson,
    /// A finger is the aim point, and buttons act.
    Pointing,
}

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
const JUMP: usize = 5;
const SNEAK: usize = 6;

#[derive(Debug, Default)]
pub(crate) struct Touches {
    screen: Vec2,
    safe_area: Insets,
    scheme: Scheme,
    /// Whether the game has a first and a second action.
    actions: [bool; 2],
    /// While the game has a kit: whether the player flies.
    pub(crate) flying: Option<bool>,
    fingers: [Option<Finger>; 7],
}

impl Touches {
    /// A rotation lets go of every finger, since where each landed means nothing afterwards.
    pub(super) fn lay_out(&mut self, screen: Vec2, safe_area: Insets) {
        let is_wide = |size: Vec2| size.x > size.y;
        if self.screen != Vec2::ZERO && is_wide(screen) != is_wide(self.screen) {
            self.clear();
        }
        (self.screen, self.safe_area) = (screen, safe_area);
    }

    /// Takes how the game is played, and whether it has a first and a second action.
    pub(crate) fn offer(&mut self, scheme: Scheme, actions: [bool; 2]) {
        (self.scheme, self.actions) = (scheme, actions);
    }

    /// The bottom right of the safe area.
    fn corner(&self) -> Vec2 {
        self.screen - self.safe_area.high
    }

    /// Whether it is a phone on its side, which has room beside the right stick and not above it.
    fn is_low(&self) -> bool {
        self.screen.y < 500.0 && self.screen.x > self.screen.y
    }

    /// Each action's button, by its middle and radius, in reach of the right thumb.
    pub(crate) fn buttons(&self) -> impl Iterator<Item = (Action, Vec2, f32)> {
        let rise = 200.0_f32.min(self.screen.y * 0.46);
        let places = match self.scheme {
            Scheme::Pointing => [Some((62.0, 100.0, 42.0)), Some((150.0, 56.0, 34.0))],
            Scheme::FirstPerson => [Some((64.0, rise, 40.0)), Some((150.0, rise + 16.0, 32.0))],
            Scheme::TwinStick => [None, Some((64.0, rise + 16.0, 32.0))],
        };
        let feet = match self.is_low() {
            true => [
                (52.0, (rise - 86.0).max(32.0), 32.0),
                (228.0, rise + 10.0, 26.0),
            ],
            false => [(56.0, rise + 92.0, 32.0), (130.0, rise + 96.0, 26.0)],
        };
        let all = [
            Action::Primary,
            Action::Secondary,
            Action::Jump,
            Action::Sneak,
        ]
        .into_iter()
        .zip(places.into_iter().chain(feet.map(Some)))
        .zip(self.actions.into_iter().chain([self.flying.is_some(); 2]));
        all.filter_map(|((action, place), offered)| {
            let (x, y, radius) = place.filter(|_| offered)?;
            Some((action, self.corner() - Vec2::new(x, y), radius))
        })
    }

    /// For each stick: its middle, its knob, and whether it is held.
    pub(crate) fn sticks(&self) -> impl Iterator<Item = (Vec2, Vec2, bool)> {
        let inset = STICK_RADIUS + 36.0;
        // On a low screen the buttons are beside the right stick, not above it.
        let crowded = self.is_low() && self.buttons().next().is_some();
        let right = self.corner().x - inset - 70.0 * f32::from(crowded);
        // A hotbar lies along the bottom.
        let sag = self.flying.map_or(12.0 * f32::from(crowded), |_| -8.0);
        let sticks = [(WALK, self.safe_area.low.x + inset), (LOOK, right)].into_iter();
        let sticks = sticks.filter(|_| self.scheme != Scheme::Pointing);
        sticks.map(move |(role, x)| match self.fingers[role] {
            Some(Finger { landed, at, .. }) => (
                landed,
                landed + (at - landed).clamp_length_max(STICK_RADIUS),
                true,
            ),
            None => {
                let rest = Vec2::new(x, self.corner().y - inset + sag);
                (rest, rest, false)
            }
        })
    }

    /// Returns the action whose button the finger landed on.
    pub(super) fn down(&mut self, id: i64, at: Vec2) -> Option<Action> {
        // A number that comes again belongs to a finger whose lifting was never told.
        self.up(id);
        let button =
            (self.buttons()).find(|(_, middle, radius)| at.distance(*middle) < radius + SLIP);
        let action = button.map(|(action, ..)| action);
        let role = match action {
            Some(Action::Primary) => FIRE,
            Some(Action::Jump) => JUMP,
            Some(Action::Sneak) => SNEAK,
            Some(_) => SECOND,
            None if self.scheme == Scheme::Pointing => POINT,
            None if at.x < self.screen.x / 2.0 => WALK,
            None => LOOK,
        };
        self.fingers[role].get_or_insert(Finger { id, landed: at, at });
        action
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
        self.fingers = [None; 7];
    }

    pub(super) fn walk_stick(&self) -> Vec2 {
        self.fingers[WALK].map_or(Vec2::ZERO, Finger::tilt)
    }

    pub(crate) fn sprints(&self) -> bool {
        let is_far =
            |finger: Finger| finger.at.distance(finger.landed) > STICK_RADIUS * SPRINT_TILT;
        self.fingers[WALK].is_some_and(is_far)
    }

    /// The thumb on the fire button can look too, so that two thumbs are enough.
    pub(super) fn look_stick(&self) -> Vec2 {
        self.fingers[LOOK]
            .or(self.fingers[FIRE].filter(|_| self.scheme != Scheme::Pointing))
            .map_or(Vec2::ZERO, Finger::tilt)
    }

    /// Where the finger that points is.
    pub(crate) fn point(&self) -> Option<Vec2> {
        self.fingers[POINT].map(|finger| finger.at)
    }

    pub(crate) fn holds(&self, action: Action) -> bool {
        match action {
            Action::Primary if self.scheme == Scheme::TwinStick => {
                self.look_stick().length() > FIRE_TILT
            }
            Action::Primary => self.fingers[FIRE].is_some(),
            Action::Secondary => self.fingers[SECOND].is_some(),
            Action::Jump => self.fingers[JUMP].is_some(),
            Action::Sneak => self.fingers[SNEAK].is_some(),
            _ => false,
        }
    }
}
