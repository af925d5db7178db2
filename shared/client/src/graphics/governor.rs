//! Draws fewer pixels while frames come late, and more again when they do not.
//!
//! A display that waits for its refresh hides how much time is to spare, so more pixels are tried
//! now and then, and less often each time that they prove too many.

/// The shares of a view's width and height. Each has about a fifth fewer pixels than the last.
const STEPS: [f32; 7] = [1.0, 0.9, 0.8, 0.71, 0.63, 0.56, 0.5];
/// Seconds of frames that are judged together.
const SPELL: f64 = 0.5;
/// A frame that takes longer than this is a pause, and says nothing of the GPU.
const PAUSE: f64 = 0.25;
/// Frames are late when they take this many times what they should.
const LATE: f64 = 1.08;
/// Seconds on time before more pixels are tried: at first, and at most.
const PATIENCE: [f64; 2] = [2.0, 64.0];
/// Seconds for which all pixels are kept, once fewer have proved no faster.
const TRUCE: f64 = 30.0;

#[derive(Debug, Default)]
pub(super) struct Governor {
    step: usize,
    last_frame: Option<f64>,
    /// The seconds and frames of this spell, and its longest frame.
    spell: (f64, u32, f64),
    /// Seconds a frame when all pixels were last drawn.
    at_full: f64,
    /// Seconds on time since the last change.
    calm: f64,
    /// Times in a row that more pixels have proved too many.
    failures: i32,
    is_trying: bool,
    truce_until: f64,
    /// Seconds a frame with the fewest pixels, when the truce began.
    at_fewest: f64,
}

impl Governor {
    /// The share to draw of the frame that starts `now`, if frames should take `period`.
    pub(super) fn frame(&mut self, now: f64, period: f64) -> f32 {
        let took = now - self.last_frame.replace(now).unwrap_or(f64::NEG_INFINITY);
        if took < PAUSE {
            let (seconds, frames, longest) = self.spell;
            self.spell = (seconds + took, frames + 1, longest.max(took));
        }
        if self.spell.0 >= SPELL {
            let (seconds, frames, longest) = std::mem::take(&mut self.spell);
            // One hitch is not the resolution's doing.
            self.judge(now, (seconds - longest) / f64::from(frames - 1), period);
        }
        STEPS[self.step]
    }

    fn judge(&mut self, now: f64, mean: f64, period: f64) {
        if self.step == 0 {
            self.at_full = mean;
            // The scene had grown heavier since all pixels were last timed.
            if mean > self.at_fewest * LATE {
                self.truce_until = 0.0;
            }
        }
        let is_late = mean > period * LATE;
        if std::mem::take(&mut self.is_trying) {
            self.failures = if is_late {
                (self.failures + 1).min(8)
            } else {
                0
            };
        }
        self.calm = if is_late { 0.0 } else { self.calm + SPELL };
        if !is_late {
            let patience = (PATIENCE[0] * 2f64.powi(self.failures)).min(PATIENCE[1]);
            if self.step > 0 && self.calm >= patience {
                (self.step, self.calm, self.is_trying) = (self.step - 1, 0.0, true);
            }
        } else if self.step + 1 < STEPS.len() {
            self.step += usize::from(now >= self.truce_until);
        } else if mean * LATE > self.at_full {
            // The CPU or a capped display holds the frames back.
            (self.step, self.truce_until, self.at_fewest) = (0, now + TRUCE, mean);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERIOD: f64 = 1.0 / 72.0;

    /// Each frame's share and seconds, on a display that shows a frame at its next refresh.
    fn play(governor: &mut Governor, seconds: f64, cost: impl Fn(f64) -> f64) -> Vec<(f32, f64)> {
        let start = governor.last_frame.unwrap_or(0.0);
        let (mut now, mut frames) = (start + PERIOD, Vec::new());
        while now < start + seconds {
            let share = governor.frame(now, PERIOD);
            let took = (cost(f64::from(share * share)) / PERIOD).ceil() * PERIOD;
            frames.push((share, took));
            now += took;
        }
        frames
    }

    fn part(frames: &[(f32, f64)], is_so: impl Fn(&&(f32, f64)) -> bool) -> f64 {
        frames.iter().filter(is_so).count() as f64 / frames.len() as f64
    }

    #[test]
    fn a_slow_gpu_gets_as_many_pixels_as_it_can_hold_and_all_again_when_the_scene_is_lighter() {
        let mut governor = Governor::default();
        let heavy = |pixels: f64| 0.024 * pixels;
        assert_eq!(
            play(&mut governor, 2.0, heavy).last(),
            Some(&(0.71, PERIOD))
        );
        let later = play(&mut governor, 300.0, heavy);
        assert!(part(&later, |(share, took)| *share == 0.71 && *took == PERIOD) > 0.98);
        let light = play(&mut governor, 75.0, |pixels| 0.01 * pixels);
        assert_eq!(light.last(), Some(&(1.0, PERIOD)));
    }

    #[test]
    fn a_gpu_that_gets_slower_still_is_not_taken_for_a_slow_cpu() {
        let mut governor = Governor::default();
        play(&mut governor, 10.0, |pixels| 0.02 * pixels);
        let frames = play(&mut governor, 20.0, |pixels| 0.1 * pixels);
        assert!(part(&frames, |(share, _)| *share == 0.5) > 0.75);
    }

    #[test]
    fn a_slow_cpu_keeps_the_picture_sharp() {
        let frames = play(&mut Governor::default(), 300.0, |_| 0.02);
        assert!(part(&frames, |(share, _)| *share == 1.0) > 0.88);
    }

    #[test]
    fn a_hitch_or_a_pause_changes_nothing() {
        let (mut governor, mut now) = (Governor::default(), 0.0);
        for frame in 0..2000 {
            now += [0.2, 90.0]
                .get(frame % 100 / 2)
                .filter(|_| frame % 2 == 0)
                .unwrap_or(&PERIOD);
            assert_eq!(governor.frame(now, PERIOD), 1.0);
        }
    }
}
