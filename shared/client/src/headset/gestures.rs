//! What each pull of a trigger or pinch is for. That is settled when it begins, and holds until it
//! ends, so that one button is enough for everything and no press means two things.

use super::tray::{Key, Tray};
use super::{Controller, Source};

/// A lone pointer that dips by more than this sine, 17°, means the floor and not a foe.
const FLOOR_DIP: f32 = -0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Act,
    Second,
    /// Walking or teleporting where it points, or steering on a table.
    Move,
    Key(Key),
    /// Nothing more: it was interrupted, or meant for a menu.
    Spent,
}

#[derive(Default)]
pub(super) struct Gestures {
    pub(super) purposes: [Option<Purpose>; 2],
    /// What the leading pointer does wherever it points, while a key of the tray is latched.
    pub(super) latched: Option<Key>,
}

impl Gestures {
    pub(super) fn read(
        &mut self,
        hands: &[Option<Controller>; 2],
        leading: usize,
        tray: &Tray,
        at_table: bool,
    ) {
        self.latched = self.latched.filter(|_| tray.latches);
        let has_stick = hands.iter().flatten().any(|hand| !hand.stickless);
        for (side, hand) in hands.iter().enumerate() {
            let Some(hand) = hand.filter(|hand| hand.trigger) else {
                self.purposes[side] = None;
                continue;
            };
            let Some(aim) = hand.aim.filter(|_| self.purposes[side].is_none()) else {
                continue;
            };
            let is_gaze = hand.source == Source::Gaze;
            let alone = !has_stick && (is_gaze || hands[1 - side].is_none());
            let other_moves = self.purposes[1 - side] == Some(Purpose::Move);
            self.purposes[side] = Some(match tray.pointed(aim) {
                Some(key @ (Key::Act | Key::Second)) if tray.latches => {
                    self.latched = Some(key).filter(|key| self.latched != Some(*key));
                    Purpose::Spent
                }
                Some(key) => Purpose::Key(key),
                None if self.latched == Some(Key::Act) && (is_gaze || side == leading) => {
                    Purpose::Act
                }
                None if self.latched.is_some() && (is_gaze || side == leading) => Purpose::Second,
                None if is_gaze && other_moves => Purpose::Act,
                None if is_gaze && at_table => Purpose::Move,
                None if alone && !at_table && aim.forward().y < FLOOR_DIP => Purpose::Move,
                None if is_gaze || side == leading => Purpose::Act,
                None if hand.stickless && !at_table => Purpose::Move,
                None => Purpose::Second,
            });
        }
    }

    /// The hand whose press is for this.
    pub(super) fn side_of(&self, purpose: Purpose) -> Option<usize> {
        self.purposes.iter().position(|held| *held == Some(purpose))
    }

    pub(super) fn holds(&self, key: Key) -> bool {
        self.side_of(Purpose::Key(key)).is_some()
    }

    pub(super) fn spend(&mut self) {
        self.purposes = self.purposes.map(|held| held.map(|_| Purpose::Spent));
    }
}
