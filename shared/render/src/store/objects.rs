//! Where everything is and how it looks, in one texture. Only what has changed since the last frame
//! is worked out and uploaded again.

use super::pages::Pages;
use super::pictures::Pictures;
use super::{MOST_SKELETONS, UPLOADED};
use crate::Gpu;
use crate::frustum::{Ball, NO_PLANE, plane};
use crate::lenses::Opening;
use crate::pipeline::write_rows;
use glam::{Quat, Vec3, Vec4};
use parlor_scene::{Finish, Instance, Particle, Scene, Skeleton};
use std::ops::Range;

const OBJECTS_A_ROW: usize = 64;
const WIDTH: u32 = (OBJECTS_A_ROW * size_of::<Object>() / 16) as u32;
/// 8,192 objects.
const FIRST_ROWS: usize = 128;
/// Rows as many as WebGL2 promises. What is beyond them is not drawn.
const MOST_OBJECTS: usize = 2048 * OBJECTS_A_ROW;
/// Metres by which a shut window stands out from its wall, and from what is painted there.
const PANE_LIFT: f32 = 0.012;
/// As in `shaders/include/page.wgsl`.
const KIND_BAKED: u32 = 1;
const KIND_CUTOUT: u32 = 3;

/// `field` in `shaders/include/page.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
struct Object {
    position: Vec3,
    picture: f32,
    /// A particle has its streak here.
    rotation: Vec4,
    scale: Vec3,
    /// Its kind, and four times its skeleton counted from 1.
    kind: f32,
    colour_and_opacity: Vec4,
    material: Vec4,
    cut: Vec4,
}

impl Object {
    fn place(&self, ball: Ball) -> Ball {
        Ball {
            centre: self.position + Quat::from_vec4(self.rotation) * (ball.centre * self.scale),
            radius: ball.radius * self.scale.max_element(),
        }
    }
}

/// What goes with an object that has a mesh.
#[derive(Clone, Copy)]
struct Meshed {
    mesh: usize,
    layer: Layer,
    own_body: bool,
    /// For a bound mesh, in its own axes: the ball that holds it, and one at its traveller.
    posed: Option<[Ball; 2]>,
}

/// Which lists an object belongs in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Layer {
    #[default]
    Solid,
    Backdrop,
    /// The pane of the window with this index.
    Pane(u32),
    Glass,
    Light,
}

/// What culling needs to know of an object that has a mesh.
#[derive(Default)]
pub(crate) struct Entry {
    pub(crate) layer: Layer,
    /// For the viewer's own body, a ball that holds their eyes when those are in it.
    pub(crate) own_body: Option<Ball>,
    /// Whether a part of it is cut off or out.
    pub(crate) is_cut: bool,
    pub(crate) mesh: usize,
    revision: u64,
    pub(crate) bounds: Ball,
    /// Those of its mesh's rows, if that has several.
    pub(crate) rows: Vec<Ball>,
}

pub(crate) struct Objects {
    pub(super) texture: wgpu::Texture,
    /// As the texture has them, in whole rows.
    held: Vec<Object>,
    /// For the first objects. It keeps those of earlier frames beyond `meshed`, for their memory.
    entries: Vec<Entry>,
    meshed: usize,
    /// The particles come after those that have a mesh.
    count: usize,
    changed: u32,
    dirty: Option<Range<usize>>,
}

fn texture(gpu: &Gpu, rows: usize) -> wgpu::Texture {
    gpu.texture(
        [WIDTH, rows as u32],
        1,
        wgpu::TextureFormat::Rgba32Float,
        UPLOADED,
    )
}

