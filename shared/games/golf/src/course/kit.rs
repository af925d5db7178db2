//! Simple solids, and the props that are defined from them.

use super::words::{self, Fault, HOLE_METRES, Line};
use crate::collider::Facet;
use crate::surface::Surface;
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use parlor_scene::shapes::{block, sphere, torus};
use parlor_scene::{Colour, Mesh, Vertex};
use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

pub(super) const SHAPES: [&str; 5] = ["box", "ball", "post", "roof", "ring"];
/// Triangles in one prop, or in a hole's own fittings.
pub(super) const MOST_TRIANGLES: usize = 40_000;
const MOST_PROPS: usize = 200;
/// Triangles in all kinds of prop together, placed or not: twice what a course can show.
const MOST_DEFINED: usize = 2 * super::MOST_TRIANGLES;

/// Adds a flat, convex face that is seen from the side of `outward`.
pub(crate) fn face(mesh: &mut Mesh, corners: &[Vec3], outward: Vec3, colour: Colour) {
    let spokes = corners
        .windows(2)
        .map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0]));
    let Some(normal) = spokes.sum::<Vec3>().try_normalize() else {
        return;
    };
    let (first, flipped) = (mesh.vertices.len() as u32, normal.dot(outward) < 0.0);
    mesh.vertices.extend(corners.iter().map(|corner| Vertex {
        tint: colour.0,
        ..Vertex::new(*corner, if flipped { -normal } else { normal }, Vec2::ZERO)
    }));
    for corner in first + 1..first + corners.len() as u32 - 1 {
        mesh.indices.extend(match flipped {
            true => [first, corner + 1, corner],
            false => [first, corner, corner + 1],
        });
    }
}

/// Something built: how it looks, and what of it the ball meets.
#[derive(Debug, Default)]
pub(crate) struct Works {
    pub(crate) art: Mesh,
    pub(super) facets: Vec<Facet>,
}

impl Works {
    /// Adds a part. With no surface it is only seen.
    pub(super) fn add(&mut self, part: &Mesh, placing: Affine3A, surface: Option<Surface>) {
        let first = self.art.indices.len();
        self.art.add(part, placing);
        let Mesh {
            vertices, indices, ..
        } = &self.art;
        self.facets
            .extend(indices[first..].chunks(3).filter_map(|corners| {
                Facet::new(
                    [0, 1, 2].map(|at| vertices[corners[at] as usize].position),
                    surface?,
                )
            }));
    }

    pub(super) fn check_size(&self, line: &Line) -> Result<(), Fault> {
        match (self.art.indices.len() / 3).max(self.facets.len()) {
            ..=MOST_TRIANGLES => Ok(()),
            _ => Err(line.fault(format!("that makes over {MOST_TRIANGLES} triangles"))),
        }
    }

    /// Adds the solid that a statement describes, at `at`.
    pub(super) fn shape(&mut self, line: &mut Line, at: Vec3) -> Result<(), Fault> {
        let (size, colour) = (line.size()?, line.colour()?);
        let stripe = line.tint("stripe", colour)?;
        let sides = line.amount("sides", 8.0, 3.0..=48.0)? as usize;
        let (glow, ghost) = (line.amount("glow", 0.0, 0.0..=8.0)?, line.flag("ghost"));
        let surface = Some(line.surface(Surface::Rail)?).filter(|_| !ghost);
        let mesh = match line.verb.as_str() {
            "box" => {
                let mut cube = Mesh::default();
                cube.add_at(&block(Vec3::splat(0.5), 0.0), Vec3::Y * 0.5);
                cube.painted(colour)
            }
            "ball" => sphere(0.5, sides.max(4)).painted(colour),
            "ring" => {
                let thickness = size.y / size.x / 2.0;
                let mut ring = Mesh::default();
                let stretch = Affine3A::from_scale(Vec3::ONE.with_y(0.5 / thickness));
                ring.add(&torus(0.5, thickness, sides), stretch);
                ring.painted(colour)
            }
            "roof" => roof(colour, stripe),
            _ => post(
                line.amount("top", 1.0, 0.0..=20.0)?,
                sides,
                [colour, stripe],
            ),
        };
        let mesh = mesh.glowing(glow);
        let rotation = line.turn()?
            * Quat::from_rotation_x(-line.angle("lean")?)
            * Quat::from_rotation_z(-line.angle("roll")?);
        let placing = Affine3A::from_scale_rotation_translation(size, rotation, at);
        for copy in copies(line)? {
            self.add(&mesh, copy * placing, surface);
            self.check_size(line)?;
        }
        Ok(())
    }
}

