//! Each way to install Parlor, and a game hosted from there, outside the checkout.

use crate::evening::hosting::host_a_friend;
use crate::harness::{Client, Page, Server, is_full_run, isolated, outcome, repository, run};
use serde_json::json;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

fn package(ending: &str) -> PathBuf {
    let files = fs::read_dir(repository().join("target/dist")).unwrap();
    let is_it = |name: &str| name.ends_with(ending) && name.contains(env!("CARGO_PKG_VERSION"));
    let mut files = files.map(|entry| entry.unwrap().path());
    files.find(|file| is_it(file.to_str().unwrap())).unwrap()
}

fn play_on(server: &Server) {
    let page = Page::open(&server.arena(1, 1), json!({"width": 64, "height": 36}));
    assert_eq!(page.until_playing()["game"], "arena");
}

fn write_script(file: &Path, body: &str) {
    fs::write(file, format!("#!/bin/sh\n{body}\n")).unwrap();
    fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn both_programs_of_the_archive_host_a_game() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let folder = tempfile::tempdir().unwrap();
        let unpack = ["--strip-components=1", "--no-same-owner", "-xf"];
        run(Command::new("tar")
            .args(unpack)
            .arg(package(".tar.gz"))
            .current_dir(&folder));
        assert!(folder.path().join("docs/hosting.md").exists());
        play_on(&Server::start_program(&folder.path().join("parlor-server")));
        host_a_friend(&folder.path().join("parlor"));
    });
}

#[test]
fn the_released_page_fetches_at_most_two_and_a_half_megabytes_before_it_plays() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let server = Server::start_program(&repository().join("target/dist/parlor-server"));
        let page = Page::open(&server.arena(1, 1), json!({"width": 64, "height": 36}));
        page.until_playing();
        let sum = "performance.getEntries().reduce((sum, got) => sum + (got.transferSize ?? 0), 0)";
        let bytes = page.evaluate(sum).as_u64().unwrap();
        // With under a megabyte, the module was not counted.
        assert!((1_000_000..=2_500_000).contains(&bytes), "{bytes} bytes");
    });
}

/// The package goes into a folder of its own, where a script stands in for systemd.
#[test]
fn the_debian_package_installs_a_service_that_hosts_a_game_and_goes_again() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        for name in [
            "etc",
            "mocks",
            "run/systemd/system",
            "var/lib/dpkg/updates",
            "var/lib/dpkg/info",
        ] {
            fs::create_dir_all(root.join(name)).unwrap();
        }
        for name in ["etc/passwd", "etc/group", "var/lib/dpkg/status"] {
            fs::write(root.join(name), "").unwrap();
        }
        write_script(&root.join("mocks/systemctl"), "echo \"systemctl $*\"");
        let dpkg = |action: &str, subject: &Path| {
            let mut dpkg = Command::new("dpkg");
            dpkg.env(
                "PATH",
                format!("{}/mocks:/usr/sbin:/usr/bin:/sbin:/bin", root.display()),
            );
            dpkg.arg("--root")
                .arg(root)
                .arg("--log")
                .arg(root.join("log"));
            run(dpkg
                .args(["--force-script-chrootless", "--force-depends", action])
                .arg(subject))
        };
        let first = dpkg("--install", &package(".deb"));
        assert!(
            first.contains("systemctl enable") && first.contains("systemctl restart"),
            "{first}"
        );
        assert!(
            fs::read_to_string(root.join("etc/passwd"))
                .unwrap()
                .starts_with("parlor:")
        );
        let upgrade = dpkg("--install", &package(".deb"));
        assert!(
            !upgrade.contains("systemctl enable") && upgrade.contains("systemctl restart"),
            "{upgrade}"
        );

        let unit =
            fs::read_to_string(root.join("usr/lib/systemd/system/parlor-server.service")).unwrap();
        let start = unit
            .lines()
            .find_map(|line| line.strip_prefix("ExecStart=/"))
            .unwrap();
        let (program, flags) = start.split_once(' ').unwrap();
        let flags = flags.replace(" /", &format!(" {}/", root.display()));
        play_on(&Server::launch(&root.join(program), &flags));

        assert!(dpkg("--purge", Path::new("parlor-server")).contains("systemctl stop"));
        assert!(!root.join(program).exists());
    });
}

