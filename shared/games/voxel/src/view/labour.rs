//! A survivor's hands: digging that takes time, blows, meals, the bow and the rod.

use super::gestures::{self, Gestures, TIP};
use super::hands::Aim;
use super::{Others, Seen, sounds, voices};
use crate::builder::Builder;
use crate::command::{Command, Throw};
use crate::grid::{block_at, corner};
use crate::item::Item;
use crate::motion::pierce;
use crate::records::{Critter, Float};
use crate::stock::FULL;
use crate::tables::{Role, TUNING, dig_seconds};
use glam::{IVec3, Vec3};
use parlor_protocol::Buttons;
use parlor_scene::{Haptic, HapticEffect, HapticRole, Scene};
use parlor_space::Place;
use parlor_voxels::{Block, cast};
use std::collections::VecDeque;

/// Metres at which a creature can be struck by a button, and a block or a creature by a swing.
const ARM: f32 = 3.6;
const SWING_REACH: f32 = 1.0;
/// A swing digs for this many seconds, this many times as fast as a button does.
const SWING_WORK: (f64, f32) = (0.7, 1.3);
/// Seconds: between knocks and munches, after a block breaks or is placed, and until cracks heal.
const BEAT: f64 = 0.27;
const PAUSE: f64 = 0.22;
const HEALING: f64 = 1.5;
/// The least draw that shoots.
const LEAST_PULL: f32 = 0.15;
/// Metres a second of a rod's tip that give the longest cast.
const FULL_CAST: f32 = 7.0;

struct Dig {
    at: IVec3,
    block: Block,
    tool: Item,
    share: f32,
    /// It goes on until then, this many times as fast.
    work: (f64, f32),
}

/// One frame's part in all this.
pub(super) struct Shift<'a, 'b> {
    pub(super) sight: &'a Seen<'b>,
    pub(super) own: &'a Builder,
    pub(super) others: &'a Others,
    pub(super) critters: &'a [(u32, Critter)],
    pub(super) orders: &'a mut VecDeque<Command>,
    pub(super) scene: &'a mut Scene,
}

impl Shift<'_, '_> {
    /// The nearest creature along a ray.
    fn creature(&self, from: Place, way: Vec3, reach: f32) -> Option<&(u32, Critter)> {
        let gap = |(_, it): &(u32, Critter)| {
            pierce(
                from,
                way,
                it.place + Vec3::Y * -0.1,
                it.species.size(it.young) + 0.25,
            )
        };
        let met = self
            .critters
            .iter()
            .filter_map(|each| Some((gap(each).filter(|gap| *gap < reach)?, each)));
        Some(met.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
    }

    pub(super) fn aimed_creature(&self, aim: Aim) -> Option<&(u32, Critter)> {
        let wall = aim
            .hit
            .filter(|hit| hit.block.is_solid())
            .map_or(ARM, |hit| hit.distance.min(ARM));
        self.creature(aim.from, aim.way, wall)
    }

    fn throw(&self, from: Place, force: Vec3) -> Throw {
        Throw::new(from.minus(self.own.eyes()), force)
    }
}

#[derive(Default)]
pub(super) struct Labour {
    gestures: Gestures,
    held: Buttons,
    now: f64,
    dig: Option<Dig>,
    /// When a held button next does something, and when the next knock or munch is due.
    rests: [f64; 2],
    beat: f64,
    next_blow: f64,
    pub(super) swung: Option<f64>,
    /// How far a meal has come, from 0 to 1.
    pub(super) meal: f32,
    /// When the bow was begun to be drawn, and whether by the other hand.
    draw: Option<(f64, bool)>,
    /// The arrow on the string: its way, as long as the draw is full.
    pub(super) nocked: Option<Vec3>,
    was_biting: bool,
}

impl Labour {
    /// The block that is cracking, and how far it has.
    pub(super) fn digging(&self) -> Option<(IVec3, Block, f32)> {
        self.dig.as_ref().map(|dig| (dig.at, dig.block, dig.share))
    }

    fn is_beat(&mut self) -> bool {
        let is_due = self.now >= self.beat;
        self.beat = if is_due { self.now + BEAT } else { self.beat };
        is_due
    }

    fn strike(&mut self, number: u32, shift: &mut Shift<'_, '_>) {
        if self.now >= self.next_blow {
            (self.next_blow, self.swung) =
                (self.now + f64::from(TUNING.blow_seconds), Some(self.now));
            shift.orders.push_back(Command::Hit(number));
            shift.scene.sounds.push(voices::SWISH.here());
        }
    }

