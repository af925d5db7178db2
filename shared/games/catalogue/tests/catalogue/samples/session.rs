//! A recorded session: every packet of a room in both directions, and each end played against it.

use parlor_catalogue::catalogue;
use parlor_play::{ConnectionId, Ending, Errand, Output, Room, RoomSetup, Saves, Seat, Tidings};
use parlor_protocol::snapshot::Acks;
use parlor_protocol::{
    Destination, Down, Hello, Lane, Name, Packet, ServerMessage, Setup, TICK_SECONDS, Token,
    decode, encode,
};

/// What passed. A lane's number is added to [`UP`] and [`DOWN`].
pub(super) const UP: u8 = 0;
pub(super) const DOWN: u8 = 3;
/// The client's connection was lost.
pub(super) const CUT: u8 = 6;
/// The client's greeting, on a new connection.
pub(super) const GREETING: u8 = 7;
/// The room played a tick.
pub(super) const TICK: u8 = 8;
/// A moment at which the client's state is compared.
pub(super) const LOOK: u8 = 9;
const LANES: [Lane; 3] = [Lane::Latest, Lane::Ordered, Lane::Bulk];
pub(super) const NAMES: [&str; 2] = ["Ada", "Bo"];

/// The room's tick, the client, what passed, and its bytes.
pub(super) type Passage = (u32, u8, u8, Vec<u8>);
/// A file is these in postcard, in the order of [`Session`]'s fields.
pub(super) type Fields = (String, u64, String, bool, Vec<Passage>);

pub(super) struct Session {
    pub(super) game: String,
    pub(super) seed: u64,
    pub(super) options: String,
    /// Whether the clients alone decide what happens. Bots and creatures may learn other ways.
    pub(super) is_exact: bool,
    pub(super) passages: Vec<Passage>,
}

impl From<Fields> for Session {
    fn from((game, seed, options, is_exact, passages): Fields) -> Self {
        Self {
            game,
            seed,
            options,
            is_exact,
            passages,
        }
    }
}

pub(super) fn passage(tick: u32, client: u8, way: u8, packet: Packet) -> Passage {
    let lane = LANES.iter().position(|lane| *lane == packet.lane).unwrap();
    (tick, client, way + lane as u8, packet.bytes)
}

pub(super) fn packet((.., what, bytes): &Passage) -> Packet {
    Packet::new(LANES[usize::from(what % 3)], bytes.clone())
}

pub(super) fn new_seat(name: &str) -> Seat {
    let destination = Destination::Room("123456".parse().unwrap());
    Seat::new(catalogue(), destination, Name::new(name))
}

/// Today's room, with a host that stores in memory.
pub(super) struct Host {
    pub(super) room: Room,
    saves: Saves,
    /// Whose each connection is.
    connections: Vec<u8>,
}

impl Host {
    pub(super) fn new(session: &Session) -> Self {
        let setup = RoomSetup {
            code: "123456".parse().unwrap(),
            game: Some(session.game.clone()),
            setup: Setup {
                seed: session.seed,
                options: session.options.clone().into(),
            },
            capacity: None,
            owned: true,
        };
        Self {
            room: Room::new(catalogue(), setup).unwrap(),
            saves: Saves::default(),
            connections: Vec::new(),
        }
    }

    /// Gives what the room sends in answer.
    pub(super) fn take(&mut self, given: &Passage) -> Vec<Passage> {
        let (tick, client, what, ref bytes) = *given;
        self.connections
            .extend((what == GREETING).then_some(client));
        let newest = self.connections.iter().rposition(|it| *it == client);
        let connection = ConnectionId(newest.unwrap_or_default() as u64);
        match what {
            UP..DOWN => self.room.handle_packet(connection, &packet(given)),
            CUT => self.room.handle_disconnect(connection),
            GREETING => {
                let (hello, token) = (Hello::decode(bytes), Token([connection.0 as u8; 16]));
                self.room.handle_hello(connection, &hello.unwrap(), token);
            }
            TICK => self.room.tick(),
            _ => {}
        }
        let mut sent = Vec::new();
        let mut send = |to: ConnectionId, packet| {
            sent.push(passage(tick, self.connections[to.0 as usize], DOWN, packet));
        };
        self.room.waive_petitions();
        while let Some(output) = self.room.poll_output() {
            match output {
                Output::Send(to, packet) => send(to, packet),
                Output::Close(to, Some(farewell)) => send(to, farewell.into()),
                Output::Close(_, None) => {}
                Output::Errand(Errand::Job(job)) => self.room.handle_reply(job.run()),
                Output::Errand(Errand::Storage(errand)) => {
                    self.room.handle_reply(self.saves.serve(errand));
                }
            }
        }
        if what == TICK {
            self.room
                .write_snapshots(|to, bytes| send(to, Packet::new(Lane::Latest, bytes.into())));
        }
        sent
    }
}

/// What the clients come to know, a line for each thing.
#[derive(Default)]
pub(super) struct Story {
    pub(super) all: Vec<String>,
    /// The part that no game's rules decide.
    pub(super) company: Vec<String>,
}

