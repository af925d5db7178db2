//! One client's intents and commands, waiting for their tick.
//!
//! An intent is never guessed, so a client's prediction of its own steps is exact. It is never
//! applied ahead of time either: a client earns one step a tick, however many it sends.

use parlor_protocol::snapshot::Progress;
use parlor_protocol::{Fault, Intent, TICK_RATE};
use std::collections::VecDeque;

/// Steps earned in a tick. The excess lets an honest clock run 0.2% fast.
const STEPS_EARNED: f32 = 1.002;
/// Steps that can be saved up, so that half a second's intents may arrive late and still count.
const MAX_CREDIT: f32 = 15.0;
/// Intents that can wait. Older ones are dropped.
const MAX_WAITING: usize = 16;
/// A queue this long is drained at once, and a shorter one only once it has stood for a while.
const LONG_QUEUE: usize = 8;
const STANDING_TICKS: u32 = TICK_RATE / 2;
/// Commands that can wait: more than eight for each tick that one is held.
const MAX_COMMANDS: usize = 128;
/// Ticks that a command waits for the intents that should come before it.
const COMMAND_PATIENCE: u32 = TICK_RATE / 2;

#[derive(Debug)]
pub(super) enum Due {
    Intent(Intent),
    Command(Vec<u8>),
}

#[derive(Debug)]
struct Command {
    before: u32,
    waited: u32,
    body: Vec<u8>,
}

#[derive(Debug, Default)]
pub(super) struct Inbox {
    pub(super) progress: Progress,
    intents: VecDeque<(u32, Intent)>,
    commands: VecDeque<Command>,
    newest: u32,
    credit: f32,
    /// Ticks since the queue was last empty.
    standing: u32,
    steps_this_tick: u32,
}

impl Inbox {
    /// Queues the intents that are new, and says whether there were any.
    pub(super) fn add_intents(&mut self, newest: u32, intents: Vec<Intent>) -> bool {
        let before = self.newest;
        let first = newest - intents.len() as u32;
        for (previous, intent) in (first..newest).zip(intents) {
            if previous >= self.newest {
                self.newest = previous + 1;
                self.intents.push_back((self.newest, intent));
            }
        }
        self.intents
            .drain(..self.intents.len().saturating_sub(MAX_WAITING));
        self.newest != before
    }

    pub(super) fn add_command(&mut self, before: u32, body: Vec<u8>) -> Result<(), Fault> {
        if self.commands.len() == MAX_COMMANDS {
            return Err(Fault::Flood("over 128 commands are waiting"));
        }
        let waited = 0;
        self.commands.push_back(Command {
            before,
            waited,
            body,
        });
        Ok(())
    }

    pub(super) fn begin_tick(&mut self) {
        self.credit = (self.credit + STEPS_EARNED).min(MAX_CREDIT);
        self.commands.iter_mut().for_each(|held| held.waited += 1);
        self.standing = if self.intents.len() > 1 {
            self.standing + 1
        } else {
            0
        };
        self.steps_this_tick = 1;
        // Intents that only ever wait add delay and absorb no jitter.
        if self.intents.len() > LONG_QUEUE || self.standing > STANDING_TICKS {
            self.standing = 0;
            if self.credit >= 2.0 {
                self.steps_this_tick = 2;
            } else {
                self.intents.pop_front();
            }
        }
    }

    /// The next thing to apply in this tick.
    pub(super) fn pop(&mut self) -> Option<Due> {
        let next = self.progress.intent.saturating_add(1);
        let due = |held: &mut Command| held.before <= next || held.waited > COMMAND_PATIENCE;
        if let Some(command) = self.commands.pop_front_if(due) {
            self.progress.commands += 1;
            return Some(Due::Command(command.body));
        }
        self.steps_this_tick = self.steps_this_tick.checked_sub(1)?;
        let (number, intent) = self.intents.pop_front()?;
        self.credit -= 1.0;
        self.progress.intent = number;
        Some(Due::Intent(intent))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(inbox: &mut Inbox) -> usize {
        inbox.begin_tick();
        std::iter::from_fn(|| inbox.pop()).count()
    }

    #[test]
    fn sending_eight_times_as_much_earns_no_more_steps() {
        let mut inbox = Inbox::default();
        let mut total = 0;
        for tick in 1..=400 {
            inbox.add_intents(tick * 8, vec![Intent::default(); 8]);
            total += steps(&mut inbox);
        }
        assert_eq!(total, 400);
    }

    #[test]
    fn a_late_burst_counts_in_full_and_its_delay_drains_away() {
        let mut inbox = Inbox::default();
        assert_eq!((0..7).map(|_| steps(&mut inbox)).sum::<usize>(), 0);
        let mut total = 0;
        for newest in 8..=200 {
            inbox.add_intents(newest, vec![Intent::default(); 8]);
            total += steps(&mut inbox);
        }
        assert_eq!((total, inbox.progress.intent), (200, 200));
    }

    #[test]
    fn the_last_possible_number_does_not_overflow() {
        let mut inbox = Inbox::default();
        inbox.add_intents(u32::MAX, vec![Intent::default(); 2]);
        assert_eq!([(); 3].map(|()| steps(&mut inbox)), [1, 1, 0]);
    }
}
