//! `assets/figures.txt` as meshes, and how each part of a creature moves.

use crate::tables::{Row, Species, asset, colour, rows};
use glam::{Quat, Vec3};
use parlor_scene::shapes::block;
use parlor_scene::{Colour, Handle, Mesh, Scene};
use std::collections::BTreeMap;

const PAIRED: [&str; 4] = ["leg", "arm", "wing", "feeler"];

pub(super) struct Part {
    motion: &'static str,
    /// Metres from between the feet.
    pub(super) pivot: Vec3,
    /// About the pivot.
    pub(super) mesh: Handle<Mesh>,
}

/// What a creature is doing, as far as it shows.
#[derive(Clone, Copy, Default)]
pub(super) struct Posture {
    /// Seconds on a clock of its own, and radians of its walk.
    pub(super) time: f32,
    pub(super) stride: f32,
    /// From 0 to 1: how fast it goes, how far it is through a blow, and whether it aims.
    pub(super) pace: f32,
    pub(super) blow: f32,
    pub(super) threat: f32,
    /// Radians that its head is turned by.
    pub(super) look: f32,
    pub(super) flies: bool,
    pub(super) tame: bool,
    /// Whether it holds its arms out before it.
    pub(super) gropes: bool,
}

impl Part {
    pub(super) fn is_head(&self) -> bool {
        self.motion == "head"
    }

    /// Nothing if it does not show.
    pub(super) fn turn(&self, posture: &Posture) -> Option<Quat> {
        let (side, wave) = (self.pivot.x.signum(), |hertz: f32| {
            libm::sinf(posture.time * hertz)
        });
        let step = libm::sinf(posture.stride) * posture.pace * side;
        Some(match self.motion {
            "collar" => posture.tame.then_some(Quat::IDENTITY)?,
            "head" => {
                Quat::from_rotation_y(posture.look)
                    * Quat::from_rotation_x(0.07 * wave(1.3) - 0.5 * posture.blow)
            }
            "tail" => Quat::from_rotation_z(0.3 * wave(3.0)),
            "leg" => {
                Quat::from_rotation_x(0.8 * step * if self.pivot.z > 0.0 { -1.0 } else { 1.0 })
            }
            "arm" | "bow" => {
                let raised = posture.threat.max(f32::from(posture.gropes)) * 1.5;
                Quat::from_rotation_x(
                    raised + (0.6 - raised / 3.0) * -step + 0.04 * wave(2.0) + 1.1 * posture.blow,
                )
            }
            "wing" if posture.flies => Quat::from_rotation_z(side * (0.3 + 0.4 * wave(17.0))),
            "wing" => {
                Quat::from_rotation_z(side * (posture.pace - 0.6).max(0.0) * (1.5 + wave(22.0)))
            }
            "feeler" => {
                let phase = posture.stride + self.pivot.z * 31.0 + side;
                Quat::from_rotation_y(
                    side * -self.pivot.z * 4.0 + 0.3 * libm::sinf(phase) * posture.pace,
                )
            }
            _ => Quat::IDENTITY,
        })
    }
}

fn numbers<const COUNT: usize>(text: &str) -> Option<[f32; COUNT]> {
    let all: Option<Vec<f32>> = text.split(',').map(|it| it.parse().ok()).collect();
    Some(
        <[f32; COUNT]>::try_from(all?)
            .ok()?
            .map(|sixteenths| sixteenths / 16.0),
    )
}

/// A box's mesh, with its middle and whether it has a mirror image.
fn read_box(word: &str) -> Option<(Mesh, Vec3, bool)> {
    let (paint, corners) = word.split_once(':')?;
    let [a, b, c, d, e, f] = numbers(corners)?;
    let (low, high) = (Vec3::new(a, b, c), Vec3::new(d, e, f));
    let mesh = block((high - low) / 2.0, 0.0).painted(Colour::from_srgb(colour(
        paint.trim_start_matches(['=', '!']),
    )?));
    Some((
        mesh.glowing(1.6 * f32::from(paint.contains('!'))),
        (low + high) / 2.0,
        paint.contains('='),
    ))
}

fn read_part(mut row: Row, scene: &mut Scene) -> Vec<Part> {
    let (motion, pivot) = (row.word(), numbers(row.word()));
    let (pivot, boxes) = (Vec3::from(row.sure(pivot)), row.rest(read_box));
    let part = |side: &f32| {
        let (flip, mut mesh) = (Vec3::ONE.with_x(*side), Mesh::default());
        for (piece, middle, is_mirrored) in &boxes {
            mesh.add_at(piece, (middle - pivot) * flip);
            if *is_mirrored {
                mesh.add_at(piece, middle.with_x(-middle.x) - pivot);
            }
        }
        Part {
            motion,
            pivot: pivot * flip,
            mesh: scene.meshes.insert(mesh),
        }
    };
    [1.0, -1.0][..1 + usize::from(PAIRED.contains(&motion))]
        .iter()
        .map(part)
        .collect()
}

/// Each figure is made when it is first seen.
#[derive(Default)]
pub(super) struct Bestiary(BTreeMap<(u8, bool), Vec<Part>>);

impl Bestiary {
    pub(super) fn parts(&mut self, species: Species, is_young: bool, scene: &mut Scene) -> &[Part] {
        self.0.entry((species.into(), is_young)).or_insert_with(|| {
            let lines = |name: &str| {
                let from = rows(asset!("figures.txt"))
                    .skip_while(|row| row.is_indented() || row.clone().word() != name);
                Vec::from_iter(from.skip(1).take_while(Row::is_indented))
            };
            let name = species.nature().name;
            let young =
                Some(lines(&format!("{name}/young"))).filter(|lines| is_young && !lines.is_empty());
            let lines = young.unwrap_or_else(|| lines(name)).into_iter();
            lines.flat_map(|row| read_part(row, scene)).collect()
        })
    }
}

#[test]
fn every_creature_has_a_figure_and_all_but_the_firefly_a_voice() {
    let (mut bestiary, mut scene) = (Bestiary::default(), Scene::default());
    for species in Species::all() {
        let name = species.nature().name;
        for is_young in [false, true] {
            assert!(
                !bestiary.parts(species, is_young, &mut scene).is_empty(),
                "{name}"
            );
        }
        assert_eq!(super::voices::of(species).is_none(), name == "firefly");
    }
}
