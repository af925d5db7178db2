//! In a headset: where the menu and the wrist panel stand, and what rays and fingertips do to them.
//!
//! All of it is in the tracking space, so that no move or turn in the game takes a panel away.

use super::stick::Stick;
use crate::devices::Action;
use crate::headset::{Controller, Headset, Source, facing};
use crate::hud::{Area, Canvas, GOLD, PAPER, Printer, WRIST_BUTTON};
use crate::kit::Pocket;
use glam::{Affine3A, EulerRot, Mat3, Quat, Vec2, Vec3};
use parlor_space::{Hand, Pose, wrap_angle, yaw_of};
use std::borrow::Cow;

/// The menu's points. With `MENU_METRES` it is half a metre wide, and its text 1.7° tall.
pub(super) const MENU_AREA: Area = Area {
    corner: Vec2::new(-320.0, -300.0),
    size: Vec2::new(640.0, 600.0),
};
const MENU_METRES: f32 = 0.0008;
/// From the eyes to the menu's middle: within a bent arm's reach, and leaning back a little.
const MENU_OFFSET: Vec3 = Vec3::new(0.0, -0.16, -0.54);
const MENU_LEAN: f32 = -0.2;
/// Metres and radians by which the head may leave the menu before the menu follows.
const STRAY: [f32; 2] = [0.45, 1.3];
/// The same between two frames. No head is so quick, so it was the origin that moved.
const JUMP: [f32; 2] = [0.2, 0.6];
const WRIST_METRES: f32 = 0.00048;
/// From the hand, as the head sees it, to the foot of the wrist panel.
const WRIST_OFFSET: Vec3 = Vec3::new(0.0, 0.06, 0.02);
/// Where the panel hangs for a player who has no second hand to wear it on.
const BELT_OFFSET: Vec3 = Vec3::new(-0.26, -0.48, -0.36);
const BELT_METRES: f32 = 0.00075;
/// Radians from the line of sight within which the panel's button works. So a shot that is aimed
/// past the other hand opens nothing.
const HEEDED: f32 = 0.6;
/// Metres before a panel: a fingertip points from within the first, and must come back beyond the
/// second before it can press again.
const POKE: [f32; 2] = [0.07, 0.012];
/// Metres that a hand may be through a panel, and still point at it.
const OVERREACH: f32 = 0.25;
/// A pinch that flickers, or that a poke follows, is one click within these seconds.
const DEBOUNCE_SECONDS: f64 = 0.18;
/// Points that a cursor must move to take the focus back from a stick: more than a hand trembles.
const DRIFT: f32 = 40.0;

/// A panel. Its points run right and down from its pose, whose +z is towards the reader.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plane {
    pose: Pose,
    metres: f32,
}

impl Plane {
    pub(super) fn placement(self) -> Affine3A {
        let scale = Vec3::new(self.metres, -self.metres, 1.0);
        Affine3A::from_scale_rotation_translation(scale, self.pose.rotation, self.pose.position)
    }

    pub(super) fn locate(self, point: Vec2) -> Vec3 {
        self.placement().transform_point3(point.extend(0.0))
    }

    /// Points across and down, and metres in front.
    fn local(self, place: Vec3) -> Vec3 {
        let local = self.pose.rotation.inverse() * (place - self.pose.position);
        local / Vec3::new(self.metres, -self.metres, 1.0)
    }

