//! The controllers' actions, and the tracked hands that stand in where no controller is held.

use crate::gaze::Gaze;
use crate::pose;
use crate::profiles::{PROFILES, Profile, Surface};
use glam::Vec2;
use openxr as xr;
use parlor_client::{Controller, Source, Sources};
use parlor_scene::Haptic;
use parlor_space::{Hand, Pose};

const HANDS: [&str; 2] = ["/user/hand/left", "/user/hand/right"];
/// How far a trigger or a grip is pulled before it counts.
const PULLED: f32 = 0.5;
/// How far a runtime finds a pinch closed when it begins, and when it ends.
const PINCHED: [f32; 2] = [0.9, 0.6];
const HAND_PROFILE: &str = "/interaction_profiles/ext/hand_interaction_ext";

pub(crate) struct Actions {
    sources: Sources,
    trackers: [Option<xr::HandTracker>; 2],
    gaze: Option<Gaze>,
    pinching: [bool; 2],
    aim_spaces: [xr::Space; 2],
    grip_spaces: [xr::Space; 2],
    aim: xr::Action<xr::Posef>,
    grip: xr::Action<xr::Posef>,
    trigger: xr::Action<f32>,
    squeeze: xr::Action<f32>,
    /// It is active for bare hands alone.
    pinch: xr::Action<f32>,
    stick: xr::Action<xr::Vector2f>,
    touchpad: xr::Action<xr::Vector2f>,
    touchpad_press: xr::Action<bool>,
    confirm: xr::Action<bool>,
    menu: xr::Action<bool>,
    /// Of the thumb, and of the index finger.
    touches: [xr::Action<bool>; 2],
    haptic: xr::Action<xr::Haptic>,
    hands: [xr::Path; 2],
    set: xr::ActionSet,
}

impl Actions {
    pub(crate) fn new(
        instance: &xr::Instance,
        system: xr::SystemId,
        session: &xr::Session<xr::Vulkan>,
    ) -> xr::Result<Self> {
        let hands = [
            instance.string_to_path(HANDS[0])?,
            instance.string_to_path(HANDS[1])?,
        ];
        let set = instance.create_action_set("play", "Play", 0)?;
        let aim = set.create_action::<xr::Posef>("aim", "Aim", &hands)?;
        let grip = set.create_action::<xr::Posef>("grip", "Hold", &hands)?;
        let spaces = |action: &xr::Action<xr::Posef>| -> xr::Result<_> {
            let space = |hand| action.create_space(session, hand, xr::Posef::IDENTITY);
            Ok([space(hands[0])?, space(hands[1])?])
        };
        let tracks_hands = instance.supports_hand_tracking(system) == Ok(true);
        let tracker = |hand| tracks_hands.then(|| session.create_hand_tracker(hand).ok())?;
        let knows_gaze = instance.exts().ext_eye_gaze_interaction.is_some();
        let gaze = knows_gaze.then(|| Gaze::new(session, &set)).transpose();
        let actions = Self {
            gaze: tolerate("the eyes", gaze).flatten(),
            pinching: [false; 2],
            sources: Sources::default(),
            trackers: [xr::Hand::LEFT, xr::Hand::RIGHT].map(tracker),
            aim_spaces: spaces(&aim)?,
            grip_spaces: spaces(&grip)?,
            trigger: set.create_action("trigger", "Act", &hands)?,
            squeeze: set.create_action("squeeze", "Second action", &hands)?,
            pinch: set.create_action("pinch", "Pinch", &hands)?,
            stick: set.create_action("stick", "Move and turn", &hands)?,
            touchpad: set.create_action("touchpad", "Touchpad", &hands)?,
            touchpad_press: set.create_action("touchpad_press", "Press the touchpad", &hands)?,
            confirm: set.create_action("confirm", "Confirm", &hands)?,
            menu: set.create_action("menu", "Menu", &hands)?,
            touches: [
                set.create_action("thumb", "Rest the thumb", &hands)?,
                set.create_action("index", "Rest the index finger", &hands)?,
            ],
            haptic: set.create_action("haptic", "Vibration", &hands)?,
            aim,
            grip,
            hands,
            set,
        };
        // One path that a runtime does not know fails a whole profile, so each goes by itself.
        let knows_pico = instance.exts().bd_controller_interaction.is_some();
        for profile in PROFILES.iter().filter(|kind| knows_pico || !kind.is_pico) {
            tolerate(profile.path, actions.suggest(instance, profile));
        }
        if instance.exts().ext_hand_interaction.is_some() {
            tolerate(HAND_PROFILE, actions.suggest_hands(instance));
        }
        session.attach_action_sets(&[&actions.set])?;
        Ok(actions)
    }

