//! Playing on a screen, in first person and from above.

use crate::headset::is_finite;
use crate::shell::Evening;
use glam::{Vec2, Vec3};
use parlor_client::{MouseButton, Pad, PadButton};
use parlor_scene::{Camera, Finish, HapticRole};
use parlor_space::{Place, heading, wrap_angle};

fn overview() -> Evening {
    let mut evening = Evening::flat();
    evening.me().app.devices.set_key("KeyV", true);
    evening.run(0.05);
    evening
}

/// Where a point is in a view: from -1 to 1 with y up, and its depth from 0 to 1.
pub(crate) fn project(camera: &Camera, point: Vec3) -> Vec3 {
    let seen = camera.rotation.inverse() * Place::at(point).minus(camera.place);
    camera.projection.project_point3(seen)
}

#[test]
fn the_mouse_turns_and_w_walks_that_way() {
    let mut evening = Evening::flat();
    let (start, yaw) = (evening.me().position(), evening.me().yaw());
    assert!(evening.me().app.wants_pointer());
    evening.me().app.devices.move_mouse(Vec2::X * 100.0);
    evening.me().app.devices.set_key("KeyW", true);
    evening.run(0.2);
    assert!((wrap_angle(yaw - evening.me().yaw()) - 0.24).abs() < 1e-3);
    let way = (evening.me().position() - start).normalize();
    assert!(way.distance(heading(yaw - 0.24)) < 0.03);
}

#[test]
fn a_click_that_is_over_between_two_frames_fires_once() {
    let mut evening = Evening::flat();
    for down in [true, false] {
        let devices = &mut evening.me().app.devices;
        devices.set_mouse_button(MouseButton::Primary, down);
    }
    evening.run(0.5);
    assert_eq!(evening.me().felt.len(), 1);
}

#[test]
fn a_pads_trigger_fires_and_each_shot_rumbles() {
    let mut evening = Evening::flat();
    evening
        .me()
        .app
        .devices
        .set_pads(&[Pad::default().with(PadButton::RightTrigger, true)]);
    evening.run(0.75);
    let me = evening.me();
    let roles = Vec::from_iter(me.felt.iter().map(|pulse| pulse.role));
    assert_eq!(roles, [HapticRole::LeadingHand; 3]);
    assert_eq!(me.app.devices.rumbling_pad(), Some(0));
}

#[test]
fn the_overview_frames_the_room_from_above_at_any_aspect() {
    let mut evening = overview();
    for width in [150.0, 370.0, 700.0, 740.0, 800.0, 1420.0, 4000.0] {
        evening.me().screen = Vec2::new(width, 800.0);
        evening.step();
        let camera = evening.me().cameras[0];
        assert!(camera.is_orthographic());
        let descent = libm::asinf(-(camera.rotation * Vec3::NEG_Z).y);
        assert!((descent - 0.92).abs() < 1e-3);
        let mut widest = 0.0f32;
        for bits in 0..8u8 {
            let share = Vec3::from_array([1, 2, 4].map(|bit| f32::from(bits & bit != 0)));
            let corner = share * Vec3::new(28.0, 3.0, 20.0) - Vec3::new(14.0, 0.0, 10.0);
            let seen = project(&camera, corner);
            assert!((0.0..1.0).contains(&seen.z));
            widest = widest.max(seen.truncate().abs().max_element());
        }
        assert!((0.85..1.0).contains(&widest), "{widest} at {width}");

        let instances = evening.me().scene.instances.iter();
        let panes = instances.filter(|instance| instance.material.finish == Finish::Glass(0.28));
        let heights = panes.map(|pane| project(&camera, pane.place.minus(Place::ORIGIN)).y);
        assert!(matches!(Vec::from_iter(heights)[..], [height] if height < 0.0));
    }
}

#[test]
fn from_above_keys_follow_the_screen_and_the_player_faces_the_mouse() {
    for screen in [Vec2::new(1280.0, 720.0), Vec2::new(400.0, 800.0)] {
        let mut evening = overview();
        evening.me().screen = screen;
        evening.step();
        let (camera, start) = (evening.me().cameras[0], evening.me().position());
        evening.me().app.devices.set_key("KeyW", true);
        evening.run(0.15);
        let moved = project(&camera, evening.me().position()) - project(&camera, start);
        assert!(moved.y > 0.01 && moved.x.abs() < 1e-3, "{moved}");

        evening.me().app.devices.set_key("KeyW", false);
        let target = Vec3::new(2.0, 1.1, -1.0);
        let pointer = (project(&camera, target).truncate() * Vec2::new(0.5, -0.5) + 0.5) * screen;
        evening.me().app.devices.point_mouse(pointer);
        evening.run(0.3);
        let way = (target - evening.me().position()).with_y(0.0).normalize();
        assert!(heading(evening.me().yaw()).distance(way) < 0.01);
    }
}

#[test]
fn a_window_with_no_size_leaves_everything_finite() {
    for mut evening in [Evening::flat(), overview()] {
        for screen in [Vec2::ZERO, Vec2::new(0.0, 600.0), Vec2::ONE] {
            evening.me().screen = screen;
            evening.step();
            assert!(is_finite(evening.me()), "{screen}");
        }
    }
}
