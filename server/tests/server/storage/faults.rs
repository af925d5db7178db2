//! Storage that fails while the server runs: a full disk, and damage deep in a large file.

use super::{command, exists, load, open_room, save, serve_in, stand_in};
use crate::stand::{ADA, BO, assert_says, eventually};
use parlor_play::Seat;
use parlor_protocol::{Cause, Decree};
use serde_json::json;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Runs the calling test again with mounts of its own, and there gives it a disk of 4 MiB.
#[cfg(target_os = "linux")]
fn small_disk() -> Option<PathBuf> {
    if let Some(disk) = std::env::var_os("PARLOR_SMALL_DISK") {
        let mut mount = Command::new("mount");
        mount
            .args(["-t", "tmpfs", "-o", "size=4m", "small"])
            .arg(&disk);
        assert!(mount.status().unwrap().success());
        return Some(disk.into());
    }
    let (disk, test) = (tempfile::tempdir().unwrap(), std::thread::current());
    let output = Command::new("unshare")
        .args(["--map-root-user", "--mount"])
        .arg(std::env::current_exe().unwrap())
        .args(["--exact", test.name().unwrap(), "--nocapture"])
        .env("PARLOR_SMALL_DISK", disk.path())
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
    assert!(
        output.status.success() && said.contains("1 passed"),
        "{said}"
    );
    None
}

