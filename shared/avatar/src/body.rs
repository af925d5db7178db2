//! One person's pose. Positions are in the world's axes, from the floor beneath their head.
//!
//! The head, hands and face follow in every frame. The trunk and limbs between them are solved when
//! the crowd has time.

use crate::emote::{Emote, hanging};
use crate::fingers::curl;
use crate::gait::Gait;
use crate::limb::{axes, bend};
use crate::skeleton::*;
use glam::{Quat, Vec3};
use parlor_scene::{Bone, Person, Skeleton};
use parlor_space::{Place, Pose, wrap_angle, yaw_of};

/// Radians that a head turns before the body must follow.
const NECK_TURN: f32 = 0.85;
/// Metres between two solves that are a teleport or a portal, and no walk.
const JUMP: f32 = 1.5;
/// The least and the most that an avatar is scaled by to fit a player's height.
const STATURES: [f32; 2] = [0.6, 1.3];
/// What the stature loses in a second while the head is lower, so that a crouch bends the knees.
const SINKING: f32 = 0.015;
/// From the right palm to its wrist, in a controller's axes.
const WRIST: Vec3 = Vec3::new(0.015, 0.0, 0.07);
/// The curl of fingers that hold something and are not tracked.
const GRASP: f32 = 0.75;
/// Radians that eyes turn, and metres within which they meet the viewer's.
const GLANCE: (f32, f32) = (0.3, 6.0);

#[derive(Clone, Debug)]
pub(crate) struct Body {
    bones: [Bone; Skeleton::BONES],
    /// Each hand's curls, and its fingers' bones for those.
    fingers: [([f32; 5], [Bone; 15]); 2],
    /// Where each palm is that the game does not place, and its curl.
    free: [Option<(Pose, f32)>; 2],
    gait: Gait,
    yaw: f32,
    stature: f32,
    /// When and where it was last solved.
    solved: Option<(f64, Place)>,
    /// It grows while the body waits for its solve.
    pub(crate) urgency: f32,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            bones: [Bone::STILL; Skeleton::BONES],
            fingers: [([-1.0; 5], [Bone::STILL; 15]); 2],
            free: [None; 2],
            gait: Gait::default(),
            yaw: 0.0,
            stature: 1.0,
            solved: None,
            urgency: f32::INFINITY,
        }
    }
}

fn in_world(person: &Person, pose: Pose) -> Pose {
    Pose::new(
        person.rotation * pose.position,
        person.rotation * pose.rotation,
    )
}

/// The wrist of a palm, turned as the hand's bone is.
fn wrist(side: usize, palm: Pose) -> Pose {
    let out = SIDES[side];
    let flat = Quat::from_xyzw(0.5, 0.5 * out, -0.5 * out, 0.5);
    Pose::new(
        palm.position + palm.rotation * WRIST.with_x(WRIST.x * out),
        palm.rotation * flat,
    )
}

impl Body {
    fn head_joint(&self, rest: &Rest, head: Pose) -> Vec3 {
        head.position + head.rotation * ((rest.joints[HEAD] - rest.eyes) * self.stature)
    }

    /// Solves the trunk and the limbs. `emote` comes with the seconds since it began.
    pub(crate) fn solve(
        &mut self,
        rest: &Rest,
        person: &Person,
        emote: Option<(Emote, f32)>,
        now: f64,
    ) {
        let head = in_world(person, person.head);
        let facing = yaw_of(head.forward() + Vec3::Y.cross(head.rotation * Vec3::X));
        let standing = head.position.y / EYE_HEIGHT;
        let last = self.solved.replace((now, person.floor));
        let seconds = last.map_or(0.0, |(then, _)| (now - then).clamp(0.0, 0.5) as f32);
        let moved = last.and_then(|(_, floor)| person.floor.seen_from(floor));
        let moved = moved.filter(|moved| moved.length() < JUMP);
        if moved.is_none() {
            (self.gait, self.yaw, self.free) = (Gait::default(), facing, [None; 2]);
        }
        let sunk = last.map_or(0.0, |_| self.stature - SINKING * seconds);
        self.stature = standing.max(sunk).clamp(STATURES[0], STATURES[1]);
        let eagerness = seconds * (0.7 + 3.0 * self.gait.velocity.length());
        let twist =
            wrap_angle(facing - self.yaw).clamp(-NECK_TURN, NECK_TURN) * (1.0 - eagerness).max(0.0);
        self.yaw = facing - twist;
        self.urgency = 0.0;

        let sway = emote.map_or(0.0, |(emote, time)| emote.sway(time));
        self.solve_trunk(rest, head, twist, sway);
        let strides = self.solve_legs(rest, moved.unwrap_or_default().with_y(0.0), seconds);
        let pace = (self.gait.velocity.length() / 4.5).min(1.0);
        for side in 0..2 {
            let posture = emote.and_then(|(emote, time)| emote.posture(side, time));
            let posture = posture.unwrap_or_else(|| hanging(side, strides[1 - side], pace));
            self.solve_arm(rest, person, side, posture, seconds);
        }
    }

