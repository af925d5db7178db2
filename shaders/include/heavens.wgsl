// What stands in the open sky: the sun or the moon, stars, the Milky Way, aurora and clouds.

// The moon's radius, as a tangent.
const MOON_SIZE = 0.055;
// Among the fixed stars: the way across the Milky Way, and to its heart.
const GALACTIC_POLE = vec3f(0.62, 0.34, 0.707);
const GALACTIC_HEART = vec3f(0.35, 0.69, -0.634);

// The stars turn about the Z axis.
fn among_stars(direction: vec3f) -> vec3f {
    let turn = vec2f(cos(frame.air.turn), sin(frame.air.turn));
    return vec3f(dot(direction.xy, turn), dot(direction.xy, vec2f(-turn.y, turn.x)), direction.z);
}

// One in each cell of a grid with this many cells to a radian.
fn stars(among: vec3f, cells: f32, radius: f32) -> vec3f {
    let cell = floor(among * cells);
    let chance = scatter(cell);
    let gap = distance(among * cells, cell + 0.2 + chance * 0.6);
    let kind = fract(dot(chance, vec3f(17.0, 31.0, 47.0)));
    let brightness = (0.08 + 1.5 * kind * kind * kind * kind) * (1.0 - smoothstep(radius * 0.25, radius, gap));
    return mix(vec3f(0.7, 0.8, 1.0), vec3f(1.0, 0.85, 0.7), chance.x) * brightness;
}

fn milky_way(among: vec3f) -> vec3f {
    let aside = dot(among, GALACTIC_POLE);
    let heart = pow(saturate(dot(among, GALACTIC_HEART)) + 1e-4, 5.0);
    let band = exp(-aside * aside * mix(45.0, 22.0, heart));
    if band < 0.02 {
        return vec3f(0.0);
    }
    let mottle = 0.5 * solid_noise(among * 9.0) + 0.3 * solid_noise(among * 23.0) + 0.2 * solid_noise(among * 61.0);
    let lane = (aside + (mottle - 0.5) * 0.22) * 24.0;
    let dust = 1.0 - 0.8 * exp(-lane * lane);
    let glow = mix(vec3f(0.05, 0.06, 0.11), vec3f(0.17, 0.125, 0.12), heart) * mottle * mottle * 2.6;
    return (glow + stars(among, 120.0, 0.25) * 0.5) * (band - 0.02) * dust;
}

// Curtains in the north, which is -Z: sharp and green at the hem, and fading to violet above.
fn aurora(direction: vec3f) -> vec3f {
    let bearing = atan2(direction.x, -direction.z);
    let time = frame.air.time;
    var light = vec3f(0.0);
    for (var curtain = 0.0; curtain < 3.0; curtain += 1.0) {
        let fold = flat_noise(vec2f(bearing * 0.11 + curtain * 0.31, time + curtain * 0.4)).r;
        let hem = (0.1 + curtain * 0.13) * cos(bearing * 0.7) + (fold - 0.5) * (0.35 + curtain * 0.2);
        let above = (direction.y - hem) / (0.1 + curtain * 0.035);
        let rays = solid_noise(vec3f(bearing * 42.0 + fold * 50.0, curtain * 9.0, 2.0 * sin(time * 8.0 * PI)));
        let strength = smoothstep(-0.12, 0.1, above) * exp(-max(above, 0.0) * (1.7 - rays)) * (0.5 + 0.5 * rays);
        light += mix(vec3f(0.04, 0.5, 0.17), vec3f(0.4, 0.07, 0.55), smoothstep(0.3, 2.2, above)) * strength * smoothstep(0.3, 0.6, fold);
    }
    return light * 0.42 * (1.0 - smoothstep(0.7, 1.7, abs(bearing))) * (1.0 - smoothstep(0.7, 0.95, direction.y));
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
        light += frame.sun * 0.25 * pow(near, 160.0) * risen * (1.0 - frame.weather.overcast);
    } else {
        // Its hue is the sunlight's, which fades to nothing before the disc has set.
        let hue = frame.sun / max(frame.sun.r, 1e-6);
        body = vec4f(hue * (7.0 * smoothstep(0.9987, 0.9991, near) + 0.5 * pow(near, 220.0)), 0.0);
    }
    if frame.air.stars > 0.0 {
        let among = among_stars(direction);
        var night = stars(among, 46.0, 0.13);
        if NIGHT_SKY {
            night += milky_way(among);
        }
        night *= smoothstep(0.0, 0.2, direction.y) * (1.0 - body.a);
        if NIGHT_SKY && frame.weather.aurora > 0.0 {
            night += aurora(direction) * frame.weather.aurora * smoothstep(0.0, 0.08, direction.y);
        }
        body += vec4f(night * frame.air.stars, 0.0);
    }
    return light + body.rgb * risen * pow(1.001 - frame.weather.overcast, 3.0);
}

fn open_sky(direction: vec3f, eye_height: f32) -> vec3f {
    let light = through_fog(behind_clouds(heavens(direction), direction), eye_height, direction, 1e4, 1.0);
    return through_murk(light, 1e4, direction.y);
}
