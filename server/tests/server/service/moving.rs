//! Moving a SQLite installation into PostgreSQL.

use super::serve;
use crate::stand::{Process, assert_says};
use crate::storage::files::{plays_the_sample, sample};
use parlor_test_postgres::Postgres;
use std::path::Path;

async fn move_to(postgres: &Postgres, data: &Path) -> Result<String, String> {
    let words = format!("move {}", postgres.url());
    let mut process = Process::start(&words, |command| command.arg("--data").arg(data));
    match process.exit_code().await {
        Some(0) => Ok(process.stdout()),
        _ => Err(process.stderr()),
    }
}

#[tokio::test]
async fn the_sample_of_each_format_plays_after_a_move() {
    for format in 1..=2 {
        let (postgres, data) = (Postgres::start(), tempfile::tempdir().unwrap());
        let file = data.path().join("parlor.db");
        std::fs::copy(sample(format), &file).unwrap();
        assert_says(&move_to(&postgres, data.path()).await.unwrap(), "saves: 1");
        assert!(std::fs::read(file).unwrap() == std::fs::read(sample(format)).unwrap());
        let (_process, origin) = serve(&postgres, "").await;
        plays_the_sample(&origin).await;
    }
}

#[tokio::test]
async fn a_move_takes_the_secrets_along_and_writes_over_nothing_that_is_in_use() {
    let (postgres, data) = (Postgres::start(), tempfile::tempdir().unwrap());
    let refusal = async || move_to(&postgres, data.path()).await.unwrap_err();
    assert_says(&refusal().await, "there is none");
    let mut single = Process::start("--port 0", |command| command.arg("--data").arg(data.path()));
    let (origin, front_room) = single.invitation().await;
    let link = origin.open_room(serde_json::json!({"game": "golf"})).await;
    assert_says(&refusal().await, "a running server has it");
    single.stop().await;
    let (mut trial, tried) = serve(&postgres, "").await;
    let lobby = format!("http://{}/?game=lobby", tried.address);
    let mut visitor = crate::stand::ADA.join(&lobby).await;
    // By then the lobby has read that it has no bookmark.
    visitor.plays_on().await;
    assert_says(&refusal().await, "servers are running on it");
    trial.stop().await;
    // A stop waits only a moment for the database, and otherwise leaves its lease to lapse.
    let running = "SELECT COUNT(*) FROM servers WHERE until > now()";
    let is_gone = async || (postgres.ask(running) == "0").then_some(());
    crate::stand::eventually("the server has left", is_gone).await;

    move_to(&postgres, data.path()).await.unwrap();
    assert_says(&refusal().await, "it is in use");
    let (shared, origin) = serve(&postgres, "").await;
    let said = single.stdout();
    let token = said
        .split_whitespace()
        .find_map(|word| word.split_once("#token="));
    assert_says(&shared.stdout(), token.unwrap().1);
    assert_says(&shared.stdout(), &format!("/r/{front_room}"));
    // It trusts only the certificate in the old data folder.
    let room = format!("/api/rooms/{}", super::code(&link));
    assert_eq!(
        origin.secure(data.path()).get(&room).await.json()["game"],
        "golf"
    );
}
