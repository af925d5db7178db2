//! A service whose servers are killed, paused, stopped or cut off, and whose database goes away.

use super::{code, port_of, serve, until_acquainted};
use crate::stand::{ADA, BO, Origin, Player, Process, Stand, TRANSPORTS, assert_says};
use crate::stand::{SHARED, eventually, load, save};
use parlor_play::Seat;
use parlor_protocol::{Cause, Decree};
use parlor_test_postgres::Postgres;
use serde_json::json;
use std::io::Write;
use std::net::Ipv4Addr;
use std::process::Stdio;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

/// Short, for the tests that wait for a lease to end, and yet long enough for a busy machine.
const SHORT: u64 = 4;
/// For those in which none may end.
const LONG: Duration = Duration::from_secs(600);

/// A way to the database that can be cut: nothing passes then, and nothing is closed.
async fn wire_to(postgres: &Postgres) -> (String, watch::Sender<bool>) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let (port, own) = (postgres.port(), listener.local_addr().unwrap().port());
    let (cut, is_cut) = watch::channel(false);
    let carry = move |mut near: TcpStream, mut is_cut: watch::Receiver<bool>| async move {
        let mut far = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await.ok()?;
        loop {
            is_cut.wait_for(|cut| !cut).await.ok()?;
            tokio::select! {
                _ = tokio::io::copy_bidirectional(&mut near, &mut far) => return Some(()),
                _ = is_cut.changed() => {}
            }
        }
    };
    // On a thread of its own, since a server's start blocks the test's.
    let listener = listener.into_std().unwrap();
    std::thread::spawn(move || {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build();
        runtime.unwrap().block_on(async {
            let listener = TcpListener::from_std(listener).unwrap();
            while let Ok((near, _)) = listener.accept().await {
                tokio::spawn(carry(near, is_cut.clone()));
            }
        });
    });
    (
        postgres.url().replace(&port.to_string(), &own.to_string()),
        cut,
    )
}

async fn until_moved(player: &mut Player, to: &Origin) {
    let port = to.address.port();
    let is_there = |seat: &mut Seat| {
        seat.is_seated()
            && seat
                .server()
                .is_some_and(|referral| referral.to.port == port)
    };
    player.until("a seat on the other server", is_there).await;
    player.plays_on().await;
}

/// Two programs, and a locked lobby on the first, in which Ada plays blobs.
async fn pair(postgres: &Postgres, flags: &str) -> ([(Process, Origin); 2], String, Vec<Player>) {
    let first = serve(postgres, flags).await;
    let link = first.1.open_room(json!({"game": "lobby"})).await;
    let mut players = Vec::new();
    for transport in TRANSPORTS {
        let mut player = Player::roam(&link, transport, ADA.seat(code(&link)))
            .await
            .unwrap();
        player.with(|seat| seat.travel("blobs"));
        player.until("blobs", plays_blobs).await;
        players.push(player);
    }
    players[0].decree(Decree::Lock(true), "is locked.").await;
    let second = serve(postgres, flags).await;
    until_acquainted(&[&first.1, &second.1]).await;
    let knows_second = |seat: &mut Seat| {
        let mut next = ADA.seat(code(&link)).with_servers_of(seat);
        (0..3).any(|_| {
            next.choose_server();
            (next.server()).is_some_and(|referral| referral.to.port == second.1.address.port())
        })
    };
    for player in &mut players {
        player
            .until("news of the second server", knows_second)
            .await;
        player.plays_on().await;
    }
    ([first, second], link, players)
}

fn plays_blobs(seat: &mut Seat) -> bool {
    seat.game().is_some_and(|game| game.name == "blobs")
}

async fn holds_the_room(origin: &Origin, link: &str, players: &mut [Player]) {
    for player in players {
        until_moved(player, origin).await;
        player
            .until("the game that they were in", plays_blobs)
            .await;
        assert!(player.is_owner());
    }
    let link = origin.link(code(link));
    assert_eq!(BO.refusal(&link).await, Some(Cause::Locked));
}

