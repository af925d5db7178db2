//! A device, a scene, and pictures of it.

use glam::{Quat, Vec3};
use parlor_render::{Gpu, Picture, Renderer, View, Viewport};
use parlor_scene::shapes::{block, sphere};
use parlor_scene::{Camera, Colour, Environment, Frustum, Handle, Instance, Material, Mesh, Scene};
use parlor_scene::{Drawn, Effects, Quality, Tier};
use parlor_space::Place;

pub(crate) const SIDE: u32 = 96;
pub(crate) const EYE: Vec3 = Vec3::new(0.0, 1.6, 0.0);

pub(crate) struct Studio {
    pub(crate) gpu: Gpu,
    pub(crate) scene: Scene,
    pub(crate) drawn: Drawn,
    pub(crate) renderer: Renderer,
    ball: Handle<Mesh>,
    cube: Handle<Mesh>,
}

/// A camera that sees 45° to every side.
pub(crate) fn camera(at: Vec3, yaw: f32) -> Camera {
    let frustum = Frustum {
        left: -1.0,
        right: 1.0,
        down: -1.0,
        up: 1.0,
    };
    Camera {
        place: Place::at(at),
        rotation: Quat::from_rotation_y(yaw),
        projection: frustum.projection(),
        carried_from: None,
    }
}

/// One that looks straight down, with -Z at the top.
pub(crate) fn overhead(at: Vec3) -> Camera {
    Camera {
        rotation: Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2),
        ..camera(at, 0.0)
    }
}

/// The pixel of a square view in which a point shows.
pub(crate) fn pixel_at(pixels: &[[u8; 3]], camera: Camera, point: Vec3) -> [u8; 3] {
    let seen = camera.rotation.inverse() * Place::at(point).minus(camera.place);
    let clip = camera.projection.project_point3(seen);
    assert!(
        clip.x.abs() < 1.0 && clip.y.abs() < 1.0,
        "{point} is out of view"
    );
    let [x, y] = [clip.x, -clip.y].map(|axis| ((axis + 1.0) / 2.0 * SIDE as f32) as u32);
    pixels[(y * SIDE + x) as usize]
}

/// The part of a picture that one of its views fills.
pub(crate) fn view_of(picture: &Picture, index: usize) -> Vec<[u8; 3]> {
    let rows = picture.pixels.chunks(picture.width as usize);
    rows.flat_map(|row| &row[index * SIDE as usize..][..SIDE as usize])
        .copied()
        .collect()
}

/// The share of pixels that differ by more than rounding.
pub(crate) fn difference(a: &[[u8; 3]], b: &[[u8; 3]]) -> f32 {
    let differs =
        |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 8);
    a.iter().zip(b).filter(differs).count() as f32 / a.len() as f32
}

/// Saves a picture, if a folder for them is named.
pub(crate) fn keep(picture: &Picture, name: &str) {
    if let Some(folder) = std::env::var_os("PARLOR_PICTURES").map(std::path::PathBuf::from) {
        std::fs::create_dir_all(&folder).unwrap();
        let file = std::fs::File::create(folder.join(format!("{name}.png"))).unwrap();
        let mut encoder = png::Encoder::new(file, picture.width, picture.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().unwrap();
        writer
            .write_image_data(picture.pixels.as_flattened())
            .unwrap();
    }
}

impl Studio {
    pub(crate) fn new() -> Self {
        Self::with_limits(|limits| limits)
    }

    /// An empty scene by daylight. Any error of the device's fails the test.
    pub(crate) fn with_limits(limit: impl Fn(wgpu::Limits) -> wgpu::Limits) -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: limit(adapter.limits()),
            required_features: adapter.features() & Gpu::FEATURES,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        let gpu = Gpu::adopt(adapter, device, queue);
        gpu.device
            .on_uncaptured_error(std::sync::Arc::new(|error| panic!("{error}")));
        let mut scene = Scene {
            environment: Environment {
                sun_direction: Vec3::Y,
                sun: Colour::WHITE * 0.5,
                zenith: Colour(Vec3::new(0.1, 0.2, 0.5)),
                horizon: Colour::WHITE * 0.3,
                ground: Colour::WHITE * 0.1,
                ..Environment::default()
            },
            quality: Quality::of(Tier::Headset),
            ..Scene::default()
        };
        let ball = scene.meshes.insert(sphere(1.0, 16));
        let cube = scene.meshes.insert(block(Vec3::ONE, 0.0));
        Self {
            renderer: Renderer::new(&gpu, || 0.0),
            gpu,
            scene,
            drawn: Drawn::default(),
            ball,
            cube,
        }
    }

    pub(crate) fn add_ball(&mut self, at: Vec3, radius: f32, material: Material) {
        let ball = Instance::new(&self.ball, Place::at(at), material);
        self.scene.instances.push(ball.scaled(Vec3::splat(radius)));
    }

    pub(crate) fn add_box(&mut self, at: Vec3, half_size: Vec3, material: Material) {
        let cube = Instance::new(&self.cube, Place::at(at), material);
        self.scene.instances.push(cube.scaled(half_size));
    }

    /// A wide, matt, grey floor.
    pub(crate) fn add_floor(&mut self) {
        self.add_box(
            Vec3::NEG_Y,
            Vec3::new(12.0, 1.0, 12.0),
            Material::solid(Colour::WHITE * 0.5, 1.0),
        );
    }

    /// One view with the effects changed so.
    pub(crate) fn shoot_with(
        &mut self,
        camera: Camera,
        change: impl Fn(&mut Effects),
    ) -> Vec<[u8; 3]> {
        change(&mut self.scene.quality.effects);
        self.shoot(&[camera]).pixels
    }

    /// A square view for each camera, side by side.
    pub(crate) fn shoot(&mut self, cameras: &[Camera]) -> Picture {
        let square = |(index, camera): (u32, &Camera)| {
            (
                *camera,
                Viewport {
                    x: index * SIDE,
                    y: 0,
                    width: SIDE,
                    height: SIDE,
                },
            )
        };
        let views: Vec<_> = (0..).zip(cameras).map(square).collect();
        self.shoot_into([SIDE * cameras.len() as u32, SIDE], &views)
    }

    /// The target starts black.
    pub(crate) fn shoot_into(&mut self, size: [u32; 2], views: &[(Camera, Viewport)]) -> Picture {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture = self
            .gpu
            .texture(size, 1, wgpu::TextureFormat::Rgba8UnormSrgb, usage);
        let target = texture.create_view(&Default::default());
        let view = |&(camera, viewport)| View {
            camera,
            target: &target,
            viewport,
            bottom_up: false,
        };
        let views: Vec<_> = views.iter().map(view).collect();
        self.drawn = self.renderer.draw(&self.scene, &views);
        Picture::read(&self.gpu, &texture).unwrap()
    }
}
