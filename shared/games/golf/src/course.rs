//! A course: its holes as the ball meets them and as they are drawn, and where each lies.
//!
//! `docs/golf.md` describes the files. In them a point is right, ahead and up, which here is x, -z
//! and y.

mod cutting;
mod fittings;
mod greens;
mod hole;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod import;
mod kit;
mod machine;
#[cfg(not(target_arch = "wasm32"))]
mod model;
mod outline;
mod rails;
mod route;
mod script;
mod shipped;
mod words;

pub(crate) use cutting::{Patch, circle};
pub(crate) use greens::Relief;
pub(crate) use hole::{Hole, LAWN};
pub(crate) use kit::{Kit, Placed, face};
pub(crate) use outline::ease;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use parlor_protocol::decode;
use parlor_space::{Pose, heading};
use std::f32::consts::{PI, TAU};
use words::{Fault, Line};

pub(crate) const MOST_HOLES: usize = 18;
/// Triangles in a course, without its island's. With them it stays within a headset's budget.
const MOST_TRIANGLES: usize = 120_000;
/// Metres from the island's middle.
const MOST_METRES: f32 = 100.0;

/// Gives the text of a file that a course names, or says why not.
type Source<'a> = dyn FnMut(&str) -> Result<String, String> + 'a;

/// A course's files by name, as a host sends them. The first is the one that names the others.
type Bundle = Vec<(String, String)>;

/// A course that is ready to play.
pub(crate) struct Course {
    pub(crate) name: String,
    pub(crate) holes: Vec<Hole>,
    /// What stands between the holes. Its heights are from the ground.
    pub(crate) scenery: Vec<Placed>,
    pub(crate) kit: Kit,
}

impl Course {
    /// Builds a course from the bytes that its import made.
    pub(crate) fn unpack(bytes: &[u8]) -> Result<Self, String> {
        let bundle: Bundle = decode(bytes).map_err(|fault| fault.to_string())?;
        let (first, _) = bundle.first().ok_or("the course has no files")?;
        Self::read(first, &mut |name| {
            let found = bundle.iter().find(|(held, _)| held == name);
            Ok(found.ok_or("it was not sent")?.1.clone())
        })
    }

    /// Reads a course's file, or a lone hole's. A fault is given with its file, line and cause.
    pub(crate) fn read(file: &str, source: &mut Source<'_>) -> Result<Self, String> {
        Self::build(file, source).map_err(|fault| fault.0)
    }

    fn build(file: &str, source: &mut Source<'_>) -> Result<Self, Fault> {
        let text = source(file).map_err(|cause| Fault::of(file, cause))?;
        let mut course = Self {
            name: String::new(),
            holes: Vec::new(),
            scenery: Vec::new(),
            kit: Kit::shipped(),
        };
        if file.to_lowercase().ends_with(".hole") {
            let hole = script::read(file, &text, &course.kit, source)?;
            course.name = hole.name.clone();
            course.holes.push(hole);
            course
                .check_size()
                .map_err(|cause| Fault::of(file, cause))?;
        } else {
            let mut lines = words::lines(file, &text)?.into_iter();
            while let Some(mut line) = lines.next() {
                match line.verb.as_str() {
                    "name" => course.name = line.title()?,
                    "hole" => course.add_hole(&mut line, source)?,
                    "define" => course.kit.define(&mut line, &mut lines)?,
                    "prop" => {
                        let at = line.point(MOST_METRES, 1)?.above(0.0);
                        course.scenery.extend(course.kit.place(&mut line, at)?);
                    }
                    _ => return Err(line.unknown("name, hole, define and prop")),
                }
                line.finish()?;
                course.check_size().map_err(|cause| line.fault(cause))?;
            }
        }
        course.lay_out().map_err(|cause| Fault::of(file, cause))?;
        Ok(course)
    }

    fn add_hole(&mut self, line: &mut Line, source: &mut Source<'_>) -> Result<(), Fault> {
        if self.holes.len() == MOST_HOLES {
            return Err(line.fault(format!("a course has at most {MOST_HOLES} holes")));
        }
        let mut file = line.word("the hole's file")?;
        if words::is_model(&file) && !file.contains('#') {
            file += "#1";
        }
        let text = source(&file).map_err(|cause| line.fault(format!("{file}: {cause}")))?;
        let mut hole = script::read(&file, &text, &self.kit, source)?;
        if line.has_words() {
            hole.site = Pose::new(line.point(MOST_METRES, 0)?.above(0.0), line.turn()?);
            hole.is_sited = true;
            if !(0.0..=10.0).contains(&hole.site.position.y) {
                return Err(line.fault("a hole lies from 0 to 10 m up"));
            }
        }
        self.holes.push(hole);
        Ok(())
    }

    fn check_size(&self) -> Result<(), String> {
        let scenery = self.scenery.iter().map(Placed::triangles);
        match scenery
            .chain(self.holes.iter().map(Hole::triangles))
            .sum::<usize>()
        {
            ..=MOST_TRIANGLES => Ok(()),
            _ => Err(format!("the course has over {MOST_TRIANGLES} triangles")),
        }
    }

    /// Holes that were given no place go round in a ring, out and back by turns, so that each cup
    /// is near the next tee.
    fn lay_out(&mut self) -> Result<(), String> {
        if self.holes.is_empty() || self.name.is_empty() {
            return Err("a course needs a name and at least one hole".to_owned());
        }
        let sizes = self.holes.iter().map(|hole| hole.bounds.extents().xz());
        let largest = sizes.fold(Vec2::ZERO, Vec2::max) + 2.0;
        let count = self.holes.len().max(3) as f32;
        let radius = largest.x / 2.0 / libm::tanf(PI / count) + largest.y / 2.0;
        for (index, hole) in self.holes.iter_mut().enumerate() {
            let yaw = -TAU * index as f32 / count;
            if !hole.is_sited {
                let rotation = Quat::from_rotation_y(yaw + PI * (index % 2) as f32);
                let middle = rotation * hole.bounds.center().with_y(0.0);
                hole.site = Pose::new(heading(yaw) * radius - middle, rotation);
            }
        }
        for (index, hole) in self.holes.iter().enumerate() {
            let meets = |other: &Hole| hole.faces(other) && other.faces(hole);
            if let Some(other) = self.holes[..index].iter().position(meets) {
                return Err(format!("holes {} and {} overlap", other + 1, index + 1));
            }
        }
        Ok(())
    }

    /// The par of its first so many holes.
    pub(crate) fn par(&self, holes: usize) -> u32 {
        let pars = self.holes.iter().take(holes);
        pars.map(|hole| u32::from(hole.par)).sum()
    }

    /// The lawn's height. It is level around each hole, and slopes evenly between them.
    pub(crate) fn lawn(&self, at: Vec3) -> f32 {
        let (mut sum, mut weights) = (0.0, 0.0);
        for hole in &self.holes {
            let distance = (hole.distance(at) - 0.5).max(0.0);
            let weight = 1.0 / (distance * distance * distance + 1e-3);
            (sum, weights) = (sum + hole.site.position.y * weight, weights + weight);
        }
        sum / weights + LAWN
    }

    /// Metres from a place to the nearest hole or piece of scenery.
    pub(crate) fn remoteness(&self, at: Vec3) -> f32 {
        let holes = self.holes.iter().map(|hole| hole.distance(at));
        let ashore = self.scenery.iter().filter(|placed| !placed.afloat);
        let scenery = ashore.map(|placed| placed.distance(at));
        holes.chain(scenery).fold(f32::MAX, f32::min)
    }
}
