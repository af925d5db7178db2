//! Builds a hole from its file: the floors first, and then what stands on them.

use super::greens::Greens;
use super::hole::{Gate, Hole, LAWN};
use super::kit::{Kit, Placed, SHAPES, Works, face};
use super::machine::Machine;
use super::rails::{self, Livery};
use super::route::Route;
use super::words::{self, Fault, HOLE_METRES, Line, Point};
use super::{Patch, Source, circle};
use crate::ball::{CUP_RADIUS, RADIUS};
use crate::collider::{Collider, Facet, bounds};
use crate::surface::Surface;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use parlor_play::level;
use parlor_scene::{Colour, Mesh};
use parlor_space::Pose;
use parry3d::bounding_volume::{Aabb, BoundingVolume};

const VERBS: &str = "name, par, tee, cup, route, felt, rails, base, green, round, lane, open, \
    hill, sand, water, slick, paint, pond, wall, tunnel, loop, portal, box, ball, post, roof, \
    ring, define, prop, spin, swing, slide, model and triangle";
const MOST_MACHINES: usize = 8;
const MOST_PROPS: usize = 300;
const MOST_MODELS: usize = 16;
const MOST_STRETCHES: usize = 200;
/// Metres of lawn around a hole that a stray ball can land on.
const SURROUND: f32 = 4.0;

/// A hole while it is being built.
pub(super) struct Draft {
    pub(super) greens: Greens,
    pub(super) livery: Livery,
    pub(super) works: Works,
    pub(super) gates: Vec<Gate>,
    /// Around the floors, their rails and the ponds.
    pub(super) bounds: Aabb,
    floors: Collider,
    kit: Kit,
    name: Option<String>,
    par: Option<u8>,
    /// Each with the line that gave it.
    tee: Option<(Vec3, Line)>,
    cup: Option<(Vec3, Line)>,
    legs: Vec<Vec<Vec3>>,
    machines: Vec<Machine>,
    props: Vec<Placed>,
}

pub(super) fn read(
    file: &str,
    text: &str,
    kit: &Kit,
    source: &mut Source<'_>,
) -> Result<Hole, Fault> {
    let mut draft = Draft {
        greens: Greens::new(),
        livery: Livery {
            rail: Colour::hex(0xfb_f8f0),
            base: Colour::hex(0xb8_6248),
        },
        works: Works::default(),
        gates: Vec::new(),
        bounds: Aabb::new_invalid(),
        floors: Collider::new(Vec::new()),
        kit: kit.clone(),
        name: None,
        par: None,
        tee: None,
        cup: None,
        legs: Vec::new(),
        machines: Vec::new(),
        props: Vec::new(),
    };
    let (mut lines, mut later) = (with_models(file, text, source)?.into_iter(), Vec::new());
    while let Some(mut line) = lines.next() {
        match line.verb.clone().as_str() {
            "name" => draft.name = Some(line.title()?),
            "par" => match line.number("the par", 1.0..=9.0)? {
                par if par.fract() == 0.0 => draft.par = Some(par as u8),
                _ => return Err(line.fault("the par must be a whole number")),
            },
            "rails" => draft.livery.rail = line.colour()?,
            "base" => draft.livery.base = line.colour()?,
            "define" => draft.kit.define(&mut line, &mut lines)?,
            "triangle" => draft.triangle(&mut line)?,
            _ if draft.greens.read(&mut line)? => {}
            _ => {
                later.push(line);
                continue;
            }
        }
        line.finish()?;
    }
    rails::build(&draft.greens, draft.livery, &mut draft.works);
    draft
        .greens
        .shape()
        .map_err(|cause| Fault::of(file, cause))?;
    draft.floors = Collider::new(draft.greens.facets());
    let walls = draft.works.facets.iter().chain(&draft.floors.facets);
    draft.bounds = bounds(walls.flat_map(|facet| facet.corners));
    for line in later {
        draft.furnish(line)?;
    }
    draft.finish(file)
}

