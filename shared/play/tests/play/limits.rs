//! The limits that the manual states for a room: each is tried in full, one over and far over.

use crate::yard::{catalogue, party};
use glam::{Quat, Vec3};
use parlor_play::{ConnectionId, Controls, Output, Rehearsal, Room, RoomSetup, Tidings};
use parlor_protocol::{
    Cause, ClientMessage, Decree, Destination, Epoch, Frame, Gesture, Heed, Hello, Lane, Look,
    ModelId, Name, Packet, Password, PlayerKey, RoomCode, SeatId, Setup, Showing, TICK_RATE, Token,
    Tracking, Up, Voice, encode,
};
use parlor_space::Pose;

fn room(capacity: u16, options: usize) -> Result<Room, String> {
    let options = vec![b' '; options];
    let setup = RoomSetup {
        code: RoomCode::LOCAL,
        game: None,
        setup: Setup { seed: 0, options },
        capacity: Some(capacity),
        owned: true,
    };
    Room::new(catalogue(), setup)
}

fn ordered(message: &ClientMessage) -> Packet {
    Packet::new(Lane::Ordered, encode(message))
}

/// Greets on the connection of that number, with that player's key. Gives the cause of a refusal.
fn greet(room: &mut Room, player: u64, password: Option<&str>) -> Option<Cause> {
    let bytes = u128::from(player).to_le_bytes();
    let hello = Hello {
        key: Some(PlayerKey(bytes)),
        ..Hello::new(Destination::Public(None), Name::default())
    };
    room.handle_hello_with_proof(ConnectionId(player), &hello, Token(bytes), password);
    drain(room)
}

fn drain(room: &mut Room) -> Option<Cause> {
    room.waive_petitions();
    std::iter::from_fn(|| room.poll_output()).fold(None, |cause, output| match output {
        Output::Close(_, Some(farewell)) => Some(farewell.cause),
        _ => cause,
    })
}

fn leave(room: &mut Room, player: u64) {
    room.handle_packet(ConnectionId(player), &ordered(&ClientMessage::Leave));
    drain(room);
}

fn tidings(rehearsal: &mut Rehearsal, client: usize) -> Vec<Tidings> {
    std::iter::from_fn(|| rehearsal.seat(client).poll_tidings()).collect()
}

/// The first of two shares a picture, and the second wants it.
fn showing() -> Rehearsal {
    let mut rehearsal = party(2);
    let heed = Heed {
        pictures: true,
        ..Heed::default()
    };
    rehearsal.seat(1).gesture(Gesture::Heed(heed));
    (rehearsal.seat(0)).gesture(Gesture::Share(Some(Showing::Wall)));
    rehearsal.run(2);
    rehearsal
}

#[test]
fn a_room_has_up_to_256_seats_and_8_kib_of_options() {
    for (capacity, options, cause) in [
        (257, 0, "from 1 to 256"),
        (u16::MAX, 0, "from 1 to 256"),
        (1, 8193, "over 8192 bytes"),
        (1, 1 << 20, "over 8192 bytes"),
    ] {
        assert!(room(capacity, options).err().unwrap().contains(cause));
    }
    let mut room = room(256, 8192).unwrap();
    for player in 0..2560 {
        let cause = (player >= 256).then_some(Cause::Full);
        assert_eq!(greet(&mut room, player, None), cause);
    }
    room.tick();
    assert_eq!(room.summary().players, 256);
}

