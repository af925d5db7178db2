// Copies a headset's picture to a window.
// It includes: srgb

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var smooth_clamped: sampler;

struct Covered {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Covered {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Covered(vec4f((uv - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0), uv);
}

@fragment
fn copy(covered: Covered) -> @location(0) vec4f {
    return vec4f(textureSample(source, smooth_clamped, covered.uv).rgb, 1.0);
}

@fragment
fn copy_and_encode(covered: Covered) -> @location(0) vec4f {
    return vec4f(encode_srgb(textureSample(source, smooth_clamped, covered.uv).rgb), 1.0);
}
