//! A hole's floors: greens and lanes, the hazards in them, and the hills that shape them.

use super::cutting::{Patch, circle};
use super::outline::{self, ease, mitre};
use super::words::{Fault, HOLE_METRES, Line};
use crate::collider::{Facet, bounds};
use crate::surface::Surface;
use glam::{Vec2, Vec3, Vec3Swizzles};
use parlor_play::level;
use parlor_scene::Colour;

/// Metres between the points at which a slope that curves is measured.
pub(super) const FINE: f32 = 0.125;
/// Metres of height within which two floors are one.
pub(super) const FLUSH: f32 = 0.03;
const MOST_PATCHES: usize = 30_000;
/// What one opening counts as, since every length of rail is tried against it.
const OPENING_PATCHES: usize = 100;
const MOST_HILLS: usize = 16;
/// Metres of edge in a hole.
const MOST_EDGE: f32 = 1000.0;
const LOWEST: f32 = -0.05;

/// A round rise, or a hollow.
#[derive(Clone, Copy, Debug)]
struct Hill {
    centre: Vec2,
    radius: f32,
    /// The radius of its level top.
    top: f32,
    height: f32,
}

/// What a hole's hills add to the height of its floors.
#[derive(Clone, Debug, Default)]
pub(crate) struct Relief(Vec<Hill>);

impl Relief {
    pub(crate) fn at(&self, point: Vec3) -> f32 {
        let rise = |hill: &Hill| {
            let inward = hill.radius - point.xz().distance(hill.centre);
            hill.height * ease(inward / (hill.radius - hill.top))
        };
        self.0.iter().map(rise).sum()
    }
}

/// The edge of a floor, with the floor to its right.
pub(super) struct Edge {
    pub(super) line: Vec<Vec3>,
    pub(super) bare: bool,
    /// Whether the floor stands on nothing, so that the ball can pass beneath it.
    pub(super) bridge: bool,
}

pub(super) struct Greens {
    pub(super) felt: Colour,
    pub(super) patches: Vec<Patch>,
    pub(super) edges: Vec<Edge>,
    /// Lines along which there is no rail.
    pub(super) openings: Vec<[Vec2; 2]>,
    pub(super) relief: Relief,
    /// The undersides of bridges.
    pub(super) ceilings: Vec<[Vec3; 3]>,
}

impl Greens {
    pub(super) fn new() -> Self {
        Self {
            felt: Colour::hex(0x2f_a35c),
            patches: Vec::new(),
            edges: Vec::new(),
            openings: Vec::new(),
            relief: Relief::default(),
            ceilings: Vec::new(),
        }
    }

    /// Carries out a statement, and says whether it was one about floors.
    pub(super) fn read(&mut self, line: &mut Line) -> Result<bool, Fault> {
        match line.verb.as_str() {
            "felt" => self.felt = line.colour()?,
            "green" => {
                let outline = outline::rounded(&line.points(3)?, true);
                self.green(line, outline)?;
            }
            "round" => {
                let (centre, ring) = ellipse(line, 48)?;
                let outline = ring.iter().map(|at| level(*at).with_y(centre.y)).collect();
                self.cut(&ring, |patch| {
                    let is_flush = |corner: &Vec3| (corner.y - centre.y).abs() < FLUSH;
                    (!patch.corners.iter().all(is_flush)).then_some(patch)
                });
                self.green(line, outline)?;
            }
            "lane" => self.lane(line)?,
            "sand" => self.paint(line, Surface::Sand, 0xf0_d9a0)?,
            "water" => self.paint(line, Surface::Water, 0x3f_b6e0)?,
            "slick" => self.paint(line, Surface::Slick, 0xd8_eef2)?,
            "paint" => self.paint(line, Surface::Green, 0xf6_e8c8)?,
            "hill" => self.hill(line)?,
            "open" => {
                let points = line.points(2)?;
                let pairs = points.windows(2);
                (self.openings).extend(pairs.map(|pair| [pair[0].flat.xz(), pair[1].flat.xz()]));
            }
            _ => return Ok(false),
        }
        self.check_size().map_err(|cause| line.fault(cause))?;
        Ok(true)
    }

