//! Far terrain, in blocks of two, four and eight times the size.

use crate::around::{Around, Held};
use crate::canvas::Canvas;
use crate::grid::{BOTTOM, SEA, SIDE, TOP, position_of};
use crate::sketch::Sketch;
use crate::terrain::{Relief, stratum};
use crate::{Block, Chunk, Land, Shape, mesh};
use glam::{IVec2, IVec3, Vec3Swizzles};
use parlor_scene::{Cover, Quad};
use std::array::from_fn;
use std::ops::Range;

/// How far a skirt hangs below the lowest ground at a tile's edge, in cells. That is more than a
/// neighbour of the next level or of any finer one can have rounded its own down.
const SKIRT: i32 = 2;

/// Sixteen by sixteen columns of large cells.
struct Coarse {
    level: u32,
    corner: IVec2,
    /// The height of the lowest cell, in cells.
    floor: i32,
    cubes: Vec<Chunk>,
}

impl Land {
    /// The faces of a column of cubes whose cells are `1 << level` blocks wide, for a level from 1 to
    /// 3. The tile's X and Z, and the height that comes with each cube's quads, count such cubes.
    ///
    /// Trees, buildings and edits are there, and caves are not. Skirts close the gaps to its
    /// neighbours, at whatever level they are.
    pub fn ring(&self, level: u32, tile: IVec2) -> Vec<(i32, Vec<Quad>)> {
        if self.terrain().is_cavern() {
            return Vec::new();
        }
        let level = level.clamp(1, 3);
        let storeys = BOTTOM >> (4 + level)..TOP >> (4 + level);
        let mut coarse = Coarse {
            level,
            corner: tile * (SIDE << level),
            floor: storeys.start * SIDE,
            cubes: vec![Chunk::filled(Block::AIR); storeys.len()],
        };
        // With room for trees, and for one more cell all round.
        let relief = self
            .terrain()
            .relief(coarse.corner - 8, (SIDE << level) + 16);
        coarse.lay_ground(&relief);
        let hems = coarse.hems(&relief);
        self.terrain().adorn(&relief, &mut coarse);
        for (chunk, edits) in self.edits_within(tile * (1 << level), 1 << level) {
            for &(index, block) in edits {
                let position = position_of(chunk, index);
                coarse.put(position.xz(), position.y..position.y + 1, block);
            }
        }
        let hides = |block: Block| block != Block::AIR && block.fluid().is_none();
        let hold = |chunk: Chunk| {
            let opaque = chunk.mask(hides);
            Held::hiding(chunk, opaque)
        };
        let mut cubes = vec![hold(Chunk::filled(Block::STONE))];
        cubes.extend(
            coarse
                .cubes
                .into_iter()
                .chain([Chunk::filled(Block::AIR)])
                .map(hold),
        );
        let mesh = |(storey, three): (i32, &[Held])| {
            (three[1].chunk.uniform() != Some(Block::AIR)).then_some(())?;
            let sides: [Held; 9] = from_fn(|column| beside(&hems, column, storey));
            let mut around = Around(from_fn(|column| [&sides[column]; 3]));
            around.0[4] = from_fn(|index| &three[index]);
            let quads = mesh::coarse_faces(&around, if level == 1 { 15 } else { 16 });
            let quads: Vec<_> = quads
                .into_iter()
                .map(|quad| sunk(quad, storey, level))
                .collect();
            (!quads.is_empty()).then_some((storey, quads))
        };
        storeys.zip(cubes.windows(3)).filter_map(mesh).collect()
    }
}

/// What hides a cube's side: the ground of the next tile, but for a skirt's depth.
fn beside(hems: &[[i32; 16]; 4], column: usize, storey: i32) -> Held {
    let opaque = from_fn(|index| {
        let hem = match column {
            1 | 7 => hems[column / 2][index % 16],
            3 | 5 => hems[column / 2][index / 16],
            _ => return 0,
        };
        ((1_u32 << (hem - storey * SIDE).clamp(0, SIDE)) - 1) as u16
    });
    Held::hiding(Chunk::filled(Block::AIR), opaque)
}

/// Darkens the sea's bed as the water above it would.
fn sunk(quad: Quad, storey: i32, level: u32) -> Quad {
    let upright = !matches!(
        quad.facing(),
        parlor_scene::Facing::Up | parlor_scene::Facing::Down
    );
    let top = i32::from(quad.start()[1]) + if upright { quad.size()[1] as i32 } else { 1 };
    let depth = SEA - ((storey * 256 + top) << level) / 16;
    match quad.cover() == Cover::Opaque && depth > 0 {
        true => quad.lit((15 - depth).max(0) as u64 * 0x0001_0001_0001_0001, u8::MAX),
        false => quad,
    }
}

