//! `parlor-server check`: says what a file holds, or why it cannot be used.

use crate::{bounded, configuration};
use anyhow::{Context, Result, anyhow, bail};
use parlor_catalogue::catalogue;
use parlor_server::{content_kind, import_content};
use parlor_voxels::Build;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Above the largest file of any kind. Each kind has its own limit too.
const MAX_BYTES: u64 = 1 << 30;

/// A kind of file that Parlor reads.
struct Kind {
    /// Whether a file with this name and these bytes is meant to be one, sound or not.
    claims: fn(&Path, &[u8]) -> bool,
    describe: fn(&Path, &[u8]) -> Result<String>,
}

/// The first to claim a file has it.
const KINDS: &[Kind] = &[
    Kind {
        claims: |file, bytes| parlor_worlds::World::claims(&file.to_string_lossy(), bytes),
        describe: |_, bytes| {
            let read = parlor_worlds::World::import(&parlor_catalogue::catalogue(), "", bytes);
            let (world, survey) = read.map_err(anyhow::Error::msg)?;
            Ok(format!(
                "It is the {} world “{}”: {}.",
                world.game, world.name, survey.about
            ))
        },
    },
    Kind {
        claims: |file, bytes| {
            bytes.starts_with(b"SQLite format 3")
                || file.extension().is_some_and(|ending| ending == "db")
        },
        describe: |file, _| {
            Ok(format!(
                "It is {}.",
                parlor_server::Database::inspect(file)?
            ))
        },
    },
    Kind {
        claims: |file, bytes| Build::claims(&file.to_string_lossy(), bytes),
        describe: |_, bytes| Ok(Build::read(bytes)?.to_string()),
    },
    Kind {
        claims: |file, _| parlor_models::claims(&file.to_string_lossy()),
        describe: describe_model,
    },
    Kind {
        claims: |file, _| content_kind(&catalogue(), file).is_some(),
        describe: |file, _| describe_content(file),
    },
    Kind {
        claims: |file, _| {
            let name = file
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase();
            name.contains("guest") && !name.ends_with(".toml")
        },
        describe: |_, bytes| parlor_server::describe_guests(bytes),
    },
    // Settings have no mark of their own, so they come last.
    Kind {
        claims: |_, _| true,
        describe: configuration::describe,
    },
];

#[derive(clap::Args)]
pub(crate) struct Check {
    /// The file
    file: PathBuf,
}

impl Check {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let name = self.file.display();
        let description = describe(&self.file).with_context(|| format!("cannot use {name}"))?;
        writeln!(std::io::stdout(), "{}", description.trim_end())?;
        Ok(ExitCode::SUCCESS)
    }
}

fn describe(file: &Path) -> Result<String> {
    let bytes = bounded::read(file, MAX_BYTES)?;
    let kind = KINDS.iter().find(|kind| (kind.claims)(file, &bytes));
    (kind.context("it is of no kind that Parlor reads")?.describe)(file, &bytes)
}

fn describe_content(file: &Path) -> Result<String> {
    let kind = content_kind(&catalogue(), file).context("no game reads it")?;
    Ok(import_content(&kind, file)
        .map_err(anyhow::Error::msg)?
        .description)
}

/// A model is an avatar, or else a game's content.
fn describe_model(file: &Path, bytes: &[u8]) -> Result<String> {
    match parlor_models::Avatar::read(bytes) {
        Ok(avatar) => Ok(format!("It is an avatar: {}.", avatar.about)),
        Err(cause) if content_kind(&catalogue(), file).is_none() => bail!(cause),
        Err(cause) => describe_content(file)
            .map_err(|other| anyhow!("as an avatar, {cause}; for a game, {other}")),
    }
}
