//! A client that breaks the protocol is told how, while a bystander in its room plays on.

use crate::stand::{Player, Stand, TRANSPORTS, Wire, assert_says, greeting, in_time, is_full_run};
use futures_util::{SinkExt, StreamExt};
use glam::{Quat, Vec2, Vec3};
use parlor_protocol::{
    Cause, ClientMessage, Destination, Epoch, Farewell, Inputs, Intent, Lane, ServerMessage,
    Tracking, Transport, Up, Voice, decode, encode,
};
use parlor_space::Pose;
use serde_json::json;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

/// A server whose public room holds a bystander.
async fn party() -> (Stand, Player) {
    let stand = Stand::new();
    let bystander = Player::join(&stand.link(), Transport::Quic).await;
    (stand, bystander)
}

#[track_caller]
fn assert_told(farewell: &Farewell, cause: Cause, text: &str) {
    assert_says(&farewell.text, text);
    assert_eq!(farewell.cause, cause);
}

/// Sends each case's bytes on each transport, from a new client that has taken a seat or has not.
async fn refuses(seated: bool, cases: &[(Lane, Vec<u8>, Cause, &str)]) {
    let (stand, mut bystander) = party().await;
    for transport in TRANSPORTS {
        for (lane, bytes, cause, text) in cases {
            let mut wire = Wire::open(&stand.link(), transport).await;
            if seated {
                wire.join().await;
            }
            wire.send(*lane, bytes.clone());
            assert_told(&wire.farewell().await, *cause, text);
        }
        bystander.plays_on().await;
    }
    stand.origin.await_players(&stand.link(), 1).await;
}

fn hello() -> Vec<u8> {
    greeting(Destination::Public(None))
}

fn fault(lane: Lane, bytes: impl Into<Vec<u8>>, text: &str) -> (Lane, Vec<u8>, Cause, &str) {
    (lane, bytes.into(), Cause::Fault, text)
}

#[tokio::test]
async fn a_malformed_message_is_told_its_cause() {
    let cut = fault(Lane::Ordered, &hello()[..7], "it ends early");
    refuses(false, &[cut]).await;
    let cases = [
        fault(Lane::Ordered, [], "malformed message: it ends early"),
        fault(Lane::Ordered, [99], "malformed message: a field"),
        fault(Lane::Ordered, [0, 0], "bytes follow its end"),
        fault(Lane::Latest, [0, 1, 2], "malformed message: it ends early"),
        fault(Lane::Latest, [99], "unknown kind of datagram"),
        fault(Lane::Latest, [99; 1100], "unknown kind of datagram"),
    ];
    refuses(true, &cases).await;
}

#[tokio::test]
async fn an_oversized_message_is_told_its_size_and_the_limit() {
    let cases = [
        fault(
            Lane::Ordered,
            [0; 16_385],
            "16385 bytes, and the limit is 16384",
        ),
        fault(Lane::Ordered, vec![0; 200_000], "message: 200000 bytes"),
        fault(Lane::Latest, [0; 1101], "1101 bytes, and the limit is 1100"),
    ];
    refuses(false, &cases[..2]).await;
    refuses(true, &cases).await;
}

#[tokio::test]
async fn a_message_out_of_order_is_told_its_cause() {
    let leave = encode(&ClientMessage::Leave);
    let early = fault(Lane::Ordered, leave, "the greeting must come first");
    refuses(false, &[early]).await;
    let cases = [
        fault(Lane::Ordered, hello(), "out of order: a second greeting"),
        fault(Lane::Bulk, [0; 5000], "no upload was asked for"),
        fault(Lane::Bulk, [], "no upload was asked for"),
    ];
    refuses(true, &cases).await;
}

#[tokio::test]
async fn a_wrong_version_is_told_whatever_follows_it() {
    let text = "the client speaks protocol 999 and the server speaks";
    let future = b"PRLR\xe7\x03 a greeting of another shape".to_vec();
    refuses(false, &[(Lane::Ordered, future, Cause::Version, text)]).await;
}