/// FNV-1a.
pub(super) fn digest(bytes: &[u8]) -> String {
    let mix = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    format!("{:08x}", bytes.iter().fold(0x811c_9dc5, mix))
}

/// Company, from a seat that has just taken a packet.
fn news(seat: &mut Seat) -> Vec<String> {
    let told = |tidings| match tidings {
        Tidings::Came(member) => format!("sees {} come", member.name.as_str()),
        Tidings::Went(member) => format!("sees {} go", member.name.as_str()),
        Tidings::Voice(from, voice) => {
            format!("hears {from:?} speak {:?}", voice.encode(None))
        }
        Tidings::Frame(from, frame) => format!("sees {from:?} show {:?}", encode(&frame)),
        other => format!("hears {other:?}"),
    };
    let mut news = Vec::from_iter(std::iter::from_fn(|| seat.poll_tidings()).map(told));
    news.extend(seat.poll_notice().map(|_| "is given a notice".to_owned()));
    news.extend(seat.poll_refusal().map(|_| "is refused".to_owned()));
    news
}

fn company(seat: &Seat) -> Vec<String> {
    let (game, door) = (seat.game().unwrap().name, seat.door().unwrap());
    let mut lines = vec![format!(
        "has {:?} in {game}, room {}, locked {}",
        seat.held().unwrap().1,
        door.code,
        door.locked
    )];
    let people = seat.members().values().filter(|member| !member.bot);
    lines.extend(people.map(|it| {
        let (name, id, look) = (it.name.as_str(), it.id.unwrap(), encode(&it.look));
        format!(
            "knows {name} {id} in {}, owner {}, muted {}, look {look:?}, showing {:?}",
            it.game, it.owner, it.muted, it.showing
        )
    }));
    lines
}

fn state(seat: &Seat) -> Vec<String> {
    let entities = seat.world().unwrap().fingerprint(0);
    let mut lines = vec![format!("has the entities {entities:016x}")];
    lines.extend(seat.rigs().iter().take(4).map(|(id, rig)| {
        let (place, yaw) = (rig.origin.metres(), rig.yaw);
        format!("sees {id:?} at {place:.3?}, yaw {yaw:.3}")
    }));
    let filled = seat.regions().all().filter(|(_, bytes)| !bytes.is_empty());
    lines.extend(filled.map(|(key, bytes)| format!("has region {key} as {}", digest(bytes))));
    lines
}

impl Session {
    pub(super) fn file(&self) -> Vec<u8> {
        let (game, options) = (&self.game, &self.options);
        encode(&(game, self.seed, options, self.is_exact, &self.passages))
    }

    /// The same passages, with today's room's in place of the recorded server's.
    pub(super) fn play_again(&self) -> Vec<Passage> {
        let (mut host, mut passages) = (Host::new(self), Vec::new());
        for given in (self.passages.iter()).filter(|(_, _, what, _)| !(DOWN..CUT).contains(what)) {
            passages.push(given.clone());
            passages.extend(host.take(given));
        }
        passages
    }

    /// Gives today's seats what the server sent. Any fault panics.
    pub(super) fn hear(&self, passages: &[Passage]) -> Story {
        let (mut seats, mut story) = (NAMES.map(new_seat), Story::default());
        let mut applied = [0; 2];
        for given in passages {
            let (tick, client, what) = (given.0, usize::from(given.1), given.2);
            let (seat, mut told, mut seen) = (&mut seats[client], Vec::new(), Vec::new());
            match what {
                GREETING => seat.handle_connect(),
                CUT => seat.handle_disconnect(),
                LOOK => {
                    (told, seen) = (company(seat), state(seat));
                    told.push(format!("has had intent {} applied", applied[client]));
                }
                DOWN..CUT => {
                    let packet = packet(given);
                    match seat.handle_packet(f64::from(tick as f32 * TICK_SECONDS), &packet) {
                        Ok(()) => told = news(seat),
                        Err(Ending::Farewell(it)) if it.cause != parlor_protocol::Cause::Fault => {
                            told.push(format!("is sent off: {:?}", it.cause));
                        }
                        Err(ending) => panic!("{} at tick {tick}: {ending}", self.game),
                    }
                    if let Some(body) = event(given) {
                        seen.push(format!("hears the event {body:?}"));
                    } else if what == DOWN && Down::classify(&packet.bytes) == Ok(Down::Snapshot) {
                        let header = Acks::default().skim(&packet.bytes).unwrap();
                        applied[client] = header.map_or(0, |it| it.progress.intent);
                    }
                }
                _ => {}
            }
            let line = |text: &String| format!("{tick} {} {text}", NAMES[client]);
            story.company.extend(told.iter().map(line));
            story.all.extend(told.iter().chain(&seen).map(line));
        }
        story
    }
}

/// The body of a game's event, if that is what passed.
pub(super) fn event((_, _, what, bytes): &Passage) -> Option<Vec<u8>> {
    match decode(bytes) {
        Ok(ServerMessage::Event { body, .. }) if *what == DOWN + 1 => Some(body),
        _ => None,
    }
}
