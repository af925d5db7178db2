//! What is heard in the arena, from what has changed since the last frame.

use super::{Other, cues, gates, music};
use crate::Arena;
use crate::bolt::{Bolt, Spark};
use crate::portals::{HALF_SIZE, Pair};
use crate::round::{Event, Round};
use glam::Vec3;
use parlor_play::{Footfall, Footfalls, Sight};
use parlor_protocol::{SeatId, TICK_RATE, TICK_SECONDS, Tick};
use parlor_scene::{Cue, Scene, Sound};
use parlor_space::Place;
use std::collections::{BTreeMap, BTreeSet};

/// Metres: three steps a second at full speed.
const STRIDE: f32 = 1.6;
/// Seconds from one swell of the portals' hum to the next, which overlaps it.
const HUM_SECONDS: f64 = 1.4;
/// The last seconds of being out, which are counted aloud.
const COUNTED_SECONDS: u32 = 3;
/// Each pair's pitch. They are a fifth apart, so the ear tells them apart as the eye does.
const PAIR_PITCHES: [f32; 2] = [1.0, 2.0 / 3.0];

/// What a frame showed.
struct Shown {
    now: f64,
    tick: Tick,
    /// Whether each bolt has been through a portal.
    bolts: BTreeMap<u32, bool>,
    sparks: BTreeSet<u32>,
    out: BTreeSet<SeatId>,
    pairs: Vec<Pair>,
    round: Round,
    countdown: Option<u32>,
}

#[derive(Default)]
pub(super) struct Sounds {
    last: Option<Shown>,
    footfalls: Footfalls,
}

impl Sounds {
    /// The HUD must have been filled.
    pub(super) fn play(&mut self, sight: &Sight<'_, Arena>, others: &[Other], scene: &mut Scene) {
        scene.soundscape = Some(&music::DUSK);
        let fighters = others.iter().map(|(seat, fighter, _)| (*seat, fighter));
        let fighters = fighters.chain(sight.own.map(|own| (sight.seat, own)));
        let out = fighters.clone().filter(|(_, body)| !body.is_standing());
        let round = sight.shown::<Round>().next().map(|shown| shown.earlier);
        let bolts = sight.shown::<Bolt>();
        let shown = Shown {
            now: sight.now,
            tick: Tick(sight.moment as u32),
            bolts: bolts
                .map(|bolt| (bolt.key, bolt.earlier.portalled))
                .collect(),
            sparks: sight.shown::<Spark>().map(|spark| spark.key).collect(),
            out: out.map(|(seat, _)| seat).collect(),
            pairs: sight.level.pairs().to_vec(),
            round: round.unwrap_or_default(),
            countdown: scene.hud.countdown,
        };
        let sounds = &mut scene.sounds;
        news(sight, sounds);
        let standing = fighters.filter(|(_, body)| body.is_standing());
        let standing = standing.map(|(seat, body)| (seat, body.rig.origin));
        let footfalls = self.footfalls.follow(STRIDE, standing.clone());
        sounds.extend(footfalls.iter().map(|footfall| step(sight, footfall)));
        if let Some(last) = &self.last {
            bolts_and_sparks(sight, last, sounds);
            portals(last, &shown, sounds);
            // A new round brings everyone back, and has a sound of its own.
            for (seat, place) in standing.filter(|_| !last.round.is_decided()) {
                sounds.extend(last.out.contains(&seat).then(|| match seat == sight.seat {
                    true => cues::RETURN.captioned("You are back in").here(),
                    false => cues::RETURN.at(place + Vec3::Y),
                }));
            }
            sounds.extend(round_news(last, &shown).map(Cue::here));
        }
        self.last = Some(shown);
    }
}

/// Each blaster has a note of its own.
fn pitch_of(seat: SeatId) -> f32 {
    [1.0, 0.89, 1.12, 0.8, 1.19, 0.75][usize::from(seat.0) % 6]
}

fn news(sight: &Sight<'_, Arena>, sounds: &mut Vec<Sound>) {
    for deed in sight
        .deeds
        .iter()
        .filter(|deed| deed.age < Sound::STALE_SECONDS)
    {
        let shot = cues::SHOT.at(deed.what.bolt.place);
        sounds.push(shot.pitched(pitch_of(sight.seat)).scaled(0.8));
    }
    for event in sight
        .events
        .iter()
        .filter(|event| event.age < Sound::STALE_SECONDS)
    {
        let cue = match event.what {
            Event::Hit { victim, .. } if victim == sight.seat => cues::HURT,
            Event::Hit { shooter, .. } if shooter == sight.seat => cues::SCORED,
            Event::Hit { .. } => continue,
            Event::Decided(winner) if winner == Some(sight.seat) => cues::WON,
            Event::Decided(_) => cues::ROUND_ENDS,
        };
        sounds.push(cue.here());
    }
}

