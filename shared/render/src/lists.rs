//! What each lens can see, as lists of pages. Each list is one draw.

use crate::Gpu;
use crate::frustum::{Ball, Frustum};
use crate::lenses::{Aimed, Sight};
use crate::pipeline::Stream;
use crate::store::{Entry, Layer, PAGE_QUADS, Store};
use crate::sun::{Map, Role, Sun};
use glam::Vec3;
use parlor_scene::Scene;
use std::cmp::Reverse;
use std::ops::Range;

/// `PARTICLES` in `shaders/include/page.wgsl`.
const PARTICLES: u32 = 1 << 31;
/// Added to the id of a lens that reflects. It is `REFLECTED` there, once it is in an item.
const REFLECTED: u32 = 1 << 7;
/// Metres from the viewer's own body within which an eye is taken to be its own.
const OWN_REACH: f32 = 0.3;

/// `Item` in the same file.
pub(crate) const ITEM_LAYOUT: Option<wgpu::VertexBufferLayout<'_>> =
    Some(wgpu::VertexBufferLayout {
        array_stride: 8,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Uint32x2],
    });

/// What is drawn through one lens.
pub(crate) struct Seen {
    /// Solids that may be cut off. Through a window that is all of them.
    pub(crate) cut: Range<u32>,
    /// Glass from far to near, then light and particles.
    pub(crate) blended: Range<u32>,
}

pub(crate) struct Lists {
    pub(crate) stream: Stream,
    items: Vec<[u32; 2]>,
    /// For each shadow map.
    pub(crate) casters: Vec<Range<u32>>,
    /// The whole solids that any view sees directly.
    pub(crate) solids: Range<u32>,
    /// For each view, for each of its lenses.
    pub(crate) views: Vec<Vec<Seen>>,
}

impl Lists {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            stream: Stream::new(gpu, wgpu::BufferUsages::VERTEX, 1 << 19),
            items: Vec::with_capacity(1 << 16),
            casters: Vec::new(),
            solids: 0..0,
            views: Vec::new(),
        }
    }

    pub(crate) fn update(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        store: &Store,
        views: &[Aimed<'_>],
        sun: &Sun,
    ) {
        self.items.clear();
        let mut lister = Lister {
            items: &mut self.items,
            store,
            culls: scene.quality.effects.culling,
            panes: Vec::new(),
            glass: Vec::new(),
            glows: Vec::new(),
            has_cut: false,
            swarms: Vec::new(),
            seen_glass: Vec::new(),
        };
        lister.sort_out();
        let cast = |(id, map): (u32, &Map)| {
            lister.list(id, &[map.frustum], |entry| match map.role {
                Role::Cascade => entry.layer == Layer::Solid,
                Role::Far => false,
                Role::Roofs => {
                    (is_solid(entry) || entry.layer == Layer::Glass) && entry.own_body.is_none()
                }
            })
        };
        self.casters = (0..).zip(sun.all()).map(cast).collect();

        // Culled once against all views, and glass put in one order, so that the eyes agree.
        let direct: Vec<_> = views.iter().map(|aimed| aimed.sights[0].frustum).collect();
        let is_whole = |entry: &Entry| is_solid(entry) && entry.own_body.is_none() && !entry.is_cut;
        self.solids = lister.list(0, &direct, is_whole);
        let blended = lister.blend(0, &direct, views[0].eye(), |entry| entry.own_body.is_none());

        let see = |aimed: &Aimed<'_>| {
            let through = |(id, sight): (u32, &Sight)| {
                let (frustum, eye) = (&[sight.frustum], sight.eye());
                let is_apart = |own: Ball| own.centre.distance(eye) > own.radius + OWN_REACH;
                let shows =
                    |entry: &Entry| entry.own_body.is_none_or(|own| id > 0 && is_apart(own));
                let start = lister.items.len() as u32;
                let lens = if sight.reflects() { id + REFLECTED } else { id };
                if id > 0 || lister.has_cut {
                    lister.list(lens, frustum, |entry| {
                        (id > 0 || entry.is_cut) && is_solid(entry) && shows(entry)
                    });
                }
                lister.shut_panes(lens, frustum, |window| !aimed.opens(id, window));
                Seen {
                    cut: start..lister.items.len() as u32,
                    blended: match id {
                        0 => blended.clone(),
                        _ => lister.blend(lens, frustum, eye, shows),
                    },
                }
            };
            (0..).zip(&aimed.sights).map(through).collect()
        };
        self.views = views.iter().map(see).collect();
        self.stream.write(gpu, bytemuck::cast_slice(&self.items));
    }
}

