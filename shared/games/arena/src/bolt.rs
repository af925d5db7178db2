//! Laser bolts: where they start, how they fly, and what they do when they land.

use crate::Arena;
use crate::fighter::{Fighter, GAIT, GRACE_TICKS, HEIGHT};
use crate::round::{Event, OUT_TICKS};
use glam::{Vec2, Vec3, Vec3Swizzles};
use parlor_play::{Ground, Table, Trace, level};
use parlor_protocol::codec::{Maybe, Metres, Steps, Whole};
use parlor_protocol::{SeatId, Shot, TICK_RATE, TICK_SECONDS, Tick, World, record};
use parlor_space::Place;

/// Metres a second.
pub(crate) const SPEED: f32 = 22.0;
/// Ticks before a bolt that hits nothing is gone: twice across the room.
pub(crate) const LIFE_TICKS: u32 = 3 * TICK_RATE;
/// Ticks that a spark is published for, which is as long as its longest animation.
pub(crate) const SPARK_TICKS: u32 = TICK_RATE;
/// A bolt hits the upright cylinder around a cone and its pom-pom or head. The cone itself is so
/// thin at eye level that a fair-looking shot would miss.
const TARGET_HEIGHT: f32 = HEIGHT + 0.3;

record! {
    /// A bolt in flight.
    pub(crate) struct Bolt = 9 {
        public place: Place as Metres,
        public direction: Vec3 as Steps<4096>,
        public shooter: SeatId as Whole,
        /// Once it has been through a portal, it can hit its shooter.
        public portalled: bool as Whole,
    }
}

record! {
    /// Where a bolt landed, for every client to draw the same burst.
    pub(crate) struct Spark = 10 {
        public place: Place as Metres,
        public normal: Vec3 as Steps<64>,
        public shooter: SeatId as Whole,
        public victim: Option<SeatId> as Maybe<Whole>,
        public knockout: bool as Whole,
        public born: Tick as Whole,
    }
}

/// What a bolt landed on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Landing {
    pub(crate) normal: Vec3,
    pub(crate) victim: Option<SeatId>,
}

/// A seat, and the floor beneath its body.
pub(crate) type Target = (SeatId, Place);

impl Bolt {
    /// Sweeps the bolt along, through portals, until it lands or has gone `metres`.
    pub(crate) fn fly(
        &mut self,
        ground: &Ground,
        metres: f32,
        targets: &[Target],
    ) -> Option<Landing> {
        let mut left = metres;
        // Portals are metres apart, so this many crossings is more than any flight has.
        for _ in 0..16 {
            let way = self.direction * left;
            let trace = ground.trace(self.place, way);
            let free = match trace {
                Trace::Clear => 1.0,
                Trace::Solid { share, .. } | Trace::Portal { share, .. } => share,
            };
            if let Some((share, seat)) = self.first_hit(way, targets).filter(|hit| hit.0 <= free) {
                self.place = self.place + way * share;
                let (normal, victim) = (-self.direction, Some(seat));
                return Some(Landing { normal, victim });
            }
            self.place = self.place + way * free;
            match trace {
                Trace::Clear => break,
                Trace::Solid { normal, .. } => {
                    return Some(Landing {
                        normal,
                        victim: None,
                    });
                }
                Trace::Portal { passage, .. } => {
                    self.place = passage.carry(self.place);
                    self.direction = passage.turn * self.direction;
                    self.portalled = true;
                    left *= 1.0 - free;
                }
            }
        }
        None
    }

