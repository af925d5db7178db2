//! A column of chunks, painted in order: rock, ores, soil and water, caves, plants, trees, buildings.

use super::caves::Caves;
use super::ground::{Ground, SOIL, stratum};
use super::{Terrain, ores, plants, trees, underworld};
use crate::canvas::Canvas;
use crate::grid::{BOTTOM, ROOF, SEA, SIDE, STOREYS, TOP};
use crate::sketch::Sketch;
use crate::{Block, Chunk};
use glam::{IVec2, IVec3};
use std::array::from_fn;
use std::ops::Range;

/// How far below the ground anything but a cave reaches: soil, a well or a moat.
const FOOTING: i32 = 4;

/// What is remembered of a column whose surface has been made, to make the rest when it is needed.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    surface: Range<i32>,
    caves: Option<Caves>,
}

/// The chunks from just below a column's lowest ground to its highest block.
struct Surface {
    corner: IVec2,
    lowest: i32,
    sketches: Vec<Sketch>,
}

impl Terrain {
    /// A column of chunks, and those of its [surface](Site::surface).
    pub(crate) fn site(&self, column: IVec2) -> (Site, Vec<Chunk>) {
        if self.is_cavern() {
            let (surface, caves) = (STOREYS.start..ROOF / SIDE, None);
            let sketches = underworld::sketches(self.seed, column);
            return (
                Site { surface, caves },
                sketches.iter().map(Sketch::finish).collect(),
            );
        }
        let corner = column * SIDE;
        let place = |index: usize| corner + IVec2::new(index as i32 % SIDE, index as i32 / SIDE);
        let relief = self.relief(corner - trees::REACH, SIDE + 2 * trees::REACH);
        let grounds: [Ground; 256] = from_fn(|index| relief.ground(place(index)));
        let heights = grounds.iter().map(|ground| ground.height);
        let (low, high) = heights.fold((TOP, SEA), |(low, high), height| {
            (low.min(height), high.max(height))
        });
        let storeys = (low - FOOTING) >> 4..(high + SIDE - 1) >> 4;
        let caves = self.is_wild().then(|| Caves::new(&relief, corner));
        let mut surface = Surface {
            corner,
            lowest: storeys.start,
            // With room for a storey of trees.
            sketches: Vec::with_capacity(storeys.len() + 1),
        };
        for storey in storeys {
            let chunk = IVec3::new(column.x, storey, column.y);
            let sketch = surface.sketch(storey);
            lay_rock(sketch, &grounds);
            self.enrich(sketch, chunk);
            lay_soil(sketch, &grounds);
            if let Some(caves) = &caves {
                caves.carve(self.seed, chunk, sketch);
            }
        }
        for (index, ground) in grounds.iter().enumerate().filter(|_| self.is_wild()) {
            if let Some((heights, plant)) = plants::on(ground)
                && surface.holds(index, ground.height - 1, ground.top)
            {
                surface.put(place(index), heights, plant);
            }
        }
        self.adorn(&relief, &mut surface);
        let chunks: Vec<_> = surface.sketches.iter().map(Sketch::finish).collect();
        let surface = surface.lowest..surface.lowest + chunks.len() as i32;
        (Site { surface, caves }, chunks)
    }

    fn enrich(&self, sketch: &mut Sketch, chunk: IVec3) {
        if self.is_wild() {
            ores::scatter(self.seed, chunk, sketch);
        }
    }
}

impl Site {
    /// The heights of the chunks that are made together. All above them is air.
    pub(crate) fn surface(&self) -> Range<i32> {
        self.surface.clone()
    }

    /// A chunk above or below the surface.
    pub(crate) fn beyond(&self, terrain: &Terrain, chunk: IVec3) -> Chunk {
        if chunk.y >= self.surface.end {
            return Chunk::filled(Block::AIR);
        } else if chunk.y < STOREYS.start {
            return Chunk::filled(Block::BEDROCK);
        }
        let mut sketch = Sketch::new(chunk.y * SIDE, Block::STONE);
        terrain.enrich(&mut sketch, chunk);
        for column in (0..256).filter(|_| chunk.y == STOREYS.start) {
            sketch.put(column, BOTTOM..BOTTOM + 1, Block::BEDROCK);
        }
        if let Some(caves) = &self.caves {
            caves.carve(terrain.seed, chunk, &mut sketch);
        }
        sketch.finish()
    }
}

fn lay_rock(sketch: &mut Sketch, grounds: &[Ground; 256]) {
    for (column, ground) in grounds.iter().enumerate() {
        sketch.put(column, BOTTOM..ground.height, Block::STONE);
    }
}

fn lay_soil(sketch: &mut Sketch, grounds: &[Ground; 256]) {
    // The strata repeat with the chunks.
    let strata = [Block::RED_SANDSTONE, Block::OCHRE_ROCK, Block::SANDSTONE].map(|rock| {
        let heights = (0..SIDE).filter(|height| stratum(*height) == rock);
        (rock, heights.fold(0, |bits, height| bits | 1 << height))
    });
    for (column, ground) in grounds.iter().enumerate() {
        let top = ground.height - 1;
        for (rock, bits) in strata.iter().filter(|_| ground.banded) {
            sketch.paint(column, sketch.bits(SEA..top) & bits, *rock);
        }
        if ground.soil != Block::AIR {
            sketch.put(column, top - SOIL..top, ground.soil);
        }
        sketch.put(column, top..ground.height, ground.top);
        if ground.height < SEA {
            sketch.put(column, ground.height..SEA, Block::WATER);
            if ground.frozen {
                sketch.put(column, SEA - 1..SEA, Block::ICE);
            }
        }
    }
}

impl Surface {
    fn sketch(&mut self, storey: i32) -> &mut Sketch {
        let index = (storey - self.lowest) as usize;
        while self.sketches.len() <= index {
            let floor = (self.lowest + self.sketches.len() as i32) * SIDE;
            self.sketches.push(Sketch::new(floor, Block::AIR));
        }
        &mut self.sketches[index]
    }

    fn holds(&mut self, column: usize, height: i32, block: Block) -> bool {
        self.sketch(height >> 4).holding(column, block) >> (height & 15) & 1 == 1
    }

    #[inline]
    fn paint(&mut self, at: IVec2, heights: Range<i32>, block: Block, over: bool) {
        let within = (at - self.corner).as_uvec2();
        if within.max_element() >= SIDE as u32 || heights.is_empty() {
            return;
        }
        let column = (within.x + within.y * SIDE as u32) as usize;
        let last = (heights.end.min(TOP) - 1) >> 4;
        for storey in (heights.start >> 4).max(self.lowest)..last + 1 {
            let sketch = self.sketch(storey);
            let mut bits = sketch.bits(heights.clone());
            if !over {
                bits &= sketch.holding(column, Block::AIR);
            }
            sketch.paint(column, bits, block);
        }
    }
}

impl Canvas for Surface {
    fn square(&self) -> (IVec2, i32) {
        (self.corner, SIDE)
    }

    fn put(&mut self, at: IVec2, heights: Range<i32>, block: Block) {
        self.paint(at, heights, block, true);
    }

    fn grow(&mut self, at: IVec2, heights: Range<i32>, block: Block) {
        self.paint(at, heights, block, false);
    }
}
