//! The trials for `measure.mjs`. Only numbers pass, so the module needs no glue.
#![cfg(target_arch = "wasm32")]

use parlor_catalogue::golf_trials as trials;
use wasm_bindgen::prelude::wasm_bindgen;

/// The hash of the first so many shots.
#[wasm_bindgen]
pub fn golf_shots(count: u32) -> u64 {
    trials::shots(0..count).hash
}

/// Rolls eight balls for so many frames.
#[wasm_bindgen]
pub fn golf_frames(count: u32) -> u32 {
    trials::frames(count)
}

/// Builds and bakes the island.
#[wasm_bindgen]
pub fn golf_build() -> usize {
    trials::build()
}

/// Poses so many people for so many frames.
#[wasm_bindgen]
pub fn crowd_frames(people: u16, count: u32) -> usize {
    parlor_avatar::trial::Trial::default().run(people, count)
}
