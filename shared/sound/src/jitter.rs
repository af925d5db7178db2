//! One person's speech, from frames that come unevenly or not at all to an unbroken run of samples.

use crate::Speech;
use std::collections::VecDeque;

const FRAME: usize = Speech::FRAME;
/// Samples over which two pieces that did not follow each other are joined: 2.5 ms.
const SEAM: usize = 120;
/// Frames that are waited for when someone starts to speak: at the least, at first, and at most.
const MARGINS: [usize; 3] = [1, 2, 15];
/// Frames that are made up before silence falls.
const MOST_CONCEALED: usize = 4;
/// Frames over which a margin must have gone unused before it is cut.
const CALM: usize = 75;
/// A frame with no sample above this is a pause, which can be left out unnoticed.
const QUIET: f32 = 0.02;
/// The periods of voices, in samples: from 400 Hz down to 80.
const PERIODS: std::ops::Range<usize> = 120..600;

pub(crate) struct Jitter {
    /// By number, in order.
    waiting: VecDeque<(u16, Vec<i16>)>,
    /// The number of the frame that is due, while they speak.
    due: Option<u16>,
    /// The one that was due when it was last given up.
    abandoned: Option<u16>,
    /// Samples since the first of those that wait came, while they do not.
    waited: usize,
    margin: usize,
    /// Frames that have been made up since the last true one.
    concealed: usize,
    /// The fewest frames that were to spare lately, and for how many frames that is.
    calm: (usize, usize),
    frame: [f32; FRAME],
    /// Samples of that which have gone out.
    taken: usize,
}

fn floats(samples: &[i16]) -> [f32; FRAME] {
    std::array::from_fn(|at| samples.get(at).map_or(0.0, |it| f32::from(*it) / 32768.0))
}

/// How a frame might go on: its last period, again and again.
fn sequel(frame: &[f32; FRAME]) -> [f32; FRAME] {
    let likeness = |period: usize| {
        let pairs = (PERIODS.end..FRAME)
            .step_by(3)
            .map(|at| (frame[at], frame[at - period]));
        let (both, past) = pairs.fold((0.0, 1e-9), |(both, past), (now, then)| {
            (both + now * then, past + then * then)
        });
        both / f32::sqrt(past)
    };
    let best = PERIODS.step_by(2).map(|period| (likeness(period), period));
    let period = best
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(FRAME, |best| best.1);
    std::array::from_fn(|at| frame[FRAME - period + at % period])
}

fn join(from: &[f32; FRAME], to: &mut [f32; FRAME]) {
    for at in 0..SEAM {
        to[at] = from[at] + (to[at] - from[at]) * at as f32 / SEAM as f32;
    }
}

impl Jitter {
    pub(crate) fn new() -> Self {
        Self {
            waiting: VecDeque::new(),
            due: None,
            abandoned: None,
            waited: 0,
            margin: MARGINS[1],
            concealed: 0,
            calm: (usize::MAX, 0),
            frame: [0.0; FRAME],
            taken: FRAME,
        }
    }

    pub(crate) fn is_silent(&self) -> bool {
        self.due.is_none() && self.waiting.is_empty()
    }

    /// Frames are given in order, since their decoder needs them so.
    pub(crate) fn push(&mut self, number: u16, samples: Vec<i16>) {
        if self.due == Some(number) && self.waiting.is_empty() {
            self.margin = (self.margin + self.concealed).min(MARGINS[2]);
        }
        if self.abandoned.take() == Some(number) {
            self.margin = (self.margin + MOST_CONCEALED + 1).min(MARGINS[2]);
        }
        // What has piled up in a stall is of no use now.
        if self.waiting.len() > 2 * MARGINS[2] {
            self.waiting.drain(..self.waiting.len() - self.margin);
        }
        self.waiting.push_back((number, samples));
    }

    /// The next sample, at [`Speech::RATE`].
    pub(crate) fn next(&mut self) -> f32 {
        if self.due.is_none() {
            let Some((first, _)) = self.waiting.front() else {
                return 0.0;
            };
            self.waited += 1;
            if self.waited + (self.waiting.len() - 1) * FRAME < self.margin * FRAME {
                return 0.0;
            }
            (self.due, self.waited, self.taken) = (Some(*first), 0, FRAME);
        }
        if self.taken == FRAME {
            (self.frame, self.taken) = (self.next_frame(), 0);
        }
        self.taken += 1;
        self.frame[self.taken - 1]
    }

    fn next_frame(&mut self) -> [f32; FRAME] {
        let due = self.due.unwrap_or_default();
        let gap = self
            .waiting
            .front()
            .map(|(number, _)| usize::from(number.wrapping_sub(due)));
        // A frame that was waited for in vain has been made up for already.
        let is_ready = gap.is_some_and(|gap| gap <= self.concealed || gap > MOST_CONCEALED);
        let Some((number, samples)) = self.waiting.pop_front_if(|_| is_ready) else {
            return self.conceal();
        };
        let mut frame = floats(&samples);
        if std::mem::take(&mut self.concealed) > 0 || gap != Some(0) {
            join(&sequel(&self.frame), &mut frame);
        }
        self.due = Some(number.wrapping_add(1));
        self.calm = (self.calm.0.min(self.waiting.len()), self.calm.1 + 1);
        let (spare, calm) = self.calm;
        let is_pause = frame.iter().all(|sample| sample.abs() < QUIET);
        if spare <= MARGINS[0] && calm >= CALM {
            self.calm = (usize::MAX, 0);
        } else if (calm >= 2 * CALM || (is_pause && (calm >= CALM || spare > self.margin)))
            && let Some((number, samples)) = self.waiting.pop_front()
        {
            let left_out = std::mem::replace(&mut frame, floats(&samples));
            join(&left_out, &mut frame);
            (self.due, self.margin) = (
                Some(number.wrapping_add(1)),
                self.margin.min(spare - 1).max(MARGINS[0]),
            );
            self.calm.0 -= 1;
        }
        frame
    }

    fn conceal(&mut self) -> [f32; FRAME] {
        if self.concealed == MOST_CONCEALED {
            self.abandoned = self.due;
            (self.due, self.concealed, self.calm) = (None, 0, (usize::MAX, 0));
            return [0.0; FRAME];
        }
        let left = (MOST_CONCEALED - self.concealed) as f32;
        self.concealed += 1;
        let mut frame = sequel(&self.frame);
        for (at, sample) in frame.iter_mut().enumerate() {
            *sample *= 1.0 - at as f32 / FRAME as f32 / left;
        }
        frame
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stall_widens_the_margin_a_pause_does_not_and_a_calm_link_narrows_it_again() {
        let mut jitter = Jitter::new();
        let mut play = |numbers: std::ops::Range<u16>, silence: usize| {
            for number in numbers {
                jitter.push(number, vec![9000; FRAME]);
                assert!((0..FRAME).map(|_| jitter.next()).all(|sample| sample < 0.3));
            }
            assert!(
                (0..silence * FRAME)
                    .map(|_| jitter.next())
                    .all(f32::is_finite)
            );
            jitter.margin
        };
        assert_eq!(
            [
                play(0..9, 20),
                play(29..39, 20),
                play(39..49, 0),
                play(49..400, 0)
            ],
            [2, 2, 7, 1]
        );
    }
}