#[test]
fn a_client_keeps_its_seat_at_each_limit_on_what_it_sends_and_is_told_the_cause_beyond() {
    // A frame's or a name's own bytes are all but those of its envelope.
    let frame = |size: usize| {
        let frame = Frame {
            number: 1,
            key: true,
            bytes: vec![0; size - 5],
        };
        vec![Packet::new(Lane::Bulk, encode(&frame))]
    };
    let travel = |size: usize| vec![ordered(&ClientMessage::Travel("\u{1}".repeat(size - 3)))];
    let speech = |size| {
        let voice = Voice {
            earlier: vec![1; 250],
            frame: vec![1; size],
            ..Voice::default()
        };
        vec![Packet::new(Lane::Latest, Up::Voice(voice).encode())]
    };
    let commands = |count| {
        let (epoch, before, body) = (Epoch(1), 0, vec![0]);
        let command = ClientMessage::Command {
            epoch,
            before,
            body,
        };
        vec![ordered(&command); count]
    };
    let renames = |count| vec![ordered(&ClientMessage::Rename(Name::new("Ada"))); count];
    type Packets = fn(usize) -> Vec<Packet>;
    let limits: [(Packets, _, _); 5] = [
        (frame, 512 << 10, "oversized"),
        (travel, 16 << 10, "oversized"),
        (speech, 250, "oversized"),
        (commands, 128, "flood"),
        (renames, 16, "flood"),
    ];
    for (packets, most, cause) in limits {
        for amount in [most, most + 1, most * 100] {
            let mut rehearsal = showing();
            (packets(amount).into_iter()).for_each(|packet| rehearsal.inject(0, packet));
            rehearsal.run(3);
            let told = rehearsal.ending(0).map(ToString::to_string);
            assert_eq!(told.is_some(), amount > most, "{amount}: {told:?}");
            assert!(told.is_none_or(|told| told.contains(cause)), "{amount}");
            assert_eq!(rehearsal.ending(1), None);
        }
    }
}

#[test]
fn a_seat_is_kept_for_150_seconds_or_for_20_after_stepping_out() {
    for (steps_out, seconds) in [(false, 150), (true, 20)] {
        let mut rehearsal = party(2);
        if steps_out {
            rehearsal.seat(0).step_out();
            rehearsal.run(2);
        }
        rehearsal.disconnect(0);
        for (ticks, members) in [(seconds * TICK_RATE - 5, 2), (10, 1)] {
            rehearsal.run(ticks);
            assert_eq!(rehearsal.seat(1).members().len(), members, "{seconds}");
        }
    }
}

#[test]
fn the_last_1024_who_were_let_in_or_muted_are_remembered() {
    for (guests, is_remembered) in [(1024, true), (1025, false), (3000, false)] {
        let mut room = room(8, 0).unwrap();
        greet(&mut room, 0, None);
        let mut charter = room.charter().clone();
        charter.password = Some("word".to_owned());
        let mut room = room.with_charter(charter);
        for player in 1..=guests {
            assert_eq!(greet(&mut room, player, Some("word")), None);
            let mute = ClientMessage::Decree(Decree::Mute(SeatId(1), true));
            room.handle_packet(ConnectionId(0), &ordered(&mute));
            leave(&mut room, player);
            (0..TICK_RATE / 2).for_each(|_| room.tick());
        }
        for (player, is_remembered) in [(guests, true), (1, is_remembered)] {
            assert_eq!(greet(&mut room, player, None).is_none(), is_remembered);
            leave(&mut room, player);
            greet(&mut room, player, Some("word"));
            let member = room.member_on(ConnectionId(player)).unwrap();
            assert_eq!(member.muted, is_remembered, "{player} of {guests}");
        }
    }
}

#[test]
fn a_password_is_cut_at_64_characters() {
    let of = |length| Password::new(&"𝄞".repeat(length));
    assert!(of(63) != of(64) && of(64) == of(65) && of(64) == of(100_000));
}

#[test]
fn sixteen_avatars_are_sent_at_once_and_then_one_a_second() {
    let (mut rehearsal, model) = (party(2), ModelId::of(b"me"));
    let look = Look {
        model: Some(model),
        ..Look::default()
    };
    rehearsal.seat(0).gesture(Gesture::Dress(look));
    rehearsal.run(3);
    tidings(&mut rehearsal, 1);
    for answered in [16, 1, 1] {
        (0..160).for_each(|_| rehearsal.seat(1).gesture(Gesture::Fetch(model)));
        rehearsal.run(TICK_RATE);
        assert_eq!(tidings(&mut rehearsal, 1).len(), answered);
    }
}

