// The last pass: tone mapping with smoothed edges, and then the sheets, into the shell's target.

@group(1) @binding(0) var lit: texture_2d<f32>;
@group(1) @binding(1) var gbuffer_depth: texture_2d<f32>;
@group(2) @binding(0) var picture: texture_2d<f32>;

// Light up to this is shown exactly as it is.
const SHOULDER = 0.6;
// The least contrast that counts as an edge, and the most pixels that one is smoothed along.
const EDGE_CONTRAST = 0.07;
const EDGE_REACH = 2.5;

// Rolls the brightest channel off towards 1, and lets what is far brighter go pale.
fn tone_map(light: vec3f) -> vec3f {
    let peak = max(light.r, max(light.g, light.b));
    let excess = max(peak - SHOULDER, 0.0);
    let headroom = 1.0 - SHOULDER;
    let shown = min(peak, SHOULDER) + headroom * excess / (excess + headroom);
    let paleness = 1.0 - 1.0 / (1.0 + 0.16 * (peak - shown));
    return mix(light * (shown / max(peak, 1e-5)), vec3f(shown), paleness);
}

fn shown_at(uv: vec2f) -> vec4f {
    let light = textureSampleLevel(lit, smooth_clamped, uv, 0.0);
    return vec4f(tone_map(light.rgb), light.a);
}

fn brightness_at(uv: vec2f) -> f32 {
    let light = dot(textureSampleLevel(lit, smooth_clamped, uv, 0.0).rgb, vec3f(0.3, 0.55, 0.15));
    return sqrt(saturate(light));
}

// Blurs along an edge, whose direction comes from the four corners of the pixel.
fn smoothed(uv: vec2f) -> vec4f {
    let half_pixel = 0.5 / view.size;
    let falling = brightness_at(uv + half_pixel) - brightness_at(uv - half_pixel);
    let flipped = half_pixel * vec2f(1.0, -1.0);
    let rising = brightness_at(uv + flipped) - brightness_at(uv - flipped);
    let centre = shown_at(uv);
    if max(abs(falling), abs(rising)) < EDGE_CONTRAST {
        return centre;
    }
    let along = normalize(vec2f(rising - falling, rising + falling));
    let reach = min(0.5 / max(min(abs(along.x), abs(along.y)), 1e-3), EDGE_REACH);
    let step = along * reach / view.size;
    return (centre + shown_at(uv + step) + shown_at(uv - step)) / 3.0;
}

// By the angle from straight ahead, since the middle of an eye's picture is not where it looks.
fn unvignetted(uv: vec2f) -> f32 {
    if frame.vignette <= 0.0 {
        return 1.0;
    }
    let point = lens.world_from_clip * vec4f((uv - 0.5) * vec2f(2.0, -2.0), 0.99, 1.0);
    let ahead = transpose(lens.clip_from_world)[3].xyz;
    let cosine = dot(normalize(point.xyz / point.w - lens.eye.xyz), normalize(ahead));
    let dark_from = mix(0.2, 0.78, frame.vignette);
    return mix(1.0, smoothstep(dark_from, dark_from + 0.14, cosine), saturate(frame.vignette * 4.0));
}

struct Covered {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Covered {
    let corner = cover_corner(index);
    return Covered(vec4f(corner.x, corner.y * view.y_sign, 0.0, 1.0), uv_of_clip(corner));
}

@fragment
fn present(covered: Covered) -> @location(0) vec4f {
    let shown = smoothed(covered.uv);
    let off_centre = covered.uv * 2.0 - 1.0;
    let light = saturate(shown.rgb * (1.0 - frame.fade) * unvignetted(covered.uv) + frame.flash.rgb * dot(off_centre, off_centre));
    return vec4f(select(light, encode_srgb(light), view.encode > 0.5), shown.a);
}

struct SheetVertex {
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) colour: vec4f,
    // 0 on the screen, 1 in front of the world, 2 within it.
    @location(3) anchor: f32,
}

struct SheetPoint {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) colour: vec4f,
    // Its place in the G-buffer's clip space, at depth 0 if nothing can hide it.
    @location(2) in_view: vec4f,
}

@vertex
fn place_sheet(vertex: SheetVertex) -> SheetPoint {
    var clip = lens.clip_from_world * vec4f(vertex.position, 1.0);
    if vertex.anchor < 0.5 {
        clip = vec4f((vertex.position.xy - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0);
    }
    let in_world = vertex.anchor > 1.5;
    return SheetPoint(
        vec4f(clip.x, clip.y * view.y_sign, clip.zw),
        vertex.uv,
        vertex.colour * select(1.0, 1.0 - frame.fade, in_world),
        vec4f(clip.xy, select(0.0, clip.z, in_world), clip.w),
    );
}

@fragment
fn paint_sheet(point: SheetPoint) -> @location(0) vec4f {
    // Four samples keep small letters whole when a panel is far away.
    let across = dpdx(point.uv) * 0.25;
    let down = dpdy(point.uv) * 0.25;
    let coverage = 0.25 * (coverage_at(point.uv + across + down) + coverage_at(point.uv + across - down)
        + coverage_at(point.uv - across + down) + coverage_at(point.uv - across - down));
    let in_view = point.in_view.xyz / point.in_view.w;
    if in_view.z > textureSampleLevel(gbuffer_depth, nearest, uv_of_clip(in_view.xy), 0.0).r {
        discard;
    }
    let alpha = point.colour.a;
    let linear = decode_srgb(point.colour.rgb / max(alpha, 1e-4)) * alpha;
    return vec4f(select(linear, point.colour.rgb, view.encode > 0.5), alpha) * coverage;
}

fn coverage_at(uv: vec2f) -> f32 {
    return textureSampleLevel(picture, smooth_clamped, uv, 0.0).a;
}
