//! Snapshots that are well formed and say anything, and events, into a game's prediction and view.
//!
//! A piece is an event's bytes behind [`EVENT`], or numbers as text: a kind, a key and its words.
//! A view takes up to a second to make, so each is kept from run to run.

#![no_main]

use glam::Vec2;
use parlor_arena::Arena;
use parlor_blobs::Blobs;
use parlor_catalogue::voxel::Voxel;
use parlor_fuzz::sitting::{self, STAGES, Sitting};
use parlor_fuzz::tape;
use parlor_golf::Golf;
use parlor_play::{Controls, Game, Seat, Viewpoint, Walk};
use parlor_protocol::codec::{Codec, Whole, Words};
use parlor_protocol::snapshot::{Acks, Feed, History, Interest, Progress};
use parlor_protocol::{
    Epoch, Lane, Packet, Record, Schema, SeatId, ServerMessage, TICK_RATE, Tick, Tracking, World,
    decode, encode,
};
use parlor_scene::Scene;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::marker::PhantomData;

const EVENT: u8 = b'!';
/// Enough for the others to be shown, who are drawn a little in the past.
const TICKS: u32 = 4;

thread_local! {
    static THEATRES: RefCell<BTreeMap<usize, Theatre>> = RefCell::default();
}

/// The words of a game's `N`th kind of record, whose own type is private.
struct Raw<G, const N: usize>(Vec<i64>, PhantomData<G>);

impl<G, const N: usize> Clone for Raw<G, N> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<G: Game, const N: usize> Record for Raw<G, N> {
    const SCHEMA: Schema = match N {
        0 => G::Body::SCHEMA,
        _ if N <= G::RECORDS.len() => G::RECORDS[N - 1],
        _ => Tracking::SCHEMA,
    };

    fn write(&self, words: &mut Vec<i64>) {
        let padded = self.0.iter().copied().chain(std::iter::repeat(0));
        words.extend(padded.take(Self::SCHEMA.words()));
    }

    fn read(mut words: Words<'_>) -> Self {
        let word = |_| i64::from(<Whole as Codec<i32>>::read(&mut words));
        Self((0..Self::SCHEMA.words()).map(word).collect(), PhantomData)
    }

    fn blend(&self, _next: &Self, _share: f32) -> Self {
        self.clone()
    }

    fn jumps(&self, _next: &Self) -> bool {
        false
    }
}

/// A key and its words.
type Entity = (u32, Vec<i64>);

/// One kind of record.
struct Kind {
    put: fn(&mut World, u32, &[i64]),
    /// Up to two of those in a world. With none there, one of zeros.
    all: fn(&World) -> Vec<Entity>,
}

fn kind<G: Game, const N: usize>() -> Kind {
    Kind {
        put: |world, key, words| {
            let owner = (N == 0).then_some(SeatId(key as u16));
            world.put(key, owner, &Raw::<G, N>(words.to_vec(), PhantomData));
        },
        all: |world| {
            let all = world.all::<Raw<G, N>>().take(2);
            let some = Vec::from_iter(all.map(|(key, raw)| (key, raw.0)));
            match some.is_empty() {
                true => vec![(0, vec![0; Raw::<G, N>::SCHEMA.words()])],
                false => some,
            }
        },
    }
}

fn kinds_of<G: Game>() -> Vec<Kind> {
    macro_rules! kinds {
        ($($n:literal)*) => { [$(kind::<G, $n>()),*] };
    }
    let (all, count) = (kinds!(0 1 2 3 4 5 6 7 8 9 10 11), G::RECORDS.len() + 2);
    assert!(count <= all.len(), "a game has more kinds than are listed");
    all.into_iter().take(count).collect()
}

