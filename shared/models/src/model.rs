//! A document's scene as triangles, where its nodes and skins put them.

use crate::document::{Document, number};
use crate::{MAX_NODES, MAX_SURFACES, MAX_TRIANGLES, MAX_VERTICES, Result, expressions};
use glam::{Affine2, Mat4, Quat, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Image, Index, Node as Source};
use parlor_scene::Vertex;
use std::rc::Rc;

pub(crate) struct Node {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    pub(crate) has_mesh: bool,
    pub(crate) placing: Mat4,
}

#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub(crate) vertex: Vertex,
    /// The nodes that carry it, with their weights.
    pub(crate) carriers: [(usize, f32); 4],
    /// How the mouth and the blink move it.
    pub(crate) shifts: [Vec3; 2],
}

/// What a material comes to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Paint {
    pub(crate) image: Option<Index<Image>>,
    /// The alpha below which it has holes.
    pub(crate) cutoff: Option<f32>,
    pub(crate) two_sided: bool,
}

pub(crate) struct Surface {
    pub(crate) corners: Vec<Corner>,
    /// Anticlockwise as seen from outside.
    pub(crate) triangles: Vec<[u32; 3]>,
    pub(crate) paint: Paint,
}

pub(crate) struct Model {
    /// By their numbers in the file.
    pub(crate) nodes: Vec<Node>,
    pub(crate) surfaces: Vec<Surface>,
}

fn local(node: &Source) -> Mat4 {
    let rotation = node
        .rotation
        .and_then(|it| Vec4::from(it.0).try_normalize());
    let parts = || {
        Mat4::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        )
    };
    node.matrix
        .as_ref()
        .map_or_else(parts, Mat4::from_cols_array)
}

/// Every node, and those of the scene.
fn nodes(document: &Document<'_>) -> Result<(Vec<Node>, Vec<usize>)> {
    let root = &document.root;
    if root.nodes.len() > MAX_NODES || root.scenes.iter().any(|it| it.nodes.len() > MAX_NODES) {
        return Err(format!("it is too large: over {MAX_NODES} nodes"));
    }
    let unplaced = |node: &Source| Node {
        name: node.name.clone().unwrap_or_default(),
        parent: None,
        has_mesh: node.mesh.is_some(),
        placing: local(node),
    };
    let mut nodes = Vec::from_iter(root.nodes.iter().map(unplaced));
    for (parent, node) in root.nodes.iter().enumerate() {
        for child in node.children.iter().flatten() {
            document.get(*child)?;
            if nodes[child.value()].parent.replace(parent).is_some() {
                return Err(format!("its node {child} has two parents"));
            }
        }
    }
    let scene = root.scenes.get(root.scene.map_or(0, |scene| scene.value()));
    let is_root =
        |node: usize| scene.is_none_or(|scene| scene.nodes.iter().any(|it| it.value() == node));
    let tops = (0..nodes.len()).filter(|node| nodes[*node].parent.is_none());
    let mut waiting = Vec::from_iter(tops.map(|node| (node, false)));
    let (mut shown, mut placed) = (Vec::new(), 0);
    while let Some((node, is_shown)) = waiting.pop() {
        let is_shown = is_shown || is_root(node);
        shown.extend(is_shown.then_some(node));
        placed += 1;
        for child in root.nodes[node].children.iter().flatten().map(Index::value) {
            nodes[child].placing = nodes[node].placing * nodes[child].placing;
            waiting.push((child, is_shown));
        }
    }
    if placed < nodes.len() {
        return Err("its nodes are each other's children".to_owned());
    }
    shown.sort_unstable();
    Ok((nodes, shown))
}

impl Model {
    pub(crate) fn read(document: &Document<'_>) -> Result<Self> {
        let (nodes, shown) = nodes(document)?;
        let mut model = Self {
            nodes,
            surfaces: Vec::new(),
        };
        let (mut primitives, mut corners) = (0, 0);
        for node in shown {
            let Some(mesh) = document.root.nodes[node].mesh else {
                continue;
            };
            if document.get(mesh)?.primitives.is_empty() {
                continue;
            }
            document.read.take();
            let joints = model.joints(document, node)?;
            let binds = expressions::binds(&document.json, node, mesh.value());
            for primitive in &document.get(mesh)?.primitives {
                let surface = surface(document, primitive, &joints, &binds)?;
                primitives += 1;
                corners += surface.corners.len();
                model
                    .surfaces
                    .extend((!surface.triangles.is_empty()).then_some(surface));
                for (count, most, what) in [
                    (model.triangles(), MAX_TRIANGLES, "triangles"),
                    (corners, MAX_VERTICES, "vertices"),
                    (primitives, MAX_SURFACES, "parts"),
                ] {
                    if count > most {
                        return Err(format!("it is too large: over {most} {what}"));
                    }
                }
            }
        }
        Ok(model)
    }

