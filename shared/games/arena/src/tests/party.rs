//! The arena in a real room, as its clients see it.

use crate::Arena;
use crate::fighter::Fighter;
use crate::level::Level;
use crate::round::Round;
use glam::{Quat, Vec3};
use parlor_play::{Catalogue, Controls, Entry, Game, Rehearsal, Viewer, Viewpoint};
use parlor_protocol::{Buttons, Setup};
use parlor_scene::Scene;
use parlor_space::Pose;

pub(super) fn open(seed: u64, options: &str) -> Result<Rehearsal, String> {
    let options = options.into();
    let catalogue = Catalogue::new(&[Entry::of::<Arena>()]);
    Rehearsal::new(&catalogue, "arena", Setup { seed, options })
}

/// A room with these options, a moment after this many people have joined it.
pub(super) fn party(seed: u64, options: &str, people: usize) -> Rehearsal {
    let mut rehearsal = open(seed, options).unwrap();
    for _ in 0..people {
        rehearsal.join("", false);
    }
    rehearsal.run(5);
    rehearsal
}

pub(super) fn level(seed: u64) -> Level {
    let options = Vec::new();
    Arena::level(&Setup { seed, options }).unwrap()
}

/// Every fighter that the first client has heard of, by seat.
pub(super) fn fighters(rehearsal: &mut Rehearsal) -> Vec<(u32, Fighter)> {
    rehearsal.seat(0).world().unwrap().all().collect()
}

pub(super) fn round(rehearsal: &mut Rehearsal) -> Round {
    rehearsal.seat(0).world().unwrap().get(0).unwrap()
}

/// Draws a client's next frame into the scene that it has used so far.
pub(super) fn draw(rehearsal: &mut Rehearsal, client: usize, scene: &mut Scene) {
    let viewer = Viewer {
        viewpoint: Viewpoint::FirstPerson,
        aspect: 1.0,
    };
    scene.begin_frame();
    assert!(rehearsal.seat(client).draw(viewer, scene));
}

/// Standing still and aiming straight ahead from the chest.
pub(super) fn aiming(firing: bool) -> Controls {
    Controls {
        buttons: Buttons::PRIMARY.when(firing),
        aim: Pose::new(Vec3::Y * 1.2, Quat::IDENTITY),
        ..Controls::default()
    }
}
