//! A swing in a browser's headset plays a hole of golf against a pad.

use crate::harness::{Client, Page, Server, is_full_run, isolated, position, until, yaw};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use parlor_space::heading;
use serde_json::{Value, json};

/// The first hole's, on the island.
const CUP: Vec2 = Vec2::new(0.2, -26.3);
/// Metres from beneath a wearer's eyes to the ball that they have been taken to.
const STANCE: f32 = 0.42;

/// Swings the right controller to the left. The headset's clock goes on by a 90th of a second for
/// each of its frames, however slowly this machine draws them.
const SWING: &str = "let clock = 0;
    Object.defineProperty(XRFrame.prototype, 'predictedDisplayTime', {get: () => clock});
    window.swing = async (speed) => {
        const {position} = headset.device.controllers.right;
        while (position.x > -0.1) {
            await new Promise((resolve) => headset.device.activeSession.requestAnimationFrame(resolve));
            [position.x, clock] = [position.x - speed / 90, clock + 1000 / 90];
        }
    };";

/// Holds the right trigger until the gauge shows this share.
const PAD: &str = "const buttons = Array.from({length: 17}, () => ({pressed: false, value: 0}));
    navigator.getGamepads = () => [{id: 'Xbox', index: 0, connected: true, mapping: 'standard', axes: [0, 0, 0, 0], buttons}];
    window.putt = async (power) => {
        buttons[7] = {pressed: true, value: 1};
        while (parlor.state().hud.gauge < power) await new Promise(requestAnimationFrame);
        buttons[7] = {pressed: false, value: 0};
    };";

/// Metres a second that roll a ball a little past the cup.
fn enough(from: Vec3) -> f32 {
    (from.xz().distance(CUP) * 1.55 + 0.3).sqrt()
}

fn status(state: &Value) -> &str {
    state["hud"]["status"].as_str().unwrap_or_default()
}

fn strokes(state: &Value, name: &str) -> u64 {
    let mut scores = state["hud"]["scores"].as_array().into_iter().flatten();
    let score = scores.find(|score| score["name"] == name);
    score.map_or(0, |score| score["points"].as_u64().unwrap())
}

fn swing(page: &Page) {
    let grip = |depth: u8| {
        page.evaluate(&format!(
            "headset.device.controllers.right.updateButtonValue('squeeze', {depth})"
        ));
        page.pass_frames(1);
    };
    [1, 0].into_iter().for_each(grip);
    let state = page.until_still();
    let facing = heading(yaw(&state));
    let speed = enough(position(&state) + facing * STANCE) / 1.6;
    let shaft = Vec3::new(0.0, -0.83, 0.25 - STANCE).normalize();
    let turn = Quat::from_rotation_arc(Vec3::NEG_Z, shaft);
    page.place_hand("right", Vec3::new(0.2, 0.85, -0.25), turn);
    page.pull_trigger(true);
    page.pass_frames(3);
    page.evaluate(&format!("swing({speed})"));
    page.pull_trigger(false);
}

fn press(page: &Page) {
    let speed = enough(position(&page.until_still()));
    let mut powers = (8..100u8).map(|percent| f32::from(percent) / 100.0);
    let power = powers.find(|power| 0.25 + 2.75 * power + 4.0 * power.powi(3) > speed);
    page.evaluate(&format!("putt({})", power.unwrap()));
}

#[test]
fn a_swing_in_a_headset_plays_a_hole_against_a_pad_and_both_scorecards_agree() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let server = Server::start();
        let link = server.room(&json!({"game": "golf", "options": {"holes": 1}}));
        let options = json!({"headset": true, "script": SWING});
        let wearer = Page::open(&format!("{link}?name=Wearer"), options);
        wearer.until_playing();
        wearer.enter_vr();
        let options = json!({"script": PAD});
        let pad = Page::open(&format!("{link}?name=Pad"), options);
        pad.until_playing();

        let players: [(_, _, fn(&Page)); 2] = [("Wearer", &wearer, swing), ("Pad", &pad, press)];
        let mut played = [0; 2];
        let has_card = |state: &Value| !state["hud"]["paper"].is_null();
        loop {
            let look = || players.map(|(_, page, _)| page.state());
            let is_ready = |index: usize, state: &Value| {
                status(state).ends_with(&format!("Stroke {}", played[index] + 1))
                    && state["hud"]["primary_action"] != ""
            };
            let is_over = |state: &Value| status(state).starts_with("The next round");
            let states = until("someone is up", look, |states| {
                (0..2).any(|index| is_ready(index, &states[index]) || is_over(&states[index]))
            });
            let Some(index) = (0..2).find(|index| is_ready(*index, &states[*index])) else {
                break;
            };
            let (name, page, play) = players[index];
            // The ball is shown a moment behind the room.
            page.pass_snapshots(20);
            play(page);
            played[index] += 1;
            for (_, page, _) in players {
                page.until("the stroke counts", |state| {
                    strokes(state, name) >= played[index]
                });
            }
        }

        let cards = players.map(|(_, page, _)| {
            let state = page.until("the card is shown", has_card);
            let rows = state["hud"]["paper"]["rows"].as_array().unwrap().iter();
            Vec::from_iter(rows.map(|row| json!([row["name"], row["cells"][0]["text"]])))
        });
        assert_eq!(cards[0], cards[1]);
        let holed = [0, 1].map(|index| json!([players[index].0, played[index].to_string()]));
        assert_eq!(
            cards[0][2..],
            holed,
            "each stroke counts once, and both hole out"
        );
        assert!(wearer.evaluate("headset.lastPulse('right')")["value"].as_f64() > Some(0.0));
        assert_eq!([wearer.complaints(), pad.complaints()], ["", ""]);
    });
}