    pub(crate) fn triangles(&self) -> usize {
        self.surfaces.iter().map(|it| it.triangles.len()).sum()
    }

    pub(crate) fn position(&self, node: usize) -> Vec3 {
        self.nodes[node].placing.w_axis.truncate()
    }

    /// A node and all above it.
    pub(crate) fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |node| self.nodes[*node].parent)
    }

    /// What carries a node's mesh: its skin's joints, or else itself.
    fn joints(&self, document: &Document<'_>, node: usize) -> Result<Vec<(usize, Mat4)>> {
        let Some(skin) = document.root.nodes[node].skin else {
            return Ok(vec![(node, self.nodes[node].placing)]);
        };
        let skin = document.get(skin)?;
        let binds = skin
            .inverse_bind_matrices
            .map(|it| document.elements::<16>(it));
        let binds = binds.transpose()?.unwrap_or_default();
        let joint = |(index, joint): (usize, &Index<Source>)| {
            document.get(*joint)?;
            let bind = binds
                .get(index)
                .map_or(Mat4::IDENTITY, Mat4::from_cols_array);
            Ok((joint.value(), self.nodes[joint.value()].placing * bind))
        };
        skin.joints
            .iter()
            .take(MAX_NODES)
            .enumerate()
            .map(joint)
            .collect()
    }
}

/// A primitive's paint and colour, the set of coordinates that it uses, and their transform.
fn material(document: &Document<'_>, primitive: &Primitive) -> Result<(Paint, Vec4, u32, Affine2)> {
    let Some(index) = primitive.material else {
        return Ok((Paint::default(), Vec4::ONE, 0, Affine2::IDENTITY));
    };
    let material = document.get(index)?;
    let base = &material.pbr_metallic_roughness;
    let texture = base.base_color_texture.as_ref();
    let paint = Paint {
        image: texture
            .map(|it| document.get(it.index))
            .transpose()?
            .map(|it| it.source),
        cutoff: match material.alpha_mode {
            Valid(AlphaMode::Mask) => Some(material.alpha_cutoff.map_or(0.5, |it| it.0)),
            Valid(AlphaMode::Blend) => Some(0.5),
            _ => None,
        },
        two_sided: material.double_sided,
    };
    let named =
        &document.json["materials"][index.value()]["pbrMetallicRoughness"]["baseColorTexture"];
    let change = &named["extensions"]["KHR_texture_transform"];
    let float =
        |value: &serde_json::Value, usual: f32| value.as_f64().map_or(usual, |it| it as f32);
    let pair = |key: &str, usual: f32| {
        Vec2::new(float(&change[key][0], usual), float(&change[key][1], usual))
    };
    let transform = Affine2::from_scale_angle_translation(
        pair("scale", 1.0),
        -float(&change["rotation"], 0.0),
        pair("offset", 0.0),
    );
    let set = number(&change["texCoord"]).map(|set| set as u32);
    let set = set.or(texture.map(|it| it.tex_coord)).unwrap_or_default();
    Ok((paint, base.base_color_factor.0.into(), set, transform))
}

fn triangles(
    document: &Document<'_>,
    primitive: &Primitive,
    corners: usize,
) -> Result<Vec<[u32; 3]>> {
    let order = match primitive.indices {
        Some(indices) => Vec::from_iter(
            document
                .elements(indices)?
                .iter()
                .map(|[index]| *index as u32),
        ),
        None => Vec::from_iter(0..corners as u32),
    };
    if order.iter().any(|index| *index as usize >= corners) {
        return Err("a triangle in it names a vertex that it does not have".to_owned());
    }
    Ok(match primitive.mode {
        Valid(Mode::Triangles) => order.as_chunks().0.to_vec(),
        Valid(Mode::TriangleStrip) => (order.windows(3).enumerate())
            .map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]])
            .collect(),
        Valid(Mode::TriangleFan) => order
            .windows(3)
            .map(|run| [run[1], run[2], order[0]])
            .collect(),
        _ => Vec::new(),
    })
}

