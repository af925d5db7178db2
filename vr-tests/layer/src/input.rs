//! Tracked eyes and pinching hands, given to whichever actions the program has bound to them.

use crate::xr::{below, replace, text_of};
use crate::{order, say};
use openxr::sys::{self, SpaceLocationFlags, pfn};
use std::sync::Mutex;

replace! {
    c"xrSuggestInteractionProfileBindings" as SuggestInteractionProfileBindings => suggest,
    c"xrCreateActionSpace" as CreateActionSpace => create_space,
    c"xrGetActionStatePose" as GetActionStatePose => get_pose,
    c"xrGetActionStateFloat" as GetActionStateFloat => get_float,
    c"xrLocateSpace" as LocateSpace => locate,
}

static GAZE: Mutex<Option<sys::Action>> = Mutex::new(None);
static GAZE_SPACE: Mutex<Option<sys::Space>> = Mutex::new(None);
static PINCH: Mutex<Option<sys::Action>> = Mutex::new(None);

fn holds<T: PartialEq>(kept: &Mutex<Option<T>>, handle: T) -> bool {
    *kept.lock().unwrap() == Some(handle)
}

unsafe extern "system" fn suggest(
    instance: sys::Instance,
    info: *const sys::InteractionProfileSuggestedBinding,
) -> sys::Result {
    // SAFETY: the arguments are passed on as they came, and `info` has as many bindings as it says.
    let (result, profile, bindings) = unsafe {
        let pass =
            below!(c"xrSuggestInteractionProfileBindings" as SuggestInteractionProfileBindings);
        let count = (*info).count_suggested_bindings as usize;
        let bindings = std::slice::from_raw_parts((*info).suggested_bindings, count);
        (pass(instance, info), (*info).interaction_profile, bindings)
    };
    say(format!("{} {result:?}", text_of(profile)));
    for binding in bindings {
        for (ending, kept) in [("gaze_ext/pose", &GAZE), ("pinch_ext/value", &PINCH)] {
            if text_of(binding.binding).ends_with(ending) {
                *kept.lock().unwrap() = Some(binding.action);
            }
        }
    }
    result
}

unsafe extern "system" fn create_space(
    session: sys::Session,
    info: *const sys::ActionSpaceCreateInfo,
    space: *mut sys::Space,
) -> sys::Result {
    // SAFETY: the arguments are passed on as they came, and the call fills `space`.
    unsafe {
        let result = below!(c"xrCreateActionSpace" as CreateActionSpace)(session, info, space);
        if holds(&GAZE, (*info).action) {
            *GAZE_SPACE.lock().unwrap() = Some(*space);
        }
        result
    }
}

unsafe extern "system" fn get_pose(
    session: sys::Session,
    info: *const sys::ActionStateGetInfo,
    state: *mut sys::ActionStatePose,
) -> sys::Result {
    // SAFETY: the arguments are passed on as they came, and `state` can be written.
    unsafe {
        let result = below!(c"xrGetActionStatePose" as GetActionStatePose)(session, info, state);
        if holds(&GAZE, (*info).action) {
            (*state).is_active = order("gaze").is_array().into();
        }
        result
    }
}

unsafe extern "system" fn get_float(
    session: sys::Session,
    info: *const sys::ActionStateGetInfo,
    state: *mut sys::ActionStateFloat,
) -> sys::Result {
    // SAFETY: the arguments are passed on as they came, and `state` can be written.
    unsafe {
        let result = below!(c"xrGetActionStateFloat" as GetActionStateFloat)(session, info, state);
        if holds(&PINCH, (*info).action) {
            let side = usize::from(text_of((*info).subaction_path).ends_with("right"));
            if let Some(closed) = order("pinch")[side].as_f64() {
                ((*state).is_active, (*state).current_state) = (sys::TRUE, closed as f32);
            }
        }
        result
    }
}

/// The gaze is taken to be ordered in the space that it is asked for in.
unsafe extern "system" fn locate(
    space: sys::Space,
    base: sys::Space,
    time: sys::Time,
    location: *mut sys::SpaceLocation,
) -> sys::Result {
    // SAFETY: the arguments are passed on as they came, and `location` can be written.
    unsafe {
        let result = below!(c"xrLocateSpace" as LocateSpace)(space, base, time, location);
        if holds(&GAZE_SPACE, space)
            && let Ok(([px, py, pz], [x, y, z, w])) =
                serde_json::from_value::<([f32; 3], [f32; 4])>(order("gaze"))
        {
            let place = &mut (*location).pose.position;
            (place.x, place.y, place.z) = (px, py, pz);
            (*location).pose.orientation = sys::Quaternionf { x, y, z, w };
            (*location).location_flags =
                SpaceLocationFlags::POSITION_VALID | SpaceLocationFlags::ORIENTATION_VALID;
        }
        result
    }
}