#[tokio::test]
async fn an_unknown_room_or_game_is_named() {
    let room = greeting(Destination::Room("000001".parse().unwrap()));
    let game = greeting(Destination::Public(Some("chess".into())));
    let cases = [
        (Lane::Ordered, room, Cause::Unknown, "unknown room 000001"),
        (
            Lane::Ordered,
            game,
            Cause::Unknown,
            "unknown game \"chess\"",
        ),
    ];
    refuses(false, &cases).await;
}

#[tokio::test]
async fn a_full_room_says_so() {
    let stand = Stand::new();
    let wish = json!({"game": "arena", "capacity": 1});
    let link = stand.origin.open_room(wish).await;
    let mut bystander = Player::join(&link, Transport::WebSocket).await;
    for transport in TRANSPORTS {
        let mut wire = Wire::open(&link, transport).await;
        wire.greet();
        assert_told(&wire.farewell().await, Cause::Full, "is full");
    }
    bystander.plays_on().await;
}

#[tokio::test]
async fn a_flood_on_either_lane_is_told_its_cause() {
    let (stand, mut bystander) = party().await;
    // One of these is passed over, as a straggler from an earlier stage.
    let stray = encode(&ClientMessage::Command {
        epoch: Epoch(0),
        before: 0,
        body: Vec::new(),
    });
    let floods = [(Lane::Ordered, stray), (Lane::Latest, Up::Ping(1).encode())];
    for transport in TRANSPORTS {
        for (lane, bytes) in &floods {
            let mut wire = Wire::open(&stand.link(), transport).await;
            wire.join().await;
            let farewell = in_time("a farewell", async {
                loop {
                    (0..30).for_each(|_| wire.send(*lane, bytes.clone()));
                    tokio::select! {
                        biased;
                        farewell = wire.farewell() => return farewell,
                        () = tokio::task::yield_now() => {}
                    }
                }
            });
            assert_told(&farewell.await, Cause::Fault, "flood: over 300 messages");
        }
        bystander.plays_on().await;
    }
}

/// Both ends of QUIC have one configuration, and here the client's shows what it drops.
#[tokio::test]
async fn of_datagrams_that_wait_for_quic_those_before_the_last_16_kib_are_dropped() {
    let stand = Stand::new();
    let (first, last) = ("unknown kind of datagram", "it ends early");
    let voice = Up::Voice(Voice {
        earlier: vec![1; 250],
        frame: vec![1; 250],
        ..Voice::default()
    });
    for (count, heard_first) in [(28, first), (34, last), (2000, last)] {
        let mut wire = Wire::open(&stand.link(), Transport::Quic).await;
        wire.join().await;
        // Nothing leaves before this task next waits.
        wire.send(Lane::Latest, [99]);
        (0..count).for_each(|_| wire.send(Lane::Latest, voice.encode()));
        wire.send(Lane::Latest, [0, 1, 2]);
        assert_told(&wire.farewell().await, Cause::Fault, heard_first);
    }
}

async fn socket_farewell(socket: &mut WebSocketStream<TcpStream>) -> Farewell {
    in_time("a farewell", async {
        loop {
            let message = socket.next().await.expect("no farewell came").unwrap();
            if let [1, ordered @ ..] = &message.into_data()[..]
                && let Ok(ServerMessage::Farewell(farewell)) = decode(ordered)
            {
                return farewell;
            }
        }
    })
    .await
}

#[tokio::test]
async fn a_broken_websocket_frame_is_told_its_cause() {
    let (stand, mut bystander) = party().await;
    // A client's frames are masked, here with zeros.
    let frame =
        |first: u8, body: &[u8]| [&[first, 128 + body.len() as u8, 0, 0, 0, 0], body].concat();
    for (bytes, text) in [
        (frame(0x81, b"hello"), "it is text, not binary"),
        (frame(0x82, b""), "it is empty"),
        (frame(0x82, b"\x09"), "unknown lane"),
        (frame(0x82, b"\x00\x01\x00\x00"), "the greeting must come"),
        (frame(0x83, b""), "no WebSocket frame"),
        (vec![0x82, 1, 1], "no WebSocket frame"),
        (frame(0x89, b"").repeat(5000), "flood"),
        (frame(0x8a, b"").repeat(5000), "flood"),
        (frame(0x82, b"\x03").repeat(5000), "flood"),
    ] {
        let mut socket = stand.origin.websocket().await;
        socket.get_mut().write_all(&bytes).await.unwrap();
        assert_told(&socket_farewell(&mut socket).await, Cause::Fault, text);
    }
    bystander.plays_on().await;
}

