//! `check`'s word on a model or a schematic.

use std::process::Command;

/// Two voxels, one above the other.
const MODEL: &[u8] = b"VOX \x96\0\0\0MAIN\0\0\0\0\x30\0\0\0\
    SIZE\x0c\0\0\0\0\0\0\0\x01\0\0\0\x01\0\0\0\x02\0\0\0\
    XYZI\x0c\0\0\0\0\0\0\0\x02\0\0\0\0\0\0\x01\0\0\x01\x09";

#[test]
fn check_says_what_a_build_holds_or_why_it_cannot_be_used() {
    let described = "It is a MagicaVoxel model of 2 blocks, 1 wide, 2 high and 1 deep.\n";
    for (name, contents, status, says) in [
        ("guest house.VOX", MODEL, 0, described),
        ("download", MODEL, 0, described),
        ("hut.vox", &MODEL[..50], 1, "hut.vox: it is cut short"),
        ("hut.schem", b"<html>", 1, "neither a MagicaVoxel model"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join(name);
        std::fs::write(&file, contents).unwrap();
        let mut program = Command::new(env!("CARGO_BIN_EXE_parlor-server"));
        let output = program.arg("check").arg(file).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains(says), "{name}: {said}");
        assert_eq!(output.status.code(), Some(status));
    }
}
