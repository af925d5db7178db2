//! The settings' file. An edit to it takes effect at once, and a change in the menu is written to it.

use anyhow::{Context, Result, ensure};
use parlor_client::App;
use std::io::{ErrorKind, Read};
use std::path::PathBuf;
use std::time::SystemTime;

/// Seconds between looks at the file.
const LOOK_SECONDS: f64 = 0.5;
/// A thousand times what all settings take.
const MAX_BYTES: u64 = 1 << 20;

pub(crate) struct SettingsFile {
    path: PathBuf,
    /// Its time and length when it was last read or written.
    stamp: Option<(SystemTime, u64)>,
    /// One that could not be read is never written over.
    is_readable: bool,
    next_look: f64,
}

impl SettingsFile {
    /// The file at `path`, or else in the platform's usual place, if this user has one.
    pub(crate) fn new(path: Option<PathBuf>) -> Option<Self> {
        let usual = || {
            Some(
                directories::ProjectDirs::from("", "", "parlor")?
                    .config_dir()
                    .join("settings.toml"),
            )
        };
        Some(Self {
            path: path.or_else(usual)?,
            stamp: None,
            is_readable: true,
            next_look: 0.0,
        })
    }

    fn stamp(&self) -> Option<(SystemTime, u64)> {
        let metadata = self.path.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    }

    /// Brings the app and the file into step, twice a second or when `urgent`.
    pub(crate) fn tend(&mut self, app: &mut App, now: f64, urgent: bool) {
        if now < self.next_look && !urgent {
            return;
        }
        self.next_look = now + LOOK_SECONDS;
        let stamp = self.stamp();
        // An editor may take the file away for a moment while it saves.
        if stamp.is_some() && std::mem::replace(&mut self.stamp, stamp) != stamp {
            let text = self.read();
            self.is_readable = text.is_ok();
            match text {
                Ok(text) => app.load_settings(&text),
                Err(error) => app.notify(format!("Cannot read {}: {error:#}", self.path.display())),
            }
        }
        if let Some(text) = app.poll_settings()
            && let Err(error) = self.write(&text)
        {
            app.notify(format!("Cannot save {}: {error:#}", self.path.display()));
        }
    }

    /// Prints every setting as the file leaves it. It is a failure if any line is left out.
    pub(crate) fn show(&self) -> Result<()> {
        let text = if self.path.exists() {
            self.read()
        } else {
            Ok(String::new())
        };
        let text = text.with_context(|| format!("cannot read {}", self.path.display()))?;
        let (settings, complaints) = parlor_client::settings::explain(&text);
        print!("{settings}");
        ensure!(complaints.is_empty(), "{}", complaints.join("\n"));
        Ok(())
    }

    fn read(&self) -> Result<String> {
        let mut bytes = Vec::new();
        std::fs::File::open(&self.path)?
            .take(MAX_BYTES + 1)
            .read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= MAX_BYTES, "it is over 1 MiB");
        String::from_utf8(bytes)
            .ok()
            .filter(|text| !text.contains('\0'))
            .context("it must be saved as UTF-8")
    }

    /// In one step, so that a crash leaves the old file or the new.
    fn write(&mut self, text: &str) -> Result<()> {
        ensure!(
            self.is_readable,
            "what is in it could not be read, and would be lost"
        );
        let path = match self.path.canonicalize() {
            Err(error) if error.kind() == ErrorKind::NotFound => self.path.clone(),
            linked => linked?,
        };
        ensure!(!path.exists() || path.is_file(), "it is not a plain file");
        path.parent().map(std::fs::create_dir_all).transpose()?;
        let draft = path.with_added_extension("part");
        std::fs::write(&draft, text)?;
        std::fs::rename(draft, path)?;
        self.stamp = self.stamp();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_of_1_mib_is_read_and_a_larger_one_is_refused_with_that_limit() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        let file = SettingsFile::new(Some(path.clone())).unwrap();
        for size in [1 << 20, (1 << 20) + 1, 64 << 20] {
            std::fs::write(&path, "#".repeat(size)).unwrap();
            match file.read().map_err(|error| error.to_string()) {
                Ok(text) => assert_eq!([text.len(), size], [1 << 20; 2]),
                Err(said) => assert!(size > 1 << 20 && said.ends_with("over 1 MiB"), "{said}"),
            }
        }
    }
}
