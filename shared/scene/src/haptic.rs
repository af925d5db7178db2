//! What the player feels: named effects, and how each plays on every kind of motor.

use parlor_space::Hand;

/// Where a haptic is felt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HapticRole {
    /// The hand that acts.
    LeadingHand,
    /// The other one.
    OtherHand,
    /// Both hands, or both motors of a pad.
    Body,
}

impl HapticRole {
    /// The controllers that play it.
    pub const fn hands(self, left_leads: bool) -> &'static [Hand] {
        match (self, left_leads) {
            (Self::LeadingHand, false) | (Self::OtherHand, true) => &[Hand::Right],
            (Self::LeadingHand, true) | (Self::OtherHand, false) => &[Hand::Left],
            (Self::Body, _) => &[Hand::Left, Hand::Right],
        }
    }
}

/// What happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HapticEffect {
    /// The kick of something fired or thrown.
    Shot,
    /// A blow to the player.
    Hit,
    /// The faintest tick, for what happens all the time.
    Step,
    /// A dull thud.
    Landing,
    /// A short, hard knock.
    Knock,
    /// A long, soft hum.
    Portal,
    /// A crisp confirmation.
    Click,
}

/// How an effect feels.
struct Feel {
    role: HapticRole,
    strength: f32,
    seconds: f32,
    /// The shares of it that a pad's heavy and light motors play.
    motors: [f32; 2],
    /// The share that the motor in a trigger plays.
    trigger: f32,
}

impl HapticEffect {
    const fn feel(self) -> Feel {
        use HapticRole::{Body, LeadingHand};
        let (role, strength, seconds, motors, trigger) = match self {
            Self::Shot => (LeadingHand, 0.5, 0.06, [0.25, 1.0], 1.0),
            Self::Hit => (Body, 1.0, 0.2, [1.0, 1.0], 0.0),
            Self::Step => (LeadingHand, 0.12, 0.015, [0.6, 1.0], 0.0),
            Self::Landing => (Body, 0.6, 0.1, [1.0, 0.3], 0.0),
            Self::Knock => (LeadingHand, 0.8, 0.03, [0.4, 1.0], 0.6),
            Self::Portal => (Body, 0.35, 0.2, [0.3, 1.0], 0.3),
            Self::Click => (LeadingHand, 0.3, 0.02, [0.0, 1.0], 0.0),
        };
        Feel {
            role,
            strength,
            seconds,
            motors,
            trigger,
        }
    }
}

/// One pulse. None lasts over 0.2 s, so that even a slow motor is still within a quarter of one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Haptic {
    /// What happened.
    pub effect: HapticEffect,
    /// Where it is felt.
    pub role: HapticRole,
    /// From 0 to 1: what a controller's single actuator plays.
    pub strength: f32,
}

impl Haptic {
    /// An effect at its usual strength, where it is usually felt.
    pub const fn new(effect: HapticEffect) -> Self {
        let Feel { role, strength, .. } = effect.feel();
        Self {
            effect,
            role,
            strength,
        }
    }

    /// The same, felt elsewhere.
    pub const fn on(self, role: HapticRole) -> Self {
        Self { role, ..self }
    }

    /// The same, weaker or stronger.
    pub fn scaled(self, factor: f32) -> Self {
        let strength = self.strength * factor;
        Self {
            strength: if strength > 0.0 {
                strength.min(1.0)
            } else {
                0.0
            },
            ..self
        }
    }

    /// How long it lasts.
    pub const fn seconds(self) -> f32 {
        self.effect.feel().seconds
    }

    /// The strengths of a pad's heavy motor, which is in its left grip, and its light one.
    pub fn motors(self) -> [f32; 2] {
        let [heavy, light] = self.effect.feel().motors.map(|share| share * self.strength);
        match self.role {
            HapticRole::OtherHand => [heavy.max(light) * 0.6, 0.0],
            HapticRole::LeadingHand | HapticRole::Body => [heavy, light],
        }
    }

    /// The strengths of the motors in a pad's left and right triggers.
    pub fn triggers(self) -> [f32; 2] {
        let strength = self.effect.feel().trigger * self.strength;
        [Hand::Left, Hand::Right]
            .map(|hand| strength * f32::from(self.role.hands(false).contains(&hand)))
    }

    /// How long a phone's vibrator runs. It has one strength, so a weaker pulse is a shorter one.
    pub fn vibrator_seconds(self) -> f32 {
        self.seconds() * self.strength.sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::HapticEffect::*;
    use super::*;

    #[test]
    fn every_effect_is_felt_on_every_motor_and_is_over_in_a_fifth_of_a_second() {
        for haptic in [Shot, Hit, Step, Landing, Knock, Portal, Click].map(Haptic::new) {
            assert!(haptic.seconds() <= 0.2 && haptic.vibrator_seconds() > 0.0);
            assert!(haptic.motors()[1] > 0.0 && haptic.scaled(50.0).strength <= 1.0);
            for silent in [0.0, -1.0, f32::NAN].map(|factor| haptic.scaled(factor)) {
                assert_eq!([silent.motors(), silent.triggers()], [[0.0; 2]; 2]);
            }
        }
    }

    #[test]
    fn a_shot_kicks_the_trigger_of_the_hand_that_fired() {
        let shot = Haptic::new(Shot);
        assert_eq!(shot.triggers(), [0.0, 0.5]);
        assert_eq!(shot.on(HapticRole::OtherHand).triggers(), [0.5, 0.0]);
    }
}
