//! What the HUD says, and what a hit or a win feels like.

use super::palette;
use crate::Arena;
use crate::fighter::{Fighter, HEARTS};
use crate::round::{BANNER_TICKS, Event, Round};
use parlor_play::Sight;
use parlor_protocol::{SeatId, TICK_SECONDS, Tick};
use parlor_scene::{Banner, Colour, Haptic, HapticEffect, Hud, Lives, Scene, Score};

const BANNER_SECONDS: f32 = BANNER_TICKS as f32 * TICK_SECONDS;
/// Seconds that a hit shows for.
const HIT_SECONDS: f32 = 0.5;

#[derive(Default)]
pub(super) struct Scoreboard {
    /// It comes from an event, so someone who joins later never sees it.
    banner: Option<(f64, Banner)>,
    hurt: Option<f64>,
    scored: Option<f64>,
}

impl Scoreboard {
    pub(super) fn draw(&mut self, sight: &Sight<'_, Arena>, scene: &mut Scene) {
        self.hear(sight, scene);
        self.banner
            .take_if(|(since, _)| sight.now - *since > BANNER_SECONDS.into());
        let fading = |since: Option<f64>| {
            since.map_or(0.0, |since| {
                (1.0 - (sight.now - since) as f32 / HIT_SECONDS).max(0.0)
            })
        };
        let round = sight.shown::<Round>().next().map(|shown| shown.earlier);
        let round = round.unwrap_or_default();
        let returns = sight
            .own
            .and_then(|own| own.returns)
            .filter(|_| !round.is_decided());
        let seconds_to = |tick: u32| (f64::from(tick) - sight.moment) as f32 * TICK_SECONDS;
        scene.hud = Hud {
            lives: sight.own.map(|own| Lives {
                left: own.hearts,
                most: HEARTS,
            }),
            countdown: returns.map(|tick| seconds_to(tick.0).ceil().clamp(1.0, 10.0) as u32),
            status: status(sight, &round),
            scores: scores(sight),
            banner: self.banner.as_ref().map(|(_, banner)| banner.clone()),
            primary_action: "fire",
            hurt: fading(self.hurt),
            scored: fading(self.scored),
            ..Hud::default()
        };
    }

    fn hear(&mut self, sight: &Sight<'_, Arena>, scene: &mut Scene) {
        for event in sight.events {
            let since = sight.now - f64::from(event.age);
            let haptic = match event.what {
                Event::Hit { victim, .. } if victim == sight.seat => {
                    self.hurt = Some(since);
                    Haptic::new(HapticEffect::Hit)
                }
                Event::Hit { shooter, .. } if shooter == sight.seat => {
                    self.scored = Some(since);
                    Haptic::new(HapticEffect::Click).scaled(2.5)
                }
                Event::Hit { .. } => continue,
                Event::Decided(winner) => {
                    self.banner = Some((since, banner(sight, winner)));
                    continue;
                }
            };
            // A player who comes back to a hidden tab does not feel all that they missed.
            if event.age < BANNER_SECONDS {
                scene.haptics.push(haptic);
            }
        }
    }
}

fn banner(sight: &Sight<'_, Arena>, winner: Option<SeatId>) -> Banner {
    Banner {
        text: match winner {
            Some(seat) if seat == sight.seat => "You win the round!".to_owned(),
            Some(seat) => format!("{} wins the round", sight.name(seat)),
            None => "Nobody is left standing".to_owned(),
        },
        colour: winner.map_or(Colour::WHITE, palette::of_seat),
    }
}

fn status(sight: &Sight<'_, Arena>, round: &Round) -> String {
    let standing = sight.newest().all::<Fighter>().filter(|(key, fighter)| {
        let member = sight.members.get(&SeatId(*key as u16));
        fighter.is_contender() && member.is_some_and(|member| !member.away)
    });
    let sudden = round.is_sudden_death(Tick(sight.moment as u32));
    match (round.is_decided(), round.contested) {
        (true, _) => format!("Round {} is over", round.played),
        (false, true) if sudden => format!("Sudden death · {} can win", standing.count()),
        (false, true) => format!(
            "Round {} · {} standing",
            u64::from(round.played) + 1,
            standing.count()
        ),
        (false, false) => "Warm-up · waiting for a rival".to_owned(),
    }
}

fn scores(sight: &Sight<'_, Arena>) -> Vec<Score> {
    let row = |(key, fighter): (u32, Fighter)| {
        let seat = SeatId(key as u16);
        let member = sight.members.get(&seat)?;
        Some(Score {
            name: member.name.as_str().to_owned(),
            colour: palette::of_seat(seat),
            points: fighter.points,
            note: match (member.away, fighter.is_standing(), member.bot) {
                (true, ..) => "away",
                (_, false, _) => "out",
                _ if fighter.fallen => "fallen",
                (.., true) => "bot",
                _ => "",
            },
            own: seat == sight.seat,
        })
    };
    let mut scores: Vec<_> = sight.newest().all().filter_map(row).collect();
    scores.sort_by_key(|score| std::cmp::Reverse(score.points));
    scores
}
