//! The terrain and the sky: what is kept around the eye, what of it is shown, and how it is lit.

mod caves;
mod climate;
mod estate;
mod flora;
mod lamplight;
mod order;
mod plot;
mod sky;
#[cfg(test)]
mod tests;

pub(super) use lamplight::bathe;
pub(crate) use order::work;

use crate::grid::{Realm, block_at};
use climate::Climate;
use estate::Estate;
use flora::Flora;
use glam::{IVec3, Vec3, Vec3Swizzles};
use lamplight::Lamplight;
use order::Order;
use parlor_scene::{
    Air, Blocks, Colour, Depths, Instance, Listed, Night, Outdoors, Person, Scene, Tile,
};
use parlor_space::Place;
use parlor_voxels::{Block, Land, Light, SIDE, Terrain, WorldType, chunk_of, position_of};
use plot::Focus;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Chunks from the eye within which the frame itself meshes an edit, and finds the light on things.
/// Further edits are left to the workers.
const NEARBY: u32 = 4;
/// The most chunks that a frame meshes. One edit can touch eight.
const MOST_MENDED: usize = 12;
/// Blocks that the eye may stray from the middle of the detail before that follows it.
const SLACK: u32 = 10;
/// Blocks of one frame's move from which it is a leap, after which the ground cannot wait.
const LEAP: u32 = 48;
/// Metres within which a portal's far end is kept ready, and how many are.
const PORTAL_REACH: f32 = 48.0;
const MOST_PORTALS: usize = 4;
/// Metres that can be seen, however little has arrived.
const LEAST_REACH: f32 = 48.0;
/// Blocks above the eye within which the surface of a fluid is looked for.
const DEEPEST: usize = 48;
/// Quads for which room is made: for each column in full detail, and for all the rings.
const COLUMN_ROOM: usize = 2200;
const RING_ROOM: usize = 300_000;

/// Chunks of the underworld that are drawn. Its murk hides the last of them.
const CAVERN_DETAIL: u8 = 5;
/// The light that things have anywhere in it.
const CAVERN_LIGHT: [u8; 3] = [9, 7, 7];

/// Draws a world's terrain and sky. It asks for [`Scene::chores`], which the game's `work` does.
pub struct Landscape {
    /// With every known edit. Only the nearby columns are ever generated here.
    land: Land,
    order: Order,
    estate: Estate,
    lamplight: Lamplight,
    climate: Climate,
    flora: Flora,
    tiles: Arc<[Tile]>,
    /// The player's first, and then the far ends of portals.
    foci: Vec<Focus>,
    /// The chunks that `patches` was culled from.
    eyes: Vec<IVec3>,
    patches: Arc<[Listed]>,
    /// Chunks whose blocks have changed since the last frame.
    touched: BTreeSet<[i32; 3]>,
    /// The last frame's, with its time.
    air: (Air, f64),
    realm: Realm,
    /// The surface has the underworld's, with the lists of both that it last joined, and what came of that.
    below: Option<Box<Self>>,
    joined: [Arc<[Listed]>; 3],
}

impl Landscape {
    /// A world without edits.
    pub fn new(seed: u64, kind: WorldType, scene: &mut Scene) -> Self {
        let tiles: Arc<[Tile]> = parlor_voxels::tiles().into();
        let below = Self::of(
            seed,
            WorldType::Underworld,
            Realm::Under,
            Arc::clone(&tiles),
            scene,
        );
        Self {
            below: Some(Box::new(below)),
            ..Self::of(seed, kind, Realm::Surface, tiles, scene)
        }
    }

