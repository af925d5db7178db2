//! The page's keyboard, mouse and touch screen, and capturing the mouse to look around.

use crate::browser::{call, disregard, document, element, field, window};
use crate::shell::{Game, Shell};
use glam::{DVec2, Vec2};
use parlor_client::{App, Devices, Insets, MouseButton};
use web_sys::{Event, KeyboardEvent, MouseEvent, PointerEvent};

pub(crate) fn connect(shell: &Shell) {
    let (window, stage) = (window(), element("stage"));
    shell.on(&window, "keydown", |game, event: KeyboardEvent| {
        // Windows gives AltGr, with which some letters are typed, as Ctrl and Alt. A Mac has Alt for it.
        let command = event.ctrl_key() || event.meta_key();
        let alt_graph = event.get_modifier_state("AltGraph");
        let shortcut = (command || event.alt_key()) && !alt_graph;
        let types = !shortcut || (!command && !event.key().is_ascii());
        let is_the_pages = match field(&field(&event, "target"), "tagName")
            .as_string()
            .as_deref()
        {
            Some("BUTTON" | "A") => ["Enter", " "].contains(&event.key().as_str()),
            tag => tag == Some("INPUT"),
        };
        let app = &mut game.app;
        if !is_the_pages
            && ((types && app.type_key(&event.key()))
                || (!shortcut && app.devices.set_key(&event.code(), true)))
        {
            event.prevent_default();
        }
    });
    shell.on(&window, "paste", |game, event: Event| {
        let text = call(&field(&event, "clipboardData"), "getData", &["text".into()]);
        game.app
            .type_text(&text.and_then(|it| it.as_string()).unwrap_or_default());
    });
    shell.on(&window, "keyup", |game, event: KeyboardEvent| {
        game.app.devices.set_key(&event.code(), false);
    });
    for (name, focused) in [("focus", true), ("blur", false)] {
        shell.on(&window, name, move |game, _: Event| {
            game.app.devices.set_focus(focused)
        });
    }
    shell.on(&document(), "visibilitychange", |game, _: Event| {
        game.app.devices.set_focus(!document().hidden());
    });

    // Pointer events tell only of the first of several mouse buttons, so these are mouse events.
    shell.on(&stage, "mousedown", |game, event: MouseEvent| {
        // The rest of the line would be taken for controls.
        if is_captured() && is_writing() {
            return event.prevent_default();
        }
        set_button(game, &event, true);
        if game.app.wants_pointer() {
            capture();
        }
    });
    // A browser keeps to itself the Esc that frees the mouse.
    shell.on(&document(), "pointerlockchange", |game, _: Event| {
        if !is_captured() && is_writing() {
            let _ = element("line").blur();
        } else if !is_captured() && game.app.wants_pointer() && game.app.trouble().is_none() {
            game.app.open_menu();
        }
    });
    shell.on(&window, "mouseup", |game, event: MouseEvent| {
        set_button(game, &event, false)
    });
    shell.on(
        &window,
        "mousemove",
        |game, event: MouseEvent| match is_captured() {
            true => game
                .app
                .devices
                .move_mouse(pair(&event, ["movementX", "movementY"])),
            false => game.app.devices.point_mouse(position(&event)),
        },
    );

    shell.on(&stage, "wheel", |game, event: MouseEvent| {
        // Browsers differ in how far a notch scrolls, and none sends two in one event.
        let [mode, way] = pair(&event, ["deltaMode", "deltaY"]).into();
        let notch = if mode == 0.0 {
            Devices::WHEEL_NOTCH
        } else {
            1.0
        };
        game.app.devices.turn_wheel((way / notch).clamp(-1.0, 1.0));
    });
    shell.on(&stage, "pointerdown", |game, event: PointerEvent| {
        if event.pointer_type() != "mouse" {
            game.app
                .devices
                .touch_down(event.pointer_id().into(), position(&event));
        }
    });
    shell.on(&window, "pointermove", |game, event: PointerEvent| {
        game.app
            .devices
            .touch_move(event.pointer_id().into(), position(&event));
    });
    for name in ["pointerup", "pointercancel"] {
        shell.on(&window, name, |game, event: PointerEvent| {
            game.app.devices.touch_up(event.pointer_id().into())
        });
    }
    // No menu, zoom or magnifier, and no mouse events made up from a tap.
    for name in ["contextmenu", "touchstart"] {
        shell.on(&stage, name, |_, event: Event| event.prevent_default());
    }
    // Safari pinches whatever `touch-action` says.
    shell.on(&document(), "gesturestart", |_, event: Event| {
        event.prevent_default()
    });
}

/// It is measured for every frame, since a phone tells it late after a rotation.
pub(crate) fn safe_area() -> Insets {
    let [all, safe] = ["stage", "safe-area"].map(|id| element(id).get_bounding_client_rect());
    Insets {
        low: DVec2::new(safe.left() - all.left(), safe.top() - all.top()).as_vec2(),
        high: DVec2::new(all.right() - safe.right(), all.bottom() - safe.bottom()).as_vec2(),
    }
}

/// Lets the mouse go when the view has no use for it, and takes it again after a menu.
pub(crate) fn follow_view(app: &mut App) {
    if app.poll_capture() {
        capture();
    } else if is_captured() && (!app.wants_pointer() || app.trouble().is_some()) {
        document().exit_pointer_lock();
    }
}

/// A browser refuses just after Esc. The next click asks again.
fn capture() {
    if !is_captured() {
        call(&element("stage"), "requestPointerLock", &[])
            .into_iter()
            .for_each(disregard);
    }
}

fn is_writing() -> bool {
    document()
        .active_element()
        .is_some_and(|it| it.id() == "line")
}

fn is_captured() -> bool {
    document().pointer_lock_element().is_some()
}

fn set_button(game: &mut Game, event: &MouseEvent, down: bool) {
    let button = match event.button() {
        0 => MouseButton::Primary,
        1 => MouseButton::Middle,
        2 => MouseButton::Secondary,
        _ => return,
    };
    game.app.devices.set_mouse_button(button, down);
}

fn position(event: &MouseEvent) -> Vec2 {
    pair(event, ["clientX", "clientY"])
}

/// With their fractions, which web-sys cuts off.
fn pair(event: &MouseEvent, names: [&str; 2]) -> Vec2 {
    names
        .map(|name| field(event, name).as_f64().unwrap_or_default() as f32)
        .into()
}
