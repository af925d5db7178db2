//! An avatar as it is drawn, and as a server keeps and sends it.
//!
//! The file is `PRLRBODY`, the format's version as a little-endian `u16`, and a deflated postcard
//! value.

use crate::skeleton::Rest;
use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use glam::{Vec2, Vec3};
use parlor_scene::{Binding, Colour, Mesh, Texture, Vertex};
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use std::io::Read;
use std::{fmt, marker::PhantomData};

const HEAD: [u8; 10] = *b"PRLRBODY\x01\x00";
/// Twice what the largest unpacks to.
const MAX_BYTES: u64 = 24 << 20;
/// Metres from the feet within which every joint and corner lies.
const MAX_REACH: f32 = 20.0;
/// Of one level: solid and cut out for each picture, and one with none.
const MAX_PARTS: usize = 2 * Figure::MAX_PICTURES + 1;

/// Those of an avatar's triangles that are drawn together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    /// Bound to the [bones](crate::skeleton).
    pub mesh: Mesh,
    /// Which of the figure's pictures is on it.
    pub picture: Option<usize>,
    /// Whether that picture's alpha cuts holes.
    pub cutout: bool,
}

/// An avatar.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// Its joints.
    pub rest: Rest,
    /// For close by, and with fewer triangles.
    pub levels: [Vec<Part>; 2],
    /// At most [`Figure::MAX_PICTURES`], each [`Figure::PICTURE_SIDE`] texels square.
    pub pictures: Vec<Texture>,
}

#[derive(Serialize, Deserialize)]
struct StoredCorner {
    position: Vec3,
    normal: [i8; 3],
    uv: Vec2,
    /// sRGB.
    tint: [u8; 3],
    bones: [u8; 3],
    shares: [u8; 2],
    morph: Option<(u8, Vec3)>,
}

#[derive(Serialize, Deserialize)]
struct StoredPart {
    corners: Vec<StoredCorner>,
    indices: Vec<u32>,
    picture: Option<usize>,
    cutout: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    joints: Vec<Vec3>,
    eyes: Vec3,
    levels: [Few<StoredPart, MAX_PARTS>; 2],
    #[serde(borrow)]
    pictures: Few<&'a [u8], { Figure::MAX_PICTURES }>,
}

/// A list that is refused as soon as it is too long. An empty item takes a byte or four in a file,
/// and sixteen times that in memory.
#[derive(Serialize)]
struct Few<T, const MOST: usize>(Vec<T>);

impl<'de, T: Deserialize<'de>, const MOST: usize> Deserialize<'de> for Few<T, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(FewVisitor(PhantomData))
    }
}

struct FewVisitor<T, const MOST: usize>(PhantomData<T>);

impl<'de, T: Deserialize<'de>, const MOST: usize> Visitor<'de> for FewVisitor<T, MOST> {
    type Value = Few<T, MOST>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "at most {MOST} items")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            if items.len() == MOST {
                return Err(A::Error::invalid_length(MOST + 1, &self));
            }
            items.push(item);
        }
        Ok(Few(items))
    }
}

impl From<&Part> for StoredPart {
    fn from(part: &Part) -> Self {
        let corner = |(vertex, binding): (&Vertex, &Binding)| StoredCorner {
            position: vertex.position,
            normal: (vertex.normal * 127.0)
                .round()
                .to_array()
                .map(|it| it as i8),
            uv: vertex.uv,
            tint: Colour(vertex.tint).to_srgb(),
            bones: binding.bones,
            shares: binding.shares,
            morph: (binding.morph > 0).then_some((binding.morph, binding.shift)),
        };
        let corners = part.mesh.vertices.iter().zip(&part.mesh.bindings);
        Self {
            corners: corners.map(corner).collect(),
            indices: part.mesh.indices.clone(),
            picture: part.picture,
            cutout: part.cutout,
        }
    }
}

