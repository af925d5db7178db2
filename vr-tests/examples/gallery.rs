//! Draws the pictures of the manual's gallery: `cargo run --example gallery [FOLDER [NAME…]]`.
//!
//! It reads `shaders` from the disk, so that one can be tuned without a build.

use glam::{IVec2, Quat, Vec3};
use parlor_play::{Game, Rehearsal, Viewer, Viewpoint};
use parlor_render::{Gpu, Picture, Renderer, Shaders, View, Viewport};
use parlor_scene::{Camera, Distance, Frustum, Quality, Scene, Skies, Tier};
use parlor_space::Place;
use parlor_voxel::{Landscape, Voxel};
use parlor_voxels::{Terrain, WorldType};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SEED: u64 = 7;
const SIZE: [u32; 2] = [640, 360];
/// Frames for TAA to gather.
const FRAMES: usize = 6;

/// Its name and tier, the eye's x and z with its height over the ground, its yaw and pitch, the days
/// since the first sunrise, and the weather.
type Shot = (&'static str, Tier, [f32; 3], [f32; 2], f64, Skies);

#[rustfmt::skip]
const SHOTS: [Shot; 8] = [
    ("dusk", Tier::Ultra, [130.0, -200.0, 8.0], [1.4, 0.05], 0.755, Skies::Cloudy),
    ("shore", Tier::Ultra, [25.0, -235.0, 11.0], [-2.1, 0.05], 0.62, Skies::Clear),
    ("headset", Tier::Headset, [40.0, -215.0, 11.0], [-2.0, 0.03], 0.6, Skies::Clear),
    ("fog", Tier::Ultra, [-66.0, -47.0, 1.7], [-1.6, 0.1], 0.065, Skies::Fog),
    ("rain", Tier::Ultra, [1126.5, 2985.5, 1.7], [0.0, 0.0], 0.74, Skies::Rain),
    ("snow", Tier::Ultra, [1127.5, 2995.5, 2.5], [0.15, 0.05], 0.68, Skies::Snow),
    ("aurora", Tier::Ultra, [560.0, -400.0, 8.0], [0.0, 0.2], 0.85, Skies::Clear),
    ("under", Tier::Ultra, [44.0, -212.0, 3.0], [-2.0, -0.1], 0.35, Skies::Clear),
];

struct Studio {
    gpu: Gpu,
    shaders: Shaders,
    folder: PathBuf,
}

impl Studio {
    fn shoot(&self, name: &str, scene: &Scene, place: Place, rotation: Quat) -> Result<()> {
        let (left, right, down, up) = (-1.0, 1.0, -0.5625, 0.5625);
        let projection = Frustum {
            left,
            right,
            down,
            up,
        }
        .projection();
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture = (self.gpu).texture(SIZE, 1, wgpu::TextureFormat::Rgba8UnormSrgb, usage);
        let view = View {
            camera: Camera {
                place,
                rotation,
                projection,
                carried_from: None,
            },
            target: &texture.create_view(&Default::default()),
            viewport: Viewport::of(&texture),
            bottom_up: false,
        };
        // A new one, so that no picture has the last one's exposure.
        let mut renderer = Renderer::new(&self.gpu, || 0.0);
        renderer.reload(self.shaders.clone())?;
        for _ in 0..if scene.quality.tier == Tier::Ultra {
            FRAMES
        } else {
            1
        } {
            renderer.draw(scene, &[view]);
        }
        let picture = Picture::read(&self.gpu, &texture)?;
        let path = self.folder.join(format!("{name}.png"));
        let mut encoder = png::Encoder::new(std::fs::File::create(&path)?, SIZE[0], SIZE[1]);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::High);
        (encoder.write_header()?).write_image_data(picture.pixels.as_flattened())?;
        println!("{}", path.display());
        Ok(())
    }

    fn blocks(&self, (name, tier, [x, z, up], [yaw, pitch], days, skies): Shot) -> Result<()> {
        let ground =
            Terrain::new(SEED, WorldType::Generated).survey(IVec2::new(x as i32, z as i32));
        let eye = Place::at(Vec3::new(x, ground.height as f32 + up, z));
        let mut scene = Scene {
            origin: eye.cell_centre(),
            quality: Quality::of(tier),
            ..Scene::default()
        };
        if tier == Tier::Ultra {
            scene.quality.distance = Distance::Near;
        }
        let mut landscape = Landscape::new(SEED, WorldType::Generated, &mut scene);
        loop {
            let before = scene.blocks.take().map(|blocks| blocks.patches);
            scene.now += 64.0;
            landscape.draw(eye, days, &mut scene);
            let after = &scene.blocks.as_ref().ok_or("there are no blocks")?.patches;
            if scene.chores.is_empty() && before.is_some_and(|before| Arc::ptr_eq(&before, after)) {
                break;
            }
            for chore in scene.chores.drain(..) {
                let output = Voxel::work(&chore.input);
                chore.finish(output);
            }
        }
        let weather = &mut scene.outdoors.as_mut().ok_or("it is not outdoors")?.weather;
        *weather = parlor_scene::Weather {
            fog: weather.fog.max(skies.weather().fog),
            ..skies.weather()
        };
        self.shoot(
            name,
            &scene,
            eye,
            Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch),
        )
    }

    fn golf(&self) -> Result<()> {
        let mut round = Rehearsal::new(&parlor_catalogue::catalogue(), "golf", Default::default())
            .map_err(|_| "golf does not open")?;
        let player = round.join("", true);
        round.run(30);
        let mut scene = Scene {
            quality: Quality::of(Tier::Ultra),
            ..Scene::default()
        };
        let viewer = Viewer {
            viewpoint: Viewpoint::Headset,
            aspect: 1.0,
        };
        round.seat(player).draw(viewer, &mut scene);
        let lawns = scene.outdoors.iter().flat_map(|outdoors| &outdoors.lawns);
        let west = lawns
            .map(|lawn| lawn.centre)
            .min_by_key(|at| at.metres()[0] as i32);
        let eye = west.ok_or("the island has no lawn")? + Vec3::new(-12.0, 3.0, 9.0);
        scene.environment.shadow_centre = eye;
        self.shoot(
            "golf",
            &scene,
            eye,
            Quat::from_rotation_y(-0.75) * Quat::from_rotation_x(-0.12),
        )
    }
}

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut arguments = std::env::args().skip(1);
    let folder = (arguments.next()).map_or(root.join("docs/pictures/outdoors"), PathBuf::from);
    std::fs::create_dir_all(&folder)?;
    let names = Vec::from_iter(arguments);
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|it| it == name);

    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let gpu = pollster::block_on(Gpu::open(&instance, None))?;
    let shaders = Shaders::read(|name| std::fs::read_to_string(root.join("shaders").join(name)))?;
    gpu.device
        .on_uncaptured_error(Arc::new(|error| panic!("{error}")));
    let studio = Studio {
        gpu,
        shaders,
        folder,
    };
    for shot in SHOTS.into_iter().filter(|shot| is_wanted(shot.0)) {
        studio.blocks(shot)?;
    }
    if is_wanted("golf") {
        studio.golf()?;
    }
    Ok(())
}
