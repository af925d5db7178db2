//! What a course is made of, and how each material treats the ball.

/// A material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surface {
    Green,
    Slick,
    Sand,
    Water,
    Rough,
    Rail,
    Bumper,
}

/// How a surface answers the ball.
pub(crate) struct Feel {
    /// The share of its speed into the surface that the ball comes back with.
    pub(crate) bounce: f32,
    /// The coefficient of sliding friction.
    pub(crate) grip: f32,
    /// The coefficient of rolling resistance. A ball stays on a slope of up to 7/5 of it.
    pub(crate) drag: f32,
    /// What each metre a second adds to that.
    pub(crate) nap: f32,
}

impl Surface {
    /// By their names in a course's files.
    pub(crate) const NAMED: [(&str, Self); 7] = [
        ("green", Self::Green),
        ("slick", Self::Slick),
        ("sand", Self::Sand),
        ("water", Self::Water),
        ("rough", Self::Rough),
        ("rail", Self::Rail),
        ("bumper", Self::Bumper),
    ];

    pub(crate) const fn feel(self) -> Feel {
        let (bounce, grip, drag, nap) = match self {
            // About 10 feet on a Stimpmeter: a quick putting green.
            Self::Green => (0.3, 0.4, 0.052, 0.007),
            Self::Slick => (0.4, 0.25, 0.02, 0.003),
            Self::Sand => (0.05, 0.8, 0.24, 0.1),
            Self::Water | Self::Rough => (0.2, 0.6, 0.4, 0.25),
            Self::Rail => (0.78, 0.05, 0.03, 0.0),
            Self::Bumper => (1.12, 0.05, 0.03, 0.0),
        };
        Feel {
            bounce,
            grip,
            drag,
            nap,
        }
    }

    /// Whether a ball may be played from it.
    pub(crate) const fn is_in_bounds(self) -> bool {
        matches!(self, Self::Green | Self::Slick | Self::Sand)
    }

    /// Whether the ball rolls on it, and does not rebound from it as from a cushion.
    pub(crate) const fn is_floor(self) -> bool {
        !matches!(self, Self::Rail | Self::Bumper)
    }
}
