// What the weather does to light and to surfaces: clouds and their shadows, roofs, wet and snow.

@group(1) @binding(7) var noise_map: texture_2d<f32>;
// How much of the sun's and of the sky's light the clouds show, and how much they hide.
@group(1) @binding(8) var cloud_map: texture_2d<f32>;
@group(1) @binding(9) var roof_map: texture_depth_2d;
@group(1) @binding(10) var far_shadow_map: texture_depth_2d;
// What glass takes from the sun, and one less the depth of the nearest.
@group(1) @binding(11) var tint_map: texture_2d<f32>;

// The same three as `cloud_map` holds, for a layer with no thickness.
fn flat_clouds(direction: vec3f) -> vec3f {
    let metres = way_up_to(CLOUD_BASE + 100.0, direction.y);
    let at = frame.weather.viewer.xz + direction.xz * metres;
    let fray = dot(flat_noise((at + frame.weather.drift) * (5.0 / CLOUD_PERIOD)), vec2f(0.5)) - 0.5;
    let mass = cloud_mass(at) + fray * 0.9 - 0.05;
    let before = cloud_mass(at + frame.sun_direction.xz * 110.0 - direction.xz * 60.0) + fray * 0.4;
    let lit = exp(-1.7 * max(before, 0.0)) * (1.0 - 0.85 * frame.weather.overcast);
    return vec3f(lit * 0.62, 1.0 - 0.42 * saturate(mass), 1.0) * smoothstep(0.0, 0.3, mass) * exp(-metres / CLOUD_HAZE);
}

fn behind_clouds(light: vec3f, direction: vec3f) -> vec3f {
    if !CLOUDS || direction.y <= 0.0 {
        return light;
    }
    var cloud = vec3f(0.0);
    if CLOUD_STEPS > 0.0 {
        let texel = 1.0 / vec2f(textureDimensions(cloud_map));
        for (var tap = 0u; tap < 4u; tap++) {
            let offset = (vec2f(f32(tap & 1u), f32(tap >> 1u)) - 0.5) * texel;
            cloud += 0.25 * textureSampleLevel(cloud_map, smooth_clamped, cloud_uv(direction) + offset, 0.0).rgb;
        }
    } else {
        cloud = flat_clouds(direction);
    }
    cloud *= smoothstep(0.0, 0.06, direction.y);
    // They still catch the glow of a sun that has set for the ground.
    let afterglow = frame.horizon * 0.9 * (1.0 - smoothstep(0.0, 0.25, frame.sun_direction.y)) * (1.0 - frame.air.stars);
    let ambient = sky_irradiance(vec3f(0.0, 1.0, 0.0)) * 0.62;
    // What is far away is veiled by the air before it, and not see-through, so it still hides the sun.
    let behind = mix(light, sky_level(sky_uv(direction), 0.0), saturate(cloud.z * 1.6));
    return behind * (1.0 - cloud.z) + (frame.sun + afterglow) * cloud.x + ambient * cloud.y;
}

// The share of the sun that comes through the clouds.
fn between_clouds(position: vec3f) -> f32 {
    var share = 1.0 - 0.94 * frame.weather.overcast;
    if CLOUDS {
        let climb = (frame.weather.floor + CLOUD_BASE + 100.0 - position.y) / max(frame.sun_direction.y, 0.15);
        share *= 1.0 - 0.8 * smoothstep(0.05, 0.3, cloud_mass(position.xz + frame.sun_direction.xz * climb));
    }
    return share;
}

// The sun's light after clouds and coloured glass, and before shadows.
fn sun_at(position: vec3f) -> vec3f {
    if !OUTDOORS {
        return frame.sun;
    }
    var light = frame.sun * between_clouds(position);
    if TINTED_SHADOWS {
        let map = frame.cascades[frame.weather.tinted_map];
        let clip = (frame.sun_from_world * vec4f(position, 1.0)).xyz;
        let on_map = (clip.xy - map.xy) * map.z;
        let glass = textureSampleLevel(tint_map, nearest, uv_of_clip(on_map), 0.0);
        if all(abs(on_map) < vec2f(1.0)) && clip.z > 1.0 - glass.a + 0.15 / frame.shadow_span {
            light *= exp(-glass.rgb);
        }
    }
    return light;
}

