//! An avatar as it is drawn, and as a server keeps and sends it.
//!
//! The file is `PRLRBODY`, the format's version as a little-endian `u16`, and a deflated postcard
//! value.

use crate::skeleton::Rest;
use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use glam::{Vec2, Vec3};
use parlor_scene::{Binding, Colour, Mesh, Texture, Vertex};
use serde::{Deserialize, Serialize};
use std::io::Read;

const HEAD: [u8; 10] = *b"PRLRBODY\x01\x00";
/// Twice what the largest unpacks to.
const MAX_BYTES: u64 = 24 << 20;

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
    levels: [Vec<StoredPart>; 2],
    #[serde(borrow)]
    pictures: Vec<&'a [u8]>,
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
        let stored = Stored {
            joints: self.rest.joints.to_vec(),
            eyes: self.rest.eyes,
            levels: (self.levels.each_ref()).map(|level| level.iter().map(Into::into).collect()),
            pictures: self
                .pictures
                .iter()
                .map(|it| it.texels.as_flattened())
                .collect(),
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
        let is_near = |joint: &Vec3| joint.length() < 20.0;
        let is_sound = stored.joints.iter().chain([&stored.eyes]).all(is_near)
            && stored.pictures.len() <= Self::MAX_PICTURES;
        Some(Self {
            rest: Rest {
                joints: stored.joints.try_into().ok().filter(|_| is_sound)?,
                eyes: stored.eyes,
            },
            levels: (stored.levels).map(|level| level.into_iter().map(Into::into).collect()),
            pictures: stored.pictures.iter().map(picture).collect::<Option<_>>()?,
        })
    }
}
