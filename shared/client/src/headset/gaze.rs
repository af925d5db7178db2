//! Looking at a thing and pinching, for a wearer who would rather do that than point.

use super::{Headset, Source};
use parlor_space::Pose;
use std::borrow::Cow;

crate::settings::choice! {
    /// What a pinch of a bare hand is aimed by.
    Pointing {
        /// That hand.
        Hand = "hand",
        /// The eyes where they are tracked, and otherwise the head.
        Gaze = "gaze",
    }
}

impl Headset {
    /// The same, with its bare hands aimed as the wearer wishes.
    pub(crate) fn aimed_by(&self, pointing: Pointing) -> Cow<'_, Self> {
        if pointing == Pointing::Hand {
            return Cow::Borrowed(self);
        }
        let mut aimed = self.clone();
        let hands = aimed.hands.iter_mut().flatten();
        for hand in hands.filter(|hand| hand.source == Source::Hand) {
            hand.source = Source::Gaze;
            hand.aim = self.gaze.and_then(Pose::checked).or(self.head.checked());
        }
        Cow::Owned(aimed)
    }
}
