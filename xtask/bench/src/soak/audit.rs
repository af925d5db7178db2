//! Watches the database itself: that no saved edit goes missing, and who it is that saves.

use super::cast::MASONRY;
use anyhow::{Context, Error, Result};
use parlor_catalogue::voxel::saves;
use parlor_test_postgres::Postgres;
use std::collections::BTreeSet;

/// A row for each save, which goes with its transaction if that is refused.
const TRIGGER: &str = "
    CREATE TABLE audit (is_stray BOOLEAN NOT NULL, is_bookmark BOOLEAN NOT NULL);
    CREATE FUNCTION note() RETURNS TRIGGER LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO audit SELECT NOT EXISTS (SELECT FROM leases
            WHERE room = NEW.room AND 'parlor ' || server = current_setting('application_name')),
            NEW.key = 'bookmark';
        RETURN NULL;
    END $$;
    CREATE CONSTRAINT TRIGGER noting AFTER INSERT OR UPDATE ON saves
        INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note()";

/// A room's code, and a block.
type Edit = (String, [i32; 3]);

#[derive(Default)]
pub(super) struct Audit {
    saved: BTreeSet<Edit>,
    lost: BTreeSet<Edit>,
}

impl Audit {
    pub(super) fn start(postgres: &Postgres) -> Self {
        postgres.ask(TRIGGER);
        Self::default()
    }

    /// Masons only add, so a block that was in the database once must be there ever after.
    pub(super) fn read_worlds(&mut self, postgres: &Postgres) -> Result<()> {
        let select = format!(
            "SELECT code, key, encode(bytes, 'hex') FROM saves JOIN rooms ON id = room
             WHERE name = '{MASONRY}'"
        );
        let answer = postgres.psql().args(["--command", &select]).output()?;
        // The database may be down just now.
        if !answer.status.success() {
            return Ok(());
        }
        let mut present = BTreeSet::new();
        for line in String::from_utf8(answer.stdout)?.lines() {
            let [code, key, hex] = Vec::from_iter(line.split('|'))[..] else {
                anyhow::bail!("psql printed {line:?}");
            };
            let bytes = (0..hex.len() / 2).map(|at| u8::from_str_radix(&hex[at * 2..][..2], 16));
            let blocks = saves::edited(key, &bytes.collect::<Result<Vec<_>, _>>()?);
            let blocks = blocks.map_err(Error::msg)?.into_iter();
            present.extend(blocks.map(|block| (code.to_owned(), block)));
        }
        self.lost.extend(self.saved.difference(&present).cloned());
        self.saved.append(&mut present);
        Ok(())
    }

    pub(super) fn saved(&self) -> usize {
        self.saved.len()
    }

    pub(super) fn lost(&self) -> usize {
        self.lost.len()
    }

    /// How many were saved, and how many are still there.
    pub(super) fn bookmarks(postgres: &Postgres) -> Result<(f64, f64)> {
        let saved = postgres.ask("SELECT COUNT(*) FROM audit WHERE is_bookmark");
        let left = postgres.ask("SELECT COUNT(*) FROM saves WHERE key = 'bookmark'");
        Ok((saved.parse()?, left.parse()?))
    }

    pub(super) fn saves_and_strays(postgres: &Postgres) -> Result<(f64, f64)> {
        let counts = postgres.ask("SELECT COUNT(*), COUNT(*) FILTER (WHERE is_stray) FROM audit");
        let (saves, strays) = counts.split_once('|').context("psql printed no counts")?;
        Ok((saves.parse()?, strays.parse()?))
    }
}