    fn pierced(self, aim: Pose) -> Option<Vec2> {
        let from = self.local(aim.position);
        let way = self.local(aim.position + aim.forward()) - from;
        (way.z < -0.05 && from.z > -OVERREACH).then(|| (from - way * from.z / way.z).truncate())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Gesture {
    Toggle,
    Pocket(Pocket),
    Hover(Vec2),
    Click(Vec2),
    Navigate(Action),
}

#[derive(Clone, Copy, Debug, Default)]
struct Pointer {
    cursor: Option<Vec2>,
    /// Its ends, if it is to be seen.
    ray: Option<[Vec3; 2]>,
    pinching: bool,
    menu_held: bool,
    confirm_held: bool,
    stick: Stick,
    /// Where its cursor was when a stick last moved the focus, until it leaves there.
    parked: Option<Vec2>,
    /// Whether its fingertip is before the panel, and so can press.
    armed: bool,
    /// Whether its buttons are kept from the game.
    muted: bool,
}

#[derive(Debug, Default)]
pub(super) struct Reach {
    head: Pose,
    /// That of the first view.
    pub(super) eye: Pose,
    /// While it is open: the menu, and where the head stood and faced when it was put there.
    menu: Option<(Plane, Vec3, f32)>,
    pub(super) wrist: Plane,
    /// The boxes of a hotbar on the wrist panel, the highest first.
    pub(super) pockets: Vec<(Pocket, Area)>,
    belt_yaw: Option<f32>,
    pointers: [Pointer; 2],
    /// Whether it was a stick that last moved the focus.
    steered: bool,
    /// The hand that clicked last, and when.
    pub(super) last_click: Option<(Hand, f64)>,
}

fn is_apart(head: Pose, place: Vec3, yaw: f32, [metres, radians]: [f32; 2]) -> bool {
    head.position.distance(place) > metres || wrap_angle(facing(head) - yaw).abs() > radians
}

/// Upright, with its +z towards `eyes`.
fn turned_to(eyes: Vec3, position: Vec3) -> Pose {
    let way = (position - eyes).normalize_or(Vec3::NEG_Z);
    let pitch = libm::asinf(way.y.clamp(-1.0, 1.0));
    Pose::new(
        position,
        Quat::from_euler(EulerRot::YXZ, yaw_of(way), pitch, 0.0),
    )
}

impl Reach {
    pub(super) fn menu(&self) -> Option<Plane> {
        self.menu.map(|(plane, ..)| plane)
    }

    /// Moves the panels for this frame. The wrist is that of the hand that does not lead.
    pub(super) fn place(&mut self, headset: &Headset, open: bool, leading: Hand, text_size: f32) {
        let head = headset.head.checked().unwrap_or(self.head);
        let before = std::mem::replace(&mut self.head, head);
        let eye = headset.eyes.first().and_then(|eye| eye.pose.checked());
        self.eye = eye.unwrap_or(self.eye);
        let jumped = is_apart(head, before.position, facing(before), JUMP);
        self.menu
            .take_if(|(_, stood, yaw)| !open || jumped || is_apart(head, *stood, *yaw, STRAY));
        if open && self.menu.is_none() {
            let level = Pose::new(head.position, Quat::from_rotation_y(facing(head)));
            let pose = level * Pose::new(MENU_OFFSET, Quat::from_rotation_x(MENU_LEAN));
            let metres = MENU_METRES;
            self.menu = Some((Plane { pose, metres }, head.position, facing(head)));
        }

        self.belt_yaw
            .take_if(|yaw| jumped || is_apart(head, head.position, *yaw, STRAY));
        let belt = Quat::from_rotation_y(*self.belt_yaw.get_or_insert(facing(head)));
        let palms = headset.hands.map(|hand| {
            let hand = hand.filter(|hand| hand.source != Source::Gaze)?;
            let palm = hand.grip.or(hand.aim.map(|aim| aim.position));
            palm.filter(|palm| palm.is_finite())
        });
        let worn =
            palms[1 - leading as usize].filter(|_| headset.hands[leading as usize].is_some());
        let (foot, metres) = match worn {
            Some(palm) => {
                let seen = turned_to(head.position, palm).rotation;
                (palm + seen * WRIST_OFFSET, WRIST_METRES)
            }
            None => (head.position + belt * BELT_OFFSET, BELT_METRES),
        };
        self.wrist = Plane {
            pose: turned_to(head.position, foot),
            metres: metres * text_size,
        };
    }

    /// Whether something points at the wrist panel's button.
    pub(super) fn is_pointing(&self) -> bool {
        let mut cursors = self.pointers.iter().filter_map(|pointer| pointer.cursor);
        cursors.any(|cursor| WRIST_BUTTON.holds(cursor))
    }

    /// `panel` is what the open menu covers of its plane.
    pub(super) fn read(&mut self, headset: &Headset, panel: Area, now: f64) -> Vec<Gesture> {
        let open = self.menu.is_some();
        let towards_wrist = self.wrist.pose.position - self.head.position;
        let heeded = open || self.head.forward().angle_between(towards_wrist) < HEEDED;
        let (plane, area) = match self.menu() {
            Some(plane) => (plane, panel),
            None => {
                let highest = self.pockets.first().map_or(WRIST_BUTTON, |(_, area)| *area);
                let corner = highest.corner;
                (self.wrist, Area::new(corner, WRIST_BUTTON.end() - corner))
            }
        };
        let mut gestures = Vec::new();
        // The hand that clicked last has the last word on the focus.
        let mut sides = [Hand::Left, Hand::Right];
        sides.sort_by_key(|side| self.last_click.is_some_and(|(last, _)| last == *side));
        for side in sides {
            let hand = headset.hands[side as usize].unwrap_or_default();
            let pointer = &mut self.pointers[side as usize];
            let pressed = pointer.follow(&hand, plane, heeded.then_some(area), open);
            let rested = (self.last_click).is_none_or(|(_, last)| now - last > DEBOUNCE_SECONDS);
            let clicked = pointer.cursor.filter(|_| pressed && rested);
            let toggled = hand.menu && !std::mem::replace(&mut pointer.menu_held, true);
            pointer.menu_held = hand.menu;
            let held = hand.trigger || hand.squeeze || hand.confirm;
            pointer.muted = open || clicked.is_some() || (pointer.muted && held);
            // A trigger that points at nothing chooses what the stick has led to.
            let confirmed = !std::mem::replace(&mut pointer.confirm_held, hand.confirm);
            let confirmed = (confirmed && hand.confirm) || (pressed && rested && self.steered);
            let way = pointer.stick.read(hand.stick, open, now);
            let hovered = pointer.hovered();
            let gesture = match (clicked, open) {
                _ if toggled => Some(Gesture::Toggle),
                (Some(point), true) => Some(Gesture::Click(point)),
                (Some(point), false) => {
                    let pocket = self.pockets.iter().find(|(_, area)| area.holds(point));
                    Some(pocket.map_or(Gesture::Toggle, |(pocket, _)| Gesture::Pocket(*pocket)))
                }
                (None, true) if confirmed => Some(Gesture::Navigate(Action::Confirm)),
                (None, true) => way.map(Gesture::Navigate).or(hovered.map(Gesture::Hover)),
                (None, false) => None,
            };
            if toggled || clicked.is_some() || (open && confirmed) {
                self.last_click = Some((side, now));
            }
            if let Some(gesture) = gesture {
                self.steered = matches!(gesture, Gesture::Navigate(_));
                for pointer in self.pointers.iter_mut().filter(|_| self.steered) {
                    pointer.parked = pointer.cursor;
                }
                // Two rays that rest on two items would pass the focus to and fro, with a tick each time.
                gestures.retain(|earlier| !matches!(earlier, Gesture::Hover(_)));
                gestures.push(gesture);
            }
        }
        gestures
    }

    /// The headset as the game should know it: the hands still move, but press nothing of the menus'.
    pub(super) fn muted<'a>(&self, headset: &'a Headset) -> Cow<'a, Headset> {
        let mut muted = Cow::Borrowed(headset);
        for side in (0..2).filter(|side| self.pointers[*side].muted) {
            if let Some(hand) = &mut muted.to_mut().hands[side] {
                (hand.trigger, hand.squeeze, hand.confirm) = (false, false, false);
                hand.stick = Vec2::ZERO;
            }
        }
        muted
    }

