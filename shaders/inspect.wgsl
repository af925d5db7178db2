// Shows one of the graph's textures in place of the picture. The numbers follow `Buffer`.
// It includes: frame surface srgb

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var gbuffer_colour: texture_2d<f32>;

fn hue(turns: f32) -> vec3f {
    return 0.5 + 0.5 * cos((turns + vec3f(0.0, 0.33, 0.67)) * 2.0 * PI);
}

@fragment
fn inspect(covered: Covered) -> @location(0) vec4f {
    // The shadow maps and the sky fill their textures, whatever the view does.
    let is_whole = frame.buffer == 5u || frame.buffer == 6u;
    let texel = textureSampleLevel(source, nearest, covered.uv / select(vec2f(1.0), view.extent, is_whole), 0.0);
    let surface = unpack_surface(textureLoad(gbuffer_colour, vec2i(covered.clip.xy), 0), texel);
    var shown = texel.rgb;
    switch frame.buffer {
        case 1u: { shown = decode_srgb(surface.normal * 0.5 + 0.5); }
        case 2u: { shown = vec3f(surface.glow / 2.0, surface.roughness * surface.roughness, surface.metal); }
        case 3u: { shown = hue(f32(window_of(texel)) * 0.38) * select(1.0, 0.05, window_of(texel) == 0u); }
        case 4u: {
            let metres = distance(unproject(0u, covered.uv, texel.r), unproject(0u, covered.uv, 1.0 - FAR));
            shown = vec3f(16.0 / (16.0 + metres * metres));
        }
        case 5u, 7u: { shown = decode_srgb(texel.rrr); }
        case 8u: { shown = hue(log2(dot(texel.rgb, LUMINANCE) + 1e-3) / 12.0); }
        default: {}
    }
    return vec4f(shown, 1.0);
}
