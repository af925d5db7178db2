//! The first block along a ray.

use crate::{Block, Bounds};
use glam::{IVec3, Vec3};

/// The farthest that a ray goes, in blocks: beyond the widest view in full detail.
const MAX_REACH: f32 = 1024.0;

/// Where a ray met a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// What it met.
    pub block: Block,
    /// That block's position.
    pub position: IVec3,
    /// The way that the face which it met looks.
    pub normal: IVec3,
    /// Blocks from the ray's start.
    pub distance: f32,
}

/// Follows a ray from `offset` past the lowest corner of the block at `origin`. It passes through
/// air, fluids and the empty parts of blocks. One that starts inside a block hits it at once.
pub fn cast(
    origin: IVec3,
    offset: Vec3,
    direction: Vec3,
    reach: f32,
    mut block_at: impl FnMut(IVec3) -> Block,
) -> Option<Hit> {
    let direction = direction.try_normalize().filter(|_| offset.is_finite())?;
    let reach = reach.clamp(0.0, MAX_REACH);
    let origin = origin.wrapping_add(offset.floor().as_ivec3());
    let offset = offset - offset.floor();
    let mut cell = IVec3::ZERO;
    loop {
        let position = origin.wrapping_add(cell);
        let (block, start) = (block_at(position), offset - cell.as_vec3());
        let entries = block
            .parts()
            .iter()
            .filter_map(|part| enter(*part, start, direction));
        if let Some((distance, axis)) = entries.min_by(|one, other| one.0.total_cmp(&other.0)) {
            let normal = IVec3::AXES[axis] * -(direction[axis].signum() as i32);
            return (distance <= reach).then_some(Hit {
                block,
                position,
                normal,
                distance,
            });
        }
        let exits = Vec3::from_array([0, 1, 2].map(|axis| match direction[axis] {
            0.0 => f32::INFINITY,
            speed => (f32::from(speed > 0.0) - start[axis]) / speed,
        }));
        let axis = exits.min_position();
        (exits[axis] <= reach).then_some(())?;
        cell[axis] += direction[axis].signum() as i32;
    }
}

/// How far along a ray it enters a box, and across which axis.
fn enter(part: Bounds, start: Vec3, direction: Vec3) -> Option<(f32, usize)> {
    let (mut entry, mut exit) = ((f32::NEG_INFINITY, 0), f32::INFINITY);
    for axis in 0..3 {
        let [low, high] = [part.min, part.max].map(|end| f32::from(end[axis]) / 16.0 - start[axis]);
        if direction[axis] == 0.0 {
            (low <= 0.0 && high >= 0.0).then_some(())?;
            continue;
        }
        let (one, other) = (low / direction[axis], high / direction[axis]);
        if one.min(other) > entry.0 {
            entry = (one.min(other), axis);
        }
        exit = exit.min(one.max(other));
    }
    (entry.0 <= exit && exit > 0.0).then_some((entry.0.max(0.0), entry.1))
}
