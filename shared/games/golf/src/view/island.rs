//! All of a course that stands still, as one mesh with its light baked in.

use super::bake::Shade;
use super::terrain::{self, SEA};
use crate::ball::{CUP_DEPTH, CUP_RADIUS, RADIUS};
use crate::course::{Course, Hole, LAWN, Patch, circle, face};
use crate::surface::Surface;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use parlor_play::level;
use parlor_scene::shapes::block;
use parlor_scene::{Colour, Lawn, Mesh};
use parlor_space::Place;
use std::ops::Range;

/// Metres between a green's vertices, and the most cells that a course's greens are cut into.
const CELL: f32 = 0.25;
const MOST_CELLS: f32 = 12_000.0;
/// For each digit, a bit for each of seven strokes: the three bars, and then the four uprights.
const DIGITS: [u8; 10] = [0x7d, 0x50, 0x37, 0x57, 0x5a, 0x4f, 0x6f, 0x51, 0x7f, 0x5f];

pub(crate) struct Island {
    pub(crate) whole: Mesh,
    pub(super) lawns: Vec<Lawn>,
    /// Each hole's vertices and indices.
    holes: Vec<[Range<usize>; 2]>,
}

impl Island {
    pub(crate) fn bake(course: &Course) -> Self {
        let (mut whole, mut holes) = (Mesh::default(), Vec::new());
        let area: f32 = course
            .holes
            .iter()
            .flat_map(|hole| &hole.floors)
            .map(Patch::area)
            .sum();
        let cell = (area / MOST_CELLS).sqrt().max(CELL);
        for (hole, number) in course.holes.iter().zip(1..) {
            let before = [whole.vertices.len(), whole.indices.len()];
            let site = Affine3A::from_rotation_translation(hole.site.rotation, hole.site.position);
            whole.add(&green(hole, cell), site);
            whole.add(&hole.fittings, site);
            let by_the_tee = Vec3::new(hole.tee.x - 1.15, LAWN, hole.bounds.maxs.z - 0.35);
            let by_the_tee =
                Affine3A::from_translation(by_the_tee) * Affine3A::from_scale(Vec3::splat(0.62));
            let props = hole
                .props
                .iter()
                .map(|placed| (&placed.prop.art, placed.placing));
            for (art, mut placing) in props.chain([(&sign(number), by_the_tee)]) {
                // The lawn is level only up to the hole's bounds.
                if placing.translation.y == LAWN {
                    let at = hole.place(placing.translation.into()).minus(Place::ORIGIN);
                    placing.translation.y = terrain::ground(course, at) - hole.site.position.y;
                }
                whole.add(art, site * placing);
            }
            holes.push([
                before[0]..whole.vertices.len(),
                before[1]..whole.indices.len(),
            ]);
        }
        for placed in &course.scenery {
            let ground = match placed.afloat {
                true => SEA,
                false => terrain::ground(course, placed.placing.translation.into()),
            };
            whole.add(
                &placed.prop.art,
                Affine3A::from_translation(Vec3::Y * ground) * placed.placing,
            );
        }
        terrain::garden(course, &mut whole);

        let shade = Shade::new(&whole.vertices, &whole.indices);
        shade.light(&mut whole.vertices, cell);
        let mut land = terrain::land(course);
        shade.light(&mut land.vertices, terrain::CELL);
        whole.add_at(&land, Vec3::ZERO);
        let lawns = terrain::lawns(course, &land);
        Self {
            whole,
            lawns,
            holes,
        }
    }

    /// Each hole by itself, for showing it in a wearer's own room. It ends at the lawn's level.
    pub(super) fn parts(&self, course: &Course) -> Vec<Mesh> {
        let part = |([vertices, indices], hole): (&[Range<usize>; 2], &Hole)| {
            let indices = self.whole.indices[indices.clone()].iter();
            let mut mesh = Mesh {
                bindings: Vec::new(),
                vertices: self.whole.vertices[vertices.clone()].to_vec(),
                indices: indices.map(|index| index - vertices.start as u32).collect(),
            };
            for vertex in &mut mesh.vertices {
                vertex.position.y = vertex.position.y.max(hole.site.position.y + LAWN);
            }
            mesh
        };
        self.holes.iter().zip(&course.holes).map(part).collect()
    }
}

