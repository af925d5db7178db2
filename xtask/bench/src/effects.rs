//! What each outdoor effect adds to a frame of the voxel world, and a headset's budgets in every weather.

use crate::report::Report;
use anyhow::{Context, Result};
use glam::{IVec2, IVec3, Quat, Vec3};
use parlor_catalogue::voxel::{Landscape, Voxel};
use parlor_play::Game;
use parlor_render::{Gpu, Renderer, View, Viewport};
use parlor_scene::{
    Bounce, Camera, Clouds, Distance, Drawn, Effects, Frustum, Quality, Scene, Skies, Tier,
};
use parlor_space::Place;
use parlor_voxels::{Terrain, WorldType};
use std::sync::Arc;
use std::time::Instant;

const SEED: u64 = 7;
const MORNING: f64 = 0.1;
/// A shore with water, turf, trees and sky in view, and the way that it is looked at.
const SHORE: (IVec2, f32) = (IVec2::new(130, -200), 1.4);
const SCREEN: [u32; 2] = [960, 540];
const EYE: [u32; 2] = [2064, 2240];

/// A name, the weather that it is measured in, and its switch.
type Trial = (&'static str, Skies, fn(&mut Effects));

const TRIALS: [Trial; 23] = [
    ("flat clouds", Skies::Cloudy, |it| it.clouds = Clouds::Flat),
    ("coarse clouds", Skies::Cloudy, |it| {
        it.clouds = Clouds::Coarse
    }),
    ("fine clouds", Skies::Cloudy, |it| it.clouds = Clouds::Fine),
    ("night sky", Skies::Clear, |it| it.night_sky = true),
    ("precipitation", Skies::Rain, |it| it.precipitation = true),
    ("wetness", Skies::Rain, |it| it.wetness = true),
    ("fog", Skies::Fog, |it| it.fog = true),
    ("shafts", Skies::Fog, |it| it.shafts = true),
    ("waves", Skies::Clear, |it| it.waves = true),
    ("refraction", Skies::Clear, |it| it.refraction = true),
    ("reflections", Skies::Clear, |it| it.reflections = true),
    ("caustics", Skies::Clear, |it| it.caustics = true),
    ("grass", Skies::Clear, |it| it.grass = true),
    ("leaf light", Skies::Clear, |it| it.leaf_light = true),
    ("screen bounce", Skies::Clear, |it| {
        it.bounce = Bounce::Screen
    }),
    ("cone bounce", Skies::Clear, |it| it.bounce = Bounce::Cones),
    ("far shadows", Skies::Clear, |it| it.far_shadows = true),
    ("tinted shadows", Skies::Clear, |it| {
        it.tinted_shadows = true
    }),
    ("block lights", Skies::Clear, |it| it.block_lights = true),
    ("gpu culling", Skies::Clear, |it| it.gpu_culling = true),
    ("depth of field", Skies::Clear, |it| {
        it.depth_of_field = true
    }),
    ("motion blur", Skies::Clear, |it| it.motion_blur = true),
    ("flare", Skies::Clear, |it| it.flare = true),
];

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Frames that are timed with each effect, and without it
    #[arg(long, default_value_t = 16, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// Time only the effects whose names hold one of these words, and leave out the budgets
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
}

/// A headset's, without any of those that are tried.
const BARE: Effects = Effects {
    clouds: Clouds::Off,
    night_sky: false,
    precipitation: false,
    wetness: false,
    fog: false,
    waves: false,
    caustics: false,
    grass: false,
    ..Tier::Headset.effects()
};

/// The world around an eye, once all of its terrain has come.
fn scene_at(eye: Place, quality: Quality) -> Result<Scene> {
    let mut scene = Scene {
        origin: eye.cell_centre(),
        quality,
        ..Scene::default()
    };
    let mut landscape = Landscape::new(SEED, WorldType::Generated, &mut scene);
    loop {
        let before = scene.blocks.take().map(|blocks| blocks.patches);
        scene.now += 64.0;
        landscape.draw(eye, MORNING, &mut scene);
        let after = &scene.blocks.as_ref().context("no blocks")?.patches;
        if scene.chores.is_empty() && before.is_some_and(|before| Arc::ptr_eq(&before, after)) {
            return Ok(scene);
        }
        for chore in scene.chores.drain(..) {
            let output = Voxel::work(&chore.input);
            chore.finish(output);
        }
    }
}

fn target(gpu: &Gpu, size: [u32; 2]) -> wgpu::TextureView {
    let (format, usage) = (
        wgpu::TextureFormat::Rgba8UnormSrgb,
        wgpu::TextureUsages::RENDER_ATTACHMENT,
    );
    gpu.texture(size, 1, format, usage)
        .create_view(&Default::default())
}

