//! Which sides of a chunk are joined by blocks that can be seen through, so that caves can be culled.

use crate::grid::Mask;

/// For each side of a chunk, in the order of [`Facing`](parlor_scene::Facing), a bit for each side that it is joined to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Passages(pub [u8; 6]);

impl Passages {
    /// Those of a chunk of air.
    pub const ALL: Self = Self([0b11_1111; 6]);
    /// Those of a chunk of stone.
    pub const NONE: Self = Self([0; 6]);

    pub(crate) fn through(opaque: &Mask) -> Self {
        let (mut passages, mut unseen) = (Self::NONE, opaque.map(|word| !word));
        let mut front = Vec::with_capacity(256);
        for first in 0..256 {
            while unseen[first] != 0 {
                front.push((first, 1 << unseen[first].trailing_zeros()));
                let mut sides = 0;
                while let Some((column, seeds)) = front.pop() {
                    let run = runs_holding(seeds, unseen[column]);
                    unseen[column] &= !run;
                    sides |= (run as u8 & 1) << 2 | ((run >> 15) as u8) << 3;
                    let (x, z) = (column % 16, column / 16);
                    let steps = [
                        (0, x == 0, -1),
                        (1, x == 15, 1),
                        (4, z == 0, -16),
                        (5, z == 15, 16),
                    ];
                    for (side, at_edge, step) in steps {
                        let next = column.wrapping_add_signed(step);
                        if at_edge {
                            sides |= u8::from(run != 0) << side;
                        } else if unseen[next] & run != 0 {
                            front.push((next, run));
                        }
                    }
                }
                for (side, joined) in passages.0.iter_mut().enumerate() {
                    *joined |= sides * (sides >> side & 1);
                }
            }
        }
        passages
    }
}

/// The runs of set bits in `open` that have a seed in them.
fn runs_holding(seeds: u16, open: u16) -> u16 {
    let (mut filled, mut rising, mut falling) = (seeds & open, open, open);
    for shift in [1, 2, 4, 8] {
        filled |= rising & filled << shift | falling & filled >> shift;
        rising &= rising << shift;
        falling &= falling >> shift;
    }
    filled
}
