//! Flat artwork as triangles: how menus, the HUD and labels reach the renderer.

use crate::{Handle, Texture};
use glam::{Affine3A, Vec2, Vec3};
use std::sync::Arc;

/// A corner of a sheet's triangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct SheetVertex {
    /// Where it is.
    pub position: Vec3,
    /// Into the sheet's texture.
    pub uv: Vec2,
    /// sRGB, multiplied by alpha.
    pub colour: [u8; 4],
}

/// Where a sheet is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Anchor {
    /// Over the view: x and y run from 0 at the top left to 1.
    Screen,
    /// Metres from the scene's origin, in front of everything.
    Panel,
    /// Metres from the scene's origin, hidden by what is nearer.
    World,
}

/// Flat triangles. A renderer uploads them once, however long the same ones are shown.
#[derive(Clone, Debug, Default)]
pub struct Print {
    /// The corners, with z at 0.
    pub vertices: Vec<SheetVertex>,
    /// Three for each triangle, drawn in order.
    pub indices: Vec<u32>,
}

/// Triangles that are neither lit nor tone-mapped.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// Where it is.
    pub anchor: Anchor,
    /// From the print's points to what the anchor measures in.
    pub placement: Affine3A,
    /// Its colour multiplies the corners', and its alpha is how much of each texel is covered.
    pub texture: Handle<Texture>,
    /// What it shows.
    pub print: Arc<Print>,
}

impl Sheet {
    /// The corners, placed.
    pub fn vertices(&self) -> impl Iterator<Item = SheetVertex> {
        self.print.vertices.iter().map(|vertex| SheetVertex {
            position: self.placement.transform_point3(vertex.position),
            ..*vertex
        })
    }
}
