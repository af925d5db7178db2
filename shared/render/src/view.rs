//! What a shell asks to have drawn, and where.

use parlor_scene::Camera;

/// A rectangle of a target, in pixels from its first row and column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// Columns.
    pub width: u32,
    /// Rows.
    pub height: u32,
}

impl Viewport {
    /// All of a texture.
    pub fn of(texture: &wgpu::Texture) -> Self {
        Self::sized([texture.width(), texture.height()])
    }

    pub(crate) const fn sized([width, height]: [u32; 2]) -> Self {
        Self {
            x: 0,
            y: 0,
            width,
            height,
        }
    }

    pub(crate) const fn area(self) -> u64 {
        self.width as u64 * self.height as u64
    }

    /// What the two have in common, unless that is nothing.
    pub(crate) fn within(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let right = (self.x + self.width).min(other.x + other.width);
        let bottom = (self.y + self.height).min(other.y + other.height);
        (right > x && bottom > y).then(|| Self {
            x,
            y,
            width: right - x,
            height: bottom - y,
        })
    }
}

/// One picture to draw: an eye, or a window.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    /// Where it is seen from.
    pub camera: Camera,
    /// What it is drawn into. sRGB is stored, whether or not the format says so.
    pub target: &'a wgpu::TextureView,
    /// The part of the target that it fills. The rest is left as it is.
    pub viewport: Viewport,
    /// Whether the target's first row is its lowest, as in a WebGL framebuffer.
    pub bottom_up: bool,
}
