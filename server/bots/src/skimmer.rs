//! The cheap half of a client: it sends what a whole one would, and decodes only headers.

use crate::motion::Stance;
use glam::Vec2;
use parlor_protocol::snapshot::{Acks, Header};
use parlor_protocol::{Down, Fault, Gaze, Inputs, Intent, Lane, Packet, TICK_RATE, Up};

#[derive(Default)]
pub(crate) struct Skimmer {
    pub(crate) snapshots: u64,
    acks: Acks,
    newest: Option<Header>,
    intents: Vec<Intent>,
    intents_made: u32,
}

impl Skimmer {
    pub(crate) fn read(&mut self, datagram: &[u8]) -> Result<(), Fault> {
        if Down::classify(datagram)? == Down::Snapshot
            && let Some(header) = self.acks.skim(datagram)?
        {
            self.snapshots += 1;
            self.newest = Some(header);
        }
        Ok(())
    }

    /// One tick's inputs, and a ping once a second.
    pub(crate) fn tick(&mut self, stance: Stance, mut send: impl FnMut(Packet)) {
        let Some(header) = self.newest else {
            return;
        };
        self.intents_made += 1;
        self.intents.push(Intent {
            head_shift: Vec2::from_angle(-stance.heading).rotate(stance.shift),
            yaw: stance.heading,
            ..Intent::default()
        });
        let unapplied = self.intents_made.saturating_sub(header.progress.intent) as usize;
        let repeated = unapplied.min(Inputs::MAX_INTENTS);
        self.intents
            .drain(..self.intents.len().saturating_sub(repeated));
        let inputs = Up::Inputs(Inputs {
            epoch: header.epoch,
            acks: self.acks,
            newest: self.intents_made,
            intents: self.intents.clone(),
            tracking: stance.tracking,
            gaze: Gaze {
                tick: header.tick,
                ..Gaze::default()
            },
        });
        let pings = self.intents_made.is_multiple_of(TICK_RATE);
        for up in [inputs].into_iter().chain(pings.then_some(Up::Ping(0))) {
            send(Packet::new(Lane::Latest, up.encode()));
        }
    }
}
