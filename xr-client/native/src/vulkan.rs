//! Lets the runtime create Vulkan's instance and device, and hands both to wgpu.
#![allow(unsafe_code, reason = "OpenXR and wgpu share raw Vulkan handles")]

use crate::XrError;
use ash::vk::{self, Handle};
use openxr as xr;
use parlor_render::Gpu;
use wgpu::hal::{self, api::Vulkan};

/// The newest version that wgpu makes use of.
const NEWEST_API: u32 = vk::API_VERSION_1_3;

pub(crate) struct Opened {
    pub(crate) wgpu: wgpu::Instance,
    pub(crate) gpu: Gpu,
    pub(crate) session: xr::Session<xr::Vulkan>,
    pub(crate) waiter: xr::FrameWaiter,
    pub(crate) frames: xr::FrameStream<xr::Vulkan>,
}

fn no_gpu(reason: impl std::fmt::Display) -> XrError {
    XrError(format!("no usable GPU for the headset: {reason}"))
}

pub(crate) fn load_runtime() -> Result<xr::Instance, XrError> {
    // SAFETY: the library of this name on the system's search path is the Khronos loader.
    let entry = unsafe { xr::Entry::load(&()) }.map_err(|error| {
        XrError(format!(
            "the OpenXR loader is not installed ({error}); it comes with SteamVR and Monado"
        ))
    })?;
    let offered = entry.enumerate_extensions()?;
    if !offered.khr_vulkan_enable2 {
        return Err(XrError(
            "the OpenXR runtime lacks XR_KHR_vulkan_enable2".to_owned(),
        ));
    }
    let mut extensions = xr::ExtensionSet::default();
    extensions.khr_vulkan_enable2 = true;
    extensions.ext_hand_tracking = offered.ext_hand_tracking;
    extensions.bd_controller_interaction = offered.bd_controller_interaction;
    extensions.fb_display_refresh_rate = offered.fb_display_refresh_rate;
    extensions.ext_hand_interaction = offered.ext_hand_interaction;
    extensions.ext_eye_gaze_interaction = offered.ext_eye_gaze_interaction;
    let foveates = offered.fb_foveation
        && offered.fb_foveation_configuration
        && offered.fb_swapchain_update_state;
    extensions.fb_foveation = foveates;
    extensions.fb_foveation_configuration = foveates;
    extensions.fb_swapchain_update_state = foveates;
    let application = xr::ApplicationInfo {
        application_name: "Parlor",
        application_version: 1,
        engine_name: "Parlor",
        engine_version: 1,
        api_version: xr::Version::new(1, 0, 0),
    };
    Ok(entry.create_instance(&application, &extensions, &[], &())?)
}

pub(crate) fn open(runtime: &xr::Instance, system: xr::SystemId) -> Result<Opened, XrError> {
    // The specification demands this call before a session, whatever is made of the answer.
    runtime.graphics_requirements::<xr::Vulkan>(system)?;
    let instance = create_instance(runtime, system)?;
    let raw_instance = instance.shared_instance().raw_instance().handle().as_raw();
    // SAFETY: the runtime created this instance, and it is alive.
    let physical = unsafe { runtime.vulkan_graphics_device(system, raw_instance as _) }?;
    let adapter = instance.expose_adapter(vk::PhysicalDevice::from_raw(physical as _));
    let adapter = adapter.ok_or_else(|| no_gpu("its Vulkan driver is too old"))?;
    let limits = adapter.capabilities.limits.clone();
    let features = adapter.features & Gpu::FEATURES;
    let device = create_device(
        runtime,
        system,
        &instance,
        &adapter.adapter,
        features,
        &limits,
    )?;
    let binding = xr::vulkan::SessionCreateInfo {
        instance: raw_instance as _,
        physical_device: physical,
        device: device.device.raw_device().handle().as_raw() as _,
        queue_family_index: device.device.queue_family_index(),
        queue_index: 0,
    };
    let descriptor = wgpu::DeviceDescriptor {
        required_limits: limits,
        required_features: features,
        ..Default::default()
    };
    // SAFETY: the adapter is from this instance and the device from this adapter, with these limits.
    let (wgpu, gpu) = unsafe {
        let wgpu = wgpu::Instance::from_hal::<Vulkan>(instance);
        let adapter = wgpu.create_adapter_from_hal(adapter);
        let (device, queue) = adapter
            .create_device_from_hal(device, &descriptor)
            .map_err(no_gpu)?;
        (wgpu, Gpu::adopt(adapter, device, queue))
    };
    // SAFETY: the handles live as long as the guard's clone of the device, which the session holds.
    // Runtime and wgpu share one queue, and only ever use it from the thread that draws.
    let (session, waiter, frames) = unsafe {
        runtime.create_session_with_guard::<xr::Vulkan>(system, &binding, Box::new(gpu.clone()))
    }?;
    Ok(Opened {
        wgpu,
        gpu,
        session,
        waiter,
        frames,
    })
}

