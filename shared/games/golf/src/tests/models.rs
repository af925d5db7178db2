//! Hosts' courses as glTF models.

use super::import;
use crate::ball::{Outcome, Roll};
use crate::course::Course;
use base64::Engine;
use glam::Vec3;
use parlor_play::Random;
use serde_json::{Value, json};

/// The corners of a level square a metre wide, and then its two triangles.
fn square() -> Vec<u8> {
    let corners = [[-0.5, 0.5], [0.5, 0.5], [0.5, -0.5], [-0.5, -0.5]];
    let numbers = corners.into_iter().flat_map(|[x, z]| [x, 0f32, z]);
    let indices = [0u16, 1, 2, 0, 2, 3].into_iter().flat_map(u16::to_le_bytes);
    numbers.flat_map(f32::to_le_bytes).chain(indices).collect()
}

/// Two holes as a modeller exports them: away from the origin, scaled, and with numbered names.
pub(super) fn model(uri: Option<String>) -> Value {
    let mesh = |material| json!({"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": material}]});
    let mut nodes = vec![
        json!({"name": "Hole_2 par 4", "children": [2, 3, 4, 5], "translation": [40, 3, 7]}),
        json!({"name": "Hole_1", "children": [6, 7, 8, 9]}),
    ];
    for _ in 0..2 {
        nodes.extend([
            json!({"name": "Floor", "mesh": 0, "scale": [2, 1, 6]}),
            json!({"name": "Verge", "mesh": 1, "translation": [2, 0, 0], "scale": [2, 1, 6]}),
            json!({"name": "Tee.001", "translation": [0, 0.01, 1]}),
            json!({"name": "CUP", "translation": [0, 0, 0]}),
        ]);
    }
    let mut model = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1]}],
        "nodes": nodes,
        "meshes": [mesh(0), mesh(1)],
        "materials": [{"name": "Green.002"}, {"name": "Rough"}],
        "buffers": [{"byteLength": 60}],
        "bufferViews": [
            {"buffer": 0, "byteLength": 48},
            {"buffer": 0, "byteOffset": 48, "byteLength": 12},
        ],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3",
                "min": [-0.5, 0, -0.5], "max": [0.5, 0, 0.5]},
            {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"},
        ],
    });
    if let Some(uri) = uri {
        model["buffers"][0]["uri"] = uri.into();
    }
    model
}

pub(super) fn binary(model: &Value) -> Vec<u8> {
    let mut text = model.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let size = |bytes: usize| (bytes as u32).to_le_bytes();
    let head = [*b"glTF", size(2), size(text.len() + 88), size(text.len())].concat();
    [&head[..], b"JSON", &text, &size(60), b"BIN\0", &square()].concat()
}

#[test]
fn a_model_in_each_of_its_forms_is_a_course_whose_materials_say_what_is_in_bounds() {
    let inline = base64::engine::general_purpose::STANDARD.encode(square());
    let inline = format!("data:application/octet-stream;base64,{inline}");
    let text = |uri: String| model(Some(uri)).to_string().into_bytes();
    for (name, bytes) in [
        ("Links.GLB", binary(&model(None))),
        ("Links.gltf", text(inline)),
        ("Links.gltf", text("my%20links.bin".to_owned())),
    ] {
        let content = import(&[(name, &bytes), ("my links.bin", &square())]).unwrap();
        assert!(content.description.contains("“Links”: 2 holes, par 7"));
        for hole in Course::unpack(&content.bytes).unwrap().holes {
            let outcome = |velocity| Roll::new(hole.tee, velocity, 0).finish(&hole);
            assert_eq!(outcome(Vec3::NEG_Z * 1.5), Outcome::Holed);
            assert_eq!(outcome(Vec3::X), Outcome::Rest);
            assert_eq!(outcome(Vec3::X * 2.0), Outcome::Out);
        }
    }
}

#[test]
fn a_hole_in_text_can_take_its_floor_from_a_model() {
    let mut floor = model(None);
    floor["scenes"][0]["nodes"] = json!([6]);
    let hole = b"format 1\nname Mixed\npar 2\nmodel floor.glb\ntee 0,-1\ncup 0,2";
    let content = import(&[("a.hole", hole), ("floor.glb", &binary(&floor))]).unwrap();
    let course = Course::unpack(&content.bytes).unwrap();
    assert_eq!(course.holes[0].floors.len(), 2);
}

#[test]
fn a_hole_that_a_model_does_not_have_is_refused() {
    for number in [0, 3] {
        let course = format!("format 1\nname Mine\nhole a.glb#{number}");
        let files = [
            ("a.course", course.as_bytes()),
            ("a.glb", &binary(&model(None))),
        ];
        let refusal = import(&files).unwrap_err();
        assert!(
            refusal.contains(&format!("no hole {number}, and its last is hole 2")),
            "{refusal}"
        );
    }
}

#[test]
fn a_faulty_model_is_refused_with_its_cause() {
    for (part, value, cause) in [
        ("/materials/0/name", json!("Grass"), "no material is named"),
        ("/nodes/9/name", json!("Flag"), "the hole has no cup"),
        ("/accessors/0/count", json!(3), "is damaged"),
        ("/accessors/1/count", json!(1 << 20), "is damaged"),
        ("/nodes/1/children/0", json!(1), "nested over 64 deep"),
        ("/nodes/6/scale/2", json!(600), "must be from -30 to 30"),
        ("/nodes/6/mesh", json!(9), "not a glTF model"),
    ] {
        let mut model = model(None);
        *model.pointer_mut(part).unwrap() = value;
        let refusal = import(&[("a.glb", &binary(&model))]).unwrap_err();
        assert!(
            refusal.starts_with("a.glb") && refusal.contains(cause),
            "{refusal}"
        );
    }
}

#[test]
fn a_model_that_is_cut_short_is_refused_and_one_with_a_wrong_digit_never_panics() {
    let (whole, mut random) = (binary(&model(None)), Random::new(5));
    for length in (0..whole.len()).step_by(13) {
        assert!(import(&[("a.glb", &whole[..length])]).is_err());
    }
    let digits = (0..whole.len()).filter(|at| whole[*at].is_ascii_digit());
    let refused = digits.filter(|at| {
        let mut bytes = whole.clone();
        bytes[*at] = b'0' + random.below(10) as u8;
        import(&[("a.glb", &bytes)]).is_err()
    });
    assert!(refused.count() > 20);
}
