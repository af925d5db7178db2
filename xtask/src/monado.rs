//! Provides Monado, the OpenXR runtime that the tests run the native client under.
//!
//! The result is a folder with two scripts: `service` starts the runtime, and `run PROGRAM` starts a
//! program beside it, with the validation layers within reach.

use crate::command::{Run, announce, cache, is_on_path};
use crate::packages;
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Debian 13 is the first release that has Monado.
const RELEASE: &str = "trixie";
const PACKAGES: [&str; 7] = [
    "monado-service",
    "libopenxr1-monado",
    "libopenxr-loader1",
    "openxr-layer-corevalidation",
    "openxr-layer-apidump",
    "vulkan-validationlayers",
    "mesa-vulkan-drivers",
];

pub(crate) fn provide() -> Result<PathBuf> {
    if is_on_path("monado-service") {
        let folder = cache().join("monado-system");
        fs::create_dir_all(&folder)?;
        let runtime = "export XR_RUNTIME_JSON=/usr/share/openxr/1/openxr_monado.json";
        write_scripts(&folder, &format!("{runtime}\nexec"), "monado-service")?;
        return Ok(folder);
    }
    let folder = cache().join(format!("monado-{RELEASE}"));
    if !folder.join("service").exists() {
        announce(&format!(
            "Unpacking Monado from Debian 13 into {} (700 MB)",
            folder.display()
        ));
        let apt = folder.join("apt");
        for archive in download(&apt)? {
            Command::new("dpkg-deb")
                .arg("--extract")
                .args([&archive, &folder])
                .run()?;
        }
        fs::remove_dir_all(apt)?;
        describe(&folder)?;
    }
    Ok(folder)
}

/// Fetches the packages and all that they depend on, with an apt state apart from the system's.
fn download(state: &Path) -> Result<Vec<PathBuf>> {
    let known_mirror = || {
        let mut query = Command::new("apt-get");
        query.args([
            "indextargets",
            "--format",
            "$(REPO_URI)",
            "Origin: Debian",
            "Label: Debian",
        ]);
        Some(query.read()?.lines().next()?.to_owned())
    };
    let mirror = known_mirror().or_else(|| packages::refresh().ok().and_then(|()| known_mirror()));
    let mirror = mirror.with_context(|| {
        format!(
            "this is not Debian; install {} and try again",
            PACKAGES.join(", ")
        )
    })?;
    for folder in ["lists/partial", "archives/partial", "none"] {
        fs::create_dir_all(state.join(folder))?;
    }
    fs::write(state.join("status"), "")?;
    let key = "/usr/share/keyrings/debian-archive-keyring.gpg";
    fs::write(
        state.join("sources.list"),
        format!("deb [signed-by={key}] {mirror} {RELEASE} main\n"),
    )?;
    let apt_get = || {
        let mut command = Command::new("apt-get");
        for (option, path) in [
            ("Etc::SourceList", "sources.list"),
            ("Etc::SourceParts", "none"),
            ("Etc::PreferencesParts", "none"),
            ("State", ""),
            ("State::status", "status"),
            ("Cache", ""),
        ] {
            command.arg(format!("-oDir::{option}={}", state.join(path).display()));
        }
        command.args(["-qq", "-oAcquire::Languages=none"]);
        command
    };
    apt_get().arg("update").run()?;
    apt_get()
        .args([
            "install",
            "--yes",
            "--download-only",
            "--no-install-recommends",
        ])
        .args(PACKAGES)
        .run()?;
    let files = fs::read_dir(state.join("archives"))?
        .flatten()
        .map(|entry| entry.path());
    Ok(files
        .filter(|file| file.extension().is_some_and(|ending| ending == "deb"))
        .collect())
}

/// Writes what lets the loaders find the unpacked libraries.
fn describe(folder: &Path) -> Result<()> {
    let (root, machine) = (folder.display(), std::env::consts::ARCH);
    let libraries = format!("{root}/usr/lib/{machine}-linux-gnu");
    let xr_layers = format!("{root}/usr/share/openxr/1/api_layers/explicit.d");
    for entry in fs::read_dir(&xr_layers)? {
        let manifest = entry?.path();
        let text = fs::read_to_string(&manifest)?;
        fs::write(
            manifest,
            text.replace("\"/usr/lib/", &format!("\"{root}/usr/lib/")),
        )?;
    }
    for (file, kind, library) in [
        ("runtime", "runtime", "openxr_monado"),
        ("driver", "ICD", "vulkan_lvp"),
    ] {
        let body =
            format!(r#"{{"api_version": "1.3.0", "library_path": "{libraries}/lib{library}.so"}}"#);
        fs::write(
            folder.join(format!("{file}.json")),
            format!(r#"{{"file_format_version": "1.0.0", "{kind}": {body}}}"#),
        )?;
    }
    // They need Debian 13's C library, and so its loader.
    let loader = if machine == "x86_64" {
        "ld-linux-x86-64.so.2"
    } else {
        "ld-linux-aarch64.so.1"
    };
    let search = ["", "/blas", "/lapack", "/pulseaudio", "/.."]
        .map(|more| format!("{libraries}{more}"))
        .join(":");
    let start = format!(
        "export XR_RUNTIME_JSON='{root}/runtime.json' XR_API_LAYER_PATH='{xr_layers}'\n\
         export VK_DRIVER_FILES='{root}/driver.json' VK_LAYER_PATH='{root}/usr/share/vulkan/explicit_layer.d'\n\
         exec '{libraries}/{loader}' --library-path '{search}'"
    );
    write_scripts(folder, &start, &format!("{root}/usr/bin/monado-service"))
}

fn write_scripts(folder: &Path, start: &str, service: &str) -> Result<()> {
    fs::write(folder.join("run"), format!("{start} \"$@\"\n"))?;
    Ok(fs::write(
        folder.join("service"),
        format!("{start} '{service}'\n"),
    )?)
}
