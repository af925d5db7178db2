//! The creatures in sight: posed, lit and heard.

use super::bestiary::{Bestiary, Posture};
use super::effects::flames;
use super::terrain::{Landscape, bathe};
use super::{Seen, voices};
use crate::records::Critter;
use crate::tables::{Goal, TUNING, Trait};
use glam::{Quat, Vec3, Vec3Swizzles};
use parlor_play::Random;
use parlor_scene::{Colour, Instance, Light, Material, Particle, Scene, Target};
use parlor_space::{Place, wrap_angle, yaw_of};
use std::collections::BTreeMap;
use std::f32::consts::TAU;

/// Metres within which a creature is drawn, is heard, and looks at the player.
const RANGES: [f32; 3] = [56.0, 22.0, 6.0];
/// The nearest are drawn.
const MOST: usize = 96;
/// Seconds between a creature's calls, on average.
const CALL_SECONDS: f32 = 9.0;

/// What is remembered of one between frames.
struct Beast {
    last: Critter,
    yaw: f32,
    posture: Posture,
    /// From 1 when it is hurt, down to 0.
    flinch: f32,
    /// Seconds for which it has threatened.
    fuse: f32,
    light: Option<parlor_voxels::Light>,
}

pub(super) struct Beasts {
    bestiary: Bestiary,
    known: BTreeMap<u32, Beast>,
    random: Random,
    now: f64,
    frames: usize,
}

impl Default for Beasts {
    fn default() -> Self {
        Self {
            bestiary: Bestiary::default(),
            known: BTreeMap::new(),
            random: Random::new(0),
            now: 0.0,
            frames: 0,
        }
    }
}

fn facing(critter: &Critter) -> f32 {
    f32::from(critter.heading) * TAU / 32.0
}

impl Beast {
    fn follow(&mut self, critter: &Critter, to_eye: Vec3, seconds: f32) {
        let (ease, posture) = (1.0 - libm::expf(-9.0 * seconds), &mut self.posture);
        let moved = critter.place.minus(self.last.place).xz().length().min(1.0);
        let size = critter.species.size(critter.young);
        self.yaw += wrap_angle(facing(critter) - self.yaw) * ease;
        let look = Some(wrap_angle(yaw_of(to_eye) - self.yaw))
            .filter(|turn| turn.abs() < 1.3 && to_eye.length() < RANGES[2]);
        posture.look += (look.unwrap_or(0.0) * 0.7 - posture.look) * ease;
        posture.time += seconds;
        posture.stride += moved * 4.5 / size.y.sqrt();
        posture.pace += ((moved / seconds.max(1e-3) / 2.5).min(1.0) - posture.pace) * ease;
        posture.threat += (f32::from(critter.threatens) - posture.threat) * ease;
        posture.blow =
            (posture.blow - seconds * 3.0).max(f32::from(critter.blows != self.last.blows));
        posture.tame = critter.tame;
        self.flinch =
            (self.flinch - seconds * 3.0).max(f32::from(critter.hurts != self.last.hurts));
        self.fuse = (self.fuse + seconds) * f32::from(critter.threatens);
        self.last = critter.clone();
    }

    fn draw(&self, bestiary: &mut Bestiary, scene: &mut Scene) {
        let (critter, posture, species) = (&self.last, &self.posture, self.last.species);
        let swell = (self.fuse / TUNING.fuse_seconds).min(1.0)
            * f32::from(species.nature().goals.contains(&Goal::Explode));
        let scale =
            species.size(critter.young).y / species.nature().size.y * (1.0 + 0.35 * swell * swell);
        let bob = match species.nature().name {
            _ if posture.flies => 0.05 * libm::sinf(posture.time * 3.0),
            "rabbit" => 0.22 * libm::sinf(posture.stride * 0.4).abs() * posture.pace,
            _ => -0.1 * f32::from(critter.sitting),
        };
        let lean = Quat::from_rotation_x(0.55 * f32::from(critter.sitting))
            * Quat::from_rotation_z(
                0.25 * self.flinch + 0.06 * libm::sinf(posture.stride) * posture.pace,
            );
        let (turn, place) = (
            Quat::from_rotation_y(self.yaw) * lean,
            critter.place + Vec3::Y * bob,
        );
        let mut material =
            Material::solid(Colour::WHITE.mix(Colour::hex(0xff_4838), self.flinch), 0.85);
        self.light
            .into_iter()
            .for_each(|light| bathe(&mut material, light));
        material.colour = material.colour.mix(Colour::hex(0xff_d8b0), swell);
        material.glow = material.glow.max(2.0 * swell * swell);
        for part in bestiary.parts(species, critter.young, scene) {
            if let Some(own) = part.turn(posture) {
                let size = scale
                    * if critter.young && part.is_head() {
                        1.25
                    } else {
                        1.0
                    };
                let instance = Instance::new(
                    &part.mesh,
                    place + turn * part.pivot * scale,
                    material.clone(),
                );
                scene
                    .instances
                    .push(instance.turned(turn * own).scaled(Vec3::splat(size)));
            }
        }
        let middle = place + Vec3::Y * species.nature().size.y / 2.0;
        if critter.burning {
            flames(
                critter.place,
                species.size(critter.young),
                posture.time,
                scene,
            );
        }
        if species.is(Trait::Fiery) {
            scene.lights.push(Light {
                place: middle + turn * Vec3::NEG_Z * 0.6,
                colour: Colour::hex(0xff_8030) * 0.8,
                range: 5.0,
            });
        } else if species.is(Trait::Nocturnal) {
            let glow = 0.3 + libm::sinf(posture.time * 1.7).max(0.0);
            let colour = Colour::hex(0xc8_ff50) * glow * 1.6;
            scene.particles.push(Particle {
                place: middle,
                radius: 0.14,
                streak: Vec3::ZERO,
                colour,
                opacity: 0.0,
            });
        }
    }
}

