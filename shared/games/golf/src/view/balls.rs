//! Rolls each ball that has been hit, as the room does, and shows and sounds it.

use super::player::Player;
use super::{Frame, colour_of, sounds};
use crate::ball::{CUP_DEPTH, Happening, Outcome, RADIUS, Roll, STEP_RATE, STEP_SECONDS};
use crate::course::Hole;
use crate::golfer::Ball;
use crate::round::Mode;
use glam::{Quat, Vec3};
use parlor_play::Random;
use parlor_protocol::SeatId;
use parlor_scene::shapes::{sphere, torus};
use parlor_scene::{Colour, Handle, Haptic, HapticEffect, Instance, Material, Mesh, Scene};
use std::collections::BTreeMap;

/// Seconds for which a ball stays in the cup, or where it was lost.
const LINGER: f32 = 1.6;
/// Another's stroke is heard of late. It is shown from its start if it is within this many steps,
/// and then runs this much fast until it has caught up.
const LATE: (f64, f64) = (STEP_RATE as f64 / 2.0, 0.15);
const CONFETTI: u8 = 24;

/// A player, and whether the ball is their counted one.
pub(super) type Key = (SeatId, bool);

/// One ball as it is shown.
pub(super) struct Shown {
    pub(super) hole: u8,
    /// In the hole's axes.
    pub(super) position: Vec3,
    rotation: Quat,
    count: u16,
    roll: Option<Roll>,
    /// Steps that it is shown behind the moving parts.
    lag: f64,
    /// Seconds since its roll ended.
    ended: f32,
}

impl Shown {
    /// Whether it is shown where the rules have it, and can be played.
    pub(super) const fn is_settled(&self) -> bool {
        self.roll.is_none()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.roll.as_ref()?.outcome
    }

    fn follow(&mut self, frame: &Frame<'_>, own: bool, ball: &Ball, scene: &mut Scene) {
        if std::mem::replace(&mut self.count, ball.count) != ball.count {
            (self.roll, self.hole, self.ended) =
                (ball.stroke.map(|stroke| ball.roll(stroke)), ball.hole, 0.0);
            if let Some(roll) = &self.roll {
                let late = (frame.time - roll.time as f64).max(0.0);
                self.lag = if own || late > LATE.0 { 0.0 } else { late };
                let (place, speed) = (
                    frame.level.hole(ball.hole).place(ball.lie),
                    roll.velocity.length(),
                );
                scene
                    .sounds
                    .extend((own || late <= LATE.0).then(|| sounds::putt(place, speed)));
                scene.haptics.extend(
                    own.then(|| Haptic::new(HapticEffect::Knock).scaled(0.25 + speed * 0.18)),
                );
            }
        }
        if let Some(outcome) = self.outcome() {
            self.ended += frame.seconds;
            let is_over = outcome == Outcome::Rest || self.ended > LINGER;
            self.roll.take_if(|_| is_over && ball.stroke.is_none());
        }
        match self.roll {
            Some(_) => self.roll_on(frame, own, scene),
            None => (self.hole, self.position) = (ball.hole, ball.lie),
        }
    }

