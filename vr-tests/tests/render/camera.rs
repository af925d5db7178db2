//! What a flat view's camera adds: focus, streaks, flare, and light beyond white.

use crate::studio::{SIDE, Studio, difference};
use crate::yard::{RED, STONE, contrast, cuboid, floor, looking, mean, rows, yard};
use parlor_render::{View, Viewport};
use parlor_scene::Colour;

#[test]
fn what_is_in_the_middle_stays_sharp_and_what_is_far_behind_it_blurs() {
    let mut studio = yard(&[
        cuboid([7, 7, 12], [9, 9, 13], RED),
        cuboid([2, 1, 0], [6, 5, 1], STONE),
    ]);
    studio.scene.environment.ground = Colour::WHITE;
    let camera = looking([8.0, 8.0, 16.0], [8.0, 8.0, 0.0]);
    studio.scene.environment.horizon = Colour::WHITE;
    let pictures = studio.off_and_on(camera, |effects, on| effects.depth_of_field = on);
    let [near, far] = [[0.45, 0.55], [0.7, 0.72]].map(|band| {
        pictures
            .each_ref()
            .map(|it| f32::from(contrast(rows(it, band)).1))
    });
    assert!(
        near[1] > near[0] * 0.8 && far[1] < far[0] * 0.6,
        "{near:?} {far:?}"
    );
}

#[test]
fn a_camera_that_turns_smears_an_edge_and_one_that_rests_does_not() {
    let mut studio = yard(&[cuboid([7, 0, 0], [9, 16, 1], RED)]);
    for motion_blur in [false, true] {
        studio.scene.quality.effects.motion_blur = motion_blur;
        let edges = [5.0, 8.0, 8.0].map(|x| {
            contrast(rows(
                &studio
                    .shoot(&[looking([8.0, 8.0, 12.0], [x, 8.0, 0.0])])
                    .pixels,
                [0.4, 0.5],
            ))
            .1
        });
        assert_eq!(edges[1] < edges[2] / 3 * 2, motion_blur, "{edges:?}");
    }
}

#[test]
fn the_sun_flares_unless_something_hides_it() {
    let camera = looking([8.0, 2.0, 15.0], [11.0, 4.0, 5.0]);
    let [open, hidden] = [Vec::new(), cuboid([0, 1, 4], [16, 16, 5], STONE)].map(|wall| {
        let mut studio = yard(&[floor(), wall]);
        studio.scene.environment.sun = Colour::WHITE;
        studio.sun_from([0.0, 0.5, -1.0]);
        let [off, on] = studio.off_and_on(camera, |effects, on| effects.flare = on);
        (difference(&off, &on), mean(&on).y - mean(&off).y)
    });
    assert!(
        open.0 > 0.02 && open.1 > 0.0 && hidden.0 == 0.0,
        "{open:?} {hidden:?}"
    );
}

#[test]
fn two_eyes_get_none_of_a_cameras_passes() {
    let (mut studio, eye) = (yard(&[floor()]), looking([8.0, 2.0, 15.0], [8.0, 2.0, 0.0]));
    let (quality, names) = (&mut studio.scene.quality, ["defocus", "smear", "flare"]);
    let effects = &mut quality.effects;
    (
        quality.profile,
        effects.depth_of_field,
        effects.motion_blur,
        effects.flare,
    ) = (true, true, true, true);
    for (views, count) in [(1, 3), (2, 0)] {
        studio.shoot(&[eye; 2][..views]);
        assert_eq!(
            studio
                .drawn
                .passes
                .iter()
                .filter(|pass| names.contains(&pass.name))
                .count(),
            count
        );
    }
}

/// The bits of the half floats of green in a row through the sun. They sort as the numbers do.
fn row_through_the_sun(studio: &mut Studio) -> Vec<u16> {
    let (gpu, row) = (&studio.gpu, SIDE * 8);
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let texture = gpu.texture([SIDE; 2], 1, wgpu::TextureFormat::Rgba16Float, usage);
    let view = View {
        camera: looking([8.0; 3], [8.0, 9.0, 7.0]),
        target: &texture.create_view(&Default::default()),
        viewport: Viewport::of(&texture),
        bottom_up: false,
    };
    studio.renderer.draw(&studio.scene, &[view]);
    let buffer = &gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(row * SIDE),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(row),
        ..Default::default()
    };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer, layout },
        texture.size(),
    );
    gpu.queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    gpu.device
        .poll(wgpu::PollType::wait_indefinitely())
        .unwrap();
    let bytes = buffer.get_mapped_range(..).unwrap();
    let texels = bytes[(row * SIDE / 2) as usize..][..row as usize].chunks(8);
    texels
        .map(|texel| u16::from_le_bytes([texel[2], texel[3]]))
        .collect()
}

#[test]
fn with_headroom_the_sun_is_brighter_than_white_and_the_sky_is_as_it_was() {
    let ([one, two, four], mut studio) = ([0x3c00, 0x4000, 0x4400], yard(&[]));
    studio.sun_from([0.0, 1.0, -1.0]);
    let [usual, extended] = [1.0, 4.0].map(|headroom| {
        studio.scene.quality.headroom = headroom;
        row_through_the_sun(&mut studio)
    });
    assert!(usual[48] <= one && (two..=four).contains(&extended[48]) && usual[0] == extended[0]);
}
