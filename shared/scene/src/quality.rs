//! How well a scene should be drawn: a tier for the kind of device, and a switch for each effect.

use std::str::FromStr;

/// A kind of device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tier {
    /// A standalone headset.
    Headset,
    /// A phone or a tablet.
    Phone,
    /// A laptop or a PC.
    #[default]
    Desktop,
    /// A PC with a strong graphics card.
    Ultra,
}

impl Tier {
    /// From the cheapest to the dearest.
    pub const ALL: &[Self] = &[Self::Headset, Self::Phone, Self::Desktop, Self::Ultra];

    /// Its name in flags, links and diagnostics.
    pub const fn name(self) -> &'static str {
        ["headset", "phone", "desktop", "ultra"][self as usize]
    }

    /// The most pixels for each of a page's points. Beyond it, sharpness costs more than it shows.
    pub const fn pixel_ratio(self) -> f64 {
        [1.5, 2.0, 2.0, 4.0][self as usize]
    }

    /// Cubes of sixteen blocks to which a world of them is drawn in full detail.
    pub const fn detail(self, distance: Distance) -> u8 {
        match self {
            Self::Headset | Self::Phone => [4, 8, 10, 12][distance as usize],
            Self::Desktop | Self::Ultra => [10, 20, 24, 28][distance as usize],
        }
    }

    /// Metres from the viewer to which grass grows.
    pub const fn grass_reach(self) -> f32 {
        [11.0, 11.0, 30.0, 44.0][self as usize]
    }

    /// What it affords.
    pub const fn effects(self) -> Effects {
        let (tier, plugged_in) = (self as usize, matches!(self, Self::Desktop | Self::Ultra));
        let (edges, single) = (Smoothing::Edges, Shadows::Single);
        Effects {
            smoothing: [edges, edges, Smoothing::Smaa, Smoothing::Taa][tier],
            shadows: [single, single, Shadows::Cascaded, Shadows::Soft][tier],
            sky_light: true,
            lamps: true,
            occlusion: plugged_in,
            bloom: !matches!(self, Self::Headset),
            exposure: plugged_in,
            filmic: true,
            particles: true,
            windows: true,
            reversed_depth: plugged_in,
            culling: true,
            gpu_culling: plugged_in,
            clouds: [Clouds::Flat, Clouds::Flat, Clouds::Coarse, Clouds::Fine][tier],
            night_sky: true,
            precipitation: true,
            wetness: true,
            fog: true,
            shafts: plugged_in,
            waves: true,
            refraction: plugged_in,
            reflections: plugged_in,
            caustics: true,
            grass: true,
            leaf_light: plugged_in,
            bounce: [Bounce::Off, Bounce::Off, Bounce::Screen, Bounce::Cones][tier],
            far_shadows: plugged_in,
            tinted_shadows: plugged_in,
            block_lights: plugged_in,
            depth_of_field: false,
            motion_blur: false,
            flare: plugged_in,
            _rest: (),
        }
    }
}

impl FromStr for Tier {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .iter()
            .copied()
            .find(|tier| tier.name().eq_ignore_ascii_case(text.trim()))
            .ok_or("a tier is headset, phone, desktop or ultra")
    }
}

/// How far a world of blocks is drawn, for the tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Distance {
    /// Half as far as is usual.
    Near,
    /// As far as the tier's budgets hold.
    Usual,
    /// Further.
    Far,
    /// As far as it may be.
    Furthest,
}

/// How jagged edges are smoothed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Smoothing {
    /// Not at all.
    Off,
    /// By a blur along them, within the tone map's pass.
    Edges,
    /// By the shape of each stair (SMAA).
    Smaa,
    /// By gathering shifted frames (TAA).
    Taa,
}

/// How the sun's shadows are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shadows {
    /// Not at all.
    Off,
    /// With one map.
    Single,
    /// With finer maps near the viewer.
    Cascaded,
    /// As those, with blurred edges (EVSM).
    Soft,
}

/// How clouds are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Clouds {
    /// Not at all.
    Off,
    /// As a shaded layer with no thickness.
    Flat,
    /// As volumes.
    Coarse,
    /// As volumes, with more steps, texels and detail.
    Fine,
}

/// How light that has bounced is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bounce {
    /// Not at all.
    Off,
    /// From what is in view.
    Screen,
    /// By cones through the blocks around the eye, and beyond those from what is in view.
    Cones,
}

