//! Turns what the player does into commands: a swing in a headset, and a wound-up stroke elsewhere.

use super::Frame;
use super::balls::{Balls, Key};
use super::swing::{Putter, Swing};
use crate::ball::STEP_SECONDS;
use crate::course::Hole;
use crate::golfer::{Command, Golfer, Stance, Stroke};
use crate::round::Mode;
use glam::{Vec2, Vec3, Vec3Swizzles};
use parlor_play::{Controls, Rig, Viewpoint, Walk, level};
use parlor_protocol::Buttons;
use parlor_scene::Scene;
use parlor_space::{Pose, heading, yaw_of};

/// Seconds in which the power rises by itself to the full. It then falls again.
const WINDING_SECONDS: f32 = 2.4;
/// A stroke with less of the full power is called off, so a plain click is none.
const LEAST_POWER: f32 = 0.07;
/// How far a pull must go to take the power over.
const TAKEOVER: f32 = 0.03;
/// Seconds for which the second action is held to put the hole on a table, or take it off.
const LONG_PRESS: f32 = 0.9;
/// Seconds between two requests to be taken to the ball.
const PATIENCE: f64 = 0.5;

/// Metres a second for a share of full power. Short putts have most of the range.
pub(crate) fn pace(power: f32) -> f32 {
    0.25 + 2.75 * power + 4.0 * power * power * power
}

/// What a screen shows. The second action goes from one to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Outlook {
    /// The player's ball on their turn, and otherwise that of whoever is up.
    #[default]
    Play,
    /// Their practice ball, while they wait.
    Practice,
    /// The whole hole, on their turn.
    Map,
    Card,
    /// The island, through their own eyes.
    Walk,
}

#[derive(Clone, Copy)]
struct Winding {
    seconds: f32,
    /// The power at which a pull took over.
    taken: Option<f32>,
    power: f32,
}

#[derive(Default)]
pub(super) struct Player {
    pub(super) outlook: Outlook,
    /// Whether a wearer has the hole on a table.
    pub(super) at_table: bool,
    /// The ball that they would hit.
    pub(super) in_hand: Option<Key>,
    /// The line of a stroke that is being aimed, in the hole's axes.
    pub(super) aim: Option<Vec3>,
    /// A wearer's putter in their rig, and whether it is armed.
    pub(super) putter: Option<(Putter, bool)>,
    winding: Option<Winding>,
    swing: Swing,
    /// Whether the first action has been let go since there has been this ball to hit.
    primed: bool,
    /// Seconds for which the second action has been held.
    second: Option<f32>,
    viewpoint: Option<Viewpoint>,
    was_up: bool,
    /// The last frame's rig, by its yaw and its jumps.
    rig: (f32, u8),
    asked: Option<f64>,
}

impl Player {
    pub(super) fn power(&self) -> Option<f32> {
        self.winding.map(|winding| winding.power)
    }

