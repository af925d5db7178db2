//! The pages of quads that each lens sees. Each list is one draw.

use super::pages::{Page, Pages, Shown};
use crate::Gpu;
use crate::frustum::Frustum;
use crate::lenses::{Aimed, Sight};
use crate::pipeline::Stream;
use crate::sun::{Role, Sun};
use glam::{Vec3, Vec4, Vec4Swizzles};
use parlor_scene::{Cover, Effects, Quad};
use std::cmp::Reverse;
use std::ops::Range;

/// `PLANT_REACH` and `INNER_LEAF_REACH` in `shaders/include/block.wgsl`, in metres.
const PLANT_REACH: f32 = 72.0;
const INNER_LEAF_REACH: f32 = 40.0;
/// The bits of the facings that are across an axis, and of the two that plants have.
const SIDES: u8 = 0b0011_1111;
const DIAGONALS: u8 = !SIDES;

/// `BlockItem` in the same file.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Item {
    corner: Vec3,
    numbers: u32,
}

pub(crate) const ITEM_LAYOUT: Option<wgpu::VertexBufferLayout<'_>> =
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Item>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32],
    });

/// Quads that one pipeline draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    Opaque,
    Holed,
    Sheer,
}

impl Layer {
    pub(super) const fn of(quad: Quad) -> Self {
        match quad.cover() {
            Cover::Opaque => Self::Opaque,
            Cover::CutOut => Self::Holed,
            Cover::Translucent | Cover::Liquid => Self::Sheer,
        }
    }
}

/// A lens's items for each layer. Those with holes follow the opaque ones without a gap.
pub(crate) type Seen = [Range<u32>; 3];

pub(crate) struct Lists {
    pub(crate) stream: Stream,
    items: Vec<Item>,
    /// Patches that one lens sees, each with the facings that are turned to it.
    found: Vec<(u32, u8)>,
    /// For each shadow map.
    pub(crate) casters: Vec<Seen>,
    /// For each view, for each of its lenses.
    pub(crate) views: Vec<Vec<Seen>>,
}

/// A lens, as far as culling cares.
#[derive(Clone, Copy)]
struct Eye {
    frustum: Frustum,
    /// A point, or with w = 0 the direction towards it.
    at: Vec4,
}

impl Eye {
    fn of(sight: &Sight) -> Self {
        Self {
            frustum: sight.frustum,
            at: sight.lens.eye,
        }
    }

    /// The facings within a box that it may see from their front, and plants if they are near enough.
    fn facings(&self, bounds: [Vec3; 2]) -> u8 {
        let [low, high] = bounds.map(|bound| self.at.xyz() - bound * self.at.w);
        let axis = |axis: usize| {
            (u8::from(high[axis] < 0.0) | u8::from(low[axis] > 0.0) << 1) << (2 * axis)
        };
        let plants = if self.gap(bounds) < PLANT_REACH {
            DIAGONALS
        } else {
            0
        };
        axis(0) | axis(1) | axis(2) | plants
    }

    fn gap(&self, [low, high]: [Vec3; 2]) -> f32 {
        let nearest = self.at.xyz().clamp(low, high);
        nearest.distance(self.at.xyz()) * self.at.w
    }
}

