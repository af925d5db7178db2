//! Which database a server uses, and what a host can do with the whole of one.

use super::sqlite::{DatabaseFile, Inventory};
use super::{moving, postgres};
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use std::{fmt, str::FromStr};

/// Where a server keeps its rooms, players and saves: a SQLite file of its own, or a PostgreSQL
/// database, with which it is one server of a service.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Database(pub(super) Kind);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Sqlite(DatabaseFile),
    Postgres(postgres::Address),
}

impl FromStr for Database {
    type Err = &'static str;

    /// No error repeats the URL, which may hold a password.
    fn from_str(url: &str) -> Result<Self, Self::Err> {
        const SHAPE: &str = "it must look like sqlite:parlor.db or postgres://user@host/parlor";
        let (scheme, rest) = url.trim().split_once(':').ok_or(SHAPE)?;
        Ok(Self(match scheme.to_ascii_lowercase().as_str() {
            "sqlite" => Kind::Sqlite(DatabaseFile::from_url(rest)?),
            "postgres" | "postgresql" => Kind::Postgres(postgres::Address::from_url(rest)?),
            _ if rest.starts_with("//") => {
                return Err("this server stores only in SQLite and PostgreSQL");
            }
            _ => return Err(SHAPE),
        }))
    }
}

impl fmt::Display for Database {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Sqlite(file) => file.fmt(formatter),
            Kind::Postgres(address) => address.fmt(formatter),
        }
    }
}

impl Database {
    /// The usual one, in a server's data folder.
    pub fn in_folder(data: &Path) -> Self {
        Self(Kind::Sqlite(DatabaseFile(data.join("parlor.db"))))
    }

    /// The same, with a relative path taken from `folder`.
    pub fn relative_to(self, folder: &Path) -> Self {
        match self.0 {
            Kind::Sqlite(file) => Self(Kind::Sqlite(DatabaseFile(folder.join(file.0)))),
            Kind::Postgres(_) => self,
        }
    }

    pub(crate) fn is_shared(&self) -> bool {
        matches!(self.0, Kind::Postgres(_))
    }

    fn file(&self, tool: &str) -> Result<&DatabaseFile> {
        match &self.0 {
            Kind::Sqlite(file) => Ok(file),
            Kind::Postgres(_) => bail!("{self} is in PostgreSQL, for which {tool} does that"),
        }
    }

    /// Says what a SQLite database or a backup holds, after reading all of it.
    pub fn inspect(file: &Path) -> Result<Inventory> {
        DatabaseFile::inspect(file)
    }

    /// Copies it to a new file. A server may be running.
    pub fn back_up(&self, backup: &Path) -> Result<Inventory> {
        self.file("pg_dump")?.back_up(backup)
    }

    /// Puts a backup in its place, and says under which name what was there is kept.
    pub fn restore(&self, backup: &Path) -> Result<(Inventory, Option<PathBuf>)> {
        self.file("pg_restore")?.restore(backup)
    }

    /// Copies it, and the secrets in the folder `data`, to PostgreSQL: all of it or nothing.
    pub async fn move_to(&self, target: &Self, data: &Path) -> Result<Inventory> {
        let moving = async {
            match (&self.0, &target.0) {
                (Kind::Sqlite(from), Kind::Postgres(to)) => moving::copy(from, to, data).await,
                _ => bail!("a move is from SQLite to a postgres:// URL"),
            }
        };
        (moving.await).with_context(|| format!("cannot move {self} to {target}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_names_a_database_in_each_usual_way_and_its_password_is_never_shown() {
        for (url, shown) in [
            ("sqlite:parlor.db", "parlor.db"),
            (
                " SQLite://data/my%20games.db?mode=rwc\r\n",
                "data/my games.db",
            ),
            ("sqlite:///var/lib/parlor.db", "/var/lib/parlor.db"),
            (
                "postgres://ada:owl@db.example:6543/games?sslmode=require",
                "postgres://db.example:6543/games",
            ),
            (
                "PostgreSQL://ada@db.example:5432/games?password=owl\n",
                "postgres://db.example:5432/games",
            ),
        ] {
            let database: Database = url.parse().unwrap();
            assert_eq!(database.to_string(), shown);
            assert!(!format!("{database:?}").contains("owl"));
        }
    }

    #[test]
    fn any_other_url_is_told_what_is_wrong() {
        for (url, cause) in [
            ("mysql://ada:secret@localhost/parlor", "only in SQLite"),
            ("postgres://localhost:port/parlor", "must look like"),
            (
                "postgres://localhost/parlor?sslmode=maybe",
                "must look like",
            ),
            ("parlor.db", "must look like"),
            (r"C:\parlor.db", "must look like"),
            ("sqlite://", "must look like"),
            ("sqlite::memory:", "must name a file"),
            ("sqlite:parlor.db?mode=ro", "no parameters"),
        ] {
            let error = url.parse::<Database>().unwrap_err();
            assert!(error.contains(cause), "{url}");
        }
    }
}
