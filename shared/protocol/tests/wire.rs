//! Codecs and messages, through the crate's public face.

use glam::{Quat, Vec2, Vec3};
use parlor_protocol::codec::{Metres, Whole};
use parlor_protocol::*;
use parlor_space::{Place, Pose, SpaceId};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

record! {
    struct Chest = 8 {
        public place: Place as Metres,
        owner coins: u32 as Whole,
    }
}

#[test]
fn a_greeting_of_another_version_is_told_so_whatever_follows() {
    let fault = Hello::decode(b"PRLR\x09\x00anything").unwrap_err();
    assert_eq!(fault, Fault::Version(9));
    assert!(fault.to_string().contains("protocol 9"));
}

#[test]
fn a_greeting_and_a_farewell_keep_their_bytes() {
    let hello = Hello {
        spectate: false,
        secret: None,
        destination: Destination::Room("000300".parse().unwrap()),
        name: Name::new("A"),
        resume: None,
        key: None,
        password: None,
    };
    assert_eq!(
        hello.encode(),
        b"PRLR\x01\x00\x00\xac\x02\x01A\x00\x00\x00\x00\x00"
    );
    let farewell = ServerMessage::Farewell(Farewell::new(Cause::Version, "no"));
    assert_eq!(encode(&farewell), b"\x00\x00\x02no");
}

#[test]
fn a_datagram_holds_up_to_8_intents() {
    for count in [8, 9, 800] {
        let datagram = Up::Inputs(Inputs {
            newest: 1000,
            intents: vec![Intent::default(); count],
            ..Inputs::default()
        });
        let read = Up::decode(&datagram.encode()).err();
        assert_eq!(
            read,
            (count > 8).then_some(Fault::Malformed("too many intents"))
        );
    }
}

#[test]
fn a_pose_that_is_not_a_number_cannot_be_sent() {
    let head = Some(Pose::new(Vec3::NAN, Quat::NAN));
    let tracking = Tracking {
        head,
        ..Tracking::default()
    };
    assert_eq!(tracking.snapped().head, Some(Pose::default()));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_pose_is_true_to_a_millimetre_and_a_quarter_degree(
        position in prop::array::uniform3(-3.0f32..3.0),
        rotation in prop::array::uniform4(-1.0f32..1.0),
    ) {
        let pose = Pose::new(position.into(), Quat::from_array(rotation).normalize());
        let sent = Tracking { left: Some(pose), ..Tracking::default() }.snapped();
        let heard = sent.left.unwrap();
        prop_assert!(heard.position.distance(pose.position) <= 0.001);
        let error = (heard.rotation.inverse() * pose.rotation).xyz().length() * 2.0;
        prop_assert!(error.to_degrees() <= 0.25);
        prop_assert_eq!(sent.snapped(), sent);
    }

    #[test]
    fn a_place_is_as_true_anywhere(space: u16, cell: [i32; 3], offset in -32.0f32..32.0) {
        let place = Place { space: SpaceId(space), cell: cell.into(), offset: Vec3::splat(offset) };
        let heard = Chest { place, coins: 0 }.snapped();
        prop_assert!(heard.place.seen_from(place).unwrap().length() <= 0.001);
        prop_assert_eq!(heard.snapped(), heard);
    }

    #[test]
    fn inputs_come_back_as_they_were_sent(yaws in prop::collection::vec(-9.0f32..9.0, 0..=8)) {
        let intent = |yaw: &f32| Intent {
            yaw: *yaw,
            walk: Vec2::from_angle(*yaw),
            shot: (*yaw > 0.0).then(Shot::default),
            ..Intent::default()
        }.snapped();
        let intents = yaws.iter().map(intent).collect();
        let inputs = Up::Inputs(Inputs { newest: 900, intents, ..Inputs::default() });
        prop_assert_eq!(Up::decode(&inputs.encode()), Ok(inputs));
    }

    #[test]
    fn damaged_inputs_are_refused_or_finite(flips in prop::collection::vec(any::<u16>(), 1..6)) {
        let pose = Pose::new(Vec3::ONE, Quat::from_rotation_x(1.0));
        let tracking = Tracking { head: Some(pose), left: Some(pose), right: Some(pose), left_leads: true, ..Tracking::default() };
        let mut bytes = Up::Inputs(Inputs { tracking, ..Inputs::default() }).encode();
        for flip in flips {
            let bit = usize::from(flip) % (bytes.len() * 8);
            bytes[bit / 8] ^= 1 << (bit % 8);
        }
        match Up::decode(&bytes) {
            Ok(Up::Inputs(Inputs { tracking: Tracking { head, left, right, .. }, .. })) => {
                prop_assert!([head, left, right].iter().flatten().all(|p| p.checked().is_some()));
            }
            other => prop_assert!(matches!(other, Err(Fault::Malformed(_)))),
        }
    }

}
