//! A landscape with workers that are as slow, and as disorderly, as each test likes.

use super::estate::FRAME_BYTES;
use super::*;
use crate::grid::middle;
use glam::IVec2;
use parlor_play::Random;
use parlor_scene::{Colour, Distance, Facing, Material, Patch, Quad, Quality, Shadows, Tier};
use parlor_voxels::index_of;
use std::collections::BTreeMap;

const SEED: u64 = 7;
const NOON: f64 = 0.39;

struct Outing {
    landscape: Landscape,
    scene: Scene,
    eye: IVec3,
}

fn first_block(patch: &Patch) -> IVec3 {
    block_at(patch.corner() + Vec3::splat(0.5))
}

impl Outing {
    fn new(kind: WorldType) -> Self {
        let mut scene = Scene {
            quality: Quality::of(Tier::Headset),
            ..Scene::default()
        };
        scene.quality.distance = Distance::Near;
        Self {
            landscape: Landscape::new(SEED, kind, &mut scene),
            eye: Terrain::new(SEED, kind).spawn() + IVec3::Y,
            scene,
        }
    }

    fn frame(&mut self) {
        self.scene.begin_frame();
        self.scene.now += 0.1;
        self.landscape.draw(middle(self.eye), NOON, &mut self.scene);
    }

    fn work(&mut self) {
        for chore in self.scene.chores.drain(..) {
            let output = work(&chore.input);
            chore.finish(output);
        }
    }

    /// Until nothing is asked for, and all that was has been taken.
    fn settle(&mut self) {
        loop {
            let before = Arc::clone(&self.landscape.patches);
            self.work();
            self.frame();
            if self.scene.chores.is_empty() && Arc::ptr_eq(&before, &self.landscape.patches) {
                return;
            }
        }
    }

    fn listed(&self) -> &[Listed] {
        &self.scene.blocks.as_ref().unwrap().patches
    }

    fn shown(&self) -> impl Iterator<Item = &Patch> {
        let shown = self.listed().iter().filter(|listed| listed.is_shown);
        shown.map(|listed| &*listed.patch)
    }

    fn picture(&self) -> BTreeMap<(u8, [i32; 3]), Vec<Quad>> {
        let entry = |patch: &Patch| {
            (
                (patch.level(), first_block(patch).into()),
                patch.quads().to_vec(),
            )
        };
        self.shown().map(entry).collect()
    }

    fn set(&mut self, at: IVec3, block: Block) {
        (self.landscape).set_edits(chunk_of(at), &[(index_of(at), block)]);
    }

    /// For each column of chunks, how many patches show a flat world's lawn there.
    fn lawns(&self) -> BTreeMap<[i32; 2], u32> {
        let mut lawns = BTreeMap::new();
        let is_lawn = |patch: &&Patch| first_block(patch).y == -SIDE << patch.level();
        for patch in self.shown().filter(is_lawn) {
            let (first, side) = (chunk_of(first_block(patch)), 1 << patch.level());
            for index in 0..side * side {
                *lawns
                    .entry([first.x + index % side, first.z + index / side])
                    .or_default() += 1;
            }
        }
        lawns
    }
}

#[test]
fn the_ground_is_there_on_the_first_frame_and_after_a_leap_before_any_worker_answers() {
    let mut outing = Outing::new(WorldType::Generated);
    let terrain = Terrain::new(SEED, WorldType::Generated);
    for leap in [0, 300, 1_000_000] {
        let at = outing.eye.xz() + leap;
        outing.eye = IVec3::new(at.x, terrain.survey(at).height + 1, at.y);
        outing.frame();
        let underfoot = chunk_of(outing.eye - IVec3::Y * 2) * SIDE;
        assert!(
            outing.picture().contains_key(&(0, underfoot.into())),
            "{leap}"
        );
    }
}

#[test]
fn each_tier_has_full_detail_to_its_distance_and_then_three_rings() {
    for (tier, distance, chunks) in [
        (Tier::Headset, Distance::Usual, 8),
        (Tier::Phone, Distance::Furthest, 12),
        (Tier::Desktop, Distance::Usual, 20),
        (Tier::Desktop, Distance::Furthest, 28),
    ] {
        let centre = IVec2::new(-1_000_003, 77);
        let focus = Focus::player(centre, tier.detail(distance));
        let plots = plot::wanted(&[focus]);
        let nearest = |level| {
            let of_level = plots.iter().filter(|plot| plot.level == level);
            of_level.map(|plot| plot.gap(centre)).min().unwrap()
        };
        assert!((chunks * SIDE..(chunks + 2) * SIDE).contains(&nearest(1)));
        assert!(nearest(0) == 0 && nearest(1) < nearest(2));
        assert!(chunks == 28 || nearest(2) < nearest(3));
        let all = BTreeSet::from_iter(plots.iter().copied());
        assert!(
            plots
                .iter()
                .flat_map(|plot| plot.ancestors())
                .all(|coarser| !all.contains(&coarser))
        );
    }
}

