//! Work that a view wants done away from the frame. A shell does it on a thread or in a Web Worker.

use std::sync::{Arc, OnceLock, Weak};
use std::task::Poll;

/// An input for a game's pure function of bytes.
#[derive(Debug)]
pub struct Chore {
    /// The game's name in the catalogue.
    pub game: &'static str,
    /// What its function is given.
    pub input: Vec<u8>,
    output: Weak<OnceLock<Vec<u8>>>,
}

/// Where a chore's output arrives. Dropping it calls the chore off.
#[derive(Debug)]
pub struct Awaited(Arc<OnceLock<Vec<u8>>>);

impl Chore {
    /// A chore for [`Scene::chores`](crate::Scene::chores), and its other end.
    pub fn new(game: &'static str, input: Vec<u8>) -> (Self, Awaited) {
        let awaited = Awaited(Arc::default());
        let output = Arc::downgrade(&awaited.0);
        (
            Self {
                game,
                input,
                output,
            },
            awaited,
        )
    }

    /// Whether anyone still waits for it.
    pub fn is_wanted(&self) -> bool {
        self.output.strong_count() > 0
    }

    /// Hands over what the function gave.
    pub fn finish(self, output: Vec<u8>) {
        if let Some(awaited) = self.output.upgrade() {
            awaited.get_or_init(|| output);
        }
    }
}

impl Awaited {
    /// The output, or nothing if the chore was dropped undone.
    pub fn poll(&self) -> Poll<Option<&[u8]>> {
        let is_dropped = Arc::weak_count(&self.0) == 0;
        match self.0.get() {
            None if !is_dropped => Poll::Pending,
            output => Poll::Ready(output.map(Vec::as_slice)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_end_of_a_chore_hears_of_the_other() {
        let [done, lost, unwanted] = [(); 3].map(|()| Chore::new("game", Vec::new()));
        assert!(done.0.is_wanted() && done.1.poll().is_pending());
        done.0.finish(vec![7]);
        assert_eq!(done.1.poll(), Poll::Ready(Some(&[7][..])));
        drop((lost.0, unwanted.1));
        assert!(lost.1.poll() == Poll::Ready(None) && !unwanted.0.is_wanted());
    }
}
