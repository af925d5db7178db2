//! Sittings that a server writes down.

use crate::stand::{Player, Stand, TRANSPORTS, assert_says, catalogue};
use parlor_play::Playback;
use parlor_server::{Server, Settings};
use tempfile::TempDir;

#[tokio::test]
async fn a_sitting_on_every_transport_is_recorded_up_to_the_servers_stop_and_replays() {
    let folder = TempDir::new().unwrap();
    let record = Some(folder.path().join("new"));
    let stand = Stand::with(|settings| Server::start(Settings { record, ..settings }, catalogue()));
    let mut players = Vec::new();
    for transport in TRANSPORTS {
        let mut player = Player::join(&stand.link(), transport).await;
        player
            .until("a second of play", |seat| seat.tally().snapshots > 30)
            .await;
        players.push(player);
    }
    stand.server.stop().await;

    let files: Vec<_> = std::fs::read_dir(folder.path().join("new"))
        .unwrap()
        .flatten()
        .collect();
    assert_eq!(files.len(), 1);
    let (mut playback, mut room) =
        Playback::open(catalogue(), std::fs::read(files[0].path()).unwrap()).unwrap();
    while playback.outcome().is_none() {
        playback.tick(&mut room);
    }
    assert_says(
        playback.outcome().unwrap().as_ref().unwrap(),
        "with the recorded state hash",
    );
    assert_eq!(room.summary().players, 3);
}

#[tokio::test]
async fn a_folder_that_cannot_be_made_is_named_at_the_start_and_one_that_goes_stops_no_game() {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("file"), "").unwrap();
    let stand = Stand::with(|settings| {
        let record = Some(folder.path().join("file"));
        let refusal = Server::start(
            Settings {
                record,
                ..settings.clone()
            },
            catalogue(),
        )
        .err()
        .unwrap();
        assert_says(
            &refusal.to_string(),
            "cannot make the folder for recordings",
        );
        let record = Some(folder.path().join("gone"));
        Server::start(Settings { record, ..settings }, catalogue())
    });
    std::fs::remove_dir(folder.path().join("gone")).unwrap();
    let mut player = Player::join(&stand.link(), TRANSPORTS[0]).await;
    player
        .until("two seconds of play", |seat| seat.tally().snapshots > 60)
        .await;
}
