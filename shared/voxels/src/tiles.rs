//! The blocks' textures, painted by code from the patterns and colours in the table.

mod made;
mod plants;
mod wild;
mod workshop;

use crate::kind::{DESIGNS, Design, Pattern};
use crate::noise::{hash, mix, ramp, share};
use glam::{IVec2, Vec2, Vec3};
use parlor_scene::{TILE_SIDE, Tile, TileTexel};
use std::array::from_fn;

const SIDE: i32 = TILE_SIDE as i32;

/// Every tile, in the order of [`Block::tile`](crate::Block::tile)'s numbers.
pub fn tiles() -> Vec<Tile> {
    DESIGNS.iter().map(tile).collect()
}

/// What a pattern says of one texel.
#[derive(Clone, Copy)]
struct Dab {
    /// In sRGB, from 0 to 255.
    colour: Vec3,
    alpha: f32,
    /// In texels. Normals are its slopes.
    height: f32,
    roughness: f32,
    metal: bool,
    emission: f32,
}

impl Dab {
    fn of(colour: Vec3) -> Self {
        Self {
            colour,
            alpha: 1.0,
            height: 0.0,
            roughness: 0.9,
            metal: false,
            emission: 0.0,
        }
    }

    fn shaded(self, brightness: f32) -> Self {
        Self {
            colour: self.colour * brightness,
            ..self
        }
    }

    fn raised(self, height: f32) -> Self {
        Self { height, ..self }
    }

    fn rough(self, roughness: f32) -> Self {
        Self { roughness, ..self }
    }

    fn glowing(self, emission: f32) -> Self {
        Self { emission, ..self }
    }

    fn sheer(self, alpha: f32) -> Self {
        Self { alpha, ..self }
    }

    fn metallic(self) -> Self {
        Self {
            metal: true,
            roughness: 0.42,
            ..self
        }
    }
}

/// One texel of one design, and the noises that patterns are made of. All of them repeat with the tile.
#[derive(Clone, Copy)]
struct Brush {
    x: i32,
    /// From the top.
    y: i32,
    first: Vec3,
    second: Vec3,
    seed: u32,
}

/// A texel's place among cells around scattered points.
struct Cell {
    /// From 0 to 1, the same all over the cell.
    tone: f32,
    /// About twice the texels to the cell's edge.
    edge: f32,
    /// From the cell's point.
    offset: Vec2,
}

impl Brush {
    /// From the first colour at 0 to the second at 1.
    fn blend(self, share: f32) -> Dab {
        Dab::of(self.first.lerp(self.second, share))
    }

    fn number(self, one: i32, other: i32) -> f32 {
        share(hash(self.seed, one, other))
    }

    /// From 0 to 1, different in each texel.
    fn speck(self) -> f32 {
        self.number(self.x + 100, self.y)
    }

    /// A brightness within `depth` of 1, different in each texel.
    fn grain(self, depth: f32) -> f32 {
        1.0 + depth * (self.number(self.x, self.y + 100) * 2.0 - 1.0)
    }

    /// From 0 to 1, in patches of this width and height, which divide the side.
    fn cloud(self, width: i32, height: i32) -> f32 {
        let at = |right: i32, down: i32| {
            let (column, row) = (self.x / width + right, self.y / height + down);
            self.number(
                column % (SIDE / width) + 20 * width,
                row % (SIDE / height) + 20 * height,
            )
        };
        let within = |place: i32, size: i32| ramp((place % size) as f32, 0.0, size as f32);
        let [upper, lower] =
            [0, 1].map(|down| mix(at(0, down), at(1, down), within(self.x, width)));
        mix(upper, lower, within(self.y, height))
    }

    /// Its place among `count` by `count` cells.
    fn cell(self, count: i32) -> Cell {
        let (size, here) = (
            SIDE as f32 / count as f32,
            Vec2::new(self.x as f32, self.y as f32) + 0.5,
        );
        let (mut nearest, mut second) = ((f32::MAX, 0.0, Vec2::ZERO), f32::MAX);
        for step in 0..9 {
            let cell = (here / size).as_ivec2() + IVec2::new(step % 3, step / 3) - 1;
            let id = cell.x.rem_euclid(count) + count * cell.y.rem_euclid(count);
            let point =
                cell.as_vec2() + 0.15 + 0.7 * Vec2::new(self.number(id, 1), self.number(id, 2));
            let offset = here - point * size;
            second = second.min(offset.length().max(nearest.0));
            if offset.length() < nearest.0 {
                nearest = (offset.length(), self.number(id, 3), offset);
            }
        }
        Cell {
            tone: nearest.1,
            edge: second - nearest.0,
            offset: nearest.2,
        }
    }

    /// Texels to the tile's nearest edge, from 0 to 7.
    fn inset(self) -> i32 {
        self.x
            .min(self.y)
            .min(SIDE - 1 - self.x)
            .min(SIDE - 1 - self.y)
    }

    /// Texels to the upright line through the middle, from 0 to 7.
    fn off_middle(self) -> i32 {
        (self.x - 8).max(7 - self.x)
    }

