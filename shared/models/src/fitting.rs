//! Stands a humanoid as every avatar is made, and binds its vertices to our bones.

use crate::Result;
use crate::humanoid::Bones;
use crate::model::{Corner, Model, Paint};
use glam::{Affine3A, Quat, Vec3};
use parlor_avatar::skeleton::*;
use parlor_scene::{Binding, Mesh, Skeleton, Vertex};

/// Metres from the hips. What reaches further is a prop or a backdrop, and would fill the room.
const MAX_REACH: f32 = 2.5;

type Joints = [Vec3; Skeleton::BONES];
/// Bones with their weights, the heaviest first.
type Shares = [(usize, f32); 3];

/// A surface in our bones and measures.
pub(crate) struct Fitted {
    pub(crate) mesh: Mesh,
    pub(crate) paint: Paint,
    /// The page that has its picture, once there are pages.
    pub(crate) page: Option<usize>,
}

fn shares(corner: &Corner, bone_of: &[usize]) -> Shares {
    let mut all = corner
        .carriers
        .map(|(node, weight)| (bone_of[node], weight));
    for later in 1..all.len() {
        if let Some(same) = (0..later).find(|earlier| all[*earlier].0 == all[later].0) {
            all[same].1 += std::mem::take(&mut all[later].1);
        }
    }
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    let total = all[0].1 + all[1].1 + all[2].1;
    std::array::from_fn(|at| (all[at].0, all[at].1 / total))
}

/// Turns a model to face -Z, stands it on the origin, and scales it. Also says where its eyes are then.
fn stance(model: &Model, bones: &Bones, bone_of: &[usize]) -> Result<(Affine3A, Vec3)> {
    let at = |bone: usize| bones.nodes[bone].map(|node| model.position(node));
    let middle = |pair: [usize; 2]| Some(at(pair[0])?.midpoint(at(pair[1])?));
    let [hips, head, feet] = [at(HIPS), at(HEAD), middle(FOOT)].map(Option::unwrap_or_default);
    let rises = |way: Vec3| way.normalize_or_zero().y > 0.7;
    if !rises(head - hips) || !rises(head - feet) {
        return Err("it does not stand upright".to_owned());
    }
    let [left, right] = UPPER_ARM.map(|bone| at(bone).unwrap_or_default());
    let across = (right - left).with_y(0.0).try_normalize();
    let across = across.ok_or("its arms are in one place")?;
    let heights = |bone: &'static [usize]| {
        let corners = model.surfaces.iter().flat_map(|surface| &surface.corners);
        corners
            .filter(|it| bone.contains(&shares(it, bone_of)[0].0))
            .map(|it| it.vertex.position.y)
    };
    let size = head.y - feet.y;
    let sole = heights(&FOOT)
        .reduce(f32::min)
        .unwrap_or(feet.y - 0.06 * size);
    let crown = heights(&[HEAD]).fold(head.y, f32::max);
    let brow = head + Vec3::Y * ((crown - head.y) * 0.4).clamp(0.04 * size, 0.3 * size);
    let eyes = middle(EYE)
        .filter(|eyes| rises(*eyes - hips))
        .unwrap_or(brow);
    let floor = hips.with_y(sole.clamp(feet.y - 0.3 * size, feet.y));
    let stance = Affine3A::from_scale(Vec3::splat(EYE_HEIGHT / (eyes.y - floor.y)))
        * Affine3A::from_rotation_y(libm::atan2f(across.z, across.x))
        * Affine3A::from_translation(-floor);
    let eyes = stance.transform_point3(eyes);
    Ok((stance, Vec3::new(0.0, EYE_HEIGHT, eyes.z.min(0.0) - 0.08)))
}

/// Straightens the limbs, and gives what that does to each bone's vertices.
fn straighten(joints: &mut Joints) -> Result<[Affine3A; Skeleton::BONES]> {
    let mut moves = [Affine3A::IDENTITY; Skeleton::BONES];
    for (side, out) in SIDES.into_iter().enumerate() {
        for (limb, along) in [
            ([UPPER_ARM, LOWER_ARM, HAND], Vec3::X * out),
            ([UPPER_LEG, LOWER_LEG, FOOT], Vec3::NEG_Y),
        ] {
            let [upper, lower, end] = limb.map(|pair| pair[side]);
            let mut reached = joints[upper];
            for (bone, next) in [(upper, lower), (lower, end)] {
                let (way, length) = (joints[next] - joints[bone]).normalize_and_length();
                if !(0.02..1.5).contains(&length) {
                    return Err("its limbs are out of all proportion".to_owned());
                }
                moves[bone] = Affine3A::from_rotation_translation(
                    Quat::from_rotation_arc(way, along),
                    reached,
                ) * Affine3A::from_translation(-joints[bone]);
                reached += along * length;
            }
            // A hand turns with its arm, and a foot stays flat.
            moves[end] = match end == HAND[side] {
                true => moves[lower],
                false => Affine3A::from_translation(reached - joints[end]),
            };
        }
        let hand = moves[HAND[side]];
        moves[FINGERS[side]..][..15].fill(hand);
    }
    for (joint, change) in joints.iter_mut().zip(&moves) {
        *joint = change.transform_point3(*joint);
    }
    Ok(moves)
}

