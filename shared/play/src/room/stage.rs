//! One game in a room: who plays and who watches, their inputs, and their snapshots.

use super::inbox::{Due, Inbox};
use super::roster::{Roster, is_spectator};
use super::{ConnectionId, Output, Rules};
use crate::errand::Address;
use crate::regions::Bulletin;
use crate::{Answer, Entry, Errand, Shelf, Ticket};
use parlor_protocol::snapshot::{Eye, Feed, History, Interest};
use parlor_protocol::{
    Bulk, Epoch, Fault, Inputs, Lane, RegionNews, RegionState, SeatId, ServerMessage, Setup, Tick,
    World, encode,
};
use std::collections::BTreeMap;
use std::sync::Arc;

struct Client {
    epoch: Epoch,
    feed: Feed,
    inbox: Inbox,
}

pub(super) struct Stage {
    /// Tells this stage from an earlier one of the same game.
    serial: u32,
    pub(super) answers: Vec<(Ticket, Answer)>,
    entry: Entry,
    shelf: Arc<Shelf>,
    setup: Setup,
    tick: Tick,
    rules: Box<dyn Rules>,
    clients: BTreeMap<SeatId, Client>,
    /// Clients with no body, in the order that they will get one.
    watchers: Vec<SeatId>,
    bots: Vec<SeatId>,
    world: World,
    history: History,
    /// Those of the client whose snapshot is being written.
    eyes: Vec<Eye>,
}

impl Stage {
    pub(super) fn open(
        entry: Entry,
        shelf: Arc<Shelf>,
        setup: Setup,
        serial: u32,
        tick: Tick,
    ) -> Result<Self, String> {
        Ok(Self {
            serial,
            answers: Vec::new(),
            entry,
            shelf,
            tick,
            rules: (entry.rules)(&setup, tick)?,
            setup,
            clients: BTreeMap::new(),
            watchers: Vec::new(),
            bots: Vec::new(),
            world: World::default(),
            history: History::default(),
            eyes: Vec::new(),
        })
    }

    /// Whether it is the one that asked, and no later stage of the same game.
    pub(super) fn is_at(&self, address: Address) -> bool {
        self.serial == address.stage
    }

    /// Its clients, but for spectators.
    pub(super) fn people(&self) -> usize {
        self.clients
            .keys()
            .filter(|seat| !is_spectator(**seat))
            .count()
    }

    pub(super) fn fingerprint(&self, hash: u64) -> u64 {
        self.world.fingerprint(hash)
    }

    /// Metres from a listener to a speaker by the shortest way, also through a portal. Someone who is
    /// nowhere is near everyone.
    pub(super) fn between(&mut self, listener: SeatId, speaker: SeatId) -> f32 {
        self.eyes.clear();
        self.rules.look(listener, &mut self.eyes);
        let Some(mouth) = self
            .rules
            .place_of(speaker)
            .filter(|_| !self.eyes.is_empty())
        else {
            return 0.0;
        };
        let way = |eye: &Eye| Some(eye.distance + mouth.seen_from(eye.place)?.length());
        (self.eyes.iter().filter_map(way)).fold(f32::INFINITY, f32::min)
    }

    pub(super) fn enter(&mut self, seat: SeatId, roster: &mut Roster) {
        roster.move_to(seat, self.entry.info.name);
        self.restart(seat, roster);
        if !is_spectator(seat) {
            self.watchers.push(seat);
            self.fill(roster);
        }
    }

    /// Starts a client's baselines, inputs and regions afresh, under a new epoch.
    pub(super) fn restart(&mut self, seat: SeatId, roster: &mut Roster) {
        let occupant = roster.occupant(seat);
        let epoch = Epoch(occupant.epoch.0.wrapping_add(1));
        occupant.epoch = epoch;
        let (feed, inbox) = (Feed::new(seat, epoch), Inbox::default());
        self.clients.insert(seat, Client { epoch, feed, inbox });
        self.rules.regions().resend(seat);
        let stage = ServerMessage::Stage {
            epoch,
            game: self.entry.info.name.to_owned(),
            setup: self.setup.clone(),
            tick: self.tick,
        };
        roster.tell(seat, &stage);
    }

    pub(super) fn leave(&mut self, seat: SeatId, roster: &mut Roster) {
        self.clients.remove(&seat);
        self.watchers.retain(|watcher| *watcher != seat);
        self.rules.leave(seat);
        self.fill(roster);
        // The stage may close before its next tick, and what the rules save now must not be lost.
        self.send_errands(roster);
    }

    pub(super) fn flush(&mut self, roster: &mut Roster) {
        self.rules.flush();
        self.send_errands(roster);
    }

    pub(super) fn suspend(&mut self, roster: &mut Roster) {
        self.rules.suspend();
        self.send_errands(roster);
    }

    pub(super) fn rename(&mut self, seat: SeatId, roster: &Roster) {
        self.rules.rename(seat, roster.guest(seat));
    }