    fn check_size(&self) -> Result<(), String> {
        let rings = self.edges.iter().map(|edge| edge.line.iter());
        let sides = rings.flat_map(|ring| ring.clone().zip(ring.cycle().skip(1)));
        if sides.map(|(from, to)| from.distance(*to)).sum::<f32>() > MOST_EDGE {
            return Err(format!("a hole has at most {MOST_EDGE} m of edges"));
        }
        match self.patches.len() + self.openings.len() * OPENING_PATCHES {
            ..=MOST_PATCHES => Ok(()),
            _ if self.openings.is_empty() => {
                Err(format!("the floor has over {MOST_PATCHES} pieces"))
            }
            _ => Err(format!(
                "the floor has over {MOST_PATCHES} pieces, with {OPENING_PATCHES} for each stretch of `open`"
            )),
        }
    }

    fn green(&mut self, line: &mut Line, mut edge: Vec<Vec3>) -> Result<(), Fault> {
        if outline::area(&edge) < 0.0 {
            edge.reverse();
        }
        let triangles = outline::triangles(&edge).filter(|_| !outline::crosses_itself(&edge));
        let triangles =
            triangles.ok_or_else(|| line.fault("its outline crosses itself, or has no inside"))?;
        self.add(line, triangles, edge)
    }

    fn add(
        &mut self,
        line: &mut Line,
        triangles: Vec<[Vec3; 3]>,
        edge: Vec<Vec3>,
    ) -> Result<(), Fault> {
        if edge.iter().any(|corner| corner.y < LOWEST) {
            return Err(line.fault("a floor cannot be lower than 0, where the lawn is"));
        }
        let (surface, colour) = (
            line.surface(Surface::Green)?,
            line.tint("colour", self.felt)?,
        );
        let (bare, bridge) = (line.flag("bare"), line.flag("bridge"));
        let patches = triangles
            .iter()
            .filter_map(|at| Patch::new(*at, surface, colour));
        self.patches.extend(patches);
        if bridge {
            self.ceilings.extend(triangles);
        }
        self.edges.push(Edge {
            line: edge,
            bare,
            bridge,
        });
        Ok(())
    }

    /// A strip along a line. Its height and bank ease from point to point, unless it is `straight`.
    fn lane(&mut self, line: &mut Line) -> Result<(), Fault> {
        let points = line.points(2)?;
        let (width, straight) = (
            line.amount("width", 1.0, 0.1..=10.0)?,
            line.flag("straight"),
        );
        let (mut middle, mut marks, mut gone) = (Vec::<(Vec3, f32)>::new(), Vec::new(), 0.0);
        for (index, arc) in outline::arcs(&points, false).iter().enumerate() {
            let changes = |before: usize| {
                let height = outline::raised(&points[..=before])[before].y;
                !straight && (height != arc[0].y || points[before].bank != points[index].bank)
            };
            let step = match index.checked_sub(1).is_some_and(changes) {
                true => FINE,
                false => HOLE_METRES,
            };
            let mut start = None;
            for corner in arc.iter().map(|corner| corner.with_y(0.0)) {
                let Some((last, _)) = middle.last().copied() else {
                    middle.push((corner, 0.0));
                    continue;
                };
                let length = last.distance(corner);
                let pieces = (length / step).ceil() * f32::from(length > 1e-3);
                let shares = (1..=pieces as u32).map(|piece| piece as f32 / pieces);
                middle
                    .extend(shares.map(|share| (last.lerp(corner, share), gone + length * share)));
                gone += length;
                start.get_or_insert(gone);
            }
            let mark = (start.unwrap_or(gone) + gone) / 2.0;
            marks.push((mark, Vec2::new(arc[0].y, points[index].bank)));
        }
        let centres = Vec::from_iter(middle.iter().map(|(at, _)| *at));
        let across = |(index, (centre, gone)): (usize, &(Vec3, f32))| {
            let next = marks
                .partition_point(|mark| mark.0 < *gone)
                .clamp(1, marks.len() - 1);
            let (from, to) = (marks[next - 1], marks[next]);
            let share = (gone - from.0) / (to.0 - from.0).max(1e-4);
            let shape = from
                .1
                .lerp(to.1, if straight { share } else { ease(share) });
            let right = mitre(&centres, index, false) * width / 2.0;
            // A bank raises one edge, and lowers neither.
            [
                (*centre - right).with_y(shape.x + (-shape.y).max(0.0)),
                (*centre + right).with_y(shape.x + shape.y.max(0.0)),
            ]
        };
        let rungs = Vec::from_iter(middle.iter().enumerate().map(across));
        let strips = match points.iter().any(|point| point.bank != 0.0) {
            true => (width / FINE / 1.5).ceil(),
            false => 1.0,
        };
        let mut triangles = Vec::new();
        for (pair, way) in rungs.windows(2).zip(centres.windows(2)) {
            if (0..2).any(|side| (pair[1][side] - pair[0][side]).dot(way[1] - way[0]) < 0.0) {
                return Err(line.fault("a bend is too tight for the lane's width"));
            }
            for strip in 0..strips as u32 {
                let at = |rung: usize, more: u32| {
                    pair[rung][0].lerp(pair[rung][1], (strip + more) as f32 / strips)
                };
                triangles.extend([
                    [at(0, 0), at(0, 1), at(1, 1)],
                    [at(0, 0), at(1, 1), at(1, 0)],
                ]);
            }
        }
        let back = rungs.iter().rev().map(|rung| rung[1]);
        let edge = rungs.iter().map(|rung| rung[0]).chain(back).collect();
        self.add(line, triangles, edge)
    }