fn step(sight: &Sight<'_, Arena>, footfall: &Footfall) -> Sound {
    let is_by = |place: Place, portal: Place| place.minus(portal).length() < 2.0 * HALF_SIZE.y;
    let crossed = footfall.leapt_from.is_some_and(|from| {
        let mut passages = sight.level.ground.openings.iter().map(|end| end.passage);
        passages.any(|passage| is_by(from, passage.from) && is_by(footfall.place, passage.to))
    });
    match (crossed, footfall.seat == sight.seat) {
        (true, true) => cues::CROSSING.captioned("").here(),
        (true, false) => cues::CROSSING.at(footfall.place + Vec3::Y),
        // A rival's steps are worth hearing, and one's own soon tire.
        (false, own) => (cues::STEP.at(footfall.place))
            .pitched(footfall.pitch)
            .scaled(if own { 0.55 } else { 1.2 }),
    }
}

fn bolts_and_sparks(sight: &Sight<'_, Arena>, last: &Shown, sounds: &mut Vec<Sound>) {
    for shown in sight.shown::<Bolt>() {
        let (bolt, known) = (shown.earlier, last.bolts.get(&shown.key));
        if bolt.portalled && known != Some(&true) {
            sounds.push(cues::BOLT_THROUGH.at(bolt.place));
        } else if known.is_none() && bolt.shooter != sight.seat {
            let shot = cues::SHOT.captioned("A shot").at(bolt.place);
            sounds.push(shot.pitched(pitch_of(bolt.shooter)));
        }
    }
    for shown in sight
        .shown::<Spark>()
        .filter(|shown| !last.sparks.contains(&shown.key))
    {
        let spark = shown.earlier;
        sounds.push(
            match (spark.victim.map(|seat| seat == sight.seat), spark.knockout) {
                // The player's own bolts are heard to land as they are seen to.
                (None, _) if spark.shooter == sight.seat => continue,
                (None, _) => cues::LANDING.at(spark.place),
                (Some(true), false) => continue,
                (Some(true), true) => cues::KNOCKOUT.captioned("You are out").here().scaled(0.7),
                (Some(false), false) => cues::HIT.at(spark.place),
                (Some(false), true) => cues::KNOCKOUT.at(spark.place),
            },
        );
    }
}

fn portals(last: &Shown, shown: &Shown, sounds: &mut Vec<Sound>) {
    let hums = (last.now / HUM_SECONDS).floor() != (shown.now / HUM_SECONDS).floor();
    for ((was, pair), pitch) in last.pairs.iter().zip(&shown.pairs).zip(PAIR_PITCHES) {
        let mut at_both_ends = |pair: &Pair, cue: Cue| {
            let ends = [pair.first, pair.second];
            sounds.extend(ends.map(|end| cue.at(end.portal().place).pitched(pitch)));
        };
        let wanes = |tick| pair.moves.since(tick) as f32 * TICK_SECONDS < gates::WARNING_SECONDS;
        if was.opened != pair.opened {
            at_both_ends(was, cues::PORTAL_CLOSES);
            at_both_ends(pair, cues::PORTAL_OPENS);
        } else if wanes(shown.tick) && !wanes(last.tick) {
            at_both_ends(pair, cues::PORTAL_WANES);
        }
        if hums {
            at_both_ends(pair, cues::HUM);
        }
    }
}

fn round_news(last: &Shown, shown: &Shown) -> Option<Cue> {
    let is_sudden = |shown: &Shown| shown.round.is_sudden_death(shown.tick);
    let counted = shown.countdown.filter(|left| *left <= COUNTED_SECONDS);
    if shown.round.began != last.round.began {
        // One that goes on from another server is well under way.
        (shown.round.age(shown.tick) < TICK_RATE).then_some(cues::ROUND_BEGINS)
    } else if is_sudden(shown) && !is_sudden(last) && !shown.round.is_decided() {
        Some(cues::SUDDEN_DEATH)
    } else {
        (counted.is_some() && counted < last.countdown).then_some(cues::COUNT)
    }
}
