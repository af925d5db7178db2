//! The room's side of a command: the checks that only it can make, and the doing.

use crate::command::{Command, History, REACH};
use crate::gates::{self, End};
use crate::grid::middle;
use crate::motion::touches;
use crate::{Voxel, builder::Builder};
use glam::IVec3;
use parlor_play::Table;
use parlor_protocol::{SeatId, TICK_RATE, Tick};

/// Metres that a block's middle may be beyond what a client reaches: an outstretched arm, a leaning
/// head, half a block's diagonal and a tick's flight.
const SLACK: f32 = 3.5;
/// Edits in a second, kept up and in one burst. Fast clicking makes half as many.
const RATE: u32 = 20;
const BURST: u32 = 40;

/// What the room remembers of one player's work.
#[derive(Default)]
pub(crate) struct Worker {
    history: History,
    /// When their edits so far would all have been made at the greatest rate, in ticks times `RATE`.
    busy_until: u64,
}

impl Worker {
    fn pace(&mut self, now: Tick) -> Result<(), &'static str> {
        let now = u64::from(now.0) * u64::from(RATE);
        let until = self.busy_until.max(now) + u64::from(TICK_RATE);
        if until > now + u64::from(BURST * TICK_RATE) {
            return Err("That is too much at once.");
        }
        self.busy_until = until;
        Ok(())
    }
}

fn reach(body: &Builder, at: IVec3, metres: f32) -> Result<(), &'static str> {
    match middle(at).minus(body.eyes()).length() <= metres + SLACK {
        _ if body.anchor.is_some() => Err("The free camera only looks."),
        true => Ok(()),
        false => Err("That is out of reach."),
    }
}

impl Voxel {
    pub(crate) fn carry_out(
        &mut self,
        table: &mut Table<Self>,
        seat: SeatId,
        command: Command,
    ) -> Result<(), String> {
        let player = table.players.get_mut(&seat).ok_or("You have no body.")?;
        player.body.heed(&command);
        let body = player.body.clone();
        let worker = self.workers.entry(seat).or_default();
        match command {
            Command::Dig(at) | Command::Place(at, _) => {
                worker.pace(table.tick)?;
                reach(&body, at.into(), REACH)?;
                self.edit(table, seat, command)?;
            }
            Command::Undo => {
                worker.pace(table.tick)?;
                self.edit(table, seat, command)?;
            }
            Command::Open(second, end) => {
                worker.pace(table.tick)?;
                reach(&body, end.at(), gates::RANGE)?;
                open(table, seat.0.into(), second, end)?;
            }
            Command::ClosePortals => table.level.gates.set(seat.0.into(), [None; 2]),
            Command::SetTime(share) => {
                table.level.clock.set(table.tick, share);
                self.keeper.note_clock();
            }
            Command::PauseTime(paused) => {
                table.level.clock.pause(table.tick, paused);
                self.keeper.note_clock();
            }
            Command::Range(chunks) => self.keeper.set_range(seat, chunks),
            Command::Select(_)
            | Command::Take(_)
            | Command::Fly(_)
            | Command::Flashlight(_)
            | Command::FreeCamera(_) => {}
        }
        Ok(())
    }

    fn edit(
        &mut self,
        table: &mut Table<Self>,
        seat: SeatId,
        command: Command,
    ) -> Result<(), String> {
        let history = &mut self.workers.entry(seat).or_default().history;
        let Some((at, block)) = command.edit(&table.level, history).transpose()? else {
            return Ok(());
        };
        let mut bodies = table.players.values().map(|player| player.body.feet());
        // What an undo brings back lifts whoever stands there.
        if command != Command::Undo && bodies.any(|feet| touches(feet, at, block)) {
            return Err("Someone is in the way.".to_owned());
        }
        if let Some(objection) = self.keeper.objection(at) {
            return Err(objection);
        }
        history.note(&command, at, table.level.block(at), block);
        self.keeper.set(table, at, block, true);
        Ok(())
    }
}

fn open(table: &mut Table<Voxel>, key: u32, second: bool, end: End) -> Result<(), &'static str> {
    let level = &mut table.level;
    if !end.is_sound() || !level.knows(end.at()) || !end.fits(level) {
        return Err("A portal needs a flat face of two whole blocks.");
    }
    if level.gates.is_taken(key, second, end) {
        return Err("There is a portal there already.");
    }
    let mut ends = level.gates.of(key);
    ends[usize::from(second)] = Some(end);
    level.gates.set(key, ends);
    Ok(())
}

/// Closes the portals whose blocks have been dug or built over.
pub(crate) fn close_broken_portals(table: &mut Table<Voxel>) {
    let level = &mut table.level;
    for (key, pair) in level.gates.pairs().clone() {
        let known = |end: &End| {
            let mut hosts = end.hosts().into_iter();
            hosts.all(|host| level.knows(host) && level.knows(host + end.normal()))
        };
        let whole = pair
            .ends()
            .map(|end| end.filter(|end| !known(end) || end.fits(level)));
        if whole != pair.ends() {
            level.gates.set(key, whole);
        }
    }
}