impl Objects {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self {
            texture: texture(gpu, FIRST_ROWS),
            held: Vec::with_capacity(FIRST_ROWS * OBJECTS_A_ROW),
            entries: Vec::new(),
            meshed: 0,
            count: 0,
            changed: 0,
            dirty: None,
        }
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries[..self.meshed]
    }

    pub(crate) const fn particles(&self) -> Range<usize> {
        self.meshed..self.count
    }

    /// A ball that holds these particles.
    pub(crate) fn around(&self, particles: Range<usize>) -> Ball {
        let particles = self.held[particles].iter();
        let ball = Ball::around(particles.clone().map(|particle| particle.position));
        let reach = particles.map(|particle| particle.scale.x * 1.5 + particle.rotation.length());
        Ball {
            radius: ball.radius + reach.fold(0.0, f32::max),
            ..ball
        }
    }

    /// How many there are, and how many of those have changed.
    pub(crate) const fn counts(&self) -> (u32, u32) {
        (self.count as u32, self.changed)
    }

    pub(super) fn update(&mut self, gpu: &Gpu, scene: &Scene, pages: &Pages, pictures: &Pictures) {
        (self.count, self.changed) = (0, 0);
        let openings: Vec<_> = Opening::all(scene).collect();
        let mut emerged = Vec::new();
        for instance in &scene.instances {
            let mesh = Pages::number(instance.mesh.index());
            let Some((position, paged)) =
                instance.place.seen_from(scene.origin).zip(pages.mesh(mesh))
            else {
                continue;
            };
            let (layer, mut object) = pack(instance, position, pictures);
            let traveller = instance.traveller.and_then(|at| at.seen_from(scene.origin));
            let posed = match instance.skeleton.map(usize::from) {
                None => None,
                Some(index) if index >= scene.skeletons.len().min(MOST_SKELETONS) => continue,
                Some(index) => {
                    let Skeleton { centre, radius, .. } = scene.skeletons[index];
                    let way = traveller.map_or(centre, |traveller| traveller - position);
                    let eyes = Ball {
                        centre: instance.rotation.inverse() * way / instance.scale,
                        radius: 0.0,
                    };
                    Some([Ball { centre, radius }, eyes])
                }
            };
            let meshed = Meshed {
                mesh,
                layer,
                own_body: instance.own_body,
                posed,
            };
            if let Some(traveller) = traveller {
                let bounds = posed.map_or(paged.bounds, |[bounds, _]| bounds);
                let reaches =
                    |opening: &&Opening| opening.is_entered(traveller, object.place(bounds));
                if let Some(opening) = openings.iter().find(reaches) {
                    object.cut = plane(opening.normal(), opening.centre);
                    emerged.extend(carry(object, opening).map(|twin| (twin, meshed)));
                }
            }
            self.push_meshed(object, meshed, pages);
        }
        for (twin, meshed) in emerged {
            self.push_meshed(twin, meshed, pages);
        }
        for opening in &openings {
            let pane = Meshed {
                mesh: Pages::PANE,
                layer: Layer::Pane(opening.index),
                own_body: false,
                posed: None,
            };
            self.push_meshed(pack_pane(opening), pane, pages);
        }
        self.meshed = self.count;
        for particle in scene
            .particles
            .iter()
            .filter(|_| scene.quality.effects.particles)
        {
            if let Some(position) = particle.place.seen_from(scene.origin) {
                self.push(pack_particle(particle, position));
            }
        }
        self.upload(gpu);
    }

    /// Says whether it differs from the one that had its place, unless there is no room.
    fn push(&mut self, object: Object) -> Option<bool> {
        let index = Some(self.count).filter(|count| *count < MOST_OBJECTS)?;
        self.count += 1;
        if index == self.held.len() {
            self.held.resize(index + OBJECTS_A_ROW, Object::default());
        }
        let differs = self.held[index] != object;
        if differs {
            self.held[index] = object;
            self.changed += 1;
            self.dirty.get_or_insert(index..index).end = index + 1;
        }
        Some(differs)
    }

    fn push_meshed(&mut self, object: Object, meshed: Meshed, pages: &Pages) {
        let (index, mesh) = (self.count, meshed.mesh);
        let Some((paged, differs)) = pages
            .mesh(mesh)
            .and_then(|paged| Some((paged, self.push(object)?)))
        else {
            return;
        };
        if index == self.entries.len() {
            self.entries.push(Entry::default());
        }
        let entry = &mut self.entries[index];
        if let Some([bounds, _]) = meshed.posed {
            (entry.mesh, entry.revision) = (mesh, paged.revision);
            entry.bounds = object.place(bounds);
            entry.rows.clear();
        } else if differs || (entry.mesh, entry.revision) != (mesh, paged.revision) {
            (entry.mesh, entry.revision) = (mesh, paged.revision);
            entry.bounds = object.place(paged.bounds);
            entry.rows.clear();
            if paged.rows.len() > 1 {
                (entry.rows).extend(paged.rows.iter().map(|row| object.place(row.bounds)));
            }
        }
        let eyes = || {
            meshed
                .posed
                .map_or(entry.bounds, |[_, eyes]| object.place(eyes))
        };
        entry.own_body = meshed.own_body.then(eyes);
        entry.layer = meshed.layer;
        entry.is_cut = object.cut != NO_PLANE || object.kind as u32 % 4 == KIND_CUTOUT;
    }

    fn upload(&mut self, gpu: &Gpu) {
        let rows = self.held.len() / OBJECTS_A_ROW;
        if rows > self.texture.height() as usize {
            self.texture = texture(gpu, rows.next_power_of_two());
            self.dirty = Some(0..self.held.len());
        }
        if let Some(dirty) = self.dirty.take() {
            let first = dirty.start / OBJECTS_A_ROW;
            let objects =
                &self.held[first * OBJECTS_A_ROW..dirty.end.next_multiple_of(OBJECTS_A_ROW)];
            write_rows(
                gpu,
                &self.texture,
                [first as u32, 0, 0],
                WIDTH,
                bytemuck::cast_slice(objects),
            );
        }
    }
}

