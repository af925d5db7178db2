//! The browser's events, timers and errors, in Rust's shape.

use js_sys::{Function, Promise, Reflect};
use std::cell::RefCell;
use std::collections::BTreeMap;
use wasm_bindgen::prelude::*;
use web_sys::{AddEventListenerOptions, Document, Event, EventTarget, HtmlElement, Window};

/// Why something failed, in words for the player.
#[derive(Clone, Debug)]
pub(crate) struct Error(pub(crate) String);

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl From<JsValue> for Error {
    fn from(thrown: JsValue) -> Self {
        let text = thrown
            .as_string()
            .or_else(|| field(&thrown, "message").as_string());
        Self(text.unwrap_or_else(|| format!("{thrown:?}")))
    }
}

impl From<&str> for Error {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl From<parlor_protocol::Fault> for Error {
    fn from(fault: parlor_protocol::Fault) -> Self {
        Self(format!("the server sent a {fault}"))
    }
}

impl From<parlor_render::GpuError> for Error {
    fn from(error: parlor_render::GpuError) -> Self {
        Self(error.to_string())
    }
}

#[wasm_bindgen]
extern "C" {
    // These two are declared here because a worker has them too, and no window.
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Function, milliseconds: f64);
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;
}

/// Seconds on a clock that never goes back.
pub(crate) fn now() -> f64 {
    milliseconds() / 1000.0
}

pub(crate) async fn sleep(seconds: f64) {
    let _ = Promise::new(&mut |wake, _| set_timeout(&wake, (seconds * 1000.0).ceil())).await;
}

pub(crate) fn window() -> Window {
    web_sys::window().expect("only a page calls this, never a worker")
}

pub(crate) fn document() -> Document {
    window().document().expect("a window has a document")
}

pub(crate) fn element(id: &str) -> HtmlElement {
    let found = document().get_element_by_id(id);
    found
        .expect("the page was built with this program")
        .unchecked_into()
}

/// A property that some browsers lack. It is `undefined` there.
pub(crate) fn field(object: &JsValue, name: &str) -> JsValue {
    // Making a script's string takes longer than the look-up, and each frame has dozens.
    thread_local!(static NAMES: RefCell<BTreeMap<String, JsValue>> = RefCell::default());
    let key = NAMES.with_borrow_mut(|names| match names.get(name) {
        Some(key) => key.clone(),
        None => names.entry(name.to_owned()).or_insert(name.into()).clone(),
    });
    Reflect::get(object, &key).unwrap_or_default()
}

/// Calls a method that some browsers lack.
pub(crate) fn call(object: &JsValue, method: &str, arguments: &[JsValue]) -> Option<JsValue> {
    let function: Function = field(object, method).dyn_into().ok()?;
    function.apply(object, &arguments.iter().collect()).ok()
}

/// Keeps a promise whose failure does not matter from being reported as unhandled.
pub(crate) fn disregard(promise: impl Into<JsValue>) {
    thread_local!(static NOTHING: JsValue = Closure::<dyn Fn()>::new(|| {}).into_js_value());
    call(&promise.into(), "catch", &[NOTHING.with(JsValue::clone)]);
}

/// Listens for as long as `target` lives. The handler may prevent the event's default.
pub(crate) fn listen<E: JsCast>(
    target: &EventTarget,
    name: &str,
    mut handler: impl FnMut(E) + 'static,
) {
    let closure =
        Closure::<dyn FnMut(Event)>::new(move |event: Event| handler(event.unchecked_into()));
    let options = AddEventListenerOptions::new();
    options.set_passive(false);
    let callback: Function = closure.into_js_value().unchecked_into();
    let _ = target
        .add_event_listener_with_callback_and_add_event_listener_options(name, &callback, &options);
}
