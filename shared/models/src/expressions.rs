//! Finds the morph targets that open the mouth and shut the eyes.

use crate::document::{list, number};
use parlor_avatar::skeleton::{BLINK, MOUTH};
use serde_json::Value;

/// What plain models call them, the likeliest first. Each set is used together.
const NAMES: [(u8, &[&[&str]]); 2] = [
    (
        MOUTH,
        &[
            &["viseme_aa"],
            &["mouthopen"],
            &["jawopen"],
            &["aa"],
            &["a"],
        ],
    ),
    (
        BLINK,
        &[
            &["eyesclosed"],
            &["blink"],
            &["eyeblinkleft", "eyeblinkright"],
        ],
    ),
];

/// A target of a mesh, and how much of it a morph takes.
pub(crate) struct Bind {
    pub(crate) morph: u8,
    pub(crate) target: usize,
    pub(crate) weight: f32,
}

/// Those for the mesh that a node shows.
pub(crate) fn binds(json: &Value, node: usize, mesh: usize) -> Vec<Bind> {
    let mut found = Vec::new();
    let mut take = |morph: u8, binds: &Value, (key, owner): (&str, usize), full: f64| {
        let own = list(binds)
            .iter()
            .filter(|bind| number(&bind[key]) == Some(owner));
        found.extend(own.take(8).filter_map(|bind| {
            let (target, weight) = (
                number(&bind["index"])?,
                (bind["weight"].as_f64()? / full) as f32,
            );
            Some(Bind {
                morph,
                target,
                weight,
            })
        }));
    };
    let extensions = &json["extensions"];
    for (morph, old, new) in [(MOUTH, "a", "aa"), (BLINK, "blink", "blink")] {
        let groups = list(&extensions["VRM"]["blendShapeMaster"]["blendShapeGroups"]);
        if let Some(group) = groups.iter().find(|group| group["presetName"] == old) {
            take(morph, &group["binds"], ("mesh", mesh), 100.0);
        }
        let preset = &extensions["VRMC_vrm"]["expressions"]["preset"][new];
        take(morph, &preset["morphTargetBinds"], ("node", node), 1.0);
    }
    if found.is_empty() {
        let names = list(&json["meshes"][mesh]["extras"]["targetNames"]);
        let place = |wanted: &&str| {
            (names.iter()).position(|name| {
                name.as_str()
                    .is_some_and(|name| name.eq_ignore_ascii_case(wanted))
            })
        };
        for (morph, sets) in NAMES {
            let targets: Option<Vec<usize>> =
                sets.iter().find_map(|set| set.iter().map(place).collect());
            found.extend(targets.into_iter().flatten().map(|target| Bind {
                morph,
                target,
                weight: 1.0,
            }));
        }
    }
    found
}
