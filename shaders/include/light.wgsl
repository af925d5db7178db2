// How the sun, the sky and lamps fall on a surface.

struct Lamp {
    position: vec3f,
    range: f32,
    colour: vec3f,
    // The cosine to its axis times this, plus the next, is how much of it shines that way.
    cone_scale: f32,
    // Straight up, with no cone, for a glowing block.
    direction: vec3f,
    cone_offset: f32,
}

@group(0) @binding(2) var<uniform> lamps: array<Lamp, 255>;
// For each square of the ground, up to 16 bytes that number the lamps that reach it, from 1.
@group(0) @binding(3) var<uniform> cells: array<vec4u, 1024>;

@group(1) @binding(3) var shadow_map: texture_depth_2d;
@group(1) @binding(4) var shadow_moments: texture_2d<f32>;
@group(1) @binding(5) var sky_map: texture_2d<f32>;

// Metres within which the air is clear, and over which the haze then covers about two thirds.
const CLEAR_AIR = 30.0;
const HAZE_DEPTH = 330.0;

fn sky_level(uv: vec2f, level: f32) -> vec3f {
    return textureSampleLevel(sky_map, smooth_clamped, vec2f(uv.x, (uv.y + level) / SKY_LEVELS), 0.0).rgb;
}

// The sky's light on a matt surface, with what has bounced on the way, which is greyer.
fn sky_irradiance(normal: vec3f) -> vec3f {
    var light = (frame.zenith + frame.horizon + frame.ground) / 3.0;
    if SKY_LIGHT {
        light = sky_level(sky_uv(normal), SKY_LEVELS - 1.0);
    }
    return mix(light, vec3f(dot(light, LUMINANCE)), 0.45) * 1.55 + frame.horizon * 0.16;
}

fn sky_reflection(direction: vec3f, roughness: f32) -> vec3f {
    let uv = sky_uv(direction);
    let level = roughness * (SKY_LEVELS - 1.001);
    return mix(sky_level(uv, floor(level)), sky_level(uv, floor(level) + 1.0), fract(level));
}

fn sunlit(position: vec3f, normal: vec3f) -> f32 {
    if !SHADOWS {
        return 1.0;
    }
    let rough = (frame.sun_from_world * vec4f(position, 1.0)).xy;
    var index = 0u;
    for (; CASCADES && index + 1u < frame.cascade_count; index++) {
        let finer = frame.cascades[index];
        if all(abs(rough - finer.xy) * finer.z < vec2f(0.97)) {
            break;
        }
    }
    let map = frame.cascades[index];
    let clip = (frame.sun_from_world * vec4f(position + normal * map.w * 2.0, 1.0)).xyz;
    let on_map = (clip.xy - map.xy) * map.z;
    if any(abs(vec3f(on_map, clip.z - 0.5)) > vec3f(0.995, 0.995, 0.5)) {
        return 1.0;
    }
    let uv = (uv_of_clip(on_map) + vec2f(f32(index), 0.0)) / vec2f(f32(frame.cascade_count), 1.0);
    let texel = 1.0 / vec2f(textureDimensions(shadow_map));
    let spread = vec2f(0.9, 0.35) * texel;
    let across = vec2f(-0.35, 0.9) * texel;
    let sharp = 0.25 * (textureSampleCompareLevel(shadow_map, shadow_comparison, uv + spread, clip.z)
        + textureSampleCompareLevel(shadow_map, shadow_comparison, uv - spread, clip.z)
        + textureSampleCompareLevel(shadow_map, shadow_comparison, uv + across, clip.z)
        + textureSampleCompareLevel(shadow_map, shadow_comparison, uv - across, clip.z));
    if !SOFT_SHADOWS {
        return sharp;
    }
    // Half floats cannot tell a caster from a surface that it all but touches, so there it is sharp.
    let moments = textureSampleLevel(shadow_moments, smooth_clamped, uv, 0.0);
    let gap = (clip.z - mean_depth(moments)) * frame.shadow_span;
    return unblocked(moments, clip.z) * mix(sharp, 1.0, smoothstep(0.1, 0.4, gap));
}

fn fifth_power(x: f32) -> f32 {
    return x * x * x * x * x;
}

// Lambert and GGX, times the cosine and times pi: a white surface that faces the light gives 1.
fn reflected(surface: Surface, head_on: vec3f, to_eye: vec3f, to_light: vec3f) -> vec3f {
    let half_way = normalize(to_eye + to_light + 1e-6);
    let lit = saturate(dot(surface.normal, to_light));
    let seen = max(dot(surface.normal, to_eye), 0.01);
    let aligned = saturate(dot(surface.normal, half_way));
    let alpha = max(surface.roughness * surface.roughness, 0.02);
    let spread = alpha / (aligned * aligned * (alpha * alpha - 1.0) + 1.0);
    let visibility = 0.5 / mix(2.0 * lit * seen, lit + seen, alpha);
    let fresnel = mix(head_on, vec3f(1.0), fifth_power(1.0 - saturate(dot(to_eye, half_way))));
    return (surface.colour * (1.0 - surface.metal) + spread * spread * visibility * fresnel) * lit;
}

