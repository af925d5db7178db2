//! When the feet of bodies that are shown walking come down, for a view to make them heard.

use parlor_protocol::SeatId;
use parlor_space::Place;
use std::collections::BTreeMap;

/// Metres in one frame beyond which a body did not walk.
const LEAP: f32 = 1.5;

/// A foot comes down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footfall {
    /// Whose.
    pub seat: SeatId,
    /// Where.
    pub place: Place,
    /// Multiplies the frequencies of its sound, so that no two in a row are alike.
    pub pitch: f32,
    /// Where the body was, if it came here in one leap.
    pub leapt_from: Option<Place>,
}

#[derive(Clone, Copy, Debug)]
struct Walker {
    place: Place,
    /// Metres since the last footfall.
    walked: f32,
    steps: usize,
}

/// Follows bodies from frame to frame.
#[derive(Debug, Default)]
pub struct Footfalls(BTreeMap<SeatId, Walker>);

impl Footfalls {
    /// Takes where everyone stands in this frame. A foot comes down every `stride` metres.
    pub fn follow(
        &mut self,
        stride: f32,
        bodies: impl Iterator<Item = (SeatId, Place)>,
    ) -> Vec<Footfall> {
        let (before, mut footfalls) = (std::mem::take(&mut self.0), Vec::new());
        for (seat, place) in bodies {
            let mut walker = before.get(&seat).copied().unwrap_or(Walker {
                place,
                walked: stride / 2.0,
                steps: seat.0.into(),
            });
            let from = std::mem::replace(&mut walker.place, place);
            let metres = place.seen_from(from).map(|way| way.length());
            let metres = metres.filter(|metres| *metres < LEAP);
            walker.walked += metres.unwrap_or(stride);
            if walker.walked >= stride {
                (walker.walked, walker.steps) = (walker.walked % stride, walker.steps + 1);
                footfalls.push(Footfall {
                    seat,
                    place,
                    pitch: [1.0, 0.88, 1.05, 0.92, 0.97, 0.85][walker.steps % 6],
                    leapt_from: metres.is_none().then_some(from),
                });
            }
            self.0.insert(seat, walker);
        }
        footfalls
    }
}
