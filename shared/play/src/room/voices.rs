//! Passes each speaker's voice on at once, to those for whom it is among the loudest few.

use super::Room;
use super::ration::{Rate, Ration};
use parlor_protocol::{Earshot, Lane, SeatId, TICK_RATE, Tick, Voice};

/// Voices that a listener is sent at a time. Nobody follows more.
const MOST_HEARD: usize = 4;
/// Ticks without a frame after which a speaker's place among them is free.
const PAUSE_TICKS: u32 = 8;
/// Decibels by which a speaker must be louder to take another's place, so that equals do not swap.
const MARGIN: f32 = 6.0;
/// Decibels that a speaker's level falls by in a frame, so that it lasts from word to word.
const DECAY: f32 = 0.5;
/// Metres within which a voice is no louder for being nearer.
const NEAR: f32 = 2.0;
/// A tenth more frames than are spoken, and a second's worth at once.
const FRAMES: Rate = (TICK_RATE as f64 / 55.0, 50);

#[derive(Debug, Default)]
pub(super) struct Throat {
    level: f32,
    frames: Ration,
}

/// Whom a listener is being sent, with how loud each is there, and when they last spoke.
#[derive(Debug, Default)]
pub(super) struct Ears(Vec<(SeatId, f32, Tick)>);

impl Ears {
    fn admit(&mut self, speaker: SeatId, loudness: f32, now: Tick) -> bool {
        let heard = &mut self.0;
        heard.retain(|(seat, _, last)| *seat != speaker && now.since(*last) <= PAUSE_TICKS);
        if heard.len() == MOST_HEARD {
            heard.sort_by(|a, b| b.1.total_cmp(&a.1));
            heard.pop_if(|(_, faintest, _)| loudness > *faintest + MARGIN);
        }
        let has_room = heard.len() < MOST_HEARD;
        heard.extend(has_room.then_some((speaker, loudness, now)));
        has_room
    }
}

impl Room {
    /// Whether anyone has just spoken. A host should then take packets as they come.
    pub fn is_talking(&self) -> bool {
        (self.last_voice).is_some_and(|last| self.tick.since(last) <= PAUSE_TICKS)
    }

    pub(super) fn read_voice(&mut self, speaker: SeatId, voice: &Voice) {
        let (now, occupant) = (self.tick, self.roster.occupant(speaker));
        let throat = &mut occupant.presence.throat;
        if occupant.muted || !throat.frames.spend(now, FRAMES) {
            return;
        }
        throat.level = f32::from(voice.level.min(100)).max(throat.level - DECAY);
        let (level, game) = (throat.level, occupant.game);
        self.last_voice = Some(now);
        let (mut stage, mut audience) = (self.stages.get_mut(game), Vec::new());
        for (seat, listener) in self.roster.clients().filter(|(seat, _)| *seat != speaker) {
            let (heed, ears) = (&listener.presence.heed, &mut listener.presence.ears);
            let metres = match (heed.earshot, &mut stage) {
                _ if heed.muted.contains(&speaker) || heed.blocked.contains(&speaker) => continue,
                (Earshot::Party, _) => 0.0,
                (Earshot::Stage, _) if listener.game == game => 0.0,
                (Earshot::Near, Some(stage)) if listener.game == game => {
                    stage.between(seat, speaker)
                }
                _ => continue,
            };
            let loudness = level - 20.0 * libm::log10f((metres / NEAR).max(1.0));
            if metres <= Earshot::NEAR_METRES && ears.admit(speaker, loudness, now) {
                audience.push(seat);
            }
        }
        let datagram = voice.encode(Some(speaker));
        for seat in audience {
            self.roster.send(seat, Lane::Latest, datagram.clone());
        }
    }
}