#[tokio::test]
async fn the_rooms_of_a_killed_server_wake_on_another_though_its_link_led_to_the_first() {
    let postgres = Postgres::start();
    let ([first, second], link, mut players) = pair(&postgres, &format!("--lease {SHORT}")).await;
    drop(first);
    holds_the_room(&second.1, &link, &mut players).await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_server_that_is_told_to_stop_hands_its_rooms_over_without_waiting_for_its_lease() {
    let postgres = Postgres::start();
    let ([mut first, second], link, mut players) = pair(&postgres, "--lease 600").await;
    first.0.signal("TERM");
    holds_the_room(&second.1, &link, &mut players).await;
    assert_eq!(first.0.exit_code().await, Some(0));
    assert_eq!(postgres.ask("SELECT COUNT(*) FROM servers"), "1");
}

#[cfg(unix)]
#[tokio::test]
async fn a_round_goes_on_where_it_was_on_the_server_that_its_room_is_handed_to() {
    use crate::storage::rounds::{stand_second, until_at};
    let postgres = Postgres::start();
    let first = serve(&postgres, "--lease 600").await;
    let link = first.1.open_room(json!({"game": "lobby"})).await;
    let (mut player, spot) = stand_second(&link, BO.roam(&link)).await;
    let second = serve(&postgres, "--lease 600").await;
    until_acquainted(&[&first.1, &second.1]).await;
    first.0.signal("TERM");
    until_moved(&mut player, &second.1).await;
    until_at(&mut player, spot).await;
    let is_used = async || (postgres.ask("SELECT COUNT(*) FROM saves") == "0").then_some(());
    eventually("its bookmark is deleted", is_used).await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_paused_server_wakes_to_find_its_rooms_gone_and_sends_their_players_after_them() {
    let postgres = Postgres::start();
    let ([first, second], link, mut players) = pair(&postgres, &format!("--lease {SHORT}")).await;
    first.0.signal("STOP");
    holds_the_room(&second.1, &link, &mut players).await;
    players[0].decree(Decree::Lock(false), "is unlocked.").await;
    first.0.signal("CONT");
    first.1.await_metric("parlor_rooms 0").await;
    let mut late = BO.roam(&link).await;
    until_moved(&mut late, &second.1).await;
    assert_says(&first.0.stderr(), "leases have lapsed");
}

#[tokio::test]
async fn what_games_save_as_their_server_stops_is_there_on_the_next() {
    let postgres = Postgres::start();
    let first = Stand::on(&postgres, |settings| settings.lease = LONG);
    let mut player = ADA
        .roam(&first.origin.open_room(json!({"game": "trial"})).await)
        .await;
    let second = Stand::on(&postgres, |_| {});
    until_acquainted(&[&first.origin, &second.origin]).await;
    first.server.stop().await;
    until_moved(&mut player, &second.origin).await;
    assert_eq!(
        player.store(load(&ADA.key().id().to_string())).await,
        "Some(0)"
    );
}

#[tokio::test]
async fn a_server_that_was_cut_off_cannot_write_over_what_the_next_has_saved() {
    let postgres = Postgres::start();
    let (url, cut) = wire_to(&postgres).await;
    let first = Stand::on(&postgres, |settings| {
        (settings.database, settings.lease) = (url.parse().ok(), Duration::from_secs(SHORT));
    });
    let mut player = ADA
        .roam(&first.origin.open_room(json!({"game": "trial"})).await)
        .await;
    let second = Stand::on(&postgres, |_| {});
    until_acquainted(&[&first.origin, &second.origin]).await;
    assert_eq!(player.store(save(&[("world", Some(1))])).await, "Saved");

    cut.send_replace(true);
    let stale = save(&[("world", Some(2)), ("ghost", Some(2))]);
    player.with(|seat| seat.command(&stale).unwrap());
    until_moved(&mut player, &second.origin).await;
    assert_eq!(first.origin.get("/readyz").await.status, 503);
    assert_eq!(player.store(load("world")).await, "Some(1)");
    assert_eq!(player.store(save(&[("world", Some(3))])).await, "Saved");

    // The stale save has waited all along, and its room ends only once it has been tried.
    first.origin.await_metric("parlor_rooms 1").await;
    cut.send_replace(false);
    first.origin.await_metric("parlor_rooms 0").await;
    assert_eq!(
        postgres.ask("SELECT key, LENGTH(bytes) FROM saves"),
        "world|3"
    );
    let is_ready = async || (first.origin.get("/readyz").await.status == 200).then_some(());
    eventually("the first is ready", is_ready).await;
}

#[tokio::test]
async fn a_server_that_froze_in_mid_save_does_not_keep_its_room_locked() {
    let postgres = Postgres::start();
    let stand = Stand::on(&postgres, |_| {});
    let link = stand.origin.open_room(json!({"game": "trial"})).await;
    postgres.ask(&format!(
        "INSERT INTO servers VALUES (7, '', 1, false, now() - INTERVAL '5 s', now() + INTERVAL '1 hour');
         INSERT INTO leases SELECT id, 7, 5, now(), 1 FROM rooms WHERE code = '{}'",
        code(&link)
    ));
    let mut frozen = postgres
        .psql()
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let mut input = frozen.stdin.take().unwrap();
    let script = "SET application_name = 'parlor 7'; BEGIN; SELECT 1 FROM leases FOR SHARE;";
    writeln!(input, "{script}").unwrap();
    let holding = "SELECT COUNT(*) FROM pg_stat_activity
                   WHERE application_name = 'parlor 7' AND backend_xid IS NOT NULL";
    eventually("its lock", async || {
        (postgres.ask(holding) == "1").then_some(())
    })
    .await;
    postgres.ask("UPDATE servers SET until = now() WHERE id = 7");
    ADA.roam(&link).await.plays_on().await;
    assert_eq!(postgres.ask(holding), "0");
    drop(input);
    frozen.wait().unwrap();
}

#[tokio::test]
async fn while_the_database_is_away_games_go_on_and_saves_wait() {
    let postgres = Postgres::start();
    let stand = Stand::on(&postgres, |settings| settings.lease = LONG);
    let link = stand.origin.open_room(json!({"game": "trial"})).await;
    let mut player = ADA.roam(&link).await;
    let token = player.with(|seat| seat.token());
    postgres.crash();
    player.with(|seat| seat.command(&save(&[("world", Some(5))])).unwrap());
    player.plays_on().await;
    BO.roam(&link).await.plays_on().await;
    let refusal = stand.origin.post_room(json!({"game": "trial"})).await;
    assert_says(&refusal.text(), "cannot reach its database");
    assert_eq!(stand.origin.get("/readyz").await.status, 200);

    postgres.resume();
    let is_saved = |seat: &mut Seat| {
        (seat.regions().get(SHARED)).is_some_and(|(_, shown)| shown.ends_with(b"Saved"))
    };
    player.until("the save's answer", is_saved).await;
    assert_eq!(player.store(load("world")).await, "Some(5)");
    assert_eq!(player.with(|seat| seat.token()), token);
}

#[tokio::test]
async fn past_the_lease_rooms_stop_and_what_waited_is_saved_when_the_database_is_back() {
    let postgres = Postgres::start();
    let short =
        |settings: &mut parlor_server::Settings| settings.lease = Duration::from_secs(SHORT);
    let stands = [(); 2].map(|()| Stand::on(&postgres, short));
    let origin = &stands[0].origin;
    until_acquainted(&[origin, &stands[1].origin]).await;
    let mut player = ADA
        .roam(&origin.open_room(json!({"game": "trial"})).await)
        .await;
    assert_eq!(port_of(&player, origin), origin.address.port());
    postgres.crash();
    player.with(|seat| seat.command(&save(&[("world", Some(5))])).unwrap());
    player
        .until("the room stops", |seat| !seat.is_seated())
        .await;
    origin.await_metric("parlor_lease_lapses_total 1").await;

    postgres.resume();
    player.until("a new seat", |seat| seat.is_seated()).await;
    assert_eq!(player.store(load("world")).await, "Some(5)");
}
