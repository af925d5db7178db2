//! The limits that the manual states for a course: each is tried in full, one over and far over.

use super::import;
use super::models::{binary, model};
use crate::Golf;
use crate::course::Course;
use crate::golfer::Golfer;
use parlor_play::{Catalogue, Content, Entry, Rehearsal, Shelf, Viewer, Viewpoint};
use parlor_protocol::{Setup, TICK_RATE};
use parlor_scene::Scene;
use serde_json::{Value, json};

/// Eight statements besides its format.
const HOLE: &str = "format 1\nname Yard\npar 2\ngreen -4,-1 4,-1 4,9 -4,9\ntee 0,0\ncup 0,1
define dot\nbox 0,0 0.1 red\nend\n";

type Imported = Result<Content, String>;

fn hole(more: &str) -> Imported {
    let mut speck = model(None);
    speck["scenes"][0]["nodes"] = json!([7]);
    let text = format!("{HOLE}{more}");
    import(&[("a.hole", text.as_bytes()), ("a.glb", &binary(&speck))])
}

fn course(statements: &str, hole: &str) -> Imported {
    let text = format!("format 1\nname Mine\n{statements}");
    import(&[("a.course", text.as_bytes()), ("a.hole", hole.as_bytes())])
}

fn each(count: usize, make: impl Fn(usize) -> String) -> String {
    (0..count).map(make).collect()
}

/// Points that go to and fro, a centimetre further each time.
fn zigzag(count: usize) -> String {
    each(count, |at| {
        format!(" {},{}", at % 2, 3.0 + at as f32 / 100.0)
    })
}

/// A model whose first hole has about this many triangles, in tiles beside its floor.
fn tiled(triangles: usize) -> Imported {
    let mut model = model(None);
    for tile in 0..(triangles - 4).div_ceil(2) {
        let place = [
            -2.0 - (tile % 100) as f32 / 10.0,
            0.0,
            (tile / 100) as f32 / 10.0,
        ];
        let node = json!({"mesh": 0, "translation": place, "scale": [0.1, 1, 0.1]});
        let children = model["nodes"][1]["children"].as_array_mut().unwrap();
        children.push((10 + tile).into());
        model["nodes"].as_array_mut().unwrap().push(node);
    }
    import(&[("a.glb", &binary(&model))])
}

/// A model of two plain holes, changed so.
fn modelled(change: impl FnOnce(&mut Value)) -> Imported {
    let mut model = model(None);
    change(&mut model);
    import(&[("a.glb", &binary(&model))])
}

/// The holes have ten nodes. The others lie side by side, or each within the last.
fn nodes(count: usize, are_nested: bool) -> Imported {
    modelled(|model| {
        for at in 10..count {
            let is_parent = are_nested && at + 1 < count;
            let node = json!({"children": Vec::from_iter(is_parent.then_some(at + 1))});
            model["nodes"].as_array_mut().unwrap().push(node);
        }
        let roots = (0..2).chain(10..if are_nested { 11 } else { count });
        model["scenes"][0]["nodes"] = roots.collect();
    })
}

fn buffers(count: usize) -> Imported {
    let spare = json!({"byteLength": 3, "uri": "data:;base64,AAAA"});
    modelled(|model| (model["buffers"].as_array_mut().unwrap()).resize(count, spare))
}

