//! What released programs sent and saved, read by today's. See `docs/compatibility.md`.

#[path = "../../../../../vr-tests/tests/common/frozen.rs"]
mod frozen;
mod messages;
mod saves;
mod script;
mod session;

use frozen::{assert_as_recorded, path};
use parlor_catalogue::catalogue;
use parlor_protocol::decode;
use session::Session;
use std::sync::LazyLock;

static SESSIONS: LazyLock<Vec<(String, Session)>> = LazyLock::new(sessions);

/// Every release's, by name. This release's are made first, if they are wanted.
fn sessions() -> Vec<(String, Session)> {
    for plan in script::PLANS {
        let name = format!("sessions/{}-{}", env!("CARGO_PKG_VERSION"), plan.name);
        let file = format!("{name}.session");
        if frozen::is_wanted(&file) {
            frozen::sample(&file, || plan.shortest());
        }
    }
    let read = |file: std::fs::DirEntry| {
        let name = file.file_name().into_string().unwrap();
        let name = format!("sessions/{}", name.strip_suffix(".session")?);
        let bytes = std::fs::read(file.path()).unwrap();
        Some((
            name,
            Session::from(decode::<session::Fields>(&bytes).unwrap()),
        ))
    };
    let files = std::fs::read_dir(path("sessions")).unwrap();
    files.map(Result::unwrap).filter_map(read).collect()
}

#[test]
fn a_seat_reads_a_released_servers_bytes_to_the_recorded_outcome() {
    for (name, session) in &*SESSIONS {
        let heard = session.hear(&session.passages);
        assert_as_recorded(&format!("{name}.heard"), &heard.all);
    }
}

#[test]
fn a_room_takes_a_released_clients_bytes_with_the_recorded_effect() {
    for (name, session) in &*SESSIONS {
        let effect = session.hear(&session.play_again());
        let promised = match session.is_exact {
            true => effect.all,
            false => effect.company,
        };
        assert_as_recorded(&format!("{name}.effect"), &promised);
    }
}

#[test]
fn every_game_has_a_recorded_session() {
    for entry in catalogue().entries() {
        let game = entry.info.name;
        let has_one = SESSIONS.iter().any(|(_, session)| session.game == game);
        assert!(has_one, "{game} needs a plan in script.rs, and a session");
    }
}
