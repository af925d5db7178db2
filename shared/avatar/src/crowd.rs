//! Gives each of a scene's people a body, within a budget for the frame.

use crate::body::Body;
use crate::cast::{CLOTHES, NAMES, SKINS, built_in};
use crate::skeleton::{EYE, FINGERS, HAND, HEAD, LOWER_ARM, NECK, Rest};
use crate::{Emote, Figure};
use glam::Vec3;
use parlor_scene::{
    Bone, Colour, Finish, Handle, Instance, Mesh, Person, Scene, Skeleton, Texture, Tier,
};
use parlor_space::Place;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Bodies that are solved in a frame, on a device that runs on a battery and on others. It is a
/// budget of time: `bench avatars` gives what a solve costs.
const SOLVES: [usize; 2] = [16, 48];
/// The same for how many are drawn in full detail, the nearest first.
const DETAILED: [usize; 2] = [8, 32];
/// Metres beyond which none is.
const DETAIL_RANGE: f32 = 8.0;
const BLINK_SECONDS: f64 = 0.16;

struct Piece {
    mesh: Handle<Mesh>,
    picture: Option<usize>,
    cutout: bool,
}

/// A [`Figure`] whose meshes and pictures a scene holds.
pub struct Costume {
    rest: Rest,
    levels: [Vec<Piece>; 2],
    pictures: Vec<Handle<Texture>>,
    /// The furthest that a vertex is from the hips, less the limbs: how far hair or a tail reaches.
    bulk: f32,
}

impl Costume {
    /// A device that runs on a battery keeps only the lighter level of an upload.
    pub fn new(mut figure: Figure, is_upload: bool, scene: &mut Scene) -> Self {
        if is_upload && is_mobile(scene.quality.tier) {
            figure.levels[0].clear();
        }
        let reach = |part: &crate::Part| {
            let corners = part.mesh.vertices.iter().zip(&part.mesh.bindings);
            let joint = |bone: u8| figure.rest.joints[usize::from(bone) % Skeleton::BONES];
            let ways =
                corners.map(|(vertex, binding)| vertex.position.distance(joint(binding.bones[0])));
            ways.fold(0.0, f32::max)
        };
        let bulk = figure.levels[1].iter().map(reach).fold(0.0, f32::max);
        let mut piece = |part: crate::Part| Piece {
            mesh: scene.meshes.insert(part.mesh),
            picture: part.picture,
            cutout: part.cutout,
        };
        let levels = (figure.levels).map(|level| level.into_iter().map(&mut piece).collect());
        Self {
            rest: figure.rest,
            levels,
            pictures: (figure.pictures.into_iter())
                .map(|it| scene.textures.insert(it))
                .collect(),
            bulk,
        }
    }
}

const fn is_mobile(tier: Tier) -> bool {
    matches!(tier, Tier::Headset | Tier::Phone)
}

/// How one person looks, and what they are doing that no game knows of.
#[derive(Clone, Default)]
pub struct Manner {
    /// One of the [`NAMES`], counted from 1. With 0 their seat decides.
    pub figure: u8,
    /// One of the [`CLOTHES`] and one of the [`SKINS`], counted in the same way.
    pub colours: [u8; 2],
    /// What they wear in place of that.
    pub upload: Option<Arc<Costume>>,
    /// How far their mouth is open, from 0 to 1.
    pub mouth: f32,
    /// With the seconds since it began.
    pub emote: Option<(Emote, f32)>,
}

struct Member {
    body: Body,
    costume: Arc<Costume>,
    /// The frame in which they were last there.
    seen: u64,
}

/// The bodies of those who are shown.
#[derive(Default)]
pub struct Crowd {
    /// Made when the first person is shown, so that a newcomer costs no upload.
    cast: Vec<(Arc<Costume>, Colour)>,
    palettes: [Vec<Colour>; 2],
    members: BTreeMap<u16, Member>,
    /// For each of the scene's people: their manner, distance and urgency.
    roll: Vec<(Manner, f32, f32)>,
    ranks: Vec<f32>,
    frame: u64,
}

impl Crowd {
    /// Adds the instances and skeletons of the scene's people, for a viewer who looks along `ahead`.
    pub fn draw(
        &mut self,
        (eye, ahead): (Place, Vec3),
        manner: impl Fn(u16) -> Manner,
        scene: &mut Scene,
    ) {
        if self.cast.is_empty() && !scene.people.is_empty() {
            let made = (0..NAMES.len()).map(built_in);
            let dress = |(figure, skin)| (Arc::new(Costume::new(figure, false, scene)), skin);
            self.cast = made.map(dress).collect();
            self.palettes =
                [&CLOTHES[..], &SKINS].map(|all| all.iter().map(|it| Colour::hex(it.1)).collect());
        }
        self.frame += 1;
        let people = std::mem::take(&mut scene.people);
        self.roll.clear();
        for person in &people {
            let way = person.eyes().seen_from(eye).unwrap_or(Vec3::MAX);
            self.enrol(person, manner(person.seat), way, ahead);
        }
        self.members.retain(|_, member| member.seen == self.frame);
        let budget = usize::from(!is_mobile(scene.quality.tier));
        let least_urgency = -self.threshold(SOLVES[budget], |(.., urgency)| -urgency);
        let detail_range =
            (self.threshold(DETAILED[budget], |(_, distance, _)| *distance)).min(DETAIL_RANGE);
        let mut solves = SOLVES[budget];
        for (person, (manner, distance, urgency)) in people.iter().zip(&self.roll) {
            let dyes = self.dyes(person, manner, scene.now);
            let Some(Member { body, costume, .. }) = self.members.get_mut(&person.seat) else {
                continue;
            };
            // One who has never been solved has no body to show meanwhile.
            if urgency.is_infinite() || (*urgency >= least_urgency && solves > 0) {
                solves = solves.saturating_sub(1);
                body.solve(&costume.rest, person, manner.emote, scene.now);
            }
            let viewer = eye.seen_from(person.floor).unwrap_or(Vec3::MAX);
            let centre = (person.rotation * person.head.position) * Vec3::new(1.0, 0.55, 1.0);
            let reach =
                |hand: &parlor_space::Pose| (person.rotation * hand.position).distance(centre);
            let limbs = person
                .hands
                .iter()
                .flatten()
                .map(reach)
                .fold(centre.y + 0.2, f32::max);
            scene.skeletons.push(Skeleton {
                centre,
                radius: limbs + costume.bulk * 0.6,
                dyes,
                bones: *body.follow(&costume.rest, person, viewer),
            });
            let level = usize::from(*distance > detail_range || costume.levels[0].is_empty());
            wear(costume, level, person, person.from_within, scene);
            if person.from_within {
                look_out(&costume.rest, person, scene);
                wear(costume, level, person, false, scene);
            }
        }
        scene.people = people;
    }

