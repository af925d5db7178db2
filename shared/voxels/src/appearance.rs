//! How a world's chunks look: their light and their faces, and which of them an edit changes.

use crate::grid::{BOTTOM, SIDE, STOREYS, chunk_of};
use crate::mesh::{self, Unlit};
use crate::{Block, Land, Light, Lighting, Meshed, Passages};
use glam::{IVec3, Vec3Swizzles};
use parlor_scene::Quad;

/// The farthest block from an edit whose faces its light can change.
const LIGHT_REACH: i32 = 16;

/// The chunks whose faces an edit can change, or their corners' shade: up to eight.
pub fn touched_by(position: IVec3) -> Vec<IVec3> {
    chunks_between(position - 1, position + 1)
}

fn chunks_between(low: IVec3, high: IVec3) -> Vec<IVec3> {
    let (low, high) = (chunk_of(low), chunk_of(high));
    let mut chunks = Vec::new();
    for y in low.y.max(STOREYS.start)..(high.y + 1).min(STOREYS.end) {
        for z in low.z..=high.z {
            chunks.extend((low.x..=high.x).map(|x| IVec3::new(x, y, z)));
        }
    }
    chunks
}

impl Land {
    /// A chunk's lit faces and its passages. It takes the edits of nine columns into account.
    pub fn mesh(&mut self, chunk: IVec3) -> Meshed {
        let bare = |passages| Meshed {
            quads: Vec::new(),
            passages,
        };
        if self.chunk(chunk).uniform() == Some(Block::AIR) {
            return bare(Passages::ALL);
        }
        let around = self.around(chunk);
        if mesh::is_buried(&around) {
            return bare(Passages::NONE);
        }
        let passages = Passages::through(around.middle().opaque());
        let lighting = self.lighting(chunk);
        Meshed {
            quads: self.faces(chunk, Some(&lighting)),
            passages,
        }
    }

    /// A chunk's faces in its lighting, or else all under the open sky with no shade in corners.
    pub fn faces(&mut self, chunk: IVec3, lighting: Option<&Lighting>) -> Vec<Quad> {
        if self.chunk(chunk).uniform() == Some(Block::AIR) {
            return Vec::new();
        }
        match lighting {
            Some(lighting) => mesh::faces(&self.around(chunk), lighting),
            None => mesh::faces(&self.around(chunk), &Unlit),
        }
    }

    /// The light of a whole chunk.
    pub fn lighting(&mut self, chunk: IVec3) -> Lighting {
        let (around, skylines) = self.around_under_sky(chunk);
        Lighting::new(&around, skylines, chunk.y * SIDE)
    }

    /// The light in one block, which costs as much as its chunk's.
    pub fn light(&mut self, position: IVec3) -> Light {
        self.lighting(chunk_of(position)).at(position)
    }

    /// The chunks whose meshes an edit can change, the nearest first. It may cast a shadow far down.
    pub fn relit_by(&mut self, position: IVec3) -> Vec<IVec3> {
        let mut foot = position;
        if self.height(position.xz()) <= position.y + 1 {
            foot.y = foot.y.min(crate::TOP);
            while foot.y > BOTTOM && !self.block(foot - IVec3::Y).casts_shade() {
                foot.y -= 1;
            }
        }
        let mut chunks = chunks_between(foot - LIGHT_REACH, position + LIGHT_REACH);
        let gap = |chunk: &IVec3| {
            let (low, high) = (chunk * SIDE - 1, chunk * SIDE + SIDE);
            (low - position)
                .max(foot - high)
                .max(IVec3::ZERO)
                .element_sum()
        };
        chunks.retain(|chunk| gap(chunk) < LIGHT_REACH);
        chunks.sort_by_key(gap);
        chunks
    }
}