    /// Hangs the spine from the head. A crouch leans it forward, and so do a bowed head and a run.
    fn solve_trunk(&mut self, rest: &Rest, head: Pose, twist: f32, sway: f32) {
        let crouch = (1.0 - head.position.y / (EYE_HEIGHT * self.stature)).clamp(0.0, 0.6);
        let lean =
            1.3 * crouch - 0.22 * head.forward().y + 0.02 * self.gait.velocity.length().min(6.0);
        let turned = |twisted: f32, leant: f32, swayed: f32| {
            Quat::from_euler(
                glam::EulerRot::YXZ,
                self.yaw + twist * twisted,
                -lean * leant,
                sway * swayed,
            )
        };
        let (hips, chest) = (turned(0.0, 0.6, 1.0), turned(0.5, 1.0, -0.3));
        let chain = [
            (NECK, chest.lerp(head.rotation, 0.4)),
            (CHEST, chest),
            (SPINE, hips.lerp(chest, 0.5)),
            (HIPS, hips),
        ];
        let (mut above, mut position) = (HEAD, self.head_joint(rest, head));
        for (bone, rotation) in chain {
            position += rotation * (rest.way(above, bone) * self.stature);
            self.bones[bone] = rest.bone(bone, position, rotation, self.stature);
            above = bone;
        }
        SHOULDER
            .into_iter()
            .for_each(|bone| self.bones[bone] = self.bones[CHEST]);
    }

    fn lengths(&self, rest: &Rest, [root, middle, end]: [usize; 3]) -> [f32; 2] {
        [rest.way(root, middle), rest.way(middle, end)]
            .map(|bone| bone.length().max(0.01) * self.stature)
    }

    /// Returns how many metres each foot is ahead of its place.
    fn solve_legs(&mut self, rest: &Rest, moved: Vec3, seconds: f32) -> [f32; 2] {
        let (turn, stature) = (Quat::from_rotation_y(self.yaw), self.stature);
        let hips = self.bones[HIPS].carry(rest.joints[HIPS]);
        let middle = hips.lerp(self.bones[NECK].carry(rest.joints[NECK]), 0.35);
        let homes = FOOT.map(|foot| (middle + turn * rest.way(HIPS, foot) * stature).with_y(0.0));
        let feet = self.gait.advance(homes, moved, seconds);
        [0, 1].map(|side| {
            let bones = [UPPER_LEG[side], LOWER_LEG[side], FOOT[side]];
            let root = self.bones[HIPS].carry(rest.joints[bones[0]]);
            let ankle = feet[side] + Vec3::Y * rest.joints[bones[2]].y * stature;
            let pole = turn * Vec3::new(0.15 * SIDES[side], 0.2, -1.0);
            let leg = bend(root, ankle, self.lengths(rest, bones), pole);
            let [upper, lower] = leg.ways.map(|way| axes(-leg.hinge, -way));
            let foot = turn * Quat::from_rotation_x(-2.5 * feet[side].y);
            self.bones[bones[0]] = rest.bone(bones[0], root, upper, stature);
            self.bones[bones[1]] = rest.bone(bones[1], leg.middle, lower, stature);
            self.bones[bones[2]] = rest.bone(bones[2], leg.end, foot, stature);
            (feet[side] - homes[side]).dot(turn * Vec3::NEG_Z)
        })
    }

