//! The player's key: made once, kept in the user's data folder, and shown to no server as it is.

use anyhow::{Context, Result, anyhow};
use parlor_protocol::PlayerKey;
use std::io::{ErrorKind, Write};
use std::path::Path;

/// The kept key. If there can be none, the player is warned and plays as a stranger.
pub(crate) fn load() -> Result<PlayerKey> {
    let mut fresh = PlayerKey([0; 16]);
    getrandom::fill(&mut fresh.0)
        .map_err(|error| anyhow!("the system gives no random numbers: {error}"))?;
    let Some(folders) = directories::ProjectDirs::from("", "", "parlor") else {
        return Ok(fresh);
    };
    let file = folders.data_dir().join("player.key");
    Ok(read_or_keep(&file, fresh).unwrap_or_else(|error| {
        let file = file.display();
        log::warn!("cannot use {file}: {error:#}; rooms will not know you this time");
        fresh
    }))
}

fn read_or_keep(file: &Path, fresh: PlayerKey) -> Result<PlayerKey> {
    match std::fs::read_to_string(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        text => {
            let key = PlayerKey::from_stored(&text?);
            return key.context("it holds no key that this Parlor reads; delete it for a new one");
        }
    }
    file.parent().map(std::fs::create_dir_all).transpose()?;
    let draft = file.with_added_extension("part");
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut written = options
        .write(true)
        .create(true)
        .truncate(true)
        .open(&draft)?;
    writeln!(written, "{}", fresh.to_stored())?;
    written.sync_all()?;
    std::fs::rename(draft, file)?;
    Ok(fresh)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_made_once_and_a_damaged_one_is_left_as_it_is() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("new/player.key");
        let [first, second] = [1, 2].map(|byte| PlayerKey([byte; 16]));
        assert_eq!(read_or_keep(&file, first).unwrap(), first);
        assert_eq!(read_or_keep(&file, second).unwrap(), first);
        std::fs::write(&file, "parlor-key-1:01").unwrap();
        assert!(read_or_keep(&file, second).is_err());
        assert_eq!(std::fs::read(&file).unwrap(), b"parlor-key-1:01");
    }
}
