//! Avatars that go up as files, and come down to other players.

use crate::stand::{ADA, BO, Process, Stand, TRANSPORTS, assert_says};
use crate::worlds::hold;
use parlor_avatar::Figure;
use parlor_models::mannequin::{Dialect, mannequin};
use parlor_play::Tidings;
use parlor_protocol::{
    Enquiry, Exchange, Gesture, Look, ModelId, ServerMessage, Transport, decode,
};
use parlor_server::Server;

fn stand() -> Stand {
    Stand::with(|settings| Server::start(settings, parlor_catalogue::catalogue()))
}

#[tokio::test]
async fn an_upload_is_kept_by_its_hash_and_sent_to_those_in_its_wearers_room() {
    let (stand, file) = (stand(), mannequin(Dialect::Vrm0, 12));
    let [model, unknown] = [&file[..], b"other"].map(ModelId::of);
    for transport in TRANSPORTS {
        let answer = hold(&stand, transport, Exchange::avatar(file.clone()))
            .await
            .unwrap();
        assert_eq!(decode(&answer.bytes), Ok(ServerMessage::Model(model)));
    }
    let (wearer, mut viewer) = (ADA.join(&stand.link()).await, BO.join(&stand.link()).await);
    for (model, is_kept) in [(model, true), (unknown, false)] {
        let (id, look) = (
            wearer.id(),
            Look {
                model: Some(model),
                ..Look::default()
            },
        );
        wearer.with(|seat| seat.gesture(Gesture::Dress(look)));
        viewer
            .until("it is worn", |seat| {
                seat.members().get(&id).is_some_and(|it| it.look == look)
            })
            .await;
        viewer.with(|seat| seat.gesture(Gesture::Fetch(model)));
        viewer
            .until("it comes", |seat| match seat.poll_tidings() {
                Some(Tidings::Model(sent, bytes)) => {
                    assert_eq!(
                        (sent, Figure::read(&Figure::unpack(&bytes)).is_some()),
                        (model, is_kept)
                    );
                    true
                }
                _ => false,
            })
            .await;
    }
}

#[tokio::test]
async fn what_is_too_large_or_no_humanoid_is_refused_with_that_cause_by_the_server_and_by_check() {
    let (stand, folder) = (stand(), tempfile::tempdir().unwrap());
    let empty = br#"{"asset": {"version": "2.0"}}"#.to_vec();
    for (exchange, cause) in [
        (Exchange::avatar(empty.clone()), "it is no humanoid"),
        (
            (&Enquiry::Avatar { size: 49 << 20 }).into(),
            "too large: over 48 MiB",
        ),
    ] {
        assert_says(
            &hold(&stand, Transport::Quic, exchange).await.unwrap_err(),
            cause,
        );
    }
    for (name, bytes, code, words) in [
        (
            "me.VRM",
            mannequin(Dialect::Vrm1, 8),
            0,
            "It is an avatar: a VRM 1.0 humanoid of",
        ),
        (
            "me.glb",
            mannequin(Dialect::Plain, 8),
            0,
            "It is an avatar: a glTF humanoid of",
        ),
        ("box.gltf", empty, 1, "as an avatar, it is no humanoid"),
    ] {
        let file = folder.path().join(name);
        std::fs::write(&file, bytes).unwrap();
        let mut check = Process::start("check", |command| command.arg(&file));
        assert_eq!(check.exit_code().await, Some(code));
        assert_says(&(check.stdout() + &check.stderr()), words);
    }
}
