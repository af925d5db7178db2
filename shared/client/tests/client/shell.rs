//! A shell with no hardware: it runs apps, and carries their packets to a server or a local room.

use glam::{Quat, Vec2, Vec3};
use parlor_catalogue::catalogue;
use parlor_client::{App, Controller, Display, Eye, Headset, LinkEvent, Mode, Request, Start};
use parlor_play::{Catalogue, ConnectionId, Errand, Output, Room, RoomSetup, Saves, Solo};
use parlor_protocol::{
    Cause, Destination, Farewell, Hello, Lane, Name, Packet, PlayerKey, RoomCode, Setup, Token,
    Transport,
};
use parlor_scene::{Camera, Frustum, Haptic, Scene};
use parlor_space::{Pose, yaw_of};
use serde_json::Value;

/// Frames a second. The room ticks on every third.
pub(crate) const RATE: u32 = 90;
pub(crate) const LEFT: usize = 0;
pub(crate) const RIGHT: usize = 1;

enum Link {
    None,
    Dialling {
        since: f64,
    },
    Server {
        id: ConnectionId,
        greeted: bool,
        over_udp: bool,
    },
    Local(Box<Solo>),
}

/// A person in a headset, standing in their own room.
pub(crate) struct Wearer {
    pub(crate) head: Pose,
    /// With their poses taken from the head's place.
    pub(crate) hands: [Option<Controller>; 2],
    /// From their room to the space that the runtime reports in.
    pub(crate) origin: Pose,
}

impl Wearer {
    pub(crate) fn hand(side: usize) -> Option<Controller> {
        let position = Vec3::new([-0.25, 0.25][side], -0.375, -0.25);
        Some(Controller {
            aim: Some(Pose::new(position, Quat::IDENTITY)),
            ..Controller::default()
        })
    }

    fn tracked(&self) -> Headset {
        let frustum = Frustum {
            left: -1.0,
            right: 1.0,
            down: -1.0,
            up: 1.0,
        };
        let head = self.origin * self.head;
        let eye = |x: f32| Eye {
            pose: head * Pose::new(Vec3::X * x, Quat::IDENTITY),
            projection: frustum.projection(),
        };
        let beside_head = self.origin * Pose::new(self.head.position, Quat::IDENTITY);
        let point = |point: Vec3| beside_head.position + beside_head.rotation * point;
        let held = |hand: Controller| Controller {
            aim: hand.aim.map(|aim| beside_head * aim),
            grip: hand.grip.map(point),
            fingertip: hand.fingertip.map(point),
            joints: hand.joints.map(|joints| joints.map(point)),
            ..hand
        };
        Headset {
            head,
            eyes: vec![eye(-0.032), eye(0.032)],
            hands: self.hands.map(|hand| hand.map(held)),
            unfocused: false,
            gaze: None,
            see_through: false,
            time: None,
        }
    }
}

/// One device.
pub(crate) struct Player {
    pub(crate) app: App,
    pub(crate) scene: Scene,
    pub(crate) cameras: Vec<Camera>,
    /// Every pulse so far.
    pub(crate) felt: Vec<Haptic>,
    pub(crate) wearer: Option<Wearer>,
    /// Whether their headset shows their room.
    pub(crate) see_through: bool,
    pub(crate) unfocused: bool,
    pub(crate) screen: Vec2,
    /// Whether frames come. Without them the app is still pumped, once a tick.
    pub(crate) drawing: bool,
    /// Whether the program runs at all.
    pub(crate) awake: bool,
    /// Whether packets get to and from the server.
    pub(crate) reachable: bool,
    /// Whether UDP does too.
    pub(crate) udp: bool,
    /// Seconds that a dial takes, whatever comes of it.
    pub(crate) dial_seconds: f64,
    /// How often it has dialled.
    pub(crate) dials: u32,
    /// Whether each packet from the server arrives twice.
    pub(crate) echoing: bool,
    link: Link,
}

impl Player {
    fn is_linked(&self) -> bool {
        self.reachable
            && matches!(self.link, Link::Server { over_udp, .. } if self.udp || !over_udp)
    }

    pub(crate) fn state(&self) -> Value {
        serde_json::from_str(&self.app.diagnostics()).unwrap()
    }

    pub(crate) fn position(&self) -> Vec3 {
        point(&self.state()["position"])
    }

    pub(crate) fn yaw(&self) -> f32 {
        self.state()["yaw"].as_f64().unwrap() as f32
    }

    /// What this player has heard of the first other one.
    pub(crate) fn other(&self) -> Value {
        self.state()["others"][0].take()
    }

    pub(crate) fn wearer(&mut self) -> &mut Wearer {
        self.wearer.as_mut().unwrap()
    }

    pub(crate) fn hand(&mut self, side: usize) -> &mut Controller {
        self.wearer().hands[side].as_mut().unwrap()
    }

    /// A direction in the game, in the wearer's own room.
    pub(crate) fn in_room(&self, direction: Vec3) -> Vec3 {
        Quat::from_rotation_y(-self.yaw()) * direction
    }

