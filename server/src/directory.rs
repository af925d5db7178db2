//! The server's rooms, by code.

use crate::identity::Identity;
use crate::room_task::{self, Mail, Surroundings};
use parlor_play::{Catalogue, Info, Room, RoomSetup, Summary};
use parlor_protocol::{Destination, Enquiry, RoomCode, Setup};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tokio::sync::{mpsc, watch};

/// A vacant room costs a few kilobytes, and with this many a guessed code hits one in ninety.
const MAX_ROOMS: usize = 10_000;

/// A running room.
#[derive(Clone)]
pub(crate) struct Listing {
    pub(crate) code: RoomCode,
    pub(crate) name: String,
    /// Whether anyone may see its code.
    pub(crate) listed: bool,
    pub(crate) summary: watch::Receiver<Summary>,
    pub(crate) mailbox: mpsc::Sender<Mail>,
}

/// What is asked of a new room.
#[derive(Default)]
pub(crate) struct Wish {
    pub(crate) game: Option<String>,
    pub(crate) name: Option<String>,
    pub(crate) listed: bool,
    pub(crate) seed: Option<u64>,
    pub(crate) capacity: Option<u16>,
    pub(crate) options: Vec<u8>,
}

/// A room's name as it is kept. A blank one is none.
pub(crate) fn room_name(name: &str) -> Result<Option<String>, String> {
    let (name, most) = (name.trim(), Enquiry::MAX_NAME_CHARACTERS);
    let breaks = |letter: char| letter.is_control() || "\u{2028}\u{2029}".contains(letter);
    if name.chars().count() > most || name.contains(breaks) {
        return Err(format!(
            "a room's name is one line of at most {most} characters"
        ));
    }
    Ok((!name.is_empty()).then(|| name.to_owned()))
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum CreateError {
    #[error("{0}")]
    Invalid(String),
    #[error("{0} crashed on opening, because of a fault in Parlor")]
    Crashed(&'static str),
    #[error("the server is full: it has {MAX_ROOMS} rooms")]
    Full,
}

type Rooms = BTreeMap<RoomCode, Listing>;

pub(crate) struct Directory {
    pub(crate) catalogue: Catalogue,
    seed: Option<u64>,
    /// Each game's public room, in the catalogue's order. One that has ended opens again.
    public: Vec<(Info, RoomCode)>,
    rooms: Mutex<Rooms>,
    surroundings: Surroundings,
}

impl Directory {
    pub(crate) fn open(
        catalogue: Catalogue,
        seed: Option<u64>,
        identity: &Identity,
        surroundings: Surroundings,
    ) -> Self {
        let mut public: Vec<(Info, RoomCode)> = Vec::new();
        for entry in catalogue.entries() {
            let mut number = identity.derive(entry.info.name);
            while public
                .iter()
                .any(|(_, code)| *code == RoomCode::from_random(number))
            {
                number = number.wrapping_add(1);
            }
            public.push((entry.info, RoomCode::from_random(number)));
        }
        let rooms = Mutex::default();
        let directory = Self {
            catalogue,
            seed,
            public,
            rooms,
            surroundings,
        };
        directory.reopen(&mut directory.rooms(), None);
        directory
    }

    pub(crate) fn front_room(&self) -> RoomCode {
        let is_entrance = |(info, _): &&(Info, RoomCode)| info.name == self.catalogue.entrance();
        self.public
            .iter()
            .find(is_entrance)
            .unwrap_or(&self.public[0])
            .1
    }

    /// The rooms that are running.
    fn rooms(&self) -> MutexGuard<'_, Rooms> {
        let mut rooms = self.rooms.lock().unwrap_or_else(PoisonError::into_inner);
        rooms.retain(|_, listing| !listing.mailbox.is_closed());
        rooms
    }

    /// Opens the public rooms that are not running, or `only` the one with this code.
    fn reopen(&self, rooms: &mut Rooms, only: Option<RoomCode>) {
        for (info, code) in &self.public {
            if only.is_none_or(|only| only == *code) && !rooms.contains_key(code) {
                let wish = Wish {
                    game: Some(info.name.to_owned()),
                    listed: true,
                    ..Wish::default()
                };
                match self.launch(*code, wish, false) {
                    Ok(listing) => drop(rooms.insert(*code, listing)),
                    Err(reason) => tracing::error!("cannot open {}: {reason}", info.name),
                }
            }
        }
    }

    fn launch(&self, code: RoomCode, wish: Wish, owned: bool) -> Result<Listing, CreateError> {
        let entry = self.catalogue.find(wish.game.as_deref());
        let Info {
            name: game, title, ..
        } = entry.map_err(CreateError::Invalid)?.info;
        let seed = wish
            .seed
            .or(self.seed)
            .unwrap_or_else(|| u64::from_le_bytes(crate::random()));
        let setup = RoomSetup {
            code,
            game: wish.game,
            setup: Setup {
                seed,
                options: wish.options,
            },
            capacity: wish.capacity,
            owned,
        };
        // This runs the game's own code, outside any room's task.
        let room = catch_unwind(AssertUnwindSafe(|| {
            Room::new(self.catalogue.clone(), setup)
        }))
        .map_err(|_| CreateError::Crashed(game))?
        .map_err(CreateError::Invalid)?;
        let (mailbox, summary) = room_task::spawn(code, room, &self.surroundings);
        let (name, listed) = (wish.name.unwrap_or_else(|| title.to_owned()), wish.listed);
        Ok(Listing {
            code,
            name,
            listed,
            summary,
            mailbox,
        })
    }

    pub(crate) fn create(&self, wish: Wish) -> Result<Listing, CreateError> {
        let mut rooms = self.rooms();
        if rooms.len() >= MAX_ROOMS {
            return Err(CreateError::Full);
        }
        let code = loop {
            let code = RoomCode::from_random(u64::from_le_bytes(crate::random()));
            let is_public = self.public.iter().any(|(_, public)| *public == code);
            if !is_public && !rooms.contains_key(&code) {
                break code;
            }
        };
        let listing = self.launch(code, wish, true)?;
        Ok(rooms.entry(code).or_insert(listing).clone())
    }

    pub(crate) fn find(&self, destination: &Destination) -> Result<Listing, String> {
        let code = match destination {
            Destination::Room(code) => *code,
            Destination::Local { .. } => return Err("a server has no local rooms".to_owned()),
            Destination::Public(game) => {
                let wanted = self
                    .catalogue
                    .find(game.as_deref().or(Some(self.catalogue.entrance())))?
                    .info;
                let public = self.public.iter().find(|(info, _)| *info == wanted);
                public.map_or(self.front_room(), |(_, code)| *code)
            }
        };
        let mut rooms = self.rooms();
        self.reopen(&mut rooms, Some(code));
        let listing = rooms.get(&code).cloned();
        listing.ok_or_else(|| format!("unknown room {code}: check the code, or ask for a new link"))
    }

    pub(crate) fn listed(&self) -> Vec<Listing> {
        let mut rooms = self.rooms();
        self.reopen(&mut rooms, None);
        let listed = rooms.values().filter(|listing| listing.listed);
        listed.cloned().collect()
    }
}
