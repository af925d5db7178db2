//! A room's owner: who it is, and what they can do about the others.

use crate::yard::{catalogue, party};
use parlor_play::{Ending, Rehearsal, Room, RoomSetup};
use parlor_protocol::{
    Cause, Decree, Door, Lane, Member, Name, Outcast, Password, PlayerKey, RoomCode, SeatId,
    ServerMessage, Setup, TICK_RATE, encode,
};

fn decree(rehearsal: &mut Rehearsal, client: usize, decree: Decree) {
    rehearsal.seat(client).decree(decree);
    rehearsal.run(3);
}

fn member(rehearsal: &mut Rehearsal, seen_by: usize, seat: u16) -> Member {
    rehearsal.seat(seen_by).members()[&SeatId(seat)].clone()
}

fn cause(rehearsal: &Rehearsal, client: usize) -> Option<Cause> {
    match rehearsal.ending(client)? {
        Ending::Farewell(farewell) => Some(farewell.cause),
        other => panic!("it ended with {other}"),
    }
}

/// A player leaves if they are here, and comes back. Gives their new client, or why they are refused.
fn come_back(rehearsal: &mut Rehearsal, player: usize) -> Result<usize, Cause> {
    rehearsal.seat(player).leave();
    rehearsal.run(2);
    let client = rehearsal.come_back(player, "");
    rehearsal.run(3);
    cause(rehearsal, client).map_or(Ok(client), Err)
}

fn newcomer(rehearsal: &mut Rehearsal) -> Result<usize, Cause> {
    let client = rehearsal.join("", false);
    rehearsal.run(3);
    cause(rehearsal, client).map_or(Ok(client), Err)
}

#[test]
fn nobody_else_has_any_of_the_powers() {
    let mut rehearsal = party(3);
    let (other, before) = (SeatId(2), rehearsal.room.charter().clone());
    rehearsal.seat(0).leave();
    for wish in [
        Decree::Kick(other),
        Decree::Ban(other),
        Decree::Pardon(PlayerKey([0; 16]).id()),
        Decree::Mute(other, true),
        Decree::Lock(true),
        Decree::Password(Password::new("owl")),
        Decree::NewCode,
        Decree::HandOn(SeatId(1)),
    ] {
        decree(&mut rehearsal, 1, wish);
        let refusal = rehearsal.seat(1).poll_refusal();
        assert_eq!(refusal.unwrap(), "only the room's owner can do that");
    }
    assert_eq!(
        (rehearsal.room.charter(), cause(&rehearsal, 2)),
        (&before, None)
    );
}

#[test]
fn a_deputy_stands_in_until_the_owner_is_back() {
    let mut rehearsal = party(3);
    rehearsal.seat(0).leave();
    rehearsal.run(2);
    let stranger = newcomer(&mut rehearsal).unwrap();
    let [first, second] = [0, 1].map(|seat| member(&mut rehearsal, stranger, seat));
    assert!(!first.owner && !first.deputy && second.deputy);
    rehearsal.seat(1).call_everyone("shed");
    rehearsal.run(3);
    assert_eq!(rehearsal.room.summary().game, "shed");

    come_back(&mut rehearsal, 0).unwrap();
    assert!(member(&mut rehearsal, 2, 3).owner && !member(&mut rehearsal, 2, 1).deputy);
}

#[test]
fn the_kicked_may_return_and_the_banned_only_once_they_are_pardoned() {
    let mut rehearsal = party(3);
    decree(&mut rehearsal, 0, Decree::Kick(SeatId(1)));
    assert_eq!(cause(&rehearsal, 1), Some(Cause::Kicked));
    assert_eq!(rehearsal.seat(2).members().len(), 2);
    let tabs = [(); 2].map(|()| come_back(&mut rehearsal, 1).unwrap());

    decree(&mut rehearsal, 0, Decree::Ban(SeatId(1)));
    assert_eq!(
        tabs.map(|tab| cause(&rehearsal, tab)),
        [Some(Cause::Banned); 2]
    );
    assert_eq!(come_back(&mut rehearsal, 1), Err(Cause::Banned));
    assert_eq!(rehearsal.seat(2).door().unwrap().banned, []);
    let id = rehearsal.seat(0).door().unwrap().banned[0].id;
    decree(&mut rehearsal, 0, Decree::Pardon(id));
    assert!(come_back(&mut rehearsal, 1).is_ok());
}

#[test]
fn a_player_who_is_banned_while_cut_off_cannot_take_their_seat_back() {
    let mut rehearsal = party(2);
    rehearsal.disconnect(1);
    decree(&mut rehearsal, 0, Decree::Ban(SeatId(1)));
    rehearsal.reconnect(1);
    rehearsal.run(3);
    assert_eq!(cause(&rehearsal, 1), Some(Cause::Banned));
}

#[test]
fn everyone_sees_who_is_muted_and_leaving_does_not_end_it() {
    let mut rehearsal = party(3);
    decree(&mut rehearsal, 0, Decree::Mute(SeatId(1), true));
    assert!((0..3).all(|client| member(&mut rehearsal, client, 1).muted));
    come_back(&mut rehearsal, 1).unwrap();
    assert!(member(&mut rehearsal, 2, 1).muted);
    decree(&mut rehearsal, 0, Decree::Mute(SeatId(1), false));
    assert!(!member(&mut rehearsal, 2, 1).muted);
}