    fn of(seed: u64, kind: WorldType, realm: Realm, tiles: Arc<[Tile]>, scene: &Scene) -> Self {
        Self {
            land: Land::new(Terrain::new(seed, kind)),
            order: Order::new(seed, kind),
            estate: Estate::lifted(realm.lift()),
            lamplight: Lamplight::default(),
            climate: Climate::new(seed),
            flora: Flora::new(tiles.len()),
            tiles,
            foci: vec![Focus::NOWHERE],
            eyes: Vec::new(),
            patches: Arc::new([]),
            touched: BTreeSet::new(),
            air: (Air::default(), scene.now),
            realm,
            below: None,
            joined: Default::default(),
        }
    }

    /// The one that a block is in, and that block in its terrain's own heights.
    fn holding(&mut self, block: IVec3) -> (&mut Self, IVec3) {
        let (realm, own) = (Realm::of(block.y), self.realm);
        let local = block - IVec3::Y * realm.lift();
        match self.below.is_some() && realm != own {
            true => (self.below.as_deref_mut().expect("it was just seen"), local),
            false => (self, local),
        }
    }

    /// Replaces all of a chunk's edits, which are in the order of their indices.
    pub fn set_edits(&mut self, chunk: IVec3, edits: &[(u16, Block)]) {
        let (landscape, first) = self.holding(chunk * SIDE);
        landscape.replace(chunk_of(first), edits);
    }

    fn replace(&mut self, chunk: IVec3, edits: &[(u16, Block)]) {
        let known = self
            .land
            .edits_within(chunk.xz(), 1)
            .find(|(at, _)| *at == chunk);
        let known = known.map_or(&[][..], |(_, edits)| edits);
        let lacks = |list: &[(u16, Block)], edit: &(u16, Block)| {
            let place = list.binary_search_by_key(&edit.0, |held| held.0);
            place.map(|place| list[place]) != Ok(*edit)
        };
        let added = edits.iter().filter(|edit| lacks(known, edit));
        let changed = added.chain(known.iter().filter(|edit| lacks(edits, edit)));
        let boxes = changed.map(|(index, _)| [position_of(chunk, *index); 2]);
        let Some([low, high]) = boxes.reduce(|all, one| [all[0].min(one[0]), all[1].max(one[1])])
        else {
            return;
        };
        self.land.set_edits(chunk, edits);
        self.estate.outdate(low.xz(), high.xz());
        self.lamplight.outdate(chunk);
        let (first, last) = (chunk_of(low - 1), chunk_of(high + 1));
        for (x, z) in (first.x..=last.x).flat_map(|x| (first.z..=last.z).map(move |z| (x, z))) {
            self.touched.extend((first.y..=last.y).map(|y| [x, y, z]));
        }
    }

    /// Fills in the blocks, the environment and the weather. The scene's windows are there already.
    pub fn draw(&mut self, eye: Place, days: f64, scene: &mut Scene) {
        let eyes = viewpoints(eye, scene);
        self.keep(&eyes, scene);
        let mut patches = Arc::clone(&self.patches);
        if let Some(below) = &mut self.below {
            below.keep(&eyes, scene);
            let [upper, lower, both] = &mut self.joined;
            if !below.patches.is_empty() {
                if !Arc::ptr_eq(upper, &patches) || !Arc::ptr_eq(lower, &below.patches) {
                    *both = patches.iter().chain(&*below.patches).cloned().collect();
                    (*upper, *lower) = (patches, Arc::clone(&below.patches));
                }
                patches = Arc::clone(both);
            } else if !both.is_empty() {
                self.joined = Default::default();
            }
        }
        let mut air = Air::default();
        let night;
        (scene.environment, night) = sky::at(days, eye, scene.quality.effects.shadows);
        let detail = scene.quality.tier.detail(scene.quality.distance);
        air.depths = Some(Depths {
            top: crate::grid::corner(IVec3::Y * (Realm::Under.lift() / 2)),
            murk: (
                Colour::hex(0x4a_1a16),
                f32::from(detail.min(CAVERN_DETAIL)) * 16.0 - 8.0,
            ),
            glow: Colour::hex(0xff_b49a) * 0.3,
        });
        let columns = (2 * usize::from(detail) + 2).pow(2) * 4 / 5;
        let (then, air) = (self.air.1, self.breathe(air, eye, scene));
        let biome = self.land.terrain().survey(block_at(eye).xz()).biome;
        let (weather, aurora) = self.climate.follow(days, biome, scene.now);
        scene
            .sounds
            .extend(weather.sounds([then, scene.now], air.shelter));
        let mut outdoors = Outdoors {
            weather,
            seconds: days * f64::from(crate::clock::DAY / parlor_protocol::TICK_RATE),
            sea_level: crate::grid::corner(IVec3::Y * parlor_voxels::SEA),
            night: Night { aurora, ..night },
            ..Outdoors::default()
        };
        (self.flora).draw(&patches, eye, scene.quality.tier, &mut outdoors);
        scene.outdoors = Some(outdoors);
        scene.blocks = Some(Blocks {
            air,
            tiles: Arc::clone(&self.tiles),
            patches,
            room: columns * COLUMN_ROOM + RING_ROOM,
        });
    }

