//! What a local room does: it plays, perhaps into a recording, or it shows one.

use crate::worlds::Scribes;
use anyhow::{Context, Result, anyhow, ensure};
use parlor_link::{Link, Reel, local};
use parlor_play::{Catalogue, Playback, Solo};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

/// How a replay ended, once it has.
pub(crate) type Verdict = Arc<OnceLock<Result<String, String>>>;

/// Opens local rooms. Only the first is recorded, or is a replay.
pub(crate) struct Rooms {
    pub(crate) catalogue: Catalogue,
    /// Unless worlds are kept only in memory.
    pub(crate) scribes: Option<Scribes>,
    seed: Option<u64>,
    replay: Option<Solo>,
    reel: Option<(PathBuf, Reel)>,
    pub(crate) verdict: Verdict,
}

impl Rooms {
    pub(crate) fn new(catalogue: Catalogue, seed: Option<u64>, keeps_worlds: bool) -> Self {
        Self {
            catalogue,
            scribes: keeps_worlds.then(Scribes::default),
            seed,
            replay: None,
            reel: None,
            verdict: Verdict::default(),
        }
    }

    pub(crate) fn replay(&mut self, file: &Path) -> Result<()> {
        let open = || {
            let mut bytes = Vec::new();
            std::fs::File::open(file)?
                .take(Playback::MAX_BYTES + 1)
                .read_to_end(&mut bytes)?;
            ensure!(
                bytes.len() as u64 <= Playback::MAX_BYTES,
                "it is over 2 GiB"
            );
            Solo::replay(self.catalogue.clone(), bytes).map_err(|reason| anyhow!(reason))
        };
        self.replay = Some(open().with_context(|| format!("cannot replay {}", file.display()))?);
        Ok(())
    }

    pub(crate) fn record(&mut self, file: &Path) -> Result<()> {
        let reel =
            Reel::create(file).with_context(|| format!("cannot record to {}", file.display()))?;
        self.reel = Some((file.to_owned(), reel));
        Ok(())
    }

    pub(crate) fn open(&mut self) -> Link {
        let any_seed = || {
            SystemTime::UNIX_EPOCH
                .elapsed()
                .map_or(0, |since| since.as_nanos() as u64)
        };
        let fresh = || Solo::new(self.catalogue.clone(), self.seed.unwrap_or_else(any_seed));
        let mut solo = self.replay.take().unwrap_or_else(fresh);
        let scribe = self.scribes.as_mut().map(|it| it.start(self.seed));
        if scribe.is_some() {
            solo = solo.keeping_worlds(None);
        }
        let (mut reel, verdict) = (self.reel.take(), Arc::clone(&self.verdict));
        local(
            if reel.is_some() {
                solo.recorded()
            } else {
                solo
            },
            move |solo| {
                scribe.iter().for_each(|scribe| scribe.attend(solo));
                if let Some(outcome) = solo.outcome() {
                    verdict.get_or_init(|| outcome.clone());
                }
                while let Some((footage, (file, reel))) = solo.poll_footage().zip(reel.as_mut()) {
                    let added = reel.add(footage.bytes);
                    if let Err(error) = added.and_then(|()| {
                        if footage.is_last {
                            reel.finish()
                        } else {
                            Ok(())
                        }
                    }) {
                        log::warn!("the recording {} ends here: {error}", file.display());
                    }
                }
            },
        )
    }
}
