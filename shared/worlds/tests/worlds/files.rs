//! Export and import.

use crate::device::{Device, scattered};
use parlor_catalogue::catalogue;
use parlor_protocol::WorldChoice::{Last, New};
use parlor_worlds::{Chore, Outcome, World};
use std::io::Write;

/// A lawn with one hole, as the first version of the format has it.
const SAMPLE: &[u8] = include_bytes!("format-1.world");

fn refusal(name: &str, file: &[u8]) -> String {
    let device = Device::default();
    let refusal = device.run(Chore::Import(name.to_owned(), file.to_vec()));
    assert!(device.worlds.borrow().is_empty());
    refusal.unwrap_err()
}

fn sample() -> World {
    World::import(&catalogue(), "", SAMPLE).unwrap().0
}

#[test]
fn an_export_is_the_same_world_on_another_device_whatever_its_file_is_called() {
    let (here, there) = (Device::default(), Device::default());
    let mut tab = here.open(New("../Åsa's: lawn".to_owned()));
    tab.dig(0);
    tab.close();
    let card = here.cards().remove(0);
    let Ok(Outcome::Packed(stem, file)) = here.run(Chore::Pack(card.world)) else {
        panic!("it is not packed");
    };
    assert_eq!(stem, "parlor-Åsa-s--lawn");
    for name in ["A.WORLD", "a.vox", "a"] {
        there
            .run(Chore::Import(name.to_owned(), file.clone()))
            .unwrap();
    }
    let copies = there.cards();
    assert_eq!(copies.len(), 3);
    for copy in copies {
        assert!(copy.name == card.name && copy.about == card.about && copy.picture == card.picture);
    }
    let mut tab = there.open(Last);
    tab.dig(1);
    tab.close();
    assert_eq!((here.edits(), there.edits()), (1, 2));
}

#[test]
fn the_first_format_is_read() {
    let (world, survey) = World::import(&catalogue(), "", SAMPLE).unwrap();
    assert_eq!([world.game, world.name], ["voxel", "Lawn"]);
    assert_eq!(survey.about, "creative, flat, seed 7, day 1, 1 edit");
}

#[test]
fn a_build_becomes_a_world_of_its_files_name() {
    let device = Device::default();
    device
        .run(Chore::Import("Old mill.VOX".to_owned(), scattered(500)))
        .unwrap();
    assert_eq!(
        (&device.cards()[0].name[..], device.edits()),
        ("Old mill", 500)
    );
    assert!(refusal("mill.vox", &scattered(500)[..99]).starts_with("cannot import mill.vox: "));
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused_as_such_and_a_changed_bit_never_gives_another_world() {
    for length in 1..SAMPLE.len() {
        assert_eq!(
            refusal("a.world", &SAMPLE[..length]),
            "cannot import a.world: it is cut short"
        );
        let mut changed = SAMPLE.to_vec();
        changed[length] ^= 1 << (length % 8);
        let read = World::import(&catalogue(), "", &changed).ok();
        assert!(read.is_none_or(|(world, _)| world == sample()), "{length}");
    }
}

#[test]
fn any_other_bad_file_is_told_its_cause() {
    let changed = |change: fn(&mut World)| {
        let mut world = sample();
        change(&mut world);
        world.pack().unwrap()
    };
    let mut bomb = flate2::write::GzEncoder::new(SAMPLE[..6].to_vec(), flate2::Compression::fast());
    bomb.write_all(&vec![0; World::MAX_BYTES + 1]).unwrap();
    for (file, cause) in [
        (Vec::new(), "it is empty"),
        (b"hello, world".to_vec(), "not a world"),
        ([b"PRLW\x02\0", &SAMPLE[6..]].concat(), "format 2"),
        (vec![0; World::MAX_BYTES + 1], ": it is over 64 MiB"),
        (bomb.finish().unwrap(), "unpacked, it is over 64 MiB"),
        (changed(|world| world.game = "chess".into()), "unknown game"),
        (
            changed(|world| world.game = "arena".into()),
            "has no worlds",
        ),
        (
            changed(|world| world.parts.clear()),
            "nobody has been in it",
        ),
        (
            changed(|world| drop(world.parts.insert("x".into(), vec![1]))),
            "no such part",
        ),
        (
            changed(|world| world.parts.values_mut().for_each(|it| it.push(0))),
            "cannot be read",
        ),
    ] {
        let refusal = refusal("a.world", &file);
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_device_takes_two_hundred_worlds() {
    let device = Device::default();
    let import = || device.run(Chore::Import(String::new(), SAMPLE.to_vec()));
    assert!((0..200).all(|_| import().is_ok()));
    assert!((200..2000).all(|_| import().unwrap_err().ends_with("200 worlds; delete one")));
}
