//! What each device's presses and sticks come to.

use super::*;

fn tilted(left_stick: Vec2) -> Pad {
    Pad {
        left_stick,
        ..Pad::default()
    }
}

#[test]
fn a_resting_stick_a_wobbling_spare_and_a_broken_one_move_nothing() {
    let mut devices = Devices::new(false);
    let idle = [
        (1, Vec2::X * 0.08),
        (2, Vec2::new(0.25, -0.2)),
        (3, Vec2::NAN),
    ]
    .map(|(id, stick)| Pad {
        id,
        ..tilted(stick)
    });
    devices.set_pads(&idle);
    assert_eq!(
        (devices.walk_stick(), devices.rumbling_pad().is_some()),
        (Vec2::ZERO, false)
    );
    devices.set_pads(&[idle[1], tilted(Vec2::Y), idle[2]]);
    assert_eq!(
        (devices.walk_stick(), devices.rumbling_pad().is_some()),
        (Vec2::Y, true)
    );
    devices.set_pads(&[idle[1], tilted(Vec2::Y * 0.08), idle[2]]);
    assert_eq!(devices.walk_stick(), Vec2::ZERO);
}

#[test]
fn losing_focus_lets_go_of_everything_until_it_is_back() {
    let mut devices = Devices::new(false);
    devices.set_key("KeyD", true);
    devices.set_mouse_button(MouseButton::Primary, true);
    devices.set_pads(&[tilted(Vec2::Y)]);
    devices.set_focus(false);
    devices.set_pads(&[tilted(Vec2::Y)]);
    assert_eq!(devices.walk_stick(), Vec2::ZERO);
    assert!(!devices.is_held(Action::Primary) && devices.rumbling_pad().is_none());
    devices.set_focus(true);
    devices.set_pads(&[tilted(Vec2::Y)]);
    assert_eq!(devices.walk_stick(), Vec2::Y);
}

#[test]
fn one_huge_mouse_jump_is_ignored_and_a_real_flick_is_not() {
    let mut devices = Devices::new(false);
    let mut travel = |steps: &[f32]| {
        steps
            .iter()
            .for_each(|step| devices.move_mouse(Vec2::X * *step));
        devices.take_mouse_look().x
    };
    assert_eq!(travel(&[3.0, 900.0, 4.0]), 7.0);
    assert_eq!(travel(&[200.0, 600.0, 900.0]), 1700.0);
}

#[test]
fn three_fingers_all_act_and_then_all_rest() {
    let mut devices = Devices::new(true);
    devices.resize(Vec2::new(800.0, 400.0));
    devices.touches.offer(Scheme::FirstPerson, [true, false]);
    for (finger, x) in [(1, 100.0), (2, 450.0)] {
        devices.touch_down(finger, Vec2::new(x, 300.0));
        devices.touch_move(finger, Vec2::new(x, 100.0));
    }
    devices.touch_down(3, Vec2::new(736.0, 216.0));
    let state = |devices: &Devices| {
        (
            devices.walk_stick(),
            devices.look_stick(),
            devices.is_held(Action::Primary),
        )
    };
    assert_eq!(state(&devices), (Vec2::Y, Vec2::Y, true));
    (1..=3).for_each(|finger| devices.touch_up(finger));
    assert_eq!(state(&devices), (Vec2::ZERO, Vec2::ZERO, false));
}

#[test]
fn a_way_through_a_menu_repeats_while_it_is_held_and_walks_nowhere() {
    let mut devices = Devices::new(false);
    devices.set_menu_open(true);
    devices.set_pads(&[tilted(Vec2::NEG_Y)]);
    let mut steps = |from: u8, to: u8| {
        let stepped = |tenth: &u8| {
            devices.advance(f64::from(*tenth) * 0.12);
            devices.take_press(Action::NavDown)
        };
        (from..to).filter(stepped).count()
    };
    assert_eq!([steps(0, 4), steps(4, 9)], [1, 5]);
    assert_eq!(devices.walk_stick(), Vec2::ZERO);
    devices.set_pads(&[tilted(Vec2::ZERO)]);
    devices.advance(9.0);
    assert!(!devices.take_press(Action::NavDown));
}

