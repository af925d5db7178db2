//! The folder of worlds on a real disk: damaged, full, and killed in the middle of a write.

use super::*;
use pollster::block_on;
use std::process::{Command, Stdio};

const ALL: [&str; 2] = ["", "~"];

/// Sets a revision, and fills each of eight keys with this many of its low byte.
fn save(folder: &Folder, expected: Expected, revision: u64, bytes: usize) -> Result<bool, String> {
    let part = |key| (format!("part/{key}"), Some(vec![revision as u8; bytes]));
    let mut batch = Batch::from_iter((0..8).map(part));
    batch.push((REVISION.to_owned(), Some(revision.to_le_bytes().to_vec())));
    block_on(folder.write(1, expected, batch))
}

/// Holds that every key is of one save.
fn revision(folder: &Folder) -> u64 {
    let mut keys = block_on(folder.read(1, ALL)).unwrap();
    let revision = u64::from_le_bytes(keys.remove(REVISION).unwrap().try_into().unwrap());
    keys.remove(NOTE);
    let is_whole = |bytes: &Vec<u8>| [bytes[0], bytes[bytes.len() - 1]] == [revision as u8; 2];
    assert!(keys.len() == 8 && keys.values().all(is_whole));
    revision
}

fn folder_with_a_world(path: &Path) -> Folder {
    let folder = Folder(Some(path.join("worlds")));
    assert_eq!(save(&folder, Expected::Nothing, 1, 10), Ok(true));
    folder
}

/// The calling test once more, in a program of its own that is told of this folder.
fn again(mut command: Command, path: &Path) -> Command {
    let test = std::thread::current();
    command.args(["--exact", test.name().unwrap(), "--nocapture"]);
    command.env("PARLOR_WORLDS", path);
    command
}

#[test]
fn a_write_goes_ahead_only_as_expected_and_a_removed_world_leaves_nothing() {
    let path = tempfile::tempdir().unwrap();
    let folder = folder_with_a_world(path.path());
    for (expected, goes) in [
        (Expected::Nothing, false),
        (Expected::Revision(2), false),
        (Expected::Revision(1), true),
        (Expected::Revision(1), false),
    ] {
        assert_eq!(save(&folder, expected, 2, 10), Ok(goes));
    }
    block_on(folder.renew_spare(1)).unwrap();
    assert_eq!(
        (block_on(folder.worlds()), revision(&folder)),
        (Ok(vec![1]), 2)
    );
    block_on(folder.remove(1)).unwrap();
    assert_eq!(save(&folder, Expected::Anything, 3, 10), Ok(false));
    assert_eq!(block_on(folder.read(1, ALL)), Ok(Parts::new()));
    assert!(block_on(folder.renew_spare(1)).is_err());
    assert_eq!(path.path().join("worlds").read_dir().unwrap().count(), 0);
}

#[test]
fn a_damaged_file_is_kept_and_the_spare_goes_on_with_a_note() {
    for damage in [&b""[..], &[7; 5000]] {
        let path = tempfile::tempdir().unwrap();
        let folder = folder_with_a_world(path.path());
        let file = folder.file(1).unwrap();
        block_on(folder.renew_spare(1)).unwrap();
        std::fs::write(&file, damage).unwrap();
        assert!(block_on(folder.renew_spare(1)).is_err());
        assert_eq!(revision(&folder), 1);
        let note = block_on(folder.read(1, [NOTE; 2])).unwrap();
        assert!(String::from_utf8_lossy(&note[NOTE]).contains("1.db.damaged-1"));
        assert_eq!(
            std::fs::read(file.with_added_extension("damaged-1")).unwrap(),
            damage
        );

        std::fs::remove_file(file.with_added_extension("spare")).unwrap();
        std::fs::write(&file, damage).unwrap();
        assert!(
            block_on(folder.read(1, ALL))
                .unwrap_err()
                .contains("damaged")
        );
        assert!(save(&folder, Expected::Anything, 2, 10).is_err());
        assert_eq!(std::fs::read(&file).unwrap(), damage);
    }
}

#[test]
fn a_later_format_is_named_and_left_as_it_is() {
    let path = tempfile::tempdir().unwrap();
    let folder = folder_with_a_world(path.path());
    block_on(folder.renew_spare(1)).unwrap();
    let upgrade =
        async |it: &mut SqliteConnection| Ok(it.execute("PRAGMA user_version = 2").await?);
    block_on(with_file(&folder.file(1).unwrap(), false, upgrade)).unwrap();
    assert!(
        block_on(folder.read(1, ALL))
            .unwrap_err()
            .contains("format 2")
    );
}

#[test]
fn a_program_that_is_killed_in_the_middle_of_a_write_leaves_one_whole_save() {
    if let Some(path) = std::env::var_os("PARLOR_WORLDS") {
        let folder = Folder(Some(Path::new(&path).join("worlds")));
        return (revision(&folder)..2000).for_each(|last| {
            assert_eq!(
                save(&folder, Expected::Revision(last), last + 1, 500_000),
                Ok(true)
            );
        });
    }
    let path = tempfile::tempdir().unwrap();
    let folder = folder_with_a_world(path.path());
    let journal = folder.file(1).unwrap().with_extension("db-journal");
    assert_eq!(save(&folder, Expected::Anything, 1, 500_000), Ok(true));
    let mut caught = 0;
    while caught < 3 {
        let before = revision(&folder);
        let mut command = again(Command::new(std::env::current_exe().unwrap()), path.path());
        let mut child = command.stdout(Stdio::null()).spawn().unwrap();
        // By then SQLite has changed some of the file itself.
        while !journal.metadata().is_ok_and(|it| it.len() > 3_000_000) {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();
        caught += u32::from(journal.exists());
        assert!(revision(&folder) >= before);
        assert_eq!(
            save(&folder, Expected::Anything, before + 1, 500_000),
            Ok(true)
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_full_disk_a_write_says_so_and_changes_nothing() {
    let Some(disk) = std::env::var_os("PARLOR_WORLDS") else {
        let (mut unshare, disk) = (Command::new("unshare"), tempfile::tempdir().unwrap());
        unshare
            .args(["--map-root-user", "--mount"])
            .arg(std::env::current_exe().unwrap());
        let output = again(unshare, disk.path()).output().unwrap();
        return assert!(
            String::from_utf8_lossy(&output.stdout).contains("1 passed"),
            "{output:?}"
        );
    };
    let mut mount = Command::new("mount");
    mount
        .args(["-t", "tmpfs", "-o", "size=1m", "small"])
        .arg(&disk);
    assert!(mount.status().unwrap().success());
    let folder = Folder(Some(disk.into()));
    let full = Err("the disk is full".to_owned());
    assert_eq!(save(&folder, Expected::Nothing, 1, 200_000), full);
    assert_eq!(save(&folder, Expected::Nothing, 1, 10), Ok(true));
    assert_eq!(save(&folder, Expected::Revision(1), 2, 200_000), full);
    assert_eq!(revision(&folder), 1);
    assert_eq!(save(&folder, Expected::Revision(1), 2, 10), Ok(true));
}