impl Lists {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let mut usage = wgpu::BufferUsages::VERTEX;
        usage.set(wgpu::BufferUsages::STORAGE, gpu.has_compute);
        Self {
            stream: Stream::new(gpu, usage, 1 << 21),
            items: Vec::with_capacity(1 << 14),
            found: Vec::new(),
            casters: Vec::new(),
            views: Vec::new(),
        }
    }

    pub(super) fn update(
        &mut self,
        gpu: &Gpu,
        pages: &Pages,
        views: &[Aimed<'_>],
        sun: &Sun,
        effects: Effects,
    ) {
        let culls = effects.culling;
        self.items.clear();
        self.casters.clear();
        for (id, map) in (0..).zip(sun.all()) {
            let eye = Eye {
                frustum: map.frustum,
                at: map.lens.eye,
            };
            // What is behind the map casts nothing on it, and large blocks would shade small ones.
            let casts = |patch: &Shown| {
                let depth = map
                    .lens
                    .clip_from_world
                    .row(2)
                    .dot(patch.ball.centre.extend(1.0));
                map.role == Role::Far
                    || (patch.level == 0 && depth < 1.0 + patch.ball.radius / sun.span)
            };
            self.find(pages, &[eye], culls, casts);
            if map.role != Role::Cascade {
                self.found
                    .iter_mut()
                    .for_each(|(_, facings)| *facings &= SIDES);
            }
            let [opaque, holed] = self.solids(pages, id, &[], culls);
            let is_tinted = effects.tinted_shadows && id as usize == sun.tinted();
            let sheer = match is_tinted || map.role == Role::Roofs {
                true => self.list(pages, (id, &[]), Layer::Sheer, 0.0, culls),
                false => 0..0,
            };
            self.casters.push([opaque, holed, sheer]);
        }
        // Culled once against all views, and in one order, so that the eyes agree.
        let direct: Vec<_> = views.iter().map(|view| Eye::of(&view.sights[0])).collect();
        let direct = self.see(pages, 0, &direct, culls);
        let through = |aimed: &Aimed<'_>| {
            let see = |(id, sight)| match id {
                0 => direct.clone(),
                _ => self.see(pages, id, &[Eye::of(sight)], culls),
            };
            (0..).zip(&aimed.sights).map(see).collect()
        };
        self.views = views.iter().map(through).collect();
        self.stream.write(gpu, bytemuck::cast_slice(&self.items));
    }

    fn find(&mut self, pages: &Pages, eyes: &[Eye], culls: bool, wanted: impl Fn(&Shown) -> bool) {
        self.found.clear();
        for (index, patch) in (0..).zip(&pages.shown) {
            let facings = |eye: &Eye| match eye.frustum.holds(patch.ball)
                && eye.frustum.holds_box(patch.bounds)
            {
                _ if !culls => Some(u8::MAX),
                holds => holds.then(|| eye.facings(patch.bounds)),
            };
            let facings = eyes
                .iter()
                .filter_map(facings)
                .reduce(|all, more| all | more);
            (self.found).extend(facings.filter(|_| wanted(patch)).map(|all| (index, all)));
        }
    }

    /// Near any of `eyes`, faces with holes are seen from behind too.
    fn solids(&mut self, pages: &Pages, lens: u32, eyes: &[Eye], culls: bool) -> [Range<u32>; 2] {
        [(Layer::Opaque, 0.0), (Layer::Holed, INNER_LEAF_REACH)]
            .map(|(layer, reach)| self.list(pages, (lens, eyes), layer, reach, culls))
    }

    fn see(&mut self, pages: &Pages, lens: u32, eyes: &[Eye], culls: bool) -> Seen {
        self.find(pages, eyes, culls, |_| true);
        let [opaque, holed] = self.solids(pages, lens, eyes, culls);
        let patch = |(index, _): &(u32, u8)| &pages.shown[*index as usize];
        (self.found).retain(|found| !patch(found).layers[Layer::Sheer as usize].is_empty());
        // The bits of positive floats sort as the floats do.
        let distance = |found: &_| patch(found).ball.centre.distance_squared(eyes[0].at.xyz());
        (self.found).sort_unstable_by_key(|found| (Reverse(distance(found).to_bits()), found.0));
        [
            opaque,
            holed,
            self.list(pages, (lens, eyes), Layer::Sheer, f32::INFINITY, culls),
        ]
    }

    /// Within `reach` of an eye, faces are seen from behind too.
    fn list(
        &mut self,
        pages: &Pages,
        (lens, eyes): (u32, &[Eye]),
        layer: Layer,
        reach: f32,
        culls: bool,
    ) -> Range<u32> {
        let is_portal = lens > 0 && !eyes.is_empty();
        let start = self.items.len() as u32;
        for &(index, facings) in &self.found {
            let patch = &pages.shown[index as usize];
            let range = &patch.layers[layer as usize];
            if range.is_empty() {
                continue;
            }
            let backs = |eye: &Eye, bounds: [Vec3; 2]| SIDES * u8::from(eye.gap(bounds) < reach);
            let facings = eyes
                .iter()
                .fold(facings, |all, eye| all | backs(eye, patch.bounds));
            // A portal shows a narrow part of a patch, and so is worth a look at each page.
            let is_seen = |page: &Page| {
                let bounds = page.bounds.map(|bound| patch.corner + bound);
                let sees = |eye: &Eye| {
                    eye.frustum.holds_box(bounds)
                        && page.facings & (eye.facings(bounds) | backs(eye, bounds)) != 0
                };
                !culls || !is_portal || eyes.iter().any(sees)
            };
            let shared = u32::from(patch.level) << 24 | lens << 26;
            for page in &pages.shown_pages[range.start as usize..range.end as usize] {
                if page.facings & facings != 0 && is_seen(page) {
                    self.items.push(Item {
                        corner: patch.corner,
                        numbers: page.number | u32::from(page.quads - 1) << 19 | shared,
                    });
                }
            }
        }
        start..self.items.len() as u32
    }
}
