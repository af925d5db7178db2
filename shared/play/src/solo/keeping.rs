//! A local room's worlds, whose loads and saves go to whoever runs the room.

use super::Solo;
use crate::{Answer, Served, StorageErrand, WorldErrand};
use parlor_protocol::{Destination, Lane, Packet, WorldChoice, encode};
use std::collections::VecDeque;

/// Ticks for which a command may wait for its intent, and after each of which a hurried room saves.
const COMMAND_TICKS: u8 = 6;

#[derive(Default)]
pub(super) struct Keeping {
    /// The game that the greeting named, and its world.
    chosen: (String, WorldChoice),
    errands: VecDeque<WorldErrand>,
    unanswered: usize,
    /// Whether the last errand failed, so that the game's own pace of trying again is enough.
    failing: bool,
    pace: Option<f64>,
    next_flush: f64,
    urgent_ticks: u8,
}

impl Keeping {
    pub(super) fn choose(&mut self, destination: &Destination) {
        if let Destination::Local { game, world, .. } = destination {
            self.chosen = (game.clone(), world.clone());
        }
    }

    pub(super) fn note(&mut self, packet: &Packet) {
        if packet.lane == Lane::Ordered {
            self.urgent_ticks = COMMAND_TICKS;
        }
    }

    pub(super) fn take(&mut self, errand: StorageErrand) {
        let choice = match &self.chosen {
            (game, choice) if game.trim().eq_ignore_ascii_case(errand.game) => choice.clone(),
            _ => WorldChoice::Last,
        };
        self.unanswered += 1;
        self.errands.push_back(WorldErrand { choice, errand });
    }
}

impl Solo {
    /// Hands out the loads and saves of games that have worlds; see [`Solo::poll_world_errand`].
    ///
    /// A room that may end without warning gives a `pace`: the most seconds that a change waits to
    /// be saved. What a command does is then saved at once. Without one, and in a recorded room,
    /// each game keeps its own pace.
    pub fn keeping_worlds(self, pace: Option<f64>) -> Self {
        let keeping = Some(Keeping {
            pace,
            ..Keeping::default()
        });
        Self { keeping, ..self }
    }

    /// The next load or save. They must be served in order.
    pub fn poll_world_errand(&mut self) -> Option<WorldErrand> {
        self.keeping.as_mut()?.errands.pop_front()
    }

    /// Takes what came of one.
    pub fn handle_served(&mut self, Served { reply, news }: Served) {
        if let Some(keeping) = &mut self.keeping {
            keeping.unanswered = keeping.unanswered.saturating_sub(1);
            keeping.failing = matches!(reply.answer, Answer::Failed(_));
        }
        let packet = |message| Packet::new(Lane::Ordered, encode(message));
        self.packets.extend(news.iter().map(packet));
        self.handle_reply(reply);
    }

    /// Has the games save what has changed.
    pub fn save_now(&mut self) {
        if let Some(room) = self.room.as_mut().filter(|_| !self.records) {
            room.flush();
        }
        self.collect();
    }

    /// Takes the player off their stage, so that its game saves for the last time.
    pub fn close(&mut self) {
        self.room.iter_mut().for_each(crate::Room::adjourn);
        self.collect();
    }

    pub(super) fn hurry(&mut self, now: f64) {
        if let Some(keeping) = &mut self.keeping
            && let Some(pace) = keeping.pace
            && (now >= keeping.next_flush || keeping.urgent_ticks > 0)
            && keeping.unanswered == 0
            && !keeping.failing
        {
            keeping.next_flush = now + pace;
            keeping.urgent_ticks = keeping.urgent_ticks.saturating_sub(1);
            self.save_now();
        }
    }
}
