//! The hint in a headset, for a game that is played by pointing.

use parlor_scene::Hud;

pub(super) fn hint(hud: &Hud) -> String {
    let bound = |(control, action): (&str, &str)| match action {
        "" => String::new(),
        _ => format!("{control}: {action}"),
    };
    let actions = [
        ("Trigger", hud.primary_action),
        ("Grip", hud.secondary_action),
    ];
    let [primary, secondary] = actions.map(bound);
    let parts = ["Point to steer", &primary, &secondary, "A: table to you"].into_iter();
    Vec::from_iter(parts.filter(|part| !part.is_empty())).join("  ·  ")
}
