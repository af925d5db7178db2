// The last pass: tone mapping, perhaps with smoothed edges, and then the sheets, into the target.
// It includes: frame srgb

@group(1) @binding(0) var lit: texture_2d<f32>;
@group(1) @binding(1) var gbuffer_depth: texture_2d<f32>;
@group(1) @binding(2) var bloom: texture_2d<f32>;
@group(1) @binding(3) var exposure: texture_2d<f32>;

// A sheet's points are flat. These take them to where it is.
struct Placement {
    // With 0 in w for the screen, 1 for in front of the world, and 2 for within it.
    origin: vec4f,
    right: vec4f,
    // With the share of its texture's rows that its picture fills in w.
    down: vec4f,
}

@group(2) @binding(0) var<uniform> placements: array<Placement, 320>;
@group(2) @binding(1) var picture: texture_2d<f32>;

const BLOOM_GAIN = 0.55;
// Light below the toe is deepened, and above the shoulder it rolls off.
const TOE = 0.02;
const SHOULDER = 0.6;
// The least contrast that counts as an edge, and the most pixels that one is smoothed along.
const EDGE_CONTRAST = 0.07;
const EDGE_REACH = 2.5;

fn film_curve(light: vec3f) -> vec3f {
    let deepened = 1.05 * light * (light + 0.45 * TOE) / (light + TOE);
    let excess = max(deepened - SHOULDER, vec3f(0.0));
    let headroom = frame.headroom - SHOULDER;
    return min(deepened, vec3f(SHOULDER)) + headroom * excess / (excess + headroom);
}

// Mostly by the brightest channel, which keeps the hue. Partly by each, so that fire burns yellow on
// its way to white.
fn tone_map(light: vec3f) -> vec3f {
    if !FILMIC {
        return clamp(light, vec3f(0.0), vec3f(frame.headroom));
    }
    let peak = max(light.r, max(light.g, light.b));
    let each = film_curve(light);
    let shown = max(each.r, max(each.g, each.b));
    let paleness = 1.0 - 1.0 / (1.0 + 0.07 * max(peak - 1.0, 0.0));
    return mix(mix(light * (shown / max(peak, 1e-5)), each, 0.45), vec3f(shown), paleness);
}

fn light_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(lit, smooth_clamped, within(uv, pixel()), 0.0);
}

fn shown_at(uv: vec2f) -> vec4f {
    var light = light_at(uv);
    if BLOOM {
        light += vec4f(textureSampleLevel(bloom, smooth_clamped, within(uv, pixel() * 2.0), 0.0).rgb * BLOOM_GAIN, 0.0);
    }
    var gain = 1.0;
    if EXPOSURE {
        let stops = textureLoad(exposure, vec2u(0u), 0);
        gain = exp2(stops.r + stops.g);
    }
    return vec4f(tone_map(light.rgb * gain), light.a);
}

fn brightness_at(uv: vec2f) -> f32 {
    return sqrt(saturate(dot(light_at(uv).rgb, vec3f(0.3, 0.55, 0.15))));
}

// Blurs along an edge, whose direction comes from the four corners of the pixel.
fn smoothed(uv: vec2f) -> vec4f {
    if !SMOOTH_EDGES {
        return shown_at(uv);
    }
    let half_pixel = 0.5 * pixel();
    let falling = brightness_at(uv + half_pixel) - brightness_at(uv - half_pixel);
    let flipped = half_pixel * vec2f(1.0, -1.0);
    let rising = brightness_at(uv + flipped) - brightness_at(uv - flipped);
    let centre = shown_at(uv);
    if max(abs(falling), abs(rising)) < EDGE_CONTRAST {
        return centre;
    }
    let along = normalize(vec2f(rising - falling, rising + falling));
    let reach = min(0.5 / max(min(abs(along.x), abs(along.y)), 1e-3), EDGE_REACH);
    let step = along * reach * pixel();
    return (centre + shown_at(uv + step) + shown_at(uv - step)) / 3.0;
}

