//! A file's JSON and its buffers, with each view of them checked and unpacked.

use crate::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::root::Get;
use gltf::json::{Index, Root, buffer};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde_json::Value;
use std::any::Any;
use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Values in the JSON, of which an object counts as 20: about 32 bytes each. An avatar has some 300,000.
const MAX_VALUES: usize = 4_000_000;
/// Entries of an extension's list that are looked at.
const MAX_LISTED: usize = 1024;
/// Of one packed view.
const MAX_VIEW_BYTES: usize = 64 << 20;
/// All that is unpacked from one file, so that a small one cannot ask for hours of work.
const MAX_UNPACKED_BYTES: usize = 512 << 20;
const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// Gives the file with this name beside the model, if there is one to be had.
pub(crate) type Neighbour<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

pub(crate) struct Document<'a> {
    /// For extensions, which the typed form leaves out.
    pub(crate) json: Value,
    pub(crate) root: Root,
    buffers: Vec<Cow<'a, [u8]>>,
    neighbour: Neighbour<'a>,
    unpacked: Cell<usize>,
    /// For each view that is packed, once it has been needed.
    views: Vec<OnceCell<Option<Vec<u8>>>>,
    /// Accessors that one mesh has read, by their numbers and widths. Its parts often share them.
    pub(crate) read: RefCell<BTreeMap<[usize; 2], Rc<dyn Any>>>,
}

/// The JSON and the binary part of either form of file.
fn halves(file: &[u8]) -> Result<(&[u8], &[u8])> {
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let (length, rest) = bytes.split_first_chunk()?;
        (rest.get(4..)?).split_at_checked(u32::from_le_bytes(*length) as usize)
    }
    let Some(rest) = file.strip_prefix(b"glTF") else {
        return Ok((file.strip_prefix(b"\xef\xbb\xbf").unwrap_or(file), &[]));
    };
    if !rest.starts_with(&2u32.to_le_bytes()) {
        return Err("it is not glTF of version 2".to_owned());
    }
    let short = || "it ends early".to_owned();
    let (json, rest) = rest.get(8..).and_then(chunk).ok_or_else(short)?;
    match rest {
        [] => Ok((json, &[])),
        _ => Ok((json, chunk(rest).ok_or_else(short)?.0)),
    }
}

pub(crate) fn number(value: &Value) -> Option<usize> {
    value.as_u64().and_then(|number| number.try_into().ok())
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value
        .as_array()
        .map_or(&[], |all| &all[..all.len().min(MAX_LISTED)])
}

fn within(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    (bytes.get(offset.try_into().ok()?..)?).get(..length.try_into().ok()?)
}

impl<'a> Document<'a> {
    pub(crate) fn read(file: &'a [u8], neighbour: Neighbour<'a>) -> Result<Self> {
        let (text, binary) = halves(file)?;
        let weight =
            |byte: &u8| usize::from(b",[".contains(byte)) + 20 * usize::from(*byte == b'{');
        if text.iter().map(weight).sum::<usize>() > MAX_VALUES {
            return Err(format!(
                "it is too large: its JSON has over {MAX_VALUES} values"
            ));
        }
        let unread = |error: serde_json::Error| format!("it is not a VRM or glTF model: {error}");
        let text = &text[..text
            .iter()
            .rposition(|byte| *byte != 0)
            .map_or(0, |last| last + 1)];
        let mut json: Value = serde_json::from_slice(text).map_err(unread)?;
        // None is played, and the typed form refuses some that are sound.
        json.as_object_mut().map(|all| all.remove("animations"));
        if list(&json["extensionsRequired"]).contains(&"KHR_draco_mesh_compression".into()) {
            return Err("it is packed with Draco; export it again without that".to_owned());
        }
        let mut document = Self {
            root: serde::Deserialize::deserialize(&json).map_err(unread)?,
            json,
            buffers: Vec::new(),
            neighbour,
            unpacked: Cell::new(0),
            views: Vec::new(),
            read: RefCell::default(),
        };
        let load = |(index, buffer): (usize, &buffer::Buffer)| match &buffer.uri {
            Some(uri) => document.resolve(uri).map(Cow::Owned),
            // Any other is the empty stand-in for what is packed with meshopt.
            None => Ok(Cow::Borrowed(if index == 0 { binary } else { &[] })),
        };
        document.buffers =
            (document.root.buffers.iter().enumerate().map(load)).collect::<Result<_>>()?;
        (document.views).resize_with(document.root.buffer_views.len(), OnceCell::new);
        Ok(document)
    }

