//! What is heard among the blobs, from what has changed since the last frame.

use super::{Frame, cues, music};
use crate::blob::{Blob, LEAST_MASS};
use crate::crumbs::Crumb;
use crate::level::place;
use crate::meals::Eaten;
use glam::Vec2;
use parlor_protocol::{SeatId, TICK_SECONDS};
use parlor_scene::{Cue, Scene, Sound};
use std::collections::{BTreeMap, BTreeSet};

/// Pellets that are eaten in quick succession go up and down a pentatonic scale.
const RUN: [f32; 10] = [
    1.0, 1.122, 1.26, 1.498, 1.682, 2.0, 1.682, 1.498, 1.26, 1.122,
];
/// Seconds without a pellet after which the run starts again.
const RUN_SECONDS: f64 = 1.2;
/// The least seconds between two nibbles. A large blob would otherwise buzz.
const NIBBLE_GAP: f64 = 0.07;
/// The last seconds of a round, which are counted aloud.
const COUNTED_SECONDS: u32 = 5;

/// A blob as it was shown.
#[derive(Clone, Copy)]
struct Shape {
    centre: Vec2,
    mass: u32,
    cells: usize,
}

impl Shape {
    fn of(blob: &Blob) -> Self {
        Self {
            centre: blob.centre(),
            mass: blob.mass(),
            cells: blob.living().count(),
        }
    }

    /// The heavier, the deeper.
    fn sound(self, cue: Cue) -> Sound {
        let pitch = libm::powf(100.0 / self.mass.max(LEAST_MASS) as f32, 0.15);
        cue.at(place(self.centre)).pitched(pitch.max(0.6))
    }
}

/// What a frame showed.
struct Shown {
    shapes: BTreeMap<SeatId, Shape>,
    crumbs: BTreeSet<u32>,
    round: u32,
    over: bool,
    seconds_left: u32,
}

#[derive(Default)]
pub(super) struct Sounds {
    last: Option<Shown>,
    /// When the viewer, and when anyone else, was last heard to nibble.
    nibbled: [f64; 2],
    run: usize,
}

impl Sounds {
    /// `nibbles` are the pellets that were seen to be eaten in this frame, and by whom.
    pub(super) fn play(
        &mut self,
        frame: &Frame<'_>,
        nibbles: &[(SeatId, Vec2)],
        scene: &mut Scene,
    ) {
        scene.soundscape = Some(&music::POND);
        let (sight, round, sounds) = (frame.sight, &frame.round, &mut scene.sounds);
        let shapes = frame
            .blobs
            .iter()
            .map(|(seat, blob)| (*seat, Shape::of(blob)));
        let ticks_left = (f64::from(round.ends.0) - sight.moment) as f32;
        let shown = Shown {
            shapes: shapes.collect(),
            crumbs: sight.shown::<Crumb>().map(|crumb| crumb.key).collect(),
            round: round.number,
            over: round.over,
            seconds_left: (ticks_left * TICK_SECONDS).round() as u32,
        };
        nibbles
            .iter()
            .for_each(|nibble| sounds.extend(self.nibble(frame, *nibble)));
        for deed in sight
            .deeds
            .iter()
            .filter(|deed| deed.age < Sound::STALE_SECONDS)
        {
            let deed = &deed.what;
            let own = shown.shapes.get(&sight.seat).filter(|_| deed.split);
            sounds.extend(own.map(|own| own.sound(cues::SPLIT.captioned(""))));
            sounds.extend(
                deed.burst
                    .map(|_| cues::BURST.captioned("You burst on a burr").here()),
            );
            sounds.extend(
                deed.throws
                    .first()
                    .map(|throw| cues::EJECT.at(place(throw.from))),
            );
        }
        if let Some(last) = &self.last {
            round_news(frame, last, &shown, sounds);
            meals(frame, last, sounds);
            // A new round makes every blob anew, and has a sound of its own.
            if last.round == shown.round {
                changes(frame, last, &shown, sounds);
            }
        }
        self.last = Some(shown);
    }

