//! The admin page's API, and that its token and every other secret stay out of the log.

use crate::service::code;
use crate::stand::{
    GitHub, Origin, Process, Reply, Stand, TRANSPORTS, Wire, assert_says, eventually, hello,
};
use parlor_protocol::{Cause, Hello, Pass, Password, PlayerKey, Transport};
use serde_json::{Value, json};

struct Admin(Origin, String);

impl Admin {
    /// `text` has the admin link in it.
    fn new(origin: &Origin, text: &str) -> Self {
        let (_, rest) = text.split_once("/admin#token=").unwrap();
        Self(
            origin.clone(),
            rest.split_whitespace().next().unwrap().to_owned(),
        )
    }

    fn of(stand: &Stand) -> Self {
        Self::new(&stand.origin, &stand.server.admin_link(""))
    }

    async fn ask(&self, method: &str, rest: &str, body: Value) -> Reply {
        let (start, header) = (
            format!("{method} /api/admin{rest}"),
            format!("Authorization: Bearer {}\r\n", self.1),
        );
        self.0
            .request(&start, &header, body.to_string().as_bytes())
            .await
    }

    async fn report(&self, query: &str) -> Value {
        self.ask("GET", query, Value::Null).await.json()
    }
}

fn room<'a>(report: &'a Value, link: &str) -> &'a Value {
    let mut rooms = report["rooms"].as_array().unwrap().iter();
    rooms
        .find(|room| room["code"] == code(link))
        .unwrap_or(&Value::Null)
}

async fn seat(link: &str, number: u8) -> Wire {
    Wire::call(link, Transport::Quic, hello(link, number))
        .await
        .unwrap()
        .0
}

#[tokio::test]
async fn the_report_has_30_sleeping_rooms_and_a_search_finds_the_others() {
    let stand = Stand::new();
    let (admin, mut links) = (Admin::of(&stand), Vec::new());
    for count in [30, 31, 300] {
        while links.len() < count {
            links.push(stand.origin.open_room(json!({"game": "trial"})).await);
        }
        // The public ones stay awake.
        stand.origin.await_metric("parlor_rooms 2").await;
        let report = admin.report("").await;
        assert_eq!(report["room_count"], count + 2);
        let is_left_out = |link: &&String| room(&report, link).is_null();
        let left_out = Vec::from_iter(links.iter().filter(is_left_out));
        assert_eq!(left_out.len(), count - 30);
        for link in left_out.into_iter().take(3) {
            let found = admin.report(&format!("?find={}", code(link))).await;
            assert!(room(&found, link).is_object(), "{found}");
        }
    }
}

#[tokio::test]
async fn every_route_needs_the_token() {
    let stand = Stand::new();
    let near_miss = Admin(stand.origin.clone(), format!("{}x", Admin::of(&stand).1));
    for (method, rest) in [
        ("GET", ""),
        ("POST", "/announcements"),
        ("DELETE", "/rooms/123456"),
        ("POST", "/bans"),
        ("DELETE", "/bans/192.0.2.7"),
    ] {
        let bare = stand
            .origin
            .request(&format!("{method} /api/admin{rest}"), "", b"{}")
            .await;
        assert_eq!(
            (
                bare.status,
                near_miss.ask(method, rest, json!({})).await.status
            ),
            (401, 401)
        );
    }
}

#[tokio::test]
async fn the_report_has_each_players_transport_ping_and_bytes_and_each_rooms_ticks() {
    let stand = Stand::new();
    let (admin, link) = (Admin::of(&stand), stand.link());
    let mut players = Vec::new();
    for transport in TRANSPORTS {
        players.push(crate::stand::Player::join(&link, transport).await);
    }
    let report = eventually("every figure", async || {
        let report = admin.report("").await;
        let is_measured = |client: &Value| {
            ["ping_ms", "sent_bytes", "received_bytes"]
                .iter()
                .all(|key| client[key].as_f64() > Some(0.0))
        };
        room(&report, &link)["clients"]
            .as_array()?
            .iter()
            .all(is_measured)
            .then_some(report)
    })
    .await;
    let room = room(&report, &link);
    assert!(room["ticks"].as_u64() > Some(0) && room["tick_seconds"].as_f64() > Some(0.0));
    assert_eq!(
        [&room["players"], &room["public"]],
        [&json!(3), &json!(true)]
    );
    for (index, transport) in TRANSPORTS.into_iter().enumerate() {
        let client = &room["clients"][index];
        assert_eq!(
            [&client["name"], &client["address"], &client["transport"]],
            ["Player", "127.0.0.1", transport.name()]
        );
    }
}

