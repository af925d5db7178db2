//! The fighters: party hats with eyes and a blaster, or with a headset player's head and hands.

use super::{EYE_HEIGHT, Other, palette, wave};
use crate::Arena;
use crate::fighter::{Fighter, GAIT, GRACE_TICKS, HEARTS, HEIGHT, RELOAD_TICKS};
use glam::{Affine3A, Quat, Vec2, Vec3};
use parlor_play::{Sight, Viewpoint};
use parlor_protocol::{SeatId, Tracking};
use parlor_scene::shapes::{block, cylinder, lathe, ring, sphere, torus};
use parlor_scene::{Colour, Finish, Handle, Instance, Label, Lives, Material, Mesh, Scene};
use parlor_space::{Pose, yaw_of};
use std::f32::consts::FRAC_PI_2;

/// Radians that a cone leans into its heading.
const LEAN: f32 = 0.28;
/// Metres up the cone that it leans about, so that it stays over the body's place.
const PIVOT: f32 = 0.8;
/// Where a flat player's blaster floats beside their cone.
const HOLSTER: Vec3 = Vec3::new(0.42, 1.1, -0.3);
/// Where it is on their own screen, from their eye.
pub(super) const IN_VIEW: Vec3 = Vec3::new(0.2, -0.19, -0.36);

/// A shape in two meshes: one takes the player's colour, and one keeps its own.
struct Model {
    coat: Handle<Mesh>,
    trim: Handle<Mesh>,
}

pub(super) struct Cones {
    cone: Model,
    head: Model,
    blaster: Model,
    mitten: Model,
    face: Handle<Mesh>,
    bubble: Handle<Mesh>,
    halo: Handle<Mesh>,
}

/// How one fighter's parts are painted.
struct Look {
    colour: Colour,
    ghost: bool,
    /// From 0 to 1, just after a hit.
    flash: f32,
}

impl Look {
    fn material(&self, colour: Colour, roughness: f32) -> Material {
        Material {
            glow: if self.ghost { 0.5 } else { 0.12 + self.flash },
            finish: if self.ghost {
                Finish::Glass(0.22)
            } else {
                Finish::Solid
            },
            ..Material::solid(colour.mix(Colour::WHITE, self.flash), roughness)
        }
    }
}

impl Cones {
    pub(super) fn new(scene: &mut Scene) -> Self {
        let mut model = |(coat, trim): (Mesh, Mesh)| Model {
            coat: scene.meshes.insert(coat),
            trim: scene.meshes.insert(trim),
        };
        Self {
            cone: model(cone()),
            head: model(head()),
            blaster: model(blaster()),
            mitten: model(mitten()),
            face: scene.meshes.insert(face()),
            bubble: scene.meshes.insert(sphere(1.0, 20)),
            halo: scene.meshes.insert(ring(0.72, 0.86, 32)),
        }
    }

    pub(super) fn draw(&self, sight: &Sight<'_, Arena>, others: &[Other], scene: &mut Scene) {
        for (seat, fighter, tracking) in others {
            self.draw_fighter(sight, *seat, fighter, tracking, scene);
        }
        if let Some(own) = sight.own {
            self.draw_fighter(sight, sight.seat, own, &sight.controls.tracking, scene);
        }
    }