// By the angle from straight ahead, since the middle of an eye's picture is not where it looks.
fn unvignetted(uv: vec2f) -> f32 {
    if frame.vignette <= 0.0 {
        return 1.0;
    }
    let ahead = transpose(view.steady)[3].xyz;
    let cosine = dot(normalize(unproject(0u, uv, DISTANT) - view.lenses[0].eye.xyz), normalize(ahead));
    let dark_from = mix(0.2, 0.78, frame.vignette);
    return mix(1.0, smoothstep(dark_from, dark_from + 0.14, cosine), saturate(frame.vignette * 4.0));
}

@vertex
fn cover_viewport(@builtin(vertex_index) index: u32) -> Covered {
    let corner = cover_corner(index);
    return Covered(vec4f(corner.x, corner.y * view.y_sign, 0.0, 1.0), uv_of_clip(corner) * view.extent);
}

@fragment
fn present(covered: Covered) -> @location(0) vec4f {
    let shown = smoothed(covered.uv);
    let off_centre = clip_of_uv(covered.uv);
    let sum = shown.rgb * (1.0 - frame.fade) * unvignetted(covered.uv) + frame.flash * dot(off_centre, off_centre);
    let light = clamp(sum, vec3f(0.0), vec3f(frame.headroom));
    return vec4f(select(light, encode_srgb(light), view.encode > 0.5), shown.a);
}

struct SheetVertex {
    @location(0) position: vec2f,
    @location(1) uv: vec2f,
    @location(2) colour: vec4f,
    @location(3) placement: u32,
}

struct SheetPoint {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) colour: vec4f,
    // Its place in the G-buffer's clip space, at the near plane if nothing can hide it.
    @location(2) in_view: vec4f,
}

@vertex
fn place_sheet(vertex: SheetVertex) -> SheetPoint {
    let placement = placements[vertex.placement];
    let position = placement.origin.xyz + placement.right.xyz * vertex.position.x + placement.down.xyz * vertex.position.y;
    var clip = view.steady * vec4f(position, 1.0);
    let in_world = placement.origin.w > 1.5;
    if placement.origin.w < 0.5 {
        clip = vec4f((position.xy - 0.5) * vec2f(2.0, -2.0), 0.5, 1.0);
    } else if !in_world {
        clip = view.panels * vec4f(position, 1.0);
    }
    return SheetPoint(
        vec4f(clip.x, clip.y * view.y_sign, clip.zw),
        vertex.uv * vec2f(1.0, placement.down.w),
        vertex.colour * select(1.0, 1.0 - frame.fade, in_world),
        vec4f(clip.xy, select((1.0 - FAR) * clip.w, clip.z, in_world), clip.w),
    );
}

@fragment
fn paint_sheet(point: SheetPoint) -> @location(0) vec4f {
    // Four samples keep small letters whole when a panel is far away.
    let across = dpdx(point.uv) * 0.25;
    let down = dpdy(point.uv) * 0.25;
    let texel = 0.25 * (texel_at(point.uv + across + down) + texel_at(point.uv + across - down)
        + texel_at(point.uv - across + down) + texel_at(point.uv - across - down));
    let in_view = point.in_view.xyz / point.in_view.w;
    let uv = within(uv_of_clip(in_view.xy) * view.extent, pixel());
    if is_further(in_view.z, textureSampleLevel(gbuffer_depth, nearest, uv, 0.0).r) {
        discard;
    }
    let alpha = point.colour.a;
    let linear = decode_srgb(point.colour.rgb / max(alpha, 1e-4)) * alpha;
    let encoded = point.colour.rgb * encode_srgb(texel.rgb);
    return vec4f(select(linear * texel.rgb, encoded, view.encode > 0.5), alpha) * texel.a;
}

fn texel_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(picture, smooth_clamped, uv, 0.0);
}
