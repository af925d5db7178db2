//! `parlor-server bots`, run as a host's script runs it.

use crate::stand::{Player, Process, Stand, TRANSPORTS, assert_says};
use glam::{Quat, Vec3};
use parlor_bots::{Crowd, Motion, Plan};
use parlor_play::Seat;
use parlor_protocol::{Tracking, Transport};
use parlor_space::Pose;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;

async fn totals(bots: &mut Process, exit_code: i32) -> Value {
    assert_eq!(bots.exit_code().await, Some(exit_code), "{}", bots.stderr());
    serde_json::from_str(bots.stdout().lines().last().unwrap()).unwrap()
}

#[tokio::test]
async fn bots_play_over_each_transport_report_their_totals_and_leave() {
    let stand = Stand::new();
    let link = stand.link();
    for transport in TRANSPORTS.map(Transport::name) {
        let flags = format!("bots {link} --count 3 --seconds 1.5 --transport {transport}");
        // These are the server's, and no business of the bots.
        let mut bots = Process::start(&flags, |command| command.env("PORT", "1").env("SEED", "x"));
        let totals = totals(&mut bots, 0).await;
        assert_eq!([&totals["joined"], &totals["dropped"]], [3, 0], "{totals}");
        assert_eq!(totals["transports"], json!({transport: 3}));
        for count in ["snapshots", "bytes_down", "bytes_up", "pose_hz"] {
            assert!(totals[count].as_f64().unwrap() > 0.0, "{totals}");
        }
        stand.origin.await_players(&link, 0).await;
    }
}

#[tokio::test]
async fn bots_that_cannot_join_say_why() {
    let origin = &Stand::new().origin;
    let link = origin.link("000001");
    let mut bots = Process::run(&format!("bots {link} --count 2"));
    assert_eq!(totals(&mut bots, 1).await["joined"], 0);
    assert_says(&bots.stderr(), "2 of 2 bots: unknown room 000001");

    let wish = json!({"game": "arena", "capacity": 1});
    let link = origin.open_room(wish).await;
    let _occupant = Player::join(&link, Transport::Quic).await;
    let mut bots = Process::run(&format!("bots {link} --count 2"));
    assert_eq!(totals(&mut bots, 1).await["refused"], 2);
    assert_says(&bots.stderr(), "is full");
}

#[tokio::test]
async fn bots_whose_server_stops_count_as_dropped() {
    let stand = Stand::new();
    let mut bots = Process::run(&format!("bots {} --count 2 --seconds 600", stand.link()));
    stand.origin.await_players(&stand.link(), 2).await;
    stand.server.stop().await;
    let totals = totals(&mut bots, 0).await;
    assert_eq!([&totals["joined"], &totals["dropped"]], [2, 2], "{totals}");
    assert_says(&bots.stderr(), "the server is shutting down");
}

/// Two seconds in which the head rises from 1.5 m to 1.7 m, and the hands stay at 1 m and 1.25 m.
fn recording() -> String {
    let mut text = "t_ms".to_owned();
    for part in ["head", "left", "right"] {
        for number in ["x", "y", "z", "qx", "qy", "qz", "qw"] {
            text += &format!(",{part}_{number}");
        }
    }
    for row in 0..=20 {
        let (time, head) = (row * 100, 1.5 + f64::from(row) / 100.0);
        text += &format!("\n{time},0,{head},0,0,0,0,1,-0.3,1,0,0,0,0,1,0.3,1.25,0,0,0,0,1");
    }
    text + "\n"
}

fn replay(link: &str, text: &str, seconds: u32) -> (Process, tempfile::NamedTempFile) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let flags = format!("bots {link} --count 2 --seconds {seconds} --motion");
    (Process::start(&flags, |bots| bots.arg(file.path())), file)
}

/// The height of each head that a seat sees, once it is sure that the hands are the recording's.
fn heads(seat: &Seat) -> Vec<f32> {
    let all = seat.world().unwrap().all::<Tracking>();
    let whole = all.filter_map(|(_, seen)| Some([seen.head?, seen.left?, seen.right?]));
    let heights = whole.map(|[head, left, right]| {
        assert_eq!([left.position.y, right.position.y], [1.0, 1.25]);
        assert!((1.49..1.71).contains(&head.position.y));
        head.position.y
    });
    heights.collect()
}

#[tokio::test]
async fn bots_stand_apart_and_replay_a_recording_however_it_was_saved() {
    let origin = &Stand::new().origin;
    let clean = recording();
    let resaved = format!("\u{feff}{}", clean.to_uppercase().replace('\n', "\r\n\r\n"));
    for text in [clean, resaved] {
        let wish = json!({"game": "arena", "seed": 1, "options": {"bots": 0}});
        let link = origin.open_room(wish).await;
        let mut watcher = Player::join(&link, Transport::Quic).await;
        let _bots = replay(&link, &text, 600);
        let apart = |seat: &mut Seat| matches!(heads(seat)[..], [one, other] if one != other);
        watcher.until("two heads out of step", apart).await;
        let first = watcher.with(|seat| heads(seat));
        watcher.until("movement", |seat| heads(seat) != first).await;

        let [_, (_, one), (_, other)] = watcher.with(|seat| seat.rigs())[..] else {
            panic!("there are not three players");
        };
        assert!(one.origin.minus(other.origin).length() > 1.0);
        assert_ne!(one.yaw, other.yaw);
    }
}