/// A hole's floors, mown in stripes, with its cup and its tee.
fn green(hole: &Hole, cell: f32) -> Mesh {
    let (mut mesh, mut floors) = (Mesh::default(), Vec::new());
    let rim = circle(hole.cup.xz(), Vec2::splat(CUP_RADIUS), 20);
    for patch in hole
        .floors
        .iter()
        .flat_map(|patch| patch.clone().dice(cell))
    {
        let is_by_the_cup = |corner: &Vec3| {
            corner.distance(hole.cup) < cell * 2.0 && (corner.y - hole.cup.y).abs() < 0.06
        };
        match patch.corners.iter().any(is_by_the_cup) {
            true => drop(patch.carve(&rim, &mut floors)),
            false => floors.push(patch),
        }
    }
    for patch in floors {
        let middle = patch.corners.iter().sum::<Vec3>() / patch.corners.len() as f32;
        let is_pale =
            (middle.z / cell / 2.0).rem_euclid(2.0) < 1.0 || patch.surface != Surface::Green;
        let first = mesh.vertices.len();
        face(
            &mut mesh,
            &patch.corners,
            Vec3::Y,
            patch.colour * if is_pale { 1.0 } else { 0.88 },
        );
        for vertex in &mut mesh.vertices[first..] {
            let rise = |way: Vec3| {
                hole.relief.at(vertex.position + way) - hole.relief.at(vertex.position - way)
            };
            let normal = match hole.relief.at(middle) {
                0.0 => patch.normal,
                _ => Vec3::new(-rise(Vec3::X * 0.05), 0.1, -rise(Vec3::Z * 0.05)).normalize(),
            };
            // Slopes are lit as if they were steeper, so that a player can read them.
            vertex.normal = (normal * Vec3::new(2.2, 1.0, 2.2)).normalize();
        }
    }
    let at = |corner: Vec2, depth: f32| level(corner).with_y(hole.cup.y - depth);
    for (from, to) in rim.iter().zip(rim.iter().cycle().skip(1)) {
        for (top, foot, shade) in [(0.0, 0.022, 1.0), (0.022, CUP_DEPTH, 0.1)] {
            let wall = [at(*from, top), at(*to, top), at(*to, foot), at(*from, foot)];
            face(&mut mesh, &wall, hole.cup - wall[0], Colour::WHITE * shade);
        }
    }
    let bottom = Vec::from_iter(rim.iter().map(|corner| at(*corner, CUP_DEPTH)));
    face(&mut mesh, &bottom, Vec3::Y, Colour::WHITE * 0.02);
    let mat = circle(hole.tee.xz(), Vec2::splat(0.11), 16).into_iter();
    let mat = Vec::from_iter(mat.map(|corner| level(corner).with_y(hole.tee.y - RADIUS + 0.002)));
    face(&mut mesh, &mat, Vec3::Y, Colour::hex(0x24_4a3c));
    mesh
}

/// A board on a post, with the hole's number.
fn sign(number: usize) -> Mesh {
    let mut mesh = Mesh::default();
    let part = |half: [f32; 3], colour: u32| block(half.into(), 0.0).painted(Colour::hex(colour));
    mesh.add_at(&part([0.025, 0.4, 0.02], 0xfb_f8f0), Vec3::Y * 0.4);
    mesh.add_at(&part([0.19, 0.15, 0.025], 0xf4_735e), Vec3::Y * 0.9);
    let text = number.to_string();
    for (place, digit) in text.bytes().enumerate() {
        let middle = Vec3::new(
            (place as f32 - (text.len() - 1) as f32 / 2.0) * 0.15,
            0.9,
            0.026,
        );
        for stroke in (0..7u8).filter(|stroke| DIGITS[usize::from(digit - b'0')] >> stroke & 1 == 1)
        {
            let (at, half) = match stroke {
                0..3 => (
                    Vec2::Y * (1.0 - f32::from(stroke)) * 0.085,
                    [0.055, 0.014, 0.004],
                ),
                _ => (
                    Vec2::new(
                        f32::from((stroke - 3) % 2) - 0.5,
                        0.5 - f32::from((stroke - 3) / 2),
                    ) * 0.083,
                    [0.014, 0.056, 0.004],
                ),
            };
            mesh.add_at(&part(half, 0xff_fdf5).glowing(0.8), middle + at.extend(0.0));
        }
    }
    mesh
}
