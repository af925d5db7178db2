//! A walled yard with a pair of portals, to walk about in, and ways to rehearse it.

use glam::{Quat, Vec2, Vec3};
use parlor_play::{
    Body, Bot, Catalogue, Controls, Entry, Gait, Game, Ground, Info, Opening, Portal, Random,
    Rehearsal, Rig, Senses, Sight, Solid, Table, View, Walk,
};
use parlor_protocol::codec::{Fields, Metres, Steps};
use parlor_protocol::{Buttons, Intent, Record, Schema, SeatId, Setup, World, record};
use parlor_scene::Scene;
use parlor_space::Place;
use std::f32::consts::FRAC_PI_2;

pub(crate) const GAIT: Gait = Gait {
    radius: 0.5,
    speed: 4.0,
    acceleration: 40.0,
};
/// Metres from the middle to each wall.
pub(crate) const HALF_SIDE: f32 = 8.0;
pub(crate) const HALF_WIDTH: f32 = 1.25;

/// Takes +Z from a wall into the yard. Wall 0 is at -Z, and wall 1 at -X.
fn facing(wall: usize) -> Quat {
    Quat::from_rotation_y(wall as f32 * FRAC_PI_2)
}

/// The yard around `origin`, with a portal on each of two walls, so far along from its middle.
pub(crate) fn ground(origin: Place, ends: [(usize, f32); 2]) -> Ground {
    let wall = |index: usize| Solid {
        centre: facing(index) * Vec3::new(0.0, 1.5, -HALF_SIDE - 0.25),
        half_size: (facing(index) * Vec3::new(HALF_SIDE + 0.5, 1.5, 0.25)).abs(),
    };
    let portal = |(wall, along): (usize, f32)| Portal {
        place: origin + facing(wall) * Vec3::new(along, 1.25, -HALF_SIDE),
        rotation: facing(wall),
        half_size: Vec2::new(HALF_WIDTH, 1.25),
    };
    let opening = |(end, exit): ((usize, f32), _)| Opening {
        portal: portal(end),
        passage: portal(end).passage_to(&portal(exit)),
        host: end.0,
    };
    Ground {
        origin,
        solids: (0..4).map(wall).collect(),
        openings: [(ends[0], ends[1]), (ends[1], ends[0])].map(opening).into(),
    }
}

record! {
    /// Someone in the yard.
    pub(crate) struct Walker = 8 {
        public rig: Rig as Fields,
        owner velocity: Vec2 as Steps<256>,
    }
}

impl Body for Walker {
    fn rig(&self) -> &Rig {
        &self.rig
    }

    fn rig_mut(&mut self) -> &mut Rig {
        &mut self.rig
    }
}

/// The yard, or with `SHED` a second game like it that takes only two. Its command is a hop of so
/// many metres along x, and the room refuses one of more than two. Its second action has the room
/// note where that player saw the first. People see only 6 m in the shed.
pub(crate) struct Yard<const SHED: bool>(Sighting);

record! {
    /// Where the first player was, to the last one who looked.
    pub(crate) struct Sighting = 9 {
        public place: Place as Metres,
    }
}

impl<const SHED: bool> Game for Yard<SHED> {
    const INFO: Info = Info {
        name: if SHED { "shed" } else { "yard" },
        title: "Yard",
        blurb: "Walk about.",
        capacity: if SHED { 2 } else { 8 },
    };
    const RECORDS: &'static [Schema] = &[Sighting::SCHEMA];

    type Level = Ground;
    type Body = Walker;
    type Deed = ();
    type Command = u8;
    type Event = ();
    type View = Unseen;
    type Bot = Wanderer;

    fn level(_: &Setup) -> Result<Ground, String> {
        Ok(ground(Place::ORIGIN, [(0, 0.0), (1, 2.0)]))
    }

    fn step(ground: &Ground, body: &mut Walker, intent: &Intent, seconds: f32) -> Option<()> {
        body.rig
            .walk(ground, GAIT, &mut body.velocity, intent, seconds);
        intent.buttons.has(Buttons::SECONDARY).then_some(())
    }

    fn horizon(_: &Ground, _: &Walker) -> f32 {
        if SHED { 6.0 } else { f32::INFINITY }
    }

    fn openings(ground: &Ground) -> &[Opening] {
        &ground.openings
    }

    fn act(&mut self, table: &mut Table<Self>, seat: SeatId, (): ()) {
        self.0.place = table.rig_before(SeatId(0), table.lag(seat)).unwrap().origin;
    }

    fn foresee(_: &Ground, body: &mut Walker, metres: &u8) {
        body.rig.origin = body.rig.origin + Vec3::X * f32::from(*metres);
    }

    fn open(_: &mut Table<Self>) -> Self {
        Self(Sighting::default())
    }

    fn enter(&mut self, _: &mut Table<Self>, _: SeatId) -> Walker {
        let mut walker = Walker::default();
        walker.rig.place(Place::ORIGIN, 0.0);
        walker
    }

    fn obey(&mut self, table: &mut Table<Self>, seat: SeatId, metres: u8) -> Result<(), String> {
        let player = table.players.get_mut(&seat).filter(|_| metres <= 2);
        Self::foresee(&table.level, &mut player.ok_or("too far")?.body, &metres);
        Ok(())
    }

    fn tick(&mut self, _: &mut Table<Self>) {}

    fn publish(&self, _: &Table<Self>, world: &mut World) {
        world.put(0, None, &self.0);
    }
}

pub(crate) struct Unseen;

impl<G: Game> View<G> for Unseen {
    fn new(_: &G::Level, _: &mut Scene) -> Self {
        Self
    }

    fn draw(&mut self, _: &Sight<'_, G>, _: &mut Scene) {}
}

pub(crate) struct Wanderer(Random, Vec2);

impl<G: Game> Bot<G> for Wanderer {
    fn new(random: Random) -> Self {
        Self(random, Vec2::X)
    }

    fn think(&mut self, _: &Senses<'_, G>) -> Intent {
        self.1 = Vec2::from_angle(self.0.between(-0.3, 0.3)).rotate(self.1);
        Intent {
            walk: self.1,
            ..Intent::default()
        }
    }
}

pub(crate) fn catalogue() -> Catalogue {
    Catalogue::new(&[Entry::of::<Yard<false>>(), Entry::of::<Yard<true>>()])
}

/// The yard, with this many people standing in its middle. Each one's seat has their number.
pub(crate) fn party(people: usize) -> Rehearsal {
    let mut rehearsal = Rehearsal::new(&catalogue(), "yard", Setup::default()).unwrap();
    for _ in 0..people {
        rehearsal.join("", false);
    }
    rehearsal.run(5);
    rehearsal
}

/// Has a client walk this way from now on.
pub(crate) fn walk(rehearsal: &mut Rehearsal, client: usize, walk: Walk) {
    rehearsal.seat(client).hold(Controls {
        walk,
        ..Controls::default()
    });
}

/// Where a client draws itself.
pub(crate) fn shown(rehearsal: &mut Rehearsal, client: usize) -> Vec3 {
    let rig = rehearsal.seat(client).rig().unwrap();
    rig.origin.minus(Place::ORIGIN)
}

/// Where the room last told a client that a seat's body is.
pub(crate) fn heard(rehearsal: &mut Rehearsal, client: usize, seat: u16) -> Vec3 {
    let rigs = rehearsal.seat(client).rigs();
    let (_, rig) = rigs.iter().find(|(id, _)| id.0 == seat).unwrap();
    rig.origin.minus(Place::ORIGIN)
}
