//! What has been written in the room, and what has happened in it.

use parlor_protocol::{Line, Name, SeatId};
use std::collections::VecDeque;

const MAX_ENTRIES: usize = 100;
/// Seconds for which a line is shown, and those more for each of its characters.
const SHOWN_SECONDS: [f64; 2] = [8.0, 0.05];

pub(crate) struct Entry {
    /// As the log has it. A name is isolated, so that one in Arabic does not turn the line round.
    pub(crate) text: String,
    /// A notice has none.
    pub(crate) said: Option<Line>,
    /// While they are here.
    speaker: Option<SeatId>,
    until: f64,
}

#[derive(Default)]
pub(crate) struct Chat {
    /// The newest first.
    pub(crate) entries: VecDeque<Entry>,
    /// Who wrote last, until the player has heard the chime for it.
    pub(super) unheard: Option<SeatId>,
}

impl Chat {
    fn push(&mut self, now: f64, text: String, said: Option<(SeatId, Line)>) {
        let until = now + SHOWN_SECONDS[0] + SHOWN_SECONDS[1] * text.chars().count() as f64;
        let (speaker, said) = said.unzip();
        self.entries.truncate(MAX_ENTRIES - 1);
        self.entries.push_front(Entry {
            text,
            said,
            speaker,
            until,
        });
    }

    pub(super) fn add(&mut self, now: f64, speaker: SeatId, name: &Name, line: &Line) {
        let text = format!(
            "\u{2068}{}\u{2069}: \u{2068}{}\u{2069}",
            name.as_str(),
            line.as_str()
        );
        self.unheard = Some(speaker);
        self.push(now, text, Some((speaker, line.clone())));
    }

    pub(super) fn note(&mut self, now: f64, name: &Name, deed: &str) {
        self.push(
            now,
            format!("\u{2068}{}\u{2069} {deed}", name.as_str()),
            None,
        );
    }

    /// Keeps what the HUD is showing already.
    pub(crate) fn file(&mut self, notice: String) {
        self.push(f64::MIN, notice, None);
    }

    pub(super) fn strike(&mut self, blocked: &[SeatId]) {
        (self.entries).retain(|entry| entry.speaker.is_none_or(|it| !blocked.contains(&it)));
    }

    /// Their seat may soon be someone else's.
    pub(super) fn forget(&mut self, seat: SeatId) {
        for entry in &mut self.entries {
            entry.speaker.take_if(|speaker| *speaker == seat);
        }
    }

    /// The newest first.
    pub(crate) fn fresh(&self, now: f64) -> impl Iterator<Item = &Entry> {
        self.entries
            .iter()
            .take(24)
            .filter(move |entry| now < entry.until)
    }

    pub(super) fn bubble(&self, seat: SeatId, now: f64) -> Option<&str> {
        let entry = self.fresh(now).find(|entry| entry.speaker == Some(seat))?;
        entry.said.as_ref().map(Line::as_str)
    }
}
