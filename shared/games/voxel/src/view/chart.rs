//! The minimap: the highest block of each column around the player, a chunk at a time.

use super::figures::paint;
use super::{Others, Seen};
use crate::grid::{Realm, block_at, corner};
use crate::level::Level;
use crate::records::Whereabouts;
use glam::{IVec2, IVec3, Vec2, Vec3Swizzles};
use parlor_scene::{Colour, Handle, Mark, Picture, Scene, Texture};
use parlor_space::{Place, heading};
use parlor_voxels::{Fluid, SIDE};
use std::collections::BTreeMap;

/// Chunks that are shown each way from the player.
const REACH: i32 = 3;
/// Texels along a block, which keeps blocks square when the map is scaled.
const ZOOM: usize = 2;
const WIDTH: usize = ((2 * REACH + 1) * SIDE) as usize * ZOOM;
/// Chunks that are surveyed in a second, and at least one in a frame.
const PACE: f64 = 60.0;
const UNKNOWN: [u8; 4] = [30, 26, 48, 255];

struct Patch {
    /// Row after row.
    texels: Vec<[u8; 4]>,
    is_stale: bool,
}

pub(super) struct Chart {
    texture: Handle<Texture>,
    patches: BTreeMap<[i32; 2], Patch>,
    /// The column of chunks in the texture's middle.
    middle: Option<IVec2>,
    realm: Realm,
    last_frame: Option<f64>,
}

/// Slopes are lit from the north, and water darkens with its depth.
fn survey(level: &Level, realm: Realm, column: IVec2) -> Patch {
    let summits = level.summits(realm, column);
    let texel = |(index, &(at, block)): (usize, &(IVec3, parlor_voxels::Block))| {
        let north = index
            .checked_sub(SIDE as usize)
            .map(|north| summits[north].0.y);
        let rise = north.map_or_else(|| summits[index + SIDE as usize].0.y - at.y, |y| at.y - y);
        let is_wet =
            |depth: &i32| level.block(at - IVec3::Y * *depth).fluid() == Some(Fluid::Water);
        let depth = (0..8).take_while(is_wet).count();
        let light = 0.92 + 0.08 * rise.clamp(-2, 2) as f32 - 0.04 * depth as f32;
        let [red, green, blue] = (block.kind().colour).map(|part| (f32::from(part) * light) as u8);
        [red, green, blue, 255]
    };
    Patch {
        texels: summits.iter().enumerate().map(texel).collect(),
        is_stale: false,
    }
}

impl Chart {
    pub(super) fn new(scene: &mut Scene) -> Self {
        Self {
            texture: scene.textures.insert(Texture {
                width: WIDTH,
                texels: vec![UNKNOWN; WIDTH * WIDTH],
                mipmapped: false,
            }),
            patches: BTreeMap::new(),
            middle: None,
            realm: Realm::Surface,
            last_frame: None,
        }
    }

    pub(super) fn forget(&mut self, chunk: IVec3) {
        if let Some(patch) = self.patches.get_mut(&chunk.xz().to_array()) {
            patch.is_stale = true;
        }
    }

    pub(super) fn forget_all(&mut self) {
        (self.patches.values_mut()).for_each(|patch| patch.is_stale = true);
    }

    pub(super) fn draw(
        &mut self,
        sight: &Seen<'_>,
        others: &Others,
        eye: Place,
        scene: &mut Scene,
    ) {
        let realm = Realm::of(block_at(eye).y);
        if std::mem::replace(&mut self.realm, realm) != realm {
            self.forget_all();
        }
        let middle = block_at(eye).xz().div_euclid(IVec2::splat(SIDE));
        let offsets =
            (-REACH..=REACH).flat_map(|z| (-REACH..=REACH).map(move |x| IVec2::new(x, z)));
        let key = |offset: IVec2| (middle + offset).to_array();
        let is_due = |offset: &IVec2| self.patches.get(&key(*offset)).is_none_or(|it| it.is_stale);
        let mut due = Vec::from_iter(offsets.clone().filter(is_due));
        due.sort_by_key(|offset| offset.length_squared());
        let seconds = self
            .last_frame
            .replace(sight.now)
            .map_or(0.0, |last| sight.now - last);
        due.truncate(((seconds * PACE) as usize).max(1));
        for offset in &due {
            let patch = survey(sight.level, realm, middle + offset);
            self.patches.insert(key(*offset), patch);
        }
        if self.middle.replace(middle) != Some(middle) {
            let is_near =
                |key: &[i32; 2]| IVec2::from(*key).chebyshev_distance(middle) <= REACH as u32;
            self.patches.retain(|key, _| is_near(key));
            due = offsets.collect();
        }
        for offset in due {
            let patch = self.patches.get(&key(offset));
            let texels = &mut scene.textures.edit(&self.texture).texels;
            let (first, side) = (((offset + REACH) * SIDE).as_uvec2(), SIDE as usize);
            for y in 0..side * ZOOM {
                let start = (first.y as usize * ZOOM + y) * WIDTH + first.x as usize * ZOOM;
                for (x, texel) in texels[start..][..side * ZOOM].iter_mut().enumerate() {
                    *texel = patch.map_or(UNKNOWN, |it| it.texels[y / ZOOM * side + x / ZOOM]);
                }
            }
        }

        let radius = (REACH * SIDE) as f32;
        let within = eye.minus(corner((middle * SIDE).extend(0).xzy())).xz();
        let low = (within * ZOOM as f32).round() / WIDTH as f32;
        let mark = |place: Place, yaw: f32, colour| Mark {
            at: place.minus(eye).xz() / radius,
            facing: heading(yaw).xz(),
            colour,
        };
        let is_unseen = |key: &u32| {
            *key != u32::from(sight.seat.0)
                && others.iter().all(|(seat, ..)| u32::from(seat.0) != *key)
        };
        let far = sight
            .newest()
            .all::<Whereabouts>()
            .filter(|(key, _)| is_unseen(key));
        let far = far.map(|(key, at)| mark(corner(IVec3::new(at.x, 0, at.z)), 0.0, paint(key)));
        let others = others.iter().filter(|(_, body, _)| !body.waiting);
        let marks =
            others.map(|(seat, body, _)| mark(body.feet(), body.rig.yaw, paint(seat.0.into())));
        let head = sight.controls.tracking.head.unwrap_or_default();
        let yaw = sight.rig.map_or(0.0, |rig| rig.yaw) + parlor_space::yaw_of(head.forward());
        scene.hud.chart = Some(parlor_scene::Chart {
            picture: Picture {
                texture: self.texture.clone(),
                uv: [
                    low,
                    low + Vec2::splat(radius * 2.0 * ZOOM as f32 / WIDTH as f32),
                ],
            },
            marks: far
                .chain(marks)
                .chain([mark(eye, yaw, Colour::WHITE)])
                .collect(),
        });
    }
}
