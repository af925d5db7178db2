//! A model of balls on a skeleton, made for tests and benchmarks.
//!
//! Its front is red and its back is blue, by a texture. Its left hand is green and its right hand
//! yellow. It is in centimetres, with its arms hanging at an angle.

use glam::{Quat, Vec3};
use parlor_scene::shapes::sphere;
use serde_json::{Value, json};

/// The forms in which a humanoid is saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// VRM 0.x, which faces -Z.
    Vrm0,
    /// VRM 1.0, which faces +Z.
    Vrm1,
    /// Plain glTF, with only its nodes' names to go by.
    Plain,
}

/// Name, parent, place while facing -Z, and the radius of its ball.
fn bones() -> Vec<(String, Option<usize>, Vec3, f32)> {
    let mut bones = vec![
        ("hips".to_owned(), None, Vec3::Y * 90.0, 17.0),
        ("spine".to_owned(), Some(0), Vec3::Y * 105.0, 19.0),
        ("chest".to_owned(), Some(1), Vec3::Y * 125.0, 20.0),
        ("head".to_owned(), Some(2), Vec3::Y * 155.0, 14.0),
    ];
    for (side, out) in [("left", -1.0), ("right", 1.0)] {
        for (name, root, [x, y], radius) in [
            ("UpperArm", Some(2), [20.0, 135.0], 6.0),
            ("LowerArm", None, [40.0, 115.0], 5.0),
            ("Hand", None, [60.0, 95.0], 9.0),
            ("UpperLeg", Some(0), [10.0, 82.0], 8.0),
            ("LowerLeg", None, [12.0, 45.0], 7.0),
            ("Foot", None, [14.0, 8.0], 8.0),
        ] {
            let parent = root.unwrap_or(bones.len() - 1);
            bones.push((
                format!("{side}{name}"),
                Some(parent),
                Vec3::new(x * out, y, 0.0),
                radius,
            ));
        }
    }
    bones
}

fn picture() -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 4, 1);
    encoder.set_color(png::ColorType::Rgb);
    let colours = [255, 0, 0, 0, 0, 255, 0, 255, 0, 255, 255, 0];
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&colours));
    written.expect("the picture has the size that its header gives");
    file
}