    fn suggest(&self, instance: &xr::Instance, profile: &Profile) -> xr::Result<()> {
        let mut bindings = Vec::new();
        for (side, hand) in HANDS.into_iter().enumerate() {
            let input = |name: &str| instance.string_to_path(&format!("{hand}/input/{name}"));
            let motor = instance.string_to_path(&format!("{hand}/output/haptic"))?;
            bindings.extend([
                xr::Binding::new(&self.aim, input("aim/pose")?),
                xr::Binding::new(&self.grip, input("grip/pose")?),
                xr::Binding::new(&self.trigger, input(profile.trigger)?),
                xr::Binding::new(&self.haptic, motor),
            ]);
            if let Some(squeeze) = profile.squeeze {
                bindings.push(xr::Binding::new(&self.squeeze, input(squeeze)?));
            }
            if let Some(confirm) = profile.confirm {
                bindings.push(xr::Binding::new(&self.confirm, input(confirm[side])?));
            }
            if let Some(confirm) = profile.confirm.filter(|_| profile.feels) {
                bindings.extend([
                    xr::Binding::new(&self.touches[0], input("thumbstick/touch")?),
                    xr::Binding::new(
                        &self.touches[0],
                        input(&confirm[side].replace("click", "touch"))?,
                    ),
                    xr::Binding::new(&self.touches[1], input("trigger/touch")?),
                ]);
            }
            for menu in profile.menu[side] {
                bindings.push(xr::Binding::new(&self.menu, input(menu)?));
            }
            match profile.surface {
                Surface::Nothing => {}
                Surface::Stick => {
                    bindings.push(xr::Binding::new(&self.stick, input("thumbstick")?))
                }
                Surface::Touchpad => bindings.extend([
                    xr::Binding::new(&self.touchpad, input("trackpad")?),
                    xr::Binding::new(&self.touchpad_press, input("trackpad/click")?),
                ]),
            }
        }
        let path = instance.string_to_path(profile.path)?;
        instance.suggest_interaction_profile_bindings(path, &bindings)
    }

    fn suggest_hands(&self, instance: &xr::Instance) -> xr::Result<()> {
        let mut bindings = Vec::new();
        for hand in HANDS {
            let input = |name: &str| instance.string_to_path(&format!("{hand}/input/{name}"));
            bindings.extend([
                xr::Binding::new(&self.aim, input("aim/pose")?),
                xr::Binding::new(&self.grip, input("grip/pose")?),
                xr::Binding::new(&self.pinch, input("pinch_ext/value")?),
            ]);
        }
        let path = instance.string_to_path(HAND_PROFILE)?;
        instance.suggest_interaction_profile_bindings(path, &bindings)
    }

    /// Both hands. While the system's menu has the focus they are absent, so nothing stays held.
    pub(crate) fn read(
        &mut self,
        session: &xr::Session<xr::Vulkan>,
        (floor, time): (&xr::Space, xr::Time),
        head: Pose,
        focused: bool,
    ) -> xr::Result<[Option<Controller>; 2]> {
        session.sync_actions(&[(&self.set).into()])?;
        let mut listed = Vec::new();
        for hand in [Hand::Left, Hand::Right].into_iter().filter(|_| focused) {
            let side = hand as usize;
            let pinch = self.pinch.state(session, self.hands[side])?;
            let was_pinching = self.pinching[side];
            self.pinching[side] = pinch.current_state > PINCHED[usize::from(was_pinching)];
            let source = match self.controller(session, side, floor, time)? {
                // The runtime knows better than the joints where a hand points, and when it pinches.
                Some(posed) if pinch.is_active => Some(Controller {
                    source: Source::Hand,
                    trigger: self.pinching[side],
                    joints: (self.bare_hand(side, floor, time)).and_then(|bare| bare.joints),
                    ..posed
                }),
                held => held.or_else(|| self.bare_hand(side, floor, time)),
            };
            listed.extend(source.map(|source| (Some(hand), source)));
        }
        Ok(self.sources.pair(head, &listed))
    }

