//! The program's settings: a TOML file, then the environment, then flags, each overriding the last.

mod file;
mod given;
mod keys;

use anyhow::{Context, Result, anyhow};
use clap::{Arg, ArgAction, ArgMatches, Command};
use given::Given;
use keys::{KEYS, Key};
use parlor_server::Settings;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use tracing::level_filters::LevelFilter;

pub(crate) const HELP: &str = "A flag such as --public-url is also the variable PARLOR_PUBLIC_URL, \
    and the key public_url in the file that --config names. A flag overrides a variable, which \
    overrides the file.";

/// All that a host can set.
pub(crate) struct Configuration {
    pub(crate) server: Settings,
    pub(crate) log: LevelFilter,
    /// Its default depends on other settings.
    port: Option<u16>,
}

impl Default for Configuration {
    fn default() -> Self {
        Self {
            server: Settings::default(),
            log: LevelFilter::INFO,
            port: None,
        }
    }
}

impl Configuration {
    /// A domain is checked on port 443, so that is where players find the server too.
    fn complete(mut self) -> Result<Self> {
        let server = &mut self.server;
        if let Some(domain) = server.tls.domains.first() {
            server.port = 443;
            server
                .public_url
                .get_or_insert(format!("https://{domain}").parse()?);
        }
        server.port = self.port.unwrap_or(server.port);
        Ok(self)
    }
}

/// `--config`, and a flag for each key.
pub(crate) struct Flags(ArgMatches);

impl Flags {
    pub(crate) fn configuration(&self) -> Result<Configuration> {
        let mut configuration = Configuration::default();
        let named = self.0.get_one::<PathBuf>("config").cloned();
        if let Some(path) = named.or_else(|| variable("PARLOR_CONFIG").map(PathBuf::from)) {
            crate::bounded::read(&path, file::MAX_BYTES)
                .map_err(anyhow::Error::from)
                .and_then(|bytes| file::apply(&path, &bytes, &mut configuration))
                .with_context(|| format!("cannot use {}", path.display()))?;
        }
        for key in KEYS {
            let from_flag = self.0.get_many::<String>(key.name).map(|texts| {
                let source = format!("--{}", key.flag());
                (source, texts.cloned().collect())
            });
            let from_variable = || {
                let mut names = key.variables();
                names
                    .find_map(|name| Some((format!("the variable {name}"), vec![variable(&name)?])))
            };
            if let Some((source, texts)) = from_flag.or_else(from_variable) {
                let given = Given::new(texts, Path::new(""));
                (key.set)(&mut configuration, &given)
                    .map_err(|why| anyhow!("{source} is {}: {why}", key.show(&given)))?;
            }
        }
        configuration.complete()
    }
}

/// Container files leave variables blank to mean unset.
fn variable(name: &str) -> Option<String> {
    let text = std::env::var_os(name)?.to_string_lossy().trim().to_owned();
    (!text.is_empty()).then_some(text)
}

/// What a settings file sets, for `check`.
pub(crate) fn describe(path: &Path, bytes: &[u8]) -> Result<String> {
    let mut configuration = Configuration::default();
    let set = file::apply(path, bytes, &mut configuration)?;
    configuration.server.tls.verify()?;
    configuration.server.sign_in.verify()?;
    let mut text = "Settings for the server".to_owned();
    text += if set.is_empty() {
        ", which change nothing.\n"
    } else {
        ":\n"
    };
    for key in KEYS {
        if let Some((_, given)) = set.iter().find(|(name, _)| *name == key.name) {
            writeln!(text, "  {} = {}", key.name, key.show(given))?;
        }
    }
    Ok(text)
}

fn argument(key: &Key) -> Arg {
    let argument = Arg::new(key.name)
        .long(&*key.flag().leak())
        .help(key.help)
        .value_name(key.placeholder)
        .allow_negative_numbers(true);
    match key.placeholder {
        keys::SWITCH => argument.num_args(0..=1).default_missing_value("true"),
        list if list.ends_with(keys::LIST) => argument.action(ArgAction::Append),
        _ => argument,
    }
}

impl clap::Args for Flags {
    fn augment_args(command: Command) -> Command {
        let config = Arg::new("config")
            .long("config")
            .value_name("FILE")
            .value_parser(clap::value_parser!(PathBuf))
            .help("A TOML file of these settings");
        let command = command.arg(config).args(KEYS.iter().map(argument));
        command.args_override_self(true)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0 = matches.clone();
        Ok(())
    }
}
