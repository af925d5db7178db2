//! Every patch's quads, a texel each, in pages of one texture.

use super::Layer;
use crate::Gpu;
use crate::frustum::Ball;
use crate::store::{PAGE_QUADS, UPLOADED};
use glam::Vec3;
use parlor_scene::{Blocks, Listed, Patch, Quad};
use parlor_space::Place;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;
use std::sync::Arc;

/// `BLOCK_PAGES_A_ROW` in `shaders/include/block.wgsl`. That is as wide as WebGL2 promises.
const PAGES_A_ROW: u32 = 64;
const ROW_QUADS: usize = PAGES_A_ROW as usize * PAGE_QUADS;
/// 256 MB, for 16 million quads. An item has the bits to number their pages.
const MOST_ROWS: u32 = 8192;
/// Metres by which a shader may move a quad's corner: plants lean, and far faces overlap.
const SWAY: f32 = 0.15;

#[derive(Clone, Copy)]
pub(super) struct Page {
    pub(super) number: u32,
    pub(super) quads: u8,
    /// A bit for each facing that is among them.
    pub(super) facings: u8,
    pub(super) layer: Layer,
    /// From its patch's corner.
    pub(super) bounds: [Vec3; 2],
}

struct Held {
    /// It keeps the address that it is known by from being used again.
    patch: Arc<Patch>,
    pages: Vec<Page>,
    is_listed: bool,
}

/// The pages that a frame has filled, in the order that they were taken, and their quads.
#[derive(Default)]
struct Fresh {
    numbers: Vec<u32>,
    texels: Vec<Quad>,
}

/// A patch that is shown, in metres from the scene's origin.
pub(super) struct Shown {
    pub(super) corner: Vec3,
    pub(super) level: u8,
    pub(super) bounds: [Vec3; 2],
    pub(super) ball: Ball,
    /// For each layer, its part of [`Pages::shown_pages`].
    pub(super) layers: [Range<u32>; 3],
}

pub(super) struct Pages {
    pub(super) texture: wgpu::Texture,
    /// The lowest is taken first, so that a patch's pages mostly lie together.
    free: BinaryHeap<Reverse<u32>>,
    /// Every page from this one up is free too.
    untouched: u32,
    /// By the patch's address.
    held: BTreeMap<usize, Held>,
    /// What `shown` was made from.
    source: Option<(Arc<[Listed]>, Place)>,
    pub(super) shown: Vec<Shown>,
    pub(super) shown_pages: Vec<Page>,
}

fn address(patch: &Arc<Patch>) -> usize {
    Arc::as_ptr(patch).addr()
}

fn rows_for(gpu: &Gpu, quads: usize) -> u32 {
    let most = MOST_ROWS.min(gpu.max_side);
    quads.div_ceil(ROW_QUADS).clamp(1, most as usize) as u32
}

/// A patch's quads, page by page. No page holds two layers.
fn paged(patch: &Patch) -> impl Iterator<Item = &[Quad]> {
    let quads = patch.quads();
    let start = |layer| quads.partition_point(|quad| Layer::of(*quad) < layer);
    let (holed, sheer) = (start(Layer::Holed), start(Layer::Sheer));
    let layers = [&quads[..holed], &quads[holed..sheer], &quads[sheer..]];
    layers
        .into_iter()
        .flat_map(|layer| layer.chunks(PAGE_QUADS))
}

impl Pages {
    pub(super) fn new(gpu: &Gpu, blocks: &Blocks) -> Self {
        Self::with_rows(gpu, rows_for(gpu, blocks.room))
    }

    fn with_rows(gpu: &Gpu, rows: u32) -> Self {
        let format = wgpu::TextureFormat::Rgba32Uint;
        Self {
            texture: gpu.texture([ROW_QUADS as u32, rows], 1, format, UPLOADED),
            free: BinaryHeap::new(),
            untouched: 0,
            held: BTreeMap::new(),
            source: None,
            shown: Vec::new(),
            shown_pages: Vec::new(),
        }
    }

