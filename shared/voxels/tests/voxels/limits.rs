//! The limits that the manual states for a build, other than its sides.

use crate::files::{array, compound, packed, tag};
use parlor_voxels::Build;

/// A solid schematic of 256 by 256 by so many blocks, with so many bytes beside them.
fn slab(length: u16, ballast: usize) -> Vec<u8> {
    let sides = [("Width", 256), ("Height", 256), ("Length", length)];
    let mut fields = Vec::from(sides.map(|(name, side)| tag(2, name, &side.to_be_bytes())));
    fields.extend([
        compound("Palette", &[tag(3, "stone", &[0; 4])]),
        array("BlockData", &vec![0; usize::from(length) << 16]),
        array("Ballast", &vec![0; ballast]),
    ]);
    compound("Schematic", &fields)
}

#[test]
fn a_build_has_up_to_16_million_blocks_and_128_mib_packed_or_not() {
    if !crate::slow::is_full_run() {
        return;
    }
    let count = |file: &[u8]| Build::read(file).map(|build| build.count());
    assert_eq!(count(&slab(256, 0)), Ok(1 << 24));
    let room = (128 << 20) - slab(1, 0).len();
    assert_eq!(count(&slab(1, room)), Ok(1 << 16));
    assert_eq!(count(&packed(&slab(1, room))), Ok(1 << 16));
    for (file, cause) in [
        (slab(257, 0), "more than 16777216 blocks"),
        (slab(2000, 0), "more than 16777216 blocks"),
        (packed(&slab(1, room + 1)), "128 MiB once it is unpacked"),
    ] {
        let refusal = count(&file).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
