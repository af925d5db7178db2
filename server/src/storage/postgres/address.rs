//! A PostgreSQL database's URL, which is shown without its user and password.

use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Executor, PgConnection};
use std::fmt;
use std::io::ErrorKind;

/// What every session is set to. A transaction whose server has gone must not keep its locks.
const HABITS: &str = "SET idle_in_transaction_session_timeout = '10s';
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
    SET default_transaction_isolation = 'read committed'; SET client_min_messages = warning";

#[derive(Clone, PartialEq, Eq)]
pub(in crate::storage) struct Address {
    url: String,
    shown: String,
}

impl Address {
    /// Reads what follows the scheme's colon.
    pub(in crate::storage) fn from_url(rest: &str) -> Result<Self, &'static str> {
        const SHAPE: &str =
            "it must look like postgres://user:password@host:5432/parlor?sslmode=verify-full";
        let url = format!("postgres:{rest}");
        let options = url.parse().ok().filter(|_| rest.starts_with("//"));
        let options: PgConnectOptions = options.ok_or(SHAPE)?;
        let (host, port) = (options.get_host(), options.get_port());
        let name = options.get_database().unwrap_or_default();
        let shown = format!("postgres://{host}:{port}/{name}");
        Ok(Self { url, shown })
    }

    /// `name` is what the session goes by in `pg_stat_activity`.
    pub(in crate::storage) async fn connect(&self, name: &str) -> sqlx::Result<PgConnection> {
        let options = self.url.parse::<PgConnectOptions>()?;
        let options = options.application_name(name).disable_statement_logging();
        let connecting = async {
            let mut connection = options.connect().await?;
            connection.execute(HABITS).await?;
            Ok(connection)
        };
        let silent = std::io::Error::new(ErrorKind::TimedOut, "it does not answer");
        let connected = tokio::time::timeout(crate::PATIENCE, connecting).await;
        connected.unwrap_or(Err(silent.into()))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.shown)
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
