//! Where each part of the HUD goes, on a wide screen, a narrow one or a headset's panel.

mod captions;
mod controls;
mod corner;
mod figures;
mod kit;
mod news;
mod sport;

pub(super) use corner::link_words;
pub(crate) use corner::{menu_button, safe_area, sharing_words};
pub(crate) use kit::screen_pockets;

use super::canvas::{CARD, Canvas, MUTED, PAPER, ink};
use super::{Area, Showing};
use crate::devices::{Action, Device, STICK_RADIUS};
use egui::Color32;
use glam::Vec2;
use parlor_scene::{Hud, Paper, Score};

const TOP: Vec2 = Vec2::new(0.5, 0.0);
const MIDDLE: Vec2 = Vec2::splat(0.5);
const BOTTOM: Vec2 = Vec2::new(0.5, 1.0);
const LEFT: Vec2 = Vec2::new(0.0, 0.5);
const RIGHT: Vec2 = Vec2::new(1.0, 0.5);
const WARNING: Color32 = super::GOLD;
/// Units from the left edge that the longest badge reaches.
const BADGE_WIDTH: f32 = 18.2;

/// A line of a card: its text, its height in units, and its colour.
type Line<'a> = (&'a str, f32, Color32);

/// The game's paper card, if it is the HUD's to show.
pub(super) fn loose_paper(hud: &Hud) -> Option<&Paper> {
    hud.paper.as_ref().filter(|paper| paper.held.is_none())
}

pub(super) struct Page<'a> {
    pub(super) canvas: Canvas,
    size: Vec2,
    /// What lies within the margins, clear of any notch.
    inner: Area,
    /// Points in the height of ordinary text. Every other measure follows from it.
    unit: f32,
    showing: &'a Showing<'a>,
}

impl<'a> Page<'a> {
    pub(super) fn new(canvas: Canvas, size: Vec2, showing: &'a Showing<'a>) -> Self {
        let (unit, safe) = match showing.device() {
            Some(_) => (
                corner::screen_unit(size, showing.settings),
                safe_area(size, showing.devices),
            ),
            None => (
                (19.0 * showing.settings.text_size).round(),
                Area::new(Vec2::ZERO, size),
            ),
        };
        Self {
            canvas,
            inner: safe.grown(-unit * corner::MARGIN),
            size,
            unit,
            showing,
        }
    }

    fn in_headset(&self) -> bool {
        self.showing.device().is_none()
    }

    /// Whether the wrist panel has what is always shown, and this one only what passes.
    fn is_for_news(&self) -> bool {
        self.in_headset() && !self.showing.pointing
    }

    /// Too narrow for badge, status and scores side by side.
    fn is_narrow(&self) -> bool {
        self.inner.size.x < self.unit * 51.0
    }

    /// Whether a screen is so low that a notice would lie over the hint.
    pub(super) fn is_low(&self) -> bool {
        !self.in_headset() && self.size.y < self.unit * 28.0
    }

    fn margin(&self) -> f32 {
        self.unit * corner::MARGIN
    }

