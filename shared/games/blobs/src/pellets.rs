//! Where pellets grow, and which of them are there.
//!
//! The field is a grid with one site in each square, at a point that comes from the seed. So the
//! grid is its own index, and a tile of 8 by 8 sites travels as 64 bits.

use glam::{IVec2, Vec2};
use parlor_play::{Random, Subscriptions};
use parlor_protocol::RegionKey;

/// Units along a square of the grid.
const SQUARE: f32 = 64.0;
/// Units along a tile.
pub(crate) const TILE: f32 = 8.0 * SQUARE;
/// Tiles from the middle of the largest field to its wall.
pub(crate) const MAX_REACH: u8 = 7;
const TILES_ACROSS: usize = 2 * MAX_REACH as usize;
/// A tile's number is also its region's key.
pub(crate) const TILES: usize = TILES_ACROSS * TILES_ACROSS;
const SQUARES_ACROSS: i32 = 8 * TILES_ACROSS as i32;
const CORNER: Vec2 = Vec2::splat(-(MAX_REACH as f32) * TILE);
pub(crate) const PELLET_RADIUS: f32 = 5.5;

/// The middle of a tile.
pub(crate) fn middle_of(tile: usize) -> Vec2 {
    let (x, y) = (tile % TILES_ACROSS, tile / TILES_ACROSS);
    CORNER + (Vec2::new(x as f32, y as f32) + 0.5) * TILE
}

/// Somewhere that a pellet grows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Site {
    /// Its tile times 64, plus its bit.
    pub(crate) number: usize,
    pub(crate) at: Vec2,
}

#[derive(Debug)]
pub(crate) struct Pellets {
    seed: u64,
    /// A bit for each pellet that is there.
    pub(crate) tiles: [u64; TILES],
}

impl Pellets {
    pub(crate) fn new(seed: u64) -> Self {
        let tiles = [0; TILES];
        Self { seed, tiles }
    }

    /// Takes the tiles that a client holds. The others look bare.
    pub(crate) fn follow(&mut self, regions: &Subscriptions) {
        for (key, tile) in (0 as RegionKey..).zip(&mut self.tiles) {
            let bytes = regions.get(key).and_then(|(_, held)| held.try_into().ok());
            *tile = bytes.map_or(0, u64::from_le_bytes);
        }
    }

    pub(crate) fn has(&self, site: Site) -> bool {
        self.tiles[site.number / 64] >> (site.number % 64) & 1 == 1
    }

    /// Takes a site's pellet, and says whether it had one.
    pub(crate) fn take(&mut self, site: Site) -> bool {
        let had = self.has(site);
        self.tiles[site.number / 64] &= !(1 << (site.number % 64));
        had
    }

    /// Every site within a circle, with or without its pellet.
    pub(crate) fn sites(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = Site> + use<> {
        let seed = self.seed;
        let [low, high] = [-radius, radius].map(|reach| {
            let square = ((centre + reach - CORNER) / SQUARE).floor().as_ivec2();
            square.clamp(IVec2::ZERO, IVec2::splat(SQUARES_ACROSS - 1))
        });
        let row = move |y| (low.x..=high.x).map(move |x| site(seed, x as usize, y as usize));
        let sites = (low.y..=high.y).flat_map(row);
        sites.filter(move |site| site.at.distance_squared(centre) < radius * radius)
    }
}

fn site(seed: u64, x: usize, y: usize) -> Site {
    let number = (y / 8 * TILES_ACROSS + x / 8) * 64 + y % 8 * 8 + x % 8;
    let mut random = Random::new(seed ^ number as u64);
    let mut within = || random.between(PELLET_RADIUS, SQUARE - PELLET_RADIUS);
    let square = CORNER + Vec2::new(x as f32, y as f32) * SQUARE;
    let at = square + Vec2::new(within(), within());
    Site { number, at }
}
