//! What can be held, as small coloured faces: for a mesh in a hand, and for an icon.

use super::sketches::{self, SIDE};
use crate::item::Item;
use glam::{Vec2, Vec3};
use parlor_scene::{Colour, Facing, Handle, Mesh, Scene, TILE_SIDE, Tile, Vertex};
use parlor_voxels::{Bounds, Look, Shape, tiles};
use std::collections::BTreeMap;

/// Meshes that are kept: more than a full room holds, and sees on the ground, at once.
const MOST_MESHES: usize = 192;
/// Each facing with the axis that it looks along, and those of its tile's right and top.
const SIDES: [(Facing, Vec3, [usize; 2]); 6] = [
    (Facing::West, Vec3::NEG_X, [2, 1]),
    (Facing::East, Vec3::X, [2, 1]),
    (Facing::Down, Vec3::NEG_Y, [0, 2]),
    (Facing::Up, Vec3::Y, [0, 2]),
    (Facing::North, Vec3::NEG_Z, [0, 1]),
    (Facing::South, Vec3::Z, [0, 1]),
];
/// The portal tool: boxes in sixteenths, with their colours and whether they glow. It points to -Z.
const TOOL: [([u8; 3], [u8; 3], u32, bool); 6] = [
    ([7, 1, 11], [9, 7, 14], 0x5a_3c26, false),
    ([6, 7, 5], [10, 11, 15], 0xc9_962a, false),
    ([7, 11, 9], [9, 13, 13], 0xff_66d0, true),
    ([7, 8, 1], [9, 10, 5], 0x44_f0e4, true),
    ([4, 6, 2], [6, 12, 6], 0x4a_4b52, false),
    ([10, 6, 2], [12, 12, 6], 0x4a_4b52, false),
];

/// A rectangle of one colour, within a cube of side 1 about the origin.
pub(super) struct Facet {
    pub(super) corner: Vec3,
    pub(super) edges: [Vec3; 2],
    pub(super) normal: Vec3,
    /// In sRGB, with alpha.
    pub(super) colour: [u8; 4],
    glows: bool,
}

pub(super) struct Models {
    tiles: Vec<Tile>,
    /// By the item, and the texels along a facet.
    meshes: BTreeMap<(Item, u8), Handle<Mesh>>,
    pub(super) arrow: Item,
}

/// Cuts a box's faces into facets of `step` sixteenths. `paint` gets a facing and a texel.
fn cut(
    Bounds { min, max }: Bounds,
    step: u8,
    paint: impl Fn(Facing, [u8; 2]) -> Option<([u8; 4], bool)>,
    facets: &mut Vec<Facet>,
) {
    for (facing, normal, [right, up]) in SIDES {
        let along = |axis: usize| (min[axis]..max[axis]).step_by(step.into());
        for (x, y) in along(right).flat_map(|x| along(up).map(move |y| (x, y))) {
            let mut corner = if normal.element_sum() > 0.0 { max } else { min };
            (corner[right], corner[up]) = (x, y);
            let length = |axis: usize| step.min(max[axis] - corner[axis]);
            let middle = [x + length(right) / 2, y + length(up) / 2];
            facets.extend(paint(facing, middle).map(|(colour, glows)| Facet {
                corner: Vec3::from(corner.map(f32::from)) / 16.0 - 0.5,
                edges: [right, up].map(|axis| Vec3::AXES[axis] * f32::from(length(axis)) / 16.0),
                normal,
                colour,
                glows,
            }));
        }
    }
}

/// A drawing, one texel thick. Texels of one colour in a row share a box.
pub(super) fn extruded(name: &str, colour: [u8; 3]) -> Vec<Facet> {
    let (sketch, mut facets) = (sketches::draw(name, colour), Vec::new());
    for (x, column) in (0..).zip(&sketch) {
        let mut y = 0;
        for run in column.chunk_by(|one, other| one == other) {
            let top = y + run.len() as u8;
            let is_bare = |x: u8, y: u8| {
                usize::from(x.max(y)) >= SIDE || sketch[usize::from(x)][usize::from(y)].is_none()
            };
            let paint = |facing, _| {
                let [red, green, blue] = run[0]?;
                let shows = match facing {
                    Facing::West => (y..top).any(|y| is_bare(u8::wrapping_sub(x, 1), y)),
                    Facing::East => (y..top).any(|y| is_bare(x + 1, y)),
                    Facing::Down => is_bare(x, u8::wrapping_sub(y, 1)),
                    Facing::Up => is_bare(x, top),
                    _ => true,
                };
                shows.then_some(([red, green, blue, 255], false))
            };
            cut(
                Bounds {
                    min: [x, y, 8],
                    max: [x + 1, top, 9],
                },
                16,
                paint,
                &mut facets,
            );
            y = top;
        }
    }
    facets
}

