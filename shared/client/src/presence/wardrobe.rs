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
/// Files that are on their way at once.
const MOST_ASKED: usize = 2;
/// Seconds after which one that has not come is asked for again: at first, and at most. They double
/// each time, since on a slow link a second copy would only hold up the others.
const PATIENCE: [f64; 2] = [15.0, 240.0];
/// Seconds after which one that the server lacks is asked for again.
const RETRY_SECONDS: f64 = 60.0;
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
    Wanted,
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
    /// Files that have not come in time, since the link was last left in peace.
    overdue: i32,
    /// When a file was last on its way.
    last_awaited: f64,
    /// One that the server has just said that it lacks.
    pub(super) lacking: Option<ModelId>,
}

impl Wardrobe {
    pub(super) fn receive(&mut self, now: f64, model: ModelId, bytes: Vec<u8>) {
        if let Some(garment @ (Garment::Wanted | Garment::Asked(_))) = self.garments.get_mut(&model)
        {
            self.lacking = self.lacking.or(bytes.is_empty().then_some(model));
            *garment = match bytes.is_empty() {
                true => Garment::Missing(now + RETRY_SECONDS),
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
                self.garments.entry(model).or_insert(Garment::Wanted);
            }
        }
        let (mut spare, mut has_built) = (MOST_KEPT, false);
        let is_asked = |garment: &&Garment| matches!(garment, Garment::Asked(_));
        let mut asked = self.garments.values().filter(is_asked).count();
        if asked > 0 {
            self.last_awaited = now;
        } else if now - self.last_awaited > PATIENCE[1] {
            self.overdue = 0;
        }
        self.garments.retain(|model, garment| {
            let is_near = nearest.contains(model);
            *garment = match std::mem::replace(garment, Garment::Wanted) {
                Garment::Wanted if !is_near => return false,
                Garment::Wanted if asked < MOST_ASKED => {
                    seat.gesture(Gesture::Fetch(*model));
                    asked += 1;
                    Garment::Asked(now + (PATIENCE[0] * 2f64.powi(self.overdue)).min(PATIENCE[1]))
                }
                Garment::Asked(until) if now >= until => {
                    self.overdue += 1;
                    Garment::Wanted
                }
                Garment::Missing(until) if now >= until => Garment::Wanted,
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
                        Figure::read(plain).map_or(Garment::Missing(now + RETRY_SECONDS), worn)
                    }
                },
                other => other,
            };
            !matches!(garment, Garment::Packed(_))
                || spare.checked_sub(1).inspect(|left| spare = *left).is_some()
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use parlor_protocol::{Destination, Name};

    const FILE: &[u8] = include_bytes!("../../../../vr-tests/samples/avatar-1.body");

    #[test]
    fn the_nearest_4_uploads_are_worn_in_a_headset_and_12_on_a_desktop() {
        let catalogue = parlor_catalogue::catalogue();
        for (tier, most) in [(Tier::Headset, 4), (Tier::Desktop, 12)] {
            for count in [most, most + 1, 255] {
                let (mut wardrobe, mut scene) = (Wardrobe::default(), Scene::default());
                scene.quality.tier = tier;
                let mut seat = Seat::new(
                    catalogue.clone(),
                    Destination::Public(None),
                    Name::default(),
                );
                let model = |nth: u8| ModelId::of(&[nth]);
                for _ in 0..20 {
                    let wanted = (0..count).rev().map(|nth| (nth.into(), model(nth)));
                    wardrobe.tend(wanted.collect(), &mut seat, &mut scene);
                    (0..count).for_each(|nth| wardrobe.receive(0.0, model(nth), FILE.into()));
                    for chore in scene.chores.drain(..) {
                        let output = work(&catalogue, chore.game, &chore.input);
                        chore.finish(output);
                    }
                }
                let worn = (0..count).filter(|nth| wardrobe.costume(model(*nth)).is_some());
                assert!(worn.eq(0..most), "{count} on {tier:?}");
            }
        }
    }
}
