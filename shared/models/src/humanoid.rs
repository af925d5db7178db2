//! Finds a person's bones among a model's nodes: by a VRM's own list, or by their names.

use crate::Result;
use crate::document::{Document, list, number};
use crate::model::{Model, Node};
use parlor_avatar::skeleton::*;
use parlor_scene::Skeleton;

const SIDE_NAMES: [&str; 2] = ["left", "right"];
const FINGER_NAMES: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Little"];
const PAIRS: [(&str, [usize; 2]); 8] = [
    ("UpperArm", UPPER_ARM),
    ("LowerArm", LOWER_ARM),
    ("Hand", HAND),
    ("UpperLeg", UPPER_LEG),
    ("LowerLeg", LOWER_LEG),
    ("Foot", FOOT),
    ("Shoulder", SHOULDER),
    ("Eye", EYE),
];
/// So many of the [`PAIRS`] must be there.
const NEEDED: usize = 6;

type Nodes = [Option<usize>; Skeleton::BONES];

pub(crate) struct Bones {
    pub(crate) dialect: &'static str,
    /// The node of each bone. Hips, head and limbs have one.
    pub(crate) nodes: Nodes,
}

/// Each bone with its name in a VRM. From 1.0 on a thumb's three begin with its metacarpal.
pub(crate) fn vrm_names(is_first_version: bool) -> Vec<(usize, String)> {
    let trunk = [
        (HIPS, "hips"),
        (SPINE, "spine"),
        (CHEST, "chest"),
        (NECK, "neck"),
        (HEAD, "head"),
    ];
    let mut names = Vec::from(trunk.map(|(bone, name)| (bone, name.to_owned())));
    for (side, hand) in SIDE_NAMES.into_iter().enumerate() {
        names.extend(PAIRS.map(|(name, pair)| (pair[side], format!("{hand}{name}"))));
        for (finger, name) in FINGER_NAMES.into_iter().enumerate() {
            let parts = match (finger, is_first_version) {
                (0, false) => ["Metacarpal", "Proximal", "Distal"],
                _ => ["Proximal", "Intermediate", "Distal"],
            };
            names.extend((0..3).map(|at| {
                (
                    FINGERS[side] + finger * 3 + at,
                    format!("{hand}{name}{}", parts[at]),
                )
            }));
        }
    }
    names
}

pub(crate) fn find(document: &Document<'_>, model: &Model) -> Result<Bones> {
    let extensions = &document.json["extensions"];
    let [old, new] = ["VRM", "VRMC_vrm"].map(|name| &extensions[name]["humanoid"]["humanBones"]);
    let listed = |is_first_version: bool| {
        let mut nodes = [None; Skeleton::BONES];
        for (bone, name) in vrm_names(is_first_version) {
            let entry = new
                .get(&name)
                .or_else(|| list(old).iter().find(|it| it["bone"] == name));
            nodes[bone] = entry
                .and_then(|it| number(&it["node"]))
                .filter(|node| *node < model.nodes.len());
        }
        nodes
    };
    let (dialect, nodes) = match (old.is_array(), new.is_object()) {
        (_, true) => ("VRM 1.0", listed(false)),
        (true, _) => ("VRM 0.x", listed(true)),
        _ if document.root.skins.is_empty() => return Err("it has no skeleton".to_owned()),
        _ => ("glTF", guess(model)),
    };
    let is_needed = |bone: usize| {
        [HIPS, HEAD].contains(&bone) || PAIRS[..NEEDED].iter().any(|it| it.1.contains(&bone))
    };
    let mut names = vrm_names(false).into_iter().rev();
    match names.find(|(bone, _)| is_needed(*bone) && nodes[*bone].is_none()) {
        Some((_, name)) => Err(format!("no bone in it is a {name}")),
        None => Ok(Bones { dialect, nodes }),
    }
}

/// A name's words in lower case: `mixamorig:LeftForeArm` and `forearm.L` give their side alike.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for letter in name.chars().take(100) {
        spaced.extend((letter.is_uppercase() && last.is_lowercase()).then_some(' '));
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
        last = letter;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

