//! Settings from a file, the environment and flags, and `check`'s word on a file.

use crate::stand::{Process, assert_says};
use serde_json::json;
use std::process::Command;

const CLEAN: &str = "# Friday's server\nversion = 1\nport = 9000\n\
    public_url = \"https://games.example/party\"\nproxies = [\"127.0.0.1\", \"10.0.0.0/8\"]\n";

/// What `check` prints if the file is sound, or else its complaint.
fn check(contents: impl AsRef<[u8]>) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("parlor.toml");
    std::fs::write(&file, contents).unwrap();
    let mut program = Command::new(env!("CARGO_BIN_EXE_parlor-server"));
    let output = program.arg("check").arg(file).output().unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let clean = check(CLEAN).unwrap();
    assert_says(&clean, "port = \"9000\"");
    assert_says(&clean, "10.0.0.0/8");
    let wide = format!("\u{feff}{CLEAN}");
    for saved in [
        format!("\u{feff}\r\n{}", CLEAN.replace('\n', " \r\n\r\n")).into_bytes(),
        CLEAN.replace(' ', "\u{a0}").into_bytes(),
        CLEAN.replace('\n', "\r").into_bytes(),
        CLEAN.replace("public_url", "Public-URL").into_bytes(),
        CLEAN.replace("public_url", "public.url").into_bytes(),
        CLEAN.replace("9000", "'9000'\nrecord = ''").into_bytes(),
        wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [b"# Zo\xeb\n", CLEAN.as_bytes()].concat(),
    ] {
        assert_eq!(check(&saved), Ok(clean.clone()), "{saved:?}");
    }
}

#[test]
fn each_mistake_is_named_with_its_line() {
    for (text, line, cause) in [
        ("\nprot = 1", 2, "did you mean port?"),
        ("colour = 1", 1, "no key \"colour\""),
        ("seed = 1\n\nport = 70000", 3, "from 0 to 65535"),
        ("port = [1, 2]", 1, "not a list"),
        ("port = 1\nPORT = 2", 2, "set twice"),
        ("[server]\nport = 1", 2, "above the first heading"),
        ("proxies = [\"nginx\"]", 1, "\"nginx\" is not an IP address"),
        ("\nbind = localhost", 2, "bind = \"127.0.0.1\""),
        ("data = \"C:\\Parlor\"", 1, "single quotes"),
        ("version = 2", 1, "its version is 2"),
    ] {
        let complaint = check(text).unwrap_err();
        assert_says(&complaint, &format!("parlor.toml: line {line}: "));
        assert_says(&complaint, cause);
    }
    let guests = check("sign_in_guests = 'nobody.txt'").unwrap_err();
    assert_says(&guests, "cannot use the guest list");
    let issuer = check("sign_in_provider = 'http://id.example'").unwrap_err();
    assert_says(&issuer, "must use HTTPS");
    let both = check("prot = 1\nseed = -1").unwrap_err();
    assert!(both.contains("line 1") && both.contains("line 2"), "{both}");
    assert_says(&check([0, 1, 2]).unwrap_err(), "not text");
}

#[tokio::test]
async fn a_flag_overrides_a_variable_which_overrides_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("parlor.toml");
    let text = "bind = 'localhost'\nport = 0\ndata = 'kept'\npublic_url = 'https://file.example'";
    std::fs::write(&file, text).unwrap();
    for (variable, flags, winner) in [
        ("", "", "file"),
        ("https://variable.example", "", "variable"),
        (
            "https://variable.example",
            "--public-url https://flag.example",
            "flag",
        ),
    ] {
        let mut server = Process::start(flags, |command| {
            command
                .arg("--config")
                .arg(&file)
                .env("PARLOR_PUBLIC_URL", variable)
        });
        let (origin, _) = server.invitation().await;
        let link = origin.open_room(json!({"game": "arena"})).await;
        assert_says(&link, &format!("https://{winner}.example/r/"));
    }
    let beside_the_file = folder.path().join("kept/identity.json");
    assert!(beside_the_file.exists());
}

#[tokio::test]
async fn forwarded_headers_are_believed_only_from_a_named_proxy() {
    let forwarded = "X-Forwarded-Proto: https\r\nX-Forwarded-Host: games.example\r\n";
    for (proxies, believed) in [("192.0.2.1", false), ("192.0.2.1,localhost", true)] {
        let flags = format!("--bind 127.0.0.1 --port 0 --data data --proxies {proxies}");
        let mut server = Process::run(&flags);
        let (origin, code) = server.invitation().await;
        let start = format!("GET /api/rooms/{code}");
        let room = origin.request(&start, forwarded, b"").await.json();
        let expected = match believed {
            true => format!("https://games.example/r/{code}"),
            false => origin.link(&code),
        };
        assert_eq!(room["link"], expected);
    }
}
