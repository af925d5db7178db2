//! A player's rig: the place and yaw that their tracked poses are relative to.

use crate::Ground;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use parlor_protocol::Intent;
use parlor_protocol::codec::{Codec, Fields, Metres, Turn, Whole, Words};
use parlor_space::{Place, heading, yaw_of};

/// The level vector with this x and z.
pub fn level(flat: Vec2) -> Vec3 {
    Vec3::new(flat.x, 0.0, flat.y)
}

/// Where a player stands. The rules own it, except that its yaw is the client's to choose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rig {
    /// The floor beneath the body.
    pub origin: Place,
    /// The way that the rig's -Z faces.
    pub yaw: f32,
    /// How far the head has gone where the body could not follow: the world's x and z.
    pub overreach: Vec2,
    /// Metres of a teleport that walking would not have covered yet. Until then the body rests.
    pub(crate) owed: f32,
    /// Counts moves that must not be shown as motion.
    pub(crate) jumps: u8,
    /// Counts calls of [`Rig::place`], the only time that the rules turn a player.
    pub(crate) placings: u8,
    pub(crate) placed_yaw: f32,
}

/// How a body walks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gait {
    /// Metres.
    pub radius: f32,
    /// Metres a second, for stick and head together.
    pub speed: f32,
    /// Metres a second squared.
    pub acceleration: f32,
}

impl Rig {
    /// Metres that a head can be from its body. Beyond that it pushes the world along.
    pub const MAX_OVERREACH: f32 = 0.7;
    /// Metres of the longest teleport.
    pub const MAX_LEAP: f32 = 5.0;

    /// Puts the player somewhere new, facing `yaw`.
    pub fn place(&mut self, origin: Place, yaw: f32) {
        *self = Self {
            origin,
            yaw,
            overreach: Vec2::ZERO,
            owed: 0.0,
            jumps: self.jumps.wrapping_add(1),
            placings: self.placings.wrapping_add(1),
            placed_yaw: yaw,
        };
    }

    /// Counts the portals that it has passed through, and wraps.
    pub const fn crossings(&self) -> u8 {
        self.jumps.wrapping_sub(self.placings)
    }

    /// Counts every move that was not a motion: placings, teleports and portals. It wraps.
    pub const fn jumps(&self) -> u8 {
        self.jumps
    }

    /// From the rig's axes to the world's.
    pub fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw)
    }

    /// Where a tracked position is.
    pub fn locate(&self, tracked: Vec3) -> Place {
        self.origin + (level(self.overreach) + self.rotation() * tracked)
    }

    /// How far the view is faded because the head is where a body of this radius could not go. It
    /// is black before the eyes come to the wall.
    pub fn fade(&self, radius: f32) -> f32 {
        ((self.overreach.length() - (radius - 0.2).max(0.02)) / 0.12).clamp(0.0, 1.0)
    }

    /// Whether the time that the last teleport would have taken on foot has passed.
    pub fn can_leap(&self) -> bool {
        self.owed == 0.0
    }

    /// Applies an intent's turning, walking, teleport and head movement. `velocity` is the world's x and z,
    /// and keeps its speed through a portal.
    pub fn walk(
        &mut self,
        ground: &Ground,
        gait: Gait,
        velocity: &mut Vec2,
        intent: &Intent,
        seconds: f32,
    ) {
        self.yaw = intent.yaw;
        *velocity = velocity.move_towards(intent.walk * gait.speed, gait.acceleration * seconds);

        let stride = self.stride(gait.speed, *velocity, intent, seconds);

        // A teleport is swept like a step, so it passes portals and no walls. It is paid for after.
        let mut stride = level(stride);
        if intent.leap != Vec2::ZERO && self.can_leap() {
            let moved = self.slide(ground, gait, velocity, &mut level(intent.leap));
            self.owe(moved.length());
            stride = Vec3::ZERO;
        }
        let moved = self.slide(ground, gait, velocity, &mut stride);
        if moved.distance(stride) > 1e-3 {
            *velocity = (moved.xz() / seconds.max(1e-3)).clamp_length_max(velocity.length());
        }
        if self.overreach != Vec2::ZERO {
            let moved = self.slide(ground, gait, velocity, &mut level(self.overreach));
            self.overreach = (self.overreach - moved.xz()).clamp_length_max(Self::MAX_OVERREACH);
        }
    }

    /// For rules that sweep a body by themselves: adds the head's movement to the overreach, and
    /// returns how far `velocity` may take the body besides.
    pub fn stride(&mut self, speed: f32, velocity: Vec2, intent: &Intent, seconds: f32) -> Vec2 {
        // The head always moves as it really did. The stick gets what is left of the top speed.
        let shift = intent.head_shift;
        let longest = (speed * seconds).max(shift.length());
        let repaid = self.owed.min(longest - shift.length());
        self.owed -= repaid;
        self.overreach += shift;
        (velocity * seconds + shift).clamp_length_max(longest - repaid) - shift
    }

    /// For the same: notes a teleport of this length.
    pub fn owe(&mut self, metres: f32) {
        self.owed = metres;
        self.jumps = self.jumps.wrapping_add(1);
    }

    /// For the same: comes out of a portal here, facing `yaw`.
    pub fn cross(&mut self, origin: Place, yaw: f32) {
        self.overreach = Vec2::from_angle(self.yaw - yaw).rotate(self.overreach);
        (self.origin, self.yaw) = (origin, yaw);
        self.jumps = self.jumps.wrapping_add(1);
    }

    /// Moves the origin, and turns everything that has a direction if that crosses a portal.
    fn slide(&mut self, ground: &Ground, gait: Gait, velocity: &mut Vec2, way: &mut Vec3) -> Vec3 {
        let slide = ground.slide(self.origin, *way, gait.radius);
        self.origin = slide.place;
        if let Some(turn) = slide.turn {
            self.yaw = yaw_of(turn * heading(self.yaw));
            self.overreach = (turn * level(self.overreach)).xz();
            self.jumps = self.jumps.wrapping_add(1);
            *velocity = (turn * level(*velocity)).xz();
            *way = turn * *way;
        }
        slide.moved
    }
}

/// A rig's fields, each blended whatever the others do.
struct Parts;

parlor_protocol::fields!(
    Parts,
    Rig {
        origin: Place as Metres,
        yaw: f32 as Turn,
        overreach: Vec2 as Metres,
        owed: f32 as Metres,
        jumps: u8 as Whole,
        placings: u8 as Whole,
        placed_yaw: f32 as Turn,
    }
);

impl Codec<Rig> for Fields {
    const WORDS: usize = Parts::WORDS;

    fn write(rig: &Rig, words: &mut Vec<i64>) {
        Parts::write(rig, words);
    }

    fn read(words: &mut Words<'_>) -> Rig {
        Parts::read(words)
    }

    fn blend(from: &Rig, to: &Rig, share: f32) -> Rig {
        match from.jumps == to.jumps {
            true => Parts::blend(from, to, share),
            false => *from,
        }
    }

    fn jumps(from: &Rig, to: &Rig) -> bool {
        from.jumps != to.jumps
    }
}