    pub(crate) fn get<T>(&self, index: Index<T>) -> Result<&T>
    where
        Root: Get<T>,
    {
        let kind = std::any::type_name::<T>()
            .rsplit("::")
            .next()
            .unwrap_or_default();
        let missing = || {
            format!(
                "it names {} {index}, which it does not have",
                kind.to_lowercase()
            )
        };
        self.root.get(index).ok_or_else(missing)
    }

    /// The bytes that a URI holds, or stands for.
    pub(crate) fn resolve(&self, uri: &str) -> Result<Vec<u8>> {
        if let Some((_, data)) = uri
            .strip_prefix("data:")
            .and_then(|rest| rest.split_once(";base64,"))
        {
            let bytes = STANDARD_NO_PAD.decode(data.trim_end_matches('='));
            return bytes.map_err(|error| format!("data in it is damaged: {error}"));
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        (self.neighbour)(&name).ok_or_else(|| {
            let name = String::from_iter(name.chars().take(60));
            format!("it needs another file, {name:?}; export it as one .glb or .vrm file")
        })
    }

    /// Counts bytes that are about to be made.
    pub(crate) fn spend(&self, bytes: usize) -> Result<()> {
        self.unpacked.set(self.unpacked.get().saturating_add(bytes));
        match self.unpacked.get() {
            ..=MAX_UNPACKED_BYTES => Ok(()),
            _ => Err(format!(
                "it is too large: it unpacks to over {} MiB",
                MAX_UNPACKED_BYTES >> 20
            )),
        }
    }

    /// A view's bytes, and its stride if it has one.
    pub(crate) fn view(&self, index: Index<buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = self.get(index)?;
        let extensions = &self.json["bufferViews"][index.value()]["extensions"];
        let bytes = match MESHOPT.iter().find_map(|name| extensions.get(name)) {
            Some(packing) => {
                let size = |key: &str| number(&packing[key]).unwrap_or_default();
                let (count, stride) = (size("count"), size("byteStride"));
                let (bytes, kept) = (
                    count.saturating_mul(stride.max(4)),
                    &self.views[index.value()],
                );
                if bytes > MAX_VIEW_BYTES {
                    return Err(format!(
                        "it is too large: a buffer view unpacks to over {} MiB",
                        MAX_VIEW_BYTES >> 20
                    ));
                }
                self.spend(kept.get().map_or(bytes, |_| 0))?;
                kept.get_or_init(|| self.unpack(packing, count, stride))
                    .as_deref()
            }
            None => (self.buffers.get(view.buffer.value())).and_then(|buffer| {
                within(
                    buffer,
                    view.byte_offset.map_or(0, |it| it.0),
                    view.byte_length.0,
                )
            }),
        };
        let bytes =
            bytes.ok_or_else(|| format!("its buffer view {index} is damaged or cut short"))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }

    fn unpack(&self, packing: &Value, count: usize, stride: usize) -> Option<Vec<u8>> {
        let buffer = self.buffers.get(number(&packing["buffer"])?)?;
        let offset = packing["byteOffset"].as_u64().unwrap_or_default();
        let packed = within(buffer, offset, packing["byteLength"].as_u64()?)?;
        let mut words = vec![
            0u32;
            if stride > 4 {
                count * stride / 4
            } else {
                count
            }
        ];
        match (packing["mode"].as_str()?, stride) {
            ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
                vertexcodec::decode_vertex_buffer(
                    bytemuck::cast_slice_mut(&mut words),
                    count,
                    stride,
                    packed,
                )
                .ok()?;
                match (packing["filter"].as_str().unwrap_or("NONE"), stride) {
                    ("NONE", _) => {}
                    ("OCTAHEDRAL", 4) => {
                        vertexfilter::decode_filter_oct8(bytemuck::cast_slice_mut(&mut words))
                    }
                    ("OCTAHEDRAL", 8) => {
                        vertexfilter::decode_filter_oct16(bytemuck::cast_slice_mut(&mut words))
                    }
                    ("QUATERNION", 8) => {
                        vertexfilter::decode_filter_quat(bytemuck::cast_slice_mut(&mut words))
                    }
                    ("EXPONENTIAL", _) => vertexfilter::decode_filter_exp(&mut words),
                    _ => return None,
                }
            }
            ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => {
                indexcodec::decode_index_buffer(&mut words, packed).ok()?
            }
            ("INDICES", 2 | 4) => indexcodec::decode_index_sequence(&mut words, packed).ok()?,
            _ => return None,
        }
        let bytes = |word: &u32| word.to_le_bytes().into_iter().take(stride);
        Some(words.iter().flat_map(bytes).collect())
    }
}
