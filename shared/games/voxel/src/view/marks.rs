//! What shows where the player works: the outline of what is aimed at, a hand's ray, and cracks.

use super::Seen;
use super::hands::Aim;
use crate::builder::Builder;
use crate::gates::HALF_SIZE;
use crate::grid::corner;
use crate::item::Item;
use glam::{Affine3A, IVec3, Quat, Vec2, Vec3};
use parlor_play::Random;
use parlor_scene::shapes::{block, quad};
use parlor_scene::{Colour, Finish, Handle, Instance, Material, Mesh, Scene};
use parlor_space::Place;
use parlor_voxels::Block;

const STAGES: usize = 4;
/// Half a line's thickness for each metre that it is away: about a pixel and a half.
const LINE: f32 = 0.0016;

pub(super) struct Marks {
    /// Of side 1, about the origin.
    cube: Handle<Mesh>,
    /// On the faces of that cube.
    cracks: [Handle<Mesh>; STAGES],
}

/// The middle and the size of what can be pointed at of a block.
fn extent(at: IVec3, block: Block) -> Option<(Place, Vec3)> {
    let bounds = block.outline()?;
    let [min, max] = [bounds.min, bounds.max].map(|end| Vec3::from(end.map(f32::from)) / 16.0);
    Some((corner(at) + (min + max) / 2.0, max - min))
}

/// Texels that wander out from each face's middle, further at each stage.
fn cracks(stage: usize) -> Mesh {
    let (mut face, texel) = (Mesh::default(), quad(Vec2::splat(1.0 / 32.0)));
    for branch in 0..7u8 {
        let mut random = Random::new(branch.into());
        let (mut at, way) = (Vec2::ZERO, Vec2::from_angle(f32::from(branch) * 0.9));
        for _ in 0..2 + stage * 2 {
            at += way + way.perp() * random.between(-0.8, 0.8);
            let cell = at.floor().clamp(Vec2::splat(-8.0), Vec2::splat(7.0));
            face.add_at(&texel, ((cell + 0.5) / 16.0).extend(0.503));
        }
    }
    let mut mesh = Mesh::default();
    for normal in [Vec3::AXES, Vec3::AXES.map(|axis| -axis)].concat() {
        let turn = Quat::from_rotation_arc(Vec3::Z, normal);
        mesh.add(&face, Affine3A::from_quat(turn));
    }
    mesh
}

impl Marks {
    pub(super) fn new(scene: &mut Scene) -> Self {
        Self {
            cube: scene.meshes.insert(block(Vec3::splat(0.5), 0.0)),
            cracks: std::array::from_fn(|stage| scene.meshes.insert(cracks(stage))),
        }
    }

    pub(super) fn bar(
        &self,
        [from, to]: [Place; 2],
        width: f32,
        material: Material,
        scene: &mut Scene,
    ) {
        let way = to.minus(from);
        let bar = Instance::new(&self.cube, from + way / 2.0, material)
            .turned(Quat::from_rotation_arc(Vec3::Z, way.normalize_or(Vec3::Z)));
        scene
            .instances
            .push(bar.scaled(Vec3::new(width, width, way.length().max(1e-3))));
    }

    pub(super) fn draw(&self, sight: &Seen<'_>, own: &Builder, aim: Aim, scene: &mut Scene) {
        let distance = aim.hit.map_or(0.6, |hit| hit.distance);
        let line = LINE * (distance + 0.6) * if aim.by_hand { 1.6 } else { 1.0 };
        let pale = |gain: f32| Material::light(Colour::WHITE * gain, 0.0);
        if aim.by_hand && distance > 0.2 {
            self.bar(
                [0.15, distance].map(|metres| aim.from + aim.way * metres),
                0.003,
                pale(0.25),
                scene,
            );
        }
        let (middle, rotation, size) = match (own.held(), aim.hit) {
            (Item::PortalTool, _) => match aim.portal(sight.level).map(|end| end.portal()) {
                Some(portal) => (portal.place, portal.rotation, (HALF_SIZE * 2.0).extend(0.0)),
                None => return,
            },
            (held, hit) => {
                let block = hit.map(|hit| (hit.position, hit.block));
                let block = block.or_else(|| aim.placing(sight.level, held.places()?));
                match block.and_then(|(at, block)| extent(at, block)) {
                    Some((middle, size)) => (middle, Quat::IDENTITY, size),
                    None => return,
                }
            }
        };
        // A dark line beside a light one shows on snow and in a cave alike.
        let dark = Material::glowing(Colour::BLACK, 1.0);
        for axis in 0..3 {
            let [along, right, up] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3]);
            for way in [right + up, right - up, up - right, -right - up] {
                let edge = |outward: f32, material: Material| {
                    let place = middle + rotation * (way * (size / 2.0 + line * outward));
                    let bar = Instance::new(&self.cube, place, material).turned(rotation);
                    bar.scaled(along * size + line * 1.6)
                };
                (scene.instances).extend([edge(0.3, dark.clone()), edge(1.9, pale(0.45))]);
            }
        }
    }

    /// `share` is how far the block has cracked, from 0 to 1.
    pub(super) fn crack(&self, at: IVec3, block: Block, share: f32, scene: &mut Scene) {
        if let Some((middle, size)) = extent(at, block).filter(|_| block.is_solid()) {
            let mesh = &self.cracks[((share * STAGES as f32) as usize).min(STAGES - 1)];
            let material = Material {
                finish: Finish::Backdrop,
                ..Material::solid(Colour::BLACK, 1.0)
            };
            (scene.instances).push(Instance::new(mesh, middle, material).scaled(size));
        }
    }
}
