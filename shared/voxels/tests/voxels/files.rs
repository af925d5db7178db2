//! Writes the small models and schematics that the tests read.

use flate2::{Compression, write::GzEncoder};
use parlor_voxels::maquette::{numbers, part};
use std::io::Write;

pub(crate) fn dictionary(entries: &[(&str, &str)]) -> Vec<u8> {
    let text = |text: &str| [numbers(&[text.len() as i32]), text.into()].concat();
    let all = entries
        .iter()
        .flat_map(|(key, value)| [text(key), text(value)].concat());
    numbers(&[entries.len() as i32])
        .into_iter()
        .chain(all)
        .collect()
}

pub(crate) fn mover(id: i32, child: i32, layer: i32, frame: &[(&str, &str)]) -> Vec<u8> {
    part(
        "nTRN",
        &[numbers(&[id, 0, child, -1, layer, 1]), dictionary(frame)],
    )
}

pub(crate) fn group(id: i32, children: &[i32]) -> Vec<u8> {
    part(
        "nGRP",
        &[numbers(&[id, 0, children.len() as i32]), numbers(children)],
    )
}

pub(crate) fn shape(id: i32, model: i32) -> Vec<u8> {
    part("nSHP", &[numbers(&[id, 0, 1, model, 0])])
}

pub(crate) fn tag(kind: u8, name: &str, value: &[u8]) -> Vec<u8> {
    let length = (name.len() as u16).to_be_bytes();
    [&[kind], &length[..], name.as_bytes(), value].concat()
}

pub(crate) fn compound(name: &str, fields: &[Vec<u8>]) -> Vec<u8> {
    tag(10, name, &[fields.concat(), vec![0]].concat())
}

pub(crate) fn array(name: &str, bytes: &[u8]) -> Vec<u8> {
    tag(
        7,
        name,
        &[&(bytes.len() as i32).to_be_bytes(), bytes].concat(),
    )
}

/// Not yet packed. Its palette's numbers take two bytes each.
pub(crate) fn schematic(version: i32, size: [u16; 3], blocks: &[&str]) -> Vec<u8> {
    let mut names = blocks.to_vec();
    names.sort();
    names.dedup();
    let entry = |name: &&str| 300 + names.binary_search(name).unwrap() as i32;
    let palette: Vec<_> = names
        .iter()
        .map(|name| tag(3, name, &entry(name).to_be_bytes()))
        .collect();
    let data = blocks
        .iter()
        .map(entry)
        .flat_map(|entry| [entry as u8 | 128, (entry >> 7) as u8]);
    let (palette, data) = (compound("Palette", &palette), data.collect::<Vec<_>>());
    let sides = ["Width", "Height", "Length"].into_iter().zip(size);
    let mut fields: Vec<_> = sides
        .map(|(name, side)| tag(2, name, &side.to_be_bytes()))
        .collect();
    fields.push(tag(3, "Version", &version.to_be_bytes()));
    fields.push(tag(9, "Entities", &[10, 0, 0, 0, 2, 0, 0]));
    if version < 3 {
        fields.extend([palette, array("BlockData", &data)]);
        return compound("Schematic", &fields);
    }
    fields.push(compound("Blocks", &[palette, array("Data", &data)]));
    compound("", &[compound("Schematic", &fields)])
}

pub(crate) fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}
