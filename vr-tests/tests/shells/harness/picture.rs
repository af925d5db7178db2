//! A screenshot, and what can be read off it.

use glam::Vec2;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

/// sRGB, top row first.
pub(crate) struct Picture {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub(crate) fn read(file: &Path) -> Self {
        let mut reader = png::Decoder::new(BufReader::new(File::open(file).unwrap()))
            .read_info()
            .unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        let pixels = bytes
            .chunks(frame.color_type.samples())
            .map(|pixel| [pixel[0], pixel[1], pixel[2]]);
        Self {
            width: frame.width,
            height: frame.height,
            pixels: pixels.collect(),
        }
    }

    /// Saves it, if a folder for pictures is named.
    pub(crate) fn keep(self, name: &str) -> Self {
        if let Some(folder) = std::env::var_os("PARLOR_PICTURES").map(PathBuf::from) {
            std::fs::create_dir_all(&folder).unwrap();
            let file = File::create(folder.join(format!("{name}.png"))).unwrap();
            let mut encoder = png::Encoder::new(file, self.width, self.height);
            encoder.set_color(png::ColorType::Rgb);
            encoder.set_compression(png::Compression::High);
            encoder
                .write_header()
                .unwrap()
                .write_image_data(self.pixels.as_flattened())
                .unwrap();
        }
        self
    }

    /// One of the views that stand side by side in it.
    pub(crate) fn view(&self, index: usize, of: usize) -> Self {
        let width = self.width as usize / of;
        let rows = self.pixels.chunks(self.width as usize);
        let pixels = rows
            .flat_map(|row| &row[index * width..][..width])
            .copied()
            .collect();
        Self {
            width: width as u32,
            height: self.height,
            pixels,
        }
    }

    pub(crate) fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    pub(crate) fn at(&self, point: Vec2) -> [u8; 3] {
        self.pixels[(point.y as u32 * self.width + point.x as u32) as usize]
    }

    /// The middle of what has this channel alone, weighted by its light.
    pub(crate) fn centre_of(&self, channel: usize) -> Option<Vec2> {
        let (mut sum, mut total) = (Vec2::ZERO, 0.0);
        for (index, pixel) in (0..).zip(&self.pixels) {
            let excess = pixel[channel]
                .saturating_sub(pixel[(channel + 1) % 3].max(pixel[(channel + 2) % 3]));
            let weight = (f32::from(excess) / 255.0).powf(2.2);
            sum += (Vec2::new((index % self.width) as f32, (index / self.width) as f32) + 0.5)
                * weight;
            total += weight;
        }
        (total > 0.1).then(|| sum / total)
    }

    /// What the one QR code in it says.
    #[track_caller]
    pub(crate) fn scan(&self) -> String {
        let (width, height) = (self.width as usize, self.height as usize);
        let green = |x: usize, y: usize| self.pixels[y * width + x][1];
        let mut prepared = rqrr::PreparedImage::prepare_from_greyscale(width, height, green);
        let codes = prepared.detect_grids();
        assert_eq!(codes.len(), 1);
        codes[0].decode().unwrap().1
    }

    /// A lit, shaded scene has hundreds of colours. A blank or broken frame has a few.
    #[track_caller]
    pub(crate) fn assert_shows_a_scene(&self) {
        let colours: BTreeSet<_> = self
            .pixels
            .iter()
            .map(|pixel| pixel.map(|channel| channel / 8))
            .collect();
        assert!(colours.len() > 200, "only {} colours", colours.len());
    }
}
