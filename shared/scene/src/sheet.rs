//! Flat artwork as triangles: how menus, the HUD and labels reach the renderer.

use crate::{Handle, Texture};
use glam::{Vec2, Vec3};

/// A corner of a sheet's triangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct SheetVertex {
    /// As the sheet's [`Anchor`] says.
    pub position: Vec3,
    /// Into the sheet's texture.
    pub uv: Vec2,
    /// sRGB, multiplied by alpha.
    pub colour: [u8; 4],
}

/// Where a sheet is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// Over the view: x and y run from 0 at the top left to 1.
    Screen,
    /// Metres from the scene's origin, in front of everything.
    Panel,
    /// Metres from the scene's origin, hidden by what is nearer.
    World,
}

/// Triangles that are neither lit nor tone-mapped.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// Where it is.
    pub anchor: Anchor,
    /// Its alpha is how much of each texel is covered.
    pub texture: Handle<Texture>,
    /// The corners.
    pub vertices: Vec<SheetVertex>,
    /// Three for each triangle, drawn in order.
    pub indices: Vec<u32>,
}
