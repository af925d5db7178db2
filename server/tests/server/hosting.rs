//! What a host leans on: the doctor, readiness, a path prefix, and clear words on bad certificates.

use crate::stand::{Passes, Player, Process, Relay, Stand, assert_says, catalogue};
use parlor_protocol::Transport;
use parlor_server::{Server, Settings, Tls};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

/// Its exit code and its report.
async fn doctor(link: &str) -> (Option<i32>, String) {
    let mut doctor = Process::run(&format!("doctor {link}"));
    (doctor.exit_code().await, doctor.stdout())
}

#[tokio::test]
async fn the_doctor_tries_every_way_in_also_through_a_router_with_another_port() {
    let stand = Stand::new();
    let router = Relay::new(stand.origin.address, Passes::Both).await;
    let code = stand.server.front_room();
    let (status, report) = doctor(&format!("http://{}/r/{code}", router.address)).await;
    assert_eq!(status, Some(0), "{report}");
    for way in ["HTTP", "HTTPS", "Room", "WebSocket", "QUIC", "WebTransport"] {
        assert_says(&report, &format!("{way:<14}works"));
    }

    let (status, report) = doctor(&format!("https://{}/r/012345", router.address)).await;
    assert_eq!(status, Some(1));
    assert_says(&report, "Room          FAILS");
    let (_, report) = doctor(&format!("https://{}/party", router.address)).await;
    assert_says(&report, "not Parlor (status 404)");
}

#[tokio::test]
async fn the_doctor_names_the_port_that_is_blocked() {
    let stand = Stand::new();
    let only_tcp = Relay::new(stand.origin.address, Passes::Tcp).await;
    let only_udp = Relay::new(stand.origin.address, Passes::Udp).await;
    let [tcp, udp] = [&only_tcp, &only_udp].map(|relay| format!("https://{}", relay.address));
    let ((status, without_udp), (_, without_tcp)) = tokio::join!(doctor(&tcp), doctor(&udp));
    assert_eq!(status, Some(1));
    for part in [
        "WebSocket     works",
        "QUIC          FAILS",
        "WebTransport  FAILS",
        "Friends can play",
    ] {
        assert_says(&without_udp, part);
    }
    assert_says(
        &without_udp,
        &format!("Forward UDP port {}", only_tcp.address.port()),
    );
    assert_says(
        &without_tcp,
        &format!("forward TCP port {}", only_udp.address.port()),
    );
    assert_says(&without_tcp, "Only the native client");
}

#[tokio::test]
async fn a_server_is_ready_until_it_is_told_to_stop() {
    let stand = Stand::new();
    let mut probe = tokio::net::TcpStream::connect(stand.origin.address)
        .await
        .unwrap();
    let mut ask = async || {
        let (mut answer, mut piece) = (String::new(), [0; 512]);
        probe
            .write_all(b"GET /readyz HTTP/1.1\r\nHost: here\r\n\r\n")
            .await
            .unwrap();
        while !answer.ends_with("ready\n") && !answer.ends_with("down\n") {
            let length = probe.read(&mut piece).await.unwrap();
            assert!(length > 0, "{answer}");
            answer += str::from_utf8(&piece[..length]).unwrap();
        }
        answer
    };
    assert_says(&ask().await, "200 OK");
    stand.server.stop().await;
    assert_says(&ask().await, "503");
}

#[tokio::test]
async fn the_public_urls_path_works_whether_or_not_a_proxy_strips_it() {
    for prefix in ["/games/night", "/play"] {
        let public_url = Some(format!("https://games.example{prefix}/").parse().unwrap());
        let stand = Stand::with(|settings| {
            Server::start(
                Settings {
                    public_url,
                    ..settings
                },
                catalogue(),
            )
        });
        for start in ["", prefix] {
            let link = stand.link().replace("/r/", &format!("{start}/r/"));
            let room = stand
                .origin
                .get(&format!("{start}/api/rooms/{}", stand.server.front_room()))
                .await;
            assert_says(
                room.json()["link"].as_str().unwrap(),
                &format!("example{prefix}/r/"),
            );
            Player::join(&link, Transport::WebSocket)
                .await
                .plays_on()
                .await;
        }
        assert_eq!(
            stand.origin.get(&format!("{prefix}s/healthz")).await.status,
            404
        );
        if prefix != "/play" {
            let bare = stand.origin.get(&format!("{prefix}?game=arena")).await;
            assert_eq!(bare.header("location"), Some("/games/night/?game=arena"));
        }
    }
}

#[test]
fn a_certificate_that_cannot_serve_is_refused_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let [own, other] = [(); 2].map(|()| rcgen::generate_simple_self_signed([]).unwrap());
    let (chain, key) = (own.cert.pem(), own.signing_key.serialize_pem());
    let verify = |text: String, domains: &[&str]| {
        let file = folder.path().join("both.pem");
        std::fs::write(&file, text).unwrap();
        let tls = Tls {
            certificate: Some(file),
            domains: domains.iter().map(ToString::to_string).collect(),
            ..Tls::default()
        };
        tls.verify().map_err(|error| format!("{error:#}"))
    };
    assert_eq!(
        verify(format!("{}\u{feff}{chain}", key.trim()), &[]),
        Ok(())
    );
    for (text, cause) in [
        (chain.clone(), "no private key"),
        (key.clone(), "no whole certificate"),
        (
            chain.clone() + &other.signing_key.serialize_pem(),
            "not that of the first certificate",
        ),
        (
            chain.clone() + &key.replace("PRIVATE", "ENCRYPTED PRIVATE"),
            "passphrase",
        ),
    ] {
        assert_says(&verify(text, &[]).unwrap_err(), cause);
    }
    assert_says(
        &verify(chain + &key, &["games.example"]).unwrap_err(),
        "only one",
    );
}
