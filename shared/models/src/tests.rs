//! What becomes of sound models, and how broken ones are refused.

mod limits;
mod samples;
#[path = "../../../vr-tests/tests/common/slow.rs"]
mod slow;

use crate::mannequin::{Dialect, mannequin, pack, parts};
use crate::thinning::BUDGETS;
use crate::{Avatar, Document, Model};
use base64::Engine;
use glam::Vec3;
use parlor_avatar::Figure;
use parlor_avatar::skeleton::*;
use serde_json::{Value, json};

fn changed(change: impl FnOnce(&mut Value)) -> Result<Avatar, String> {
    let (mut json, buffer) = parts(Dialect::Vrm1, 8);
    change(&mut json);
    Avatar::read(&pack(&json, &buffer))
}

fn triangles(figure: &Figure) -> [usize; 2] {
    (figure.levels.each_ref())
        .map(|level| level.iter().map(|part| part.mesh.indices.len() / 3).sum())
}

/// The middle of the vertices whose texel has a colour.
fn middle_of(figure: &Figure, colour: [u8; 3]) -> Vec3 {
    let part = &figure.levels[0][0];
    let picture = &figure.pictures[part.picture.unwrap()];
    let texel =
        |uv: glam::Vec2| picture.texels[(uv.y * 512.0) as usize * 512 + (uv.x * 512.0) as usize];
    let found = Vec::from_iter(
        part.mesh
            .vertices
            .iter()
            .filter(|it| texel(it.uv)[..3] == colour),
    );
    found.iter().map(|it| it.position).sum::<Vec3>() / found.len() as f32
}

#[test]
fn each_dialect_comes_out_facing_ahead_at_our_height_with_its_arms_out() {
    for (dialect, name) in [
        (Dialect::Vrm0, "VRM 0.x"),
        (Dialect::Vrm1, "VRM 1.0"),
        (Dialect::Plain, "glTF"),
    ] {
        let Avatar { figure, about } = Avatar::read(&mannequin(dialect, 12)).unwrap();
        assert!(
            about.starts_with(&format!("a {name} humanoid of ")),
            "{about}"
        );
        let figure = Figure::read(&Figure::unpack(&figure.pack())).unwrap();
        assert!(
            middle_of(&figure, [255, 0, 0]).z < -0.02 && middle_of(&figure, [0, 0, 255]).z > 0.02
        );
        let joints = figure.rest.joints;
        for (side, colour) in [[0, 255, 0], [255, 255, 0]].into_iter().enumerate() {
            let hand = joints[HAND[side]];
            assert!(
                hand.distance(Vec3::new(0.763 * SIDES[side], 1.345, 0.0)) < 0.01,
                "{hand}"
            );
            assert!(middle_of(&figure, colour).distance(hand) < 0.02);
            assert!(figure.rest.way(UPPER_LEG[side], FOOT[side]).normalize().y < -0.9999);
        }
        let mesh = &figure.levels[0][0].mesh;
        let lowest = mesh
            .vertices
            .iter()
            .map(|it| it.position.y)
            .fold(9.0, f32::min);
        assert!(lowest.abs() < 0.01, "{lowest}");
        let jaw = Vec::from_iter(mesh.bindings.iter().filter(|it| it.morph == MOUTH));
        assert!(
            !jaw.is_empty()
                && jaw
                    .iter()
                    .all(|it| it.bones[0] == HEAD as u8 && (it.shift.y + 0.02).abs() < 1e-3)
        );
    }
}

#[test]
fn a_heavy_model_is_thinned_to_the_budgets_and_a_heavier_one_is_refused() {
    let figure = Avatar::read(&mannequin(Dialect::Vrm1, 48)).unwrap().figure;
    for (count, budget) in triangles(&figure).into_iter().zip(BUDGETS) {
        assert!((budget / 2..=budget).contains(&count), "{count}");
    }
    let refusal = Avatar::read(&mannequin(Dialect::Vrm1, 128)).unwrap_err();
    assert!(refusal.starts_with("it is too large"), "{refusal}");
}