impl Models {
    pub(super) fn new() -> Self {
        Self {
            tiles: tiles(),
            meshes: BTreeMap::new(),
            arrow: Item::named("arrow").unwrap_or_default(),
        }
    }

    pub(super) fn facets(&self, item: Item, step: u8) -> Vec<Facet> {
        let mut facets = Vec::new();
        if let Item::Thing(thing) = item {
            return extruded(thing.sort().sketch, thing.sort().colour);
        }
        let Item::Block(block) = item else {
            for (min, max, colour, glows) in TOOL {
                let [_, red, green, blue] = colour.to_be_bytes();
                let paint = |_, _| Some(([red, green, blue, 255], glows));
                cut(Bounds { min, max }, 16, paint, &mut facets);
            }
            return facets;
        };
        // So that its front shows.
        let block = match block.kind().shape {
            Shape::Fronted | Shape::Piston => block.with_state(3),
            Shape::Door => block.with_state(11),
            Shape::Bed => block.with_state(4),
            Shape::Button => block.with_state(3),
            _ => block,
        };
        let whole = |min, max| vec![Bounds { min, max }];
        let parts = match block.kind().shape {
            Shape::Plant => whole([0, 0, 8], [16, 16, 8]),
            Shape::Fluid => whole([0; 3], [16, 14, 16]),
            Shape::Post => [
                whole([1, 0, 6], [5, 16, 10]),
                whole([11, 0, 6], [15, 16, 10]),
                whole([5, 10, 7], [11, 13, 9]),
                whole([5, 4, 7], [11, 7, 9]),
            ]
            .concat(),
            Shape::Stairs => block.with_state(2).boxes().to_vec(),
            Shape::Wire => [
                whole([0, 0, 7], [16, 1, 9]),
                whole([7, 0, 0], [9, 1, 16]),
                block.parts().to_vec(),
            ]
            .concat(),
            _ => block.parts().to_vec(),
        };
        let paint = |part, facing, [x, y]: [u8; 2]| {
            let tile = &self.tiles[usize::from(block.part_tile(part, facing))];
            let texel = tile[(TILE_SIDE - 1 - usize::from(y)) * TILE_SIDE + usize::from(x)];
            let [red, green, blue, alpha] = texel.colour;
            let alpha = match block.kind().look {
                Look::Translucent => alpha.max(110),
                Look::CutOut if alpha < 128 => return None,
                _ => 255,
            };
            Some(([red, green, blue, alpha], texel.emission >= 32))
        };
        for (index, part) in parts.into_iter().enumerate() {
            cut(
                part,
                step,
                |facing, texel| paint(index, facing, texel),
                &mut facets,
            );
        }
        facets
    }

    /// `step` is the texels along each of its facets.
    pub(super) fn mesh(&mut self, item: Item, step: u8, scene: &mut Scene) -> Handle<Mesh> {
        let step = match item {
            Item::Block(block) if block.kind().shape == Shape::Plant => 1,
            Item::Block(_) => step,
            _ => 0,
        };
        let key = (item, step);
        if let Some(mesh) = self.meshes.get(&key) {
            return mesh.clone();
        }
        if self.meshes.len() >= MOST_MESHES {
            self.meshes.clear();
        }
        let mut mesh = Mesh::default();
        for facet in self.facets(item, step) {
            let ([right, up], [red, green, blue, _]) = (facet.edges, facet.colour);
            let first = mesh.vertices.len() as u32;
            let corners = [Vec3::ZERO, right, right + up, up];
            mesh.vertices.extend(corners.map(|corner| Vertex {
                tint: Colour::from_srgb([red, green, blue]).0,
                glow: 1.5 * f32::from(facet.glows),
                ..Vertex::new(facet.corner + corner, facet.normal, Vec2::ZERO)
            }));
            let order = match right.cross(up).dot(facet.normal) > 0.0 {
                true => [0, 1, 2, 0, 2, 3],
                false => [0, 2, 1, 0, 3, 2],
            };
            mesh.indices.extend(order.map(|corner| first + corner));
        }
        let mesh = scene.meshes.insert(mesh);
        self.meshes.insert(key, mesh.clone());
        mesh
    }
}
