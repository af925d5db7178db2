//! The browser's gamepads and a phone's vibrator: their state, and their motors.

use crate::browser::{call, disregard, field, now, window};
use glam::Vec2;
use js_sys::{Array, JSON};
use parlor_client::{Devices, Pad, PadFamily, Unmapped};
use parlor_scene::Haptic;
use std::collections::BTreeMap;
use wasm_bindgen::prelude::*;
use web_sys::Gamepad;

/// A pad's motors take about this long to be felt.
const SHORTEST_SECONDS: f32 = 0.06;
/// A phone's vibrator takes about this long.
const SHORTEST_BUZZ_SECONDS: f32 = 0.008;

/// What a pulse is played on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outlet {
    Pad(u32),
    Vibrator,
}

impl Outlet {
    fn in_hand(devices: &Devices) -> Option<Self> {
        let vibrator = devices.vibrates().then_some(Self::Vibrator);
        devices.rumbling_pad().map(Self::Pad).or(vibrator)
    }
}

/// The pulse that was last played.
struct Pulse {
    outlet: Outlet,
    motors: JsValue,
    strength: f32,
    until: f64,
}

#[derive(Default)]
pub(crate) struct Pads {
    /// By each pad's place in the browser's list.
    motors: BTreeMap<u32, JsValue>,
    unmapped: BTreeMap<u32, Unmapped>,
    last: Option<Pulse>,
}

impl Pads {
    /// A headset's controllers may be listed too, and are left out.
    pub(crate) fn read(&mut self) -> Vec<Pad> {
        let listed = call(&window().navigator(), "getGamepads", &[]);
        let listed = listed.map(|list| Array::from(&list)).unwrap_or_default();
        let mut pads = Vec::new();
        self.motors.clear();
        for (id, pad) in (0..).zip(listed.iter()).filter(|(_, pad)| pad.is_truthy()) {
            let text = |name| field(&pad, name).as_string().unwrap_or_default();
            let (mapping, family) = (text("mapping"), PadFamily::of(&text("id")));
            if mapping == "xr-standard" || field(&pad, "connected") == false {
                continue;
            }
            self.motors.insert(id, field(&pad, "vibrationActuator"));
            let pad = Gamepad::unchecked_from_js(pad);
            let held = (0..pad.buttons().length().min(32)).filter(|bit| is_pressed(&pad, *bit));
            let state = Pad {
                id,
                family,
                left_stick: stick(&pad, 0),
                right_stick: stick(&pad, 2),
                buttons: held.map(|bit| 1 << bit).sum(),
            };
            pads.push(if mapping == "standard" {
                state
            } else {
                let number = |axis: JsValue| axis.as_f64().unwrap_or_default() as f32;
                let axes = Vec::from_iter(pad.axes().iter().map(number));
                self.unmapped
                    .entry(id)
                    .or_default()
                    .read(state, &axes, state.buttons)
            });
        }
        self.unmapped.retain(|id, _| self.motors.contains_key(id));
        pads
    }

    /// Plays pulses on what is in hand, and stops whatever no longer is.
    pub(crate) fn feel(&mut self, devices: &Devices, haptics: &[Haptic]) {
        let outlet = Outlet::in_hand(devices);
        if let Some(last) = self.last.take_if(|last| Some(last.outlet) != outlet) {
            match last.outlet {
                Outlet::Pad(_) => call(&last.motors, "reset", &[])
                    .into_iter()
                    .for_each(disregard),
                Outlet::Vibrator => vibrate(0.0),
            }
        }
        let strongest = haptics
            .iter()
            .max_by(|a, b| a.strength.total_cmp(&b.strength));
        let Some((outlet, haptic)) = outlet.zip(strongest) else {
            return;
        };
        // A new pulse ends the last, and a step should not cut a blow short.
        if (self.last.as_ref())
            .is_some_and(|last| now() < last.until && haptic.strength < last.strength)
        {
            return;
        }
        let mut motors = JsValue::UNDEFINED;
        match outlet {
            Outlet::Pad(id) => {
                motors = self.motors.get(&id).cloned().unwrap_or_default();
                let seconds = haptic.seconds().max(SHORTEST_SECONDS);
                play(&motors, haptic.motors(), haptic.triggers(), seconds);
            }
            Outlet::Vibrator => vibrate(haptic.vibrator_seconds().max(SHORTEST_BUZZ_SECONDS)),
        }
        self.last = Some(Pulse {
            outlet,
            motors,
            strength: haptic.strength,
            until: now() + f64::from(haptic.seconds()),
        });
    }
}

fn vibrate(seconds: f32) {
    let navigator = window().navigator();
    // Before the first tap a browser refuses, and complains.
    if field(&field(&navigator, "userActivation"), "hasBeenActive") != false {
        call(&navigator, "vibrate", &[(seconds * 1000.0).round().into()]);
    }
}

pub(crate) fn play_effect(motors: &JsValue, strengths: [f32; 2], seconds: f32) {
    play(motors, strengths, [0.0; 2], seconds);
}

fn play(motors: &JsValue, [heavy, light]: [f32; 2], [left, right]: [f32; 2], seconds: f32) {
    const TRIGGERS: &str = "trigger-rumble";
    let has_triggers = call(&field(motors, "effects"), "includes", &[TRIGGERS.into()]);
    let kind = match left + right > 0.0 && has_triggers.is_some_and(|has| has.is_truthy()) {
        true => TRIGGERS,
        false => "dual-rumble",
    };
    let effect = format!(
        r#"{{"duration": {}, "strongMagnitude": {heavy}, "weakMagnitude": {light}, "leftTrigger": {left}, "rightTrigger": {right}}}"#,
        seconds * 1000.0
    );
    let arguments = [kind.into(), JSON::parse(&effect).unwrap_or_default()];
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