    fn draw_fighter(
        &self,
        sight: &Sight<'_, Arena>,
        seat: SeatId,
        fighter: &Fighter,
        tracking: &Tracking,
        scene: &mut Scene,
    ) {
        let (rig, own, member) = (&fighter.rig, seat == sight.seat, sight.members.get(&seat));
        let overview = sight.viewer.viewpoint == Viewpoint::Overview;
        let from_within = own && !overview;
        let just_hit = fighter.hearts < HEARTS && fighter.grace <= GRACE_TICKS;
        let look = Look {
            colour: palette::of_seat(seat),
            ghost: !fighter.is_standing() || member.is_some_and(|member| member.away),
            flash: f32::from(just_hit)
                * (f32::from(fighter.grace) / f32::from(GRACE_TICKS)).powi(4),
        };
        let part = |mesh: &Handle<Mesh>, pose: Pose, material: Material| {
            Instance::new(mesh, rig.locate(pose.position), material)
                .turned(rig.rotation() * pose.rotation)
                .travelling(rig.origin)
        };
        let parts = |model: &Model, pose: Pose| {
            [
                part(&model.coat, pose, look.material(look.colour, 0.35)),
                part(&model.trim, pose, look.material(Colour::WHITE, 0.4)),
            ]
        };

        let heading =
            Quat::from_rotation_y(tracking.head.map_or(0.0, |head| yaw_of(head.forward())));
        // Under a head that is seated or crouching, the cone is shorter.
        let stature = tracking.head.map_or(1.0, |head| {
            (head.position.y / (HEIGHT + 0.1)).clamp(0.45, 1.0)
        });
        let rotation = heading * Quat::from_rotation_x(-LEAN);
        let hover = 0.17 + 0.025 * wave(sight.now, 0.6, seat.0.into());
        let pivot = Vec3::Y * PIVOT * stature;
        let stance = Pose::new(
            pivot + Vec3::Y * (hover - 0.03) - rotation * pivot,
            rotation,
        );
        let squashed = |part: Instance| part.scaled(Vec3::new(1.0, stature, 1.0));
        let mut body = parts(&self.cone, stance).map(squashed).to_vec();
        match tracking.head {
            Some(head) => body.extend(parts(&self.head, head)),
            None => body.push(part(&self.face, stance, look.material(Colour::WHITE, 0.2))),
        }

        let mut hands = Vec::new();
        let [leading, other] = tracking.by_role();
        let gloved = other.filter(|_| !(own && sight.controls.bare_hands));
        for (hand, model) in [(gloved, &self.mitten), (leading, &self.blaster)] {
            hands.extend(hand.into_iter().flat_map(|hand| parts(model, hand)));
        }
        if tracking.head.is_none() && fighter.is_standing() {
            let large = |part: Instance| part.scaled(Vec3::splat(2.2));
            body.extend(parts(&self.blaster, Pose::new(HOLSTER, Quat::IDENTITY)).map(large));
            if from_within {
                let recoil = (f32::from(fighter.reload) / f32::from(RELOAD_TICKS)).powi(3);
                let eye = Pose::new(Vec3::Y * EYE_HEIGHT, sight.controls.aim.rotation);
                let held = Pose::new(
                    IN_VIEW + Vec3::Z * 0.04 * recoil,
                    Quat::from_rotation_x(0.2 * recoil),
                );
                hands.extend(parts(&self.blaster, eye * held).map(|mut part| {
                    part.material.finish = Finish::Backdrop;
                    part
                }));
            }
        }
        if fighter.grace > 0 && !look.ghost {
            let strength = (f32::from(fighter.grace) / 10.0).min(1.0);
            let shield = Material::light(look.colour * 0.5 * strength, -2.0);
            let bubble = part(
                &self.bubble,
                Pose::new(Vec3::Y * 0.9, Quat::IDENTITY),
                shield,
            );
            body.push(bubble.scaled(Vec3::new(0.9, 1.15, 0.9)));
        }
        let hidden = |part: Instance| Instance {
            own_body: from_within,
            ..part
        };
        scene
            .instances
            .extend(body.into_iter().map(hidden).chain(hands));

        if own && overview {
            let mark = Material::light(Colour::WHITE.mix(look.colour, 0.3), 0.0);
            scene
                .instances
                .push(Instance::new(&self.halo, rig.origin + Vec3::Y * 0.03, mark));
        }
        if let Some(member) = member.filter(|_| !from_within) {
            let top = tracking
                .head
                .map_or(HEIGHT + 0.5, |head| head.position.y + 0.4);
            scene.labels.push(Label {
                seat: Some(member.seat.0),
                place: rig.origin + Vec3::Y * if overview { top + 0.5 } else { top },
                text: member.name.as_str().to_owned(),
                colour: look.colour.mix(Colour::WHITE, 0.35),
                lives: Some(Lives {
                    left: fighter.hearts,
                    most: HEARTS,
                }),
            });
        }
    }
}

fn radius_at(height: f32) -> f32 {
    GAIT.radius * (1.0 - height / HEIGHT)
}

/// Turns a shape that stands on +Y to point along -Z, and moves it.
fn forward(position: Vec3) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_x(-FRAC_PI_2), position)
}

