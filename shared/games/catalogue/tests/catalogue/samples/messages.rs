//! The bytes of every variant of every message, which `messages.txt` lists.

use super::frozen::path;
use parlor_catalogue::catalogue;
use parlor_lobby::{Lobby, Programme};
use parlor_play::{Entry, Game};
use parlor_protocol::framing::{socket_frames, stream_frame};
use parlor_protocol::{
    Bulk, ClientMessage, Down, Enquiry, Fault, Frame, Hello, Lane, Packet, Pass, ServerMessage, Up,
    decode, encode,
};
use std::collections::BTreeSet;
use std::fmt::Debug;

/// Gives what the bytes mean, and the bytes that today's code writes for that.
type Reader = fn(&[u8]) -> Result<(String, Vec<u8>), Fault>;

fn both<T: Debug>(
    read: Result<T, Fault>,
    write: impl Fn(&T) -> Vec<u8>,
) -> Result<(String, Vec<u8>), Fault> {
    read.map(|value| (format!("{value:?}"), write(&value)))
}

fn of_game<G: Game<Command: Debug, Event: Debug>>() -> [(String, Reader); 2] {
    let command: Reader = |bytes| both(decode::<G::Command>(bytes), encode);
    let event: Reader = |bytes| both(decode::<G::Event>(bytes), encode);
    [("Command", command), ("Event", event)]
        .map(|(kind, reader)| (format!("{}.{kind}", G::INFO.name), reader))
}

struct NoGames;

impl Programme for NoGames {
    const GAMES: &[Entry] = &[];
}

fn readers() -> Vec<(String, Reader)> {
    let protocol: [(&str, Reader); 9] = [
        ("Hello", |bytes| both(Hello::decode(bytes), Hello::encode)),
        ("Pass", |bytes| {
            both(Pass::decode(bytes).unwrap(), |it| Packet::from(it).bytes)
        }),
        ("Enquiry", |bytes| {
            both(Enquiry::decode(bytes).unwrap(), |it| Packet::from(it).bytes)
        }),
        ("Client", |bytes| both(ClientMessage::decode(bytes), encode)),
        ("Server", |bytes| {
            both(decode::<ServerMessage>(bytes), encode)
        }),
        ("Frame", |bytes| both(decode::<Frame>(bytes), encode)),
        ("Bulk", |bytes| both(decode::<Bulk>(bytes), encode)),
        ("Up", |bytes| both(Up::decode(bytes), Up::encode)),
        ("Down", |bytes| {
            both(Down::classify(bytes), |down| match down {
                Down::Pong(number) => Down::pong(*number),
                Down::Voice(speaker, voice) => voice.encode(Some(*speaker)),
                // The sessions hold the rest of a snapshot.
                Down::Snapshot => bytes.to_vec(),
            })
        }),
    ];
    let games = [
        of_game::<parlor_arena::Arena>(),
        of_game::<parlor_blobs::Blobs>(),
        of_game::<parlor_golf::Golf>(),
        of_game::<parlor_voxel::Voxel>(),
        of_game::<Lobby<NoGames>>(),
    ];
    let named = protocol.map(|(kind, reader)| (kind.to_owned(), reader));
    Vec::from_iter(named.into_iter().chain(games.into_iter().flatten()))
}

struct Golden {
    kind: String,
    reader: Reader,
    bytes: Vec<u8>,
    /// Where a variant's number is.
    choices: Vec<usize>,
    meaning: String,
}

fn goldens() -> Vec<Golden> {
    let (text, readers) = (std::fs::read_to_string(path("messages.txt")), readers());
    let read = |line: &str| {
        let [kind, words, meaning] = Vec::from_iter(line.splitn(3, '|').map(str::trim))[..] else {
            panic!("{line:?} lacks a column");
        };
        let (mut bytes, mut choices) = (Vec::new(), Vec::new());
        for word in words.split_whitespace() {
            choices.extend(word.starts_with('*').then_some(bytes.len()));
            let pairs = word.trim_start_matches('*').as_bytes().chunks(2);
            let byte = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).unwrap(), 16).unwrap();
            bytes.extend(pairs.map(byte));
        }
        Golden {
            kind: kind.to_owned(),
            reader: readers.iter().find(|it| it.0 == kind).expect(kind).1,
            bytes,
            choices,
            meaning: meaning.to_owned(),
        }
    };
    let is_said = |line: &&str| !line.is_empty() && !line.starts_with('#');
    text.unwrap().lines().filter(is_said).map(read).collect()
}

#[test]
fn each_message_keeps_its_bytes_and_their_meaning() {
    let mut changed = Vec::new();
    for golden in goldens() {
        let today = (golden.reader)(&golden.bytes);
        if today != Ok((golden.meaning, golden.bytes.clone())) {
            let (kind, bytes) = (golden.kind, golden.bytes);
            changed.push(match today {
                Ok((meaning, same)) if same == bytes => format!("{kind} {bytes:?} is {meaning}"),
                other => format!("{kind} {bytes:?} gives {other:?}"),
            });
        }
    }
    assert!(changed.is_empty(), "\n{}", changed.join("\n"));
}

/// A variant exists if its number is read on from, where another number is refused at once.
#[test]
fn every_variant_of_every_message_in_every_game_has_golden_bytes() {
    let (goldens, mut missing) = (goldens(), BTreeSet::new());
    let has = |kind: &str, start: &[u8]| {
        (goldens.iter()).any(|it| it.kind == kind && it.bytes.starts_with(start))
    };
    for golden in &goldens {
        for (at, number) in (golden.choices.iter()).flat_map(|at| (0..128).map(|it| (*at, it))) {
            let start = [&golden.bytes[..at], &[number]].concat();
            let exists = (0..4).any(|zeros| {
                let read = (golden.reader)(&[start.clone(), vec![0; zeros]].concat());
                matches!(read, Ok(_) | Err(Fault::Malformed("it ends early")))
            });
            assert!(exists || number != golden.bytes[at], "{}", golden.meaning);
            if exists && !has(&golden.kind, &start) {
                missing.insert(format!("{} {start:02x?}", golden.kind));
            }
        }
    }
    let mut kinds = Vec::from_iter(readers().into_iter().map(|(kind, _)| kind));
    for entry in catalogue().entries() {
        kinds.extend(["Command", "Event"].map(|kind| format!("{}.{kind}", entry.info.name)));
    }
    missing.extend(kinds.into_iter().filter(|kind| !has(kind, &[])));
    assert!(missing.is_empty(), "messages.txt lacks {missing:#?}");
}

#[test]
fn each_lane_keeps_its_framing() {
    assert_eq!(stream_frame(b"ab"), b"\x02\0\0\0ab");
    let frames = |lane, length| {
        let packet = Packet::new(lane, vec![7; length]);
        Vec::from_iter(socket_frames(&packet).map(|frame| (frame[0], frame.len() - 1)))
    };
    assert_eq!(frames(Lane::Latest, 2), [(0, 2)]);
    assert_eq!(frames(Lane::Ordered, 5000), [(1, 5000)]);
    assert_eq!(frames(Lane::Bulk, 5000), [(3, 4096), (2, 904)]);
}
