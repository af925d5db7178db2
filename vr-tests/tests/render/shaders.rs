//! Every shader, with every tier's switches, is valid for every back end. No device is needed.

use crate::studio::{EYE, Studio, camera};
use naga::back::{glsl, hlsl, msl, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use parlor_render::Shaders;
use parlor_scene::Tier;
use std::path::Path;

fn folder() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../shaders"))
}

#[test]
fn every_shader_is_valid_for_webgl2_webgpu_vulkan_metal_and_direct3d() {
    let shaders = Shaders::default();
    let files = std::fs::read_dir(folder())
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().is_file());
    assert_eq!(
        shaders.sources(Tier::Ultra.effects()).count(),
        files.count()
    );
    for (name, source) in Tier::ALL
        .iter()
        .flat_map(|tier| shaders.sources(tier.effects()))
    {
        let module = naga::front::wgsl::parse_str(&source)
            .unwrap_or_else(|fault| panic!("{name}: {}", fault.emit_to_string(&source)));
        let is_paired = name.starts_with("paired");
        let mut capabilities = Capabilities::empty();
        capabilities.set(Capabilities::MULTIVIEW, is_paired);
        let info = Validator::new(ValidationFlags::all(), capabilities)
            .validate(&module)
            .unwrap_or_else(|fault| panic!("{name}: {}", fault.emit_to_string(&source)));
        spv::write_vec(&module, &info, &Default::default(), None).expect(name);
        // Only Vulkan is given these.
        if is_paired {
            continue;
        }
        let metal = msl::Options {
            lang_version: (2, 1),
            ..Default::default()
        };
        let (_, translated) =
            msl::write_string(&module, &info, &metal, &Default::default()).expect(name);
        assert!(
            translated.entry_point_names.iter().all(Result::is_ok),
            "{name}"
        );
        let translated = hlsl::Writer::new(String::new(), &Default::default(), &Default::default())
            .write(&module, &info, None)
            .expect(name);
        assert!(
            translated.entry_point_names.iter().all(Result::is_ok),
            "{name}"
        );
        let webgl = glsl::Options {
            version: glsl::Version::Embedded {
                version: 300,
                is_webgl: true,
            },
            ..Default::default()
        };
        // WebGL2 is never given compute.
        for entry in
            (module.entry_points.iter()).filter(|it| it.stage != naga::ShaderStage::Compute)
        {
            let stage = glsl::PipelineOptions {
                shader_stage: entry.stage,
                entry_point: entry.name.clone(),
                multiview: None,
            };
            glsl::Writer::new(
                String::new(),
                &module,
                &info,
                &webgl,
                &stage,
                Default::default(),
            )
            .and_then(|mut writer| writer.write())
            .unwrap_or_else(|fault| panic!("{name}, {}: {fault}", entry.name));
        }
    }
}

#[test]
fn a_saved_shader_draws_the_next_frame_and_a_faulty_one_is_named_and_left_out() {
    let mut studio = Studio::new();
    let eye = [camera(EYE, 0.0)];
    let before = studio.shoot(&eye);
    let edited = |new: &'static str| {
        let read = |name: &str| std::fs::read_to_string(folder().join(name));
        Shaders::read(|name| Ok::<_, std::io::Error>(read(name)?.replace("shown.rgb * (1.0", new)))
            .unwrap()
    };
    let fault = studio
        .renderer
        .reload(edited("shewn.rgb * (1.0"))
        .unwrap_err();
    assert!(
        fault.contains("shewn") && fault.contains("present"),
        "{fault}"
    );
    assert!(studio.shoot(&eye) == before);
    studio.renderer.reload(edited("shown.bgr * (1.0")).unwrap();
    let [red, green, blue] = before.pixels[0];
    assert!(blue > red && studio.shoot(&eye).pixels[0] == [blue, green, red]);
}
