//! Gathers the licences of all that is built into the programs, to be shipped with them.

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// A package, and the target that it is built for.
pub(crate) type Program = [&'static str; 2];

pub(crate) const WEB: Program = ["parlor-web", "wasm32-unknown-unknown"];
pub(crate) const ALL: [Program; 3] = [
    WEB,
    ["parlor-server", "host-tuple"],
    ["parlor", "host-tuple"],
];

const OPENING: &str = "\
Parlor is under the MIT licence or Apache-2.0, as you choose. It holds the work of others: Rust's
standard library (MIT OR Apache-2.0), and the crates that are listed below. Each is unchanged, and
its source is at the address beside it and in Rust's package registry. The licence files that the
crates come with follow the list.
";

/// Crates that bring more than their own code.
const BROUGHT: [(&str, &str); 6] = [
    (
        "epaint_default_fonts",
        "Ubuntu Light, by Canonical, under the Ubuntu Font Licence.",
    ),
    ("libsqlite3-sys", "SQLite, which is in the public domain."),
    (
        "openh264-sys2",
        "OpenH264, by Cisco, under BSD-2-Clause. It is built from its source, so the H.264 patent \
         licence that Cisco pays for with its own binaries does not cover it.",
    ),
    (
        "opusic-sys",
        "libopus, by Xiph.Org and others, under BSD-3-Clause.",
    ),
    ("ring", "parts of BoringSSL."),
    ("webpki-roots", "Mozilla's root certificates."),
];

/// It must be run by cargo, within the workspace.
pub(crate) fn notices(programs: &[Program]) -> Result<String> {
    let mut crates = BTreeMap::new();
    for program in programs {
        crates.extend(built_in(*program)?);
    }
    let (mut text, mut papers) = (format!("{OPENING}\n"), BTreeMap::<_, BTreeSet<_>>::new());
    for (title, package) in &crates {
        let field = |key: &str| package[key].as_str().unwrap_or_default();
        text += &format!("{title}: {} {}\n", field("license"), field("repository"));
        if let Some((_, work)) = BROUGHT.iter().find(|(name, _)| *name == field("name")) {
            text += &format!("    It holds {work}\n");
        }
        let source = Path::new(field("manifest_path")).parent();
        for path in papers_in(source.with_context(|| format!("cannot find {title}"))?)? {
            let paper = String::from_utf8_lossy(&fs::read(path)?).replace('\r', "");
            let holders = papers.entry(paper.trim().to_owned()).or_default();
            holders.insert(title.as_str());
        }
    }
    for (paper, holders) in papers {
        let (rule, holders) = ("=".repeat(100), Vec::from_iter(holders).join("\n"));
        text += &format!("\n{rule}\n{holders}\n{rule}\n\n{paper}\n");
    }
    Ok(text)
}

fn cargo(arguments: &str) -> Result<String> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    let cargo = cargo.args(arguments.split(' ')).arg("--locked");
    let output = cargo.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "`cargo {arguments}` failed");
    Ok(String::from_utf8(output.stdout)?)
}

/// Others' crates in a program, by name and version. Only `tree` knows one package's own features.
fn built_in([package, target]: Program) -> Result<BTreeMap<String, Value>> {
    let tree = cargo(&format!(
        "tree --edges normal,no-proc-macro --prefix none --format {{p}}| -p {package} --target {target}"
    ))?;
    let used = BTreeSet::from_iter(tree.lines().filter_map(|line| line.split('|').next()));
    let metadata = cargo(&format!(
        "metadata --format-version 1 --filter-platform {target}"
    ))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let entry = |package: &Value| {
        let title = format!(
            "{} v{}",
            package["name"].as_str()?,
            package["version"].as_str()?
        );
        // In the tree, the workspace's own are followed by their folders.
        used.contains(title.as_str())
            .then(|| (title, package.clone()))
    };
    let packages = metadata["packages"].as_array();
    let packages = packages.context("`cargo metadata` lists no packages")?;
    Ok(packages.iter().filter_map(entry).collect())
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
