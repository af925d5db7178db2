//! What a game is: rules, prediction, a view and a bot.

use crate::{
    Answer, ContentKind, GameOption, Opening, Random, Rig, Sight, Subscriptions, Table, Ticket,
};
use parlor_protocol::{Intent, Record, Schema, SeatId, Setup, Tick, World};
use parlor_scene::Scene;
use serde::{Serialize, de::DeserializeOwned};

/// What the rest of Parlor knows of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Info {
    /// Its name in links, flags and the API.
    pub name: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// A sentence that makes a friend want to join.
    pub blurb: &'static str,
    /// The most players. Others in its stage watch.
    pub capacity: u16,
}

/// A player's own state, which their client predicts.
pub trait Body: Record {
    /// Where the player stands.
    fn rig(&self) -> &Rig;

    /// The same, to be moved.
    fn rig_mut(&mut self) -> &mut Rig;
}

/// A game. Its value is the rules' own state, which exists only in the room.
///
/// Everything here must give the same bits on wasm and native: use `libm` and ordered maps.
pub trait Game: Sized + Send + 'static {
    /// Its names and size.
    const INFO: Info;
    /// The kinds of entity that [`Game::publish`] puts, besides bodies.
    const RECORDS: &'static [Schema];
    /// Metres that a body keeps from walls, and so how far a head can lean towards one.
    const RADIUS: f32 = 0.25;
    /// The options that the menus offer to whoever creates a room.
    const OPTIONS: &'static [GameOption] = &[];
    /// What a host can add to it from files.
    const CONTENT: Option<ContentKind> = None;
    /// How to read its saves, if they are a world. A local room then keeps them on the device.
    const WORLD: Option<crate::WorldKind> = None;

    /// What [`Game::step`] reads besides the body. Room and client each hold one.
    type Level: Send;
    /// A player's state. It is published under their seat's number, and kept as the wire rounds it.
    type Body: Body;
    /// What a step did beyond moving, such as a shot.
    type Deed: Send;
    /// What a client may ask for, reliably.
    type Command: Serialize + DeserializeOwned + Send;
    /// What the rules tell everyone in the stage, reliably.
    type Event: Serialize + DeserializeOwned + Send;
    /// Turns state into a scene.
    type View: View<Self>;
    /// Plays a seat.
    type Bot: Bot<Self>;

    /// Builds the level, or says what is wrong with the options.
    fn level(setup: &Setup) -> Result<Self::Level, String>;

    /// Brings a client's level up to date with what it has heard.
    fn follow(_level: &mut Self::Level, _world: &World, _regions: &Subscriptions) {}

    /// Moves a body by one intent. The room calls it, and so does the client to predict.
    ///
    /// `seconds` is a tick's length, or less when the client draws the rig between ticks.
    fn step(
        level: &Self::Level,
        body: &mut Self::Body,
        intent: &Intent,
        seconds: f32,
    ) -> Option<Self::Deed>;

    /// What a command is expected to do to the body, shown until the room accepts or refuses it.
    fn foresee(_level: &Self::Level, _body: &mut Self::Body, _command: &Self::Command) {}

    /// What a command is expected to do to a client's level. It is called once, after the first
    /// [`Game::foresee`], and it is for [`Game::follow`] to put right what turns out otherwise.
    fn anticipate(_level: &mut Self::Level, _body: &Self::Body, _command: &Self::Command) {}

    /// Metres from a player's rig beyond which they are sent no bodies, and no entities that were
    /// put at a place.
    fn horizon(_level: &Self::Level, _body: &Self::Body) -> f32 {
        f32::INFINITY
    }

    /// The portals that players see through. What is near their far ends counts as near.
    fn openings(_level: &Self::Level) -> &[Opening] {
        &[]
    }

    /// How many bots should play beside this many people.
    fn bots_wanted(_level: &Self::Level, _people: usize) -> usize {
        0
    }

    /// Runs a job that [`Table::run_job`] asked for, away from the tick, or a view's
    /// [`Chore`](parlor_scene::Chore), away from the frame.
    fn work(_job: &[u8]) -> Vec<u8> {
        Vec::new()
    }

    /// Starts the rules when the first player comes.
    fn open(table: &mut Table<Self>) -> Self;

    /// Makes the body of a player who comes.
    fn enter(&mut self, table: &mut Table<Self>, seat: SeatId) -> Self::Body;

    /// Forgets a player, whose body has just been taken off the table.
    fn leave(&mut self, _table: &mut Table<Self>, _seat: SeatId, _body: Self::Body) {}

    /// Carries out what a player's step did.
    fn act(&mut self, _table: &mut Table<Self>, _seat: SeatId, _deed: Self::Deed) {}

    /// Carries out a command, or says why not.
    fn obey(
        &mut self,
        _table: &mut Table<Self>,
        _seat: SeatId,
        _command: Self::Command,
    ) -> Result<(), String> {
        Err("this game takes no commands".to_owned())
    }

    /// Takes the answer to a request, at the start of a tick.
    fn answer(&mut self, _table: &mut Table<Self>, _ticket: Ticket, _answer: Answer) {}

    /// Asks now for what has changed to be saved, because the room may end without warning.
    fn flush(&mut self, _table: &mut Table<Self>) {}

    /// Saves what the round needs to go on, as with a [`Bookmark`](crate::Bookmark), because its
    /// server stops. Everyone then leaves.
    fn suspend(&mut self, _table: &mut Table<Self>) {}

    /// Advances everything that is not a player's own step.
    fn tick(&mut self, table: &mut Table<Self>);

    /// Puts every entity that exists now, besides bodies.
    fn publish(&self, table: &Table<Self>, world: &mut World);
}

/// Shows a game to one player.
pub trait View<G: Game>: Send {
    /// Makes the meshes and textures that it will need.
    fn new(level: &G::Level, scene: &mut Scene) -> Self;

    /// Fills one frame.
    fn draw(&mut self, sight: &Sight<'_, G>, scene: &mut Scene);

    /// The next command that the last frame gave rise to, such as a swing that met its mark.
    fn poll_command(&mut self) -> Option<G::Command> {
        None
    }
}

/// All that a bot knows: no more than a client does.
#[non_exhaustive]
pub struct Senses<'a, G: Game> {
    /// The time of `world`.
    pub tick: Tick,
    /// The level.
    pub level: &'a G::Level,
    /// The stage's entities.
    pub world: &'a World,
    /// The bot's seat.
    pub seat: SeatId,
    /// Its body.
    pub body: &'a G::Body,
}

impl<'a, G: Game> Senses<'a, G> {
    /// What the bot in `seat` knows. Room and seat make it; tests of bots may too.
    pub const fn new(
        tick: Tick,
        level: &'a G::Level,
        world: &'a World,
        seat: SeatId,
        body: &'a G::Body,
    ) -> Self {
        Self {
            tick,
            level,
            world,
            seat,
            body,
        }
    }
}

/// Plays a seat, in the room or from a client.
pub trait Bot<G: Game>: Send {
    /// A bot whose habits come from `random`.
    fn new(random: Random) -> Self;

    /// What it does in the next tick.
    fn think(&mut self, senses: &Senses<'_, G>) -> Intent;

    /// The next command that its last thought gave rise to.
    fn poll_command(&mut self) -> Option<G::Command> {
        None
    }
}