    /// Texels from a point.
    fn from(self, x: f32, y: f32) -> f32 {
        Vec2::new(self.x as f32 - x, self.y as f32 - y).length()
    }
}

fn tile(design: &Design) -> Tile {
    let [first, second] = design
        .colours
        .map(|colour| Vec3::from_array(colour.map(f32::from)));
    let dabs: [Dab; TILE_SIDE * TILE_SIDE] = from_fn(|index| {
        let (x, y) = (index as i32 % SIDE, index as i32 / SIDE);
        let (x, y) = if design.turned { (y, x) } else { (x, y) };
        let seed = u32::from_le_bytes([
            design.colours[0][0],
            design.colours[0][1],
            design.colours[0][2],
            0,
        ]);
        paint(
            design.pattern,
            Brush {
                x,
                y,
                first,
                second,
                seed,
            },
        )
    });
    from_fn(|index| {
        let (dab, x, y) = (dabs[index], index as i32 % SIDE, index as i32 / SIDE);
        let height =
            |x: i32, y: i32| dabs[(x.rem_euclid(SIDE) + y.rem_euclid(SIDE) * SIDE) as usize].height;
        let slope = Vec2::new(
            height(x - 1, y) - height(x + 1, y),
            height(x, y + 1) - height(x, y - 1),
        );
        let normal = slope.extend(2.0).normalize() * 127.0;
        let alpha = if design.solid { 1.0 } else { dab.alpha };
        let byte = |share: f32| (share * 255.0).round() as u8;
        TileTexel {
            colour: (dab.colour / 255.0).extend(alpha).to_array().map(byte),
            normal: [normal.x as i8, normal.y as i8],
            metal: byte(dab.metal.into()),
            emission: byte(dab.emission),
            roughness: byte(dab.roughness),
        }
    })
}

fn paint(pattern: Pattern, brush: Brush) -> Dab {
    let painter = match pattern {
        Pattern::Bark => wild::bark,
        Pattern::Bench => workshop::bench,
        Pattern::Birch => wild::birch,
        Pattern::Blaze => workshop::blaze,
        Pattern::Books => made::books,
        Pattern::Bricks => made::bricks,
        Pattern::Bush => plants::bush,
        Pattern::Carved => made::carved,
        Pattern::Casement => workshop::casement,
        Pattern::Casing => workshop::casing,
        Pattern::Chequer => made::chequer,
        Pattern::Chest => workshop::chest,
        Pattern::Cloth => made::cloth,
        Pattern::Cobble => wild::cobble,
        Pattern::Crystal => wild::crystal,
        Pattern::Current => workshop::current,
        Pattern::Embers => wild::embers,
        Pattern::Fern => plants::fern,
        Pattern::Flames => plants::flames,
        Pattern::Flower => plants::flower,
        Pattern::Fringe => wild::fringe,
        Pattern::Furrows => made::furrows,
        Pattern::Gem => wild::gem,
        Pattern::Glass => made::glass,
        Pattern::GlowFern => plants::glow_fern,
        Pattern::GlowSpots => plants::glow_spots,
        Pattern::Glowcap => plants::glowcap,
        Pattern::Grains => wild::grains,
        Pattern::Gravel => wild::gravel,
        Pattern::Hearth => workshop::hearth,
        Pattern::Ice => wild::ice,
        Pattern::Lamp => made::lamp,
        Pattern::Lantern => made::lantern,
        Pattern::Latch => workshop::latch,
        Pattern::Lattice => made::lattice,
        Pattern::Lava => wild::lava,
        Pattern::Leaves => wild::leaves,
        Pattern::Lode => wild::lode,
        Pattern::Masonry => made::masonry,
        Pattern::Metal => made::metal,
        Pattern::MossyCobble => wild::mossy_cobble,
        Pattern::MossyMasonry => made::mossy_masonry,
        Pattern::Mushroom => plants::mushroom,
        Pattern::Ore => wild::ore,
        Pattern::Pad => plants::pad,
        Pattern::Panel => workshop::panel,
        Pattern::Planks => made::planks,
        Pattern::Plaster => made::plaster,
        Pattern::Polished => made::polished,
        Pattern::Reeds => plants::reeds,
        Pattern::Ribs => wild::ribs,
        Pattern::Rings => wild::rings,
        Pattern::Rock => wild::rock,
        Pattern::Roots => plants::roots,
        Pattern::Shards => plants::shards,
        Pattern::Shingles => made::shingles,
        Pattern::Soil => wild::soil,
        Pattern::Spike => plants::spike,
        Pattern::Spots => wild::spots,
        Pattern::Sprouts => plants::sprouts,
        Pattern::Stained => made::stained,
        Pattern::Staves => made::staves,
        Pattern::Strata => wild::strata,
        Pattern::Stub => workshop::stub,
        Pattern::Thatch => made::thatch,
        Pattern::Timber => made::timber,
        Pattern::Torch => made::torch,
        Pattern::Tuft => plants::tuft,
        Pattern::Turf => wild::turf,
        Pattern::Twigs => plants::twigs,
        Pattern::Water => wild::water,
    };
    painter(brush)
}
