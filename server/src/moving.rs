//! `parlor-server move`.

use crate::configuration::Flags;
use anyhow::{Result, anyhow};
use parlor_server::Database;
use std::io::{Write, stdout};
use std::process::ExitCode;

/// It takes the server's own flags, so that it finds the same database.
#[derive(clap::Args)]
pub(crate) struct Move {
    /// The PostgreSQL database, as postgres://user:password@host/name
    // As text, since clap would repeat a wrong one, password and all.
    url: String,
    #[command(flatten)]
    flags: Flags,
}

impl Move {
    pub(crate) async fn run(self) -> Result<ExitCode> {
        let target: Database =
            (self.url.parse()).map_err(|why| anyhow!("the URL is wrong: {why}"))?;
        let settings = self.flags.configuration()?.server;
        let database = settings.database();
        let inventory = database.move_to(&target, &settings.data).await?;
        writeln!(
            stdout(),
            "Copied {database} to {target}: {inventory}.\n\
             The file is as it was. Start each server with that URL as its --database."
        )?;
        Ok(ExitCode::SUCCESS)
    }
}
