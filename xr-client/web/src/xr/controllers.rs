//! A session's input sources: controllers, tracked hands, and pointers that last for a pinch.

use super::pose;
use crate::browser::{call, disregard, field, listen};
use crate::pads::play_effect;
use js_sys::Array;
use parlor_client::{Controller, Joints, Source, Sources};
use parlor_scene::Haptic;
use parlor_space::{Hand, Pose};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Event, XrFrame, XrPose, XrSession, XrSpace, XrVisibilityState};

/// A select that has begun. For a source with no gamepad, that is its only button.
struct Select {
    source: JsValue,
    /// Where it pointed then. A quick pinch has come and gone before the next frame.
    aim: Option<Pose>,
    is_read: bool,
    has_ended: bool,
}

pub(super) struct Controllers {
    session: XrSession,
    floor: XrSpace,
    sources: RefCell<Sources>,
    selects: Rc<RefCell<Vec<Select>>>,
}

impl Controllers {
    pub(super) fn new(session: &XrSession, floor: &XrSpace) -> Self {
        let selects = Rc::<RefCell<Vec<Select>>>::default();
        let (begun, ended, space) = (Rc::clone(&selects), Rc::clone(&selects), floor.clone());
        listen(session, "selectstart", move |event: Event| {
            let source = field(&event, "inputSource");
            let ray = field(&source, "targetRaySpace");
            begun.borrow_mut().push(Select {
                aim: locate(&field(&event, "frame"), "getPose", ray, &space),
                source,
                is_read: false,
                has_ended: false,
            });
        });
        listen(session, "selectend", move |event: Event| {
            let source = field(&event, "inputSource");
            for select in ended.borrow_mut().iter_mut() {
                select.has_ended |= select.source == source;
            }
        });
        Self {
            session: session.clone(),
            floor: floor.clone(),
            sources: RefCell::default(),
            selects,
        }
    }

    /// While the system's menu is open there is none, so that nothing stays held.
    fn listed(&self) -> Vec<JsValue> {
        match self.session.visibility_state() {
            XrVisibilityState::Visible => Array::from(&self.session.input_sources()).to_vec(),
            _ => Vec::new(),
        }
    }

    pub(super) fn read(&self, frame: &XrFrame, head: Pose) -> [Option<Controller>; 2] {
        let (mut listed, mut selects) = (self.listed(), self.selects.borrow_mut());
        // A source that is taken away in mid-select may never tell of its end.
        selects.retain(|select| {
            !select.is_read || (!select.has_ended && listed.contains(&select.source))
        });
        for select in selects.iter_mut() {
            select.is_read = true;
            if !listed.contains(&select.source) && is_transient(&select.source) {
                listed.push(select.source.clone());
            }
        }
        let read = |source: &JsValue| {
            let select = selects.iter().find(|select| select.source == *source);
            (handedness(source), self.controller(frame, source, select))
        };
        let listed: Vec<_> = listed.iter().map(read).collect();
        self.sources.borrow_mut().pair(head, &listed)
    }

    fn controller(&self, frame: &XrFrame, source: &JsValue, select: Option<&Select>) -> Controller {
        let space = |name| locate(frame, "getPose", field(source, name), &self.floor);
        let (pad, hand) = (field(source, "gamepad"), field(source, "hand"));
        let profiles = items(source, "profiles", |name| name.as_string());
        let states = items(&pad, "buttons", |button| {
            Some(["pressed", "touched"].map(|name| field(&button, name).is_truthy()))
        });
        let [buttons, touches] = [0, 1].map(|at| Vec::from_iter(states.iter().map(|it| it[at])));
        let axes = items(&pad, "axes", |axis| {
            Some(axis.as_f64().unwrap_or(0.0) as f32)
        });
        let mut controller = Controller {
            // Only a controller with face buttons is taken to sense a touch. The thumb has all from the third on.
            lifted: match &touches[..] {
                [index, _, thumb @ ..] if thumb.len() > 2 => [!thumb.contains(&true), !index],
                _ => [false; 2],
            },
            aim: space("targetRaySpace"),
            grip: space("gripSpace").map(|grip| grip.position),
            joints: self.joints(frame, &hand),
            ..Controller::from_gamepad(&profiles, &buttons, &axes)
        };
        controller.trigger |= select.is_some() && buttons.is_empty();
        if is_transient(source) {
            controller.source = Source::Gaze;
            controller.trigger = select.is_some();
            controller.aim = controller.aim.or(select.and_then(|select| select.aim));
        } else if hand.is_truthy() {
            controller.source = Source::Hand;
        }
        controller
    }

    /// A hand lists its joints in the order that [`Joints`] has them.
    fn joints(&self, frame: &XrFrame, hand: &JsValue) -> Option<Joints> {
        let spaces = Array::from(&call(hand, "values", &[])?);
        let place = |joint| Some(locate(frame, "getJointPose", joint, &self.floor)?.position);
        let places: Option<Vec<_>> = spaces.iter().map(place).collect();
        places?.try_into().ok()
    }

    pub(super) fn pulse(&self, haptic: &Haptic, left_leads: bool) {
        for source in self.listed() {
            let hand = handedness(&source).unwrap_or(Hand::Right);
            if !haptic.role.hands(left_leads).contains(&hand) {
                continue;
            }
            let pad = field(&source, "gamepad");
            let motor = field(&field(&pad, "hapticActuators"), "0");
            match call(
                &motor,
                "pulse",
                &[haptic.strength.into(), (haptic.seconds() * 1000.0).into()],
            ) {
                Some(promise) => disregard(promise),
                None => play_effect(
                    &field(&pad, "vibrationActuator"),
                    [haptic.strength; 2],
                    haptic.seconds(),
                ),
            }
        }
    }
}

fn handedness(source: &JsValue) -> Option<Hand> {
    match field(source, "handedness").as_string()?.as_str() {
        "left" => Some(Hand::Left),
        "right" => Some(Hand::Right),
        _ => None,
    }
}

fn is_transient(source: &JsValue) -> bool {
    let mode = field(source, "targetRayMode");
    mode == "transient-pointer" || mode == "screen"
}

fn locate(frame: &JsValue, method: &str, space: JsValue, floor: &XrSpace) -> Option<Pose> {
    let space = Some(space).filter(JsValue::is_truthy)?;
    let located = call(frame, method, &[space, floor.into()]).filter(JsValue::is_truthy)?;
    Some(pose(&located.unchecked_into::<XrPose>().transform()))
}

/// A list that an object may lack.
pub(super) fn items<T>(owner: &JsValue, name: &str, read: fn(JsValue) -> Option<T>) -> Vec<T> {
    let list = Some(field(owner, name)).filter(JsValue::is_truthy);
    let list = list.map(|list| Array::from(&list)).unwrap_or_default();
    list.iter().filter_map(read).collect()
}