fn lamplight(surface: Surface, position: vec3f, head_on: vec3f, to_eye: vec3f) -> vec3f {
    var light = vec3f(0.0);
    let square = floor((position.xz - frame.grid.xy) * frame.grid.zw);
    if any(square < vec2f(0.0)) || any(square >= vec2f(f32(frame.grid_side))) {
        return light;
    }
    var list = cells[u32(square.y) * frame.grid_side + u32(square.x)];
    while list.x != 0u {
        let lamp = lamps[(list.x & 255u) - 1u];
        list = (list >> vec4u(8u)) | (vec4u(list.yzw, 0u) << vec4u(24u));
        let way = lamp.position - position;
        let squared = dot(way, way);
        let reach = 1.0 - squared / (lamp.range * lamp.range);
        if reach > 0.0 {
            let to_light = way * inverseSqrt(squared + 1e-6);
            let cone = saturate(lamp.cone_offset - dot(to_light, lamp.direction) * lamp.cone_scale);
            // A lamp is a small ball, not a point, so that what it touches is not burnt out.
            var falloff = cone * cone * reach * reach * 1.25 / (squared + 0.25);
            if BLOCK_LIGHTS && lamp.cone_scale == 0.0 && lamp.direction.y > 0.0 {
                // It has no shadows, so it shines only where light has spread through the blocks.
                falloff *= saturate(dot(surface.lamplight, LUMINANCE) * 5.0) / (1.0 + 1.0 / (squared + 0.1));
            }
            light += lamp.colour * falloff * reflected(surface, head_on, to_eye, to_light);
        }
    }
    return light;
}

// Sunlight that comes through from behind, and mostly goes straight on. Its own block casts no shade.
fn through_leaf(surface: Surface, position: vec3f, to_eye: vec3f) -> vec3f {
    let onwards = saturate(-dot(to_eye, frame.sun_direction));
    let share = 0.25 * saturate(-dot(surface.normal, frame.sun_direction)) + 0.9 * onwards * onwards * onwards;
    let sun = sunlight_among_blocks(position + frame.sun_direction * 1.3, frame.sun_direction, surface.shelter);
    return surface.colour * vec3f(1.15, 1.1, 0.45) * sun * share;
}

// `openness` is the share of the sky that no neighbour hides.
fn shade(surface: Surface, position: vec3f, lens: u32, openness: f32) -> vec3f {
    let way_to_eye = towards_eye(view.lenses[lens].eye, position);
    let to_eye = normalize(way_to_eye);
    let head_on = mix(vec3f(0.04), surface.colour, surface.metal);
    let outdoors = select(1.0, sky_share(surface.shelter) * AMONG_BLOCKS, BLOCKS);
    let matt_sky = sky_irradiance(surface.normal) * outdoors;
    let facing_sun = saturate(dot(surface.normal, frame.sun_direction));
    var sun = vec3f(0.0);
    if BLOCKS && facing_sun > 0.0 {
        sun = sunlight_among_blocks(position, surface.normal, surface.shelter);
    } else if !BLOCKS && facing_sun > 0.0 {
        sun = sun_at(position) * sunlit(position, surface.normal);
    }

    var light: vec3f;
    if surface.baked {
        let in_the_open = matt_sky + frame.sun * facing_sun + 1e-4;
        light = surface.colour * (matt_sky * openness + sun * facing_sun + 1e-4) / in_the_open;
    } else {
        light = surface.colour * (1.0 - surface.metal) * matt_sky * openness
            + sun * mix(0.6, 1.0, openness) * reflected(surface, head_on, to_eye, frame.sun_direction);
    }
    let gloss = 1.0 - surface.roughness;
    let grazing = fifth_power(1.0 - saturate(dot(surface.normal, to_eye))) * gloss * gloss;
    var mirrored = matt_sky;
    if SKY_LIGHT {
        mirrored = sky_reflection(reflect(-to_eye, surface.normal), surface.roughness) * outdoors;
    }
    light += mix(head_on * select(1.0, gloss, surface.baked), vec3f(1.0), grazing) * mirrored * openness;
    if submerged && position.y < frame.air.surface {
        light *= mix(1.0, caustics(position, frame.air.surface - position.y), saturate(frame.sun.g) * saturate(surface.normal.y + 0.4));
    }
    if surface.thin {
        light += through_leaf(surface, position, to_eye);
    }
    if LAMPS {
        light += lamplight(surface, position, head_on, to_eye);
    }
    light = light * saturate(1.0 - surface.glow) + surface.colour * surface.glow;
    if BLOCKS {
        light += surface.colour * (surface.lamplight + least_light(surface.shelter) * (0.8 + 0.2 * surface.normal.y + 0.1 * surface.normal.x));
        if is_deep(position) {
            light += surface.colour * frame.air.deep_glow.rgb * (0.85 + 0.1 * surface.normal.y + 0.15 * surface.normal.x);
        }
    }
    return seen_through(light, position, way_to_eye, surface.shelter);
}

// What is left of a point's light at the eye.
fn seen_through(given: vec3f, position: vec3f, way_to_eye: vec3f, shelter: f32) -> vec3f {
    let metres = length(way_to_eye);
    if is_deep(position) {
        return through_depths(given, metres);
    }
    if BLOCKS {
        return through_air(given, position, way_to_eye, shelter);
    }
    var light = given;
    let to_eye = way_to_eye / metres;
    let misty = metres - CLEAR_AIR;
    if misty > 0.0 {
        let haze = sky_level(sky_uv(vec3f(-to_eye.x, abs(to_eye.y), -to_eye.z)), 0.0);
        light = mix(haze, light, exp(-misty / HAZE_DEPTH));
    }
    return through_murk(through_fog(light, position.y + way_to_eye.y, -to_eye, metres, 1.0), metres, -to_eye.y);
}
