//! Fits all of an avatar's images on a few pages, with the most room for those that cover the most.

use crate::Result;
use crate::document::Document;
use crate::fitting::Fitted;
use crate::picture::Picture;
use glam::{Vec2, Vec3};
use gltf::json::{Image, Index};
use parlor_avatar::Figure;
use parlor_scene::{Mesh, Texture};

const SIDE: usize = Figure::PICTURE_SIDE;
/// The side of the smallest cell.
const LEAST: usize = SIDE / 8;
const ROOM: usize = Figure::MAX_PICTURES * SIDE * SIDE;
/// Texels round a cell that repeat its edge, so that smaller copies show less of its neighbours.
const MARGIN: usize = 2;

struct Cell {
    image: Index<Image>,
    cutoff: Option<f32>,
    /// Square metres, of which a face's count for more.
    cover: f32,
    side: usize,
}

fn cover(mesh: &Mesh) -> f32 {
    let area = |triangle: &[u32; 3]| {
        let [a, b, c]: [Vec3; 3] = triangle.map(|index| mesh.vertices[index as usize].position);
        (b - a).cross(c - a).length() * if a.y > 1.4 { 2.0 } else { 0.5 }
    };
    mesh.indices.as_chunks().0.iter().map(area).sum()
}

/// The largest first.
fn cells(surfaces: &[Fitted]) -> Result<Vec<Cell>> {
    let mut cells: Vec<Cell> = Vec::new();
    for Fitted { mesh, paint, .. } in surfaces {
        let Some(image) = paint.image else { continue };
        let (cutoff, cover) = (paint.cutoff, cover(mesh));
        match cells
            .iter_mut()
            .find(|cell| (cell.image, cell.cutoff) == (image, cutoff))
        {
            Some(cell) => cell.cover += cover,
            None => cells.push(Cell {
                image,
                cutoff,
                cover,
                side: LEAST,
            }),
        }
    }
    let most = ROOM / LEAST.pow(2);
    let mut free = (most.checked_sub(cells.len()))
        .ok_or(format!("it is too large: over {most} images"))?
        * LEAST.pow(2);
    loop {
        let growth = |cell: &Cell| 3 * cell.side.pow(2);
        let need = |cell: &Cell| cell.cover / cell.side.pow(2) as f32;
        let able = cells
            .iter_mut()
            .filter(|cell| cell.side < SIDE && growth(cell) <= free);
        let Some(cell) = able.max_by(|a, b| need(a).total_cmp(&need(b))) else {
            break;
        };
        free -= growth(cell);
        cell.side *= 2;
    }
    cells.sort_by_key(|cell| std::cmp::Reverse(cell.side));
    Ok(cells)
}

/// Makes the pages, and moves each surface's coordinates to its cell.
pub(crate) fn paste(document: &Document<'_>, surfaces: &mut [Fitted]) -> Result<Vec<Texture>> {
    let (mut pages, mut used) = (Vec::<Texture>::new(), 0);
    for cell in cells(surfaces)? {
        // Along a Z-curve, squares in falling order of size leave no gap.
        let (page, along) = (used / SIDE.pow(2), used % SIDE.pow(2));
        let corner = [0, 1].map(|axis| {
            (0..SIDE.ilog2())
                .map(|bit| (along >> (2 * bit + axis) & 1) << bit)
                .sum::<usize>()
        });
        used += cell.side.pow(2);
        pages.resize_with(page + 1, || Texture {
            width: SIDE,
            texels: vec![[128, 128, 128, 255]; SIDE * SIDE],
            mipmapped: true,
        });
        let picture = Picture::read(document, cell.image)?;
        let margin = if cell.side == SIDE { 0 } else { MARGIN };
        let inner = cell.side - 2 * margin;
        for at in (0..cell.side.pow(2)).map(|index| [index % cell.side, index / cell.side]) {
            let source = at.map(|at| at.saturating_sub(margin).min(inner - 1));
            let [red, green, blue, alpha] = picture.mean(source, inner, cell.cutoff.is_some());
            let is_hole = cell
                .cutoff
                .is_some_and(|cutoff| f32::from(alpha) < cutoff * 255.0);
            pages[page].texels[(corner[1] + at[1]) * SIDE + corner[0] + at[0]] =
                [red, green, blue, if is_hole { 0 } else { 255 }];
        }
        let wears = |surface: &&mut Fitted| {
            (surface.paint.image, surface.paint.cutoff) == (Some(cell.image), cell.cutoff)
        };
        for surface in surfaces.iter_mut().filter(wears) {
            surface.page = Some(page);
            let vertices = &mut surface.mesh.vertices;
            let tile =
                (vertices.iter().map(|it| it.uv).sum::<Vec2>() / vertices.len() as f32).floor();
            let origin = Vec2::from(corner.map(|at| (at + margin) as f32));
            for vertex in vertices {
                // Only a whole page can repeat.
                vertex.uv = match margin {
                    0 => vertex.uv - tile,
                    _ => {
                        (origin + (vertex.uv - tile).clamp(Vec2::ZERO, Vec2::ONE) * inner as f32)
                            / SIDE as f32
                    }
                };
            }
        }
    }
    Ok(pages)
}
