//! Keeps one room's recordings in the host's folder: a file for each sitting.

use parlor_link::Reel;
use parlor_play::Footage;
use parlor_protocol::RoomCode;
use std::io::{ErrorKind, Result};
use std::path::PathBuf;
use time::OffsetDateTime;

pub(crate) struct Archive {
    folder: PathBuf,
    code: RoomCode,
    /// During a sitting: its file, unless that could not be made.
    sitting: Option<Option<Reel>>,
}

impl Archive {
    pub(crate) fn new(folder: PathBuf, code: RoomCode) -> Self {
        Self {
            folder,
            code,
            sitting: None,
        }
    }

    /// A failure is logged once and ends that recording. Play goes on.
    pub(crate) fn add(&mut self, footage: Footage) {
        let (code, folder) = (self.code, self.folder.clone());
        let complain =
            |error| tracing::error!(room = %code, "cannot record in {}: {error}", folder.display());
        let mut reel = self
            .sitting
            .take()
            .unwrap_or_else(|| self.create().map_err(complain).ok());
        if let Some(reel) = &mut reel {
            reel.add(footage.bytes).unwrap_or_else(complain);
            if footage.is_last {
                reel.finish().unwrap_or_else(complain);
            }
        }
        self.sitting = (!footage.is_last).then_some(reel);
    }

    fn create(&self) -> Result<Reel> {
        let now = OffsetDateTime::now_utc();
        let (hour, minute, second) = now.to_hms();
        let stem = format!(
            "{}-{}-{hour:02}{minute:02}{second:02}",
            self.code,
            now.date()
        );
        let (mut name, mut count) = (stem.clone(), 1);
        loop {
            let file = self.folder.join(format!("{name}.replay"));
            match Reel::create(&file) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    count += 1;
                    name = format!("{stem}-{count}");
                }
                made => {
                    return made.inspect(
                        |_| tracing::info!(room = %self.code, "recording to {}", file.display()),
                    );
                }
            }
        }
    }
}
