//! A sitting, written down and played again.

use crate::yard::{catalogue, party};
use parlor_play::{Conditions, Ending, Playback, Rehearsal, Seat, Solo};
use parlor_protocol::framing::stream_frame;
use parlor_protocol::{Decree, Destination, Lane, Name, Packet, SeatId, Setup, decode, encode};

/// Each whole file that the room has written.
fn files(rehearsal: &mut Rehearsal) -> Vec<Vec<u8>> {
    let footage: Vec<_> = std::iter::from_fn(|| rehearsal.room.poll_footage()).collect();
    let files = footage.split_inclusive(|part| part.is_last);
    files
        .map(|parts| parts.iter().flat_map(|part| part.bytes.clone()).collect())
        .collect()
}

/// Ten seconds in which all that can happen does. Gives the recording, and each tick's hash.
fn eventful_sitting() -> (Vec<u8>, Vec<u64>) {
    let mut rehearsal = party(0);
    rehearsal.room.record();
    let [first, second, third] =
        [true, true, false].map(|autopilot| rehearsal.join("Someone", autopilot));
    let mut hashes = Vec::new();
    for tick in 0..300 {
        match tick {
            2 => {
                rehearsal.conditions = Conditions {
                    delay_ms: 60,
                    jitter_ms: 40,
                    loss: 0.1,
                    duplication: 0.1,
                }
            }
            20 => drop(rehearsal.spectate()),
            40 => rehearsal.seat(third).command(&2u8).unwrap(),
            60 => rehearsal.disconnect(second),
            90 => drop(rehearsal.reconnect(second)),
            120 => rehearsal.seat(third).travel("shed"),
            150 => rehearsal.inject(third, Packet::new(Lane::Ordered, vec![99])),
            180 => rehearsal.seat(first).call_everyone("shed"),
            210 => drop(rehearsal.join("", true)),
            215 => rehearsal.seat(first).decree(Decree::Lock(true)),
            220 => rehearsal.seat(first).decree(Decree::Kick(SeatId(0x8000))),
            225 => rehearsal.seat(first).decree(Decree::Ban(SeatId(1))),
            240 => rehearsal.seat(first).leave(),
            _ => {}
        }
        rehearsal.run(1);
        hashes.push(rehearsal.room.state_hash());
    }
    rehearsal.room.end_recording();
    (files(&mut rehearsal).remove(0), hashes)
}

/// How it ended, and each tick's hash.
fn play(file: Vec<u8>) -> Result<(String, Vec<u64>), String> {
    let (mut playback, mut room) = Playback::open(catalogue(), file)?;
    let mut hashes = Vec::new();
    while playback.outcome().is_none() {
        hashes.push(room.state_hash());
        playback.tick(&mut room);
    }
    playback
        .outcome()
        .unwrap()
        .clone()
        .map(|text| (text, hashes))
}

#[test]
fn a_recording_plays_through_every_state_that_the_room_had() {
    let (file, hashes) = eventful_sitting();
    let (text, replayed) = play(file).unwrap();
    assert!(
        text.contains("ended after 0:10 with the recorded state hash"),
        "{text}"
    );
    assert_eq!(replayed, hashes);
}

#[test]
fn each_sitting_is_a_file_of_its_own_that_holds_no_token() {
    let mut rehearsal = party(0);
    rehearsal.room.record();
    let mut tokens = Vec::new();
    for _ in 0..2 {
        let client = rehearsal.join("", true);
        rehearsal.run(20);
        rehearsal.seat(client).call_everyone("shed");
        rehearsal.run(20);
        rehearsal.reconnect(client);
        rehearsal.run(20);
        tokens.push(rehearsal.seat(client).token().unwrap().0);
        rehearsal.disconnect(client);
        rehearsal.run(151 * 30);
    }
    let files = files(&mut rehearsal);
    assert_eq!(files.len(), 2);
    for (file, token) in files.into_iter().zip(tokens) {
        assert!(!file.windows(16).any(|bytes| bytes == token));
        assert!(play(file).unwrap().0.contains("recorded state hash"));
    }
}

#[test]
fn a_file_that_is_cut_off_plays_up_to_there_and_a_wrong_one_is_named() {
    let (file, hashes) = eventful_sitting();
    let (text, replayed) = play(file[..file.len() / 2].to_vec()).unwrap();
    assert!(
        text.contains("cut off") && replayed.len() > 100 && hashes.starts_with(&replayed),
        "{text}"
    );

    let changed = |at: usize, byte: u8| [&file[..at], &[byte], &file[at + 1..]].concat();
    let last_hash = file.len() - 9;
    for (file, cause) in [
        (Vec::new(), "it is empty"),
        (b"t_ms,head_x".to_vec(), "not a Parlor recording"),
        (changed(8, 7), "format 7"),
        (file[..20].to_vec(), "cut off before its first tick"),
        (changed(file.len() - 1, 99), "damaged at byte"),
        (
            changed(last_hash, file[last_hash] ^ 1),
            "differs from what was played",
        ),
    ] {
        let reason = play(file).unwrap_err();
        assert!(reason.contains(cause), "{reason}");
    }
}

#[test]
fn a_file_whose_counters_are_about_to_overflow_is_refused() {
    let (file, _) = eventful_sitting();
    let (head, rest) = file.split_at(10);
    let (length, rest) = rest.split_first_chunk().unwrap();
    let (opening, cues) = rest.split_at(u32::from_le_bytes(*length) as usize);
    // An opening ends with the room's tick and its count of stages.
    type Start = (String, u32, String, String, Setup, u16);
    let (start, _): (Start, [u32; 2]) = decode(opening).unwrap();
    for counters in [[u32::MAX, 0], [0, u32::MAX]] {
        let opening = stream_frame(&encode(&(&start, counters)));
        let reason = play([head, &opening, cues].concat()).unwrap_err();
        assert!(reason.contains("older than any can be"), "{reason}");
    }
}

#[test]
fn a_local_room_shows_a_recording_to_a_spectator_and_says_how_it_ended() {
    let mut solo = Solo::replay(catalogue(), eventful_sitting().0).unwrap();
    let mut seat = Seat::new(catalogue(), Destination::Public(None), Name::default());
    seat.handle_connect();
    let (mut games, mut most) = (Vec::new(), 0);
    let ending = (0..400).find_map(|tick| {
        let now = f64::from(tick) / 30.0;
        seat.advance(now, true);
        std::iter::from_fn(|| seat.poll_packet()).for_each(|packet| solo.handle_packet(&packet));
        solo.advance(now);
        games.extend(seat.game().map(|game| game.name));
        most = most.max(seat.rigs().len());
        std::iter::from_fn(|| solo.poll_packet())
            .find_map(|packet| seat.handle_packet(now, &packet).err())
    });
    games.dedup();
    assert_eq!((games, most), (vec!["yard", "shed"], 3));
    assert!(
        matches!(ending, Some(Ending::Farewell(farewell)) if farewell.text.contains("recorded state hash"))
    );
}
