//! The web app's icon as pixels: a party hat between two portals, as in `icon.svg`.

use anyhow::Result;

const NIGHT: u32 = 0x2b_2448;
/// The drawing is 64 units wide. This many fill the icon, so that a round mask cuts nothing off.
const SPAN: f32 = 80.0;

/// A square PNG.
pub(crate) fn png(side: u32) -> Result<Vec<u8>> {
    let unit = SPAN / side as f32;
    let pixel = |index: u32| {
        let [x, y] = [index % side, index / side].map(|at| (at as f32 + 0.5) * unit - SPAN / 2.0);
        colour(x, y, unit)
    };
    let pixels = Vec::from_iter((0..side * side).flat_map(pixel));
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(bytes)
}

/// Paints each shape by its distance from a point, which is measured from the middle with y down.
fn colour(x: f32, y: f32, pixel: f32) -> [u8; 3] {
    let portal = |middle: f32| ((x - middle).hypot((y.abs() - 8.0).max(0.0)) - 13.0).abs() - 2.0;
    let hat = ((x.abs() * 25.0 - (y + 10.0) * 10.0) / 25f32.hypot(10.0)).max(y - 15.0);
    let layers = [
        (portal(-10.0), 0x35_e0ff),
        (portal(10.0), 0xff_b347),
        (hat - 1.0, NIGHT),
        (hat + 1.0, 0xff_4d6d),
    ];
    [16, 8, 0].map(|shift| {
        let channel = |colour: u32| (colour >> shift & 0xff) as f32;
        let paint = |under: f32, (distance, colour): &(f32, u32)| {
            under + (channel(*colour) - under) * (0.5 - distance / pixel).clamp(0.0, 1.0)
        };
        layers.iter().fold(channel(NIGHT), paint).round() as u8
    })
}
