//! What the server keeps: through sleep, restarts and kills, and in backups.

mod faults;
pub(crate) mod files;
#[cfg(unix)]
pub(crate) mod rounds;

use crate::stand::{
    ADA, BO, CY, DI, Order, Origin, Player, Process, Stand, assert_says, catalogue, eventually,
    load, save,
};
use futures_util::stream::{FuturesUnordered, StreamExt};
use parlor_play::Seat;
use parlor_protocol::{Cause, Decree, Password};
use parlor_server::{Server, Settings};
use parlor_test_postgres::Postgres;
use serde_json::json;
use std::path::Path;

/// The region in which the blob arena shows its hall of fame.
const HALL: u64 = 1000;

fn stand_in(data: &Path) -> Stand {
    let data = data.to_owned();
    Stand::with(|settings| Server::start(Settings { data, ..settings }, catalogue()))
}

/// A data folder, and perhaps a PostgreSQL in place of the database in it.
struct Home {
    data: tempfile::TempDir,
    postgres: Option<Postgres>,
}

impl Home {
    fn stand(&self) -> Stand {
        match &self.postgres {
            Some(postgres) => Stand::on(postgres, |settings| {
                settings.lease = std::time::Duration::from_secs(600)
            }),
            None => stand_in(self.data.path()),
        }
    }

    fn run(&self) -> Process {
        let flags = |postgres: &Postgres| format!("--lease 5 --database {}", postgres.url());
        let flags = self.postgres.as_ref().map(flags).unwrap_or_default();
        run_in(self.data.path(), &format!("--port 0 {flags}"))
    }

    /// Those of a single server stay awake.
    fn public_rooms_awake(&self) -> usize {
        if self.postgres.is_some() { 0 } else { 2 }
    }
}

/// Makes two tests of each of these: one on SQLite, and one on PostgreSQL.
macro_rules! on_both {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use super::{Home, Postgres};

            #[tokio::test]
            async fn on_sqlite() {
                let data = tempfile::tempdir().unwrap();
                super::$test(Home { data, postgres: None }).await;
            }

            #[tokio::test]
            async fn on_postgres() {
                let data = tempfile::tempdir().unwrap();
                super::$test(Home { data, postgres: Some(Postgres::start()) }).await;
            }
        }
    )*};
}

on_both!(
    an_empty_room_sleeps_and_wakes_by_its_code_with_its_owner_and_its_own_saves,
    a_load_sees_the_save_before_it_and_a_save_over_a_limit_changes_nothing,
    what_a_game_saves_as_its_players_leave_is_kept_when_the_server_stops,
);
#[cfg(unix)]
use rounds::a_round_goes_on_after_a_restart;
#[cfg(unix)]
on_both!(
    all_that_anyone_was_told_survives_a_kill,
    a_round_goes_on_after_a_restart,
);

fn run_in(data: &Path, flags: &str) -> Process {
    Process::start(flags, |command| command.arg("--data").arg(data))
}

async fn serve_in(data: &Path) -> (Process, Origin) {
    let mut process = run_in(data, "--port 0");
    let (origin, _) = process.invitation().await;
    (process, origin)
}

/// Runs a command to its end, and gives what it printed: as an error if it failed.
async fn command(data: &Path, words: &str, file: &Path) -> Result<String, String> {
    let mut process = Process::start(words, |command| command.arg(file).env("PARLOR_DATA", data));
    match process.exit_code().await {
        Some(0) => Ok(process.stdout()),
        Some(1) => Err(process.stderr()),
        other => panic!("it ended with {other:?}: {}", process.stderr()),
    }
}

async fn open_room(origin: &Origin, wish: serde_json::Value) -> String {
    let link = origin.open_room(wish).await;
    link[link.len() - 6..].to_owned()
}

async fn exists(origin: &Origin, code: &str) -> bool {
    origin.get(&format!("/api/rooms/{code}")).await.status == 200
}

async fn until_famous(player: &mut Player, name: &str) {
    let is_famous = |seat: &mut Seat| {
        let hall = seat.regions().get(HALL);
        hall.is_some_and(|(_, bytes)| String::from_utf8_lossy(bytes).contains(name))
    };
    player.until("the hall of fame", is_famous).await;
}

