//! The switch for slow tests, for the tests of several crates.

use std::io::Write;

/// Whether the slow tests were asked for. It says so where they were not.
pub(crate) fn is_full_run() -> bool {
    let is_full = std::env::var_os("PARLOR_FULL").is_some();
    if !is_full {
        let name = std::thread::current().name().unwrap().to_owned();
        // Not `eprintln`, which the test harness hides.
        let _ = writeln!(std::io::stderr(), "{name}: skipped without --full");
    }
    is_full
}
