//! Holds the flash of being hurt to a rate that is safe for people with photosensitive epilepsy.

/// The least seconds from one rise to the next, so that no second has more than three.
const GAP_SECONDS: f64 = 0.4;

#[derive(Debug, Default)]
pub(crate) struct Flash {
    shown: f32,
    last_rise: Option<f64>,
}

impl Flash {
    /// How much to show of what the game asks for. It may always fade.
    pub(crate) fn limit(&mut self, now: f64, wanted: f32) -> f32 {
        let rested = self.last_rise.is_none_or(|last| now - last >= GAP_SECONDS);
        if wanted > self.shown && rested {
            (self.shown, self.last_rise) = (wanted, Some(now));
        }
        self.shown = self.shown.min(wanted);
        self.shown
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_hits_a_second_flash_three_times_and_the_first_at_once() {
        let mut flash = Flash::default();
        let shown: Vec<_> = (0..270_u16)
            .map(|frame| flash.limit(f64::from(frame) / 90.0, 1.0 - f32::from(frame % 9) / 8.0))
            .collect();
        let rises = |second: &[f32]| second.windows(2).filter(|pair| pair[1] > pair[0]).count();
        assert_eq!(
            (shown[0], shown.windows(91).map(rises).max()),
            (1.0, Some(3))
        );
    }
}
