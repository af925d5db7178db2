//! Signing in and out against a stand-in for GitHub. The browser's tests use a real OpenID provider.

use crate::stand::{
    GitHub, Origin, Process, Stand, TRANSPORTS, Wire, assert_says, catalogue, greeting,
};
use parlor_link::SignIn;
use parlor_protocol::{
    Cause, Destination, Enquiry, Farewell, Lane, Packet, Pass, ServerMessage, Transport,
};
use parlor_server::{Provider, Secret, Server, Settings, SignInSettings};
use serde_json::json;
use tempfile::NamedTempFile;

const TOKEN: &str = "the-hosts-own-token";

fn start(sign_in: SignInSettings) -> Stand {
    Stand::with(|settings| {
        let settings = Settings {
            public_url: Some(GitHub::SITE.parse().unwrap()),
            admin_token: Some(Secret(TOKEN.into())),
            sign_in,
            ..settings
        };
        Server::start(settings, catalogue())
    })
}

async fn party() -> (GitHub, Stand, NamedTempFile) {
    let (github, guests) = (GitHub::start().await, NamedTempFile::new().unwrap());
    std::fs::write(&guests, "Friend\nguest@mail.example\n").unwrap();
    let stand = start(SignInSettings {
        guests: Some(guests.path().to_owned()),
        ..github.settings()
    });
    (github, stand, guests)
}

fn pass_in(cookie: &str) -> &str {
    cookie.rsplit('=').next().unwrap().trim()
}

async fn ask(
    stand: &Stand,
    transport: Transport,
    pass: Option<&str>,
    first: Vec<u8>,
) -> Result<(), Farewell> {
    let mut wire = Wire::open(&stand.link(), transport).await;
    pass.iter()
        .for_each(|pass| wire.link.outbox.send((&Pass(pass.to_string())).into()));
    wire.send(Lane::Ordered, first);
    wire.hear(|message| match message {
        ServerMessage::Farewell(farewell) => Some(Err(farewell)),
        _ => Some(Ok(())),
    })
    .await
}

async fn join(stand: &Stand, pass: &str) -> Result<(), Cause> {
    let hello = greeting(Destination::Public(None));
    let outcome = ask(stand, Transport::Quic, Some(pass), hello).await;
    outcome.map_err(|farewell| farewell.cause)
}

#[tokio::test]
async fn only_a_guests_pass_or_the_admin_token_gets_a_seat_or_an_answer_on_any_transport() {
    let (github, stand, _guests) = party().await;
    let mut passes = Vec::new();
    for login in ["friend", "guest", "stranger"] {
        passes.push(pass_in(&github.sign_in(&stand.origin, login).await).to_owned());
    }
    let forged = format!(
        "{}{}",
        passes[0].split('.').next().unwrap(),
        &passes[2][passes[2].find('.').unwrap()..]
    );
    let openings = [
        greeting(Destination::Public(None)),
        Packet::from(&Enquiry::Listed).bytes,
    ];
    for transport in TRANSPORTS {
        for (pass, expected) in [
            (Some(passes[0].as_str()), Ok(())),
            (Some(&passes[1]), Ok(())),
            (Some(TOKEN), Ok(())),
            (
                Some(&passes[2]),
                Err("stranger is not on this server's guest list"),
            ),
            (Some(&forged), Err("sign in with GitHub to play here")),
            (Some(""), Err("sign in with GitHub to play here")),
            (None, Err("sign in with GitHub to play here")),
        ] {
            for first in openings.clone() {
                let outcome = ask(&stand, transport, pass, first).await;
                assert_eq!(
                    outcome.map_err(|farewell| farewell.text),
                    expected.map_err(str::to_owned)
                );
            }
        }
    }
}

