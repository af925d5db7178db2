//! What a host adds to a game from files of their own, such as its levels.

use std::collections::BTreeMap;
use std::sync::Arc;

/// Gives the bytes of a file, by its name from the first file's folder, or says why not.
pub type ReadFile<'a> = dyn FnMut(&str) -> Result<Vec<u8>, String> + 'a;

/// A kind of content that a game takes.
#[derive(Clone, Copy, Debug)]
pub struct ContentKind {
    /// The folder that holds it, within the host's data folder.
    pub folder: &'static str,
    /// How its files' names end, in lower case. A folder is known by a file with the first.
    pub endings: &'static [&'static str],
    /// The key of the option that names one.
    pub option: &'static str,
    /// Reads the named file and those that it needs, or gives a fault's file, line and cause.
    pub import: fn(&str, &mut ReadFile<'_>) -> Result<Content, String>,
}

/// One piece of content that was found sound.
#[derive(Clone, Debug)]
pub struct Content {
    /// What [`Table::fetch`](crate::Table::fetch) gives the rules.
    pub bytes: Arc<[u8]>,
    /// What it holds, for the host.
    pub description: String,
}

/// One game's content by name, with the faults of what was refused.
pub type Shelf = BTreeMap<String, Result<Content, String>>;