fn kinds(stage: usize) -> Vec<Kind> {
    match STAGES[stage].0 {
        "arena" => kinds_of::<Arena>(),
        "blobs" => kinds_of::<Blobs>(),
        "golf" => kinds_of::<Golf>(),
        "voxel" => kinds_of::<Voxel>(),
        _ => Vec::new(),
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for stage in 0..STAGES.len() {
        let mut sitting = Sitting::of_bot(stage);
        sitting.run(150);
        let (world, mut pieces) = (sitting.seat.world().expect("it has a stage"), Vec::new());
        for (number, kind) in kinds(stage).iter().enumerate() {
            for (key, words) in (kind.all)(world) {
                let words = String::from_iter(words.iter().map(|word| format!(" {word}")));
                pieces.push(format!("{number} {key}{words}").into_bytes());
            }
        }
        let packets = sitting.heard.iter().filter_map(|piece| tape::packet(piece));
        let event = |packet: Packet| match decode(&packet.bytes) {
            Ok(ServerMessage::Event { body, .. }) => Some(tape::tagged(EVENT, &body)),
            _ => None,
        };
        pieces.extend(packets.filter_map(event).take(4));
        pieces.push(vec![EVENT, 0, 0]);
        for viewpoint in 0..3 {
            let heading = vec![vec![stage as u8, viewpoint]];
            seeds.push(tape::join(&[heading, pieces.clone()].concat()));
        }
    }
    seeds
}

/// A seat that a real room has welcomed, and the means to write its snapshots in that room's place.
struct Theatre {
    seat: Seat,
    scene: Scene,
    history: History,
    feed: Feed,
    acks: Acks,
    tick: Tick,
}

impl Theatre {
    fn open(stage: usize) -> Self {
        let mut sitting = Sitting::of_bot(stage);
        sitting.run(8);
        let mut seat = sitting::seat();
        let packets = sitting.heard.iter().filter_map(|piece| tape::packet(piece));
        for packet in packets.filter(|packet| packet.lane != Lane::Latest) {
            seat.handle_packet(0.0, &packet).expect("it is sound");
        }
        Self {
            seat,
            scene: Scene::default(),
            history: History::default(),
            feed: Feed::new(SeatId(0), Epoch(1)),
            acks: Acks::default(),
            tick: Tick(0),
        }
    }

    fn now(&self) -> f64 {
        f64::from(self.tick.0) / f64::from(TICK_RATE)
    }

    fn show(&mut self, world: &World, viewpoint: Viewpoint) {
        self.tick = self.tick.after(1);
        self.history.record(self.tick, world);
        let progress = Progress {
            intent: self.tick.0.saturating_sub(2),
            commands: u32::MAX,
        };
        let bytes = (self.feed).write(&mut self.history, progress, Interest::EVERYTHING);
        let (packet, now) = (Packet::new(Lane::Latest, bytes.to_vec()), self.now());
        self.acks.skim(&packet.bytes).expect("it has a header");
        self.feed.acknowledge(self.acks);
        assert_eq!(self.seat.handle_packet(now, &packet), Ok(()));
        self.seat.hold(Controls {
            walk: Walk::Ahead(Vec2::Y),
            ..Controls::default()
        });
        self.seat.advance(now, true);
        sitting::draw(&mut self.seat, viewpoint, &mut self.scene);
        while self.seat.poll_packet().is_some() {}
    }
}

fn run(input: &[u8]) {
    let [stage, viewpoint, ..] = *input else {
        return;
    };
    let stage = usize::from(stage) % STAGES.len();
    let viewpoint = sitting::VIEWPOINTS[usize::from(viewpoint) % sitting::VIEWPOINTS.len()];
    let (kinds, mut world) = (kinds(stage), World::default());
    THEATRES.with_borrow_mut(|theatres| {
        let theatre = (theatres.entry(stage)).or_insert_with(|| Theatre::open(stage));
        for piece in tape::pieces(input).skip(1).take(32) {
            if let [EVENT, body @ ..] = piece {
                let (tick, body) = (theatre.tick, body.to_vec());
                let event = encode(&ServerMessage::Event { tick, body });
                let now = theatre.now();
                let _ = (theatre.seat).handle_packet(now, &Packet::new(Lane::Ordered, event));
                continue;
            }
            let text = String::from_utf8_lossy(piece);
            let numbers = Vec::from_iter(text.split(' ').map(|it| it.parse().unwrap_or(0i64)));
            if let [kind, key, ref words @ ..] = numbers[..]
                && let Some(kind) = kinds.get(kind as usize)
            {
                (kind.put)(&mut world, key as u32, words);
            }
        }
        (0..TICKS).for_each(|_| theatre.show(&world, viewpoint));
    });
}

parlor_fuzz::target!();
