//! Decodes a model's PNG and JPEG images, and scales them.

use crate::Result;
use crate::document::Document;
use gltf::json::{Image, Index};
use std::borrow::Cow;
use std::io::Cursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

/// Texels. Most avatars' are 1,024 or 2,048.
const MAX_SIDE: usize = 8192;

pub(crate) struct Picture {
    size: [usize; 2],
    /// Bytes of a texel: grey, grey with alpha, colour, or colour with alpha.
    depth: usize,
    bytes: Vec<u8>,
}

fn allow(document: &Document<'_>, size: [usize; 2]) -> Result<[usize; 2]> {
    if size.iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
        return Err(format!("it is too large: over {MAX_SIDE} texels a side"));
    }
    // Only one is held at a time, so this is a count of work more than of memory.
    document.spend(size[0] * size[1]).map(|()| size)
}

fn png(document: &Document<'_>, file: &[u8]) -> Result<Picture> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(|error| error.to_string())?;
    let size = allow(
        document,
        <[u32; 2]>::from(reader.info().size()).map(|side| side as usize),
    )?;
    let depth = reader.output_color_type().0.samples();
    let mut bytes = vec![0; size[0] * size[1] * depth];
    reader
        .next_frame(&mut bytes)
        .map_err(|error| error.to_string())?;
    Ok(Picture { size, depth, bytes })
}

fn jpeg(document: &Document<'_>, file: &[u8]) -> Result<Picture> {
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(Cursor::new(file), options);
    decoder
        .decode_headers()
        .map_err(|error| error.to_string())?;
    let size = allow(document, decoder.dimensions().unwrap_or_default().into())?;
    let bytes = decoder.decode().map_err(|error| error.to_string())?;
    let depth = bytes.len() / (size[0] * size[1]);
    Ok(Picture { size, depth, bytes })
}

impl Picture {
    pub(crate) fn read(document: &Document<'_>, index: Index<Image>) -> Result<Self> {
        let image = (document.root.get(index)).ok_or("a texture in it has no PNG or JPEG image")?;
        let file = match (image.buffer_view, &image.uri) {
            (Some(view), _) => Cow::Borrowed(document.view(view)?.0),
            (_, uri) => Cow::Owned(document.resolve(uri.as_deref().unwrap_or_default())?),
        };
        document.spend(file.len())?;
        let picture = match file.first() {
            Some(0x89) => png(document, &file),
            Some(0xff) => jpeg(document, &file),
            _ => Err("it is neither PNG nor JPEG".to_owned()),
        };
        picture.map_err(|cause| format!("its image {index} cannot be read: {cause}"))
    }

    /// The mean of what lies under one texel of a square of this side. Holes lend it no colour.
    pub(crate) fn mean(&self, [x, y]: [usize; 2], side: usize, has_holes: bool) -> [u8; 4] {
        let span = |at: usize, whole: usize| {
            at * whole / side..((at + 1) * whole / side).max(at * whole / side + 1)
        };
        let (mut sums, mut weights, mut count) = ([0.0f32; 4], 0.0, 0.0);
        for row in span(y, self.size[1]) {
            for column in span(x, self.size[0]) {
                let texel =
                    match self.bytes[(row * self.size[0] + column) * self.depth..][..self.depth] {
                        [grey] => [grey, grey, grey, 255],
                        [grey, alpha] => [grey, grey, grey, alpha],
                        [red, green, blue] => [red, green, blue, 255],
                        [red, green, blue, alpha, ..] => [red, green, blue, alpha],
                        [] => [0; 4],
                    };
                let texel = texel.map(f32::from);
                let weight = if has_holes { texel[3] + 0.1 } else { 1.0 };
                // Squaring is close enough to sRGB's curve.
                (0..3).for_each(|at| sums[at] += texel[at] * texel[at] * weight);
                (sums[3], weights, count) = (sums[3] + texel[3], weights + weight, count + 1.0);
            }
        }
        let [red, green, blue] = [0, 1, 2].map(|at| (sums[at] / weights).sqrt().round() as u8);
        [red, green, blue, (sums[3] / count).round() as u8]
    }
}
