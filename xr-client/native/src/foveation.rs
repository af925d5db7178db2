//! Asks a runtime that has foveation to spend less on the edges of the picture.
//!
//! wgpu cannot attach a fragment density map to a pass, so the maps of `XR_FB_foveation_vulkan` are
//! not asked for. What the profile saves is left to the runtime and its driver.
#![allow(unsafe_code, reason = "the openxr crate does not wrap these calls")]

use openxr::sys::Handle;
use openxr::{self as xr, sys};

fn checked(result: sys::Result) -> xr::Result<()> {
    (result.into_raw() >= 0).then_some(()).ok_or(result)
}

/// A foveated swapchain where the runtime makes one, and otherwise a plain one.
pub(crate) fn create_swapchain(
    session: &xr::Session<xr::Vulkan>,
    info: &xr::SwapchainCreateInfo<xr::Vulkan>,
) -> xr::Result<xr::Swapchain<xr::Vulkan>> {
    if let Some(calls) = &session.instance().exts().fb_swapchain_update_state {
        match create_foveated(session, info, calls) {
            Ok(swapchain) => return Ok(swapchain),
            Err(error) => log::warn!("the OpenXR runtime refused foveation: {error}"),
        }
    }
    session.create_swapchain(info)
}

fn create_foveated(
    session: &xr::Session<xr::Vulkan>,
    info: &xr::SwapchainCreateInfo<xr::Vulkan>,
    calls: &xr::raw::SwapchainUpdateStateFB,
) -> xr::Result<xr::Swapchain<xr::Vulkan>> {
    // As in the page: more would blur a panel that is read from the corner of an eye.
    let profile = session.create_foveation_profile(Some(xr::FoveationLevelProfile {
        level: xr::FoveationLevelFB::MEDIUM,
        vertical_offset: 0.0,
        dynamic: xr::FoveationDynamicFB::LEVEL_ENABLED,
    }))?;
    let foveation = sys::SwapchainCreateInfoFoveationFB {
        ty: sys::SwapchainCreateInfoFoveationFB::TYPE,
        next: std::ptr::null_mut(),
        flags: xr::SwapchainCreateFoveationFlagsFB::EMPTY,
    };
    let raw_info = sys::SwapchainCreateInfo {
        ty: sys::SwapchainCreateInfo::TYPE,
        next: (&raw const foveation).cast(),
        create_flags: info.create_flags,
        usage_flags: info.usage_flags,
        format: info.format.into(),
        sample_count: info.sample_count,
        width: info.width,
        height: info.height,
        face_count: info.face_count,
        array_size: info.array_size,
        mip_count: info.mip_count,
    };
    let state = sys::SwapchainStateFoveationFB {
        ty: sys::SwapchainStateFoveationFB::TYPE,
        next: std::ptr::null_mut(),
        flags: xr::SwapchainStateFoveationFlagsFB::EMPTY,
        profile: profile.as_raw(),
    };
    let (create, mut raw) = (
        session.instance().fp().create_swapchain,
        sys::Swapchain::NULL,
    );
    // SAFETY: every structure outlives the call that is given it, and the new handle gets one
    // owner. A swapchain keeps its foveation when the profile is destroyed.
    unsafe {
        checked(create(session.as_raw(), &raw_info, &mut raw))?;
        let swapchain = xr::Swapchain::from_raw(session.clone(), raw);
        checked((calls.update_swapchain)(raw, (&raw const state).cast()))?;
        Ok(swapchain)
    }
}
