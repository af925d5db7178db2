// What a world of blocks is seen through, and what stands in its sky. Only `BLOCKS` uses it.

// What is left of the light where no sky and no lamp reaches, so that a cave can still be made out.
const CAVE_LIGHT = vec3f(0.028, 0.029, 0.036);
// What the stars add in the open.
const STARLIGHT = vec3f(0.01, 0.018, 0.04);
// The share of the sky's light that is left among blocks, which hide much of it from one another.
const AMONG_BLOCKS = 0.6;
// The moon's radius, as a tangent.
const MOON_SIZE = 0.055;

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
    return frame.sun * sun_share(shelter) * mix(sunlit(position, normal), 1.0, rim);
}

fn through_murk(light: vec3f, metres: f32) -> vec3f {
    return mix(frame.air.murk, light, exp(-metres * frame.air.murkiness));
}

// Haze grows with distance, and is whole where the world ends.
fn through_air(light: vec3f, way_to_eye: vec3f, shelter: f32) -> vec3f {
    let metres = length(way_to_eye);
    let direction = -way_to_eye / metres;
    let haze = sky_level(sky_uv(vec3f(direction.x, max(direction.y, 0.0), direction.z)), 0.0);
    let far = length(vec3f(way_to_eye.x, way_to_eye.y * 0.5, way_to_eye.z)) / frame.air.reach;
    let clear = exp(-max(metres - 24.0, 0.0) / 2000.0) * (1.0 - smoothstep(0.55, 1.0, far));
    return through_murk(mix(haze * sky_share(min(shelter, frame.air.shelter)), light, clear), metres);
}

fn scatter(cell: vec3f) -> vec3f {
    var mixed = fract(cell * vec3f(0.1031, 0.1173, 0.0973));
    mixed += dot(mixed, mixed.yxz + 31.7);
    return fract((mixed.xxy + mixed.yxx) * mixed.zyx);
}

fn stars(direction: vec3f) -> vec3f {
    let turn = vec2f(cos(frame.air.turn), sin(frame.air.turn));
    let fixed = vec3f(dot(direction.xy, turn), dot(direction.xy, vec2f(-turn.y, turn.x)), direction.z) * 46.0;
    let cell = floor(fixed);
    let chance = scatter(cell);
    let gap = distance(fixed, cell + 0.2 + chance * 0.6);
    let kind = fract(dot(chance, vec3f(17.0, 31.0, 47.0)));
    let brightness = (0.08 + 1.5 * kind * kind * kind * kind) * (1.0 - smoothstep(0.03, 0.13, gap));
    return mix(vec3f(0.7, 0.8, 1.0), vec3f(1.0, 0.85, 0.7), chance.x) * brightness * smoothstep(0.0, 0.2, direction.y);
}

// A ball that is lit from the side that its phase gives, with its alpha.
fn moon(direction: vec3f) -> vec4f {
    let ahead = dot(direction, frame.sun_direction);
    let right = normalize(cross(frame.sun_direction, vec3f(0.0, 1.0, 1e-3)));
    let on_disc = vec2f(dot(direction, right), dot(direction, cross(right, frame.sun_direction))) / MOON_SIZE;
    let outwards = dot(on_disc, on_disc);
    if ahead < 0.0 || outwards > 1.0 {
        return vec4f(0.0);
    }
    let normal = vec3f(on_disc, sqrt(1.0 - outwards));
    let angle = frame.air.moon * 2.0 * PI;
    let lit = smoothstep(-0.04, 0.16, dot(normal, vec3f(sin(angle), 0.0, -cos(angle))));
    let seas = scatter(floor(vec3f(on_disc * 2.5 + 9.0, 3.0))).x * 0.6 + scatter(floor(vec3f(on_disc * 5.0 + 9.0, 7.0))).x * 0.4;
    return vec4f(vec3f(0.95, 0.95, 0.88) * (lit * mix(0.55, 1.15, seas) + 0.012), 1.0) * (1.0 - smoothstep(0.93, 1.0, outwards));
}

// The sky behind the clouds, with the sun or the moon, and the stars.
fn heavens(direction: vec3f) -> vec3f {
    // Below the horizon there is only haze, since the world goes on beyond what is drawn.
    var light = sky_level(sky_uv(vec3f(direction.x, max(direction.y, 0.0), direction.z)), 0.0);
    let near = max(dot(direction, frame.sun_direction), 1e-4);
    let risen = smoothstep(-0.02, 0.04, direction.y);
    var body = vec4f(0.0);
    if frame.air.moon >= 0.0 {
        body = moon(direction);
        light += frame.sun * 0.25 * pow(near, 160.0) * risen;
    } else {
        // Its hue is the sunlight's, which fades to nothing before the disc has set.
        let hue = frame.sun / max(frame.sun.r, 1e-6);
        body = vec4f(hue * (7.0 * smoothstep(0.9987, 0.9991, near) + 0.5 * pow(near, 220.0)), 0.0);
    }
    if frame.air.stars > 0.0 {
        light += stars(direction) * frame.air.stars * (1.0 - body.a);
    }
    return light + body.rgb * risen;
}
