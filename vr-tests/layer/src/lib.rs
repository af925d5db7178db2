//! A layer between the native client and Monado or Vulkan, for what those cannot be made to do.
//!
//! It offers foveation, three refresh rates and an alpha blend mode, and prints what is asked of
//! them. The rest is ordered by the JSON object in the file that `PARLOR_LAYER_ORDERS` names:
//!
//! | Key | Makes |
//! |---|---|
//! | `resting` | the session stop and idle, as when the headset is taken off |
//! | `exit` | Monado end the session, as its user can |
//! | `untracked` | the views lose their poses |
//! | `gaze` | the eyes be tracked at this position and quaternion, or with `[]` blink |
//! | `pinch` | both controllers be bare hands, whose pinches are this far closed |
//! | `lost_gpu` | every submission report a lost device, and no new device open |
#![allow(unsafe_code, reason = "the loaders call it through C's interface")]

mod input;
mod offers;
mod session;
mod vulkan;
mod xr;

use serde_json::Value;
use std::collections::BTreeSet;
use std::sync::Mutex;

/// Null if there is no such order.
fn order(key: &str) -> Value {
    let read = || {
        let bytes = std::fs::read(std::env::var_os("PARLOR_LAYER_ORDERS")?).ok()?;
        let mut orders: Value = serde_json::from_slice(&bytes).ok()?;
        Some(orders.get_mut(key)?.take())
    };
    read().unwrap_or_default()
}

/// Prints each line once.
fn say(line: String) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SAID.lock().unwrap().insert(line.clone()) {
        eprintln!("layer: {line}");
    }
}
