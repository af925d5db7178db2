//! The balls and tubes that the built-in avatars are modelled from, bound as they are added.

use glam::{Affine3A, Quat, Vec2, Vec3};
use parlor_scene::shapes::{lathe, sphere};
use parlor_scene::{Binding, Colour, Mesh};

#[derive(Clone, Copy)]
pub(super) enum Paint {
    Plain(u32),
    Glowing(u32),
    /// These two are the player's choice, times a shade.
    Clothes(f32),
    Skin(f32),
}

/// A tube's middle and radius at one point, and two bones that carry it equally.
pub(super) type Ring = (Vec3, f32, [usize; 2]);

pub(super) struct Clay {
    pub(super) mesh: Mesh,
    /// Whether it is for close by.
    pub(super) is_fine: bool,
    /// The first vertex of what was last added.
    last: usize,
}

impl Clay {
    pub(super) fn new(is_fine: bool) -> Self {
        let (mesh, last) = (Mesh::default(), 0);
        Self {
            mesh,
            is_fine,
            last,
        }
    }

    fn sides(&self, fine: usize) -> usize {
        if self.is_fine {
            fine
        } else {
            (fine / 2).max(4)
        }
    }

    /// `bones` is given the index of each of the part's vertices.
    fn bind(
        &mut self,
        part: Mesh,
        placing: Affine3A,
        paint: Paint,
        bones: impl Fn(usize) -> [usize; 2],
    ) {
        let (colour, glow, dye) = match paint {
            Paint::Plain(colour) => (Colour::hex(colour), 0.0, 0),
            Paint::Glowing(colour) => (Colour::hex(colour), 1.5, 0),
            Paint::Clothes(shade) => (Colour::WHITE * shade, 0.0, 1),
            Paint::Skin(shade) => (Colour::WHITE * shade, 0.0, 2),
        };
        self.last = self.mesh.vertices.len();
        self.mesh
            .bindings
            .extend((0..part.vertices.len()).map(|index| {
                let [first, second] = bones(index).map(|bone| bone as u8);
                Binding {
                    bones: [first, second, 0],
                    shares: [63 * u8::from(first != second), 0],
                    dye,
                    ..Binding::default()
                }
            }));
        self.mesh.add(&part.painted(colour).glowing(glow), placing);
    }

    /// Any shape, carried by one bone.
    pub(super) fn add(&mut self, part: Mesh, placing: Affine3A, bone: usize, paint: Paint) {
        self.bind(part, placing, paint, |_| [bone; 2]);
    }

    pub(super) fn ball(
        &mut self,
        at: [f32; 3],
        radii: [f32; 3],
        sides: usize,
        bone: usize,
        paint: Paint,
    ) {
        self.tilted(at, (radii, Quat::IDENTITY), sides, bone, paint);
    }

    pub(super) fn tilted(
        &mut self,
        at: [f32; 3],
        (radii, turn): ([f32; 3], Quat),
        sides: usize,
        bone: usize,
        paint: Paint,
    ) {
        let placing = Affine3A::from_scale_rotation_translation(radii.into(), turn, at.into());
        self.add(sphere(1.0, self.sides(sides)), placing, bone, paint);
    }

    /// A straight tube with so many sides, which is `depth` times as deep as it is wide.
    pub(super) fn tube(&mut self, rings: &[Ring], (sides, depth): (usize, f32), paint: Paint) {
        let (start, sides) = (rings[0].0, self.sides(sides));
        let way = (rings[rings.len() - 1].0 - start).normalize();
        let profile = rings
            .iter()
            .map(|(at, radius, _)| Vec2::new(*radius, (*at - start).dot(way)));
        let (scale, turn) = (
            Vec3::ONE.with_z(depth),
            Quat::from_rotation_arc(Vec3::Y, way),
        );
        let placing = Affine3A::from_scale_rotation_translation(scale, turn, start);
        let part = lathe(&Vec::from_iter(profile), sides);
        self.bind(part, placing, paint, |index| rings[index / (sides + 1)].2);
    }

    /// Has a morph move what was last added, each point to where `moved` says.
    pub(super) fn morph(&mut self, morph: u8, moved: impl Fn(Vec3) -> Vec3) {
        let corners = self.mesh.vertices.iter().zip(&mut self.mesh.bindings);
        for (vertex, binding) in corners.skip(self.last) {
            (binding.morph, binding.shift) = (morph, moved(vertex.position) - vertex.position);
        }
    }

    /// Bends what was last added.
    pub(super) fn bend(&mut self, moved: impl Fn(Vec3) -> Vec3) {
        for vertex in &mut self.mesh.vertices[self.last..] {
            vertex.position = moved(vertex.position);
        }
    }
}
