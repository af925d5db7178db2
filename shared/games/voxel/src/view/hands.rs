//! What the player aims at, and the digging, placing and opening of portals that the buttons ask for.

use super::{Others, Seen, sounds};
use crate::builder::Builder;
use crate::command::{Command, REACH};
use crate::gates::{self, End};
use crate::grid::{WAYS, block_at, corner};
use crate::item::Item;
use crate::level::Level;
use crate::life::is_workable;
use crate::motion::touches;
use crate::placing;
use crate::tables::{Role, ToolKind};
use glam::{IVec3, Vec3};
use parlor_play::Viewpoint;
use parlor_protocol::Buttons;
use parlor_scene::{Haptic, HapticEffect, Scene};
use parlor_space::Place;
use parlor_voxels::{Block, Hit, cast};
use std::collections::VecDeque;

/// Seconds between the edits of a button that is held.
const REPEAT_SECONDS: f64 = 0.25;
/// Seconds that a block cracks for: at least, and for each step of its hardness up to `HARDEST`.
const DIG_SECONDS: [f32; 2] = [0.05, 0.05];
const HARDEST: f32 = 4.0;
const SWING_SECONDS: f64 = 0.22;
/// Metres from a tracked hand to the middle of what it holds.
pub(super) const GRASP: f32 = 0.09;

/// A ray from the eyes or a hand, and what it meets.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub(super) from: Place,
    pub(super) way: Vec3,
    pub(super) hit: Option<Hit>,
    pub(super) by_hand: bool,
}

impl Aim {
    /// A free camera aims at nothing, and nor does a headset with no hands.
    pub(super) fn of(sight: &Seen<'_>, own: &Builder, eye: Place) -> Option<Self> {
        let (pose, by_hand) = (
            sight.controls.aim,
            sight.viewer.viewpoint == Viewpoint::Headset,
        );
        let is_lost = by_hand && pose.position == Vec3::ZERO;
        if own.anchor.is_some() || own.waiting || is_lost {
            return None;
        }
        let from = if by_hand {
            own.rig.locate(pose.position)
        } else {
            eye
        };
        let (way, start) = (own.rig.rotation() * pose.forward(), block_at(from));
        let reach = match own.held() {
            Item::PortalTool => gates::RANGE,
            _ => REACH,
        };
        let offset = from.minus(corner(start));
        let hit = cast(start, offset, way, reach, |at| sight.level.block(at));
        Some(Self {
            from,
            way,
            hit,
            by_hand,
        })
    }

    /// Where a block would go, and how it would lie. A hand that points at nothing sets it down
    /// where it is held, beside any other.
    pub(super) fn placing(&self, level: &Level, block: Block) -> Option<(IVec3, Block)> {
        let (at, normal, point) = match self.hit {
            Some(hit) => {
                let beyond = hit.normal * i32::from(!hit.block.is_replaceable());
                let point = self.from + self.way * hit.distance;
                (hit.position + beyond, hit.normal, point)
            }
            None => {
                let point = self.from + self.way * GRASP;
                let at = block_at(point);
                let is_backed = |way: &IVec3| self.by_hand && level.block(at - *way).is_solid();
                (at, WAYS.into_iter().find(is_backed)?, point)
            }
        };
        let block = block.placed(normal, point.minus(corner(at)).y, self.way);
        (placing::objection(level, at, block).is_none() && level.block(at) != block)
            .then_some((at, block))
    }

    /// What the second action comes to, with anything but the portal tool.
    pub(super) fn second_action(
        &self,
        level: &Level,
        own: &Builder,
        others: &Others,
    ) -> Option<Command> {
        let apply = |at: IVec3| Some(Command::Apply(at.into()));
        match (own.held().role(), self.hit) {
            (_, Some(hit)) if is_workable(hit.block, own.mortal) && !own.sneaking => {
                Some(Command::Use(hit.position.into()))
            }
            (Role::Armour { .. }, _) => Some(Command::Send(own.slot)),
            (Role::Striker, Some(hit))
                if hit.block == Block::POWDER_KEG || !hit.block.is_solid() =>
            {
                apply(hit.position)
            }
            (Role::Striker, Some(hit)) => apply(hit.position + hit.normal),
            (Role::Fertiliser, Some(hit)) => apply(hit.position),
            (
                Role::Tool {
                    kind: ToolKind::Hoe,
                    ..
                },
                Some(hit),
            ) => apply(hit.position - IVec3::Y * i32::from(!hit.block.is_solid())),
            (Role::Bucket, _) => {
                let is_source = |at| [Block::WATER, Block::LAVA].contains(&level.block(at));
                let (start, as_solid) = (block_at(self.from), |at| {
                    if is_source(at) {
                        Block::STONE
                    } else {
                        level.block(at)
                    }
                });
                apply(
                    cast(
                        start,
                        self.from.minus(corner(start)),
                        self.way,
                        REACH,
                        as_solid,
                    )?
                    .position,
                )
            }
            _ => {
                let (at, block) = self.placing(level, own.held().places()?)?;
                let mut bodies = others.iter().map(|(_, body, _)| body).chain([own]);
                (!bodies.any(|body| touches(body.feet(), at, block)))
                    .then_some(Command::Place(at.into(), block))
            }
        }
    }

