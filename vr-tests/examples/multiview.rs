//! Times a headset's stereo frame of the voxel world on Vulkan, without and with multiview.

use glam::{Quat, Vec3};
use parlor_play::Game;
use parlor_render::{Gpu, Renderer, View, Viewport};
use parlor_scene::{Camera, Frustum, Quality, Scene, Tier};
use parlor_space::Place;
use parlor_voxel::{Landscape, Voxel};
use parlor_voxels::{Terrain, WorldType};
use std::time::Instant;

const EYE: [u32; 2] = [1032, 1120];
const SEED: u64 = 7;
const FRAMES: usize = 9;

/// The first village on a morning, with all of its terrain.
fn village() -> (Scene, Place) {
    let spawn = Terrain::new(SEED, WorldType::Generated).spawn();
    let eye = Place::at(spawn.as_vec3() + Vec3::Y * 1.62);
    let mut scene = Scene {
        quality: Quality::of(Tier::Headset),
        origin: eye.cell_centre(),
        ..Scene::default()
    };
    let mut landscape = Landscape::new(SEED, WorldType::Generated, &mut scene);
    for _ in 0..200 {
        scene.now += 1.0;
        landscape.draw(eye, 0.22, &mut scene);
        for chore in scene.chores.drain(..) {
            let output = Voxel::work(&chore.input);
            chore.finish(output);
        }
    }
    (scene, eye)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let gpu = pollster::block_on(Gpu::open(&instance, None))?;
    let (mut scene, head) = village();
    let [width, height] = EYE;
    let format = wgpu::TextureFormat::Rgba8UnormSrgb;
    let target = gpu.texture(
        [width * 2, height],
        1,
        format,
        wgpu::TextureUsages::RENDER_ATTACHMENT,
    );
    let target = &target.create_view(&Default::default());
    let frustum = Frustum {
        left: -1.19,
        right: 1.19,
        down: -1.19,
        up: 1.19,
    };
    let views = [(0, -0.032), (width, 0.032)].map(|(x, aside)| View {
        camera: Camera {
            place: head + Vec3::X * aside,
            rotation: Quat::IDENTITY,
            projection: frustum.projection(),
            carried_from: None,
        },
        target,
        viewport: Viewport {
            x,
            y: 0,
            width,
            height,
        },
        bottom_up: false,
    });
    println!("{}, {width}x{height} an eye", gpu.adapter.get_info().name);
    let mut renderer = Renderer::new(&gpu, || 0.0);
    for wish in [false, true, false, true] {
        scene.quality.multiview = Some(wish);
        let (mut times, mut is_used) = (Vec::new(), false);
        for _ in 0..FRAMES {
            let started = Instant::now();
            is_used = renderer.draw(&scene, &views).multiview;
            gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
            times.push(started.elapsed());
        }
        times.sort();
        println!(
            "multiview {is_used}: {:.1?}, the median of {FRAMES} frames",
            times[FRAMES / 2]
        );
    }
    Ok(())
}
