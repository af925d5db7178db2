//! In a development build, gives the renderer the shaders anew whenever one is saved.

use parlor_render::{Renderer, Shaders};
use std::path::PathBuf;
use std::time::{Duration, Instant};

const LOOK_EVERY: Duration = Duration::from_millis(300);

pub(crate) struct Watcher {
    folder: PathBuf,
    seen: Shaders,
    next_look: Instant,
}

impl Watcher {
    /// It watches the source's own folder, or the one that `PARLOR_SHADERS` names.
    pub(crate) fn start() -> Option<Self> {
        let own = || concat!(env!("CARGO_MANIFEST_DIR"), "/../shaders").into();
        cfg!(debug_assertions).then(|| Self {
            folder: std::env::var_os("PARLOR_SHADERS").map_or_else(own, PathBuf::from),
            seen: Shaders::default(),
            next_look: Instant::now(),
        })
    }

    /// Returns what to tell the developer, if anything has changed.
    pub(crate) fn poll(&mut self, renderer: &mut Renderer) -> Option<String> {
        if Instant::now() < self.next_look {
            return None;
        }
        self.next_look = Instant::now() + LOOK_EVERY;
        // An editor may take a file away for a moment while it saves.
        let saved = Shaders::read(|name| std::fs::read_to_string(self.folder.join(name)));
        self.seen = saved.ok().filter(|saved| *saved != self.seen)?;
        Some(match renderer.reload(self.seen.clone()) {
            Ok(()) => "The shaders are reloaded.".to_owned(),
            Err(fault) => {
                log::warn!("{fault}");
                "A shader has a fault, which the log shows. The last good ones stay.".to_owned()
            }
        })
    }
}
