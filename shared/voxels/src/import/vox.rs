//! MagicaVoxel files: models of coloured voxels, and a tree of nodes that places them.

use super::bytes::Bytes;
use super::colours::{self, Finish};
use super::{BuildError, Heap, Result, at_most, damaged};
use crate::Block;
use glam::IVec3;
use std::collections::{BTreeMap, BTreeSet};

pub(super) const MARK: &[u8] = b"VOX ";
/// Each group within a group is two levels.
const MAX_DEPTH: usize = 256;
/// A node counts each time that it is used.
const MAX_NODES: usize = 1 << 20;
/// How far a node may move its child. The sum over all levels fits in half an `i32`.
const MAX_SHIFT: u32 = 1 << 20;

struct Model<'a> {
    size: IVec3,
    /// X, Y, Z and colour. Z is up.
    voxels: &'a [[u8; 4]],
}

enum Node {
    Move {
        child: i32,
        layer: i32,
        by: Placement,
    },
    Group(Vec<i32>),
    Shape(i32),
    Hidden,
}

/// A turn or a mirroring, as where it takes each axis, and then a shift.
#[derive(Clone, Copy)]
struct Placement {
    axes: [IVec3; 3],
    shift: IVec3,
}

#[derive(Default)]
struct Stage<'a> {
    models: Vec<Model<'a>>,
    nodes: BTreeMap<i32, Node>,
    hidden_layers: BTreeSet<i32>,
    palette: Option<&'a [[u8; 4]]>,
    finishes: BTreeMap<i32, Finish>,
}

struct Dictionary<'a>(Vec<[&'a [u8]; 2]>);

pub(super) fn read(bytes: &[u8]) -> Result<Heap> {
    let mut file = Bytes(bytes);
    file.take(MARK.len() + 4)?;
    let (name, _, mut parts) = part(&mut file)?;
    if &name != b"MAIN" {
        return Err(damaged("it has no main part"));
    }
    let (mut stage, mut size) = (Stage::default(), None);
    while !parts.0.is_empty() {
        let (name, content, _) = part(&mut parts)?;
        let added = stage.add(&name, content, &mut size);
        added.map_err(|error| match error {
            BuildError::Truncated => damaged(format!("a {} is incomplete", name.escape_ascii())),
            other => other,
        })?;
    }
    let mut walk = Walk {
        blocks: std::array::from_fn(|colour| stage.block(colour)),
        stage: &stage,
        visits: 0,
        heap: Heap::default(),
    };
    // With no nodes, further models are the frames of an animation.
    match (stage.nodes.is_empty(), stage.models.first()) {
        (true, Some(model)) => walk.place(model, Placement::NONE)?,
        (true, None) => {}
        (false, _) => walk.visit(0, Placement::NONE, 0)?,
    }
    Ok(walk.heap)
}

fn number(bytes: &mut Bytes) -> Result<i32> {
    bytes.array().map(i32::from_le_bytes)
}

fn length(bytes: &mut Bytes) -> Result<usize> {
    Ok(u32::from_le_bytes(bytes.array()?) as usize)
}

/// A part's name, its content and its children.
fn part<'a>(bytes: &mut Bytes<'a>) -> Result<([u8; 4], Bytes<'a>, Bytes<'a>)> {
    let (name, content, children) = (bytes.array()?, length(bytes)?, length(bytes)?);
    let content = Bytes(bytes.take(content)?);
    Ok((name, content, Bytes(bytes.take(children)?)))
}

impl<'a> Dictionary<'a> {
    fn read(bytes: &mut Bytes<'a>) -> Result<Self> {
        let count = length(bytes)?;
        let mut text = || length(bytes).and_then(|length| bytes.take(length));
        let entries = (0..count).map(|_| Ok([text()?, text()?]));
        entries.collect::<Result<_>>().map(Self)
    }

    fn get(&self, key: &str) -> Option<&'a str> {
        let entry = self.0.iter().find(|entry| entry[0] == key.as_bytes());
        str::from_utf8(entry?[1]).ok()
    }

    fn is_hidden(&self) -> bool {
        self.get("_hidden") == Some("1")
    }
}

impl<'a> Stage<'a> {
    /// `size` is what the last part of that name gave, for the next model.
    fn add(&mut self, name: &[u8], mut content: Bytes<'a>, size: &mut Option<IVec3>) -> Result<()> {
        let bytes = &mut content;
        match name {
            b"SIZE" => {
                let given = IVec3::new(number(bytes)?, number(bytes)?, number(bytes)?);
                *size = Some(given.clamp(IVec3::ZERO, IVec3::splat(256)));
            }
            b"XYZI" => {
                let size = size.take().ok_or_else(|| damaged("a model has no size"))?;
                let count = length(bytes)?;
                let voxels = bytes.take(count.saturating_mul(4))?.as_chunks().0;
                self.models.push(Model { size, voxels });
            }
            b"RGBA" => self.palette = Some(bytes.take(4 * 255)?.as_chunks().0),
            b"MATL" => {
                let colour = number(bytes)?;
                let finish = match Dictionary::read(bytes)?.get("_type") {
                    Some("_glass" | "_blend" | "_media") => Finish::Glass,
                    Some("_emit") => Finish::Glowing,
                    _ => Finish::Matt,
                };
                self.finishes.insert(colour, finish);
            }
            b"LAYR" => {
                let layer = number(bytes)?;
                let hidden = Dictionary::read(bytes)?.is_hidden();
                self.hidden_layers.extend(hidden.then_some(layer));
            }
            b"nTRN" | b"nGRP" | b"nSHP" => {
                self.nodes.insert(number(bytes)?, Node::read(name, bytes)?);
            }
            _ => {}
        }
        Ok(())
    }

