//! What two people do in a session that is being recorded.

use super::session::{
    CUT, DOWN, GREETING, Host, LOOK, NAMES, Passage, Session, TICK, UP, event, new_seat, packet,
    passage,
};
use glam::{Quat, Vec2, Vec3};
use parlor_catalogue::voxel::{Command, Item};
use parlor_play::{Controls, Seat, Walk};
use parlor_protocol::{
    Curls, Decree, Earshot, Frame, Gesture, Heed, Line, Look, Name, PlayerKey, Showing,
    TICK_SECONDS, Token, Tracking, Voice,
};

const ADA: u8 = 0;
const BO: u8 = 1;
/// Ticks within which a game's event must come.
const PATIENCE: u32 = 900;

pub(super) struct Plan {
    pub(super) name: &'static str,
    game: &'static str,
    options: &'static str,
    is_exact: bool,
    /// Whether the games' bots steer the two, until they have brought about an event.
    is_piloted: bool,
    /// Ada's commands, besides a pilot's.
    commands: fn(&mut Take),
}

pub(super) const PLANS: &[Plan] = &[
    Plan {
        name: "lobby",
        game: "lobby",
        options: "",
        is_exact: true,
        is_piloted: false,
        commands: refused,
    },
    Plan {
        name: "arena",
        game: "arena",
        options: r#"{"bots": 0}"#,
        is_exact: true,
        is_piloted: true,
        commands: refused,
    },
    Plan {
        name: "blobs",
        game: "blobs",
        options: r#"{"bots": 35}"#,
        is_exact: false,
        is_piloted: true,
        commands: refused,
    },
    Plan {
        name: "golf",
        game: "golf",
        options: r#"{"holes": 2, "together": true}"#,
        is_exact: true,
        is_piloted: true,
        commands: |_| {},
    },
    Plan {
        name: "creative",
        game: "voxel",
        options: r#"{"type": "flat"}"#,
        is_exact: true,
        is_piloted: false,
        commands: build,
    },
    Plan {
        name: "survival",
        game: "voxel",
        options: r#"{"type": "flat", "mode": "survival"}"#,
        is_exact: false,
        is_piloted: false,
        commands: dig,
    },
];

fn refused(take: &mut Take) {
    take.seat(ADA).command(&()).unwrap();
}

fn build(take: &mut Take) {
    let Some(item @ Item::Block(glass)) = Item::named("glass") else {
        panic!("there is no glass");
    };
    for command in [
        Command::Select(2),
        Command::Take(item),
        Command::Place([2, 0, 2], glass),
        Command::Dig([2, -1, 0]),
        Command::SetTime(100),
        Command::Fly(true),
    ] {
        take.seat(ADA).command(&command).unwrap();
        take.run(3);
    }
}

fn dig(take: &mut Take) {
    for command in [Command::Begin, Command::Dig] {
        take.seat(ADA).command(&command([0, -1, 0])).unwrap();
        take.run(40);
    }
}

/// A session while it is played.
pub(super) struct Take {
    pub(super) host: Host,
    session: Session,
    seats: [Seat; 2],
    is_connected: [bool; 2],
    tick: u32,
}

impl Take {
    fn seat(&mut self, client: u8) -> &mut Seat {
        &mut self.seats[usize::from(client)]
    }

    /// Some early datagrams are lost, so that repeats and older baselines are in the recording.
    fn pass(&mut self, given: Passage) {
        let (tick, client, what) = (given.0, given.1, given.2);
        if matches!((what, tick), (UP, 8 | 9 | 20) | (DOWN, 6 | 12..=14)) {
            return;
        }
        self.session.passages.push(given.clone());
        if (DOWN..CUT).contains(&what) {
            let now = f64::from(tick as f32 * TICK_SECONDS);
            let outcome = self.seat(client).handle_packet(now, &packet(&given));
            self.is_connected[usize::from(client)] &= outcome.is_ok();
        } else {
            for answer in self.host.take(&given) {
                self.pass(answer);
            }
        }
    }

    fn note(&mut self, client: u8, what: u8) {
        self.pass((self.tick, client, what, Vec::new()));
    }