    /// Points the right hand at a place in the game.
    pub(crate) fn point_at(&mut self, target: Vec3) {
        let way = self.in_room(target - self.position());
        let aim = self.hand(RIGHT).aim.as_mut().unwrap();
        aim.rotation = Quat::from_rotation_y(yaw_of(way - aim.position));
    }

    pub(crate) fn frame(&mut self, now: f64) {
        let tracked = self.wearer.as_ref().map(|wearer| Headset {
            see_through: self.see_through,
            unfocused: self.unfocused,
            ..wearer.tracked()
        });
        let (size, scale) = (self.screen, 1.0);
        let flat = Display::Flat { size, scale };
        let display = tracked.as_ref().map_or(flat, Display::Headset);
        self.cameras = self.app.frame(now, display, &mut self.scene);
        self.felt.extend(&self.scene.haptics);
    }
}

pub(crate) fn point(json: &Value) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| json[axis].as_f64().unwrap() as f32))
}

/// A server's room with no bots, and the devices that play in it.
pub(crate) struct Evening {
    pub(crate) room: Room,
    pub(crate) players: Vec<Player>,
    catalogue: Catalogue,
    pub(crate) saves: Saves,
    /// Whether the server has stopped for now: it neither ticks nor answers a dial.
    pub(crate) stalled: bool,
    frames: u32,
    connections: u64,
}

impl Evening {
    pub(crate) fn new() -> Self {
        Self::of(catalogue(), "arena")
    }

