//! The room's side of a command: the checks that only it can make, and the doing.

use crate::command::{Command, History, REACH};
use crate::gates::{self, End};
use crate::grid::{block_at, middle};
use crate::keeper::Agent;
use crate::life::{Hand, Hazard, Stage, Who};
use crate::motion::{Deed, GRAVITY, touches};
use crate::tables::{TUNING, leavings};
use crate::{Voxel, builder::Builder};
use glam::{IVec3, Vec3};
use parlor_play::Table;
use parlor_protocol::{SeatId, TICK_RATE, Tick};
use parlor_voxels::Block;

/// Metres that a block's middle may be beyond what a client reaches: an outstretched arm, a leaning
/// head, half a block's diagonal and a tick's flight.
const SLACK: f32 = 3.5;
/// Edits and other deeds in a second, kept up and in one burst. Fast clicking makes half as many.
const RATE: u32 = 20;
const BURST: u32 = 40;

/// What the room remembers of one player's work.
#[derive(Default)]
pub(crate) struct Worker {
    history: History,
    hand: Hand,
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

impl Worker {
    pub(crate) fn carry_out(
        &mut self,
        stage: &mut Stage<'_>,
        seat: SeatId,
        command: Command,
    ) -> Result<(), String> {
        let (now, survives) = (stage.table.tick, stage.is_survival());
        let body = stage.body(seat).ok_or("You have no body.")?;
        body.heed(&command);
        let body = body.clone();
        match command {
            Command::Range(chunks) => stage.keeper.set_range(seat, chunks),
            Command::Select(_)
            | Command::Take(_)
            | Command::Fly(_)
            | Command::Flashlight(_)
            | Command::FreeCamera(_) => {}
            _ if survives && (body.waiting || body.dead) => {}
            Command::Undo | Command::Open(..) | Command::SetTime(_) | Command::PauseTime(_)
                if survives =>
            {
                return Err("That is for creative worlds.".to_owned());
            }
            Command::Dig(at) | Command::Place(at, _) => {
                self.pace(now)?;
                reach(&body, at.into(), REACH)?;
                self.edit(stage, seat, command)?;
            }
            Command::Undo => {
                self.pace(now)?;
                self.edit(stage, seat, command)?;
            }
            Command::Open(second, end) => {
                self.pace(now)?;
                reach(&body, end.at(), gates::RANGE)?;
                open(stage.table, seat.0.into(), second, end)?;
            }
            Command::ClosePortals => stage.table.level.gates.set(seat.0.into(), [None; 2]),
            Command::SetTime(share) => {
                stage.table.level.clock.set(now, share);
                stage.keeper.note_header();
            }
            Command::PauseTime(paused) => {
                stage.table.level.clock.pause(now, paused);
                stage.keeper.note_header();
            }
            Command::Begin(_) | Command::Shut | Command::Draw(_) => {
                self.hand.carry_out(stage, seat, command)?
            }
            _ => {
                self.pace(now)?;
                if let Command::Use(at) | Command::Apply(at) = command {
                    reach(&body, at.into(), REACH)?;
                    stage.keeper.objection(at.into()).map_or(Ok(()), Err)?;
                }
                self.hand.carry_out(stage, seat, command)?;
            }
        }
        Ok(())
    }

    fn edit(
        &mut self,
        stage: &mut Stage<'_>,
        seat: SeatId,
        command: Command,
    ) -> Result<(), String> {
        let Some((at, block)) = command.edit(stage.level(), &mut self.history).transpose()? else {
            return Ok(());
        };
        let half = block.partner().map(|(way, half)| (at + way, half));
        for (at, block) in half.into_iter().chain([(at, block)]) {
            let mut bodies = stage
                .table
                .players
                .values()
                .map(|player| player.body.feet());
            // What an undo brings back lifts whoever stands there.
            if command != Command::Undo && bodies.any(|feet| touches(feet, at, block)) {
                return Err("Someone is in the way.".to_owned());
            }
            stage.keeper.objection(at).map_or(Ok(()), Err)?;
        }
        let (was, held) = (stage.block(at), stage.held(seat));
        match (block, stage.is_survival()) {
            (Block::AIR, true) => return Ok(self.hand.finish_digging(stage, seat, at)?),
            (Block::AIR, false) => stage.smash(at, Some(held)),
            (_, true) if held.places().map(Block::base) != Some(block.base()) => {
                return Err("You are not holding that.".to_owned());
            }
            _ => {
                stage.leave(middle(at), leavings(was, None));
                stage.exchange(seat, held.leaves());
                if was.partner().is_some() {
                    stage.smash(at, None);
                }
                stage.keeper.set(stage.table, at, block, Agent::Player);
                if let Some((at, half)) = half.filter(|(at, _)| stage.block(*at).is_replaceable()) {
                    stage.leave(middle(at), leavings(stage.block(at), None));
                    stage.set(at, half);
                }
            }
        }
        self.history.note(&command, at, was, block);
        Ok(())
    }
}

/// A landing hurts by the height that it would take to fall so fast, unless it is in a liquid.
pub(crate) fn land(stage: &mut Stage<'_>, seat: SeatId, deed: Deed) {
    if let (Deed::Landed(speed), Some(feet)) = (deed, stage.body(seat).map(|body| body.feet()))
        && stage
            .block(block_at(feet + Vec3::Y * 0.2))
            .fluid()
            .is_none()
    {
        let beyond = speed * speed / (2.0 * GRAVITY) - TUNING.safe_fall;
        stage.harm(Who::Player(seat), beyond.ceil(), Hazard::Fall, Vec3::ZERO);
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
