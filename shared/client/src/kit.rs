//! A game's kit within the app: actions and taps become wishes, or open the picker.

use crate::App;
use crate::devices::Action;
use parlor_scene::{Kit, Wish};

/// Seconds within which a second jump starts or ends a flight.
const DOUBLE_JUMP_SECONDS: f64 = 0.3;

const WISHES: [(Action, Wish); 8] = [
    (Action::Pick, Wish::Pick),
    (Action::NextSlot, Wish::Cycle(1)),
    (Action::PreviousSlot, Wish::Cycle(-1)),
    (Action::Fly, Wish::Fly),
    (Action::Undo, Wish::Undo),
    (Action::Light, Wish::Light),
    (Action::Map, Wish::Map),
    (Action::ToggleView, Wish::FreeCamera),
];

/// One box of a hotbar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pocket {
    /// A slot, or a tool.
    Wish(Wish),
    Picker,
}

impl Pocket {
    /// The slots, the picker, and then these tools.
    pub(crate) fn all(kit: &Kit, tools: &[Wish]) -> Vec<Self> {
        let slots = (0..kit.slots.len()).map(|slot| Self::Wish(Wish::Hold(slot)));
        let tools = tools.iter().copied().map(Self::Wish);
        slots.chain([Self::Picker]).chain(tools).collect()
    }
}

/// Tells a double jump from two jumps.
#[derive(Default)]
pub(crate) struct Jumps(Option<f64>);

impl Jumps {
    /// Says whether this press is the second of a pair.
    pub(crate) fn press(&mut self, now: f64) -> bool {
        let first = self.0.take();
        let is_second = first.is_some_and(|first| now - first < DOUBLE_JUMP_SECONDS);
        self.0 = (!is_second).then_some(now);
        is_second
    }
}

impl App {
    /// Takes the kit of the frame that has just been filled.
    pub(crate) fn follow_kit(&mut self, kit: Option<&Kit>) {
        self.devices.has_kit = kit.is_some();
        self.devices.touches.flying = kit.map(|kit| kit.flying);
        self.menu.kit = kit.cloned();
    }

    pub(crate) fn steer_kit(&mut self) {
        let (devices, seat) = (&mut self.devices, &mut self.connection.seat);
        let wishes = std::mem::take(&mut devices.wishes);
        if !devices.has_kit {
            return;
        }
        let pressed = WISHES
            .iter()
            .filter(|(action, _)| devices.take_press(*action));
        for wish in pressed.map(|(_, wish)| *wish).chain(wishes) {
            seat.wish(wish);
        }
    }
}
