//! Gathers the licences of all that is built into the programs, to be shipped with them.

use crate::command::Run;
use crate::toolchain::{Toolchain, WASM};
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

pub(crate) const FILE: &str = "THIRD-PARTY.txt";

const OPENING: &str = "\
Parlor's programs and its web client hold the work of others. Besides Rust's standard library
(MIT OR Apache-2.0) and the crates that are listed below, that is:

- Ubuntu Light, by Canonical, under the Ubuntu Font Licence (in epaint_default_fonts).
- libopus, by Xiph.Org and others, under BSD-3-Clause (in opusic-sys).
- OpenH264, by Cisco, under BSD-2-Clause (in openh264-sys2). It is built from its source, so the
  H.264 patent licence that Cisco pays for with its own binaries does not cover it.
- SQLite, which is in the public domain (in libsqlite3-sys).
- Parts of BoringSSL (in ring), and Mozilla's root certificates (in webpki-roots).

Each crate is unchanged, and its source is at the address beside it and in Rust's package registry.
The licence files that the crates come with follow the list.
";

/// Writes [`FILE`] into `folder`.
pub(crate) fn write(toolchain: &Toolchain, folder: &Path) -> Result<()> {
    let mut crates = built_in(toolchain, &["-p", "parlor-server", "-p", "parlor"])?;
    crates.extend(built_in(
        toolchain,
        &["-p", "parlor-web", "--target", WASM],
    )?);
    let sources = sources(toolchain)?;
    let (mut text, mut papers) = (format!("{OPENING}\n"), BTreeMap::<_, BTreeSet<_>>::new());
    for (name, about) in &crates {
        text += &format!("{name}: {about}\n");
        let source = sources.iter().find(|source| source.ends_with(name));
        for path in papers_in(source.with_context(|| format!("cannot find {name}"))?)? {
            let paper = String::from_utf8_lossy(&fs::read(path)?).replace('\r', "");
            let holders = papers.entry(paper.trim().to_owned()).or_default();
            holders.insert(name.as_str());
        }
    }
    for (paper, holders) in papers {
        let (rule, holders) = ("=".repeat(100), Vec::from_iter(holders).join("\n"));
        text += &format!("\n{rule}\n{holders}\n{rule}\n\n{paper}\n");
    }
    Ok(fs::write(folder.join(FILE), text)?)
}

/// Others' crates in these packages, each as `name-version`, with its licence and its home.
fn built_in(toolchain: &Toolchain, packages: &[&str]) -> Result<BTreeMap<String, String>> {
    let tree = toolchain
        .cargo()
        .args(["tree", "--locked", "--edges", "normal,no-proc-macro"])
        .args(["--prefix", "none", "--format", "{p}|{l} {r}|"])
        .args(packages)
        .read()
        .context("`cargo tree` failed")?;
    let entry = |line: &str| {
        let mut fields = line.split('|');
        // The workspace's own are followed by their folders.
        let name = fields.next().filter(|name| !name.ends_with(')'))?;
        Some((name.replace(" v", "-"), fields.next()?.trim().to_owned()))
    };
    Ok(tree.lines().filter_map(entry).collect())
}

/// Every crate's folder. One field is wanted, which is not worth building a JSON parser first.
fn sources(toolchain: &Toolchain) -> Result<Vec<PathBuf>> {
    let arguments = ["metadata", "--locked", "--format-version", "1"];
    let json = toolchain.cargo().args(arguments).read();
    let json = json.context("`cargo metadata` failed")?;
    let folder = |rest: &str| {
        let manifest = PathBuf::from(rest.split_once('"')?.0.replace(r"\\", r"\"));
        Some(manifest.parent()?.to_owned())
    };
    let fields = json.split(r#""manifest_path":""#).skip(1);
    Ok(fields.filter_map(folder).collect())
}

/// The licence files at any depth, since a library or a font within a crate has its own.
fn papers_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut papers = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (entry.path(), entry.file_name());
        let name = name.to_string_lossy().to_lowercase();
        let starts = ["licen", "unlicen", "copying", "copyright", "notice"];
        let is_paper = starts.iter().any(|start| name.starts_with(start))
            || (folder.ends_with("fonts") && name.ends_with(".txt"));
        if path.is_dir() && name != "tests" {
            papers.extend(papers_in(&path)?);
        } else if is_paper && !name.ends_with(".rs") {
            papers.push(path);
        }
    }
    Ok(papers)
}
