//! The sizes and counts that the manual states for a server: each is tried in full, and beyond.

use crate::stand::{ADA, Process, Stand, assert_says, load, save};
use crate::worlds::hold;
use parlor_protocol::{Enquiry, Transport};
use serde_json::json;

const HOLE: &str = "format 1\nname Patio\npar 2\nlane 0,-0.5 0,3\ntee 0,0\ncup 0,2\n";

/// Whether `check` finds a file sound, and what it says.
async fn check(name: &str, contents: &str) -> (bool, String) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(name);
    std::fs::write(&file, contents).unwrap();
    let mut check = Process::start("check", |command| command.arg(&file));
    let is_sound = check.exit_code().await == Some(0);
    (is_sound, check.stdout() + &check.stderr())
}

#[tokio::test]
async fn a_hosts_file_is_read_at_its_limit_and_refused_with_that_limit_beyond() {
    for (name, start, most, cause) in [
        ("parlor.toml", "port = 9000\n#", 1 << 20, "over 1 MiB"),
        ("guests.txt", "friend\n#", 4 << 20, "over 4 MiB"),
        ("a.hole", &format!("{HOLE}#"), 8 << 20, "over 8 MiB"),
    ] {
        for size in [most, most + 1, most * 4] {
            let text = start.to_owned() + &"x".repeat(size - start.len());
            let (is_sound, said) = check(name, &text).await;
            assert_eq!(is_sound, size == most, "{name} of {size}: {said}");
            assert!(is_sound || said.contains(cause), "{said}");
        }
    }
    let (_, said) = check("a.hole", &" ".repeat((64 << 20) + 1)).await;
    assert_says(&said, "over 64 MiB");
}

#[tokio::test]
async fn an_admin_token_has_from_16_to_128_characters() {
    for length in [15, 16, 128, 129, 100_000] {
        let text = format!("admin_token = \"{}\"", "x".repeat(length));
        let (is_sound, said) = check("parlor.toml", &text).await;
        assert_eq!(is_sound, (16..=128).contains(&length), "{said}");
        assert!(is_sound || said.contains("16 to 128"), "{said}");
    }
}

#[tokio::test]
async fn the_largest_wish_opens_a_room_and_the_longest_announcement_is_shown() {
    let stand = Stand::new();
    // Options count as they are sent on, with no spaces.
    let options = json!({"a": "x".repeat(8192 - r#"{"a":""}"#.len())});
    let name = "𝄞".repeat(64);
    let wish = json!({"game": "trial", "capacity": 256, "name": name, "options": options});
    let wish = wish.to_string();
    let body = " ".repeat(16_384 - wish.len()) + &wish;
    let reply = stand.origin.post_room(body).await;
    assert_eq!(reply.status, 200, "{}", reply.text());
    let link = stand.origin.link(reply.json()["code"].as_str().unwrap());
    let mut player = ADA.join(&link).await;

    let admin = stand.server.admin_link("");
    let token = admin.split_once("#token=").unwrap().1;
    let header = format!("Authorization: Bearer {token}\r\n");
    let text = "𝄞".repeat(200);
    let body = json!({"text": text}).to_string();
    let start = "POST /api/admin/announcements";
    (stand.origin.request(start, &header, body.as_bytes())).await;
    assert_says(&player.news().await, &text);
}

#[tokio::test]
async fn a_batch_of_64_mib_is_saved_and_a_larger_one_changes_nothing() {
    if crate::stand::skipped() {
        return;
    }
    let stand = Stand::new();
    let link = stand.origin.open_room(json!({"game": "trial"})).await;
    let (mut player, most) = (ADA.join(&link).await, (64 << 20) - 1);
    player.store(save(&[("a", Some(most))])).await;
    for size in [most + 1, most * 3] {
        let answer = player.store(save(&[("a", Some(size))])).await;
        assert_says(&answer, "at most 67108864 bytes");
    }
    assert_eq!(player.store(load("a")).await, format!("Some({most})"));
}

#[tokio::test]
async fn a_file_that_claims_to_be_endless_is_refused_before_any_of_it_is_sent() {
    let (stand, size, listed) = (Stand::new(), u64::MAX, true);
    for (enquiry, cause) in [
        (Enquiry::Avatar { size }, "over 48 MiB"),
        (Enquiry::Upload { size, listed }, "over 64 MiB"),
    ] {
        let answer = hold(&stand, Transport::WebSocket, (&enquiry).into()).await;
        assert_says(&answer.unwrap_err(), cause);
    }
}

#[tokio::test]
async fn two_hundred_courses_are_read_and_the_others_are_refused_with_that_cause() {
    let data = tempfile::tempdir().unwrap();
    let folder = data.path().join("courses");
    std::fs::create_dir(&folder).unwrap();
    for number in 1..=2000 {
        std::fs::write(folder.join(format!("c{number:04}.hole")), HOLE).unwrap();
    }
    let mut server = Process::start("--bind 127.0.0.1 --port 0 --data", |command| {
        command.arg(data.path())
    });
    let (origin, _) = server.invitation().await;
    let wish = |course: &str| json!({"game": "golf", "options": {"course": course}});
    origin.open_room(wish("c0200")).await;
    for course in ["c0201", "c2000"] {
        let reply = origin.post_room(wish(course)).await;
        assert_says(&reply.text(), "only 200 are read");
    }
}

#[tokio::test]
async fn a_server_keeps_10000_rooms_lists_200_that_sleep_and_refuses_one_more() {
    if crate::stand::skipped() {
        return;
    }
    let stand = Stand::new();
    let wish = json!({"game": "trial", "listed": true});
    // Each of the two games has a public room.
    for _ in 2..10_000 {
        stand.origin.open_room(wish.clone()).await;
    }
    let reply = stand.origin.post_room(wish).await;
    assert_eq!(reply.status, 503, "{}", reply.text());
    stand.origin.await_metric("parlor_rooms 2").await;
    let listed = stand.origin.get("/api/rooms").await.json();
    let rooms = listed.as_array().unwrap();
    assert!((200..=202).contains(&rooms.len()), "{}", rooms.len());
}
