//! Bolts and their sparks. The player's own fly at once, ahead of the room's word.

use super::{Other, cones, cues, palette};
use crate::Arena;
use crate::bolt::{Bolt, LIFE_TICKS, SPARK_TICKS, SPEED, Spark};
use glam::{Quat, Vec3};
use parlor_play::{Random, Sight, Viewpoint};
use parlor_protocol::TICK_SECONDS;
use parlor_scene::shapes::sphere;
use parlor_scene::{
    Colour, Handle, Haptic, HapticEffect, Instance, Light, Material, Mesh, Particle, Scene,
};

const LIFE_SECONDS: f32 = LIFE_TICKS as f32 * TICK_SECONDS;
const SPARK_SECONDS: f32 = SPARK_TICKS as f32 * TICK_SECONDS;
/// Half a bolt's width and length.
const CORE: Vec3 = Vec3::new(0.04, 0.04, 0.45);
/// Seconds in which a bolt that left the blaster on the screen joins the true line from the eye.
const CONVERGE_SECONDS: f32 = 0.3;

struct OwnBolt {
    bolt: Bolt,
    fired: f64,
    /// Seconds of flight that have been swept.
    flown: f32,
    /// From its true place to the blaster's muzzle, when it was fired.
    offset: Vec3,
}

pub(super) struct Lasers {
    ball: Handle<Mesh>,
    own: Vec<OwnBolt>,
    own_sparks: Vec<(f64, Spark)>,
}

impl Lasers {
    pub(super) fn new(scene: &mut Scene) -> Self {
        Self {
            ball: scene.meshes.insert(sphere(1.0, 12)),
            own: Vec::new(),
            own_sparks: Vec::new(),
        }
    }

    pub(super) fn draw(&mut self, sight: &Sight<'_, Arena>, others: &[Other], scene: &mut Scene) {
        self.fire(sight, scene);
        self.fly_own(sight, others, scene);
        // From above, a bolt of true size would be a hair.
        let girth = if sight.viewer.viewpoint == Viewpoint::Overview {
            2.2
        } else {
            1.0
        };
        for own in &self.own {
            let offset = own.offset * (1.0 - own.flown / CONVERGE_SECONDS).max(0.0);
            let bolt = Bolt {
                place: own.bolt.place + offset,
                ..own.bolt.clone()
            };
            self.draw_bolt(&bolt, girth, (own.flown * SPEED).clamp(0.2, 1.0), scene);
        }
        for shown in sight
            .shown::<Bolt>()
            .filter(|shown| shown.earlier.shooter != sight.seat)
        {
            // Flying on from the last sample is right through portals, where a blend is not.
            let (mut bolt, seconds) = (shown.earlier, shown.age * TICK_SECONDS);
            if seconds < LIFE_SECONDS
                && bolt
                    .fly(&sight.level.ground, seconds * SPEED, &[])
                    .is_none()
            {
                self.draw_bolt(&bolt, girth, 1.0, scene);
            }
        }
        for (born, spark) in &self.own_sparks {
            self.draw_spark(
                spark,
                born.to_bits(),
                (sight.now - born) as f32,
                girth,
                scene,
            );
        }
        for shown in sight.shown::<Spark>() {
            let spark = shown.earlier;
            if spark.shooter != sight.seat || spark.victim.is_some() {
                let age = (sight.moment - f64::from(spark.born.0)) as f32 * TICK_SECONDS;
                // A burst at the player's own eyes would blind them.
                if spark.victim != Some(sight.seat) || sight.viewer.viewpoint == Viewpoint::Overview
                {
                    self.draw_spark(&spark, shown.key.into(), age, girth, scene);
                }
            }
        }
    }

    fn fire(&mut self, sight: &Sight<'_, Arena>, scene: &mut Scene) {
        let on_screen = sight
            .own
            .filter(|_| sight.viewer.viewpoint == Viewpoint::FirstPerson);
        let offset = on_screen.map_or(Vec3::ZERO, |own| {
            own.rig.rotation() * sight.controls.aim.rotation * cones::IN_VIEW.with_z(0.0) * 1.3
        });
        for deed in sight.deeds.iter().filter(|deed| deed.age < LIFE_SECONDS) {
            self.own.push(OwnBolt {
                bolt: Bolt {
                    shooter: sight.seat,
                    ..deed.what.bolt.clone()
                },
                fired: sight.now - f64::from(deed.age),
                flown: 0.0,
                offset,
            });
            scene.haptics.push(Haptic::new(HapticEffect::Shot));
        }
    }

