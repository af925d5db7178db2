//! What is heard and felt: each stuff's own sound, steps, water, portals, birds and crickets.

use super::{Others, Seen, music, voices};
use crate::clock::DAYLIGHT;
use crate::grid::{Realm, block_at, middle};
use crate::level::Cause;
use crate::motion::Deed;
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use parlor_play::{Footfalls, Random, level as flat};
use parlor_scene::{Cue, Haptic, HapticEffect, Scene, Tone};
use parlor_space::Place;
use parlor_voxels::{Block, Stuff};

/// Metres: three steps a second at a walk.
const STRIDE: f32 = 1.5;
/// Metres within which others' work and steps are heard.
const EARSHOT: f32 = 32.0;
/// Metres a second below which a landing is only a step, and at which it is felt in full.
const LANDINGS: [f32; 2] = [6.0, 20.0];

const OPENING: Cue = Cue::effect(&[
    Tone::sine(220.0, 0.35, 0.16).to(880.0).bright(2.0, 1.2),
    Tone::noise(1800.0, 2.0, 0.3, 0.08).to(4200.0),
]);
const FIZZLE: Cue = Cue::effect(&[Tone::sine(260.0, 0.14, 0.12).to(150.0).bright(1.0, 2.0)]);
const CROSSING: Cue = Cue::effect(&[
    Tone::noise(500.0, 1.5, 0.45, 0.18)
        .to(2400.0)
        .swelling(0.04),
    Tone::sine(330.0, 0.4, 0.08).to(660.0).wobbling(14.0, 0.03),
]);
const BIRD: Cue = Cue::ambience(&[
    Tone::sine(2900.0, 0.07, 0.05).to(3700.0).swelling(0.015),
    Tone::sine(3100.0, 0.07, 0.05)
        .to(3900.0)
        .swelling(0.015)
        .after(0.13),
    Tone::sine(3800.0, 0.16, 0.04)
        .to(2600.0)
        .wobbling(28.0, 0.04)
        .after(0.28),
]);
const CRICKET: Cue = Cue::ambience(&[
    Tone::sine(4300.0, 0.04, 0.025).swelling(0.008),
    Tone::sine(4300.0, 0.04, 0.025).swelling(0.008).after(0.06),
    Tone::sine(4300.0, 0.04, 0.025).swelling(0.008).after(0.12),
]);
const STONE: &[Tone] = &[
    Tone::noise(1300.0, 1.4, 0.08, 0.3),
    Tone::sine(170.0, 0.08, 0.2).to(110.0),
];
const SOIL: &[Tone] = &[
    Tone::noise(480.0, 1.0, 0.12, 0.32),
    Tone::sine(95.0, 0.09, 0.2).to(70.0),
];
const SAND: &[Tone] = &[Tone::noise(2300.0, 0.6, 0.17, 0.16).swelling(0.02)];
const SNOW: &[Tone] = &[
    Tone::noise(900.0, 2.5, 0.1, 0.22),
    Tone::noise(1500.0, 3.0, 0.07, 0.14).after(0.05),
];
const WOOD: &[Tone] = &[
    Tone::sine(240.0, 0.11, 0.28).to(190.0).bright(2.3, 1.0),
    Tone::noise(900.0, 2.0, 0.04, 0.16),
];
const LEAVES: &[Tone] = &[
    Tone::noise(3600.0, 0.8, 0.09, 0.13),
    Tone::noise(2500.0, 0.9, 0.12, 0.1).after(0.05),
];
const CLOTH: &[Tone] = &[Tone::noise(320.0, 0.9, 0.13, 0.3).swelling(0.015)];
const GLASS: &[Tone] = &[
    Tone::sine(2100.0, 0.18, 0.1).bright(2.76, 0.9),
    Tone::noise(5200.0, 3.0, 0.05, 0.1),
];
const METAL: &[Tone] = &[
    Tone::sine(620.0, 0.3, 0.15).bright(1.41, 1.8),
    Tone::noise(3000.0, 2.0, 0.03, 0.12),
];
const LIQUID: &[Tone] = &[
    Tone::noise(800.0, 1.2, 0.28, 0.2).to(1900.0).swelling(0.02),
    Tone::sine(320.0, 0.1, 0.1).to(760.0).after(0.04),
];

/// How a block sounds when it is set down.
fn voice(block: Block) -> Cue {
    Cue::effect(match block.kind().stuff {
        Stuff::Stone => STONE,
        Stuff::Soil => SOIL,
        Stuff::Sand => SAND,
        Stuff::Snow => SNOW,
        Stuff::Wood => WOOD,
        Stuff::Leaves | Stuff::Plant => LEAVES,
        Stuff::Cloth => CLOTH,
        Stuff::Glass => GLASS,
        Stuff::Metal => METAL,
        Stuff::Liquid => LIQUID,
    })
}

/// A block was broken or placed.
pub(super) fn edit(at: IVec3, [was, now]: [Block; 2], by: Cause, eye: Place, scene: &mut Scene) {
    let (broken, place) = (now == Block::AIR, middle(at));
    let (block, pitch, caption, effect) = match broken {
        true => (was, 0.8, "A block breaks", HapticEffect::Shot),
        false => (now, 1.1, "A block is placed", HapticEffect::Knock),
    };
    // No two blocks side by side sound quite alike.
    let pitch = pitch
        + at.wrapping_mul(IVec3::new(3, 5, 1))
            .rem_euclid(IVec3::splat(7))
            .element_sum() as f32
            * 0.008;
    match by {
        Cause::Own => {
            // However far off, one's own work is heard as if within reach.
            let near = eye + place.minus(eye).clamp_length_max(2.0);
            scene.sounds.push(voice(block).at(near).pitched(pitch));
            scene.haptics.push(Haptic::new(effect).scaled(0.7));
        }
        _ if place.minus(eye).length() < EARSHOT => {
            let cue = voice(block).captioned(caption);
            scene.sounds.push(cue.at(place).pitched(pitch));
        }
        _ => {}
    }
}