#[test]
fn a_lock_keeps_out_newcomers_spectators_and_the_kicked_but_not_those_who_were_there() {
    let mut rehearsal = party(3);
    decree(&mut rehearsal, 0, Decree::Lock(true));
    let spectator = rehearsal.spectate();
    assert_eq!(newcomer(&mut rehearsal), Err(Cause::Locked));
    assert_eq!(cause(&rehearsal, spectator), Some(Cause::Locked));
    assert!(come_back(&mut rehearsal, 1).is_ok());
    decree(&mut rehearsal, 0, Decree::Kick(SeatId(2)));
    assert_eq!(come_back(&mut rehearsal, 2), Err(Cause::Locked));
    decree(&mut rehearsal, 0, Decree::Lock(false));
    assert!(newcomer(&mut rehearsal).is_ok());
}

#[test]
fn a_password_is_asked_once_and_again_when_it_has_changed() {
    let mut rehearsal = party(1);
    decree(&mut rehearsal, 0, Decree::Password(Password::new(" owl ")));
    assert_eq!(newcomer(&mut rehearsal), Err(Cause::PasswordNeeded));
    rehearsal.seat(1).offer_password(Password::new("owl"));
    rehearsal.reconnect(1);
    rehearsal.run(3);
    let returned = come_back(&mut rehearsal, 1).unwrap();

    rehearsal.seat(returned).leave();
    decree(&mut rehearsal, 0, Decree::Password(Password::new("lark")));
    assert_eq!(come_back(&mut rehearsal, 1), Err(Cause::PasswordNeeded));
    decree(&mut rehearsal, 0, Decree::Password(Password::new("")));
    assert!(newcomer(&mut rehearsal).is_ok());
}

#[test]
fn a_room_that_is_handed_on_has_one_owner_and_shuts_neither_out() {
    let mut rehearsal = party(3);
    decree(&mut rehearsal, 0, Decree::Lock(true));
    decree(&mut rehearsal, 0, Decree::Mute(SeatId(1), true));
    decree(&mut rehearsal, 0, Decree::HandOn(SeatId(1)));
    let [former, heir] = [0, 1].map(|seat| member(&mut rehearsal, 2, seat));
    assert!(!former.owner && heir.owner && !heir.muted);
    decree(&mut rehearsal, 0, Decree::Kick(SeatId(1)));
    assert!(rehearsal.seat(0).poll_refusal().is_some());
    assert!(come_back(&mut rehearsal, 0).is_ok() && come_back(&mut rehearsal, 1).is_ok());
}

#[test]
fn a_decree_that_makes_no_sense_is_refused_with_its_cause() {
    let mut rehearsal = party(1);
    rehearsal.spectate();
    rehearsal.run(3);
    for (wish, reason) in [
        (Decree::Kick(SeatId(0)), "that player is you"),
        (Decree::Ban(SeatId(7)), "no player has that seat"),
        (
            Decree::HandOn(SeatId(0x8000)),
            "a spectator cannot own the room",
        ),
        (
            Decree::Pardon(PlayerKey([9; 16]).id()),
            "that player is not banned",
        ),
    ] {
        decree(&mut rehearsal, 0, wish);
        assert_eq!(rehearsal.seat(0).poll_refusal().unwrap(), reason);
    }
}

#[test]
fn an_owner_who_hammers_a_switch_is_asked_to_wait_and_keeps_their_seat() {
    let mut rehearsal = party(1);
    (0..40).for_each(|press| rehearsal.seat(0).decree(Decree::Lock(press % 2 == 0)));
    rehearsal.run(TICK_RATE);
    assert!(rehearsal.seat(0).poll_refusal().unwrap().contains("wait"));
    decree(&mut rehearsal, 0, Decree::Lock(true));
    assert!(rehearsal.room.charter().locked);
}

#[test]
fn the_most_bans_fit_one_message_and_more_are_refused() {
    let mut rehearsal = party(1);
    for _ in 0..=Door::MAX_BANS {
        newcomer(&mut rehearsal).unwrap();
        decree(&mut rehearsal, 0, Decree::Ban(SeatId(1)));
        rehearsal.run(TICK_RATE / 3);
    }
    let times = if crate::slow::is_full_run() { 10 } else { 1 };
    for _ in 0..times * Door::MAX_BANS {
        let refusal = rehearsal.seat(0).poll_refusal().unwrap();
        assert!(refusal.contains("150 bans"), "{refusal}");
        rehearsal.run(TICK_RATE / 2);
        decree(&mut rehearsal, 0, Decree::Ban(SeatId(1)));
    }
    let mut door = rehearsal.seat(0).door().unwrap().clone();
    let longest = |outcast: &mut Outcast| outcast.name = Name::new(&"𝄞".repeat(99));
    door.banned.iter_mut().for_each(longest);
    assert_eq!(door.banned.len(), Door::MAX_BANS);
    assert!(encode(&ServerMessage::Door(door)).len() <= Lane::Ordered.limit());
}

#[test]
fn a_room_wakes_from_its_charter_with_its_owner_its_bans_and_its_game() {
    let mut before = party(2);
    decree(&mut before, 0, Decree::HandOn(SeatId(1)));
    decree(&mut before, 1, Decree::Ban(SeatId(0)));
    before.seat(1).call_everyone("shed");
    before.run(3);
    let setup = RoomSetup {
        code: RoomCode::LOCAL,
        game: None,
        setup: Setup::default(),
        capacity: None,
        owned: true,
    };
    let (room, mut after) = (Room::new(catalogue(), setup).unwrap(), party(0));
    after.room = room.with_charter(before.room.charter().clone());
    assert_eq!(newcomer(&mut after), Err(Cause::Banned));
    let owner = newcomer(&mut after).unwrap();
    let seen = member(&mut after, owner, 0);
    assert_eq!((seen.owner, seen.game.as_str()), (true, "shed"));
}