    /// Says whether the texture is a new one.
    pub(super) fn update(&mut self, gpu: &Gpu, blocks: &Blocks, origin: Place) -> bool {
        let patches = &blocks.patches;
        let is_same = |(list, at): &(_, Place)| Arc::ptr_eq(list, patches) && *at == origin;
        if self.source.as_ref().is_some_and(is_same) {
            return false;
        }
        let needed = self.release(patches) * PAGE_QUADS;
        let grows = rows_for(gpu, needed.max(blocks.room)) > self.texture.height();
        if grows {
            let room = if needed > blocks.room {
                needed * 3 / 2
            } else {
                blocks.room
            };
            *self = Self::with_rows(gpu, rows_for(gpu, room));
        }
        let mut fresh = Fresh::default();
        self.shown.clear();
        self.shown_pages.clear();
        for Listed { patch, is_shown } in patches.iter() {
            if !self.held.contains_key(&address(patch)) {
                self.admit(patch, &mut fresh);
            }
            if let Some(corner) = patch.corner().seen_from(origin).filter(|_| *is_shown) {
                self.show(patch, corner);
            }
        }
        self.upload(gpu, &fresh);
        self.source = Some((Arc::clone(patches), origin));
        grows
    }

    /// Frees the pages of patches that are gone, and says how many the list needs.
    fn release(&mut self, patches: &[Listed]) -> usize {
        let mut needed = 0;
        for Listed { patch, .. } in patches {
            needed += match self.held.get_mut(&address(patch)) {
                Some(held) => {
                    held.is_listed = true;
                    held.pages.len()
                }
                None => paged(patch).count(),
            };
        }
        self.held.retain(|_, held| {
            if !held.is_listed {
                (self.free).extend(held.pages.iter().map(|page| Reverse(page.number)));
            }
            std::mem::take(&mut held.is_listed)
        });
        needed
    }

    /// A patch that finds no room is left out until there is some. The list has the nearest first.
    fn admit(&mut self, patch: &Arc<Patch>, fresh: &mut Fresh) {
        let count = paged(patch).count();
        let untouched = self.texture.height() * PAGES_A_ROW - self.untouched;
        if count > self.free.len() + untouched as usize {
            return;
        }
        let Fresh { numbers, texels } = fresh;
        let take = |quads: &[Quad]| {
            let Reverse(number) = self.free.pop().unwrap_or_else(|| {
                self.untouched += 1;
                Reverse(self.untouched - 1)
            });
            numbers.push(number);
            texels.extend_from_slice(quads);
            texels.resize(texels.len().next_multiple_of(PAGE_QUADS), Quad([0; 4]));
            let [low, high] = Patch::bounds_of(quads, patch.level());
            Page {
                number,
                quads: quads.len() as u8,
                facings: (quads.iter()).fold(0, |all, quad| all | 1 << quad.facing() as u8),
                layer: Layer::of(quads[0]),
                bounds: [low - SWAY, high + SWAY],
            }
        };
        let pages: Vec<_> = paged(patch).map(take).collect();
        let held = Held {
            patch: Arc::clone(patch),
            pages,
            is_listed: false,
        };
        self.held.insert(address(patch), held);
    }

    /// Neighbouring pages go in one write, since each write is dear in a browser.
    fn upload(&self, gpu: &Gpu, fresh: &Fresh) {
        let follows = |one: &u32, next: &u32| *next == one + 1 && !next.is_multiple_of(PAGES_A_ROW);
        let mut rest = &fresh.texels[..];
        for run in fresh.numbers.chunk_by(follows) {
            let quads;
            (quads, rest) = rest.split_at(run.len() * PAGE_QUADS);
            self.write(gpu, run[0], quads);
        }
    }

    fn write(&self, gpu: &Gpu, page: u32, quads: &[Quad]) {
        let target = wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d {
                x: page % PAGES_A_ROW * PAGE_QUADS as u32,
                y: page / PAGES_A_ROW,
                z: 0,
            },
            ..self.texture.as_image_copy()
        };
        let size = wgpu::Extent3d {
            width: quads.len() as u32,
            ..Default::default()
        };
        (gpu.queue).write_texture(
            target,
            bytemuck::cast_slice(quads),
            Default::default(),
            size,
        );
    }

    fn show(&mut self, patch: &Arc<Patch>, corner: Vec3) {
        let Some(Held { patch, pages, .. }) = self.held.get(&address(patch)) else {
            return;
        };
        let first = self.shown_pages.len();
        self.shown_pages.extend_from_slice(pages);
        let start = |layer| (first + pages.partition_point(|page| page.layer < layer)) as u32;
        let (holed, sheer) = (start(Layer::Holed), start(Layer::Sheer));
        let [low, high] = patch.bounds().map(|bound| corner + bound);
        self.shown.push(Shown {
            corner,
            level: patch.level(),
            bounds: [low - SWAY, high + SWAY],
            ball: Ball {
                centre: low.midpoint(high),
                radius: low.distance(high) / 2.0 + SWAY,
            },
            layers: [
                first as u32..holed,
                holed..sheer,
                sheer..self.shown_pages.len() as u32,
            ],
        });
    }
}