    fn roll_on(&mut self, frame: &Frame<'_>, own: bool, scene: &mut Scene) {
        let (Some(roll), hole) = (&mut self.roll, frame.level.hole(self.hole)) else {
            return;
        };
        if roll.outcome == Some(Outcome::Holed) {
            let bottom = hole.cup + Vec3::Y * (RADIUS - CUP_DEPTH);
            self.position = self.position.move_towards(bottom, frame.seconds * 0.5);
        }
        if roll.outcome.is_some() {
            return;
        }
        self.lag = (self.lag - f64::from(frame.seconds / STEP_SECONDS) * LATE.1).max(0.0);
        let (time, mut hardest, mut warped) = (frame.time - self.lag, None, false);
        let is_heard = time - (roll.time as f64) < f64::from(STEP_RATE);
        roll.run_to(hole, time as u64 + 1, &mut |happening| match happening {
            Happening::Knock(surface, speed) if hardest.is_none_or(|(_, most)| speed > most) => {
                hardest = Some((surface, speed));
            }
            Happening::Portal => warped = true,
            _ => {}
        });
        let early =
            (roll.time as f64 - time).clamp(0.0, 1.0) as f32 * f32::from(roll.outcome.is_none());
        self.position = roll.position - roll.velocity * early * STEP_SECONDS;
        self.rotation =
            (Quat::from_scaled_axis(roll.spin * frame.seconds) * self.rotation).normalize();
        let place = hole.place(self.position);
        let heard = [
            hardest.map(|(surface, speed)| sounds::knock(place, surface, speed)),
            warped.then(|| sounds::PORTAL.at(place)),
            roll.outcome
                .and_then(|outcome| sounds::ending(place, outcome)),
        ];
        scene
            .sounds
            .extend(heard.into_iter().flatten().filter(|_| is_heard));
        if own && roll.outcome == Some(Outcome::Holed) {
            scene.haptics.push(Haptic::new(HapticEffect::Landing));
        }
    }
}

pub(super) struct Balls {
    shown: BTreeMap<Key, Shown>,
    ball: Handle<Mesh>,
    ring: Handle<Mesh>,
}

impl Balls {
    pub(super) fn new(scene: &mut Scene) -> Self {
        let mut ball = sphere(1.0, 16);
        // A band, by which it is seen to spin.
        for vertex in ball
            .vertices
            .iter_mut()
            .filter(|vertex| vertex.position.y.abs() < 0.1)
        {
            vertex.tint = Vec3::splat(0.35);
        }
        Self {
            shown: BTreeMap::new(),
            ball: scene.meshes.insert(ball),
            ring: scene.meshes.insert(torus(1.0, 0.025, 32)),
        }
    }

    pub(super) fn clear(&mut self) {
        self.shown.clear();
    }

    pub(super) fn get(&self, key: Key) -> Option<&Shown> {
        self.shown.get(&key)
    }

    pub(super) fn is_any_near(&self, hole: u8, point: Vec3, metres: f32) -> bool {
        (self.shown.values())
            .any(|ball| ball.hole == hole && ball.position.distance(point) < metres)
    }

    pub(super) fn advance(&mut self, frame: &Frame<'_>, scene: &mut Scene) {
        self.shown
            .retain(|(seat, _), _| frame.golfers.contains_key(seat));
        for (seat, golfer) in &frame.golfers {
            for counted in [true, false] {
                let ball = golfer.ball(counted);
                let shown = self.shown.entry((*seat, counted)).or_insert(Shown {
                    hole: ball.hole,
                    position: ball.lie,
                    rotation: Quat::from_rotation_x(0.6),
                    count: ball.count.wrapping_sub(1),
                    roll: None,
                    lag: 0.0,
                    ended: 0.0,
                });
                shown.follow(frame, *seat == frame.sight.seat, ball, scene);
            }
        }
    }