/// Commits the working tree to a repository of its own, and returns that one's URL.
fn snapshot(folder: &Path) -> String {
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.env("GIT_DIR", folder)
            .env("GIT_WORK_TREE", repository());
        git.env_remove("GIT_INDEX_FILE")
            .env("GIT_CONFIG_GLOBAL", "/dev/null");
        // The same tree makes the same commit, which cargo has then built already.
        for role in ["AUTHOR", "COMMITTER"] {
            for (name, value) in [
                ("NAME", "Parlor"),
                ("EMAIL", ""),
                ("DATE", "2000-01-01T00:00Z"),
            ] {
                git.env(format!("GIT_{role}_{name}"), value);
            }
        }
        run(git.args(arguments.split(' ')).current_dir(repository()));
    };
    let _ = fs::remove_dir_all(folder);
    fs::create_dir_all(folder).unwrap();
    ["init", "add --all", "commit --message=Snapshot"]
        .into_iter()
        .for_each(git);
    format!("file://{}", folder.display())
}

#[test]
fn cargo_installs_both_programs_from_git_with_the_web_client_inside() {
    if !is_full_run() {
        return;
    }
    let variable = |name: &str| std::env::var_os(name).map(|path| repository().join(path));
    let target = variable("CARGO_TARGET_DIR").unwrap_or(repository().join("target"));
    let (work, installed) = (target.join("install"), target.join("install/root"));
    if std::env::var_os("PARLOR_ISOLATED").is_none() {
        let url = snapshot(&work.join("source.git"));
        let _ = fs::remove_dir_all(&installed);
        // Cargo would take what it built of an earlier checkout for fresh.
        let prints = fs::read_dir(work.join("target/debug/.fingerprint"));
        for print in prints.into_iter().flatten().flatten() {
            if print.file_name().to_string_lossy().starts_with("parlor") {
                fs::remove_dir_all(print.path()).unwrap();
            }
        }
        let install = |package: &str| {
            let mut cargo = Command::new(env!("CARGO"));
            cargo.args(["install", "--locked", "--debug", "--git", &url, package]);
            // Its own dependencies are built the quickest way. The web client's are built already.
            cargo
                .args(["--config", "profile.dev.package.'*'.opt-level=0"])
                .env("CARGO_PROFILE_DEV_INCREMENTAL", "false");
            cargo.env(
                "PARLOR_WEB_TARGET_DIR",
                variable("CARGO_BUILD_BUILD_DIR").unwrap_or(target.clone()),
            );
            cargo
                .env_remove("PARLOR_WEB")
                .env_remove("CARGO_BUILD_BUILD_DIR");
            cargo
                .arg("--target-dir")
                .arg(work.join("target"))
                .arg("--root")
                .arg(&installed);
            cargo.current_dir(std::env::temp_dir());
            cargo
        };
        // A compiler that finds no library for wasm.
        let rustc = work.join("rustc");
        let is_bare = format!("[ -e '{}' ]", work.join("bare").display());
        write_script(
            &rustc,
            &format!(
                "case \"$*\" in *target-libdir*wasm32*) {is_bare} && exit;; esac\nexec rustc \"$@\""
            ),
        );
        fs::write(work.join("bare"), "").unwrap();
        let (succeeded, complaint) = outcome(install("parlor-server").env("RUSTC", &rustc));
        assert!(
            !succeeded && complaint.contains("`rustup target add wasm32-unknown-unknown`"),
            "{complaint}"
        );
        fs::remove_file(work.join("bare")).unwrap();
        for package in ["parlor-server", "parlor"] {
            run(install(package).env("RUSTC", &rustc));
        }
    }
    isolated(|| {
        play_on(&Server::start_program(&installed.join("bin/parlor-server")));
        host_a_friend(&installed.join("bin/parlor"));
    });
}