#[test]
fn a_corner_of_eight_chunks_is_dug_on_the_next_frame_and_no_older_answer_undoes_it() {
    let (corner, second) = (IVec3::NEG_ONE, IVec3::new(0, -1, 0));
    let mut outing = Outing::new(WorldType::Flat);
    outing.settle();
    let fresh = |edits: &[(IVec3, Block)]| {
        let mut fresh = Outing::new(WorldType::Flat);
        edits.iter().for_each(|(at, block)| fresh.set(*at, *block));
        fresh.settle();
        fresh.picture()
    };
    let before = outing.picture();
    outing.set(corner, Block::AIR);
    outing.frame();
    assert!(outing.picture() != before && outing.picture() == fresh(&[(corner, Block::AIR)]));

    // The workers' answers know of the first edit alone.
    outing.set(second, Block::AIR);
    outing.frame();
    let both = fresh(&[(corner, Block::AIR), (second, Block::AIR)]);
    outing.work();
    outing.frame();
    assert!(outing.picture() == both);
    outing.settle();
    assert!(outing.picture() == both);
}

#[test]
fn workers_that_answer_in_any_order_or_not_at_all_end_with_the_picture_of_a_fresh_start() {
    let lamp = Block::named("red_lamp").unwrap();
    let (mut outing, mut fresh) = (Outing::new(WorldType::Flat), Outing::new(WorldType::Flat));
    let (mut random, home) = (Random::new(1), outing.eye);
    let mut below = |most: u32| random.below(most) as i32;
    for _ in 0..150 {
        outing.eye += IVec3::new(below(17) - 8, 0, below(17) - 8);
        let at = outing.eye + IVec3::new(below(200) - 100, below(40) - 6, below(200) - 100);
        let block = [lamp, Block::AIR, Block::STONE][below(3) as usize];
        outing.set(at, block);
        fresh.set(at, block);
        outing.frame();
        for _ in 0..outing.scene.chores.len().min(6) {
            let index = below(outing.scene.chores.len() as u32) as usize;
            let chore = outing.scene.chores.remove(index);
            if below(8) > 0 {
                let output = work(&chore.input);
                chore.finish(output);
            }
        }
    }
    for outing in [&mut outing, &mut fresh] {
        outing.eye = home + IVec3::X * 400;
        outing.frame();
        outing.eye = home;
        outing.frame();
        outing.settle();
    }
    assert!(outing.picture() == fresh.picture());
}

#[test]
fn in_flight_the_ground_is_shown_once_everywhere_and_memory_stays_flat() {
    let mut outing = Outing::new(WorldType::Flat);
    outing.settle();
    let metres = if std::env::var_os("PARLOR_FULL").is_some() {
        10_000
    } else {
        1500
    };
    let mut held = Vec::new();
    for _ in 0..metres / 12 {
        outing.eye += IVec3::new(12, 0, 0);
        outing.frame();
        let (lawns, eye) = (outing.lawns(), chunk_of(outing.eye));
        assert!(lawns.values().all(|count| *count == 1));
        let near = (-18..=18).flat_map(|x| (-18..=18).map(move |z| [eye.x + x, eye.z + z]));
        assert!(near.into_iter().all(|column| lawns.contains_key(&column)));
        outing.work();
        held.push([outing.listed().len(), outing.landscape.land.bytes()]);
    }
    let most =
        |part: &[[usize; 2]], index: usize| part.iter().map(|held| held[index]).max().unwrap();
    let (early, late) = held.split_at(60);
    assert!((0..2).all(|index| most(late, index) <= most(early, index) * 11 / 10));
}