fn sunlit_from_afar(position: vec3f) -> f32 {
    let clip = (frame.weather.far_from_world * vec4f(position, 1.0)).xyz;
    let lit = textureSampleCompareLevel(far_shadow_map, shadow_comparison, uv_of_clip(clip.xy), saturate(clip.z));
    return mix(lit, 1.0, smoothstep(0.9, 1.0, max(abs(clip.x), abs(clip.y))));
}

// Whether rain reaches a point. Beyond the map of roofs it is `otherwise`.
fn unroofed(position: vec3f, otherwise: f32) -> f32 {
    // A sea has no triangles to put in the map.
    if any(frame.weather.sea.rgb > vec3f(0.0)) && position.y < frame.weather.sea.w - 0.05 {
        return 0.0;
    }
    let clip = (frame.weather.roof_from_world * vec4f(position, 1.0)).xyz;
    // Deep in a cave the ground above is culled, and so is not in the map.
    let open = textureSampleCompareLevel(roof_map, shadow_comparison, uv_of_clip(clip.xy), saturate(clip.z)) * f32(frame.air.shelter < 0.97);
    let outwards = abs(clip * vec3f(1.0, 1.0, 2.0) - vec3f(0.0, 0.0, 1.0));
    return mix(open, otherwise, smoothstep(0.85, 1.0, max(outwards.x, max(outwards.y, outwards.z))));
}

// The slope of the rings that drops make.
fn rain_rings(at: vec2f) -> vec2f {
    let cell = floor(at * 2.0);
    let chance = scatter(vec3f(cell - floor(cell / 128.0) * 128.0, 5.0));
    let age = fract(frame.air.time * 96.0 + chance.z);
    let way = at * 2.0 - cell - 0.3 - chance.xy * 0.4;
    let past = (length(way) - age * 0.3) * 22.0;
    return way / (length(way) + 1e-3) * past * exp(-past * past) * (1.0 - age) * frame.weather.rain * 0.7;
}

// Wet things are darker and smoother, puddles gather on what is level, and snow lies on it.
fn weathered(dry: Surface, position: vec3f) -> Surface {
    if !WETNESS || frame.weather.wetness + frame.weather.settled <= 0.0 || is_deep(position) {
        return dry;
    }
    var surface = dry;
    let outside = position + dry.normal * 0.2 + vec3f(0.0, 0.08, 0.0);
    let open = unroofed(outside, 1.0 - smoothstep(0.02, 0.08, dry.shelter)) * (1.0 - smoothstep(0.5, 0.9, dry.shelter));
    let hollow = flat_noise(position.xz / 16.0).r;
    let upwards = smoothstep(0.6, 0.85, dry.normal.y);
    let wet = open * frame.weather.wetness * smoothstep(-0.6, 0.0, dry.normal.y) * saturate(1.0 - dry.glow);
    // Turf and leaves drain.
    let drains = max(f32(dry.thin), saturate((dry.colour.g / (dry.colour.r + 0.01) - 1.1) * 4.0));
    let puddle = upwards * smoothstep(0.0, 0.04, wet * 0.5 - hollow) * (1.0 - drains);
    surface.colour *= 1.0 - 0.38 * wet - 0.2 * puddle;
    surface.roughness = mix(mix(dry.roughness, min(dry.roughness, 0.3 + 0.3 * drains), wet), 0.03, puddle);
    let rings = rain_rings(position.xz);
    surface.normal = normalize(mix(dry.normal, vec3f(rings.x, 1.0, rings.y), puddle));
    let snow = open * upwards * smoothstep(0.0, 0.2, frame.weather.settled * 0.95 - hollow) * saturate(1.0 - dry.glow);
    surface.colour = mix(surface.colour, vec3f(0.8, 0.83, 0.88), snow * 0.92);
    surface.roughness = mix(surface.roughness, 0.9, snow);
    return surface;
}

// The net of light that waves throw on what is this many metres beneath them. Its mean is about 1.
fn caustics(position: vec3f, depth: f32) -> f32 {
    if !CAUSTICS {
        return 1.0;
    }
    let at = position.xz + frame.sun_direction.xz * depth * 0.6;
    let time = frame.air.time;
    let one = flat_noise(at / 8.0 + time * vec2f(2.0, 1.0)).g;
    let other = flat_noise(at.yx * (5.0 / 64.0) - time * vec2f(1.0, 2.0)).g;
    let thread = saturate(1.0 - abs(one - other) * 7.0);
    return 1.0 + (thread * thread * thread * 1.9 - 0.35) * saturate(depth * 3.0) * exp(-depth * 0.1);
}
