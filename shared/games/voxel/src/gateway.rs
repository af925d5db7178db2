//! Gates between the surface and the underworld: a frame in each, one above the other.

use crate::grid::corner;
use crate::level::Level;
use glam::{IVec3, Quat, Vec2, Vec3};
use parlor_play::{Opening, Portal};
use parlor_protocol::codec::Whole;
use parlor_protocol::record;
use parlor_voxels::Block;

pub(crate) const HALF_SIZE: Vec2 = Vec2::new(1.0, 1.5);
/// Each is four openings, which every snapshot looks through.
pub(crate) const MOST: usize = 16;
/// Metres from the middle of a frame to the pane that is seen from each side.
const STAND_OFF: f32 = 1.0 / 32.0;

/// The room within a frame: two blocks wide and three high.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Doorway {
    /// Its least block.
    pub(crate) at: IVec3,
    /// X or Z.
    pub(crate) along: IVec3,
}

impl Doorway {
    pub(crate) fn inside(self) -> impl Iterator<Item = IVec3> {
        (0..6).map(move |cell| self.at + self.along * (cell % 2) + IVec3::Y * (cell / 2))
    }

    /// It needs no corners.
    pub(crate) fn frame(self) -> impl Iterator<Item = IVec3> {
        let posts = (0..3).flat_map(|up| [(-1, up), (2, up)]);
        let beams = (0..2).flat_map(|across| [(across, -1), (across, 3)]);
        (posts.chain(beams)).map(move |(across, up)| self.at + self.along * across + IVec3::Y * up)
    }

    pub(crate) fn stands(self, level: &Level) -> bool {
        let is_stone = |at| matches!(level.block(at), Block::OBSIDIAN | Block::RIFT_STONE);
        self.frame().all(is_stone) && self.inside().all(|at| !level.block(at).is_solid())
    }

    /// The one that stands around a block.
    pub(crate) fn around(level: &Level, cell: IVec3) -> Option<Self> {
        let all = [IVec3::X, IVec3::Z].into_iter().flat_map(|along| {
            let offsets = Self {
                at: IVec3::ZERO,
                along,
            }
            .inside();
            offsets.map(move |offset| Self {
                at: cell - offset,
                along,
            })
        });
        all.into_iter().find(|doorway| doorway.stands(level))
    }

    /// The pane that is seen from the side of 1, or of -1.
    fn portal(self, side: f32) -> Portal {
        let along = self.along.as_vec3();
        let normal = (Vec3::X + Vec3::Z - along) * side;
        let middle = along * 0.5 + Vec3::new(0.5, HALF_SIZE.y, 0.5);
        Portal {
            place: corner(self.at) + (middle + normal * STAND_OFF),
            rotation: Quat::from_rotation_y(libm::atan2f(normal.x, normal.z)),
            half_size: HALF_SIZE,
        }
    }
}

record! {
    /// One gate.
    #[derive(Copy, serde::Serialize, serde::Deserialize)]
    pub(crate) struct Gateway = 16 {
        public x: i32 as Whole,
        public z: i32 as Whole,
        /// The heights of its two doorways.
        public upper: i32 as Whole,
        public lower: i32 as Whole,
        public along_x: bool as Whole,
    }
}

impl Gateway {
    pub(crate) fn between(one: Doorway, height: i32) -> Self {
        Self {
            x: one.at.x,
            z: one.at.z,
            upper: height.max(one.at.y),
            lower: height.min(one.at.y),
            along_x: one.along == IVec3::X,
        }
    }

    pub(crate) fn doorways(self) -> [Doorway; 2] {
        [self.upper, self.lower].map(|y| Doorway {
            at: IVec3::new(self.x, y, self.z),
            along: if self.along_x { IVec3::X } else { IVec3::Z },
        })
    }

    /// Whoever goes in on one side comes out on the other, facing as before.
    pub(crate) fn openings(self) -> [Opening; 4] {
        let doorways = self.doorways();
        [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)].map(|(end, side): (usize, f32)| {
            let portal = doorways[end].portal(side);
            let mut passage = portal.passage_to(&doorways[1 - end].portal(-side));
            passage.turn = Quat::IDENTITY;
            Opening {
                portal,
                passage,
                host: usize::MAX,
            }
        })
    }
}
