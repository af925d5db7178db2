//! VRM and glTF files, whole or as their JSON and their buffer. Every client must read what is baked.

#![no_main]

use parlor_avatar::Figure;
use parlor_fuzz::{outside_files, tape};
use parlor_models::Avatar;
use parlor_models::mannequin::{Dialect, mannequin};

/// A binary file's own, and that of its first chunk.
const HEAD_BYTES: usize = 20;

fn seeds() -> Vec<Vec<u8>> {
    let halves = |file: &Vec<u8>| {
        let length = u32::from_le_bytes(*file.get(12..)?.first_chunk()?);
        let (json, rest) = file.get(HEAD_BYTES..)?.split_at_checked(length as usize)?;
        Some(tape::join(&[json.to_vec(), rest.get(8..)?.to_vec()]))
    };
    let dialects = [Dialect::Vrm0, Dialect::Vrm1, Dialect::Plain];
    let mut files = Vec::from(dialects.map(|dialect| mannequin(dialect, 4)));
    files.extend(outside_files(&["vrm", "glb", "gltf"]));
    let mut seeds = Vec::from_iter(files.iter().filter_map(halves));
    // With no picture to paste, a run is many times quicker.
    let unpainted = |seed: &Vec<u8>| {
        let mut pieces = Vec::from_iter(tape::pieces(seed).map(Vec::from));
        let json = String::from_utf8_lossy(&pieces[0]);
        pieces[0] = json.replace("baseColorTexture", "unused").into_bytes();
        tape::join(&pieces)
    };
    seeds.extend(Vec::from_iter(
        seeds[..dialects.len()].iter().map(unpainted),
    ));
    [seeds, files].concat()
}

fn run(input: &[u8]) {
    let mut pieces = tape::pieces(input);
    let chunk = |kind: &[u8], it: &[u8]| [&(it.len() as u32).to_le_bytes(), kind, it].concat();
    let file = match pieces.next().zip(pieces.next()) {
        Some((json, buffer)) => {
            let head = b"glTF\x02\0\0\0\0\0\0\0".to_vec();
            [head, chunk(b"JSON", json), chunk(b"BIN\0", buffer)].concat()
        }
        None => input.to_vec(),
    };
    if let Ok(Avatar { mut figure, .. }) = Avatar::read(&file) {
        // Deflating them would take most of the time.
        figure.pictures.clear();
        let read = Figure::read(&Figure::unpack(&figure.pack()));
        assert!(read.is_some(), "no client can read what was baked");
    }
}

parlor_fuzz::target!();
