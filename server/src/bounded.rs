//! Reads a host's file, up to a limit. Both the library and the program have this module.

use std::io::{Error, Read, Result};
use std::path::Path;

/// A pipe or a device has no length to ask for, so the limit is on what is read.
pub(crate) fn read(file: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (std::fs::File::open(file)?.take(limit + 1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(Error::other(format!("it is over {} MiB", limit >> 20)));
    }
    Ok(bytes)
}