    /// Centred lines on a card whose point `pivot` is at `at`. Returns its corner and size.
    fn card(&mut self, lines: &[Line<'_>], at: Vec2, pivot: Vec2) -> (Vec2, Vec2) {
        let unit = self.unit;
        let width = (self.size.x - unit * 4.0).min(unit * 48.0);
        let texts: Vec<_> = lines
            .iter()
            .map(|(text, height, _)| self.canvas.text(text, height * unit, width))
            .collect();
        let gap = unit * 0.4;
        let stacked = |size: Vec2, next: Vec2| Vec2::new(size.x.max(next.x), size.y + next.y + gap);
        let size = texts
            .iter()
            .map(|text| text.size)
            .fold(Vec2::Y * gap, stacked)
            + Vec2::X * unit * 1.8;
        let corner = at - size * pivot;
        self.canvas.card(corner, size, unit * 0.8, CARD);
        let mut pen = corner + Vec2::new(size.x / 2.0, gap);
        for (text, (.., colour)) in texts.iter().zip(lines) {
            self.canvas.write(text, pen, TOP, *colour);
            pen.y += text.size.y + gap;
        }
        (corner, size)
    }

    /// The status, the scores and the feed.
    fn standings(&mut self, hud: &Hud) {
        let status = [(hud.status.as_str(), 1.0, PAPER)];
        let (corner, size) = match self.is_narrow() {
            _ if hud.status.is_empty() => Default::default(),
            true => self.card(
                &status,
                self.row(1) + self.clearance() * Vec2::X,
                Vec2::ZERO,
            ),
            false => self.card(&status, self.inner.at(TOP), TOP),
        };
        // The board takes the place of both, which it would cover on a small screen.
        if hud.board.is_none() && loose_paper(hud).is_none() {
            self.scoreboard(&hud.scores, corner.x + size.x);
            self.feed(&hud.feed);
        }
    }

    pub(super) fn game(&mut self, hud: &Hud) {
        let (unit, margin, centre) = (self.unit, self.margin(), self.size / 2.0);
        if !self.is_for_news() {
            self.standings(hud);
        }
        if let Some(lives) = hud.lives.filter(|_| !self.is_for_news() || hud.hurt > 0.0) {
            let swell = hud.hurt * f32::from(!self.showing.settings.reduced_motion);
            let heart = unit * (1.9 + 0.7 * swell);
            let size = Vec2::new(
                heart * 1.25 * f32::from(lives.most) + unit * 0.9,
                heart + unit * 0.8,
            );
            let middle = self.inner.at(BOTTOM) - Vec2::Y * unit * 1.4;
            self.canvas
                .card(middle - size / 2.0, size, unit * 1.1, CARD);
            self.canvas.hearts(middle, heart, lives);
        }
        let is_full = hud.board.is_some() || loose_paper(hud).is_some();
        let mut headline = centre * Vec2::new(1.0, if is_full { 0.45 } else { 0.7 });
        if let Some(banner) = &hud.banner {
            let (corner, size) = self.card(&[(&banner.text, 2.3, PAPER)], headline, MIDDLE);
            headline.y = corner.y + size.y + margin;
            let underline = corner + Vec2::new(unit, size.y - unit * 0.3);
            self.canvas.card(
                underline,
                Vec2::new(size.x - unit * 2.0, unit * 0.3),
                2.0,
                ink(banner.colour),
            );
        } else if let Some(seconds) = hud.countdown {
            let lines = [
                ("You are out. Back in", 1.1, MUTED),
                (&seconds.to_string(), 3.0, PAPER),
            ];
            self.card(&lines, headline, MIDDLE);
        }
        if let Some(board) = &hud.board {
            self.board(board, headline);
        } else if let Some(paper) = loose_paper(hud) {
            self.paper(paper, headline);
        }
        if !self.in_headset() {
            hud.chart.iter().for_each(|chart| self.chart(chart));
            hud.kit.iter().for_each(|kit| self.hotbar(kit));
        }
        // A wearer who is hurt is shown how much is left, without a look at the wrist.
        if let Some(kit) = hud
            .kit
            .as_ref()
            .filter(|_| self.in_headset() && hud.hurt > 0.0)
        {
            let width = (unit * 30.0).min(self.inner.size.x);
            let strip = Area::new(self.inner.at(BOTTOM) - Vec2::X * width / 2.0, [width, 0.0]);
            super::hotbar::paint_meters(&mut self.canvas, kit, strip);
        }
        if let Some(share) = hud.gauge {
            self.gauge(share);
        }
        if !self.in_headset() && !self.showing.camera.is_orthographic() && !self.showing.chasing {
            self.crosshair(hud.scored);
        }
        if self.showing.device() == Some(Device::Touch) {
            self.touch_controls(hud);
        }
    }

    /// The best rows that fit, and always the player's own. The status reaches to `status_end`.
    fn scoreboard(&mut self, scores: &[Score], status_end: f32) {
        let (unit, row) = (self.unit, self.unit * 1.45);
        let share = match (self.in_headset(), self.is_narrow(), self.showing.pointing) {
            (true, _, true) => 0.76,
            (_, true, true) => 0.15,
            (true, ..) | (_, true, _) => 0.24,
            _ => 0.45,
        };
        let fits = ((self.size.y * share / row) as usize).max(3);
        let own_is_below = scores.iter().skip(fits).any(|score| score.own);
        let rows = scores
            .iter()
            .enumerate()
            .filter(|(rank, score)| score.own || rank + usize::from(own_is_below) < fits);
        let rows: Vec<_> = rows
            .map(|(_, score)| (score, self.canvas.text(&score.name, unit, f32::INFINITY)))
            .collect();
        let Some(widest) = rows.iter().map(|(_, name)| name.size.x).reduce(f32::max) else {
            return;
        };
        let most = scores.iter().map(|score| score.points).max().unwrap_or(0);
        let digits = most.max(10).ilog10() + 1;
        let points_width = 1.3 + 0.6 * digits as f32;
        let size = Vec2::new(
            widest + unit * (4.5 + points_width),
            rows.len() as f32 * row + unit * 0.7,
        );
        let taken = status_end.max(unit * BADGE_WIDTH);
        let below_status = self.is_narrow() && self.inner.end().x - size.x < taken;
        let corner = (self.row(u8::from(below_status) * 2)).with_x(self.inner.end().x - size.x);
        self.canvas.card(corner, size, unit * 0.8, CARD);
        for (index, (score, name)) in rows.into_iter().enumerate() {
            let left = corner + Vec2::new(0.0, unit * 0.35 + (index as f32 + 0.5) * row);
            let at = |units: f32| left + Vec2::X * (units * unit).rem_euclid(size.x);
            if score.own {
                let highlight = Vec2::new(size.x - unit * 0.7, row);
                let highlight = Area::new(at(0.35) - Vec2::Y * row / 2.0, highlight);
                self.canvas
                    .plate(highlight, unit * 0.5, Color32::from_white_alpha(24), MUTED);
            }
            self.canvas.disc(at(1.05), unit * 0.36, ink(score.colour));
            self.canvas.write(&name, at(1.75), LEFT, PAPER);
            let note = self.canvas.text(score.note, unit * 0.8, f32::INFINITY);
            self.canvas.write(&note, at(-points_width), RIGHT, MUTED);
            let points = self
                .canvas
                .text(&score.points.to_string(), unit, f32::INFINITY);
            self.canvas.write(&points, at(-0.85), RIGHT, WARNING);
        }
    }

    fn crosshair(&mut self, scored: f32) {
        let (centre, unit) = (self.size / 2.0, self.unit);
        self.canvas.disc(centre, unit * 0.22, CARD);
        self.canvas.disc(centre, unit * 0.14, PAPER);
        for way in [
            Vec2::ONE,
            Vec2::NEG_ONE,
            Vec2::new(1.0, -1.0),
            Vec2::new(-1.0, 1.0),
        ] {
            let ends = [0.45, 0.85].map(|reach| centre + way * reach * unit);
            self.canvas
                .line(ends, unit * 0.14, PAPER.gamma_multiply(scored));
        }
    }

    /// On a sideways phone that is the middle of the screen, so it goes between them if it fits.
    pub(super) fn hint_is_above_sticks(&self) -> bool {
        let fits_between = self.size.x > self.size.y.max(self.unit * 48.0);
        self.showing.device() == Some(Device::Touch) && self.is_narrow() && !fits_between
    }

    pub(super) fn hint(&mut self, hud: &Hud) {
        let text = match self.showing.device() {
            Some(_) => controls::hint(self.showing, hud),
            None => self.showing.headset_hint.clone(),
        };
        let rise = if self.hint_is_above_sticks() {
            STICK_RADIUS * if hud.kit.is_some() { 6.8 } else { 3.0 }
        } else if self.showing.pointing {
            self.margin()
        } else if let Some(kit) = &hud.kit {
            self.margin() + self.unit * if kit.meters.is_empty() { 5.4 } else { 9.6 }
        } else {
            self.margin() + self.unit * 3.4
        };
        self.card(
            &[(&text, 0.9, MUTED)],
            self.inner.at(BOTTOM) + Vec2::Y * (self.margin() - rise),
            BOTTOM,
        );
    }

    pub(super) fn notice(&mut self, text: &str) {
        self.card(
            &[(text, 1.0, WARNING)],
            self.size * Vec2::new(0.5, 0.68),
            MIDDLE,
        );
    }

    pub(super) fn trouble(&mut self) {
        let Some(trouble) = &self.showing.trouble else {
            return;
        };
        let choose = self.showing.devices.prompt(Action::Confirm);
        let offer = match self.showing.device() {
            None if self.showing.link.was_seated => "Press A or X to play here with bots",
            None => "Pull a trigger to play here with bots",
            Some(_) => &format!("Press {choose} to play here with bots"),
        };
        let mut lines = vec![(trouble.headline, 1.9, PAPER)];
        lines.extend((!trouble.detail.is_empty()).then_some((trouble.detail.as_str(), 1.0, MUTED)));
        lines.extend(trouble.offers_local.then_some((offer, 1.15, WARNING)));
        self.card(&lines, self.size / 2.0, MIDDLE);
    }
}
