//! How well frames are drawn: from the machine, the settings and the frame time to a [`Quality`].

mod choices;
mod governor;
mod photo;
mod tables;

pub use choices::{
    BounceChoice, CloudChoice, Edges, Overlay, Resolution, Shade, Switch, TierChoice, ViewDistance,
};
pub(crate) use tables::Table;

use crate::settings::Settings;
use governor::Governor;
use parlor_scene::{Buffer, Drawn, Effects, Quality, Shadows, Smoothing, Tier};
use serde_json::{Value, json};

/// Frames a second that the resolution tries to hold: on a screen, and in a headset.
const RATES: [f64; 2] = [60.0, 72.0];

/// What the shell draws with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hardware {
    /// The tier that suits it.
    pub tier: Tier,
    /// The one that a flag or the link asks for, whatever the settings say.
    pub forced: Option<Tier>,
    /// Whether the CPU draws. Fewer pixels cannot make that smooth, so it keeps them all.
    pub software: bool,
    /// The graphics API.
    pub backend: &'static str,
}

/// A key that looks into the renderer or takes pictures, unless it is bound to an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shortcut {
    Overlay(Overlay),
    Buffer,
    Resolution,
    PhotoMode,
    Shutter,
}

impl Shortcut {
    pub(crate) fn of(code: &str) -> Option<Self> {
        match code {
            "KeyG" => Some(Self::Overlay(Overlay::Graph)),
            "KeyP" => Some(Self::Overlay(Overlay::Profiler)),
            "F2" => Some(Self::PhotoMode),
            "F4" => Some(Self::Shutter),
            "F8" => Some(Self::Buffer),
            "F9" => Some(Self::Resolution),
            _ => None,
        }
    }
}

#[derive(Default)]
pub(crate) struct Graphics {
    pub(crate) hardware: Hardware,
    /// The last frame's.
    pub(crate) quality: Quality,
    pub(crate) photo: photo::Photo,
    drawn: Drawn,
    buffer: Option<Buffer>,
    governor: Governor,
    tables: tables::Tables,
}

impl Graphics {
    pub(crate) fn tier(&self, settings: &Settings, in_headset: bool) -> Tier {
        // Two eyes at a headset's rate are several times the work of a window.
        let suited = match self.hardware.tier {
            Tier::Ultra if in_headset => Tier::Desktop,
            tier => tier,
        };
        (self.hardware.forced.or(settings.quality.tier())).unwrap_or(suited)
    }

    /// Says how the frame that starts `now` should be drawn. A `plain` one keeps its colours exactly.
    pub(crate) fn choose(
        &mut self,
        now: f64,
        settings: &Settings,
        in_headset: bool,
        plain: bool,
    ) -> Quality {
        let tier = self.tier(settings, in_headset);
        let is_photo = self.photo.begin(now, in_headset);
        let resolution = match settings.resolution.share() {
            _ if is_photo => 1.0,
            None if !self.hardware.software && !plain => {
                (self.governor).frame(now, RATES[usize::from(in_headset)].recip())
            }
            share => share.unwrap_or(1.0),
        };
        let mut effects = effects(tier.effects(), settings);
        effects.depth_of_field = settings.depth_of_field.or(self.photo.is_on);
        if plain || self.buffer.is_some() {
            (effects.filmic, effects.exposure, effects.smoothing) = (false, false, Smoothing::Off);
            effects.bloom &= !plain;
        }
        self.tables.count_frame(now);
        self.quality = Quality {
            effects,
            resolution,
            distance: settings.view_distance.distance(),
            grass: [settings.grass_density, settings.grass_height],
            multiview: match settings.multiview {
                // Mesa 22's software driver gets some of the second eye's far faces wrong.
                Switch::Auto if !self.hardware.software => None,
                switch => Some(switch.or(false)),
            },
            buffer: self.buffer,
            profile: settings.overlay != Overlay::Off,
            ..Quality::of(tier)
        };
        self.quality
    }

    pub(crate) fn note(&mut self, drawn: Drawn) {
        self.tables.add(&drawn);
        self.drawn = drawn;
    }

