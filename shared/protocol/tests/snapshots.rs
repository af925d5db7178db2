//! Snapshots between a history and a replica: what they cost, and that they are exact.

use glam::Vec3;
use parlor_protocol::codec::{Codec, Metres, Whole, Words};
use parlor_protocol::snapshot::{Eye, Feed, History, Interest, Progress, Replica};
use parlor_protocol::*;
use parlor_space::Place;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::{BTreeMap, BTreeSet};

record! {
    struct Chest = 8 {
        public place: Place as Metres,
        owner coins: u32 as Whole,
    }
}

type Chests = BTreeMap<u32, Chest>;

/// The viewer stands at the origin, and owns the chest with key 0.
const EYES: [Eye; 1] = [Eye {
    place: Place::ORIGIN,
    distance: 0.0,
}];
/// Bytes of a snapshot with nothing in it.
const HEADER: usize = 11;

fn chest(x: f32, coins: u32) -> Chest {
    let place = Place::at(Vec3::X * x);
    Chest { place, coins }.snapped()
}

/// Chests that are each a metre farther off than the last, and shake too much to be predicted.
fn crowd(count: u32, random: &mut fastrand::Rng) -> Chests {
    let mut shaken = |key: u32| {
        Place::at(
            Vec3::new(key as f32, 0.0, 0.0)
                + Vec3::from_array([(); 3].map(|()| random.f32() * 0.3)),
        )
    };
    (0..count)
        .map(|key| {
            (
                key,
                Chest {
                    place: shaken(key),
                    coins: 0,
                }
                .snapped(),
            )
        })
        .collect()
}

/// Both ends of one client's snapshots.
struct Ends {
    tick: Tick,
    horizon: f32,
    world: World,
    history: History,
    feed: Feed,
    replica: Replica,
}

impl Ends {
    fn new() -> Self {
        Self {
            tick: Tick(0),
            horizon: f32::INFINITY,
            world: World::default(),
            history: History::default(),
            feed: Feed::new(SeatId(0), Epoch(1)),
            replica: Replica::new(Epoch(1), vec![Chest::SCHEMA]),
        }
    }

    fn write(&mut self, chests: &Chests) -> &[u8] {
        self.tick = self.tick.after(1);
        self.world.renew(|world| {
            for (key, chest) in chests {
                world.put_at(*key, Some(SeatId(*key as u16)), Some(chest.place), chest);
            }
        });
        self.history.record(self.tick, &self.world);
        let interest = Interest {
            eyes: &EYES,
            horizon: self.horizon,
        };
        self.feed
            .write(&mut self.history, Progress::default(), interest)
    }

    /// One tick over a perfect link. Returns the bytes sent.
    fn exchange(&mut self, chests: &Chests) -> usize {
        let datagram = self.write(chests).to_vec();
        self.replica.read(&datagram).unwrap().unwrap();
        self.feed.acknowledge(self.replica.acks());
        datagram.len()
    }

    fn heard(&self) -> Chests {
        self.replica.newest().all().collect()
    }

    fn shown(&self, key: u32, moment: f64) -> Option<f32> {
        let between = self
            .replica
            .between::<Chest>(moment)
            .find(|between| between.key == key);
        between.map(|between| between.blended.place.metres()[0] as f32)
    }
}

#[test]
fn only_its_owner_sees_a_private_field_or_pays_for_its_changes() {
    let mut ends = Ends::new();
    ends.exchange(&[(0, chest(1.0, 7)), (1, chest(2.0, 9))].into());
    assert_eq!(
        ends.heard(),
        [(0, chest(1.0, 7)), (1, chest(2.0, 0))].into()
    );
    assert_eq!(
        ends.exchange(&[(0, chest(1.0, 7)), (1, chest(2.0, 10))].into()),
        HEADER
    );
}

#[test]
fn an_acknowledged_entity_costs_nothing_but_while_it_moves() {
    let mut ends = Ends::new();
    let mut chests: Chests = (0..20).map(|key| (key, chest(1e6, 0))).collect();
    assert!(ends.exchange(&chests) > 200);
    for _ in 0..100 {
        assert_eq!(ends.exchange(&chests), HEADER);
    }
    chests.insert(5, chest(1e6 + 0.125, 0));
    assert!(ends.exchange(&chests) <= HEADER + 8);
    assert_eq!(ends.heard(), chests);
    assert_eq!([(); 15].map(|()| ends.exchange(&chests))[14], HEADER);
}

#[test]
fn steady_motion_costs_about_a_byte_however_fast() {
    let mut ends = Ends::new();
    let at = |tick: u16| {
        (0..100)
            .map(|key| (key, chest(f32::from(tick) * 0.125, 0)))
            .collect()
    };
    let bytes = [0, 1, 2, 3].map(|tick| ends.exchange(&at(tick)));
    assert!(bytes[3] <= HEADER + 100, "{bytes:?}");
    assert_eq!(ends.heard(), at(3));
}

