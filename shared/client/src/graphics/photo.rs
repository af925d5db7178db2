//! Photo mode: the view without its HUD and with a camera's focus, and a shutter.

use crate::App;

/// Seconds for which the HUD stays after a key, so that what it says can be read.
const READING_SECONDS: f64 = 3.0;

#[derive(Default)]
pub(crate) struct Photo {
    pub(super) is_on: bool,
    /// The shutter's key is down, and no frame has been made since.
    is_asked: bool,
    /// The last frame is the photo.
    is_taken: bool,
    /// When the HUD goes, once a frame has settled that.
    hidden_from: Option<f64>,
}

impl Photo {
    /// Returns what to tell the player.
    pub(super) fn toggle(&mut self) -> &'static str {
        (self.is_on, self.hidden_from) = (!self.is_on, None);
        match self.is_on {
            true => "Photo mode. The middle is in focus. F4 saves a picture, and F2 ends it.",
            false => "Photo mode is over.",
        }
    }

    pub(super) const fn press(&mut self) {
        self.is_asked = true;
    }

    /// Begins a frame, and says whether it is to be drawn as well as it can be.
    pub(super) fn begin(&mut self, now: f64, in_headset: bool) -> bool {
        self.is_on &= !in_headset;
        self.is_taken = std::mem::take(&mut self.is_asked) && !in_headset;
        self.hidden_from.take_if(|_| self.is_taken);
        self.hidden_from.get_or_insert(now + READING_SECONDS);
        self.is_on || self.is_taken
    }

    pub(crate) fn hides_hud(&self, now: f64, in_menu: bool) -> bool {
        self.is_taken || (self.is_on && !in_menu && self.hidden_from.is_some_and(|from| now > from))
    }
}

impl App {
    /// Whether the shell should save the last frame as a PNG. It says so once.
    pub fn take_photo(&mut self) -> bool {
        std::mem::take(&mut self.graphics.photo.is_taken)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hud_goes_after_a_while_is_never_in_a_photo_and_comes_back_for_a_menu() {
        let mut photo = Photo::default();
        photo.toggle();
        assert!(photo.begin(1.0, false) && !photo.hides_hud(1.0, false));
        assert!(photo.hides_hud(5.0, false) && !photo.hides_hud(5.0, true));
        photo.press();
        photo.begin(6.0, false);
        assert!(photo.is_taken && photo.hides_hud(6.0, true));
        photo.begin(6.1, false);
        assert!(!photo.is_taken && !photo.hides_hud(6.1, false));
        photo.press();
        assert!(!photo.begin(7.0, true), "a headset has no photo mode");
    }
}