/// Fills the disk, until the file that it returns is deleted.
#[cfg(target_os = "linux")]
async fn fill(disk: &Path, rooms: &str) -> PathBuf {
    // A spare copy that is being made would give its space back later.
    let spare = disk.join("parlor.db.spare");
    let draft = disk.join("parlor.db.spare.part");
    let is_current = async || {
        let inventory = parlor_server::Database::inspect(&spare).ok()?;
        (inventory.to_string().contains(rooms) && !draft.exists()).then_some(())
    };
    eventually("the spare copy", is_current).await;
    let ballast = disk.join("ballast");
    let error = std::fs::write(&ballast, vec![1; 5 << 20]).unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::StorageFull);
    ballast
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn on_a_full_disk_a_save_fails_whole_and_play_goes_on() {
    let Some(disk) = small_disk() else { return };
    let stand = stand_in(&disk);
    let mut player = ADA
        .join(&stand.origin.open_room(json!({"game": "trial"})).await)
        .await;
    assert_eq!(
        player
            .store(save(&[("a", Some(10)), ("b", Some(20))]))
            .await,
        "Saved"
    );
    let too_much = save(&[("a", Some(11)), ("b", None), ("c", Some(5 << 20))]);
    assert_says(&player.store(too_much).await, "the server's disk is full");
    for (key, answer) in [("a", "Some(10)"), ("b", "Some(20)"), ("c", "None")] {
        assert_eq!(player.store(load(key)).await, answer);
    }
    assert_eq!(player.store(save(&[("a", Some(12))])).await, "Saved");
    player.plays_on().await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn what_a_game_saves_as_it_closes_on_a_full_disk_is_stored_once_there_is_space() {
    let Some(disk) = small_disk() else { return };
    let origin = &stand_in(&disk).origin;
    let link = origin.open_room(json!({"game": "trial"})).await;
    let mut player = ADA.join(&link).await;
    let ballast = fill(&disk, "players: 1").await;
    // A small change may still fit the log's last page.
    let mut count = 0;
    while player.store(save(&[(&count.to_string(), Some(0))])).await == "Saved" {
        count += 1;
    }
    let parting_save_after_leaving = async |player: crate::stand::Player, rooms: u8| {
        player.with(Seat::leave);
        origin.await_players(&link, 0).await;
        origin.await_metric(&format!("parlor_rooms {rooms}")).await;
        let mut next = BO.join(&link).await;
        assert_eq!(
            next.store(load(&ADA.key().id().to_string())).await,
            "Some(0)"
        );
        next
    };
    let player = parting_save_after_leaving(player, 3).await;
    std::fs::remove_file(ballast).unwrap();
    parting_save_after_leaving(player, 2).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_is_reported_to_all_concerned_and_a_ban_is_saved_once_there_is_space() {
    let Some(disk) = small_disk() else { return };
    let (process, origin) = serve_in(&disk).await;
    let code = open_room(&origin, json!({"game": "lobby"})).await;
    let link = origin.link(&code);
    let (mut owner, pest) = (ADA.join(&link).await, BO.join(&link).await);
    let ballast = fill(&disk, "players: 2").await;

    let refused = async || {
        Some(origin.post_room(json!({"game": "lobby"})).await).filter(|reply| reply.status != 200)
    };
    let reply = eventually("a room that does not fit", refused).await;
    assert_eq!(reply.status, 507);
    assert_says(&reply.text(), "disk is full");
    // A smaller change may still fit the log's last page.
    for locked in [true, false, true, false] {
        owner.decree(Decree::Lock(locked), "locked").await;
    }
    let warning = "Bo is banned, but that is not saved yet: the server's disk is full.";
    owner.decree(Decree::Ban(pest.id()), warning).await;
    owner
        .decree(Decree::NewCode, "the code stays as it is")
        .await;
    assert_eq!(BO.refusal(&link).await, Some(Cause::Banned));
    assert_says(&process.stderr(), "parlor.db: the server's disk is full");
    let backup = disk.join("backup.db");
    assert_says(
        &command(&disk, "backup", &backup).await.unwrap_err(),
        "disk is full",
    );
    assert!(!backup.exists());

    owner.with(Seat::leave);
    origin.await_players(&link, 0).await;
    std::fs::remove_file(ballast).unwrap();
    let games = origin
        .get("/api/games")
        .await
        .json()
        .as_array()
        .unwrap()
        .len();
    origin.await_metric(&format!("parlor_rooms {games}")).await;
    assert_says(&process.stderr(), "can be written again");
    drop(process);
    let (_process, origin) = serve_in(&disk).await;
    assert_eq!(BO.refusal(&origin.link(&code)).await, Some(Cause::Banned));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_limit_on_file_size_fails_a_write_and_does_not_end_the_server() {
    let data = tempfile::tempdir().unwrap();
    let (process, origin) = serve_in(data.path()).await;
    let code = open_room(&origin, json!({"game": "lobby"})).await;
    process.limit_file_size(8192);
    assert_eq!(origin.post_room(json!({"game": "lobby"})).await.status, 507);
    assert_says(&process.stderr(), "parlor.db: the server's storage failed");
    ADA.join(&origin.link(code)).await.plays_on().await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_server_whose_last_saves_never_go_through_says_so_and_still_stops() {
    use sqlx::{Connection, Executor, SqliteConnection};
    if !crate::stand::is_full_run() {
        return;
    }
    let data = tempfile::tempdir().unwrap();
    let (mut process, origin) = serve_in(data.path()).await;
    let mut players = Vec::new();
    for _ in 0..30 {
        let code = open_room(
            &origin,
            json!({"game": "voxel", "options": {"type": "flat"}}),
        )
        .await;
        players.push(ADA.join(&origin.link(code)).await);
    }
    let url = format!("sqlite:{}", data.path().join("parlor.db").display());
    let mut other = SqliteConnection::connect(&url).await.unwrap();
    other.execute("BEGIN IMMEDIATE").await.unwrap();
    process.signal("TERM");
    assert_eq!(process.exit_code().await, Some(0));
    assert_says(&process.stderr(), "stopping before the last saves of");
    assert_says(&process.stderr(), "before the database has finished");
    for player in players {
        assert_eq!(player.farewell().await.cause, Cause::Shutdown);
    }
}

#[tokio::test]
async fn damage_deep_in_a_large_database_stops_all_writing_until_a_restart_takes_the_spare() {
    let data = tempfile::tempdir().unwrap();
    let stand = stand_in(data.path());
    let code = open_room(&stand.origin, json!({"game": "trial"})).await;
    let mut player = ADA.join(&stand.origin.link(&code)).await;
    assert_eq!(
        player.store(save(&[("world", Some(9 << 20))])).await,
        "Saved"
    );
    stand.server.stop().await;
    let file = data.path().join("parlor.db");
    command(data.path(), "backup", &data.path().join("copy"))
        .await
        .unwrap();
    std::fs::rename(
        data.path().join("copy"),
        data.path().join("parlor.db.spare"),
    )
    .unwrap();
    let mut bytes = std::fs::read(&file).unwrap();
    bytes[4 << 20..5 << 20].fill(0xa5);
    std::fs::write(&file, &bytes).unwrap();

    let (mut process, origin) = serve_in(data.path()).await;
    let is_told = async || {
        process
            .stderr()
            .contains("nothing more is written")
            .then_some(())
    };
    eventually("the host is told", is_told).await;
    let reply = origin.post_room(json!({"game": "lobby"})).await;
    assert_says(&reply.text(), "database is damaged");
    BO.join(&format!("http://{}", origin.address))
        .await
        .plays_on()
        .await;
    process.stop().await;
    assert!(
        std::fs::read(&file).unwrap() == bytes,
        "the file was changed"
    );

    let stand = stand_in(data.path());
    assert!(exists(&stand.origin, &code).await);
    let mut player = ADA.join(&stand.origin.link(&code)).await;
    assert_eq!(
        player.store(load("world")).await,
        format!("Some({})", 9 << 20)
    );
}
