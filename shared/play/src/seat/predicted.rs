//! One game's prediction, view and bot, behind a face that has no game's types in it.

use super::{Aged, Controls, Sight, Viewer};
use crate::bounds::bound_intent;
use crate::room::whole_step;
use crate::{Body, Bot, Game, Random, Rig, Senses, Subscriptions, View};
use parlor_protocol::snapshot::{Progress, Replica};
use parlor_protocol::{
    Buttons, Fault, Intent, Member, SeatId, TICK_RATE, TICK_SECONDS, Tick, World, decode, encode,
};
use parlor_scene::{Scene, Wish};
use parlor_space::Place;
use std::collections::{BTreeMap, VecDeque};

/// Events and deeds that are kept for a frame that is slow to come. Older ones are dropped.
const MAX_UNSHOWN: usize = 256;

/// The part of a tick that has passed, for drawing the body between ticks.
pub(crate) struct Partial {
    /// The number that its intent will have.
    pub(super) number: u32,
    pub(super) intent: Intent,
    pub(super) seconds: f32,
}

pub(crate) struct Frame<'a> {
    pub(super) now: f64,
    pub(super) moment: f64,
    pub(super) viewer: Viewer,
    pub(super) seat: SeatId,
    pub(super) partial: Partial,
    /// Where to draw the player's own body, or a watcher's free camera.
    pub(super) rig: Option<Rig>,
    pub(super) controls: &'a Controls,
    pub(super) buttons: Buttons,
    pub(super) wishes: &'a [Wish],
    pub(super) members: &'a BTreeMap<SeatId, Member>,
    pub(super) regions: &'a Subscriptions,
    pub(super) replica: &'a Replica,
}

pub(crate) trait Local: Send {
    fn follow(&mut self, world: &World, regions: &Subscriptions);
    /// Starts again from the room's state, and replays what the room has not applied yet.
    fn rewind(&mut self, world: &World, seat: SeatId, done: Progress, unapplied: &VecDeque<Intent>);
    fn step(&mut self, number: u32, intent: &Intent, now: f64);
    fn command(&mut self, before: u32, bytes: &[u8]) -> Result<(), Fault>;
    fn handle_event(&mut self, tick: Tick, bytes: &[u8]) -> Result<(), Fault>;
    /// After the last whole tick.
    fn rig(&self) -> Option<Rig>;
    fn rig_after(&self, partial: &Partial) -> Option<Rig>;
    /// Where an intent's teleport would end, if the body were ready for it.
    fn landing(&self, intent: &Intent) -> Option<Place>;
    fn radius(&self) -> f32;
    /// At a moment between snapshots, or with none in the newest.
    fn rigs(&self, replica: &Replica, moment: Option<f64>) -> Vec<(SeatId, Rig)>;
    fn take_over(&mut self, seed: u64);
    /// What the bot wants, if it has taken over.
    fn think(&mut self, tick: Tick, world: &World, seat: SeatId) -> Option<Intent>;
    fn draw(&mut self, frame: Frame<'_>, scene: &mut Scene);
    /// The next command of the view's, or of the bot's if it has taken over.
    fn poll_command(&mut self) -> Option<Vec<u8>>;
}

pub(crate) struct Predicted<G: Game> {
    level: G::Level,
    body: Option<G::Body>,
    /// Each with the number of the intent that it comes before.
    commands: Vec<(u32, G::Command)>,
    commands_settled: u32,
    /// Each with the local time that it was done at.
    deeds: VecDeque<(f64, G::Deed)>,
    /// The newest intent whose deed has been noted. A deed is shown once, however often replayed.
    newest_deed: u32,
    events: VecDeque<(Tick, G::Event)>,
    view: Option<G::View>,
    bot: Option<G::Bot>,
}

fn keep<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() == MAX_UNSHOWN {
        queue.pop_front();
    }
    queue.push_back(item);
}

impl<G: Game> Predicted<G> {
    pub(crate) fn new(level: G::Level) -> Self {
        Self {
            level,
            body: None,
            commands: Vec::new(),
            commands_settled: 0,
            deeds: VecDeque::new(),
            newest_deed: 0,
            events: VecDeque::new(),
            view: None,
            bot: None,
        }
    }

    fn preview(&self, partial: &Partial) -> Option<(G::Body, Option<G::Deed>)> {
        let mut body = self.body.clone()?;
        let intent = bound_intent(partial.intent.clone());
        let deed = G::step(&self.level, &mut body, &intent, partial.seconds);
        Some((body, deed))
    }

    /// Notes a deed of the intent with this number, which is `seconds` old at `now`.
    fn note(&mut self, number: u32, intent: &Intent, seconds: f32, now: f64, deed: G::Deed) {
        if number > self.newest_deed {
            self.newest_deed = number;
            let moment = intent.shot.map_or(0.0, |shot| shot.moment);
            let age = (seconds - moment * TICK_SECONDS).max(0.0);
            keep(&mut self.deeds, (now - f64::from(age), deed));
        }
    }
}

impl<G: Game> Local for Predicted<G> {
    fn follow(&mut self, world: &World, regions: &Subscriptions) {
        G::follow(&mut self.level, world, regions);
    }

