// Light that has bounced once: from what is in view, or by cones through the blocks around the eye.
// It includes: frame surface sky_map moments air light cloud weather coarse

// Colour times opacity, and opacity, a texel for each block. It has smaller copies.
@group(1) @binding(14) var voxels: texture_3d<f32>;

// Metres within which a neighbour counts, and the most of the view's height that they may span.
const RADIUS = 3.0;
const WIDEST = 0.3;
const TAPS = 8.0;
// Metres from the eye beyond which no bounce is looked for.
const REACH = 70.0;
// `SIDE` in `shared/render/src/blocks/voxels.rs`.
const VOXELS = 64.0;
const CONES = 2.0;

fn is_worth_it(seen: Sighted) -> bool {
    return !seen.is_sky && metres_to(seen) < REACH;
}

fn from_the_screen(seen: Sighted, normal: vec3f, texel: vec2f) -> vec3f {
    let at = seen.uv / pixel();
    let clip = view.lenses[seen.lens].clip_from_world;
    let scale = length(vec3f(clip[0].y, clip[1].y, clip[2].y)) * 0.5 / (clip * vec4f(seen.position, 1.0)).w;
    let pixels = min(RADIUS * scale, WIDEST) * view.size.y;
    let chance = tile_chance(texel);
    var light = vec3f(0.0);
    for (var tap = 0.0; tap < TAPS; tap += 1.0) {
        let angle = tap * 2.39996323 + chance * 2.0 * PI;
        let other = sighted(at + vec2f(cos(angle), sin(angle)) * (2.0 + pixels * (tap + fract(chance * 4.0)) / TAPS));
        let way = other.position - seen.position;
        let metres = length(way) + 1e-3;
        let facing = saturate(dot(way, normal) / metres - 0.05) * saturate(-dot(way, unpack_surface(vec4f(0.0), other.shape).normal) / metres * 2.0);
        let counts = f32(!other.is_sky && other.lens == seen.lens) * saturate(2.0 - metres / RADIUS);
        light += min(textureLoad(lit_world, vec2i(other.uv / pixel()), 0).rgb, vec3f(2.0)) * facing * counts;
    }
    return light * 2.2 / TAPS;
}

@fragment
fn gather_bounce(covered: Covered) -> @location(0) vec4f {
    let seen = sighted(floor(covered.clip.xy) * 2.0);
    if !is_worth_it(seen) {
        return vec4f(vec3f(0.0), metres_to(seen));
    }
    return vec4f(from_the_screen(seen, unpack_surface(vec4f(0.0), seen.shape).normal, covered.clip.xy), metres_to(seen));
}

// The sun's and the sky's light that comes back along a cone.
fn cone(start: vec3f, way: vec3f, sun: vec3f, sky: vec3f) -> vec3f {
    // What it meets is taken to face it.
    let sunward = saturate(0.35 - 0.65 * dot(way, frame.sun_direction));
    var light = vec4f(0.0);
    for (var metres = 0.7; metres < 9.0 && light.a < 0.9; metres *= 1.85) {
        let width = max(metres * 0.5, 1.0);
        let at = start + way * metres;
        let found = textureSampleLevel(voxels, smooth_repeating, (at - frame.weather.voxels) / VOXELS, log2(width));
        if found.a > 0.02 {
            let falls = sky + sun * sunward * sun_reaches(at - way * width * 0.8);
            light += vec4f(found.rgb * falls, found.a) * (1.0 - light.a);
        }
    }
    return light.rgb;
}

@fragment
fn trace_cones(covered: Covered) -> @location(0) vec4f {
    let seen = sighted(floor(covered.clip.xy) * 2.0);
    if !is_worth_it(seen) {
        return vec4f(vec3f(0.0), metres_to(seen));
    }
    let surface = unpack_surface(vec4f(0.0), seen.shape);
    let outwards = abs(seen.position - frame.weather.voxels - VOXELS * 0.5);
    let inside = saturate((VOXELS * 0.5 - 8.0 - max(outwards.x, max(outwards.y, outwards.z))) / 4.0) * f32(!is_deep(seen.position));
    var light = vec3f(0.0);
    if inside < 1.0 {
        light = from_the_screen(seen, surface.normal, covered.clip.xy) * (1.0 - inside);
    }
    if inside > 0.0 {
        let right = normalize(cross(surface.normal, vec3f(0.36, 0.48, 0.8)));
        let sun = frame.sun * between_clouds(seen.position) * (1.0 - smoothstep(0.85, 1.0, surface.shelter));
        let sky = sky_irradiance(vec3f(1.0, 0.0, 0.0)) * sky_share(surface.shelter) * AMONG_BLOCKS * 0.5;
        for (var index = tile_chance(covered.clip.xy); index < CONES; index += 1.0) {
            let angle = index / CONES * 2.0 * PI;
            let way = surface.normal * 0.62 + (right * cos(angle) + cross(surface.normal, right) * sin(angle)) * 0.785;
            light += cone(seen.position + surface.normal * 0.45, way, sun, sky) * inside * 1.3 / CONES;
        }
    }
    return vec4f(light, metres_to(seen));
}

@fragment
fn add_bounce(covered: Covered) -> @location(0) vec4f {
    let light = textureLoad(lit_world, vec2i(covered.clip.xy), 0);
    let seen = sighted(covered.clip.xy);
    if !is_worth_it(seen) {
        return light;
    }
    let surface = unpack_surface(textureLoad(gbuffer_colour, vec2i(covered.clip.xy), 0), seen.shape);
    let metres = metres_to(seen);
    let kept = saturate((REACH - metres) / 20.0) * exp(-metres * fog_at(seen.position.y)) * (1.0 - view.lenses[seen.lens].tint.a);
    // A baked colour has most of its bounce already.
    let share = select(1.0, 0.3, surface.baked) * saturate(1.0 - surface.glow);
    return light + vec4f(enlarged(covered.clip.xy, seen) * surface.colour * share * kept, 0.0);
}
