//! `assets/survival.txt`, which says what each number is.

use super::{asset, rows};
use parlor_protocol::TICK_RATE;
use std::sync::LazyLock;

macro_rules! tuning {
    ($($name:ident)*) => {
        pub(crate) struct Tuning {
            $(pub(crate) $name: f32,)*
        }

        pub(crate) static TUNING: LazyLock<Tuning> = LazyLock::new(|| Tuning {
            $($name: number(stringify!($name)),)*
        });
    };
}

tuning! {
    safe_fall air_seconds drowning lava fire burning_seconds armour_point mercy_seconds
    respawn_seconds sleep_seconds
    food_a_minute food_a_sprinted_block food_a_dug_block food_a_healing food_to_heal food_to_sprint
    mending_seconds eating_seconds
    dig_seconds wrong_tool_seconds blow_seconds draw_seconds arrow_speed arrow_harm
    fish_soonest fish_latest bite_seconds
    cooking_seconds growth_seconds sapling_seconds crop_light safe_light youth_seconds
    fuse_seconds keg_fuse_seconds blast_radius blast_harm blast_strength
    monster_sight monsters_near animals_near fireflies_near
}

fn number(name: &str) -> f32 {
    let mut all = rows(asset!("survival.txt"));
    let found = all.find_map(|mut row| (row.word() == name).then(|| row.number()));
    found.unwrap_or_else(|| panic!("the table of survival has no {name}"))
}

pub(crate) fn ticks(seconds: f32) -> u32 {
    (seconds * TICK_RATE as f32).round() as u32
}