    /// The line of sight, as of the last [`Self::read`].
    pub(crate) fn gaze(
        &mut self,
        session: &xr::Session<xr::Vulkan>,
        at: (&xr::Space, xr::Time),
        head: Pose,
    ) -> xr::Result<Option<Pose>> {
        (self.gaze.as_mut()).map_or(Ok(None), |gaze| gaze.read(session, at, head))
    }

    fn controller(
        &self,
        session: &xr::Session<xr::Vulkan>,
        side: usize,
        floor: &xr::Space,
        time: xr::Time,
    ) -> xr::Result<Option<Controller>> {
        let hand = self.hands[side];
        if !self.aim.is_active(session, hand)? {
            return Ok(None);
        }
        let locate = |space: &xr::Space| -> xr::Result<_> {
            let located = space.locate(floor, time)?;
            Ok(valid(located.location_flags, located.pose))
        };
        let vector = |tilt: xr::Vector2f| Vec2::new(tilt.x, tilt.y);
        let stick = self.stick.state(session, hand)?;
        let touchpad = self.touchpad.state(session, hand)?;
        let controller = Controller {
            aim: locate(&self.aim_spaces[side])?,
            grip: locate(&self.grip_spaces[side])?.map(|grip| grip.position),
            stickless: !stick.is_active,
            stick: vector(stick.current_state),
            trigger: self.trigger.state(session, hand)?.current_state > PULLED,
            squeeze: self.squeeze.state(session, hand)?.current_state > PULLED,
            confirm: self.confirm.state(session, hand)?.current_state,
            menu: self.menu.state(session, hand)?.current_state,
            lifted: (self.touches.each_ref()).map(|touch| {
                touch
                    .state(session, hand)
                    .is_ok_and(|it| it.is_active && !it.current_state)
            }),
            ..Controller::default()
        };
        let pressed = self.touchpad_press.state(session, hand)?.current_state;
        Ok(Some(match touchpad.is_active {
            true => controller.with_touchpad(vector(touchpad.current_state), pressed),
            false => controller,
        }))
    }

    fn bare_hand(&self, side: usize, floor: &xr::Space, time: xr::Time) -> Option<Controller> {
        let tracker = self.trackers[side].as_ref()?;
        let located = floor.locate_hand_joints(tracker, time).ok()??;
        // OpenXR has the palm first, and then the same 25 joints as WebXR.
        let places = located.map(|joint| Some(valid(joint.location_flags, joint.pose)?.position));
        let joints: Option<Vec<_>> = places[1..].iter().copied().collect();
        Some(Controller {
            source: Source::Hand,
            grip: places[0],
            joints: joints.and_then(|joints| joints.try_into().ok()),
            ..Controller::default()
        })
    }

    pub(crate) fn vibrate(
        &self,
        session: &xr::Session<xr::Vulkan>,
        haptic: &Haptic,
        left_leads: bool,
    ) -> xr::Result<()> {
        let pulse = xr::HapticVibration::new()
            .amplitude(haptic.strength)
            .frequency(xr::FREQUENCY_UNSPECIFIED)
            .duration(xr::Duration::from_nanos((haptic.seconds() * 1e9) as i64));
        let mut hands = haptic
            .role
            .hands(left_leads)
            .iter()
            .map(|hand| self.hands[*hand as usize]);
        hands.try_for_each(|hand| self.haptic.apply_feedback(session, hand, &pulse))
    }
}

/// Bindings that are refused cost only the device that they are for.
fn tolerate<T>(device: &str, outcome: xr::Result<T>) -> Option<T> {
    let tell =
        |error: &_| log::warn!("the OpenXR runtime refused the bindings for {device}: {error}");
    outcome.inspect_err(tell).ok()
}

/// A located pose, unless tracking has lost it.
pub(crate) fn valid(flags: xr::SpaceLocationFlags, located: xr::Posef) -> Option<Pose> {
    let both = xr::SpaceLocationFlags::POSITION_VALID | xr::SpaceLocationFlags::ORIENTATION_VALID;
    flags.contains(both).then(|| pose(located))
}
