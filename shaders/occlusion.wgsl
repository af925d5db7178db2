// How much of the sky each surface sees past its neighbours (GTAO), at half the view's size.
// It includes: frame surface

@group(1) @binding(0) var gbuffer_depth: texture_2d<f32>;
@group(1) @binding(1) var gbuffer_shape: texture_2d<f32>;
@group(1) @binding(2) var noisy: texture_2d<f32>;

// Metres within which a neighbour counts, and the most of the view's height that they may span.
const RADIUS = 0.9;
const WIDEST = 0.1;
const SLICES = 2.0;
const STEPS = 4.0;

// Depth is measured along one line of sight whatever windows that passes, so a pixel's own lens
// serves for its neighbours too.
fn point_at(lens: u32, uv: vec2f) -> vec3f {
    let centred = (floor(within(max(uv, vec2f(0.0)), pixel()) / pixel()) + 0.5) * pixel();
    return unproject(lens, centred, textureSampleLevel(gbuffer_depth, nearest, centred, 0.0).r);
}

// The G-buffer's pixel that stands for a texel of half the size.
fn source_of(texel: vec2f) -> vec2f {
    return min(floor(texel) * 2.0, view.size - 1.0) + 0.5;
}

// The light that falls through the arc from the eye's direction to a horizon, weighed by the cosine.
fn arc(horizon: f32, normal: f32) -> f32 {
    return 0.25 * (cos(normal) + 2.0 * horizon * sin(normal) - cos(2.0 * horizon - normal));
}

@fragment
fn find_horizons(covered: Covered) -> @location(0) vec4f {
    let uv = source_of(covered.clip.xy) * pixel();
    let depth = textureSampleLevel(gbuffer_depth, nearest, uv, 0.0).r;
    if depth == FAR {
        return vec4f(1.0);
    }
    let shape = textureLoad(gbuffer_shape, vec2i(source_of(covered.clip.xy)), 0);
    let lens = window_of(shape);
    let normal = unpack_surface(vec4f(0.0), shape).normal;
    let position = unproject(lens, uv, depth);
    let to_eye = normalize(towards_eye(view.lenses[lens].eye, position));
    let right = unproject(lens, uv + vec2f(pixel().x * 16.0, 0.0), depth) - position;
    let down = unproject(lens, uv + vec2f(0.0, pixel().y * 16.0), depth) - position;
    let pixels = min(RADIUS * 16.0 / length(down), WIDEST * view.size.y);
    let radius = pixels * length(down) / 16.0;
    // Sixteen turns and strides in each block of four by four, which the blur then averages.
    let tile = vec2u(covered.clip.xy) & vec2u(3u);
    let spin = fract((f32(((tile.x + tile.y) & 3u) * 4u + tile.x) + 0.5) / 16.0 + view.phase);
    let stride = fract((f32((tile.y + 4u - tile.x) & 3u) + 0.5) / 4.0 + view.phase);

    var seen = 0.0;
    var whole = 0.0;
    for (var slice = 0.0; slice < SLICES; slice += 1.0) {
        let angle = (slice + spin) * PI / SLICES;
        let way = vec2f(cos(angle), sin(angle));
        let across = normalize(cross(right * way.x + down * way.y, to_eye));
        let flat_normal = normal - across * dot(normal, across);
        let lean = atan2(dot(flat_normal, cross(to_eye, across)), max(dot(flat_normal, to_eye), 1e-4));
        for (var side = -1.0; side < 2.0; side += 2.0) {
            let level = lean + side * PI / 2.0;
            var highest = cos(level);
            for (var step = 0.0; step < STEPS; step += 1.0) {
                let share = (step + stride) / STEPS;
                let offset = point_at(lens, uv + way * side * (2.0 + share * share * pixels) * pixel()) - position;
                let span = max(length(offset), 1e-4);
                let counts = saturate(2.5 - 2.0 * span / radius);
                highest = max(highest, mix(cos(level), dot(offset, to_eye) / span - 0.03, counts));
            }
            seen += length(flat_normal) * arc(side * acos(clamp(highest, -1.0, 1.0)), lean);
            whole += length(flat_normal) * arc(level, lean);
        }
    }
    return vec4f(pow(clamp(seen / max(whole, 1e-4), 1e-3, 1.0), 1.5));
}

// Averages a block, leaving out what does not lie on the same surface.
@fragment
fn blur_occlusion(covered: Covered) -> @location(0) vec4f {
    let shape = textureLoad(gbuffer_shape, vec2i(source_of(covered.clip.xy)), 0);
    let lens = window_of(shape);
    let normal = unpack_surface(vec4f(0.0), shape).normal;
    let position = point_at(lens, source_of(covered.clip.xy) * pixel());
    let tolerance = 0.01 + 0.01 * length(towards_eye(view.lenses[lens].eye, position));
    var sum = vec2f(0.0);
    for (var tap = 0u; tap < 16u; tap++) {
        let offset = vec2f(f32(tap & 3u), f32(tap >> 2u)) - 2.0;
        let texel = clamp(covered.clip.xy + offset, vec2f(0.0), view.size * 0.5 - 0.5);
        let height = dot(point_at(lens, source_of(texel) * pixel()) - position, normal);
        let weight = saturate(1.0 - abs(height) / tolerance) + 1e-4;
        sum += vec2f(textureLoad(noisy, vec2i(texel), 0).r, 1.0) * weight;
    }
    return vec4f(sum.x / sum.y);
}
