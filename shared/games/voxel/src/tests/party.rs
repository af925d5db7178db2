//! A room and its clients in memory, with each client's world as it sees it.

use crate::level::Level;
use crate::{Builder, Command, Voxel};
use glam::IVec3;
use parlor_play::{Catalogue, Controls, Entry, Game, Rehearsal, Saves, Walk};
use parlor_protocol::{Buttons, Setup};
use parlor_voxels::Block;

pub(super) fn catalogue() -> Catalogue {
    Catalogue::new(&[Entry::of::<Voxel>()])
}

pub(super) struct Party {
    pub(super) rehearsal: Rehearsal,
    setup: Setup,
    /// A twin of each seat's own level, which is told the same, and the count of its edits.
    levels: Vec<(Level, u32)>,
}

impl Party {
    /// On a flat world, with everyone in the block at the origin.
    pub(super) fn of(clients: usize) -> Self {
        Self::with(clients, 1, "flat", Saves::default())
    }

    pub(super) fn with(clients: usize, seed: u64, kind: &str, saves: Saves) -> Self {
        let options = format!(r#"{{"type": "{kind}"}}"#).into_bytes();
        let setup = Setup { seed, options };
        let mut party = Self {
            rehearsal: Rehearsal::new(&catalogue(), "voxel", setup.clone()).unwrap(),
            setup,
            levels: Vec::new(),
        };
        party.rehearsal.saves = saves;
        for _ in 0..clients {
            party.join(false);
        }
        party.run(15);
        party
    }

    /// The same people in a new room, with only what the old one had saved.
    pub(super) fn after_a_kill(self) -> Self {
        let clients = self.levels.len();
        self.restarted(clients)
    }

    pub(super) fn restarted(self, clients: usize) -> Self {
        Self::with(clients, 1, "flat", self.rehearsal.saves)
    }

    /// Another client of the same player.
    pub(super) fn come_back(&mut self, client: usize) -> usize {
        self.levels.push((Voxel::level(&self.setup).unwrap(), 0));
        self.rehearsal.come_back(client, "")
    }

    pub(super) fn join(&mut self, autopilot: bool) -> usize {
        self.levels.push((Voxel::level(&self.setup).unwrap(), 0));
        self.rehearsal.join("", autopilot)
    }

    pub(super) fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.rehearsal.run(1);
            for (client, (level, _)) in self.levels.iter_mut().enumerate() {
                let seat = self.rehearsal.seat(client);
                if let Some(world) = seat.world() {
                    level.follow(world, seat.regions());
                }
            }
        }
    }

    pub(super) fn order(&mut self, client: usize, command: Command) {
        self.rehearsal.seat(client).command(&command).unwrap();
        let (level, asked) = &mut self.levels[client];
        *asked += u32::from(command.is_edit());
        level.anticipate(*asked, &command);
    }

    pub(super) fn walk(&mut self, client: usize, way: [f32; 2], buttons: Buttons) {
        self.rehearsal.seat(client).hold(Controls {
            walk: Walk::Across(way.into()),
            buttons,
            ..Controls::default()
        });
    }

    pub(super) fn level(&self, client: usize) -> &Level {
        &self.levels[client].0
    }

    pub(super) fn block(&self, client: usize, at: [i32; 3]) -> Block {
        self.level(client).block(IVec3::from(at))
    }

    /// As the room last told it.
    pub(super) fn body(&mut self, client: usize) -> Builder {
        let seat = self.rehearsal.seat(client);
        let (_, id) = seat.held().unwrap();
        seat.world().unwrap().get(id.0.into()).unwrap()
    }

    pub(super) fn refusals(&mut self, client: usize) -> Vec<String> {
        std::iter::from_fn(|| self.rehearsal.seat(client).poll_refusal()).collect()
    }

    #[track_caller]
    pub(super) fn assert_refused(&mut self, client: usize, reason: &str) {
        self.run(20);
        let refusals = self.refusals(client);
        assert!(
            matches!(&refusals[..], [only] if only.contains(reason)),
            "{refusals:?}"
        );
    }
}