fn attribute<const N: usize>(
    document: &Document<'_>,
    primitive: &Primitive,
    semantic: Semantic,
) -> Result<Rc<Vec<[f32; N]>>> {
    let accessor = primitive.attributes.get(&Valid(semantic));
    accessor.map_or(Ok(Rc::default()), |accessor| document.elements(*accessor))
}

fn surface(
    document: &Document<'_>,
    primitive: &Primitive,
    joints: &[(usize, Mat4)],
    binds: &[expressions::Bind],
) -> Result<Surface> {
    let (paint, colour, set, transform) = material(document, primitive)?;
    let positions = attribute::<3>(document, primitive, Semantic::Positions)?;
    let normals = attribute::<3>(document, primitive, Semantic::Normals)?;
    let uvs = attribute::<2>(document, primitive, Semantic::TexCoords(set))?;
    let tints = attribute::<3>(document, primitive, Semantic::Colors(0))?;
    let slots = attribute::<4>(document, primitive, Semantic::Joints(0))?;
    let weights = attribute::<4>(document, primitive, Semantic::Weights(0))?;
    let mut morphs = Vec::new();
    for bind in binds {
        let target = primitive
            .targets
            .as_ref()
            .and_then(|all| all.get(bind.target)?.positions);
        morphs.extend(
            target
                .map(|it| document.elements::<3>(it))
                .transpose()?
                .map(|it| (bind, it)),
        );
    }
    let mut triangles = triangles(document, primitive, positions.len())?;
    let is_clear = paint.cutoff.is_some_and(|cutoff| colour.w < cutoff);
    let (Some(first), false) = (joints.first(), is_clear) else {
        return Ok(Surface {
            corners: Vec::new(),
            triangles: Vec::new(),
            paint,
        });
    };

    // Primitives often share one long list of vertices, and each uses a part of it.
    let mut used = triangles.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    for index in triangles.as_flattened_mut() {
        *index = used.partition_point(|other| other < index) as u32;
    }
    let corner = |index: usize| {
        let shares = weights.get(index).map(|it| Vec4::from(*it).max(Vec4::ZERO));
        let shares = shares
            .filter(|it| it.element_sum() > 1e-6)
            .map_or(Vec4::X, |it| it / it.element_sum());
        let joint = |at: usize| {
            slots
                .get(index)
                .and_then(|slots| joints.get(slots[at] as usize))
                .unwrap_or(first)
        };
        let placing: Mat4 = (0..4).map(|at| joint(at).1 * shares[at]).sum();
        let normal = normals.get(index).map_or(Vec3::ZERO, |it| Vec3::from(*it));
        let mut shifts = [Vec3::ZERO; 2];
        for (bind, moves) in &morphs {
            let shift = moves.get(index).map_or(Vec3::ZERO, |it| Vec3::from(*it));
            shifts[usize::from(bind.morph) - 1] += placing.transform_vector3(shift * bind.weight);
        }
        let vertex = Vertex {
            position: placing.transform_point3(positions[index].into()),
            normal: (glam::Mat3::from_mat4(placing).inverse().transpose() * normal)
                .normalize_or_zero(),
            uv: transform.transform_point2(uvs.get(index).map_or(Vec2::ZERO, |it| Vec2::from(*it))),
            tint: colour.truncate() * tints.get(index).map_or(Vec3::ONE, |it| Vec3::from(*it)),
            glow: 0.0,
        };
        let carriers = std::array::from_fn(|at| (joint(at).0, shares[at]));
        (
            Corner {
                vertex,
                carriers,
                shifts,
            },
            placing.determinant() < 0.0,
        )
    };
    let (mut corners, mirrored): (Vec<Corner>, Vec<bool>) =
        used.iter().map(|index| corner(*index as usize)).unzip();
    if !corners
        .iter()
        .all(|it| it.vertex.position.is_finite() && it.vertex.uv.is_finite())
    {
        return Err("a vertex in it is infinitely far away".to_owned());
    }
    for triangle in triangles.iter_mut().filter(|it| mirrored[it[0] as usize]) {
        triangle.swap(1, 2);
    }
    if normals.is_empty() {
        smooth(&mut corners, &triangles);
    }
    Ok(Surface {
        corners,
        triangles,
        paint,
    })
}

fn smooth(corners: &mut [Corner], triangles: &[[u32; 3]]) {
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| corners[index as usize].vertex.position);
        for index in triangle {
            corners[*index as usize].vertex.normal += (b - a).cross(c - a);
        }
    }
    for corner in corners {
        corner.vertex.normal = corner.vertex.normal.normalize_or_zero();
    }
}
