//! What a player wants during one tick, whatever device they hold.

use crate::codec::{Codec, Fields, Maybe, Metres, Steps, Turn, Whole, Words};
use crate::{fields, record};
use glam::Vec2;
use parlor_space::Pose;

/// The named actions that are held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons(u16);

impl Buttons {
    /// Nothing is held.
    pub const NONE: Self = Self(0);
    /// Fire, strike or dig: a trigger, the left mouse button.
    pub const PRIMARY: Self = Self(1);
    /// The game's second action: a grip, the left trigger, the right mouse button.
    pub const SECONDARY: Self = Self(2);

    /// Jump, or rise in water and in flight.
    pub const JUMP: Self = Self(4);
    /// Crouch, or sink.
    pub const SNEAK: Self = Self(8);
    /// Go faster.
    pub const SPRINT: Self = Self(16);
    /// Step up what would take a jump. It is held for those who walk with no thumb to spare.
    pub const CLIMB: Self = Self(32);
    /// Nothing but this: the aim is sent, so that others see where the player looks.
    pub const AIM: Self = Self(64);

    /// Whether all of `other` is held.
    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// These and `other`.
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// These if `held`, and otherwise none.
    pub const fn when(self, held: bool) -> Self {
        if held { self } else { Self::NONE }
    }
}

impl Codec<Buttons> for Whole {
    const WORDS: usize = 1;

    fn write(buttons: &Buttons, words: &mut Vec<i64>) {
        Self::write(&buttons.0, words);
    }

    fn read(words: &mut Words<'_>) -> Buttons {
        Buttons(Self::read(words))
    }
}

/// Where a player pointed when they acted, and when that was.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shot {
    /// In the rig's axes, from the floor beneath the head.
    pub pose: Pose,
    /// How far through the tick, from 0 to 1.
    pub moment: f32,
}

fields!(Shot {
    pose: Pose as Fields,
    moment: f32 as Steps<64>,
});

record! {
    /// One tick of a player's wishes. Level vectors are the world's x and z.
    pub struct Intent = 0 {
        /// Where to walk, averaged over the tick; full speed has length 1.
        public walk: Vec2 as Steps<64>,
        /// How far the head moved over the floor, in metres.
        public head_shift: Vec2 as Metres,
        /// The rig's yaw. Turning is the client's own affair.
        public yaw: f32 as Turn,
        /// What was held at any time in the tick.
        public buttons: Buttons as Whole,
        /// The aim at the first moment that a button was held.
        public shot: Option<Shot> as Maybe<Fields>,
        /// The point on the floor that is aimed at, in metres from the rig's origin. It is for
        /// games that are played by pointing, and zero when the player points at nothing.
        public target: Vec2 as Steps<128>,
        /// Where to teleport, in metres from the rig's origin.
        public leap: Vec2 as Metres,
    }
}

/// How far each finger of both hands is curled, in eight steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Curls(u32);

impl Curls {
    /// From the left and the right hand's, each from the thumb on, from 0 for straight to 1.
    pub fn new(hands: [[f32; 5]; 2]) -> Self {
        let steps = hands.as_flattened().iter().rev();
        Self(steps.fold(0, |bits, curl| {
            bits << 3 | (curl.clamp(0.0, 1.0) * 7.0).round() as u32
        }))
    }

    /// The same again.
    pub fn shares(self) -> [[f32; 5]; 2] {
        let share = |finger: usize| (self.0 >> (3 * finger) & 7) as f32 / 7.0;
        [0, 5].map(|first| std::array::from_fn(|finger| share(first + finger)))
    }
}

impl Codec<Curls> for Whole {
    const WORDS: usize = 1;

    fn write(curls: &Curls, words: &mut Vec<i64>) {
        Self::write(&curls.0, words);
    }

    fn read(words: &mut Words<'_>) -> Curls {
        Curls(Self::read(words))
    }
}

record! {
    /// A headset player's head and hands, in the rig's axes, from the floor beneath the head.
    pub struct Tracking = 1 {
        /// Between the eyes. A flat player has none.
        public head: Option<Pose> as Maybe<Fields>,
        /// The left hand's pointing pose.
        public left: Option<Pose> as Maybe<Fields>,
        /// The right hand's pointing pose.
        public right: Option<Pose> as Maybe<Fields>,
        /// Whether the left hand is the one that acts, and so holds a game's tool.
        public left_leads: bool as Whole,
        /// The fingers.
        public curls: Curls as Whole,
        /// Radians above the level that a flat player looks.
        public pitch: f32 as Steps<32>,
    }
}

impl Tracking {
    /// The hand that acts, and then the other.
    pub const fn by_role(&self) -> [Option<Pose>; 2] {
        match self.left_leads {
            true => [self.left, self.right],
            false => [self.right, self.left],
        }
    }
}
