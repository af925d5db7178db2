//! The list of games, with their types erased, so that no one else needs to name one.

use crate::room::{Refereed, Rules};
use crate::seat::{Local, Predicted};
use crate::{ContentKind, Game, GameOption, Info, Shelf};
use parlor_protocol::{Record, Schema, Setup, Tick, Tracking};
use std::collections::BTreeMap;
use std::sync::Arc;

type Opened<T> = Result<Box<T>, String>;

/// One game.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// Its names and size.
    pub info: Info,
    /// What its room can be opened with.
    pub options: &'static [GameOption],
    /// What a host can add to it.
    pub content: Option<ContentKind>,
    /// How to read its saves, if they are a world.
    pub world: Option<crate::WorldKind>,
    pub(crate) body_kind: u8,
    pub(crate) schemas: fn() -> Vec<Schema>,
    pub(crate) rules: fn(&Setup, Tick) -> Opened<dyn Rules>,
    pub(crate) local: fn(&Setup) -> Opened<dyn Local>,
    pub(crate) work: fn(&[u8]) -> Vec<u8>,
}

impl Entry {
    /// The entry of game `G`.
    pub const fn of<G: Game>() -> Self {
        Self {
            info: G::INFO,
            options: G::OPTIONS,
            content: G::CONTENT,
            world: G::WORLD,
            body_kind: G::Body::SCHEMA.kind(),
            schemas: || [&[Tracking::SCHEMA, G::Body::SCHEMA], G::RECORDS].concat(),
            rules: |setup, tick| Ok(Box::new(Refereed::<G>::open(setup, tick)?)),
            local: |setup| Ok(Box::new(Predicted::<G>::new(G::level(setup)?))),
            work: G::work,
        }
    }
}

/// The games that a server or a client can play. A room that names none plays the first.
#[derive(Clone, Debug)]
pub struct Catalogue {
    entries: Arc<[Entry]>,
    entrance: &'static str,
    shelves: BTreeMap<&'static str, Arc<Shelf>>,
}

impl Catalogue {
    /// # Panics
    /// If there is no game, or if a game gives one number to two kinds of record.
    pub fn new(entries: &[Entry]) -> Self {
        assert!(!entries.is_empty(), "a catalogue needs a game");
        for entry in entries {
            let mut kinds: Vec<_> = (entry.schemas)().iter().map(Schema::kind).collect();
            kinds.sort_unstable();
            let distinct = kinds.windows(2).all(|pair| pair[0] != pair[1]);
            assert!(distinct, "{} repeats a record's number", entry.info.name);
        }
        Self {
            entries: entries.into(),
            entrance: entries[0].info.name,
            shelves: BTreeMap::new(),
        }
    }

    /// Gives a game the host's content.
    pub fn with_content(mut self, game: &'static str, shelf: Shelf) -> Self {
        self.shelves.insert(game, shelf.into());
        self
    }

    /// What the host has given a game.
    pub fn content(&self, game: &str) -> Arc<Shelf> {
        self.shelves.get(game).cloned().unwrap_or_default()
    }

    /// Names the game in which people meet, in place of the first.
    pub fn entered_by(self, game: &'static str) -> Self {
        Self {
            entrance: game,
            ..self
        }
    }

    /// The game in which people meet who have asked a server for none.
    pub fn entrance(&self) -> &'static str {
        self.entrance
    }

    /// Runs a game's [`Game::work`].
    pub fn work(&self, game: &str, input: &[u8]) -> Result<Vec<u8>, String> {
        self.find(Some(game)).map(|entry| (entry.work)(input))
    }

    /// Every game.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The game with this name in any letter case, or with no name the first.
    pub fn find(&self, name: Option<&str>) -> Result<&Entry, String> {
        let Some(name) = name else {
            return Ok(&self.entries[0]);
        };
        let named = |entry: &&Entry| entry.info.name.eq_ignore_ascii_case(name.trim());
        self.entries.iter().find(named).ok_or_else(|| {
            let names: Vec<_> = self.entries.iter().map(|entry| entry.info.name).collect();
            let asked: String = name.chars().take(32).collect();
            format!(
                "unknown game {asked:?}; the games are: {}",
                names.join(", ")
            )
        })
    }
}
