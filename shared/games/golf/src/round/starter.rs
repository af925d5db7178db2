//! Sets a round up: fetches its course, and lets players change its format by the first tee.

use super::{Format, Mode, State};
use crate::Golf;
use crate::course::{Course, MOST_HOLES};
use crate::level::{COURSE_REGION, Level};
use glam::Vec3Swizzles;
use parlor_play::{Table, Ticket, fingerprint};
use parlor_protocol::{TICK_RATE, decode};
use parlor_space::Place;

/// Metres from a sign's middle within which a player stands on it.
pub(crate) const SIGN_RADIUS: f32 = 0.45;
/// Ticks that they stand there for it to change, so that walking across does nothing.
const DWELL: u32 = TICK_RATE;

/// A plate on the lawn that changes one thing about the round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Holes,
    Mode,
    Course,
}

impl Sign {
    /// Those that work now, with their places.
    pub(crate) fn all(level: &Level) -> impl Iterator<Item = (Self, Place)> {
        let signs = [
            (
                Self::Holes,
                -1.8,
                level.course().holes.len() > MOST_HOLES / 2,
            ),
            (Self::Mode, 0.0, true),
            (Self::Course, 1.8, level.state.choice),
        ];
        let shown = signs
            .into_iter()
            .filter(|sign| sign.2 && level.state.fresh && level.is_ready());
        shown.map(|(sign, right, _)| (sign, level.forecourt(right, 2.6)))
    }
}

pub(super) struct Starter {
    pub(super) format: Format,
    /// The host's courses, and the request for them.
    names: (Vec<String>, Option<Ticket>),
    /// The course that the level has.
    held: String,
    fetching: Option<(Ticket, String)>,
    /// Ticks for which each sign has been stood on.
    dwelt: [u32; 3],
}

impl Starter {
    pub(super) fn open(table: &mut Table<Golf>) -> Self {
        let options = &table.level.options;
        Self {
            format: Format {
                course: options.course.to_lowercase(),
                holes: options.holes,
                mode: options.mode(),
            },
            names: (Vec::new(), Some(table.fetch_names())),
            held: String::new(),
            fetching: None,
            dwelt: [0; 3],
        }
    }

    /// Closes the course, to open it again in this format.
    pub(super) fn adopt(&mut self, table: &mut Table<Golf>, format: Format) {
        (self.format, table.level.state.holes) = (format, 0);
    }

    pub(super) fn awaits(&self, ticket: Ticket) -> bool {
        self.names.1 == Some(ticket) || self.fetching.as_ref().is_some_and(|(t, _)| *t == ticket)
    }

    pub(super) fn answer(&mut self, table: &mut Table<Golf>, ticket: Ticket, bytes: Vec<u8>) {
        if self.names.1 == Some(ticket) {
            self.names = (decode(&bytes).unwrap_or_default(), None);
        } else if let Some((_, name)) = self.fetching.take_if(|(asked, _)| *asked == ticket) {
            let stamp = fingerprint(&bytes).max(1);
            let sent = [&stamp.to_le_bytes(), &bytes[..]].concat();
            let built = Course::unpack(&bytes).and_then(|course| {
                let put = table.regions.put(COURSE_REGION, sent);
                put.map(|()| course).map_err(|fault| fault.to_string())
            });
            match built {
                Ok(course) => {
                    (table.level.hosted, table.level.stamp) = (Some(course), stamp);
                    self.held = name;
                }
                Err(_) => {
                    log::warn!(
                        "the golf course {name:?} is gone or faulty, so the island is played"
                    );
                    self.format.course.clear();
                }
            }
        }
    }

    /// Opens the course if all that it needs has come, and says whether it did.
    pub(super) fn set_up(&mut self, table: &mut Table<Golf>) -> bool {
        let wanted = &self.format.course;
        if self.fetching.is_none() && *wanted != self.held {
            match wanted.is_empty() {
                true => (table.level.hosted, table.level.stamp, self.held) = Default::default(),
                false => self.fetching = Some((table.fetch(wanted), wanted.clone())),
            }
        }
        if self.fetching.is_some() || self.names.1.is_some() {
            return false;
        }
        let level = &mut table.level;
        level.state = State {
            stamp: level.stamp,
            holes: self.format.holes.clamp(1, level.course().holes.len() as u8),
            mode: self.format.mode as u8,
            choice: !self.names.0.is_empty(),
            ..State::default()
        };
        true
    }

    /// Says whether a sign has changed the format.
    pub(super) fn watch_signs(&mut self, table: &mut Table<Golf>) -> bool {
        let mut chosen = None;
        for (sign, place) in Sign::all(&table.level) {
            let mut ways = table
                .players
                .values()
                .map(|player| player.body.rig.origin.minus(place));
            let dwelt = &mut self.dwelt[sign as usize];
            *dwelt = dwelt.saturating_add(1)
                * u32::from(ways.any(|way| way.xz().length() < SIGN_RADIUS));
            chosen = chosen.or((*dwelt == DWELL).then_some(sign));
        }
        let (mut format, most) = (self.format.clone(), MOST_HOLES as u8);
        match chosen {
            None => return false,
            Some(Sign::Holes) => format.holes = if format.holes == most { most / 2 } else { most },
            Some(Sign::Mode) => {
                format.mode = Mode::ALL[(format.mode as usize + 1) % Mode::ALL.len()]
            }
            Some(Sign::Course) => {
                let next = self.names.0.iter().find(|name| **name > format.course);
                format.course = next.cloned().unwrap_or_default();
            }
        }
        self.adopt(table, format);
        true
    }
}
