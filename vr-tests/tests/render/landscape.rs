//! The voxel world's real terrain: its budgets, its seams, and how each country looks.

use crate::studio::{Studio, difference, view_of};
use glam::{IVec2, IVec3, Quat, Vec2, Vec3};
use parlor_play::Game;
use parlor_render::{Picture, Viewport};
use parlor_scene::{
    Buffer, Camera, Colour, Distance, Frustum, Quality, Shadows, Skies, Tier, Window,
};
use parlor_space::{Passage, Place};
use parlor_voxel::{Landscape, Voxel};
use parlor_voxels::{Biome, Block, SEA, Terrain, WorldType};
use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

const SEED: u64 = 7;
const MORNING: f64 = 0.22;
const MIDNIGHT: f64 = 0.86;
const BIOMES: [Biome; 8] = [
    Biome::Ocean,
    Biome::River,
    Biome::Beach,
    Biome::Plains,
    Biome::Forest,
    Biome::Desert,
    Biome::Snow,
    Biome::Mountains,
];

struct Tour {
    studio: Studio,
    landscape: Landscape,
    eye: Place,
}

/// A place that is well within a country, at the height of an eye on its ground or water.
fn find(biome: Biome) -> Vec3 {
    let terrain = Terrain::new(SEED, WorldType::Generated);
    let margin = if matches!(biome, Biome::River | Biome::Beach) {
        2
    } else {
        50
    };
    let ways = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
    let spiral =
        (0..40_000).map(|step| Vec2::from_angle(step as f32 * 2.4) * (step as f32).sqrt() * 30.0);
    let is_within = |at: &IVec2| {
        ways.iter()
            .all(|way| terrain.survey(at + way * margin).biome == biome)
    };
    let at = spiral
        .map(|at| at.as_ivec2())
        .find(is_within)
        .expect("every country is somewhere");
    IVec3::new(at.x, terrain.survey(at).height.max(SEA), at.y).as_vec3() + Vec3::new(0.5, 1.62, 0.5)
}

impl Tour {
    fn new(tier: Tier, kind: WorldType) -> Self {
        let mut studio = Studio::new();
        studio.scene.quality = Quality::of(tier);
        Self {
            landscape: Landscape::new(SEED, kind, &mut studio.scene),
            studio,
            eye: Place::ORIGIN,
        }
    }

    /// Goes there, and waits for all of the terrain.
    fn visit(&mut self, eye: Place, days: f64) {
        let scene = &mut self.studio.scene;
        (self.eye, scene.origin) = (eye, eye.cell_centre());
        loop {
            let before = scene.blocks.take().map(|blocks| blocks.patches);
            scene.now += 64.0;
            self.landscape.draw(eye, days, scene);
            let after = &scene.blocks.as_ref().unwrap().patches;
            if scene.chores.is_empty() && before.is_some_and(|before| Arc::ptr_eq(&before, after)) {
                return;
            }
            for chore in scene.chores.drain(..) {
                let output = Voxel::work(&chore.input);
                chore.finish(output);
            }
        }
    }

    fn camera(&self, [yaw, pitch]: [f32; 2], half: Vec2) -> Camera {
        let frustum = Frustum {
            left: -half.x,
            right: half.x,
            down: -half.y,
            up: half.y,
        };
        Camera {
            place: self.eye,
            rotation: Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch),
            projection: frustum.projection(),
            carried_from: None,
        }
    }

    fn shoot(&mut self, heading: [f32; 2], width: u32) -> Picture {
        let (camera, size) = (
            self.camera(heading, Vec2::new(1.12, 0.63)),
            [width, width * 9 / 16],
        );
        self.studio.shoot_into(size, &[(camera, whole(size))])
    }

    /// Two eyes that each see 100° across.
    fn shoot_in_stereo(&mut self, yaw: f32) -> Picture {
        let head = self.camera([yaw, -0.1], Vec2::splat(1.19));
        let eye = |side: f32| Camera {
            place: head.place + head.rotation * Vec3::X * side,
            ..head
        };
        self.studio.shoot(&[eye(-0.032), eye(0.032)])
    }
}

