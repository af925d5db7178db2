//! Short ways to build things from painted blocks and turned shapes.

use glam::{Affine3A, Quat, Vec2, Vec3};
use parlor_scene::shapes::{block, lathe, ring};
use parlor_scene::{Colour, Mesh};
use std::f32::consts::FRAC_PI_2;

pub(super) trait Joinery {
    /// A block with these half sides around `centre`.
    fn board(&mut self, centre: [f32; 3], half: [f32; 3], colour: u32);
    /// The same, soft.
    fn cushion(&mut self, centre: [f32; 3], half: [f32; 3], colour: u32);
    /// A shape that is turned on a lathe, from radii and heights, which gives off `glow`.
    fn turned(&mut self, foot: [f32; 3], profile: &[(f32, f32)], colour: u32, glow: f32);
    /// A flat ring that faces +Z.
    fn roundel(&mut self, centre: [f32; 3], radii: [f32; 2], colour: u32, glow: f32);
}

impl Joinery for Mesh {
    fn board(&mut self, centre: [f32; 3], half: [f32; 3], colour: u32) {
        self.add_at(
            &block(half.into(), 0.0).painted(Colour::hex(colour)),
            centre.into(),
        );
    }

    fn cushion(&mut self, centre: [f32; 3], half: [f32; 3], colour: u32) {
        let bevel = Vec3::from(half).min_element().min(0.12) * 0.9;
        self.add_at(
            &block(half.into(), bevel).painted(Colour::hex(colour)),
            centre.into(),
        );
    }

    fn turned(&mut self, foot: [f32; 3], profile: &[(f32, f32)], colour: u32, glow: f32) {
        let profile: Vec<_> = profile.iter().copied().map(Vec2::from).collect();
        let sides = if profile.iter().any(|point| point.x > 0.25) {
            20
        } else {
            8
        };
        self.add_at(
            &lathe(&profile, sides)
                .painted(Colour::hex(colour))
                .glowing(glow),
            foot.into(),
        );
    }

    fn roundel(&mut self, centre: [f32; 3], [inner, outer]: [f32; 2], colour: u32, glow: f32) {
        let upright =
            Affine3A::from_rotation_translation(Quat::from_rotation_x(FRAC_PI_2), centre.into());
        self.add(
            &ring(inner, outer, 32)
                .painted(Colour::hex(colour))
                .glowing(glow),
            upright,
        );
    }
}