impl Coarse {
    /// Fills in ground and sea.
    fn lay_ground(&mut self, relief: &Relief) {
        let (level, half) = (self.level, 1 << (self.level - 1));
        let middle =
            |x: usize, z: usize| self.corner + IVec2::new(x as i32, z as i32) * 2 * half + half;
        let grounds: [[_; 16]; 16] = from_fn(|z| from_fn(|x| relief.ground(middle(x, z))));
        // The sea stays sea and the land stays land, however shallow or low.
        let cells = |height: i32| (height + if height < SEA { 0 } else { half }) >> level;
        for (storey, cube) in self.cubes.iter_mut().enumerate() {
            let mut sketch = Sketch::new(self.floor + storey as i32 * SIDE, Block::AIR);
            for column in 0..256 {
                let ground = &grounds[column / 16][column % 16];
                let top = cells(ground.height);
                sketch.put(column, self.floor..top - 1, Block::STONE);
                for cell in (SEA >> level..top - 1).filter(|_| ground.banded) {
                    sketch.put(column, cell..cell + 1, stratum(cell << level));
                }
                sketch.put(column, top - 1..top, ground.top);
                sketch.put(
                    column,
                    top..SEA >> level,
                    if ground.frozen {
                        Block::PACKED_ICE
                    } else {
                        Block::WATER
                    },
                );
            }
            *cube = sketch.finish();
        }
    }

    /// The height in cells at which each skirt ends, along the north, west, east and south edges.
    fn hems(&self, relief: &Relief) -> [[i32; 16]; 4] {
        let size = 1 << self.level;
        from_fn(|edge| {
            from_fn(|along| {
                let along = along as i32;
                let pair = [
                    [[along, -1], [along, 0]],
                    [[-1, along], [0, along]],
                    [[SIDE, along], [SIDE - 1, along]],
                    [[along, SIDE], [along, SIDE - 1]],
                ][edge];
                let [outer, inner] =
                    pair.map(|cell| relief.lowest(self.corner + IVec2::from(cell) * size, size));
                (outer.min(inner) >> self.level) - SKIRT
            })
        })
    }

    /// Whether a place is the one of its cell's that speaks for it.
    fn is_sample(&self, at: IVec2) -> bool {
        at & ((1 << self.level) - 1) == IVec2::splat(1 << (self.level - 1))
    }

    fn paint(&mut self, at: IVec2, cells: Range<i32>, block: Block, over: bool) {
        if !self.is_near(at, 0) {
            return;
        }
        let cell: IVec2 = (at - self.corner) >> self.level;
        for height in cells.start.max(self.floor)..cells.end.min(TOP >> self.level) {
            let cube = &mut self.cubes[((height - self.floor) / SIDE) as usize];
            let index = crate::index_of(IVec3::new(cell.x, height, cell.y));
            if over || cube.get(index) == Block::AIR {
                cube.set(index, block);
            }
        }
    }

    /// The cells whose middles are in a range of heights.
    fn covered(&self, heights: &Range<i32>) -> Range<i32> {
        let cell = |height: i32| (height + (1 << (self.level - 1))) >> self.level;
        cell(heights.start)..cell(heights.end)
    }

    /// The same, or else the one cell that holds them.
    fn touched(&self, heights: &Range<i32>) -> Range<i32> {
        let (covered, holding) = (self.covered(heights), heights.start >> self.level);
        if covered.is_empty() {
            holding..holding + 1
        } else {
            covered
        }
    }
}

impl Canvas for Coarse {
    fn square(&self) -> (IVec2, i32) {
        (self.corner, SIDE << self.level)
    }

    /// A wall shows however thin it is, and a hollow only where it takes in a cell's middle.
    fn put(&mut self, at: IVec2, heights: Range<i32>, block: Block) {
        match block.kind().shape {
            Shape::Cube | Shape::Pillar | Shape::Slab | Shape::Stairs => {
                self.paint(at, self.touched(&heights), block.base(), true);
            }
            Shape::Empty | Shape::Fluid if self.is_sample(at) => {
                self.paint(at, self.covered(&heights), block.base(), true);
            }
            _ => {}
        }
    }

    fn grow(&mut self, at: IVec2, heights: Range<i32>, block: Block) {
        if self.is_sample(at) && block.kind().shape == Shape::Cube && !heights.is_empty() {
            // Beyond the first ring no trunks are drawn, so crowns reach down to the ground.
            let trunk = if self.level > 1 { 6 } else { 0 };
            self.paint(
                at,
                self.touched(&(heights.start - trunk..heights.end)),
                block,
                false,
            );
        }
    }

    fn stem(&mut self, at: IVec2, heights: Range<i32>, block: Block) {
        if self.level == 1 && heights.len() > 2 {
            // Its top is left to the leaves, which it would otherwise push out of their cell.
            let cells = self.covered(&(heights.start - 1..heights.end - 2));
            self.paint(at, cells, block, false);
        }
    }
}