#[test]
fn a_two_sided_material_gets_backs_and_a_masked_one_is_a_cutout() {
    let plain = changed(|_| {}).unwrap().figure;
    let fancy = changed(|json| {
        json["materials"][0]["doubleSided"] = true.into();
        json["materials"][0]["alphaMode"] = "MASK".into();
    });
    let fancy = fancy.unwrap().figure;
    assert_eq!(triangles(&fancy)[0], 2 * triangles(&plain)[0]);
    assert!(fancy.levels[0][0].cutout && !plain.levels[0][0].cutout);
}

#[test]
fn many_images_share_four_pages_and_keep_their_colours() {
    let avatar = changed(|json| {
        let first = json["meshes"][0]["primitives"][0].clone();
        let each = |make: &dyn Fn(usize) -> Value| Value::from_iter((0..9).map(make));
        json["images"] = each(&|_| json!({"bufferView": 5, "mimeType": "image/png"}));
        json["textures"] = each(&|at| json!({"source": at}));
        json["materials"] =
            each(&|at| json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": at}}}));
        json["meshes"][0]["primitives"] =
            each(&|at| json!({"attributes": first["attributes"], "indices": 4, "material": at}));
    });
    let mut figure = avatar.unwrap().figure;
    assert_eq!((figure.pictures.len(), figure.levels[0].len()), (4, 4));
    while !figure.levels[0].is_empty() {
        assert!(middle_of(&figure, [0, 255, 0]).distance(figure.rest.joints[HAND[0]]) < 0.03);
        figure.levels[0].remove(0);
    }
}

#[test]
fn a_small_part_of_a_heavy_model_is_kept_whole_and_many_parts_share_one_list_of_vertices() {
    let (mut json, buffer) = parts(Dialect::Vrm1, 48);
    let whole = json["meshes"][0]["primitives"][0].clone();
    let speck = json!({"bufferView": 2, "byteOffset": 6000, "componentType": 5125, "type": "SCALAR", "count": 6});
    json["accessors"].as_array_mut().unwrap().push(speck);
    let specks = std::iter::repeat_n(
        json!({"attributes": whole["attributes"], "indices": 7}),
        900,
    );
    json["meshes"][0]["primitives"] = Value::from_iter(specks.chain([whole]));
    let figure = Avatar::read(&pack(&json, &buffer)).unwrap().figure;
    assert_eq!(figure.levels[1][0].mesh.indices.len(), 900 * 6);
    assert!(triangles(&figure)[1] <= BUDGETS[1]);
}

#[test]
fn a_mesh_that_is_named_like_a_bone_and_the_second_half_of_a_bone_are_passed_over() {
    let (mut json, buffer) = parts(Dialect::Plain, 8);
    let plain = Avatar::read(&pack(&json, &buffer)).unwrap().figure;
    json["nodes"][16]["name"] = "HandLeft".into();
    (json["nodes"][5]["name"], json["nodes"][5]["children"]) =
        ("DEF-forearm.L".into(), json!([17]));
    let half = json!({"name": "DEF-forearm.L.001", "children": [6]});
    json["nodes"].as_array_mut().unwrap().push(half);
    json["nodes"][3]["name"] = "DEF-spine.006".into();
    assert_eq!(
        Avatar::read(&pack(&json, &buffer)).unwrap().figure.rest,
        plain.rest
    );
}

#[test]
fn a_refusal_names_its_cause() {
    let cases: [(&str, Value, &str); 11] = [
        (
            "/extensions/VRMC_vrm/humanoid/humanBones/leftHand",
            json!({}),
            "no humanoid: no bone in it is a leftHand",
        ),
        (
            "/nodes/0",
            json!({"children": [1, 7, 13], "rotation": [0.7, 0, 0, 0.7]}),
            "does not stand upright",
        ),
        ("/nodes/3/children", json!([0]), "each other's children"),
        ("/nodes/3/children", json!([1]), "two parents"),
        ("/skins/0/joints/0", json!(99), "names node 99"),
        ("/accessors/0/count", json!(1u64 << 40), "too large"),
        (
            "/bufferViews/0/byteLength",
            json!(u64::MAX),
            "view 0 is damaged or cut short",
        ),
        (
            "/buffers/0",
            json!({"byteLength": 1, "uri": "../../etc/passwd"}),
            "needs another file",
        ),
        (
            "/images/0",
            json!({"uri": "http://example.invalid/a.png"}),
            "needs another file",
        ),
        ("/images/0/bufferView", json!(1), "neither PNG nor JPEG"),
        ("/asset", json!(3), "not a VRM or glTF model"),
    ];
    for (path, value, cause) in cases {
        let refusal = changed(|json| *json.pointer_mut(path).unwrap() = value).unwrap_err();
        assert!(refusal.contains(cause), "{path}: {refusal}");
    }
    assert_eq!(Avatar::read(&[]).unwrap_err(), "it is empty");
    assert_eq!(
        Avatar::read(&mannequin(Dialect::Vrm0, 4)[..9000]).unwrap_err(),
        "it ends early"
    );
}

#[test]
fn a_text_file_with_a_mark_and_windows_line_ends_reads_like_the_binary() {
    let (mut json, buffer) = parts(Dialect::Plain, 8);
    let data = base64::engine::general_purpose::STANDARD.encode(&buffer);
    json["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{data}").into();
    let text = format!("\u{feff}{json:#}\n\n").replace('\n', "\r\n");
    let [text, binary] =
        [text.into_bytes(), mannequin(Dialect::Plain, 8)].map(|file| Avatar::read(&file).unwrap());
    assert!(text.figure == binary.figure);
}

#[test]
fn a_mirrored_node_keeps_its_outside_and_a_sparse_accessor_its_changes() {
    let floats = [
        0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 9.0, 9.0, 9.0, 0.0, 1.0, 0.0,
    ];
    let buffer = [bytemuck::cast_slice(&floats), &[2u8][..]].concat();
    let json = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0, "scale": [-1, 1, 1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3, "sparse": {
            "count": 1,
            "indices": {"bufferView": 0, "byteOffset": 48, "componentType": 5121},
            "values": {"bufferView": 0, "byteOffset": 36},
        }}],
        "bufferViews": [{"buffer": 0, "byteLength": 49}],
        "buffers": [{"byteLength": 49}],
    });
    let model = Model::read(&Document::read(&pack(&json, &buffer), &|_| None).unwrap()).unwrap();
    let surface = &model.surfaces[0];
    let corners = surface.triangles[0].map(|index| surface.corners[index as usize].vertex);
    assert_eq!(
        corners.map(|it| it.position),
        [Vec3::ZERO, Vec3::Y, Vec3::NEG_X]
    );
    assert_eq!(corners[0].normal, Vec3::Z);
}

fn numbers<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Array(all) => all.iter_mut().for_each(|it| numbers(it, found)),
        Value::Object(all) => all.values_mut().for_each(|it| numbers(it, found)),
        _ => found.push(value),
    }
}

#[test]
fn a_damaged_file_is_refused_or_gives_a_sound_figure() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(9), 0);
    for round in 0..300 {
        let (mut json, mut buffer) =
            parts([Dialect::Vrm0, Dialect::Vrm1, Dialect::Plain][round % 3], 4);
        // Decoding its picture would take most of the time.
        json["materials"][0] = json!({});
        let mut found = Vec::new();
        numbers(&mut json, &mut found);
        for _ in 0..2 {
            let at = random.usize(..found.len());
            *found[at] = random
                .choice([json!(0), json!(1), json!(5), json!(u32::MAX), json!(-1e38)])
                .unwrap();
            let at = random.usize(..buffer.len());
            buffer[at] = random.u8(..);
        }
        match Avatar::read(&pack(&json, &buffer)) {
            Ok(avatar) => assert!(Figure::read(&Figure::unpack(&avatar.figure.pack())).is_some()),
            Err(_) => refused += 1,
        }
    }
    assert!((30..270).contains(&refused), "{refused}");
}
