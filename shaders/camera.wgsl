// What a camera's lens and shutter do, for flat views alone.
// It includes: frame

@group(1) @binding(0) var lit: texture_2d<f32>;
@group(1) @binding(1) var gbuffer_depth: texture_2d<f32>;
@group(1) @binding(2) var spread: texture_2d<f32>;

// The widest blur of what is out of focus, as a share of the view's height.
const APERTURE = 0.012;
const FOCUS_TAPS = 24.0;
const SHUTTER_TAPS = 8.0;
// The share of a frame for which the shutter is open, and the most of the view that a streak spans.
const SHUTTER = 0.5;
const LONGEST_STREAK = 0.06;

fn light_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(lit, smooth_clamped, within(uv, pixel()), 0.0);
}

fn depth_at(uv: vec2f) -> f32 {
    return textureSampleLevel(gbuffer_depth, nearest, within(uv, pixel()), 0.0).r;
}

// One over the metres ahead of the lens.
fn nearness(uv: vec2f) -> f32 {
    return max((view.lenses[0].world_from_clip * vec4f(clip_of_uv(uv), depth_at(uv), 1.0)).w, 1e-3);
}

// The widest blur in pixels, the nearness that is sharp, and the pixels of blur for each unit from that.
fn optics() -> vec3f {
    let widest = max(APERTURE * view.size.y, 3.0);
    let focus = nearness(view.extent * 0.5);
    return vec3f(widest, focus, widest / max(focus, 0.12));
}

fn blur_of(near: f32, lens: vec3f) -> f32 {
    return min(abs(near - lens.y) * lens.z, lens.x);
}

// At half size. Each tap counts if its own blur reaches this texel, and alpha is the share that do
// so from before it.
@fragment
fn spread_light(covered: Covered) -> @location(0) vec4f {
    let lens = optics();
    let own = nearness(covered.uv);
    var sum = light_at(covered.uv).rgb;
    var count = 1.0;
    var covering = 0.0;
    var way = vec2f(1.0, 0.0);
    for (var tap = 0.5; tap < FOCUS_TAPS; tap += 1.0) {
        // A turn by the golden angle.
        way = mat2x2f(-0.7373689, 0.6754903, -0.6754903, -0.7373689) * way;
        let radius = lens.x * sqrt(tap / FOCUS_TAPS);
        let uv = covered.uv + way * radius * pixel();
        let other = nearness(uv);
        // What is behind cannot spread over something sharper.
        let blur = min(blur_of(other, lens), select(lens.x, blur_of(own, lens) * 1.5, other < own));
        let share = saturate(blur - radius + 0.5);
        sum += mix(sum / count, light_at(uv).rgb, share);
        covering += share * f32(other > own) / FOCUS_TAPS;
        count += 1.0;
    }
    return vec4f(sum / count, covering);
}

// What is in the middle of the view is sharp, and keeps all of its pixels.
@fragment
fn defocus(covered: Covered) -> @location(0) vec4f {
    let sharp = light_at(covered.uv);
    let soft = textureSampleLevel(spread, smooth_clamped, within(covered.uv, pixel() * 2.0), 0.0);
    let share = max(smoothstep(0.5, 2.0, blur_of(nearness(covered.uv), optics())), saturate(soft.a * 4.0));
    return vec4f(mix(sharp.rgb, soft.rgb, share), sharp.a);
}

// It follows the camera's own movement, since the G-buffer has no room for that of things.
@fragment
fn smear(covered: Covered) -> @location(0) vec4f {
    let past = view.past_from_clip * vec4f(clip_of_uv(covered.uv), depth_at(covered.uv), 1.0);
    let moved = (uv_of_clip(past.xy / max(past.w, 1e-9)) * view.extent - covered.uv) * SHUTTER;
    if past.w <= 0.0 || length(moved / pixel()) < 0.5 {
        return light_at(covered.uv);
    }
    let streak = moved * min(LONGEST_STREAK / length(moved), 1.0);
    var sum = vec4f(0.0);
    for (var tap = 0.0; tap < SHUTTER_TAPS; tap += 1.0) {
        sum += light_at(covered.uv + streak * ((tap + grain(covered.clip.xy)) / SHUTTER_TAPS - 0.5));
    }
    return sum / SHUTTER_TAPS;
}

struct Flared {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    // Where the sun is, in heights of the view from its middle.
    @location(1) @interpolate(flat, either) sun: vec2f,
    @location(2) @interpolate(flat, either) light: vec3f,
}

fn from_middle(clip: vec2f) -> vec2f {
    return clip * vec2f(view.size.x / view.size.y, 1.0) * 0.5;
}

// The three corners measure how much of the sun's disc shows, so that no pixel need.
@vertex
fn cover_flared(@builtin(vertex_index) index: u32) -> Flared {
    let corner = cover_corner(index);
    let clip = view.steady * vec4f(frame.sun_direction, 0.0);
    let sun = clip.xy / max(clip.w, 1e-4);
    var shown = 0.0;
    for (var tap = 0.5; tap < 12.0; tap += 1.0) {
        let uv = saturate(uv_of_clip(sun + vec2f(cos(tap * 2.4), sin(tap * 2.4)) * sqrt(tap) * 0.006)) * view.extent;
        shown += f32(depth_at(uv) == FAR) * smoothstep(1.5, 5.0, light_at(uv).r) / 12.0;
    }
    shown *= f32(clip.w > 0.0) * saturate((1.0 - max(abs(sun.x), abs(sun.y))) * 8.0);
    return Flared(vec4f(corner, 0.0, 1.0), uv_of_clip(corner), from_middle(sun), frame.sun * shown);
}

// Ghosts along the line from the sun through the middle, and rays about the sun itself.
@fragment
fn flare(flared: Flared) -> @location(0) vec4f {
    let light = light_at(flared.uv);
    if flared.light.r <= 0.0 {
        return light;
    }
    let at = from_middle(clip_of_uv(flared.uv));
    var added = vec3f(0.0);
    for (var ghost = 0.0; ghost < 5.0; ghost += 1.0) {
        let radius = 0.025 + 0.075 * fract(ghost * 0.618 + 0.2);
        let way = abs(at - flared.sun * (0.5 - ghost * 0.42));
        let outwards = max(way.y, dot(way, vec2f(0.866, 0.5))) / radius;
        let hue = 0.55 + 0.45 * cos(ghost * 1.9 + vec3f(0.0, 2.1, 4.2));
        added += hue * (1.0 - smoothstep(0.85, 1.0, outwards)) * (0.5 + 0.5 * outwards) * 0.0022 / radius;
    }
    let way = at - flared.sun + 1e-6;
    let rays = pow(abs(cos(atan2(way.y, way.x) * 3.0 + 0.4)) + 1e-4, 24.0);
    added += (0.12 + rays * 0.5) * exp(-length(way) * 11.0);
    return light + vec4f(added * flared.light, 0.0);
}
