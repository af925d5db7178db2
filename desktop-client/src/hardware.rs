//! What this machine has to draw with.

use parlor_client::Hardware;
use parlor_render::{Gpu, Machine};
use parlor_scene::Tier;
use std::sync::LazyLock;
use std::time::Instant;

pub(crate) fn survey(gpu: &Gpu, forced: Option<Tier>) -> Hardware {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let gigabytes = system.total_memory() as f32 / (1 << 30) as f32;
    let machine = Machine {
        memory: (gigabytes > 0.0).then_some(gigabytes),
        ..Machine::default()
    };
    Hardware {
        tier: machine.tier(gpu),
        forced,
        software: gpu.is_software(),
        backend: gpu.adapter.get_info().backend.to_str(),
    }
}

/// Seconds, for the profiler.
pub(crate) fn clock() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}
