//! The weather: its six kinds, how one gives way to the next, and what it sounds like.

use crate::{Cue, Sound, Tone};

/// The share of a spell over which the sky changes, and that over which the ground dries or thaws.
const CHANGE: f32 = 0.2;
const DRYING: f32 = 0.6;
/// Seconds between the gusts of sound that rain and wind are made of.
const GUST: f64 = 0.8;

const RAIN: Cue = Cue::ambience(&[
    Tone::noise(4200.0, 0.5, 2.4, 0.035).swelling(0.8),
    Tone::noise(1100.0, 0.6, 2.4, 0.025).swelling(0.8),
]);
const WIND: Cue = Cue::ambience(&[Tone::noise(380.0, 3.0, 2.6, 0.03).to(520.0).swelling(1.1)]);

/// A kind of weather.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skies {
    /// Hardly a cloud.
    Clear,
    /// Clouds, with sun between them.
    Cloudy,
    /// A grey lid.
    Overcast,
    /// That, and rain.
    Rain,
    /// That, and snow.
    Snow,
    /// Thick fog under a pale sun.
    Fog,
}

impl Skies {
    /// Every one.
    pub const ALL: [Self; 6] = [
        Self::Clear,
        Self::Cloudy,
        Self::Overcast,
        Self::Rain,
        Self::Snow,
        Self::Fog,
    ];

    /// What it is like once it has set in.
    pub const fn weather(self) -> Weather {
        let [clouds, overcast, rain, snow, fog, wind] = match self {
            Self::Clear => [0.22, 0.0, 0.0, 0.0, 0.0, 0.25],
            Self::Cloudy => [0.46, 0.0, 0.0, 0.0, 0.0, 0.45],
            Self::Overcast => [0.95, 0.9, 0.0, 0.0, 0.03, 0.5],
            Self::Rain => [1.0, 1.0, 1.0, 0.0, 0.06, 0.8],
            Self::Snow => [1.0, 0.92, 0.0, 1.0, 0.12, 0.6],
            Self::Fog => [0.3, 0.25, 0.0, 0.0, 1.0, 0.08],
        };
        Weather {
            clouds,
            overcast,
            rain,
            snow,
            fog,
            wetness: rain,
            settled: snow,
            wind,
            _rest: (),
        }
    }
}

/// The weather at one moment. Each part is from 0 to 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Weather {
    /// How much of the sky has cloud.
    pub clouds: f32,
    /// How far the sky is grey and the sun hidden.
    pub overcast: f32,
    /// How hard it rains.
    pub rain: f32,
    /// How hard it snows.
    pub snow: f32,
    /// How thick the fog is, and how high it stands.
    pub fog: f32,
    /// How wet things are under the open sky.
    pub wetness: f32,
    /// How much snow lies on them.
    pub settled: f32,
    /// It bends plants and roughens water.
    pub wind: f32,
    /// Makes a literal end in `..`, so that a release can add fields.
    #[doc(hidden)]
    pub _rest: (),
}

fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl Weather {
    /// The weather this many spells after the first began. `skies` gives each spell's kind. Clouds
    /// come before what falls from them, and leave after it.
    pub fn of_spells(spells: f64, skies: impl Fn(u64) -> Skies) -> Self {
        let (spell, share) = (spells as u64, spells.fract() as f32);
        let [before, now] = [spell.saturating_sub(1), spell].map(|it| skies(it).weather());
        let sky = before.mix(now, ease(share / CHANGE));
        let falls = ease((sky.overcast - 0.6) / 0.3);
        let lagging = |before: f32, now: f32| {
            let start = if now > before { CHANGE * 0.7 } else { 0.0 };
            let length = if now > before { CHANGE } else { DRYING };
            before + (now - before) * ease((share - start) / length)
        };
        Self {
            rain: sky.rain * falls,
            snow: sky.snow * falls,
            wetness: lagging(before.wetness, now.wetness),
            settled: lagging(before.settled, now.settled),
            ..sky
        }
    }

    /// This share of the way to another.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let [own, other]: [[f32; 8]; 2] = bytemuck::cast([self, other]);
        // What is eased must arrive, since nothing is drawn for a part that is zero.
        let mixed: [f32; 8] = std::array::from_fn(|part| match other[part] - own[part] {
            gap if gap.abs() < 1e-3 => other[part],
            gap => own[part] + gap * share,
        });
        bytemuck::cast(mixed)
    }

    /// What starts to be heard of it between two times. Under `shelter`, from 0 to 1, it is duller
    /// and softer, and at 1 it is silent.
    pub fn sounds(self, [then, now]: [f64; 2], shelter: f32) -> impl Iterator<Item = Sound> {
        let gust = (now / GUST) as u64;
        let is_due = gust != (then / GUST) as u64;
        let muffled = (shelter * 4.0).min(1.0);
        let pitch = (1.0 - 0.65 * muffled) * (0.94 + (gust * 7 % 5) as f32 * 0.03);
        let levels = [(RAIN, self.rain), (WIND, (self.wind - 0.45) * 2.0)];
        let sounds =
            levels.map(|(cue, level)| cue.here().pitched(pitch).scaled(level * (1.0 - shelter)));
        (sounds.into_iter()).filter(move |sound| is_due && sound.gain > 0.02)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_eases_into_every_other_and_nothing_falls_from_a_blue_sky() {
        for (from, to) in Skies::ALL
            .into_iter()
            .flat_map(|from| Skies::ALL.map(|to| (from, to)))
        {
            let at = |step: u32| {
                Weather::of_spells(
                    f64::from(step) / 1000.0,
                    |spell| if spell == 0 { from } else { to },
                )
            };
            for step in 990..2010 {
                let [last, next]: [[f32; 8]; 2] = bytemuck::cast([at(step), at(step + 1)]);
                assert!(
                    (0..8).all(|part| (last[part] - next[part]).abs() < 0.04),
                    "{from:?} to {to:?}"
                );
                assert!(at(step).rain + at(step).snow == 0.0 || at(step).overcast > 0.6);
            }
            assert!((at(1900).wetness - to.weather().wetness).abs() < 1e-6);
        }
    }

    #[test]
    fn the_ground_is_still_wet_when_the_sun_is_back() {
        let after = Weather::of_spells(1.25, |spell| [Skies::Rain, Skies::Clear][spell as usize]);
        assert!(after.overcast == 0.0 && after.rain == 0.0 && after.wetness > 0.5);
    }

    #[test]
    fn rain_is_heard_duller_under_a_roof_and_not_in_a_cave_or_on_a_fine_day() {
        let heard =
            |skies: Skies, shelter| Vec::from_iter(skies.weather().sounds([0.7, 0.9], shelter));
        let [open, roofed] = [0.0, 0.3].map(|shelter| heard(Skies::Rain, shelter)[0]);
        assert!(open.cue == RAIN && roofed.gain < open.gain && roofed.pitch < open.pitch / 2.0);
        assert!(heard(Skies::Rain, 1.0).is_empty() && heard(Skies::Clear, 0.0).is_empty());
        assert_eq!(Skies::Rain.weather().sounds([0.9, 1.0], 0.0).count(), 0);
    }
}
