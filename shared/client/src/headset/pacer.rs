//! Finds the best refresh rate that a headset holds.

/// Hertz. Higher rates cost battery, and few people can tell them apart.
const HIGHEST: f32 = 120.0;
/// Hertz. Lower rates flicker.
const LOWEST: f32 = 72.0;
/// Seconds of frames that are judged together.
const TRIAL_SECONDS: f64 = 3.0;
/// The share of frames that must come for a rate to count as held.
const HELD: f64 = 0.93;
/// A longer wait for a frame is a pause or a load, and says nothing of the rate.
const PAUSE_SECONDS: f64 = 0.5;

/// Starts at the highest rate, and steps down for as long as frames are missed.
#[derive(Debug)]
pub struct Pacer {
    /// Those that have not failed, lowest first.
    rates: Vec<f32>,
    last_frame: Option<f64>,
    /// The trial's seconds and frames.
    trial: (f64, f64),
}

impl Pacer {
    /// For a display with these rates.
    pub fn new(offered: &[f32]) -> Self {
        let mut rates = offered.to_vec();
        rates.retain(|rate| (LOWEST..=HIGHEST).contains(&rate.round()));
        rates.sort_by(f32::total_cmp);
        Self {
            rates,
            last_frame: None,
            trial: (0.0, 0.0),
        }
    }

    /// Notes a frame, and gives a rate when one should be asked for.
    pub fn frame(&mut self, now: f64) -> Option<f32> {
        let rate = *self.rates.last()?;
        let Some(last) = self.last_frame.replace(now) else {
            return Some(rate);
        };
        if now - last < PAUSE_SECONDS {
            self.trial = (self.trial.0 + now - last, self.trial.1 + 1.0);
        }
        if self.trial.0 < TRIAL_SECONDS {
            return None;
        }
        let (seconds, frames) = std::mem::take(&mut self.trial);
        if frames >= seconds * f64::from(rate) * HELD || self.rates.len() == 1 {
            return None;
        }
        self.rates.pop();
        self.rates.last().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is asked for in a minute by a device that draws at most this many frames a second.
    fn requests(offered: &[f32], fastest: f32) -> Vec<f32> {
        let (mut pacer, mut asked, mut now) = (Pacer::new(offered), Vec::new(), 0.0);
        for frame in 0..5000 {
            asked.extend(pacer.frame(now));
            let rate = asked.last().map_or(fastest, |rate| rate.min(fastest));
            now += f64::from(1.0 / rate) + if frame == 2000 { 8.0 } else { 0.0 };
        }
        asked
    }

    #[test]
    fn it_settles_on_the_highest_rate_that_is_held_and_a_pause_costs_none() {
        let offered = [90.0, 60.0, 144.0, 72.0, 120.0];
        assert_eq!(requests(&offered, 200.0), [120.0]);
        assert_eq!(requests(&offered, 95.0), [120.0, 90.0]);
        assert_eq!(requests(&offered, 30.0), [120.0, 90.0, 72.0]);
        assert_eq!(requests(&[], 30.0), [0.0; 0]);
    }
}