async fn an_empty_room_sleeps_and_wakes_by_its_code_with_its_owner_and_its_own_saves(home: Home) {
    let origin = &home.stand().origin;
    let awake = |own| format!("parlor_rooms {}", own + home.public_rooms_awake());
    let [link, other] =
        [(); 2].map(|()| origin.open_room(json!({"game": "trial", "listed": true})));
    let (link, other) = (link.await, other.await);
    let mut owner = ADA.join(&link).await;
    let batch = save(&[
        ("big", Some(3_000_000)),
        ("empty", Some(0)),
        ("gone", Some(1)),
    ]);
    assert_eq!(owner.store(batch).await, "Saved");
    assert_eq!(owner.store(save(&[("gone", None)])).await, "Saved");
    origin.await_metric(&awake(1)).await;
    owner.with(Seat::leave);
    origin.await_metric(&awake(0)).await;
    assert_eq!(
        origin
            .get("/api/rooms")
            .await
            .json()
            .as_array()
            .unwrap()
            .len(),
        4
    );
    origin.await_metric(&awake(0)).await;

    let (mut early, owner) = tokio::join!(BO.join(&link), ADA.join(&link));
    assert!(owner.is_owner() && !early.is_owner());
    origin.await_players(&link, 2).await;
    for (key, answer) in [
        ("big", "Some(3000000)"),
        ("empty", "Some(0)"),
        ("gone", "None"),
    ] {
        assert_eq!(early.store(load(key)).await, answer);
    }
    assert_eq!(BO.join(&other).await.store(load("big")).await, "None");
}

async fn a_load_sees_the_save_before_it_and_a_save_over_a_limit_changes_nothing(home: Home) {
    let stand = home.stand();
    let mut player = ADA
        .join(&stand.origin.open_room(json!({"game": "trial"})).await)
        .await;
    let longest = "k".repeat(256);
    assert_eq!(
        player.store(Order::SaveAndLoad(longest.clone(), 5)).await,
        "Some(5)"
    );
    let too_long = format!("{longest}k");
    let batch = save(&[(&longest, None), (&too_long, Some(1))]);
    assert_says(&player.store(batch).await, "at most 256 bytes");
    assert_eq!(player.store(load(&longest)).await, "Some(5)");
}

async fn what_a_game_saves_as_its_players_leave_is_kept_when_the_server_stops(home: Home) {
    let stand = home.stand();
    let public = |stand: &Stand| format!("http://{}/?game=trial", stand.origin.address);
    let player = ADA.join(&public(&stand)).await;
    let (_, farewell) = tokio::join!(stand.server.stop(), player.farewell());
    assert_eq!(farewell.cause, Cause::Shutdown);

    let stand = home.stand();
    let key = ADA.key().id().to_string();
    assert_eq!(
        BO.join(&public(&stand)).await.store(load(&key)).await,
        "Some(0)"
    );
}