/// What is switched on. An effect that is off has no pass, no texture and no code in a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    /// Of jagged edges.
    pub smoothing: Smoothing,
    /// The sun's.
    pub shadows: Shadows,
    /// Light and reflections from the picture of the sky, in place of one even colour.
    pub sky_light: bool,
    /// Point and spot lights.
    pub lamps: bool,
    /// Shade in corners (GTAO).
    pub occlusion: bool,
    /// A haze around what is very bright.
    pub bloom: bool,
    /// Eyes that adjust to the dark and the light.
    pub exposure: bool,
    /// Highlights that roll off, in place of being cut off.
    pub filmic: bool,
    /// Sparks, motes and puffs.
    pub particles: bool,
    /// Seeing through windows, in place of their colour.
    pub windows: bool,
    /// Depth that stays exact far away, where the graphics API gains from it.
    pub reversed_depth: bool,
    /// Leaving out what no view can see.
    pub culling: bool,
    /// Leaving out more pages of blocks, where the GPU has compute.
    pub gpu_culling: bool,
    /// With their shadows.
    pub clouds: Clouds,
    /// The Milky Way and aurora.
    pub night_sky: bool,
    /// Falling rain and snow.
    pub precipitation: bool,
    /// Wet surfaces, puddles and lying snow.
    pub wetness: bool,
    /// Fog that thins with height.
    pub fog: bool,
    /// Banks of fog, and shafts of light.
    pub shafts: bool,
    /// On water.
    pub waves: bool,
    /// Water that bends and tints what is behind it.
    pub refraction: bool,
    /// Water that mirrors what is in view, besides the sky.
    pub reflections: bool,
    /// The net of light under water.
    pub caustics: bool,
    /// Blades on lawns.
    pub grass: bool,
    /// Sunlight through leaves and blades among blocks.
    pub leaf_light: bool,
    /// Light from one surface on another.
    pub bounce: Bounce,
    /// Shadows of blocks beyond the other maps.
    pub far_shadows: bool,
    /// Sunlight that takes the colour of glass blocks.
    pub tinted_shadows: bool,
    /// Glowing blocks as point lights.
    pub block_lights: bool,
    /// Blur before and behind what is in the middle of a flat view.
    pub depth_of_field: bool,
    /// Streaks when a flat view moves.
    pub motion_blur: bool,
    /// The sun's ghosts in a flat view.
    pub flare: bool,
    /// Makes a literal end in `..`, so that a release can add fields.
    #[doc(hidden)]
    pub _rest: (),
}

/// Something that the renderer holds on the way to the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Buffer {
    /// The G-buffer's colours.
    Colour,
    /// Its normals.
    Normal,
    /// Its roughness as green, metal as blue, and glow as red.
    Material,
    /// Which window each pixel is seen through.
    Window,
    /// Depth.
    Depth,
    /// The shadow maps.
    Shadow,
    /// The baked sky.
    Sky,
    /// Shade in corners.
    Occlusion,
    /// Light before the tone map, on a scale of stops.
    Light,
    /// Bloom alone.
    Bloom,
}

impl Buffer {
    /// In the order that they are made.
    pub const ALL: &[Self] = &[
        Self::Colour,
        Self::Normal,
        Self::Material,
        Self::Window,
        Self::Depth,
        Self::Shadow,
        Self::Sky,
        Self::Occlusion,
        Self::Light,
        Self::Bloom,
    ];
}

/// How a frame should be drawn. Any of it may change from one frame to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quality {
    /// It sets how many lights and windows there are.
    pub tier: Tier,
    /// What is switched on.
    pub effects: Effects,
    /// The share of each view's width and height that is drawn, and then stretched to fill it.
    pub resolution: f32,
    /// How far blocks are drawn.
    pub distance: Distance,
    /// How dense grass is, and how tall, each as a multiple of the usual.
    pub grass: [f32; 2],
    /// How many times an ordinary white a target of floats can show.
    pub headroom: f32,
    /// Whether two eyes share a pass, on Vulkan. With none, the renderer times both ways and chooses.
    pub multiview: Option<bool>,
    /// What is shown in place of the picture.
    pub buffer: Option<Buffer>,
    /// Whether each pass is timed and reported, which costs a little.
    pub profile: bool,
    /// Makes a literal end in `..`, so that a release can add fields.
    #[doc(hidden)]
    pub _rest: (),
}

impl Quality {
    /// All that a tier affords.
    pub const fn of(tier: Tier) -> Self {
        Self {
            tier,
            effects: tier.effects(),
            resolution: 1.0,
            distance: Distance::Usual,
            grass: [1.0; 2],
            headroom: 1.0,
            multiview: Some(false),
            buffer: None,
            profile: false,
            _rest: (),
        }
    }
}

impl Default for Quality {
    fn default() -> Self {
        Self::of(Tier::default())
    }
}
