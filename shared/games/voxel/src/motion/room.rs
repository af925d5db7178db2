//! The boxes around a body, and how it slides along them.

use super::STEP;
use crate::builder::{Builder, HALF_WIDTH, HEIGHT};
use crate::grid::{block_at, corner};
use crate::level::Level;
use glam::{BVec3, IVec3, Vec2, Vec3, Vec3Swizzles};
use parlor_space::Place;
use parlor_voxels::{Block, Shape};

/// Metres of overlap that count as touching.
const SKIN: f32 = 1.0 / 4096.0;
const LOW: Vec3 = Vec3::new(-HALF_WIDTH, 0.0, -HALF_WIDTH);
const HIGH: Vec3 = Vec3::new(HALF_WIDTH, HEIGHT, HALF_WIDTH);

/// A box's least and greatest corners, in metres from where the feet start.
type Extent = [Vec3; 2];

pub(super) struct Room {
    boxes: Vec<Extent>,
    /// How many of them, from the first, can bury. The rest are doors, which are walked out of.
    walls: usize,
    body: Extent,
}

fn bulk(size: Vec2) -> Extent {
    let half = Vec3::new(size.x, 0.0, size.x) / 2.0;
    [-half, half.with_y(size.y)]
}

pub(super) struct Slide {
    pub(super) moved: Vec3,
    pub(super) blocked: BVec3,
    /// Metres of the move that were a step up.
    pub(super) climbed: f32,
}

fn extents(block: Block, least: Vec3) -> impl Iterator<Item = Extent> {
    let metres = move |sixteenths: [u8; 3]| least + Vec3::from(sixteenths.map(f32::from)) / 16.0;
    (block.boxes().iter()).map(move |part| [metres(part.min), metres(part.max)])
}

fn overlap([low, high]: Extent, [least, most]: Extent) -> BVec3 {
    (low + SKIN).cmplt(most) & (least + SKIN).cmplt(high)
}

fn is_inside_body(extent: Extent) -> bool {
    // A client's body is drawn between ticks, and may be a little off the room's.
    overlap([LOW + 0.02, HIGH - 0.02], extent).all()
}

/// Whether a block at `at` would be inside a body that stands at `feet`.
pub(crate) fn touches(feet: Place, at: IVec3, block: Block) -> bool {
    extents(block, corner(at).minus(feet)).any(is_inside_body)
}

/// Whether anything solid would be inside a body that stood at `feet`.
pub(crate) fn is_obstructed(level: &Level, feet: Place) -> bool {
    let room = Room::gather(feet, [LOW, HIGH], Vec3::ZERO, |at| level.block(at));
    room.boxes.into_iter().any(is_inside_body)
}

impl Room {
    /// All that a body could meet within `margin` of where it is.
    pub(super) fn around(level: &Level, body: &Builder, margin: Vec3) -> Self {
        let hollow = body.hollow(level);
        Self::gather(body.rig.origin, [LOW, HIGH], margin, |at| {
            match hollow.contains(&at) {
                true => Block::AIR,
                false => level.block_after(body.asked, at),
            }
        })
    }

    /// The same for anything else, by its width and height.
    pub(super) fn around_thing(level: &Level, feet: Place, size: Vec2, margin: Vec3) -> Self {
        Self::gather(feet, bulk(size), margin, |at| level.block(at))
    }

    fn gather(feet: Place, body: Extent, margin: Vec3, blocks: impl Fn(IVec3) -> Block) -> Self {
        let [least, most] = [body[0] - margin, body[1] + margin].map(|way| block_at(feet + way));
        let (mut boxes, mut doors) = (Vec::new(), Vec::new());
        for z in least.z..=most.z {
            for x in least.x..=most.x {
                for at in (least.y..=most.y).map(|y| IVec3::new(x, y, z)) {
                    let block = blocks(at);
                    if block.is_solid() {
                        let is_door = block.kind().shape == Shape::Door;
                        let list = if is_door { &mut doors } else { &mut boxes };
                        list.extend(extents(block, corner(at).minus(feet)));
                    }
                }
            }
        }
        let walls = boxes.len();
        boxes.append(&mut doors);
        Self { boxes, walls, body }
    }

    /// Whether the body's middle is inside something, as when it comes back to where others have built.
    pub(super) fn buries(&self) -> bool {
        let spine = [
            Vec3::new(-0.05, 0.0, -0.05),
            Vec3::new(0.05, HEIGHT - STEP, 0.05),
        ];
        self.boxes[..self.walls]
            .iter()
            .any(|extent| overlap(spine, *extent).all())
    }

    /// How much of `metres` along an axis is free. A box that the body is in already lets it out.
    fn free(&self, feet: Vec3, axis: usize, metres: f32) -> f32 {
        let body = self.body.map(|end| feet + end);
        self.boxes.iter().fold(metres, |metres, extent| {
            let mut beside = overlap(body, *extent);
            let inside = beside.test(axis);
            beside.set(axis, true);
            match (beside.all() && !inside, extent[0][axis] > body[0][axis]) {
                (true, true) => metres.min((extent[0][axis] - body[1][axis]).max(0.0)),
                (true, false) => metres.max((extent[1][axis] - body[0][axis]).min(0.0)),
                _ => metres,
            }
        })
    }

    /// Where the feet end after the level part of a way.
    fn across(&self, mut feet: Vec3, way: Vec3, careful: bool) -> Vec3 {
        for axis in [0, 2] {
            let next = feet + Vec3::AXES[axis] * self.free(feet, axis, way[axis]);
            if !careful || self.free(next, 1, -STEP) > -STEP {
                feet = next;
            }
        }
        feet
    }

    pub(super) fn slide(&self, way: Vec3, climb: f32, careful: bool) -> Slide {
        let start = Vec3::Y * self.free(Vec3::ZERO, 1, way.y);
        let mut moved = self.across(start, way, careful);
        let mut climbed = 0.0;
        // The lowest step that gets further, so that a low ceiling does not forbid a low step.
        let tops = self.boxes.iter().map(|[_, high]| high.y - start.y);
        let mut heights = Vec::from_iter(tops.filter(|top| *top > SKIN && *top <= climb));
        heights.sort_by(f32::total_cmp);
        heights.dedup();
        for height in heights {
            if moved.xz() == way.xz() || self.free(start, 1, height) < height {
                break;
            }
            let stepped = self.across(start + Vec3::Y * height, way, careful);
            if stepped.xz().length() > moved.xz().length() + SKIN {
                moved = stepped + Vec3::Y * self.free(stepped, 1, -height);
                climbed = moved.y - start.y;
            }
        }
        let blocked = moved.with_y(start.y).cmpne(way);
        Slide {
            moved,
            blocked,
            climbed,
        }
    }
}
