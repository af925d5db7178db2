//! The system packages that building and testing need, named before they are installed.

use crate::command::{Run, announce, is_on_path};
use anyhow::{Result, bail};
use std::process::Command;

/// Something that is needed, by its Debian package.
pub(crate) struct Need {
    package: &'static str,
    /// A shell command that succeeds if it is there, however it was installed.
    probe: &'static str,
}

const fn need(package: &'static str, probe: &'static str) -> Need {
    Need { package, probe }
}

pub(crate) const SERVER: &[Need] = &[need("build-essential", "command -v cc")];

pub(crate) const NATIVE_CLIENT: &[Need] = &[
    need("cmake", "command -v cmake"),
    need("g++", "command -v c++"),
    need("pkg-config", "command -v pkg-config"),
    need("libasound2-dev", "pkg-config --exists alsa"),
    need("libudev-dev", "pkg-config --exists libudev"),
];

pub(crate) const FUZZING: &[Need] = &[need("g++", "command -v c++")];

pub(crate) const TESTS: &[Need] = &[
    need(
        "chromium",
        "command -v chromium || command -v \"${PARLOR_CHROMIUM:-chromium}\"",
    ),
    need("nodejs", "command -v node"),
    need("npm", "command -v npm"),
    need("mesa-vulkan-drivers", "ls /usr/share/vulkan/icd.d/lvp_icd*"),
    need("libvulkan1", "/sbin/ldconfig -p | grep libvulkan.so.1"),
    need("libegl1", "/sbin/ldconfig -p | grep libEGL.so.1"),
    need("libgles2", "/sbin/ldconfig -p | grep libGLESv2.so.2"),
    need(
        "libxkbcommon-x11-0",
        "/sbin/ldconfig -p | grep libxkbcommon-x11.so.0",
    ),
    need("libxcursor1", "/sbin/ldconfig -p | grep libXcursor.so.1"),
    need("fonts-dejavu-core", "fc-list :lang=he | grep -q ."),
    need(
        "fonts-noto-color-emoji",
        "fc-list :charset=1f389:color=true | grep -q .",
    ),
    need("fonts-droid-fallback", "fc-list :lang=ja | grep -q ."),
    need("xvfb", "command -v Xvfb"),
    need("xdotool", "command -v xdotool"),
    need("xclip", "command -v xclip"),
    need("iproute2", "command -v ip || ls /sbin/ip"),
    need("nftables", "command -v nft || ls /sbin/nft"),
    need("umockdev", "command -v umockdev-wrapper"),
    need("python3-gi", "/usr/bin/python3 -c 'import gi'"),
    need(
        "gir1.2-umockdev-1.0",
        "/usr/bin/python3 -c 'from gi.repository import UMockdev'",
    ),
    need("flake8", "/usr/bin/python3 -m flake8 --version"),
    need("curl", "command -v curl"),
    need("git", "command -v git"),
    need("shellcheck", "command -v shellcheck"),
];

/// Only Linux lacks any of what building needs.
pub(crate) fn install(groups: &[&[Need]]) -> Result<()> {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    let is_missing = |need: &&Need| Command::new("sh").args(["-c", need.probe]).read().is_none();
    let missing: Vec<_> = groups
        .iter()
        .copied()
        .flatten()
        .filter(is_missing)
        .map(|need| need.package)
        .collect();
    if missing.is_empty() {
        return Ok(());
    }
    if !is_on_path("apt-get") {
        bail!(
            "install your system's packages for these, and try again: {}",
            missing.join(", ")
        );
    }
    announce(&format!(
        "Installing system packages: {}",
        missing.join(", ")
    ));
    refresh()?;
    apt_get()
        .args(["install", "--yes", "-qq", "--no-install-recommends"])
        .args(missing)
        .run()
}

pub(crate) fn refresh() -> Result<()> {
    apt_get().args(["update", "-qq"]).run()
}

fn apt_get() -> Command {
    let is_root = Command::new("id").arg("-u").read().as_deref() == Some("0");
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get"]);
    command
}