/// Says whether a change is a door, a switch or a piston at work, which is heard and leaves no dust.
pub(super) fn mechanism(at: IVec3, [was, now]: [Block; 2], eye: Place, scene: &mut Scene) -> bool {
    let is_switched =
        was.base() == now.base() && (was.is_on() != now.is_on() || now.base() == Block::REPEATER);
    let is_ram = [was, now].iter().any(|block| block.base() == Block::RAM);
    let cue = match now {
        Block::LIT_POWDER_KEG => voices::FUSE,
        _ if is_ram || is_switched && now.is_solid() => voice(now.max(was)),
        _ if is_switched => voices::CLACK,
        _ => return false,
    };
    if middle(at).minus(eye).length() < EARSHOT / 2.0 {
        scene.sounds.push(
            cue.at(middle(at))
                .pitched(if now.is_on() { 1.15 } else { 0.9 })
                .scaled(0.7),
        );
    }
    true
}

/// A block starts to crack.
pub(super) fn knock(at: IVec3, block: Block, scene: &mut Scene) {
    (scene.sounds).push(voice(block).at(middle(at)).pitched(1.4).scaled(0.5));
    scene.haptics.push(Haptic::new(HapticEffect::Click));
}

/// The portal tool is used.
pub(super) fn tool(opened: bool, scene: &mut Scene) {
    scene
        .sounds
        .push(if opened { OPENING } else { FIZZLE }.here());
    (scene.haptics).extend(opened.then_some(Haptic::new(HapticEffect::Shot)));
}

#[derive(Default)]
pub(super) struct Sounds {
    footfalls: Footfalls,
    was_wet: bool,
    /// The last frame's time, in halves of a second.
    half: u64,
}

impl Sounds {
    pub(super) fn play(
        &mut self,
        sight: &Seen<'_>,
        others: &Others,
        eye: Place,
        scene: &mut Scene,
    ) {
        scene.soundscape = Some(&music::MEADOW);
        // What the feet are in, if it makes a sound, or else what they are on.
        let underfoot = |feet: Place| {
            let blocks = [0.03, -0.05].map(|up| sight.level.block(block_at(feet + Vec3::Y * up)));
            blocks.into_iter().find(|block| *block != Block::AIR)
        };
        let bodies = others.iter().map(|(seat, body, _)| (*seat, body));
        let bodies = bodies.chain(sight.own.map(|own| (sight.seat, own)));
        let walkers = bodies.filter(|(_, body)| !body.flying && !body.sneaking);
        let walkers = walkers.map(|(seat, body)| (seat, body.feet()));
        for step in self.footfalls.follow(STRIDE, walkers) {
            let is_heard = step.leapt_from.is_none() && step.place.minus(eye).length() < EARSHOT;
            if let Some(block) = underfoot(step.place).filter(|_| is_heard) {
                let sound = voice(block).at(step.place).pitched(step.pitch);
                scene.sounds.push(sound.scaled(0.35));
            }
        }
        if let Some(own) = sight.own {
            let ground = underfoot(own.feet());
            let is_wet = ground.is_some_and(|block| block.fluid().is_some());
            if !std::mem::replace(&mut self.was_wet, is_wet) && is_wet && own.velocity.y < -3.5 {
                scene.sounds.push(voice(Block::WATER).here().pitched(0.7));
            }
            for deed in sight.deeds {
                match deed.what {
                    Deed::Landed(speed) if speed > LANDINGS[0] => {
                        let force = (speed / LANDINGS[1]).min(1.0);
                        let thud = ground.map(|block| voice(block).here().pitched(0.75));
                        scene.sounds.extend(thud.map(|thud| thud.scaled(force)));
                        (scene.haptics).push(Haptic::new(HapticEffect::Landing).scaled(force));
                    }
                    Deed::Landed(_) => {}
                    Deed::Crossed => {
                        scene.sounds.push(CROSSING.here());
                        scene.haptics.push(Haptic::new(HapticEffect::Portal));
                    }
                }
            }
        }
        self.wildlife(sight, eye, scene);
    }

    /// Birds by day and crickets by night, in fair weather, wherever something green is near.
    fn wildlife(&mut self, sight: &Seen<'_>, eye: Place, scene: &mut Scene) {
        let half = (sight.now * 2.0) as u64;
        let mut random = Random::new(half);
        let (cue, chance) = match sight.level.clock.days(sight.moment).fract() < DAYLIGHT {
            true => (BIRD, 0.14),
            false => (CRICKET, 0.7),
        };
        let fair = (scene.outdoors.as_ref()).map_or(1.0, |it| 1.0 - it.weather.overcast);
        if std::mem::replace(&mut self.half, half) == half || !random.chance(chance * fair) {
            return;
        }
        let way = Vec2::from_angle(random.between(-3.2, 3.2)) * random.between(4.0, 12.0);
        let (at, block) =
            sight
                .level
                .summit(Realm::Surface, block_at(eye + flat(way)).xz(), i32::MIN);
        let is_green = matches!(block.kind().stuff, Stuff::Soil | Stuff::Leaves);
        if is_green && (-16.0..10.0).contains(&middle(at).minus(eye).y) {
            (scene.sounds).push(cue.at(middle(at)).pitched(random.between(0.85, 1.2)));
        }
    }
}
