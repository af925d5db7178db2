//! The sizes and counts that the manual states for a server: each is tried in full, and beyond.

use crate::stand::{
    ADA, Order, Player, Process, SHARED, Stand, TRANSPORTS, Wire, assert_says, in_time, load,
    pattern, save,
};
use crate::worlds::hold;
use parlor_play::{Regions, Seat};
use parlor_protocol::{Enquiry, Exchange, Lane, ServerMessage, Transport};
use serde_json::json;
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

const HOLE: &str = "format 1\nname Patio\npar 2\nlane 0,-0.5 0,3\ntee 0,0\ncup 0,2\n";
const MODEL: &str = include_str!("../../../vr-tests/samples/course-1.gltf");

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
        ("a.gltf", MODEL, 64 << 20, "over 64 MiB"),
    ] {
        for size in [most, most + 1, most * 4] {
            let text = start.to_owned() + &" ".repeat(size - start.len());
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
async fn a_numbered_setting_is_taken_at_each_end_of_its_range_and_refused_with_that_range_beyond() {
    for (key, least, most) in [("lease", 2u64, 600), ("max_rooms", 1, 500_000)] {
        for value in [least - 1, least, most, most + 1, most << 32] {
            let (is_sound, said) = check("parlor.toml", &format!("{key} = {value}")).await;
            assert_eq!(is_sound, (least..=most).contains(&value), "{said}");
            assert!(
                is_sound || said.contains(&format!("{least} to {most}")),
                "{said}"
            );
        }
    }
}

#[tokio::test]
async fn a_handshake_a_head_or_a_body_that_stalls_has_its_connection_closed() {
    if !crate::stand::is_full_run() {
        return;
    }
    let stand = Stand::new();
    let body = "POST /api/rooms HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{";
    let stalls = [
        ("", ""),
        ("\x16\x03\x01", ""),
        ("GET / HTTP/1.1\r\nHo", ""),
        (body, "the body came too slowly"),
    ];
    let stall = async |(start, cause): (&str, &str)| {
        let mut stream = TcpStream::connect(stand.origin.address).await.unwrap();
        stream.write_all(start.as_bytes()).await.unwrap();
        let mut said = Vec::new();
        in_time("the end", stream.read_to_end(&mut said))
            .await
            .unwrap();
        assert!(!said.starts_with(b"HTTP/1.1 200"));
        assert_says(&String::from_utf8_lossy(&said), cause);
    };
    futures_util::future::join_all(stalls.map(stall)).await;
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
    if !crate::stand::is_full_run() {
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
async fn saves_of_129_mib_wait_for_the_disk_and_the_next_is_told_that_it_cannot_keep_up() {
    if !crate::stand::is_full_run() {
        return;
    }
    let stand = Stand::new();
    let link = stand.origin.open_room(json!({"game": "trial"})).await;
    let mut player = ADA.join(&link).await;
    // Each order that waits counts as 256 bytes more.
    for (last, answer) in [
        (vec![(1 << 20) - 4096], "Saved"),
        (vec![1 << 20], "cannot keep up"),
        (vec![64 << 20; 8], "cannot keep up"),
    ] {
        let sizes = [vec![64 << 20; 2], last].concat();
        assert_says(&player.store(Order::SaveEach(sizes)).await, answer);
        // It is answered after all that came before.
        player.store(load("nothing")).await;
    }
}

#[tokio::test]
async fn a_region_of_16_mib_comes_down_every_transport_and_a_larger_one_is_refused_to_its_game() {
    if !crate::stand::is_full_run() {
        return;
    }
    let (stand, most) = (Stand::new(), Regions::MAX_BYTES as u32);
    assert!((16 << 20) - most <= 64);
    let expected = pattern(most);
    for transport in TRANSPORTS {
        let link = stand.origin.open_room(json!({"game": "trial"})).await;
        let mut player = Player::join(&link, transport).await;
        for size in [most + 1, most * 4] {
            let answer = player.store(Order::Share(size)).await;
            assert_says(&answer, &format!("{size} bytes, and the limit is {most}"));
        }
        player.with(|seat| seat.command(&Order::Share(most)).unwrap());
        let arrived = |seat: &mut Seat| seat.regions().get(SHARED).unwrap().1 == expected;
        player.until("the region", arrived).await;
        player.plays_on().await;
    }
}

#[tokio::test]
async fn an_upload_that_stops_or_comes_at_half_the_least_speed_is_ended_with_that_cause() {
    if !crate::stand::is_full_run() {
        return;
    }
    let stand = Stand::new();
    let upload = async |seconds_a_piece: u64| {
        let mut wire = Wire::open(&stand.link(), Transport::WebSocket).await;
        let (size, listed) = (64 << 20, false);
        let question = Exchange::from(&Enquiry::Upload { size, listed }).question;
        wire.link.outbox.send(question);
        wire.hear(|message| (message == ServerMessage::More).then_some(()))
            .await;
        let mut pace = tokio::time::interval(Duration::from_secs(seconds_a_piece));
        loop {
            tokio::select! {
                farewell = wire.farewell() => break farewell.text,
                _ = pace.tick() => wire.send(Lane::Ordered, [0; Exchange::PIECE_BYTES]),
            }
        }
    };
    let both = async { tokio::join!(upload(1), upload(1000)) };
    for text in <[String; 2]>::from(in_time("both to end", both).await) {
        assert_says(&text, "stopped on its way, or came at under 256 kbit/s");
    }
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
    if !crate::stand::is_full_run() {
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
    assert_eq!(listed.as_array().unwrap().len(), 2 + 200);
}
