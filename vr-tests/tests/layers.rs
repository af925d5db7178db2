//! Which crate may know which. `docs/architecture.md` gives the reasons.

use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

/// Each crate of the workspace, with the crates that it names outside its tests.
struct Workspace {
    dependencies: BTreeMap<String, Vec<String>>,
    games: Vec<String>,
}

impl Workspace {
    fn read() -> Self {
        let arguments = ["metadata", "--format-version=1", "--no-deps", "--offline"];
        let output = Command::new(env!("CARGO"))
            .args(arguments)
            .output()
            .unwrap();
        let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
        let packages = metadata["packages"].as_array().unwrap();
        let name = |item: &Value| item["name"].as_str().unwrap().to_owned();
        let named = |package: &Value| {
            let all = package["dependencies"].as_array().unwrap().iter();
            (
                name(package),
                all.filter(|used| used["kind"].is_null())
                    .map(name)
                    .collect(),
            )
        };
        let is_game = |package: &&Value| {
            package["manifest_path"]
                .as_str()
                .unwrap()
                .contains("shared/games/")
                && package["name"] != "parlor-catalogue"
        };
        Self {
            dependencies: packages.iter().map(named).collect(),
            games: packages.iter().filter(is_game).map(name).collect(),
        }
    }

    /// All that a crate names, or reaches through the workspace's other crates.
    fn reach(&self, name: &str) -> BTreeSet<&str> {
        let direct = self.dependencies.get(name).into_iter().flatten();
        direct
            .flat_map(|used| self.reach(used).into_iter().chain([used.as_str()]))
            .collect()
    }

    #[track_caller]
    fn assert_never_reaches(&self, name: &str, forbidden: &[&str]) {
        assert!(self.dependencies.contains_key(name), "there is no {name}");
        let reach = self.reach(name);
        let found: Vec<_> = forbidden
            .iter()
            .filter(|other| reach.contains(*other))
            .collect();
        assert!(found.is_empty(), "{name} knows {found:?}");
    }
}

const NETWORK: [&str; 4] = ["tokio", "quinn", "socket2", "parlor-link"];
const SHELLS: [&str; 6] = [
    "winit",
    "gilrs",
    "kira",
    "openxr",
    "web-sys",
    "wasm-bindgen",
];

#[test]
fn rules_and_scenes_know_no_socket_no_gpu_and_no_shell() {
    let workspace = Workspace::read();
    let pure = [
        "parlor-avatar",
        "parlor-models",
        "parlor-protocol",
        "parlor-play",
        "parlor-scene",
        "parlor-sound",
        "parlor-voxels",
        "parlor-worlds",
    ];
    for name in workspace.games.iter().map(String::as_str).chain(pure) {
        workspace.assert_never_reaches(
            name,
            &[&NETWORK[..], &SHELLS, &["wgpu", "getrandom"]].concat(),
        );
    }
}

#[test]
fn the_renderer_the_client_and_the_server_keep_to_their_sides() {
    let workspace = Workspace::read();
    let rules = ["parlor-play", "parlor-protocol"];
    workspace.assert_never_reaches("parlor-render", &[&NETWORK[..], &SHELLS, &rules].concat());
    workspace.assert_never_reaches("parlor-scene", &rules);
    workspace.assert_never_reaches("parlor-sound", &rules);
    workspace.assert_never_reaches("parlor-client", &[&NETWORK[..], &SHELLS].concat());
    workspace.assert_never_reaches("parlor-server", &["wgpu"]);
    // The server never decodes, and no client reads a stranger's model.
    workspace.assert_never_reaches("parlor-server", &["opus", "openh264"]);
    workspace.assert_never_reaches("parlor-web", &["parlor-models"]);
}

#[test]
fn only_the_catalogue_names_a_game() {
    let workspace = Workspace::read();
    assert!(workspace.games.contains(&"parlor-arena".to_owned()));
    for game in &workspace.games {
        let users = workspace
            .dependencies
            .iter()
            .filter(|(_, used)| used.contains(game));
        assert_eq!(
            users.map(|(name, _)| name).collect::<Vec<_>>(),
            ["parlor-catalogue"],
            "{game}"
        );
    }
}
