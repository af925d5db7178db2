//! Whether the microphone is on, and which of its frames are sent.

use super::Media;
use crate::settings::Settings;
use parlor_protocol::Voice;
use std::collections::VecDeque;

/// Levels are decibels above -100 of full scale. No room's noise is taken to be louder than this.
const LOUDEST_NOISE: f32 = 50.0;
/// How far above the noise speech is, and how loud at the least, at the usual sensitivity.
const SPEECH: [f32; 2] = [9.0, 44.0];
/// What the estimate of the noise rises by in a frame.
const NOISE_RISE: f32 = 0.05;
/// Frames that are still sent after speech, and after the button: for a soft ending, and a short pause.
const HANGOVER: [u8; 2] = [20, 6];

crate::settings::choice! {
    /// When an open microphone is sent.
    Talking {
        /// Whenever it hears speech.
        Voice = "by_voice",
        /// While the control for it is held, or in a headset the other hand is at the mouth.
        Push = "push_to_talk",
    }
}

/// The microphone, as the player is shown it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mouthpiece {
    #[default]
    Off,
    /// The shell is opening it, which may wait for the player's leave.
    Asking,
    On,
    Sending,
    /// By the room's owner.
    Muted,
}

impl Mouthpiece {
    pub(crate) const fn words(self) -> &'static str {
        ["Mic off", "Mic…", "Mic on", "Talking", "Muted"][self as usize]
    }
}

#[derive(Default)]
pub(crate) struct Microphone {
    pub(crate) is_wanted: bool,
    /// Those that the shell has found.
    pub(crate) devices: Vec<String>,
    /// The device that the shell was told to open, and whether it has.
    opened: Option<(String, bool)>,
    pub(super) is_pushed: bool,
    noise: f32,
    hangover: u8,
    last: Voice,
}

impl Microphone {
    pub(super) fn follow(&mut self, settings: &Settings, media: &mut VecDeque<Media>) {
        let wanted = self.is_wanted.then_some(&settings.microphone);
        if wanted != self.opened.as_ref().map(|(name, _)| name) {
            self.opened = wanted.map(|name| (name.clone(), false));
            (self.noise, self.hangover) = (LOUDEST_NOISE, 0);
            // Nothing that was said before it was closed may follow.
            self.last.frame.clear();
            media.push_back(Media::Microphone(wanted.cloned()));
        }
    }

    pub(super) fn confirm(&mut self, devices: Vec<String>) {
        self.opened
            .iter_mut()
            .for_each(|(_, is_open)| *is_open = true);
        self.devices = devices;
    }

    pub(crate) fn state(&self, is_muted: bool) -> Mouthpiece {
        match self.opened {
            _ if !self.is_wanted => Mouthpiece::Off,
            None | Some((_, false)) => Mouthpiece::Asking,
            _ if is_muted => Mouthpiece::Muted,
            _ if self.hangover > 0 => Mouthpiece::Sending,
            _ => Mouthpiece::On,
        }
    }

    /// Takes each frame, and gives it back if it is to be sent.
    pub(super) fn pass(&mut self, level: u8, frame: Vec<u8>, settings: &Settings) -> Option<Voice> {
        let loudness = f32::from(level);
        self.noise = (self.noise + NOISE_RISE).min(loudness).min(LOUDEST_NOISE);
        let threshold =
            (self.noise + SPEECH[0]).max(SPEECH[1]) + 24.0 * (0.5 - settings.voice_sensitivity);
        let was_sending = self.hangover > 0;
        self.hangover = match settings.talking {
            _ if !self.is_wanted
                || self.opened.is_none()
                || frame.len() > Voice::MAX_FRAME_BYTES =>
            {
                return None;
            }
            Talking::Voice if loudness > threshold => HANGOVER[0],
            Talking::Push if self.is_pushed => HANGOVER[1],
            _ => self.hangover.saturating_sub(1),
        };
        let mut earlier = std::mem::take(&mut self.last.frame);
        // A word begins a little before it is loud. What came before a push was not meant to be heard.
        if settings.talking == Talking::Push && !was_sending {
            earlier.clear();
        }
        let number = self.last.number.wrapping_add(1);
        self.last = Voice {
            number,
            level,
            earlier,
            frame,
        };
        (self.hangover > 0).then(|| self.last.clone())
    }
}
