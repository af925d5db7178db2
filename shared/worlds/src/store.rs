//! What a shell keeps worlds in, and the keys that a world has there.

use parlor_play::{Batch, Parts};

/// Counts a world's saves. It is odd from the start of one to its end, and every world has it.
pub const REVISION: &str = "card/revision";
/// Text that a store leaves for the player to read when the world is next opened.
pub const NOTE: &str = "card/note";
pub(crate) const GAME: &str = "card/game";
pub(crate) const NAME: &str = "card/name";
/// When it was last saved.
pub(crate) const PLAYED: &str = "card/played";
/// The seed that the player named in order to get it.
pub(crate) const SEED: &str = "card/seed";
/// What its game made of it at some revision.
pub(crate) const SURVEY: &str = "survey";
/// Before each of its game's keys.
const SAVE: &str = "save/";

/// Far more than anyone pages through.
const MAX_WORLDS: usize = 200;

/// What a world's [`REVISION`] must be for a write to go ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    /// There is no such world yet, and the write makes it.
    Nothing,
    /// The world is there.
    Anything,
    /// Nobody else has opened it since this.
    Revision(u64),
}

impl Expected {
    /// Whether the write may go ahead when the key holds this.
    pub fn holds(self, found: Option<&[u8]>) -> bool {
        match self {
            Self::Nothing => found.is_none(),
            Self::Anything => found.is_some(),
            Self::Revision(revision) => found == Some(&revision.to_le_bytes()),
        }
    }
}

/// Bytes by world and key, which other tabs and programs may be using too. An error is a cause for
/// the player to read, such as "the disk is full".
#[expect(async_fn_in_trait, reason = "a browser's futures cannot be sent")]
pub trait Store {
    /// Milliseconds since 1970.
    fn now(&self) -> u64;

    /// Every world, whether or not it can be read.
    async fn worlds(&self) -> Result<Vec<u64>, String>;

    /// A world's keys from the first to the last of these, as they are at one moment. A world that
    /// is not there has none.
    async fn read(&self, world: u64, keys: [&str; 2]) -> Result<Parts, String>;

    /// Makes all of these changes or none. It gives false if the world is not as expected.
    async fn write(&self, world: u64, expected: Expected, batch: Batch) -> Result<bool, String>;

    /// Deletes a world.
    async fn remove(&self, world: u64) -> Result<(), String>;
}

/// The small keys of a world.
pub(crate) struct Label(Parts);

impl Label {
    pub(crate) async fn read(store: &impl Store, world: u64) -> Result<Self, String> {
        let label = Self(store.read(world, ["card/", "card0"]).await?);
        match label.number(REVISION) {
            Some(_) => Ok(label),
            None => Err("it is no longer on this device".to_owned()),
        }
    }

    pub(crate) fn text(&self, key: &str) -> String {
        String::from_utf8_lossy(self.0.get(key).map_or(&[], Vec::as_slice)).into_owned()
    }

    pub(crate) fn number(&self, key: &str) -> Option<u64> {
        Some(u64::from_le_bytes(self.0.get(key)?[..].try_into().ok()?))
    }
}

pub(crate) fn number(key: &str, value: u64) -> (String, Option<Vec<u8>>) {
    (key.to_owned(), Some(value.to_le_bytes().to_vec()))
}

pub(crate) fn text(key: &str, value: &str) -> (String, Option<Vec<u8>>) {
    (key.to_owned(), Some(value.into()))
}

pub(crate) fn save_key(key: &str) -> String {
    format!("{SAVE}{key}")
}

pub(crate) async fn read_one(
    store: &impl Store,
    world: u64,
    key: &str,
) -> Result<Option<Vec<u8>>, String> {
    Ok(store.read(world, [key; 2]).await?.into_values().next())
}

pub(crate) async fn read_saves(store: &impl Store, world: u64) -> Result<Parts, String> {
    let found = store.read(world, [SAVE, "save0"]).await?.into_iter();
    let bare = |(key, bytes): (String, _)| Some((key.strip_prefix(SAVE)?.to_owned(), bytes));
    Ok(found.filter_map(bare).collect())
}

/// Makes a world at revision 0 that holds `batch` too, and gives its number.
pub(crate) async fn create(
    store: &impl Store,
    game: &str,
    name: &str,
    mut batch: Batch,
) -> Result<u64, String> {
    let worlds = store.worlds().await?;
    if worlds.len() >= MAX_WORLDS {
        return Err(format!("this device has {MAX_WORLDS} worlds; delete one"));
    }
    // By the clock, so that a deleted world's number is not given to another.
    let now = store.now();
    let world = worlds
        .iter()
        .fold(now, |next, other| next.max(other.saturating_add(1)));
    batch.extend([
        text(GAME, game),
        text(NAME, name),
        number(PLAYED, now),
        number(REVISION, 0),
    ]);
    match store.write(world, Expected::Nothing, batch).await? {
        true => Ok(world),
        false => Err("another world was made at the same moment".to_owned()),
    }
}
