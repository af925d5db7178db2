//! The server's rooms by code, asleep in storage or awake in a task.

mod moderation;
mod placing;
mod register;

pub(crate) use register::{Awake, Register, Status};

use crate::Settings;
use crate::identity::Identity;
use crate::room_task::{self, Surroundings, Tenancy};
use crate::service::{Card, Service};
use crate::storage::{Failure, Storage, StoredRoom};
use parlor_play::{Catalogue, Info, Room, RoomSetup, Summary};
use parlor_protocol::{Cause, Destination, Enquiry, Farewell, Hello, RoomCode, Setup, Whereabouts};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use tokio::sync::Mutex;

/// Sleeping rooms in a list: more than anyone reads.
const MAX_LISTED_ASLEEP: usize = 200;

/// What anyone with its code may know of a room.
#[derive(Clone)]
pub(crate) struct Listing {
    pub(crate) name: String,
    /// Whether anyone may see its code.
    pub(crate) listed: bool,
    pub(crate) summary: Summary,
    /// The other server of this one's service that has it. Only the host is told.
    pub(crate) server: Option<Card>,
}

/// Where a room is played.
pub(crate) enum Found {
    Here(Awake),
    /// To be asked for at that server.
    There(RoomCode, Whereabouts),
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
    #[error("the server is full: it has {0} rooms")]
    Full(usize),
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
    max_rooms: usize,
    service: Option<Arc<Service>>,
    /// Each game's public room, in the catalogue's order. They sleep only in a service.
    public: Vec<(Info, RoomCode)>,
    /// Held from reading a room to registering it, so that no room wakes twice.
    waking: Mutex<()>,
    placing: Mutex<()>,
    surroundings: Surroundings,
}

fn random_number() -> u64 {
    u64::from_le_bytes(crate::random())
}

impl Directory {
    /// Opens each game's public room, and stores those that are new.
    pub(crate) async fn open(
        catalogue: Catalogue,
        settings: &Settings,
        identity: &Identity,
        service: Option<Arc<Service>>,
        surroundings: Surroundings,
    ) -> Result<Self, Failure> {
        let stored = public_rooms(&catalogue, identity, &surroundings.storage).await?;
        let mut directory = Self {
            catalogue: catalogue.clone(),
            seed: settings.seed,
            max_rooms: settings.max_rooms,
            service,
            placing: Mutex::new(()),
            public: Vec::new(),
            waking: Mutex::new(()),
            surroundings,
        };
        for (entry, room) in catalogue.entries().iter().zip(stored) {
            directory.public.push((entry.info, room.code));
            if directory.service.is_none()
                && let Err(reason) = directory.launch(room, None)
            {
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

    fn launch(&self, stored: StoredRoom, tenancy: Option<Tenancy>) -> Result<Awake, CreateError> {
        let room = self.build(&stored)?;
        let Listing { name, listed, .. } = self.asleep(&stored)?;
        // Held first, so that a task which ends at once cannot strike itself off too early.
        let mut rooms = self.surroundings.register.rooms();
        let (mailbox, status) =
            room_task::spawn(&stored, room, tenancy.clone(), &self.surroundings);
        let awake = Awake {
            name,
            listed,
            status,
            mailbox,
            tenancy,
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
            server: None,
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

    /// Describes rooms that are not awake here, of which other servers may have some.
    async fn away(&self, rooms: &[StoredRoom]) -> Vec<Result<Listing, CreateError>> {
        let (storage, ids) = (&self.surroundings.storage, rooms.iter().map(|room| room.id));
        let held = match self.service {
            Some(_) => storage.held_elsewhere(ids).await.unwrap_or_default(),
            None => Default::default(),
        };
        let describe = |room: &StoredRoom| {
            let mut listing = self.asleep(room)?;
            if let Some((players, card)) = held.get(&room.id) {
                (listing.summary.players, listing.server) = (*players, Card::read(card).ok());
            }
            Ok(listing)
        };
        rooms.iter().map(describe).collect()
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
        if !storage.make_room(self.max_rooms).await? {
            return Err(CreateError::Full(self.max_rooms));
        }
        while !storage.add_room(&stored, &wish.saves).await? {
            stored.code = RoomCode::from_random(random_number());
        }
        self.asleep(&stored)
    }

    fn code_of(&self, destination: &Destination) -> Result<RoomCode, Absent> {
        match destination {
            Destination::Room(code) => Ok(*code),
            Destination::Public(game) => {
                let game = game.as_deref().unwrap_or(self.catalogue.entrance());
                let wanted = self.catalogue.find(Some(game));
                let wanted = wanted.map_err(Absent::Unknown)?.info;
                let public = self.public.iter().find(|(info, _)| *info == wanted);
                Ok(public.map_or(self.front_room(), |(_, code)| *code))
            }
            _ => Err(Absent::Unknown("a server has no local rooms".to_owned())),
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
            None => {
                let described = self.away(&[self.stored(code).await?]).await.remove(0);
                described.map_err(Absent::Unplayable)
            }
        }
    }

    /// The room that a greeting is for, woken if need be.
    pub(crate) async fn wake(&self, hello: &Hello) -> Result<Found, Absent> {
        let (code, register) = (
            self.code_of(&hello.destination)?,
            &self.surroundings.register,
        );
        // The room itself lets nobody new in by a former code.
        let is_former =
            |status: &Status| hello.resume.is_some() && status.former_codes.contains(&code);
        if let Some(awake) = register.by_code(code) {
            return Ok(Found::Here(awake));
        }
        // A service takes this only once the room is known to be this server's.
        let _turn = match self.service {
            Some(_) => None,
            None => Some(self.waking.lock().await),
        };
        if let Some(awake) = register.by_code(code) {
            return Ok(Found::Here(awake));
        }
        let Some(stored) = self.surroundings.storage.room(code).await? else {
            let former = register.find(is_former).map(Found::Here);
            return former.ok_or_else(|| Absent::code(code));
        };
        if let Some(service) = &self.service {
            return self.place(service, &stored).await;
        }
        // A room hears of its new code a moment after storage has it.
        let awake = register.rooms().get(&stored.id).cloned();
        let awake = awake.map_or_else(|| self.launch(stored, None), Ok);
        awake.map(Found::Here).map_err(Absent::Unplayable)
    }

    /// The listed rooms that are awake, and those that were last. Without storage, only the first.
    pub(crate) async fn listed(&self) -> Vec<Listing> {
        // Storage cannot tell which are awake, and those must not crowd the others out.
        let most = MAX_LISTED_ASLEEP + self.surroundings.register.rooms().len();
        let stored = self.surroundings.storage.listed_rooms(most as u32);
        let mut stored = stored.await.unwrap_or_default();
        let mut listed = {
            let mut awake = self.surroundings.register.rooms().clone();
            awake.retain(|_, room| room.is_held());
            stored.retain(|room| !awake.contains_key(&room.id));
            stored.truncate(MAX_LISTED_ASLEEP);
            Vec::from_iter(awake.values().map(Awake::listing))
        };
        listed.retain(|listing| listing.listed);
        listed.sort_by_key(|listing| listing.summary.code);
        listed.extend(self.away(&stored).await.into_iter().flatten());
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