impl Beasts {
    /// `lookouts` are the eye, and then the far ends of what it can see through.
    pub(super) fn draw(
        &mut self,
        sight: &Seen<'_>,
        critters: &[(u32, Critter)],
        lookouts: &[Place],
        landscape: &mut Landscape,
        scene: &mut Scene,
    ) {
        let seconds =
            (sight.now - std::mem::replace(&mut self.now, sight.now)).clamp(0.0, 1.0) as f32;
        let gap = |critter: &Critter| {
            lookouts
                .iter()
                .map(|from| from.minus(critter.place).length())
                .fold(f32::MAX, f32::min)
        };
        let mut near = Vec::from_iter(
            critters
                .iter()
                .filter(|(_, critter)| gap(critter) < RANGES[0]),
        );
        if near.len() > MOST {
            near.select_nth_unstable_by_key(MOST, |(_, critter)| gap(critter) as u32);
            near.truncate(MOST);
        }
        self.known
            .retain(|number, _| near.iter().any(|(shown, _)| shown == number));
        self.frames += 1;
        for (index, (number, critter)) in near.iter().enumerate() {
            let (species, to_eye) = (critter.species, lookouts[0].minus(critter.place));
            let beast = self.known.entry(*number).or_insert_with(|| Beast {
                last: critter.clone(),
                yaw: facing(critter),
                posture: Posture {
                    time: *number as f32 % 97.0,
                    flies: species.is(Trait::Flier),
                    gropes: species.is(Trait::Undead)
                        && species.nature().goals.contains(&Goal::Hunt),
                    ..Posture::default()
                },
                flinch: 0.0,
                fuse: 0.0,
                light: None,
            });
            let middle = critter.place + Vec3::Y * species.nature().size.y / 2.0;
            if to_eye.length() < RANGES[1] {
                let is_hurt = critter.hurts != beast.last.hurts;
                let pitch = self.random.between(0.92, 1.08)
                    * [1.0, 1.6][usize::from(critter.young)]
                    * [1.0, 1.3][usize::from(is_hurt)];
                let call = voices::of(species)
                    .filter(|_| is_hurt || self.random.chance(seconds / CALL_SECONDS));
                scene
                    .sounds
                    .extend(call.map(|cue| cue.at(middle).pitched(pitch)));
                if critter.threatens
                    && !beast.last.threatens
                    && species.nature().goals.contains(&Goal::Explode)
                {
                    scene.sounds.push(voices::FUSE.at(middle));
                }
                if species.is(Trait::Monster)
                    && sight
                        .level
                        .obstacle(middle, lookouts[0].minus(middle))
                        .is_none()
                {
                    scene.targets.push(Target {
                        place: middle,
                        radius: 0.5,
                    });
                }
            }
            // Finding a chunk's light is dear, so they take turns.
            if beast.light.is_none() || (self.frames + index).is_multiple_of(near.len().max(8)) {
                beast.light = landscape.light_at(middle).or(beast.light);
            }
            beast.follow(critter, to_eye, seconds);
            // Until its light is known, one in a cave would shine.
            if beast.light.is_some() || to_eye.length() > RANGES[1] {
                beast.draw(&mut self.bestiary, scene);
            }
        }
    }
}
