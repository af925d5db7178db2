//! The shaders' text: a file for each pass, the pieces that they share, and the effects' switches.

use crate::passes::{SMALL_LIGHT_FORMAT, Variant};
use parlor_scene::{Clouds, Effects, Shadows, Smoothing};
use std::borrow::Cow;
use std::task::{Context, Poll, Waker};

/// A pass names the files of `shaders/include` that it needs, in order, on a line that starts so.
const INCLUDES: &str = "// It includes:";

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        [$(($name, {
            const TEXT: &str =
                include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../shaders/", $name, ".wgsl"));
            #[cfg(target_family = "wasm")]
            let text = match str::from_utf8(&const { bare::<{ TEXT.len() }>(TEXT) }) {
                Ok(text) => text,
                Err(_) => panic!("a character was cut"),
            };
            #[cfg(not(target_family = "wasm"))]
            let text = TEXT;
            text
        })),*]
    };
}

/// What a page fetches: the same lines without comments or indents, and then spaces to fill.
#[cfg(any(test, target_family = "wasm"))]
const fn bare<const LENGTH: usize>(text: &str) -> [u8; LENGTH] {
    let (mut bare, mut length) = ([b' '; LENGTH], 0);
    let (mut rest, mut in_indent, mut in_comment) = (text.as_bytes(), true, false);
    while let [byte, after @ ..] = rest {
        if let [b'/', b'/', ..] = rest {
            let mut same = 0;
            while same < INCLUDES.len()
                && same < rest.len()
                && rest[same] == INCLUDES.as_bytes()[same]
            {
                same += 1;
            }
            in_comment |= same < INCLUDES.len();
        }
        in_indent &= *byte == b' ';
        in_comment &= *byte != b'\n';
        if !in_indent && !in_comment {
            bare[length] = *byte;
            length += 1;
        }
        in_indent |= *byte == b'\n';
        rest = after;
    }
    bare
}

const FILES: [(&str, &str); 40] = files![
    "blocks",
    "bloom",
    "bounce",
    "camera",
    "clouds",
    "exposure",
    "falling",
    "geometry",
    "grass",
    "inspect",
    "lighting",
    "mirror",
    "noise",
    "occlusion",
    "paired_blocks",
    "paired_geometry",
    "present",
    "shadow",
    "shafts",
    "sheer_blocks",
    "sieve",
    "sky",
    "smaa",
    "soften",
    "taa",
    "include/air",
    "include/block",
    "include/cloud",
    "include/coarse",
    "include/frame",
    "include/heavens",
    "include/light",
    "include/moments",
    "include/page",
    "include/sky_map",
    "include/squeeze",
    "include/srgb",
    "include/surface",
    "include/water",
    "include/weather",
];

/// The text of every shader. By default it is what the program was built with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shaders(Vec<(&'static str, Cow<'static, str>)>);

impl Default for Shaders {
    fn default() -> Self {
        Self(FILES.map(|(name, text)| (name, text.into())).into())
    }
}