    pub(super) fn portal(&self, level: &Level) -> Option<End> {
        let hit = self.hit?;
        // Grass does not stand in a portal's way.
        match hit.block.is_solid() {
            true => End::around(level, hit.position, hit.normal, self.way),
            false => End::around(level, hit.position - IVec3::Y, IVec3::Y, self.way),
        }
    }
}

/// How far an arm is through the swing that began then: from 0 to 1 and back.
pub(super) fn swing(swung: Option<f64>, now: f64) -> f32 {
    let share = swung.map_or(1.0, |since| (now - since) / SWING_SECONDS);
    libm::sinf(share.min(1.0).sqrt() as f32 * std::f32::consts::PI).max(0.0)
}

struct Dig {
    at: IVec3,
    block: Block,
    /// When it began, and when the block breaks.
    times: [f64; 2],
}

#[derive(Default)]
pub(super) struct Hands {
    /// What was held at the last frame.
    held: Buttons,
    /// For the first and the second action: when it repeats, and whether a press waits its turn.
    due: [(f64, bool); 2],
    dig: Option<Dig>,
    pub(super) swung: Option<f64>,
    /// Whether a tracked hand is in a block.
    touching: bool,
}

impl Hands {
    /// The block that is cracking, and how far it has, from 0 to 1.
    pub(super) fn digging(&self, now: f64) -> Option<(IVec3, Block, f32)> {
        let Dig { at, block, times } = self.dig.as_ref()?;
        Some((
            *at,
            *block,
            ((now - times[0]) / (times[1] - times[0])) as f32,
        ))
    }

    pub(super) fn work(
        &mut self,
        sight: &Seen<'_>,
        own: &Builder,
        (aim, others): (Option<Aim>, &Others),
        orders: &mut VecDeque<Command>,
        scene: &mut Scene,
    ) {
        let (now, level) = (sight.now, sight.level);
        let before = std::mem::replace(&mut self.held, sight.controls.buttons);
        for (due, button) in (self.due.iter_mut()).zip([Buttons::PRIMARY, Buttons::SECONDARY]) {
            let pressed = sight.buttons.has(button) && !before.has(button);
            let repeats = self.held.has(button) && now >= due.0 && own.held() != Item::PortalTool;
            due.1 = aim.is_some() && (due.1 || pressed || (repeats && self.dig.is_none()));
        }
        (self.dig).take_if(|dig| aim.is_none() || level.block(dig.at) != dig.block);
        // A second click ends the first block's cracking. Its own block is known in the next frame.
        if let Some(dig) = self.dig.take_if(|dig| now >= dig.times[1] || self.due[0].1) {
            return orders.push_back(Command::Dig(dig.at.into()));
        }
        let Some(aim) = aim else {
            return;
        };
        let touching = aim.by_hand && aim.hit.is_some_and(|hit| hit.distance < GRASP);
        if !std::mem::replace(&mut self.touching, touching) && touching {
            scene.haptics.push(Haptic::new(HapticEffect::Click));
        }
        let Some(action) = self.due.iter().position(|(_, waits)| *waits) else {
            return;
        };
        self.due[action].1 = false;
        let acted = match (own.held(), action) {
            (Item::PortalTool, _) => {
                let end = aim.portal(level);
                orders.extend(end.map(|end| Command::Open(action == 1, end)));
                sounds::tool(end.is_some(), scene);
                true
            }
            (_, 0) => aim.hit.map(|hit| self.begin(hit, now, scene)).is_some(),
            _ => {
                // Only placing repeats.
                let is_pressed = !before.has(Buttons::SECONDARY);
                let command = aim
                    .second_action(level, own, others)
                    .filter(|it| is_pressed || it.is_edit());
                orders.extend(command);
                command.is_some()
            }
        };
        if acted {
            let cracking = self.dig.as_ref().map_or(0.0, |dig| dig.times[1] - now);
            self.due[action].0 = now + REPEAT_SECONDS.max(cracking + REPEAT_SECONDS / 2.0);
            self.swung = Some(now);
        }
    }

    /// A click is enough: the block goes on cracking when the button is let go.
    fn begin(&mut self, hit: Hit, now: f64, scene: &mut Scene) {
        let hardness = hit.block.kind().hardness.abs().min(HARDEST);
        let seconds = DIG_SECONDS[0] + DIG_SECONDS[1] * hardness;
        self.dig = Some(Dig {
            at: hit.position,
            block: hit.block,
            times: [now, now + f64::from(seconds)],
        });
        sounds::knock(hit.position, hit.block, scene);
    }
}
