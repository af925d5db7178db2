//! Stacks on the ground, arrows in the air, and fishing lines.

use super::effects::flames;
use super::figures::item;
use super::models::Models;
use super::{Seen, marks::Marks};
use crate::item::Item;
use crate::records::{Float, Loot, Shaft};
use glam::{Quat, Vec2, Vec3};
use parlor_protocol::SeatId;
use parlor_scene::{Colour, Light, Material, Scene};
use parlor_space::Place;

/// Metres within which a stack is drawn, and how many are.
const RANGE: f32 = 28.0;
const MOST: usize = 96;
/// The pieces that a line sags in.
const LINKS: u8 = 6;

pub(super) fn draw(sight: &Seen<'_>, eye: Place, models: &mut Models, scene: &mut Scene) {
    let near = sight
        .shown::<Loot>()
        .filter(|loot| loot.blended.place.minus(eye).length() < RANGE);
    for (loot, number) in near.take(MOST).map(|shown| (shown.blended, shown.key)) {
        let phase = ((sight.now * 1.4) % std::f64::consts::TAU) as f32 + (number % 64) as f32;
        let (place, turn) = (
            loot.place + Vec3::Y * (0.22 + 0.04 * libm::sinf(phase * 2.0)),
            Quat::from_rotation_y(phase),
        );
        for copy in 0..loot.count.min(2) {
            let beside = turn * Vec3::new(0.06, 0.05, 0.07) * f32::from(copy);
            let instance = item(loot.item, (place + beside, turn), (0.24, 4), models, scene);
            scene.instances.push(instance);
        }
    }
    for shaft in sight.shown::<Shaft>().map(|shown| shown.blended) {
        if shaft.fiery {
            flames(
                shaft.place + Vec3::Y * -0.15,
                Vec2::splat(0.2),
                (sight.now % 64.0) as f32 * 2.0,
                scene,
            );
            scene.lights.push(Light {
                place: shaft.place,
                colour: Colour::hex(0xff_8030) * 1.5,
                range: 6.0,
            });
        } else {
            arrow(shaft.place, shaft.velocity, models, scene);
        }
    }
}

/// With its middle at a place.
pub(super) fn arrow(place: Place, way: Vec3, models: &mut Models, scene: &mut Scene) {
    let turn = Quat::from_rotation_arc(
        Vec3::new(1.0, 1.0, 0.0).normalize(),
        way.normalize_or(Vec3::NEG_Z),
    );
    let arrow = item(models.arrow, (place, turn), (0.38, 1), models, scene);
    scene.instances.push(arrow);
}

/// `tips` are the ends of the rods in players' hands.
pub(super) fn lines(sight: &Seen<'_>, tips: &[(SeatId, Place)], marks: &Marks, scene: &mut Scene) {
    for (float, seat) in sight
        .shown::<Float>()
        .map(|shown| (shown.blended, shown.key))
    {
        let bob = if float.biting {
            -0.14
        } else {
            0.015 * libm::sinf((sight.now % 628.0) as f32 * 3.0)
        };
        let place = float.place + Vec3::Y * bob;
        for (up, colour) in [(0.0, 0xf4_f0e8), (0.08, 0xe8_3828)] {
            marks.bar(
                [up, up + 0.08].map(|up| place + Vec3::Y * up),
                0.11,
                Material::glowing(Colour::hex(colour), 0.4),
                scene,
            );
        }
        if let Some((_, tip)) = tips.iter().find(|(holder, _)| u32::from(holder.0) == seat) {
            let (way, slack) = (
                (place + Vec3::Y * 0.16).minus(*tip),
                if float.biting { 0.0 } else { 0.25 },
            );
            let point = |share: f32| {
                *tip + (way * share - Vec3::Y * way.length() * slack * share * (1.0 - share))
            };
            for link in 0..LINKS {
                let ends = [link, link + 1].map(|end| point(f32::from(end) / f32::from(LINKS)));
                marks.bar(
                    ends,
                    0.002 + 0.002 * f32::from(link),
                    Material::glowing(Colour::WHITE * 0.4, 0.5),
                    scene,
                );
            }
        }
    }
}

pub(super) fn is_rod(item: Item) -> bool {
    item.role() == crate::tables::Role::Rod
}
