//! A player's cone: how it walks, when it may fire, and its hearts.

use crate::bolt::Fired;
use crate::level::{Level, Spawn};
use glam::Vec2;
use parlor_play::{Body, Gait, Rig};
use parlor_protocol::codec::{Fields, Maybe, Steps, Whole};
use parlor_protocol::{Buttons, Intent, TICK_RATE, Tick, record};

pub(crate) const GAIT: Gait = Gait {
    radius: 0.55,
    speed: 5.0,
    // Full speed in a tenth of a second: crisp, yet with no jolt in a headset.
    acceleration: 50.0,
};
pub(crate) const HEIGHT: f32 = 1.6;
pub(crate) const HEARTS: u8 = 3;
/// Ticks from one shot to the next: 0.3 s.
pub(crate) const RELOAD_TICKS: u8 = 9;
/// Ticks for which bolts pass through after a hit.
pub(crate) const GRACE_TICKS: u8 = TICK_RATE as u8;
/// The same after coming in, with time to look around.
const SPAWN_GRACE_TICKS: u8 = 2 * TICK_RATE as u8;

record! {
    /// One player.
    pub struct Fighter = 8 {
        /// Where they stand.
        public rig: Rig as Fields,
        /// The world's x and z, in metres a second.
        owner velocity: Vec2 as Steps<256>,
        /// Steps until they can fire.
        owner reload: u8 as Whole,
        /// With none they are out: a ghost that walks, but neither fires nor is hit.
        public hearts: u8 as Whole,
        /// Ticks until they can be hit.
        public grace: u8 as Whole,
        /// When they are back in, if they are out.
        public returns: Option<Tick> as Maybe<Whole>,
        /// Whether they have been out during sudden death. They fight on, but cannot win the round.
        public fallen: bool as Whole,
        /// Whether bots leave them alone. Bolts do not.
        public spared: bool as Whole,
        /// Rounds won.
        public points: u32 as Whole,
    }
}

impl Body for Fighter {
    fn rig(&self) -> &Rig {
        &self.rig
    }

    fn rig_mut(&mut self) -> &mut Rig {
        &mut self.rig
    }
}

impl Fighter {
    pub(crate) fn is_standing(&self) -> bool {
        self.hearts > 0
    }

    /// Whether they would win the round if nobody else could.
    pub(crate) fn is_contender(&self) -> bool {
        self.is_standing() && !self.fallen
    }

    pub(crate) fn can_be_hit(&self) -> bool {
        self.is_standing() && self.grace == 0
    }

    pub(crate) fn heal(&mut self) {
        (self.hearts, self.grace, self.returns) = (HEARTS, SPAWN_GRACE_TICKS, None);
    }

    pub(crate) fn spawn(&mut self, (place, yaw): Spawn) {
        self.rig.place(place, yaw);
        self.velocity = Vec2::ZERO;
        self.heal();
    }

    pub(crate) fn step(&mut self, level: &Level, intent: &Intent, seconds: f32) -> Option<Fired> {
        self.rig.yaw = intent.yaw;
        self.reload = self.reload.saturating_sub(1);
        let ready = intent.buttons.has(Buttons::PRIMARY) && self.reload == 0 && self.is_standing();
        let shot = intent.shot.filter(|_| ready);
        let fired = shot.and_then(|shot| Fired::from(&level.ground, self, shot));
        if fired.is_some() {
            self.reload = RELOAD_TICKS;
        }
        self.rig
            .walk(&level.ground, GAIT, &mut self.velocity, intent, seconds);
        fired
    }
}
