//! Pads whose layout the system does not know, read as the two commonest kinds.

use super::{Pad, PadButton};
use PadButton::*;
use glam::Vec2;

/// An Xbox pad as Linux numbers it. Its triggers are axes 2 and 5, and its direction pad 6 and 7.
const EVDEV: [Option<PadButton>; 11] = [
    Some(South),
    Some(East),
    Some(West),
    Some(North),
    Some(LeftBumper),
    Some(RightBumper),
    Some(Select),
    Some(Start),
    None,
    Some(LeftStick),
    Some(RightStick),
];
/// The order of most plain USB pads.
const PLAIN: [PadButton; 16] = [
    West,
    South,
    East,
    North,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    Select,
    Start,
    LeftStick,
    RightStick,
    Up,
    Down,
    Left,
    Right,
];
/// Chromium tells of a hat on this axis: in eight steps clockwise from -1, and above 1 at rest.
const HAT_AXIS: usize = 9;
/// An axis within this of its middle is at rest.
const REST: f32 = 0.3;

/// What has been learnt of one such pad. Whatever is guessed wrongly, rebinding puts right.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unmapped {
    /// A bit for each axis that has been seen at rest. One that has not may be a throttle or a
    /// trigger, and must not turn the view for ever.
    centred: u16,
}

impl Unmapped {
    /// Fills in the sticks and buttons of `pad` from axes with down as +1, and a bit a button.
    pub fn read(&mut self, pad: Pad, axes: &[f32], buttons: u32) -> Pad {
        for (index, value) in axes.iter().take(16).enumerate() {
            self.centred |= u16::from(value.abs() < REST) << index;
        }
        let raw = |index: usize| axes.get(index).copied().unwrap_or_default();
        let axis = |index: usize| raw(index) * f32::from(self.centred >> index & 1);
        let stick = |x, y| Vec2::new(axis(x), -axis(y));
        let is_evdev = axes.len() == 8;
        let (right_stick, hat) = match axes.len() {
            8 => (stick(3, 4), stick(6, 7)),
            6 => (stick(2, 3), stick(4, 5)),
            7 => (stick(2, 3), stick(5, 6)),
            10.. => (stick(2, 5), hat(raw(HAT_AXIS))),
            _ => (stick(2, 3), Vec2::ZERO),
        };
        let mut pad = Pad {
            left_stick: stick(0, 1),
            right_stick,
            buttons: 0,
            ..pad
        };
        for index in (0..32).filter(|index| buttons >> index & 1 == 1) {
            let known = match is_evdev {
                true => EVDEV.get(index).copied().flatten(),
                false => PLAIN.get(index).copied(),
            };
            pad.buttons |= 1 << known.map_or(index | 16, |button| button as usize);
        }
        let pulled = |index| f32::from(is_evdev) * raw(index);
        let depths = [
            (Up, hat.y),
            (Down, -hat.y),
            (Left, -hat.x),
            (Right, hat.x),
            (LeftTrigger, pulled(2)),
            (RightTrigger, pulled(5)),
        ];
        let pressed = depths.into_iter().filter(|(_, depth)| *depth > REST);
        pressed.fold(pad, |pad, (button, _)| pad.with(button, true))
    }
}

/// Right and up. A hat that has not moved yet reads 0, which is none of its steps.
fn hat(value: f32) -> Vec2 {
    let step = (value + 1.0) * 3.5;
    let angle = step * std::f32::consts::FRAC_PI_4;
    match value.abs() < 1.1 && (step - step.round()).abs() < 0.2 {
        true => Vec2::new(libm::sinf(angle), libm::cosf(angle)),
        false => Vec2::ZERO,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a pad that has lain at `rest` reads as afterwards.
    fn read(rest: &[f32], moved: &[(usize, f32)], buttons: u32) -> Pad {
        let (mut unmapped, mut axes) = (Unmapped::default(), rest.to_vec());
        assert_eq!(unmapped.read(Pad::default(), &axes, 0), Pad::default());
        moved
            .iter()
            .for_each(|(index, value)| axes[*index] = *value);
        unmapped.read(Pad::default(), &axes, buttons)
    }

    #[test]
    fn an_xbox_pad_in_linux_order_has_its_sticks_triggers_and_start() {
        let rest = [0.0, 0.0, -1.0, 0.0, 0.0, -1.0, 0.0, 0.0];
        let pad = read(&rest, &[(1, -1.0), (3, 1.0), (5, 1.0), (7, 1.0)], 1 << 7);
        let held = Pad::default()
            .with(RightTrigger, true)
            .with(Down, true)
            .with(Start, true);
        assert_eq!(
            (pad.left_stick, pad.right_stick, pad.buttons),
            (Vec2::Y, Vec2::X, held.buttons)
        );
    }

    #[test]
    fn a_plain_pads_hat_is_its_direction_pad_and_a_throttle_turns_nothing() {
        for resting_hat in [0.0, 9.0 / 7.0, 23.0 / 7.0] {
            let rest = [0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, resting_hat];
            let pad = read(&rest, &[(9, -3.0 / 7.0)], 1 << 1 | 1 << 20);
            let held = Pad::default().with(Right, true).with(South, true);
            assert_eq!(
                (pad.right_stick, pad.buttons),
                (Vec2::ZERO, held.buttons | 1 << 20)
            );
        }
        assert_eq!(read(&[], &[], 0), Pad::default());
    }
}
