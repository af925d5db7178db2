// One exposure for all views, which follows how bright their middles are.
// It includes: frame

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var last_exposure: texture_2d<f32>;

// The brightnesses that need no change, how much of a difference is made up, and the most in stops.
// Night must stay darker than day.
const USUAL = vec2f(0.12, 0.36);
const MAKE_UP = 0.45;
const MOST_STOPS = 0.9;

// Each view fills a small tile with stops of brightness times their weight, and the weight. The rim
// has none, since only one eye sees it.
@fragment
fn meter(covered: Covered) -> @location(0) vec4f {
    var stops = 0.0;
    for (var tap = 0u; tap < 4u; tap++) {
        let uv = covered.uv + (vec2f(f32(tap & 1u), f32(tap >> 1u)) - 0.5) / 24.0;
        let light = textureSampleLevel(source, smooth_clamped, uv * view.extent, 0.0).rgb;
        stops += 0.25 * log2(clamp(dot(light, LUMINANCE), 0.01, 4.0));
    }
    let weight = saturate(1.0 - length(covered.uv - 0.5) / 0.36);
    return vec4f(stops * weight, weight, 0.0, 1.0);
}

// In stops, as a coarse and a fine part, since a half float would round small steps away.
@fragment
fn adapt() -> @location(0) vec4f {
    let size = textureDimensions(source);
    var sum = vec2f(0.0);
    for (var index = 0u; index < size.x * size.y; index++) {
        sum += textureLoad(source, vec2u(index % size.x, index / size.x), 0).rg;
    }
    let measured = sum.x / sum.y;
    let wanted = clamp((clamp(measured, log2(USUAL.x), log2(USUAL.y)) - measured) * MAKE_UP, -MOST_STOPS, MOST_STOPS);
    let last = textureLoad(last_exposure, vec2u(0u), 0);
    let stops = mix(last.r + last.g, wanted, frame.adaptation);
    let coarse = round(stops * 256.0) / 256.0;
    return vec4f(coarse, stops - coarse, 0.0, 1.0);
}