    fn connect(&mut self, client: u8) {
        self.seat(client).handle_connect();
        let greeting = self.seat(client).poll_packet().unwrap();
        self.is_connected[usize::from(client)] = true;
        self.pass((self.tick, client, GREETING, greeting.bytes));
    }

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            for client in [ADA, BO] {
                if self.is_connected[usize::from(client)] {
                    let now = f64::from(self.tick as f32 * TICK_SECONDS);
                    self.seat(client).advance(now, true);
                    while let Some(packet) = self.seat(client).poll_packet() {
                        self.pass(passage(self.tick, client, UP, packet));
                    }
                }
            }
            self.tick += 1;
            self.note(ADA, TICK);
        }
    }

    /// Ada wears a headset and leans about, while Bo walks.
    fn stir(&mut self) {
        for step in 0..24 {
            let sway = Vec2::from_angle(step as f32 * 0.3);
            let mut tracking = Tracking {
                curls: Curls::new([[sway.x.abs(); 5], [0.5; 5]]),
                ..Tracking::default()
            };
            let Tracking {
                head, left, right, ..
            } = &mut tracking;
            for (pose, x) in [(head, 0.0), (left, -0.3), (right, 0.3)] {
                let pose = pose.get_or_insert_default();
                pose.position = Vec3::new(x, 1.5, x * sway.x);
                pose.rotation = Quat::from_rotation_x(sway.y);
            }
            self.seat(ADA).shift_head(sway * 0.02);
            self.seat(ADA).hold(Controls {
                tracking,
                ..Controls::default()
            });
            self.seat(BO).hold(Controls {
                walk: Walk::Across(Vec2::new(-1.0, 0.2)),
                ..Controls::default()
            });
            self.run(1);
        }
        self.note(BO, LOOK);
        for client in [ADA, BO] {
            self.seat(client).hold(Controls::default());
        }
    }

    fn converse(&mut self) {
        self.seat(BO).gesture(Gesture::Heed(Heed {
            earshot: Earshot::Party,
            pictures: true,
            ..Heed::default()
        }));
        for gesture in [
            Gesture::Say(Line::new("Hej då, Bo!")),
            Gesture::Emote(2),
            Gesture::Share(Some(Showing::Overhead)),
            Gesture::Dress(Look {
                figure: 3,
                colours: [4, 5],
                model: None,
            }),
        ] {
            self.seat(ADA).gesture(gesture);
        }
        self.run(2);
        self.seat(ADA).speak(Voice {
            number: 300,
            level: 70,
            earlier: vec![1, 2],
            frame: vec![3, 4, 5],
        });
        let (number, key, bytes) = (0, true, vec![0, 0, 0, 1, 0x65]);
        self.seat(ADA).show(&Frame { number, key, bytes }).unwrap();
        self.seat(BO).rename(Name::new("Bosse"));
        self.run(2);
    }

    fn has_event(&self) -> bool {
        (self.session.passages.iter()).any(|passage| event(passage).is_some())
    }
}

impl Plan {
    /// Nothing, if the pilots bring about no event.
    pub(super) fn play(&self, seed: u64) -> Option<Take> {
        let (game, options) = (self.game.to_owned(), self.options.to_owned());
        let session = Session::from((game, seed, options, self.is_exact, Vec::new()));
        let seats = [ADA, BO].map(|client| {
            let seat = new_seat(NAMES[usize::from(client)])
                .with_key(PlayerKey([client; 16]))
                .with_secret(Token([0x50 + client; 16]));
            match self.is_piloted {
                true => seat.with_autopilot(seed * 2 + u64::from(client)),
                false => seat,
            }
        });
        let mut take = Take {
            host: Host::new(&session),
            session,
            seats,
            is_connected: [false; 2],
            tick: 0,
        };
        take.host.room.record();
        for client in [ADA, BO] {
            take.connect(client);
            take.run(2);
        }
        take.stir();
        take.converse();

        take.note(BO, CUT);
        take.is_connected[usize::from(BO)] = false;
        take.run(5);
        take.connect(BO);
        let bo = take.seat(BO).held().unwrap().1;
        take.seat(ADA).decree(Decree::Lock(true));
        take.seat(ADA).decree(Decree::Mute(bo, true));
        (self.commands)(&mut take);
        take.run(10);
        take.note(BO, LOOK);

        // Among bots, one client's snapshots are enough.
        if !self.is_exact {
            take.seat(BO).travel("lobby");
        }
        while self.is_piloted && !take.has_event() {
            (take.tick < PATIENCE).then(|| take.run(10))?;
        }
        take.note(ADA, LOOK);

        let next = if self.game == "lobby" {
            "arena"
        } else {
            "lobby"
        };
        take.seat(ADA).call_everyone(next);
        take.run(1);
        take.seat(ADA).decree(Decree::Kick(bo));
        take.run(1);
        take.seat(ADA).leave();
        take.run(1);
        Some(take)
    }

    /// The file of whichever of a few seeds gives the smallest.
    pub(super) fn shortest(&self) -> Vec<u8> {
        let seeds = 1..if self.is_piloted { 13 } else { 2 };
        let files = seeds.filter_map(|seed| Some(self.play(seed)?.session.file()));
        let shortest = files.min_by_key(Vec::len);
        shortest.unwrap_or_else(|| panic!("no event came about in {}", self.name))
    }
}
