//! The guests, and their names.

use super::EYE_HEIGHT;
use crate::{Lobby, Programme};
use glam::Vec3;
use parlor_play::{Rig, Sight};
use parlor_protocol::{SeatId, Tracking};
use parlor_scene::{Colour, Label, Scene};

/// Metres within which names are shown. In a crowd, more would hide the people.
const NAME_RANGE: f32 = 10.0;

pub(super) fn draw(
    sight: &Sight<'_, Lobby<impl Programme>>,
    seat: SeatId,
    rig: &Rig,
    tracking: &Tracking,
    scene: &mut Scene,
) {
    let person = sight.person(seat, rig, tracking, EYE_HEIGHT);
    let near = |own: &crate::Guest| rig.origin.minus(own.rig.origin).length() < NAME_RANGE;
    let is_named = !person.from_within && sight.own.is_none_or(near);
    if let Some(member) = sight.members.get(&seat).filter(|_| is_named) {
        scene.labels.push(Label {
            place: person.eyes() + Vec3::Y * 0.38,
            text: member.name.as_str().to_owned(),
            colour: Colour::WHITE,
            lives: None,
            seat: Some(seat.0),
        });
    }
    scene.people.push(person);
}
