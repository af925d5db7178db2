//! Numbers that look random, and smooth noise made of them. Both are exact on every target.

use glam::IVec2;

/// A number for a seed and two coordinates.
#[inline]
pub(crate) fn hash(seed: u32, x: i32, z: i32) -> u32 {
    let mut mixed = (x as u32).wrapping_mul(0x9e37_79b1).wrapping_add(seed);
    mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) ^ (z as u32).wrapping_mul(0xc2b2_ae35);
    mixed = (mixed ^ mixed >> 13).wrapping_mul(0x27d4_eb2f);
    mixed ^ mixed >> 16
}

/// From 0 to 1, from a number's high bits.
#[inline]
pub(crate) fn share(number: u32) -> f32 {
    (number >> 8) as f32 / (1 << 24) as f32
}

#[inline]
pub(crate) fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// Eases from 0 at `from` to 1 at `to`, which may be the lower.
#[inline]
pub(crate) fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let share = ((value - from) * (1.0 / (to - from))).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Rolling noise, mostly within a half of zero, whose hills are about `1 << scale` blocks wide.
///
/// Whole cells are counted in integers, so it is as fine a million blocks out as at the origin.
#[inline]
pub(crate) fn rolling(seed: u32, at: IVec2, scale: u32) -> f32 {
    // Each field's grid is turned by the angle of a 3-4-5 triangle and shifted, so that no two line up.
    let (x, z) = (
        at.x.wrapping_mul(4).wrapping_add(at.y.wrapping_mul(3)),
        at.y.wrapping_mul(4).wrapping_sub(at.x.wrapping_mul(3)),
    );
    let (x, z, scale) = (
        x.wrapping_add(seed as i32 >> 12),
        z.wrapping_add((seed << 12) as i32 >> 12),
        scale + 2,
    );
    let within = |steps: i32| (steps & ((1 << scale) - 1)) as f32 / (1 << scale) as f32;
    let (across, along) = (within(x), within(z));
    let slope = |right: i32, down: i32| {
        let number = hash(seed, (x >> scale) + right, (z >> scale) + down);
        let [east, south] = [number as i16, (number >> 16) as i16].map(f32::from);
        east * (across - right as f32) + south * (along - down as f32)
    };
    let ease = |share: f32| share * share * (3.0 - 2.0 * share);
    let [north, south] = [0, 1].map(|down| mix(slope(0, down), slope(1, down), ease(across)));
    mix(north, south, ease(along)) * (1.5 / 32768.0)
}

/// A run of numbers from one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dice(pub(crate) u32);

impl Dice {
    /// From 0 to one less than `sides`.
    pub(crate) fn roll(&mut self, sides: i32) -> i32 {
        self.0 = hash(self.0, 1, 1);
        ((u64::from(self.0) * sides as u64) >> 32) as i32
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.roll(choices.len() as i32) as usize]
    }
}
