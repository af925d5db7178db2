//! The messages of the ordered and bulk lanes, encoded with postcard.
//!
//! A variant's position is its number on the wire, so new variants go at the end.

use crate::{
    Decree, Door, Epoch, Fault, Gesture, Gossip, Lane, Look, ModelId, Name, Packet, Password,
    PlayerId, PlayerKey, Referral, RoomCard, RoomCode, SeatId, Showing, Tick, Token, VERSION,
    Whereabouts,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// A message's bytes.
pub fn encode<T: Serialize>(message: &T) -> Vec<u8> {
    postcard::to_allocvec(message).expect("a message is plain data of known length")
}

/// Reads a message that fills `bytes` exactly.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Fault> {
    match postcard::take_from_bytes(bytes) {
        Ok((message, [])) => Ok(message),
        Ok(_) => Err(Fault::Malformed("bytes follow its end")),
        Err(postcard::Error::DeserializeUnexpectedEnd) => Err(Fault::Malformed("it ends early")),
        Err(_) => Err(Fault::Malformed("a field has an impossible value")),
    }
}

/// The room that a client asks for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Destination {
    /// The room with this code.
    Room(RoomCode),
    /// A game's public room; with no game named, the one in which people meet.
    Public(Option<String>),
    /// A new room on the player's own device. A server refuses it.
    Local {
        /// The stage that the player enters.
        game: String,
        /// The game's options as JSON, or nothing for its defaults.
        options: Vec<u8>,
        /// With none, the device chooses one.
        seed: Option<u64>,
        /// The world to play in, if that game has worlds.
        world: WorldChoice,
    },
}

/// One of the worlds on a player's own device.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum WorldChoice {
    /// The one that was played last, or a new one if there is none.
    #[default]
    Last,
    /// The one with this number.
    Kept(u64),
    /// A new one with this name.
    New(String),
}

/// A client's first message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    /// Where to sit.
    pub destination: Destination,
    /// What to be called. The room names a player who gives none.
    pub name: Name,
    /// The token of a seat to take back.
    pub resume: Option<Token>,
    /// Whether to look on, and take no part.
    pub spectate: bool,
    /// A secret of the client's own choosing, the same in each of its greetings. It finds the seat
    /// again if the token never arrived.
    pub secret: Option<Token>,
    /// Who the player is. With none they are a stranger at each visit, and can own no room.
    pub key: Option<PlayerKey>,
    /// The room's password, if it has asked for one.
    pub password: Option<Password>,
}

impl Hello {
    /// Opens a greeting in every version. No other message starts with it.
    const MAGIC: [u8; 4] = *b"PRLR";

    /// A stranger's greeting, for a new seat.
    pub fn new(destination: Destination, name: Name) -> Self {
        Self {
            destination,
            name,
            resume: None,
            spectate: false,
            secret: None,
            key: None,
            password: None,
        }
    }

    /// The greeting's bytes.
    pub fn encode(&self) -> Vec<u8> {
        [&Self::MAGIC[..], &VERSION.to_le_bytes(), &encode(self)].concat()
    }

    /// Reads a greeting, checking its version before anything that a version could change.
    pub fn decode(bytes: &[u8]) -> Result<Self, Fault> {
        let rest = bytes.strip_prefix(&Self::MAGIC);
        let rest = rest.ok_or(Fault::OutOfOrder("the greeting must come first"))?;
        let parts = rest.split_first_chunk();
        let (version, body) = parts.ok_or(Fault::Malformed("it ends early"))?;
        match u16::from_le_bytes(*version) {
            VERSION => decode(body),
            other => Err(Fault::Version(other)),
        }
    }
}

/// What a client sends on the ordered lane after its greeting.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ClientMessage {
    /// Gives up the seat.
    Leave,
    /// Moves this player to a game's stage.
    Travel(String),
    /// Moves everyone to a game's stage. Only the room's owner or their deputy may.
    Call(String),
    /// A game's own command.
    Command {
        /// The stage that it is meant for.
        epoch: Epoch,
        /// It takes effect just before the intent with this number.
        before: u32,
        /// The game's `Command`, encoded.
        body: Vec<u8>,
    },
    /// Changes this player's name.
    Rename(Name),
    /// Uses one of the owner's powers.
    Decree(Decree),
    /// Gives up the seat, unless it is asked for again very soon, as a page that reloads does.
    StepOut,
    /// Chat, looks and pictures.
    Gesture(Gesture),
}

impl ClientMessage {
    /// Reads a message from a client that has greeted.
    pub fn decode(bytes: &[u8]) -> Result<Self, Fault> {
        if bytes.starts_with(&Hello::MAGIC) {
            return Err(Fault::OutOfOrder("a second greeting"));
        }
        decode(bytes)
    }
}

/// Why the server ended a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cause {
    /// The two ends speak different versions.
    Version,
    /// The client's bytes were malformed, oversized, out of order or too many.
    Fault,
    /// No such room or game.
    Unknown,
    /// The room or the server has no seat free.
    Full,
    /// Another connection took the seat with its token.
    Replaced,
    /// The server is stopping.
    Shutdown,
    /// The room failed.
    Crashed,
    /// There is nothing more to watch.
    Over,
    /// The room's owner sent the player out.
    Kicked,
    /// The player is banned from the room, or from the server.
    Banned,
    /// The room takes no newcomers.
    Locked,
    /// The room has a password, and the greeting had none.
    PasswordNeeded,
    /// The greeting had another password than the room.
    WrongPassword,
    /// The host closed the room.
    Closed,
    /// The server's storage failed.
    Storage,
    /// The server lets in only those who have signed in, and no good pass was shown.
    SignIn,
    /// The account that signed in is not on the guest list.
    Uninvited,
    /// Too much has come from the client's address. The text says for how long to wait.
    Limited,
}