    fn first_hit(&self, way: Vec3, targets: &[Target]) -> Option<(f32, SeatId)> {
        let hit = |(seat, foot): &Target| {
            let (enter, _) = cylinder_span(self.place.seen_from(*foot)?, way)?;
            (self.portalled || *seat != self.shooter).then_some((enter, *seat))
        };
        targets
            .iter()
            .filter_map(hit)
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// The shares of `way` between which a ray from `start` is inside a fighter at the origin.
fn cylinder_span(start: Vec3, way: Vec3) -> Option<(f32, f32)> {
    let everywhere = Vec2::new(0.0, 1.0);
    let (square, along) = (way.xz().length_squared(), way.xz().dot(start.xz()));
    let outside = start.xz().length_squared() - GAIT.radius * GAIT.radius;
    let around = if square > 1e-12 {
        let discriminant = along * along - square * outside;
        let root = (discriminant >= 0.0).then(|| discriminant.sqrt())?;
        Vec2::new(-along - root, -along + root) / square
    } else {
        (outside <= 0.0).then_some(everywhere)?
    };
    let upright = if way.y.abs() > 1e-6 {
        (Vec2::new(0.0, TARGET_HEIGHT) - start.y) / way.y
    } else {
        (0.0..=TARGET_HEIGHT)
            .contains(&start.y)
            .then_some(everywhere)?
    };
    let enter = around.x.max(upright.min_element()).max(0.0);
    let exit = around.y.min(upright.max_element()).min(1.0);
    (enter <= exit).then_some((enter, exit))
}

/// A shot that the rules allow.
#[derive(Clone, Debug)]
pub struct Fired {
    /// Its `shooter` is filled in by whoever knows the seat.
    pub(crate) bolt: Bolt,
    /// How far through the tick it left.
    moment: f32,
}

impl Fired {
    /// The bolt that a shot makes, just outside the shooter. A hand in or beyond a wall makes none.
    pub(crate) fn from(ground: &Ground, fighter: &Fighter, shot: Shot) -> Option<Self> {
        let rig = &fighter.rig;
        let drift = level(fighter.velocity) * shot.moment * TICK_SECONDS;
        let hand = (rig.locate(shot.pose.position) + drift).minus(rig.origin);
        let shoulder = Vec3::Y * hand.y.clamp(0.1, HEIGHT);
        let mut direction = rig.rotation() * shot.pose.forward();
        let inside = cylinder_span(hand - drift, direction).map_or(0.0, |(_, exit)| exit);

        let arm = hand - shoulder;
        let (place, portalled) = match ground.trace(rig.origin + shoulder, arm) {
            Trace::Clear => (rig.origin + hand, false),
            Trace::Solid { .. } => return None,
            Trace::Portal { passage, .. } => {
                direction = passage.turn * direction;
                (passage.carry(rig.origin + hand), true)
            }
        };
        let mut bolt = Bolt {
            place,
            direction,
            portalled,
            ..Bolt::default()
        };
        // Against a wall it stays at the hand, and its first flight lands it there.
        let mut outside = bolt.clone();
        if outside.fly(ground, inside + 0.05, &[]).is_none() {
            bolt = outside;
        }
        let moment = shot.moment;
        Some(Self { bolt, moment })
    }
}

#[derive(Debug)]
struct Flying {
    key: u32,
    bolt: Bolt,
    /// Ticks flown. It starts below 0 by the part of its first tick that came before the shot.
    age: f32,
    /// Its shooter sees it among targets that are this many ticks behind, and so it meets those.
    lag: f32,
}

/// Every bolt and spark in the arena.
#[derive(Debug, Default)]
pub(crate) struct Bolts {
    flying: Vec<Flying>,
    sparks: Vec<(u32, Spark)>,
    launched: u32,
}

impl Bolts {
    pub(crate) fn launch(&mut self, shooter: SeatId, fired: Fired, lag: f32) {
        self.launched = self.launched.wrapping_add(1);
        self.flying.push(Flying {
            key: self.launched,
            bolt: Bolt {
                shooter,
                ..fired.bolt
            },
            age: -fired.moment,
            lag,
        });
    }

    /// Drops a leaver's bolts, which would otherwise pass to whoever gets the seat next.
    pub(crate) fn forget(&mut self, seat: SeatId) {
        self.flying.retain(|flying| flying.bolt.shooter != seat);
    }

    /// Flies every bolt for a tick. `harmless` bolts pass through everyone.
    pub(crate) fn advance(&mut self, table: &mut Table<Arena>, harmless: bool) {
        let now = table.tick;
        self.sparks
            .retain(|(_, spark)| now.since(spark.born) < SPARK_TICKS);
        let open = table.players.iter().filter(|_| !harmless);
        let mut seats: Vec<_> = open
            .filter(|(_, player)| !player.away && player.body.can_be_hit())
            .map(|(seat, _)| *seat)
            .collect();
        self.flying.retain_mut(
            |Flying {
                 key,
                 bolt,
                 age,
                 lag,
             }| {
                let seen = |seat: &SeatId| {
                    let lag = if *seat == bolt.shooter { 0.0 } else { *lag };
                    Some((*seat, table.rig_before(*seat, lag)?.origin))
                };
                let targets: Vec<_> = seats.iter().filter_map(seen).collect();
                let metres = SPEED * TICK_SECONDS * (1.0 + age.min(0.0));
                *age += 1.0;
                let Some(Landing { normal, victim }) =
                    bolt.fly(&table.level.ground, metres, &targets)
                else {
                    return *age < LIFE_TICKS as f32;
                };
                seats.retain(|seat| Some(*seat) != victim);
                let spark = Spark {
                    place: bolt.place,
                    normal,
                    shooter: bolt.shooter,
                    victim,
                    knockout: victim.is_some_and(|victim| wound(table, victim, bolt.shooter)),
                    born: now,
                };
                self.sparks.push((*key, spark));
                false
            },
        );
    }

    pub(crate) fn publish(&self, world: &mut World) {
        for flying in &self.flying {
            world.put(flying.key, None, &flying.bolt);
        }
        for (key, spark) in &self.sparks {
            world.put(*key, None, spark);
        }
    }
}

/// Takes a heart, and says whether it was the last.
fn wound(table: &mut Table<Arena>, victim: SeatId, shooter: SeatId) -> bool {
    table.announce(&Event::Hit { victim, shooter });
    let returns = table.tick.after(OUT_TICKS);
    table.players.get_mut(&victim).is_some_and(|player| {
        let fighter = &mut player.body;
        fighter.hearts -= 1;
        fighter.grace = GRACE_TICKS;
        fighter.returns = (fighter.hearts == 0).then_some(returns);
        fighter.hearts == 0
    })
}
