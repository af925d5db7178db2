//! The rules on a bare table, where a test can stand fighters and portals wherever it likes.

use crate::Arena;
use crate::bolt::{Bolt, Spark};
use crate::fighter::Fighter;
use crate::portals::{End, Pair};
use glam::{Quat, Vec2, Vec3};
use parlor_play::{Game, Player, Random, Solid, Table};
use parlor_protocol::{Buttons, Intent, Record, SeatId, Setup, Shot, TICK_SECONDS, Tick, World};
use parlor_space::{Place, Pose};
use std::collections::BTreeMap;

/// The yaws that face +X and -X.
pub(super) const EAST: f32 = -std::f32::consts::FRAC_PI_2;
pub(super) const WEST: f32 = std::f32::consts::FRAC_PI_2;

pub(super) struct Bout {
    pub(super) arena: Arena,
    pub(super) table: Table<Arena>,
    /// What each seat does in every tick, at the yaw that it has. The others stand still.
    pub(super) intents: BTreeMap<u16, Intent>,
}

impl Bout {
    /// The arena of this seed, with this many players in it.
    pub(super) fn new(seed: u64, players: u16) -> Self {
        let options = Vec::new();
        let level = Arena::level(&Setup { seed, options }).unwrap();
        let mut table = Table::new(Tick(0), level, Random::new(!seed));
        let mut bout = Self {
            arena: Arena::open(&mut table),
            table,
            intents: BTreeMap::new(),
        };
        (0..players).for_each(|seat| bout.enter(seat));
        bout
    }

    /// An arena with no obstacles, whose portals stay out of the way in its -Z half. The players
    /// stand along z = 0 at these x, facing east, and their grace is over.
    pub(super) fn lined_up(places: &[f32]) -> Self {
        let mut bout = Self::new(0, places.len() as u16);
        bout.table.level.ground.solids.truncate(5);
        bout.fix_portals([(0, -8.0), (1, 7.0)]);
        bout.run(70);
        for (seat, x) in (0..).zip(places) {
            bout.stand(seat, Vec2::X * *x, EAST);
        }
        bout
    }

    /// Puts the first pair on these walls, so far along, and the second in the way of nothing.
    pub(super) fn fix_portals(&mut self, ends: [(u8, f32); 2]) {
        let pair = |ends: [(u8, f32); 2]| {
            let [first, second] = ends.map(|(wall, along)| End { wall, along });
            Pair {
                first,
                second,
                opened: Tick(0),
                moves: Tick(u32::MAX),
            }
        };
        let pairs = [ends, [(0, 11.0), (3, -7.0)]].map(pair);
        self.table.level.set_pairs(pairs.into());
    }

    /// Stands a slab across z = 0, as thin as a pane.
    pub(super) fn build_slab(&mut self, x: f32) {
        self.table.level.ground.solids.push(Solid {
            centre: Vec3::new(x, 1.0, 0.0),
            half_size: Vec3::new(0.02, 1.0, 2.0),
        });
    }

    pub(super) fn enter(&mut self, seat: u16) {
        let body = self.arena.enter(&mut self.table, SeatId(seat));
        let player = Player::new(body);
        self.table.players.insert(SeatId(seat), player);
    }

    pub(super) fn leave(&mut self, seat: u16) {
        let player = self.table.players.remove(&SeatId(seat)).unwrap();
        self.arena.leave(&mut self.table, SeatId(seat), player.body);
    }

    pub(super) fn player(&mut self, seat: u16) -> &mut Player<Fighter> {
        self.table.players.get_mut(&SeatId(seat)).unwrap()
    }

    pub(super) fn fighter(&self, seat: u16) -> &Fighter {
        &self.table.players[&SeatId(seat)].body
    }

    pub(super) fn position(&self, seat: u16) -> Vec3 {
        self.fighter(seat).rig.origin.minus(Place::ORIGIN)
    }

    pub(super) fn stand(&mut self, seat: u16, at: Vec2, yaw: f32) {
        let place = Place::at(parlor_play::level(at));
        self.player(seat).body.rig.place(place, yaw);
    }

    /// Holds a seat's trigger, with its hand here in the rig's axes and pointing straight ahead.
    pub(super) fn hold_trigger(&mut self, seat: u16, hand: Vec3) {
        self.intents
            .insert(seat, firing(Pose::new(hand, Quat::IDENTITY)));
    }

    /// Plays one tick in which a seat fires from its chest.
    pub(super) fn fire(&mut self, seat: u16) {
        self.hold_trigger(seat, Vec3::Y);
        self.run(1);
        self.intents.remove(&seat);
    }

    /// Stands the two in line, and plays until a shot has taken the victim's last heart.
    pub(super) fn knock_out(&mut self, shooter: u16, victim: u16) {
        self.stand(shooter, Vec2::new(0.0, 5.0), EAST);
        self.stand(victim, Vec2::new(1.5, 5.0), EAST);
        self.player(shooter).body.reload = 0;
        let body = &mut self.player(victim).body;
        (body.hearts, body.grace) = (1, 0);
        self.fire(shooter);
        assert_eq!(self.fighter(victim).hearts, 0);
    }

    pub(super) fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.table.tick = self.table.tick.after(1);
            for seat in Vec::from_iter(self.table.players.keys().copied()) {
                let body = &mut self.table.players.get_mut(&seat).unwrap().body;
                let intent = Intent {
                    yaw: body.rig.yaw,
                    ..self.intents.get(&seat.0).cloned().unwrap_or_default()
                };
                if let Some(fired) = Arena::step(&self.table.level, body, &intent, TICK_SECONDS) {
                    self.arena.act(&mut self.table, seat, fired);
                }
            }
            self.arena.tick(&mut self.table);
            self.table.remember();
            for player in self.table.players.values_mut() {
                player.body = player.body.snapped();
            }
        }
    }

    /// Plays until `done` holds, and returns how many ticks that took.
    pub(super) fn ticks_until(&mut self, done: impl Fn(&Self) -> bool) -> u32 {
        let played = (1..=1000).find(|_| {
            self.run(1);
            done(self)
        });
        played.expect("it never happened")
    }

    fn published<R: Record>(&self) -> Vec<R> {
        let mut world = World::default();
        self.arena.publish(&self.table, &mut world);
        world.all().map(|(_, record)| record).collect()
    }

    pub(super) fn bolts(&self) -> Vec<Bolt> {
        self.published()
    }

    pub(super) fn sparks(&self) -> Vec<Spark> {
        self.published()
    }
}

/// An intent that fires from this pose.
pub(super) fn firing(pose: Pose) -> Intent {
    Intent {
        buttons: Buttons::PRIMARY,
        shot: Some(Shot { pose, moment: 0.0 }),
        ..Intent::default()
    }
}

pub(super) fn walking(walk: Vec2) -> Intent {
    Intent {
        walk,
        ..Intent::default()
    }
}
