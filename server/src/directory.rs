//! The server's rooms by code, asleep in storage or awake in a task.

mod moderation;
mod register;

pub(crate) use register::{Awake, Register, Status};

use crate::identity::Identity;
use crate::room_task::{self, Surroundings};
use crate::storage::{Failure, Storage, StoredRoom};
use parlor_play::{Catalogue, Info, Room, RoomSetup, Summary};
use parlor_protocol::{Cause, Destination, Enquiry, Farewell, Hello, RoomCode, Setup};
use std::panic::{AssertUnwindSafe, catch_unwind};
use tokio::sync::Mutex;

/// Asleep or awake. With this many a guessed code hits one in ninety.
const MAX_ROOMS: usize = 10_000;
/// Sleeping rooms in a list: more than anyone reads.
const MAX_LISTED_ASLEEP: u32 = 200;

/// What anyone with its code may know of a room.
#[derive(Clone)]
pub(crate) struct Listing {
    pub(crate) name: String,
    /// Whether anyone may see its code.
    pub(crate) listed: bool,
    pub(crate) summary: Summary,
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
    /// What its game finds saved.
    pub(crate) saves: parlor_play::Parts,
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
    #[error("the room cannot be saved: {0}")]
    Storage(#[from] Failure),
}

/// Why there is no room to be had.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Absent {
    /// There is no such code or game.
    #[error("{0}")]
    Unknown(String),
    /// It is stored, and this release cannot play it.
    #[error("that room cannot be opened: {0}")]
    Unplayable(CreateError),
    #[error("{0}")]
    Storage(#[from] Failure),
}

impl Absent {
    pub(crate) fn code(code: RoomCode) -> Self {
        Self::Unknown(format!(
            "unknown room {code}: check the code, or ask for a new link"
        ))
    }
}

impl From<Absent> for Farewell {
    fn from(absent: Absent) -> Self {
        let cause = match absent {
            Absent::Unknown(_) | Absent::Unplayable(_) => Cause::Unknown,
            Absent::Storage(_) => Cause::Storage,
        };
        Self::new(cause, absent.to_string())
    }
}

pub(crate) struct Directory {
    pub(crate) catalogue: Catalogue,
    seed: Option<u64>,
    /// Each game's public room, in the catalogue's order. They never sleep.
    public: Vec<(Info, RoomCode)>,
    /// Held from reading a room to registering it, so that no room wakes twice.
    waking: Mutex<()>,
    surroundings: Surroundings,
}

fn random_number() -> u64 {
    u64::from_le_bytes(crate::random())
}

impl Directory {
    /// Opens each game's public room, and stores those that are new.
    pub(crate) async fn open(
        catalogue: Catalogue,
        seed: Option<u64>,
        identity: &Identity,
        surroundings: Surroundings,
    ) -> Result<Self, Failure> {
        let stored = public_rooms(&catalogue, identity, &surroundings.storage).await?;
        let mut directory = Self {
            catalogue: catalogue.clone(),
            seed,
            public: Vec::new(),
            waking: Mutex::new(()),
            surroundings,
        };
        for (entry, room) in catalogue.entries().iter().zip(stored) {
            directory.public.push((entry.info, room.code));
            if let Err(reason) = directory.launch(room) {
                tracing::error!("cannot open {}: {reason}", entry.info.name);
            }
        }
        Ok(directory)
    }

    pub(crate) fn front_room(&self) -> RoomCode {
        let is_entrance = |(info, _): &&(Info, RoomCode)| info.name == self.catalogue.entrance();
        self.public
            .iter()
            .find(is_entrance)
            .unwrap_or(&self.public[0])
            .1
    }

    fn info(&self, game: &str) -> Result<Info, CreateError> {
        let entry = self.catalogue.find(Some(game));
        Ok(entry.map_err(CreateError::Invalid)?.info)
    }

    fn build(&self, stored: &StoredRoom) -> Result<Room, CreateError> {
        let game = self.info(&stored.game)?.name;
        let mut setup = RoomSetup {
            code: stored.code,
            game: Some(game.to_owned()),
            setup: stored.setup.clone(),
            capacity: stored.capacity,
            owned: !stored.public,
        };
        if let Some(seed) = self.seed.filter(|_| stored.public) {
            setup.setup.seed = seed;
        }
        // This runs the game's own code, outside any room's task.
        let room = catch_unwind(AssertUnwindSafe(|| {
            Room::new(self.catalogue.clone(), setup)
        }))
        .map_err(|_| CreateError::Crashed(game))?
        .map_err(CreateError::Invalid)?;
        Ok(room.with_charter(stored.charter.clone()))
    }

    fn launch(&self, stored: StoredRoom) -> Result<Awake, CreateError> {
        let room = self.build(&stored)?;
        let Listing { name, listed, .. } = self.asleep(&stored)?;
        // Held first, so that a task which ends at once cannot strike itself off too early.
        let mut rooms = self.surroundings.register.rooms();
        let (mailbox, status) = room_task::spawn(&stored, room, &self.surroundings);
        let awake = Awake {
            name,
            listed,
            status,
            mailbox,
        };
        rooms.insert(stored.id, awake.clone());
        Ok(awake)
    }