/// Two that face each other, two steps ahead and behind.
fn portals_around(at: Vec3) -> Vec<Window> {
    let portal = |way: f32| Window {
        passage: Passage {
            from: Place::at(at + Vec3::Z * way * 2.0),
            to: Place::at(at - Vec3::Z * way * 2.0),
            turn: Quat::IDENTITY,
        },
        rotation: Quat::from_rotation_y((way + 1.0) * FRAC_PI_2),
        half_size: Vec2::new(0.5, 1.0),
        colour: Colour::WHITE,
    };
    vec![portal(-1.0), portal(1.0)]
}

#[test]
fn multiview_draws_the_same_two_pictures_with_fewer_draws_also_through_portals() {
    let mut tour = Tour::new(Tier::Headset, WorldType::Castle);
    tour.studio.scene.quality.distance = Distance::Near;
    let at = Vec3::Y * 1.62;
    let red = parlor_scene::Material::solid(Colour(Vec3::X), 0.5);
    (tour.studio).add_ball(at + Vec3::new(0.4, 0.0, -0.6), 0.2, red);
    for windows in [Vec::new(), portals_around(at)] {
        tour.studio.scene.windows = windows;
        tour.visit(Place::at(at), MORNING);
        let [_, apart, shared] = [false, false, true].map(|wish| {
            tour.studio.scene.quality.multiview = Some(wish);
            (tour.shoot_in_stereo(0.1), tour.studio.drawn.clone())
        });
        assert_eq!([apart.1.multiview, shared.1.multiview], [false, true]);
        assert!(shared.1.draws < apart.1.draws && shared.1.triangles == apart.1.triangles);
        // That driver's second layer differs from its first even when both are given the same.
        let is_faulty = (tour.studio.gpu.adapter.get_info().driver_info).starts_with("Mesa 22");
        for (eye, most) in [(0, 0.001), (1, if is_faulty { 0.025 } else { 0.001 })] {
            assert!(difference(&view_of(&apart.0, eye), &view_of(&shared.0, eye)) < most);
        }
        assert!(difference(&view_of(&shared.0, 0), &view_of(&shared.0, 1)) > 0.04);
    }
}

fn is_full() -> bool {
    std::env::var_os("PARLOR_FULL").is_some()
}

#[test]
fn a_headset_keeps_its_budgets_in_each_country_and_its_draws_with_portals_in_view() {
    let mut tour = Tour::new(Tier::Headset, WorldType::Generated);
    let spawn = Terrain::new(SEED, WorldType::Generated).spawn();
    let mut places = vec![("Village".to_owned(), spawn.as_vec3() + Vec3::Y * 1.62)];
    let countries = BIOMES
        .iter()
        .filter(|biome| is_full() || **biome == Biome::Snow);
    places.extend(countries.map(|biome| (format!("{biome:?}"), find(*biome))));
    let mut memory = None;
    for (name, at) in places {
        for (windows, most_draws) in [(Vec::new(), 60), (portals_around(at), 100)] {
            tour.studio.scene.windows = windows;
            tour.visit(Place::at(at), MORNING);
            // Half way from rain to snow, both fall, which costs the most.
            let sleet = Skies::Rain.weather().mix(Skies::Snow.weather(), 0.5);
            for (yaw, weather) in [(0.3, Skies::Fog.weather()), (0.3, sleet), (0.3 + PI, sleet)] {
                *tour.studio.weather() = weather;
                tour.shoot_in_stereo(yaw);
                let drawn = &tour.studio.drawn;
                println!("{name}: {drawn:?}");
                assert_eq!(drawn.windows, if most_draws == 60 { 0 } else { 4 });
                assert!(drawn.draws <= most_draws);
                // Each portal draws the land again, which can take more: `docs/landscape.md` has the figure.
                assert!(drawn.windows > 0 || drawn.triangles / 2 <= 300_000);
                assert_eq!(*memory.get_or_insert(drawn.memory), drawn.memory);
            }
        }
    }
    // The counts are those of the textures, however much of them is drawn.
    tour.studio.scene.quality.resolution = 0.25;
    let camera = tour.camera([0.0, 1.5], Vec2::splat(0.1));
    let eye = |x| {
        (
            camera,
            Viewport {
                x,
                ..whole([2064, 2240])
            },
        )
    };
    tour.studio.shoot_into([4128, 2240], &[eye(0), eye(2064)]);
    let drawn = &tour.studio.drawn;
    println!("At a headset's size: {drawn:?}");
    assert!(drawn.memory < 256_000_000 && drawn.traffic <= 48.0);
}