#[tokio::test]
async fn bots_that_replay_hear_of_each_other() {
    let origin = &Stand::new().origin;
    let wish = json!({"game": "arena", "options": {"bots": 0}});
    let (mut bots, _file) = replay(&origin.open_room(wish).await, &recording(), 3);
    let totals = totals(&mut bots, 0).await;
    assert_eq!([&totals["joined"], &totals["dropped"]], [2, 0], "{totals}");
    assert!(totals["pose_hz"].as_f64().unwrap() > 0.0, "{totals}");
}

#[tokio::test]
async fn a_wrong_flag_or_recording_is_refused_with_its_cause() {
    let link = Stand::new().link();
    for (flags, cause) in [
        ("--count 0", "--count"),
        ("--count 4097", "1..=4096"),
        ("--count 4000000", "1..=4096"),
        ("--seconds NaN", "from 0.1 to"),
        ("--seconds 604801", "to 604800"),
        ("--seconds 1e30", "to 604800"),
        ("--transport pigeon", "quic, webtransport or websocket"),
        (
            "--count 4096 --seconds 604800 --motion missing.csv",
            "cannot use missing.csv",
        ),
    ] {
        let mut bots = Process::run(&format!("bots {link} {flags}"));
        assert!(matches!(bots.exit_code().await, Some(1 | 2)));
        assert_says(&bots.stderr(), cause);
    }
    let faulty = recording().replace("\n200,0,", "\n\n\n200,oops,");
    let (mut bots, _file) = replay(&link, &faulty, 1);
    assert_eq!(bots.exit_code().await, Some(1));
    assert_says(&bots.stderr(), r#"line 6: head_x is "oops""#);
}

#[test]
fn a_recording_of_128_mib_is_read_and_a_larger_one_is_refused() {
    if !crate::stand::is_full_run() {
        return;
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, recording()).unwrap();
    let plain = Motion::read(file.path()).unwrap();
    // It ends in a comment, which takes up the rest.
    std::fs::write(&file, recording() + "\n#").unwrap();
    file.as_file().set_len(128 << 20).unwrap();
    assert_eq!(Motion::read(file.path()).unwrap(), plain);
    for size in [(128 << 20) + 1, 4 << 30] {
        file.as_file().set_len(size).unwrap();
        let refusal = Motion::read(file.path()).unwrap_err();
        assert_says(&refusal.to_string(), "over 128 MiB");
    }
}

#[tokio::test]
async fn a_crowd_that_only_skims_is_seen_to_move_while_the_cores_sleep_between_ticks() {
    const IN_EACH_ROOM: usize = 13;
    let origin = &Stand::new().origin;
    let at = |height: f32| [Pose::new(Vec3::Y * height, Quat::IDENTITY); 3];
    let motion = Arc::new(Motion::sampled(1.0, [at(1.0), at(2.0)].into_iter()));
    let (mut crowd, mut links) = (Crowd::default(), Vec::new());
    for _ in 0..2 {
        let wish = json!({"game": "arena", "options": {"bots": 0}});
        let link = origin.open_room(wish).await;
        let plan = Plan {
            address: link.parse().unwrap(),
            transport: None,
            motion: Some(Arc::clone(&motion)),
            key: None,
            skims: true,
            stay: Duration::MAX,
            witness: None,
        };
        (0..IN_EACH_ROOM).for_each(|_| crowd.add(plan.clone()));
        links.push(link);
    }
    let tracked = |seat: &mut Seat| -> Vec<_> {
        let all = seat.world().unwrap().all::<Tracking>();
        all.filter_map(|(_, seen)| seen.head).collect()
    };
    for (link, transport) in links.iter().zip([Transport::Quic, Transport::WebSocket]) {
        let mut player = Player::join(link, transport).await;
        // For longer than the handshakes keep the cores awake.
        let settled =
            |seat: &mut Seat| seat.tally().snapshots > 45 && tracked(seat).len() == IN_EACH_ROOM;
        player.until("every head", settled).await;
        let first = player.with(tracked);
        let moved = |seat: &mut Seat| {
            tracked(seat)
                .iter()
                .zip(&first)
                .all(|(now, then)| now != then)
        };
        player.until("every head to move", moved).await;
        player.plays_on().await;
    }
    for bot in crowd.outcomes() {
        assert!(bot.trouble.is_none() && bot.tally.snapshots > 0, "{bot:?}");
    }
    let metrics = origin.get("/metrics").await.text();
    assert_says(&metrics, "\nparlor_late_ticks_total ");
    assert!(!metrics.contains("\nparlor_ticks_total 0\n"), "{metrics}");
}
