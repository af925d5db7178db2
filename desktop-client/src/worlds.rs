//! The player's own worlds: a thread for each local room's saves, and the picker's chores and files.

mod folder;

use anyhow::{Context, Result, anyhow};
use folder::Folder;
use parlor_client::App;
use parlor_play::{Catalogue, Served, Solo, WorldErrand};
use parlor_protocol::{Destination, WorldChoice};
use parlor_worlds::{Chore, Outcome, Session, World};
use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

/// The newest files that the picker offers to import.
const MAX_FILES: usize = 100;

/// What is left to do with the app once some slow work is done.
pub(crate) type Sequel = Box<dyn FnOnce(&mut App) + Send>;

fn folder() -> Folder {
    let folders = directories::ProjectDirs::from("", "", "parlor");
    Folder(folders.map(|folders| folders.data_dir().join("worlds")))
}

/// Where exports go and imports come from.
pub(crate) fn downloads() -> PathBuf {
    let Some(folders) = directories::UserDirs::new() else {
        return PathBuf::from(".");
    };
    let usual = folders.home_dir().join("Downloads");
    let found = [folders.download_dir(), Some(&usual)]
        .into_iter()
        .flatten()
        .find(|it| it.is_dir());
    found.unwrap_or(folders.home_dir()).to_owned()
}

/// Serves local rooms' saves, one room after another. Dropping it waits for the last to be written.
#[derive(Default)]
pub(crate) struct Scribes(Option<JoinHandle<()>>);

/// A room's way to its thread, which ends when this is dropped.
pub(crate) struct Scribe {
    errands: Sender<WorldErrand>,
    served: Receiver<Served>,
}

impl Scribes {
    pub(crate) fn start(&mut self, seed: Option<u64>) -> Scribe {
        let ((errands, queue), (tell, served)) = (channel(), channel());
        let earlier = Self(self.0.take());
        self.0 = Some(std::thread::spawn(move || {
            // The room before may be saving the very world that this one opens.
            drop(earlier);
            let (mut session, mut worlds) = (Session::new(folder(), seed), Vec::new());
            for errand in queue {
                let served = pollster::block_on(session.serve(errand));
                worlds.extend(served.news.iter().filter_map(|news| match news {
                    parlor_protocol::ServerMessage::World(world) => Some(*world),
                    _ => None,
                }));
                let _ = tell.send(served);
            }
            for world in worlds {
                // The spare before it stays, and a full disk has been told of.
                let _ = pollster::block_on(folder().renew_spare(world));
            }
        }));
        Scribe { errands, served }
    }
}

impl Drop for Scribes {
    fn drop(&mut self) {
        let _ = self.0.take().map(JoinHandle::join);
    }
}

impl Scribe {
    pub(crate) fn attend(&self, solo: &mut Solo) {
        while let Some(errand) = solo.poll_world_errand() {
            let _ = self.errands.send(errand);
        }
        self.served
            .try_iter()
            .for_each(|served| solo.handle_served(served));
    }
}

pub(crate) fn run(chore: Chore, catalogue: &Catalogue) -> Sequel {
    let outcome = pollster::block_on(chore.run(&folder(), catalogue));
    Box::new(|app| app.handle_chore(outcome))
}

/// A pipe or a device has no length to ask for, so the limit is on what is read.
fn read(file: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let most = World::MAX_BYTES as u64 + 1;
    let read = File::open(file).and_then(|file| file.take(most).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| error.to_string())
}

/// `--import`: adds a file's world, and gives the way into it.
pub(crate) fn import(file: &Path, catalogue: &Catalogue) -> Result<Destination> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let bytes = read(file).map_err(anyhow::Error::msg);
    let chore = Chore::Import(
        name.to_string(),
        bytes.context(format!("cannot import {name}"))?,
    );
    match pollster::block_on(chore.run(&folder(), catalogue)).map_err(anyhow::Error::msg)? {
        Outcome::Imported(card) => Ok(Destination::Local {
            game: card.game,
            seed: card.setup.as_ref().map(|setup| setup.seed),
            options: card.setup.unwrap_or_default().options,
            world: WorldChoice::Kept(card.world),
        }),
        _ => Err(anyhow!("cannot import {name}")),
    }
}

pub(crate) fn offer_files(endings: &[&str]) -> Sequel {
    let folder = downloads();
    let entries = std::fs::read_dir(&folder).into_iter().flatten().flatten();
    let mut files = Vec::from_iter(entries.filter_map(|entry| {
        let (name, facts) = (
            entry.file_name().into_string().ok()?,
            entry.path().metadata().ok()?,
        );
        let (_, ending) = name.rsplit_once('.')?;
        let fits = facts.is_file() && endings.iter().any(|it| it.eq_ignore_ascii_case(ending));
        fits.then(|| (std::cmp::Reverse(facts.modified().ok()), name))
    }));
    files.sort();
    let names = files
        .into_iter()
        .take(MAX_FILES)
        .map(|(_, name)| name)
        .collect();
    Box::new(move |app| app.offer_files(folder.display().to_string(), names))
}

/// A path that is not whole is among the downloads.
pub(crate) fn read_file(path: &Path) -> Sequel {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let file = read(&downloads().join(path));
    Box::new(|app| app.take_file(name, file))
}

pub(crate) fn save_file(stem: &str, bytes: &[u8]) -> Sequel {
    let news = match write_new(&downloads(), [stem, World::ENDING], bytes) {
        Ok(file) => format!("The world is in {}.", file.display()),
        Err(error) => format!("The world cannot be exported: {error}."),
    };
    Box::new(|app| app.tell_menu(news))
}

/// It writes over no file, and leaves no half of one.
pub(crate) fn write_new(
    folder: &Path,
    [stem, ending]: [&str; 2],
    bytes: &[u8],
) -> std::io::Result<PathBuf> {
    let mut count = 1;
    loop {
        let number = if count == 1 {
            String::new()
        } else {
            format!("-{count}")
        };
        let path = folder.join(format!("{stem}{number}.{ending}"));
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => count += 1,
            made => {
                let mut file = made?;
                let written = file.write_all(bytes).and_then(|()| file.sync_all());
                drop(file);
                written.inspect_err(|_| drop(std::fs::remove_file(&path)))?;
                return Ok(path);
            }
        }
    }
}
