//! Databases as a server may find them: of each format, newer, foreign, damaged or empty.

use super::{command, exists, open_room, run_in, serve_in, stand_in, until_famous};
use crate::stand::{ADA, BO, CY, DI, Guest, Origin, assert_says, eventually};
use parlor_protocol::Cause;
use serde_json::json;
use std::fs::{read, write};
use std::path::{Path, PathBuf};

/// The room in every sample.
const SAMPLE_ROOM: &str = "714801";
const PAGE: usize = 4096;

pub(crate) fn sample(format: u32) -> PathBuf {
    let name = format!("tests/samples/format-{format}.db");
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// The ways in which files get damaged.
fn mishaps(sound: &[u8]) -> [Vec<u8>; 4] {
    let mut scribbled = sound.to_vec();
    scribbled[PAGE..PAGE * 2].fill(0xa5);
    [
        Vec::new(),
        sound[..sound.len() / 2].to_vec(),
        vec![0; sound.len()],
        scribbled,
    ]
}

/// What a server says as it refuses to start on these bytes, which it leaves as they are.
async fn refusal(bytes: &[u8]) -> String {
    let data = tempfile::tempdir().unwrap();
    let file = data.path().join("parlor.db");
    write(&file, bytes).unwrap();
    let mut process = run_in(data.path(), "--port 0");
    assert_eq!(process.exit_code().await, Some(1));
    assert_says(&process.stderr(), "parlor.db");
    for words in ["check", "restore"] {
        let other = data.path().join("other");
        assert!(command(&other, words, &file).await.is_err() && !other.exists());
    }
    assert!(read(&file).unwrap() == bytes, "the file was changed");
    process.stderr()
}

#[tokio::test]
async fn the_sample_of_each_format_up_to_the_present_one_still_plays() {
    let new = tempfile::tempdir().unwrap();
    stand_in(new.path()).server.stop().await;
    let header = read(new.path().join("parlor.db")).unwrap();
    let present = u32::from_be_bytes(header[60..64].try_into().unwrap());
    assert!(present >= 1);
    for format in 1..=present {
        let data = tempfile::tempdir().unwrap();
        std::fs::copy(sample(format), data.path().join("parlor.db")).unwrap();
        let (_process, origin) = serve_in(data.path()).await;
        plays_the_sample(&origin).await;
    }
}

pub(crate) async fn plays_the_sample(origin: &Origin) {
    let room = origin
        .get(&format!("/api/rooms/{SAMPLE_ROOM}"))
        .await
        .json();
    assert_eq!(
        json!([room["name"], room["game"], room["capacity"], room["listed"]]),
        json!(["Friday's “blobs”", "blobs", 5, true])
    );
    let link = origin.link(SAMPLE_ROOM);
    let mut owner = ADA.join(&link).await;
    until_famous(&mut owner, "Ada").await;
    assert!(owner.is_owner());
    let muted = BO.join(&link).await;
    let id = muted.id();
    assert!(muted.with(|seat| seat.members()[&id].muted));
    assert_eq!(CY.refusal(&link).await, Some(Cause::Banned));
    assert_eq!(DI.refusal(&link).await, Some(Cause::PasswordNeeded));
    assert!(DI.knock(&link, Some("owl")).await.is_ok());
    let front = format!("http://{}", origin.address);
    assert_eq!(Guest("Ed").refusal(&front).await, Some(Cause::Banned));
}

#[tokio::test]
async fn a_newer_database_and_another_programs_are_refused_and_left_alone() {
    for (at, cause) in [
        (60, "a newer Parlor wrote it in format 99"),
        (68, "not one of Parlor's"),
    ] {
        let mut bytes = read(sample(1)).unwrap();
        bytes[at..at + 4].copy_from_slice(&99u32.to_be_bytes());
        assert_says(&refusal(&bytes).await, cause);
    }
}

#[tokio::test]
async fn a_damaged_or_empty_database_with_no_spare_is_refused_and_left_alone() {
    for bytes in mishaps(&read(sample(1)).unwrap()) {
        let said = refusal(&bytes).await;
        assert_says(&said, "it is damaged");
        assert_says(&said, "parlor-server restore");
    }
}

#[tokio::test]
async fn an_index_that_differs_from_its_table_counts_as_damage() {
    let mut bytes = read(sample(1)).unwrap();
    let code = bytes.windows(6).position(|at| at == SAMPLE_ROOM.as_bytes());
    bytes[code.unwrap() + 5] = b'2';
    assert_says(&refusal(&bytes).await, "it is damaged");
}

#[tokio::test]
async fn a_damaged_empty_or_missing_database_gives_way_to_the_last_good_state_and_is_kept() {
    let data = tempfile::tempdir().unwrap();
    let file = data.path().join("parlor.db");
    std::fs::copy(sample(1), &file).unwrap();
    let (process, _) = serve_in(data.path()).await;
    let spare = data.path().join("parlor.db.spare");
    eventually("a spare copy", async || spare.exists().then_some(())).await;
    drop(process);

    for (bytes, count) in mishaps(&read(&file).unwrap()).into_iter().zip(1..) {
        // The log of a killed server could make a damaged page good.
        write(data.path().join("parlor.db-wal"), "").unwrap();
        write(&file, &bytes).unwrap();
        let (process, origin) = serve_in(data.path()).await;
        assert!(exists(&origin, SAMPLE_ROOM).await);
        let name = format!("parlor.db.damaged-{count}");
        assert_says(&process.stderr(), "going on from the spare copy");
        assert_says(&process.stderr(), &name);
        assert!(read(data.path().join(name)).unwrap() == bytes);
    }
    std::fs::remove_file(&file).unwrap();
    let (process, origin) = serve_in(data.path()).await;
    assert!(exists(&origin, SAMPLE_ROOM).await);
    assert_says(&process.stderr(), "it is missing");
}

#[tokio::test]
async fn the_spare_follows_what_is_saved_and_a_draft_left_by_a_kill_is_no_obstacle() {
    // The pause between copies is a hundred times as long as a copy, so a busy disk is avoided.
    let data = tempfile::tempdir_in("/dev/shm")
        .or_else(|_| tempfile::tempdir())
        .unwrap();
    for draft in ["parlor.db.part", "parlor.db.spare.part"] {
        write(data.path().join(draft), "half a file").unwrap();
    }
    let stand = stand_in(data.path());
    let spare = data.path().join("parlor.db.spare");
    eventually("a spare copy", async || spare.exists().then_some(())).await;
    let code = open_room(&stand.origin, json!({"game": "trial"})).await;
    let has_room = async || {
        let inventory = parlor_server::Database::inspect(&spare).unwrap();
        inventory.to_string().contains("rooms: 3").then_some(())
    };
    eventually("the room in the spare", has_room).await;
    stand.server.stop().await;
    write(data.path().join("parlor.db"), "").unwrap();
    assert!(exists(&stand_in(data.path()).origin, &code).await);
}
