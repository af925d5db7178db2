//! What a room does with input that no honest client sends.

use crate::yard::{catalogue, heard, party, shown, walk};
use glam::{Quat, Vec2, Vec3};
use parlor_play::{
    ConnectionId, Controls, Ending, Output, Random, Rehearsal, Room, RoomSetup, Solo, Walk,
};
use parlor_protocol::{
    Cause, ClientMessage, Destination, Epoch, Farewell, Fault, Hello, Lane, Name, Packet, RoomCode,
    ServerMessage, Setup, Token, Tracking, decode, encode,
};
use parlor_space::Pose;

fn hello(resume: Option<Token>) -> Hello {
    Hello {
        resume,
        ..Hello::new(Destination::Public(None), Name::new("Ada"))
    }
}

fn ordered(message: &ClientMessage) -> Packet {
    Packet::new(Lane::Ordered, encode(message))
}

fn command(body: Vec<u8>) -> Packet {
    ordered(&ClientMessage::Command {
        epoch: Epoch(1),
        before: 0,
        body,
    })
}

/// What a client is told for sending these, after checking that a bystander walked on unharmed.
fn farewell_for(packets: impl IntoIterator<Item = Packet>) -> String {
    let play = |packets: Vec<Packet>| {
        let mut rehearsal = party(2);
        walk(&mut rehearsal, 0, Walk::Across(Vec2::X));
        rehearsal.run(5);
        for packet in packets {
            rehearsal.inject(1, packet);
        }
        rehearsal.run(20);
        rehearsal
    };
    let (mut quiet, mut troubled) = (play(Vec::new()), play(packets.into_iter().collect()));
    assert_eq!(troubled.ending(0), None);
    assert_eq!(troubled.seat(0).tally().corrections, 0);
    assert_eq!(heard(&mut troubled, 0, 0), heard(&mut quiet, 0, 0));
    assert_eq!(troubled.seat(0).members().len(), 1);
    match troubled.ending(1) {
        Some(Ending::Farewell(Farewell {
            cause: Cause::Fault,
            text,
        })) => text.clone(),
        other => panic!("the client was told {other:?}"),
    }
}

#[test]
fn a_malformed_message_is_named() {
    for packet in [
        Packet::new(Lane::Ordered, vec![]),
        Packet::new(Lane::Ordered, vec![200, 1]),
        Packet::new(Lane::Latest, vec![]),
        Packet::new(Lane::Latest, vec![0, 1, 2]),
        Packet::new(Lane::Latest, vec![99]),
        command(vec![1, 2, 3]),
    ] {
        assert!(farewell_for([packet]).starts_with("malformed"));
    }
}

#[test]
fn an_oversized_message_is_named() {
    for packet in [
        Packet::new(Lane::Latest, vec![0; Lane::Latest.limit() + 1]),
        ordered(&ClientMessage::Travel("x".repeat(Lane::Ordered.limit()))),
    ] {
        assert!(farewell_for([packet]).starts_with("oversized"));
    }
}

#[test]
fn a_seat_refuses_a_command_that_the_room_would_turn_it_out_for() {
    let mut rehearsal = party(1);
    let refusal = rehearsal
        .seat(0)
        .command(&"x".repeat(Lane::Ordered.limit()));
    assert!(matches!(refusal, Err(Fault::Oversized { .. })));
    assert!(rehearsal.seat(0).command(&(1u8, 2u8)).is_err());
    rehearsal.run(5);
    assert_eq!(rehearsal.ending(0), None);
}

#[test]
fn a_message_out_of_order_is_named() {
    for packet in [
        Packet::new(Lane::Ordered, hello(None).encode()),
        Packet::new(Lane::Bulk, vec![1]),
    ] {
        assert!(farewell_for([packet]).contains("out of order"));
    }
}

#[test]
fn a_flood_of_commands_is_named() {
    assert!(farewell_for(vec![command(vec![0]); 500]).starts_with("flood"));
}

#[test]
fn a_flood_of_travel_is_named() {
    let there_and_back = ["shed", "yard"].map(|game| ordered(&ClientMessage::Travel(game.into())));
    let flood = there_and_back.into_iter().cycle().take(100);
    assert!(farewell_for(flood).starts_with("flood"));
}

#[test]
fn a_player_who_travels_every_second_is_no_flood() {
    let mut rehearsal = party(1);
    for game in ["shed", "yard"].repeat(20) {
        rehearsal.seat(0).travel(game);
        rehearsal.run(30);
        assert_eq!(rehearsal.seat(0).game().unwrap().name, game);
    }
}

#[test]
fn random_bytes_never_disturb_a_bystander() {
    let mut rehearsal = party(1);
    let mut random = Random::new(7);
    for round in 0..300 {
        let client = rehearsal.join("", false);
        rehearsal.run(1);
        let length = random.below(40);
        let mut bytes: Vec<_> = (0..length).map(|_| random.bits() as u8).collect();
        // A first byte that names a real kind of message gets further in.
        bytes.insert(0, random.below(4) as u8);
        let lane = [Lane::Latest, Lane::Ordered][round % 2];
        rehearsal.inject(client, Packet::new(lane, bytes));
        rehearsal.seat(client).leave();
        rehearsal.run(1);
    }
    assert_eq!(rehearsal.ending(0), None);
    assert_eq!(rehearsal.room.summary().players, 1);
    assert_eq!(shown(&mut rehearsal, 0), Vec3::ZERO);
}

