//! The hall of fame: the heaviest finishes by people, kept from one evening to the next.

use crate::Blobs;
use parlor_play::{Answer, Document, Table, Ticket, Unreadable};
use parlor_protocol::{Name, PlayerId, RegionKey, SeatId, encode};
use serde::{Deserialize, Serialize};

/// Clear of the tiles' keys.
pub(crate) const REGION: RegionKey = 1000;
pub(crate) const KEY: &str = "hall-of-fame";
const VERSION: u64 = 1;
const PLACES: usize = 10;

/// One person's record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Plaque {
    /// Someone with none is known by name.
    pub(crate) id: Option<PlayerId>,
    /// What they were last called.
    pub(crate) name: Name,
    /// Their greatest mass at the end of a round.
    pub(crate) best: u32,
    pub(crate) wins: u32,
}

/// What is saved, as JSON.
#[derive(Serialize, Deserialize)]
struct Stored {
    plaques: Vec<Plaque>,
}

/// Why the hall is not being kept as usual.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Trouble {
    Damaged,
    Newer,
    Storage,
}

impl Trouble {
    pub(crate) const fn text(self) -> &'static str {
        match self {
            Self::Damaged => "The saved hall was damaged. A copy of it is kept.",
            Self::Newer => "The saved hall is from a newer Parlor, so this one is not saved.",
            Self::Storage => "Storage failed. It is tried again after each round.",
        }
    }
}

/// What players are sent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fame {
    /// Best first.
    pub(crate) plaques: Vec<Plaque>,
    pub(crate) trouble: Option<Trouble>,
}

impl Fame {
    fn add(&mut self, plaques: impl IntoIterator<Item = Plaque>) {
        for new in plaques {
            let is_theirs =
                |old: &&mut Plaque| old.id == new.id && (new.id.is_some() || old.name == new.name);
            match self.plaques.iter_mut().find(is_theirs) {
                Some(old) => {
                    old.name = new.name;
                    old.best = old.best.max(new.best);
                    old.wins = old.wins.saturating_add(new.wins);
                }
                None => self.plaques.push(new),
            }
        }
        self.plaques
            .sort_by_key(|plaque| std::cmp::Reverse(plaque.best));
        self.plaques.truncate(PLACES);
    }
}

/// What is known of the saved hall. Nothing is written over it until it has been read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shelf {
    Asked(Ticket),
    Unread,
    Read,
    /// It is a later version's, and must be left as it is.
    Foreign,
}

pub(crate) struct Hall {
    fame: Fame,
    shelf: Shelf,
    document: Document,
}

impl Hall {
    pub(crate) fn open(table: &mut Table<Blobs>) -> Self {
        Self {
            fame: Fame::default(),
            shelf: Shelf::Asked(table.load(KEY)),
            document: Document::new(KEY, VERSION),
        }
    }

    /// Enters the people who are there at the end of a round.
    pub(crate) fn record(&mut self, table: &mut Table<Blobs>, winner: Option<SeatId>) {
        let finishes = table.players.iter().filter_map(|(seat, player)| {
            let guest = table.guests.get(seat)?;
            let best = player.body.mass();
            (!guest.bot && !player.away && best > 0).then(|| Plaque {
                id: guest.id,
                name: guest.name.clone(),
                best,
                wins: u32::from(winner == Some(*seat)),
            })
        });
        let before = self.fame.clone();
        self.fame.add(finishes);
        match self.shelf {
            Shelf::Unread => self.shelf = Shelf::Asked(table.load(KEY)),
            Shelf::Read if self.fame != before || before.trouble == Some(Trouble::Storage) => {
                self.save(table);
            }
            _ => {}
        }
        self.show(table);
    }

    pub(crate) fn answer(&mut self, table: &mut Table<Blobs>, ticket: Ticket, answer: Answer) {
        match answer {
            Answer::Loaded(bytes) => {
                let unsaved = !self.fame.plaques.is_empty();
                (self.shelf, self.fame.trouble) = (Shelf::Read, None);
                if let Some(bytes) = bytes {
                    self.read(bytes);
                }
                if unsaved && self.shelf == Shelf::Read {
                    self.save(table);
                }
            }
            Answer::Saved => {
                self.document.handle_saved();
                let trouble = &mut self.fame.trouble;
                trouble.take_if(|trouble| *trouble == Trouble::Storage);
            }
            Answer::Failed(reason) => {
                if self.shelf == Shelf::Asked(ticket) {
                    self.shelf = Shelf::Unread;
                }
                self.complain(Trouble::Storage, &reason);
            }
            _ => {}
        }
        self.show(table);
    }

    fn read(&mut self, bytes: Vec<u8>) {
        match self.document.read::<Stored>(bytes) {
            Ok(stored) => {
                let recent = std::mem::take(&mut self.fame.plaques);
                self.fame.add(stored.plaques.into_iter().chain(recent));
            }
            Err(Unreadable::Newer(version)) => {
                self.shelf = Shelf::Foreign;
                self.complain(Trouble::Newer, &format!("version {version}"));
            }
            Err(Unreadable::Damaged(copy)) => self.complain(Trouble::Damaged, &copy),
        }
    }

    fn complain(&mut self, trouble: Trouble, detail: &str) {
        log::warn!(
            "the blob arena's hall of fame: {} ({detail})",
            trouble.text()
        );
        self.fame.trouble = Some(trouble);
    }

    fn save(&self, table: &mut Table<Blobs>) {
        let plaques = self.fame.plaques.clone();
        let batch = self.document.write(&Stored { plaques });
        table.save(batch.expect("names and numbers are valid JSON"));
    }

    fn show(&self, table: &mut Table<Blobs>) {
        let shown = table.regions.put(REGION, encode(&self.fame));
        shown.expect("ten names fit in a region");
    }
}
