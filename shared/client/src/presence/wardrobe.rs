//! Uploaded avatars: fetched, unpacked away from the frame, and kept for the nearest who wear them.

use parlor_avatar::{Costume, Figure};
use parlor_play::{Catalogue, Seat};
use parlor_protocol::{Gesture, ModelId};
use parlor_scene::{Awaited, Chore, Scene, Tier};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::task::Poll;

/// What a chore has in the place of a game's name. No game's has a space.
const UNPACK: &str = "an avatar";
/// Uploads that are shown at once on a device that runs on a battery, and on others.
const MOST_WORN: [usize; 2] = [4, 12];
/// Files that are kept for when their wearers come near again.
const MOST_KEPT: usize = 24;
/// Seconds after which one that has not come is asked for again, and one that the server lacks.
const RETRY_SECONDS: [f64; 2] = [15.0, 60.0];
/// One that is shown keeps its place until another is this much nearer.
const LOYALTY: f32 = 0.7;

/// Does a [`Chore`], on any thread.
pub fn work(catalogue: &Catalogue, game: &str, input: &[u8]) -> Vec<u8> {
    match game {
        UNPACK => Figure::unpack(input),
        _ => catalogue.work(game, input).unwrap_or_default(),
    }
}

enum Garment {
    /// Until it is asked for again.
    Asked(f64),
    Missing(f64),
    Packed(Vec<u8>),
    Unpacking(Vec<u8>, Awaited),
    Worn(Vec<u8>, Arc<Costume>),
}

#[derive(Default)]
pub(super) struct Wardrobe {
    garments: BTreeMap<ModelId, Garment>,
    /// One that the server has just said that it lacks.
    pub(super) lacking: Option<ModelId>,
}

impl Wardrobe {
    pub(super) fn receive(&mut self, now: f64, model: ModelId, bytes: Vec<u8>) {
        if let Some(garment @ Garment::Asked(_)) = self.garments.get_mut(&model) {
            self.lacking = self.lacking.or(bytes.is_empty().then_some(model));
            *garment = match bytes.is_empty() {
                true => Garment::Missing(now + RETRY_SECONDS[1]),
                false => Garment::Packed(bytes),
            };
        }
    }

    /// For one that has just been uploaded.
    pub(super) fn forget(&mut self, model: ModelId) {
        self.garments.remove(&model);
    }

    pub(super) fn costume(&self, model: ModelId) -> Option<&Arc<Costume>> {
        match self.garments.get(&model)? {
            Garment::Worn(_, costume) => Some(costume),
            _ => None,
        }
    }

    /// Takes each upload that someone in the scene wears, with their distance.
    pub(super) fn tend(
        &mut self,
        mut wanted: Vec<(f32, ModelId)>,
        seat: &mut Seat,
        scene: &mut Scene,
    ) {
        let now = scene.now;
        for (distance, model) in &mut wanted {
            match self.garments.get(model) {
                Some(Garment::Worn(..) | Garment::Unpacking(..)) => *distance *= LOYALTY,
                Some(Garment::Missing(until)) if now < *until => *distance = f32::INFINITY,
                _ => {}
            }
        }
        wanted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let most =
            MOST_WORN[usize::from(!matches!(scene.quality.tier, Tier::Headset | Tier::Phone))];
        let mut nearest = Vec::new();
        for (_, model) in wanted {
            if nearest.len() < most && !nearest.contains(&model) {
                nearest.push(model);
                self.garments.entry(model).or_insert(Garment::Asked(now));
            }
        }
        let (mut spare, mut has_built) = (MOST_KEPT, false);
        self.garments.retain(|model, garment| {
            let is_near = nearest.contains(model);
            *garment = match std::mem::replace(garment, Garment::Asked(now)) {
                Garment::Asked(until) | Garment::Missing(until) if now >= until && is_near => {
                    seat.gesture(Gesture::Fetch(*model));
                    Garment::Asked(now + RETRY_SECONDS[0])
                }
                Garment::Asked(until) | Garment::Missing(until) if now >= until => return false,
                Garment::Unpacking(file, _) | Garment::Worn(file, _) if !is_near => {
                    Garment::Packed(file)
                }
                Garment::Packed(file) if is_near => {
                    let (chore, awaited) = Chore::new(UNPACK, file.clone());
                    scene.chores.push(chore);
                    Garment::Unpacking(file, awaited)
                }
                // One in a frame, since each takes a few milliseconds.
                Garment::Unpacking(file, awaited) if !has_built => match awaited.poll() {
                    Poll::Pending => Garment::Unpacking(file, awaited),
                    Poll::Ready(None) => Garment::Packed(file),
                    Poll::Ready(Some(plain)) => {
                        has_built = true;
                        let worn = |figure| {
                            Garment::Worn(file, Arc::new(Costume::new(figure, true, scene)))
                        };
                        Figure::read(plain).map_or(Garment::Missing(now + RETRY_SECONDS[1]), worn)
                    }
                },
                other => other,
            };
            !matches!(garment, Garment::Packed(_))
                || spare.checked_sub(1).inspect(|left| spare = *left).is_some()
        });
    }
}
