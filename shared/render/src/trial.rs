//! Finds out whether this GPU is faster with multiview, by timing some real frames each way.

/// Stereo frames before the trial, so that there is something to draw and the driver has settled.
const WAIT: u32 = 90;
/// Frames each way. They take turns, and each is waited for, which halves the frame rate meanwhile.
const FRAMES: usize = 7;
/// Multiview takes a second G-buffer's memory, so it must be ahead by this share.
const MARGIN: f64 = 0.03;

/// How two eyes' G-buffers are filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pairing {
    /// One after the other, in one texture.
    Apart,
    /// The same, each in its layer, so that no texture is made between the frames of a trial.
    Layered,
    Shared,
}

#[derive(Default)]
pub(crate) struct Trial {
    waited: u32,
    /// Seconds: without multiview, and with it.
    times: [Vec<f64>; 2],
}

impl Trial {
    /// How to draw the next stereo frame, and whether to time it.
    pub(crate) fn next(&mut self, wish: Option<bool>) -> (Pairing, bool) {
        let settled = |shared| [Pairing::Apart, Pairing::Shared][usize::from(shared)];
        self.waited = self.waited.saturating_add(1);
        let [apart, shared] = &mut self.times;
        match wish {
            Some(shared) => (settled(shared), false),
            None if self.waited <= WAIT => (Pairing::Apart, false),
            None if shared.len() < apart.len() => (Pairing::Shared, true),
            None if apart.len() < FRAMES => (Pairing::Layered, true),
            None => {
                let [apart, shared] = [apart, shared].map(|times| {
                    times.sort_by(f64::total_cmp);
                    times[FRAMES / 2]
                });
                (settled(shared < apart * (1.0 - MARGIN)), false)
            }
        }
    }

    pub(crate) fn note(&mut self, pairing: Pairing, seconds: f64) {
        self.times[usize::from(pairing == Pairing::Shared)].push(seconds);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn multiview_is_kept_only_if_it_is_clearly_faster_whatever_its_first_frame_took() {
        for (seconds, wanted) in [
            (0.009, Pairing::Shared),
            (0.0099, Pairing::Apart),
            (0.012, Pairing::Apart),
        ] {
            let (mut trial, mut timed) = (Trial::default(), 0);
            for _ in 0..200 {
                if let (pairing, true) = trial.next(None) {
                    timed += 1;
                    let took = match pairing {
                        Pairing::Shared if timed == 2 => 1.0,
                        Pairing::Shared => seconds,
                        _ => 0.01,
                    };
                    trial.note(pairing, took);
                }
            }
            assert_eq!((trial.next(None), timed), ((wanted, false), 2 * FRAMES));
            assert_eq!(trial.next(Some(false)), (Pairing::Apart, false));
        }
    }
}