const fn is_solid(entry: &Entry) -> bool {
    matches!(entry.layer, Layer::Solid | Layer::Backdrop)
}

struct Lister<'a> {
    items: &'a mut Vec<[u32; 2]>,
    store: &'a Store,
    culls: bool,
    /// Objects, with their windows.
    panes: Vec<(u32, u32)>,
    glass: Vec<u32>,
    glows: Vec<u32>,
    has_cut: bool,
    /// Pages of particles.
    swarms: Vec<(Range<usize>, Ball)>,
    /// The glass that one lens sees, by its distance.
    seen_glass: Vec<(Reverse<u32>, u32)>,
}

impl Lister<'_> {
    fn sort_out(&mut self) {
        for (object, entry) in (0..).zip(self.store.objects.entries()) {
            match entry.layer {
                Layer::Pane(window) => self.panes.push((object, window)),
                Layer::Glass => self.glass.push(object),
                Layer::Light => self.glows.push(object),
                Layer::Solid | Layer::Backdrop => self.has_cut |= entry.is_cut,
            }
        }
        let particles = self.store.objects.particles();
        for first in particles.clone().step_by(PAGE_QUADS) {
            let page = first..particles.end.min(first + PAGE_QUADS);
            (self.swarms).push((page.clone(), self.store.objects.around(page)));
        }
    }

    #[inline]
    fn sees(&self, frusta: &[Frustum], ball: Ball) -> bool {
        !self.culls || frusta.iter().any(|frustum| frustum.holds(ball))
    }

    fn add(&mut self, lens: u32, frusta: &[Frustum], object: u32) {
        let entry = &self.store.objects.entries()[object as usize];
        if !self.sees(frusta, entry.bounds) {
            return;
        }
        let rows = self
            .store
            .pages
            .mesh(entry.mesh)
            .map_or(&[][..], |mesh| &mesh.rows);
        for (index, row) in rows.iter().enumerate() {
            if entry
                .rows
                .get(index)
                .is_none_or(|ball| self.sees(frusta, *ball))
            {
                (self.items).extend(row.pages.clone().map(|page| [object | lens << 24, page]));
            }
        }
    }

    fn list(
        &mut self,
        lens: u32,
        frusta: &[Frustum],
        wanted: impl Fn(&Entry) -> bool,
    ) -> Range<u32> {
        let start = self.items.len() as u32;
        // Backwards, since games draw their scenery first, and what hides it should be drawn before.
        for (object, entry) in self.store.objects.entries().iter().enumerate().rev() {
            if wanted(entry) {
                self.add(lens, frusta, object as u32);
            }
        }
        start..self.items.len() as u32
    }

    fn shut_panes(&mut self, lens: u32, frusta: &[Frustum], is_shut: impl Fn(u32) -> bool) {
        for index in 0..self.panes.len() {
            let (object, window) = self.panes[index];
            if is_shut(window) {
                self.add(lens, frusta, object);
            }
        }
    }

    fn blend(
        &mut self,
        lens: u32,
        frusta: &[Frustum],
        eye: Vec3,
        wanted: impl Fn(&Entry) -> bool,
    ) -> Range<u32> {
        let (start, objects) = (self.items.len() as u32, &self.store.objects);
        let entry = |object: u32| &objects.entries()[object as usize];
        // The bits of positive floats sort as the floats do.
        let distance = |object: u32| entry(object).bounds.centre.distance_squared(eye).to_bits();
        let mut glass = std::mem::take(&mut self.seen_glass);
        let seen = (self.glass.iter()).filter(|object| self.sees(frusta, entry(**object).bounds));
        glass.clear();
        glass.extend(seen.map(|object| (Reverse(distance(*object)), *object)));
        glass.sort_unstable();
        for index in 0..glass.len() + self.glows.len() {
            let glow = || self.glows[index - glass.len()];
            let object = glass.get(index).map_or_else(glow, |(_, object)| *object);
            if wanted(entry(object)) {
                self.add(lens, frusta, object);
            }
        }
        self.seen_glass = glass;
        for (page, ball) in &self.swarms {
            if self.sees(frusta, *ball) {
                (self.items).push([
                    page.start as u32 | lens << 24,
                    PARTICLES | page.len() as u32,
                ]);
            }
        }
        start..self.items.len() as u32
    }
}