#[cfg(unix)]
async fn all_that_anyone_was_told_survives_a_kill(home: Home) {
    let mut process = home.run();
    let (origin, _) = process.invitation().await;
    let options = json!({"bots": 0, "seconds": 10});
    let wish = json!({"game": "blobs", "name": "Friday", "capacity": 5, "options": options});
    let link = origin.open_room(wish).await;
    let mut owner = ADA.join(&link).await;
    let (heir, pest) = (BO.join(&link).await, CY.join(&link).await);
    owner.decree(Decree::Ban(pest.id()), "Cy is banned.").await;
    until_famous(&mut owner, "Ada").await;
    // The room's orders are stored in turn, so this one's answer also vouches for the hall.
    owner
        .decree(Decree::Password(Password::new("owl")), "is set.")
        .await;
    owner.decree(Decree::NewCode, "code is now").await;
    owner
        .decree(Decree::HandOn(heir.id()), "Bo owns the room now.")
        .await;
    let code = owner.with(|seat| seat.held().unwrap().0);

    // The kill comes while more rooms are being written.
    let mut codes = Vec::new();
    for round in 0..3 {
        let origin = match round {
            0 => origin.clone(),
            _ => process.invitation().await.0,
        };
        let making = (0..20).map(|_| open_room(&origin, json!({"game": "lobby"})));
        let mut making = FuturesUnordered::from_iter(making);
        for _ in 0..5 {
            codes.extend(making.next().await);
        }
        process.signal("KILL");
        assert_eq!(process.exit_code().await, None);
        process = home.run();
    }

    let (origin, _) = process.invitation().await;
    for code in codes {
        assert!(exists(&origin, &code).await, "room {code} is lost");
    }
    let room = origin.get(&format!("/api/rooms/{code}")).await.json();
    assert_eq!(
        json!([room["name"], room["capacity"]]),
        json!(["Friday", 5])
    );
    let link = origin.link(code);
    // In a service, the killed server's lease runs out first.
    ADA.roam(&link).await.with(Seat::leave);
    assert_eq!(CY.refusal(&link).await, Some(Cause::Banned));
    assert_eq!(DI.refusal(&link).await, Some(Cause::PasswordNeeded));
    let mut guest = DI.knock(&link, Some("owl")).await.unwrap();
    until_famous(&mut guest, "Ada").await;
    assert!(!ADA.join(&link).await.is_owner() && BO.join(&link).await.is_owner());
    assert!(!process.stderr().contains("ERROR"), "{}", process.stderr());
}

#[tokio::test]
async fn a_backup_is_taken_while_the_server_writes_and_is_restored_once_it_has_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let (data, backup) = (
        folder.path().join("data"),
        folder.path().join("it's Friday.db"),
    );
    assert_says(
        &command(&data, "backup", &backup).await.unwrap_err(),
        "there is none",
    );
    let stand = stand_in(&data);
    let code = open_room(&stand.origin, json!({"game": "trial"})).await;
    let mut player = ADA.join(&stand.origin.link(&code)).await;
    let pair = |size| save(&[("left", Some(size)), ("right", Some(size))]);
    assert_eq!(player.store(pair(100_000)).await, "Saved");
    let saving = async {
        for size in 100_001.. {
            assert_eq!(player.store(pair(size)).await, "Saved");
        }
    };
    tokio::select! {
        () = saving => {}
        said = command(&data, "backup", &backup) => assert_says(&said.unwrap(), "rooms: 3, saves: 2"),
    }
    let later = open_room(&stand.origin, json!({"game": "trial"})).await;
    assert_says(
        &command(&data, "backup", &backup).await.unwrap_err(),
        "exists",
    );
    assert_says(
        &command(&data, "restore", &backup).await.unwrap_err(),
        "a running server has it",
    );
    stand.server.stop().await;

    for data in [&data, &folder.path().join("another machine")] {
        command(data, "restore", &backup).await.unwrap();
        let stand = stand_in(data);
        let mut player = ADA.join(&stand.origin.link(&code)).await;
        let left = player.store(load("left")).await;
        assert_says(&left, "Some(10");
        assert_eq!(player.store(load("right")).await, left);
        assert!(player.is_owner() && !exists(&stand.origin, &later).await);
    }
    let replaced = data.join("parlor.db.before-restore-1");
    assert_says(
        &command(&data, "check", &replaced).await.unwrap(),
        "rooms: 4",
    );
}

#[tokio::test]
async fn a_database_is_named_by_its_url_and_serves_one_server_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("elsewhere/games.db");
    let start = || {
        let url = format!("sqlite:{}", file.display());
        Process::start("--port 0 --data data", |command| {
            command.args(["--database", &url])
        })
    };
    let mut first = start();
    first.invitation().await;
    assert!(file.exists() && !first.folder().join("data/parlor.db").exists());
    let mut second = start();
    assert_eq!(second.exit_code().await, Some(1));
    assert_says(&second.stderr(), "a running server has it");
    let spare = file.with_added_extension("spare");
    eventually("a spare copy", async || spare.exists().then_some(())).await;

    let mut other =
        Process::run("--port 0 --data data --database mysql://ada:owl@localhost/parlor");
    assert_eq!(other.exit_code().await, Some(1));
    assert_says(&other.stderr(), "stores only in SQLite");
    assert!(!other.stderr().contains("owl"));
}
