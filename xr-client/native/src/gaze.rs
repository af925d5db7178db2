//! The wearer's line of sight, where the headset tracks their eyes.

use crate::actions::valid;
use openxr as xr;
use parlor_space::Pose;

pub(crate) struct Gaze {
    space: xr::Space,
    action: xr::Action<xr::Posef>,
    /// From the head, as it was last seen. A blink does not move it.
    last: Option<Pose>,
}

impl Gaze {
    /// The runtime must have `XR_EXT_eye_gaze_interaction`.
    pub(crate) fn new(session: &xr::Session<xr::Vulkan>, set: &xr::ActionSet) -> xr::Result<Self> {
        let path = |text| session.instance().string_to_path(text);
        let action = set.create_action::<xr::Posef>("gaze", "Look", &[])?;
        let eyes = path("/user/eyes_ext/input/gaze_ext/pose")?;
        session.instance().suggest_interaction_profile_bindings(
            path("/interaction_profiles/ext/eye_gaze_interaction")?,
            &[xr::Binding::new(&action, eyes)],
        )?;
        Ok(Self {
            space: action.create_space(session, xr::Path::NULL, xr::Posef::IDENTITY)?,
            action,
            last: None,
        })
    }

    /// There is none in a headset that has no tracker, or whose wearer has not allowed it.
    pub(crate) fn read(
        &mut self,
        session: &xr::Session<xr::Vulkan>,
        (floor, time): (&xr::Space, xr::Time),
        head: Pose,
    ) -> xr::Result<Option<Pose>> {
        if !self.action.is_active(session, xr::Path::NULL)? {
            return Ok(None);
        }
        let located = self.space.locate(floor, time)?;
        let seen = valid(located.location_flags, located.pose);
        self.last = seen.map(|gaze| head.inverse() * gaze).or(self.last);
        Ok(self.last.map(|gaze| head * gaze))
    }
}
