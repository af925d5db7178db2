//! Gathers shifted frames, with a history for each view.

use super::{Filter, LIGHT_FORMAT, Workshop};
use crate::Gpu;
use crate::frame::Frame;
use crate::graph::{Graph, Slot, Span, Spec, TextureId};
use crate::lenses::{Aimed, Past};
use crate::pipeline::{EXACT, FILTERED};
use glam::{Mat4, Vec2};
use parlor_scene::Scene;
use parlor_space::Place;

/// The shifts in turn, in sixteenths of a pixel. No two share a row or a column.
const SHIFTS: [[i8; 2]; 8] = [
    [1, -3],
    [-1, 3],
    [5, 1],
    [-3, -5],
    [-5, 5],
    [-7, -1],
    [3, 7],
    [7, -7],
];
/// The share of each frame that is the past.
const MEMORY: f32 = 0.88;
/// Metres that an eye can move in one frame without having been put somewhere else.
const LONGEST_STEP: f32 = 1.0;

struct History {
    /// The one that this frame writes is first.
    pictures: [Slot; 2],
    frames: usize,
    /// The last frame's origin, eye, projection and extent.
    last: Option<(Place, Mat4, Mat4, Vec2)>,
}

pub(super) struct Taa {
    gather: Filter,
    histories: Vec<History>,
}

impl Taa {
    pub(super) fn new(shop: &Workshop<'_>) -> Self {
        Self {
            gather: Filter::new(
                shop,
                &shop.module("taa"),
                "gather",
                &[EXACT, EXACT, FILTERED],
                LIGHT_FORMAT,
            ),
            histories: Vec::new(),
        }
    }

    pub(super) fn prepare(&mut self, gpu: &Gpu, scene: &Scene, views: &mut [Aimed<'_>]) {
        let sizes = self
            .histories
            .iter()
            .map(|history| history.pictures[0].spec.size);
        if !sizes.eq(views.iter().map(|aimed| aimed.size)) {
            self.histories.clear();
            let format = self.gather.format;
            self.histories
                .extend(views.iter().map(|&Aimed { size, .. }| History {
                    pictures: [(); 2].map(|()| Slot::new(gpu, Spec { size, format })),
                    frames: 0,
                    last: None,
                }));
        }
        for (history, aimed) in self.histories.iter_mut().zip(views) {
            history.pictures.swap(0, 1);
            let turn = history.frames % SHIFTS.len();
            aimed.past = Past {
                jitter: Vec2::from(SHIFTS[turn].map(f32::from)) / 16.0,
                phase: turn as f32 * 0.375 % 1.0,
                ..Past::default()
            };
            let now = (
                scene.origin,
                aimed.world_from_eye,
                aimed.projection,
                aimed.extent(),
            );
            if let Some((origin, eye, projection, extent)) = history.last.replace(now)
                && origin == scene.origin
                && let Some(from_clip) = aimed.reprojection(eye, projection, LONGEST_STEP)
            {
                aimed.past.from_clip = from_clip;
                aimed.past.extent = extent;
                // A short history is a plain mean, so that the picture settles at once.
                aimed.past.memory = MEMORY.min(1.0 - 1.0 / (history.frames + 1) as f32);
            }
            history.frames += 1;
        }
    }

    pub(super) fn add<'a>(
        &'a self,
        graph: &mut Graph<'a>,
        frame: &'a Frame<'a>,
        view: usize,
        light: TextureId,
        depth: TextureId,
    ) -> TextureId {
        let [now, past] = &self.histories[view].pictures;
        let (now, past) = (
            graph.keep("smoothed", now, Span::View),
            graph.keep("history", past, Span::View),
        );
        self.gather
            .fill(graph, frame, Some(view), &[light, depth, past], now);
        now
    }
}
