//! The land and the sea around a course, and what grows there. All of it follows from the holes.

use crate::collider::bounds;
use crate::course::{Course, Hole, Placed, circle, ease, face};
use crate::level::SHORE;
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use parlor_play::{Random, level};
use parlor_scene::{Colour, Lawn, Mesh, Sod, Vertex};
use parlor_space::Place;

pub(super) const SEA: f32 = -0.9;
pub(super) const DEEP: u32 = 0x1f_7fc0;
/// Metres from the lawn's edge to the water, and from there to the deep.
const BEACH: f32 = 3.6;
const SHALLOWS: f32 = 7.0;
/// Metres of water over the deep, and along the side of a lawn.
const DEPTH: f32 = 2.6;
const LAWN_SIDE: f32 = 6.0;
/// Metres of a cell, and the most cells along a side.
pub(super) const CELL: f32 = 0.6;
const MOST_CELLS: f32 = 190.0;
const MOST_PLANTS: usize = 170;
/// Of flowers, by each hole.
const DRIFTS: usize = 18;

/// A smooth pattern from 0 to 1, whose features are about a metre across.
fn mottle(at: Vec2) -> f32 {
    let (cell, within) = (at.floor(), at - at.floor());
    let corner = |x: f32, y: f32| {
        let [x, y] = (cell + Vec2::new(x, y))
            .to_array()
            .map(|at| u64::from(at as i32 as u32));
        Random::new(x << 32 | y).between(0.0, 1.0)
    };
    let row = |y: f32| corner(0.0, y) + (corner(1.0, y) - corner(0.0, y)) * ease(within.x);
    row(0.0) + (row(1.0) - row(0.0)) * ease(within.y)
}

/// Metres from the lawn's edge. The coast only ever wanders outwards, so no walker gets wet.
fn seaward(course: &Course, at: Vec3) -> f32 {
    course.remoteness(at) - SHORE - 3.0 * mottle(at.xz() / 8.0)
}

fn height(course: &Course, at: Vec3, seaward: f32) -> f32 {
    let fall = ease(seaward / BEACH / 2.0).min(0.5) * 2.0;
    if fall < 1.0 {
        course.lawn(at) * (1.0 - fall) + SEA * fall
    } else {
        SEA
    }
}

/// The ground's height anywhere.
pub(super) fn ground(course: &Course, at: Vec3) -> f32 {
    height(course, at, seaward(course, at))
}

/// The corners of all the land and its shallows, in x and z.
fn extent(course: &Course) -> [Vec2; 2] {
    let corners = |hole: &Hole| {
        hole.bounds
            .vertices()
            .map(|at| hole.place(at).minus(Place::ORIGIN))
    };
    let reach = |prop: &Placed| {
        [-prop.radius, prop.radius].map(|by| Vec3::from(prop.placing.translation) + by)
    };
    let ashore = course.scenery.iter().filter(|placed| !placed.afloat);
    let all = bounds(
        course
            .holes
            .iter()
            .flat_map(corners)
            .chain(ashore.flat_map(reach)),
    );
    let margin = SHORE + 3.0 + BEACH + SHALLOWS;
    [all.mins.xz() - margin, all.maxs.xz() + margin]
}

fn cell_within([low, high]: [Vec2; 2]) -> f32 {
    ((high - low).max_element() / MOST_CELLS).max(CELL)
}

