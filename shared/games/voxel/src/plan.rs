//! What a world is made from, and the options that choose it.

use parlor_play::{GameOption, OptionKind};
use parlor_protocol::Setup;
use parlor_voxels::{GENERATOR, Terrain, WorldType};
use serde::Deserialize;

/// The types of world by name. Their order is their number in saves and on the wire.
const KINDS: [(&str, WorldType); 4] = [
    ("generated", WorldType::Generated),
    ("flat", WorldType::Flat),
    ("castle", WorldType::Castle),
    ("imported", WorldType::Imported),
];

/// An imported world comes from a file, so the menus do not offer that type.
pub(crate) const OPTIONS: &[GameOption] = &[
    GameOption {
        key: "mode",
        label: "Mode",
        kind: OptionKind::Choice(&["creative"]),
    },
    GameOption {
        key: "type",
        label: "Type",
        kind: OptionKind::Choice(&[KINDS[0].0, KINDS[1].0, KINDS[2].0]),
    },
];

/// Everything about a world that never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    /// Decides its terrain.
    pub seed: u64,
    /// Its type.
    pub kind: WorldType,
    /// The version of the generator that made it.
    pub generator: u16,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    r#type: Option<String>,
    mode: Option<String>,
}

impl Plan {
    /// A new world.
    pub fn new(seed: u64, kind: WorldType) -> Self {
        Self {
            seed,
            kind,
            generator: GENERATOR,
        }
    }

    pub(crate) fn of_setup(setup: &Setup) -> Result<Self, String> {
        let options: Options = match setup.options.is_empty() {
            true => Options::default(),
            false => serde_json::from_slice(&setup.options)
                .map_err(|error| format!("the voxel world's options: {error}"))?,
        };
        let is = |given: &str, name: &str| given.trim().eq_ignore_ascii_case(name);
        if options.mode.is_some_and(|mode| !is(&mode, "creative")) {
            return Err("the voxel world's only mode is creative".to_owned());
        }
        let wanted = options.r#type.as_deref().unwrap_or(KINDS[0].0);
        let (_, kind) = (KINDS.iter().find(|(name, _)| is(wanted, name))).ok_or_else(|| {
            let names = KINDS.map(|(name, _)| name).join(", ");
            format!("a voxel world's type is one of: {names}")
        })?;
        Ok(Self::new(setup.seed, *kind))
    }

    /// Undoes [`Plan::of_setup`].
    pub(crate) fn setup(&self) -> Setup {
        let options = format!(r#"{{"type":"{}"}}"#, self.kind_name());
        Setup {
            seed: self.seed,
            options: options.into(),
        }
    }

    /// The plan that was stored as these numbers, unless a later version made it.
    pub(crate) fn of_numbers(seed: u64, kind: u8, generator: u16) -> Result<Self, String> {
        let kind = KINDS.get(usize::from(kind));
        let (_, kind) = kind.ok_or("its type is one that this version does not know")?;
        if generator != GENERATOR {
            return Err(format!(
                "its terrain is by generator {generator}, and this version has {GENERATOR}"
            ));
        }
        Ok(Self::new(seed, *kind))
    }

    pub(crate) fn kind_number(&self) -> u8 {
        let position = KINDS.iter().position(|(_, kind)| *kind == self.kind);
        position.unwrap_or_default() as u8
    }

    pub(crate) fn kind_name(&self) -> &'static str {
        KINDS[usize::from(self.kind_number())].0
    }

    pub(crate) fn terrain(&self) -> Terrain {
        Terrain::new(self.seed, self.kind)
    }
}
