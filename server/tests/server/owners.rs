//! What a room's owner needs a server for: passwords, new codes, and being known again.

use crate::stand::{ADA, BO, CY, DI, Player, Process, Stand, Wire, assert_says};
use parlor_play::Seat;
use parlor_protocol::{Cause, Decree, Password, ServerMessage, Token, Transport};
use serde_json::json;

#[tokio::test]
async fn a_password_lets_in_only_those_who_know_it_and_neither_it_nor_a_key_is_written_anywhere() {
    let mut process = Process::run("--port 0 --data data --log debug --record films");
    let (origin, _) = process.invitation().await;
    let link = origin.open_room(json!({"game": "lobby"})).await;
    let mut owner = ADA.join(&link).await;
    let password = "Grüne Eule";
    let decree = Decree::Password(Password::new(password));
    owner.decree(decree, "The password is set.").await;
    let path = link.replace(&origin.link(""), "/api/rooms/");
    assert_eq!(origin.get(&path).await.json()["password"], true);

    assert_eq!(BO.refusal(&link).await, Some(Cause::PasswordNeeded));
    let wrong = BO.knock(&link, Some("grüne eule")).await;
    assert_eq!(wrong.err(), Some(Cause::WrongPassword));
    let _guest = BO.knock(&link, Some(password)).await.unwrap();
    assert_eq!(BO.refusal(&link).await, None);

    process.stop().await;
    let mut written = [process.stdout(), process.stderr()].concat().into_bytes();
    for folder in ["data", "films"] {
        for file in process.folder().join(folder).read_dir().unwrap() {
            written.extend(std::fs::read(file.unwrap().path()).unwrap());
        }
    }
    let has = |part: &[u8]| written.windows(part.len()).any(|bytes| bytes == part);
    let key = BO.key();
    assert!(has(key.id().to_string().as_bytes()));
    let hex = key.to_stored().split_off("parlor-key-1:".len());
    assert!(!has(password.as_bytes()) && !has(&key.0) && !has(hex.as_bytes()));
}

#[tokio::test]
async fn a_new_code_ends_the_old_link_but_not_the_seat_of_a_player_who_was_cut_off() {
    let origin = &Stand::new().origin;
    let old = origin.open_room(json!({"game": "trial"})).await;
    let mut owner = ADA.join(&old).await;
    let guest = BO.join(&old).await;
    let (id, token) = (guest.id(), guest.with(|seat| seat.token().unwrap()));
    owner.decree(Decree::NewCode, "code is now").await;
    let new = origin.link(owner.with(|seat| seat.held().unwrap().0));
    assert_ne!(new, old);

    assert_eq!(CY.refusal(&old).await, Some(Cause::Unknown));
    let mut forger = Wire::open(&old, Transport::Quic).await;
    forger.claim(Token([7; 16]));
    assert_says(&forger.farewell().await.text, "unknown room");
    let path = old.replace(&origin.link(""), "/api/rooms/");
    assert_eq!(origin.get(&path).await.status, 404);
    let _newcomer = CY.join(&new).await;

    let mut returning = Wire::open(&old, Transport::Quic).await;
    returning.claim(token);
    let welcome = returning.hear(|message| match message {
        ServerMessage::Welcome { code, seat, .. } => Some((origin.link(code), seat)),
        _ => None,
    });
    assert_eq!(welcome.await, (new, id));
}

#[tokio::test]
async fn the_first_with_a_key_owns_a_room_and_nobody_owns_a_public_one() {
    let stand = Stand::new();
    let link = stand.origin.open_room(json!({"game": "trial"})).await;
    let keyless = Player::join(&link, Transport::Quic).await;
    let mut owner = ADA.join(&link).await;
    assert!(owner.is_owner() && !keyless.is_owner() && !BO.join(&link).await.is_owner());
    for decree in [Decree::HandOn, Decree::Ban] {
        owner.decree(decree(keyless.id()), "no key").await;
    }
    owner.decree(Decree::Kick(keyless.id()), "is out").await;
    assert_eq!(keyless.farewell().await.cause, Cause::Kicked);

    let mut first = DI.join(&stand.link()).await;
    first
        .decree(Decree::Lock(true), "only the room's owner")
        .await;
    first.with(Seat::leave);
}