impl From<StoredPart> for Part {
    fn from(part: StoredPart) -> Self {
        let linear: [f32; 256] = std::array::from_fn(|byte| Colour::from_srgb([byte as u8; 3]).0.x);
        let corner = |corner: StoredCorner| {
            let normal = Vec3::from(corner.normal.map(f32::from)) / 127.0;
            let (morph, shift) = corner.morph.unwrap_or_default();
            let vertex = Vertex {
                tint: corner.tint.map(|byte| linear[usize::from(byte)]).into(),
                ..Vertex::new(corner.position, normal, corner.uv)
            };
            let binding = Binding {
                bones: corner.bones,
                shares: corner.shares,
                dye: 0,
                morph,
                shift,
            };
            (vertex, binding)
        };
        let (vertices, bindings) = part.corners.into_iter().map(corner).unzip();
        Self {
            mesh: Mesh {
                vertices,
                indices: part.indices,
                bindings,
            },
            picture: part.picture,
            cutout: part.cutout,
        }
    }
}

impl Figure {
    /// With their smaller copies they take 5.6 MB of a GPU's memory.
    pub const MAX_PICTURES: usize = 4;
    /// That of every picture that the renderer holds.
    pub const PICTURE_SIDE: usize = 512;

    /// Its file. Dyes and glow, which only the built-in avatars have, are left out.
    pub fn pack(&self) -> Vec<u8> {
        let texels = self.pictures.iter().map(|it| it.texels.as_flattened());
        let stored = Stored {
            joints: self.rest.joints.to_vec(),
            eyes: self.rest.eyes,
            levels: (self.levels.each_ref())
                .map(|level| Few(level.iter().map(Into::into).collect())),
            pictures: Few(texels.collect()),
        };
        let plain = postcard::to_allocvec(&stored).expect("it is plain data of known length");
        let mut file = HEAD.to_vec();
        let packed = DeflateEncoder::new(&plain[..], Compression::default()).read_to_end(&mut file);
        packed.expect("memory is read and written");
        file
    }

    /// The slow half of reading a file, for a worker. A bad file gives no bytes.
    pub fn unpack(file: &[u8]) -> Vec<u8> {
        let mut plain = Vec::new();
        let body = file.strip_prefix(&HEAD).unwrap_or_default();
        let read = DeflateDecoder::new(body)
            .take(MAX_BYTES)
            .read_to_end(&mut plain);
        read.map(|_| plain).unwrap_or_default()
    }

    /// Reads what [`Figure::unpack`] gave, if it is sound.
    pub fn read(plain: &[u8]) -> Option<Self> {
        let stored: Stored<'_> = postcard::from_bytes(plain).ok()?;
        let picture = |bytes: &&[u8]| {
            (bytes.len() == Self::PICTURE_SIDE.pow(2) * 4).then(|| Texture {
                width: Self::PICTURE_SIDE,
                texels: bytes.as_chunks().0.to_vec(),
                mipmapped: true,
            })
        };
        let is_near = |point: &Vec3| point.length() < MAX_REACH;
        let is_corner = |corner: &StoredCorner| {
            is_near(&corner.position) && corner.morph.is_none_or(|(_, shift)| is_near(&shift))
        };
        let parts = stored.levels.iter().flat_map(|level| &level.0);
        let is_sound = stored.joints.iter().chain([&stored.eyes]).all(is_near)
            && parts.flat_map(|part| &part.corners).all(is_corner);
        Some(Self {
            rest: Rest {
                joints: stored.joints.try_into().ok().filter(|_| is_sound)?,
                eyes: stored.eyes,
            },
            levels: (stored.levels).map(|level| level.0.into_iter().map(Into::into).collect()),
            pictures: stored
                .pictures
                .0
                .iter()
                .map(picture)
                .collect::<Option<_>>()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_read(change: impl Fn(&mut Figure)) -> bool {
        let (mut figure, _) = crate::cast::built_in(0);
        change(&mut figure);
        Figure::read(&Figure::unpack(&figure.pack())).is_some()
    }

    #[test]
    fn a_corner_that_is_far_off_or_no_number_is_refused() {
        for far in [f32::NAN, f32::INFINITY, 1e30, -21.0].map(Vec3::splat) {
            assert!(!is_read(
                |it| it.levels[1][0].mesh.vertices[0].position = far
            ));
            assert!(!is_read(|it| {
                let binding = &mut it.levels[0][0].mesh.bindings[0];
                (binding.morph, binding.shift) = (1, far);
            }));
        }
    }

    #[test]
    fn more_parts_than_an_avatar_is_baked_with_are_refused() {
        let has = |parts| is_read(|it| it.levels[0].resize(parts, Part::default()));
        assert!(has(MAX_PARTS) && !has(MAX_PARTS + 1));
    }
}
