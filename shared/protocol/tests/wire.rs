//! Codecs, messages and snapshots, through the crate's public face.

use glam::{Quat, Vec2, Vec3};
use parlor_protocol::codec::{Metres, Whole};
use parlor_protocol::snapshot::{Feed, History, Progress, Replica};
use parlor_protocol::*;
use parlor_space::{Place, Pose, SpaceId};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeMap;

record! {
    struct Chest = 8 {
        public place: Place as Metres,
        owner coins: u32 as Whole,
    }
}

const VIEWER: SeatId = SeatId(3);

fn chest(x: f32, coins: u32) -> Chest {
    let place = Place::at(Vec3::X * x);
    Chest { place, coins }
}

/// Both ends of one client's snapshots.
struct Ends {
    tick: Tick,
    world: World,
    history: History,
    feed: Feed,
    replica: Replica,
}

impl Ends {
    fn new() -> Self {
        Self {
            tick: Tick(0),
            world: World::default(),
            history: History::default(),
            feed: Feed::new(VIEWER, Epoch(1)),
            replica: Replica::new(Epoch(1), vec![Chest::SCHEMA]),
        }
    }

    /// The chest with key 0 is the viewer's.
    fn write(&mut self, chests: &BTreeMap<u32, Chest>, budget: usize) -> Vec<Vec<u8>> {
        self.tick = self.tick.after(1);
        self.world.renew(|world| {
            for (key, chest) in chests {
                world.put(*key, Some(SeatId(3 + *key as u16)), chest);
            }
        });
        self.history.record(self.tick, &self.world);
        let mut datagrams = Vec::new();
        let keep = |bytes: &[u8]| datagrams.push(bytes.to_vec());
        self.feed
            .write(&self.history, Progress::default(), budget, keep);
        datagrams
    }

    /// One tick over a perfect link. Returns the bytes sent.
    fn exchange(&mut self, chests: &BTreeMap<u32, Chest>, budget: usize) -> usize {
        let datagrams = self.write(chests, budget);
        for datagram in &datagrams {
            assert!(datagram.len() <= 1100);
            self.replica.read(datagram).unwrap().unwrap();
        }
        self.feed.acknowledge(self.replica.acks());
        datagrams.concat().len()
    }

    fn heard(&self) -> BTreeMap<u32, Chest> {
        self.replica.newest().all().collect()
    }
}

#[test]
fn only_its_owner_sees_a_private_field() {
    let mut ends = Ends::new();
    ends.exchange(&[(0, chest(1.0, 7)), (1, chest(2.0, 9))].into(), 1000);
    assert_eq!(
        ends.heard(),
        [(0, chest(1.0, 7)), (1, chest(2.0, 0))].into()
    );
}

#[test]
fn an_acknowledged_entity_costs_nothing_until_it_moves_and_little_then() {
    let mut ends = Ends::new();
    let empty = Ends::new().exchange(&BTreeMap::new(), 1000);
    let mut chests: BTreeMap<_, _> = (0..20).map(|key| (key, chest(1e6, 0))).collect();
    assert!(ends.exchange(&chests, 1000) > 200);
    for _ in 0..100 {
        assert_eq!(ends.exchange(&chests, 1000), empty);
    }
    chests.insert(5, chest(1e6 + 0.125, 0));
    assert!(ends.exchange(&chests, 1000) <= empty + 6);
    assert_eq!(ends.heard(), chests);
}

#[test]
fn a_small_budget_takes_entities_in_turn_and_the_viewers_own_always() {
    let mut ends = Ends::new();
    for tick in 1..=40 {
        let chests = (0..100).map(|key| (key, chest(tick as f32, 0))).collect();
        assert!(ends.exchange(&chests, 150) <= 150 + 16);
        assert_eq!(ends.heard()[&0], chest(tick as f32, 0));
    }
    assert_eq!(ends.heard().len(), 100);
    assert!(
        ends.heard()
            .values()
            .all(|old| old.place.metres()[0] > 33.0)
    );
}

#[test]
fn each_datagram_of_a_large_snapshot_decodes_alone() {
    let chests = (0..400).map(|key| (key, chest(key as f32, 0))).collect();
    let datagrams = Ends::new().write(&chests, 100_000);
    assert!(datagrams.len() >= 3);
    let count = |datagram: &Vec<u8>| {
        let mut ends = Ends::new();
        ends.replica.read(datagram).unwrap().unwrap();
        ends.heard().len()
    };
    assert_eq!(datagrams.iter().map(count).sum::<usize>(), 400);
}

