//! What the graphics settings can hold. `auto` always leaves the matter to the tier.

use crate::settings::choice;
use parlor_scene::{Bounce, Clouds, Distance, Tier};

choice! {
    /// Which tier draws.
    TierChoice {
        /// The one that suits the device.
        Auto = "auto",
        /// A standalone headset's.
        Headset = "headset",
        /// A phone's.
        Phone = "phone",
        /// A laptop's.
        Desktop = "desktop",
        /// A strong graphics card's.
        Ultra = "ultra",
    }
}

impl TierChoice {
    pub(super) fn tier(self) -> Option<Tier> {
        Some(Tier::ALL[(self as usize).checked_sub(1)?])
    }
}

choice! {
    /// How much of each view's width and height is drawn.
    Resolution {
        /// As much as holds the frame rate.
        Auto = "auto",
        /// All.
        Full = "full",
        /// Three quarters.
        ThreeQuarters = "three_quarters",
        /// Half.
        Half = "half",
    }
}

impl Resolution {
    pub(super) const fn share(self) -> Option<f32> {
        [None, Some(1.0), Some(0.75), Some(0.5)][self as usize]
    }

    pub(super) const fn next(self) -> Self {
        [Self::Full, Self::ThreeQuarters, Self::Half, Self::Auto][self as usize]
    }
}

choice! {
    /// How far a world of blocks is drawn, for the tier.
    ViewDistance {
        /// Half as far as is usual.
        Near = "near",
        /// As far as the tier's budgets hold.
        Usual = "usual",
        /// Further.
        Far = "far",
        /// As far as it may be.
        Furthest = "furthest",
    }
}

impl ViewDistance {
    pub(super) const fn distance(self) -> Distance {
        [
            Distance::Near,
            Distance::Usual,
            Distance::Far,
            Distance::Furthest,
        ][self as usize]
    }
}

choice! {
    /// How jagged edges are smoothed.
    Edges {
        /// As the tier has it.
        Auto = "auto",
        /// Not at all.
        Off = "off",
        /// By a blur along them.
        Simple = "simple",
        /// By their shape.
        Smaa = "SMAA",
        /// Over several frames.
        Taa = "TAA",
    }
}

choice! {
    /// How the sun's shadows are drawn.
    Shade {
        /// As the tier has it.
        Auto = "auto",
        /// Not at all.
        Off = "off",
        /// With one map.
        Single = "single",
        /// With finer maps near the viewer.
        Cascaded = "cascaded",
        /// As those, with blurred edges.
        Soft = "soft",
    }
}

choice! {
    /// How clouds are drawn.
    CloudChoice {
        /// As the tier has it.
        Auto = "auto",
        /// Not at all.
        Off = "off",
        /// As a layer.
        Flat = "flat",
        /// As volumes.
        Coarse = "coarse",
        /// As those, in more detail.
        Fine = "fine",
    }
}

impl CloudChoice {
    pub(super) const fn or(self, usual: Clouds) -> Clouds {
        [
            usual,
            Clouds::Off,
            Clouds::Flat,
            Clouds::Coarse,
            Clouds::Fine,
        ][self as usize]
    }
}

choice! {
    /// How light that has bounced is found.
    BounceChoice {
        /// As the tier has it.
        Auto = "auto",
        /// Not at all.
        Off = "off",
        /// From what is in view.
        Screen = "screen",
        /// By cones through the blocks.
        Cones = "cones",
    }
}

impl BounceChoice {
    pub(super) const fn or(self, usual: Bounce) -> Bounce {
        [usual, Bounce::Off, Bounce::Screen, Bounce::Cones][self as usize]
    }
}

choice! {
    /// Whether an effect is drawn.
    Switch {
        /// As the tier has it.
        Auto = "auto",
        /// It is.
        On = "on",
        /// It is not.
        Off = "off",
    }
}

impl Switch {
    pub(super) const fn or(self, usual: bool) -> bool {
        [usual, true, false][self as usize]
    }
}

choice! {
    /// What is shown of the renderer's work.
    Overlay {
        /// Nothing.
        Off = "off",
        /// The passes, and the textures between them.
        Graph = "graph",
        /// The time that each pass takes.
        Profiler = "profiler",
    }
}