    fn nibble(&mut self, frame: &Frame<'_>, (seat, at): (SeatId, Vec2)) -> Option<Sound> {
        let (now, own) = (frame.sight.now, seat == frame.sight.seat);
        let last = &mut self.nibbled[usize::from(!own)];
        let gap =
            Some(now - *last).filter(|gap| *gap >= NIBBLE_GAP * if own { 1.0 } else { 3.0 })?;
        *last = now;
        let sound = cues::NIBBLE.at(place(at));
        if !own {
            return Some(
                sound
                    .scaled(0.4)
                    .pitched(RUN[usize::from(seat.0) % 5] / 2.0),
            );
        }
        self.run = if gap < RUN_SECONDS { self.run + 1 } else { 0 };
        Some(sound.pitched(RUN[self.run % RUN.len()]))
    }
}

fn round_news(frame: &Frame<'_>, last: &Shown, shown: &Shown, sounds: &mut Vec<Sound>) {
    let counted = (1..=COUNTED_SECONDS).contains(&shown.seconds_left);
    if shown.round != last.round {
        sounds.push(cues::ROUND_BEGINS.here());
    } else if shown.over && !last.over {
        sounds.push(cues::BELL.here());
        sounds.extend((frame.round.winner == Some(frame.sight.seat)).then_some(cues::WON.here()));
    } else if counted && !shown.over && shown.seconds_left < last.seconds_left {
        sounds.push(cues::COUNT.here());
    }
}

fn meals(frame: &Frame<'_>, last: &Shown, sounds: &mut Vec<Sound>) {
    let sight = frame.sight;
    for event in sight
        .events
        .iter()
        .filter(|event| event.age < Sound::STALE_SECONDS)
    {
        let Eaten { victim, eater } = event.what;
        sounds.extend(match sight.seat {
            own if own == victim => Some(cues::EATEN.here()),
            own if own == eater => Some(cues::ATE.here()),
            _ => last.shapes.get(&eater).map(|shape| {
                let far_off = cues::EATEN.captioned("A blob is eaten");
                far_off.at(place(shape.centre)).scaled(0.6)
            }),
        });
    }
}

fn changes(frame: &Frame<'_>, last: &Shown, shown: &Shown, sounds: &mut Vec<Sound>) {
    let sight = frame.sight;
    for (seat, shape) in shown.shapes.iter().filter(|(_, shape)| shape.mass > 0) {
        let (own, Some(was)) = (*seat == sight.seat, last.shapes.get(seat)) else {
            continue;
        };
        let cue = match shape.cells as i32 - was.cells as i32 {
            _ if was.mass == 0 && own => cues::BORN.captioned("You are back in"),
            _ if was.mass == 0 => cues::BORN,
            // The viewer's own splits are heard as deeds. A split at most doubles the cells.
            1.. if own => continue,
            more @ 1.. if more as usize > was.cells => cues::BURST,
            1.. => cues::SPLIT,
            ..=-1 if shape.mass + LEAST_MASS / 2 > was.mass => cues::MERGE,
            ..=-1 if own => cues::BITTEN,
            _ if shape.mass >= was.mass + LEAST_MASS / 2 => cues::GULP,
            _ => continue,
        };
        sounds.push(shape.sound(cue));
    }
    // A blob in pieces throws a crumb from each, and old crumbs come into view.
    let mut throwers = BTreeSet::from([sight.seat]);
    for shown in sight
        .shown::<Crumb>()
        .filter(|shown| !last.crumbs.contains(&shown.key))
    {
        let crumb = shown.earlier;
        let age = (sight.moment - f64::from(crumb.thrown.0)) as f32 * TICK_SECONDS;
        if age < Sound::STALE_SECONDS && throwers.insert(crumb.seat) {
            sounds.push(cues::EJECT.at(place(crumb.throw.from)).scaled(0.7));
        }
    }
}
