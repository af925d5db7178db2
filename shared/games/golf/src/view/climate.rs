//! The island's weather, by the room's clock, and its sea and lawns.

use super::terrain::{DEEP, SEA};
use glam::Vec3;
use parlor_scene::Skies::{self, Clear, Cloudy, Overcast, Rain};
use parlor_scene::{Colour, Outdoors, Weather};
use parlor_space::Place;

/// Seconds of a spell, and the spells in turn: a short shower comes once in half an hour.
const SPELL: f64 = 180.0;
const SPELLS: [Skies; 10] = [
    Cloudy, Clear, Cloudy, Cloudy, Clear, Cloudy, Overcast, Rain, Cloudy, Clear,
];

/// This many seconds after the room opened.
pub(super) fn outdoors(seconds: f64) -> Outdoors {
    let skies = |spell: u64| SPELLS[(spell % SPELLS.len() as u64) as usize];
    Outdoors {
        weather: Weather::of_spells(seconds / SPELL, skies),
        seconds,
        sea_level: Place::at(Vec3::Y * SEA),
        sea: Some(Colour::hex(DEEP) * 1.5),
        ..Outdoors::default()
    }
}
