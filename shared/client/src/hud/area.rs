//! A rectangle in points, with y down.

use glam::Vec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Area {
    pub(crate) corner: Vec2,
    pub(crate) size: Vec2,
}

impl Area {
    pub(crate) fn new(corner: Vec2, size: impl Into<Vec2>) -> Self {
        let size = size.into().max(Vec2::ZERO);
        Self { corner, size }
    }

    /// The point that is this far across and down it, from 0 to 1.
    pub(crate) fn at(self, share: Vec2) -> Vec2 {
        self.corner + self.size * share
    }

    pub(crate) fn middle(self) -> Vec2 {
        self.at(Vec2::splat(0.5))
    }

    pub(crate) fn end(self) -> Vec2 {
        self.corner + self.size
    }

    pub(crate) fn holds(self, point: Vec2) -> bool {
        point.cmpge(self.corner).all() && point.cmplt(self.end()).all()
    }

    pub(crate) fn grown(self, margin: f32) -> Self {
        Self::new(self.corner - margin, self.size + margin * 2.0)
    }

    pub(crate) fn narrowed(self, margin: f32) -> Self {
        let margin = Vec2::X * margin;
        Self::new(self.corner + margin, self.size - margin * 2.0)
    }

    /// Its first `width` points, and the rest.
    pub(crate) fn split(self, width: f32) -> (Self, Self) {
        let left = Self::new(self.corner, self.size.with_x(width));
        (
            left,
            Self::new(left.at(Vec2::X), self.size - Vec2::X * width),
        )
    }
}