#[tokio::test]
async fn a_sleeping_room_is_found_by_plain_text_and_closed_for_good() {
    let stand = Stand::new();
    let admin = Admin::of(&stand);
    let named = async |name: &str| {
        stand
            .origin
            .open_room(json!({"game": "trial", "name": name}))
            .await
    };
    let (odd, plain) = (named("100% O'Fun").await, named("100 of fun").await);
    let report = admin.report("?find=0%25+o%27").await;
    assert_eq!(
        [&room(&report, &odd)["name"], room(&report, &plain)],
        [&json!("100% O'Fun"), &Value::Null]
    );
    assert_eq!(report["room_count"], 4);

    let mut player = seat(&plain, 1).await;
    for link in [&odd, &plain] {
        let close = async || {
            admin
                .ask("DELETE", &format!("/rooms/{}", code(link)), Value::Null)
                .await
                .status
        };
        assert_eq!([close().await, close().await], [200, 404]);
    }
    assert_eq!(player.farewell().await.cause, Cause::Closed);
}

#[tokio::test]
async fn an_announcement_reaches_one_room_or_all_as_one_line() {
    let stand = Stand::new();
    let admin = Admin::of(&stand);
    let link = stand.origin.open_room(json!({"game": "trial"})).await;
    let (mut here, mut there) = (seat(&link, 1).await, seat(&stand.link(), 2).await);
    let announce = async |body| admin.ask("POST", "/announcements", body).await;
    announce(json!({"text": " Just\r\n<you> ", "room": code(&link)})).await;
    announce(json!({"text": "Everyone"})).await;
    assert_eq!(
        [here.notice().await, here.notice().await],
        ["Host: Just <you>", "Host: Everyone"]
    );
    assert_eq!(there.notice().await, "Host: Everyone");
    for (body, cause) in [
        (json!({"text": "é".repeat(201)}), "the limit is 200"),
        (json!({"text": " \n"}), "blank"),
        (json!({"text": "Hi", "room": "000001"}), "unknown room"),
        (json!({"txt": "Hi"}), "unknown field `txt`"),
    ] {
        assert_says(
            announce(body).await.json()["error"].as_str().unwrap(),
            cause,
        );
    }
}

#[tokio::test]
async fn a_ban_on_a_device_or_an_address_sends_out_and_keeps_out_until_it_is_lifted() {
    let stand = Stand::new();
    let (admin, link) = (Admin::of(&stand), stand.link());
    let refusal = async |number| {
        Wire::call(&link, Transport::Quic, hello(&link, number))
            .await
            .err()
    };
    for (target, spares_others) in [
        (PlayerKey([1; 16]).id().to_string(), true),
        ("127.0.0.1".into(), false),
    ] {
        let mut pest = seat(&link, 1).await;
        admin
            .ask(
                "POST",
                "/bans",
                json!({"target": target, "reason": "Too loud"}),
            )
            .await;
        assert_eq!(
            pest.farewell().await.text,
            "you are banned from this server: Too loud"
        );
        assert_eq!(refusal(1).await.unwrap().cause, Cause::Banned);
        assert_eq!(refusal(2).await.is_none(), spares_others);
        let made = stand.origin.post_room(json!({"game": "trial"})).await;
        assert_eq!(made.status == 200, spares_others);
        assert_eq!(admin.report("").await["bans"][0]["target"], target);
        let lift = async || {
            admin
                .ask("DELETE", &format!("/bans/{target}"), Value::Null)
                .await
                .status
        };
        assert_eq!([lift().await, lift().await], [200, 404]);
        assert_eq!(refusal(1).await, None);
    }
    let home = admin
        .ask("POST", "/bans", json!({"target": "2001:db8::7"}))
        .await
        .json();
    assert_eq!(home["target"], "2001:db8::/64");
    assert_eq!(
        admin
            .ask("DELETE", "/bans/2001:db8::/64", Value::Null)
            .await
            .status,
        200
    );
    assert_says(
        &admin
            .ask("POST", "/bans", json!({"target": "Bob"}))
            .await
            .text(),
        "an IP address",
    );
}

