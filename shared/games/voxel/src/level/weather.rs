//! The weather, which follows from the room's seed and clock and from the country. The room and
//! every client work out the same, so none of it is sent.

use super::Level;
use crate::grid::Realm;
use glam::{IVec3, Vec3Swizzles};
use parlor_play::Random;
use parlor_protocol::Tick;
use parlor_scene::{Skies, Weather};
use parlor_voxels::Biome;

/// Spells in a day. Those of the first day are fair.
const SPELLS: u64 = 4;

/// Of twenty spells, how many are foggy, clear, cloudy and overcast. In the rest something falls.
const fn odds(biome: Biome) -> [u32; 4] {
    match biome {
        Biome::Desert => [0, 16, 4, 0],
        Biome::Ocean | Biome::Beach => [1, 8, 6, 2],
        Biome::Plains => [1, 7, 7, 2],
        Biome::River | Biome::Forest => [2, 5, 7, 2],
        Biome::Snow => [1, 7, 4, 2],
        Biome::Mountains => [2, 6, 6, 2],
    }
}

/// One number serves every country, so that neighbours mostly have the same.
fn skies(seed: u64, spell: u64, biome: Biome) -> Skies {
    if spell < SPELLS {
        return if spell < 2 {
            Skies::Cloudy
        } else {
            Skies::Clear
        };
    }
    let mut roll = Random::new(seed ^ spell.wrapping_mul(0x9e37_79b9_7f4a_7c15)).below(20);
    let kinds = [Skies::Fog, Skies::Clear, Skies::Cloudy, Skies::Overcast];
    for (kind, count) in kinds.into_iter().zip(odds(biome)) {
        match roll.checked_sub(count) {
            Some(rest) => roll = rest,
            None => return kind,
        }
    }
    match biome {
        Biome::Snow | Biome::Mountains => Skies::Snow,
        _ => Skies::Rain,
    }
}

/// A country's weather this many days after the first sunrise.
pub(crate) fn forecast(seed: u64, days: f64, biome: Biome) -> Weather {
    Weather::of_spells(days * SPELLS as f64, |spell| skies(seed, spell, biome))
}

impl Level {
    /// Whether rain falls on a block at a tick of the room's.
    pub(crate) fn is_raining(&self, at: IVec3, tick: Tick) -> bool {
        let biome = self.land(Realm::Surface).terrain().survey(at.xz()).biome;
        forecast(self.plan.seed, self.clock.days(tick.0.into()), biome).rain > 0.2
            && self.sees_sky(at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn year(seed: u64, biome: Biome) -> Vec<Skies> {
        (0..400).map(|spell| skies(seed, spell, biome)).collect()
    }

    #[test]
    fn each_country_has_its_own_kinds_of_weather_and_each_seed_its_own_days() {
        use Skies::{Clear, Cloudy, Fog, Overcast, Rain, Snow};
        for (biome, kinds) in [
            (Biome::Desert, &[Clear, Cloudy][..]),
            (Biome::Forest, &[Clear, Cloudy, Overcast, Rain, Fog]),
            (Biome::Snow, &[Clear, Cloudy, Overcast, Snow, Fog]),
        ] {
            let spells = year(7, biome);
            assert!(
                Skies::ALL
                    .iter()
                    .filter(|kind| spells.contains(kind))
                    .eq(kinds),
                "{biome:?}"
            );
        }
        assert_ne!(year(7, Biome::Plains), year(8, Biome::Plains));
    }

    #[test]
    fn it_rains_on_the_ground_on_some_days_and_never_beneath_it() {
        let level = Level::new(crate::Plan::of_numbers(7, 0, parlor_voxels::GENERATOR).unwrap());
        let above = level.land(Realm::Surface).terrain().spawn() + IVec3::Y * 40;
        let wet = |at| {
            (0..200)
                .filter(|step| level.is_raining(at, Tick(step * crate::clock::DAY / 8)))
                .count()
        };
        assert!((5..100).contains(&wet(above)), "{}", wet(above));
        assert_eq!(wet(above - IVec3::Y * 60), 0);
    }
}
