//! Packs the built programs: an archive of both, and a Debian package of the server.

use crate::command::{Run, announce, executable, is_on_path, root};
use anyhow::{Context, Result};
use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;
use std::process::Command;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PAPERS: [&str; 4] = ["README.md", "LICENSE-APACHE", "LICENSE-MIT", "docs"];

/// Where each file of `xtask/debian` goes, and its mode.
const DEBIAN_FILES: [(&str, &str, &str); 6] = [
    ("conffiles", "DEBIAN", "644"),
    ("postinst", "DEBIAN", "755"),
    ("postrm", "DEBIAN", "755"),
    ("prerm", "DEBIAN", "755"),
    ("parlor-server.service", "usr/lib/systemd/system", "644"),
    ("server.toml", "etc/parlor", "644"),
];

/// The packages go into `folder`, beside the programs.
pub(crate) fn pack(folder: &Path) -> Result<()> {
    announce("Making the packages");
    let stage = folder.join("stage");
    if stage.exists() {
        fs::remove_dir_all(&stage)?;
    }
    archive(folder, &stage)?;
    if cfg!(target_os = "linux") && is_on_path("dpkg-deb") {
        debian(folder, &stage.join("debian"))?;
    } else if cfg!(target_os = "linux") {
        announce("There is no .deb, since this system has no dpkg-deb");
    }
    Ok(fs::remove_dir_all(stage)?)
}

/// Copies a file, or a folder with all that is in it, into `folder`.
fn copy_into(source: &Path, folder: &Path) -> Result<()> {
    let copy = folder.join(source.file_name().context("it has no name")?);
    fs::create_dir_all(folder)?;
    if source.is_dir() {
        return fs::read_dir(source)?.try_for_each(|entry| copy_into(&entry?.path(), &copy));
    }
    fs::copy(source, copy).with_context(|| format!("cannot copy {}", source.display()))?;
    Ok(())
}

fn copy_papers(built: &Path, folder: &Path) -> Result<()> {
    copy_into(&built.join(crate::build::LICENCES), folder)?;
    PAPERS
        .iter()
        .try_for_each(|name| copy_into(&root().join(name), folder))
}

fn archive(folder: &Path, stage: &Path) -> Result<()> {
    let name = format!("parlor-{VERSION}-{OS}-{ARCH}");
    for program in ["parlor", "parlor-server"] {
        copy_into(&folder.join(executable(program)), &stage.join(&name))?;
    }
    copy_papers(folder, &stage.join(&name))?;
    // Every system has a tar, and that of Windows writes zip files too.
    let ending = if cfg!(windows) { "zip" } else { "tar.gz" };
    Command::new("tar")
        .args(["-caf", &format!("../{name}.{ending}"), &name])
        .current_dir(stage)
        .run()
}

fn debian(folder: &Path, stage: &Path) -> Result<()> {
    let ask = |program: &str, question: &str| {
        let answer = Command::new(program).arg(question).read();
        answer.with_context(|| format!("`{program} {question}` failed"))
    };
    let architecture = ask("dpkg", "--print-architecture")?;
    // A program needs no newer C library than the one that it was built with.
    let libc = ask("getconf", "GNU_LIBC_VERSION")?.replace("glibc ", "");
    let sources = root().join("xtask/debian");
    copy_into(&folder.join("parlor-server"), &stage.join("usr/bin"))?;
    copy_papers(folder, &stage.join("usr/share/doc/parlor-server"))?;
    for (name, place, _) in DEBIAN_FILES {
        copy_into(&sources.join(name), &stage.join(place))?;
    }
    let control = fs::read_to_string(sources.join("control"))?
        .replace("@VERSION@", VERSION)
        .replace("@ARCHITECTURE@", &architecture)
        .replace("@LIBC@", &libc);
    fs::write(stage.join("DEBIAN/control"), control)?;
    // Whatever the builder's umask is.
    Command::new("chmod")
        .args(["-R", "u=rwX,go=rX"])
        .arg(stage)
        .run()?;
    for (name, place, mode) in DEBIAN_FILES {
        Command::new("chmod")
            .arg(mode)
            .arg(stage.join(place).join(name))
            .run()?;
    }
    Command::new("dpkg-deb")
        .args(["--root-owner-group", "-Zgzip", "-z6", "--build"])
        .arg(stage)
        .arg(folder.join(format!("parlor-server_{VERSION}_{architecture}.deb")))
        .run()
}
