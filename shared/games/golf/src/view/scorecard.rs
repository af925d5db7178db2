//! The paper scorecard.

use super::{Frame, colour_of};
use glam::{Quat, Vec3};
use parlor_scene::{Cell, Paper, PaperRow};
use parlor_space::{Place, yaw_of};

/// Metres beneath the eyes above which a hand is raised to be looked at.
const RAISED: f32 = 0.5;

fn cell(text: impl ToString) -> Cell {
    Cell {
        text: text.to_string(),
        ringed: false,
    }
}

/// The whole card where there is room, and otherwise the nine that `hole` is in. Scores under par
/// are ringed.
pub(super) fn paper(frame: &Frame<'_>, hole: u8) -> Paper {
    let (level, count) = (frame.level, frame.level.state.holes);
    let first = hole.min(count.max(1) - 1) / 9 * 9;
    let holes = if frame.sight.viewer.aspect > 1.2 {
        0..count
    } else {
        first..count.min(first + 9)
    };
    let heading = |name: &str, of: &dyn Fn(u8) -> u8, total: Cell| PaperRow {
        name: name.to_owned(),
        cells: holes
            .clone()
            .map(|hole| cell(of(hole)))
            .chain([total])
            .collect(),
        ..PaperRow::default()
    };
    let headings = [
        heading("Hole", &|hole| hole + 1, cell("All")),
        heading(
            "Par",
            &|hole| level.hole(hole).par,
            cell(level.course().par(count.into())),
        ),
    ];
    let players = frame.golfers.iter().map(|(seat, golfer)| {
        let score = |hole: u8| match golfer.scores.get(usize::from(hole)).copied() {
            None | Some(0) => Cell::default(),
            Some(strokes) => Cell {
                ringed: hole < golfer.ball.hole && strokes < level.hole(hole).par,
                ..cell(strokes)
            },
        };
        PaperRow {
            name: frame.sight.name(*seat).to_owned(),
            colour: Some(colour_of(*seat)),
            own: *seat == frame.sight.seat,
            cells: holes
                .clone()
                .map(score)
                .chain([cell(golfer.total())])
                .collect(),
        }
    });
    Paper {
        title: level.course().name.clone(),
        rows: headings.into_iter().chain(players).collect(),
        held: None,
    }
}

/// Where the card is, while a wearer has their free hand raised. It is pinched by its corner, clear
/// of the panel on their wrist, and turned to their eyes.
pub(super) fn in_hand(frame: &Frame<'_>) -> Option<(Place, Quat)> {
    let (tracking, rig) = (&frame.sight.controls.tracking, frame.sight.rig?);
    let (head, hand) = (tracking.head?, tracking.by_role()[1]?);
    let way = (hand.position - head.position).normalize_or(Vec3::NEG_Z);
    let is_read = hand.position.y > head.position.y - RAISED && way.dot(head.forward()) > 0.7;
    let turn = Quat::from_rotation_y(yaw_of(way))
        * Quat::from_rotation_x(libm::asinf(way.y.clamp(-1.0, 1.0)));
    let inward = if tracking.left_leads { -0.23 } else { 0.23 };
    let foot = hand.position + turn * Vec3::new(inward, 0.0, -0.02);
    is_read.then(|| (rig.locate(foot), rig.rotation() * turn))
}
