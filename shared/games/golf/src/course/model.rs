//! Writes a glTF model out in the course's own words, so that no client needs to read one.
//!
//! `FILE` is the model as a course, `FILE#3` its third hole, and `FILE#all` the whole of it as part
//! of a hole.

use crate::collider::bounds;
use crate::surface::Surface;
use base64::Engine;
use glam::{Mat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::{Accessor, Gltf, Node, Primitive, Semantic};
use parlor_play::ReadFile;
use parlor_scene::Colour;
use std::fmt::Write;

const MOST_TRIANGLES: usize = 20_000;
/// Corners and indices that are read for a hole, whether or not they make triangles. Parts can share
/// one long list of corners, which is read for each.
const MOST_ELEMENTS: usize = 100 * MOST_TRIANGLES;
/// Nodes that are visited, and how deep. A file's nodes can be made to go round in a ring.
const MOST_NODES: [usize; 2] = [20_000, 64];

/// The nodes beneath one, each with its transform.
type Nodes<'a> = Vec<(Node<'a>, Mat4)>;

fn name_of(node: &Node<'_>) -> String {
    node.name().unwrap_or_default().trim().to_lowercase()
}

/// The number after a word at the start of a name or within it, as in `Hole_12 par 3`.
fn number_after(name: &str, word: &str) -> Option<u32> {
    let rest = name
        .split_once(word)?
        .1
        .trim_start_matches([' ', '_', '-', '.']);
    rest.split(|letter: char| !letter.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

/// Whether a name is this word, perhaps with a number or more words after it.
fn is_called(name: &str, word: &str) -> bool {
    (name.strip_prefix(word)).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

fn gather<'a>(
    node: Node<'a>,
    parent: Mat4,
    depth: usize,
    found: &mut Nodes<'a>,
) -> Result<(), String> {
    if found.len() == MOST_NODES[0] || depth == MOST_NODES[1] {
        let [count, depth] = MOST_NODES;
        return Err(format!(
            "it has over {count} nodes, or they are nested over {depth} deep"
        ));
    }
    let placing = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
    found.push((node.clone(), placing));
    node.children()
        .try_for_each(|child| gather(child, placing, depth + 1, found))
}

fn unescaped(uri: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), uri.as_bytes());
    while let [first, after @ ..] = rest {
        let digits = after.get(..2).and_then(|two| str::from_utf8(two).ok());
        let coded = digits
            .and_then(|two| u8::from_str_radix(two, 16).ok())
            .filter(|_| *first == b'%');
        bytes.push(coded.unwrap_or(*first));
        rest = &after[coded.map_or(0, |_| 2)..];
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn buffers(file: &str, model: &Gltf, read: &mut ReadFile<'_>) -> Result<Vec<Vec<u8>>, String> {
    let folder = &file[..file.rfind('/').map_or(0, |slash| slash + 1)];
    let load = |buffer: gltf::Buffer<'_>| match buffer.source() {
        gltf::buffer::Source::Bin => model
            .blob
            .clone()
            .ok_or("its binary part is missing".to_owned()),
        gltf::buffer::Source::Uri(uri) => match uri.split_once(";base64,") {
            Some((_, data)) => (base64::engine::general_purpose::STANDARD.decode(data))
                .map_err(|error| format!("buffer {}: {error}", buffer.index())),
            None => read(&(folder.to_owned() + &unescaped(uri)))
                .map_err(|cause| format!("{uri}: {cause}")),
        },
    };
    match model.buffers().len() {
        ..=16 => model.buffers().map(load).collect(),
        _ => Err("it has over 16 buffers".to_owned()),
    }
}

/// Whether the reader can be trusted with an accessor, which it does not check by itself.
fn is_sound(accessor: &Accessor<'_>, dimensions: Dimensions, types: &[DataType]) -> bool {
    let fits = |view: gltf::buffer::View<'_>| {
        let reaches = [view.offset(), view.length(), accessor.offset()];
        view.stride().is_none_or(|stride| stride >= accessor.size())
            && reaches.iter().all(|at| *at < 1 << 30)
    };
    accessor.dimensions() == dimensions
        && types.contains(&accessor.data_type())
        && (1..1 << 24).contains(&accessor.count())
        && accessor.sparse().is_none()
        && accessor.view().is_some_and(fits)
}

