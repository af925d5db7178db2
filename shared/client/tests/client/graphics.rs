//! The graphics settings and keys, as they reach the scene.

use crate::shell::Evening;
use parlor_client::Hardware;
use parlor_scene::{Buffer, Effects, Quality, Shadows, Smoothing, Tier};

type Change = fn(&mut Effects);

fn quality_with(evening: &mut Evening, settings: &str) -> Quality {
    evening.me().app.load_settings(settings);
    evening.step();
    evening.me().scene.quality
}

fn press(evening: &mut Evening, code: &str) -> Quality {
    for down in [true, true, false] {
        evening.me().app.devices.set_key(code, down);
        evening.step();
    }
    evening.me().scene.quality
}

#[test]
fn each_switch_changes_its_own_effect_in_the_next_frame_and_no_other() {
    let mut evening = Evening::flat();
    let switches: [(&str, Change); 11] = [
        ("smoothing = taa", |all| all.smoothing = Smoothing::Taa),
        ("shadows = off", |all| all.shadows = Shadows::Off),
        ("portal_views = off", |all| all.windows = false),
        ("sky_light = off", |all| all.sky_light = false),
        ("lamps = off", |all| all.lamps = false),
        ("occlusion = off", |all| all.occlusion = false),
        ("bloom = off", |all| all.bloom = false),
        ("exposure = off", |all| all.exposure = false),
        ("filmic = off", |all| all.filmic = false),
        ("particles = off", |all| all.particles = false),
        ("reversed_depth = off", |all| all.reversed_depth = false),
    ];
    for (line, change) in switches {
        let mut wanted = Tier::Desktop.effects();
        change(&mut wanted);
        assert_ne!(wanted, Tier::Desktop.effects());
        assert_eq!(quality_with(&mut evening, line).effects, wanted, "{line}");
    }
    let quality = quality_with(&mut evening, "quality = headset\nbloom = on");
    assert!(quality.effects.bloom && !quality.effects.occlusion);
}

#[test]
fn a_forced_tier_beats_the_setting_which_beats_the_hardware() {
    let mut evening = Evening::with_headset();
    for (forced, setting, tier) in [
        (None, "auto", Tier::Desktop),
        (None, "ultra", Tier::Ultra),
        (Some(Tier::Phone), "ultra", Tier::Phone),
    ] {
        evening.me().app.set_hardware(Hardware {
            tier: Tier::Ultra,
            forced,
            ..Hardware::default()
        });
        let line = format!("quality = {setting}");
        assert_eq!(quality_with(&mut evening, &line).tier, tier);
    }
}

#[test]
fn keys_step_through_resolutions_and_buffers_once_a_press_unless_they_are_bound() {
    let mut evening = Evening::flat();
    for share in [1.0, 0.75, 0.5, 1.0] {
        assert_eq!(press(&mut evening, "F9").resolution, share);
    }
    for buffer in Buffer::ALL.iter().copied().map(Some).chain([None]) {
        assert_eq!(press(&mut evening, "F8").buffer, buffer);
    }
    for (code, profile) in [("KeyG", true), ("KeyP", true), ("KeyP", false)] {
        assert_eq!(press(&mut evening, code).profile, profile);
    }
    quality_with(&mut evening, "bindings = \"primary=KeyG\"");
    assert!(!press(&mut evening, "KeyG").profile);
}
