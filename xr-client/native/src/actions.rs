//! The controllers: what Parlor asks of them, and where each kind of controller has it.

use crate::pose;
use glam::Vec2;
use openxr as xr;
use parlor_client::Controller;
use parlor_scene::Haptic;

/// A controller's name for each input, where it has one.
struct Profile {
    path: &'static str,
    trigger: &'static str,
    squeeze: Option<&'static str>,
    stick: Option<&'static str>,
    /// On the left and the right hand.
    confirm: [&'static str; 2],
}

const PROFILES: [Profile; 5] = [
    Profile {
        path: "oculus/touch_controller",
        trigger: "trigger/value",
        squeeze: Some("squeeze/value"),
        stick: Some("thumbstick"),
        confirm: ["x/click", "a/click"],
    },
    Profile {
        path: "valve/index_controller",
        trigger: "trigger/value",
        squeeze: Some("squeeze/value"),
        stick: Some("thumbstick"),
        confirm: ["a/click"; 2],
    },
    Profile {
        path: "htc/vive_controller",
        trigger: "trigger/value",
        squeeze: Some("squeeze/click"),
        stick: Some("trackpad"),
        confirm: ["menu/click"; 2],
    },
    Profile {
        path: "microsoft/motion_controller",
        trigger: "trigger/value",
        squeeze: Some("squeeze/click"),
        stick: Some("thumbstick"),
        confirm: ["menu/click"; 2],
    },
    Profile {
        path: "khr/simple_controller",
        trigger: "select/click",
        squeeze: None,
        stick: None,
        confirm: ["menu/click"; 2],
    },
];

const HANDS: [&str; 2] = ["/user/hand/left", "/user/hand/right"];
/// How far a trigger or a grip is pulled before it counts.
const PULLED: f32 = 0.5;

pub(crate) struct Actions {
    aim_spaces: [xr::Space; 2],
    aim: xr::Action<xr::Posef>,
    trigger: xr::Action<f32>,
    squeeze: xr::Action<f32>,
    stick: xr::Action<xr::Vector2f>,
    confirm: xr::Action<bool>,
    haptic: xr::Action<xr::Haptic>,
    hands: [xr::Path; 2],
    set: xr::ActionSet,
}

impl Actions {
    pub(crate) fn new(
        instance: &xr::Instance,
        session: &xr::Session<xr::Vulkan>,
    ) -> xr::Result<Self> {
        let hands = [
            instance.string_to_path(HANDS[0])?,
            instance.string_to_path(HANDS[1])?,
        ];
        let set = instance.create_action_set("play", "Play", 0)?;
        let aim = set.create_action::<xr::Posef>("aim", "Aim", &hands)?;
        let space = |hand: xr::Path| aim.create_space(session, hand, xr::Posef::IDENTITY);
        let actions = Self {
            aim_spaces: [space(hands[0])?, space(hands[1])?],
            trigger: set.create_action("trigger", "Fire", &hands)?,
            squeeze: set.create_action("squeeze", "Second action", &hands)?,
            stick: set.create_action("stick", "Move and turn", &hands)?,
            confirm: set.create_action("confirm", "Confirm", &hands)?,
            haptic: set.create_action("haptic", "Vibration", &hands)?,
            aim,
            hands,
            set,
        };
        // One path that a runtime does not know fails a whole profile, so each goes by itself.
        for profile in &PROFILES {
            if let Err(error) = actions.suggest(instance, profile) {
                log::warn!(
                    "the OpenXR runtime refused the bindings for {}: {error}",
                    profile.path
                );
            }
        }
        session.attach_action_sets(&[&actions.set])?;
        Ok(actions)
    }

    fn suggest(&self, instance: &xr::Instance, profile: &Profile) -> xr::Result<()> {
        let mut bindings = Vec::new();
        for (hand, confirm) in HANDS.into_iter().zip(profile.confirm) {
            let input = |name: &str| instance.string_to_path(&format!("{hand}/input/{name}"));
            bindings.extend([
                xr::Binding::new(&self.aim, input("aim/pose")?),
                xr::Binding::new(&self.trigger, input(profile.trigger)?),
                xr::Binding::new(&self.confirm, input(confirm)?),
                xr::Binding::new(
                    &self.haptic,
                    instance.string_to_path(&format!("{hand}/output/haptic"))?,
                ),
            ]);
            bindings.extend(
                profile
                    .squeeze
                    .map(input)
                    .transpose()?
                    .map(|path| xr::Binding::new(&self.squeeze, path)),
            );
            bindings.extend(
                profile
                    .stick
                    .map(input)
                    .transpose()?
                    .map(|path| xr::Binding::new(&self.stick, path)),
            );
        }
        let path = instance.string_to_path(&format!("/interaction_profiles/{}", profile.path))?;
        instance.suggest_interaction_profile_bindings(path, &bindings)
    }

    /// Both hands. While the system's menu has the focus they are absent, so nothing stays held.
    pub(crate) fn read(
        &self,
        session: &xr::Session<xr::Vulkan>,
        floor: &xr::Space,
        time: xr::Time,
    ) -> xr::Result<[Option<Controller>; 2]> {
        session.sync_actions(&[(&self.set).into()])?;
        let read = |index: usize| -> xr::Result<Option<Controller>> {
            let hand = self.hands[index];
            if !self.aim.is_active(session, hand)? {
                return Ok(None);
            }
            let located = self.aim_spaces[index].locate(floor, time)?;
            let valid =
                xr::SpaceLocationFlags::POSITION_VALID | xr::SpaceLocationFlags::ORIENTATION_VALID;
            let stick = self.stick.state(session, hand)?.current_state;
            Ok(Some(Controller {
                aim: located
                    .location_flags
                    .contains(valid)
                    .then(|| pose(located.pose)),
                stick: Vec2::new(stick.x, stick.y),
                trigger: self.trigger.state(session, hand)?.current_state > PULLED,
                squeeze: self.squeeze.state(session, hand)?.current_state > PULLED,
                confirm: self.confirm.state(session, hand)?.current_state,
            }))
        };
        Ok([read(0)?, read(1)?])
    }

    pub(crate) fn vibrate(
        &self,
        session: &xr::Session<xr::Vulkan>,
        haptic: &Haptic,
    ) -> xr::Result<()> {
        let pulse = xr::HapticVibration::new()
            .amplitude(haptic.strength)
            .frequency(xr::FREQUENCY_UNSPECIFIED)
            .duration(xr::Duration::from_nanos((haptic.seconds * 1e9) as i64));
        let mut hands = haptic
            .role
            .hands()
            .iter()
            .map(|hand| self.hands[*hand as usize]);
        hands.try_for_each(|hand| self.haptic.apply_feedback(session, hand, &pulse))
    }
}
