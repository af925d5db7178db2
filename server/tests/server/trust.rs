//! Certificates: the key that a native client remembers, and the one that a page pins.

use crate::stand::{Passes, Player, Relay, Stand, TRANSPORTS, assert_says, catalogue};
use parlor_link::{Address, DialError, KnownServers, Link, Side, dial};
use parlor_protocol::{Destination, Transport};
use parlor_server::{Server, Settings};
use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::ServerCertVerifier;
use rustls::pki_types::{CertificateDer, UnixTime};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};
use web_transport_quinn::{ClientBuilder, Session};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

#[tokio::test]
async fn a_servers_key_is_remembered_through_a_restart_and_another_key_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (file, data) = (folder.path().join("known.txt"), folder.path().join("data"));
    let start = || {
        let data = data.clone();
        Stand::with(|settings| Server::start(Settings { data, ..settings }, catalogue()))
    };
    let first = start();
    let relay = Relay::new(first.origin.address, Passes::Both).await;
    let address: Address = format!("https://{}", relay.address).parse().unwrap();
    // The file is read afresh each time, as by a new run of the client.
    let meet = async |transport| {
        let known = KnownServers::open(&file).unwrap();
        dial(&address, transport, &known).await.map(drop)
    };
    assert_eq!(meet(Some(Transport::Quic)).await, Ok(()));
    let remembered = std::fs::read_to_string(&file).unwrap();
    assert_says(&remembered, &relay.address.to_string());

    let code = first.server.front_room();
    first.server.stop().await;
    let (restarted, stranger) = (start(), Stand::new());
    assert_eq!(restarted.server.front_room(), code);
    let ways = || TRANSPORTS.map(Some).into_iter().chain([None]);
    relay.lead_to(restarted.origin.address);
    for transport in ways() {
        assert_eq!(meet(transport).await, Ok(()));
    }

    relay.lead_to(stranger.origin.address);
    for transport in ways() {
        let Err(DialError::Untrusted(reason)) = meet(transport).await else {
            panic!("{transport:?} did not refuse the stranger");
        };
        assert_says(&reason, &format!("{} has changed", relay.address));
        assert_says(&reason, &format!("delete its line from {}", file.display()));
    }
    assert_eq!(std::fs::read_to_string(&file).unwrap(), remembered);
}

/// Opens WebTransport as a page does: it asks for the hash, and takes no other certificate.
async fn open_pinned(stand: &Stand) -> (Session, CertificateDer<'static>) {
    let reply = stand.origin.get("/api/webtransport").await;
    assert_eq!(reply.header("cache-control"), Some("no-store"));
    let pin = reply.json();
    let hash: Vec<u8> = serde_json::from_value(pin["hash"].clone()).unwrap();
    let client = ClientBuilder::new().with_server_certificate_hashes(vec![hash]);
    let url: url::Url = format!("https://127.0.0.1:{}/play", pin["port"])
        .parse()
        .unwrap();
    let session = client.unwrap().connect(url).await.unwrap();
    let chain = session.peer_identity().unwrap();
    let chain = chain.downcast::<Vec<CertificateDer<'static>>>().unwrap();
    (session, chain[0].clone())
}

fn is_valid(certificate: &CertificateDer<'static>, time: SystemTime) -> bool {
    let mut roots = rustls::RootCertStore::empty();
    roots.add(certificate.clone()).unwrap();
    let verifier =
        WebPkiServerVerifier::builder_with_provider(roots.into(), parlor_link::cryptography());
    let time = UnixTime::since_unix_epoch(time.duration_since(SystemTime::UNIX_EPOCH).unwrap());
    let name = "localhost".try_into().unwrap();
    let verifier = verifier.build().unwrap();
    let verdict = verifier.verify_server_cert(certificate, &[], &name, &[], time);
    verdict.is_ok()
}

#[tokio::test]
async fn however_long_a_server_runs_a_page_can_pin_its_certificate_and_nobody_is_dropped() {
    let started = SystemTime::now();
    let now = Arc::new(Mutex::new(started));
    let clock = Arc::clone(&now);
    let stand = Stand::with(|settings| {
        Server::start_with_clock(settings, catalogue(), move || *clock.lock().unwrap())
    });
    let mut players = Vec::new();
    // The last is a clock that has been set back.
    for day in [0, 5, 15, 400, 1] {
        let today = started + day * DAY;
        *now.lock().unwrap() = today;
        let (session, certificate) = open_pinned(&stand).await;
        assert!(is_valid(&certificate, today), "day {day}");
        let days = (0..40).map(|day| today - 20 * DAY + day * DAY);
        assert!(days.filter(|day| is_valid(&certificate, *day)).count() <= 14);

        let link = Link::over_quic(session, Side::Client, &Default::default())
            .await
            .unwrap();
        players.push(Player::over(link, Destination::Public(None)).await);
    }
    for player in &mut players {
        player.plays_on().await;
    }
}
