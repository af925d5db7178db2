//! Writes one recording to its file, on a thread of its own, so that a slow disk delays no tick.

use parlor_play::Playback;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};
use std::thread::JoinHandle;

/// Parts that may wait for the disk: five minutes of play.
const MAX_WAITING: usize = 300;

/// A recording's file. Dropping it waits for what was added to be written.
#[derive(Debug)]
pub struct Reel {
    parts: Option<SyncSender<Vec<u8>>>,
    writer: Option<JoinHandle<io::Result<()>>>,
    length: u64,
}

impl Reel {
    /// Makes the file. One that is there already is never overwritten.
    pub fn create(path: &Path) -> io::Result<Self> {
        let mut file = File::create_new(path)?;
        let (parts, waiting) = sync_channel::<Vec<u8>>(MAX_WAITING);
        let writer = std::thread::Builder::new()
            .spawn(move || waiting.iter().try_for_each(|part| file.write_all(&part)))?;
        Ok(Self {
            parts: Some(parts),
            writer: Some(writer),
            length: 0,
        })
    }

    /// Adds to the file. The first failure is returned, and the file ends there; it still plays.
    pub fn add(&mut self, part: Vec<u8>) -> io::Result<()> {
        let Some(parts) = self.parts.take() else {
            return Ok(());
        };
        self.length += part.len() as u64;
        if self.length > Playback::MAX_BYTES {
            return Err(io::Error::other("it has reached the limit of 2 GiB"));
        }
        match parts.try_send(part) {
            Ok(()) => {
                self.parts = Some(parts);
                Ok(())
            }
            Err(TrySendError::Full(_)) => Err(io::Error::other("the disk is five minutes behind")),
            Err(TrySendError::Disconnected(_)) => self.finish(),
        }
    }

    /// Waits until all is written, and says if it could not be.
    pub fn finish(&mut self) -> io::Result<()> {
        self.parts = None;
        self.writer
            .take()
            .and_then(|writer| writer.join().ok())
            .unwrap_or(Ok(()))
    }
}

impl Drop for Reel {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recording_ends_at_2_gib_says_so_once_and_keeps_what_came_before() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("reel");
        let mut reel = Reel::create(&path).unwrap();
        reel.length = (2 << 30) - 4;
        reel.add(b"last".to_vec()).unwrap();
        assert!(reel.add(vec![0]).unwrap_err().to_string().contains("2 GiB"));
        reel.add(vec![0; 1 << 20]).unwrap();
        reel.finish().unwrap();
        assert_eq!(std::fs::read(path).unwrap(), b"last");
    }
}