impl Cause {
    /// Whether the room will be there again, so that a client should dial on.
    pub const fn is_passing(self) -> bool {
        matches!(self, Self::Shutdown | Self::Crashed | Self::Storage)
    }
}

/// The server's last message on a connection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Farewell {
    /// For programs.
    pub cause: Cause,
    /// For people.
    pub text: String,
}

impl Farewell {
    /// A farewell from its parts.
    pub fn new(cause: Cause, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { cause, text }
    }
}

impl From<Farewell> for Packet {
    fn from(farewell: Farewell) -> Self {
        Self::new(Lane::Ordered, encode(&ServerMessage::Farewell(farewell)))
    }
}

impl From<Fault> for Farewell {
    fn from(fault: Fault) -> Self {
        let cause = match fault {
            Fault::Version(_) => Cause::Version,
            _ => Cause::Fault,
        };
        Self::new(cause, fault.to_string())
    }
}

/// What both ends build a game's level from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    /// Decides everything that is random.
    pub seed: u64,
    /// The game's options as JSON, or nothing for its defaults.
    pub options: Vec<u8>,
}

/// Someone in the room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// Their seat.
    pub seat: SeatId,
    /// Their name.
    pub name: Name,
    /// The game whose stage they are in.
    pub game: String,
    /// Whether the game itself plays this seat.
    pub bot: bool,
    /// Whether their connection is lost and their seat is kept.
    pub away: bool,
    /// Whether they own the room.
    pub owner: bool,
    /// Whether they may call everyone to a game, because the owner is not here.
    pub deputy: bool,
    /// Whether the owner has muted them for everyone.
    pub muted: bool,
    /// Whether they only look on.
    pub spectator: bool,
    /// Who they are, if their client has a key.
    pub id: Option<PlayerId>,
    /// How they are shown.
    pub look: Look,
    /// Where their picture is, while they share one.
    pub showing: Option<Showing>,
}

/// The number that a game gives to a region.
pub type RegionKey = u64;

/// A change to a region's bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Splice {
    /// Where it starts.
    pub at: u32,
    /// How many bytes go.
    pub remove: u32,
    /// What takes their place.
    pub insert: Vec<u8>,
}

impl Splice {
    /// Makes the change, unless it reaches past the end of `bytes`.
    pub fn apply(&self, bytes: &mut Vec<u8>) -> Result<(), Fault> {
        let end = u64::from(self.at) + u64::from(self.remove);
        if end > bytes.len() as u64 {
            return Err(Fault::Malformed("a change reaches past its region's end"));
        }
        bytes.splice(self.at as usize..end as usize, self.insert.iter().copied());
        Ok(())
    }
}

/// What happens to a subscription.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RegionNews {
    /// The region's whole state is on its way, in the [`RegionState`] with this ticket.
    Opened {
        /// Counts up through a seat's life.
        ticket: u32,
        /// The version of that state. Each change adds one.
        version: u32,
    },
    /// The next version.
    Changed(Splice),
    /// The subscription has ended.
    Closed,
}

/// A region's whole state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RegionState {
    /// From the [`RegionNews::Opened`] that it belongs to.
    pub ticket: u32,
    /// The state.
    pub bytes: Vec<u8>,
}

/// What the server sends on the ordered lane.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ServerMessage {
    /// It has this position and shape in every version, so that any client can show it.
    Farewell(Farewell),
    /// The answer to a greeting. The members and a stage follow.
    Welcome {
        /// The room.
        code: RoomCode,
        /// The client's seat.
        seat: SeatId,
        /// Takes the seat back after a lost connection.
        token: Token,
    },
    /// Someone came or changed.
    Member(Member),
    /// Someone gave up their seat.
    Left(SeatId),
    /// The client is now in this stage. Baselines, intents, commands and regions start afresh.
    Stage {
        /// Marks the datagrams of this stage.
        epoch: Epoch,
        /// The game's name in the catalogue.
        game: String,
        /// What to build the level from.
        setup: Setup,
        /// The room's time.
        tick: Tick,
    },
    /// Something that happened in the stage.
    Event {
        /// When.
        tick: Tick,
        /// The game's `Event`, encoded.
        body: Vec<u8>,
    },
    /// News of a region.
    Region(RegionKey, RegionNews),
    /// A command or a move was refused, for this reason.
    Refused(String),
    /// The answer to an enquiry, and the last message on its connection.
    Rooms {
        /// The rooms that were asked for.
        rooms: Vec<RoomCard>,
        /// What the server's links start with, if its host has said.
        public_url: Option<String>,
        /// What they start with on its own network, for a client on its machine.
        lan_url: Option<String>,
    },
    /// How the room lets people in. It follows the welcome, and each change.
    Door(Door),
    /// A line of text for the player to read.
    Notice(String),
    /// Asks for the next piece of the file that an enquiry has offered.
    More,
    /// The next piece of the file that an enquiry has asked for. Any message acknowledges it.
    Piece(Vec<u8>),
    /// A local room keeps its saves in the world with this number.
    World(u64),
    /// Chat, emotes, and what a sharer needs to know.
    Gossip(Gossip),
    /// The answer to an enquiry that has sent an avatar, and the last message on its connection.
    Model(ModelId),
    /// The room is to be asked for at another server. It is the last message on its connection.
    Referral(Referral),
    /// The servers of this service to try if the connection is lost.
    Servers(Vec<Whereabouts>),
}