/// The moves that make a statement's copies: in a row, around the upright, or as a wheel's spokes.
fn copies(line: &mut Line) -> Result<Vec<Affine3A>, Fault> {
    let mut count = |key| line.amount(key, 1.0, 1.0..=40.0).map(f32::floor);
    let [row, around, wheel] = [count("copies")?, count("around")?, count("wheel")?];
    if [row, around, wheel]
        .iter()
        .filter(|count| **count > 1.0)
        .count()
        > 1
    {
        return Err(line.fault("only one of copies, around and wheel can be given"));
    }
    let step = match line.option("step") {
        Some(word) => line.parse_point(&word, HOLE_METRES)?.above(0.0),
        None if row > 1.0 => return Err(line.fault("copies need a step, such as step=1,0")),
        None => Vec3::ZERO,
    };
    let copy = |index: f32| {
        Affine3A::from_translation(step * index)
            * Affine3A::from_rotation_y(TAU * (index % around) / around)
            * Affine3A::from_rotation_z(TAU * (index % wheel) / wheel)
    };
    Ok(Vec::from_iter(
        (0..(row * around * wheel) as u8).map(|index| copy(index.into())),
    ))
}

/// A cylinder or a cone a metre wide and high, whose top is `top` times as wide as its foot.
fn post(top: f32, sides: usize, colours: [Colour; 2]) -> Mesh {
    let mut mesh = Mesh::default();
    let rim = |width: f32, y: f32| {
        let way = |side: usize| Vec2::from_angle(TAU * (side as f32 + 0.5) / sides as f32);
        Vec::from_iter((0..sides).map(|side| parlor_play::level(way(side) * width / 2.0).with_y(y)))
    };
    let (low, high) = (rim(1.0, 0.0), rim(top, 1.0));
    for (side, next) in (0..sides).map(|side| (side, (side + 1) % sides)) {
        let corners = [low[side], low[next], high[next], high[side]];
        let count = if top > 0.0 { 4 } else { 3 };
        face(
            &mut mesh,
            &corners[..count],
            low[side] + low[next],
            colours[side % 2],
        );
    }
    face(&mut mesh, &low, Vec3::NEG_Y, colours[0]);
    face(&mut mesh, &high, Vec3::Y, colours[0]);
    mesh
}

/// A prism whose ridge runs ahead.
fn roof(slopes: Colour, gables: Colour) -> Mesh {
    let mut mesh = Mesh::default();
    let gable = |z: f32| [(-0.5, 0.0), (0.0, 1.0), (0.5, 0.0)].map(|(x, y)| Vec3::new(x, y, z));
    let (near, far) = (gable(0.5), gable(-0.5));
    for (side, outward) in [Vec3::NEG_X, Vec3::X, Vec3::NEG_Y].into_iter().enumerate() {
        let next = (side + 1) % 3;
        face(
            &mut mesh,
            &[near[side], near[next], far[next], far[side]],
            outward,
            slopes,
        );
    }
    face(&mut mesh, &near, Vec3::Z, gables);
    face(&mut mesh, &far, Vec3::NEG_Z, gables);
    mesh
}

/// A prop, somewhere.
#[derive(Clone, Debug)]
pub(crate) struct Placed {
    pub(crate) prop: Arc<Works>,
    pub(crate) placing: Affine3A,
    /// Metres that it reaches from its foot.
    pub(crate) radius: f32,
    /// Whether it is on the sea, so that no land is made for it.
    pub(crate) afloat: bool,
}

impl Placed {
    pub(super) fn triangles(&self) -> usize {
        self.prop.art.indices.len() / 3
    }

