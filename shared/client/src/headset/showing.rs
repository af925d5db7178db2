//! Adds what belongs to the wearer to a frame: gear, vignette, and the fade at a wall.

use super::tray::Key;
use super::{Gear, HeadsetPilot, Source};
use crate::flat::action_names;
use crate::settings::Settings;
use parlor_play::{Rig, Seat, level};
use parlor_scene::Scene;

impl HeadsetPilot {
    pub(crate) fn show(&mut self, rig: &Rig, seat: &Seat, settings: &Settings, scene: &mut Scene) {
        scene.fade = seat.fade();
        scene.vignette = self.legs.gliding * settings.vignette;
        scene.left_leads = self.leading == 0;
        self.feet.is_earthbound = scene.hud.kit.as_ref().is_some_and(|kit| kit.pack.is_some());
        self.feet.flying = scene.hud.kit.as_ref().map(|kit| kit.flying);
        let actions = action_names(&scene.hud, seat.is_watching() && self.tabletop.is_none());
        self.lay_tray(actions, scene.hud.kit.is_some());
        let gear = self.gear.get_or_insert_with(|| Gear::new(scene));
        let hands = self.hands.iter().flatten();
        for hand in hands.clone() {
            if let Some(joints) = &hand.joints {
                gear.hand(rig, joints, scene);
            }
            let needs_pointer = !self.tray.keys.is_empty() && hand.source != Source::Gaze;
            if let Some(aim) = hand.aim.filter(|_| needs_pointer) {
                gear.pointer(rig, aim, scene);
            }
        }
        for (key, place) in self.tray.keys.iter().copied() {
            let mut aims = hands.clone().filter_map(|hand| hand.aim);
            let lit = self.gestures.latched == Some(key)
                || aims.any(|aim| self.tray.pointed(aim) == Some(key));
            gear.key(rig, (key, place), key.name(actions), lit, scene);
        }
        if let Some(leap) = self.legs.aimed {
            let aimed = rig.origin + rig.rotation() * level(leap.to);
            let landing = seat.landing(leap.to).unwrap_or(aimed);
            // An arc that goes into a portal is not drawn across the level to its far end.
            let is_near = |way: glam::Vec3| way.length() < leap.to.length() + 0.1;
            let end = Some(landing).filter(|end| end.seen_from(aimed).is_some_and(is_near));
            let places = [rig.locate(leap.from), end.unwrap_or(aimed), landing];
            gear.arc(places, rig.can_leap(), scene);
        }
    }

    /// Two controllers with sticks or touchpads have a button for everything, and get no tray.
    fn lay_tray(&mut self, actions: [&'static str; 2], has_kit: bool) {
        let has_stick = |side: usize| self.hands[side].is_some_and(|hand| !hand.stickless);
        let has_sticks = has_stick(0) && has_stick(1);
        self.tray.latches = has_kit && !has_sticks;
        match (self.head, &self.tabletop) {
            (Some(head), _) if self.paused || has_sticks => self.tray.stow(super::facing(head)),
            (_, Some(table)) => {
                let stand = table.stand(self.beneath_head.unwrap_or_default());
                self.tray.lay_beside(stand.inverse() * table.top());
            }
            (Some(head), None) => self.tray.lay_ahead(head.position, super::facing(head)),
            (None, None) => {}
        }
        let is_named = |(key, _): &(Key, _)| !key.name(actions).is_empty();
        self.tray.keys.retain(is_named);
    }
}