    pub(super) fn draw(
        &self,
        frame: &Frame<'_>,
        only: Option<u8>,
        player: &Player,
        scene: &mut Scene,
    ) {
        let state = &frame.level.state;
        // On a table a true ball would be smaller than a pinhead.
        let radius = RADIUS * if player.at_table { 2.0 } else { 1.0 };
        for ((seat, counted), ball) in &self.shown {
            let (golfer, hole) = (&frame.golfers[seat], frame.level.hole(ball.hole));
            let in_hand = player.in_hand == Some((*seat, *counted));
            // Balls on the tee would hide each other.
            let is_out = golfer.strokes() > 0 || state.turn == Some(*seat);
            let is_seen = in_hand
                || !ball.is_settled()
                || if *counted {
                    is_out
                } else {
                    state.mode() == Mode::Practice
                };
            if !is_seen || only.is_some_and(|only| only != ball.hole) {
                continue;
            }
            let colour = colour_of(*seat).mix(Colour::WHITE, if *counted { 0.05 } else { 0.6 });
            let material = Material {
                glow: 0.35,
                ..Material::solid(colour, 0.3)
            };
            if ball.outcome() != Some(Outcome::Splash) {
                let place = hole.place(ball.position + Vec3::Y * (radius - RADIUS));
                let instance = Instance::new(&self.ball, place, material)
                    .scaled(Vec3::splat(radius))
                    .travelling(place);
                scene
                    .instances
                    .push(instance.turned(hole.site.rotation * ball.rotation));
            }
            if ball.is_settled() && (in_hand || *counted && state.turn == Some(*seat)) {
                let pulse = 0.125 + 0.008 * libm::sin(frame.sight.now * 4.0) as f32;
                self.ripple(hole, ball.position, pulse, Colour::WHITE, scene);
            }
            match ball.outcome() {
                Some(Outcome::Holed) if *counted => {
                    self.burst(hole, hole.cup, ball.ended, None, scene)
                }
                Some(Outcome::Splash) => {
                    self.ripple(
                        hole,
                        ball.position,
                        0.05 + ball.ended * 0.2,
                        Colour::WHITE,
                        scene,
                    );
                    self.burst(
                        hole,
                        ball.position,
                        ball.ended * 2.0,
                        Some(Colour::hex(0xd8_f4fb)),
                        scene,
                    );
                }
                _ => {}
            }
        }
        self.aim(frame, player, scene);
    }

    fn ripple(&self, hole: &Hole, ball: Vec3, radius: f32, colour: Colour, scene: &mut Scene) {
        let ring = Instance::new(
            &self.ring,
            hole.place(ball - Vec3::Y * RADIUS * 0.8),
            Material::glowing(colour, 1.0),
        );
        scene.instances.push(ring.scaled(Vec3::splat(radius)));
    }

    /// Drops of one colour, or else confetti.
    fn burst(&self, hole: &Hole, from: Vec3, age: f32, colour: Option<Colour>, scene: &mut Scene) {
        let (mut random, reach) = (Random::new(7), if colour.is_some() { 0.4 } else { 1.0 });
        for piece in (0..CONFETTI).filter(|_| age < LINGER) {
            let throw = Vec3::new(
                random.between(-0.4, 0.4),
                random.between(0.9, 1.7),
                random.between(-0.4, 0.4),
            );
            let place = hole.place(from + (throw - Vec3::Y * age) * age * reach);
            let material =
                Material::glowing(colour.unwrap_or(colour_of(SeatId(piece.into()))), 1.0);
            let size = 0.016 * (1.01 - age / LINGER).sqrt();
            scene
                .instances
                .push(Instance::new(&self.ball, place, material).scaled(Vec3::splat(size)));
        }
    }

    /// Dots along the line of a stroke that is being aimed. More of them mean more power.
    fn aim(&self, frame: &Frame<'_>, player: &Player, scene: &mut Scene) {
        let Some((ball, way)) = player.in_hand.and_then(|key| self.get(key)).zip(player.aim) else {
            return;
        };
        let (hole, power) = (frame.level.hole(ball.hole), player.power().unwrap_or(0.0));
        let (mut at, size) = (ball.position, if player.at_table { 0.024 } else { 0.009 });
        for dot in 0..(12.0 + power * 12.0) as u8 {
            let next = at + way * 0.12;
            let floor = hole.collider.floor_beneath(next + Vec3::Y * 0.06);
            let next =
                next.with_y(floor.map_or(at.y, |(height, _)| (height + RADIUS).max(at.y - 0.06)));
            if hole.collider.hides(std::mem::replace(&mut at, next), next) {
                break;
            }
            let colour = if f32::from(dot) < power * 24.0 {
                Colour::hex(0xff_c23f)
            } else {
                Colour::WHITE
            };
            let dot = Instance::new(
                &self.ball,
                hole.place(at - Vec3::Y * 0.012),
                Material::glowing(colour, 1.0),
            );
            scene.instances.push(dot.scaled(Vec3::splat(size)));
        }
    }
}
