//! Gamepads through gilrs: their state, and rumble that always ends.

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, Button, EventType, Gamepad, GamepadId, Gilrs};
use glam::Vec2;
use parlor_client::Pad;
use parlor_scene::Haptic;
use std::time::{Duration, Instant};

/// gilrs steps its effects every 50 ms, and can miss a shorter one.
const SHORTEST_MILLISECONDS: u32 = 100;

pub(crate) struct Pads {
    gilrs: Option<Gilrs>,
    /// The pad that was last touched.
    in_hand: Option<GamepadId>,
    /// An effect stops when it is dropped.
    playing: Vec<(Instant, Effect)>,
}

impl Pads {
    pub(crate) fn new() -> Self {
        let gilrs =
            Gilrs::new().inspect_err(|error| log::warn!("gamepads are not available: {error}"));
        Self {
            gilrs: gilrs.ok(),
            in_hand: None,
            playing: Vec::new(),
        }
    }

    /// Gives `report` the pads' state after each press, so that no tap is missed, and at the end.
    pub(crate) fn poll(&mut self, mut report: impl FnMut(&[Pad])) {
        let Some(gilrs) = &mut self.gilrs else {
            return;
        };
        let state = |gilrs: &Gilrs| {
            gilrs
                .gamepads()
                .map(|(_, pad)| read(&pad))
                .collect::<Vec<_>>()
        };
        while let Some(event) = gilrs.next_event() {
            match event.event {
                EventType::ButtonPressed(..) => {
                    self.in_hand = Some(event.id);
                    report(&state(gilrs));
                }
                EventType::AxisChanged(_, value, _) if value.abs() > 0.5 => {
                    self.in_hand = Some(event.id)
                }
                _ => {}
            }
        }
        report(&state(gilrs));
        self.playing.retain(|(until, _)| Instant::now() < *until);
    }

    pub(crate) fn stop(&mut self) {
        self.playing.clear();
    }

    pub(crate) fn rumble(&mut self, haptic: &Haptic) {
        let Some((gilrs, id)) = self.gilrs.as_mut().zip(self.in_hand) else {
            return;
        };
        if !gilrs
            .connected_gamepad(id)
            .is_some_and(|pad| pad.is_ff_supported())
        {
            return;
        }
        let milliseconds = ((haptic.seconds * 1000.0) as u32).max(SHORTEST_MILLISECONDS);
        let length = Ticks::from_ms(milliseconds);
        let [heavy, light] = haptic
            .role
            .motors()
            .map(|share| (share * haptic.strength * 65_535.0) as u16);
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

fn read(pad: &Gamepad<'_>) -> Pad {
    let any = |buttons: [Button; 2]| buttons.into_iter().any(|button| pad.is_pressed(button));
    Pad {
        left_stick: Vec2::new(pad.value(Axis::LeftStickX), pad.value(Axis::LeftStickY)),
        right_stick: Vec2::new(pad.value(Axis::RightStickX), pad.value(Axis::RightStickY)),
        right_trigger: any([Button::RightTrigger, Button::RightTrigger2]),
        left_trigger: any([Button::LeftTrigger, Button::LeftTrigger2]),
        south: pad.is_pressed(Button::South),
        north: pad.is_pressed(Button::North),
    }
}
