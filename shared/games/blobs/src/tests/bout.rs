//! The rules alone, with blobs put where a test wants them.

use crate::Blobs;
use crate::blob::Blob;
use crate::bot::BlobBot;
use crate::level::{UNIT, place};
use crate::lives::GUARD_TICKS;
use crate::pellets::TILES;
use glam::Vec2;
use parlor_play::{Bot, Game, Guest, Player, Random, Senses, Table};
use parlor_protocol::{Buttons, Intent, Name, Record, SeatId, Setup, TICK_SECONDS, Tick, World};
use std::collections::BTreeMap;

pub(super) struct Bout {
    pub(super) game: Blobs,
    pub(super) table: Table<Blobs>,
    /// What each player does on every tick.
    pub(super) intents: BTreeMap<SeatId, Intent>,
    pub(super) bots: BTreeMap<SeatId, BlobBot>,
    /// Whether the field is kept clear of pellets.
    pub(super) bare: bool,
}

impl Bout {
    pub(super) fn open(seed: u64, options: &str) -> Self {
        let options = options.into();
        let level = Blobs::level(&Setup { seed, options }).unwrap();
        let mut table = Table::new(Tick(0), level, Random::new(!seed));
        Self {
            game: Blobs::open(&mut table),
            table,
            intents: BTreeMap::new(),
            bots: BTreeMap::new(),
            bare: false,
        }
    }

    /// Unguarded blobs of these masses at these points, on a field with no pellets or burrs.
    pub(super) fn of(blobs: &[(u32, Vec2)]) -> Self {
        let mut bout = Self::open(1, r#"{"burrs": false}"#);
        bout.bare = true;
        blobs.iter().for_each(|_| bout.enter(None));
        bout.run(GUARD_TICKS);
        for (seat, (mass, at)) in (0..).zip(blobs) {
            bout.set(seat, *mass, *at);
        }
        bout
    }

    /// Seats a person, or a bot with this seed.
    pub(super) fn enter(&mut self, bot: Option<u64>) {
        let seat = SeatId(self.table.players.len() as u16);
        let mut guest = Guest::new(Name::new(&format!("Guest {}", seat.0)));
        guest.bot = bot.is_some();
        self.table.guests.insert(seat, guest);
        let body = self.game.enter(&mut self.table, seat).snapped();
        self.table.players.insert(seat, Player::new(body));
        self.bots
            .extend(bot.map(|seed| (seat, BlobBot::new(Random::new(seed)))));
    }

    pub(super) fn player(&mut self, seat: u16) -> &mut Player<Blob> {
        self.table.players.get_mut(&SeatId(seat)).unwrap()
    }

    pub(super) fn blob(&self, seat: u16) -> &Blob {
        &self.table.players[&SeatId(seat)].body
    }

    pub(super) fn set(&mut self, seat: u16, mass: u32, at: Vec2) {
        let blob = &mut self.player(seat).body;
        (blob.cells[0].mass, blob.rig.origin) = (mass, place(at));
    }

    /// Holds an aim point, in units from the blob, and buttons.
    pub(super) fn hold(&mut self, seat: u16, aim: Vec2, buttons: Buttons) {
        let intent = Intent {
            target: aim * UNIT,
            buttons,
            ..Intent::default()
        };
        self.intents.insert(SeatId(seat), intent);
    }

    pub(super) fn cells(&self, seat: u16) -> Vec<u32> {
        let living = self.blob(seat).living();
        living.map(|(_, cell)| cell.mass).collect()
    }

    /// Of every blob and every crumb.
    pub(super) fn total_mass(&self) -> u32 {
        let blobs = self.table.players.values().map(|player| player.body.mass());
        let crumbs = self.game.crumbs.lying.iter().map(|(_, crumb)| crumb.mass);
        blobs.chain(crumbs).sum()
    }

    pub(super) fn run(&mut self, ticks: u32) {
        let (table, world) = (&mut self.table, World::default());
        for _ in 0..ticks {
            table.tick = table.tick.after(1);
            if self.bare {
                table.level.pellets.tiles = [0; TILES];
            }
            for seat in Vec::from_iter(table.players.keys().copied()) {
                let body = &table.players[&seat].body;
                let senses = Senses::new(table.tick, &table.level, &world, seat, body);
                let thought = self.bots.get_mut(&seat).map(|bot| bot.think(&senses));
                let intent = thought.or(self.intents.get(&seat).cloned());
                let body = &mut table.players.get_mut(&seat).unwrap().body;
                let intent = intent.unwrap_or_default().snapped();
                let deed = Blobs::step(&table.level, body, &intent, TICK_SECONDS);
                *body = body.snapped();
                if let Some(deed) = deed {
                    self.game.act(table, seat, deed);
                }
            }
            self.game.tick(table);
            for player in table.players.values_mut() {
                player.body = player.body.snapped();
            }
        }
    }

    /// Plays until `done` holds, and returns how many ticks that took.
    pub(super) fn until(&mut self, most: u32, mut done: impl FnMut(&mut Self) -> bool) -> u32 {
        let ticks = (1..=most).find(|_| {
            self.run(1);
            done(self)
        });
        ticks.expect("it happens in time")
    }
}