fn loader(entry: &ash::Entry) -> xr::sys::platform::VkGetInstanceProcAddr {
    let function: vk::PFN_vkGetInstanceProcAddr = entry.static_fn().get_instance_proc_addr;
    // SAFETY: both types are `vkGetInstanceProcAddr`, as two crates spell it.
    unsafe { std::mem::transmute(function) }
}

fn create_instance(
    runtime: &xr::Instance,
    system: xr::SystemId,
) -> Result<hal::vulkan::Instance, XrError> {
    // SAFETY: the library of this name on the system's search path is the Vulkan loader.
    let entry = unsafe { ash::Entry::load() }.map_err(no_gpu)?;
    // SAFETY: the call takes no handle.
    let offered = unsafe { entry.try_enumerate_instance_version() }.map_err(no_gpu)?;
    let version = offered.unwrap_or(vk::API_VERSION_1_0).min(NEWEST_API);
    let flags = wgpu::InstanceFlags::empty();
    let extensions =
        hal::vulkan::Instance::desired_extensions(&entry, version, flags).map_err(no_gpu)?;
    let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
    let application = vk::ApplicationInfo::default().api_version(version);
    let info = vk::InstanceCreateInfo::default()
        .application_info(&application)
        .enabled_extension_names(&names);
    // SAFETY: `info` and all that it points to outlive the call. wgpu is told the version and the
    // extensions that the instance was made with, and becomes its only owner.
    unsafe {
        let raw =
            runtime.create_vulkan_instance(system, loader(&entry), (&raw const info).cast())?;
        let raw =
            vk::Instance::from_raw(raw.map_err(|code| no_gpu(vk::Result::from_raw(code)))? as _);
        let instance = ash::Instance::load(entry.static_fn(), raw);
        let (budgets, options) = Default::default();
        hal::vulkan::Instance::from_raw(
            entry, instance, version, 0, None, extensions, flags, budgets, false, options, None,
            None,
        )
        .map_err(no_gpu)
    }
}

fn create_device(
    runtime: &xr::Instance,
    system: xr::SystemId,
    instance: &hal::vulkan::Instance,
    adapter: &hal::vulkan::Adapter,
    features: wgpu::Features,
    limits: &wgpu::Limits,
) -> Result<hal::OpenDevice<Vulkan>, XrError> {
    let (shared, physical) = (instance.shared_instance(), adapter.raw_physical_device());
    // SAFETY: the physical device is from this instance.
    let families = unsafe {
        shared
            .raw_instance()
            .get_physical_device_queue_family_properties(physical)
    };
    let family = families
        .iter()
        .position(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS));
    let family = family.ok_or_else(|| no_gpu("it has no graphics queue"))? as u32;
    let extensions = adapter.required_device_extensions(features);
    let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
    let queues = [vk::DeviceQueueCreateInfo::default()
        .queue_family_index(family)
        .queue_priorities(&[1.0])];
    let mut enabled = adapter.physical_device_features(&extensions, features);
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&names);
    let info = enabled.add_to_device_create(info);
    // SAFETY: `info` and all that it points to outlive the call. wgpu is told the extensions,
    // features and queue that the device was made with, and becomes its only owner.
    unsafe {
        let raw = runtime.create_vulkan_device(
            system,
            loader(shared.entry()),
            physical.as_raw() as _,
            (&raw const info).cast(),
        )?;
        let raw =
            vk::Device::from_raw(raw.map_err(|code| no_gpu(vk::Result::from_raw(code)))? as _);
        let device = ash::Device::load(shared.raw_instance().fp_v1_0(), raw);
        adapter
            .device_from_raw(
                device,
                None,
                &extensions,
                features,
                limits,
                &Default::default(),
                family,
                0,
            )
            .map_err(no_gpu)
    }
}