#[tokio::test]
async fn pages_lead_to_the_sign_in_and_the_api_tells_of_rooms_only_to_guests() {
    let (github, stand, _guests) = party().await;
    let origin = &stand.origin;
    for (path, next) in [
        ("/", ""),
        ("/r/123456?tier=phone", "r%2F123456%3Ftier%3Dphone"),
    ] {
        let page = format!("{}/sign-in?next={next}", GitHub::SITE);
        assert_eq!(
            origin.get(path).await.header("location"),
            Some(page.as_str())
        );
    }
    let room = format!("GET /api/rooms/{}", stand.server.front_room());
    for (header, status) in [
        (String::new(), 401),
        (github.sign_in(origin, "stranger").await, 403),
        (github.sign_in(origin, "friend").await, 200),
        (format!("Authorization: Bearer {TOKEN}\r\n"), 200),
    ] {
        for start in ["GET /api/rooms", &room, "POST /api/rooms"] {
            let reply = origin
                .request(start, &header, br#"{"game": "arena"}"#)
                .await;
            assert_eq!(reply.status, status, "{start} with {header}");
        }
    }
    assert_eq!(origin.get("/healthz").await.status, 200);
}

#[tokio::test]
async fn the_list_counts_as_it_is_now_and_signing_out_voids_every_copy_of_a_pass() {
    let (github, stand, guests) = party().await;
    let cookie = github.sign_in(&stand.origin, "latecomer").await;
    let call = async |start: &str| stand.origin.request(start, &cookie, b"").await;
    let standing = call("GET /api/account").await.json();
    assert_eq!(
        [&standing["account"], &standing["invited"]],
        [&json!("latecomer"), &json!(false)]
    );
    assert_eq!(join(&stand, pass_in(&cookie)).await, Err(Cause::Uninvited));

    std::fs::write(&guests, "*@mail.example").unwrap();
    let ticket = call("GET /api/webtransport").await.json();
    let passes = [pass_in(&cookie), ticket["pass"].as_str().unwrap()];
    for pass in passes {
        assert_eq!(join(&stand, pass).await, Ok(()));
    }
    let signed_out = call("DELETE /api/account").await;
    assert_says(
        signed_out.header("set-cookie").unwrap(),
        "parlor_pass=; Max-Age=0",
    );
    for pass in passes {
        assert_eq!(join(&stand, pass).await, Err(Cause::SignIn));
    }
}

#[tokio::test]
async fn an_answer_counts_once_and_only_in_the_browser_and_the_attempt_that_asked() {
    let (github, stand, _guests) = party().await;
    let (mine, my_way) = github.visit(&stand.origin, "friend").await;
    let (_, their_way) = github.visit(&stand.origin, "guest").await;
    let problem = async |way: &str, cookie: &str| {
        let reply = stand
            .origin
            .request(&format!("GET {way}"), cookie, b"")
            .await;
        let problem = reply.header("location").unwrap().split_once("problem=");
        assert_eq!(reply.header("set-cookie").is_some(), problem.is_none());
        problem.map_or("none", |(_, problem)| problem).to_owned()
    };
    let my_state = my_way.split_once('&').unwrap().1;
    let their_code = format!("{}&{my_state}", their_way.split_once('&').unwrap().0);
    let called_off = format!("/sign-in/callback?error=access_denied&{my_state}");
    assert_eq!(problem(&my_way, "").await, "stale");
    assert_eq!(problem(&their_way, &mine).await, "stale");
    assert_eq!(problem(&their_code, &mine).await, "provider");
    assert_eq!(problem(&called_off, &mine).await, "denied");
    assert_eq!(problem(&my_way, &mine).await, "none");
    assert_eq!(problem(&my_way, &mine).await, "provider");
}

#[tokio::test]
async fn the_native_clients_pass_is_of_no_use_to_whoever_reads_the_browsers_history() {
    let (github, stand, _guests) = party().await;
    let waiting = SignIn::begin(&GitHub::SITE.parse().unwrap()).unwrap();
    let query = waiting.link.split_once("?port=").unwrap().1.to_owned();
    let (port, proof) = query.split_once('&').unwrap();
    let start = format!("POST /api/account/pass?{proof}");
    let stranger = github.sign_in(&stand.origin, "stranger").await;
    assert_eq!(
        stand.origin.request(&start, &stranger, b"").await.status,
        403
    );

    let friend = github.sign_in(&stand.origin, "friend").await;
    let given = stand.origin.request(&start, &friend, b"").await.json();
    let linked = given["pass"].as_str().unwrap();
    let client = Origin::plain(format!("127.0.0.1:{port}").parse().unwrap());
    let browser = async {
        assert_eq!(client.get("/favicon.ico").await.status, 404);
        client
            .get(&format!("/?{proof}&site={}/&pass={linked}", GitHub::SITE))
            .await
    };
    let (pass, page) = tokio::join!(waiting.finish(), browser);
    assert_says(&page.text(), "You are signed in");
    assert_eq!(join(&stand, &pass.unwrap().0).await, Ok(()));
    assert_eq!(join(&stand, linked).await, Err(Cause::SignIn));
    assert_eq!(
        join(&stand, &format!("{linked}~guess")).await,
        Err(Cause::SignIn)
    );
}

#[tokio::test]
async fn a_server_starts_while_its_provider_is_wrong_and_tells_those_who_try() {
    let github = GitHub::start().await;
    let stand = start(SignInSettings {
        provider: Some(Provider::OpenId(github.url.clone())),
        ..github.settings()
    });
    let reply = stand.origin.get("/sign-in/start").await;
    assert_says(
        reply.header("location").unwrap(),
        "/party/sign-in?problem=provider",
    );
}

#[tokio::test]
async fn a_sign_in_that_is_half_set_up_stops_the_server_and_names_what_is_missing() {
    let (github, data) = (GitHub::start().await, tempfile::tempdir().unwrap());
    type Spoil = fn(&mut Settings);
    let faults: [(Spoil, &str); 6] = [
        (|all| all.public_url = None, "needs public_url"),
        (|all| all.sign_in.provider = None, "no sign_in_provider"),
        (|all| all.sign_in.client_id = None, "sign_in_client_id"),
        (
            |all| all.sign_in.client_secret = None,
            "sign_in_client_secret",
        ),
        (
            |all| all.sign_in.guests = Some(all.data.join("gone.txt")),
            "gone.txt",
        ),
        (
            |all| all.sign_in.github_api = "http://api.example".parse().unwrap(),
            "must use HTTPS",
        ),
    ];
    for (spoil, cause) in faults {
        let mut settings = Settings {
            bind: Some([127, 0, 0, 1].into()),
            port: 0,
            data: data.path().to_owned(),
            public_url: Some(GitHub::SITE.parse().unwrap()),
            sign_in: github.settings(),
            ..Settings::default()
        };
        spoil(&mut settings);
        let error = Server::start(settings, catalogue()).err().unwrap();
        assert_says(&format!("{error:#}"), cause);
    }
}

#[tokio::test]
async fn bots_get_in_with_the_admin_token() {
    let (_github, stand, _guests) = party().await;
    let flags = format!("bots {} --count 1 --seconds 0.1", stand.link());
    for (pass, exit) in [(TOKEN, 0), ("", 1)] {
        let mut bots = Process::start(&flags, |command| command.env("PARLOR_PASS", pass));
        assert_eq!(bots.exit_code().await, Some(exit), "{}", bots.stderr());
    }
}

#[tokio::test]
async fn check_reads_a_guest_list_or_names_its_wrong_line() {
    let file = NamedTempFile::with_suffix("-Guests.txt").unwrap();
    for (text, exit, words) in [
        ("@Friend\r\nid:7", 0, "A guest list of 2:\n  friend\n  id:7"),
        ("friend\nA Friend", 1, "line 2 is \"A Friend\""),
    ] {
        std::fs::write(&file, text).unwrap();
        let mut check = Process::start("check", |command| command.arg(file.path()));
        assert_eq!(check.exit_code().await, Some(exit));
        assert_says(&(check.stdout() + &check.stderr()), words);
    }
}

#[tokio::test]
async fn in_a_service_a_referral_carries_a_pass_and_a_sign_out_counts_everywhere_despite_an_outage()
{
    let (github, postgres) = (
        GitHub::start().await,
        parlor_test_postgres::Postgres::start(),
    );
    let serve = || {
        Stand::on(&postgres, |settings| {
            (settings.public_url, settings.sign_in) =
                (GitHub::SITE.parse().ok(), github.settings());
            settings.lease = std::time::Duration::from_secs(600);
        })
    };
    let first = serve();
    let cookie = github.sign_in(&first.origin, "friend").await;
    join(&first, pass_in(&cookie)).await.unwrap();
    let second = serve();
    let mut wire = Wire::open(&second.link(), Transport::WebSocket).await;
    wire.link
        .outbox
        .send((&Pass(pass_in(&cookie).to_owned())).into());
    wire.greet();
    let ServerMessage::Referral(referral) = wire.hear(Some).await else {
        panic!("the second server has not referred it");
    };
    join(&first, &referral.pass.unwrap()).await.unwrap();

    postgres.crash();
    second
        .origin
        .request("DELETE /api/account", &cookie, b"")
        .await;
    postgres.resume();
    let is_void =
        async || (join(&first, pass_in(&cookie)).await == Err(Cause::SignIn)).then_some(());
    crate::stand::eventually("the first hears of it", is_void).await;
}