    /// Passes what is within a ring through `change`.
    fn cut(&mut self, ring: &[Vec2], mut change: impl FnMut(Patch) -> Option<Patch>) {
        for patch in std::mem::take(&mut self.patches) {
            let within = patch.carve(ring, &mut self.patches);
            self.patches.extend(within.and_then(&mut change));
        }
    }

    fn paint(&mut self, line: &mut Line, surface: Surface, usual: u32) -> Result<(), Fault> {
        let (_, ring) = ellipse(line, 24)?;
        let (colour, mut found) = (line.tint("colour", Colour::hex(usual))?, false);
        self.cut(&ring, |patch| {
            found = true;
            Some(Patch {
                surface,
                colour,
                ..patch
            })
        });
        match found {
            true => Ok(()),
            false => Err(line.fault("it is on no floor that the lines above have made")),
        }
    }

    fn hill(&mut self, line: &mut Line) -> Result<(), Fault> {
        if self.relief.0.len() == MOST_HILLS {
            return Err(line.fault(format!("a hole has at most {MOST_HILLS} hills")));
        }
        let centre = line.point(HOLE_METRES, 0)?.flat.xz();
        let radius = line.number("the radius", 0.2..=4.0)?;
        self.relief.0.push(Hill {
            centre,
            radius,
            height: line.number("the height", -2.0..=2.0)?,
            top: line.amount("top", 0.0, 0.0..=radius - 0.1)?,
        });
        Ok(())
    }

    /// Lifts the floors onto the hills.
    pub(super) fn shape(&mut self) -> Result<(), String> {
        let mut raised = Vec::new();
        for hill in self.relief.0.clone() {
            // Along the grid's own lines, so that neighbours share their corners.
            let low = ((hill.centre - hill.radius) / FINE).floor() * FINE;
            let high = ((hill.centre + hill.radius) / FINE).ceil() * FINE;
            let square = [low, low.with_x(high.x), high, low.with_y(high.y)];
            self.cut(&square, |patch| {
                if raised.len() <= MOST_PATCHES {
                    raised.extend(patch.dice(FINE));
                }
                None
            });
        }
        for patch in raised {
            let lift = |corner: Vec3| corner + Vec3::Y * self.relief.at(corner);
            let lifted =
                |corners: [Vec3; 3]| Patch::new(corners.map(lift), patch.surface, patch.colour);
            self.patches.extend(patch.fan().filter_map(lifted));
        }
        let corners = self.patches.iter().flat_map(|patch| patch.corners.clone());
        if !self.relief.0.is_empty() && bounds(corners).mins.y < LOWEST {
            return Err("a hollow reaches down to the lawn; raise its green".to_owned());
        }
        self.check_size()
    }

    pub(super) fn facets(&self) -> Vec<Facet> {
        let facets = self.patches.iter().flat_map(|patch| {
            // The patch's own normal is truer than one worked out from a sliver of it.
            let (normal, fan) = (patch.normal, patch.fan());
            let facets = fan.filter_map(|corners| Facet::new(corners, patch.surface));
            facets.map(move |facet| Facet { normal, ..facet })
        });
        facets.collect()
    }
}

/// A centre, and then a width or `width,length`, perhaps turned, perhaps with few `sides`.
fn ellipse(line: &mut Line, sides: u8) -> Result<(Vec3, Vec<Vec2>), Fault> {
    let centre = line.point(HOLE_METRES, 0)?.above(0.0);
    let radii = line.size()?.xy() / 2.0;
    let turn = Vec2::from_angle(line.angle("turn")?);
    let sides = line.amount("sides", sides.into(), 3.0..=64.0)? as usize;
    let ring = circle(Vec2::ZERO, radii, sides).into_iter();
    Ok((
        centre,
        ring.map(|at| centre.xz() + turn.rotate(at)).collect(),
    ))
}
