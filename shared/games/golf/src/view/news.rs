//! The HUD: whose turn it is, what has just happened, the scores, and the round's end.

use super::player::{Outlook, Player};
use super::{Frame, colour_of, scorecard, sounds};
use crate::book::{self, Notices};
use crate::golfer::Golfer;
use crate::round::{Event, INTERVAL, Mode};
use parlor_protocol::{SeatId, TICK_RATE, decode};
use parlor_scene::{Banner, Board, Colour, FeedLine, Haptic, HapticEffect, Paper, Scene, Score};

const BANNER_SECONDS: f64 = 2.4;
const FEED_SECONDS: f64 = 7.0;
const FEED_LINES: usize = 4;
/// Seconds for which a screen shows the card after the player has finished a hole.
const CARD_SECONDS: [f64; 2] = [1.2, 3.6];

#[derive(Default)]
pub(super) struct News {
    /// Each with when it is taken down.
    banner: Option<(f64, Banner)>,
    feed: Vec<(f64, FeedLine)>,
    /// From when, and until when.
    card: [f64; 2],
    /// The hole that has been named, and whether the player was up and the round over then.
    hole: Option<u8>,
    was_up: bool,
    was_over: bool,
    /// With their region's version.
    notices: Option<(u32, Notices)>,
}

fn verdict(strokes: u8, par: u8) -> String {
    match i16::from(strokes) - i16::from(par) {
        _ if strokes == 1 => "Hole in one!".to_owned(),
        ..=-2 => "Eagle!".to_owned(),
        -1 => "Birdie!".to_owned(),
        0 => "Par".to_owned(),
        1 => "Bogey".to_owned(),
        2 => "Double bogey".to_owned(),
        over => format!("{over} over par"),
    }
}

impl News {
    pub(super) fn tell(&mut self, frame: &Frame<'_>, hole: u8, player: &Player, scene: &mut Scene) {
        let (sight, state, now) = (frame.sight, &frame.level.state, frame.sight.now);
        for event in sight
            .events
            .iter()
            .filter(|event| f64::from(event.age) < FEED_SECONDS)
        {
            self.hear(frame, event.what, scene);
        }
        if let Some((version, bytes)) = sight.regions.get(book::REGION)
            && self
                .notices
                .as_ref()
                .is_none_or(|(held, _)| *held != version)
        {
            self.notices = Some((version, decode(bytes).unwrap_or_default()));
        }
        self.banner.take_if(|(until, _)| now > *until);
        self.feed.retain(|(until, _)| now < *until);
        let (up, accent) = (frame.own().is_some_and(|own| own.up), colour_of(sight.seat));
        if self.banner.is_none() && now > self.card[1] && self.hole.replace(hole) != Some(hole) {
            self.announce(
                now,
                format!("{}. {}", hole + 1, frame.level.hole(hole).name),
                accent,
            );
        }
        if !std::mem::replace(&mut self.was_up, up) && up && frame.golfers.len() > 1 {
            scene.sounds.push(sounds::TURN.here());
            scene.haptics.push(Haptic::new(HapticEffect::Click));
            if self.banner.is_none() && state.turn.is_some() {
                self.announce(now, "Your turn".to_owned(), accent);
            }
        }
        if !std::mem::replace(&mut self.was_over, state.next.is_some()) && self.was_over {
            scene.sounds.push(sounds::FANFARE.here());
        }
        // Nothing stands between a player and the ball that they are about to hit.
        let is_putting = player.power().is_some() || player.putter.is_some_and(|(_, armed)| armed);
        if is_putting {
            (self.banner, self.card) = (None, [0.0; 2]);
        }

        let hud = &mut scene.hud;
        hud.status = status(frame, hole, player);
        if self
            .notices
            .as_ref()
            .is_some_and(|(_, notices)| notices.unsaved)
        {
            hud.status += "  ·  Not being saved";
        }
        hud.banner = self.banner.as_ref().map(|(_, banner)| banner.clone());
        hud.feed = self.feed.iter().map(|(_, line)| line.clone()).collect();
        if state.mode() == Mode::Practice {
            return;
        }
        hud.scores = scores(frame);
        let held = scorecard::in_hand(frame).filter(|_| !is_putting);
        let left = state
            .next
            .map(|next| (f64::from(next.0) - sight.moment) / f64::from(TICK_RATE));
        let interval = f64::from(INTERVAL / TICK_RATE);
        // The last ball is seen to drop first.
        let closing = left
            .filter(|left| *left < interval - BANNER_SECONDS)
            .filter(|_| player.outlook == Outlook::Play && !is_putting);
        let is_due = player.outlook == Outlook::Card
            || (self.card[0]..self.card[1]).contains(&now) && !frame.in_headset();
        if let Some(left) = left {
            hud.status = format!("The next round begins in {} s", left.max(0.0).ceil());
        }
        if closing.is_some() {
            hud.banner = result(frame);
        }
        if closing.is_some_and(|left| left < interval * 0.4) {
            hud.board = self.board(frame);
        }
        if held.is_some() || is_due || closing.is_some() && hud.board.is_none() {
            hud.paper = Some(Paper {
                held,
                ..scorecard::paper(frame, hole)
            });
        }
    }

