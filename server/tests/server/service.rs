//! Several servers as one service, on a real PostgreSQL.

mod faults;
mod moving;

use crate::stand::{
    ADA, BO, CY, Guest, Origin, Player, Process, Stand, TRANSPORTS, Wire, assert_says, catalogue,
    eventually,
};
use parlor_play::Seat;
use parlor_protocol::{Cause, ServerMessage};
use parlor_server::{Server, Settings};
use parlor_test_postgres::Postgres;
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

const TOKEN: &str = "Authorization: Bearer sixteen-letters-long\r\n";

async fn serve(postgres: &Postgres, flags: &str) -> (Process, Origin) {
    let url = postgres.url();
    let flags = format!("--bind 127.0.0.1 --port 0 --data data --database {url} {flags}");
    let mut process = Process::run(&flags);
    let (origin, _) = process.invitation().await;
    (process, origin)
}

async fn until_acquainted(origins: &[&Origin]) {
    for origin in origins {
        let line = format!("parlor_servers {}", origins.len());
        origin.await_metric(&line).await;
    }
}

pub(crate) fn code(link: &str) -> &str {
    &link[link.len() - 6..]
}

/// The port of the server that a player who came by `origin` is on.
fn port_of(player: &Player, origin: &Origin) -> u16 {
    let referred = player.with(|seat| seat.server().map(|referral| referral.to.port));
    referred.unwrap_or(origin.address.port())
}

#[tokio::test]
async fn any_server_takes_any_link_on_any_transport_and_all_meet_in_one_room() {
    let postgres = Postgres::start();
    let stands = [(); 3].map(|()| Stand::on(&postgres, |_| {}));
    let wish = json!({"game": "trial", "listed": true});
    let link = stands[0].origin.open_room(wish).await;
    let (mut players, mut ports) = (Vec::new(), Vec::new());
    for (stand, transport) in stands.iter().zip(TRANSPORTS).rev() {
        assert_eq!(stand.server.front_room(), stands[0].server.front_room());
        let (link, mut guest) = (stand.origin.link(code(&link)), ADA.seat(code(&link)));
        guest.rename(parlor_protocol::Name::new(transport.name()));
        let player = Player::roam(&link, transport, guest).await.unwrap();
        ports.push(port_of(&player, &stand.origin));
        players.push(player);
    }
    assert_eq!(ports, [ports[0]; 3]);
    for player in &mut players {
        let has_company = |seat: &mut Seat| seat.members().len() == 3;
        player.until("the others", has_company).await;
    }
    for stand in &stands {
        stand.origin.await_players(&link, 3).await;
        let listed = stand.origin.get("/api/rooms").await.json();
        let mut rooms = listed.as_array().unwrap().iter();
        let room = rooms.find(|room| room["code"] == code(&link)).unwrap();
        assert_eq!(
            (&room["players"], listed.as_array().unwrap().len()),
            (&json!(3), 3)
        );
    }
}

#[tokio::test]
async fn players_who_come_at_once_by_different_servers_wake_a_room_once() {
    let postgres = Postgres::start();
    let stands = [(); 3].map(|()| Stand::on(&postgres, |_| {}));
    for _ in 0..5 {
        let link = stands[0].origin.open_room(json!({"game": "trial"})).await;
        let links = stands
            .each_ref()
            .map(|stand| stand.origin.link(code(&link)));
        let joining = links
            .iter()
            .zip([ADA, BO, CY])
            .map(|(link, guest)| guest.roam(link));
        for mut player in futures_util::future::join_all(joining).await {
            player
                .until("the others", |seat| seat.members().len() == 3)
                .await;
        }
    }
}