    /// Level metres from its reach to a place.
    pub(super) fn distance(&self, at: Vec3) -> f32 {
        at.xz().distance(self.placing.translation.xz()) - self.radius
    }
}

/// Props by name. A later definition hides an earlier one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Kit(Vec<(String, Arc<Works>)>);

impl Kit {
    /// The props that every course can use.
    pub(super) fn shipped() -> Self {
        static SHIPPED: LazyLock<Kit> = LazyLock::new(|| {
            let read = || {
                let text = include_str!("../../../../../assets/courses/props.kit");
                let (mut kit, mut lines) =
                    (Kit::default(), words::lines("props.kit", text)?.into_iter());
                while let Some(mut line) = lines.next() {
                    kit.define(&mut line, &mut lines)?;
                }
                Ok::<_, Fault>(kit)
            };
            read().expect("the shipped props are sound")
        });
        SHIPPED.clone()
    }

    /// The look of a shipped prop, whatever a course has defined under its name.
    pub(crate) fn shipped_prop(&self, name: &str) -> Option<&Mesh> {
        let found = self.0.iter().find(|(held, _)| held == name);
        found.map(|(_, works)| &works.art)
    }

    /// Reads the solids from a `define` up to its `end`.
    pub(super) fn define(
        &mut self,
        opening: &mut Line,
        lines: &mut dyn Iterator<Item = Line>,
    ) -> Result<(), Fault> {
        let (name, mut works) = (opening.word("a name")?.to_lowercase(), Works::default());
        if self.0.len() == MOST_PROPS {
            return Err(opening.fault(format!("there can be at most {MOST_PROPS} kinds of prop")));
        }
        for mut line in lines {
            match line.verb.as_str() {
                "end" if works.art.indices.is_empty() => {
                    return Err(line.fault("the prop is empty"));
                }
                "end" => {
                    self.0.push((name, Arc::new(works)));
                    let sizes = self.0.iter().map(|(_, works)| works.art.indices.len() / 3);
                    if sizes.sum::<usize>() > MOST_DEFINED {
                        let cause = format!("the props come to over {MOST_DEFINED} triangles");
                        return Err(opening.fault(cause));
                    }
                    return line.finish();
                }
                verb if SHAPES.contains(&verb) => {
                    let at = line.point(HOLE_METRES, 0)?.above(0.0);
                    works.shape(&mut line, at)?;
                }
                _ => return Err(line.unknown("box, ball, post, roof, ring and end")),
            }
            line.finish()?;
        }
        Err(opening.fault("this define has no end"))
    }

    /// The copies of the prop that a statement names.
    pub(super) fn place(&self, line: &mut Line, at: Vec3) -> Result<Vec<Placed>, Fault> {
        let name = line.word("a prop's name")?;
        let prop = line.choose(&name, "prop", &self.0)?;
        let (size, afloat) = (line.amount("size", 1.0, 0.05..=10.0)?, line.flag("afloat"));
        let placing =
            Affine3A::from_scale_rotation_translation(Vec3::splat(size), line.turn()?, at);
        let reach = prop
            .art
            .vertices
            .iter()
            .map(|vertex| vertex.position.xz().length());
        let radius = reach.fold(0.0, f32::max) * size;
        let placed = |copy: Affine3A| Placed {
            prop: Arc::clone(&prop),
            placing: copy * placing,
            radius,
            afloat,
        };
        Ok(copies(line)?.into_iter().map(placed).collect())
    }
}

#[cfg(test)]
mod tests {
    use crate::course::Course;

    #[test]
    fn props_that_are_never_placed_count_towards_a_limit_too() {
        let prop = "define heap\nball 0,0,0 1 red sides=48 copies=17 step=1,0\nend\n";
        let text = format!("format 1\n{}", prop.repeat(150));
        for file in ["a.hole", "a.course"] {
            let refusal = Course::read(file, &mut |_| Ok(text.clone())).err().unwrap();
            assert!(refusal.contains("over 240000 triangles"), "{refusal}");
        }
    }
}
