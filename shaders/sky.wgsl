// Bakes the sky whenever it changes: what it looks like, and then how it lights things.
// It includes: frame sky_map

@group(1) @binding(0) var radiance: texture_2d<f32>;

// In kilometres.
const PLANET = 6360.0;
const AIR_TOP = 6440.0;
// The heights over which air and dust thin by a factor of e.
const THINNING = vec2f(8.0, 1.2);
// What a kilometre at sea level scatters, and what the ozone above takes from as much air.
const RAYLEIGH = vec3f(5.8e-3, 13.5e-3, 33.1e-3);
const MIE = 6.0e-3;
const OZONE = vec3f(1.2e-3, 3.5e-3, 0.16e-3);
const DUST_FORWARDNESS = 0.76;
// Light is scattered once here. This much more stands for the further times.
const RESCATTERED = 2.3;
// A display cannot show sunlit white as bright as it is, so the sky is lifted to look right beside it.
const BRIGHTENING = 2.5;

fn way_out(point: vec3f, direction: vec3f) -> f32 {
    let along = dot(point, direction);
    return sqrt(max(along * along - dot(point, point) + AIR_TOP * AIR_TOP, 0.0)) - along;
}

fn density(point: vec3f) -> vec2f {
    return exp(-max(length(point) - PLANET, 0.0) / THINNING);
}

fn transmitted(amount: vec2f) -> vec3f {
    return exp(-(RAYLEIGH + OZONE) * amount.x - MIE * 1.1 * amount.y);
}

// The kilometres of sea-level air and dust between a point and the sun. Steps grow as air thins.
fn towards_sun(point: vec3f) -> vec2f {
    let reach = way_out(point, frame.sun_direction);
    var amount = vec2f(0.0);
    for (var step = 0.5; step < 6.0; step += 1.0) {
        amount += density(point + frame.sun_direction * reach * step * step / 36.0) * reach * step / 18.0;
    }
    return amount;
}

fn scattered(direction: vec3f) -> vec3f {
    let start = vec3f(0.0, PLANET + 0.2, 0.0);
    let reach = way_out(start, direction);
    let cosine = dot(direction, frame.sun_direction);
    let g = DUST_FORWARDNESS;
    let by_air = RAYLEIGH * 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
    let by_dust = MIE * (1.0 - g * g) / (4.0 * PI * pow(1.0 + g * g - 2.0 * g * cosine, 1.5));
    var light = vec3f(0.0);
    var passed = vec2f(0.0);
    for (var step = 0.5; step < 16.0; step += 1.0) {
        let point = start + direction * reach * step * step / 256.0;
        let here = density(point) * reach * step / 128.0;
        // Light that is scattered many times is dimmed less on its way, which keeps the horizon pale.
        light += (by_air * here.x * RESCATTERED + by_dust * here.y)
            * transmitted((passed + 0.5 * here) * 0.6 + towards_sun(point));
        passed += here;
    }
    // Outdoors the sun still lights the air when it has set for the ground.
    let strength = max(max(frame.sun.r, max(frame.sun.g, frame.sun.b)), f32(OUTDOORS));
    return light * PI * strength * BRIGHTENING;
}

fn painted(direction: vec3f) -> vec3f {
    let band = pow(max(1.0 - abs(direction.y), 1e-4), 4.0) * mix(0.55, 1.0, dot(direction, frame.sun_direction) * 0.5 + 0.5);
    return mix(select(frame.ground, frame.zenith, direction.y >= 0.0), frame.horizon, band);
}

@fragment
fn bake_radiance(covered: Covered) -> @location(0) vec4f {
    let direction = sky_direction(covered.uv);
    let air = scattered(normalize(vec3f(direction.x, max(direction.y, 0.02), direction.z)));
    let physical = mix(frame.ground, air, pow(clamp(1.0 + direction.y, 1e-4, 1.0), 6.0));
    let clear = mix(painted(direction), physical, frame.atmosphere);
    let dull = dot(frame.zenith + frame.horizon + frame.sun * saturate(frame.sun_direction.y) * 0.3, LUMINANCE) * (0.42 - 0.16 * frame.weather.rain);
    let grey = vec3f(0.92, 1.0, 1.12) * dull * mix(0.45, 1.0, smoothstep(-0.5, 0.0, direction.y));
    return vec4f(mix(clear, grey, frame.weather.overcast), 1.0);
}

fn radiance_from(direction: vec3f) -> vec3f {
    return textureSampleLevel(radiance, smooth_clamped, sky_uv(direction), 0.0).rgb;
}

// Averages the sky over a lobe of cosines, along a spiral of even steps. The widest is Lambert's.
@fragment
fn bake_light(covered: Covered) -> @location(0) vec4f {
    let level = floor(covered.uv.y * SKY_LEVELS);
    let axis = sky_direction(vec2f(covered.uv.x, covered.uv.y * SKY_LEVELS - level));
    if level == 0.0 {
        return vec4f(radiance_from(axis), 1.0);
    }
    let tightness = exp2((SKY_LEVELS - 1.0 - level) * 2.5);
    let right = normalize(cross(axis, vec3f(sunward().y, 1e-3, -sunward().x) + axis.yzx * 1e-3));
    let up = cross(axis, right);
    var sum = vec3f(0.0);
    for (var step = 0.5; step < 96.0; step += 1.0) {
        let cosine = pow(step / 96.0, 1.0 / (tightness + 1.0));
        let around = step * 2.39996323;
        let aside = (right * cos(around) + up * sin(around)) * sqrt(saturate(1.0 - cosine * cosine));
        sum += radiance_from(axis * cosine + aside);
    }
    return vec4f(sum / 96.0, 1.0);
}
