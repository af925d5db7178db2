//! A session's life cycle: what each state that the runtime announces asks of the program.

use openxr::SessionState;

/// A call that a new state demands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Duty {
    Begin,
    End,
}

#[derive(Debug, Default)]
pub(crate) struct Life {
    /// Whether frames must be waited for and ended, be they drawn or not.
    pub(crate) running: bool,
    /// Whether input is the game's, and not the system menu's.
    pub(crate) focused: bool,
    pub(crate) exiting: bool,
    pub(crate) lost: bool,
}

impl Life {
    pub(crate) fn enter(&mut self, state: SessionState) -> Option<Duty> {
        self.focused = state == SessionState::FOCUSED;
        self.exiting |= state == SessionState::EXITING;
        self.lost |= state == SessionState::LOSS_PENDING;
        let duty = match (state, self.running) {
            (SessionState::READY, false) => Duty::Begin,
            (SessionState::STOPPING, true) => Duty::End,
            _ => return None,
        };
        self.running = duty == Duty::Begin;
        Some(duty)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_headset_that_is_taken_off_and_put_on_again_is_drawn_for_again() {
        let mut life = Life::default();
        for _ in 0..2 {
            for (state, duty, running, focused) in [
                (SessionState::IDLE, None, false, false),
                (SessionState::READY, Some(Duty::Begin), true, false),
                (SessionState::SYNCHRONIZED, None, true, false),
                (SessionState::FOCUSED, None, true, true),
                (SessionState::VISIBLE, None, true, false),
                (SessionState::FOCUSED, None, true, true),
                (SessionState::STOPPING, Some(Duty::End), false, false),
            ] {
                let seen = (life.enter(state), life.running, life.focused);
                assert_eq!(seen, (duty, running, focused), "{state:?}");
            }
        }
        assert!(!life.exiting && !life.lost);
    }
}
