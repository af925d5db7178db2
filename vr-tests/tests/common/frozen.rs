//! The samples in `vr-tests/samples`, for the tests of several crates. None is ever written twice.

use std::io::Write;
use std::path::{Path, PathBuf};

pub(crate) fn path(name: &str) -> PathBuf {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    let mut places = folders.map(|folder| folder.join("vr-tests/samples"));
    places.find(|place| place.is_dir()).unwrap().join(name)
}

/// Whether a sample is missing, and `PARLOR_MAKE_SAMPLES` asks for such to be made.
pub(crate) fn is_wanted(name: &str) -> bool {
    std::env::var_os("PARLOR_MAKE_SAMPLES").is_some() && !path(name).exists()
}

/// A sample's bytes. They are made only if it [`is_wanted`].
pub(crate) fn sample(name: &str, make: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
    if is_wanted(name) {
        let bytes = make();
        let mut file = std::fs::File::create_new(path(name)).unwrap();
        file.write_all(&bytes).unwrap();
    }
    let hint = "PARLOR_MAKE_SAMPLES=1 makes a new one";
    std::fs::read(path(name)).unwrap_or_else(|error| panic!("{name}: {error}; {hint}"))
}

/// Holds that all which the sample's own release found in it is found today. More may be.
#[track_caller]
pub(crate) fn assert_as_recorded(name: &str, found: &[String]) {
    let lines = || found.join("\n") + "\n";
    let recorded = sample(&format!("{name}.txt"), || lines().into());
    let mut rest = found.iter();
    for line in str::from_utf8(&recorded).unwrap().lines() {
        let is_found = rest.any(|other| other == line);
        assert!(
            is_found,
            "{name} has lost {line:?}, and gives:\n{}",
            lines()
        );
    }
}