    fn announce(&mut self, now: f64, text: String, colour: Colour) {
        self.banner = Some((now + BANNER_SECONDS, Banner { text, colour }));
    }

    fn hear(&mut self, frame: &Frame<'_>, event: Event, scene: &mut Scene) {
        let (seat, text) = match event {
            Event::Holed(seat, hole, strokes) => {
                let par = frame.level.hole(hole).par;
                scene
                    .sounds
                    .extend((strokes < par).then(|| sounds::APPLAUSE.here()));
                (seat, verdict(strokes, par))
            }
            Event::PickedUp(seat) => (seat, "Stroke limit".to_owned()),
            Event::Lost(seat, true) => (seat, "In the water, +1".to_owned()),
            Event::Lost(seat, false) => (seat, "Out of bounds, +1".to_owned()),
            Event::Skipped(seat) => (seat, "Turn passed".to_owned()),
        };
        let (now, own, colour) = (frame.sight.now, seat == frame.sight.seat, colour_of(seat));
        if own {
            self.announce(now, text.clone(), colour);
            if matches!(event, Event::Holed(..) | Event::PickedUp(_)) {
                self.card = CARD_SECONDS.map(|seconds| now + seconds);
            }
        }
        let text = format!("{}: {text}", frame.sight.name(seat));
        self.feed
            .push((now + FEED_SECONDS, FeedLine { text, colour, own }));
        self.feed
            .drain(..self.feed.len().saturating_sub(FEED_LINES));
    }

    fn board(&self, frame: &Frame<'_>) -> Option<Board> {
        let best = &self
            .notices
            .as_ref()
            .filter(|(_, notices)| !notices.best.is_empty())?
            .1
            .best;
        let holes = frame.level.state.holes;
        Some(Board {
            title: format!(
                "Best rounds, par {}",
                frame.level.course().par(holes.into())
            ),
            rows: best
                .iter()
                .map(|(name, strokes)| [name.as_str().to_owned(), strokes.to_string()])
                .collect(),
            footnote: "",
        })
    }
}

fn status(frame: &Frame<'_>, index: u8, player: &Player) -> String {
    let (state, par) = (&frame.level.state, frame.level.hole(index).par);
    let doing = match (frame.own(), state.turn) {
        _ if state.mode() == Mode::Practice => "Practice".to_owned(),
        (Some(own), _) if own.up && own.ball.hole != index => "Finished".to_owned(),
        (Some(own), _) if own.up => format!(
            "Stroke {}",
            own.strokes() + u8::from(own.ball.stroke.is_none())
        ),
        (_, Some(seat)) if player.in_hand.is_some() => {
            format!("Practice while {} plays", frame.sight.name(seat))
        }
        (_, Some(seat)) => format!("{} is up", frame.sight.name(seat)),
        _ => "Waiting for the others".to_owned(),
    };
    format!("Hole {}, par {par}  ·  {doing}", index + 1)
}

/// Best first, by strokes over par on the holes that each has finished.
fn scores(frame: &Frame<'_>) -> Vec<Score> {
    let mut ranked = Vec::from_iter(&frame.golfers);
    ranked.sort_by_key(|(_, golfer)| {
        let par = frame.level.course().par(golfer.ball.hole.into());
        i64::from(golfer.total()) - i64::from(golfer.strokes()) - i64::from(par)
    });
    let score = |(seat, golfer): (&SeatId, &Golfer)| Score {
        name: frame.sight.name(*seat).to_owned(),
        colour: colour_of(*seat),
        points: golfer.total(),
        note: match frame.sight.members.get(seat) {
            Some(member) if member.away => "away",
            _ if golfer.ball.hole >= frame.level.state.holes => "in",
            _ if frame.level.state.turn == Some(*seat) => "up",
            _ => "",
        },
        own: *seat == frame.sight.seat,
    };
    ranked.into_iter().map(score).collect()
}

fn result(frame: &Frame<'_>) -> Option<Banner> {
    let finished = || {
        frame
            .golfers
            .iter()
            .filter(|(_, golfer)| golfer.ball.hole >= frame.level.state.holes)
    };
    let (seat, least) = finished()
        .map(|(seat, golfer)| (*seat, golfer.total()))
        .min_by_key(|(_, total)| *total)?;
    let text = match finished()
        .filter(|(_, golfer)| golfer.total() == least)
        .count()
    {
        _ if frame.golfers.len() == 1 => format!("Round in {least}"),
        1 => format!("{} wins with {least}", frame.sight.name(seat)),
        _ => format!("A tie at {least}"),
    };
    let colour = colour_of(seat);
    Some(Banner { text, colour })
}