    pub(crate) fn table(&mut self, overlay: Overlay) -> Option<Table> {
        self.tables
            .show(overlay, &self.drawn, self.quality, self.hardware.backend)
    }

    /// Returns what to tell the player.
    pub(crate) fn press(&mut self, shortcut: Shortcut, settings: &mut Settings) -> Option<String> {
        match shortcut {
            Shortcut::Overlay(overlay) => {
                settings.overlay = if settings.overlay == overlay {
                    Overlay::Off
                } else {
                    overlay
                };
                None
            }
            Shortcut::PhotoMode => Some(self.photo.toggle().to_owned()),
            Shortcut::Shutter => {
                self.photo.press();
                None
            }
            Shortcut::Resolution => {
                settings.resolution = settings.resolution.next();
                Some(match settings.resolution.share() {
                    Some(share) => format!("Resolution: {}%", share * 100.0),
                    None => "Resolution: automatic".to_owned(),
                })
            }
            Shortcut::Buffer => {
                let next = self.buffer.map_or(0, |buffer| buffer as usize + 1);
                self.buffer = Buffer::ALL.get(next).copied();
                Some(match self.buffer {
                    Some(buffer) => format!("Buffer: {buffer:?}. F8 shows the next."),
                    None => "The picture is back.".to_owned(),
                })
            }
        }
    }

    /// Adds to the diagnostics.
    pub(crate) fn report(&self, report: &mut Value) {
        report["tier"] = self.quality.tier.name().into();
        report["backend"] = self.hardware.backend.into();
        report["draws"] = self.drawn.draws.into();
        report["resolution"] = self.quality.resolution.into();
        report["drawn"] = json!(self.drawn);
    }
}

fn effects(usual: Effects, settings: &Settings) -> Effects {
    Effects {
        smoothing: match settings.smoothing {
            Edges::Auto => usual.smoothing,
            Edges::Off => Smoothing::Off,
            Edges::Simple => Smoothing::Edges,
            Edges::Smaa => Smoothing::Smaa,
            Edges::Taa => Smoothing::Taa,
        },
        shadows: match settings.shadows {
            Shade::Auto => usual.shadows,
            Shade::Off => Shadows::Off,
            Shade::Single => Shadows::Single,
            Shade::Cascaded => Shadows::Cascaded,
            Shade::Soft => Shadows::Soft,
        },
        sky_light: settings.sky_light.or(usual.sky_light),
        lamps: settings.lamps.or(usual.lamps),
        occlusion: settings.occlusion.or(usual.occlusion),
        bloom: settings.bloom.or(usual.bloom),
        exposure: settings.exposure.or(usual.exposure),
        filmic: settings.filmic.or(usual.filmic),
        particles: settings.particles.or(usual.particles),
        windows: settings.portal_views.or(usual.windows),
        reversed_depth: settings.reversed_depth.or(usual.reversed_depth),
        gpu_culling: settings.gpu_culling.or(usual.gpu_culling),
        clouds: settings.clouds.or(usual.clouds),
        night_sky: settings.night_sky.or(usual.night_sky),
        precipitation: settings.precipitation.or(usual.precipitation),
        wetness: settings.wetness.or(usual.wetness),
        fog: settings.fog.or(usual.fog),
        shafts: settings.shafts.or(usual.shafts),
        waves: settings.waves.or(usual.waves),
        refraction: settings.refraction.or(usual.refraction),
        reflections: settings.reflections.or(usual.reflections),
        caustics: settings.caustics.or(usual.caustics),
        grass: settings.grass.or(usual.grass),
        leaf_light: settings.leaf_light.or(usual.leaf_light),
        far_shadows: settings.far_shadows.or(usual.far_shadows),
        tinted_shadows: settings.tinted_shadows.or(usual.tinted_shadows),
        block_lights: settings.block_lights.or(usual.block_lights),
        bounce: settings.bounce.or(usual.bounce),
        motion_blur: settings.motion_blur.or(usual.motion_blur),
        flare: settings.flare.or(usual.flare),
        ..usual
    }
}
