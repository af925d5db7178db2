//! What the near patches' faces give rise to: grass on turf, and lights in blocks that glow.

use glam::{IVec3, Vec3};
use parlor_scene::{Colour, Facing, Lawn, Light, Listed, Outdoors, Patch, Sod, Tier};
use parlor_space::Place;
use parlor_voxels::Block;
use std::sync::Arc;

const TURFS: [&str; 3] = ["grass", "forest_grass", "dry_grass"];
/// Centimetres.
const GRASS_HEIGHT: u8 = 30;
/// Metres that the eye may stray before the patches are picked again.
const SLACK: f32 = 4.0;
/// Metres from the eye at which a light has faded out, and from a light that it reaches.
const GLOW_REACH: f32 = 28.0;
const GLOW_RANGE: f32 = 7.0;
/// A patch that is full of lamps is lit well enough by the light that spreads through it.
const MOST_GLOWS: usize = 16;

#[derive(Clone, Copy)]
enum Source {
    Turf([u8; 3]),
    Glow(Colour),
}

struct Yield {
    patch: Arc<Patch>,
    lawn: Option<Arc<Lawn>>,
    glows: Vec<Light>,
}

pub(super) struct Flora {
    /// By tile.
    sources: Vec<Option<Source>>,
    near: Vec<Yield>,
    /// The list and the eye that those were picked by.
    picked: Option<(Arc<[Listed]>, Place)>,
}

impl Flora {
    pub(super) fn new(tiles: usize) -> Self {
        let mut sources = vec![None; tiles];
        for block in Block::all().filter(|block| block.fluid().is_none()) {
            let kind = block.kind();
            if TURFS.contains(&kind.name) {
                sources[usize::from(block.tile(Facing::Up))] = Some(Source::Turf(kind.colour));
            } else if kind.glow != [0; 3] {
                let levels = Vec3::from(kind.glow.map(f32::from)) / 15.0;
                let glow = Source::Glow(Colour(levels * levels * levels * 1.6));
                sources[usize::from(block.tile(Facing::South))] = Some(glow);
            }
        }
        Self {
            sources,
            near: Vec::new(),
            picked: None,
        }
    }

    fn harvest(&self, patch: &Arc<Patch>) -> Yield {
        let (mut sods, mut glows) = (Vec::new(), Vec::<Light>::new());
        for quad in patch.quads() {
            let start = IVec3::from(quad.start().map(i32::from));
            match self
                .sources
                .get(usize::from(quad.tile()))
                .copied()
                .flatten()
            {
                Some(Source::Turf(colour)) if quad.facing() == Facing::Up => {
                    let [width, depth] = quad.size().map(|steps| steps / 16);
                    let mean = |part: usize| {
                        (0..4)
                            .map(|corner| quad.light(corner)[part])
                            .sum::<u8>()
                            .div_ceil(4)
                    };
                    let (light, first) = (
                        [0, 1, 2, 3].map(mean),
                        (start + IVec3::new(8, 1, 8)).as_vec3() / 16.0 - 8.0,
                    );
                    sods.extend((0..width * depth).map(|at| Sod {
                        middle: first + Vec3::new((at % width) as f32, 0.0, (at / width) as f32),
                        colour,
                        light,
                    }));
                }
                Some(Source::Glow(colour)) if glows.len() < MOST_GLOWS => {
                    let place =
                        patch.corner() + ((start / 16).as_vec3() + Vec3::new(0.5, 0.65, 0.5));
                    if glows.iter().all(|known| known.place != place) {
                        glows.push(Light {
                            place,
                            colour,
                            range: GLOW_RANGE,
                        });
                    }
                }
                _ => {}
            }
        }
        let centre = patch.corner() + Vec3::splat(8.0);
        let lawn = Lawn {
            centre,
            radius: 14.0,
            side: 100,
            height: GRASS_HEIGHT,
            sods,
        };
        Yield {
            patch: Arc::clone(patch),
            lawn: (!lawn.sods.is_empty()).then(|| Arc::new(lawn)),
            glows,
        }
    }

    pub(super) fn draw(
        &mut self,
        patches: &Arc<[Listed]>,
        eye: Place,
        tier: Tier,
        outdoors: &mut Outdoors,
    ) {
        let is_current =
            |(list, at): &(_, Place)| Arc::ptr_eq(list, patches) && at.minus(eye).length() < SLACK;
        if !self.picked.as_ref().is_some_and(is_current) {
            self.picked = Some((Arc::clone(patches), eye));
            let mut old = std::mem::take(&mut self.near);
            for Listed { patch, is_shown } in patches.iter() {
                let way = eye.minus(patch.corner());
                let gap = way.distance(way.clamp(Vec3::ZERO, Vec3::splat(16.0)));
                if *is_shown && patch.level() == 0 && gap < tier.grass_reach() + SLACK {
                    let known = old.iter().position(|it| Arc::ptr_eq(&it.patch, patch));
                    let found =
                        known.map_or_else(|| self.harvest(patch), |index| old.swap_remove(index));
                    self.near.push(found);
                }
            }
        }
        let reach = GLOW_REACH.min(tier.grass_reach());
        for Yield { lawn, glows, .. } in &self.near {
            outdoors.lawns.extend(lawn.clone());
            for glow in glows {
                let share = ((reach - glow.place.minus(eye).length()) / 8.0).min(1.0);
                (outdoors.glows).extend((share > 0.0).then(|| Light {
                    colour: glow.colour * share,
                    ..*glow
                }));
            }
        }
    }
}