fn triangles(
    primitive: &Primitive<'_>,
    buffers: &[Vec<u8>],
    placing: Mat4,
) -> Option<Vec<[Vec3; 3]>> {
    let whole = [DataType::U8, DataType::U16, DataType::U32];
    let indices = primitive.indices();
    if !is_sound(
        &primitive.get(&Semantic::Positions)?,
        Dimensions::Vec3,
        &[DataType::F32],
    ) || indices
        .as_ref()
        .is_some_and(|indices| !is_sound(indices, Dimensions::Scalar, &whole))
        || primitive.mode() != gltf::mesh::Mode::Triangles
    {
        return None;
    }
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let points = Vec::from_iter(
        reader
            .read_positions()?
            .map(|at| placing.transform_point3(at.into())),
    );
    let order = match indices {
        Some(_) => Vec::from_iter(reader.read_indices()?.into_u32()),
        None => Vec::from_iter(0..points.len() as u32),
    };
    let corner = |index: u32| points.get(index as usize).copied();
    let mirrored = placing.determinant() < 0.0;
    let triangle = |&[a, b, c]: &[u32; 3]| {
        let (b, c) = if mirrored { (c, b) } else { (b, c) };
        Some([corner(a)?, corner(b)?, corner(c)?])
    };
    order.as_chunks().0.iter().map(triangle).collect()
}

/// The statements for some nodes. With `centred`, the tee is at the origin and the lowest floor at 0.
fn statements(nodes: &Nodes<'_>, buffers: &[Vec<u8>], centred: bool) -> Result<String, String> {
    let (mut faces, mut marks, mut elements) = (Vec::new(), Vec::new(), 0usize);
    for (node, placing) in nodes {
        let name = name_of(node);
        if let Some(mark) = ["tee", "cup", "route"]
            .into_iter()
            .find(|mark| is_called(&name, mark))
        {
            marks.push((number_after(&name, mark), mark, placing.w_axis.truncate()));
            continue;
        }
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            let material = primitive.material();
            let named = material.name().unwrap_or_default().to_lowercase();
            let surface = Surface::NAMED
                .into_iter()
                .find(|(word, _)| is_called(&named, word));
            let (word, surface) = surface.unwrap_or(("rail", Surface::Rail));
            let [red, green, blue, _] = material.pbr_metallic_roughness().base_color_factor();
            let [red, green, blue] = Colour(Vec3::new(red, green, blue)).to_srgb();
            let ghost = if is_called(&named, "decor") {
                " ghost"
            } else {
                ""
            };
            let look = format!("{red:02x}{green:02x}{blue:02x} surface={word}{ghost}");
            let lists = [primitive.get(&Semantic::Positions), primitive.indices()];
            let counts = lists.iter().flatten().map(Accessor::count);
            elements = counts.fold(elements, usize::saturating_add);
            if elements > MOST_ELEMENTS {
                return Err(format!(
                    "a hole's meshes have at most {MOST_ELEMENTS} corners and indices"
                ));
            }
            let read = triangles(&primitive, buffers, *placing).ok_or_else(|| {
                format!("the mesh of {name:?} is not plain triangles, or is damaged")
            })?;
            if faces.len() + read.len() > MOST_TRIANGLES {
                return Err(format!("a hole has at most {MOST_TRIANGLES} triangles"));
            }
            faces.extend(
                read.into_iter()
                    .map(|corners| (corners, surface, look.clone())),
            );
        }
    }
    let greens = faces
        .iter()
        .filter(|(_, surface, _)| surface.is_in_bounds());
    let lowest = bounds(greens.flat_map(|(corners, ..)| *corners)).mins.y;
    if centred && lowest == f32::MAX {
        return Err("no material is named “green”, so nothing is in bounds".to_owned());
    }
    let tee = marks
        .iter()
        .find(|(_, mark, _)| *mark == "tee")
        .filter(|_| centred);
    let origin = tee.map_or(Vec3::ZERO, |(.., at)| at.with_y(lowest));
    let point = |at: Vec3| {
        let [right, up, back] = (((at - origin) * 1e4).round() / 1e4).to_array();
        format!(" {right},{},{up}", -back)
    };
    let mut text = String::new();
    for (corners, _, look) in faces {
        let _ = writeln!(text, "triangle{} {look}", corners.map(point).concat());
    }
    marks.sort_by_key(|(number, ..)| *number);
    let (route, ends): (Vec<_>, Vec<_>) = marks.into_iter().partition(|mark| mark.1 == "route");
    for (_, mark, at) in ends {
        let _ = writeln!(text, "{mark}{}", point(at));
    }
    if !route.is_empty() {
        let _ = writeln!(
            text,
            "route{}",
            String::from_iter(route.iter().map(|mark| point(mark.2)))
        );
    }
    Ok(text)
}

