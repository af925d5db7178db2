//! A Vulkan device that is lost, and for a while cannot be opened again.

use crate::order;
use ash::vk;
use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::sync::Mutex;

type Function = unsafe extern "system" fn();

/// The loader's `VkLayerInstanceLink` and `VkLayerDeviceLink`, which have one shape.
#[repr(C)]
struct Link {
    next: *mut Link,
    find_for_instance: vk::PFN_vkGetInstanceProcAddr,
    /// Only in a device's link.
    find_for_device: Option<vk::PFN_vkGetDeviceProcAddr>,
}

/// The start of its `VkLayerInstanceCreateInfo` and `VkLayerDeviceCreateInfo`.
#[repr(C)]
struct Chained {
    kind: vk::StructureType,
    next: *mut Chained,
    /// With 0, it holds a link.
    purpose: u32,
    link: *mut Link,
}

static INSTANCE: Mutex<Option<(vk::Instance, vk::PFN_vkGetInstanceProcAddr)>> = Mutex::new(None);
static FIND_FOR_DEVICE: Mutex<Option<vk::PFN_vkGetDeviceProcAddr>> = Mutex::new(None);
static QUEUE: Mutex<Option<(vk::PFN_vkQueueSubmit, vk::PFN_vkQueueWaitIdle)>> = Mutex::new(None);

/// Takes this layer's link from the chain of structures that the loader has passed it.
unsafe fn take_link<'a>(chain: *const c_void, kind: vk::StructureType) -> &'a Link {
    let mut chained = chain.cast::<Chained>().cast_mut();
    // SAFETY: the chain has a link for each layer, and each is meant to take its own off.
    unsafe {
        while (*chained).kind != kind || (*chained).purpose != 0 {
            chained = (*chained).next;
        }
        let link = &*(*chained).link;
        (*chained).link = link.next;
        link
    }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn parlor_find_for_instance(
    instance: vk::Instance,
    name: *const c_char,
) -> Option<Function> {
    let below = *INSTANCE.lock().unwrap();
    // SAFETY: the name is a C string, and the caller casts the function back to that name's type.
    unsafe {
        Some(match CStr::from_ptr(name).to_bytes() {
            b"vkCreateInstance" => transmute::<vk::PFN_vkCreateInstance, Function>(create_instance),
            b"vkCreateDevice" => transmute::<vk::PFN_vkCreateDevice, Function>(create_device),
            _ => below?.1(instance, name)?,
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn parlor_find_for_device(
    device: vk::Device,
    name: *const c_char,
) -> Option<Function> {
    let find = (*FIND_FOR_DEVICE.lock().unwrap())?;
    // SAFETY: the name is a C string, and each function is cast to and from that name's type.
    unsafe {
        let below = find(device, name)?;
        Some(match CStr::from_ptr(name).to_bytes() {
            b"vkGetDeviceProcAddr" => {
                transmute::<vk::PFN_vkGetDeviceProcAddr, Function>(parlor_find_for_device)
            }
            b"vkQueueSubmit" => {
                let wait = find(device, c"vkQueueWaitIdle".as_ptr())?;
                *QUEUE.lock().unwrap() = Some((
                    transmute::<Function, vk::PFN_vkQueueSubmit>(below),
                    transmute::<Function, vk::PFN_vkQueueWaitIdle>(wait),
                ));
                transmute::<vk::PFN_vkQueueSubmit, Function>(submit)
            }
            _ => below,
        })
    }
}

unsafe extern "system" fn create_instance(
    info: *const vk::InstanceCreateInfo<'_>,
    allocator: *const vk::AllocationCallbacks<'_>,
    instance: *mut vk::Instance,
) -> vk::Result {
    // SAFETY: the loader has made the chain, and the arguments are passed on as they came.
    unsafe {
        let kind = vk::StructureType::LOADER_INSTANCE_CREATE_INFO;
        let find = take_link((*info).p_next, kind).find_for_instance;
        let create = find(vk::Instance::null(), c"vkCreateInstance".as_ptr()).unwrap();
        let result =
            transmute::<Function, vk::PFN_vkCreateInstance>(create)(info, allocator, instance);
        *INSTANCE.lock().unwrap() = Some((*instance, find));
        result
    }
}

unsafe extern "system" fn create_device(
    physical: vk::PhysicalDevice,
    info: *const vk::DeviceCreateInfo<'_>,
    allocator: *const vk::AllocationCallbacks<'_>,
    device: *mut vk::Device,
) -> vk::Result {
    if order("lost_gpu") == true {
        eprintln!("layer: refused a device");
        return vk::Result::ERROR_DEVICE_LOST;
    }
    let (instance, _) = INSTANCE.lock().unwrap().unwrap();
    // SAFETY: the loader has made the chain, and the arguments are passed on as they came.
    unsafe {
        let link = take_link((*info).p_next, vk::StructureType::LOADER_DEVICE_CREATE_INFO);
        *FIND_FOR_DEVICE.lock().unwrap() = link.find_for_device;
        let create = (link.find_for_instance)(instance, c"vkCreateDevice".as_ptr()).unwrap();
        transmute::<Function, vk::PFN_vkCreateDevice>(create)(physical, info, allocator, device)
    }
}

/// The work is done all the same, since a wait on a device that is not really lost would not end.
/// It is also finished: the caller frees the commands of a submission that has failed.
unsafe extern "system" fn submit(
    queue: vk::Queue,
    count: u32,
    work: *const vk::SubmitInfo<'_>,
    fence: vk::Fence,
) -> vk::Result {
    let (submit, wait) = QUEUE.lock().unwrap().unwrap();
    // SAFETY: the arguments are passed on as they came.
    let result = unsafe { submit(queue, count, work, fence) };
    if order("lost_gpu") == true {
        // SAFETY: the caller has the queue to itself for this call.
        unsafe { wait(queue) }.result().unwrap();
        return vk::Result::ERROR_DEVICE_LOST;
    }
    result
}