    /// Adds the cursors to the panel that they are on.
    pub(super) fn paint_cursors(&self, canvas: &mut Canvas) {
        for pointer in &self.pointers {
            if let Some(cursor) = pointer.cursor {
                let radius = if pointer.pinching { 5.0 } else { 8.0 };
                canvas.disc(cursor, radius + 2.5, egui::Color32::BLACK);
                canvas.disc(cursor, radius, PAPER);
                canvas.disc(cursor, radius * 0.5, GOLD);
            }
        }
    }

    /// Each ray as a ribbon that faces the head, drawn in millimetres.
    pub(super) fn paint_rays(&self, printer: &Printer) -> Vec<(Canvas, Affine3A)> {
        let ribbon = |[from, to]: [Vec3; 2]| {
            let along = (to - from).try_normalize()?;
            let across = along.cross(self.head.position - to).try_normalize()?;
            let axes = Mat3::from_cols(along, across, along.cross(across)) * 0.001;
            let mut canvas = printer.canvas();
            let ends = [Vec2::ZERO, Vec2::X * from.distance(to) * 1000.0];
            canvas.line(ends, 5.0, GOLD.gamma_multiply(0.3));
            canvas.line(ends, 1.8, PAPER);
            Some((canvas, Affine3A::from_mat3_translation(axes, from)))
        };
        let rays = self.pointers.iter().filter_map(|pointer| pointer.ray);
        rays.filter_map(ribbon).collect()
    }
}

impl Pointer {
    /// Its cursor, unless that has stayed where it was when a stick took the focus.
    fn hovered(&mut self) -> Option<Vec2> {
        let cursor = self.cursor;
        (self.parked).take_if(|parked| cursor.is_none_or(|at| at.distance(*parked) > DRIFT));
        cursor.filter(|_| self.parked.is_none())
    }

    /// Moves the cursor over `area`, and says whether a pinch or a poke has just begun.
    fn follow(&mut self, hand: &Controller, plane: Plane, area: Option<Area>, open: bool) -> bool {
        let within = |point: &Vec2| area.is_some_and(|area| area.holds(*point));
        let aim = hand.aim.and_then(Pose::checked);
        let tip = hand.fingertip.map(|tip| plane.local(tip));
        let tip = tip.filter(|tip| within(&tip.truncate()));
        let near = tip.filter(|tip| tip.z.abs() < POKE[0]);
        let pierced = aim.and_then(|aim| plane.pierced(aim)).filter(within);
        self.cursor = near.map(Vec3::truncate).or(pierced);
        let shown = hand.source != Source::Gaze && near.is_none() && (open || pierced.is_some());
        self.ray = aim.filter(|_| shown).map(|aim| {
            let loose = aim.position + aim.forward() * 0.3;
            [
                aim.position,
                pierced.map_or(loose, |point| plane.locate(point)),
            ]
        });

        let poked = self.armed && near.is_some_and(|tip| tip.z <= 0.0);
        self.armed = tip.is_some_and(|tip| tip.z > if self.armed { 0.0 } else { POKE[1] });
        // A pinch counts once it has a direction, which a gaze may lack in its first frame.
        let pinched = hand.trigger && aim.is_some() && !self.pinching;
        self.pinching = hand.trigger && (self.pinching || pinched);
        poked || pinched
    }
}
