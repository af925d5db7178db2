// The lighting pass: every pixel lit once, through its own window's lens; then glass and light.

fn hash(cell: vec2f) -> f32 {
    let mixed = fract(cell.xyx * vec3f(0.1031, 0.1173, 0.0973));
    let stirred = mixed + dot(mixed, mixed.yzx + 33.33);
    return fract((stirred.x + stirred.y) * stirred.z);
}

fn noise(point: vec2f) -> f32 {
    let cell = floor(point);
    let share = smoothstep(vec2f(0.0), vec2f(1.0), point - cell);
    let low = mix(hash(cell), hash(cell + vec2f(1.0, 0.0)), share.x);
    let high = mix(hash(cell + vec2f(0.0, 1.0)), hash(cell + vec2f(1.0, 1.0)), share.x);
    return mix(low, high, share.y);
}

fn sky(direction: vec3f) -> vec3f {
    let sunward = max(dot(direction, frame.sun_direction), 1e-4);
    let sun = 6.0 * smoothstep(0.9992, 0.9995, sunward) + 0.5 * pow(sunward, 90.0) + 0.12 * pow(sunward, 7.0);
    let layer = direction.xz / (abs(direction.y) + 0.25) * vec2f(1.1, 2.6);
    let density = 0.58 * noise(layer) + 0.28 * noise(layer * 2.3 + 7.0) + 0.14 * noise(layer * 5.9);
    let cover = smoothstep(0.52, 0.85, density) * smoothstep(0.0, 0.15, direction.y);
    let cloud = frame.horizon.rgb * 0.75 + frame.zenith * 0.3 + frame.sun * 0.2 * sunward;
    return mix(sky_gradient(direction), cloud, cover * 0.65) + frame.sun * sun;
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(cover_corner(index), 0.0, 1.0);
}

@fragment
fn light_pixel(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let uv = pixel.xy / view.size;
    let shape = textureLoad(gbuffer_shape, vec2i(pixel.xy), 0);
    let depth = textureSampleLevel(gbuffer_depth, nearest, uv, 0.0).r;
    let window = window_of(shape);
    let eye = view.lenses[window].eye;
    let is_sky = depth >= 1.0;
    // Any point on the line of sight will do for the sky, and a nearer one is more exact.
    let clip = vec4f((uv - 0.5) * vec2f(2.0, -2.0), select(depth, 0.99, is_sky), 1.0);
    let unprojected = view.lenses[window].world_from_clip * clip;
    let position = unprojected.xyz / unprojected.w;
    if is_sky {
        return vec4f(sky(-normalize(towards_eye(eye, position))), 1.0) * frame.sky_opacity;
    }
    let surface = unpack_surface(textureLoad(gbuffer_colour, vec2i(pixel.xy), 0), shape);
    return vec4f(shade(surface, position, eye), 1.0);
}

// Returns colour that is already multiplied by its alpha.
@fragment
fn blend(placed: Placed) -> @location(0) vec4f {
    let texel = textureSample(picture, smooth_repeating, placed.uv);
    let depth = textureSampleLevel(gbuffer_depth, nearest, placed.clip.xy / view.size, 0.0).r;
    let window = window_of(textureLoad(gbuffer_shape, vec2i(placed.clip.xy), 0));
    // Another window's pixel shows only what is directly seen, on the viewer's side of it.
    let covered = window != lens.id && (lens.id != 0u || is_behind(view.lenses[window].entry, placed.position));
    if covered || placed.clip.z > depth || is_behind(lens.exit, placed.position) {
        discard;
    }
    let surface = surface_of(placed, vec4f(texel.rgb, 1.0));
    let opacity = placed.colour_and_opacity.a * texel.a;
    if placed.colour_and_opacity.a > 0.0 {
        return vec4f(shade(surface, placed.position, lens.eye) * opacity, opacity);
    }
    let softness = placed.material.w;
    let facing = saturate(dot(surface.normal, normalize(towards_eye(lens.eye, placed.position))));
    let falloff = pow(max(select(facing, 1.0 - facing, softness < 0.0), 1e-4), abs(softness));
    return vec4f(surface.colour * texel.a * falloff, 0.0);
}