/// A file's lines, with each model's in the place of the statement that names it.
fn with_models(file: &str, text: &str, source: &mut Source<'_>) -> Result<Vec<Line>, Fault> {
    let (mut lines, mut models) = (Vec::new(), 0);
    for mut line in words::lines(file, text)? {
        if line.verb != "model" {
            lines.push(line);
            continue;
        }
        let name = line.word("a file")?;
        line.finish()?;
        models += 1;
        if !words::is_model(&name) || models > MOST_MODELS {
            return Err(line.fault(format!(
                "a hole takes up to {MOST_MODELS} .glb or .gltf models"
            )));
        }
        let part = format!("{name}#all");
        let text = source(&part).map_err(|cause| line.fault(format!("{name}: {cause}")))?;
        lines.extend(words::lines(&name, &text)?);
    }
    Ok(lines)
}

impl Draft {
    /// A point that has no height of its own is on the highest floor there, or else on the lawn.
    pub(super) fn stand(&self, point: Point) -> Vec3 {
        let floor = self
            .floors
            .floor_beneath(point.flat.with_y(HOLE_METRES * 2.0));
        point.above(floor.map_or(LAWN, |(height, _)| height))
    }

    pub(super) fn spot(&self, line: &mut Line) -> Result<Vec3, Fault> {
        Ok(self.stand(line.point(HOLE_METRES, 0)?))
    }

    /// Whether there is floor in bounds at this very height.
    pub(super) fn is_level_with(&self, point: Vec3) -> bool {
        let floor = self.floors.floor_beneath(point + Vec3::Y * 0.003);
        floor.is_some_and(|(y, facet)| y > point.y - 0.003 && facet.surface.is_in_bounds())
    }

    fn triangle(&mut self, line: &mut Line) -> Result<(), Fault> {
        let mut corner = || line.point(HOLE_METRES, 0).map(|point| point.above(0.0));
        let corners = [corner()?, corner()?, corner()?];
        let (colour, ghost) = (line.colour()?, line.flag("ghost"));
        let surface = Some(line.surface(Surface::Rail)?).filter(|_| !ghost);
        let outward = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        match surface.filter(|surface| surface.is_floor() && outward.normalize_or_zero().y > 0.3) {
            Some(floor) => self
                .greens
                .patches
                .extend(Patch::new(corners, floor, colour)),
            None => {
                let mut mesh = Mesh::default();
                face(&mut mesh, &corners, outward, colour);
                self.works.add(&mesh, Affine3A::IDENTITY, surface);
            }
        }
        self.works.check_size(line)
    }

    fn furnish(&mut self, mut line: Line) -> Result<(), Fault> {
        match line.verb.as_str() {
            "tee" | "cup" => return self.mark(line),
            "route" => {
                let leg = line.points(1)?.into_iter().map(|point| self.stand(point));
                self.legs.push(leg.collect());
            }
            "wall" => self.wall(&mut line)?,
            "tunnel" => self.tunnel(&mut line)?,
            "loop" => self.hoop(&mut line)?,
            "portal" => self.portals(&mut line)?,
            "pond" => self.pond(&mut line)?,
            "prop" | "spin" | "swing" | "slide" => self.prop(&mut line)?,
            verb if SHAPES.contains(&verb) => {
                let at = self.spot(&mut line)?;
                self.works.shape(&mut line, at)?;
            }
            _ => return Err(line.unknown(VERBS)),
        }
        let counts = [
            (self.machines.len(), MOST_MACHINES, "moving parts"),
            (self.props.len(), MOST_PROPS, "props"),
            (
                self.legs.iter().map(Vec::len).sum(),
                MOST_STRETCHES,
                "points of route",
            ),
        ];
        if let Some((_, most, what)) = counts.iter().find(|(count, most, _)| count > most) {
            return Err(line.fault(format!("a hole has at most {most} {what}")));
        }
        self.works.check_size(&line)?;
        line.finish()
    }

