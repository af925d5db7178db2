//! What a room passes on of chat, voices and pictures, and to whom.

use crate::yard::party;
use parlor_play::{Rehearsal, Tidings};
use parlor_protocol::{
    Decree, Earshot, Frame, Gesture, Gossip, Heed, Line, SeatId, Showing, TICK_RATE, Voice,
};
use std::collections::BTreeSet;

fn tidings(room: &mut Rehearsal, client: usize) -> Vec<Tidings> {
    std::iter::from_fn(|| room.seat(client).poll_tidings()).collect()
}

fn heed(room: &mut Rehearsal, client: usize, change: impl Fn(&mut Heed)) {
    let mut heed = Heed {
        earshot: Earshot::Party,
        pictures: true,
        ..Heed::default()
    };
    change(&mut heed);
    room.seat(client).gesture(Gesture::Heed(heed));
    room.run(2);
    tidings(room, client);
}

/// Each client with a level speaks for a while. Gives whom client 0 hears in the end.
fn heard(room: &mut Rehearsal, levels: &[u8]) -> Vec<u16> {
    for number in 0..20 {
        tidings(room, 0);
        for (client, &level) in levels.iter().enumerate().filter(|(_, level)| **level > 0) {
            room.seat(client).speak(Voice {
                number,
                level,
                earlier: vec![],
                frame: vec![0xff; 9],
            });
        }
        room.run(1);
    }
    let speaker = |tidings| match tidings {
        Tidings::Voice(seat, voice) if voice.frame == [0xff; 9] => Some(seat.0),
        _ => None,
    };
    Vec::from_iter(BTreeSet::from_iter(
        tidings(room, 0).into_iter().filter_map(speaker),
    ))
}

#[test]
fn a_listener_gets_the_four_loudest_others_less_those_muted_by_them_or_by_the_owner() {
    let (mut room, levels) = (party(8), [99, 40, 90, 45, 80, 70, 30, 60]);
    assert_eq!(heard(&mut room, &levels), [0; 0]);
    heed(&mut room, 0, |_| {});
    assert_eq!(heard(&mut room, &levels), [2, 4, 5, 7]);
    heed(&mut room, 0, |heed| {
        (heed.muted, heed.blocked) = (vec![SeatId(2)], vec![SeatId(4)])
    });
    room.seat(0).decree(Decree::Mute(SeatId(5), true));
    assert_eq!(heard(&mut room, &levels), [1, 3, 6, 7]);
}

#[test]
fn a_flood_of_speech_is_cut_to_a_little_over_what_a_mouth_makes() {
    let (mut room, mut count) = (party(2), 0);
    heed(&mut room, 0, |_| {});
    for _ in 0..2 * TICK_RATE {
        (0..5).for_each(|_| {
            room.seat(1).speak(Voice {
                frame: vec![1],
                ..Voice::default()
            })
        });
        room.run(1);
        count += tidings(&mut room, 0).len();
    }
    assert!((100..=165).contains(&count), "{count}");
}

#[test]
fn chat_is_rationed_and_cleaned_and_reaches_nobody_who_has_blocked_its_writer() {
    let mut room = party(3);
    heed(&mut room, 0, |_| {});
    heed(&mut room, 2, |heed| heed.blocked = vec![SeatId(1)]);
    let line = Line::new(&format!("<b>שלום</b>\r\n{}", "é".repeat(400)));
    assert!(line.as_str().starts_with("<b>שלום</b>") && !line.as_str().contains('\n'));
    assert_eq!(line.as_str().chars().count(), Line::MAX_CHARACTERS);
    (0..10).for_each(|_| room.seat(1).gesture(Gesture::Say(line.clone())));
    room.run(3);
    let name = room.seat(0).members()[&SeatId(1)].name.clone();
    assert_eq!(
        tidings(&mut room, 0),
        vec![Tidings::Gossip(Gossip::Said(SeatId(1), name, line)); 6]
    );
    assert_eq!(tidings(&mut room, 2), []);
    assert!(
        room.seat(1)
            .poll_refusal()
            .unwrap()
            .contains("wait a moment")
    );
}

