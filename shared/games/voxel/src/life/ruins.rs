//! Crypts on the surface and keeps below, each with a spawner and a chest. The room builds them as
//! edits when someone first comes near, so that the terrain of a seed stays as it always was.

use super::{News, Stage, System};
use crate::grid::{Realm, Tract, block_at};
use crate::keeper::start;
use crate::stock::tract_at;
use crate::tables::{Yield, finds};
use glam::{IVec3, Vec3Swizzles};
use parlor_play::Random;
use parlor_voxels::{Block, Stuff, WorldType};

/// The share of tracts that has one, in each realm.
const SHARE: f32 = 0.3;
/// Blocks from where players start within which there is no crypt.
const PEACE: u32 = 48;
/// From the middle to a wall, and from the floor to the roof.
const HALF: i32 = 3;
const TALL: i32 = 4;

/// The middle of a ruin's floor, if the ground there takes one.
fn site(stage: &Stage<'_>, realm: Realm, at: IVec3) -> Option<IVec3> {
    let level = stage.level();
    let (ground, block) = level.summit(realm, at.xz(), i32::MIN);
    match realm {
        Realm::Surface => {
            let is_apart = block_at(start(level)).chebyshev_distance(ground) > PEACE;
            let is_wild = matches!(block.kind().stuff, Stuff::Soil | Stuff::Sand | Stuff::Snow)
                && ![Block::PATH, Block::FARMLAND].contains(&block);
            (level.plan.kind == WorldType::Generated && is_apart && is_wild && ground.y > 2)
                .then_some(ground - IVec3::Y * (TALL + 2))
        }
        Realm::Under => {
            (block.is_solid() && !level.block(ground + IVec3::Y * 2).is_solid()).then_some(ground)
        }
    }
}

fn build(stage: &mut Stage<'_>, realm: Realm, floor: IVec3, random: &mut Random) {
    let side = 2 * HALF + 1;
    let offsets = (0..side * side * (TALL + 1)).map(|cell| {
        IVec3::new(
            cell % side - HALF,
            cell / side / side,
            cell / side % side - HALF,
        )
    });
    let mut cells = Vec::from_iter(offsets.map(|offset| {
        let out = offset.x.abs().max(offset.z.abs());
        let is_shell = out == HALF || offset.y == 0 || offset.y == TALL;
        let is_arch =
            realm == Realm::Under && offset.x * offset.z == 0 && (1..3).contains(&offset.y);
        let block = match realm {
            _ if !is_shell || is_arch => Block::AIR,
            Realm::Under if offset.y == TALL && offset.x.abs().min(offset.z.abs()) == HALF => {
                Block::MAGMA
            }
            Realm::Under => Block::CINDER_BRICKS,
            Realm::Surface if random.chance(0.4) => Block::MOSSY_COBBLE,
            Realm::Surface => Block::MOSSY_STONE_BRICKS,
        };
        (offset, block)
    }));
    if realm == Realm::Surface {
        // A well shows where it is.
        for (cell, up) in (0..9).flat_map(|cell| (TALL..TALL + 4).map(move |up| (cell, up))) {
            let block = if cell == 4 {
                Block::AIR
            } else {
                Block::MOSSY_COBBLE
            };
            cells.push((IVec3::new(cell % 3 + 1, up, cell / 3 + 1), block));
        }
    }
    let chest = IVec3::new(1 - HALF, 1, 1 - HALF);
    cells.extend([
        (IVec3::Y, Block::SPAWNER),
        (chest, Block::CHEST.with_state(3)),
    ]);
    // Nothing is built over anyone's work, or around anyone.
    let is_untouched = cells
        .iter()
        .all(|(offset, _)| stage.level().edit(floor + offset).is_none());
    if is_untouched && !stage.is_watched(crate::grid::middle(floor), 12.0) {
        cells
            .into_iter()
            .for_each(|(offset, block)| stage.set(floor + offset, block));
        let treasure = Yield::roll(finds(["crypt", "keep"][realm as usize]), random);
        stage.post(News::Stocked(floor + chest, treasure));
    }
}

#[derive(Default)]
pub(super) struct Ruins;

impl System for Ruins {
    /// It looks at one of the nine tracts around one player.
    fn tick(&mut self, stage: &mut Stage<'_>) {
        let (turn, count) = (stage.table.tick.0 as usize, stage.living().count());
        let Some((_, body)) = stage
            .living()
            .nth(turn % count.max(1))
            .filter(|_| stage.is_survival())
        else {
            return;
        };
        let (Tract(x, z), around) = (tract_at(body.feet()), (turn / count % 9) as i32);
        let tract = Tract(x + around % 3 - 1, z + around / 3 - 1);
        if !stage.keeper.is_open(tract) || !stage.keeper.stock.settled.insert(tract) {
            return;
        }
        for realm in [Realm::Surface, Realm::Under] {
            let mut random = Random::new(
                stage.level().plan.seed ^ Random::new(tract.region()).bits() ^ realm as u64,
            );
            let [x, z] = [(); 2].map(|()| 8 + random.below(Tract::SIDE as u32 - 16) as i32);
            if random.chance(SHARE)
                && let Some(floor) = site(stage, realm, tract.first() + IVec3::new(x, 0, z))
            {
                build(stage, realm, floor, &mut random);
            }
        }
    }
}
