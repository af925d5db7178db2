//! The files that the program is asked to leave: a screenshot, a report and photos.

use crate::worlds::{downloads, write_new};
use anyhow::{Context, Result};
use parlor_render::{Gpu, Picture, Viewport};
use parlor_scene::Drawn;
use std::path::Path;

fn encode(picture: &Picture) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width, picture.height);
    encoder.set_color(png::ColorType::Rgb);
    encoder
        .write_header()?
        .write_image_data(picture.pixels.as_flattened())?;
    Ok(bytes)
}

pub(crate) fn write_screenshot(file: &Path, picture: &Picture) -> Result<()> {
    write(file, &encode(picture)?)
}

/// Has the frame drawn again in eight bits, which a window's may not be, and says what became of it.
pub(crate) fn save_photo(
    gpu: &Gpu,
    viewport: Viewport,
    draw: impl FnOnce(&wgpu::Texture) -> Drawn,
) -> String {
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let texture = gpu.texture(
        [viewport.width, viewport.height],
        1,
        wgpu::TextureFormat::Rgba8Unorm,
        usage,
    );
    draw(&texture);
    let save = || -> Result<_> {
        let bytes = encode(&Picture::read(gpu, &texture)?)?;
        Ok(write_new(&downloads(), ["parlor", "png"], &bytes)?)
    };
    match save() {
        Ok(file) => format!("The photo is in {}.", file.display()),
        Err(error) => format!("The photo cannot be saved: {error}."),
    }
}

/// Writes the final report, to a file or to a device such as the standard output.
pub(crate) fn write_report(file: &Path, json: &str) -> Result<()> {
    match is_plain(file) {
        true => update_report(file, json),
        false => write(file, format!("{json}\n").as_bytes()),
    }
}

/// Replaces a report in one step, so that a reader never sees half of one. A device is left alone.
pub(crate) fn update_report(file: &Path, json: &str) -> Result<()> {
    if !is_plain(file) {
        return Ok(());
    }
    let draft = file.with_added_extension("part");
    let replaced =
        std::fs::write(&draft, format!("{json}\n")).and_then(|()| std::fs::rename(&draft, file));
    replaced.with_context(|| format!("cannot write {}", file.display()))
}

fn is_plain(file: &Path) -> bool {
    file.symlink_metadata()
        .map_or(true, |metadata| metadata.is_file())
}

fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    std::fs::write(file, bytes).with_context(|| format!("cannot write {}", file.display()))
}
