//! Whatever input sources a runtime lists, in whatever order, as one left and one right hand.

use super::controller::{
    Controller, INDEX_KNUCKLE, INDEX_TIP, Joints, MIDDLE_TIP, Source, THUMB_TIP,
};
use glam::{EulerRot, Quat, Vec3};
use parlor_space::{Hand, Pose, yaw_of};

/// Metres between thumb and finger at which a pinch closes, and at which it opens again.
const PINCH_GAP: [f32; 2] = [0.018, 0.035];
/// From between the eyes to the right shoulder.
const SHOULDER: Vec3 = Vec3::new(0.16, -0.2, 0.06);

/// Pairs up a session's sources, frame after frame.
#[derive(Debug, Default)]
pub struct Sources {
    /// For each hand, whether its index and its middle finger are pinching.
    pinches: [[bool; 2]; 2],
    /// Whether the runtime makes pointers of pinches, so that joints must not click a second time.
    has_gaze: bool,
    /// The side that a gaze pointer with no handedness has been given, while it lasts.
    gaze_side: Option<usize>,
}

fn gap(joints: &Joints, tip: usize) -> f32 {
    joints[THUMB_TIP].distance(joints[tip])
}

impl Sources {
    /// Left and right. A source with no handedness takes a side that is free, the right first.
    pub fn pair(
        &mut self,
        head: Pose,
        listed: &[(Option<Hand>, Controller)],
    ) -> [Option<Controller>; 2] {
        let is_gaze = |(_, source): &&(_, Controller)| source.source == Source::Gaze;
        let mut hands = [None; 2];
        let lasting = listed.iter().filter(|source| !is_gaze(source));
        let (sided, unsided): (Vec<_>, Vec<_>) = lasting.partition(|(hand, _)| hand.is_some());
        for (hand, controller) in sided.into_iter().chain(unsided) {
            let side = hand.map_or(usize::from(hands[1].is_none()), |hand| hand as usize);
            // A hand that holds a controller may be listed beside it.
            if hands[side].is_none_or(|held: Controller| {
                held.source == Source::Hand && controller.source == Source::Controller
            }) {
                hands[side] = Some(controller);
            }
        }

        let gazes: Vec<_> = listed.iter().filter(is_gaze).collect();
        let holds_controller = |hand: &Controller| hand.source == Source::Controller;
        self.has_gaze &= !hands.iter().flatten().any(holds_controller);
        self.has_gaze |= !gazes.is_empty();
        for (side, hand) in hands.iter_mut().enumerate() {
            let pinches = std::mem::take(&mut self.pinches[side]);
            if let Some(hand) = hand.as_mut().filter(|hand| hand.source == Source::Hand) {
                self.read_joints(hand, side, pinches, head);
            }
        }

        let (kept, mut taken) = (self.gaze_side.take(), None);
        for (hand, gaze) in gazes {
            let side = hand.map(|hand| hand as usize).unwrap_or_else(|| {
                let free = taken.map(|side| 1 - side);
                let side = free.or(kept).unwrap_or_else(|| pinching_side(&hands));
                self.gaze_side.get_or_insert(side);
                side
            });
            let bare = hands[side].unwrap_or_default();
            hands[side] = Some(Controller {
                stickless: true,
                joints: bare.joints,
                ..*gaze
            });
            taken = Some(side);
        }
        hands
    }

    fn read_joints(&mut self, hand: &mut Controller, side: usize, before: [bool; 2], head: Pose) {
        hand.stickless = true;
        let Some(joints) = &hand.joints else {
            return;
        };
        hand.fingertip = Some(joints[INDEX_TIP]);
        hand.grip = hand.grip.or(Some(joints[INDEX_KNUCKLE]));
        if self.has_gaze {
            (hand.source, hand.aim, hand.trigger) = (Source::Gaze, None, false);
            return;
        }
        let closed = |tip, was: bool| gap(joints, tip) < PINCH_GAP[usize::from(was)];
        let index = closed(INDEX_TIP, before[0]);
        hand.trigger |= index;
        let middle = closed(MIDDLE_TIP, before[1]) && !hand.trigger;
        hand.squeeze |= middle;
        self.pinches[side] = [index, middle];
        hand.aim = hand.aim.or(Some(ray_of(joints, side, head)));
    }
}

/// The hand whose thumb and index finger are closest, or else the right.
fn pinching_side(hands: &[Option<Controller>; 2]) -> usize {
    let [left, right] = hands.map(|hand| {
        let joints = hand.and_then(|hand| hand.joints);
        joints.map_or(PINCH_GAP[1], |joints| gap(&joints, INDEX_TIP))
    });
    usize::from(right <= left)
}

/// From the shoulder through the knuckle, neither of which a pinch moves.
fn ray_of(joints: &Joints, side: usize, head: Pose) -> Pose {
    let facing = Quat::from_rotation_y(super::facing(head));
    let shoulder = head.position + facing * SHOULDER.with_x(SHOULDER.x * [-1.0, 1.0][side]);
    let way = (joints[INDEX_KNUCKLE] - shoulder).normalize_or(Vec3::NEG_Z);
    let rotation = Quat::from_euler(EulerRot::YXZ, yaw_of(way), libm::asinf(way.y), 0.0);
    Pose::new(joints[INDEX_KNUCKLE], rotation)
}
