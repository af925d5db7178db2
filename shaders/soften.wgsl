// Turns the shadow maps into blurred moments, at half their size.
// It includes: frame moments

@group(1) @binding(0) var source: texture_2d<f32>;

// Keeps a sample within the map that `from_uv` is in, since they lie side by side.
fn in_same_map(uv: vec2f, from_uv: vec2f, texel: vec2f) -> vec2f {
    let count = f32(frame.cascade_count);
    let left = floor(from_uv.x * count) / count;
    return vec2f(clamp(uv.x, left + 0.5 * texel.x, left + 1.0 / count - 0.5 * texel.x), uv.y);
}

@fragment
fn soften_across(covered: Covered) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    var sum = vec4f(0.0);
    for (var step = -3.5; step < 4.0; step += 1.0) {
        let zigzag = fract(step * 0.5 + 0.25) * 2.0 - 0.5;
        let uv = in_same_map(covered.uv + vec2f(step, zigzag) * texel, covered.uv, texel);
        let warped = warp(textureSampleLevel(source, nearest, uv, 0.0).r);
        sum += vec4f(warped, warped * warped) * (5.0 - abs(step));
    }
    return sum / 24.0;
}

@fragment
fn soften_around(covered: Covered) -> @location(0) vec4f {
    let step = vec2f(1.2, 1.5) / vec2f(textureDimensions(source));
    var sum = vec4f(0.0);
    for (var tap = 0u; tap < 9u; tap++) {
        let way = vec2f(f32(tap % 3u), f32(tap / 3u)) - 1.0;
        sum += textureSampleLevel(source, smooth_clamped, in_same_map(covered.uv + way * step, covered.uv, step), 0.0);
    }
    return sum / 9.0;
}
