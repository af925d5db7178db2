// Spreads what is very bright: halved again and again, and then summed on the way back up.
// It includes: frame

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var same_size: texture_2d<f32>;

// Light below this does not bloom, and above the next it blooms no more, so that sparks do not flash.
const THRESHOLD = 0.85;
const BRIGHTEST = 8.0;

fn tap(uv: vec2f, x: f32, y: f32) -> vec3f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    return textureSampleLevel(source, smooth_clamped, within(uv + vec2f(x, y) * texel, texel), 0.0).rgb;
}

fn excess(light: vec3f) -> vec3f {
    let peak = max(light.r, max(light.g, light.b));
    let over = clamp(peak - THRESHOLD, 0.0, BRIGHTEST);
    return light * over * over / ((over + 0.5) * max(peak, 1e-4));
}

@fragment
fn gather_excess(covered: Covered) -> @location(0) vec4f {
    let uv = covered.uv;
    return vec4f(excess(tap(uv, -1.0, -1.0)) + excess(tap(uv, 1.0, -1.0)) + excess(tap(uv, -1.0, 1.0)) + excess(tap(uv, 1.0, 1.0)), 4.0) / 4.0;
}

fn corners(uv: vec2f, reach: f32) -> vec3f {
    return tap(uv, -reach, -reach) + tap(uv, reach, -reach) + tap(uv, -reach, reach) + tap(uv, reach, reach);
}

@fragment
fn halve(covered: Covered) -> @location(0) vec4f {
    return vec4f(corners(covered.uv, 1.0) * 0.1875 + tap(covered.uv, 0.0, 0.0) * 0.25, 1.0);
}

@fragment
fn double_and_add(covered: Covered) -> @location(0) vec4f {
    let own = textureSampleLevel(same_size, smooth_clamped, covered.uv, 0.0).rgb;
    return vec4f(mix(own, corners(covered.uv, 0.6) * 0.25, 0.62), 1.0);
}
