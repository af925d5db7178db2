//! The release programs at full size, as people will see them. The manual's pictures come from here.

use crate::harness::{
    Client, Monado, Native, Page, Process, Screen, Server, is_full_run, isolated, repository,
};
use glam::{Quat, Vec3};
use serde_json::json;
use std::process::Command;

#[test]
fn the_released_programs_show_the_games_on_every_kind_of_display() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let programs = repository().join("target/dist");
        let server = Server::start_program(&programs.join("parlor-server"));
        let link = server.arena(3, 9);

        let page = Page::watch(
            Server::ADDRESS,
            json!({"width": 390, "height": 760, "phone": true, "scale": 2}),
        );
        page.until_shown("Portal Arena");
        page.screenshot().keep("start");
        page.order("visit", format!("{link}?name=Phone").into());
        page.pass_frames(8);
        page.screenshot().keep("phone").assert_shows_a_scene();
        drop(page);

        let page = Page::watch(
            &format!("{link}?name=Laptop"),
            json!({"graphics": "webgpu", "width": 1280, "height": 720}),
        );
        page.until_playing();
        page.key("KeyV", true);
        page.pass_frames(3);
        page.screenshot().keep("overview").assert_shows_a_scene();
        drop(page);

        let page = Page::watch(
            &format!("{link}?name=Headset"),
            json!({"headset": true, "width": 1440, "height": 720}),
        );
        page.enter_vr();
        page.place_hand("right", Vec3::new(0.2, 1.35, -0.4), Quat::IDENTITY);
        page.pull_trigger(true);
        page.pass_frames(6);
        page.headset_picture().keep("webxr").assert_shows_a_scene();
        assert_eq!(page.complaints(), "");
        drop(page);

        let lobby = server.room(&json!({"game": "lobby"}));
        let page = Page::watch(&lobby, json!({"width": 1280, "height": 720}));
        page.until_playing();
        let crowd = Process::start(Command::new(programs.join("parlor-server")).args([
            "bots",
            &lobby,
            "--count",
            "7",
            "--seconds",
            "600",
        ]));
        page.until("the others come", |state| state["players"] == 8);
        let start = page.state();
        page.key("KeyS", true);
        page.until_moved(&start, 2.5);
        page.key("KeyS", false);
        page.until_still();
        page.screenshot().keep("lobby").assert_shows_a_scene();
        drop((page, crowd));

        let blobs = server.room(&json!({"game": "blobs", "seed": 3, "options": {"mass": 300}}));
        let page = Page::watch(
            &format!("{blobs}?name=Headset"),
            json!({"headset": true, "width": 1280, "height": 720}),
        );
        page.pass_frames(8);
        page.screenshot().keep("blobs").assert_shows_a_scene();
        page.enter_vr();
        page.evaluate(&format!(
            "headset.device.quaternion.set(...{}); 0",
            json!(Quat::from_rotation_x(-0.5))
        ));
        page.place_hand(
            "right",
            Vec3::new(0.2, 1.3, -0.3),
            Quat::from_rotation_x(-0.6),
        );
        page.pass_frames(6);
        page.headset_picture()
            .keep("blobs-webxr")
            .assert_shows_a_scene();
        assert_eq!(page.complaints(), "");
        drop(page);

        let (screen, link) = (Screen::start(), server.arena(3, 9));
        let arguments = format!("{link} --name Window --frames 30 --size 1280x720");
        Native::start(screen.command(programs.join("parlor")), &arguments)
            .last_frame()
            .keep("window")
            .assert_shows_a_scene();
        let monado = Monado::start(70);
        Native::start(monado.parlor(false), &format!("{link} --frames 5"))
            .last_frame()
            .keep("openxr")
            .assert_shows_a_scene();
    });
}
