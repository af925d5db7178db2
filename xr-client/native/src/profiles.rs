//! Where each kind of controller has what Parlor asks of it.

/// A controller's name for each input, where it has one.
pub(crate) struct Profile {
    pub(crate) path: &'static str,
    pub(crate) trigger: &'static str,
    pub(crate) squeeze: Option<&'static str>,
    pub(crate) surface: Surface,
    /// On the left and the right hand.
    pub(crate) confirm: Option<[&'static str; 2]>,
    pub(crate) menu: [&'static [&'static str]; 2],
    /// Whether it senses a finger on its trigger, its stick and its confirming button.
    pub(crate) feels: bool,
    /// Whether a runtime knows it only with `XR_BD_controller_interaction`.
    pub(crate) is_pico: bool,
}

/// What is under the thumb.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Surface {
    Nothing,
    Stick,
    Touchpad,
}

const TOUCH: Profile = Profile {
    path: "/interaction_profiles/oculus/touch_controller",
    trigger: "trigger/value",
    squeeze: Some("squeeze/value"),
    surface: Surface::Stick,
    confirm: Some(["x/click", "a/click"]),
    menu: [
        &["y/click", "thumbstick/click", "menu/click"],
        &["b/click", "thumbstick/click"],
    ],
    feels: true,
    is_pico: false,
};

pub(crate) const PROFILES: [Profile; 7] = [
    TOUCH,
    Profile {
        path: "/interaction_profiles/bytedance/pico4_controller",
        is_pico: true,
        ..TOUCH
    },
    Profile {
        path: "/interaction_profiles/bytedance/pico_neo3_controller",
        is_pico: true,
        ..TOUCH
    },
    Profile {
        path: "/interaction_profiles/valve/index_controller",
        // Its `squeeze/value` is full as soon as fingers lie round it.
        squeeze: Some("squeeze/force"),
        confirm: Some(["a/click"; 2]),
        menu: [&["b/click", "thumbstick/click"]; 2],
        ..TOUCH
    },
    Profile {
        path: "/interaction_profiles/htc/vive_controller",
        squeeze: Some("squeeze/click"),
        surface: Surface::Touchpad,
        feels: false,
        confirm: None,
        menu: [&["menu/click"]; 2],
        ..TOUCH
    },
    Profile {
        path: "/interaction_profiles/microsoft/motion_controller",
        squeeze: Some("squeeze/click"),
        confirm: Some(["trackpad/click"; 2]),
        feels: false,
        menu: [&["menu/click", "thumbstick/click"]; 2],
        ..TOUCH
    },
    Profile {
        path: "/interaction_profiles/khr/simple_controller",
        trigger: "select/click",
        squeeze: None,
        surface: Surface::Nothing,
        feels: false,
        confirm: None,
        menu: [&["menu/click"]; 2],
        is_pico: false,
    },
];