    fn solve_arm(
        &mut self,
        rest: &Rest,
        person: &Person,
        side: usize,
        (wanted, curl): (Pose, f32),
        seconds: f32,
    ) {
        let (bones, out) = ([UPPER_ARM[side], LOWER_ARM[side], HAND[side]], SIDES[side]);
        let (chest, lengths) = (self.bones[CHEST], self.lengths(rest, bones));
        let (root, reach) = (chest.carry(rest.joints[bones[0]]), lengths[0] + lengths[1]);
        let turn = Quat::from_rotation_y(self.yaw);
        let wanted = Pose::new(
            root + turn * wanted.position * reach,
            turn * wanted.rotation,
        );
        let (share, (was, curled)) = (
            (seconds * 18.0).min(1.0),
            self.free[side].unwrap_or((wanted, curl)),
        );
        let eased = Pose::new(
            was.position.lerp(wanted.position, share),
            was.rotation.lerp(wanted.rotation, share),
        );
        let palm = person.hands[side].map_or(eased, |hand| in_world(person, hand));
        self.free[side] = Some((palm, curled + (curl - curled) * share));

        // A hand is where its controller is. An arm that is too short for that is drawn out.
        let hand = wrist(side, palm);
        let stretch = (root.distance(hand.position) / reach).max(1.0);
        let along = hand.rotation * Vec3::X * out;
        let pole = chest.rotation * Vec3::new(0.55 * out, -0.8, 0.6) - along * 0.3;
        let arm = bend(
            root,
            hand.position,
            lengths.map(|length| length * stretch),
            pole,
        );
        let [upper, lower] = arm.ways.map(|way| axes(way * out, arm.hinge * out));
        // The forearm takes half of the wrist's twist.
        let twisted = Quat::from_rotation_arc(along, arm.ways[1]) * hand.rotation;
        let scale = self.stature * stretch.min(1.25);
        self.bones[bones[0]] = rest.bone(bones[0], root, upper, scale);
        self.bones[bones[1]] = rest.bone(bones[1], arm.middle, lower.lerp(twisted, 0.5), scale);
    }

    /// The bones for this frame. `viewer` is the way to the eyes that it may meet.
    pub(crate) fn follow(
        &mut self,
        rest: &Rest,
        person: &Person,
        viewer: Vec3,
    ) -> &[Bone; Skeleton::BONES] {
        let (head, stature) = (in_world(person, person.head), self.stature);
        let skull = rest.bone(HEAD, self.head_joint(rest, head), head.rotation, stature);
        let (way, distance) = (viewer - head.position).normalize_and_length();
        let meets = (0.2..GLANCE.1).contains(&distance) && way.dot(head.forward()) > 0.7;
        let glance = (way - head.forward()).clamp_length_max(GLANCE.0) * f32::from(meets);
        let gaze =
            Quat::from_vec4(head.forward().cross(glance).extend(2.0).normalize()) * head.rotation;
        self.bones[HEAD] = skull;
        for side in 0..2 {
            self.bones[EYE[side]] = rest.bone(
                EYE[side],
                skull.carry(rest.joints[EYE[side]]),
                gaze,
                stature,
            );
            let (free, idle) = self.free[side].unwrap_or_default();
            let palm = person.hands[side].map(|hand| in_world(person, hand));
            let hand = wrist(side, palm.unwrap_or(free));
            let hand = rest.bone(HAND[side], hand.position, hand.rotation, stature);
            self.bones[HAND[side]] = hand;

            let known = person.curls.map_or([GRASP; 5], |curls| curls[side]);
            let wanted = palm.map_or([idle; 5], |_| known);
            let (curls, fingers) = &mut self.fingers[side];
            if curls
                .iter()
                .zip(wanted)
                .any(|(now, wanted)| (now - wanted).abs() > 0.03)
            {
                // They come in steps, and a third of the way in each frame hides those.
                let share = if curls[0] < 0.0 { 1.0 } else { 0.35 };
                *curls = std::array::from_fn(|at| curls[at] + (wanted[at] - curls[at]) * share);
                *fingers = curl(rest, side, *curls);
            }
            for (bone, finger) in self.bones[FINGERS[side]..].iter_mut().zip(fingers) {
                *bone = Bone {
                    rotation: hand.rotation * finger.rotation,
                    offset: hand.carry(finger.offset),
                    scale: stature,
                };
            }
        }
        &self.bones
    }
}
