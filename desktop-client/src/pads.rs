//! Gamepads through gilrs: their state, and rumble that always ends.

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, Button, EventType, Gamepad, Gilrs};
use glam::Vec2;
use parlor_client::{Pad, PadFamily, Unmapped};
use parlor_scene::Haptic;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// gilrs steps its effects every 50 ms, and can miss a shorter one.
const SHORTEST_MILLISECONDS: u32 = 100;

/// In the order of the bits of [`Pad::buttons`].
const BUTTONS: [Button; 19] = {
    use Button::*;
    [
        South,
        East,
        West,
        North,
        LeftTrigger,
        RightTrigger,
        LeftTrigger2,
        RightTrigger2,
        Select,
        Start,
        LeftThumb,
        RightThumb,
        DPadUp,
        DPadDown,
        DPadLeft,
        DPadRight,
        Mode,
        C,
        Z,
    ]
};

pub(crate) struct Pads {
    gilrs: Option<Gilrs>,
    unmapped: BTreeMap<u32, Unmapped>,
    /// The pad that the effects play on.
    rumbling: Option<u32>,
    /// An effect stops when it is dropped.
    playing: Vec<(Instant, Effect)>,
}

impl Pads {
    pub(crate) fn new() -> Self {
        let gilrs =
            Gilrs::new().inspect_err(|error| log::warn!("gamepads are not available: {error}"));
        Self {
            gilrs: gilrs.ok(),
            unmapped: BTreeMap::new(),
            rumbling: None,
            playing: Vec::new(),
        }
    }

    /// Gives `report` the pads' state after each press and release, so that no tap is missed.
    pub(crate) fn poll(&mut self, mut report: impl FnMut(&[Pad])) {
        let Some(gilrs) = &mut self.gilrs else {
            return;
        };
        let mut state = |gilrs: &Gilrs| {
            let pads = gilrs
                .gamepads()
                .map(|(_, pad)| read(&pad, self.unmapped.entry(number(&pad)).or_default()));
            Vec::from_iter(pads)
        };
        while let Some(event) = gilrs.next_event() {
            if matches!(
                event.event,
                EventType::ButtonPressed(..) | EventType::ButtonReleased(..)
            ) {
                report(&state(gilrs));
            }
        }
        report(&state(gilrs));
        self.playing.retain(|(until, _)| Instant::now() < *until);
    }

    pub(crate) fn stop(&mut self) {
        self.playing.clear();
    }

    /// Plays pulses on one pad, and stops any other.
    pub(crate) fn rumble(&mut self, pad: u32, haptics: &[Haptic]) {
        if self.rumbling.replace(pad) != Some(pad) {
            self.stop();
        }
        haptics.iter().for_each(|haptic| self.play(pad, haptic));
    }

    fn play(&mut self, wanted: u32, haptic: &Haptic) {
        let Some(gilrs) = &mut self.gilrs else {
            return;
        };
        let found = gilrs
            .gamepads()
            .find(|(_, pad)| number(pad) == wanted && pad.is_ff_supported());
        let Some((id, _)) = found else {
            return;
        };
        let milliseconds = ((haptic.seconds() * 1000.0) as u32).max(SHORTEST_MILLISECONDS);
        let length = Ticks::from_ms(milliseconds);
        let [heavy, light] = haptic.motors().map(|share| (share * 65_535.0) as u16);
        let mut builder = EffectBuilder::new();
        for kind in [
            BaseEffectType::Strong { magnitude: heavy },
            BaseEffectType::Weak { magnitude: light },
        ] {
            let scheduling = Replay {
                play_for: length,
                ..Replay::default()
            };
            builder.add_effect(BaseEffect {
                kind,
                scheduling,
                ..BaseEffect::default()
            });
        }
        // Without this an effect repeats for ever.
        let effect = builder
            .repeat(Repeat::For(length))
            .gamepads(&[id])
            .finish(gilrs);
        match effect.and_then(|effect| effect.play().map(|()| effect)) {
            Ok(effect) => self.playing.push((
                Instant::now() + Duration::from_millis(milliseconds.into()) * 2,
                effect,
            )),
            Err(error) => log::debug!("the gamepad did not rumble: {error}"),
        }
    }
}

fn number(pad: &Gamepad<'_>) -> u32 {
    usize::from(pad.id()) as u32
}

fn read(pad: &Gamepad<'_>, unmapped: &mut Unmapped) -> Pad {
    let name = format!("{:04x}-{}", pad.vendor_id().unwrap_or(0), pad.name());
    let bits = (0..)
        .zip(BUTTONS)
        .filter(|(_, button)| pad.is_pressed(*button));
    let mapped = Pad {
        id: number(pad),
        family: PadFamily::of(&name),
        left_stick: Vec2::new(pad.value(Axis::LeftStickX), pad.value(Axis::LeftStickY)),
        right_stick: Vec2::new(pad.value(Axis::RightStickX), pad.value(Axis::RightStickY)),
        buttons: bits.map(|(bit, _)| 1 << bit).sum(),
    };
    if pad.button_code(Button::South).is_some() {
        return mapped;
    }
    // A plain joystick's buttons have only numbers, which are the low bits of their codes.
    let unnamed = pad
        .state()
        .buttons()
        .filter(|(code, button)| button.is_pressed() && pad.axis_or_btn_name(*code).is_none());
    let buttons = unnamed.fold(0, |all, (code, _)| all | 1 << (code.into_u32() & 31));
    let right = match pad.axis_code(Axis::RightStickX) {
        Some(_) => mapped.right_stick * Vec2::new(1.0, -1.0),
        None => Vec2::new(pad.value(Axis::LeftZ), pad.value(Axis::RightZ)),
    };
    let axes = [mapped.left_stick.x, -mapped.left_stick.y, right.x, right.y];
    let guessed = unmapped.read(mapped, &axes, buttons);
    Pad {
        buttons: guessed.buttons | mapped.buttons,
        ..guessed
    }
}