/// Its JSON and its buffer. Each ball has this many segments round it.
pub(crate) fn parts(dialect: Dialect, segments: usize) -> (Value, Vec<u8>) {
    let turn = Quat::from_rotation_y(if dialect == Dialect::Vrm0 {
        0.0
    } else {
        std::f32::consts::PI
    });
    let (bones, mut nodes) = (bones(), Vec::new());
    let (mut corners, mut joints, mut binds) =
        (Vec::<f32>::new(), Vec::<u16>::new(), Vec::<f32>::new());
    let (mut indices, mut shifts) = (Vec::<u32>::new(), Vec::<f32>::new());
    for (index, (name, parent, place, radius)) in bones.iter().enumerate() {
        let step = turn * (*place - parent.map_or(Vec3::ZERO, |parent| bones[parent].2));
        let children =
            Vec::from_iter((0..bones.len()).filter(|child| bones[*child].1 == Some(index)));
        nodes.push(json!({"name": name, "translation": step.to_array(), "children": children}));
        binds.extend(glam::Mat4::from_translation(turn * -*place).to_cols_array());
        let ball = sphere(*radius, segments);
        indices.extend(
            ball.indices
                .iter()
                .map(|index| index + joints.len() as u32 / 4),
        );
        for vertex in &ball.vertices {
            let colour = match name.as_str() {
                "leftHand" => 2.0,
                "rightHand" => 3.0,
                _ => f32::from(vertex.normal.z > 0.0),
            };
            corners.extend((turn * (*place + vertex.position)).to_array());
            corners.extend([(colour + 0.5) / 4.0, 0.5, 1.0, 0.0, 0.0, 0.0]);
            joints.extend([index as u16, 0, 0, 0]);
            shifts.extend([
                0.0,
                if name == "head" && vertex.normal.y < -0.5 {
                    -2.0
                } else {
                    0.0
                },
                0.0,
            ]);
        }
    }
    nodes.push(json!({"mesh": 0, "skin": 0}));
    let (mut buffer, mut views) = (Vec::new(), Vec::new());
    let cast = bytemuck::cast_slice::<f32, u8>;
    for bytes in [
        cast(&corners),
        bytemuck::cast_slice(&joints),
        bytemuck::cast_slice(&indices),
        cast(&binds),
        cast(&shifts),
        &picture(),
    ] {
        views.push(json!({"buffer": 0, "byteOffset": buffer.len(), "byteLength": bytes.len()}));
        buffer.extend(bytes);
    }
    views[0]["byteStride"] = 36.into();
    let accessor = |view: u8, offset: u8, kind: u16, shape: &str, count: usize| json!({"bufferView": view, "byteOffset": offset, "componentType": kind, "type": shape, "count": count});
    let (count, named) = (
        joints.len() / 4,
        bones.iter().map(|bone| bone.0.clone()).enumerate(),
    );
    let extensions = match dialect {
        Dialect::Vrm0 => json!({"VRM": {
            "humanoid": {"humanBones": Value::from_iter(named.map(|(node, bone)| json!({"bone": bone, "node": node})))},
            "blendShapeMaster": {"blendShapeGroups": [{"presetName": "a", "binds": [{"mesh": 0, "index": 0, "weight": 100}]}]},
        }}),
        Dialect::Vrm1 => json!({"VRMC_vrm": {
            "humanoid": {"humanBones": Value::from_iter(named.map(|(node, bone)| (bone, json!({"node": node}))))},
            "expressions": {"preset": {"aa": {"morphTargetBinds": [{"node": bones.len(), "index": 0, "weight": 1}]}}},
        }}),
        Dialect::Plain => json!({}),
    };
    let json = json!({
        "asset": {"version": "2.0"},
        "extensions": extensions,
        "scenes": [{"nodes": [0, bones.len()]}],
        "nodes": nodes,
        "skins": [{"joints": Vec::from_iter(0..bones.len()), "inverseBindMatrices": 5}],
        "meshes": [{"extras": {"targetNames": ["mouthOpen"]}, "primitives": [{
            "attributes": {"POSITION": 0, "TEXCOORD_0": 1, "WEIGHTS_0": 2, "JOINTS_0": 3},
            "indices": 4, "material": 0, "targets": [{"POSITION": 6}],
        }]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"bufferView": 5, "mimeType": "image/png"}],
        "accessors": [
            accessor(0, 0, 5126, "VEC3", count),
            accessor(0, 12, 5126, "VEC2", count),
            accessor(0, 20, 5126, "VEC4", count),
            accessor(1, 0, 5123, "VEC4", count),
            accessor(2, 0, 5125, "SCALAR", indices.len()),
            accessor(3, 0, 5126, "MAT4", bones.len()),
            accessor(4, 0, 5126, "VEC3", count),
        ],
        "bufferViews": views,
        "buffers": [{"byteLength": buffer.len()}],
    });
    (json, buffer)
}

pub(crate) fn pack(json: &Value, buffer: &[u8]) -> Vec<u8> {
    let chunk = |kind: &[u8], bytes: &[u8], filler: u8| {
        let length = bytes.len().next_multiple_of(4);
        [
            &(length as u32).to_le_bytes(),
            kind,
            bytes,
            &[filler; 3][..length - bytes.len()],
        ]
        .concat()
    };
    let body = [
        chunk(b"JSON", json.to_string().as_bytes(), b' '),
        chunk(b"BIN\0", buffer, 0),
    ]
    .concat();
    [
        &b"glTF\x02\0\0\0"[..],
        &(body.len() as u32 + 12).to_le_bytes(),
        &body,
    ]
    .concat()
}

/// Its file, with this many segments round each ball.
pub fn mannequin(dialect: Dialect, segments: usize) -> Vec<u8> {
    let (json, buffer) = parts(dialect, segments);
    pack(&json, &buffer)
}
