// Noise, and the shape of the clouds that is made from it. Whatever includes it declares `noise_map`.

// Metres: the clouds' underside above the fog's floor, their height, and after which they repeat.
const CLOUD_BASE = 620.0;
const CLOUD_HEIGHT = 520.0;
const CLOUD_PERIOD = 8192.0;
// Metres over which clouds fade into the horizon's haze.
const CLOUD_HAZE = 9000.0;

// It repeats at 1. Red is smooth, and green is billowed.
fn flat_noise(at: vec2f) -> vec2f {
    return textureSampleLevel(noise_map, smooth_repeating, at, 0.0).rg;
}

// Its features are 1 wide, and it repeats at 256. Alpha holds the layer that is behind blue's.
fn solid_noise(at: vec3f) -> f32 {
    let cell = floor(at);
    let share = smoothstep(vec3f(0.0), vec3f(1.0), at - cell);
    let texel = fract((cell.xy + vec2f(37.0, 17.0) * cell.z) / 256.0);
    let layers = textureSampleLevel(noise_map, smooth_repeating, texel + (share.xy + 0.5) / 256.0, 0.0).ba;
    return mix(layers.x, layers.y, share.z);
}

// How much cloud stands over a place: above 0 there is some, and at 1 it has its full height.
fn cloud_mass(at: vec2f) -> f32 {
    let found = flat_noise((at + frame.weather.drift) / CLOUD_PERIOD);
    return (dot(found, vec2f(0.55, 0.45)) - mix(0.68, 0.2, frame.weather.clouds)) * mix(5.0, 2.2, frame.weather.overcast);
}

// The clouds' picture has the zenith in its middle, and the horizon as the circle that fills it.
fn cloud_uv(direction: vec3f) -> vec2f {
    return 0.5 + 0.5 * direction.xz / (1.0 + direction.y);
}

// Metres along a line of sight to this height above the fog's floor. The layer curves down far away.
fn way_up_to(height: f32, rise: f32) -> f32 {
    let above = clamp(height + frame.weather.floor - frame.weather.viewer.y, 50.0, height);
    return 2.0 * above / (rise + sqrt(rise * rise + 0.008));
}
