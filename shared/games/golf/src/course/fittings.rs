//! What is built on a hole's floor: walls, tunnels, loops, portals and ponds.

use super::hole::{Gate, LAWN};
use super::kit::face;
use super::outline::{self, ease};
use super::script::Draft;
use super::words::{Fault, HOLE_METRES, Line};
use super::{circle, rails};
use crate::surface::Surface;
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use parlor_play::{Portal, level};
use parlor_scene::shapes::block;
use parlor_scene::{Colour, Mesh};
use parlor_space::{Place, yaw_of};
use std::f32::consts::{PI, TAU};

/// Half a loop's track, and how far to each side of its middle it starts and ends.
const TRACK: f32 = 0.1;
const SIDESTEP: f32 = 0.14;
const PORTAL_HEIGHT: f32 = 0.62;
/// Metres behind a portal's plane to the back of its cabinet: room for the ball's front half.
const CABINET: f32 = 0.07;
const MOST_GATES: usize = 8;

impl Draft {
    pub(super) fn wall(&mut self, line: &mut Line) -> Result<(), Fault> {
        let mut points = line.points(2)?;
        for point in &mut points {
            let stood = self.stand(*point);
            point.height = Some(stood.y - self.greens.relief.at(stood));
        }
        let half = line.amount("thick", rails::THICKNESS, 0.01..=2.0)? / 2.0;
        let high = line.amount("high", rails::HEIGHT, 0.02..=3.0)?;
        let (colour, surface) = (
            line.tint("colour", self.livery.rail)?,
            line.surface(Surface::Rail)?,
        );
        let (mut mesh, path) = (Mesh::default(), outline::rounded(&points, false));
        rails::extrude(
            &mut mesh,
            &rails::refined(&self.greens, &path),
            false,
            |at| {
                let corners = [(-half, -0.03), (-half, high), (half, high), (half, -0.03)];
                corners.map(|(out, rise)| (out, at.y + rise, colour)).into()
            },
        );
        self.works.add(&mesh, Affine3A::IDENTITY, Some(surface));
        Ok(())
    }

    /// A round arch from one point to another.
    pub(super) fn tunnel(&mut self, line: &mut Line) -> Result<(), Fault> {
        const STAVES: u8 = 10;
        let from = self.spot(line)?;
        let way = self.spot(line)? - from;
        let inner = line.amount("width", 0.4, 0.12..=4.0)? / 2.0;
        let colour = line.tint("colour", self.livery.base)?;
        let stripe = line.tint("stripe", colour)?;
        let (right, hoops) = (
            level(way.xz().normalize_or_zero().perp()),
            (way.length() / 0.25).ceil(),
        );
        let spoke = |stave: u8| {
            let turn = Vec2::from_angle(PI * f32::from(stave) / f32::from(STAVES));
            right * turn.x + Vec3::Y * turn.y
        };
        let (mut mesh, outer) = (Mesh::default(), inner + 0.06);
        for [a, b] in (0..STAVES).map(|stave| [spoke(stave), spoke(stave + 1)]) {
            for hoop in 0..hoops as u32 {
                let [near, far] = [hoop, hoop + 1].map(|hoop| from + way * (hoop as f32 / hoops));
                let skin =
                    |out: f32| [near + a * out, near + b * out, far + b * out, far + a * out];
                face(
                    &mut mesh,
                    &skin(outer),
                    a,
                    [colour, stripe][hoop as usize % 2],
                );
                face(&mut mesh, &skin(inner), -a, colour * 0.5);
            }
            for (end, outward) in [(from, -way), (from + way, way)] {
                let lip = [a * inner, a * outer, b * outer, b * inner].map(|spoke| end + spoke);
                face(&mut mesh, &lip, outward, self.livery.rail);
            }
        }
        self.works
            .add(&mesh, Affine3A::IDENTITY, Some(Surface::Rail));
        Ok(())
    }

    /// An upright loop that is entered to the left of its point, and left to the right.
    pub(super) fn hoop(&mut self, line: &mut Line) -> Result<(), Fault> {
        const PIECES: u8 = 72;
        let at = self.spot(line)?;
        let placing = Affine3A::from_rotation_translation(line.turn()?, at);
        let radius = line.amount("radius", 0.3, 0.2..=1.0)?;
        let colour = line.tint("colour", Colour::hex(0xd6_3a3a))?;
        let (mut track, mut sides) = (Mesh::default(), Mesh::default());
        let rib = |piece: u8| {
            let share = f32::from(piece) / f32::from(PIECES);
            let inward = Quat::from_rotation_x(TAU * share) * Vec3::Y;
            let aside = Vec3::X * SIDESTEP * (2.0 * ease(share) - 1.0);
            (aside + (Vec3::Y - inward) * (radius + 0.0005), inward)
        };
        for piece in 0..PIECES {
            let ((near, up), (far, far_up)) = (rib(piece), rib(piece + 1));
            let strip = |[a, b]: [(f32, f32); 2]| {
                let [first, last] = [a, b].map(|(x, rise)| near + Vec3::X * x + up * rise);
                let [second, third] = [a, b].map(|(x, rise)| far + Vec3::X * x + far_up * rise);
                [first, second, third, last]
            };
            let paint = [colour, self.livery.rail][usize::from(piece / 3 % 2)];
            let rim = TRACK + 0.015;
            face(&mut track, &strip([(-TRACK, 0.0), (TRACK, 0.0)]), up, paint);
            face(
                &mut sides,
                &strip([(-rim, -0.015), (rim, -0.015)]),
                -up,
                paint,
            );
            for side in [-1.0, 1.0] {
                let ([inner, outer], out) = ([TRACK * side, rim * side], Vec3::X * side);
                face(
                    &mut sides,
                    &strip([(inner, 0.0), (inner, 0.06)]),
                    -out,
                    colour,
                );
                face(
                    &mut sides,
                    &strip([(inner, 0.06), (outer, 0.06)]),
                    up,
                    colour,
                );
                face(
                    &mut sides,
                    &strip([(outer, -0.015), (outer, 0.06)]),
                    out,
                    colour,
                );
            }
        }
        self.works.add(&track, placing, Some(Surface::Slick));
        self.works.add(&sides, placing, Some(Surface::Rail));
        Ok(())
    }

