//! Reads what the host has put in the data folder for the games, such as their own courses.

use parlor_play::{Catalogue, Content, ContentKind, Shelf};
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

/// Bytes in one file: a detailed model with its textures.
const MAX_BYTES: u64 = 64 << 20;
/// Pieces for one game. Each stays in memory.
const MAX_PIECES: usize = 200;
const MAX_NAME: usize = 64;

fn has_ending(file: &Path, endings: &[&str]) -> bool {
    let ending = file.extension().unwrap_or_default();
    endings
        .iter()
        .any(|known| ending.eq_ignore_ascii_case(known))
}

/// The kind of content that a file's name makes it.
pub fn content_kind(catalogue: &Catalogue, file: &Path) -> Option<ContentKind> {
    let mut kinds = catalogue.entries().iter().filter_map(|entry| entry.content);
    kinds.find(|kind| has_ending(file, kind.endings))
}

/// Reads a file of content. Those that it names must be in its folder, or beneath that.
pub fn import_content(kind: &ContentKind, file: &Path) -> Result<Content, String> {
    let folder = file.parent().unwrap_or(Path::new(""));
    let first = file.file_name().unwrap_or_default().to_string_lossy();
    (kind.import)(&first, &mut |name| {
        let path = PathBuf::from(name.replace('\\', "/"));
        let stays = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !path.components().all(stays) {
            return Err(format!("it is outside the folder of {first}"));
        }
        let found = path.iter().fold(folder.to_owned(), in_any_case);
        read(&found).map_err(|error| error.to_string())
    })
}

/// A name within a folder. Files that were made on Windows or macOS may spell it in another case.
fn in_any_case(folder: PathBuf, name: &OsStr) -> PathBuf {
    let exact = folder.join(name);
    if exact.exists() {
        return exact;
    }
    let lower = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let mut paths = listing(&Path::new(".").join(folder)).into_iter().flatten();
    let found = paths.find(|path| path.file_name().map(lower) == Some(lower(name)));
    found.unwrap_or(exact)
}

fn read(file: &Path) -> std::io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    if !std::fs::metadata(file)?.is_file() {
        return Err(std::io::Error::other("it is not a file"));
    }
    crate::bounded::read(file, MAX_BYTES)
}

/// What a folder holds, in order, without what is hidden.
fn listing(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder)?.flatten();
    let shown = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut paths = Vec::from_iter(shown.map(|entry| entry.path()));
    paths.sort();
    Ok(paths)
}

fn import_folder(kind: &ContentKind, folder: &Path) -> Result<Content, String> {
    let mut files = listing(folder).map_err(|error| error.to_string())?;
    files.retain(|file| has_ending(file, &kind.endings[..1]));
    match &files[..] {
        [only] => import_content(kind, only),
        _ => Err(format!(
            "its folder must hold one .{} file",
            kind.endings[0]
        )),
    }
}

fn shelf(kind: &ContentKind, folder: &Path) -> Shelf {
    let mut shelf = Shelf::new();
    let paths = listing(folder).unwrap_or_else(|error| {
        if error.kind() != std::io::ErrorKind::NotFound {
            tracing::warn!("cannot read {}: {error}", folder.display());
        }
        Vec::new()
    });
    for path in paths
        .iter()
        .filter(|path| path.is_dir() || has_ending(path, kind.endings))
    {
        let name = if path.is_dir() {
            path.file_name()
        } else {
            path.file_stem()
        };
        let name = name.unwrap_or_default().to_string_lossy().to_lowercase();
        let read = match path.is_dir() {
            _ if shelf.len() >= MAX_PIECES => Err(format!("only {MAX_PIECES} are read")),
            _ if name.len() > MAX_NAME => Err(format!("its name is over {MAX_NAME} bytes")),
            _ if shelf.contains_key(&name) => Err(format!("another is named {name:?}")),
            true => import_folder(kind, path),
            false => import_content(kind, path),
        };
        match &read {
            Ok(_) => tracing::info!("added {} as {name:?}", path.display()),
            Err(fault) => tracing::warn!("cannot use {}: {fault}", path.display()),
        }
        shelf.entry(name).or_insert(read);
    }
    shelf
}

/// Gives each game the content in its folder. What is faulty is logged, and the rest is used.
pub(crate) fn stock(mut catalogue: Catalogue, data: &Path) -> Catalogue {
    for entry in Vec::from(catalogue.entries()) {
        if let Some(kind) = entry.content {
            let shelf = shelf(&kind, &data.join(kind.folder));
            catalogue = catalogue.with_content(entry.info.name, shelf);
        }
    }
    catalogue
}

/// Refuses options that name content which is missing or faulty.
pub(crate) fn check_options(
    catalogue: &Catalogue,
    game: &str,
    options: &[u8],
) -> Result<(), String> {
    let Some(kind) = catalogue.find(Some(game))?.content else {
        return Ok(());
    };
    let options: serde_json::Value = serde_json::from_slice(options).unwrap_or_default();
    let (what, shelf) = (kind.option, catalogue.content(game));
    let name = options[what].as_str().unwrap_or_default().to_lowercase();
    match shelf.get(&name) {
        Some(Err(fault)) => Err(format!("the {what} {name:?} cannot be used: {fault}")),
        None if !name.is_empty() => {
            let asked = String::from_iter(name.chars().take(MAX_NAME));
            let sound = shelf.iter().filter(|(_, read)| read.is_ok());
            let names = Vec::from_iter(sound.map(|(name, _)| name));
            Err(format!(
                "unknown {what} {asked:?}; this server has {names:?}"
            ))
        }
        _ => Ok(()),
    }
}
