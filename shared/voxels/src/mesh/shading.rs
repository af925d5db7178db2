//! The light at a face's corners: the mean of the open blocks that touch each, and their number.

use crate::light::{Lighting, OPEN, PADDED};
use parlor_scene::Quad;

/// For each axis of a face, the axes of its width and of its height.
pub(super) const SPANS: [[usize; 2]; 3] = [[2, 1], [0, 2], [0, 1]];
/// Cells to a step along each axis.
pub(super) const STRIDES: [usize; 3] = [PADDED, 1, PADDED * PADDED];

/// For each corner, in a quad's order, the sum of the cells around it.
pub(super) type Corners = [u32; 4];

/// A way to light faces.
pub(crate) trait Shading {
    /// The corners of a face across this axis that looks into this open cell.
    fn corners(&self, axis: usize, cell: usize) -> Corners;
    /// The light of one open cell at every corner.
    fn flat(&self, cell: usize) -> Corners;
    fn apply(quad: Quad, corners: Corners) -> Quad;
}

/// The open sky on every face.
pub(crate) struct Unlit;

impl Shading for Unlit {
    fn corners(&self, _: usize, _: usize) -> Corners {
        [0; 4]
    }

    fn flat(&self, _: usize) -> Corners {
        [0; 4]
    }

    fn apply(quad: Quad, _: Corners) -> Quad {
        quad
    }
}

impl Shading for Lighting {
    #[inline(always)]
    fn corners(&self, axis: usize, cell: usize) -> Corners {
        let [across, along] = SPANS[axis].map(|axis| STRIDES[axis]);
        let cells = &self.cells[cell - across - along..][..=2 * (across + along)];
        let at = |column: usize, row: usize| cells[column * across + row * along];
        let corner = |column: usize, row: usize| {
            let (one, other) = (at(column, 1), at(1, row));
            // Light does not squeeze between two opaque blocks.
            let diagonal = at(column, row) & ((one | other) / OPEN).wrapping_neg();
            (at(1, 1) + one + other).wrapping_add(diagonal)
        };
        [corner(0, 0), corner(2, 0), corner(0, 2), corner(2, 2)]
    }

    fn flat(&self, cell: usize) -> Corners {
        [self.cells[cell] << 2; 4]
    }

    #[inline(always)]
    fn apply(quad: Quad, corners: Corners) -> Quad {
        let (mut light, mut openness) = (0, 0);
        for (corner, sum) in corners.into_iter().enumerate() {
            let others = sum.wrapping_sub(OPEN) / OPEN;
            // The four channels are divided by the number of open cells in one multiplication.
            let lanes = (u64::from(sum) | u64::from(sum) << 24) & 0x003f_003f_003f_003f;
            let scaled = lanes * [256, 128, 85, 64][others as usize] + 0x0080_0080_0080_0080;
            let means = scaled >> 8 & 0x000f_000f_000f_000f;
            let pairs = means | means >> 12;
            light |= ((pairs | pairs >> 24) & 0xffff) << (16 * corner);
            openness |= (others as u8) << (2 * corner);
        }
        quad.lit(light, openness)
    }
}
