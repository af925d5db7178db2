// What the world is seen through: haze, fog, a liquid or the depths.

// What is left of the light where no sky and no lamp reaches, so that a cave can still be made out.
const CAVE_LIGHT = vec3f(0.028, 0.029, 0.036);
// What the stars add in the open.
const STARLIGHT = vec3f(0.01, 0.018, 0.04);
// The share of the sky's light that is left among blocks, which hide much of it from one another.
const AMONG_BLOCKS = 0.6;
// What a metre of the thickest fog hides, and the metres to which shafts of light are followed.
const THICKEST_FOG = 0.034;
const SHAFT_REACH = 80.0;

// Whether this pixel's line of sight starts within a liquid, and how far below its surface.
var<private> submerged: bool;
var<private> draught: f32;

// Each pixel asks at the near plane, so the surface can lie between the eyes, or across one.
fn dive(uv: vec2f) {
    if (BLOCKS || OUTDOORS) && frame.air.murkiness > 0.0 {
        draught = frame.air.surface - unproject(0u, uv, 1.0 - FAR).y;
        submerged = draught > 0.0;
    }
}

// How much of the sky's light comes in under this much shelter.
fn sky_share(shelter: f32) -> f32 {
    let open = 1.0 - shelter;
    return open * open;
}

// The same for the sun. The shadow maps do the rest, as far as they reach.
fn sun_share(shelter: f32) -> f32 {
    return 1.0 - smoothstep(0.1, 0.8, shelter);
}

// The light that is there even by night.
fn least_light(shelter: f32) -> vec3f {
    return CAVE_LIGHT + STARLIGHT * frame.air.stars * sky_share(shelter);
}

// The sun's light on a surface. Shadows thin out towards the rim of the widest map, since the land goes on.
fn sunlight_among_blocks(position: vec3f, normal: vec3f, shelter: f32) -> vec3f {
    let outwards = abs((frame.sun_from_world * vec4f(position, 1.0)).xyz * vec3f(1.0, 1.0, 2.0) - vec3f(0.0, 0.0, 1.0));
    let rim = smoothstep(0.75, 0.98, max(outwards.x, max(outwards.y, outwards.z)));
    var lit = mix(sunlit(position, normal), 1.0, rim);
    if FAR_SHADOWS {
        // Where the finer maps reach, it adds only what stands far off, such as a mountain.
        lit *= sunlit_from_afar(position + normal * 1.5 + frame.sun_direction * mix(40.0, 1.5, saturate(rim * 3.0)));
    }
    return sun_at(position) * sun_share(shelter) * lit;
}

// `rise` is that of each metre of the line of sight, which may leave the liquid.
fn through_murk(light: vec3f, metres: f32, rise: f32) -> vec3f {
    if !submerged {
        return light;
    }
    let within_it = min(metres, draught / max(rise, 1e-6));
    return mix(frame.air.murk, light, exp(-within_it * frame.air.murkiness * vec3f(2.4, 1.1, 1.0)));
}

// Metres of height over which fog thins by a factor of e.
fn fog_height() -> f32 {
    return mix(9.0, 48.0, frame.weather.fog);
}

// What a metre of fog hides at this height.
fn fog_at(height: f32) -> f32 {
    return THICKEST_FOG * frame.weather.fog * exp(-max(height - frame.weather.floor, 0.0) / fog_height());
}

fn fog_colour() -> vec3f {
    return sky_irradiance(vec3f(0.0, 1.0, 0.0)) * mix(0.4, 0.62, frame.weather.overcast) + frame.sun * 0.04 * (1.0 - frame.weather.overcast);
}

// How much sunlight the air turns towards an eye that looks this way.
fn glare(direction: vec3f) -> f32 {
    return 0.08 + 0.16 / pow(1.36 - 1.2 * dot(direction, frame.sun_direction), 1.5);
}

// Fog that thins with height, and the veil of what is falling. `open` is 0 in a cave.
fn through_fog(light: vec3f, eye_height: f32, direction: vec3f, whole_way: f32, open: f32) -> vec3f {
    if !FOG {
        return light;
    }
    let metres = min(whole_way, frame.air.reach);
    let ends = max(eye_height + vec2f(0.0, direction.y * metres), vec2f(frame.weather.floor));
    let climb = max(abs(ends.x - ends.y) / fog_height(), 1e-3);
    let mean = fog_at(min(ends.x, ends.y)) * (1.0 - exp(-climb)) / climb;
    let veil = (frame.weather.rain * 0.003 + frame.weather.snow * 0.009) / (1.0 + 8.0 * saturate(direction.y));
    // Nearby, the shafts add the sun's part, with its shadows.
    let unmarched = select(1.0, saturate(1.0 - SHAFT_REACH / metres), SHAFTS);
    let sun = frame.sun * (1.0 - frame.weather.overcast) * glare(direction) * 0.4 * unmarched;
    return mix(fog_colour() + sun, light, exp(-(mean + veil) * metres * open));
}

fn is_deep(position: vec3f) -> bool {
    return BLOCKS && position.y < frame.air.deep_glow.w;
}

fn through_depths(light: vec3f, metres: f32) -> vec3f {
    let far = saturate(metres / frame.air.deep_murk.w);
    return through_murk(mix(light, frame.air.deep_murk.rgb, far * (0.4 + 0.6 * far)), metres, 0.0);
}

// 1 where the world of blocks ends.
fn towards_rim(way_to_eye: vec3f) -> f32 {
    return length(way_to_eye * vec3f(1.0, 0.5, 1.0)) / frame.air.reach;
}

// Haze grows with distance, and is whole where the world ends.
fn through_air(light: vec3f, position: vec3f, way_to_eye: vec3f, shelter: f32) -> vec3f {
    let metres = length(way_to_eye);
    let direction = -way_to_eye / metres;
    let haze = sky_level(sky_uv(vec3f(direction.x, max(direction.y, 0.0), direction.z)), 0.0);
    let clear = exp(-max(metres - 24.0, 0.0) / 2000.0) * (1.0 - smoothstep(0.55, 1.0, towards_rim(way_to_eye)));
    let open = sky_share(min(shelter, frame.air.shelter));
    let seen = through_fog(mix(haze * open, light, clear), position.y + way_to_eye.y, direction, metres, open);
    return through_murk(seen, metres, direction.y);
}
