// Gathers frames that are each shifted by a part of a pixel (TAA). The G-buffer has no room for
// motion, so the past is found by the head's movement alone, and is then held to what the pixel's
// neighbours show now, which keeps moving things from smearing.
// It includes: frame squeeze

@group(1) @binding(0) var lit: texture_2d<f32>;
@group(1) @binding(1) var gbuffer_depth: texture_2d<f32>;
@group(1) @binding(2) var history: texture_2d<f32>;

// Standard deviations of the neighbours within which the past is believed.
const TRUST = 1.25;

fn past_tap(at: vec2f) -> vec4f {
    return squeeze(textureSampleLevel(history, smooth_clamped, min(at * pixel(), view.past_extent - 0.5 * pixel()), 0.0));
}

// Catmull-Rom from five smoothed taps, since plain smoothing would blur more with every frame.
fn past_at(uv: vec2f) -> vec4f {
    let at = uv / pixel();
    let base = floor(at - 0.5) + 0.5;
    let t = at - base;
    let before = -0.5 * t * (1.0 - t) * (1.0 - t);
    let after = -0.5 * t * t * (1.0 - t);
    let middle = 1.0 - before - after;
    let between = base + t * (0.5 + t * (2.0 - 1.5 * t)) / middle;
    let shares = vec4f(before.x, after.x, before.y, after.y) * middle.yyxx;
    let sum = past_tap(between) * middle.x * middle.y
        + past_tap(vec2f(base.x - 1.0, between.y)) * shares.x + past_tap(vec2f(base.x + 2.0, between.y)) * shares.y
        + past_tap(vec2f(between.x, base.y - 1.0)) * shares.z + past_tap(vec2f(between.x, base.y + 2.0)) * shares.w;
    return sum / (middle.x * middle.y + dot(shares, vec4f(1.0)));
}

@fragment
fn gather(covered: Covered) -> @location(0) vec4f {
    var sum = vec4f(0.0);
    var squares = vec4f(0.0);
    var fresh = vec4f(0.0);
    var fresh_weight = 0.0;
    var depth = FAR;
    for (var tap = 0u; tap < 9u; tap++) {
        let offset = vec2f(f32(tap % 3u), f32(tap / 3u)) - 1.0;
        let uv = within(covered.uv + offset * pixel(), pixel());
        let light = squeeze(textureSampleLevel(lit, nearest, uv, 0.0));
        sum += light;
        squares += light * light;
        let miss = offset - view.jitter;
        let weight = exp(-4.0 * dot(miss, miss));
        fresh += light * weight;
        fresh_weight += weight;
        // An edge moves with the nearer of its two sides.
        let other = textureSampleLevel(gbuffer_depth, nearest, uv, 0.0).r;
        depth = select(depth, other, is_further(depth, other));
    }
    let mean = sum / 9.0;
    let spread = sqrt(max(squares / 9.0 - mean * mean, vec4f(0.0))) * TRUST;
    let past_clip = view.past_from_clip * vec4f(clip_of_uv(covered.uv), depth, 1.0);
    let past_uv = uv_of_clip(past_clip.xy / max(past_clip.w, 1e-9));
    let now = fresh / fresh_weight;
    if view.memory == 0.0 || any(past_uv != saturate(past_uv)) {
        return unsqueeze(now);
    }
    let past = clamp(past_at(past_uv * view.past_extent), min(mean - spread, now), max(mean + spread, now));
    return unsqueeze(max(mix(now, past, view.memory), vec4f(0.0)));
}