    /// Gives bodies to watchers while there is room, and makes up the numbers with bots.
    fn fill(&mut self, roster: &mut Roster) {
        let capacity = usize::from(self.entry.info.capacity);
        let people = self.people().min(capacity);
        let wanted = match people {
            0 => 0,
            _ => self.rules.bots_wanted(people).min(capacity - people),
        };
        for bot in self.bots.split_off(wanted.min(self.bots.len())) {
            self.rules.leave(bot);
            roster.remove(bot);
        }
        let playing = self.people() - self.watchers.len();
        for seat in self.watchers.drain(..people - playing) {
            self.rules.enter(seat, roster.guest(seat));
        }
        while self.bots.len() < wanted {
            let bot = roster.add_bot(self.entry.info.name);
            self.rules.enter(bot, roster.guest(bot));
            self.bots.push(bot);
        }
    }

    /// Returns how many of the intents are new, unless they are for another stage.
    pub(super) fn handle_inputs(
        &mut self,
        seat: SeatId,
        inputs: &Inputs,
        roster: &mut Roster,
    ) -> Option<usize> {
        let client = self
            .clients
            .get_mut(&seat)
            .filter(|client| client.epoch == inputs.epoch)?;
        client.feed.acknowledge(inputs.acks);
        let fresh = client.inbox.add_inputs(inputs);
        if fresh > 0 {
            roster.occupant(seat).last_intent = self.tick;
        }
        if let Some(camera) = inputs.gaze.camera {
            self.rules.set_camera(seat, camera);
        }
        Some(fresh)
    }

    pub(super) fn handle_command(
        &mut self,
        seat: SeatId,
        epoch: Epoch,
        before: u32,
        body: Vec<u8>,
    ) -> Result<(), Fault> {
        match self.clients.get_mut(&seat) {
            Some(client) if client.epoch == epoch => {
                self.rules.check_command(&body)?;
                client.inbox.add_command(before, body)
            }
            _ => Ok(()),
        }
    }

    /// Plays a tick, and returns the players whom the rules send to another game.
    pub(super) fn tick(&mut self, tick: Tick, roster: &mut Roster) -> Vec<(SeatId, String)> {
        self.tick = tick;
        self.rules
            .begin_tick(tick, std::mem::take(&mut self.answers));
        self.apply_inputs(roster);
        self.rules.end_tick(&self.world);
        self.world.renew(|world| {
            self.rules.publish(world);
            for seat in self.clients.keys().filter(|seat| !is_spectator(**seat)) {
                let tracking = &roster.occupant(*seat).tracking;
                world.put_at(
                    seat.0.into(),
                    Some(*seat),
                    self.rules.place_of(*seat),
                    tracking,
                );
            }
        });
        self.history.record(tick, &self.world);
        self.send_events(roster);
        self.send_regions(roster);
        self.send_errands(roster);
        std::mem::take(&mut self.rules.effects().travels)
    }

    fn apply_inputs(&mut self, roster: &mut Roster) {
        for (seat, client) in &mut self.clients {
            self.rules.set_away(*seat, roster.occupant(*seat).away);
            client.inbox.begin_tick();
            while let Some(due) = client.inbox.pop() {
                match due {
                    Due::Step(step) => {
                        if let Some(claimed) = &step.tracking {
                            roster.occupant(*seat).track(claimed, self.tick);
                        }
                        let lag = f64::from(self.tick.0) - step.seen;
                        self.rules.step(*seat, step.intent, lag as f32);
                    }
                    Due::Command(body) => {
                        if let Err(reason) = self.rules.obey(*seat, &body) {
                            roster.tell(*seat, &ServerMessage::Refused(reason));
                        }
                    }
                }
            }
        }
    }

    fn send_events(&mut self, roster: &mut Roster) {
        for body in self.rules.effects().events.drain(..) {
            let tick = self.tick;
            let event = ServerMessage::Event { tick, body };
            self.clients
                .keys()
                .for_each(|seat| roster.tell(*seat, &event));
        }
    }

    fn send_regions(&mut self, roster: &mut Roster) {
        let bulletins = self.rules.regions().bulletins.drain(..);
        for (seat, key, bulletin) in bulletins.filter(|(seat, ..)| self.clients.contains_key(seat))
        {
            let news = match bulletin {
                Bulletin::Changed(splice) => RegionNews::Changed(splice),
                Bulletin::Closed => RegionNews::Closed,
                Bulletin::Whole { version, bytes } => {
                    let occupant = roster.occupant(seat);
                    occupant.region_tickets += 1;
                    let ticket = occupant.region_tickets;
                    let state = Bulk::Region(RegionState { ticket, bytes });
                    roster.send(seat, Lane::Bulk, encode(&state));
                    RegionNews::Opened { ticket, version }
                }
            };
            roster.tell(seat, &ServerMessage::Region(key, news));
        }
    }

    pub(super) fn write_snapshots(
        &mut self,
        roster: &Roster,
        mut send: impl FnMut(ConnectionId, &[u8]),
    ) {
        for (seat, client) in &mut self.clients {
            if let Some(connection) = roster.connection_of(*seat) {
                self.eyes.clear();
                let horizon = self.rules.look(*seat, &mut self.eyes);
                let interest = Interest {
                    eyes: &self.eyes,
                    horizon,
                };
                send(
                    connection,
                    client
                        .feed
                        .write(&mut self.history, client.inbox.progress, interest),
                );
            }
        }
    }

    fn send_errands(&mut self, roster: &mut Roster) {
        for (ticket, request) in self.rules.effects().requests.drain(..) {
            let stage = self.serial;
            let errand = Errand::new(Address { stage, ticket }, &self.entry, &self.shelf, request);
            roster.outputs.push_back(Output::Errand(errand));
        }
    }
}
