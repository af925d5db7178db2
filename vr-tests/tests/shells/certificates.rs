//! The host's own certificate while it is replaced, and one from a real ACME service.

use crate::harness::{
    Client, Page, Process, Server, fetch_trusting, is_full_run, isolated, issue, other,
};
use crate::harness::{outcome, program, run, tool, until};
use parlor_link::{KnownServers, dial};
use parlor_protocol::Transport;
use serde_json::json;
use std::fs;
use std::path::Path;
use std::process::Command;

fn doctor(link: &str, root: &Path) -> (bool, String) {
    let mut doctor = Command::new(program("parlor-server"));
    outcome(doctor.args(["doctor", link]).env("SSL_CERT_FILE", root))
}

#[test]
fn replaced_pem_files_are_taken_up_and_drop_nobody() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, live] = ["old", "new", "live"].map(|name| folder.path().join(name));
        fs::create_dir(&live).unwrap();
        // As an editor on Windows saves them.
        let put = |from: &Path, name: &str| {
            let text = fs::read_to_string(from.join(name))
                .unwrap()
                .replace('\n', " \r\n");
            fs::write(live.join(name), format!("\u{feff}{text}")).unwrap();
        };
        [&old, &new]
            .into_iter()
            .for_each(|folder| issue(folder, "localhost"));
        ["fullchain.pem", "privkey.pem"]
            .into_iter()
            .for_each(|name| put(&old, name));
        let server = Server::start_with(&format!(
            "--tls-cert {0}/fullchain.pem --tls-key {0}/privkey.pem",
            live.display()
        ));
        let link = server.arena(1, 0).replace("http:", "https:");
        let trusts = |folder: &Path| fetch_trusting(&folder.join("root.pem"), &link).is_ok();
        let (runtime, known) = (
            tokio::runtime::Runtime::new().unwrap(),
            KnownServers::default(),
        );
        let meet_natively = || {
            for transport in [
                Transport::WebSocket,
                Transport::Quic,
                Transport::WebTransport,
            ] {
                let address = link.parse().unwrap();
                runtime
                    .block_on(dial(&address, Some(transport), &known))
                    .unwrap();
            }
        };
        let small = json!({"width": 64, "height": 36});
        let open = Page::open(
            &format!("{link}?name=Open&transport=websocket"),
            small.clone(),
        );
        open.until_playing();
        meet_natively();
        assert!(trusts(&old) && !trusts(&new));

        put(&new, "fullchain.pem");
        assert!(trusts(&old), "half a renewal must change nothing");
        server
            .process
            .until_printed("is not that of the first certificate");
        put(&new, "privkey.pem");
        assert!(trusts(&new) && !trusts(&old));
        fs::remove_dir_all(&live).unwrap();
        assert!(trusts(&new));

        meet_natively();
        let late = Page::open(&format!("{link}?name=Late&transport=webtransport"), small);
        late.until("the first is still there", |state| {
            other(state, "Open")["away"] == false
        });
        assert!(
            !open.complaints().contains("closed"),
            "{}",
            open.complaints()
        );
        let (sound, report) = doctor(&link, &new.join("root.pem"));
        assert!(sound && !report.contains("but"), "{report}");
        let (sound, report) = doctor("https://127.0.0.1:8787", &new.join("root.pem"));
        assert!(
            !sound && report.contains("it is for another name"),
            "{report}"
        );
    });
}

/// Pebble, with a name server by which every name is this machine's. It checks names on port 443.
fn start_authority(folder: &Path) -> [Process; 2] {
    issue(folder, "localhost");
    let settings = json!({"pebble": {
        "listenAddress": "127.0.0.1:14000",
        "managementListenAddress": "127.0.0.1:15000",
        "certificate": "fullchain.pem",
        "privateKey": "privkey.pem",
        "httpPort": 80,
        "tlsPort": 443,
    }});
    fs::write(folder.join("pebble.json"), settings.to_string()).unwrap();
    let mut names = tool("pebble-challtestsrv");
    names.args([
        "-dns01=127.0.0.1:8053",
        "-defaultIPv4=127.0.0.1",
        "-defaultIPv6=",
    ]);
    let names = Process::start(names.args(["-http01=", "-https01=", "-tlsalpn01="]));
    names.until_printed("Starting management server");
    let mut pebble = tool("pebble");
    pebble
        .args(["-config=pebble.json", "-dnsserver=127.0.0.1:8053"])
        .current_dir(folder);
    pebble
        .env("PEBBLE_VA_NOSLEEP", "1")
        .env("PEBBLE_WFE_NONCEREJECT", "0");
    let pebble = Process::start(&mut pebble);
    let issuer = || fetch_trusting(&folder.join("root.pem"), "https://localhost:15000/roots/0");
    fs::write(
        folder.join("issuer.pem"),
        until("Pebble answers", issuer, Result::is_ok).unwrap(),
    )
    .unwrap();
    let directory = || fetch_trusting(&folder.join("root.pem"), "https://localhost:14000/dir");
    until("its directory answers", directory, Result::is_ok).unwrap();
    [names, pebble]
}

#[test]
fn a_domain_gets_a_certificate_by_acme_on_port_443_and_keeps_it() {
    isolated(|| {
        let folder = tempfile::tempdir().unwrap();
        let authority = start_authority(folder.path());
        let flags = format!(
            "--domain Games.Example --acme-email host@games.example \
             --acme-directory https://localhost:14000/dir --acme-root {}/root.pem",
            folder.path().display()
        );
        let rooms = || {
            fetch_trusting(
                &folder.path().join("issuer.pem"),
                "https://games.example/api/rooms",
            )
        };

        let elsewhere = Server::start_with(&format!("{flags} --port 8443"));
        elsewhere
            .process
            .until_printed("Forward TCP and UDP port 443 to port 8443");
        elsewhere
            .process
            .until_printed("cannot get a certificate for games.example");
        drop(elsewhere);

        let mut server = Server::start_with(&flags);
        server
            .process
            .until_printed("got a certificate for games.example");
        assert!(rooms().unwrap().contains("\"https://games.example/r/"));
        let bots = [
            "bots",
            "https://localhost",
            "--count=1",
            "--seconds=0.2",
            "--transport=quic",
        ];
        run(Command::new(program("parlor-server")).args(bots));

        drop(authority);
        server.stop();
        server.start_again();
        server.process.until_printed("using the kept certificate");
        rooms().unwrap();
    });
}
