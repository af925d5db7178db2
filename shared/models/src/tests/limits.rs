//! The limits that the manual states for an avatar: each is tried in full, one over and far over.

use crate::Avatar;
use crate::mannequin::{Dialect, pack, parts};
use serde_json::{Value, json};

/// A light model, changed so.
fn file(change: impl FnOnce(&mut Value, &mut Vec<u8>)) -> Vec<u8> {
    let (mut json, mut buffer) = parts(Dialect::Vrm1, 4);
    change(&mut json, &mut buffer);
    json["buffers"][0]["byteLength"] = buffer.len().into();
    pack(&json, &buffer)
}

/// Adds bytes, and gives the number of their view.
fn view(json: &mut Value, buffer: &mut Vec<u8>, bytes: &[u8]) -> usize {
    buffer.resize(buffer.len().next_multiple_of(4), 0);
    let views = json["bufferViews"].as_array_mut().unwrap();
    views.push(json!({"buffer": 0, "byteOffset": buffer.len(), "byteLength": bytes.len()}));
    buffer.extend(bytes);
    views.len() - 1
}

fn bytes(size: usize) -> Vec<u8> {
    let padded = |length| file(|_, buffer| buffer.resize(length, 0));
    let rest = padded(10 << 20).len() - (10 << 20);
    padded(size - rest)
}

fn triangles(count: usize) -> Vec<u8> {
    file(|json, buffer| {
        let [at, length] = ["byteOffset", "byteLength"]
            .map(|key| json["bufferViews"][2][key].as_u64().unwrap() as usize);
        let indices = buffer[at..at + length].iter().copied().cycle();
        let indices = Vec::from_iter(indices.take(count * 12));
        json["accessors"][4]["bufferView"] = view(json, buffer, &indices).into();
        json["accessors"][4]["count"] = (count * 3).into();
    })
}

/// A part that uses only the first few of so many.
fn vertices(count: usize) -> Vec<u8> {
    file(|json, buffer| {
        dress(json, 2, 1);
        let view = view(json, buffer, &vec![0; count * 12]);
        let places =
            json!({"bufferView": view, "componentType": 5126, "type": "VEC3", "count": count});
        json["accessors"].as_array_mut().unwrap().push(places);
        json["meshes"][0]["primitives"][0]["attributes"] = json!({"POSITION": 8});
    })
}

fn nodes(count: usize) -> Vec<u8> {
    file(|json, _| (json["nodes"].as_array_mut().unwrap()).resize(count, json!({})))
}

/// So many parts, of which each has the next of so many images.
fn dress(json: &mut Value, parts: usize, images: usize) {
    let first = json["meshes"][0]["primitives"][0].clone();
    let each = |make: &dyn Fn(usize) -> Value| Value::from_iter((0..images).map(make));
    json["images"] = vec![json["images"][0].clone(); images].into();
    json["textures"] = each(&|at| json!({"source": at}));
    json["materials"] =
        each(&|at| json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": at}}}));
    let speck = json!({"bufferView": 2, "componentType": 5125, "type": "SCALAR", "count": 30});
    json["accessors"].as_array_mut().unwrap().push(speck);
    let speck =
        |at| json!({"attributes": first["attributes"], "indices": 7, "material": at % images});
    json["meshes"][0]["primitives"] = (1..parts).map(speck).chain([first.clone()]).collect();
}

fn pictured(size: [usize; 2], images: usize) -> Vec<u8> {
    let mut picture = Vec::new();
    let mut encoder = png::Encoder::new(&mut picture, size[0] as u32, size[1] as u32);
    encoder.set_compression(png::Compression::Fastest);
    let texels = vec![0; size[0] * size[1]];
    (encoder.write_header().unwrap().write_image_data(&texels)).unwrap();
    file(|json, buffer| {
        json["images"][0]["bufferView"] = view(json, buffer, &picture).into();
        dress(json, images, images);
    })
}

#[test]
fn an_avatar_is_taken_at_each_limit_and_refused_with_that_limit_beyond() {
    type Make = fn(usize) -> Vec<u8>;
    let parts: Make = |count| file(|json, _| dress(json, count, 1));
    for (make, most, far, cause) in [
        (parts, 1024, 10_000, "over 1024 parts"),
        (bytes, 48 << 20, 96 << 20, "over 48 MiB"),
        (triangles, 200_000, 2_000_000, "over 200000 triangles"),
        (vertices, 600_000, 3_000_000, "600000 vertices"),
        (nodes, 4096, 40_000, "over 4096 nodes"),
        (
            |count| pictured([1, 1], count),
            256,
            1024,
            "over 256 images",
        ),
        (|side| pictured([side, 2], 1), 8192, 1 << 20, "8192 texels"),
        (|side| pictured([2, side], 1), 8192, 1 << 20, "8192 texels"),
    ] {
        Avatar::read(&make(most)).expect(cause);
        for amount in [most + 1, far] {
            let refusal = Avatar::read(&make(amount)).map(drop).expect_err(cause);
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}

#[test]
fn seven_pictures_of_64_mib_unpack_and_more_are_over_512_mib() {
    if !super::slow::is_full_run() {
        return;
    }
    Avatar::read(&pictured([8192; 2], 7)).unwrap();
    for images in [8, 80] {
        let refusal = Avatar::read(&pictured([8192; 2], images)).map(drop);
        assert!(refusal.unwrap_err().contains("over 512 MiB"), "{images}");
    }
}

#[test]
fn a_file_unpacks_to_at_most_512_mib() {
    let file = nodes(17);
    let document = crate::Document::read(&file, &|_| None).unwrap();
    document.spend(511 << 20).unwrap();
    for more in [2 << 20, usize::MAX] {
        assert!(document.spend(more).unwrap_err().contains("over 512 MiB"));
    }
}
