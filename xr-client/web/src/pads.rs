//! The browser's gamepads: their state, and their motors.

use crate::browser::{call, disregard, field, window};
use glam::Vec2;
use js_sys::JSON;
use parlor_client::Pad;
use parlor_scene::Haptic;
use wasm_bindgen::prelude::*;
use web_sys::{Gamepad, GamepadMappingType};

/// A pad's motors take about this long to be felt.
const SHORTEST_SECONDS: f32 = 0.06;

#[derive(Default)]
pub(crate) struct Pads {
    /// The motors of the pad that was last touched, if it has any.
    motors: JsValue,
    may_be_rumbling: bool,
}

impl Pads {
    /// Only pads of the standard layout. A headset's controllers may be listed too, and are not.
    pub(crate) fn read(&mut self) -> Vec<Pad> {
        let listed = call(&window().navigator(), "getGamepads", &[]);
        let listed = listed
            .map(|list| js_sys::Array::from(&list))
            .unwrap_or_default();
        let pads = listed
            .iter()
            .filter(JsValue::is_truthy)
            .map(Gamepad::unchecked_from_js);
        let read = |pad: Gamepad| {
            let state = Pad {
                left_stick: stick(&pad, 0),
                right_stick: stick(&pad, 2),
                right_trigger: is_pressed(&pad, 5) || is_pressed(&pad, 7),
                left_trigger: is_pressed(&pad, 4) || is_pressed(&pad, 6),
                south: is_pressed(&pad, 0),
                north: is_pressed(&pad, 3),
            };
            if state.right_trigger || state.south || state.left_stick.length() > 0.5 {
                self.motors = field(&pad, "vibrationActuator");
            }
            state
        };
        pads.filter(|pad| pad.mapping() == GamepadMappingType::Standard)
            .map(read)
            .collect()
    }

    pub(crate) fn rumble(&mut self, haptic: &Haptic) {
        self.may_be_rumbling = true;
        play_effect(
            &self.motors,
            haptic.role.motors().map(|share| share * haptic.strength),
            haptic.seconds.max(SHORTEST_SECONDS),
        );
    }

    pub(crate) fn stop(&mut self) {
        if std::mem::take(&mut self.may_be_rumbling) {
            call(&self.motors, "reset", &[])
                .into_iter()
                .for_each(disregard);
        }
    }
}

pub(crate) fn play_effect(motors: &JsValue, [heavy, light]: [f32; 2], seconds: f32) {
    let effect = format!(
        r#"{{"duration": {}, "strongMagnitude": {heavy}, "weakMagnitude": {light}}}"#,
        seconds * 1000.0
    );
    let arguments = [
        "dual-rumble".into(),
        JSON::parse(&effect).unwrap_or_default(),
    ];
    call(motors, "playEffect", &arguments)
        .into_iter()
        .for_each(disregard);
}

/// Two axes from `first` on, with up as +1. A missing one rests.
pub(crate) fn stick(pad: &Gamepad, first: u32) -> Vec2 {
    let axis = |index: u32| pad.axes().get(index).as_f64().unwrap_or_default() as f32;
    Vec2::new(axis(first), -axis(first + 1))
}

pub(crate) fn is_pressed(pad: &Gamepad, button: u32) -> bool {
    field(&pad.buttons().get(button), "pressed").is_truthy()
}