    /// Keeps the terrain around those of these blocks that are in its realm. The first is the player's.
    fn keep(&mut self, eyes: &[IVec3], scene: &mut Scene) {
        let is_own = |eye: &&IVec3| Realm::of(eye.y) == self.realm;
        let is_home = is_own(&&eyes[0]);
        let eyes = Vec::from_iter(
            eyes.iter()
                .filter(is_own)
                .map(|eye| eye - IVec3::Y * self.realm.lift()),
        );
        if eyes.is_empty() {
            self.touched.clear();
            if !std::mem::take(&mut self.eyes).is_empty() {
                (self.estate, self.foci) =
                    (Estate::lifted(self.realm.lift()), vec![Focus::NOWHERE]);
                self.patches = Arc::new([]);
                self.land.retain(|_| false);
            }
            return;
        }
        self.follow(
            &eyes,
            is_home,
            scene.quality.tier.detail(scene.quality.distance),
        );
        self.estate.receive();
        self.mend(chunk_of(eyes[0]));
        self.estate.ask(&self.order, &self.land, &mut scene.chores);

        let eyes: Vec<_> = eyes.into_iter().map(chunk_of).collect();
        if self.estate.take_change() || eyes != self.eyes {
            let foci = self.foci.iter().map(|focus| focus.detail());
            self.patches = self.estate.list(eyes.iter().copied().zip(foci));
            self.eyes = eyes;
        }
        self.lamplight.begin_frame(self.eyes[0]);
    }

    /// The light at a place near the eye, unless that must wait for another frame.
    pub(super) fn light_at(&mut self, place: Place) -> Option<Light> {
        let (landscape, block) = self.holding(block_at(place));
        let mut light = landscape.lamplight.at(&mut landscape.land, block)?;
        if landscape.realm == Realm::Under {
            light.colour =
                [0, 1, 2].map(|channel| light.colour[channel].max(CAVERN_LIGHT[channel]));
        }
        Some(light)
    }

    /// Dims and tints things by the light that reaches them through the blocks.
    pub(super) fn light(&mut self, instances: &mut [Instance], people: &mut [Person]) {
        let things = instances.iter_mut().map(|it| (it.place, &mut it.material));
        for (place, material) in
            things.chain(people.iter_mut().map(|it| (it.eyes(), &mut it.material)))
        {
            if let Some(light) = self.light_at(place) {
                bathe(material, light);
            }
        }
    }

