//! A player's blob: its cells, their measures, and who can eat whom.

use crate::level::{Level, UNIT, point};
use glam::Vec2;
use parlor_play::{Body, Rig, level};
use parlor_protocol::codec::{Codec, Fields, Steps, Turn, Whole, Words};
use parlor_protocol::{fields, record};

pub(crate) const MAX_CELLS: usize = 8;
/// No cell is ever lighter.
pub(crate) const LEAST_MASS: u32 = 16;
/// No cell is read as heavier, so that sums of masses cannot overflow. It would cover the field.
pub(crate) const MOST_MASS: u32 = 1 << 24;

/// Units of a cell of this mass.
pub(crate) fn radius(mass: u32) -> f32 {
    4.0 * (mass as f32).sqrt()
}

/// Units a second of a cell of this mass.
pub(crate) fn speed(mass: u32) -> f32 {
    260.0 / libm::powf(mass as f32, 0.22)
}

/// Whether a cell is clearly heavier than another: by a quarter.
pub(crate) fn outweighs(eater: u32, prey: u32) -> bool {
    u64::from(eater) * 4 >= u64::from(prey) * 5
}

/// Whether a circle lies over most of a smaller one, whose middle is `distance` from its own.
pub(crate) fn covers(radius: f32, smaller: f32, distance: f32) -> bool {
    distance < radius - 0.4 * smaller
}

/// Lengths on the wire, in the same steps as a rig's origin.
pub(crate) type Units = Steps<8>;

/// One piece of a blob. With no mass it is a free slot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell {
    /// From the blob's centre, so that a blob in one piece sends nothing here as it moves.
    pub(crate) offset: Vec2,
    pub(crate) mass: u32,
}

impl Codec<Cell> for Fields {
    const WORDS: usize = 3;

    fn write(cell: &Cell, words: &mut Vec<i64>) {
        Units::write(&cell.offset, words);
        Whole::write(&cell.mass, words);
    }

    fn read(words: &mut Words<'_>) -> Cell {
        Cell {
            offset: Units::read(words),
            mass: MOST_MASS.min(Whole::read(words)),
        }
    }

    fn blend(from: &Cell, to: &Cell, share: f32) -> Cell {
        let share = if from.mass.min(to.mass) > 0 {
            share
        } else {
            0.0
        };
        let offset = from.offset.lerp(to.offset, share);
        Cell { offset, ..*from }
    }
}

/// What a split leaves in a cell, which only prediction needs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Recoil {
    /// The way that it still has to fly.
    pub(crate) dash: Vec2,
    /// Steps until it can merge.
    pub(crate) apart: u16,
}

fields!(Recoil {
    dash: Vec2 as Units,
    apart: u16 as Whole,
});

/// An array whose items are each sent as their fields.
#[derive(Debug)]
pub(crate) struct Each;

impl<T: Clone, const N: usize> Codec<[T; N]> for Each
where
    Fields: Codec<T>,
{
    const WORDS: usize = N * <Fields as Codec<T>>::WORDS;

    fn write(items: &[T; N], words: &mut Vec<i64>) {
        items.iter().for_each(|item| Fields::write(item, words));
    }

    fn read(words: &mut Words<'_>) -> [T; N] {
        std::array::from_fn(|_| Fields::read(words))
    }

    fn blend(from: &[T; N], to: &[T; N], share: f32) -> [T; N] {
        std::array::from_fn(|index| Fields::blend(&from[index], &to[index], share))
    }
}

record! {
    /// One player. From being eaten until they come back they have no cells.
    pub struct Blob = 8 {
        /// Its origin is the centre of mass.
        public rig: Rig as Fields,
        /// A cell keeps its slot for as long as it lives.
        public cells: [Cell; MAX_CELLS] as Each,
        /// For the cell in the same slot.
        owner recoils: [Recoil; MAX_CELLS] as Each,
        /// The angle of the last aim, for splitting and ejecting while at rest.
        owner heading: f32 as Turn,
        /// Whether split was held in the last step. It acts once a press.
        owner splitting: bool as Whole,
        /// Steps until it can eject.
        owner reload: u8 as Whole,
        /// Whether it neither eats other blobs nor is eaten.
        public guarded: bool as Whole,
        /// Its place in the standings, from 1.
        owner rank: u16 as Whole,
    }
}

impl Body for Blob {
    fn rig(&self) -> &Rig {
        &self.rig
    }

    fn rig_mut(&mut self) -> &mut Rig {
        &mut self.rig
    }
}

impl Blob {
    /// Metres from its centre within which another blob's centre must be to show on its screen.
    pub(crate) fn horizon(&self, level: &Level) -> f32 {
        // A second at the top speed lets a body arrive, and be interpolated, before it shows.
        (self.sight() + level.crowd.widest() + speed(LEAST_MASS)) * UNIT
    }

    pub(crate) fn centre(&self) -> Vec2 {
        point(self.rig.origin)
    }

    pub(crate) fn mass(&self) -> u32 {
        let masses = self.cells.iter().map(|cell| cell.mass);
        masses.fold(0, u32::saturating_add)
    }

    /// The cells that exist, with their slots.
    pub(crate) fn living(&self) -> impl Iterator<Item = (usize, Cell)> + use<> {
        let slots = self.cells.into_iter().enumerate();
        slots.filter(|(_, cell)| cell.mass > 0)
    }

    pub(crate) fn heaviest(&self) -> Option<(usize, Cell)> {
        self.living().max_by_key(|(_, cell)| cell.mass)
    }

    /// Units from its centre to its furthest edge.
    pub(crate) fn extent(&self) -> f32 {
        let reach = |(_, cell): (usize, Cell)| cell.offset.length() + radius(cell.mass);
        self.living().map(reach).fold(0.0, f32::max)
    }

    /// Units from its centre to the corners of its player's screen.
    pub(crate) fn sight(&self) -> f32 {
        420.0 + 3.0 * radius(self.mass()) + self.extent()
    }

    pub(crate) fn remove(&mut self, slot: usize) -> Cell {
        self.recoils[slot] = Recoil::default();
        std::mem::take(&mut self.cells[slot])
    }

    /// Moves the rig to the centre of mass, and leaves every cell where it is.
    pub(crate) fn recentre(&mut self) {
        let moments = self
            .living()
            .map(|(_, cell)| cell.offset * cell.mass as f32);
        let shift = moments.sum::<Vec2>() / self.mass().max(1) as f32;
        self.rig.origin = self.rig.origin + level(shift * UNIT);
        for (slot, _) in self.living() {
            self.cells[slot].offset -= shift;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use parlor_protocol::Record;

    #[test]
    fn the_heaviest_blob_that_a_server_can_send_leaves_room_for_sums() {
        let blob = Blob::read(Words::new(&[u32::MAX.into(); 64]));
        assert_eq!(blob.living().count(), MAX_CELLS);
        assert!(blob.mass() < u32::MAX / 4);
    }
}