impl Shaders {
    /// Asks `read` for each file, by its path within `shaders/`.
    pub fn read<E>(read: impl Fn(&str) -> Result<String, E>) -> Result<Self, E> {
        let file = |(name, _)| Ok((name, read(&format!("{name}.wgsl"))?.into()));
        FILES
            .into_iter()
            .map(file)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// Each pass's name and whole text, with these effects.
    pub fn sources(&self, effects: Effects) -> impl Iterator<Item = (&'static str, String)> {
        let passes = self.0.iter().filter(|(name, _)| !name.contains('/'));
        passes.map(move |(name, _)| (*name, self.source(name, Variant::plain(effects))))
    }

    fn file(&self, name: &str) -> &str {
        let found = self.0.iter().find(|(held, _)| *held == name);
        found.map_or("", |(_, text)| text.trim_start_matches('\u{feff}'))
    }

    fn source(&self, name: &str, variant: Variant) -> String {
        let pass = self.file(name);
        let includes = pass.lines().find_map(|line| line.strip_prefix(INCLUDES));
        let mut source = switches(variant);
        for piece in includes.unwrap_or_default().split_whitespace() {
            source += self.file(&format!("include/{piece}"));
        }
        source + pass
    }

    /// Names the first fault that the device's compiler finds.
    pub(crate) fn check(&self, device: &wgpu::Device, variant: Variant) -> Result<(), String> {
        let has_multiview = device.features().contains(wgpu::Features::MULTIVIEW);
        let is_usable =
            |name: &str| !name.contains('/') && (has_multiview || !name.starts_with("paired"));
        for (name, _) in self.0.iter().filter(|(name, _)| is_usable(name)) {
            let info = at_once(self.module(device, name, variant).get_compilation_info());
            let mut messages = info.into_iter().flat_map(|info| info.messages);
            if let Some(fault) =
                messages.find(|said| said.message_type == wgpu::CompilationMessageType::Error)
            {
                return Err(format!(
                    "{name}.wgsl, or what it includes: {}",
                    fault.message
                ));
            }
        }
        Ok(())
    }

    pub(crate) fn module(
        &self,
        device: &wgpu::Device,
        name: &str,
        variant: Variant,
    ) -> wgpu::ShaderModule {
        device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(name),
            source: wgpu::ShaderSource::Wgsl(self.source(name, variant).into()),
        })
    }
}

/// What a future gives, if it need not be waited for.
pub(crate) fn at_once<T>(future: impl Future<Output = T>) -> Option<T> {
    match std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => Some(value),
        Poll::Pending => None,
    }
}

/// Constants, so that a driver drops the code of an effect that is off.
fn switches(variant: Variant) -> String {
    let effects = variant.effects;
    let mut text = "diagnostic(off, derivative_uniformity);\n".to_owned();
    for (name, on) in [
        ("SMOOTH_EDGES", effects.smoothing == Smoothing::Edges),
        ("SHADOWS", effects.shadows != Shadows::Off),
        (
            "CASCADES",
            matches!(effects.shadows, Shadows::Cascaded | Shadows::Soft),
        ),
        ("SOFT_SHADOWS", effects.shadows == Shadows::Soft),
        ("SKY_LIGHT", effects.sky_light),
        ("LAMPS", effects.lamps),
        ("OCCLUSION", effects.occlusion),
        ("BLOOM", effects.bloom),
        ("EXPOSURE", effects.exposure),
        ("FILMIC", effects.filmic),
        ("REVERSED_DEPTH", effects.reversed_depth),
        ("BLOCKS", variant.blocks),
        ("OUTDOORS", variant.outdoors),
        ("CLOUDS", effects.clouds != Clouds::Off),
        ("NIGHT_SKY", effects.night_sky),
        ("WETNESS", effects.wetness),
        ("FOG", effects.fog),
        ("SHAFTS", effects.shafts),
        ("WAVES", effects.waves),
        ("REFRACTION", effects.refraction),
        ("REFLECTIONS", effects.reflections),
        ("CAUSTICS", effects.caustics),
        ("LEAF_LIGHT", effects.leaf_light),
        ("FAR_SHADOWS", effects.far_shadows),
        ("TINTED_SHADOWS", effects.tinted_shadows),
        ("BLOCK_LIGHTS", effects.block_lights),
    ] {
        text += &format!("const {name} = {on};\n");
    }
    let step = match variant.light_format {
        SMALL_LIGHT_FORMAT => "vec3f(1.0 / 64.0, 1.0 / 64.0, 1.0 / 32.0)",
        _ => "vec3f(0.0)",
    };
    let cloud_steps = [0, 0, 20, 40][effects.clouds as usize];
    text + &format!(
        "const FAR: f32 = {:?};\nconst LIGHT_STEP = {step};\nconst CLOUD_STEPS: f32 = {cloud_steps};\n",
        variant.far()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_shader_keeps_its_code_its_lines_and_its_includes() {
        let text = "// ½\n// It includes: air\n    let a = b / c; // It is.\n//";
        let bare = bare::<64>(text);
        let bare = str::from_utf8(&bare).unwrap().trim_end_matches(' ');
        assert_eq!(bare, "\n// It includes: air\nlet a = b / c; \n");
    }
}