    fn follow(&mut self, eyes: &[IVec3], is_home: bool, detail: u8) {
        let (eye, centre) = (eyes[0].xz(), self.foci[0].centre);
        let strayed = eye.chebyshev_distance(centre);
        let centre = if strayed > SLACK { eye } else { centre };
        let focus = |centre, is_player| match self.realm {
            Realm::Under => Focus::cavern(centre, detail.min(CAVERN_DETAIL)),
            Realm::Surface if is_player => Focus::player(centre, detail),
            Realm::Surface => Focus::portal(centre, detail),
        };
        let mut foci = vec![focus(centre, is_home)];
        foci.extend(eyes[1..].iter().map(|end| focus(end.xz(), false)));
        if foci != self.foci {
            self.estate.want(&foci);
            self.foci = foci;
            let column = eye >> 4;
            (self.land).retain(|held| held.chebyshev_distance(column) <= NEARBY + 2);
        }
        if strayed > LEAP && is_home {
            self.estate.lay_ground(eye, &self.order, &self.land);
        }
    }

    fn mend(&mut self, eye: IVec3) {
        let gap = |chunk: &IVec3| chunk.chebyshev_distance(eye);
        let touched = std::mem::take(&mut self.touched)
            .into_iter()
            .map(IVec3::from);
        let mut near: Vec<_> = touched.filter(|chunk| gap(chunk) <= NEARBY).collect();
        near.sort_by_key(|chunk| chunk.distance_squared(eye));
        for chunk in near.into_iter().take(MOST_MENDED) {
            self.estate.mend(chunk, &mut self.land);
        }
    }

    /// Adds what depends on the eye's surroundings. The haze draws back as the terrain arrives.
    fn breathe(&mut self, mut air: Air, eye: Place, scene: &Scene) -> Air {
        let (last, then) = self.air;
        let eased = 1.0 - libm::expf((then - scene.now).min(0.0) as f32 * 3.0);
        let (block, focus) = (block_at(eye), self.foci[0]);
        let whole = (self.estate.whole_to().min(focus.reach()) - SIDE) as f32;
        air.reach = (last.reach + (whole - last.reach) * eased).max(LEAST_REACH);
        let light = self.light_at(eye);
        let shelter = light.map_or(last.shelter, |light| 1.0 - f32::from(light.sky) / 15.0);
        air.shelter = last.shelter + (shelter - last.shelter) * eased;
        let (home, block) = self.holding(block);
        // One eye can be under while the other, and the place between them, are not.
        let lower = block - IVec3::Y * i32::from(eye.offset.y.rem_euclid(1.0) < 0.2);
        if let Some((at, fluid)) = [block, lower]
            .into_iter()
            .find_map(|at| Some((at, home.land.block(at).fluid()?)))
        {
            sky::submerge(&mut air, fluid, &scene.environment);
            let mut column = (at.y..).map(|y| at.with_y(y)).take(DEEPEST);
            let top = column.find(|at| home.land.block(at + IVec3::Y).fluid().is_none());
            let top = top.filter(|top| !home.land.block(top + IVec3::Y).is_opaque());
            air.surface = top.map(|top| {
                // It lies an eighth below the top of its block, or lower as the fluid runs out.
                let depth = 0.875 - f32::from(home.land.block(top).flow() % Block::FALLING) / 8.0;
                crate::grid::corner(top + IVec3::Y * home.realm.lift()) + Vec3::Y * depth
            });
        }
        self.air = (air, scene.now);
        air
    }
}

/// The blocks that the world is seen from: the eye's, and those before the far ends of near portals.
fn viewpoints(eye: Place, scene: &Scene) -> Vec<IVec3> {
    let gap = |from: Place| from.seen_from(eye).map_or(f32::MAX, Vec3::length);
    let windows = scene.windows.iter();
    let mut near: Vec<_> = windows
        .filter(|window| gap(window.passage.from) < PORTAL_REACH)
        .collect();
    if near.len() > MOST_PORTALS {
        near.sort_by_key(|window| gap(window.passage.from).to_bits());
    }
    let ends = near.into_iter().take(MOST_PORTALS).map(|window| {
        window.passage.to + window.passage.turn * (window.rotation * Vec3::NEG_Z) * 0.5
    });
    [eye].into_iter().chain(ends).map(block_at).collect()
}