#[test]
fn a_crowd_keeps_to_the_budget_with_the_nearest_in_every_snapshot_and_nobody_starved() {
    let (mut ends, mut random) = (Ends::new(), fastrand::Rng::with_seed(1));
    let mut mentions = [0; 1000];
    for tick in 0..300 {
        let chests = crowd(1000, &mut random);
        assert!((900..=990).contains(&ends.exchange(&chests)));
        assert!(ends.heard().range(..=32).eq(chests.range(..=32)));
        ends.replica
            .mentioned()
            .for_each(|(_, key)| mentions[key as usize] += u32::from(tick >= 100));
    }
    assert!(
        mentions[40] > 2 * mentions[999] && mentions.iter().all(|count| *count > 10),
        "{mentions:?}"
    );
}

#[test]
fn an_entity_that_is_seldom_sent_is_shown_later_and_so_moves_evenly() {
    let (mut ends, mut random) = (Ends::new(), fastrand::Rng::with_seed(1));
    let mut places = Vec::new();
    for tick in 0..300u16 {
        let mut chests = crowd(800, &mut random);
        chests.insert(799, chest(900.0 + f32::from(tick) / 8.0, 0));
        ends.exchange(&chests);
        ends.replica.advance(1.0);
        places.extend(ends.shown(799, f64::from(tick) - 0.25));
    }
    let steps: Vec<_> = places[150..]
        .windows(2)
        .map(|pair| (pair[1] - pair[0]) * 8.0)
        .collect();
    assert!(
        steps.iter().all(|step| (0.7..1.3).contains(step)),
        "{steps:?}"
    );
}

#[test]
fn what_is_beyond_the_horizon_is_not_sent_and_nothing_flickers_at_its_edge() {
    let mut ends = Ends {
        horizon: 10.0,
        ..Ends::new()
    };
    let held = [20.0, 10.5, 9.9, 10.5, 11.5, 10.5, 3.0].map(|x| {
        ends.exchange(&[(1, chest(x, 0))].into());
        ends.heard().len()
    });
    assert_eq!(held, [0, 0, 1, 1, 0, 0, 1]);
}

#[test]
fn an_entity_is_shown_between_its_samples_and_coasts_for_three_ticks_until_its_removal() {
    let mut ends = Ends::new();
    ends.exchange(&[(1, chest(0.0, 0))].into());
    ends.exchange(&[(1, chest(4.0, 0))].into());
    assert_eq!(
        [0.5, 1.25, 2.5, 9.0].map(|moment| ends.shown(1, moment)),
        [None, Some(1.0), Some(6.0), Some(16.0)]
    );
    ends.exchange(&Chests::new());
    assert_eq!(ends.shown(1, 3.0), None);
}

#[test]
fn a_repeated_snapshot_or_one_from_another_stage_is_passed_over() {
    let mut ends = Ends::new();
    let datagram = ends.write(&[(1, chest(0.0, 0))].into()).to_vec();
    let mut elsewhere = Replica::new(Epoch(2), vec![Chest::SCHEMA]);
    assert_eq!(elsewhere.read(&datagram), Ok(None));
    assert!(ends.replica.read(&datagram).unwrap().is_some());
    assert_eq!(ends.replica.read(&datagram), Ok(None));
}

#[test]
fn a_snapshot_keeps_its_bytes() {
    let mut ends = Ends::new();
    let at = |x: f32| [(0, chest(x, 3)), (1, chest(-x * x, 0))].into();
    let first = ends.write(&at(1.0)).to_vec();
    ends.replica.read(&first).unwrap();
    ends.exchange(&at(1.1));
    ends.exchange(&at(1.2));
    let hex = |bytes: &[u8]| {
        bytes
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect::<String>()
    };
    assert_eq!(
        [hex(&first), hex(ends.write(&at(1.3)))],
        [
            "00010100000000000000f70084078000385a004103e0ff07",
            "00010400000000000000571d7a00"
        ]
    );
}

