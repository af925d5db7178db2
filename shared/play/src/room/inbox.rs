//! One client's intents and commands, waiting for their tick.
//!
//! An intent is never guessed, so a client's prediction of its own steps is exact. It is never
//! applied ahead of time either: a client earns one step a tick, however many it sends.

use parlor_protocol::snapshot::Progress;
use parlor_protocol::{Fault, Inputs, Intent, Record, TICK_RATE, Tracking};
use std::collections::VecDeque;

/// Steps earned in a tick. The excess lets an honest clock run 0.2% fast.
const STEPS_EARNED: f32 = 1.002;
/// Steps that can be saved up, so that half a second's intents may arrive late and still count.
const MAX_CREDIT: f32 = 15.0;
/// Intents that can wait. Older ones are dropped.
const MAX_WAITING: usize = 16;
/// Intents that wait absorb jitter and loss, but if they always wait they only add delay. A queue
/// that has been longer than one of these lengths for that many ticks is shortened.
const PATIENCE: [(usize, u32); 3] = [(1, 4 * TICK_RATE), (4, TICK_RATE / 2), (8, 0)];
/// Commands that can wait: more than eight for each tick that one is held.
const MAX_COMMANDS: usize = 128;
/// Ticks that a command waits for the intents that should come before it.
const COMMAND_PATIENCE: u32 = TICK_RATE / 2;

/// One tick of a client's.
#[derive(Debug)]
pub(super) struct Step {
    number: u32,
    pub(super) intent: Intent,
    /// The room's time at which it showed the others, in ticks.
    pub(super) seen: f64,
    /// The poses at its end. They are sent once, so they can be lost.
    pub(super) tracking: Option<Tracking>,
}

#[derive(Debug)]
pub(super) enum Due {
    Step(Step),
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
    intents: VecDeque<Step>,
    commands: VecDeque<Command>,
    newest: u32,
    credit: f32,
    /// Ticks for which the queue has been longer than each length of `PATIENCE`.
    standing: [u32; 3],
    /// The poses of the last step.
    tracking: Tracking,
    steps_this_tick: u32,
}

impl Inbox {
    /// Queues the intents that are new, and returns how many those are.
    pub(super) fn add_inputs(&mut self, inputs: &Inputs) -> usize {
        let newest = inputs.newest;
        let fresh = inputs
            .intents
            .len()
            .min(newest.saturating_sub(self.newest) as usize);
        let seen = f64::from(inputs.gaze.tick.0) + f64::from(inputs.gaze.share);
        for (age, intent) in inputs.intents.iter().rev().take(fresh).enumerate().rev() {
            self.newest = newest - age as u32;
            self.intents.push_back(Step {
                number: self.newest,
                intent: intent.clone(),
                seen: seen - age as f64,
                tracking: None,
            });
        }
        if let Some(step) = self.intents.iter_mut().rfind(|step| step.number == newest) {
            step.tracking = Some(inputs.tracking.clone());
        }
        self.intents
            .drain(..self.intents.len().saturating_sub(MAX_WAITING));
        fresh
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
        let mut too_long = false;
        for (standing, (length, patience)) in self.standing.iter_mut().zip(PATIENCE) {
            *standing = if self.intents.len() > length {
                *standing + 1
            } else {
                0
            };
            too_long |= *standing > patience;
        }
        self.steps_this_tick = 1;
        if too_long {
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
        let mut step = self.intents.pop_front()?;
        self.credit -= 1.0;
        self.progress.intent = step.number;
        if step.tracking.is_none() {
            let mut later = self.intents.iter().zip(2u8..);
            let next = later.find_map(|(later, steps)| Some((later.tracking.as_ref()?, steps)));
            step.tracking =
                next.map(|(next, steps)| self.tracking.blend(next, 1.0 / f32::from(steps)));
        }
        if let Some(tracking) = &step.tracking {
            self.tracking.clone_from(tracking);
        }
        Some(Due::Step(step))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{Quat, Vec3};
    use parlor_space::Pose;

    fn inputs(newest: u32, count: usize) -> Inputs {
        Inputs {
            newest,
            intents: vec![Intent::default(); count],
            ..Inputs::default()
        }
    }

    fn steps(inbox: &mut Inbox) -> usize {
        inbox.begin_tick();
        std::iter::from_fn(|| inbox.pop()).count()
    }

    #[test]
    fn sending_eight_times_as_much_earns_no_more_steps() {
        let mut inbox = Inbox::default();
        let mut total = 0;
        for tick in 1..=400 {
            inbox.add_inputs(&inputs(tick * 8, 8));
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
            inbox.add_inputs(&inputs(newest, 8));
            total += steps(&mut inbox);
        }
        assert_eq!((total, inbox.progress.intent), (200, 200));
    }

    #[test]
    fn the_newest_16_intents_wait() {
        for (sent, oldest) in [(16, 1), (17, 2), (1600, 1585)] {
            let mut inbox = Inbox::default();
            (1..=sent).for_each(|newest| _ = inbox.add_inputs(&inputs(newest, 1)));
            let waiting = inbox.intents.iter().map(|step| step.number);
            assert!(waiting.eq(oldest..=sent), "{sent}");
        }
    }

    #[test]
    fn a_silent_client_saves_up_to_15_steps() {
        // The tick that ends the silence earns one too.
        for (silent, saved) in [(13, 14), (14, 15), (15, 15), (1500, 15)] {
            let mut inbox = Inbox::default();
            (0..silent).for_each(|_| _ = steps(&mut inbox));
            let flood = |tick: u32| {
                inbox.add_inputs(&inputs(tick * 8, 8));
                steps(&mut inbox)
            };
            assert_eq!((1..=100).map(flood).sum::<usize>(), saved + 99, "{silent}");
        }
    }

    #[test]
    fn poses_that_were_lost_lie_between_those_that_came() {
        let mut inbox = Inbox::default();
        for (newest, height) in [(1, 1.0), (4, 2.5)] {
            let mut inputs = inputs(newest, newest as usize);
            inputs.tracking.head = Some(Pose::new(Vec3::Y * height, Quat::IDENTITY));
            inbox.add_inputs(&inputs);
        }
        let heights = [(); 4].map(|()| {
            steps(&mut inbox);
            inbox.tracking.head.unwrap().position.y
        });
        assert_eq!(heights, [1.0, 1.5, 2.0, 2.5]);
    }

    #[test]
    fn the_last_possible_number_does_not_overflow() {
        let mut inbox = Inbox::default();
        inbox.add_inputs(&inputs(u32::MAX, 2));
        assert_eq!([(); 3].map(|()| steps(&mut inbox)), [1, 1, 0]);
    }
}
