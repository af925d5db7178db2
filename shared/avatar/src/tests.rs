//! Poses, as the skeletons in a scene show them.

use crate::cast::built_in;
use crate::skeleton::*;
use crate::{Crowd, Emote, Figure, Manner, NAMES, trial};
use glam::{Quat, Vec3};
use parlor_scene::{Person, Quality, Scene, Skeleton, Tier};
use parlor_space::{Place, Pose};

struct Stage {
    crowd: Crowd,
    scene: Scene,
    rest: Rest,
    manner: Manner,
}

impl Stage {
    fn new() -> Self {
        let quality = Quality::of(Tier::Headset);
        Self {
            crowd: Crowd::default(),
            scene: Scene {
                quality,
                ..Scene::default()
            },
            rest: built_in(0).0.rest,
            manner: Manner::default(),
        }
    }

    fn frame(&mut self, people: impl IntoIterator<Item = Person>) -> &[Skeleton] {
        self.scene.begin_frame();
        self.scene.now += 1.0 / 72.0;
        self.scene.people.extend(people);
        let viewer = (Place::at(Vec3::new(0.6, 1.6, -2.0)), Vec3::Z);
        self.crowd
            .draw(viewer, |_| self.manner.clone(), &mut self.scene);
        &self.scene.skeletons
    }

    /// Where one bone takes another's joint.
    fn carried(&self, bone: usize, joint: usize) -> Vec3 {
        self.scene.skeletons[0].bones[bone].carry(self.rest.joints[joint])
    }

    fn joint(&self, bone: usize) -> Vec3 {
        self.carried(bone, bone)
    }
}

fn holding(left: Vec3, right: Vec3) -> Person {
    Person {
        hands: [left, right].map(|at| Some(Pose::new(at, Quat::IDENTITY))),
        curls: Some([[0.0; 5], [1.0; 5]]),
        ..Person::default()
    }
}

#[test]
fn palms_are_at_the_controllers_with_whole_arms_and_elbows_that_hang() {
    let mut stage = Stage::new();
    let palms = [Vec3::new(-0.25, 1.1, -0.25), Vec3::new(0.3, 1.4, -0.3)];
    stage.frame([holding(palms[0], palms[1])]);
    for (side, palm) in palms.into_iter().enumerate() {
        let wrist = stage.joint(HAND[side]);
        assert!(wrist.distance(palm) < 0.08 && wrist.z > palm.z, "{wrist}");
        assert!(stage.carried(LOWER_ARM[side], HAND[side]).distance(wrist) < 0.005);
        let elbow = stage.joint(LOWER_ARM[side]);
        assert!(
            stage
                .carried(UPPER_ARM[side], LOWER_ARM[side])
                .distance(elbow)
                < 0.005
        );
        assert!(elbow.y < wrist.midpoint(stage.joint(UPPER_ARM[side])).y - 0.03);
        assert!(stage.joint(FINGERS[side]).y > wrist.y, "the thumb is up");
    }
    let tips = [0, 1].map(|side| stage.joint(FINGERS[side] + 8) - stage.joint(HAND[side]));
    assert!(
        tips[0].z < -0.14 && tips[1].z > -0.09 && tips[1].x < -0.02,
        "{tips:?}"
    );
}

#[test]
fn a_crouch_bends_the_knees_forwards_and_leaves_the_feet_on_the_floor() {
    let mut stage = Stage::new();
    stage.frame([Person::default()]);
    for _ in 0..72 {
        stage.frame([Person {
            head: Pose::new(Vec3::Y * 1.15, Quat::IDENTITY),
            ..Person::default()
        }]);
    }
    for side in 0..2 {
        let [hip, knee, ankle] = [UPPER_LEG, LOWER_LEG, FOOT].map(|pair| stage.joint(pair[side]));
        assert!((ankle.y - 0.09).abs() < 0.01 && knee.z < hip.z.min(ankle.z) - 0.1);
        assert!(stage.carried(LOWER_LEG[side], FOOT[side]).distance(ankle) < 0.005);
        assert!((stage.scene.skeletons[0].bones[UPPER_LEG[side]].rotation * Vec3::X).x > 0.9);
    }
}

#[test]
fn a_walker_has_one_foot_planted_while_the_other_steps_and_they_take_turns() {
    let (mut stage, mut steps, mut last) = (Stage::new(), Vec::new(), [Vec3::ZERO; 2]);
    for frame in 0..288u16 {
        let floor = Vec3::NEG_Z * f32::from(frame) * 1.2 / 72.0;
        stage.frame([Person {
            floor: Place::at(floor),
            ..Person::default()
        }]);
        let feet = FOOT.map(|foot| floor + stage.joint(foot));
        let slides = [0, 1].map(|side| (feet[side] - last[side]).with_y(0.0).length());
        if frame > 72 {
            assert!(
                slides[0].min(slides[1]) < 0.004,
                "{slides:?} in frame {frame}"
            );
            steps.extend((0..2).filter(|side| slides[*side] > 0.01));
        }
        last = feet;
    }
    steps.dedup();
    assert!((8..20).contains(&steps.len()), "{steps:?}");
}