    fn fly_own(&mut self, sight: &Sight<'_, Arena>, others: &[Other], scene: &mut Scene) {
        let is_present = |seat| sight.members.get(seat).is_some_and(|member| !member.away);
        let fighters = others.iter().filter(|(seat, ..)| is_present(seat));
        let targets: Vec<_> = fighters
            .map(|(seat, fighter, _)| (*seat, fighter))
            .chain(sight.own.map(|own| (sight.seat, own)))
            .filter(|(_, fighter)| fighter.can_be_hit())
            .map(|(seat, fighter)| (seat, fighter.rig.origin))
            .collect();
        self.own_sparks
            .retain(|(born, _)| sight.now - born < SPARK_SECONDS.into());
        self.own.retain_mut(|own| {
            let age = ((sight.now - own.fired) as f32).min(LIFE_SECONDS);
            let metres = (age - std::mem::replace(&mut own.flown, age)) * SPEED;
            let landing = own.bolt.fly(&sight.level.ground, metres, &targets);
            // Whether it hit a player is for the room to say.
            if let Some(landing) = landing.filter(|landing| landing.victim.is_none()) {
                let (place, normal, shooter) = (own.bolt.place, landing.normal, sight.seat);
                let spark = Spark {
                    place,
                    normal,
                    shooter,
                    ..Spark::default()
                };
                self.own_sparks.push((sight.now, spark));
                scene.sounds.push(cues::LANDING.at(place));
            }
            landing.is_none() && age < LIFE_SECONDS
        });
    }

    /// `grown` is how much of its length has left the muzzle.
    fn draw_bolt(&self, bolt: &Bolt, girth: f32, grown: f32, scene: &mut Scene) {
        let colour = palette::of_seat(bolt.shooter);
        let size = CORE * Vec3::new(girth, girth, grown);
        let along = Quat::from_rotation_arc(Vec3::Z, bolt.direction.normalize_or(Vec3::Z));
        let middle = bolt.place + bolt.direction * -size.z;
        let layer = |material: Material, scale: Vec3| {
            Instance::new(&self.ball, middle, material)
                .turned(along)
                .scaled(size * scale)
                .travelling(bolt.place)
        };
        scene.instances.extend([
            layer(
                Material::glowing(colour.mix(Colour::WHITE, 0.15), 8.0),
                Vec3::ONE,
            ),
            layer(Material::light(colour * 1.6, 2.0), Vec3::new(3.4, 3.4, 1.5)),
        ]);
        scene.lights.push(Light {
            place: middle,
            colour: colour * 1.8 * grown,
            range: 4.5,
        });
    }

    fn draw_spark(&self, spark: &Spark, seed: u64, age: f32, girth: f32, scene: &mut Scene) {
        let (count, speed, seconds) = match (spark.victim, spark.knockout) {
            (None, _) => (10, 3.5, 0.4),
            (Some(_), false) => (18, 4.5, 0.55),
            (Some(_), true) => (48, 6.0, SPARK_SECONDS),
        };
        let left = 1.0 - age.max(0.0) / seconds;
        if left <= 0.0 {
            return;
        }
        let colour = palette::of_seat(spark.victim.unwrap_or(spark.shooter));
        let (centre, flash) = (spark.place + spark.normal * 0.12, left.powi(4));
        let bloom = Instance::new(
            &self.ball,
            centre,
            Material::light(colour * 2.5 * flash, 3.0),
        );
        scene
            .instances
            .push(bloom.scaled(Vec3::splat(speed * 0.16 * (1.4 - left))));
        if flash > 0.05 {
            let place = spark.place + spark.normal * 0.5;
            scene.lights.push(Light {
                place,
                colour: colour * 2.0 * flash,
                range: 3.5,
            });
        }
        let mut random = Random::new(seed);
        for _ in 0..count {
            let scatter = Vec3::from_array([(); 3].map(|()| random.between(-1.0, 1.0)));
            let throw =
                (scatter + spark.normal * 0.7 + Vec3::Y * 0.3) * speed * random.between(0.3, 1.0);
            let velocity = throw * left + Vec3::NEG_Y * 6.0 * age;
            let place = centre + (throw * (1.0 + left) / 2.0 + Vec3::NEG_Y * 3.0 * age) * age;
            let hot = colour.mix(Colour::WHITE, random.between(0.0, 0.4));
            scene.particles.push(Particle {
                place,
                radius: 0.034 * girth * left,
                streak: velocity * 0.03 * left,
                colour: hot * (1.5 + 5.0 * left),
                opacity: 0.7,
            });
        }
    }
}