pub(super) fn transcribe(name: &str, read: &mut ReadFile<'_>) -> Result<String, String> {
    let (file, part) = name.split_once('#').unwrap_or((name, ""));
    let bytes = read(file)?;
    // The reader indexes by a file's own numbers before it has checked them all.
    let parsed = std::panic::catch_unwind(|| {
        Gltf::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes))
    });
    let model = parsed.map_err(|_| "it is a damaged glTF model")?;
    let model =
        model.map_err(|error| format!("it is not a glTF model that can be read: {error}"))?;
    let (scene, mut all) = (
        model.default_scene().or(model.scenes().next()),
        Nodes::new(),
    );
    for root in scene.ok_or("it has no scene")?.nodes() {
        gather(root, Mat4::IDENTITY, 0, &mut all)?;
    }
    let number = |(node, _): &(Node<'_>, Mat4)| number_after(&name_of(node), "hole");
    let mut holes = Vec::from_iter(
        all.iter()
            .filter(|found| found.0.children().len() > 0 && number(found).is_some()),
    );
    holes.sort_by_key(|found| number(found));
    if part.is_empty() {
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        let title = String::from_iter(
            stem.chars()
                .filter(|letter| !"\"“”".contains(*letter))
                .take(40),
        );
        let lines = (1..=holes.len().max(1)).map(|number| format!("hole \"{file}#{number}\"\n"));
        return Ok(format!(
            "format 1\nname \"{title}\"\n{}",
            String::from_iter(lines)
        ));
    }
    let buffers = buffers(file, &model, read)?;
    let Ok(number) = part.parse::<usize>() else {
        return Ok(format!("format 1\n{}", statements(&all, &buffers, false)?));
    };
    let count = holes.len().max(1);
    if !(1..=count).contains(&number) {
        return Err(format!(
            "it has no hole {number}, and its last is hole {count}"
        ));
    }
    let (mut nodes, mut par) = (all.clone(), None);
    if let Some((node, placing)) = holes.get(number - 1) {
        (nodes, par) = (
            vec![(node.clone(), *placing)],
            number_after(&name_of(node), "par"),
        );
        node.children()
            .try_for_each(|child| gather(child, *placing, 0, &mut nodes))?;
    }
    let (par, body) = (par.unwrap_or(3), statements(&nodes, &buffers, true)?);
    Ok(format!("format 1\nname Hole {number}\npar {par}\n{body}"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn corners_count_each_time_that_they_are_read_even_if_they_make_no_triangle() {
        let (corners, part) = (50_000, json!({"attributes": {"POSITION": 0}, "indices": 1}));
        let model = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": vec![0; 300]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": vec![part; 300]}],
            "buffers": [{"byteLength": corners * 12, "uri": "a.bin"}],
            "bufferViews": [{"buffer": 0, "byteLength": corners * 12}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": corners, "type": "VEC3",
                    "min": [0, 0, 0], "max": [0, 0, 0]},
                {"bufferView": 0, "componentType": 5123, "count": 1, "type": "SCALAR"},
            ],
        });
        let refusal = super::transcribe("a.gltf#1", &mut |name| match name {
            "a.bin" => Ok(vec![0; corners * 12]),
            _ => Ok(model.to_string().into_bytes()),
        });
        assert!(refusal.unwrap_err().contains("2000000 corners and indices"));
    }
}