    fn rewind(
        &mut self,
        world: &World,
        seat: SeatId,
        done: Progress,
        unapplied: &VecDeque<Intent>,
    ) {
        let settled = done.commands.saturating_sub(self.commands_settled) as usize;
        self.commands.drain(..settled.min(self.commands.len()));
        self.commands_settled = done.commands;
        self.body = world.get(seat.0.into());
        let Some(body) = &mut self.body else {
            return;
        };
        let mut commands = self.commands.iter().peekable();
        for (intent, number) in unapplied.iter().zip(u64::from(done.intent) + 1..) {
            while let Some((_, command)) = commands.next_if(|(at, _)| u64::from(*at) <= number) {
                G::foresee(&self.level, body, command);
            }
            whole_step::<G>(&self.level, body, intent.clone());
        }
        commands.for_each(|(_, command)| G::foresee(&self.level, body, command));
    }

    fn step(&mut self, number: u32, intent: &Intent, now: f64) {
        if let Some(body) = &mut self.body
            && let Some(deed) = whole_step::<G>(&self.level, body, intent.clone())
        {
            self.note(number, intent, TICK_SECONDS, now, deed);
        }
    }

    fn command(&mut self, before: u32, bytes: &[u8]) -> Result<(), Fault> {
        let command = decode(bytes)?;
        if let Some(body) = &mut self.body {
            G::foresee(&self.level, body, &command);
            G::anticipate(&mut self.level, body, &command);
        }
        self.commands.push((before, command));
        Ok(())
    }

    fn handle_event(&mut self, tick: Tick, bytes: &[u8]) -> Result<(), Fault> {
        keep(&mut self.events, (tick, decode(bytes)?));
        Ok(())
    }

    fn rig(&self) -> Option<Rig> {
        self.body.as_ref().map(|body| *body.rig())
    }

    fn rig_after(&self, partial: &Partial) -> Option<Rig> {
        self.preview(partial).map(|(body, _)| *body.rig())
    }

    fn landing(&self, intent: &Intent) -> Option<Place> {
        let mut body = self.body.clone()?;
        body.rig_mut().owed = 0.0;
        G::step(&self.level, &mut body, intent, 0.0);
        Some(body.rig().origin)
    }

    fn radius(&self) -> f32 {
        G::RADIUS
    }

    fn rigs(&self, replica: &Replica, moment: Option<f64>) -> Vec<(SeatId, Rig)> {
        let rig = |(key, body): (u32, G::Body)| (SeatId(key as u16), *body.rig());
        match moment {
            Some(moment) => (replica.between(moment))
                .map(|body| rig((body.key, body.blended)))
                .collect(),
            None => replica.newest().all().map(rig).collect(),
        }
    }

    fn take_over(&mut self, seed: u64) {
        self.bot = Some(G::Bot::new(Random::new(seed)));
    }

    fn think(&mut self, tick: Tick, world: &World, seat: SeatId) -> Option<Intent> {
        let (level, body) = (&self.level, self.body.as_ref()?);
        let senses = Senses {
            tick,
            level,
            world,
            seat,
            body,
        };
        Some(self.bot.as_mut()?.think(&senses))
    }

    fn draw(&mut self, frame: Frame<'_>, scene: &mut Scene) {
        let Frame {
            now,
            moment,
            partial,
            ..
        } = frame;
        let (mut own, deed) = self.preview(&partial).unzip();
        if let Some(deed) = deed.flatten() {
            self.note(partial.number, &partial.intent, partial.seconds, now, deed);
        }
        if let Some((body, rig)) = own.as_mut().zip(frame.rig) {
            *body.rig_mut() = rig;
        }
        let aged_deed = |(at, what): (f64, G::Deed)| Aged {
            age: (now - at) as f32,
            what,
        };
        let deeds: Vec<_> = self.deeds.drain(..).map(aged_deed).collect();
        let due = self
            .events
            .partition_point(|(tick, _)| f64::from(tick.0) <= moment);
        let aged_event = |(tick, what): (Tick, G::Event)| {
            let age = (moment - f64::from(tick.0)) as f32 / TICK_RATE as f32;
            Aged { age, what }
        };
        let events: Vec<_> = self.events.drain(..due).map(aged_event).collect();
        let sight = Sight {
            now,
            moment,
            viewer: frame.viewer,
            level: &self.level,
            seat: frame.seat,
            own: own.as_ref(),
            rig: frame.rig,
            controls: frame.controls,
            buttons: frame.buttons,
            wishes: frame.wishes,
            deeds: &deeds,
            events: &events,
            members: frame.members,
            regions: frame.regions,
            replica: frame.replica,
        };
        let view = self
            .view
            .get_or_insert_with(|| G::View::new(&self.level, scene));
        view.draw(&sight, scene);
    }

    fn poll_command(&mut self) -> Option<Vec<u8>> {
        let seen = self.view.as_mut().and_then(View::poll_command);
        Some(encode(&self.bot.as_mut().map_or(seen, Bot::poll_command)?))
    }
}
