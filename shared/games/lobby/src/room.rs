//! The parlor's plan: its walls, furniture and doorways, and the spots at which people arrive.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use parlor_play::{Ground, Info, Solid, level};
use parlor_space::{Place, yaw_of};
use std::f32::consts::FRAC_PI_2;

/// Half the floor's x and z, in metres.
pub(crate) const HALF_FLOOR: Vec2 = Vec2::new(11.0, 9.0);
pub(crate) const HEIGHT: f32 = 5.0;
/// Metres from the middle within which nothing stands.
pub(crate) const OPEN_FLOOR: f32 = 6.4;
/// Half a doorway's width, and its height up to the arch.
pub(crate) const DOORWAY: Vec2 = Vec2::new(1.0, 2.3);
/// Metres from the wall at which someone in a doorway has gone through.
const THRESHOLD: f32 = 0.45;
/// Metres from one doorway to the next, while the wall has room for that.
const DOORWAY_SPACING: f32 = 4.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Hearth,
    Sofa,
    Armchair,
    Table,
    Bookcase,
    Bar,
    Stool,
    Plant,
    Lamp,
}

impl Kind {
    /// In its own axes, in which it faces +Z.
    pub(crate) const fn half_size(self) -> Vec3 {
        Vec3::from_array(match self {
            Self::Hearth => [1.5, 0.85, 0.45],
            Self::Sofa => [1.25, 0.45, 0.5],
            Self::Armchair => [0.55, 0.45, 0.5],
            Self::Table => [0.55, 0.26, 0.55],
            Self::Bookcase => [1.2, 1.5, 0.22],
            Self::Bar => [2.4, 0.55, 0.4],
            Self::Stool => [0.18, 0.36, 0.18],
            Self::Plant => [0.3, 0.3, 0.3],
            Self::Lamp => [0.15, 0.9, 0.15],
        })
    }
}

/// Each piece with its x and z, and the quarter turns that take +Z to the way it faces.
#[rustfmt::skip]
const FURNITURE: [(Kind, f32, f32, u8); 30] = {
    use Kind::*;
    [
        (Hearth, -10.55, 0.0, 1), (Table, -8.4, 0.0, 0), (Sofa, -8.5, -2.3, 0), (Sofa, -8.5, 2.3, 2),
        (Lamp, -10.3, -2.7, 0), (Lamp, -10.3, 2.7, 0),
        (Bar, 9.2, 0.0, 3), (Stool, 8.2, -1.6, 0), (Stool, 8.2, 0.0, 0), (Stool, 8.2, 1.6, 0),
        (Bookcase, 10.78, -1.2, 3), (Bookcase, 10.78, 1.2, 3),
        (Bookcase, -5.2, 8.78, 2), (Bookcase, 5.2, 8.78, 2), (Sofa, 0.0, 8.45, 2),
        (Table, -8.2, 6.6, 0), (Armchair, -9.8, 6.6, 1), (Armchair, -6.6, 6.6, 3), (Lamp, -10.2, 8.2, 0),
        (Table, 8.2, 6.6, 0), (Armchair, 6.6, 6.6, 1), (Armchair, 9.8, 6.6, 3), (Lamp, 10.2, 8.2, 0),
        (Armchair, 10.3, -5.6, 3),
        (Plant, -10.4, -8.4, 0), (Plant, 10.4, -8.4, 0), (Plant, -6.85, 8.4, 0), (Plant, 6.85, 8.4, 0),
        (Plant, 10.4, 3.6, 0), (Plant, 10.4, -3.6, 0),
    ]
};

fn quarter_turns(count: u8) -> Quat {
    Quat::from_rotation_y(f32::from(count) * FRAC_PI_2)
}

/// Each piece, with where it stands and how it is turned.
pub(crate) fn furniture() -> impl Iterator<Item = (Kind, Vec3, Quat)> {
    FURNITURE
        .into_iter()
        .map(|(kind, x, z, turns)| (kind, Vec3::new(x, 0.0, z), quarter_turns(turns)))
}

/// Each wall's foot, the turn that takes +Z into the room, and half its length. The first has the
/// doorways.
pub(crate) fn walls() -> [(Vec3, Quat, f32); 4] {
    [0, 1, 2, 3].map(|number: u8| {
        let (turn, along) = (quarter_turns(number), usize::from(number % 2));
        (
            turn * Vec3::NEG_Z * HALF_FLOOR[1 - along],
            turn,
            HALF_FLOOR[along],
        )
    })
}

/// The way to one game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Doorway {
    pub(crate) game: Info,
    /// The middle of its sill.
    pub(crate) foot: Vec3,
}

/// The parlor.
pub struct Room {
    pub(crate) ground: Ground,
    pub(crate) doorways: Vec<Doorway>,
}

impl Room {
    pub(crate) fn new(games: impl ExactSizeIterator<Item = Info>) -> Self {
        let count = games.len() as f32;
        let spacing = DOORWAY_SPACING.min((HALF_FLOOR.x - 1.0) * 2.0 / count);
        let doorway = |(index, game): (usize, Info)| {
            let x = (index as f32 - (count - 1.0) / 2.0) * spacing;
            Doorway {
                game,
                foot: Vec3::new(x, 0.0, -HALF_FLOOR.y),
            }
        };
        let solid = |foot: Vec3, turn: Quat, half: Vec3| Solid {
            centre: foot + Vec3::Y * half.y,
            half_size: (turn * half).abs(),
        };
        let wall = |(foot, turn, half): (Vec3, Quat, f32)| {
            solid(
                foot - turn * Vec3::Z * 0.5,
                turn,
                Vec3::new(half + 1.0, HEIGHT / 2.0, 0.5),
            )
        };
        let pieces = furniture().map(|(kind, foot, turn)| solid(foot, turn, kind.half_size()));
        Self {
            ground: Ground {
                solids: walls().map(wall).into_iter().chain(pieces).collect(),
                ..Ground::default()
            },
            doorways: games.enumerate().map(doorway).collect(),
        }
    }

    /// The game whose doorway someone at this place has stepped into.
    pub(crate) fn game_at(&self, place: Place) -> Option<&'static str> {
        let holds = |doorway: &&Doorway| {
            let way = place.minus(Place::at(doorway.foot)).xz();
            way.x.abs() < DOORWAY.x - 0.1 && way.y < THRESHOLD
        };
        Some(self.doorways.iter().find(holds)?.game.name)
    }
}

/// Spots wind out from the middle as a sunflower's seeds do, so that a party of any size stands
/// together. The first faces the doorways.
fn spots(count: u16) -> impl Iterator<Item = Vec3> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    (0..count).map(move |number| {
        let share = f32::from(number + 1) / f32::from(count);
        let way = Vec2::from_angle(FRAC_PI_2 + f32::from(number) * GOLDEN_ANGLE);
        level(way * (OPEN_FLOOR - 0.3) * share.sqrt())
    })
}

/// The innermost spot that nobody stands near, and the yaw that faces the middle from there. Each
/// of 64 has a metre of elbow room, and a larger crowd stands closer.
pub(crate) fn free_spot(taken: impl Iterator<Item = Place> + Clone) -> (Place, f32) {
    let free = |(count, elbow_room): (u16, f32)| {
        let is_clear = |spot: &Vec3| {
            taken
                .clone()
                .all(|other| other.minus(Place::at(*spot)).length() > elbow_room)
        };
        spots(count).find(is_clear)
    };
    let found = [(64, 1.0), (400, 0.35)]
        .into_iter()
        .find_map(free)
        .unwrap_or(Vec3::Z);
    (Place::at(found), yaw_of(-found))
}
