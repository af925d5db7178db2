//! What the fuzz targets share: the form of their inputs, their seeds, and a room to play in.
//!
//! `docs/fuzzing.md` describes the targets.

pub mod allocator;
pub mod extremes;
pub mod samples;
pub mod sitting;
pub mod tape;
pub mod voxel;

use std::path::{Path, PathBuf};
use std::{env, fs};

/// An outside file that is larger than this would slow every mutation of it.
const MAX_OUTSIDE_BYTES: u64 = 64 << 10;

/// Makes a program of the `seeds` and `run` functions beside it.
#[macro_export]
macro_rules! target {
    () => {
        libfuzzer_sys::fuzz_target!(init: $crate::sow(seeds), |input: &[u8]| run(input));
        libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::extremes::mutate(buffer, size, most, seed)
        });

        #[unsafe(no_mangle)]
        extern "C" fn __sanitizer_install_malloc_and_free_hooks(
            on_allocation: $crate::allocator::Hook,
            _on_free: extern "C" fn(*const u8),
        ) -> i32 {
            $crate::allocator::HOOK.set(on_allocation).is_ok().into()
        }
    };
}

/// Writes a target's seeds into the folder that `PARLOR_FUZZ_CORPUS` names, before libFuzzer reads it.
pub fn sow(seeds: fn() -> Vec<Vec<u8>>) {
    let Some(folder) = env::var_os("PARLOR_FUZZ_CORPUS").map(PathBuf::from) else {
        return;
    };
    for (number, seed) in seeds().iter().enumerate() {
        fs::write(folder.join(format!("seed-{number}")), seed).expect("the corpus is writable");
    }
}

/// The small files with these endings, at any depth of the folder that `PARLOR_FUZZ_FILES` names.
pub fn outside_files(endings: &[&str]) -> Vec<Vec<u8>> {
    let folder = env::var_os("PARLOR_FUZZ_FILES");
    let paths = folder.map_or(Vec::new(), |folder| files_in(Path::new(&folder)));
    let is_wanted = |path: &&PathBuf| {
        (path.extension()).is_some_and(|ending| endings.iter().any(|wanted| ending == *wanted))
            && (path.metadata()).is_ok_and(|file| file.len() <= MAX_OUTSIDE_BYTES)
    };
    let wanted = paths.iter().filter(is_wanted);
    wanted.filter_map(|path| fs::read(path).ok()).collect()
}

/// Every file in a folder and beneath it, in order.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("the folder of seeds is readable");
    let mut paths = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
    paths.sort();
    let expand = |path: PathBuf| match path.is_dir() {
        true => files_in(&path),
        false => vec![path],
    };
    paths.into_iter().flat_map(expand).collect()
}
