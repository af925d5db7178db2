//! Text size, contrast, captions and flashes, as they reach the picture.

use crate::rink::rink;
use crate::shell::{Evening, Player};
use parlor_scene::{Anchor, Colour, SheetVertex};

fn corners(player: &Player, anchor: Anchor) -> impl Iterator<Item = SheetVertex> {
    let sheets = player.scene.sheets.iter();
    let sheets = sheets.filter(move |sheet| sheet.anchor == anchor);
    sheets.flat_map(|sheet| sheet.vertices())
}

#[test]
fn text_size_and_high_contrast_change_the_very_next_frame() {
    let mut evening = rink();
    let look = |evening: &mut Evening| {
        evening.step();
        let button = evening.me().state()["menu"]["button"][0].as_f64().unwrap();
        let mut colours = corners(evening.me(), Anchor::Screen).map(|corner| corner.colour);
        (button, colours.any(|colour| colour == [0, 0, 0, 255]))
    };
    let (usual, was_black) = look(&mut evening);
    let settings = &mut evening.me().app.settings;
    (settings.text_size, settings.high_contrast) = (1.6, true);
    let (large, is_black) = look(&mut evening);
    assert!(large > usual * 1.4 && is_black && !was_black);
}

#[test]
fn a_hit_flashes_unless_motion_is_reduced() {
    let mut evening = rink();
    evening.me().app.devices.set_key("Space", true);
    evening.run(0.2);
    assert_ne!(evening.me().scene.flash, Colour::BLACK);
    evening.me().app.settings.reduced_motion = true;
    evening.step();
    assert_eq!(evening.me().scene.flash, Colour::BLACK);
}

#[test]
fn a_caption_is_drawn_in_front_of_a_headset() {
    let mut evening = Evening::with_headset();
    evening.players[1].drawing = true;
    evening.players[1].app.devices.set_key("Space", true);
    evening.me().app.settings.captions = true;
    evening.run(0.7);
    let captioned = corners(evening.me(), Anchor::Panel).count();
    evening.me().app.settings.captions = false;
    evening.step();
    assert!(captioned > corners(evening.me(), Anchor::Panel).count() + 100);
}