    fn enrol(&mut self, person: &Person, manner: Manner, way: Vec3, ahead: Vec3) {
        let stand_in = &self.cast[choice(manner.figure, person.seat, self.cast.len())].0;
        let costume = manner.upload.as_ref().unwrap_or(stand_in);
        let fresh = || Member {
            body: Body::default(),
            costume: Arc::clone(costume),
            seen: 0,
        };
        let member = self.members.entry(person.seat).or_insert_with(fresh);
        if !Arc::ptr_eq(&member.costume, costume) {
            *member = fresh();
        }
        member.seen = self.frame;
        let distance = way.length().min(1e4);
        let is_visible = distance < 1.5 || way.dot(ahead) > 0.3 * distance;
        let weight = if is_visible { 1.0 } else { 0.2 } / (1.0 + distance);
        member.body.urgency += if person.from_within { 1e3 } else { weight };
        self.roll.push((manner, distance, member.body.urgency));
    }

    /// The greatest value among the `count` least.
    fn threshold(&mut self, count: usize, value: impl Fn(&(Manner, f32, f32)) -> f32) -> f32 {
        if self.roll.len() <= count {
            return f32::INFINITY;
        }
        self.ranks.clear();
        self.ranks.extend(self.roll.iter().map(value));
        *self
            .ranks
            .select_nth_unstable_by(count - 1, f32::total_cmp)
            .1
    }

    /// The two colours, with the mouth and the blink.
    fn dyes(&self, person: &Person, manner: &Manner, now: f64) -> [[f32; 4]; 2] {
        let [clothes, skins] = &self.palettes;
        let chosen = clothes[choice(manner.colours[0], person.seat, clothes.len())];
        let coat = person
            .colour
            .filter(|_| manner.colours[0] == 0)
            .unwrap_or(chosen);
        let skin = match manner.colours[1] {
            0 => self.cast[choice(manner.figure, person.seat, self.cast.len())].1,
            number => skins[choice(number, 0, skins.len())],
        };
        // Each has their own rhythm.
        let period = 3.1 + f64::from(person.seat % 7) * 0.29;
        let phase = ((now / period + f64::from(person.seat) * 0.618).fract() * period
            / BLINK_SECONDS) as f32;
        let blink = (6.0 * phase * (1.0 - phase)).clamp(0.0, 1.0);
        [
            coat.0.extend(manner.mouth).into(),
            skin.0.extend(blink).into(),
        ]
    }
}

/// A choice that is counted from 1, or with 0 the seat's.
fn choice(number: u8, seat: u16, count: usize) -> usize {
    usize::from(number).checked_sub(1).unwrap_or(seat.into()) % count
}

/// Adds the instances for the newest skeleton.
fn wear(costume: &Costume, level: usize, person: &Person, own_body: bool, scene: &mut Scene) {
    let (skeleton, eyes) = (Some((scene.skeletons.len() - 1) as u16), person.eyes());
    scene
        .instances
        .extend(costume.levels[level].iter().map(|piece| {
            let mut material = person.material.clone();
            material.texture = piece
                .picture
                .and_then(|at| costume.pictures.get(at))
                .cloned();
            if piece.cutout && material.finish == Finish::Solid {
                material.finish = Finish::Cutout;
            }
            Instance {
                own_body,
                skeleton,
                ..Instance::new(&piece.mesh, person.floor, material).travelling(eyes)
            }
        }));
}

/// Adds the newest skeleton again, as its owner sees it: with no head, and no hands over bare ones.
fn look_out(rest: &Rest, person: &Person, scene: &mut Scene) {
    let Some(mut skeleton) = scene.skeletons.last().copied() else {
        return;
    };
    let bones = &mut skeleton.bones;
    let point = |offset: Vec3| Bone {
        offset,
        scale: 0.0,
        ..Bone::STILL
    };
    let collar = point(bones[NECK].carry(rest.joints[NECK]));
    [NECK, HEAD, EYE[0], EYE[1]]
        .into_iter()
        .for_each(|bone| bones[bone] = collar);
    for side in (0..2).filter(|_| person.bare_hands) {
        let cuff = point(bones[LOWER_ARM[side]].carry(rest.joints[HAND[side]]));
        bones[HAND[side]] = cuff;
        bones[FINGERS[side]..][..15].fill(cuff);
    }
    scene.skeletons.push(skeleton);
}
