//! Faces of a block world, sixteen bytes each, and the tiles that they show.

/// Steps to a block's side, in which quads are placed and sized.
pub const QUAD_STEPS: u32 = 16;
/// Texels along a tile's side. A tile covers one block, and repeats.
pub const TILE_SIDE: usize = 16;
/// The most tiles that one set holds.
pub const MAX_TILES: usize = 2048;

/// The way that a quad faces, which also says along which axes its width and height run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Facing {
    /// Towards -X. Width is along Z, and height along Y.
    West,
    /// Towards +X. Width is along Z, and height along Y.
    East,
    /// Towards -Y. Width is along X, and height along Z.
    Down,
    /// Towards +Y. Width is along X, and height along Z.
    Up,
    /// Towards -Z. Width is along X, and height along Y.
    North,
    /// Towards +Z. Width is along X, and height along Y.
    South,
    /// Upright, from the lowest X and Z of a square as wide as itself to the highest.
    Diagonal,
    /// Upright, from the lowest X and highest Z of that square to the opposite corner.
    CounterDiagonal,
}

impl Facing {
    /// In the order of their numbers: twice the axis, plus one for its positive way.
    pub const ALL: [Self; 8] = [
        Self::West,
        Self::East,
        Self::Down,
        Self::Up,
        Self::North,
        Self::South,
        Self::Diagonal,
        Self::CounterDiagonal,
    ];
}

/// How a quad covers what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cover {
    /// Wholly.
    Opaque,
    /// Where its tile's alpha is a half or more. It is seen from both sides.
    CutOut,
    /// By its tile's alpha.
    Translucent,
    /// By its tile's alpha and by the depth behind it. It ripples, and is seen from both sides.
    Liquid,
}

impl Cover {
    /// In the order of their numbers.
    pub const ALL: [Self; 4] = [Self::Opaque, Self::CutOut, Self::Translucent, Self::Liquid];
}

/// A rectangle within a cube of sixteen blocks. `shaders/include/block.wgsl` reads the same bits.
///
/// | Word | From its lowest bit |
/// |---|---|
/// | 0 | x, y and z (8 each); each corner's openness (2 each) |
/// | 1 | width and height, less one (8 each); tile (11); facing (3); cover (2) |
/// | 2, 3 | each corner's light (16 each): the sky's, then red, green and blue (4 each) |
///
/// Corner 0 is at the start of the width and of the height, 1 at the end of the width, 2 at the end
/// of the height, and 3 at the end of both.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Quad(pub [u32; 4]);

impl Quad {
    /// A quad under the open sky. `start` is the lowest step of the layer, one step thick, whose face
    /// it is: the top of the block at the origin starts at `[0, 15, 0]`. `size` is from 1 to 256.
    #[inline]
    pub const fn new(
        start: [u8; 3],
        size: [u32; 2],
        facing: Facing,
        cover: Cover,
        tile: u16,
    ) -> Self {
        let look = tile as u32 | (facing as u32) << 11 | (cover as u32) << 14;
        Self([
            u32::from_le_bytes([start[0], start[1], start[2], 0xff]),
            (size[0] - 1) | (size[1] - 1) << 8 | look << 16,
            0x000f_000f,
            0x000f_000f,
        ])
    }

    /// The quad with its corners' light, and their openness from 0 in a nook to 3, packed with corner
    /// 0 lowest.
    #[inline]
    pub const fn lit(self, light: u64, openness: u8) -> Self {
        Self([
            self.0[0] & 0xff_ffff | (openness as u32) << 24,
            self.0[1],
            light as u32,
            (light >> 32) as u32,
        ])
    }

    /// As given to [`Quad::new`].
    pub const fn start(self) -> [u8; 3] {
        let [x, y, z, _] = self.0[0].to_le_bytes();
        [x, y, z]
    }

    /// Its width and height in steps.
    pub const fn size(self) -> [u32; 2] {
        [(self.0[1] & 255) + 1, (self.0[1] >> 8 & 255) + 1]
    }

    /// The number of the tile that it shows.
    pub const fn tile(self) -> u16 {
        (self.0[1] >> 16 & 2047) as u16
    }

    /// The way that it faces.
    pub const fn facing(self) -> Facing {
        Facing::ALL[(self.0[1] >> 27 & 7) as usize]
    }

    /// How it covers what is behind it.
    pub const fn cover(self) -> Cover {
        Cover::ALL[(self.0[1] >> 30) as usize]
    }

    /// A corner's light: the sky's, then red, green and blue, each from 0 to 15.
    pub fn light(self, corner: usize) -> [u8; 4] {
        let bits = self.0[2 + corner / 2] >> (corner % 2 * 16);
        [0, 4, 8, 12].map(|shift| (bits >> shift & 15) as u8)
    }

    /// A corner's openness, from 0 in a nook to 3.
    pub const fn openness(self, corner: usize) -> u8 {
        (self.0[0] >> (24 + corner * 2) & 3) as u8
    }
}

/// One texel of a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TileTexel {
    /// In sRGB, with linear alpha.
    pub colour: [u8; 4],
    /// The normal's parts towards the tile's right and its top, in 127ths.
    pub normal: [i8; 2],
    /// From 128 up it is metal.
    pub metal: u8,
    /// At 255 it gives off four times its colour. From 64 up it reflects nothing.
    pub emission: u8,
    /// From 0 for a mirror to 255 for chalk.
    pub roughness: u8,
}

/// What a block's face shows, top row first.
pub type Tile = [TileTexel; TILE_SIDE * TILE_SIDE];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_field_of_a_quad_reads_back_at_its_limits() {
        let (facing, cover) = (Facing::CounterDiagonal, Cover::Translucent);
        let quad = Quad::new([255, 0, 7], [256, 1], facing, cover, 2047);
        assert_eq!((quad.light(3), quad.openness(3)), ([15, 0, 0, 0], 3));
        let quad = quad.lit(0x4321_0000_ffff_0009, 0b10_00_11_01);
        assert_eq!((quad.start(), quad.size()), ([255, 0, 7], [256, 1]));
        assert_eq!((quad.facing(), quad.cover()), (facing, cover));
        assert_eq!(quad.tile(), 2047);
        let lights = [[9, 0, 0, 0], [15; 4], [0; 4], [1, 2, 3, 4]];
        assert_eq!([0, 1, 2, 3].map(|corner| quad.light(corner)), lights);
        assert_eq!([0, 1, 2, 3].map(|at| quad.openness(at)), [1, 3, 0, 2]);
    }
}