    fn chip(&mut self, at: IVec3, block: Block, work: (f64, f32), shift: &mut Shift<'_, '_>) {
        match &mut self.dig {
            Some(dig) if dig.at == at => dig.work = work,
            _ if self.now >= self.rests[0] => {
                self.rests[0] = self.now + PAUSE / 2.0;
                self.dig = Some(Dig {
                    at,
                    block,
                    tool: shift.own.held(),
                    share: 0.0,
                    work,
                });
                shift.orders.push_back(Command::Begin(at.into()));
            }
            _ => return,
        }
        if self.is_beat() {
            self.swung = Some(self.now);
            sounds::knock(at, block, shift.scene);
        }
    }

    fn go_on_digging(&mut self, since: f64, is_held: bool, shift: &mut Shift<'_, '_>) {
        let (level, now) = (shift.sight.level, self.now);
        (self.dig).take_if(|dig| {
            level.block(dig.at) != dig.block
                || dig.tool != shift.own.held()
                || (now > dig.work.0 + HEALING && !is_held)
        });
        if let Some(dig) = &mut self.dig
            && let Some(seconds) = dig_seconds(dig.block, dig.tool)
        {
            let worked = (if is_held { now } else { dig.work.0.min(now) } - since).max(0.0) as f32;
            dig.share += (worked * dig.work.1 + 1e-4) / seconds.max(1e-4);
            if dig.share >= 1.0 {
                shift.orders.push_back(Command::Dig(dig.at.into()));
                (self.dig, self.rests[0]) = (None, now + PAUSE);
            }
        }
    }

    /// A tool or a fist meets what is along it.
    fn swing(&mut self, shift: &mut Shift<'_, '_>) -> Option<()> {
        let (own, hand) = (shift.own, shift.sight.controls.tracking.by_role()[0]?);
        self.gestures.swing()?;
        let (along, reach) = match own.held().role() {
            Role::Tool { .. } => (TIP.normalize(), SWING_REACH),
            _ if own.held() == Item::NOTHING => (Vec3::NEG_Z, SWING_REACH * 0.4),
            _ => return None,
        };
        let (from, way) = (
            own.rig.locate(hand.position),
            own.rig.rotation() * hand.rotation * along,
        );
        if let Some(&(number, _)) = shift.creature(from, way, reach + 0.3) {
            self.strike(number, shift);
        } else {
            let start = block_at(from);
            let hit = cast(start, from.minus(corner(start)), way, reach, |at| {
                shift.sight.level.block(at)
            })?;
            self.beat = 0.0;
            self.chip(
                hit.position,
                hit.block,
                (self.now + SWING_WORK.0, SWING_WORK.1),
                shift,
            );
            shift.scene.haptics.push(Haptic::new(HapticEffect::Knock));
        }
        self.gestures.spend(self.now);
        Some(())
    }

    fn eat(&mut self, is_eating: bool, seconds: f32, shift: &mut Shift<'_, '_>) {
        self.meal = (self.meal + seconds / TUNING.eating_seconds)
            * f32::from(is_eating && shift.own.food < FULL);
        if self.meal > 0.0 && self.is_beat() {
            shift.scene.sounds.push(voices::MUNCH.here());
            shift.scene.haptics.push(Haptic::new(HapticEffect::Step));
        }
        if self.meal >= 1.0 {
            self.meal = 0.0;
            shift.orders.push_back(Command::Eat);
        }
    }

    fn shoot(&mut self, aim: Aim, [is_pressed, is_held]: [bool; 2], shift: &mut Shift<'_, '_>) {
        let (sight, span) = (shift.sight, gestures::span(shift.sight));
        if is_pressed && self.draw.is_none() {
            self.draw = Some((self.now, span.is_some_and(gestures::holds_string)));
            shift.orders.push_back(Command::Draw(true));
        }
        let Some((since, by_hand)) = self.draw else {
            return;
        };
        let before = self.nocked.unwrap_or_default();
        let force = match span {
            Some(span) if by_hand => {
                shift.own.rig.rotation() * span.normalize_or_zero() * gestures::pull(span)
            }
            None if by_hand => before,
            _ => aim.way * ((self.now - since) as f32 / TUNING.draw_seconds).min(1.0),
        };
        self.nocked = Some(force);
        if (force.length() * 7.9) as u8 != (before.length() * 7.9) as u8 {
            shift.scene.haptics.push(
                Haptic::new(HapticEffect::Step)
                    .on([HapticRole::LeadingHand, HapticRole::OtherHand][usize::from(by_hand)]),
            );
        }
        if !is_held {
            let flies = force.length() >= LEAST_PULL && !sight.controls.interrupted;
            shift.orders.push_back(if flies {
                Command::Loose(shift.throw(aim.from, force))
            } else {
                Command::Draw(false)
            });
            shift
                .scene
                .haptics
                .extend(flies.then_some(Haptic::new(HapticEffect::Shot)));
            (self.draw, self.nocked) = (None, None);
        }
    }