    pub(super) fn act(
        &mut self,
        frame: &Frame<'_>,
        balls: &Balls,
        scene: &mut Scene,
    ) -> Option<Command> {
        let (sight, aimed) = (frame.sight, self.aim.take());
        self.putter = None;
        let Some(own) = frame.own() else {
            *self = Self::default();
            return None;
        };
        let tapped = self.read_second(frame);
        self.choose_outlook(frame, own, tapped);
        let is_free = own.up || frame.level.state.mode() == Mode::Practice;
        let plays = frame.in_headset() || self.outlook == Outlook::Practice || is_free;
        let key = (sight.seat, own.up);
        let is_settled = |key: Key| balls.get(key).is_some_and(|ball| ball.is_settled());
        // Nobody goes on before they have seen their counted ball stop.
        let is_ready =
            plays && is_settled(key) && is_settled((sight.seat, true)) && frame.level.is_ready();
        let in_hand = Some(key).filter(|_| is_ready);
        let held = sight.controls.buttons.has(Buttons::PRIMARY);
        // A press that began on one ball never hits another.
        if std::mem::replace(&mut self.in_hand, in_hand) != in_hand
            || sight.controls.interrupted
            || tapped
        {
            (self.primed, self.winding) = (false, None);
        }
        self.primed |= !held;
        self.name_actions(frame, plays, scene);

        let ball = own.ball(own.up);
        let hole = frame.level.hole(ball.hole);
        let (velocity, age) = if frame.in_headset() && !self.at_table {
            let hit = self.swing(frame, own, hole, held);
            if tapped {
                return Some(Command::Approach(beside(sight.controls)));
            }
            hit?
        } else {
            in_hand.filter(|_| self.outlook != Outlook::Walk)?;
            if ball.foot(hole).minus(own.rig.origin).length() > 0.05 && self.winding.is_none() {
                let is_due = self.asked.is_none_or(|asked| sight.now - asked > PATIENCE);
                self.asked = self.asked.filter(|_| !is_due).or(Some(sight.now));
                return is_due.then_some(Command::Approach(Stance::Behind));
            }
            let way = match self.at_table {
                true => pointed(sight.controls, hole, ball.lie),
                false => hole.site.rotation.inverse() * heading(own.rig.yaw),
            };
            let way = *self
                .aim
                .insert(aimed.filter(|_| self.winding.is_some()).unwrap_or(way));
            let power = self.wind(frame, held);
            scene.hud.gauge = self.power();
            (way * pace(power?), 0.0)
        };
        self.aim = None;
        let time = frame.time - f64::from(age / STEP_SECONDS);
        Some(Command::Strike {
            counted: own.up,
            count: ball.count,
            stroke: Stroke::new(velocity.xz(), time as u64),
        })
    }

    /// Says whether the second action was tapped. In a headset a long press is for the table.
    fn read_second(&mut self, frame: &Frame<'_>) -> bool {
        let held = frame.sight.buttons.has(Buttons::SECONDARY);
        let now = held.then(|| {
            self.second
                .map_or(0.0, |seconds| seconds + frame.seconds.min(0.1))
        });
        let before = std::mem::replace(&mut self.second, now);
        if !frame.in_headset() {
            self.at_table = false;
            return held && before.is_none();
        }
        self.at_table |= frame.sight.controls.gazing;
        // A hand that grips the putter hard must not move its owner.
        if frame.sight.buttons.has(Buttons::PRIMARY) && held {
            self.second = Some(LONG_PRESS);
            return false;
        }
        let was_short = before.is_some_and(|seconds| seconds < LONG_PRESS);
        self.at_table ^= was_short && now >= Some(LONG_PRESS);
        was_short && !held
    }

    fn choose_outlook(&mut self, frame: &Frame<'_>, own: &Golfer, tapped: bool) {
        let viewpoint = frame.sight.viewer.viewpoint;
        let toggled = self
            .viewpoint
            .replace(viewpoint)
            .is_some_and(|old| old != viewpoint && old != Viewpoint::Headset);
        let turned = std::mem::replace(&mut self.was_up, own.up) != own.up;
        let is_pressed = frame.sight.buttons.has(Buttons::PRIMARY);
        self.outlook = match self.outlook {
            Outlook::Play if self.at_table && tapped => Outlook::Card,
            Outlook::Card if self.at_table && !tapped && !is_pressed => Outlook::Card,
            _ if frame.in_headset() => Outlook::Play,
            Outlook::Walk if toggled || tapped => Outlook::Play,
            Outlook::Walk => Outlook::Walk,
            _ if toggled => Outlook::Walk,
            Outlook::Practice if turned => Outlook::Play,
            Outlook::Map | Outlook::Card if is_pressed || turned => Outlook::Play,
            outlook if tapped && self.winding.is_none() => next(outlook, frame, own),
            outlook => outlook,
        };
    }

    fn name_actions(&self, frame: &Frame<'_>, plays: bool, scene: &mut Scene) {
        let next = frame.own().map(|own| next(self.outlook, frame, own));
        let hud = &mut scene.hud;
        (hud.primary_action, hud.secondary_action) = match (frame.in_headset(), self.at_table) {
            (true, false) => ("hold and swing", "to ball"),
            (true, true) => ("hold to putt", "card"),
            _ if self.outlook == Outlook::Walk => ("", "to ball"),
            _ => (
                if plays { "putt" } else { "" },
                match next {
                    _ if self.winding.is_some() => "cancel",
                    Some(Outlook::Map) => "map",
                    Some(Outlook::Practice) => "practise",
                    Some(Outlook::Card) => "card",
                    _ => "back",
                },
            ),
        };
    }