pub(super) fn land(course: &Course) -> Mesh {
    let [low, high] = extent(course);
    let cell = cell_within([low, high]);
    let [columns, rows] = ((high - low) / cell)
        .ceil()
        .to_array()
        .map(|count| count as usize);
    let [lush, dry, sand, wet, lagoon, deep] =
        [0x4f_a046, 0x94_bf55, 0xf3_dfa8, 0xe0_c48a, 0xa8_dcc4, DEEP].map(Colour::hex);
    let stops = [
        (-0.9, lush),
        (0.0, sand),
        (BEACH - 1.0, sand),
        (BEACH - 0.4, wet),
        (BEACH + 2.0, lagoon),
        (BEACH + SHALLOWS - 1.0, deep),
    ];
    let mut mesh = Mesh::grid(columns, rows, |column, row| {
        let at = Vec3::new(
            low.x + column as f32 * cell,
            0.0,
            high.y - row as f32 * cell,
        );
        let seaward = seaward(course, at);
        let grass = lush.mix(
            dry,
            0.6 * mottle(at.xz() / 5.0) + 0.25 * mottle(at.xz() / 1.3),
        );
        let blend = |colour: Colour, pair: &[(f32, Colour)]| {
            colour.mix(
                pair[1].1,
                ease((seaward - pair[0].0) / (pair[1].0 - pair[0].0)),
            )
        };
        let sunk = ((seaward - BEACH + 0.3) / (SHALLOWS - 1.0)).clamp(0.0, 1.0) * DEPTH;
        Vertex {
            tint: stops.windows(2).fold(grass, blend).0,
            // Kept here for cutting away the deep, and for sowing the lawns.
            uv: Vec2::X * seaward,
            ..Vertex::new(
                at.with_y(height(course, at, seaward) - sunk),
                Vec3::Y,
                Vec2::ZERO,
            )
        }
    });
    for index in columns + 1..mesh.vertices.len() - columns - 1 {
        let rise = |step: usize| {
            mesh.vertices[index + step].position.y - mesh.vertices[index - step].position.y
        };
        mesh.vertices[index].normal =
            Vec3::new(-rise(1), 2.0 * cell, rise(columns + 1)).normalize();
    }
    let is_shallow = |index: &u32| mesh.vertices[*index as usize].uv.x < BEACH + SHALLOWS - 1.0;
    let kept = mesh
        .indices
        .chunks(3)
        .filter(|corners| corners.iter().any(is_shallow));
    mesh.indices = kept.flatten().copied().collect();
    let sea = circle(Vec2::ZERO, Vec2::splat(900.0), 12).into_iter();
    face(
        &mut mesh,
        &Vec::from_iter(sea.map(|at| level(at).with_y(SEA - DEPTH - 0.1))),
        Vec3::Y,
        deep,
    );
    mesh
}

fn plant(course: &Course, name: &str, at: Vec3, random: &mut Random, mesh: &mut Mesh) {
    let (size, turn) = (
        random.between(0.8, 1.3),
        Quat::from_rotation_y(random.between(0.0, 6.3)),
    );
    if let Some(prop) = course.kit.shipped_prop(name) {
        mesh.add(
            prop,
            Affine3A::from_scale_rotation_translation(Vec3::splat(size), turn, at),
        );
    }
}

/// Drifts of small flowers near the holes, where a player stands close enough to see them.
fn daisies(course: &Course, random: &mut Random, mesh: &mut Mesh) {
    for hole in course
        .holes
        .iter()
        .cycle()
        .take(course.holes.len() * DRIFTS)
    {
        let [low, high] = [hole.bounds.mins - 2.5, hole.bounds.maxs + 2.5];
        let middle = Vec3::new(
            random.between(low.x, high.x),
            0.0,
            random.between(low.z, high.z),
        );
        let colour = Colour::hex([0xff_fdf5, 0xff_e066, 0xff_b3c7][random.below(3) as usize]);
        for _ in 0..7 {
            let stray = level(Vec2::new(
                random.between(-0.4, 0.4),
                random.between(-0.4, 0.4),
            ));
            let at = hole.place(middle + stray).minus(Place::ORIGIN);
            if course.remoteness(at) > 0.15 {
                let height = ground(course, at) + 0.035;
                let petals = circle(at.xz(), Vec2::splat(0.03), 5).into_iter();
                let petals = Vec::from_iter(petals.map(|at| level(at).with_y(height)));
                face(mesh, &petals, Vec3::Y, colour);
            }
        }
    }
}

