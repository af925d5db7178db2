// The surface of water, from above and from below. Whatever includes it declares the G-buffer.

// While the lit world is read back, it has the place of the G-buffer's colour.
@group(1) @binding(0) var lit_behind: texture_2d<f32>;

// What a metre of water takes from each colour.
const ABSORPTION = vec3f(0.46, 0.15, 0.11);
const REFRACTIVE_INDEX = 1.33;
const REFLECTION_STEPS = 18;

struct Water {
    position: vec3f,
    // Without waves, and towards the eye.
    normal: vec3f,
    colour: vec3f,
    shelter: f32,
    lamplight: vec3f,
    lens: u32,
    uv: vec2f,
}

// The slope of a few waves. They repeat with the cells that the origin moves by, and with the time.
fn ripples(at: vec2f, metres_away: f32) -> vec2f {
    if !WAVES {
        return vec2f(0.0);
    }
    let time = frame.air.time;
    let ways = mat4x2f(19.0, 7.0, -11.0, 29.0, 43.0, -31.0, 23.0, 83.0);
    let swell = sin((at * mat2x2f(5.0, -3.0, 2.0, 7.0) / 64.0 + time * 5.0) * 2.0 * PI) * 0.7;
    let phases = (at + swell) * ways / 64.0 + time * vec4f(21.0, 27.0, 37.0, 46.0);
    var slope = ways * (cos(phases * 2.0 * PI) * vec4f(1.6, 1.1, 0.6, 0.3)) * 1e-3;
    if OUTDOORS {
        let chop = flat_noise(at / 8.0 + time * vec2f(3.0, 1.0)) - flat_noise(at.yx * (3.0 / 64.0) - time * vec2f(1.0, 2.0)).yx;
        slope = (slope * 0.4 + chop * 0.2) * (0.45 + frame.weather.wind) + rain_rings(at) / (1.0 + metres_away * 0.2);
    }
    return slope / (1.0 + metres_away / 45.0);
}

fn depth_at(uv: vec2f) -> f32 {
    return textureSampleLevel(gbuffer_depth, nearest, uv, 0.0).r;
}

// Where a point shows in the view's textures, its depth, and how far it is from the view's edge.
fn on_screen(lens: u32, point: vec3f) -> vec4f {
    let clip = view.lenses[lens].clip_from_world * vec4f(point, 1.0);
    let seen = clip.xyz / max(clip.w, 1e-6);
    return vec4f(within(max(uv_of_clip(seen.xy), vec2f(0.0)) * view.extent, pixel()), seen.z, 1.0 - max(abs(seen.x), abs(seen.y)));
}

fn is_seen_by(lens: u32, uv: vec2f) -> bool {
    return window_of(textureLoad(gbuffer_shape, vec2i(uv / pixel()), 0)) == lens;
}

// What a ray meets among the things in view, with how far that is to be believed.
fn reflection_on_screen(water: Water, way: vec3f, metres_away: f32) -> vec4f {
    var span = vec2f(0.0, 0.25 + metres_away * 0.03);
    var halvings = 0;
    for (var step = 0; step < REFLECTION_STEPS && halvings == 0; step++) {
        let seen = on_screen(water.lens, water.position + way * span.y);
        if seen.w < 0.0 {
            return vec4f(0.0);
        }
        if is_further(seen.z, depth_at(seen.xy)) {
            halvings = 5;
        } else {
            span = vec2f(span.y, span.y * 1.36 + 0.1);
        }
    }
    if halvings == 0 {
        return vec4f(0.0);
    }
    let stride = span.y - span.x;
    for (; halvings > 0; halvings--) {
        let middle = 0.5 * (span.x + span.y);
        let seen = on_screen(water.lens, water.position + way * middle);
        span = select(vec2f(middle, span.y), vec2f(span.x, middle), is_further(seen.z, depth_at(seen.xy)));
    }
    let point = water.position + way * span.y;
    let seen = on_screen(water.lens, point);
    let depth = depth_at(seen.xy);
    // A ray that has only passed behind something has not met it.
    let miss = distance(unproject(water.lens, seen.xy, depth), point) / (stride + 0.5);
    let trust = saturate(seen.w * 12.0) * (1.0 - smoothstep(1.0, 2.0, miss)) * f32(depth != FAR && is_seen_by(water.lens, seen.xy));
    return vec4f(textureLoad(lit_behind, vec2i(seen.xy / pixel()), 0).rgb, trust);
}

// Where the waves bend the line of sight to, unless something before the water is there.
fn refracted_uv(water: Water, tilt: vec3f, metres: f32) -> vec2f {
    let seen = on_screen(water.lens, water.position - tilt * min(metres, 2.0) * 1.1);
    return select(water.uv, seen.xy, is_further(depth_at(seen.xy), seen.z) && is_seen_by(water.lens, seen.xy));
}

