//! The line that tells a wearer how to play with what they have in their hands.

use super::{HeadsetPilot, Movement, Source};
use crate::settings::Settings;

impl HeadsetPilot {
    /// `actions` are the game's words for its two.
    pub(crate) fn hint(&self, settings: &Settings, [act, second]: [&'static str; 2]) -> String {
        let [leading, other] = [self.leading, 1 - self.leading].map(|side| self.hands[side]);
        let [lead, off] = [self.leading, 1 - self.leading].map(|side| ["Left", "Right"][side]);
        let sticks = self.hands.iter().flatten().filter(|hand| !hand.stickless);
        let source = leading.map_or(Source::Gaze, |hand| hand.source);
        let (press, squeeze) = match source {
            Source::Controller => ("trigger", "grip"),
            Source::Hand => ("pinch", "middle finger"),
            Source::Gaze => ("pinch", ""),
        };
        let teleports = settings.movement == Movement::Teleport || settings.reduced_motion;
        let go = if teleports { "teleport" } else { "move" };
        if let Some(key) = self.gestures.latched {
            let name = key.name([act, second]);
            return format!("Each {press}: {name}  ·  Press its key again to stop");
        }
        let mut parts = vec![match (self.tabletop.is_some(), sticks.count()) {
            (true, _) if source == Source::Gaze => {
                return "Look and pinch to steer. The keys beside the table act.".to_owned();
            }
            (true, _) => "Point to steer".to_owned(),
            (_, 2) => format!("{off} stick: {go}  ·  {lead} stick: turn"),
            (_, 1) => format!("Stick: {go} and turn"),
            _ if source == Source::Gaze => format!("Look at the floor and pinch: {go}"),
            _ if other.is_none() => format!("Point down and {press}: {go}"),
            _ => format!("{off} {press}: {go}"),
        }];
        if !act.is_empty() {
            parts.push(match source {
                Source::Gaze => format!("Pinch: {act}"),
                _ => format!("{lead} {press}: {act}"),
            });
        }
        if !second.is_empty() && !squeeze.is_empty() {
            parts.push(format!("{lead} {squeeze}: {second}"));
        }
        if self.feet.flying.is_some() && source == Source::Controller {
            let more = if self.feet.is_earthbound {
                ""
            } else {
                ", twice to fly"
            };
            parts.push(format!("{}: jump{more}", ["X", "A"][self.leading]));
        }
        parts.join("  ·  ")
    }
}
