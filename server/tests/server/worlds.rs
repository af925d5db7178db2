//! Worlds that go to a server as files, and come back.

use crate::stand::{
    ADA, BO, Guest, Process, Stand, TRANSPORTS, Wire, assert_says, eventually, in_time,
};
use parlor_catalogue::catalogue;
use parlor_protocol::{
    Enquiry, Exchange, Lane, Packet, RoomCard, ServerMessage, Transport, Turn, decode,
};
use parlor_server::Server;
use parlor_worlds::World;

const SAMPLE: &[u8] = include_bytes!("../../../shared/worlds/tests/worlds/format-1.world");

fn stand() -> Stand {
    Stand::with(|settings| Server::start(settings, catalogue()))
}

/// The sample, with the places of so many players that its file has many pieces.
fn large_world() -> World {
    let (mut world, _) = World::import(&catalogue(), "", SAMPLE).unwrap();
    let (_, place) = world
        .parts
        .iter()
        .find(|(key, _)| key.starts_with("player/"))
        .unwrap();
    let (place, mut random) = (place.clone(), parlor_play::Random::new(1));
    for _ in 0..12_000 {
        let key = format!("player/{:016x}{:016x}", random.bits(), random.bits());
        world.parts.insert(key, place.clone());
    }
    world
}

pub(crate) async fn hold(
    stand: &Stand,
    transport: Transport,
    mut exchange: Exchange,
) -> Result<Packet, String> {
    let mut link = Wire::open(&stand.link(), transport).await.link;
    let mut turn = Turn::Send(exchange.question.clone());
    loop {
        match turn {
            Turn::Send(packet) => link.outbox.send(packet),
            Turn::Answer(packet) if packet.lane == Lane::Bulk => return Ok(packet),
            Turn::Answer(packet) => match decode(&packet.bytes).unwrap() {
                ServerMessage::Farewell(farewell) => return Err(farewell.text),
                _ => return Ok(packet),
            },
        }
        let heard = in_time("the server's turn", link.inbox.next()).await;
        turn = exchange.hear(heard.unwrap()).unwrap();
    }
}

fn rooms(answer: Result<Packet, String>) -> Vec<RoomCard> {
    match decode(&answer.unwrap().bytes) {
        Ok(ServerMessage::Rooms { rooms, .. }) => rooms,
        other => panic!("{other:?}"),
    }
}

async fn listed(stand: &Stand) -> Vec<RoomCard> {
    rooms(hold(stand, Transport::Quic, (&Enquiry::Listed).into()).await)
}

#[tokio::test]
async fn a_file_becomes_a_listed_room_and_only_its_owner_gets_the_world_back() {
    let (stand, world) = (stand(), large_world());
    let file = world.pack().unwrap();
    assert!(file.len() > 10 * Exchange::PIECE_BYTES);
    for transport in TRANSPORTS {
        let room =
            rooms(hold(&stand, transport, Exchange::upload(file.clone(), true)).await).remove(0);
        assert_eq!([&room.game, &room.name], ["voxel", "Lawn"]);
        assert!(listed(&stand).await.contains(&room));
        let _owner = ADA.join(&stand.origin.link(room.code)).await;
        let download = async |guest: Guest| {
            let (code, game, key) = (room.code, room.game.clone(), guest.key());
            hold(
                &stand,
                transport,
                (&Enquiry::Download { code, game, key }).into(),
            )
            .await
        };
        let back = eventually("the owner is stored", async || download(ADA).await.ok()).await;
        let (back, survey) = World::import(&catalogue(), "", &back.bytes).unwrap();
        assert_eq!(survey.about, "creative, flat, seed 7, day 1, 1 edit");
        assert!(world.parts.keys().all(|key| back.parts.contains_key(key)));
        assert_says(&download(BO).await.unwrap_err(), "only the room's owner");
    }
}

#[tokio::test]
async fn a_file_that_is_cut_short_too_large_or_given_up_makes_no_room() {
    let stand = stand();
    let before = listed(&stand).await;
    let (size, listed_too) = (World::MAX_BYTES as u64 + 1, true);
    for (exchange, cause) in [
        (
            Exchange::upload(SAMPLE[..60].to_vec(), true),
            "it is cut short",
        ),
        (Exchange::upload(Vec::new(), true), "it is empty"),
        (
            (&Enquiry::Upload {
                size,
                listed: listed_too,
            })
                .into(),
            "over 64 MiB",
        ),
    ] {
        assert_says(
            &hold(&stand, Transport::WebSocket, exchange)
                .await
                .unwrap_err(),
            cause,
        );
    }
    let upload = || Exchange::upload(SAMPLE.to_vec(), false);
    let mut stalled = Vec::new();
    for _ in 0..2 {
        let mut wire = Wire::open(&stand.link(), Transport::WebSocket).await;
        wire.link.outbox.send(upload().question);
        wire.hear(|message| (message == ServerMessage::More).then_some(()))
            .await;
        stalled.push(wire);
    }
    for _ in 0..20 {
        let refusal = hold(&stand, Transport::Quic, upload()).await.unwrap_err();
        assert_says(&refusal, "try again");
    }
    drop(stalled);
    eventually("a turn is free", async || {
        hold(&stand, Transport::Quic, upload()).await.ok()
    })
    .await;
    assert_eq!(listed(&stand).await, before);
}

#[tokio::test]
async fn a_world_is_created_with_its_name_seed_mode_and_type() {
    let stand = stand();
    let options = br#"{"mode": "creative", "type": "castle"}"#.to_vec();
    let create = Enquiry::Create {
        game: "voxel".to_owned(),
        name: "Keep".to_owned(),
        listed: true,
        options: options.clone(),
        seed: Some(u64::MAX),
    };
    let room = rooms(hold(&stand, Transport::Quic, (&create).into()).await).remove(0);
    assert!(listed(&stand).await.contains(&room) && room.name == "Keep");
    let mut wire = Wire::open(&stand.origin.link(room.code), Transport::Quic).await;
    let (_, setup) = wire.join().await;
    assert_eq!((setup.seed, setup.options), (u64::MAX, options));
}

#[tokio::test]
async fn check_says_what_a_world_file_holds_or_what_is_wrong_with_it() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes, code, words) in [
        (
            "guests",
            SAMPLE,
            0,
            "the voxel world “Lawn”: creative, flat, seed 7, day 1, 1 edit.",
        ),
        ("a.WORLD", &SAMPLE[..60], 1, "it is cut short"),
        ("b.world", &[], 1, "it is empty"),
    ] {
        let file = folder.path().join(name);
        std::fs::write(&file, bytes).unwrap();
        let mut check = Process::start("check", |command| command.arg(&file));
        assert_eq!(check.exit_code().await, Some(code));
        assert_says(&(check.stdout() + &check.stderr()), words);
    }
}
