//! A world's picture for the picker: a ray for each pixel, from above and behind where its player stood.

use super::{Belongings, HEADER, PLAYER, read_header, read_tract, tract_key};
use crate::grid::{Tract, block_at};
use glam::{IVec2, IVec3, Quat, Vec2, Vec3, Vec3Swizzles};
use parlor_play::{PORTRAIT, Parts};
use parlor_protocol::Tick;
use parlor_voxels::{Block, Land, Shape, position_of};

/// Blocks from the camera at which all is haze.
const RANGE: i32 = 112;
/// Blocks along a side of the square that rays and their shadows stay within.
const SIDE: i32 = 2 * (RANGE + SHADOW_RANGE) + 4;
const SHADOW_RANGE: i32 = 24;
/// From the player's feet to the camera, as they face, and the radians that it looks down by.
const BOOM: Vec3 = Vec3::new(0.0, 11.0, 18.0);
const DIP: f32 = 0.19;
/// The tangent of half the picture's width.
const HALF_WIDTH: f32 = 0.8;
const TO_SUN: Vec3 = Vec3::new(0.48, 0.8, 0.36);
/// In sRGB.
const HAZE: Vec3 = Vec3::new(205.0, 226.0, 243.0);
const ZENITH: Vec3 = Vec3::new(84.0, 150.0, 235.0);

struct Sitter {
    land: Land,
    /// The block that rays are measured from.
    origin: IVec3,
    /// For each X and Z: the height from which up is only air, once known, and that of the edits.
    tops: Vec<(Option<i32>, i32)>,
}

struct Hit {
    block: Block,
    at: IVec3,
    normal: IVec3,
    distance: f32,
}

impl Sitter {
    fn slot(&self, at: IVec2) -> Option<usize> {
        let within = at - self.origin.xz() + SIDE / 2;
        let fits = within.min_element() >= 0 && within.max_element() < SIDE;
        fits.then(|| (within.x + within.y * SIDE) as usize)
    }

    fn add_edits(&mut self, parts: &Parts, tract: Tract) -> Option<()> {
        let (edits, ..) = read_tract(tract, parts.get(&tract_key(tract))?).ok()?;
        for chunk in edits.chunks() {
            self.land.set_edits(chunk, edits.of_chunk(chunk));
            for (index, _) in edits.of_chunk(chunk) {
                let at = position_of(chunk, *index);
                if let Some(slot) = self.slot(at.xz()) {
                    self.tops[slot].1 = self.tops[slot].1.max(at.y + 1);
                }
            }
        }
        Some(())
    }

    fn top(&mut self, at: IVec2) -> i32 {
        let Some(slot) = self.slot(at) else {
            return i32::MIN;
        };
        let (top, edited) = &mut self.tops[slot];
        *top.get_or_insert_with(|| self.land.height(at).max(*edited))
    }

    fn cast(&mut self, from: Vec3, way: Vec3, range: i32) -> Option<Hit> {
        let (step, pace) = (
            way.signum().as_ivec3(),
            way.abs().max(Vec3::splat(1e-6)).recip(),
        );
        let mut at = self.origin + from.floor().as_ivec3();
        let mut next = (from.floor() + step.max(IVec3::ZERO).as_vec3() - from).abs() * pace;
        loop {
            let axis = next.min_position();
            let distance = next[axis];
            if distance > range as f32 {
                return None;
            }
            at[axis] += step[axis];
            next[axis] += pace[axis];
            if at.y < self.top(at.xz()) {
                let (block, normal) = (self.land.block(at), IVec3::AXES[axis] * -step[axis]);
                if !matches!(block.kind().shape, Shape::Empty | Shape::Plant) {
                    return Some(Hit {
                        block,
                        at,
                        normal,
                        distance,
                    });
                }
            }
        }
    }

    fn colour(&mut self, from: Vec3, way: Vec3) -> Vec3 {
        let Some(hit) = self.cast(from, way, RANGE) else {
            return HAZE.lerp(ZENITH, (way.y * 4.0).clamp(0.0, 1.0));
        };
        let normal = hit.normal.as_vec3();
        let (point, facing) = (
            from + way * hit.distance + normal * 0.01,
            normal.dot(TO_SUN),
        );
        let is_lit = facing > 0.0 && self.cast(point, TO_SUN, SHADOW_RANGE).is_none();
        // Each block a shade of its own, so that even a lawn shows its grid.
        let mixed = hit.at.wrapping_mul(IVec3::new(73, 151, 211)).to_array();
        let grain = ((mixed[0] ^ mixed[1] ^ mixed[2]) & 7) as f32 * 0.014;
        let light = 0.56 + normal.y * 0.08 + grain + if is_lit { facing * 0.45 } else { 0.0 };
        let paint = Vec3::from(hit.block.kind().colour.map(f32::from)) * light;
        let far = hit.distance / RANGE as f32;
        paint.lerp(HAZE, far * far * far)
    }
}

pub(super) fn paint(parts: &Parts) -> Option<Vec<[u8; 3]>> {
    let terrain = read_header(parts.get(HEADER)?, Tick(0)).ok()?.0.terrain();
    let mut players = parts.iter().filter(|(key, _)| key.starts_with(PLAYER));
    let player = players.find_map(|(_, bytes)| Belongings::read(bytes).ok());
    let (feet, yaw) = player.map_or((terrain.spawn(), 0.0), |it| (block_at(it.place), it.yaw));
    let turn = Quat::from_rotation_y(yaw);
    let origin = feet + (turn * BOOM).as_ivec3();
    let mut sitter = Sitter {
        land: Land::new(terrain),
        origin,
        tops: vec![(None, i32::MIN); (SIDE * SIDE) as usize],
    };
    let [low, high] = [-RANGE, RANGE].map(|offset| Tract::of(origin + offset));
    for tract in (low.0..=high.0).flat_map(|x| (low.1..=high.1).map(move |z| Tract(x, z))) {
        sitter.add_edits(parts, tract);
    }
    // Out of any hill, tree or roof that is in the way.
    let clear = sitter.top(origin.xz()).max(sitter.top(feet.xz())) + 5;
    let from = Vec3::new(0.5, (clear - origin.y).max(0) as f32 + 0.5, 0.5);
    let ([width, height], turn) = (PORTRAIT, turn * Quat::from_rotation_x(-DIP));
    let pixel = |index: usize| {
        let at = Vec2::new((index % width) as f32, (index / width) as f32) + 0.5;
        let across =
            (at * 2.0 - Vec2::new(width as f32, height as f32)) / width as f32 * HALF_WIDTH;
        let way = turn * Vec3::new(across.x, -across.y, -1.0).normalize();
        sitter
            .colour(from, way)
            .to_array()
            .map(|channel| channel as u8)
    };
    Some((0..width * height).map(pixel).collect())
}
