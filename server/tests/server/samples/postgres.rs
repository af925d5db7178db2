//! A PostgreSQL database of each format, as plain SQL.

use super::frozen::path;
use super::has_the_samples_secrets;
use crate::stand::{Origin, Process};
use crate::storage::files::plays_the_sample;
use parlor_test_postgres::Postgres;

async fn serve(postgres: &Postgres) -> (Process, Origin) {
    let url = postgres.url();
    let flags = format!("--bind 127.0.0.1 --port 0 --data data --database {url}");
    let mut process = Process::run(&flags);
    let (origin, _) = process.invitation().await;
    (process, origin)
}

#[tokio::test]
async fn the_sample_of_each_format_up_to_the_present_one_still_plays() {
    let new = Postgres::start();
    drop(serve(&new).await);
    let present = new.ask("SELECT MAX(format) FROM parlor_formats");
    for format in 1..=present.parse::<u32>().unwrap() {
        let (postgres, name) = (Postgres::start(), format!("postgres-{format}.sql"));
        postgres.ask(&std::fs::read_to_string(path(&name)).expect(&name));
        let (_process, origin) = serve(&postgres).await;
        plays_the_sample(&origin).await;
        has_the_samples_secrets(&origin).await;
    }
}
