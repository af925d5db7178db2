//! The hint for the device in hand, and the sticks and buttons of a touch screen.

use super::{MIDDLE, Page};
use crate::devices::{Action, Device, LOOKING, STICK_RADIUS, WALKING};
use crate::hud::Showing;
use crate::hud::canvas::{CARD, PAPER};
use egui::Color32;
use parlor_scene::Hud;

/// Points: just wider than the fingertip that covers it.
const FINGER_RING: f32 = 30.0;

/// The hint on a screen, in the names of the controls as they are bound.
pub(super) fn hint(showing: &Showing<'_>, hud: &Hud) -> String {
    let devices = showing.devices;
    let [primary, secondary] =
        crate::flat::action_names(hud, showing.watching && !showing.pointing);
    let [walk, look] = match showing.watching {
        true => ["fly", "look"],
        false if primary.is_empty() => ["move", "look"],
        false => ["move", "aim"],
    };
    let desk = devices.last_used == Device::Desk;
    let walker = devices.prompt_for_ways(WALKING);
    let either = |action| {
        let prompts = devices.prompts(action, devices.last_used);
        Vec::from_iter(prompts.take(1 + usize::from(desk))).join(" or ")
    };
    let mut parts = match (devices.last_used, showing.pointing) {
        (Device::Touch, _) if showing.chasing => {
            return "Drag to aim  ·  Hold the red button for power, and let go".to_owned();
        }
        (Device::Desk, _) if showing.chasing => vec![("Mouse".to_owned(), look)],
        (Device::Pad, _) if showing.chasing => {
            vec![
                (devices.prompt_for_ways(LOOKING), look),
                (walker, "fine aim"),
            ]
        }
        (Device::Touch, true) => return "Hold a finger where you want to go".to_owned(),
        (Device::Touch, false) if showing.camera.is_orthographic() && !primary.is_empty() => {
            return format!("Left thumb: {walk}  ·  Right thumb: {look} and {primary}");
        }
        (Device::Touch, false) => return format!("Left thumb: {walk}  ·  Right thumb: look"),
        (Device::Desk, true) => vec![(format!("Mouse or {walker}"), "steer")],
        (Device::Pad, true) => vec![(walker, "steer")],
        (Device::Desk, false) => vec![(walker, walk), ("Mouse".to_owned(), look)],
        (Device::Pad, false) => vec![(walker, walk), (devices.prompt_for_ways(LOOKING), look)],
    };
    let view = if showing.pointing { "" } else { "view" };
    let hold = if showing.chasing { "Hold " } else { "" };
    let has_pack = hud.kit.as_ref().is_some_and(|kit| kit.pack.is_some());
    let kit = [
        (Action::Jump, "jump"),
        (Action::Fly, if has_pack { "" } else { "fly" }),
        (Action::Picker, if has_pack { "pack" } else { "picker" }),
    ];
    let (kit, view) = match hud.kit {
        Some(_) => (&kit[..], ""),
        None => (&[][..], view),
    };
    parts.extend([
        (format!("{hold}{}", either(Action::Primary)), primary),
        (devices.prompt(Action::Secondary), secondary),
    ]);
    parts.extend(
        kit.iter()
            .map(|(action, what)| (devices.prompt(*action), *what)),
    );
    parts.extend([
        (devices.prompt(Action::ToggleView), view),
        (devices.prompt(Action::Menu), "menu"),
    ]);
    parts.retain(|(_, what)| !what.is_empty());
    let parts = parts
        .iter()
        .map(|(control, what)| format!("{control}: {what}"));
    let watching = showing.watching.then(|| "Watching".to_owned());
    Vec::from_iter(watching.into_iter().chain(parts)).join("  ·  ")
}

impl Page<'_> {
    pub(super) fn touch_controls(&mut self, hud: &Hud) {
        let touches = &self.showing.devices.touches;
        for (middle, knob, held) in touches.sticks() {
            let paper = PAPER.gamma_multiply(if held { 0.8 } else { 0.4 });
            self.canvas
                .disc(middle, STICK_RADIUS, CARD.gamma_multiply(0.4));
            self.canvas.ring(middle, STICK_RADIUS, 2.0, paper);
            self.canvas.disc(knob, STICK_RADIUS * 0.42, paper);
        }
        if let Some(point) = touches.point() {
            self.canvas
                .ring(point, FINGER_RING, 2.0, PAPER.gamma_multiply(0.6));
        }
        let [primary, secondary] = crate::flat::action_names(hud, self.showing.watching);
        let [jump, sneak] = match touches.flying {
            Some(true) => ["up", "down"],
            _ => ["jump", "sneak"],
        };
        for (action, middle, radius) in touches.buttons() {
            let (label, fill) = match action {
                Action::Primary => (primary, Color32::from_rgb(0xd9, 0x2b, 0x55)),
                Action::Jump => (jump, CARD),
                Action::Sneak => (sneak, CARD),
                _ => (secondary, Color32::from_rgb(0x2b, 0x6c, 0xd9)),
            };
            let strength = if touches.holds(action) { 1.0 } else { 0.7 };
            self.canvas
                .disc(middle, radius, fill.gamma_multiply(strength));
            let label = self.canvas.text(label, radius * 0.45, f32::INFINITY);
            self.canvas.write(&label, middle, MIDDLE, PAPER);
        }
    }
}
