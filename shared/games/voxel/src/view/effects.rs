//! What the room says has happened, as sparks, smoke, sounds and haptics.

use super::{Seen, voices};
use crate::Event;
use crate::grid::middle;
use crate::records::Effect;
use glam::{Vec2, Vec3};
use parlor_play::Random;
use parlor_scene::{Colour, Haptic, HapticEffect, Light, Particle, Scene};
use parlor_space::Place;

/// Metres within which one is seen and heard.
const RANGE: f32 = 48.0;
const MOST_BURSTS: usize = 24;

/// Motes that fly out from a place.
#[derive(Clone, Copy)]
struct Burst {
    motes: u8,
    /// Metres that they fly and rise, and their radius.
    spread: f32,
    rise: f32,
    radius: f32,
    colour: u32,
    /// With 0 they are light.
    opacity: f32,
    seconds: f32,
}

const SMOKE: Burst = Burst {
    motes: 12,
    spread: 0.6,
    rise: 0.5,
    radius: 0.25,
    colour: 0xb0_b0b8,
    opacity: 0.7,
    seconds: 0.8,
};
const SPARKS: Burst = Burst {
    motes: 9,
    spread: 0.5,
    rise: 0.8,
    radius: 0.07,
    colour: 0xff_6090,
    opacity: 0.0,
    seconds: 1.0,
};
const FIREBALL: Burst = Burst {
    motes: 28,
    spread: 3.4,
    rise: 0.4,
    radius: 1.0,
    colour: 0xff_9030,
    opacity: 0.0,
    seconds: 0.6,
};

/// Tongues of fire around something of this width and height.
pub(super) fn flames(feet: Place, size: Vec2, time: f32, scene: &mut Scene) {
    scene.particles.extend((0..10_u8).map(|mote| {
        let age = (time * 1.4 + f32::from(mote) * 0.382).fract();
        let round = Vec2::from_angle(f32::from(mote) * 2.4) * size.x * 0.6;
        Particle {
            place: feet + Vec3::new(round.x, (0.15 + age) * size.y, round.y),
            radius: 0.16 * (1.2 - age),
            streak: Vec3::Y * 0.1,
            colour: Colour::hex(0xff_8a20) * 12.0 * age * (1.0 - age),
            opacity: 0.0,
        }
    }));
}

#[derive(Default)]
pub(super) struct Effects {
    /// Each with its start.
    bursts: Vec<(Burst, Place, f64)>,
    /// When the player last hurt a creature.
    scored: Option<f64>,
}

impl Effects {
    fn begin(
        &mut self,
        sight: &Seen<'_>,
        effect: Effect,
        place: Place,
        gap: f32,
        scene: &mut Scene,
    ) {
        let own = |seat, feel: HapticEffect| (seat == sight.seat).then_some(Haptic::new(feel));
        let (cue, bursts, felt): (_, &[Burst], _) = match effect {
            Effect::Blast => {
                let shock = Haptic::new(HapticEffect::Hit).scaled((1.0 - gap / 20.0).max(0.0));
                (
                    voices::BLAST,
                    &[
                        FIREBALL,
                        Burst {
                            colour: 0x38_3438,
                            opacity: 0.8,
                            seconds: 1.8,
                            rise: 2.0,
                            ..FIREBALL
                        },
                    ],
                    Some(shock),
                )
            }
            Effect::Puff => (voices::PUFF, &[SMOKE], None),
            Effect::Hearts => (voices::CHIME, &[SPARKS], None),
            Effect::Sparkle => (
                voices::CHIME,
                &[Burst {
                    colour: 0x90_ff70,
                    ..SPARKS
                }],
                None,
            ),
            Effect::Splash => (
                voices::SPLASH,
                &[Burst {
                    colour: 0xc0_e0ff,
                    opacity: 0.6,
                    seconds: 0.5,
                    ..SPARKS
                }],
                None,
            ),
            Effect::Twang => (voices::TWANG, &[], None),
            Effect::Thud => (voices::THUD, &[], None),
            Effect::Rift => (
                voices::RIFT,
                &[Burst {
                    colour: 0xa0_50ff,
                    radius: 0.2,
                    spread: 2.0,
                    seconds: 1.5,
                    ..FIREBALL
                }],
                None,
            ),
            Effect::Picked(seat) => (voices::POP, &[], own(seat, HapticEffect::Step)),
            Effect::Made(seat) => (voices::CLACK, &[], own(seat, HapticEffect::Knock)),
            Effect::Ate(seat) => (voices::CHIME, &[], own(seat, HapticEffect::Click)),
            Effect::Broke(seat) => (voices::SNAP, &[], own(seat, HapticEffect::Shot)),
            Effect::Scored(seat) => {
                self.scored = own(seat, HapticEffect::Knock)
                    .map(|_| sight.now)
                    .or(self.scored);
                (voices::THUD, &[], own(seat, HapticEffect::Knock))
            }
        };
        scene.sounds.push(cue.at(place));
        scene.haptics.extend(felt);
        self.bursts
            .extend(bursts.iter().map(|burst| (*burst, place, sight.now)));
    }

    pub(super) fn draw(&mut self, sight: &Seen<'_>, eye: Place, scene: &mut Scene) {
        for event in sight.events.iter().filter(|event| event.age < 1.0) {
            if let Event::Effect(effect, at) = event.what
                && let gap @ ..RANGE = middle(at.into()).minus(eye).length()
            {
                self.begin(sight, effect, middle(at.into()), gap, scene);
            }
        }
        self.bursts
            .drain(..self.bursts.len().saturating_sub(MOST_BURSTS));
        self.bursts
            .retain(|(burst, _, since)| sight.now - since < f64::from(burst.seconds));
        for (burst, place, since) in &self.bursts {
            let (age, mut random) = (
                (sight.now - since) as f32 / burst.seconds,
                Random::new(since.to_bits()),
            );
            let (flown, left) = (1.0 - (1.0 - age).powi(3), 1.0 - age);
            let colour = Colour::hex(burst.colour)
                * left
                * if burst.opacity > 0.0 {
                    burst.opacity * 0.5
                } else {
                    3.0
                };
            scene.particles.extend((0..burst.motes).map(|_| Particle {
                place: *place
                    + (Vec3::from([(); 3].map(|()| random.between(-0.7, 0.7)))
                        * burst.spread
                        * flown
                        + Vec3::Y * burst.rise * age),
                radius: burst.radius * (0.6 + 0.6 * flown),
                streak: Vec3::ZERO,
                colour,
                opacity: burst.opacity * left,
            }));
            if burst.opacity == 0.0 && burst.spread > 1.0 {
                scene.lights.push(Light {
                    place: *place,
                    colour: colour * 3.0,
                    range: 14.0,
                });
            }
        }
        scene.hud.scored = self.scored.map_or(0.0, |since| {
            (1.0 - (sight.now - since) * 3.0).max(0.0) as f32
        });
    }
}
