//! The menus' questions about rooms, on every transport.

use crate::stand::{Player, Stand, TRANSPORTS, Wire, assert_says};
use parlor_protocol::{Enquiry, Lane, Packet, RoomCard, ServerMessage, Transport};

async fn ask(stand: &Stand, transport: Transport, bytes: Vec<u8>) -> Result<Vec<RoomCard>, String> {
    let mut wire = Wire::open(&stand.link(), transport).await;
    wire.send(Lane::Ordered, bytes);
    wire.hear(|message| match message {
        ServerMessage::Rooms { rooms, .. } => Some(Ok(rooms)),
        ServerMessage::Farewell(farewell) => Some(Err(farewell.text)),
        _ => None,
    })
    .await
}

fn bytes(enquiry: &Enquiry) -> Vec<u8> {
    Packet::from(enquiry).bytes.to_vec()
}

fn create(game: &str, name: &str, listed: bool, options: &str) -> Vec<u8> {
    bytes(&Enquiry::Create {
        seed: None,
        game: game.to_owned(),
        name: name.to_owned(),
        listed,
        options: options.into(),
    })
}

#[tokio::test]
async fn a_created_room_is_found_by_its_code_and_listed_only_if_that_was_asked() {
    let stand = Stand::new();
    for (transport, listed) in TRANSPORTS.into_iter().zip([true, false, true]) {
        let made = ask(&stand, transport, create("arena", " Friday ", listed, "")).await;
        let room = made.unwrap().remove(0);
        assert_eq!((room.name.as_str(), room.players), ("Friday", 0));
        let found = ask(&stand, transport, bytes(&Enquiry::Find(room.code))).await;
        assert_eq!(found, Ok(vec![room.clone()]));
        let all = ask(&stand, transport, bytes(&Enquiry::Listed)).await;
        assert_eq!(all.unwrap().contains(&room), listed);
    }
}

#[tokio::test]
async fn a_long_list_of_the_longest_names_fits_one_message_with_the_busiest_first() {
    let stand = Stand::new();
    let name = "𝄞".repeat(Enquiry::MAX_NAME_CHARACTERS);
    let mut link = String::new();
    for _ in 0..Enquiry::MAX_ROOMS + 10 {
        let wish = serde_json::json!({"game": "arena", "name": name, "listed": true});
        link = stand.origin.open_room(wish).await;
    }
    let _player = Player::join(&link, Transport::WebSocket).await;
    let rooms = crate::stand::eventually("the player is counted", async || {
        let rooms = ask(&stand, Transport::Quic, bytes(&Enquiry::Listed)).await;
        Some(rooms.unwrap()).filter(|rooms| rooms[0].players == 1)
    });
    assert_eq!(rooms.await.len(), Enquiry::MAX_ROOMS);
}

#[tokio::test]
async fn a_wrong_enquiry_is_told_its_cause() {
    let stand = Stand::new();
    for (enquiry, cause) in [
        (create("chess", "", false, ""), "unknown game"),
        (create("arena", "two\nlines", false, ""), "one line"),
        (
            create("arena", "", false, r#"{"bots": 99}"#),
            "at most 15 bots",
        ),
        (
            bytes(&Enquiry::Find("000001".parse().unwrap())),
            "unknown room",
        ),
        (b"PRLQ\x01".to_vec(), "ends early"),
        (b"PRLQ\xff\xff\x00".to_vec(), "version"),
    ] {
        let answer = ask(&stand, Transport::WebSocket, enquiry).await;
        assert_says(&answer.unwrap_err(), cause);
    }
}