#[tokio::test]
async fn three_thousand_pings_and_pongs_at_once_cost_no_seat() {
    let stand = Stand::new();
    let mut socket = stand.origin.websocket().await;
    let pair = [0x89, 128, 0, 0, 0, 0, 0x8a, 128, 0, 0, 0, 0];
    let pings = pair.repeat(1500);
    socket.get_mut().write_all(&pings).await.unwrap();
    let hello = Message::binary([vec![1], hello()].concat());
    socket.send(hello).await.unwrap();
    stand.origin.await_players(&stand.link(), 1).await;
}

/// A browser that fails to send shows the page nothing of what it had yet to read.
#[tokio::test]
async fn a_websocket_is_not_reset_under_a_client_that_is_still_sending() {
    let (stand, mut bystander) = party().await;
    let mut socket = stand.origin.websocket().await;
    let sent = socket.send(Message::binary(vec![1; 8_000_001])).await;
    sent.expect("the whole message is taken");
    let farewell = socket_farewell(&mut socket).await;
    assert_told(&farewell, Cause::Fault, "8000000 bytes");
    bystander.plays_on().await;
}

#[tokio::test]
async fn a_nan_pose_reaches_others_as_a_finite_one() {
    let (stand, mut bystander) = party().await;
    let mut wire = Wire::open(&stand.link(), Transport::WebSocket).await;
    let (epoch, _) = wire.join().await;
    let inputs = Inputs {
        epoch,
        newest: 1,
        intents: vec![Intent {
            walk: Vec2::INFINITY,
            head_shift: Vec2::NAN,
            yaw: f32::NAN,
            ..Intent::default()
        }],
        tracking: Tracking {
            head: Some(Pose::new(Vec3::NAN, Quat::NAN)),
            left: Some(Pose::new(Vec3::INFINITY, Quat::from_array([0.0; 4]))),
            right: None,
            left_leads: true,
            ..Tracking::default()
        },
        ..Inputs::default()
    };
    wire.send(Lane::Latest, Up::Inputs(inputs).encode());
    let mut poses = Vec::new();
    let seen = bystander.until("the poses", |seat| {
        let all = seat.world().unwrap().all::<Tracking>();
        poses.extend(all.flat_map(|(_, seen)| seen.head.into_iter().chain(seen.left)));
        !poses.is_empty()
    });
    seen.await;
    for pose in poses {
        assert!(pose.position.length() < 4.0 && pose.rotation.is_normalized());
    }
    bystander.plays_on().await;
    for (_, rig) in bystander.with(|seat| seat.rigs()) {
        assert!(rig.yaw.is_finite() && rig.origin.metres().iter().all(|at| at.abs() < 20.0));
    }
}

#[tokio::test]
async fn a_client_that_never_greets_is_told_so() {
    if !is_full_run() {
        return;
    }
    let (stand, mut bystander) = party().await;
    let mut wires = Vec::new();
    for transport in TRANSPORTS {
        wires.push(Wire::open(&stand.link(), transport).await);
    }
    for mut wire in wires {
        // Raw QUIC shows a stream to the server only with its first byte.
        let text = match wire.link.transport {
            Transport::Quic => {
                let end = in_time("the end", wire.link.inbox.next()).await;
                end.unwrap_err().to_string()
            }
            _ => wire.farewell().await.text,
        };
        assert_says(&text, "no greeting came within 10 s");
    }
    bystander.plays_on().await;
}
