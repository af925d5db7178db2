//! The window's keyboard, mouse and touch screen, and capturing the mouse to look around.

use glam::{DVec2, Vec2};
use parlor_client::{App, Devices, MouseButton};
use winit::dpi::PhysicalPosition;
use winit::event::{Ime, KeyEvent, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::{Key, KeyCode, NamedKey, PhysicalKey};
use winit::window::{CursorGrabMode, Fullscreen, Window};

#[derive(Default)]
pub(crate) struct Desk {
    captured: bool,
    /// A window that has never had the focus has no window manager to give it, and plays anyway.
    was_focused: bool,
    /// X11 reports each movement twice to a window that has confined the pointer.
    echoes: bool,
    /// The last movement, until its echo has come.
    awaited_echo: Option<Vec2>,
    /// Whether Ctrl is held, or on a Mac Command.
    commanding: bool,
    /// Whether an input method may compose text.
    composing: bool,
}

/// What a key types, as the W3C has it.
fn typed(event: &KeyEvent) -> &str {
    match event.logical_key {
        Key::Named(NamedKey::Backspace) => "Backspace",
        _ => event.text.as_deref().unwrap_or_default(),
    }
}

impl Desk {
    pub(crate) fn handle(&mut self, event: &WindowEvent, window: &Window, app: &mut App) {
        let points =
            |at: &PhysicalPosition<f64>| (DVec2::new(at.x, at.y) / window.scale_factor()).as_vec2();
        match event {
            WindowEvent::ModifiersChanged(keys) => {
                self.commanding = (keys.state().control_key() && !keys.state().alt_key())
                    || keys.state().super_key();
            }
            WindowEvent::KeyboardInput { event, .. }
                if self.commanding && app.is_typing() && event.state.is_pressed() =>
            {
                let pasted = (event.physical_key == KeyCode::KeyV).then(crate::clipboard::paste);
                app.type_text(&pasted.unwrap_or_default());
            }
            WindowEvent::Ime(Ime::Commit(text)) => app.type_text(text),
            WindowEvent::DroppedFile(path) => crate::worlds::read_file(path)(app),
            WindowEvent::KeyboardInput {
                event,
                is_synthetic: false,
                ..
            } if event.state.is_pressed() && app.type_key(typed(event)) => {}
            WindowEvent::KeyboardInput {
                event,
                is_synthetic: false,
                ..
            } if !event.repeat => {
                match (event.physical_key, event.state.is_pressed()) {
                    (PhysicalKey::Code(KeyCode::Escape), true) => {
                        self.capture(window, false);
                        app.devices.set_key("Escape", true);
                    }
                    (PhysicalKey::Code(KeyCode::F11), true) => {
                        window.set_fullscreen(
                            window
                                .fullscreen()
                                .is_none()
                                .then_some(Fullscreen::Borderless(None)),
                        );
                    }
                    // winit names its codes as the W3C does.
                    (PhysicalKey::Code(code), down) => {
                        app.devices.set_key(&format!("{code:?}"), down);
                    }
                    (PhysicalKey::Unidentified(_), _) => {}
                }
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let button = match button {
                    winit::event::MouseButton::Left => MouseButton::Primary,
                    winit::event::MouseButton::Right => MouseButton::Secondary,
                    winit::event::MouseButton::Middle => MouseButton::Middle,
                    _ => return,
                };
                app.devices.set_mouse_button(button, state.is_pressed());
                if state.is_pressed() && app.wants_pointer() {
                    self.capture(window, true);
                }
            }
            WindowEvent::MouseWheel { delta, .. } => app.devices.turn_wheel(match delta {
                MouseScrollDelta::LineDelta(_, lines) => -lines,
                MouseScrollDelta::PixelDelta(way) => -points(way).y / Devices::WHEEL_NOTCH,
            }),
            WindowEvent::CursorMoved { position, .. } if !self.captured => {
                app.devices.point_mouse(points(position))
            }
            WindowEvent::Touch(touch) => match (touch.phase, touch.id as i64) {
                (TouchPhase::Started, finger) => {
                    app.devices.touch_down(finger, points(&touch.location))
                }
                (TouchPhase::Moved, finger) => {
                    app.devices.touch_move(finger, points(&touch.location))
                }
                (_, finger) => app.devices.touch_up(finger),
            },
            WindowEvent::Focused(focused) => {
                self.was_focused |= focused;
                app.devices.set_focus(*focused || !self.was_focused);
                self.capture(window, self.captured && *focused);
            }
            _ => {}
        }
    }

    pub(crate) fn handle_motion(&mut self, pixels: Vec2, app: &mut App) {
        if self.captured && self.awaited_echo.take() != Some(pixels) {
            self.awaited_echo = self.echoes.then_some(pixels);
            app.devices.move_mouse(pixels);
        }
    }

    /// Lets the mouse go when the view has no use for it, and takes it again after a menu.
    pub(crate) fn follow_view(&mut self, window: &Window, app: &mut App) {
        if std::mem::replace(&mut self.composing, app.is_typing()) != self.composing {
            window.set_ime_allowed(self.composing);
        }
        let resumed = app.poll_capture();
        self.capture(window, resumed || (self.captured && app.wants_pointer()));
    }

    fn capture(&mut self, window: &Window, captured: bool) {
        if captured == self.captured {
            return;
        }
        (self.captured, self.awaited_echo, self.echoes) = (captured, None, false);
        // Each system can do only one of these. With neither, raw motion still turns the view.
        if !captured {
            let _ = window.set_cursor_grab(CursorGrabMode::None);
        } else if window.set_cursor_grab(CursorGrabMode::Locked).is_err() {
            self.echoes =
                window.set_cursor_grab(CursorGrabMode::Confined).is_ok() && !cfg!(windows);
        }
        window.set_cursor_visible(!captured);
    }
}