    /// Describes a room without building its level.
    fn asleep(&self, stored: &StoredRoom) -> Result<Listing, CreateError> {
        let (first, charter) = (self.info(&stored.game)?, &stored.charter);
        let called = charter
            .entrance
            .as_ref()
            .and_then(|game| self.info(game).ok());
        Ok(Listing {
            name: stored.name.as_deref().unwrap_or(first.title).to_owned(),
            listed: stored.listed,
            summary: Summary {
                code: stored.code,
                game: called.unwrap_or(first).name,
                players: 0,
                capacity: stored.capacity.unwrap_or(first.capacity),
                locked: charter.locked,
                password: charter.password.is_some(),
            },
        })
    }

    /// Stores a new room, which sleeps until its first player comes.
    pub(crate) async fn create(&self, wish: Wish) -> Result<Listing, CreateError> {
        let entry = self.catalogue.find(wish.game.as_deref());
        let mut stored = StoredRoom {
            name: wish.name,
            listed: wish.listed,
            setup: Setup {
                seed: wish.seed.or(self.seed).unwrap_or_else(random_number),
                options: wish.options,
            },
            capacity: wish.capacity,
            ..StoredRoom::new(entry.map_err(CreateError::Invalid)?.info.name)
        };
        self.build(&stored)?;
        crate::content::check_options(&self.catalogue, &stored.game, &stored.setup.options)
            .map_err(CreateError::Invalid)?;
        let storage = &self.surroundings.storage;
        if !storage.make_room(MAX_ROOMS).await? {
            return Err(CreateError::Full);
        }
        while !storage.add_room(&stored, &wish.saves).await? {
            stored.code = RoomCode::from_random(random_number());
        }
        self.asleep(&stored)
    }

    fn code_of(&self, destination: &Destination) -> Result<RoomCode, Absent> {
        match destination {
            Destination::Room(code) => Ok(*code),
            Destination::Local { .. } => {
                Err(Absent::Unknown("a server has no local rooms".to_owned()))
            }
            Destination::Public(game) => {
                let game = game.as_deref().unwrap_or(self.catalogue.entrance());
                let wanted = self.catalogue.find(Some(game));
                let wanted = wanted.map_err(Absent::Unknown)?.info;
                let public = self.public.iter().find(|(info, _)| *info == wanted);
                Ok(public.map_or(self.front_room(), |(_, code)| *code))
            }
        }
    }

    async fn stored(&self, code: RoomCode) -> Result<StoredRoom, Absent> {
        let stored = self.surroundings.storage.room(code).await?;
        stored.ok_or_else(|| Absent::code(code))
    }

    /// Describes a room, and lets it sleep.
    pub(crate) async fn find(&self, destination: &Destination) -> Result<Listing, Absent> {
        let code = self.code_of(destination)?;
        match self.surroundings.register.by_code(code) {
            Some(awake) => Ok(awake.listing()),
            None => (self.asleep(&self.stored(code).await?)).map_err(Absent::Unplayable),
        }
    }

    /// The room that a greeting is for, woken if need be.
    pub(crate) async fn wake(&self, hello: &Hello) -> Result<Awake, Absent> {
        let (code, register) = (
            self.code_of(&hello.destination)?,
            &self.surroundings.register,
        );
        // The room itself lets nobody new in by a former code.
        let is_former =
            |status: &Status| hello.resume.is_some() && status.former_codes.contains(&code);
        if let Some(awake) = register.by_code(code) {
            return Ok(awake);
        }
        let _turn = self.waking.lock().await;
        if let Some(awake) = register.by_code(code) {
            return Ok(awake);
        }
        let Some(stored) = self.surroundings.storage.room(code).await? else {
            return register.find(is_former).ok_or_else(|| Absent::code(code));
        };
        // A room hears of its new code a moment after storage has it.
        let awake = register.rooms().get(&stored.id).cloned();
        awake.map_or_else(|| self.launch(stored).map_err(Absent::Unplayable), Ok)
    }

    /// The listed rooms that are awake, and those that were last. Without storage, only the first.
    pub(crate) async fn listed(&self) -> Vec<Listing> {
        let stored = self.surroundings.storage.listed_rooms(MAX_LISTED_ASLEEP);
        let stored = stored.await.unwrap_or_default();
        let awake = self.surroundings.register.rooms();
        let asleep = stored.iter().filter(|room| !awake.contains_key(&room.id));
        let mut listed = Vec::from_iter(awake.values().map(Awake::listing));
        listed.retain(|listing| listing.listed);
        listed.sort_by_key(|listing| listing.summary.code);
        listed.extend(asleep.flat_map(|room| self.asleep(room)));
        listed
    }
}

/// One for each game, in the catalogue's order.
async fn public_rooms(
    catalogue: &Catalogue,
    identity: &Identity,
    storage: &Storage,
) -> Result<Vec<StoredRoom>, Failure> {
    // A code that another room has is tried again with the next number.
    let mut attempt = 0;
    loop {
        let (stored, mut found, mut new) = (storage.public_rooms().await?, Vec::new(), Vec::new());
        for game in catalogue.entries().iter().map(|entry| entry.info.name) {
            match stored.iter().find(|room| room.game == game) {
                Some(room) => found.push(room.clone()),
                None => new.push(StoredRoom {
                    code: RoomCode::from_random(identity.derive(game).wrapping_add(attempt)),
                    listed: true,
                    public: true,
                    ..StoredRoom::new(game)
                }),
            }
        }
        if new.is_empty() {
            return Ok(found);
        }
        storage.add_rooms(&new).await?;
        attempt += 1;
    }
}
