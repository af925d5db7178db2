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
            let outcome;
            (self.bindings, outcome) = Bindings::read(&settings.bindings);
            return outcome.map_err(complaint);
        }
        Ok(())
    }

    pub(crate) fn check_bindings(settings: &Settings) -> Result<(), String> {
        Bindings::read(&settings.bindings).1.map_err(complaint)
    }
}

fn complaint(reason: String) -> String {
    format!("A part of the setting “bindings” is left out: {reason}.")
}