    fn prop(&mut self, line: &mut Line) -> Result<(), Fault> {
        let at = self.stand(line.point(HOLE_METRES, 1)?);
        let placed = self.kit.place(line, at)?;
        if line.verb != "prop" {
            let [only] = &placed[..] else {
                return Err(line.fault("a moving part has no copies"));
            };
            self.machines.push(Machine::read(line, only)?);
            return Ok(());
        }
        if line.flag("solid") {
            for copy in &placed {
                let facets = copy.prop.facets.iter();
                (self.works.facets).extend(facets.filter_map(|facet| facet.moved(copy.placing)));
            }
        }
        self.props.extend(placed);
        Ok(())
    }

    fn mark(&mut self, mut line: Line) -> Result<(), Fault> {
        let at = self.spot(&mut line)?;
        line.finish()?;
        // A model's marker is seldom exactly on its floor.
        let floor = self.floors.floor_beneath(at + Vec3::Y * 0.1);
        let Some((height, _)) = floor.filter(|(_, facet)| facet.surface.is_in_bounds()) else {
            return Err(line.fault(format!("the {} is on no green", line.verb)));
        };
        let at = at.with_y(height);
        let rim = circle(at.xz(), Vec2::splat(CUP_RADIUS + 0.005), 8);
        if line.verb == "tee" {
            self.tee = Some((at + Vec3::Y * RADIUS, line));
        } else if rim
            .into_iter()
            .all(|edge| self.is_level_with(level(edge).with_y(height)))
        {
            self.cup = Some((at, line));
        } else {
            return Err(line.fault("the cup needs level green all round it"));
        }
        Ok(())
    }

    fn finish(self, file: &str) -> Result<Hole, Fault> {
        let bounds = self.bounds;
        let lacks = |what: &str| Fault::of(file, format!("the hole has no {what}"));
        let (tee, tee_line) = self.tee.ok_or_else(|| lacks("tee"))?;
        let (cup, cup_line) = self.cup.ok_or_else(|| lacks("cup"))?;
        let (name, par) = (
            self.name.ok_or_else(|| lacks("name"))?,
            self.par.ok_or_else(|| lacks("par"))?,
        );
        if tee.distance(cup) < 0.3 {
            return Err(cup_line.fault("the cup must be at least 0.3 m from the tee"));
        }
        for (centre, line) in [(tee, &tee_line), (cup + Vec3::Y * RADIUS, &cup_line)] {
            let blocks = |facet: &Facet| facet.separation(centre, RADIUS * 0.9).is_some();
            let is_swept = self.machines.iter().any(|machine| machine.sweeps(tee));
            if self.works.facets.iter().any(blocks) || is_swept {
                return Err(line.fault(format!("something is in the way of the {}", line.verb)));
            }
        }

        let mut legs = self.legs;
        legs.resize(legs.len().max(1), Vec::new());
        legs[0].insert(0, tee);
        legs.last_mut().into_iter().for_each(|leg| leg.push(cup));
        let stretches = legs.iter().flat_map(|leg| leg.windows(2));
        let lawn = bounds
            .loosened(SURROUND)
            .vertices()
            .map(|at| at.with_y(LAWN));
        let lawn = [[0, 1, 5], [0, 5, 4]].map(|corners| corners.map(|corner| lawn[corner]));
        let mut facets = self.floors.facets;
        facets.extend(self.works.facets);
        facets.extend(
            lawn.into_iter()
                .filter_map(|at| Facet::new(at, Surface::Rough)),
        );
        Ok(Hole {
            name,
            par,
            site: Pose::default(),
            is_sited: false,
            tee,
            cup,
            route: Route(stretches.map(|pair| [pair[0], pair[1]]).collect()),
            collider: Collider::new(facets),
            machines: self.machines,
            gates: self.gates,
            bounds,
            floors: self.greens.patches,
            relief: self.greens.relief,
            fittings: self.works.art,
            props: self.props,
        })
    }
}