#[test]
fn the_press_that_closes_a_menu_fires_nothing_and_esc_means_one_thing_at_a_time() {
    let mut devices = Devices::new(false);
    for (open, meant, other) in [
        (false, Action::Menu, Action::Back),
        (true, Action::Back, Action::Menu),
    ] {
        devices.set_menu_open(open);
        devices.set_key("Escape", true);
        devices.set_key("Escape", false);
        assert!(devices.take_press(meant) && !devices.take_press(other));
    }
    let south = [Pad::default().with(PadButton::South, true)];
    devices.set_pads(&south);
    assert!(devices.take_press(Action::Confirm));
    devices.set_menu_open(false);
    devices.set_pads(&south);
    assert!(!devices.take_press(Action::Primary) && !devices.is_held(Action::Primary));
}

#[test]
fn prompts_bear_the_names_of_the_pad_in_hand() {
    let mut devices = Devices::new(false);
    assert_eq!(devices.prompt_for_ways(WALKING), "WASD");
    let mut pads = Vec::new();
    for (id, (name, expected)) in (0..).zip([
        ("Xbox 360 Controller (XInput STANDARD GAMEPAD)", "RT A"),
        (
            "Wireless Controller (STANDARD GAMEPAD Vendor: 054c Product: 09cc)",
            "R2 Cross",
        ),
        ("57e-2009-Pro Controller", "ZR B"),
        (
            "USB Joystick (Vendor: 0079 Product: 045e)",
            "Right trigger Bottom button",
        ),
    ]) {
        let family = PadFamily::of(name);
        pads.push(Pad {
            id,
            family,
            ..tilted(Vec2::Y)
        });
        devices.set_pads(&pads);
        let prompts = [Action::Primary, Action::Confirm].map(|action| devices.prompt(action));
        assert_eq!(
            (&*prompts.join(" "), devices.rumbling_pad()),
            (expected, Some(id))
        );
    }
    assert_eq!(devices.prompt_for_ways(WALKING), "Left stick");
}

#[test]
fn a_capture_takes_one_press_and_ends_by_esc_or_by_waiting() {
    let mut devices = Devices::new(false);
    devices.capture(Action::ToggleView);
    assert!(devices.set_key("KeyE", true));
    assert!(!devices.take_press(Action::ToggleView) && !devices.is_held(Action::ToggleView));
    let shown = [Action::ToggleView, Action::Secondary].map(|action| devices.binding(action));
    assert_eq!(shown, ["E", "Right click"]);

    let bound = devices.bindings.clone();
    devices.capture(Action::Primary);
    devices.set_key("Escape", true);
    devices.set_key("Escape", false);
    assert!(devices.capturing().is_none() && !devices.take_press(Action::Menu));
    devices.capture(Action::Primary);
    devices.advance(5.0);
    devices.set_key("KeyQ", true);
    assert_eq!(devices.bindings, bound);
}

#[test]
fn every_touch_button_is_wholly_on_a_small_screen() {
    for screen in [
        [240.0, 480.0],
        [240.0, 320.0],
        [320.0, 240.0],
        [844.0, 390.0],
    ]
    .map(Vec2::from)
    {
        let mut devices = Devices::new(true);
        devices.resize(screen);
        devices.touches.offer(Scheme::FirstPerson, [true; 2]);
        devices.touches.flying = Some(false);
        assert_eq!(devices.touches.buttons().count(), 4);
        for (action, middle, radius) in devices.touches.buttons() {
            let margin = middle.min(screen - middle).min_element();
            assert!(margin >= radius, "{action:?} on {screen}");
        }
    }
}
