//! Writes the macro by which a program embeds the web client, and builds that client if need be.
//!
//! `PARLOR_WEB` names a folder that holds it already, or is `none`. Without that, a release build
//! and `cargo install` build it here, and other builds go without.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const WASM: &str = "wasm32-unknown-unknown";
/// What the web client is made from, beneath the workspace.
const SOURCES: [&str; 6] = [
    "Cargo.lock",
    "assets",
    "shaders",
    "shared",
    "xr-client/web",
    "xtask/bundle",
];
/// How the variables start that speak of this package and this machine, and not of the web client.
const OUTER: [&str; 8] = [
    "CARGO_BUILD_TARGET",
    "CARGO_CFG_",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_FEATURE_",
    "CARGO_MANIFEST_",
    "CARGO_PKG_",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTFLAGS",
];

fn main() {
    if let Err(error) = run() {
        println!("cargo::error={error}");
    }
}

fn run() -> Result<()> {
    println!("cargo::rerun-if-env-changed=PARLOR_WEB");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let folder = match env::var_os("PARLOR_WEB") {
        Some(name) if name == "none" => None,
        Some(name) => {
            println!("cargo::rerun-if-changed={}", name.display());
            Some(name.into())
        }
        None => build(&out)?,
    };
    let table = folder
        .as_deref()
        .map(table)
        .transpose()?
        .unwrap_or_default();
    let text = format!(
        "/// The web client, for [`Settings::web`]. Only a program that uses this holds its bytes.\n\
         #[macro_export]\nmacro_rules! web_files {{ () => {{ &[{table}] }} }}\n"
    );
    Ok(fs::write(out.join("web_files.rs"), text)?)
}

fn table(folder: &Path) -> Result<String> {
    let unreadable = |error| {
        format!(
            "cannot read the web client in {}: {error}",
            folder.display()
        )
    };
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).map_err(unreadable)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        names.extend(name.strip_suffix(".br").map(str::to_owned));
    }
    names.sort();
    let mut table = String::new();
    for name in names {
        let [plain, gzip, brotli] =
            ["", ".gz", ".br"].map(|ending| folder.join(format!("{name}{ending}")));
        writeln!(
            table,
            "$crate::WebFile {{ name: {name:?}, plain: include_bytes!({plain:?}), \
             gzip: include_bytes!({gzip:?}), brotli: include_bytes!({brotli:?}) }},"
        )?;
    }
    Ok(table)
}

fn build(out: &Path) -> Result<Option<PathBuf>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("..");
    // Cargo leaves this file in its own copy of a git repository.
    let installing = root.join(".cargo-ok").exists();
    let (profile, folder, effort) = match env::var("PROFILE")? == "release" {
        true => ("web", "web", "small"),
        false if installing => ("dev", "debug", "quick"),
        false => return Ok(None),
    };
    // Relative, so that a build folder which outlives one checkout follows the next.
    for source in SOURCES {
        println!("cargo::rerun-if-changed=../{source}");
    }
    if !has_wasm()? {
        let advice = format!(
            "the web client needs Rust's wasm target. Add it with `rustup target add {WASM}`, \
             or set PARLOR_WEB=none to go without the web client"
        );
        if installing {
            return Err(advice.into());
        }
        // That file is never there, so the next build looks for the target again.
        println!("cargo::rerun-if-changed={WASM}");
        println!("cargo::warning={advice}");
        return Ok(None);
    }
    // The outer cargo holds the lock on its own folder.
    let target = env::var_os("PARLOR_WEB_TARGET_DIR").map_or(out.join("target"), PathBuf::from);
    let cargo = |arguments: &[&str]| -> Result<Command> {
        let mut cargo = Command::new(env::var("CARGO")?);
        for (name, _) in env::vars_os() {
            if OUTER
                .iter()
                .any(|start| name.to_string_lossy().starts_with(start))
            {
                cargo.env_remove(name);
            }
        }
        cargo
            .env("CARGO_TARGET_DIR", &target)
            .env("CARGO_BUILD_BUILD_DIR", &target);
        cargo
            .current_dir(&root)
            .args(arguments)
            .stdout(std::io::stderr());
        Ok(cargo)
    };
    let web = [
        "build",
        "--locked",
        "--package",
        "parlor-web",
        "--target",
        WASM,
        "--profile",
        profile,
    ];
    succeed(&mut cargo(&web)?)?;
    let (module, bundle) = (
        target.join(WASM).join(folder).join("parlor_web.wasm"),
        out.join("bundle"),
    );
    let mut pack = cargo(&["run", "--locked", "--package", "parlor-bundle", "--"])?;
    succeed(
        pack.args([&module, &root.join("assets/page"), &bundle])
            .arg(effort),
    )?;
    Ok(Some(bundle))
}

fn has_wasm() -> Result<bool> {
    let mut rustc = Command::new(env::var("RUSTC")?);
    let answer = rustc
        .args(["--print", "target-libdir", "--target", WASM])
        .output()?;
    Ok(Path::new(String::from_utf8(answer.stdout)?.trim()).is_dir())
}

fn succeed(command: &mut Command) -> Result<()> {
    match command.status()?.success() {
        true => Ok(()),
        false => Err("the web client did not build; cargo's own words are below".into()),
    }
}
