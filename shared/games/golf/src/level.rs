//! What both ends know of a stage: its options, its course, and the state of the round.

use crate::course::{Course, Hole, MOST_HOLES};
use crate::round::{Mode, State};
use glam::Vec3;
use parlor_play::{GameOption, OptionKind, Subscriptions};
use parlor_protocol::{RegionKey, Setup, World};
use parlor_space::Place;
use serde::Deserialize;

/// A host's course, after the four bytes of its stamp.
pub(crate) const COURSE_REGION: RegionKey = 0;
/// Metres from the holes that the lawn reaches, and so how far a player can walk.
pub(crate) const SHORE: f32 = 5.0;

/// What a room can be opened with.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Options {
    /// One of the host's, or nothing for the island.
    pub(crate) course: String,
    pub(crate) holes: u8,
    together: bool,
    practice: bool,
    /// Strokes after which a ball is picked up.
    pub(crate) limit: u8,
    pub(crate) bots: u8,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            course: String::new(),
            holes: HOLES[2] as u8,
            together: false,
            practice: false,
            limit: LIMIT[2] as u8,
            bots: BOTS[2] as u8,
        }
    }
}

/// The least, the most and the usual.
const HOLES: [u32; 3] = [1, MOST_HOLES as u32, MOST_HOLES as u32];
const LIMIT: [u32; 3] = [4, 20, 8];
const BOTS: [u32; 3] = [0, 7, 0];

const fn number(
    key: &'static str,
    label: &'static str,
    [least, most, default]: [u32; 3],
    step: u32,
) -> GameOption {
    let range = [least, most];
    let kind = OptionKind::Number {
        default,
        range,
        step,
    };
    GameOption { key, label, kind }
}

const fn switch(key: &'static str, label: &'static str) -> GameOption {
    let kind = OptionKind::Switch(false);
    GameOption { key, label, kind }
}

pub(crate) const OPTIONS: &[GameOption] = &[
    number("holes", "Holes", HOLES, 3),
    switch("together", "All play at once"),
    switch("practice", "Practice only"),
    number("limit", "Stroke limit", LIMIT, 1),
    number("bots", "Bots", BOTS, 1),
];

impl Options {
    pub(crate) const fn mode(&self) -> Mode {
        match (self.practice, self.together) {
            (true, _) => Mode::Practice,
            (_, true) => Mode::Together,
            _ => Mode::Turns,
        }
    }
}

fn options_fault(json: &[u8], error: serde_json::Error) -> String {
    let given: serde_json::Value = serde_json::from_slice(json).unwrap_or_default();
    let range = GameOption::range_fault(OPTIONS, |key| given[key].as_f64());
    format!("golf's options: {}", range.unwrap_or(error.to_string()))
}

/// A stage's course and round.
pub struct Level {
    pub(crate) options: Options,
    /// Unless the island is played.
    pub(crate) hosted: Option<Course>,
    /// Tells this course from any other. The island's is 0.
    pub(crate) stamp: u32,
    pub(crate) state: State,
}

impl Level {
    pub(crate) fn new(setup: &Setup) -> Result<Self, String> {
        let options = match setup.options.as_slice() {
            [] => Options::default(),
            json => serde_json::from_slice(json).map_err(|error| options_fault(json, error))?,
        };
        let numbers = [
            ("holes", options.holes, HOLES),
            ("limit", options.limit, LIMIT),
            ("bots", options.bots, BOTS),
        ];
        for (key, value, [least, most, _]) in numbers {
            if !(least..=most).contains(&value.into()) {
                return Err(format!(
                    "golf's options: {key} must be from {least} to {most}"
                ));
            }
        }
        Ok(Self {
            options,
            hosted: None,
            stamp: 0,
            state: State::default(),
        })
    }

    pub(crate) fn follow(&mut self, world: &World, regions: &Subscriptions) {
        self.state = world.get(0).unwrap_or_default();
        let sent = regions
            .get(COURSE_REGION)
            .and_then(|(_, bytes)| bytes.split_first_chunk());
        match (self.state.stamp, sent) {
            (stamp, _) if stamp == self.stamp => {}
            (0, _) => (self.hosted, self.stamp) = (None, 0),
            (stamp, Some((head, bytes))) if *head == stamp.to_le_bytes() => {
                match Course::unpack(bytes) {
                    Ok(course) => self.hosted = Some(course),
                    Err(fault) => log::error!("the host's course cannot be built here: {fault}"),
                }
                self.stamp = stamp;
            }
            _ => {}
        }
    }

    pub(crate) fn course(&self) -> &Course {
        self.hosted.as_ref().unwrap_or_else(|| Course::island())
    }

    /// Whether the round has been set up, and its course has come.
    pub(crate) fn is_ready(&self) -> bool {
        self.state.holes > 0 && self.state.stamp == self.stamp
    }

    /// The hole of this index, or else the last.
    pub(crate) fn hole(&self, index: u8) -> &Hole {
        let holes = &self.course().holes;
        &holes[usize::from(index).min(holes.len() - 1)]
    }

    /// The height to walk at: a green's where there is one, or else the lawn's.
    pub(crate) fn floor(&self, place: Place) -> f32 {
        let at = place.minus(Place::ORIGIN);
        let near = self
            .course()
            .holes
            .iter()
            .filter(|hole| hole.distance(at) == 0.0);
        let mut greens = near.filter_map(|hole| {
            let (height, facet) = hole
                .collider
                .floor_beneath(hole.local(place) + Vec3::Y * 0.7)?;
            facet
                .surface
                .is_in_bounds()
                .then_some(height + hole.site.position.y)
        });
        greens.next().unwrap_or_else(|| self.course().lawn(at))
    }

    /// A place on the lawn behind the first tee.
    pub(crate) fn forecourt(&self, right: f32, back: f32) -> Place {
        let first = self.hole(0);
        let place = first.place(Vec3::new(
            first.tee.x + right,
            0.0,
            first.bounds.maxs.z + back,
        ));
        let at = place.minus(Place::ORIGIN);
        Place::at(at.with_y(self.course().lawn(at)))
    }
}