/// The first hole's own 20, and parts that have many corners and too few indices for a triangle.
fn elements(count: usize) -> Imported {
    let mut model = model(None);
    let shares = (20..count)
        .step_by(100_000)
        .map(|at| (count - at).min(100_000));
    let mut parts = model["meshes"][1]["primitives"].take();
    let mut add = |list: &str, item: Value| {
        let list = model[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    };
    let buffer = add("buffers", json!({"byteLength": 1_200_000, "uri": "a.bin"}));
    let view = add(
        "bufferViews",
        json!({"buffer": buffer, "byteLength": 1_200_000}),
    );
    let one = json!({"bufferView": view, "componentType": 5123, "count": 1, "type": "SCALAR"});
    let one = add("accessors", one);
    for share in shares {
        let corners = json!({"bufferView": view, "componentType": 5126, "count": share - 1,
            "type": "VEC3", "min": [0, 0, 0], "max": [0, 0, 0]});
        let part = json!({"attributes": {"POSITION": add("accessors", corners)}, "indices": one});
        parts.as_array_mut().unwrap().push(part);
    }
    model["meshes"][1]["primitives"] = parts;
    import(&[("a.glb", &binary(&model)), ("a.bin", &vec![0; 1_200_000])])
}

/// The plain floor has two pieces.
fn pieces(count: usize) -> Imported {
    let openings = "open 20,20 20,21\n".repeat((count - 2) / 100);
    hole(&(openings + &"green 10,0 11,0 11,1\n".repeat((count - 2) % 100)))
}

#[test]
fn a_course_is_taken_at_each_limit_and_refused_with_that_limit_beyond() {
    type Make = fn(usize) -> Imported;
    #[rustfmt::skip]
    let limits: [(Make, usize, usize, &str); 20] = [
        (|n| course(&"hole a.hole\n".repeat(n), HOLE), 18, 180, "at most 18 holes"),
        (|n| course(&format!("hole a.hole {n},-{n}"), HOLE), 100, 1 << 40, "from -100 to 100"),
        (|n| course(&format!("hole a.hole 0,0,{n}"), HOLE), 10, 100, "from 0 to 10 m up"),
        (|n| hole(&"#".repeat(n - HOLE.len())), 8 << 20, 64 << 20, "over 8 MiB"),
        (|n| hole(&"par 3\n".repeat(n - 8)), 40_000, 400_000, "at most 40000 statements"),
        (|n| hole(&format!("name {}", "é".repeat(n))), 40, 4000, "1 to 40 letters"),
        (|n| hole(&format!("prop dot {n},-{n}")), 30, 1 << 40, "from -30 to 30"),
        (|n| hole(&"spin dot 2,4\n".repeat(n)), 8, 800, "at most 8 moving parts"),
        (|n| hole(&"portal 2,4 2,5 -2,4 -2,5\n".repeat(n)), 4, 400, "at most 4 pairs"),
        (|n| hole(&"hill 2,5 1 0.01\n".repeat(n)), 16, 1600, "at most 16 hills"),
        (|n| hole(&"prop dot 2,4\n".repeat(n)), 300, 30_000, "at most 300 props"),
        (|n| hole(&"route 0,3\n".repeat(n)), 200, 20_000, "at most 200 points of route"),
        (|n| hole(&format!("route{}", zigzag(n))), 100, 2000, "to 100 points"),
        (|n| hole(&"model a.glb\n".repeat(n)), 16, 1600, "up to 16 .glb"),
        (tiled, 20_000, 39_000, "at most 20000 triangles"),
        (|n| nodes(n, false), 20_000, 200_000, "over 20000 nodes"),
        (|n| nodes(10 + n, true), 64, 10_000, "over 64 deep"),
        (buffers, 16, 1600, "over 16 buffers"),
        (elements, 2_000_000, 200_000_000, "at most 2000000 corners"),
        (pieces, 30_000, 300_000, "over 30000 pieces, with 100 for each"),
    ];
    for (make, most, far, cause) in limits {
        Course::unpack(&make(most).expect(cause).bytes).unwrap();
        for amount in [most + 1, far] {
            let refusal = make(amount).map(drop).expect_err(cause);
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}

#[test]
fn what_a_whole_course_or_hole_adds_up_to_is_taken_just_under_its_limit_and_refused_beyond() {
    type Make = fn(usize) -> Imported;
    // A box has 12 triangles, and the plain hole has some of its own and 36 m of edge.
    fn boxes(triangles: usize) -> String {
        "box 9,9 0.1 red\n".repeat(triangles / 12)
    }
    let scenery: Make = |triangles| {
        let heaps = "prop heap 20,20\n".repeat(triangles / 1200);
        let heap = boxes(1200);
        course(
            &format!("hole a.hole\ndefine heap\n{heap}end\n{heaps}"),
            HOLE,
        )
    };
    let edges: Make = |metres| hole(&"green 10,0 14,0 14,1 10,1\n".repeat(metres / 10));
    let kinds: Make = |count| {
        hole(&each(count, |at| {
            format!("define d{at}\n{}end\n", boxes(12))
        }))
    };
    // The built-in kinds have some of their own.
    let defined: Make = |triangles| {
        let heap = "box 9,9 0.1 red copies=40 step=0,0\n".repeat(10);
        hole(&each(triangles / 4800, |at| {
            format!("define d{at}\n{heap}end\n")
        }))
    };
    for (make, under, most, cause) in [
        (defined, 230_400, 240_000, "240000 triangles"),
        (scenery, 118_800, 120_000, "over 120000 triangles"),
        (|count| hole(&boxes(count)), 39_000, 40_008, "over 40000"),
        (edges, 960, 970, "at most 1000 m of edges"),
        (kinds, 170, 171, "at most 200 kinds of prop"),
    ] {
        make(under).expect(cause);
        for amount in [most, most * 10] {
            let refusal = make(amount).map(drop).expect_err(cause);
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}

#[test]
fn eighteen_holes_of_ten_times_the_usual_length_are_imported_drawn_and_played_to_the_end() {
    if !super::slow::is_full_run() {
        return;
    }
    // Their ring is about 400 m across.
    let long = "format 1\nname Long\npar 9\nlane -29,-29 29,29 width=2\ntee -28,-28\ncup 28,28
        hill 0,0 0.8 0.03\nprop palm -20,-10 copies=10 step=3,3";
    let shelf = Shelf::from([("long".to_owned(), course(&"hole a.hole\n".repeat(18), long))]);
    shelf["long"].as_ref().unwrap();
    let catalogue = Catalogue::new(&[Entry::of::<Golf>()]).with_content("golf", shelf);
    let (seed, options) = (3, r#"{"course": "long", "limit": 12}"#.into());
    let mut room = Rehearsal::new(&catalogue, "golf", Setup { seed, options }).unwrap();
    let client = room.join("", true);
    room.run(TICK_RATE);
    let (viewpoint, aspect, mut scene) = (Viewpoint::FirstPerson, 1.0, Scene::default());
    (room.seat(client)).draw(Viewer { viewpoint, aspect }, &mut scene);
    assert!(scene.hud.status.starts_with("Hole 1, par 9"));
    let mut cards = (0..3600).map(|_| {
        room.run(TICK_RATE);
        let golfer: Golfer = room.seat(client).world().unwrap().get(0).unwrap();
        golfer.scores
    });
    let card = cards.find(|scores| scores[17] > 0).unwrap();
    assert!(
        card.iter().filter(|score| **score <= 12).count() > 12,
        "{card:?}"
    );
}
