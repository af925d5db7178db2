//! A session's input sources as a left and a right hand, whatever order they are listed in.

use super::pose;
use crate::browser::{call, disregard, field, listen};
use crate::pads::{is_pressed, play_effect, stick};
use parlor_client::Controller;
use parlor_scene::Haptic;
use parlor_space::Hand;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{
    Event, Gamepad, XrFrame, XrHandedness, XrInputSource, XrSession, XrSpace, XrVisibilityState,
};

pub(super) struct Controllers {
    session: XrSession,
    /// Sources in the middle of a select. For one with no gamepad, that is its only button.
    selecting: Rc<RefCell<Vec<JsValue>>>,
}

impl Controllers {
    pub(super) fn new(session: &XrSession) -> Self {
        let selecting = Rc::<RefCell<Vec<JsValue>>>::default();
        for (name, begins) in [("selectstart", true), ("selectend", false)] {
            let selecting = Rc::clone(&selecting);
            listen(session, name, move |event: Event| {
                let (source, mut sources) = (field(&event, "inputSource"), selecting.borrow_mut());
                sources.retain(|other| *other != source);
                sources.extend(begins.then_some(source));
            });
        }
        Self {
            session: session.clone(),
            selecting,
        }
    }

    /// While the system's menu is open there is none, so that nothing stays held.
    fn source(&self, hand: Hand) -> Option<XrInputSource> {
        if self.session.visibility_state() != XrVisibilityState::Visible {
            return None;
        }
        let sources = self.session.input_sources();
        let find = |wanted: XrHandedness| {
            let mut sources = (0..sources.length()).filter_map(|index| sources.get(index));
            sources.find(|source| source.handedness() == wanted)
        };
        match hand {
            Hand::Left => find(XrHandedness::Left),
            Hand::Right => find(XrHandedness::Right).or_else(|| find(XrHandedness::None)),
        }
    }

    pub(super) fn read(&self, frame: &XrFrame, floor: &XrSpace) -> [Option<Controller>; 2] {
        [Hand::Left, Hand::Right].map(|hand| {
            let source = self.source(hand)?;
            let aim = frame
                .get_pose(&source.target_ray_space(), floor)
                .map(|aim| pose(&aim.transform()));
            let Some(pad) = source.gamepad() else {
                let trigger = self.selecting.borrow().contains(&source);
                return Some(Controller {
                    aim,
                    trigger,
                    ..Controller::default()
                });
            };
            Some(Controller {
                aim,
                // A touchpad has the first two axes, and serves where there is no stick.
                stick: stick(&pad, if pad.axes().length() > 2 { 2 } else { 0 }),
                trigger: is_pressed(&pad, 0),
                squeeze: is_pressed(&pad, 1),
                confirm: is_pressed(&pad, 4),
            })
        })
    }

    pub(super) fn pulse(&self, haptic: &Haptic) {
        let pads = haptic
            .role
            .hands()
            .iter()
            .filter_map(|hand| self.source(*hand)?.gamepad());
        pads.for_each(|pad: Gamepad| {
            let motor = field(&field(&pad, "hapticActuators"), "0");
            match call(
                &motor,
                "pulse",
                &[haptic.strength.into(), (haptic.seconds * 1000.0).into()],
            ) {
                Some(promise) => disregard(promise),
                None => play_effect(
                    &field(&pad, "vibrationActuator"),
                    [haptic.strength; 2],
                    haptic.seconds,
                ),
            }
        });
    }
}
