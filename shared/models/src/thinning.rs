//! Makes an avatar's two levels of detail.

use crate::fitting::Fitted;
use optimesh::simplifier::{SimplifyTarget, VertexData, simplify, simplify_sloppy};
use parlor_avatar::Part;
use parlor_scene::{Mesh, Vertex};
use std::collections::BTreeMap;

/// Triangles for close by, and for afar or a headset. The back of a two-sided one counts too.
pub(crate) const BUDGETS: [usize; 2] = [24_000, 6_000];
/// What every part keeps, such as an iris or a brow, while all of that is under half the budget.
const LEAST: usize = 64;

fn thinned(mesh: &Mesh, triangles: usize) -> Vec<u32> {
    let wanted = triangles * 3;
    if wanted >= mesh.indices.len() {
        return mesh.indices.clone();
    }
    let positions = Vec::from_iter(mesh.vertices.iter().flat_map(|it| it.position.to_array()));
    let vertices = VertexData {
        positions: &positions,
        count: mesh.vertices.len(),
        stride: 12,
    };
    let target = SimplifyTarget {
        target_index_count: wanted,
        target_error: 0.05,
        options: 0,
    };
    let mut kept = vec![0; mesh.indices.len()];
    let mut count = simplify(&mut kept, &mesh.indices, &vertices, &target).0;
    // Seams and loose pieces can stop the careful way short.
    if count > wanted {
        count = simplify_sloppy(&mut kept, &mesh.indices, &vertices, None, wanted, 1.0).0;
    }
    kept.truncate(count);
    kept
}

/// Puts triangles that share an edge side by side, since the renderer draws such a pair as one quad.
fn paired(indices: &[u32]) -> Vec<[u32; 3]> {
    let (mut pairs, mut singles) = (Vec::new(), Vec::new());
    let mut open: BTreeMap<[u32; 2], usize> = BTreeMap::new();
    for &[a, b, c] in indices.as_chunks().0 {
        let edges = [[a, b], [b, c], [c, a]];
        let mate = |[from, to]: &[u32; 2]| Option::take(&mut singles[*open.get(&[*to, *from])?]);
        match edges.iter().find_map(mate) {
            Some(mate) => pairs.extend([mate, [a, b, c]]),
            None => {
                open.extend(edges.map(|edge| (edge, singles.len())));
                singles.push(Some([a, b, c]));
            }
        }
    }
    pairs.extend(singles.into_iter().flatten());
    pairs
}

/// Adds those of a mesh's vertices that the triangles use, or their backs.
fn append(whole: &mut Mesh, mesh: &Mesh, triangles: &[[u32; 3]], is_back: bool) {
    let mut places = vec![None; mesh.vertices.len()];
    for &[a, b, c] in triangles {
        for index in if is_back { [a, c, b] } else { [a, b, c] }.map(|index| index as usize) {
            let place = *places[index].get_or_insert_with(|| {
                let vertex = mesh.vertices[index];
                let normal = if is_back {
                    -vertex.normal
                } else {
                    vertex.normal
                };
                whole.vertices.push(Vertex { normal, ..vertex });
                whole.bindings.push(mesh.bindings[index]);
                whole.vertices.len() as u32 - 1
            });
            whole.indices.push(place);
        }
    }
}

pub(crate) fn levels(surfaces: &[Fitted]) -> [Vec<Part>; 2] {
    let sides = |surface: &Fitted| 1 + usize::from(surface.paint.two_sided);
    let count = |surface: &Fitted| surface.mesh.indices.len() / 3;
    let total =
        |of: &dyn Fn(&Fitted) -> usize| surfaces.iter().map(|it| of(it) * sides(it)).sum::<usize>();
    BUDGETS.map(|budget| {
        let least = LEAST.min(budget / 2 / total(&|_| 1).max(1));
        let (kept, rest) = (
            total(&|it| count(it).min(least)),
            total(&|it| count(it).saturating_sub(least)),
        );
        let mut parts: BTreeMap<(Option<usize>, bool), Mesh> = BTreeMap::new();
        for surface in surfaces {
            let share = count(surface).saturating_sub(least) * (budget - kept) / rest.max(1);
            let triangles = paired(&thinned(&surface.mesh, least + share));
            let cutout = surface.page.is_some() && surface.paint.cutoff.is_some();
            for side in 0..sides(surface) {
                append(
                    parts.entry((surface.page, cutout)).or_default(),
                    &surface.mesh,
                    &triangles,
                    side == 1,
                );
            }
        }
        let drawn = parts
            .into_iter()
            .filter(|(_, mesh)| !mesh.indices.is_empty());
        drawn
            .map(|((picture, cutout), mesh)| Part {
                mesh,
                picture,
                cutout,
            })
            .collect()
    })
}