#[test]
fn a_picture_of_4_megabits_a_second_passes_whole_and_one_of_40_is_cut_to_that() {
    for size in [16_000, 160_000] {
        let (mut rehearsal, mut seen) = (showing(), 0);
        for number in 1..=4 * TICK_RATE {
            let (key, bytes) = (true, vec![0; size]);
            let frame = Frame { number, key, bytes };
            rehearsal.seat(0).show(&frame).unwrap();
            rehearsal.run(1);
            let is_frame = |it: &&Tidings| matches!(it, Tidings::Frame(..));
            seen += size * tidings(&mut rehearsal, 1).iter().filter(is_frame).count();
            (rehearsal.seat(1)).gesture(Gesture::Watched(SeatId(0), number));
        }
        // Two of the largest frames can be saved up.
        let allowed = 4 * 480_000..=4 * 500_000 + 2 * Frame::MAX_BYTES;
        assert!(allowed.contains(&seen), "{seen} in frames of {size}");
    }
}

#[test]
fn a_viewer_who_has_8_frames_or_96_kb_to_decode_is_sent_no_more() {
    for (size, sent) in [
        (10, 8),
        (24_575, 5),
        (24_576, 4),
        (98_303, 2),
        (98_304, 1),
        (500_000, 1),
    ] {
        let mut rehearsal = showing();
        for number in 1..=12 {
            let (key, bytes) = (number == 1, vec![0; size]);
            let frame = Frame { number, key, bytes };
            rehearsal.seat(0).show(&frame).unwrap();
            rehearsal.run(2);
        }
        let is_frame = |it: &&Tidings| matches!(it, Tidings::Frame(..));
        let seen = tidings(&mut rehearsal, 1).iter().filter(is_frame).count();
        assert_eq!(seen, sent, "frames of {size}");
    }
}

#[test]
fn when_forty_share_at_once_four_are_shown_and_the_others_are_told_why_not() {
    let mut rehearsal = Rehearsal::new(&catalogue(), "yard", Setup::default()).unwrap();
    rehearsal.room = room(40, 0).unwrap();
    let clients = Vec::from_iter((0..40).map(|_| rehearsal.join("", false)));
    rehearsal.run(5);
    for client in &clients {
        (rehearsal.seat(*client)).gesture(Gesture::Share(Some(Showing::Overhead)));
    }
    rehearsal.run(3);
    let refusals = clients
        .iter()
        .filter_map(|it| rehearsal.seat(*it).poll_refusal());
    assert_eq!(refusals.filter(|it| it.contains("4 pictures")).count(), 36);
    let members = rehearsal.seat(0).members().values();
    assert_eq!(members.filter(|it| it.showing.is_some()).count(), 4);
}

#[test]
fn a_hand_is_shown_up_to_140_cm_from_the_head_and_320_cm_above_the_floor() {
    for (held, shown) in [
        ([1.39, 3.19], [1.39, 3.19]),
        ([1.5, 3.3], [1.4, 3.2]),
        ([1000.0, 1000.0], [1.4, 3.2]),
    ] {
        let mut rehearsal = party(2);
        let place = |[x, y]: [f32; 2]| Vec3::new(x, y, 0.0);
        let tracking = Tracking {
            right: Some(Pose::new(place(held), Quat::IDENTITY)),
            ..Tracking::default()
        };
        rehearsal.seat(0).hold(Controls {
            tracking,
            ..Controls::default()
        });
        rehearsal.run(8);
        let seen: Tracking = rehearsal.seat(1).world().unwrap().get(0).unwrap();
        let seen = seen.right.unwrap().position;
        assert!(seen.distance(place(shown)) < 0.005, "{seen}");
    }
}
