//! A bot that strolls about, puts up a small pillar now and then, and takes it down again.

use crate::Voxel;
use crate::command::Command;
use crate::grid::block_at;
use crate::item::Item;
use glam::{IVec3, Vec3Swizzles};
use parlor_play::{Bot, Random, Senses};
use parlor_protocol::{Buttons, Intent, TICK_RATE};
use parlor_space::{Place, heading, wrap_angle, yaw_of};

/// Metres from where it came in beyond which it turns back.
const LEASH: f32 = 24.0;
const PILLAR: i32 = 3;
/// Ticks between its edits.
const EDIT_TICKS: u32 = TICK_RATE / 3;

/// Plays a seat.
pub struct Stroller {
    random: Random,
    home: Option<Place>,
    yaw: f32,
    /// Ticks until it next decides something.
    rest: u32,
    walking: bool,
    /// The edits that it means to make, last first.
    plan: Vec<Command>,
    command: Option<Command>,
}

impl Bot<Voxel> for Stroller {
    fn new(random: Random) -> Self {
        Self {
            random,
            home: None,
            yaw: 0.0,
            rest: 0,
            walking: false,
            plan: Vec::new(),
            command: None,
        }
    }

    fn think(&mut self, senses: &Senses<'_, Voxel>) -> Intent {
        let body = senses.body;
        if body.waiting {
            return Intent::default();
        }
        self.rest = self.rest.saturating_sub(1);
        if self.rest == 0 {
            self.decide(senses);
        }
        let waist = senses
            .level
            .block(block_at(body.rig.origin + glam::Vec3::Y * 0.5));
        let stuck = self.walking && body.velocity.xz().length() < 0.5;
        Intent {
            walk: heading(self.yaw).xz() * f32::from(self.walking),
            yaw: self.yaw,
            buttons: Buttons::CLIMB.with(Buttons::JUMP.when(stuck || waist.fluid().is_some())),
            ..Intent::default()
        }
    }

    fn poll_command(&mut self) -> Option<Command> {
        self.command.take()
    }
}

impl Stroller {
    fn decide(&mut self, senses: &Senses<'_, Voxel>) {
        let feet = senses.body.rig.origin;
        let homeward = self.home.get_or_insert(feet).minus(feet);
        self.rest = EDIT_TICKS;
        if std::mem::take(&mut self.walking) {
            let foot = block_at(feet + heading(self.yaw) * 3.0);
            let cells = (0..PILLAR).rev().map(|height| foot + IVec3::Y * height);
            let clear = cells
                .clone()
                .all(|at| senses.level.block(at).is_replaceable());
            if let (Item::Block(block), true) = (senses.body.held(), clear && !senses.body.mortal) {
                self.plan = vec![Command::Undo; PILLAR as usize];
                self.plan
                    .extend(cells.map(|at| Command::Place(at.into(), block)));
            }
        } else if let Some(command) = self.plan.pop() {
            self.command = Some(command);
        } else {
            self.yaw = match homeward.xz().length() > LEASH {
                true => yaw_of(homeward),
                false => wrap_angle(self.yaw + self.random.between(-2.0, 2.0)),
            };
            (self.walking, self.rest) = (true, TICK_RATE + self.random.below(3 * TICK_RATE));
        }
    }
}
