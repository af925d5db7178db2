//! What a world is made from, and the options that choose it.

use crate::grid::Realm;
use parlor_play::{GameOption, OptionKind};
use parlor_protocol::Setup;
use parlor_voxels::{GENERATOR, Terrain, WorldType};
use serde::{Deserialize, Serialize};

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
        kind: OptionKind::Choice(&["creative", "survival"]),
    },
    GameOption {
        key: "type",
        label: "Type",
        kind: OptionKind::Choice(&[KINDS[0].0, KINDS[1].0, KINDS[2].0]),
    },
    GameOption {
        key: "hunger",
        label: "Survival: hunger",
        kind: OptionKind::Switch(true),
    },
    GameOption {
        key: "damage",
        label: "Survival: damage",
        kind: OptionKind::Switch(true),
    },
    GameOption {
        key: "wear",
        label: "Survival: wear",
        kind: OptionKind::Switch(true),
    },
];

/// Which of survival's hardships a world has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hardships {
    /// Whether players need food.
    pub hunger: bool,
    /// Whether they can be hurt.
    pub damage: bool,
    /// Whether tools and armour wear out.
    pub wear: bool,
}

impl Hardships {
    /// The usual ones.
    pub const ALL: Self = Self {
        hunger: true,
        damage: true,
        wear: true,
    };
}

/// Everything about a world that never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    /// Decides its terrain.
    pub seed: u64,
    /// Its type.
    pub kind: WorldType,
    /// The version of the generator that made it.
    pub generator: u16,
    /// With none, it is a creative world.
    pub survival: Option<Hardships>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    r#type: Option<String>,
    mode: Option<String>,
    hunger: Option<bool>,
    damage: Option<bool>,
    wear: Option<bool>,
}

impl Plan {
    /// A new creative world.
    pub fn new(seed: u64, kind: WorldType) -> Self {
        Self {
            seed,
            kind,
            generator: GENERATOR,
            survival: None,
        }
    }

    pub(crate) fn of_setup(setup: &Setup) -> Result<Self, String> {
        let options: Options = match setup.options.is_empty() {
            true => Options::default(),
            false => serde_json::from_slice(&setup.options)
                .map_err(|error| format!("the voxel world's options: {error}"))?,
        };
        let is = |given: &str, name: &str| given.trim().eq_ignore_ascii_case(name);
        let [hunger, damage, wear] =
            [options.hunger, options.damage, options.wear].map(|on| on != Some(false));
        let survival = match options.mode.as_deref() {
            Some(mode) if is(mode, "survival") => Some(Hardships {
                hunger,
                damage,
                wear,
            }),
            Some(mode) if !is(mode, "creative") => {
                return Err("a voxel world's mode is creative or survival".to_owned());
            }
            _ => None,
        };
        let wanted = options.r#type.as_deref().unwrap_or(KINDS[0].0);
        let (_, kind) = (KINDS.iter().find(|(name, _)| is(wanted, name))).ok_or_else(|| {
            let names = KINDS.map(|(name, _)| name).join(", ");
            format!("a voxel world's type is one of: {names}")
        })?;
        Ok(Self {
            survival,
            ..Self::new(setup.seed, *kind)
        })
    }

    /// Undoes [`Plan::of_setup`].
    pub(crate) fn setup(&self) -> Setup {
        let mode = self.survival.map_or(
            String::new(),
            |Hardships {
                 hunger,
                 damage,
                 wear,
             }| {
                format!(r#","mode":"survival","hunger":{hunger},"damage":{damage},"wear":{wear}"#)
            },
        );
        let options = format!(r#"{{"type":"{}"{mode}}}"#, self.kind_name());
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

    pub(crate) fn kind_of(&self, realm: Realm) -> WorldType {
        [self.kind, WorldType::Underworld][realm as usize]
    }

    pub(crate) fn terrain(&self) -> Terrain {
        Terrain::new(self.seed, self.kind)
    }
}