    fn block(&self, colour: usize) -> Block {
        let Some(entry) = colour.checked_sub(1) else {
            return Block::AIR;
        };
        let given = self.palette.map(|palette| palette[entry]);
        let shade = given.map_or(standard_colour(entry), |[red, green, blue, _]| {
            [red, green, blue]
        });
        let finish = self.finishes.get(&(colour as i32));
        colours::nearest(shade, finish.copied().unwrap_or_default())
    }
}

/// The palette of a file that has none: a cube of six shades a side, then four ramps of ten.
fn standard_colour(entry: usize) -> [u8; 3] {
    match entry.checked_sub(215) {
        None => [36, 6, 1].map(|step| 255 - 51 * (entry / step % 6) as u8),
        Some(entry) => {
            let shade = 17 * [14, 13, 11, 10, 8, 7, 5, 4, 2, 1][entry % 10];
            [0, 1, 2].map(|channel| shade * u8::from([channel, 3].contains(&(entry / 10))))
        }
    }
}

impl Node {
    /// Of an animation, only the first frame is read.
    fn read(name: &[u8], bytes: &mut Bytes) -> Result<Self> {
        if Dictionary::read(bytes)?.is_hidden() {
            return Ok(Self::Hidden);
        }
        Ok(match name {
            b"nTRN" => {
                let (child, _reserved, layer) = (number(bytes)?, number(bytes)?, number(bytes)?);
                let by = match length(bytes)? {
                    0 => Some(Placement::NONE),
                    _ => Placement::of(&Dictionary::read(bytes)?),
                };
                let by = by.ok_or_else(|| damaged("a node's place makes no sense"))?;
                Self::Move { child, layer, by }
            }
            b"nGRP" => {
                let children = (0..length(bytes)?).map(|_| number(bytes));
                Self::Group(children.collect::<Result<_>>()?)
            }
            _ => match length(bytes)? {
                0 => Self::Hidden,
                _ => Self::Shape(number(bytes)?),
            },
        })
    }
}

impl Placement {
    const NONE: Self = Self {
        axes: IVec3::AXES,
        shift: IVec3::ZERO,
    };

    fn of(frame: &Dictionary) -> Option<Self> {
        let mut parts = frame.get("_t").unwrap_or("0 0 0").split_whitespace();
        let mut part = || {
            let part = parts.next()?.parse::<i32>().ok();
            part.filter(|part| part.unsigned_abs() <= MAX_SHIFT)
        };
        let shift = IVec3::new(part()?, part()?, part()?);
        // Two bits for the column that the first row uses, two for the second's, and three signs.
        let bits: usize = frame.get("_r").unwrap_or("4").trim().parse().ok()?;
        let (first, second) = (bits & 3, bits >> 2 & 3);
        (first != second && first.max(second) < 3).then_some(())?;
        let mut axes = [IVec3::ZERO; 3];
        for (row, column) in [first, second, 3 - first - second].into_iter().enumerate() {
            axes[column][row] = if bits >> (4 + row) & 1 == 1 { -1 } else { 1 };
        }
        Some(Self { axes, shift })
    }

    fn turn(self, way: IVec3) -> IVec3 {
        self.axes[0] * way.x + self.axes[1] * way.y + self.axes[2] * way.z
    }

    fn after(self, inner: Self) -> Self {
        Self {
            axes: inner.axes.map(|axis| self.turn(axis)),
            shift: self.turn(inner.shift) + self.shift,
        }
    }
}

struct Walk<'a> {
    stage: &'a Stage<'a>,
    blocks: [Block; 256],
    visits: usize,
    heap: Heap,
}

impl Walk<'_> {
    fn visit(&mut self, node: i32, placement: Placement, depth: usize) -> Result<()> {
        self.visits += 1;
        at_most(self.visits, MAX_NODES, "nodes")?;
        at_most(depth, MAX_DEPTH, "levels of nesting")?;
        let stage = self.stage;
        let missing = |what: &str, id: i32| damaged(format!("its {what} {id} is missing"));
        match stage
            .nodes
            .get(&node)
            .ok_or_else(|| missing("node", node))?
        {
            Node::Move { child, layer, by } if !stage.hidden_layers.contains(layer) => {
                self.visit(*child, placement.after(*by), depth + 1)
            }
            Node::Group(children) => {
                (children.iter()).try_for_each(|child| self.visit(*child, placement, depth + 1))
            }
            Node::Shape(id) => {
                let model = stage.models.get(*id as usize);
                self.place(model.ok_or_else(|| missing("model", *id))?, placement)
            }
            Node::Move { .. } | Node::Hidden => Ok(()),
        }
    }

    fn place(&mut self, model: &Model, placement: Placement) -> Result<()> {
        for &[x, y, z, colour] in model.voxels {
            if colour == 0 {
                return Err(damaged("a voxel has no colour"));
            }
            // A model turns about its middle. Counted in halves, a voxel's own middle is whole.
            let from_middle = IVec3::new(x.into(), y.into(), z.into()) - model.size / 2;
            let at: IVec3 = (placement.turn(from_middle * 2 + 1) >> 1) + placement.shift;
            let block = self.blocks[usize::from(colour)];
            self.heap.add(IVec3::new(at.x, at.z, -at.y), block)?;
        }
        Ok(())
    }
}
