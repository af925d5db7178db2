//! Models that others have made. They are not ours to keep, so `PARLOR_SAMPLES` names their folder.

use crate::picture::Picture;
use crate::{Avatar, Document, Model};
use glam::Vec3;
use std::path::PathBuf;

fn folder() -> Option<PathBuf> {
    std::env::var_os("PARLOR_SAMPLES").map(|folder| PathBuf::from(folder).join("models"))
}

/// Its triangles and the corners of its bounds. Nearly all its normals agree with its winding.
fn survey(file: PathBuf) -> Result<(usize, [Vec3; 2]), String> {
    let (bytes, beside) = (std::fs::read(&file).unwrap(), |name: &str| {
        std::fs::read(file.with_file_name(name)).ok()
    });
    let document = Document::read(&bytes, &beside)?;
    let model = Model::read(&document)?;
    let (mut bounds, mut inside_out) = ([Vec3::MAX, Vec3::MIN], 0);
    for surface in &model.surfaces {
        surface
            .paint
            .image
            .map(|image| Picture::read(&document, image))
            .transpose()?;
        for triangle in &surface.triangles {
            let corners = triangle.map(|index| surface.corners[index as usize].vertex);
            let [a, b, c] = corners.map(|it| it.position);
            bounds = [
                bounds[0].min(a).min(b).min(c),
                bounds[1].max(a).max(b).max(c),
            ];
            inside_out += usize::from(
                (b - a)
                    .cross(c - a)
                    .dot(corners.iter().map(|it| it.normal).sum())
                    < 0.0,
            );
        }
    }
    assert!(
        inside_out * 50 <= model.triangles(),
        "{file:?}: {inside_out}"
    );
    Ok((model.triangles(), bounds))
}

#[test]
fn each_form_of_a_model_gives_the_same_shape() {
    let Some(folder) = folder() else { return };
    let read =
        |name: &str| survey(folder.join(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"));
    for [plain, other] in [
        [
            "Box/glTF-Binary/Box.glb",
            "BoxInterleaved/glTF-Binary/BoxInterleaved.glb",
        ],
        ["Fox/glTF-Binary/Fox.glb", "Fox/derived-meshopt/Fox.glb"],
        [
            "AnimatedMorphCube/glTF-Binary/AnimatedMorphCube.glb",
            "AnimatedMorphCube/glTF-Quantized/AnimatedMorphCube.gltf",
        ],
        [
            "Unicode❤♻Test/glTF-Binary/Unicode❤♻Test.glb",
            "Unicode❤♻Test/glTF/Unicode❤♻Test.gltf",
        ],
    ] {
        let [(count, bounds), (other_count, other_bounds)] = [plain, other].map(read);
        let slack = bounds[0].distance(bounds[1]) / 500.0;
        assert!(count > 0 && count == other_count, "{other}");
        assert!(
            (0..2).all(|at| bounds[at].distance(other_bounds[at]) < slack),
            "{other}: {other_bounds:?}"
        );
    }
    let sparse = read("SimpleSparseAccessor/glTF-Embedded/SimpleSparseAccessor.gltf");
    assert_eq!(sparse, (12, [Vec3::ZERO, Vec3::new(6.0, 4.0, 0.0)]));
    assert_eq!(
        read("TriangleWithoutIndices/glTF-Embedded/TriangleWithoutIndices.gltf").0,
        1
    );
    assert!(read("NegativeScaleTest/glTF-Binary/NegativeScaleTest.glb").0 > 1000);
    for name in [
        "Box/glTF-Draco/Box.gltf",
        "RiggedFigure/glTF-Draco/RiggedFigure.gltf",
    ] {
        assert!(survey(folder.join(name)).unwrap_err().contains("Draco"));
    }
}

#[test]
fn humanoids_are_avatars_and_the_others_are_not() {
    let Some(folder) = folder() else { return };
    let read = |name: &str| Avatar::read(&std::fs::read(folder.join(name)).unwrap());
    for name in [
        "vrm/vrm0_cool_loops.vrm",
        "vrm/vrm1beta_human_male.vrm",
        "vrm/vrm1_isBinary_Overrides.vrm",
        "RiggedFigure/glTF-Binary/RiggedFigure.glb",
    ] {
        survey(folder.join(name)).unwrap();
        read(name).unwrap_or_else(|cause| panic!("{name}: {cause}"));
    }
    let refusal = |name: &str| read(name).unwrap_err();
    assert_eq!(
        refusal("Box/glTF-Binary/Box.glb"),
        "it is no humanoid: it has no skeleton"
    );
    assert_eq!(
        refusal("Fox/glTF-Binary/Fox.glb"),
        "it is no humanoid: it does not stand upright"
    );
}
