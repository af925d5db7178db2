// Marches through the clouds in every direction, into one picture for all eyes, windows and water.
// It includes: frame cloud

@group(1) @binding(0) var noise_map: texture_2d<f32>;

// What a metre of the thickest cloud hides.
const EXTINCTION = 0.03;

// The shape before its edges are worn away. `at` has the height above the clouds' base.
fn bulk(at: vec3f) -> f32 {
    let height = at.y / CLOUD_HEIGHT;
    return min(cloud_mass(at.xz), 1.1) - height * (0.35 + 0.75 * height) - 0.5 * (1.0 - smoothstep(0.0, 0.1, height));
}

fn worn(at: vec3f, whole: f32) -> f32 {
    let moved = (at + vec3f(frame.weather.drift.x, 0.0, frame.weather.drift.y)) / 128.0;
    var wear = 0.55 * solid_noise(moved) + 0.35 * solid_noise(moved * 3.0) + 0.05;
    if CLOUD_STEPS > 30.0 {
        wear += 0.22 * solid_noise(moved * 8.0) - 0.11;
    }
    return saturate(min(whole + 0.14 - wear * 0.55, whole) * 5.0);
}

@fragment
fn march_clouds(covered: Covered) -> @location(0) vec4f {
    let disc = covered.uv * 2.0 - 1.0;
    let outwards = dot(disc, disc);
    // The rim is lost in the horizon's haze.
    if outwards > 0.98 {
        return vec4f(0.0);
    }
    let direction = vec3f(2.0 * disc.x, 1.0 - outwards, 2.0 * disc.y) / (1.0 + outwards);
    let ends = vec2f(way_up_to(CLOUD_BASE, direction.y), way_up_to(CLOUD_BASE + CLOUD_HEIGHT, direction.y));
    let stride = (ends.y - ends.x) / max(CLOUD_STEPS, 1.0);
    let lining = 0.62 + 0.05 / pow(1.49 - 1.4 * dot(direction, frame.sun_direction), 1.3);
    // Four starts in each block of two by two texels, which is averaged when it is read.
    let tile = vec2u(covered.clip.xy) & vec2u(1u);
    let start = (f32((tile.x ^ tile.y) * 2u + tile.y) + 0.5) / 4.0;
    var light = vec2f(0.0);
    var clear = 1.0;
    var step = start;
    while clear > 0.04 {
        // Empty air costs one sample a stride, and a stride is as long as the nearest cloud allows.
        var at: vec3f;
        var whole = -1.0;
        while whole < 0.0 && step < CLOUD_STEPS {
            let level = frame.weather.viewer.xz + direction.xz * (ends.x + stride * step);
            at = vec3f(level.x, step / max(CLOUD_STEPS, 1.0) * CLOUD_HEIGHT, level.y);
            whole = bulk(at);
            step += 1.0 + floor(clamp(-whole * 110.0 / stride, 0.0, 6.0));
        }
        if whole < 0.0 {
            break;
        }
        let density = worn(at, whole);
        let shade = density * 0.25 + saturate(whole * 2.0) * 0.6 + saturate(bulk(at + frame.sun_direction * 110.0) * 2.2) * 2.4;
        // The second term stands for light that is scattered many times.
        let sun = (0.8 * exp(-shade) + 0.3 * exp(-shade * 0.3)) * lining * (1.0 - 0.85 * frame.weather.overcast);
        let hidden = clear * (1.0 - exp(-density * stride * EXTINCTION));
        let above = whole + 0.5 * (1.0 - smoothstep(0.0, 0.1, at.y / CLOUD_HEIGHT));
        light += hidden * vec2f(sun, mix(1.05, 0.55, saturate(above)));
        clear -= hidden;
    }
    return vec4f(vec3f(light, 1.0 - clear) * exp(-ends.x / CLOUD_HAZE) / max(1.0 - clear, 0.96), 1.0);
}
