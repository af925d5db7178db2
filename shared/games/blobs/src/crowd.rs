//! Every cell on the field, in order from west to east, so that those near a point are soon found.

use crate::blob::{Blob, radius};
use glam::Vec2;
use parlor_protocol::SeatId;
use std::borrow::Borrow;

/// A cell as it was when the crowd was surveyed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sighting {
    pub(crate) seat: SeatId,
    pub(crate) slot: usize,
    pub(crate) at: Vec2,
    pub(crate) mass: u32,
    pub(crate) radius: f32,
    pub(crate) guarded: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Crowd {
    cells: Vec<Sighting>,
    largest: f32,
    widest: f32,
}

impl Crowd {
    pub(crate) fn survey(&mut self, blobs: impl Iterator<Item = (SeatId, impl Borrow<Blob>)>) {
        self.cells.clear();
        self.widest = 0.0;
        for (seat, blob) in blobs {
            let blob = blob.borrow();
            let centre = blob.centre();
            self.widest = self.widest.max(blob.extent());
            self.cells
                .extend(blob.living().map(|(slot, cell)| Sighting {
                    seat,
                    slot,
                    at: centre + cell.offset,
                    mass: cell.mass,
                    radius: radius(cell.mass),
                    guarded: blob.guarded,
                }));
        }
        self.cells.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
        let radii = self.cells.iter().map(|cell| cell.radius);
        self.largest = radii.fold(0.0, f32::max);
    }

    pub(crate) fn cells(&self) -> &[Sighting] {
        &self.cells
    }

    /// The greatest extent of any blob.
    pub(crate) fn widest(&self) -> f32 {
        self.widest
    }

    /// The cells whose middles are within `reach` of a point.
    pub(crate) fn within(&self, at: Vec2, reach: f32) -> impl Iterator<Item = &Sighting> {
        let first = self.cells.partition_point(|cell| cell.at.x < at.x - reach);
        let band = self.cells[first..].iter();
        band.take_while(move |cell| cell.at.x <= at.x + reach)
            .filter(move |cell| cell.at.distance_squared(at) <= reach * reach)
    }

    /// The cells whose edges are within `gap` of a point.
    pub(crate) fn around(&self, at: Vec2, gap: f32) -> impl Iterator<Item = &Sighting> {
        let near = self.within(at, gap + self.largest);
        near.filter(move |cell| cell.at.distance(at) <= gap + cell.radius)
    }
}
