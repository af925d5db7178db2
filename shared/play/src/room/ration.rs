//! How often a client may do something that costs the whole room.

use parlor_protocol::Tick;

/// The time, in ticks, at which all that has been spent will have been earned.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ration(f64);

/// The ticks in which one is earned, and how many can be saved up.
pub(super) type Rate = (f64, u32);

impl Ration {
    /// Counts one, and says whether there was one to spend.
    pub(super) fn spend(&mut self, now: Tick, (ticks, burst): Rate) -> bool {
        let now = f64::from(now.0);
        let later = self.0.max(now) + ticks;
        let affords = later - now <= f64::from(burst) * ticks;
        if affords {
            self.0 = later;
        }
        affords
    }
}