#[test]
fn a_steady_tick_is_encoded_without_allocating_whether_or_not_it_all_fits() {
    for count in [64, 1000] {
        let (mut ends, mut random) = (Ends::new(), fastrand::Rng::with_seed(1));
        for tick in 0..200 {
            let (chests, mut datagram) = (crowd(count, &mut random), Vec::with_capacity(1100));
            let counted =
                allocation_counter::measure(|| datagram.extend_from_slice(ends.write(&chests)));
            assert!(
                tick < 100 || counted.count_total == 0,
                "at {tick} of {count}"
            );
            ends.replica.read(&datagram).unwrap();
            ends.feed.acknowledge(ends.replica.acks());
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_snapshot_is_taken_whole_or_not_at_all(ticks in 0..4, cut in 0usize..30, flip in 0usize..320) {
        let (mut ends, mut random) = (Ends::new(), fastrand::Rng::with_seed(1));
        for _ in 0..ticks {
            ends.exchange(&crowd(12, &mut random));
        }
        let (before, mut datagram) = (ends.heard(), ends.write(&crowd(12, &mut random)).to_vec());
        datagram[flip / 8] ^= 1 << (flip % 8);
        datagram.truncate(datagram.len() - cut);
        if !matches!(ends.replica.read(&datagram), Ok(Some(_))) {
            prop_assert_eq!(ends.heard(), before);
        }
    }

    #[test]
    fn a_replica_is_never_wrong_and_converges_through_loss_reordering_and_repeats(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (loss, spread) = (random.f32() * 0.8, random.u32(1..50).min(random.u32(1..50)));
        let (keys, changes) = if random.u8(0..8) == 0 { (400, 300) } else { (12, 3) };
        let mut ends = Ends { horizon: 80.0, ..Ends::new() };
        let (mut chests, mut past) = (Chests::new(), BTreeSet::new());
        let (mut down, mut up) = (Vec::new(), Vec::new());
        for tick in 0..300 {
            let stormy = tick < 200;
            for _ in 0..if stormy { changes } else { 0 } {
                let key = random.u32(0..keys);
                // Never within the band in which an entity lingers.
                let x = if random.u8(0..8) == 0 { 200.0 } else { random.f32() * 70.0 };
                match random.u8(0..8) {
                    0 => chests.remove(&key),
                    _ => chests.insert(key, chest(x, 0)),
                };
            }
            let mark = |(key, chest): (&u32, &Chest)| (*key, chest.place.metres()[0].to_bits());
            past.extend(chests.iter().map(mark));
            let mut arrivals = || match stormy {
                true => {
                    let copies = (0..2).filter(|_| random.f32() > loss.sqrt()).count();
                    (0..copies).map(|_| tick + random.u32(0..spread)).collect()
                }
                false => vec![tick],
            };
            let datagram = ends.write(&chests).to_vec();
            prop_assert!(datagram.len() <= 1100);
            down.extend(arrivals().into_iter().map(|due| (due, datagram.clone())));
            for (_, datagram) in down.extract_if(.., |(due, _)| *due <= tick) {
                ends.replica.read(&datagram).unwrap();
            }
            prop_assert!(ends.heard().iter().all(|heard| past.contains(&mark(heard))));
            up.extend(arrivals().into_iter().map(|due| (due, ends.replica.acks())));
            for (_, acks) in up.extract_if(.., |(due, _)| *due <= tick) {
                ends.feed.acknowledge(acks);
            }
        }
        chests.retain(|key, chest| *key == 0 || chest.place.metres()[0] < 80.0);
        prop_assert_eq!(ends.heard(), chests);
    }
}

/// As many words as a record may have.
#[derive(Clone, Debug, PartialEq)]
struct Widest(Vec<i64>);

const fn slots(words: usize) -> [Slot; 1] {
    let owner_only = false;
    [Slot { words, owner_only }]
}

impl Record for Widest {
    const SCHEMA: Schema = Schema::new(9, &slots(64));

    fn write(&self, words: &mut Vec<i64>) {
        words.extend(&self.0);
    }

    fn read(mut words: Words<'_>) -> Self {
        let word = |_| <Whole as Codec<u32>>::read(&mut words).into();
        Self((0..64).map(word).collect())
    }

    fn blend(&self, _: &Self, _: f32) -> Self {
        self.clone()
    }

    fn jumps(&self, _: &Self) -> bool {
        false
    }
}

#[test]
fn a_record_of_64_words_that_all_change_arrives_exactly_and_a_wider_one_cannot_be_declared() {
    let (mut ends, mut random) = (Ends::new(), fastrand::Rng::with_seed(1));
    ends.replica = Replica::new(Epoch(1), vec![Widest::SCHEMA]);
    for tick in 1..50 {
        let record = Widest((0..64).map(|_| random.u32(..).into()).collect());
        (ends.world).renew(|world| world.put_at(0, None, None, &record));
        ends.history.record(Tick(tick), &ends.world);
        let (eyes, horizon) = (&EYES, f32::INFINITY);
        let datagram = (ends.feed).write(
            &mut ends.history,
            Progress::default(),
            Interest { eyes, horizon },
        );
        ends.replica.read(datagram).unwrap().unwrap();
        ends.feed.acknowledge(ends.replica.acks());
        assert_eq!(ends.replica.newest().get(0), Some(record));
    }
    for slots in [&const { slots(65) }, &const { slots(6400) }] {
        let refusal = std::panic::catch_unwind(|| Schema::new(9, slots)).unwrap_err();
        assert_eq!(
            refusal.downcast_ref(),
            Some(&"a record has at most 64 words")
        );
    }
}