#[test]
fn in_a_crowd_the_near_are_solved_most_often_and_every_head_and_hand_moves_in_every_frame() {
    let (mut stage, mut solves) = (Stage::new(), [0; 64]);
    let row = |now: f64| {
        (0..64).map(move |seat| {
            let mut person = trial::person(seat, now);
            person.floor = Place::at(Vec3::Z * f32::from(seat) * 0.5);
            person
        })
    };
    let mut before = stage.frame(row(0.0)).to_vec();
    for frame in 1..=144 {
        let after = stage.frame(row(f64::from(frame) / 72.0)).to_vec();
        let moved = |seat: usize, bone: usize| before[seat].bones[bone] != after[seat].bones[bone];
        assert!((0..64).all(|seat| moved(seat, HEAD) && moved(seat, HAND[0])));
        assert!((0..64).filter(|seat| moved(*seat, LOWER_ARM[0])).count() <= 16);
        (0..64).for_each(|seat| solves[seat] += u32::from(moved(seat, LOWER_ARM[0])));
        before = after;
    }
    assert!(solves[0] > 4 * solves[63] && solves[63] > 5, "{solves:?}");
}

#[test]
fn the_viewer_sees_their_body_without_its_head_and_a_mirror_sees_all_of_it() {
    let mut stage = Stage::new();
    stage.frame([Person {
        from_within: true,
        ..Person::default()
    }]);
    let shown = stage.scene.instances.iter().map(|instance| {
        let bones = stage.scene.skeletons[usize::from(instance.skeleton.unwrap())].bones;
        (instance.own_body, bones[HEAD].scale, bones[CHEST].scale)
    });
    assert_eq!(Vec::from_iter(shown), [(true, 1.0, 1.0), (false, 0.0, 1.0)]);
}

#[test]
fn a_face_blinks_speaks_and_meets_the_viewers_eyes_and_a_wave_raises_a_free_hand() {
    let mut stage = Stage::new();
    stage.manner.mouth = 0.7;
    let blinks = (0..720).map(|_| stage.frame([Person::default()])[0].dyes[1][3]);
    assert!((8..40).contains(&blinks.filter(|blink| *blink > 0.9).count()));
    let skeleton = stage.scene.skeletons[0];
    assert!(skeleton.dyes[0][3] == 0.7 && (skeleton.bones[EYE[0]].rotation * Vec3::NEG_Z).x > 0.2);
    assert!(stage.joint(HAND[1]).y < 0.9);
    stage.manner.emote = Some((Emote::Wave, 1.0));
    (0..36).for_each(|_| _ = stage.frame([Person::default()]));
    assert!(stage.joint(HAND[1]).y > 1.4 && stage.joint(HAND[0]).y < 0.9);
}

#[test]
fn no_pose_however_odd_gives_a_bone_that_is_not_a_number() {
    let mut stage = Stage::new();
    let spots = [
        Vec3::ZERO,
        Vec3::Y * 3.2,
        Vec3::new(0.175, 1.31, 0.13),
        Vec3::new(1.4, 0.0, 0.0),
    ];
    let turns = [0.0, 1.0, -1.0, 2.0]
        .map(|quarters| Quat::from_rotation_x(quarters * std::f32::consts::FRAC_PI_2));
    for index in 0..64 {
        let (hand, turn) = (spots[index % 4], turns[index / 16]);
        let person = Person {
            head: Pose::new(spots[index / 4 % 4], turn),
            hands: [Some(Pose::new(hand, turn)); 2],
            ..Person::default()
        };
        let bones = stage.frame([person])[0].bones;
        assert!(
            bones
                .iter()
                .all(|bone| bone.rotation.is_finite() && bone.offset.is_finite()),
            "{index}"
        );
    }
}

#[test]
fn every_built_in_avatar_is_light_and_survives_being_stored() {
    for index in 0..NAMES.len() {
        let (figure, _) = built_in(index);
        let [fine, coarse] = figure
            .levels
            .each_ref()
            .map(|level| level[0].mesh.indices.len() / 3);
        assert!(
            fine < 3400 && coarse < 950,
            "{fine} and {coarse} for {index}"
        );
        let read = Figure::read(&Figure::unpack(&figure.pack())).unwrap();
        assert!(
            read.rest == figure.rest
                && read.levels[1][0].mesh.indices == figure.levels[1][0].mesh.indices
        );
    }
    assert_eq!(Figure::read(&Figure::unpack(b"PRLRBODY\x02\x00")), None);
}