// From below, the sky shows within a cone, and beyond that the surface is a mirror of the deep.
fn underside(water: Water, normal: vec3f, way_to_eye: vec3f) -> vec4f {
    let to_eye = normalize(way_to_eye);
    let cosine = saturate(dot(normal, to_eye));
    let mirrored = 0.1 + 0.9 * smoothstep(0.8, 1.05, REFRACTIVE_INDEX * sqrt(1.0 - cosine * cosine));
    let sheen = 1.25 + 5.0 * dot(normal - water.normal, to_eye);
    let deep = through_murk(frame.air.murk * max(sheen, 0.3), length(way_to_eye), 0.0);
    if REFRACTION {
        let behind = textureLoad(lit_behind, vec2i(refracted_uv(water, normal - water.normal, 2.0) / pixel()), 0).rgb;
        return vec4f(mix(behind, deep, mirrored), 1.0);
    }
    return vec4f(deep, 1.0) * mirrored;
}

// Returns colour that is already multiplied by its alpha.
fn water_surface(water: Water, slope: vec3f) -> vec4f {
    let way_to_eye = towards_eye(view.lenses[water.lens].eye, water.position);
    let to_eye = normalize(way_to_eye);
    let normal = normalize(water.normal + slope);
    if water.normal.y < -0.5 && submerged {
        return underside(water, normal, way_to_eye);
    }
    let up = vec3f(0.0, 1.0, 0.0);
    let sky = sky_share(water.shelter);
    let sun = sunlight_among_blocks(water.position, up, water.shelter);
    let ambient = sky_irradiance(up) * sky * AMONG_BLOCKS + least_light(water.shelter) + water.lamplight;
    let light = ambient + sun * saturate(frame.sun_direction.y);

    var uv = water.uv;
    var bed = unproject(water.lens, uv, depth_at(uv));
    let straight = distance(bed, water.position);
    if REFRACTION {
        uv = refracted_uv(water, normal - water.normal, straight);
        bed = unproject(water.lens, uv, depth_at(uv));
    }
    let metres = select(distance(bed, water.position), 0.5, submerged);
    let depth = max(water.position.y - bed.y, 0.0);
    let clear = exp(-(metres + depth * 0.5 + 0.4) * ABSORPTION);
    let body = water.colour * mix(vec3f(0.5, 1.2, 0.8), vec3f(0.3, 0.55, 0.5), saturate(metres / 9.0)) * light * (1.0 - clear.g);
    let dapple = 1.0 + (caustics(bed, depth) - 1.0) * saturate(dot(sun, LUMINANCE) * 1.5);
    let lapping = 0.16 + 0.07 * sin(frame.air.time * 24.0 * PI + slope.z * 30.0) * f32(WAVES);
    let foam = f32(water.normal.y > 0.5) * saturate(1.0 - straight * to_eye.y / lapping + slope.x * 5.0) * saturate(straight * 50.0) * 0.45;

    let fresnel = 0.025 + 0.9 * fifth_power(1.0 - saturate(dot(normal, to_eye)));
    var bounced = reflect(-to_eye, normal);
    bounced.y = abs(bounced.y);
    var mirrored = behind_clouds(sky_reflection(bounced, 0.02), bounced);
    mirrored = through_fog(mirrored, water.position.y, bounced, 1e4, 1.0) * sky;
    if REFLECTIONS {
        let found = reflection_on_screen(water, bounced, length(way_to_eye));
        mirrored = mix(mirrored, found.rgb, found.a);
    }
    let glint = sun * pow(max(dot(bounced, frame.sun_direction), 1e-4), 700.0) * 5.0;
    let own = mix(body + foam * light, mirrored, fresnel) + glint;
    // What comes from behind has been through the air already.
    let passed = clear * (1.0 - fresnel) * (1.0 - foam);
    let covered = 1.0 - dot(passed, vec3f(0.65, 0.25, 0.1));
    let shown = seen_through(own / covered, water.position, way_to_eye, water.shelter) * covered;
    if REFRACTION {
        return vec4f(shown + textureLoad(lit_behind, vec2i(uv / pixel()), 0).rgb * passed * dapple, 1.0);
    }
    // Blending cannot tint what is behind, so the colours that should get through more are added.
    let bed_light = light * vec3f(0.3, 0.4, 0.3) / (1.0 + length(way_to_eye) * (0.01 + fog_at(water.position.y)));
    return vec4f(shown + bed_light * max(passed * dapple - (1.0 - covered), vec3f(0.0)), covered);
}