/// Has the first client hold its right hand so, and returns where the second then sees it.
fn hand_seen(rehearsal: &mut Rehearsal, hand: Pose, ticks: u32) -> Pose {
    rehearsal.seat(0).hold(Controls {
        aim: hand,
        tracking: Tracking {
            right: Some(hand),
            ..Tracking::default()
        },
        ..Controls::default()
    });
    rehearsal.run(ticks);
    let tracking: Tracking = rehearsal.seat(1).world().unwrap().get(0).unwrap();
    tracking.right.unwrap()
}

#[test]
fn others_go_on_seeing_the_last_pose_that_was_a_number() {
    let mut rehearsal = party(2);
    let good = Pose::new(Vec3::new(0.25, 1.25, -0.5), Quat::IDENTITY);
    assert_eq!(hand_seen(&mut rehearsal, good, 5), good);
    for bad in [
        Pose::new(Vec3::NAN, Quat::IDENTITY),
        Pose::new(Vec3::INFINITY, Quat::NAN),
        Pose::new(Vec3::Y, Quat::from_xyzw(0.0, 0.0, 0.0, 0.0)),
    ] {
        assert_eq!(hand_seen(&mut rehearsal, bad, 5), good);
    }
}

#[test]
fn a_hand_is_never_shown_out_of_reach() {
    let far = Pose::new(Vec3::splat(1e6), Quat::IDENTITY);
    assert!(hand_seen(&mut party(2), far, 5).position.length() < 3.6);
}

#[test]
fn controls_that_are_not_numbers_move_nobody() {
    let mut rehearsal = party(2);
    walk(&mut rehearsal, 0, Walk::Ahead(Vec2::NAN));
    rehearsal.seat(0).turn(f32::INFINITY);
    rehearsal.seat(0).shift_head(Vec2::NAN);
    rehearsal.run(10);
    assert_eq!(shown(&mut rehearsal, 0), Vec3::ZERO);
    assert_eq!(heard(&mut rehearsal, 1, 0), Vec3::ZERO);
}

#[test]
fn a_greeting_of_another_version_is_told_so() {
    let mut greeting = hello(None).encode();
    greeting[4..6].copy_from_slice(&999u16.to_le_bytes());
    let mut solo = Solo::new(catalogue(), 0);
    solo.handle_packet(&Packet::new(Lane::Ordered, greeting));
    let answer = decode(&solo.poll_packet().unwrap().bytes);
    let Ok(ServerMessage::Farewell(Farewell { cause, text })) = answer else {
        panic!("the answer was {answer:?}");
    };
    assert_eq!(cause, Cause::Version);
    assert!(text.contains("999"), "{text}");
}

/// A room for two, whose seats are held by connections 0 and 1 with tokens of those bytes.
fn full_room() -> Room {
    let setup = RoomSetup {
        code: RoomCode::from_random(23_456),
        game: None,
        setup: Setup::default(),
        capacity: Some(2),
        owned: false,
    };
    let mut room = Room::new(catalogue(), setup).unwrap();
    for number in 0..2u8 {
        let connection = ConnectionId(number.into());
        room.handle_hello(connection, &hello(None), Token([number; 16]));
    }
    assert_eq!(closings(&mut room), []);
    room
}

fn closings(room: &mut Room) -> Vec<(u64, Cause, String)> {
    let closing = |output| match output {
        Output::Close(ConnectionId(number), Some(Farewell { cause, text })) => {
            Some((number, cause, text))
        }
        _ => None,
    };
    let outputs = std::iter::from_fn(|| room.poll_output());
    outputs.filter_map(closing).collect()
}

#[test]
fn a_full_room_says_so_even_to_a_made_up_token() {
    let mut room = full_room();
    for resume in [None, Some(Token([9; 16]))] {
        room.handle_hello(ConnectionId(2), &hello(resume), Token([2; 16]));
        let text = "room 123456 is full: it has 2 seats".to_owned();
        assert_eq!(closings(&mut room), [(2, Cause::Full, text)]);
    }
    assert_eq!(room.summary().players, 2);
}

#[test]
fn a_token_gets_into_a_full_room_and_the_old_connection_is_told() {
    let mut room = full_room();
    let resume = hello(Some(Token([1; 16])));
    room.handle_hello(ConnectionId(2), &resume, Token([2; 16]));
    assert!(matches!(closings(&mut room)[..], [(1, Cause::Replaced, _)]));

    // Stragglers on the old connection no longer speak for the seat.
    room.handle_packet(ConnectionId(1), &ordered(&ClientMessage::Leave));
    assert_eq!(room.summary().players, 2);
}