#[tokio::test]
async fn a_room_goes_to_the_least_loaded_server_and_is_free_again_once_it_sleeps() {
    let postgres = Postgres::start();
    let stands = [(); 3].map(|()| Stand::on(&postgres, |_| {}));
    let origin = &stands[0].origin;
    let crowded = origin.open_room(json!({"game": "trial"})).await;
    let mut crowd = Vec::new();
    for name in ["a", "b", "c", "d", "e", "f", "g", "h"] {
        crowd.push(Guest(name).roam(&crowded).await);
    }
    for stand in &stands {
        stand.origin.await_players(&crowded, 8).await;
    }
    let mut players = Vec::new();
    for _ in 0..4 {
        players.push(
            ADA.roam(&origin.open_room(json!({"game": "trial"})).await)
                .await,
        );
    }
    for stand in &stands {
        let port = stand.origin.address.port();
        let rooms = players
            .iter()
            .filter(|player| port_of(player, origin) == port);
        let has_crowd = port == port_of(&crowd[0], origin);
        assert_eq!(rooms.count(), if has_crowd { 0 } else { 2 });
    }
    players
        .iter()
        .chain(&crowd)
        .for_each(|player| player.with(Seat::leave));
    let held = "SELECT COUNT(*) FROM leases WHERE server IS NOT NULL";
    eventually("free rooms", async || {
        (postgres.ask(held) == "0").then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_referral_names_a_servers_own_url_and_what_a_page_needs_to_reach_it() {
    let postgres = Postgres::start();
    let own_url = "https://two.games.example:4443/parlor".parse().ok();
    let owner = Stand::on(&postgres, |settings| settings.own_url = own_url);
    let link = owner.origin.open_room(json!({"game": "trial"})).await;
    let _player = ADA.roam(&link).await;
    let other = Stand::on(&postgres, |_| {});
    let mut wire = Wire::open(&other.origin.link(code(&link)), TRANSPORTS[0]).await;
    wire.greet();
    let referral = wire.hear(|message| match message {
        ServerMessage::Referral(referral) => Some(referral.to),
        _ => None,
    });
    let to = referral.await;
    let pin = owner.origin.get("/api/webtransport").await.json();
    assert_eq!(
        json!([to.host, to.port, to.udp_port, to.secure, to.prefix, to.hash]),
        json!([
            "two.games.example",
            4443,
            4443,
            true,
            "/parlor",
            pin["hash"]
        ])
    );
    for (page, is_ours) in [
        ("https://two.games.example:4443", true),
        ("https://two.games.example", false),
        ("https://stranger.example:4443", false),
    ] {
        let socket = other
            .origin
            .websocket_with(&format!("Origin: {page}"))
            .await;
        assert_eq!(socket.is_some(), is_ours, "{page}");
    }
    owner.server.stop().await;
    until_acquainted(&[&other.origin]).await;
    let orphan = other
        .origin
        .websocket_with("Origin: https://two.games.example:4443");
    assert!(orphan.await.is_some());
}

#[tokio::test]
async fn the_hosts_orders_at_one_server_reach_the_rooms_of_another() {
    let postgres = Postgres::start();
    let flags = "--admin-token sixteen-letters-long";
    let (_first, there) = serve(&postgres, flags).await;
    let link = there.open_room(json!({"game": "lobby"})).await;
    let (mut owner, pest) = (ADA.roam(&link).await, BO.roam(&link).await);
    let (_second, here) = serve(&postgres, flags).await;
    let order = async |start: &str, body: Value| {
        let reply = here
            .request(start, TOKEN, body.to_string().as_bytes())
            .await;
        assert_eq!(reply.status, 200, "{}", reply.text());
        reply.json()
    };
    let report = order(&format!("GET /api/admin?find={}", code(&link)), json!({})).await;
    assert_eq!(
        report["rooms"][0]["server"],
        format!("https://{}", there.address)
    );
    let report = order("GET /api/admin?find=%00", json!({})).await;
    assert_eq!(report["trouble"], Value::Null);

    order("POST /api/admin/announcements", json!({"text": "Pizza"})).await;
    assert_eq!(owner.news().await, "Host: Pizza");
    order(
        "POST /api/admin/bans",
        json!({"target": BO.key().id().to_string()}),
    )
    .await;
    assert_eq!(pest.farewell().await.cause, Cause::Banned);
    order(
        &format!("DELETE /api/admin/rooms/{}", code(&link)),
        json!({}),
    )
    .await;
    assert_eq!(owner.farewell().await.cause, Cause::Closed);
}

#[tokio::test]
async fn servers_that_start_together_share_one_identity_and_one_admin_token() {
    let postgres = Postgres::start();
    let started = futures_util::future::join_all([(); 3].map(|()| serve(&postgres, ""))).await;
    let word_with = |process: &Process, part: &str| {
        let said = process.stdout();
        let word = said
            .split_whitespace()
            .find_map(|word| word.split_once(part));
        word.unwrap().1.to_owned()
    };
    let known = parlor_link::KnownServers::default();
    let relay = crate::stand::Relay::new(started[0].1.address, crate::stand::Passes::Both).await;
    let front = format!("https://{}", relay.address).parse().unwrap();
    for (process, origin) in &started {
        for part in ["#token=", "/r/"] {
            assert_eq!(word_with(process, part), word_with(&started[0].0, part));
        }
        assert!(!process.folder().join("data").exists());
        // As behind a load balancer, where a native client remembers one key.
        relay.lead_to(origin.address);
        parlor_link::dial(&front, None, &known).await.unwrap();
    }
}

#[tokio::test]
async fn a_native_client_holds_the_server_that_it_is_referred_to_to_its_links_key() {
    let (known, stands) = (
        parlor_link::KnownServers::default(),
        [(); 2].map(|()| Stand::new()),
    );
    let home: parlor_link::Address = stands[0].link().parse().unwrap();
    let port = stands[1].origin.address.port();
    let impostor = parlor_protocol::Whereabouts {
        host: None,
        port,
        secure: true,
        prefix: String::new(),
        udp_port: port,
        hash: Vec::new(),
    };
    let dial = async |address| {
        parlor_link::dial(&address, Some(TRANSPORTS[0]), &known)
            .await
            .map(drop)
    };
    dial(home.clone()).await.unwrap();
    let refusal = dial(home.at(&impostor).unwrap()).await.unwrap_err();
    assert_says(
        &refusal.to_string(),
        "has changed since it was first trusted",
    );
}

#[tokio::test]
async fn all_servers_show_one_webtransport_certificate_and_renew_it_together() {
    let (postgres, days) = (Postgres::start(), Arc::new(AtomicU64::new(0)));
    let stands = [(); 2].map(|()| {
        let (days, database) = (Arc::clone(&days), postgres.url().parse().ok());
        let clock = move || SystemTime::now() + Duration::from_secs(86_400 * days.load(Relaxed));
        Stand::with(|settings| {
            Server::start_with_clock(
                Settings {
                    database,
                    ..settings
                },
                catalogue(),
                clock,
            )
        })
    });
    let hash =
        async |stand: &Stand| stand.origin.get("/api/webtransport").await.json()["hash"].take();
    let first = hash(&stands[0]).await;
    assert_eq!(hash(&stands[1]).await, first);
    days.store(5, Relaxed);
    eventually("one new certificate", async || {
        let new = hash(&stands[0]).await;
        (new != first && new == hash(&stands[1]).await).then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_database_that_cannot_be_used_is_named_with_the_cause_and_without_its_password() {
    let postgres = Postgres::start();
    postgres.ask("CREATE DATABASE newer");
    postgres.ask("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
    postgres.ask("CREATE TABLE rooms (number INT)");
    let named = |name: &str| postgres.url().trim_end_matches("/postgres").to_owned() + name;
    let newer =
        "CREATE TABLE parlor_formats (format BIGINT); INSERT INTO parlor_formats VALUES (99)";
    let mut psql = postgres.psql();
    assert!(
        psql.args(["-c", r"\c newer", "-c", newer])
            .status()
            .unwrap()
            .success()
    );
    let refusal = async |words: &str, url: &str| {
        let mut process = Process::run(&format!("{words} --data data --database {url}"));
        assert_eq!(process.exit_code().await, Some(1));
        assert!(!process.stderr().contains("owl"), "{}", process.stderr());
        process.stderr()
    };
    for (url, cause) in [
        (
            postgres.url().replace("owl", "owls"),
            "password authentication failed",
        ),
        (named("/missing"), "\"missing\" does not exist"),
        (named("/newer"), "a newer Parlor wrote it in format 99"),
        (named("/latin"), "need UTF8"),
        (postgres.url(), "a database of its own"),
        (postgres.url() + "?sslmode=require", "TLS"),
    ] {
        assert_says(&refusal("--port 0", &url).await, cause);
    }
    assert_says(&refusal("backup copy.db", &postgres.url()).await, "pg_dump");
    postgres.crash();
    assert_says(&refusal("--port 0", &postgres.url()).await, "refused");
}