fn cone() -> (Mesh, Mesh) {
    let rim = Vec2::X * GAIT.radius;
    let side = |height: f32| Vec2::new(radius_at(height), height);
    let coat = lathe(
        &[Vec2::ZERO, rim, rim, side(HEIGHT - 0.05), side(HEIGHT)],
        28,
    );
    let cream = Colour::hex(palette::CREAM);
    let mut trim = torus(GAIT.radius - 0.02, 0.055, 24).painted(cream);
    for (low, high) in [(0.3, 0.44), (1.2, 1.3)] {
        let stripe = [side(low), side(high)].map(|point| point + Vec2::X * 0.006);
        trim.add_at(&lathe(&stripe, 28).painted(cream), Vec3::ZERO);
    }
    (coat, trim)
}

/// A flat player's eyes and pom-pom.
fn face() -> Mesh {
    let mut face = Mesh::default();
    face.add_at(
        &sphere(0.11, 12).painted(Colour::hex(palette::CREAM)),
        Vec3::Y * HEIGHT,
    );
    for side in [-1.0, 1.0] {
        let eye = Vec3::new(side * 0.115, 0.92, -radius_at(0.92) + 0.03);
        face.add_at(&sphere(0.115, 14), eye);
        let pupil = sphere(0.058, 10).painted(Colour::hex(palette::INK));
        face.add_at(&pupil, eye + Vec3::new(-side * 0.008, 0.02, -0.072));
    }
    face
}

fn head() -> (Mesh, Mesh) {
    let mut coat = Mesh::default();
    coat.add_at(&sphere(0.2, 20), Vec3::Z * 0.06);
    let mut trim = Mesh::default();
    let visor = block(Vec3::new(0.165, 0.08, 0.09), 0.06).painted(Colour::hex(palette::INK));
    trim.add_at(&visor, Vec3::NEG_Z * 0.1);
    trim.add_at(
        &torus(0.2, 0.022, 20).painted(Colour::hex(palette::CREAM)),
        Vec3::Z * 0.06,
    );
    for side in [-1.0, 1.0] {
        let eye = block(Vec3::new(0.028, 0.04, 0.01), 0.01).glowing(2.0);
        trim.add_at(&eye, Vec3::new(side * 0.062, 0.0, -0.186));
    }
    (coat, trim)
}

fn blaster() -> (Mesh, Mesh) {
    let shell = [
        (0.0, -0.07),
        (0.026, -0.06),
        (0.04, -0.025),
        (0.041, 0.01),
        (0.028, 0.06),
        (0.014, 0.09),
    ];
    let mut coat = Mesh::default();
    coat.add(&lathe(&shell.map(Vec2::from), 16), forward(Vec3::ZERO));
    coat.add_at(
        &block(Vec3::new(0.005, 0.018, 0.03), 0.004),
        Vec3::new(0.0, 0.044, 0.02),
    );
    let (ink, cream) = (Colour::hex(palette::INK), Colour::hex(palette::CREAM));
    let mut trim = Mesh::default();
    trim.add(
        &cylinder(0.011, 0.08, 10).painted(ink),
        forward(Vec3::NEG_Z * 0.08),
    );
    for (z, radius) in [(0.005, 0.04), (-0.1, 0.026), (-0.125, 0.021)] {
        trim.add(
            &torus(radius, 0.006, 14).painted(cream),
            forward(Vec3::Z * z),
        );
    }
    trim.add_at(
        &sphere(0.016, 10)
            .painted(Colour::hex(palette::LAMP))
            .glowing(2.0),
        Vec3::NEG_Z * 0.165,
    );
    let grip = Affine3A::from_rotation_translation(
        Quat::from_rotation_x(-0.3),
        Vec3::new(0.0, -0.065, 0.04),
    );
    trim.add(
        &block(Vec3::new(0.016, 0.05, 0.022), 0.014).painted(ink),
        grip,
    );
    (coat, trim)
}

fn mitten() -> (Mesh, Mesh) {
    let mut coat = Mesh::default();
    coat.add_at(
        &block(Vec3::new(0.03, 0.048, 0.065), 0.03),
        Vec3::new(0.0, -0.02, 0.02),
    );
    coat.add_at(&sphere(0.024, 10), Vec3::new(0.018, 0.032, 0.015));
    let mut trim = Mesh::default();
    let cuff = torus(0.036, 0.015, 14).painted(Colour::hex(palette::CREAM));
    trim.add(&cuff, forward(Vec3::new(0.0, -0.02, 0.085)));
    (coat, trim)
}
