//! From places to blocks and back, and the tracts by which edits are saved and sent.

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use parlor_protocol::RegionKey;
use parlor_space::Place;
use parlor_voxels::{BOTTOM, ROOF, TOP};

const CELL: i32 = Place::CELL as i32;

/// The ways out of a block.
pub(crate) const WAYS: [IVec3; 6] = [
    IVec3::X,
    IVec3::NEG_X,
    IVec3::Z,
    IVec3::NEG_Z,
    IVec3::Y,
    IVec3::NEG_Y,
];

/// The two dimensions. The underworld lies so far beneath the surface that neither can be seen, heard
/// or reached from the other, so that one tract holds both, and a gate is a portal like any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Realm {
    Surface,
    Under,
}

impl Realm {
    pub(crate) const fn of(height: i32) -> Self {
        if height < Self::Under.lift() / 2 {
            Self::Under
        } else {
            Self::Surface
        }
    }

    /// What is added to the heights of its terrain. It is a whole number of chunks.
    pub(crate) const fn lift(self) -> i32 {
        [0, -1920][self as usize]
    }

    /// Of its lowest block.
    pub(crate) const fn floor(self) -> i32 {
        BOTTOM + self.lift()
    }

    /// Just above the highest that can be changed.
    pub(crate) const fn top(self) -> i32 {
        [TOP, ROOF - 1][self as usize] + self.lift()
    }
}

/// Whether a block is above its realm's floor, and below its top.
pub(crate) const fn is_changeable(at: IVec3) -> bool {
    at.y > Realm::of(at.y).floor() && at.y < Realm::of(at.y).top()
}

/// Whether a chunk at this height can have edits.
pub(crate) const fn is_storey(storey: i32) -> bool {
    let height = storey.saturating_mul(16);
    height >= Realm::of(height).floor() && height < Realm::of(height).top()
}

/// The block that a place is in.
pub(crate) fn block_at(place: Place) -> IVec3 {
    (place.cell.wrapping_mul(IVec3::splat(CELL))).wrapping_add(place.offset.floor().as_ivec3())
}

/// A block's least corner.
pub(crate) fn corner(block: IVec3) -> Place {
    let cell = Place {
        cell: block.div_euclid(IVec3::splat(CELL)),
        ..Place::ORIGIN
    };
    cell + block.rem_euclid(IVec3::splat(CELL)).as_vec3()
}

/// A block's middle.
pub(crate) fn middle(block: IVec3) -> Place {
    corner(block) + Vec3::splat(0.5)
}

/// A square of the world, from its floor to its sky.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tract(pub(crate) i32, pub(crate) i32);

impl Tract {
    /// Blocks along a side. The widest view takes about 200 of them.
    pub(crate) const SIDE: i32 = 64;
    /// No block is so far out, so keys with this x or the next are free for other regions.
    pub(crate) const NOWHERE: i32 = i32::MIN;

    pub(crate) fn of(block: IVec3) -> Self {
        let tract = block.xz().div_euclid(IVec2::splat(Self::SIDE));
        Self(tract.x, tract.y)
    }

    pub(crate) fn of_chunk(chunk: IVec3) -> Self {
        Self::of(chunk * 16)
    }

    /// Whether its blocks can be numbered. A region's key can name a tract far beyond them.
    pub(crate) fn has_blocks(self) -> bool {
        let fits = |tract: i32| tract.checked_mul(Self::SIDE).is_some();
        fits(self.0) && fits(self.1)
    }

    /// Its least block, at height 0.
    pub(crate) fn first(self) -> IVec3 {
        IVec3::new(self.0, 0, self.1) * Self::SIDE
    }

    /// Where in its tract a block is: 12 bits of x and z, and the height.
    pub(crate) fn within(block: IVec3) -> (u16, i16) {
        let inner = block.xz().rem_euclid(IVec2::splat(Self::SIDE));
        ((inner.x + inner.y * Self::SIDE) as u16, block.y as i16)
    }

    /// Undoes [`Tract::within`]. Further bits are ignored.
    pub(crate) fn block(self, (level, height): (u16, i16)) -> IVec3 {
        let level = i32::from(level);
        let z = level / Self::SIDE % Self::SIDE;
        self.first() + IVec3::new(level % Self::SIDE, height.into(), z)
    }

    pub(crate) fn region(self) -> RegionKey {
        u64::from(self.0 as u32) << 32 | u64::from(self.1 as u32)
    }

    pub(crate) fn of_region(key: RegionKey) -> Self {
        Self((key >> 32) as i32, key as i32)
    }

    /// Blocks between the nearest edges of two tracts, squared.
    pub(crate) fn gap_squared(self, other: Self) -> i64 {
        let gap = |a: i32, b: i32| i64::from(a.abs_diff(b).saturating_sub(1)) * Self::SIDE as i64;
        let [x, z] = [gap(self.0, other.0), gap(self.1, other.1)];
        x.saturating_pow(2).saturating_add(z.saturating_pow(2))
    }
}
