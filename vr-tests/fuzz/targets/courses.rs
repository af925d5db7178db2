//! A golf course's files, as text and as glTF. A sound one is played, and drawn if asked for.

#![no_main]

use parlor_fuzz::sitting::{self, CATALOGUE, Sitting};
use parlor_fuzz::{files_in, outside_files, tape};
use parlor_play::{Content, Parts, Shelf, Viewpoint};
use parlor_scene::Scene;
use serde_json::json;
use std::path::Path;
use std::sync::Once;

/// First pieces that ask for more than the import, which takes far longer.
const PLAYED: &[u8] = b"play";
const DRAWN: &[u8] = b"draw";

fn model() -> Vec<Vec<u8>> {
    let corners = [[-0.5, 0.5], [0.5, 0.5], [0.5, -0.5], [-0.5, -0.5]];
    let numbers = corners.into_iter().flat_map(|[x, z]| [x, 0f32, z]);
    let indices = [0u16, 1, 2, 0, 2, 3].into_iter().flat_map(u16::to_le_bytes);
    let square = Vec::from_iter(numbers.flat_map(f32::to_le_bytes).chain(indices));
    let json = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"name": "Hole_1 par 4", "children": [1, 2, 3]},
            {"name": "Floor", "mesh": 0, "scale": [2, 1, 6]},
            {"name": "Tee", "translation": [0, 0.01, 1]},
            {"name": "Cup", "translation": [0, 0, 0]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
        "materials": [{"name": "Green"}],
        "buffers": [{"byteLength": 60, "uri": "a.bin"}],
        "bufferViews": [
            {"buffer": 0, "byteLength": 48, "byteStride": 12},
            {"buffer": 0, "byteOffset": 48, "byteLength": 12},
        ],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3",
                "min": [-0.5, 0, -0.5], "max": [0.5, 0, 0.5]},
            {"bufferView": 1, "byteOffset": 0, "componentType": 5123, "count": 6, "type": "SCALAR"},
        ],
    });
    vec![
        tape::named("a.gltf", json.to_string().as_bytes()),
        tape::named("a.bin", &square),
    ]
}

fn seeds() -> Vec<Vec<u8>> {
    let island = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/courses/island");
    let paths = files_in(&island).into_iter();
    let holes = paths.filter(|path| path.extension().is_some_and(|ending| ending == "hole"));
    let hole = |path| tape::named("a.hole", &std::fs::read(path).expect("it is shipped"));
    let mut courses = Vec::from_iter(holes.map(|path| vec![hole(path)]));
    let text = "format 1\nname Mine\nhole a.hole 0,9,1 turn=20\nhole a.gltf#1\nprop tulips 30,4";
    let whole = vec![tape::named("a.course", text.as_bytes())];
    courses.extend([[whole, courses[0].clone(), model()].concat(), model()]);
    for files in &courses {
        import(files.iter().map(Vec::as_slice)).expect("each seed is sound");
    }
    let outside = outside_files(&["glb"]).into_iter();
    courses.extend(outside.map(|file| vec![tape::named("a.glb", &file)]));
    let seed = |first: &[u8], files: &[Vec<u8>]| tape::join(&[&[first.to_vec()], files].concat());
    let mut seeds = Vec::from_iter(courses.iter().map(|files| seed(b"", files)));
    seeds.extend(courses.iter().step_by(3).map(|files| seed(PLAYED, files)));
    seeds.push(seed(DRAWN, &courses[0]));
    seeds
}

/// The first file is the one that names the others.
fn import<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> Result<Content, String> {
    let files = Vec::from_iter(pieces.filter_map(tape::name_and_bytes));
    let (first, _) = files.first().ok_or("there are no files")?;
    let golf = CATALOGUE.find(Some("golf"))?;
    (golf.content.expect("it takes courses").import)(first, &mut |name| {
        let file = files.iter().find(|(held, _)| held == name);
        Ok(file.ok_or("there is no such file")?.1.clone())
    })
}

/// The importer catches the panics of the glTF library, at which libFuzzer's own hook would stop.
/// One that is not caught still ends the run.
fn let_panics_unwind() {
    static DONE: Once = Once::new();
    DONE.call_once(|| std::panic::set_hook(Box::new(|panic| eprintln!("{panic}"))));
}

fn run(input: &[u8]) {
    let_panics_unwind();
    let mut pieces = tape::pieces(input);
    let asked = pieces.next().unwrap_or_default();
    let content = import(pieces);
    if content.is_err() || ![PLAYED, DRAWN].contains(&asked) {
        return;
    }
    let shelf = Shelf::from([("mine".to_owned(), content)]);
    let catalogue = CATALOGUE.clone().with_content("golf", shelf);
    let heading = tape::tagged(3, br#"{"course":"mine","bots":0}"#);
    let room = sitting::room(&catalogue, &heading).expect("the options are sound");
    let mut sitting = Sitting::new(room, sitting::seat(), Parts::new());
    sitting.run(6);
    // Its commands are private. This is a strike.
    let strike = (0u8, true, 0u16, (100, -900, 5u32, 0u8));
    let _ = sitting.seat.command(&strike);
    sitting.run(30);
    if asked == DRAWN {
        let scene = &mut Scene::default();
        sitting::draw(&mut sitting.seat, Viewpoint::FirstPerson, scene);
    }
}

parlor_fuzz::target!();