    /// Returns the power of a stroke that has just been let go.
    fn wind(&mut self, frame: &Frame<'_>, held: bool) -> Option<f32> {
        if !held || !self.primed {
            return self
                .winding
                .take()
                .map(|winding| winding.power)
                .filter(|power| *power >= LEAST_POWER);
        }
        let pull = frame.sight.controls.pull;
        let winding = self.winding.get_or_insert(Winding {
            seconds: -frame.seconds,
            taken: None,
            power: 0.0,
        });
        winding.seconds += frame.seconds;
        if pull.abs() > TAKEOVER {
            winding.taken.get_or_insert(winding.power);
        }
        let risen = 1.0 - ((winding.seconds / WINDING_SECONDS) % 2.0 - 1.0).abs();
        winding.power = winding
            .taken
            .map_or(risen, |taken| (taken + pull).clamp(0.0, 1.0));
        None
    }

    /// Follows the putter. It is live only while the first action is held and the rig stands still,
    /// so that no walk, turn, teleport or recentre can carry it into the ball.
    fn swing(
        &mut self,
        frame: &Frame<'_>,
        own: &Golfer,
        hole: &Hole,
        held: bool,
    ) -> Option<(Vec3, f32)> {
        let (controls, rig, ball) = (frame.sight.controls, own.rig, own.ball(own.up));
        let (yaw, jumps) = std::mem::replace(&mut self.rig, (rig.yaw, rig.jumps()));
        let moved = (yaw - rig.yaw).abs() > 1e-4 || jumps != rig.jumps();
        let walks = controls.walk != Walk::default() || own.velocity != Vec2::ZERO;
        let armed = held && self.primed && self.in_hand.is_some();
        if moved || walks || !armed {
            self.swing.interrupt();
        }
        let foot = rig.rotation().inverse() * ball.foot(hole).minus(rig.locate(Vec3::ZERO));
        let mut putter = Putter::held(
            controls.tracking.by_role()[0]?,
            foot.y * f32::from(foot.xz().length() < 1.5),
        );
        // A bare hand's ray has no twist to steer a face by.
        if controls.bare_hands {
            putter.face = foot.cross(Vec3::Y).normalize_or(putter.face);
        }
        self.putter = Some((putter, armed));
        if !armed {
            return None;
        }
        let time = controls.tracked_at.unwrap_or(frame.sight.now);
        self.swing.follow(
            time,
            in_hole(putter, &rig, hole),
            ball.lie,
            !controls.bare_hands,
        )
    }
}

fn next(outlook: Outlook, frame: &Frame<'_>, own: &Golfer) -> Outlook {
    match outlook {
        Outlook::Play if own.up || frame.level.state.mode() == Mode::Practice => Outlook::Map,
        Outlook::Play => Outlook::Practice,
        Outlook::Map | Outlook::Practice if frame.level.state.mode() != Mode::Practice => {
            Outlook::Card
        }
        _ => Outlook::Play,
    }
}

fn in_hole(putter: Putter, rig: &Rig, hole: &Hole) -> Putter {
    Putter {
        head: hole.local(rig.locate(putter.head)),
        face: hole.site.rotation.inverse() * rig.rotation() * putter.face,
    }
}

fn beside(controls: &Controls) -> Stance {
    // The head's sideways axis keeps its yaw steady when it looks down at the ball.
    let ahead = |head: Pose| yaw_of(head.forward() + Vec3::Y.cross(head.rotation * Vec3::X));
    Stance::Beside {
        left_handed: controls.tracking.left_leads,
        facing: controls.tracking.head.map_or(0.0, ahead),
    }
}

/// The way from a ball to where a wearer points on the table, or else along the route.
fn pointed(controls: &Controls, hole: &Hole, ball: Vec3) -> Vec3 {
    let point = match controls.target {
        Vec2::ZERO => hole.route.aim(ball),
        target => hole.bounds.center() + hole.site.rotation.inverse() * level(target),
    };
    (point - ball).with_y(0.0).normalize_or(Vec3::NEG_Z)
}
