// For effects that are found at half a view's size: which pixel a texel stands for, and the way back.

@group(1) @binding(0) var gbuffer_colour: texture_2d<f32>;
@group(1) @binding(1) var gbuffer_shape: texture_2d<f32>;
@group(1) @binding(2) var gbuffer_depth: texture_2d<f32>;
@group(1) @binding(12) var lit_world: texture_2d<f32>;
@group(1) @binding(13) var coarse: texture_2d<f32>;

struct Sighted {
    uv: vec2f,
    lens: u32,
    shape: vec4f,
    position: vec3f,
    is_sky: bool,
}

fn sighted(at: vec2f) -> Sighted {
    let held = clamp(floor(at), vec2f(0.0), view.size - 1.0);
    let uv = (held + 0.5) * pixel();
    let shape = textureLoad(gbuffer_shape, vec2i(held), 0);
    let depth = textureSampleLevel(gbuffer_depth, nearest, uv, 0.0).r;
    let lens = window_of(shape);
    return Sighted(uv, lens, shape, unproject(lens, uv, depth), depth == FAR);
}

// From 0 to 1, with sixteen evenly spread values in each block of four by four texels.
fn tile_chance(texel: vec2f) -> f32 {
    let tile = vec2u(texel) & vec2u(3u);
    return fract((f32(((tile.x + tile.y) & 3u) * 4u + tile.x) + 0.5) / 16.0 + view.phase);
}

// A coarse texel keeps this in its alpha, so that an edge is not blurred across.
fn metres_to(seen: Sighted) -> f32 {
    return length(towards_eye(view.lenses[seen.lens].eye, seen.position));
}

// The mean of a block of four by four texels, in four smoothed taps, of those that saw about as far
// as this pixel.
fn enlarged(at: vec2f, seen: Sighted) -> vec3f {
    let own = metres_to(seen);
    let texel = 1.0 / vec2f(textureDimensions(coarse));
    var sum = vec4f(0.0);
    for (var tap = 0u; tap < 4u; tap++) {
        let corner = round(at * 0.5) + vec2f(f32(tap & 1u), f32(tap >> 1u)) * 2.0 - 1.0;
        let found = textureSampleLevel(coarse, smooth_clamped, within(corner * texel, texel), 0.0);
        let gap = (found.a - own) / (0.08 * own);
        sum += vec4f(found.rgb, 1.0) / (1.0 + min(gap * gap * gap * gap, 1e8));
    }
    return sum.rgb / sum.a;
}

// Whether the sun reaches a point in the air, by one look at the widest shadow map.
fn sun_reaches(position: vec3f) -> f32 {
    if !SHADOWS {
        return 1.0;
    }
    let clip = (frame.sun_from_world * vec4f(position, 1.0)).xyz;
    let maps = f32(frame.cascade_count);
    let uv = (saturate(uv_of_clip(clip.xy)) + vec2f(maps - 1.0, 0.0)) / vec2f(maps, 1.0);
    let is_beyond = any(abs(vec3f(clip.xy, clip.z - 0.5)) > vec3f(0.99, 0.99, 0.5));
    return max(textureSampleCompareLevel(shadow_map, shadow_comparison, uv, clip.z), f32(is_beyond));
}