/// Palms by the shore, trees and flowers inland, and stepping stones from each cup to the next tee.
pub(super) fn garden(course: &Course, mesh: &mut Mesh) {
    let ([low, high], mut random) = (extent(course), Random::new(1955));
    let on_island = |place: Place| place.minus(Place::ORIGIN);
    let tees = Vec::from_iter(
        course
            .holes
            .iter()
            .map(|hole| on_island(hole.place(hole.tee + Vec3::Z * 2.2))),
    );
    let mut taken = Vec::new();
    for (hole, tee) in course.holes.iter().zip(&tees[1..]) {
        let cup = on_island(hole.place(hole.cup));
        let stones = (cup.distance(*tee) / 0.7).ceil().clamp(1.0, 30.0);
        for at in (0..=stones as u8).map(|stone| cup.lerp(*tee, f32::from(stone) / stones)) {
            if course.remoteness(at) > 0.4 {
                let rim = circle(at.xz(), Vec2::splat(random.between(0.2, 0.26)), 7)
                    .into_iter()
                    .map(level);
                let rim = Vec::from_iter(rim.map(|at| at.with_y(ground(course, at) + 0.03)));
                face(mesh, &rim, Vec3::Y, Colour::hex(0xe6_dcc4));
                taken.push(at);
            }
        }
    }
    daisies(course, &mut random, mesh);
    let most = taken.len() + MOST_PLANTS;
    for _ in 0..((high - low).element_product() / 7.0) as u32 {
        let at = Vec3::new(
            random.between(low.x, high.x),
            0.0,
            random.between(low.y, high.y),
        );
        let (remoteness, seaward) = (course.remoteness(at), seaward(course, at));
        let is_near = |metres: f32| move |other: &Vec3| other.xz().distance(at.xz()) < metres;
        let is_crowded = tees.iter().any(is_near(3.4)) || taken.iter().any(is_near(1.6));
        if remoteness < 1.7 || seaward > 2.5 || taken.len() == most || is_crowded {
            continue;
        }
        let names: &[&str] = match (seaward, remoteness) {
            (1.0.., _) => &["rock", "palm", "deckchair", "parasol"],
            (-2.0.., _) => &["palm", "palm", "bush"],
            (_, 2.8..) => &["tree", "blossom", "palm", "cypress", "bush", "roses"],
            _ => &["bush", "roses", "roses", "tulips", "cypress"],
        };
        let name = names[random.below(names.len() as u32) as usize];
        plant(
            course,
            name,
            at.with_y(height(course, at, seaward)),
            &mut random,
            mesh,
        );
        taken.push(at);
    }
}

/// A sod at each of the lit land's vertices that is clear of the beach and of the holes.
pub(super) fn lawns(course: &Course, land: &Mesh) -> Vec<Lawn> {
    let ([low, high], mut lawns) = (extent(course), Vec::<Lawn>::new());
    let cell = cell_within([low, high]);
    let across = ((high.x - low.x) / LAWN_SIDE) as usize + 2;
    for vertex in land.vertices.iter().filter(|vertex| vertex.uv.x < -0.9) {
        if course.remoteness(vertex.position) < cell * 0.75 {
            continue;
        }
        let square = ((vertex.position.xz() - low) / LAWN_SIDE).floor();
        let (index, centre) = (
            square.y as usize * across + square.x as usize,
            vertex.position,
        );
        let empty = || Lawn {
            centre: Place::ORIGIN,
            radius: 0.0,
            side: (cell * 100.0) as u8,
            height: 14,
            sods: Vec::new(),
        };
        lawns.resize_with(lawns.len().max(index + 1), empty);
        let lawn = &mut lawns[index];
        if lawn.sods.is_empty() {
            lawn.centre = Place::at(centre);
        }
        let middle = Place::at(centre).minus(lawn.centre);
        lawn.radius = lawn.radius.max(middle.length());
        lawn.sods.push(Sod {
            middle,
            colour: Colour(vertex.tint).to_srgb(),
            light: [15, 0, 0, 0],
        });
    }
    lawns.retain(|lawn| !lawn.sods.is_empty());
    lawns
}
