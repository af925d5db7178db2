//! Other people's programs that a host uses beside the server, and certificates to give them.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A proxy or an ACME service: the one that was unpacked for the tests, or else the system's.
pub(crate) fn tool(name: &str) -> Command {
    let unpacked = std::env::var_os("PARLOR_SERVERS").map(PathBuf::from);
    let places = unpacked
        .iter()
        .flat_map(|folder| ["usr/bin", "usr/sbin"].map(|bin| folder.join(bin)));
    let found = places
        .map(|place| place.join(name))
        .find(|file| file.exists());
    Command::new(found.unwrap_or(name.into()))
}

/// Whether it ended well, and all that it printed.
pub(crate) fn outcome(command: &mut Command) -> (bool, String) {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    (output.status.success(), text)
}

#[track_caller]
pub(crate) fn run(command: &mut Command) -> String {
    let (succeeded, text) = outcome(command);
    assert!(succeeded, "{command:?}: {text}");
    text
}

/// The body of a good answer from a server that `root` vouches for. Every name is this machine's.
pub(crate) fn fetch_trusting(root: &Path, url: &str) -> Result<String, String> {
    let mut curl = Command::new("curl");
    curl.args([
        "--disable",
        "--silent",
        "--show-error",
        "--fail",
        "--noproxy",
        "*",
    ]);
    match outcome(
        curl.args(["--connect-to", "::127.0.0.1:", "--cacert"])
            .arg(root)
            .arg(url),
    ) {
        (true, body) => Ok(body),
        (false, complaint) => Err(complaint),
    }
}

/// Writes a new authority's `root.pem`, and its `fullchain.pem` and `privkey.pem` for `name`.
pub(crate) fn issue(folder: &Path, name: &str) {
    let mut authority = CertificateParams::default();
    authority
        .distinguished_name
        .push(DnType::CommonName, "The tests' authority");
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let (key, wish) = (
        KeyPair::generate().unwrap(),
        CertificateParams::new([name.to_owned()]),
    );
    let certificate = wish.unwrap().signed_by(&key, &authority).unwrap();
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("root.pem"), authority.pem()).unwrap();
    fs::write(folder.join("fullchain.pem"), certificate.pem()).unwrap();
    fs::write(folder.join("privkey.pem"), key.serialize_pem()).unwrap();
}