#[test]
fn real_terrain_comes_a_little_each_frame_and_only_what_no_line_of_sight_meets_is_culled() {
    let mut outing = Outing::new(WorldType::Generated);
    let bytes = |outing: &Outing| {
        let listed = outing.listed().iter();
        listed
            .map(|listed| size_of_val(listed.patch.quads()))
            .sum::<usize>()
    };
    outing.frame();
    for _ in 0..8 {
        let before = bytes(&outing);
        outing.work();
        outing.frame();
        assert!(bytes(&outing) - before < 2 * FRAME_BYTES);
    }
    outing.settle();

    let (mut land, mut random) = (
        Land::new(Terrain::new(SEED, WorldType::Generated)),
        Random::new(2),
    );
    let surface = outing.eye;
    let mut anywhere = || {
        surface
            + IVec3::from([(); 3].map(|()| random.below(40) as i32 - 20))
                .with_y(-20 - random.below(30) as i32)
    };
    let cave = std::iter::repeat_with(&mut anywhere)
        .take(100_000)
        .map(|at| at - IVec3::Y * surface.y);
    let cave = cave
        .into_iter()
        .find(|at| land.block(*at) == Block::AIR)
        .expect("a cave");
    for eye in [surface, cave] {
        outing.eye = eye;
        outing.settle();
        let hidden = outing
            .listed()
            .iter()
            .filter(|listed| !listed.is_shown && listed.patch.level() == 0);
        let hidden = BTreeSet::from_iter(
            hidden.map(|listed| chunk_of(first_block(&listed.patch)).to_array()),
        );
        assert!(hidden.len() > 20, "{} are culled", hidden.len());
        for _ in 0..1500 {
            let way = Vec3::from([(); 3].map(|()| random.below(2001) as f32 - 1000.0)).normalize();
            let hit = parlor_voxels::cast(eye, Vec3::splat(0.5), way, 60.0, |at| {
                Some(land.block(at))
                    .filter(|block| block.is_opaque())
                    .unwrap_or(Block::AIR)
            });
            assert!(hit.is_none_or(|hit| !hidden.contains(&chunk_of(hit.position).to_array())));
        }
    }
}

#[test]
fn a_thing_is_dark_in_a_cellar_and_takes_the_colour_of_a_lamp() {
    let mut outing = Outing::new(WorldType::Flat);
    let (cellar, grey) = (IVec3::new(5, -9, 5), Colour::WHITE * 0.5);
    let mesh = outing.scene.meshes.insert(Default::default());
    let lit = |outing: &mut Outing, at: IVec3| {
        let mut thing = [Instance::new(&mesh, middle(at), Material::solid(grey, 1.0))];
        (0..2).for_each(|_| outing.frame());
        outing.landscape.light(&mut thing, &mut []);
        (thing[0].material.colour.0, thing[0].material.glow)
    };
    assert_eq!(lit(&mut outing, IVec3::new(5, 2, 5)), (grey.0, 0.0));
    outing.set(cellar, Block::AIR);
    assert!(lit(&mut outing, cellar).0.max_element() < 0.02);
    let lamp = (
        index_of(cellar + IVec3::X),
        Block::named("red_lamp").unwrap(),
    );
    (outing.landscape).set_edits(chunk_of(cellar), &[(index_of(cellar), Block::AIR), lamp]);
    let (colour, glow) = lit(&mut outing, cellar);
    assert!(colour.x > 0.3 && colour.z < 0.05 && glow > 0.8);
}

#[test]
fn an_eye_under_water_sees_through_murk_and_one_above_it_does_not() {
    let mut outing = Outing::new(WorldType::Flat);
    outing.set(IVec3::new(3, -1, 3), Block::WATER);
    for (height, is_murky) in [(-1, true), (0, false)] {
        outing.eye = IVec3::new(3, height, 3);
        outing.frame();
        let air = outing.scene.blocks.as_ref().unwrap().air;
        let surface = air.surface.map(|at| at.minus(Place::ORIGIN).y);
        assert_eq!(
            (air.murkiness > 0.0, surface),
            (is_murky, is_murky.then_some(-0.125))
        );
    }
    let faces = outing.shown().flat_map(Patch::quads);
    assert!(
        faces
            .into_iter()
            .any(|quad| quad.cover() == parlor_scene::Cover::Liquid && quad.facing() == Facing::Up)
    );
}

#[test]
fn the_sun_is_up_for_seven_ninths_the_light_never_jumps_and_the_moon_has_eight_phases() {
    let at = |days: f64| sky::at(days, Place::ORIGIN, Shadows::Single);
    let day = Vec::from_iter((0..=4500).map(|step| at(f64::from(step) / 4500.0)));
    let sunny = day
        .iter()
        .filter(|(sky, air)| air.moon.is_none() && sky.sun_direction.y > 0.0);
    assert!(sunny.count().abs_diff(3500) <= 3);
    for pair in day.windows(2) {
        let [one, next] = [0, 1].map(|index| pair[index].0);
        assert!(
            one.sun.0.abs_diff_eq(next.sun.0, 0.03)
                && one.horizon.0.abs_diff_eq(next.horizon.0, 0.04)
        );
        let is_dark = one.sun.0.max_element() < 1e-3;
        assert!(is_dark || one.sun_direction.abs_diff_eq(next.sun_direction, 0.02));
    }
    let nights = Vec::from_iter((0..9).map(|day| at(f64::from(day) + 8.0 / 9.0)));
    let phases = Vec::from_iter(nights.iter().map(|(_, air)| air.moon.unwrap() * 8.0));
    assert_eq!(phases, [4.0, 5.0, 6.0, 7.0, 0.0, 1.0, 2.0, 3.0, 4.0]);
    assert!(nights[0].0.sun.0.z > 2.0 * nights[4].0.sun.0.z && nights[0].1.stars == 1.0);
}