    pub(crate) fn of(catalogue: Catalogue, game: &str) -> Self {
        Self::with_options(catalogue, game, r#"{"bots": 0}"#)
    }

    pub(crate) fn with_options(catalogue: Catalogue, game: &str, options: &str) -> Self {
        let setup = RoomSetup {
            code: RoomCode::from_random(0),
            game: Some(game.to_owned()),
            setup: Setup {
                seed: 1,
                options: options.into(),
            },
            capacity: Some(2),
            owned: true,
        };
        Self {
            room: Room::new(catalogue.clone(), setup).unwrap(),
            catalogue,
            saves: Saves::default(),
            players: Vec::new(),
            stalled: false,
            frames: 0,
            connections: 0,
        }
    }

    /// One player at a screen, settled in.
    pub(crate) fn flat() -> Self {
        let mut evening = Self::new();
        evening.start(Mode::Online);
        evening.run(0.5);
        evening
    }

    /// Player 0 in a headset, and player 1 at a screen that nobody draws, both settled in.
    pub(crate) fn with_headset() -> Self {
        let mut evening = Self::new();
        evening.start(Mode::Online).wearer = Some(Wearer {
            head: Pose::new(Vec3::new(0.5, 1.625, -0.25), Quat::IDENTITY),
            hands: [LEFT, RIGHT].map(Wearer::hand),
            origin: Pose::default(),
        });
        evening.start(Mode::Online).drawing = false;
        evening.run(0.5);
        evening
    }

    pub(crate) fn start(&mut self, mode: Mode) -> &mut Player {
        let start = Start {
            destination: Destination::Public(None),
            game: None,
            name: Name::default(),
            mode,
            touch: false,
            spectate: false,
            secret: Token([self.players.len() as u8; 16]),
            key: PlayerKey([self.players.len() as u8; 16]),
        };
        self.players.push(Player {
            app: App::new(self.catalogue.clone(), start, self.now()),
            scene: Scene::default(),
            cameras: Vec::new(),
            felt: Vec::new(),
            wearer: None,
            unfocused: false,
            see_through: false,
            screen: Vec2::new(1280.0, 720.0),
            drawing: true,
            awake: true,
            reachable: true,
            udp: true,
            dial_seconds: 0.0,
            dials: 0,
            echoing: false,
            link: Link::None,
        });
        self.players.last_mut().unwrap()
    }

    pub(crate) fn me(&mut self) -> &mut Player {
        &mut self.players[0]
    }

    /// Far from zero, as a real clock is.
    pub(crate) fn now(&self) -> f64 {
        5000.0 + f64::from(self.frames) / f64::from(RATE)
    }

    pub(crate) fn run(&mut self, seconds: f32) {
        (0..(seconds * RATE as f32).round() as u32).for_each(|_| self.step());
    }

    /// Plays one frame's time.
    pub(crate) fn step(&mut self) {
        self.frames += 1;
        let now = self.now();
        let ticks = self.frames.is_multiple_of(3);
        for index in 0..self.players.len() {
            match &mut self.players[index] {
                Player { awake: false, .. } => continue,
                player if player.drawing => player.frame(now),
                player if ticks => player.app.pump(now),
                _ => continue,
            }
            self.serve_app(index);
        }
        if self.stalled {
            return;
        }
        if ticks {
            self.room.tick();
        }
        self.serve_room(ticks);
    }

    fn serve_app(&mut self, index: usize) {
        let now = self.now();
        let player = &mut self.players[index];
        while let Some(request) = player.app.poll_request() {
            let linked = player.is_linked();
            if let Request::Send(packet) = request {
                match &mut player.link {
                    Link::Local(solo) => solo.handle_packet(&packet),
                    Link::Server { id, greeted, .. } if linked => {
                        if std::mem::replace(greeted, true) {
                            self.room.handle_packet(*id, &packet);
                        } else {
                            let hello = Hello::decode(&packet.bytes).unwrap();
                            let given = hello.password.as_ref().map(|it| it.as_str());
                            if given.is_some() && given != self.room.charter().password.as_deref() {
                                let text = "that is not the room's password";
                                let wrong = Farewell::new(Cause::WrongPassword, text).into();
                                player.app.handle_link(now, LinkEvent::Packet(wrong));
                                continue;
                            }
                            let token = Token([id.0 as u8; 16]);
                            self.room.handle_hello_with_proof(*id, &hello, token, given);
                        }
                    }
                    _ => {}
                }
                continue;
            }
            if let Link::Server { id, .. } = std::mem::replace(&mut player.link, Link::None)
                && linked
            {
                self.room.handle_disconnect(id);
            }
            match request {
                Request::Dial(_) => {
                    player.dials += 1;
                    player.link = Link::Dialling { since: now };
                }
                Request::OpenLocal => {
                    player.link = Link::Local(Box::new(Solo::new(catalogue(), 1)));
                    player
                        .app
                        .handle_link(now, LinkEvent::Opened(Transport::Local));
                }
                _ => {}
            }
        }
        if matches!(player.link, Link::Dialling { since } if now >= since + player.dial_seconds)
            && !self.stalled
        {
            self.connections += 1;
            let (id, greeted, over_udp) = (ConnectionId(self.connections), false, player.udp);
            player.link = Link::Server {
                id,
                greeted,
                over_udp,
            };
            let event = match (player.reachable, over_udp) {
                (true, true) => LinkEvent::Opened(Transport::Quic),
                (true, false) => LinkEvent::Opened(Transport::WebSocket),
                (false, _) => LinkEvent::Lost("no route".to_owned()),
            };
            player.app.handle_link(now, event);
            return self.serve_app(index);
        }
        if let Link::Local(solo) = &mut player.link {
            solo.advance(now);
            while let Some(packet) = solo.poll_packet() {
                player.app.handle_link(now, LinkEvent::Packet(packet));
            }
        }
    }

    fn serve_room(&mut self, ticked: bool) {
        let now = self.now();
        self.room.waive_petitions();
        let mut outputs: Vec<_> = std::iter::from_fn(|| self.room.poll_output()).collect();
        if ticked {
            self.room.write_snapshots(|to, bytes| {
                outputs.push(Output::Send(to, Packet::new(Lane::Latest, bytes.to_vec())));
            });
        }
        for output in outputs {
            let (to, packet) = match output {
                Output::Send(to, packet) => (to, packet),
                Output::Close(to, Some(farewell)) => (to, farewell.into()),
                Output::Errand(errand) => {
                    self.room.handle_reply(match errand {
                        Errand::Job(job) => job.run(),
                        Errand::Storage(errand) => self.saves.serve(errand),
                    });
                    continue;
                }
                _ => continue,
            };
            for player in &mut self.players {
                let linked = matches!(player.link, Link::Server { id, .. } if id == to);
                if linked && player.is_linked() && player.awake {
                    for _ in 0..=u8::from(player.echoing) {
                        let event = LinkEvent::Packet(packet.clone());
                        player.app.handle_link(now, event);
                    }
                }
            }
        }
    }

    /// Breaks a player's connection. Only the server notices.
    pub(crate) fn cut(&mut self, index: usize) {
        if let Link::Server { id, .. } = self.players[index].link {
            self.room.handle_disconnect(id);
        }
    }

    /// Has the headset's wearer walk on their own feet, at a run, straight to a place. Few frames
    /// are drawn on the way, since they are most of a test's time.
    pub(crate) fn walk_to(&mut self, target: Vec3) {
        let arrived = (0..200).any(|_| {
            let me = self.me();
            let way = (target - me.position()).with_y(0.0);
            let step = me.in_room(way).clamp_length_max(0.4);
            me.wearer().head.position += step;
            self.step();
            self.me().drawing = false;
            self.run(0.1);
            self.me().drawing = true;
            way.length() < 0.002
        });
        assert!(arrived, "something is in the way");
    }

    /// Walks the headset's wearer to the wall nearest them, and round the room to a place by a wall.
    pub(crate) fn walk_round_to(&mut self, target: Vec3) {
        let corner = |point: Vec3| point.signum() * Vec3::new(12.6, 0.0, 8.6);
        let (first, last) = (corner(self.me().position()), corner(target));
        for stop in [first, first.with_x(last.x), last, target] {
            self.walk_to(stop);
        }
    }
}