#[test]
fn an_entity_is_shown_between_its_samples_until_its_removal() {
    let mut ends = Ends::new();
    ends.exchange(&[(1, chest(0.0, 0))].into(), 1000);
    ends.exchange(&[(1, chest(4.0, 0))].into(), 1000);
    ends.exchange(&BTreeMap::new(), 1000);
    let shown = |moment| {
        let between = ends.replica.between::<Chest>(moment).next();
        between.map(|between| between.blended.place.offset.x)
    };
    let expected = [None, Some(1.0), Some(4.0), None];
    assert_eq!([0.5, 1.25, 2.9, 3.0].map(shown), expected);
}

#[test]
fn a_repeated_snapshot_or_one_from_another_stage_is_passed_over() {
    let mut ends = Ends::new();
    let datagram = ends.write(&[(1, chest(0.0, 0))].into(), 1000).remove(0);
    let mut elsewhere = Replica::new(Epoch(2), vec![Chest::SCHEMA]);
    assert_eq!(elsewhere.read(&datagram), Ok(None));
    assert!(ends.replica.read(&datagram).unwrap().is_some());
    assert_eq!(ends.replica.read(&datagram), Ok(None));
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
        destination: Destination::Room("000300".parse().unwrap()),
        name: Name::new("A"),
        resume: None,
    };
    assert_eq!(hello.encode(), b"PRLR\x01\x00\x00\xac\x02\x01A\x00");
    let farewell = ServerMessage::Farewell(Farewell::new(Cause::Version, "no"));
    assert_eq!(encode(&farewell), b"\x00\x00\x02no");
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
        let tracking = Tracking { head: Some(pose), left: Some(pose), right: Some(pose) };
        let mut bytes = Up::Inputs(Inputs { tracking, ..Inputs::default() }).encode();
        for flip in flips {
            let bit = usize::from(flip) % (bytes.len() * 8);
            bytes[bit / 8] ^= 1 << (bit % 8);
        }
        match Up::decode(&bytes) {
            Ok(Up::Inputs(Inputs { tracking: Tracking { head, left, right }, .. })) => {
                prop_assert!([head, left, right].iter().flatten().all(|p| p.checked().is_some()));
            }
            other => prop_assert!(matches!(other, Err(Fault::Malformed(_)))),
        }
    }

    #[test]
    fn a_damaged_snapshot_is_taken_whole_or_not_at_all(cut in 0usize..60, flip in 0usize..60) {
        let mut ends = Ends::new();
        let mut datagram = ends.write(&(0..9).map(|key| (key, chest(9.0, 1))).collect(), 999).remove(0);
        datagram[flip] ^= 0x55;
        datagram.truncate(datagram.len() - cut);
        if !matches!(ends.replica.read(&datagram), Ok(Some(_))) {
            prop_assert!(ends.heard().is_empty());
        }
    }

    #[test]
    fn a_replica_converges_exactly_through_loss_reordering_and_repeats(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (loss, spread) = (random.f32() * 0.8, random.u32(1..50));
        let mut ends = Ends::new();
        let mut chests = BTreeMap::new();
        let (mut down, mut up) = (Vec::new(), Vec::new());
        for tick in 0..420 {
            let stormy = tick < 300;
            for _ in 0..if stormy { 3 } else { 0 } {
                let key = random.u32(0..12);
                match random.u8(0..4) {
                    0 => chests.remove(&key),
                    _ => chests.insert(key, chest(random.f32() * 99.0, 0).snapped()),
                };
            }
            let mut arrivals = || match stormy {
                true => {
                    let copies = (0..2).filter(|_| random.f32() > loss.sqrt()).count();
                    (0..copies).map(|_| tick + random.u32(0..spread)).collect()
                }
                false => vec![tick],
            };
            for datagram in ends.write(&chests, 60) {
                down.extend(arrivals().into_iter().map(|due| (due, datagram.clone())));
            }
            for (_, datagram) in down.extract_if(.., |(due, _)| *due <= tick) {
                ends.replica.read(&datagram).unwrap();
            }
            up.extend(arrivals().into_iter().map(|due| (due, ends.replica.acks())));
            for (_, acks) in up.extract_if(.., |(due, _)| *due <= tick) {
                ends.feed.acknowledge(acks);
            }
        }
        prop_assert_eq!(ends.heard(), chests);
    }
}
