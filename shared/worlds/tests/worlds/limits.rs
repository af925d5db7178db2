//! The limits that the manual states for a world's file, and a world of ten times a large one.

use crate::device::{Device, scattered};
use crate::slow::is_full_run;
use parlor_catalogue::catalogue;
use parlor_protocol::WorldChoice::{Last, New};
use parlor_protocol::encode;
use parlor_worlds::{Chore, Outcome, World};

/// A device whose one world has grown by these saves, as it does in play.
fn grown(saves: impl Iterator<Item = (String, Vec<u8>)>) -> Device {
    let device = Device::default();
    device.open(New("Lawn".to_owned())).close();
    let saves = saves.map(|(key, bytes)| (format!("save/{key}"), bytes));
    (device.worlds.borrow_mut().values_mut().next().unwrap()).extend(saves);
    device
}

fn export(device: &Device) -> Result<Vec<u8>, String> {
    let world = *device.worlds.borrow().keys().next().unwrap();
    match device.run(Chore::Pack(world))? {
        Outcome::Packed(_, file) => Ok(file),
        other => panic!("{other:?}"),
    }
}

/// A tract's save in the first format, with its 2²⁰ blocks above the lawn all set.
fn tower() -> Vec<u8> {
    let chunk = |at: u8| (at % 16, (at / 16) as i8, vec![(0u16, 4096u16, 16u16)]);
    encode(&(1u8, Vec::from_iter((0..=255).map(chunk)), Vec::<u8>::new()))
}

/// That save in so many tracts, away from where players start.
fn tracts(count: usize, save: &[u8]) -> Device {
    grown((0..count).map(|at| (format!("edits/0/{}/9", 9 + at), save.to_vec())))
}

#[test]
fn a_name_is_cut_at_64_characters() {
    for (length, kept) in [(64, 64), (65, 64), (100_000, 64)] {
        let device = grown(std::iter::empty());
        let rename = Chore::Rename(device.cards()[0].world, "𝄞".repeat(length));
        device.run(rename).unwrap();
        assert_eq!(device.cards()[0].name.chars().count(), kept);
    }
}

#[test]
fn a_world_at_a_limit_is_exported_and_imported_and_a_larger_one_is_played_and_not_exported() {
    if !is_full_run() {
        return;
    }
    let tower = tower();
    let place = {
        let file = export(&grown(std::iter::empty())).unwrap();
        let parts = World::import(&catalogue(), "", &file).unwrap().0.parts;
        assert!(parts.len() == 2 && parts.contains_key("world"));
        parts.into_values().next().unwrap()
    };
    let players =
        |count: usize| grown((2..count).map(|at| (format!("player/{at}"), place.clone())));
    // A long key stands for a large save.
    let mebibytes = |count: usize| {
        grown((0..count).map(|at| (format!("player/{at}{}", "0".repeat(1 << 20)), place.clone())))
    };
    let limits: [(&dyn Fn(usize) -> Device, _, _, _); 3] = [
        (&|count| tracts(count, &tower), 32, 320, "33554432 edits"),
        (&players, 200_000, 400_000, "over 200000 parts"),
        (&mebibytes, 63, 128, "over 64 MiB"),
    ];
    for (make, most, far, cause) in limits {
        let file = export(&make(most)).expect(cause);
        World::import(&catalogue(), "", &file).expect(cause);
        for amount in [most + 1, far] {
            let device = make(amount);
            let refusal = export(&device).map(drop).expect_err(cause);
            assert!(refusal.contains(cause), "{refusal}");
            device.open(Last).dig(0);
        }
    }
}

#[test]
fn a_world_of_ten_million_edits_is_played_saved_exported_imported_and_played_on() {
    if !is_full_run() {
        return;
    }
    // Ten copies of a million scattered blocks: one before the player, and the others in a row.
    let (build, _) = World::import(&catalogue(), "a.vox", &scattered(1_000_000)).unwrap();
    let copy = |nth: i32| {
        build.parts.iter().filter_map(move |(key, bytes)| {
            let (x, z) = key.strip_prefix("edits/0/")?.split_once('/')?;
            let x = x.parse::<i32>().unwrap() + 4 * nth;
            Some((format!("edits/0/{x}/{z}"), bytes.clone()))
        })
    };
    let (here, there) = (grown((0..10).flat_map(copy)), Device::default());
    let mut tab = here.open(Last);
    tab.dig(0);
    tab.close();
    let import = Chore::Import("a.world".to_owned(), export(&here).unwrap());
    there.run(import).unwrap();
    let mut tab = there.open(Last);
    tab.dig(1);
    tab.close();
    assert_eq!(there.edits(), 10_000_002);
}
