//! Portals: each player's pair, on any two flat faces of one block by two.

use crate::gateway::Gateway;
use crate::grid::{WAYS, middle};
use crate::level::Level;
use glam::{IVec3, Mat3, Quat, Vec2, Vec3};
use parlor_play::{Opening, Portal};
use parlor_protocol::codec::{Fields, Maybe, Whole};
use parlor_protocol::{fields, record};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Metres that the tool reaches.
pub(crate) const RANGE: f32 = 64.0;
pub(crate) const HALF_SIZE: Vec2 = Vec2::new(0.5, 1.0);
/// Metres by which a portal stands off its face, so that the two do not fight in the picture.
const STAND_OFF: f32 = 1.0 / 64.0;

/// One portal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct End {
    x: i32,
    y: i32,
    z: i32,
    /// Among the ways out of a block: that of its face, and that to its second block.
    face: u8,
    along: u8,
}

fields!(End {
    x: i32 as Whole,
    y: i32 as Whole,
    z: i32 as Whole,
    face: u8 as Whole,
    along: u8 as Whole,
});

impl End {
    /// On the faces of `at` and `at + along` that look along `normal`. On a wall, `along` is up.
    pub fn new(at: IVec3, normal: IVec3, along: IVec3) -> Self {
        let number = |way| WAYS.iter().position(|known| *known == way).unwrap_or(6) as u8;
        Self {
            x: at.x,
            y: at.y,
            z: at.z,
            face: number(normal),
            along: number(along),
        }
    }

    /// The end that covers a face and fits, for someone who looks along `looking`.
    pub(crate) fn around(level: &Level, at: IVec3, normal: IVec3, looking: Vec3) -> Option<Self> {
        let mut ways = match normal.y {
            0 => vec![IVec3::Y],
            _ => WAYS[..4].to_vec(),
        };
        ways.sort_by(|a, b| (looking.dot(b.as_vec3())).total_cmp(&looking.dot(a.as_vec3())));
        // The lower of two places on a wall is the one that can be walked into.
        let both = |along: IVec3| [at - along, at].map(|first| Self::new(first, normal, along));
        ways.into_iter().flat_map(both).find(|end| end.fits(level))
    }

    pub(crate) fn at(self) -> IVec3 {
        IVec3::new(self.x, self.y, self.z)
    }

    pub(crate) fn normal(self) -> IVec3 {
        WAYS[usize::from(self.face) % WAYS.len()]
    }

    fn along(self) -> IVec3 {
        WAYS[usize::from(self.along) % WAYS.len()]
    }

    pub(crate) fn hosts(self) -> [IVec3; 2] {
        [self.at(), self.at().wrapping_add(self.along())]
    }

    pub(crate) fn is_sound(self) -> bool {
        let upright = (self.normal().y == 0) == (self.along() == IVec3::Y);
        self.face.max(self.along) < 6 && self.normal().dot(self.along()) == 0 && upright
    }

    /// Whether both of its blocks are whole, with room in front.
    pub(crate) fn fits(self, level: &Level) -> bool {
        self.hosts().into_iter().all(|host| {
            let block = level.block(host);
            let whole = block.kind().shape.is_whole();
            whole && !level.block(host + self.normal()).is_solid()
        })
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.face == other.face && self.hosts().iter().any(|host| other.hosts().contains(host))
    }

    pub(crate) fn portal(self) -> Portal {
        let (normal, along) = (self.normal().as_vec3(), self.along().as_vec3());
        Portal {
            place: middle(self.at()) + (along * 0.5 + normal * (0.5 + STAND_OFF)),
            rotation: Quat::from_mat3(&Mat3::from_cols(along.cross(normal), along, normal)),
            half_size: HALF_SIZE,
        }
    }
}

record! {
    /// One player's portals, under their seat's number.
    pub(crate) struct Pair = 10 {
        public first: Option<End> as Maybe<Fields>,
        public second: Option<End> as Maybe<Fields>,
    }
}

impl Pair {
    pub(crate) fn ends(&self) -> [Option<End>; 2] {
        [self.first, self.second]
    }
}

/// Everyone's portals, and the gates to the underworld.
#[derive(Default)]
pub(crate) struct Gates {
    pairs: BTreeMap<u32, Pair>,
    gateways: Vec<Gateway>,
    /// The portals', and then the gates'.
    openings: Vec<Opening>,
    /// For each portal's opening, its end and the one that it leads to.
    links: Vec<[End; 2]>,
}

impl Gates {
    pub(crate) fn pairs(&self) -> &BTreeMap<u32, Pair> {
        &self.pairs
    }

    pub(crate) fn of(&self, key: u32) -> [Option<End>; 2] {
        self.pairs.get(&key).map(Pair::ends).unwrap_or_default()
    }

    pub(crate) fn openings(&self) -> &[Opening] {
        &self.openings
    }

    pub(crate) fn links(&self) -> impl Iterator<Item = (&Opening, [End; 2])> {
        self.openings.iter().zip(self.links.iter().copied())
    }

    pub(crate) fn gateways(&self) -> &[Gateway] {
        &self.gateways
    }

    pub(crate) fn gateway_openings(&self) -> &[Opening] {
        &self.openings[self.links.len()..]
    }

    pub(crate) fn set_gateways(&mut self, gateways: Vec<Gateway>) {
        if gateways != self.gateways {
            self.gateways = gateways;
            self.open();
        }
    }

    /// Whether an end would lie on any but the one that it replaces.
    pub(crate) fn is_taken(&self, key: u32, second: bool, end: End) -> bool {
        self.pairs.iter().any(|(owner, pair)| {
            let mut others = pair.ends().into_iter().zip([false, true]);
            others.any(|(other, which)| {
                (*owner, which) != (key, second) && other.is_some_and(|other| other.overlaps(end))
            })
        })
    }

    pub(crate) fn set(&mut self, key: u32, [first, second]: [Option<End>; 2]) {
        let mut pairs = self.pairs.clone();
        pairs.insert(key, Pair { first, second });
        pairs.retain(|_, pair| *pair != Pair::default());
        self.follow(pairs);
    }

    pub(crate) fn follow(&mut self, pairs: BTreeMap<u32, Pair>) {
        if pairs == self.pairs {
            return;
        }
        self.pairs = pairs;
        self.open();
    }

    fn open(&mut self) {
        let whole = self
            .pairs
            .values()
            .filter_map(|pair| pair.first.zip(pair.second));
        self.links = whole.flat_map(|(a, b)| [[a, b], [b, a]]).collect();
        let opening = |(host, [entry, exit]): (usize, &[End; 2])| Opening {
            portal: entry.portal(),
            passage: entry.portal().passage_to(&exit.portal()),
            host,
        };
        self.openings = self.links.iter().enumerate().map(opening).collect();
        (self.openings).extend(self.gateways.iter().flat_map(|gateway| gateway.openings()));
    }
}
