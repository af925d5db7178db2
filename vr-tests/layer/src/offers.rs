//! Foveation, refresh rates and a see-through display, none of which changes the picture.

use crate::say;
use crate::xr::{below, replace};
use openxr::sys::{self, EnvironmentBlendMode, Handle, pfn};
use std::ffi::CStr;

/// Those that the layer's manifest lists, and Monado lacks.
pub(crate) const EXTENSIONS: [&CStr; 3] = [
    c"XR_FB_foveation",
    c"XR_FB_foveation_configuration",
    c"XR_FB_swapchain_update_state",
];

replace! {
    c"xrCreateFoveationProfileFB" as CreateFoveationProfileFB => create_profile,
    c"xrDestroyFoveationProfileFB" as DestroyFoveationProfileFB => destroy_profile,
    c"xrCreateSwapchain" as CreateSwapchain => create_swapchain,
    c"xrUpdateSwapchainFB" as UpdateSwapchainFB => update_swapchain,
    c"xrGetSwapchainStateFB" as GetSwapchainStateFB => get_swapchain_state,
    c"xrEnumerateDisplayRefreshRatesFB" as EnumerateDisplayRefreshRatesFB => list_rates,
    c"xrRequestDisplayRefreshRateFB" as RequestDisplayRefreshRateFB => request_rate,
    c"xrEnumerateEnvironmentBlendModes" as EnumerateEnvironmentBlendModes => list_blends,
    c"xrEndFrame" as EndFrame => end_frame,
}

/// A profile's handle is its level.
unsafe extern "system" fn create_profile(
    _: sys::Session,
    info: *const sys::FoveationProfileCreateInfoFB,
    profile: *mut sys::FoveationProfileFB,
) -> sys::Result {
    // SAFETY: a level is all that may be chained to `info`, and `profile` can be written.
    unsafe {
        let level = (*info)
            .next
            .cast::<sys::FoveationLevelProfileCreateInfoFB>();
        let level = level.as_ref().map_or(0, |level| level.level.into_raw());
        *profile = sys::FoveationProfileFB::from_raw(level as u64);
    }
    sys::Result::SUCCESS
}

unsafe extern "system" fn destroy_profile(_: sys::FoveationProfileFB) -> sys::Result {
    sys::Result::SUCCESS
}

unsafe extern "system" fn create_swapchain(
    session: sys::Session,
    info: *const sys::SwapchainCreateInfo,
    swapchain: *mut sys::Swapchain,
) -> sys::Result {
    // SAFETY: whatever is chained to `info` starts with its type.
    unsafe {
        let mut info = *info;
        let chained = std::mem::take(&mut info.next).cast::<sys::StructureType>();
        say(format!("swapchain with {:?}", chained.as_ref()));
        below!(c"xrCreateSwapchain" as CreateSwapchain)(session, &info, swapchain)
    }
}

unsafe extern "system" fn update_swapchain(
    _: sys::Swapchain,
    state: *const sys::SwapchainStateBaseHeaderFB,
) -> sys::Result {
    // SAFETY: it is read as the structure that its type names.
    let profile = unsafe {
        if (*state).ty != sys::SwapchainStateFoveationFB::TYPE {
            return sys::Result::ERROR_VALIDATION_FAILURE;
        }
        (*state.cast::<sys::SwapchainStateFoveationFB>()).profile
    };
    let level = sys::FoveationLevelFB::from_raw(profile.into_raw() as i32);
    say(format!("foveation {level:?}"));
    sys::Result::SUCCESS
}

/// A program that loads the extension looks this up, whether or not it calls it.
unsafe extern "system" fn get_swapchain_state(
    _: sys::Swapchain,
    _: *mut sys::SwapchainStateBaseHeaderFB,
) -> sys::Result {
    sys::Result::ERROR_FEATURE_UNSUPPORTED
}

/// `count` must be writable, and `list` have `room` for that many.
unsafe fn list<T: Copy>(all: &[T], room: u32, count: *mut u32, list: *mut T) -> sys::Result {
    // SAFETY: no more is written than the caller has room for.
    unsafe {
        *count = all.len() as u32;
        match room {
            0 => {}
            _ if room < *count => return sys::Result::ERROR_SIZE_INSUFFICIENT,
            _ => list.copy_from(all.as_ptr(), all.len()),
        }
    }
    sys::Result::SUCCESS
}

unsafe extern "system" fn list_rates(
    _: sys::Session,
    room: u32,
    count: *mut u32,
    rates: *mut f32,
) -> sys::Result {
    // SAFETY: the arguments are those of an enumeration.
    unsafe { list(&[90.0, 120.0, 144.0], room, count, rates) }
}

unsafe extern "system" fn request_rate(_: sys::Session, rate: f32) -> sys::Result {
    say(format!("{rate} Hz"));
    sys::Result::SUCCESS
}

unsafe extern "system" fn list_blends(
    _: sys::Instance,
    _: sys::SystemId,
    _: sys::ViewConfigurationType,
    room: u32,
    count: *mut u32,
    blends: *mut EnvironmentBlendMode,
) -> sys::Result {
    let all = [
        EnvironmentBlendMode::ALPHA_BLEND,
        EnvironmentBlendMode::OPAQUE,
    ];
    // SAFETY: the arguments are those of an enumeration.
    unsafe { list(&all, room, count, blends) }
}

unsafe extern "system" fn end_frame(
    session: sys::Session,
    info: *const sys::FrameEndInfo,
) -> sys::Result {
    // SAFETY: `info` has as many layers as it says.
    unsafe {
        let mut info = *info;
        let blend = &mut info.environment_blend_mode;
        let blend = std::mem::replace(blend, EnvironmentBlendMode::OPAQUE);
        if info.layer_count > 0 {
            let alpha = sys::CompositionLayerFlags::BLEND_TEXTURE_SOURCE_ALPHA;
            let has_alpha = (**info.layers).layer_flags.contains(alpha);
            say(format!("frame {blend:?}, alpha {has_alpha}"));
        }
        below!(c"xrEndFrame" as EndFrame)(session, &info)
    }
}
