//! World files: as they are, as what their gzip holds, or as the parts of a voxel world.

#![no_main]

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use parlor_fuzz::sitting::{CATALOGUE, STAGES};
use parlor_fuzz::{tape, voxel};
use parlor_play::Parts;
use parlor_worlds::World;
use std::io::{Read, Write};

const FILE: u8 = 0;
const UNPACKED: u8 = 1;
const PARTS: u8 = 2;
/// The same, and then its picture is painted, which takes far longer.
const PORTRAYED: u8 = 3;
/// The mark and the format.
const HEAD_BYTES: usize = 6;

fn pack(parts: Parts) -> Vec<u8> {
    let (game, name) = ("voxel".to_owned(), "Home".to_owned());
    let world = World { game, name, parts };
    world.pack().expect("an input is far below the limits")
}

fn seeds() -> Vec<Vec<u8>> {
    let worlds = (0..STAGES.len()).map(voxel::saves);
    let forms = |parts: Parts| {
        let (pieces, file) = (tape::join(&tape::of_parts(&parts)), pack(parts));
        let mut plain = Vec::new();
        let read = GzDecoder::new(&file[HEAD_BYTES..]).read_to_end(&mut plain);
        read.expect("the file is sound");
        [
            tape::tagged(FILE, &file),
            tape::tagged(UNPACKED, &plain),
            tape::tagged(PARTS, &pieces),
            tape::tagged(PORTRAYED, &pieces),
        ]
    };
    (worlds.filter(|it| !it.is_empty()).flat_map(forms)).collect()
}

fn run(input: &[u8]) {
    let file = match input.split_first() {
        Some((&FILE, file)) => file.to_vec(),
        Some((&UNPACKED, plain)) => {
            let head = pack(Parts::new())[..HEAD_BYTES].to_vec();
            let mut packer = GzEncoder::new(head, Compression::none());
            let packed = packer.write_all(plain).and_then(|()| packer.finish());
            packed.expect("memory is written")
        }
        Some((_, pieces)) => pack(Parts::from_iter(
            tape::pieces(pieces).filter_map(tape::name_and_bytes),
        )),
        None => return,
    };
    if let Ok((world, _)) = World::import(&CATALOGUE, "a.world", &file)
        && input[0] == PORTRAYED
    {
        let entry = CATALOGUE.find(Some(&world.game)).expect("it is shipped");
        (entry.world.expect("it has worlds").portray)(&world.parts);
    }
}

parlor_fuzz::target!();
