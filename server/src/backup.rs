//! `parlor-server backup` and `restore`.

use crate::configuration::Flags;
use anyhow::Result;
use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

/// It takes the server's own flags, so that it finds the same database.
#[derive(clap::Args)]
pub(crate) struct Backup {
    /// The backup
    file: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

impl Backup {
    pub(crate) fn make(self) -> Result<ExitCode> {
        let database = self.flags.configuration()?.server.database();
        let (inventory, file) = (database.back_up(&self.file)?, self.file.display());
        writeln!(stdout(), "Backed {database} up to {file}: {inventory}.")?;
        Ok(ExitCode::SUCCESS)
    }

    pub(crate) fn restore(self) -> Result<ExitCode> {
        let database = self.flags.configuration()?.server.database();
        let ((inventory, aside), file) = (database.restore(&self.file)?, self.file.display());
        writeln!(stdout(), "Restored {database} from {file}: {inventory}.")?;
        if let Some(aside) = aside {
            writeln!(stdout(), "What was there is kept as {}.", aside.display())?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