#[test]
fn no_sky_shows_through_the_ground_between_rings_and_culling_changes_no_pixel() {
    let mut tour = Tour::new(Tier::Headset, WorldType::Generated);
    tour.studio.scene.quality.distance = Distance::Near;
    let peak = find(Biome::Mountains);
    tour.visit(Place::at(peak.with_y(250.0)), MORNING);
    // From up here, everything more than 40° below the level is ground.
    for yaw in [0.3, 0.3 + FRAC_PI_2, 0.3 + PI, 0.3 - FRAC_PI_2] {
        let camera = tour.camera([yaw, -1.05], Vec2::new(0.4, 0.3));
        let mut shoot = |buffer, culling| {
            let quality = &mut tour.studio.scene.quality;
            (quality.buffer, quality.effects.culling) = (buffer, culling);
            let size = [320, 240];
            tour.studio
                .shoot_into(size, &[(camera, whole(size))])
                .pixels
        };
        let colours = shoot(Some(Buffer::Colour), true);
        assert_eq!(colours.iter().filter(|pixel| **pixel == [0; 3]).count(), 0);
        assert!(yaw != 0.3 || shoot(Some(Buffer::Colour), false) == colours);
    }
}

#[test]
fn a_million_blocks_out_looks_as_the_origin_does() {
    let pictures = [0, 1_000_000 / 128 * 128].map(|far: i32| {
        let mut tour = Tour::new(Tier::Headset, WorldType::Flat);
        tour.studio.scene.quality.distance = Distance::Near;
        let names = ["glass", "water", "torch", "oak_leaves", "stone"];
        let edits = (0..)
            .zip(names)
            .map(|(x, name)| (x * 32 + 512, Block::named(name).unwrap()));
        (tour.landscape).set_edits(IVec3::new(far, 0, -far) / 16, &Vec::from_iter(edits));
        tour.visit(
            Place::at(IVec3::new(far, 0, -far).as_vec3()) + Vec3::new(4.3, 1.62, 7.1),
            MORNING,
        );
        // Each place has clouds of its own.
        tour.studio.scene.quality.effects.clouds = parlor_scene::Clouds::Off;
        tour.shoot([0.1, -0.2], 320).pixels
    });
    assert!(pictures[0] == pictures[1]);
}

#[test]
fn the_gpu_culls_pages_that_the_cpu_keeps_and_no_pixel_changes() {
    let mut tour = Tour::new(Tier::Headset, WorldType::Castle);
    tour.studio.scene.quality.distance = Distance::Near;
    tour.visit(Place::at(Vec3::Y * 1.62), MORNING);
    for multiview in [false, true] {
        let [plain, sifted] = [false, true].map(|on| {
            let quality = &mut tour.studio.scene.quality;
            (quality.effects.gpu_culling, quality.multiview) = (on, Some(multiview));
            (tour.shoot_in_stereo(0.4), tour.studio.renderer.sifted())
        });
        let [given, kept] = sifted.1.unwrap();
        assert!(
            plain.1.is_none() && kept > 0 && kept < given * 9 / 10,
            "{given} {kept}"
        );
        assert!(plain.0 == sifted.0);
    }
}

