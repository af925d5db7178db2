//! Reads VRM and glTF files, and makes avatars of them. Only a server does this, so that no client
//! reads a stranger's file.
//!
//! This crate is inside the programs, and its Rust interface may change: see `docs/api.md`.

mod accessor;
mod atlas;
mod document;
mod expressions;
mod fitting;
mod humanoid;
pub mod mannequin;
mod model;
mod picture;
#[cfg(test)]
mod tests;
mod thinning;

use document::Document;
use model::Model;
use parlor_avatar::Figure;

/// The largest file. An avatar from a character editor has 10 to 25 MiB.
const MAX_BYTES: usize = 48 << 20;
/// Such an avatar has 30,000 to 70,000.
const MAX_TRIANGLES: usize = 200_000;
const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
const MAX_NODES: usize = 4096;
/// Primitives, as often as nodes show them. Hair can be one for each lock.
const MAX_SURFACES: usize = 1024;

/// The text says why a file cannot be used, to follow "it cannot be used: ".
type Result<T> = std::result::Result<T, String>;

/// Whether a file's name is a model's.
pub fn claims(name: &str) -> bool {
    let name = name.to_lowercase();
    [".vrm", ".glb", ".gltf"]
        .iter()
        .any(|ending| name.ends_with(ending))
}

/// Refuses a file by its size alone.
pub fn check_size(bytes: u64) -> Result<()> {
    match bytes {
        0 => Err("it is empty".to_owned()),
        _ if bytes <= MAX_BYTES as u64 => Ok(()),
        _ => Err(format!("it is too large: over {} MiB", MAX_BYTES >> 20)),
    }
}

/// A file as an avatar.
#[derive(Debug)]
pub struct Avatar {
    /// What clients draw.
    pub figure: Figure,
    /// What the file holds, in a few words.
    pub about: String,
}

impl Avatar {
    /// Reads a file that needs no other.
    pub fn read(file: &[u8]) -> Result<Self> {
        check_size(file.len() as u64)?;
        let document = Document::read(file, &|_| None)?;
        let model = Model::read(&document)?;
        let bones = humanoid::find(&document, &model)
            .map_err(|cause| format!("it is no humanoid: {cause}"))?;
        let about = format!(
            "a {} humanoid of {} triangles",
            bones.dialect,
            model.triangles()
        );
        let (rest, mut surfaces) =
            fitting::fit(model, &bones).map_err(|cause| format!("it is no humanoid: {cause}"))?;
        let pictures = atlas::paste(&document, &mut surfaces)?;
        let levels = thinning::levels(&surfaces);
        let figure = Figure {
            rest,
            levels,
            pictures,
        };
        Ok(Self { figure, about })
    }
}
