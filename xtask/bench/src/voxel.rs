//! `bench voxel`: generating, lighting and meshing terrain, and the memory that it takes.

mod peers;

use crate::report::Report;
use glam::{IVec2, IVec3};
use parlor_scene::Quad;
use parlor_voxels::{Land, SIDE, Terrain, VOLUME, WorldType};
use peers::{BinaryGreedy, BlockMesh, CUBE};
use std::hint::black_box;
use std::ops::Range;
use std::time::Instant;

/// Places along each side of the square that is sampled.
const ACROSS: i32 = 12;
/// Chunks between them, so that the square is 7 km wide and holds every biome in its usual share.
const APART: i32 = 37;
/// Chunks along the side of a cube that all three meshers are given.
const CHUNKS: i32 = CUBE as i32 / SIDE;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The world's seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) seed: u64,
}

pub(crate) fn run(flags: &Flags, report: &mut Report) {
    let terrain = Terrain::new(flags.seed, WorldType::Generated);
    meshing(terrain, report);
    generation(terrain, report);
    let rings = places().map(|place| {
        let land = Land::new(terrain);
        [1, 2, 3].map(|level| nanoseconds(|| land.ring(level, place >> level)))
    });
    let total: f64 = rings.flatten().sum();
    let tiles = f64::from(3 * ACROSS * ACROSS);
    report.figure(
        "a tile of a far ring, made and meshed: µs",
        total / tiles / 1e3,
    );
}

fn places() -> impl Iterator<Item = IVec2> {
    let place = |index| IVec2::new(index % ACROSS, index / ACROSS) - ACROSS / 2;
    (0..ACROSS * ACROSS).map(move |index| place(index) * APART)
}

/// The quickest of five runs, which is the one that other work disturbed least.
fn nanoseconds<T>(mut work: impl FnMut() -> T) -> f64 {
    let run = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64() * 1e9
    };
    (0..5).map(run).fold(f64::INFINITY, f64::min)
}

fn meshing(terrain: Terrain, report: &mut Report) {
    let (mut binary, mut simple) = (BinaryGreedy::new(), BlockMesh::new());
    let (mut times, mut quads) = ([0.0; 6], [0; 4]);
    for place in places() {
        let mut land = Land::new(terrain);
        let ground = terrain.survey((place + 1) * SIDE + SIDE / 2).height;
        let first = IVec3::new(place.x, ground.div_euclid(SIDE) - 1, place.y);
        let step = |index: i32| IVec3::new(index, index / CHUNKS, index / CHUNKS / CHUNKS) % CHUNKS;
        let chunks = (0..CHUNKS.pow(3)).map(|index| first + step(index));
        let lit: Vec<_> = chunks.map(|chunk| (chunk, land.lighting(chunk))).collect();
        binary.load(|offset| land.block(first * SIDE + offset));
        simple.load(|offset| land.block(first * SIDE + offset));
        let mut ours = |shaded: bool| -> usize {
            let faces = |(chunk, light): &_| land.faces(*chunk, shaded.then_some(light)).len();
            lit.iter().map(faces).sum()
        };
        let mut measure = |index: usize, mesh: &mut dyn FnMut() -> usize| {
            quads[index] += mesh();
            times[index] += nanoseconds(mesh);
        };
        measure(0, &mut || binary.mesh());
        measure(1, &mut || simple.mesh());
        measure(2, &mut || ours(false));
        measure(3, &mut || ours(true));
        for (chunk, _) in &lit {
            times[4] += nanoseconds(|| land.lighting(*chunk));
            times[5] += nanoseconds(|| land.mesh(*chunk));
        }
    }
    let cubes = f64::from(ACROSS * ACROSS);
    let [binary, simple, plain, shaded, light, whole] =
        times.map(|time| time / cubes / CUBE.pow(3) as f64);
    report.figure("binary-greedy-meshing, with its masks: ns a voxel", binary);
    report.figure("block-mesh: ns a voxel", simple);
    report.figure("Parlor: ns a voxel", plain);
    report.figure("Parlor, with light and corner shading: ns a voxel", shaded);
    report.at_most("meshing, over binary-greedy-meshing", plain / binary, 1.0);
    report.at_most("meshing, over block-mesh", plain / simple, 1.0);
    let name = "meshing with light and corner shading, over binary-greedy-meshing";
    report.at_most(name, shaded / binary, 3.0);
    report.figure("spreading the light beforehand: ns a voxel", light);
    report.figure(
        "light, passages and faces, as a worker does them: ns a voxel",
        whole,
    );
    let names = [
        "binary-greedy-meshing",
        "block-mesh",
        "Parlor",
        "Parlor, shaded",
    ];
    for (name, quads) in names.into_iter().zip(quads) {
        let chunks = cubes * f64::from(CHUNKS.pow(3));
        report.figure(&format!("{name}: quads a chunk"), quads as f64 / chunks);
    }
}

/// The heights of a column's chunks from its lowest ground to its highest block.
fn surface(land: &mut Land, column: IVec2) -> Range<i32> {
    let place = |index| column * SIDE + IVec2::new(index % SIDE, index / SIDE);
    let heights = (0..SIDE * SIDE).map(|index| land.terrain().survey(place(index)).height);
    (heights.fold(i32::MAX, i32::min) - 1).div_euclid(SIDE)..land.span(column).end
}

fn generation(terrain: Terrain, report: &mut Report) {
    let (mut time, mut chunks, mut blocks, mut quads) = (0.0, 0, 0, 0);
    let pair = |place| [place, place + APART / 2];
    for column in places().flat_map(pair) {
        let mut land = Land::new(terrain);
        let storeys = surface(&mut land, column);
        let chunk = |storey| IVec3::new(column.x, storey, column.y);
        time += nanoseconds(|| {
            let mut land = Land::new(terrain);
            for storey in storeys.clone() {
                land.chunk(chunk(storey));
            }
            land
        });
        chunks += storeys.len();
        blocks += land.bytes();
        quads += (storeys.map(|storey| land.mesh(chunk(storey)).quads.len())).sum::<usize>();
    }
    let each = |total: usize| total as f64 / chunks as f64;
    let name = "generating chunks that have a surface: ns a voxel";
    report.at_most(name, time / (chunks * VOLUME) as f64, 8.0);
    let lit_quads = quads * size_of::<Quad>();
    report.figure("such a chunk's blocks: bytes", each(blocks));
    report.figure("its quads, which hold its light: bytes", each(lit_quads));
    report.at_most("both together: bytes", each(blocks + lit_quads), 10_000.0);
}