fn pack(instance: &Instance, position: Vec3, pictures: &Pictures) -> (Layer, Object) {
    let material = &instance.material;
    let (layer, opacity, softness) = match material.finish {
        Finish::Backdrop | Finish::Baked => (Layer::Backdrop, 1.0, 0.0),
        Finish::Glass(opacity) => (Layer::Glass, opacity.max(1e-4), 0.0),
        Finish::Light { softness } => (Layer::Light, 0.0, softness),
        _ => (Layer::Solid, 1.0, 0.0),
    };
    let kind = match material.finish {
        Finish::Baked => KIND_BAKED,
        Finish::Cutout => KIND_CUTOUT,
        _ => 0,
    };
    let skeleton = instance.skeleton.map_or(0, |index| u32::from(index) + 1);
    let object = Object {
        position,
        picture: pictures.number(material.texture.as_ref()).into(),
        rotation: instance.rotation.into(),
        scale: instance.scale,
        kind: (kind + 4 * skeleton) as f32,
        colour_and_opacity: material.colour.0.extend(opacity),
        material: Vec4::new(material.roughness, material.metal, material.glow, softness),
        cut: NO_PLANE,
    };
    (layer, object)
}

/// The object as it comes out of a window's other end.
fn carry(object: Object, opening: &Opening) -> Option<Object> {
    let (exit, turn) = opening.exit?;
    Some(Object {
        position: exit + turn * (object.position - opening.centre),
        rotation: (turn * Quat::from_vec4(object.rotation)).into(),
        cut: plane(turn * -opening.normal(), exit),
        ..object
    })
}

fn pack_pane(opening: &Opening) -> Object {
    Object {
        position: opening.centre + opening.normal() * PANE_LIFT,
        rotation: opening.rotation.into(),
        scale: opening.half_size.extend(1.0),
        colour_and_opacity: opening.colour.extend(1.0),
        material: Vec4::new(1.0, 0.0, 1.0, 0.0),
        cut: NO_PLANE,
        ..Object::default()
    }
}

fn pack_particle(particle: &Particle, position: Vec3) -> Object {
    Object {
        position,
        rotation: particle.streak.extend(0.0),
        scale: Vec3::splat(particle.radius),
        colour_and_opacity: particle.colour.0.extend(particle.opacity),
        cut: NO_PLANE,
        ..Object::default()
    }
}
