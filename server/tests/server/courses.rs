//! A host's own golf courses, in the data folder.

use crate::stand::{Player, Process, assert_says};
use parlor_play::{Seat, Viewer, Viewpoint};
use parlor_protocol::Transport;
use parlor_scene::Scene;
use serde_json::json;
use tempfile::TempDir;

const HOLE: &str = "format 1\nname Patio\npar 7\nlane 0,-0.5 0,3\ntee 0,0\ncup 0,2\n";

fn data() -> TempDir {
    let data = tempfile::tempdir().unwrap();
    for (name, text) in [
        (
            "Garden/g.course",
            "format 1\nname Garden\nhole Holes\\A.HOLE",
        ),
        ("Garden/holes/a.hole", HOLE),
        ("torn.hole", &HOLE.replace("cup 0,2", "cup 5,2")),
        ("stray.course", "format 1\nname Stray\nhole ../b.hole"),
        ("../b.hole", HOLE),
    ] {
        let file = data.path().join("courses").join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text).unwrap();
    }
    data
}

#[tokio::test]
async fn a_course_in_the_data_folder_is_played_and_a_faulty_one_is_refused_with_its_cause() {
    let data = data();
    let mut server = Process::start("--bind 127.0.0.1 --port 0 --data", |command| {
        command.arg(data.path())
    });
    let (origin, _) = server.invitation().await;
    let wish = |course: &str| json!({"game": "golf", "options": {"course": course}});
    for (course, cause) in [
        ("torn", "torn.hole, line 6: the cup is on no green"),
        ("stray", "line 3: ../b.hole: it is outside the folder"),
        ("links", "unknown course"),
    ] {
        let reply = origin.post_room(wish(course)).await;
        assert_eq!(reply.status, 400);
        assert_says(&reply.text(), cause);
    }
    assert_says(&server.stderr(), "torn.hole, line 6");

    let link = origin.open_room(wish("GARDEN")).await;
    let (mut player, mut scene) = (Player::join(&link, Transport::Quic).await, Scene::default());
    let (viewpoint, aspect) = (Viewpoint::FirstPerson, 1.0);
    let shows_it = |seat: &mut Seat| {
        scene.begin_frame();
        seat.draw(Viewer { viewpoint, aspect }, &mut scene);
        scene.hud.status.starts_with("Hole 1, par 7")
    };
    player.until("the host's course", shows_it).await;
}

#[tokio::test]
async fn check_lists_a_courses_holes_or_says_what_is_wrong() {
    let data = data();
    for (file, code, words) in [
        ("Garden/g.course", 0, "1. Patio, par 7"),
        ("torn.hole", 1, "torn.hole, line 6: the cup is on no green"),
    ] {
        let file = data.path().join("courses").join(file);
        let mut check = Process::start("check", |command| command.arg(file));
        assert_eq!(check.exit_code().await, Some(code));
        assert_says(&(check.stdout() + &check.stderr()), words);
    }
}