#[tokio::test]
async fn the_admin_link_is_printed_and_no_secret_is_in_the_fullest_log() {
    let github = GitHub::start().await;
    let flags = format!(
        "--bind 127.0.0.1 --port 0 --data data --log trace --public-url {site} \
         --sign-in-provider GitHub --sign-in-client-id parlor --sign-in-client-secret {secret} \
         --sign-in-github-url {url} --sign-in-github-api {url}",
        site = GitHub::SITE,
        secret = GitHub::SECRET,
        url = github.url,
    );
    let mut server = Process::run(&flags);
    let (origin, _) = server.invitation().await;
    let admin = Admin::new(&origin, &server.stdout());
    assert_says(&server.stdout(), &format!("{}/admin#token=", GitHub::SITE));
    let wrong_token = format!("{}x", &admin.1[1..]);
    Admin(origin.clone(), wrong_token.clone()).report("").await;

    let (attempt, back) = github.visit(&origin, "friend").await;
    for _ in 0..2 {
        origin.request(&format!("GET {back}"), &attempt, b"").await;
    }
    let cookie = github.sign_in(&origin, "friend").await;
    let pass = cookie.rsplit('=').next().unwrap().trim();
    let made = origin
        .request("POST /api/rooms", &cookie, br#"{"game": "arena"}"#)
        .await
        .json();
    let link = origin.link(made["code"].as_str().unwrap());
    let mut owner = None;
    for (transport, password) in TRANSPORTS
        .into_iter()
        .zip(["tawny-owl", "barn-owl", "tawny-owl"])
    {
        let mut wire = Wire::open(&link, transport).await;
        let greeting = Hello {
            password: Some(Password::new(password)),
            ..hello(&link, 0xab)
        };
        wire.link.outbox.send((&Pass(pass.to_owned())).into());
        wire.send(parlor_protocol::Lane::Ordered, greeting.encode());
        match (&owner, password) {
            (None, _) => wire.set_password(password).await,
            (_, "barn-owl") => assert_eq!(wire.farewell().await.cause, Cause::WrongPassword),
            _ => drop(wire.hear(Some).await),
        }
        owner.get_or_insert(wire);
    }
    let report = admin.report("").await;
    assert_eq!(room(&report, &link)["clients"][0]["account"], "friend");
    origin.request("DELETE /api/account", &cookie, b"").await;

    let log = server.stderr();
    for event in [
        "a wrong admin token",
        "someone signed in",
        "bad_verification_code",
        "not the room's password",
    ] {
        assert_says(&log, event);
    }
    let kept = std::fs::read(server.folder().join("data/access.json")).unwrap();
    let kept: Value = serde_json::from_slice(&kept).unwrap();
    let query = url::form_urlencoded::parse(back.split_once('?').unwrap().1.as_bytes());
    let mut secrets = Vec::from_iter(query.map(|(_, value)| value.into_owned()));
    secrets.extend([
        admin.1,
        wrong_token,
        attempt.rsplit('.').next().unwrap().trim().into(),
    ]);
    secrets.extend([GitHub::SECRET, "gho_", "-owl", "abababab", "171, 171"].map(str::to_owned));
    secrets.extend(
        [
            kept["key"].as_str().unwrap(),
            pass.rsplit('.').next().unwrap(),
        ]
        .map(str::to_owned),
    );
    for secret in secrets {
        assert!(!log.contains(&secret), "{secret} is in {log}");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_token_is_not_printed_into_the_journal_or_when_the_host_chose_it() {
    use std::os::unix::fs::MetadataExt;
    let flags = "--bind 127.0.0.1 --port 0 --data data";
    let mut service = Process::start(flags, |command| {
        let output = command
            .get_current_dir()
            .unwrap()
            .join("stdout")
            .metadata()
            .unwrap();
        command.env(
            "JOURNAL_STREAM",
            format!("{}:{}", output.dev(), output.ino()),
        )
    });
    let token = "chosen+by/the&host=";
    let mut chosen = Process::start(flags, |command| command.env("PARLOR_ADMIN_TOKEN", token));
    for (server, advice) in [(&mut service, "access.json"), (&mut chosen, "admin_token")] {
        let (origin, _) = server.invitation().await;
        assert_says(&server.stdout(), advice);
        assert!(!server.stdout().contains("token="));
        let status = Admin(origin, token.into())
            .ask("GET", "", Value::Null)
            .await
            .status;
        assert_eq!(status == 200, advice == "admin_token");
    }
    let mut short = Process::run("--admin-token hunter");
    assert_eq!(short.exit_code().await, Some(1));
    assert_says(
        &short.stderr(),
        "--admin-token is (hidden): it must be 16 to 128",
    );
}
