//! All that a game's view may look at.

use crate::{Game, Rig, Subscriptions};
use glam::{Quat, Vec3};
use parlor_protocol::snapshot::{Between, Replica};
use parlor_protocol::{Buttons, Member, Record, SeatId, Tracking, World};
use parlor_scene::{Person, Wish};
use parlor_space::Pose;
use std::collections::BTreeMap;

/// How the player looks at the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Viewpoint {
    /// With their own eyes.
    Headset,
    /// On a screen, as if with their own eyes.
    FirstPerson,
    /// On a screen, from outside.
    Overview,
}

/// The player's display.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewer {
    /// How they look at the game.
    pub viewpoint: Viewpoint,
    /// A screen's width over its height.
    pub aspect: f32,
}

/// Something that happened a little before this frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aged<T> {
    /// Seconds ago.
    pub age: f32,
    /// What happened.
    pub what: T,
}

/// One frame's knowledge. The player's own body is in the present, and everything else a little
/// in the past, between two snapshots.
pub struct Sight<'a, G: Game> {
    /// Local seconds, for animation.
    pub now: f64,
    /// The room's time that others are shown at, in ticks.
    pub moment: f64,
    /// The player's display.
    pub viewer: Viewer,
    /// The level.
    pub level: &'a G::Level,
    /// The player's seat.
    pub seat: SeatId,
    /// Their body, predicted up to now. A watcher has none.
    pub own: Option<&'a G::Body>,
    /// That body's rig, or a watcher's free camera.
    pub rig: Option<Rig>,
    /// Their head, hands and aim, as they are now.
    pub controls: &'a crate::Controls,
    /// What they have held at any time since the last frame, however briefly.
    pub buttons: Buttons,
    /// What they have asked of their [kit](parlor_scene::Kit) since the last frame, in order.
    pub wishes: &'a [Wish],
    /// What they have done since the last frame, before the room has confirmed it.
    pub deeds: &'a [Aged<G::Deed>],
    /// What the rules have announced, up to `moment`, since the last frame.
    pub events: &'a [Aged<G::Event>],
    /// Everyone in the room.
    pub members: &'a BTreeMap<SeatId, Member>,
    /// The regions that have arrived.
    pub regions: &'a Subscriptions,
    pub(super) replica: &'a Replica,
}

impl<G: Game> Sight<'_, G> {
    /// Every entity of a kind, at `moment`.
    pub fn shown<R: Record>(&self) -> impl Iterator<Item = Between<R>> {
        self.replica.between(self.moment)
    }

    /// The other players at `moment`, with their heads and hands.
    pub fn others(&self) -> Vec<(SeatId, G::Body, Tracking)> {
        let keyed = |shown: Between<Tracking>| (shown.key, shown.blended);
        let mut tracking: BTreeMap<_, _> = self.shown().map(keyed).collect();
        let bodies = self.shown::<G::Body>().map(|shown| {
            let tracked = tracking.remove(&shown.key).unwrap_or_default();
            (SeatId(shown.key as u16), shown.blended, tracked)
        });
        bodies.filter(|(seat, ..)| *seat != self.seat).collect()
    }

    /// A player as a person, for the client to give a body. A flat one's eyes are `eye_height` up.
    pub fn person(&self, seat: SeatId, rig: &Rig, tracking: &Tracking, eye_height: f32) -> Person {
        let is_away = self.members.get(&seat).is_some_and(|member| member.away);
        let from_within = seat == self.seat && self.viewer.viewpoint != Viewpoint::Overview;
        let looking = Pose::new(Vec3::Y * eye_height, Quat::from_rotation_x(tracking.pitch));
        let person = Person {
            seat: seat.0,
            floor: rig.locate(Vec3::ZERO),
            rotation: rig.rotation(),
            head: tracking.head.unwrap_or(looking),
            hands: [tracking.left, tracking.right],
            curls: tracking.head.map(|_| tracking.curls.shares()),
            from_within,
            bare_hands: from_within && self.controls.bare_hands,
            ..Person::default()
        };
        if is_away { person.faded() } else { person }
    }

    /// The newest state heard of every entity.
    pub fn newest(&self) -> &World {
        self.replica.newest()
    }

    /// What a seat's holder is called, or "Someone" once they have gone.
    pub fn name(&self, seat: SeatId) -> &str {
        let member = self.members.get(&seat);
        member.map_or("Someone", |member| member.name.as_str())
    }
}
