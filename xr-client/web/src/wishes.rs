//! What the page's address asks for, and what the device suggests where it is silent.

use crate::browser::{Error, Result, field, window};
use parlor_client::{Mode, Start};
use parlor_protocol::{Destination, Name, Transport, WorldChoice};
use parlor_render::Machine;
use parlor_scene::Tier;
use std::str::FromStr;
use web_sys::UrlSearchParams;

/// Words by which the browsers of standalone headsets name themselves.
const HEADSET_BROWSERS: [&str; 4] = ["OculusBrowser", "PicoBrowser", "Wolvic", " VR"];

pub(crate) struct Wishes {
    pub(crate) start: Start,
    pub(crate) transport: Option<Transport>,
    pub(crate) tier: Option<Tier>,
    pub(crate) machine: Machine,
    /// Whether to pass WebGPU over even with no headset present.
    pub(crate) webgl: bool,
}

impl Wishes {
    pub(crate) fn read() -> Result<Self> {
        let location = window().location();
        let query = UrlSearchParams::new_with_str(&location.search()?)?;
        let path = location.pathname()?;
        let last_part = path.rsplit('/').next().unwrap_or_default();
        let code = String::from(js_sys::decode_uri_component(last_part)?).parse()?;

        let destination = match query.get("game").zip(query.get("world")) {
            Some((game, world)) if query.has("offline") => Destination::Local {
                game,
                options: Vec::new(),
                seed: None,
                world: WorldChoice::Kept(
                    world
                        .parse()
                        .map_err(|_| "the link's “world” is not a number")?,
                ),
            },
            _ => Destination::Room(code),
        };

        let agent = window().navigator().user_agent()?;
        let standalone = HEADSET_BROWSERS.iter().any(|word| agent.contains(word));
        let coarse = window()
            .match_media("(pointer: coarse)")?
            .is_some_and(|query| query.matches());
        let memory = field(&window().navigator(), "deviceMemory").as_f64();
        Ok(Self {
            start: Start {
                destination,
                game: query.get("game"),
                name: Name::new(&query.get("name").unwrap_or_default()),
                mode: match (query.has("test-card"), query.has("offline")) {
                    (true, _) => Mode::TestCard,
                    _ if query.has("showroom") => Mode::Showroom,
                    (_, true) => Mode::Offline,
                    _ => Mode::Online,
                },
                spectate: query.has("spectate"),
                secret: crate::reload::secret()?,
                key: crate::key::load()?,
                touch: coarse && !standalone,
            },
            transport: parse(&query, "transport")?,
            tier: parse(&query, "tier")?,
            machine: Machine {
                standalone,
                handheld: coarse,
                memory: memory.map(|gigabytes| gigabytes as f32),
            },
            webgl: query.has("webgl"),
        })
    }
}

fn parse<T: FromStr<Err = &'static str>>(query: &UrlSearchParams, key: &str) -> Result<Option<T>> {
    let wrong = |reason| Error(format!("the link's “{key}” is wrong: {reason}"));
    query
        .get(key)
        .map(|text| text.parse().map_err(wrong))
        .transpose()
}
