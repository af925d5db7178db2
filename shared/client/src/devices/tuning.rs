//! Keeps the devices and the settings in step, whichever of them has changed.

use super::{Bindings, Devices};
use crate::settings::Settings;

impl Devices {
    /// Says why, once, if some of the settings' bindings cannot be read. The usual ones serve for those.
    pub(crate) fn follow(&mut self, settings: &mut Settings) -> Result<(), String> {
        self.dead_zone = settings.dead_zone;
        if std::mem::take(&mut self.rebound) {
            settings.bindings = self.bindings.to_string();
        }
        if settings.bindings != self.followed {
            self.followed.clone_from(&settings.bindings);
            self.bindings = Bindings::read(&settings.bindings).0;
            return Self::check_bindings(settings);
        }
        Ok(())
    }

    pub(crate) fn check_bindings(settings: &Settings) -> Result<(), String> {
        let wrong = |reason| format!("A part of the setting “bindings” is left out: {reason}.");
        Bindings::read(&settings.bindings).1.map_err(wrong)
    }
}
