//! A picture of each item, all in one texture. They are painted a few at a time.

use super::models::{Models, extruded};
use crate::item::{Item, title};
use glam::{Mat2, Quat, Vec2, Vec3, Vec3Swizzles};
use parlor_scene::{Handle, Picture, Scene, Texture, Ware};
use parlor_voxels::{Look, Shape};

/// Texels along an icon's side, and icons in a row of the texture.
const SIDE: usize = 48;
const COLUMNS: usize = 16;
/// Icons that are painted in a second: four in each frame of a headset's.
const PACE: f64 = 360.0;

type Icon = Vec<[u8; 4]>;

/// What an icon shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Item(Item),
    /// A drawing in a colour.
    Glyph(&'static str, [u8; 3]),
}

pub(super) struct Icons {
    /// In order.
    items: Vec<Subject>,
    atlas: Handle<Texture>,
    size: Vec2,
    /// Whether each has been painted.
    painted: Vec<bool>,
    /// Those that are not in the texture yet. Each change to it uploads all of it.
    waiting: Vec<(usize, Icon)>,
    last_frame: Option<f64>,
}

impl Icons {
    pub(super) fn new(scene: &mut Scene) -> Self {
        let items = Item::all().chain([Item::NOTHING]).map(Subject::Item);
        let mut items = Vec::from_iter(items.chain(super::satchel::glyphs()));
        items.sort();
        let [width, height] = [COLUMNS, items.len().div_ceil(COLUMNS)].map(|icons| icons * SIDE);
        Self {
            atlas: scene.textures.insert(Texture {
                width,
                texels: vec![[0; 4]; width * height],
                mipmapped: false,
            }),
            size: Vec2::new(width as f32, height as f32),
            painted: vec![false; items.len()],
            waiting: Vec::new(),
            last_frame: None,
            items,
        }
    }

    /// What has no icon shares the blank one, which is first.
    fn number(&self, subject: Subject) -> usize {
        self.items.binary_search(&subject).unwrap_or(0)
    }

    /// With its name, and further words to find it by.
    pub(super) fn ware(&self, item: Item) -> Ware {
        let mut tags = String::new();
        if let Item::Block(block) = item {
            let kind = block.kind();
            let traits = [
                (kind.glow != [0; 3], " light glowing"),
                (kind.look == Look::Translucent, " clear translucent"),
                (kind.shape == Shape::Post, " fence"),
                (block.takes_wire(), " circuit"),
            ];
            tags = format!("{:?}", kind.stuff);
            tags.extend(traits.iter().filter(|it| it.0).map(|it| it.1));
        }
        Ware {
            name: if item == Item::NOTHING {
                String::new()
            } else {
                title(item.name())
            },
            tags,
            picture: self.picture(Subject::Item(item)),
            count: 0,
            left: None,
        }
    }

    pub(super) fn picture(&self, subject: Subject) -> Picture {
        let number = self.number(subject);
        let cell = Vec2::new((number % COLUMNS) as f32, (number / COLUMNS) as f32);
        Picture {
            texture: self.atlas.clone(),
            uv: [cell, cell + 1.0].map(|corner| corner * SIDE as f32 / self.size),
        }
    }

    /// Paints those that are `needed` now, and some of the rest.
    pub(super) fn paint(
        &mut self,
        needed: impl Iterator<Item = Subject>,
        models: &Models,
        now: f64,
        scene: &mut Scene,
    ) {
        let needed = Vec::from_iter(needed.map(|subject| self.number(subject)));
        let seconds = self.last_frame.replace(now).map_or(0.0, |last| now - last);
        let unpainted = (0..self.items.len()).filter(|number| !self.painted[*number]);
        let next = Vec::from_iter(unpainted.take((seconds * PACE).ceil() as usize));
        for &number in needed.iter().chain(&next) {
            if !std::mem::replace(&mut self.painted[number], true) {
                self.waiting
                    .push((number, icon(self.items[number], models)));
            }
        }
        let is_due = |(number, _): &(usize, Icon)| needed.contains(number) || next.is_empty();
        if self.waiting.iter().any(is_due) {
            let atlas = scene.textures.edit(&self.atlas);
            for (number, icon) in self.waiting.drain(..) {
                let first = (number / COLUMNS * atlas.width + number % COLUMNS) * SIDE;
                for (row, texels) in icon.chunks(SIDE).enumerate() {
                    atlas.texels[first + row * atlas.width..][..SIDE].copy_from_slice(texels);
                }
            }
        }
    }
}

