//! The light that reaches things which are not blocks, such as players and what they hold.

use super::NEARBY;
use crate::grid::WAYS;
use glam::{IVec3, Vec3, Vec3Swizzles};
use parlor_scene::{Colour, Finish, Material};
use parlor_voxels::{BOTTOM, Land, Light, Lighting, TOP, chunk_of};

/// Chunks whose light is kept, at 23 KB each: one for each player of a full room, and a few more.
const MOST_CHUNKS: usize = 40;
/// What is left of the sky's light in a cave, so that a lamp still has something to fall on.
const LEAST_SKY: f32 = 0.03;

struct Known {
    chunk: IVec3,
    lighting: Lighting,
    is_outdated: bool,
}

#[derive(Default)]
pub(super) struct Lamplight {
    /// The oldest first.
    known: Vec<Known>,
    eye: IVec3,
    /// A frame lights one chunk at most.
    has_worked: bool,
}

impl Lamplight {
    pub(super) fn begin_frame(&mut self, eye: IVec3) {
        (self.eye, self.has_worked) = (eye, false);
    }

    /// An edit can shade any chunk below it.
    pub(super) fn outdate(&mut self, chunk: IVec3) {
        for known in &mut self.known {
            known.is_outdated |= known.chunk.xz().chebyshev_distance(chunk.xz()) <= 1;
        }
    }

    /// The light in a block near the eye, unless that must wait for another frame.
    pub(super) fn at(&mut self, land: &mut Land, block: IVec3) -> Option<Light> {
        let block = block.with_y(block.y.clamp(BOTTOM, TOP - 1));
        let chunk = chunk_of(block);
        if chunk.xz().chebyshev_distance(self.eye.xz()) > NEARBY {
            return None;
        }
        let is_current = |known: &Known| known.chunk == chunk && !known.is_outdated;
        if !self.known.iter().any(is_current) && !std::mem::replace(&mut self.has_worked, true) {
            self.known.retain(|known| known.chunk != chunk);
            if self.known.len() == MOST_CHUNKS {
                self.known.remove(0);
            }
            self.known.push(Known {
                chunk,
                lighting: land.lighting(chunk),
                is_outdated: false,
            });
        }
        // A thing that pokes into a wall has the light from beside that.
        let lit = |block: IVec3| {
            let known = self
                .known
                .iter()
                .find(|known| known.chunk == chunk_of(block))?;
            Some(known.lighting.at(block))
        };
        let own = lit(block)?;
        let beside = WAYS.iter().filter_map(|way| lit(block + *way));
        let strength = |light: &Light| light.colour.iter().sum::<u8>() + 3 * light.sky;
        Some(match strength(&own) {
            0 => beside.max_by_key(strength).unwrap_or(own),
            _ => own,
        })
    }
}

/// Changes a material so that it shows as it would in this light. The curves are those of
/// `shaders/include/block.wgsl` and `air.wgsl`.
pub(in crate::view) fn bathe(material: &mut Material, light: Light) {
    if matches!(material.finish, Finish::Light { .. }) || material.glow >= 1.0 {
        return;
    }
    let open = f32::from(light.sky) / 15.0;
    let sky = (open * open).max(LEAST_SKY) * (1.0 - material.glow);
    let levels = Vec3::from(light.colour.map(f32::from)) / 15.0;
    let own = levels * levels * levels + material.glow;
    let (colour, glow) = (material.colour.0 * (own + sky), own.element_sum() / 3.0);
    material.colour = Colour(colour / colour.max_element().max(1.0));
    material.glow = glow / (glow + sky);
}
