//! The OpenXR loader's way in, and the way on to the runtime.
//!
//! Every function of the layer's is called as the specification says, with valid pointers.

use crate::{input, offers, session};
use openxr::sys::{self, pfn};
use std::ffi::{CStr, c_char};
use std::sync::Mutex;

static BELOW: Mutex<Option<(sys::Instance, pfn::GetInstanceProcAddr)>> = Mutex::new(None);

pub(crate) fn find_below(name: &CStr) -> pfn::VoidFunction {
    let ((instance, find), mut found) = (BELOW.lock().unwrap().unwrap(), None);
    // SAFETY: the instance is alive, since it is calling.
    let _ = unsafe { find(instance, name.as_ptr(), &mut found) };
    found.unwrap()
}

/// The runtime's function of this name and type. Only a right pair of them is safe.
macro_rules! below {
    ($name:literal as $type:ident) => {
        std::mem::transmute::<pfn::VoidFunction, pfn::$type>($crate::xr::find_below($name))
    };
}
pub(crate) use below;

/// Defines `replacement`, which gives the layer's own function for a name.
macro_rules! replace {
    ($($name:literal as $type:ident => $function:ident,)*) => {
        pub(crate) fn replacement(name: &std::ffi::CStr) -> Option<pfn::VoidFunction> {
            $(if name == $name {
                // SAFETY: the caller casts it back to the type that goes with its name.
                return Some(unsafe { std::mem::transmute::<pfn::$type, pfn::VoidFunction>($function) });
            })*
            None
        }
    };
}
pub(crate) use replace;

#[unsafe(export_name = "xrNegotiateLoaderApiLayerInterface")]
extern "system" fn negotiate(
    _: &sys::NegotiateLoaderInfo,
    _: *const c_char,
    request: &mut sys::NegotiateApiLayerRequest,
) -> sys::Result {
    request.layer_interface_version = 1;
    request.layer_api_version = sys::CURRENT_API_VERSION;
    request.get_instance_proc_addr = Some(find);
    request.create_api_layer_instance = Some(create_instance);
    sys::Result::SUCCESS
}

unsafe extern "system" fn create_instance(
    info: *const sys::InstanceCreateInfo,
    layers: *const sys::ApiLayerCreateInfo,
    instance: *mut sys::Instance,
) -> sys::Result {
    // SAFETY: the loader's structures and names are valid, and the copies outlive the call.
    unsafe {
        let (mut info, mut layers) = (*info, *layers);
        let count = info.enabled_extension_count as usize;
        let mut names = std::slice::from_raw_parts(info.enabled_extension_names, count).to_vec();
        names.retain(|name| !offers::EXTENSIONS.contains(&CStr::from_ptr(*name)));
        (info.enabled_extension_names, info.enabled_extension_count) =
            (names.as_ptr(), names.len() as u32);
        let next = *layers.next_info;
        layers.next_info = next.next;
        let result = next.next_create_api_layer_instance.unwrap()(&info, &layers, instance);
        *BELOW.lock().unwrap() = Some(*instance).zip(next.next_get_instance_proc_addr);
        result
    }
}

unsafe extern "system" fn find(
    instance: sys::Instance,
    name: *const c_char,
    found: *mut Option<pfn::VoidFunction>,
) -> sys::Result {
    // SAFETY: the name is a C string, and `found` can be written.
    unsafe {
        let all = [
            input::replacement,
            offers::replacement,
            session::replacement,
        ];
        *found = all.iter().find_map(|own| own(CStr::from_ptr(name)));
        let below = *BELOW.lock().unwrap();
        match (*found, below) {
            (Some(_), _) => sys::Result::SUCCESS,
            (None, Some((_, find))) => find(instance, name, found),
            (None, None) => sys::Result::ERROR_HANDLE_INVALID,
        }
    }
}

pub(crate) fn text_of(path: sys::Path) -> String {
    let (instance, _) = BELOW.lock().unwrap().unwrap();
    let (mut bytes, mut length) = ([0u8; sys::MAX_PATH_LENGTH], 0);
    let (room, start) = (bytes.len() as u32, bytes.as_mut_ptr().cast());
    // SAFETY: the buffer is as long as the call is told.
    let _ = unsafe {
        below!(c"xrPathToString" as PathToString)(instance, path, room, &mut length, start)
    };
    String::from_utf8_lossy(&bytes[..length.saturating_sub(1) as usize]).into_owned()
}