#[test]
fn the_moon_lights_the_ground_and_a_tower_shades_it() {
    let mut tour = Tour::new(Tier::Headset, WorldType::Castle);
    tour.studio.scene.quality.distance = Distance::Near;
    tour.visit(Place::at(Vec3::Y * 30.0), MIDNIGHT - 0.02);
    assert!(tour.studio.outdoors().night.moon.is_some());
    let [flat, shaded] = [Shadows::Off, Shadows::Single].map(|shadows| {
        tour.studio.scene.quality.effects.shadows = shadows;
        tour.shoot([0.0, -1.5], 160).pixels
    });
    assert!(
        (0.01..0.7).contains(&difference(&flat, &shaded)),
        "{}",
        difference(&flat, &shaded)
    );
}

#[test]
fn turf_has_grass_and_a_torch_is_a_light() {
    let mut tour = Tour::new(Tier::Headset, WorldType::Flat);
    tour.studio.scene.quality.distance = Distance::Near;
    let torch = (
        parlor_voxels::index_of(IVec3::new(2, 0, 2)),
        Block::named("torch").unwrap(),
    );
    tour.landscape
        .set_edits(IVec3::ZERO, &[(torch.0 as _, torch.1)]);
    tour.visit(Place::at(Vec3::new(3.0, 1.62, 3.0)), MIDNIGHT);
    let outdoors = tour.studio.outdoors();
    let glows = Vec::from_iter(
        outdoors
            .glows
            .iter()
            .map(|glow| glow.place.minus(Place::ORIGIN).floor()),
    );
    assert_eq!(glows, [Vec3::new(2.0, 0.0, 2.0)]);
    let sods = outdoors.lawns.iter().flat_map(|lawn| {
        lawn.sods
            .iter()
            .map(|sod| ((lawn.centre + sod.middle).minus(Place::ORIGIN), sod.light))
    });
    let beside = Vec::from_iter(sods.filter(|(at, _)| *at == Vec3::new(3.5, 0.0, 2.5)));
    assert!(
        matches!(beside[..], [(_, [15, 10..=15, _, _])]),
        "{beside:?}"
    );
}

/// With `PARLOR_PICTURES`, it leaves them to be looked at.
#[test]
fn each_country_is_bright_by_day_and_dim_but_not_black_by_night() {
    let tier = if is_full() {
        Tier::Desktop
    } else {
        Tier::Headset
    };
    let mut tour = Tour::new(tier, WorldType::Generated);
    tour.studio.scene.quality.distance = Distance::Near;
    for biome in BIOMES
        .into_iter()
        .filter(|biome| is_full() || *biome == Biome::River)
    {
        let pictures = [("day", MORNING), ("night", MIDNIGHT)].map(|(hour, days)| {
            tour.visit(Place::at(find(biome) + Vec3::Y * 12.0), days);
            let picture = tour.shoot([-1.9, -0.15], if is_full() { 800 } else { 240 });
            crate::studio::keep(&picture, &format!("{biome:?}-{hour}").to_lowercase());
            picture.pixels
        });
        let [day, night] = pictures.each_ref().map(|pixels| {
            let ground = pixels[pixels.len() / 2..].as_flattened();
            ground.iter().map(|part| usize::from(*part)).sum::<usize>() / ground.len()
        });
        assert!(
            day > 60 && night > 10 && night < day * 2 / 3,
            "{biome:?}: {day}, {night}"
        );
        assert!(difference(&pictures[0], &pictures[1]) > 0.9);
    }
}

const fn whole([width, height]: [u32; 2]) -> Viewport {
    Viewport {
        x: 0,
        y: 0,
        width,
        height,
    }
}
