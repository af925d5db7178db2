//! Signing in with a real OpenID Connect provider on this machine, under a path prefix.

use crate::harness::{
    Client, Native, Page, Process, Screen, isolated, issue, program, script, until,
};
use serde_json::json;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use tempfile::TempDir;

/// Another site than the server, as a real provider is.
const ISSUER: &str = "https://127.0.0.1:9400";
const SITE: &str = "https://localhost:8787/party";

struct Party {
    server: Process,
    folder: TempDir,
    _provider: Process,
}

impl Party {
    /// The server believes the authority in the file `trusted`. The provider's is `root.pem`.
    fn start(trusted: &str) -> Self {
        let folder = TempDir::new().unwrap();
        issue(folder.path(), "127.0.0.1");
        issue(&folder.path().join("other"), "127.0.0.1");
        let mut node = Command::new("node");
        node.arg(script("provider.js")).current_dir(&folder);
        let callback = format!("{SITE}/sign-in/callback");
        let provider = Process::start(node.args([ISSUER, "parlor", "s3cr+t", &callback]));
        let settings = format!(
            "public_url = '{SITE}'\ndata = 'data'\n[sign_in]\nprovider = '{ISSUER}'\n\
             client_id = 'parlor'\nclient_secret = 's3cr+t'\nguests = 'guests.txt'\n"
        );
        let guests = "Guest@mail.example\nunproven@mail.example\n";
        for (name, text) in [("server.toml", settings.as_str()), ("guests.txt", guests)] {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let mut server = Command::new(program("parlor-server"));
        server.args(["--config", "server.toml", "--port", "8787"]);
        let server = Process::start(server.env("SSL_CERT_FILE", trusted).current_dir(&folder));
        server.until_printed("Parlor is open");
        provider.until_printed("listening");
        Self {
            server,
            folder,
            _provider: provider,
        }
    }
}

fn sign_in(page: &Page, login: &str) {
    page.click("Sign in with 127.0.0.1");
    page.order("fill", json!({"label": "Login", "text": login}));
    page.click("Continue");
}

#[test]
fn a_stranger_is_told_and_signs_out_and_a_guest_plays_on_both_transports() {
    isolated(|| {
        let party = Party::start("root.pem");
        // Not by the public URL, as from the link for the LAN.
        let page = Page::open(
            "http://127.0.0.1:8787/?game=arena&transport=webtransport",
            json!({}),
        );
        page.order("resize", json!({"width": 360, "height": 480}));
        page.until_shown("Sign in to play");
        page.screenshot().keep("sign-in");
        // An address that the provider has not verified counts for nothing.
        for (login, known_as) in [
            ("stranger", "stranger@mail.example"),
            ("unproven", "id:unproven"),
        ] {
            sign_in(&page, login);
            assert!(
                page.until_shown("You are not on the guest list")
                    .contains(known_as)
            );
            page.screenshot().keep("sign-in-stranger");
            page.click("Sign out");
        }
        page.order("resize", json!({"width": 320, "height": 180}));
        sign_in(&page, "guest");
        let state = page.until_playing();
        assert_eq!([&state["game"], &state["link"]], ["arena", "webtransport"]);
        assert_eq!(page.evaluate("document.cookie"), "");
        page.order(
            "visit",
            format!("{SITE}/?game=lobby&transport=websocket").into(),
        );
        assert_eq!(page.until_playing()["link"], "websocket");

        page.order(
            "visit",
            format!("{SITE}/sign-in?next=//other.example/../../..").into(),
        );
        page.until_shown("Signed in as guest@mail.example");
        page.order(
            "click",
            json!({"role": "link", "name": "guest@mail.example"}),
        );
        page.click("Sign out");
        page.until_shown("Sign in to play");
        page.order("visit", format!("{SITE}/").into());
        page.until_shown("Sign in to play");
        assert_eq!(page.complaints(), "");
        assert!(!party.server.output().contains("s3cr"));
    });
}

#[test]
fn the_native_client_signs_in_through_the_browser_once_and_can_sign_out() {
    isolated(|| {
        let (party, screen) = (Party::start("root.pem"), Screen::start());
        let (home, link) = (party.folder.path(), format!("{SITE}/?game=arena"));
        // The desktop's opener, which here only notes what it was asked to open.
        let opener = home.join("xdg-open");
        std::fs::write(&opener, "#!/bin/sh\necho \"$1\" > \"$0.asked\"\n").unwrap();
        std::fs::set_permissions(&opener, PermissionsExt::from_mode(0o755)).unwrap();
        let start = |flags: &str| {
            let mut command = screen.command("env");
            command.arg(format!("XDG_DATA_HOME={}", home.display()));
            command
                .arg(format!("PATH={}", home.display()))
                .arg(program("parlor"));
            Native::start(command, &format!("{link} {flags}"))
        };

        let first = start("--transport quic");
        let asked = || std::fs::read_to_string(home.join("xdg-open.asked")).unwrap_or_default();
        let asked = until("the browser is opened", asked, |link| link.ends_with('\n'));
        first
            .process
            .until_printed("sign in with 127.0.0.1 to play here; go on in");
        let page = Page::open(asked.trim(), json!({"graphics": "none"}));
        sign_in(&page, "guest");
        page.click("Let it in");
        page.until_shown("go back to Parlor");
        assert_eq!(first.until_playing()["link"], "quic");
        drop(first);
        assert_eq!(
            start("--transport websocket").until_playing()["link"],
            "websocket"
        );

        std::fs::write(home.join("guests.txt"), "").unwrap();
        let told = "guest@mail.example is not on this server's guest list; to use another";
        start("--transport quic").process.until_printed(told);
        start("--sign-out")
            .process
            .until_printed("no longer signed in");
        start("--transport quic")
            .process
            .until_printed("To sign in, open");
    });
}

#[test]
fn a_provider_whose_certificate_is_not_trusted_is_not_believed_and_the_log_says_why() {
    isolated(|| {
        let party = Party::start("other/root.pem");
        let page = Page::open(&format!("{SITE}/"), json!({"graphics": "none"}));
        page.click("Sign in with 127.0.0.1");
        page.until_shown("The host's log says why");
        party.server.until_printed("invalid peer certificate");
    });
}
