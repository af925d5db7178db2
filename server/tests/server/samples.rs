//! What hosts and players of a released server keep, opened by today's. See `docs/compatibility.md`.

#[path = "../../../vr-tests/tests/common/frozen.rs"]
mod frozen;
mod postgres;
mod survival;

use crate::stand::{GitHub, Origin, Process, Stand, Wire, assert_says, catalogue, greeting};
use frozen::{assert_as_recorded, path, sample};
use parlor_avatar::Figure;
use parlor_link::{Address, DialError, KnownServers, Passes, dial};
use parlor_models::mannequin::{Dialect, mannequin};
use parlor_protocol::{Cause, Destination, Lane, ServerMessage, Transport};
use parlor_server::{Provider, Server, SignInSettings};
use std::fs::{copy, read_to_string, write};

const KEYS: &str = "keys-for-tests-only";
const TOKEN: &str = "Authorization: Bearer for-tests-only-admin-token\r\n";

/// A server whose data folder has the samples of `identity.json` and `access.json`.
fn stand(sign_in: SignInSettings) -> Stand {
    Stand::with(|mut settings| {
        for name in ["identity", "access"] {
            let kept = path(&format!("{KEYS}/{name}-1.json"));
            copy(kept, settings.data.join(format!("{name}.json")))?;
        }
        (settings.public_url, settings.sign_in) = (GitHub::SITE.parse().ok(), sign_in);
        Server::start(settings, catalogue())
    })
}

/// Dials as a native client whose sample of known servers has a line for this one.
async fn is_trusted(origin: &Origin) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("known-servers.txt");
    let kept = read_to_string(path(&format!("{KEYS}/known-servers-1.txt"))).unwrap();
    let kept = kept.replace("games.example:8787", &origin.address.to_string());
    write(&file, kept).unwrap();
    let address: Address = format!("https://{}", origin.address).parse().unwrap();
    let known = KnownServers::open(&file).unwrap();
    match dial(&address, Some(Transport::Quic), &known).await {
        Err(DialError::Untrusted(_)) => false,
        other => other.map(|_| true).unwrap(),
    }
}

async fn has_the_samples_secrets(origin: &Origin) {
    assert!(is_trusted(origin).await);
    let report = origin.request("GET /api/admin", TOKEN, b"").await;
    assert_eq!(report.status, 200);
}

#[tokio::test]
async fn a_released_server_keeps_its_admin_token_and_the_trust_of_those_who_knew_it() {
    let (released, stranger) = (stand(SignInSettings::default()), Stand::new());
    has_the_samples_secrets(&released.origin).await;
    assert!(!is_trusted(&stranger.origin).await);
}

#[tokio::test]
async fn a_released_pass_lets_its_guest_in_unless_it_was_given_up() {
    // A pass names its provider, which is asked nothing here.
    let provider: url::Url = "http://localhost/github".parse().unwrap();
    let stand = stand(SignInSettings {
        provider: Some(Provider::GitHub),
        client_id: Some("parlor".into()),
        client_secret: Some(parlor_server::Secret("for-tests-only".into())),
        guests: Some(path("guests-1.list")),
        github_url: provider.clone(),
        github_api: provider,
    });
    let passes = Passes::new(&path(&format!("{KEYS}/passes")));
    for (site, expected) in [
        ("https://games.example", None),
        ("https://games.example/left", Some(Cause::SignIn)),
    ] {
        let pass = passes.find(&site.parse().unwrap()).unwrap();
        let mut wire = Wire::open(&stand.link(), Transport::Quic).await;
        wire.link.outbox.send((&pass).into());
        wire.send(Lane::Ordered, greeting(Destination::Public(None)));
        let refusal = wire.hear(|message| match message {
            ServerMessage::Farewell(farewell) => Some(Some(farewell.cause)),
            _ => Some(None),
        });
        assert_eq!(refusal.await, expected, "{site}");
    }
}

#[tokio::test]
async fn released_settings_and_guest_lists_are_read_whole_and_each_key_is_still_a_flag() {
    let mut help = Process::run("--help");
    assert_eq!(help.exit_code().await, Some(0));
    for name in [
        "server-1.toml",
        "server-own-certificate-1.toml",
        "guests-1.list",
    ] {
        let mut check = Process::start("check", |it| it.arg(name).current_dir(path("")));
        assert_eq!(check.exit_code().await, Some(0), "{}", check.stderr());
        let said = check.stdout();
        let found = Vec::from_iter(said.lines().skip(1).map(|line| line.trim().to_owned()));
        for (key, _) in found.iter().filter_map(|line| line.split_once(" = ")) {
            assert_says(&help.stdout(), &format!("--{} ", key.replace('_', "-")));
        }
        assert_as_recorded(name, &found);
    }
}

#[test]
fn a_released_avatar_has_all_its_joints_corners_and_pictures() {
    let name = "avatar-1.body";
    let file = sample(name, || {
        let avatar = parlor_models::Avatar::read(&mannequin(Dialect::Vrm1, 6));
        avatar.unwrap().figure.pack()
    });
    let figure = Figure::read(&Figure::unpack(&file)).unwrap();
    let joints = &figure.rest.joints;
    let mut found = vec![
        format!("eyes at {:.3}", figure.rest.eyes),
        format!("{} joints, the sixth at {:.3}", joints.len(), joints[5]),
    ];
    for (level, parts) in figure.levels.iter().enumerate() {
        for part in parts {
            let (mesh, picture, cutout) = (&part.mesh, part.picture, part.cutout);
            let (corner, binding) = (&mesh.vertices[0], &mesh.bindings[0]);
            let morphed = mesh.bindings.iter().filter(|it| it.morph > 0).count();
            let (corners, indices) = (mesh.vertices.len(), mesh.indices.len());
            found.extend([
                format!("level {level}, picture {picture:?}, cutout {cutout}"),
                format!("{corners} corners, {morphed} morphed, {indices} indices"),
                format!(
                    "{:.3} {:.2} {:.3}",
                    corner.position, corner.normal, corner.uv
                ),
                format!(
                    "{:.2?} {:?} {:?}",
                    corner.tint, binding.bones, binding.shares
                ),
            ]);
        }
    }
    found.extend(figure.pictures.iter().map(|picture| {
        let bytes = picture.texels.as_flattened().iter();
        let sum: u64 = bytes.map(|byte| u64::from(*byte)).sum();
        format!("a picture whose bytes add up to {sum}")
    }));
    assert_as_recorded(name, &found);
}
