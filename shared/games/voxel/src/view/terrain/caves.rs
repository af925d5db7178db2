//! Which chunks a line of sight can reach from an eye, whichever way that looks.
//!
//! A straight line never turns back along an axis, so one sweep outwards from the eye is enough.

use glam::{IVec2, IVec3, Vec3Swizzles};
use parlor_voxels::{BOTTOM, Passages, SIDE, TOP};

/// The world's chunks in a column, and one of open sky.
pub(super) const STOREYS: usize = ((TOP - BOTTOM) / SIDE + 1) as usize;

/// A column's chunks, from the lowest.
pub(super) type Shaft = [Passages; STOREYS];

/// A chunk's number in its column, or that of the nearest.
pub(super) fn storey_of(height: i32) -> usize {
    (height - BOTTOM / SIDE).clamp(0, STOREYS as i32 - 1) as usize
}

pub(super) struct Sightlines {
    eye: IVec2,
    radius: i32,
    /// For each column, a bit for each chunk that is reached.
    reached: Vec<u32>,
    /// Whether any line leaves the chunks that are known.
    pub(super) escapes: bool,
}

/// Steps from 0 outwards, so that each comes after the one that is nearer to 0.
fn outwards(least: i32, most: i32) -> impl Iterator<Item = i32> {
    (0..=most).chain((least..0).rev())
}

/// The bit of the side by which a line leaves a chunk for the next one out, and the number of the
/// side by which it enters that.
const fn sides(axis: usize, step: i32) -> (u8, usize) {
    let positive = (step > 0) as usize;
    (1 << (2 * axis + positive), 2 * axis + 1 - positive)
}

impl Sightlines {
    /// Looks this many columns each way from a chunk. A column that is not known is open.
    pub(super) fn new<'a>(
        eye: IVec3,
        radius: i32,
        shaft: impl Fn(IVec2) -> Option<&'a Shaft>,
    ) -> Self {
        let count = (2 * radius + 1).pow(2) as usize;
        let mut lines = Self {
            eye: eye.xz(),
            radius,
            reached: vec![0; count],
            escapes: false,
        };
        let level = storey_of(eye.y) as i32;
        // The sides by which sight can leave each chunk.
        let mut exits = vec![[0_u8; STOREYS]; count];
        for (x, z) in
            outwards(-radius, radius).flat_map(|x| outwards(-radius, radius).map(move |z| (x, z)))
        {
            let step = IVec2::new(x, z);
            let inner = [(0, x, IVec2::X), (2, z, IVec2::Y)].map(|(axis, along, way)| {
                let before = exits[lines.index(step - way * along.signum())];
                (before, sides(axis, along))
            });
            if step != IVec2::ZERO && inner.iter().all(|(before, _)| *before == [0; STOREYS]) {
                continue;
            }
            let (index, known) = (lines.index(step), shaft(eye.xz() + step));
            let (shaft, own) = (
                known.unwrap_or(&[Passages::ALL; STOREYS]),
                &mut exits[index],
            );
            for rise in outwards(-level, STOREYS as i32 - 1 - level) {
                let storey = (level + rise) as usize;
                let beside = inner
                    .each_ref()
                    .map(|(before, sides)| (before[storey], *sides));
                let below = (own[(level + rise - rise.signum()) as usize], sides(1, rise));
                for (open, (exit, entry)) in [beside[0], beside[1], below] {
                    if open & exit != 0 {
                        own[storey] |= shaft[storey].0[entry];
                        lines.reached[index] |= 1 << storey;
                    }
                }
                if step == IVec2::ZERO && rise == 0 {
                    (own[storey], lines.reached[index]) = (u8::MAX, 1 << storey);
                }
            }
            let is_edge = known.is_none() || step.abs().max_element() == radius;
            lines.escapes |= is_edge && lines.reached[index] != 0;
        }
        lines
    }

    fn index(&self, step: IVec2) -> usize {
        ((step.x + self.radius) * (2 * self.radius + 1) + step.y + self.radius) as usize
    }

    /// Beyond its radius, any chunk may be seen once a line escapes.
    pub(super) fn reaches(&self, chunk: IVec3) -> bool {
        match chunk.xz().chebyshev_distance(self.eye) > self.radius as u32 {
            true => self.escapes,
            false => self.reached[self.index(chunk.xz() - self.eye)] >> storey_of(chunk.y) & 1 == 1,
        }
    }
}
