//! The named actions that keys, mouse, pads and touch all become.

/// Something that a player can ask for, on any device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Walks ahead, or up the screen.
    Forward,
    /// Walks back.
    Backward,
    /// Walks left.
    Left,
    /// Walks right.
    Right,
    /// Looks or aims up.
    LookUp,
    /// Looks or aims down.
    LookDown,
    /// Looks or aims left.
    TurnLeft,
    /// Looks or aims right.
    TurnRight,
    /// The game's first action.
    Primary,
    /// Its second.
    Secondary,
    /// Switches between first person and the overview.
    ToggleView,
    /// Turns the microphone on or off, or with push-to-talk sends it.
    Talk,
    /// Writes a line of chat.
    Chat,
    /// Jumps, or rises. Like the next ten, it works only in a game that has a kit.
    Jump,
    /// Crouches, or sinks.
    Sneak,
    /// Goes faster, until the player stops.
    Sprint,
    /// Starts or stops flying.
    Fly,
    /// Opens the picker.
    Picker,
    /// Takes what is aimed at.
    Pick,
    /// Holds the next slot of the hotbar.
    NextSlot,
    /// Holds the one before.
    PreviousSlot,
    /// Takes back the last change.
    Undo,
    /// Switches the light.
    Light,
    /// Shows or hides the map.
    Map,
    /// Opens the menu, and closes it.
    Menu,
    /// Chooses in a menu, or accepts an offer.
    Confirm,
    /// Leaves a menu's page.
    Back,
    /// Moves in a menu. Like the other three, it repeats while it is held.
    NavUp,
    /// Moves in a menu.
    NavDown,
    /// Moves in a menu.
    NavLeft,
    /// Moves in a menu.
    NavRight,
}

/// An action, its name in the settings, its label, and its usual controls.
type Entry = (Action, &'static str, &'static str, &'static str);

/// In the order of [`Action`]. Keys go by their place, so that WASD is ZQSD in France.
#[rustfmt::skip]
const TABLE: [Entry; 31] = [
    (Action::Forward, "forward", "Move forward", "KeyW,ArrowUp,LeftStickUp,PadUp"),
    (Action::Backward, "backward", "Move back", "KeyS,ArrowDown,LeftStickDown,PadDown"),
    (Action::Left, "left", "Move left", "KeyA,LeftStickLeft,PadLeft"),
    (Action::Right, "right", "Move right", "KeyD,LeftStickRight,PadRight"),
    (Action::LookUp, "look_up", "Look up", "PageUp,RightStickUp"),
    (Action::LookDown, "look_down", "Look down", "PageDown,RightStickDown"),
    (Action::TurnLeft, "turn_left", "Turn left", "ArrowLeft,RightStickLeft"),
    (Action::TurnRight, "turn_right", "Turn right", "ArrowRight,RightStickRight"),
    (Action::Primary, "primary", "Act", "MouseLeft,Space,RightTrigger,PadSouth,RightBumper"),
    (Action::Secondary, "secondary", "Second action", "KeyE,MouseRight,LeftTrigger,LeftBumper"),
    (Action::ToggleView, "view", "Change view", "KeyV,PadNorth"),
    (Action::Talk, "talk", "Microphone", "KeyB,PadSelect"),
    (Action::Chat, "chat", "Chat", "KeyT,RightStickPress"),
    (Action::Jump, "jump", "Building: jump", "Space,PadSouth"),
    (Action::Sneak, "sneak", "Building: sneak", "ShiftLeft,KeyC,PadEast"),
    (Action::Sprint, "sprint", "Building: sprint", "KeyR,LeftStickPress"),
    (Action::Fly, "fly", "Building: fly", "KeyF,PadUp"),
    (Action::Picker, "picker", "Building: picker", "KeyE,PadWest"),
    (Action::Pick, "pick", "Building: pick", "KeyQ,MouseMiddle,RightStickPress"),
    (Action::NextSlot, "next_slot", "Building: next slot", "BracketRight,RightBumper"),
    (Action::PreviousSlot, "previous_slot", "Building: previous slot", "BracketLeft,LeftBumper"),
    (Action::Undo, "undo", "Building: undo", "KeyZ,PadLeft"),
    (Action::Light, "light", "Building: flashlight", "KeyL,PadDown"),
    (Action::Map, "map", "Building: map", "KeyM,PadRight"),
    (Action::Menu, "menu", "Menu", "Escape,PadStart"),
    (Action::Confirm, "confirm", "Menu: choose", "Enter,NumpadEnter,PadSouth"),
    (Action::Back, "back", "Menu: back", "Escape,PadEast"),
    (Action::NavUp, "nav_up", "Menu: up", "ArrowUp,PadUp,LeftStickUp"),
    (Action::NavDown, "nav_down", "Menu: down", "ArrowDown,PadDown,LeftStickDown"),
    (Action::NavLeft, "nav_left", "Menu: left", "ArrowLeft,PadLeft,LeftStickLeft"),
    (Action::NavRight, "nav_right", "Menu: right", "ArrowRight,PadRight,LeftStickRight"),
];

impl Action {
    /// Every action, in the order that a menu lists them.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.into_iter().map(|(action, ..)| action)
    }

    /// What a menu calls it.
    pub(crate) const fn label(self) -> &'static str {
        TABLE[self as usize].2
    }

    pub(super) const fn key(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub(super) const fn usual_controls(self) -> &'static str {
        TABLE[self as usize].3
    }

    /// Whether it works in an open menu, or else in play.
    pub(super) const fn works(self, in_menu: bool) -> bool {
        match in_menu {
            true => self as u8 >= Self::Menu as u8 || matches!(self, Self::Talk),
            false => self as u8 <= Self::Menu as u8,
        }
    }

    pub(super) const fn needs_kit(self) -> bool {
        self as u8 >= Self::Jump as u8 && (self as u8) < Self::Menu as u8
    }

    pub(super) const fn repeats(self) -> bool {
        self as u8 >= Self::NavUp as u8
    }
}

/// A set of actions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Actions(u32);

impl Actions {
    pub(super) fn has(self, action: Action) -> bool {
        self.0 >> action as u32 & 1 == 1
    }

    pub(super) fn set(&mut self, action: Action, on: bool) {
        self.0 = self.0 & !(1 << action as u32) | u32::from(on) << action as u32;
    }
}
