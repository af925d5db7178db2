//! Tells libFuzzer of each allocation. That is a sanitizer's job, and with none `-malloc_limit_mb`
//! would do nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::OnceLock;

/// What libFuzzer wants called with an allocation's address and size.
pub type Hook = extern "C" fn(*const u8, usize);

/// libFuzzer's, once it has started.
pub static HOOK: OnceLock<Hook> = OnceLock::new();

struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

/// Before the allocation, so that one which could never be made is reported in the same way.
fn report(size: usize) {
    if let Some(hook) = HOOK.get() {
        hook(std::ptr::null(), size);
    }
}

// SAFETY: each call goes to the system's allocator unchanged, under the caller's own promises.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        report(layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        report(layout.size());
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, address: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        report(size);
        unsafe { System.realloc(address, layout, size) }
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        unsafe { System.dealloc(address, layout) }
    }
}