    /// Two portals, each by its foot and a point that it faces.
    pub(super) fn portals(&mut self, line: &mut Line) -> Result<(), Fault> {
        if self.gates.len() == MOST_GATES {
            return Err(line.fault(format!(
                "a hole has at most {} pairs of portals",
                MOST_GATES / 2
            )));
        }
        let half_size = Vec2::new(line.amount("width", 0.6, 0.15..=2.0)?, PORTAL_HEIGHT) / 2.0;
        let colour = line.tint("colour", Colour::hex(0x4f_d8ff))?;
        let mut end = || {
            let foot = self.spot(line)?;
            let way = line.point(HOLE_METRES, 0)?.above(foot.y) - foot;
            let rotation = Quat::from_rotation_y(yaw_of(-way));
            let corners = [(-1.0, 0.04), (1.0, 0.04), (0.0, -0.04)];
            let under = |(x, z)| foot + rotation * Vec3::new(x * (half_size.x - 0.01), 0.0, z);
            if !corners
                .into_iter()
                .all(|corner| self.is_level_with(under(corner)))
            {
                return Err(line.fault("a portal must stand on level floor, with 5 cm behind it"));
            }
            Ok(Portal {
                place: Place::at(foot + Vec3::Y * half_size.y),
                rotation,
                half_size,
            })
        };
        let ends = [end()?, end()?];
        for (portal, exit) in [(ends[0], ends[1]), (ends[1], ends[0])] {
            self.cabinet(&portal, colour);
            self.gates.push(Gate {
                portal,
                passage: portal.passage_to(&exit),
                colour,
            });
        }
        Ok(())
    }

    fn cabinet(&mut self, portal: &Portal, colour: Colour) {
        const FRAME: f32 = 0.03;
        let placing =
            Affine3A::from_rotation_translation(portal.rotation, portal.place.minus(Place::ORIGIN));
        let (half, deep) = (portal.half_size, CABINET / 2.0 + 0.015);
        let boards = [
            (
                [-half.x - FRAME, 0.0, 0.02 - deep],
                [FRAME, half.y, deep],
                1.2,
            ),
            (
                [half.x + FRAME, 0.0, 0.02 - deep],
                [FRAME, half.y, deep],
                1.2,
            ),
            (
                [0.0, half.y + FRAME, 0.02 - deep],
                [half.x + FRAME * 3.0, FRAME, deep],
                1.2,
            ),
            (
                [0.0, 0.0, -CABINET - 0.02],
                [half.x + FRAME, half.y, 0.01],
                0.0,
            ),
        ];
        for (centre, half, glow) in boards {
            let board = block(half.into(), 0.0).painted(colour).glowing(glow);
            let placing = placing * Affine3A::from_translation(centre.into());
            self.works.add(&board, placing, Some(Surface::Rail));
        }
    }

    /// Water on the lawn, with a stone kerb.
    pub(super) fn pond(&mut self, line: &mut Line) -> Result<(), Fault> {
        let centre = line.point(HOLE_METRES, 0)?.above(LAWN + 0.04);
        let radii = line.size()?.xy() / 2.0;
        let ring = |share: f32| {
            let corners = circle(centre.xz(), radii * share, 28).into_iter();
            Vec::from_iter(corners.map(|corner| level(corner).with_y(centre.y)))
        };
        let (mut water, mut kerb) = (Mesh::default(), Mesh::default());
        let shares = [0.0, 0.3, 0.55, 0.8, 1.0];
        for (inner, outer) in shares.windows(2).map(|pair| (ring(pair[0]), ring(pair[1]))) {
            for (side, next) in (0..28).map(|side| (side, (side + 1) % 28)) {
                let corners = [outer[side], outer[next], inner[next], inner[side]];
                face(&mut water, &corners, Vec3::Y, Colour::WHITE);
            }
        }
        for vertex in &mut water.vertices {
            let shore = ((vertex.position - centre).xz() / radii).length_squared();
            vertex.tint = Colour::hex(0x1f_8fc8).mix(Colour::hex(0x6f_dbe0), shore).0;
        }
        rails::extrude(&mut kerb, &ring(1.0), true, |at| {
            let corners = [(0.0, -0.02), (0.03, 0.04), (0.14, 0.04), (0.2, -0.2)];
            corners
                .map(|(out, rise)| (out, at.y + rise, Colour::hex(0xd9_cfbc)))
                .into()
        });
        ring(1.0)
            .into_iter()
            .for_each(|shore| self.bounds.take_point(shore));
        self.works
            .add(&water, Affine3A::IDENTITY, Some(Surface::Water));
        self.works
            .add(&kerb, Affine3A::IDENTITY, Some(Surface::Rough));
        Ok(())
    }
}
