//! Which controls do what. Every action keeps a control on each device, whatever is rebound.

use super::control::Control;
use super::{Action, Device};
use std::fmt;
use std::mem::discriminant;
use std::sync::LazyLock;

static USUAL: LazyLock<Bindings> = LazyLock::new(|| {
    let controls = |action: Action| read_controls(action.usual_controls()).unwrap_or_default();
    Bindings(Action::all().map(controls).collect())
});

/// Each action's controls. As text it is those that differ from the usual ones, such as
/// `primary=KeyF,PadWest view=KeyC`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Bindings(Vec<Vec<Control>>);

impl Default for Bindings {
    fn default() -> Self {
        USUAL.clone()
    }
}

impl Bindings {
    pub(super) fn of(&self, action: Action) -> &[Control] {
        &self.0[action as usize]
    }

    pub(super) fn on(&self, action: Action, device: Device) -> impl Iterator<Item = &Control> {
        (self.of(action).iter()).filter(move |control| control.device() == device)
    }

    pub(super) fn is_usual(&self, action: Action, control: &Control) -> bool {
        USUAL.of(action).contains(control)
    }

    /// Puts `control` in the place of the action's others of its kind. An action that had it, and
    /// would be left with nothing on that device, gets this one's old controls in exchange.
    pub(super) fn bind(&mut self, action: Action, control: &Control) {
        let device = control.device();
        let mut old: Vec<_> = self.on(action, device).cloned().collect();
        old.retain(|other| other != control);
        let own = &mut self.0[action as usize];
        own.retain(|other| discriminant(other) != discriminant(control));
        own.insert(0, control.clone());
        for rival in Action::all().filter(|rival| clash(action, *rival)) {
            self.0[rival as usize].retain(|other| other != control);
            if self.on(rival, device).next().is_none() {
                self.0[action as usize].retain(|other| !old.contains(other));
                self.make_up(rival, device, &old, control);
            }
        }
    }

    /// Gives an action one of `first`, or else a free control, or else one that its holders can spare.
    fn make_up(&mut self, action: Action, device: Device, first: &[Control], taken: &Control) {
        let rivals = || Action::all().filter(|rival| clash(action, *rival));
        let any = (0..16)
            .map(Control::Button)
            .chain((0..8).map(Control::Tilt));
        let any = any.chain(('A'..='Z').map(|letter| Control::Key(format!("Key{letter}"))));
        let mut spares = Vec::from_iter(first.iter().cloned().chain(any));
        spares.retain(|spare| spare.device() == device && spare != taken);
        let holders = |spare: &Control| {
            Vec::from_iter(rivals().filter(|rival| self.of(*rival).contains(spare)))
        };
        spares.retain(|spare| {
            holders(spare)
                .iter()
                .all(|holder| self.on(*holder, device).count() > 1)
        });
        if let Some(spare) = spares.into_iter().min_by_key(|spare| holders(spare).len()) {
            rivals().for_each(|rival| self.0[rival as usize].retain(|other| *other != spare));
            self.0[action as usize].push(spare);
        }
    }
}

/// Whether two actions work at the same time, so that one control cannot serve both. A kit's may
/// share one with the other actions of play, which keep it in the games that have no kit.
fn clash(one: Action, other: Action) -> bool {
    let at_once = |in_menu| one.works(in_menu) && other.works(in_menu);
    let borrows = one.needs_kit() != other.needs_kit() && ![one, other].contains(&Action::Menu);
    one != other && !borrows && (at_once(true) || at_once(false))
}

fn read_controls(names: &str) -> Result<Vec<Control>, String> {
    names.split(',').map(str::parse).collect()
}

impl fmt::Display for Bindings {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let changed = Action::all().filter(|action| self.of(*action) != USUAL.of(*action));
        let entries = changed.map(|action| {
            let names = Vec::from_iter(self.of(action).iter().map(Control::to_string));
            format!("{}={}", action.key(), names.join(","))
        });
        out.write_str(&Vec::from_iter(entries).join(" "))
    }
}

impl Bindings {
    /// Leaves out the entries that cannot be read, and gives the first one's fault. An action keeps
    /// its usual controls on a device for which the text gives it none.
    pub(super) fn read(text: &str) -> (Self, Result<(), String>) {
        let mut bindings = Self::default();
        let take = |entry: &str| {
            let (key, names) = entry
                .split_once('=')
                .ok_or_else(|| format!("“{entry}” is not of the form action=control,control"))?;
            let action = Action::all().find(|action| action.key().eq_ignore_ascii_case(key));
            let action = action.ok_or_else(|| format!("“{key}” is no action"))?;
            let mut controls = read_controls(names)?;
            for device in [Device::Desk, Device::Pad] {
                if controls.iter().all(|control| control.device() != device) {
                    controls.extend(USUAL.on(action, device).cloned());
                }
            }
            bindings.0[action as usize] = controls;
            Ok(())
        };
        let outcomes = Vec::from_iter(text.split_whitespace().map(take));
        (bindings, outcomes.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_run_of_rebindings_leaves_an_action_without_a_control_or_fails_to_be_stored() {
        let mut bindings = Bindings::default();
        let actions = Vec::from_iter(Action::all());
        let mut controls = USUAL.0.concat();
        controls.retain(|control| !control.is_escape());
        controls.push(Control::Button(20));
        for turn in 0..600 {
            let action = actions[(turn * 7 + turn / 31) % actions.len()];
            let control = &controls[turn * turn % 97 % controls.len()];
            bindings.bind(action, control);
            assert_eq!(&bindings.of(action)[0], control);
            for other in Action::all() {
                assert!(!clash(action, other) || !bindings.of(other).contains(control));
                let has = |device| bindings.on(other, device).next().is_some();
                assert!(
                    has(Device::Desk) && has(Device::Pad),
                    "{other:?}: {bindings}"
                );
            }
            assert_eq!(
                Bindings::read(&bindings.to_string()),
                (bindings.clone(), Ok(()))
            );
        }
    }

    #[test]
    fn bad_text_is_refused_by_name() {
        for (text, cause) in [
            ("dance=Space", "“dance” is no action"),
            ("primary=KeyÄ", "“KeyÄ” is no key"),
            ("primary=Pad32", "“Pad32” is no key"),
            ("primary=", "“” is no key"),
            ("primary", "not of the form"),
        ] {
            let (bindings, outcome) = Bindings::read(&format!("{text} VIEW=keyc,padwest"));
            assert!(outcome.unwrap_err().contains(cause));
            assert_eq!(bindings.to_string(), "view=KeyC,PadWest");
        }
    }
}