/// Places the joints that the model does not have. No vertex is bound to them.
fn fill_in(joints: &mut Joints, bones: &Bones, eyes: Vec3) {
    let mut put = |bone: usize, place: &dyn Fn(&Joints) -> Vec3| {
        if bones.nodes[bone].is_none() {
            joints[bone] = place(joints);
        }
    };
    put(NECK, &|at| at[HIPS].lerp(at[HEAD], 0.87));
    put(SPINE, &|at| at[HIPS].lerp(at[NECK], 0.2));
    put(CHEST, &|at| at[SPINE].lerp(at[NECK], 0.4));
    for (side, out) in SIDES.into_iter().enumerate() {
        put(EYE[side], &|_| eyes + Vec3::new(0.03 * out, 0.0, 0.04));
        put(SHOULDER[side], &|at| {
            at[UPPER_ARM[side]] * Vec3::new(0.3, 1.0, 1.0)
        });
        for (at, bone) in (FINGERS[side]..).take(15).enumerate() {
            let root = Vec3::new(0.08 * out, 0.0, 0.02 * (at / 3) as f32 - 0.05);
            put(bone, &|joints| match at % 3 {
                0 => joints[HAND[side]] + root,
                _ => joints[bone - 1] + Vec3::X * 0.025 * out,
            });
        }
    }
}

fn bind(corner: &Corner, shares: Shares, moves: &[Affine3A]) -> (Vertex, Binding) {
    let blend = |apply: fn(&Affine3A, Vec3) -> Vec3, value: Vec3| -> Vec3 {
        shares
            .iter()
            .map(|(bone, weight)| apply(&moves[*bone], value) * *weight)
            .sum()
    };
    let [mouth, blink] = corner
        .shifts
        .map(|shift| blend(Affine3A::transform_vector3, shift));
    let (morph, shift) = if mouth.length() > blink.length() {
        (MOUTH, mouth)
    } else {
        (BLINK, blink)
    };
    let vertex = Vertex {
        position: blend(Affine3A::transform_point3, corner.vertex.position),
        normal: blend(Affine3A::transform_vector3, corner.vertex.normal).normalize_or(Vec3::Y),
        ..corner.vertex
    };
    let is_moved = shift.is_finite() && shift.length() > 2e-4;
    let binding = Binding {
        bones: shares.map(|(bone, _)| bone as u8),
        shares: [1, 2].map(|at| (shares[at].1 * 127.0).round() as u8),
        dye: 0,
        morph: if is_moved { morph } else { 0 },
        shift: if is_moved {
            shift.clamp_length_max(Binding::MAX_SHIFT)
        } else {
            Vec3::ZERO
        },
    };
    (vertex, binding)
}

pub(crate) fn fit(model: Model, bones: &Bones) -> Result<(Rest, Vec<Fitted>)> {
    let own = |node: usize| bones.nodes.iter().position(|it| *it == Some(node));
    let owns = Vec::from_iter((0..model.nodes.len()).map(own));
    let nearest = |node: usize| {
        model
            .lineage(node)
            .find_map(|node| owns[node])
            .unwrap_or(HIPS)
    };
    let bone_of = Vec::from_iter((0..model.nodes.len()).map(nearest));
    let (stance, eyes) = stance(&model, bones, &bone_of)?;
    let mut joints = (bones.nodes)
        .map(|node| node.map_or(Vec3::ZERO, |it| stance.transform_point3(model.position(it))));
    let moves = straighten(&mut joints)?.map(|change| change * stance);
    fill_in(&mut joints, bones, eyes);
    let is_near = |point: &Vec3| point.distance(joints[HIPS]) < MAX_REACH;
    if !joints.iter().chain([&eyes]).all(is_near) {
        return Err("its bones are out of all proportion".to_owned());
    }
    let mut fitted = Vec::new();
    for mut surface in model.surfaces {
        let bound = surface
            .corners
            .iter()
            .map(|it| bind(it, shares(it, &bone_of), &moves));
        let (vertices, bindings): (Vec<Vertex>, _) = bound.unzip();
        (surface.triangles).retain(|it| {
            it.iter()
                .all(|index| is_near(&vertices[*index as usize].position))
        });
        let indices = surface.triangles.into_flattened();
        fitted.extend((!indices.is_empty()).then_some(Fitted {
            mesh: Mesh {
                vertices,
                indices,
                bindings,
            },
            paint: surface.paint,
            page: None,
        }));
    }
    match fitted.is_empty() {
        true => Err("it has no triangles on its bones".to_owned()),
        false => Ok((Rest { joints, eyes }, fitted)),
    }
}
