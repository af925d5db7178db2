//! The weather at the eye, eased as the eye goes from one country to another.

use crate::clock::DAYLIGHT;
use crate::level::weather::forecast;
use parlor_scene::Weather;
use parlor_voxels::Biome;

/// Seconds in which two thirds of a change are made.
const EASING: f64 = 5.0;
/// How thick the mist is at sunrise, and the share of a day to either side for which it lies.
const MIST: (f32, f64) = (0.1, 0.07);

pub(super) struct Climate {
    seed: u64,
    /// The last frame's time, weather and aurora.
    last: Option<(f64, Weather, f32)>,
}

impl Climate {
    pub(super) const fn new(seed: u64) -> Self {
        Self { seed, last: None }
    }

    /// The weather, and how bright the aurora is.
    pub(super) fn follow(&mut self, days: f64, biome: Biome, now: f64) -> (Weather, f32) {
        let mut weather = forecast(self.seed, days, biome);
        let mist = (1.0 - (days - days.round()).abs() / MIST.1).max(0.0) as f32;
        weather.fog = weather
            .fog
            .max(MIST.0 * mist * f32::from(biome != Biome::Desert));
        // It changes at noon, when none shows.
        let night = (days + 1.0 - DAYLIGHT / 2.0) as u64;
        let aurora = match biome {
            Biome::Snow | Biome::Mountains => 1.0,
            _ => 0.5 * f32::from(night % 5 == 3),
        };
        let (then, last, glow) = self.last.unwrap_or((now, weather, aurora));
        let share = 1.0 - libm::exp((then - now).min(0.0) / EASING) as f32;
        let eased = (last.mix(weather, share), glow + (aurora - glow) * share);
        self.last = Some((now, eased.0, eased.1));
        eased
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn walking_out_of_the_rain_into_a_desert_takes_seconds_and_no_frame_jumps() {
        let mut spells = (0..400).map(|spell| (f64::from(spell) + 0.9) / 4.0);
        let days = spells
            .find(|days| forecast(7, *days, Biome::Forest).rain == 1.0)
            .unwrap();
        let mut climate = Climate::new(7);
        let mut rain = climate.follow(days, Biome::Forest, 0.0).0.rain;
        assert_eq!(rain, 1.0);
        for frame in 1..2400 {
            let next = climate
                .follow(days, Biome::Desert, f64::from(frame) / 60.0)
                .0
                .rain;
            assert!((0.0..0.005).contains(&(rain - next)));
            rain = next;
        }
        assert_eq!(rain, 0.0);
    }
}