/// Fills the `index`th part of a target, of this size. It sees 100° across.
fn view(
    target: &wgpu::TextureView,
    [width, height]: [u32; 2],
    index: u32,
    place: Place,
    yaw: f32,
) -> View<'_> {
    let (right, up) = (1.19, 1.19 * height as f32 / width as f32);
    let rotation = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-0.1);
    View {
        camera: Camera {
            place: place + rotation * Vec3::X * 0.064 * index as f32,
            rotation,
            projection: Frustum {
                left: -right,
                right,
                down: -up,
                up,
            }
            .projection(),
            carried_from: None,
        },
        target,
        viewport: Viewport {
            x: index * width,
            y: 0,
            width,
            height,
        },
        bottom_up: false,
    }
}

/// Frames with the effect and without take turns, and the quickest of each counts, since other work
/// can only slow one.
fn costs(gpu: &Gpu, flags: &Flags, report: &mut Report) -> Result<()> {
    let ground = Terrain::new(SEED, WorldType::Generated)
        .survey(SHORE.0)
        .height;
    let eye = Place::at(IVec3::new(SHORE.0.x, ground + 4, SHORE.0.y).as_vec3());
    let target = target(gpu, SCREEN);
    let mut scene = scene_at(
        eye,
        Quality {
            distance: Distance::Near,
            ..Quality::of(Tier::Headset)
        },
    )?;
    // The desktop's grass and rain, over no more terrain than is needed.
    scene.quality.tier = Tier::Desktop;
    let mut renderers = [(); 2].map(|()| Renderer::new(gpu, || 0.0));
    let is_wanted =
        |name: &str| flags.only.is_empty() || flags.only.iter().any(|it| name.contains(it));
    let mut quickest = f64::MAX;
    for (name, skies, switch) in TRIALS.into_iter().filter(|trial| is_wanted(trial.0)) {
        let (outdoors, mut with) = (scene.outdoors.as_mut().context("not outdoors")?, BARE);
        switch(&mut with);
        let dark = f32::from(with.night_sky);
        (
            outdoors.weather,
            outdoors.night.stars,
            outdoors.night.aurora,
        ) = (skies.weather(), dark, dark);
        let mut least = [f64::MAX; 2];
        for frame in 0..=flags.frames {
            for (side, effects) in [BARE, with].into_iter().enumerate() {
                let (views, started) = (
                    [view(
                        &target,
                        SCREEN,
                        0,
                        eye,
                        SHORE.1 + 0.02 * (frame % 2) as f32,
                    )],
                    Instant::now(),
                );
                scene.quality.effects = effects;
                renderers[side].draw(&scene, &views);
                gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
                // The first builds the pipelines.
                if frame > 0 {
                    least[side] = least[side].min(started.elapsed().as_secs_f64() * 1e3);
                }
            }
        }
        report.figure(&format!("ms that it adds: {name}"), least[1] - least[0]);
        quickest = quickest.min(least[0]);
    }
    report.figure("ms of the quickest frame with none of them", quickest);
    Ok(())
}

fn budgets(gpu: &Gpu, report: &mut Report) -> Result<()> {
    let village = Terrain::new(SEED, WorldType::Generated).spawn().as_vec3() + Vec3::Y * 1.62;
    let (target, mut renderer) = (
        target(gpu, [2 * EYE[0], EYE[1]]),
        Renderer::new(gpu, || 0.0),
    );
    // The counts are those of the textures, however much of them is drawn.
    let (eye, quality) = (
        Place::at(village),
        Quality {
            resolution: 0.25,
            ..Quality::of(Tier::Headset)
        },
    );
    let mut scene = scene_at(eye, quality)?;
    for skies in Skies::ALL {
        scene.outdoors.as_mut().context("not outdoors")?.weather = skies.weather();
        let frames = [0.3, 1.9, 3.4, 5.0].map(|yaw| {
            renderer.draw(
                &scene,
                &[0, 1].map(|index| view(&target, EYE, index, eye, yaw)),
            )
        });
        let mut hold = |name: &str, count: fn(&Drawn) -> f64, budget: f64| {
            let most = frames.iter().map(count).fold(0.0, f64::max);
            report.at_most(&format!("{skies:?}, on a headset: {name}"), most, budget);
        };
        hold("draws", |it| it.draws.into(), 60.0);
        hold(
            "triangles an eye",
            |it| it.triangles as f64 / 2.0,
            300_000.0,
        );
        hold("bytes a pixel", |it| it.traffic.into(), 48.0);
        hold("MB", |it| it.memory as f64 / 1e6, 256.0);
    }
    Ok(())
}

pub(crate) fn run(flags: &Flags, report: &mut Report) -> Result<()> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let gpu = pollster::block_on(Gpu::open(&instance, None))?;
    let [width, height] = SCREEN;
    report.note(format!(
        "times are of whole frames of {width} by {height} on {}",
        gpu.adapter.get_info().name
    ));
    costs(&gpu, flags, report)?;
    if flags.only.is_empty() {
        budgets(&gpu, report)?;
    }
    Ok(())
}