    /// A flick away from the body casts, and a tug upwards pulls in.
    fn fish(&mut self, aim: Aim, is_pressed: bool, shift: &mut Shift<'_, '_>) {
        let float = shift.sight.newest().get::<Float>(shift.sight.seat.0.into());
        let is_biting = float.as_ref().is_some_and(|float| float.biting);
        if !std::mem::replace(&mut self.was_biting, is_biting) && is_biting {
            shift.scene.haptics.push(Haptic::new(HapticEffect::Shot));
        }
        let flick = self
            .gestures
            .swing()
            .filter(|_| self.now >= self.rests[1])
            .map(|velocity| shift.own.rig.rotation() * velocity);
        let ahead = aim.way.with_y(0.0).normalize_or_zero();
        let cast = |power: f32| {
            Command::Cast(shift.throw(
                aim.from,
                (aim.way + Vec3::Y * 0.35).normalize_or_zero() * power,
            ))
        };
        let command = match (float, flick) {
            (Some(_), _)
                if is_pressed || flick.is_some_and(|flick| flick.y > flick.length() * 0.5) =>
            {
                Command::Reel
            }
            (None, _) if is_pressed => cast(0.75),
            (None, Some(flick))
                if flick.dot(ahead) - flick.y > flick.length() * 0.7 && aim.way.y < 0.6 =>
            {
                cast((flick.length() / FULL_CAST).min(1.0))
            }
            _ => return,
        };
        self.gestures.spend(self.now);
        (self.swung, self.rests[1]) = (Some(self.now), self.now + 1.0);
        shift.orders.push_back(command);
        shift.scene.sounds.push(voices::SWISH.here());
    }

    /// The second action on what is aimed at. Says whether there was any.
    fn use_on(&mut self, aim: Aim, is_pressed: bool, shift: &mut Shift<'_, '_>) -> bool {
        let held = shift.own.held();
        let wants =
            |(_, it): &&(u32, Critter)| it.species.nature().likes.contains(&held) || it.tame;
        let offer = shift
            .aimed_creature(aim)
            .filter(wants)
            .map(|(number, _)| Command::Offer(*number));
        let Some(command) =
            offer.or_else(|| aim.second_action(shift.sight.level, shift.own, shift.others))
        else {
            return false;
        };
        let repeats = matches!(command, Command::Place(_, block) if block.fluid().is_none());
        if is_pressed || (repeats && self.now >= self.rests[1]) {
            (self.swung, self.rests[1]) = (Some(self.now), self.now + PAUSE);
            shift.orders.push_back(command);
        }
        true
    }

    pub(super) fn work(&mut self, aim: Option<Aim>, shift: &mut Shift<'_, '_>) {
        let (sight, role) = (shift.sight, shift.own.held().role());
        let (since, before) = (
            std::mem::replace(&mut self.now, sight.now),
            std::mem::replace(&mut self.held, sight.controls.buttons),
        );
        let [first, second] = [Buttons::PRIMARY, Buttons::SECONDARY].map(|button| {
            [
                sight.buttons.has(button) && !before.has(button),
                self.held.has(button),
            ]
        });
        self.gestures.follow(sight);
        let aim = aim.filter(|_| !shift.own.dead && !shift.own.sleeping);
        if (aim.is_none() || role != Role::Bow) && self.draw.take().is_some() {
            self.nocked = None;
            shift.orders.push_back(Command::Draw(false));
        }
        let Some(aim) = aim else {
            return (self.dig, self.meal) = (None, 0.0);
        };
        let is_at_it = first[1]
            && before.has(Buttons::PRIMARY)
            && self
                .dig
                .as_ref()
                .is_some_and(|dig| aim.hit.is_some_and(|hit| hit.position == dig.at));
        self.go_on_digging(since, is_at_it, shift);
        self.swing(shift);
        match (shift.aimed_creature(aim), aim.hit) {
            _ if first == [false; 2] => {}
            (Some(&(number, _)), _) => self.strike(number, shift),
            (_, Some(hit)) => self.chip(hit.position, hit.block, (self.now, 1.0), shift),
            _ if first[0] => self.swung = Some(self.now),
            _ => {}
        }
        let is_used = second != [false; 2]
            && self.draw.is_none()
            && self.meal == 0.0
            && self.use_on(aim, second[0], shift);
        let is_eating = matches!(role, Role::Food(_))
            && ((second[1] && !is_used) || gestures::is_at_mouth(sight));
        self.eat(is_eating, (self.now - since).min(0.5) as f32, shift);
        match role {
            Role::Bow if !is_used => self.shoot(aim, second, shift),
            Role::Rod if !is_used => self.fish(aim, second[0], shift),
            _ => {}
        }
    }
}
