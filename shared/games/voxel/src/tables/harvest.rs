//! `assets/harvest.txt` and `assets/finds.txt`: how long a block takes, and what things leave.

use super::{Role, Row, TUNING, ToolKind, asset, fits, rows};
use crate::item::{Item, Stack};
use parlor_play::Random;
use parlor_voxels::Block;
use std::sync::LazyLock;

/// An item that may be left, such as `berries*1-3%50`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Yield {
    pub(crate) item: Item,
    counts: [u8; 2],
    percent: u8,
}

impl Yield {
    pub(super) fn read(word: &str) -> Option<Self> {
        let (word, percent) = word.split_once('%').unwrap_or((word, "100"));
        let (name, counts) = word.split_once('*').unwrap_or((word, "1-1"));
        let (least, most) = counts.split_once('-')?;
        Some(Self {
            item: Item::named(name)?,
            counts: [least.parse().ok()?, most.parse().ok()?],
            percent: percent.parse().ok()?,
        })
    }

    /// What chance makes of each.
    pub(crate) fn roll(yields: &[Self], random: &mut Random) -> Vec<Stack> {
        let roll = |Self {
                        item,
                        counts: [least, most],
                        percent,
                    }: &Self| {
            let count = least + random.below(u32::from(most - least) + 1) as u8;
            (random.below(100) < u32::from(*percent)).then(|| Stack::of(*item, count))
        };
        yields.iter().filter_map(roll).collect()
    }
}

struct Harvest {
    tool: ToolKind,
    tier: u8,
    yields: Vec<Yield>,
}

/// By the blocks' numbers.
static HARVESTS: LazyLock<Vec<Harvest>> = LazyLock::new(|| {
    let lines = Vec::from_iter(rows(asset!("harvest.txt")).map(|mut row| (row.word(), row)));
    let harvest = |block: Block| {
        let kind = block.kind();
        let stuff = format!("@{:?}", kind.stuff).to_lowercase();
        let found = lines
            .iter()
            .find(|(pattern, _)| fits(pattern, kind.name) || *pattern == stuff);
        let mut row = lines[0].1.sure(found).1.clone();
        let tool = ToolKind::named(row.word());
        Harvest {
            tool: row.sure(tool),
            tier: row.number(),
            yields: row.rest(|word| match word {
                "itself" => Some(Yield {
                    item: Item::Block(block),
                    counts: [1; 2],
                    percent: 100,
                }),
                _ => Yield::read(word),
            }),
        }
    };
    Block::all().map(harvest).collect()
});

static FINDS: LazyLock<Vec<(&str, Vec<Yield>)>> = LazyLock::new(|| {
    let find = |mut row: Row| (row.word(), row.rest(Yield::read));
    rows(asset!("finds.txt")).map(find).collect()
});

/// A block's line, and how many times faster than a hand a tool digs it if that gets anything.
fn suit(block: Block, tool: Item) -> (&'static Harvest, Option<u8>) {
    let harvest = &HARVESTS[usize::from(block.bits() >> 4)];
    let (tier, speed) = match tool.role() {
        Role::Tool { kind, tier, speed } if kind == harvest.tool => (tier, speed),
        _ => (0, 1),
    };
    (harvest, (tier >= harvest.tier).then_some(speed))
}

/// Nothing for a block that cannot be dug.
pub(crate) fn dig_seconds(block: Block, tool: Item) -> Option<f32> {
    let each = suit(block, tool)
        .1
        .map_or(TUNING.wrong_tool_seconds, |speed| {
            TUNING.dig_seconds / f32::from(speed)
        });
    Some(block.kind().hardness * each).filter(|seconds| *seconds >= 0.0)
}

/// What a block leaves to a tool, or with none to any other force.
pub(crate) fn leavings(block: Block, tool: Option<Item>) -> &'static [Yield] {
    match suit(block, tool.unwrap_or(Item::NOTHING)) {
        (_, None) if tool.is_some() => &[],
        _ if block == Block::AIR => &[],
        (harvest, _) => &harvest.yields,
    }
}

pub(crate) fn finds(name: &str) -> &'static [Yield] {
    let found = FINDS.iter().find(|(known, _)| *known == name);
    found.map_or(&[], |(_, yields)| yields)
}
