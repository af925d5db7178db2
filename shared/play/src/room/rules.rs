//! One game's rules behind a face that has no game's types in it.

use crate::bounds::bound_intent;
use crate::table::Effects;
use crate::{Answer, Body, Bot, Game, Guest, Player, Random, Regions, Senses, Table, Ticket};
use parlor_protocol::snapshot::Eye;
use parlor_protocol::{Fault, Intent, Record, SeatId, Setup, TICK_SECONDS, Tick, World, decode};
use parlor_space::Place;
use std::collections::BTreeMap;

pub(crate) trait Rules: Send {
    fn bots_wanted(&self, people: usize) -> usize;
    fn enter(&mut self, seat: SeatId, guest: Guest);
    fn leave(&mut self, seat: SeatId);
    fn rename(&mut self, seat: SeatId, guest: Guest);
    fn set_away(&mut self, seat: SeatId, away: bool);
    fn begin_tick(&mut self, tick: Tick, answers: Vec<(Ticket, Answer)>);
    /// Applies the intent of a player who saw the others `lag` ticks behind this one.
    fn step(&mut self, seat: SeatId, intent: Intent, lag: f32);
    fn set_camera(&mut self, seat: SeatId, place: Place);
    /// Where a seat's body is.
    fn place_of(&self, seat: SeatId) -> Option<Place>;
    /// Adds the places that a seat looks out from, and returns its horizon.
    fn look(&self, seat: SeatId, eyes: &mut Vec<Eye>) -> f32;
    fn check_command(&self, bytes: &[u8]) -> Result<(), Fault>;
    fn obey(&mut self, seat: SeatId, bytes: &[u8]) -> Result<(), String>;
    /// Lets the bots act on `world`, which is the last tick's, and advances the game.
    fn end_tick(&mut self, world: &World);
    fn publish(&self, world: &mut World);
    fn flush(&mut self);
    fn suspend(&mut self);
    fn effects(&mut self) -> &mut Effects;
    fn regions(&mut self) -> &mut Regions;
}

pub(crate) struct Refereed<G: Game> {
    game: G,
    table: Table<G>,
    bots: BTreeMap<SeatId, G::Bot>,
}

impl<G: Game> Refereed<G> {
    pub(crate) fn open(setup: &Setup, tick: Tick) -> Result<Self, String> {
        // Not the seed itself, which the level's layout has used.
        let random = Random::new(!setup.seed);
        let mut table = Table::new(tick, G::level(setup)?, random);
        let game = G::open(&mut table);
        let bots = BTreeMap::new();
        Ok(Self { game, table, bots })
    }
}

impl<G: Game> Rules for Refereed<G> {
    fn bots_wanted(&self, people: usize) -> usize {
        G::bots_wanted(&self.table.level, people)
    }

    fn enter(&mut self, seat: SeatId, guest: Guest) {
        let bot = guest.bot;
        self.table.guests.insert(seat, guest);
        self.table.watchers.remove(&seat);
        let body = self.game.enter(&mut self.table, seat).snapped();
        self.table.players.insert(seat, Player::new(body));
        if bot {
            let random = Random::new(self.table.random.bits());
            self.bots.insert(seat, G::Bot::new(random));
        }
    }

    fn leave(&mut self, seat: SeatId) {
        self.bots.remove(&seat);
        if let Some(player) = self.table.remove(seat) {
            self.game.leave(&mut self.table, seat, player.body);
        }
        self.table.guests.remove(&seat);
    }

    fn rename(&mut self, seat: SeatId, guest: Guest) {
        self.table
            .guests
            .entry(seat)
            .and_modify(|known| *known = guest);
    }

    fn set_away(&mut self, seat: SeatId, away: bool) {
        if let Some(player) = self.table.players.get_mut(&seat) {
            player.away = away;
        }
    }

    fn begin_tick(&mut self, tick: Tick, answers: Vec<(Ticket, Answer)>) {
        self.table.tick = tick;
        for (ticket, answer) in answers {
            self.game.answer(&mut self.table, ticket, answer);
        }
    }

    fn step(&mut self, seat: SeatId, intent: Intent, lag: f32) {
        self.table.set_lag(seat, lag);
        let Some(player) = self.table.players.get_mut(&seat) else {
            return;
        };
        if let Some(deed) = whole_step::<G>(&self.table.level, &mut player.body, intent) {
            self.game.act(&mut self.table, seat, deed);
        }
    }

    fn set_camera(&mut self, seat: SeatId, place: Place) {
        if !self.table.players.contains_key(&seat) {
            self.table.watchers.insert(seat, place);
        }
    }

    fn place_of(&self, seat: SeatId) -> Option<Place> {
        Some(self.table.players.get(&seat)?.body.rig().origin)
    }

    fn look(&self, seat: SeatId, eyes: &mut Vec<Eye>) -> f32 {
        let Table {
            level,
            players,
            watchers,
            ..
        } = &self.table;
        if let Some(place) = self.place_of(seat).or(watchers.get(&seat).copied()) {
            eyes.push(Eye {
                place,
                distance: 0.0,
            });
            eyes.extend(G::openings(level).iter().filter_map(|opening| {
                let distance = place.seen_from(opening.passage.from)?.length();
                Some(Eye {
                    place: opening.passage.to,
                    distance,
                })
            }));
        }
        players
            .get(&seat)
            .map_or(f32::INFINITY, |player| G::horizon(level, &player.body))
    }

    fn check_command(&self, bytes: &[u8]) -> Result<(), Fault> {
        decode::<G::Command>(bytes).map(drop)
    }

    fn obey(&mut self, seat: SeatId, bytes: &[u8]) -> Result<(), String> {
        if !self.table.players.contains_key(&seat) {
            return Err("someone who is watching cannot act".to_owned());
        }
        let command = decode(bytes).map_err(|fault| fault.to_string())?;
        self.game.obey(&mut self.table, seat, command)
    }

    fn end_tick(&mut self, world: &World) {
        let mut bots = std::mem::take(&mut self.bots);
        for (seat, bot) in &mut bots {
            let intent = bot.think(&Senses {
                tick: self.table.tick,
                level: &self.table.level,
                world,
                seat: *seat,
                body: &self.table.players[seat].body,
            });
            while let Some(command) = bot.poll_command() {
                // A bot learns of a refusal by seeing that nothing has changed.
                let _ = self.game.obey(&mut self.table, *seat, command);
            }
            self.step(*seat, intent.snapped(), 0.0);
        }
        self.bots = bots;
        self.game.tick(&mut self.table);
        for player in self.table.players.values_mut() {
            player.body = player.body.snapped();
        }
        self.table.remember();
    }

    fn publish(&self, world: &mut World) {
        for (seat, player) in &self.table.players {
            world.put_at(
                seat.0.into(),
                Some(*seat),
                Some(player.body.rig().origin),
                &player.body,
            );
        }
        self.game.publish(&self.table, world);
    }

    fn flush(&mut self) {
        self.game.flush(&mut self.table);
    }

    fn suspend(&mut self) {
        self.game.suspend(&mut self.table);
    }

    fn effects(&mut self) -> &mut Effects {
        &mut self.table.effects
    }

    fn regions(&mut self) -> &mut Regions {
        &mut self.table.regions
    }
}

/// One tick's step, exactly as both the room and the predicting client take it.
pub(crate) fn whole_step<G: Game>(
    level: &G::Level,
    body: &mut G::Body,
    intent: Intent,
) -> Option<G::Deed> {
    let deed = G::step(level, body, &bound_intent(intent), TICK_SECONDS);
    *body = body.snapped();
    deed
}
