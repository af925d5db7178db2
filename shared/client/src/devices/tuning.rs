//! Keeps the devices and the settings in step, whichever of them has changed.

use super::{Bindings, Devices};
use crate::settings::Settings;

impl Devices {
    /// Says why, once, if the settings' bindings cannot be read. The usual ones then serve.
    pub(crate) fn follow(&mut self, settings: &mut Settings) -> Result<(), String> {
        self.dead_zone = settings.dead_zone;
        if std::mem::take(&mut self.rebound) {
            settings.bindings = self.bindings.to_string();
        }
        if settings.bindings != self.followed {
            self.followed.clone_from(&settings.bindings);
            self.bindings = Bindings::default();
            let wrong = |reason| format!("The setting “bindings” is left out: {reason}.");
            self.bindings = settings.bindings.parse().map_err(wrong)?;
        }
        Ok(())
    }
}