/// Seen from above one corner, or a plant or a drawing from the front.
fn icon(subject: Subject, models: &Models) -> Icon {
    let (yaw, pitch, zoom) = match subject {
        Subject::Item(Item::PortalTool) => (-1.1, 0.35, 0.85),
        Subject::Item(Item::Thing(_)) | Subject::Glyph(..) => (0.0, 0.0, 1.0),
        Subject::Item(Item::Block(block)) => match block.kind().shape {
            Shape::Door | Shape::Button => (-0.3, 0.2, 0.7),
            Shape::Plant => (0.0, 0.0, 0.92),
            Shape::Torch | Shape::Lantern | Shape::Lever => (-0.785, 0.35, 1.1),
            _ => (-0.785, 0.52, 0.6),
        },
    };
    let turn = Quat::from_rotation_x(pitch) * Quat::from_rotation_y(yaw);
    let seen = |way: Vec3| turn * way * Vec3::new(1.0, -1.0, 1.0) * zoom * SIDE as f32;
    let mut facets = match subject {
        Subject::Item(item) => models.facets(item, 1),
        Subject::Glyph(name, colour) => extruded(name, colour),
    };
    facets.retain(|facet| (turn * facet.normal).z > 0.01);
    let small = Vec3::Y * -0.2 * f32::from(zoom > 1.0);

    // Clear texels have the icon's own colour, or its outline would be darkened when it is scaled.
    let [red, green, blue, _] = facets.first().map_or([0; 4], |facet| facet.colour);
    let mut icon = vec![[red, green, blue, 0]; SIDE * SIDE];
    let mut depths = vec![f32::MIN; SIDE * SIDE];
    for facet in facets {
        let (corner, [right, up]) = (seen(facet.corner - small), facet.edges.map(seen));
        let start = corner.xy() + SIDE as f32 / 2.0;
        let spans = [right, up].map(|edge| [edge.xy().min(Vec2::ZERO), edge.xy().max(Vec2::ZERO)]);
        let [low, high] = [0, 1].map(|end| {
            let bound = (start + spans[0][end] + spans[1][end]).round();
            bound
                .clamp(Vec2::ONE, Vec2::splat(SIDE as f32 - 1.0))
                .as_uvec2()
        });
        let within = Mat2::from_cols(right.xy(), up.xy()).inverse();
        let light = match facet.normal.abs().max_position() {
            0 => 0.66,
            2 if pitch > 0.0 => 0.84,
            _ => 1.0,
        };
        let mut colour = facet
            .colour
            .map(|channel| (f32::from(channel) * light) as u8);
        colour[3] = facet.colour[3];
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let share = within * (Vec2::new(x as f32, y as f32) + 0.5 - start);
            let depth = corner.z + right.z * share.x + up.z * share.y;
            let index = y as usize * SIDE + x as usize;
            if (share - 0.5).abs().max_element() <= 0.501 && depth > depths[index] {
                (icon[index], depths[index]) = (colour, depth);
            }
        }
    }
    icon
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn every_item_has_an_icon_of_its_own() {
        let (models, mut seen) = (Models::new(), BTreeSet::new());
        for item in Item::all()
            .map(Subject::Item)
            .chain(crate::view::satchel::glyphs())
        {
            let icon = icon(item, &models);
            let covered = icon.iter().filter(|texel| texel[3] > 0).count();
            assert!(covered > 100, "{item:?} covers {covered}");
            assert!(seen.insert(icon), "{item:?} looks like another");
        }
    }
}