fn guess(model: &Model) -> Nodes {
    let names = Vec::from_iter(model.nodes.iter().map(|node| words(&node.name)));
    let has =
        |node: usize, any: &[&str]| names[node].iter().any(|word| any.contains(&word.as_str()));
    // Rigify cuts each limb's bones in two, as `forearm.L` and `forearm.L.001`.
    let is_half = |node: usize| {
        let Node { name, parent, .. } = &model.nodes[node];
        let whole = name
            .strip_suffix(".001")
            .filter(|_| has(node, &["forearm", "upper", "thigh", "shin"]));
        parent.is_some_and(|parent| whole == Some(&model.nodes[parent].name))
    };
    let helpers = [
        "twist", "roll", "ik", "pole", "target", "end", "lid", "brow",
    ];
    let is_helper =
        |node: usize| has(node, &helpers) || is_half(node) || model.nodes[node].has_mesh;
    // Those with one of some words, and of a side or of none: the nearest to the root first.
    let called = |any: &[&str], side: Option<usize>| {
        let is_of =
            |node: usize, side: usize| has(node, &[SIDE_NAMES[side], &SIDE_NAMES[side][..1]]);
        let fits = |node: &usize| {
            has(*node, any) && !is_helper(*node) && side.is_none_or(|it| is_of(*node, it))
        };
        let mut found = Vec::from_iter((0..names.len()).filter(fits).take(64));
        found.sort_by_cached_key(|node| model.lineage(*node).count());
        found
    };
    let above = |node: usize| model.lineage(node).skip(1).find(|node| !is_helper(*node));
    let fork = |a: Option<usize>, b: Option<usize>| {
        let first = Vec::from_iter(model.lineage(a?));
        model.lineage(b?).find(|node| first.contains(node))
    };

    let mut nodes = [None; Skeleton::BONES];
    for side in 0..2 {
        for ([upper, lower, end], ends, limb) in [
            ([UPPER_ARM, LOWER_ARM, HAND], ["hand", "wrist"], "arm"),
            ([UPPER_LEG, LOWER_LEG, FOOT], ["foot", "ankle"], "leg"),
        ] {
            let third = || called(&[limb], Some(side)).get(2).copied();
            nodes[end[side]] = called(&ends, Some(side)).first().copied().or_else(third);
            nodes[lower[side]] = nodes[end[side]].and_then(above);
            nodes[upper[side]] = nodes[lower[side]].and_then(above);
        }
        nodes[EYE[side]] = called(&["eye"], Some(side)).first().copied();
        let fingers: [&[&str]; 5] = [
            &["thumb"],
            &["index"],
            &["middle"],
            &["ring"],
            &["pinky", "little"],
        ];
        for (finger, any) in fingers.into_iter().enumerate() {
            let mut found = called(any, Some(side));
            found.retain(|node| finger == 0 || !has(*node, &["metacarpal"]));
            for (at, node) in found.into_iter().take(3).enumerate() {
                nodes[FINGERS[side] + finger * 3 + at] = Some(node);
            }
        }
    }
    let chest = fork(nodes[UPPER_ARM[0]], nodes[UPPER_ARM[1]]);
    let hips = fork(fork(nodes[UPPER_LEG[0]], nodes[UPPER_LEG[1]]), chest);
    let is_on_chest = |node: &usize| fork(Some(*node), chest) == chest;
    let head = called(&["head"], None).into_iter().find(is_on_chest);
    nodes[HEAD] = head.or_else(|| {
        called(&["neck", "spine"], None)
            .pop()
            .filter(|node| Some(*node) != chest)
    });
    for (bone, below) in [
        (NECK, HEAD),
        (SHOULDER[0], UPPER_ARM[0]),
        (SHOULDER[1], UPPER_ARM[1]),
    ] {
        nodes[bone] = nodes[below]
            .and_then(above)
            .filter(|node| Some(*node) != chest);
    }
    let back = chest
        .into_iter()
        .flat_map(|chest| model.lineage(chest).skip(1));
    nodes[SPINE] = back
        .take_while(|node| Some(*node) != hips)
        .last()
        .filter(|_| chest != hips);
    (nodes[HIPS], nodes[CHEST]) = (hips, chest.filter(|_| chest != hips));
    nodes
}
