//! A world of blocks: what they are, where a seed puts them, and how they are lit and meshed.
//!
//! Everything here is a pure function, with the same bits on wasm and native.
//!
//! This crate is inside the programs, and its Rust interface may change: see `docs/api.md`.

mod appearance;
mod around;
mod block;
mod canvas;
mod cast;
mod chunk;
mod fittings;
mod frame;
mod grid;
mod import;
mod kind;
mod land;
mod light;
pub mod maquette;
mod mesh;
mod noise;
mod passages;
mod rings;
mod sketch;
mod terrain;
mod tiles;

pub use appearance::touched_by;
pub use block::{Block, Bounds, Fluid};
pub use cast::{Hit, cast};
pub use chunk::Chunk;
pub use grid::{BOTTOM, ROOF, SEA, SIDE, TOP, VOLUME, chunk_of, index_of, position_of};
pub use import::{Build, BuildError};
pub use kind::{Kind, Look, Shape, Stuff};
pub use land::Land;
pub use light::{Light, Lighting};
pub use mesh::Meshed;
pub use passages::Passages;
pub use terrain::{Biome, GENERATOR, Spot, Terrain, WorldType};
pub use tiles::tiles;