#[test]
fn a_late_viewer_starts_at_a_key_frame_and_a_slow_one_is_sent_nothing_until_it_has_caught_up() {
    let mut room = party(3);
    heed(&mut room, 1, |_| {});
    room.seat(0).gesture(Gesture::Share(Some(Showing::Wall)));
    room.run(2);
    let (mut key, mut seen) = (true, [Vec::new(), Vec::new()]);
    for number in 1..=120 {
        if number == 10 {
            heed(&mut room, 2, |_| {});
        }
        room.seat(0)
            .show(&Frame {
                number,
                key,
                bytes: vec![0; 3000],
            })
            .unwrap();
        room.run(2);
        key = tidings(&mut room, 0).contains(&Tidings::Gossip(Gossip::KeyWanted));
        for viewer in [1, 2] {
            for tidings in tidings(&mut room, viewer) {
                if let Tidings::Frame(SeatId(0), frame) = tidings {
                    seen[viewer - 1].push((frame.number, frame.key));
                }
            }
            if let Some(&(last, _)) = seen[viewer - 1]
                .last()
                .filter(|_| viewer == 1 || !(40..90).contains(&number))
            {
                room.seat(viewer).gesture(Gesture::Watched(SeatId(0), last));
            }
        }
    }
    assert!(seen[0].iter().map(|(number, _)| *number).eq(1..=120));
    let runs = Vec::from_iter(seen[1].chunk_by(|a, b| a.0 + 1 == b.0));
    let ends = runs.iter().map(|run| (run[0], run[run.len() - 1].0));
    assert_eq!(Vec::from_iter(ends), [((11, true), 47), ((93, true), 120)]);
}

#[test]
fn an_owners_mute_ends_a_picture_and_a_fifth_picture_is_refused() {
    let mut room = party(6);
    for client in 1..6 {
        room.seat(client)
            .gesture(Gesture::Share(Some(Showing::Overhead)));
        room.run(2);
    }
    assert!(room.seat(5).poll_refusal().unwrap().contains("4 pictures"));
    room.seat(0).decree(Decree::Mute(SeatId(1), true));
    room.run(3);
    let showing = room
        .seat(0)
        .members()
        .values()
        .map(|member| member.showing.is_some());
    assert!(showing.eq([false, false, true, true, true, false]));
}

#[test]
fn a_frame_that_never_reaches_the_room_is_made_up_for_by_a_key_frame() {
    let mut room = party(2);
    heed(&mut room, 1, |_| {});
    room.seat(0).gesture(Gesture::Share(Some(Showing::Wall)));
    room.run(2);
    let mut key = true;
    for number in (1..=12).filter(|number| *number != 2) {
        let bytes = vec![0];
        room.seat(0).show(&Frame { number, key, bytes }).unwrap();
        room.run(2);
        key = tidings(&mut room, 0).contains(&Tidings::Gossip(Gossip::KeyWanted));
    }
    let seen = tidings(&mut room, 1)
        .into_iter()
        .filter_map(|news| match news {
            Tidings::Frame(_, frame) => Some(frame.number),
            _ => None,
        });
    assert_eq!(Vec::from_iter(seen), [1, 11, 12]);
}

#[test]
fn a_flood_of_frames_is_cut_and_a_viewer_who_never_answers_is_tried_again() {
    // A silent viewer gets 8 frames, and 5 s later one more, after which the flood is cut again.
    for (answers, ticks, expected) in [(true, 30, 25..=46), (false, 6 * TICK_RATE, 9..=9)] {
        let (mut room, mut seen) = (party(2), 0);
        heed(&mut room, 1, |_| {});
        room.seat(0).gesture(Gesture::Share(Some(Showing::Wall)));
        room.run(2);
        for number in 1..=ticks * 4 {
            room.seat(0)
                .show(&Frame {
                    number,
                    key: true,
                    bytes: vec![0],
                })
                .unwrap();
            room.run(u32::from(number % 4 == 0));
            for _ in tidings(&mut room, 1) {
                seen += 1;
                if answers {
                    room.seat(1).gesture(Gesture::Watched(SeatId(0), number));
                }
            }
        }
        assert!(expected.contains(&seen), "{seen}");
    }
}
