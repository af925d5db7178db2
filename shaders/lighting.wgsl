// The lighting pass: every pixel lit once, through its own window's lens; then the sea, glass, light
// and particles.
// It includes: frame surface page sky_map moments air light cloud weather heavens water

@group(1) @binding(0) var gbuffer_colour: texture_2d<f32>;
@group(1) @binding(1) var gbuffer_shape: texture_2d<f32>;
// WebGL2 reads depth rightly only as a plain texture, through a sampler.
@group(1) @binding(2) var gbuffer_depth: texture_2d<f32>;
@group(1) @binding(6) var occlusion: texture_2d<f32>;

// Far more than can be shown, and far less than a half float holds.
const MAX_LIGHT = 256.0;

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

fn sky(direction: vec3f, eye_height: f32) -> vec3f {
    if OUTDOORS || BLOCKS {
        return open_sky(direction, eye_height);
    }
    let uv = sky_uv(direction);
    let near_sun = max(dot(direction, frame.sun_direction), 1e-4);
    let halo = (0.5 * pow(near_sun, 90.0) + 0.12 * pow(near_sun, 7.0)) * (1.0 - 0.7 * frame.atmosphere);
    let sun = 6.0 * smoothstep(0.9992, 0.9995, near_sun) + halo;
    let layer = direction.xz / (abs(direction.y) + 0.25) * vec2f(1.1, 2.6);
    let density = 0.58 * noise(layer) + 0.28 * noise(layer * 2.3 + 7.0) + 0.14 * noise(layer * 5.9);
    let cloudiness = smoothstep(0.52, 0.85, density) * smoothstep(0.0, 0.15, direction.y);
    let cloud = frame.horizon * 0.75 + frame.zenith * 0.3 + frame.sun * 0.2 * near_sun;
    return mix(sky_level(uv, 0.0), cloud, cloudiness * 0.65) + frame.sun * sun;
}

@fragment
fn light_pixel(covered: Covered) -> @location(0) vec4f {
    let shape = textureLoad(gbuffer_shape, vec2i(covered.clip.xy), 0);
    let depth = textureSampleLevel(gbuffer_depth, nearest, covered.uv, 0.0).r;
    let lens = window_of(shape);
    let is_sky = depth == FAR;
    let position = unproject(lens, covered.uv, select(depth, DISTANT, is_sky));
    dive(covered.uv);
    let eye = view.lenses[lens].eye;
    var light = vec4f(0.0);
    var sky_shown = 1.0;
    if !is_sky {
        var openness = 1.0;
        if OCCLUSION {
            openness = textureSampleLevel(occlusion, smooth_clamped, within(covered.uv, pixel() * 2.0), 0.0).r;
        }
        let surface = unpack_surface(textureLoad(gbuffer_colour, vec2i(covered.clip.xy), 0), shape);
        light = vec4f(min(shade(weathered(surface, position), position, lens, openness), vec3f(MAX_LIGHT)), 1.0);
        // A hill that has faded away must not leave its outline among the clouds and stars.
        let open = sky_share(min(surface.shelter, frame.air.shelter));
        sky_shown = select(0.0, smoothstep(0.8, 1.0, towards_rim(towards_eye(eye, position))) * open, BLOCKS);
    }
    if is_deep(eye.xyz) {
        light = select(light, vec4f(through_depths(vec3f(0.0), 1e4), 1.0), is_sky);
    } else if sky_shown > 0.0 {
        light = mix(light, vec4f(sky(-normalize(towards_eye(eye, position)), eye.y), 1.0) * frame.sky_opacity, sky_shown);
    }
    let tint = view.lenses[lens].tint;
    // The grain hides the steps of a target with few bits.
    let dither = 1.0 + (grain(covered.clip.xy) - 0.5) * LIGHT_STEP;
    return mix(light, vec4f(tint.rgb, 1.0), tint.a) * vec4f(dither, 1.0);
}

// Starts the pass that blends over a world which was lit in an earlier one.
@fragment
fn copy_light(covered: Covered) -> @location(0) vec4f {
    return textureLoad(lit_behind, vec2i(covered.clip.xy), 0);
}

// The sea is wherever a line of sight crosses its level, so it has no triangles and no end.
@fragment
fn blend_sea(covered: Covered) -> @location(0) vec4f {
    let lens = window_of(textureLoad(gbuffer_shape, vec2i(covered.clip.xy), 0));
    let start = unproject(lens, covered.uv, 1.0 - FAR);
    let end = unproject(lens, covered.uv, depth_at(covered.uv));
    let heights = vec2f(start.y, end.y) - frame.weather.sea.w;
    let position = mix(start, end, heights.x / (heights.x - heights.y));
    if heights.x * heights.y >= 0.0 || is_behind(view.lenses[lens].exit, position) {
        discard;
    }
    dive(covered.uv);
    let water = Water(position, vec3f(0.0, sign(heights.x), 0.0), frame.weather.sea.rgb, 0.0, vec3f(0.0), lens, covered.uv);
    let slope = ripples(position.xz, length(towards_eye(view.lenses[lens].eye, position)));
    return water_surface(water, vec3f(slope.x, 0.0, slope.y)) * (1.0 - view.lenses[lens].tint.a);
}

fn placed_particle(item: Item, object: u32) -> Placed {
    let lens = lens_of(item);
    let centre = field(object, 0u).xyz;
    let radius = field(object, 2u).x;
    let to_eye = normalize(towards_eye(view.lenses[lens].eye, centre));
    // It faces the eye, not the screen, so that it does not turn with the head.
    let streak = field(object, 1u).xyz;
    let across = cross(streak + vec3f(1e-6, 2e-5, 3e-6), to_eye);
    let right = across / max(length(across), 1e-12);
    let up = cross(to_eye, right);
    let index = corner_of(item);
    let corner = vec2f(f32(((index + 1u) >> 1u) & 1u), f32((index >> 1u) & 1u)) * 2.0 - 1.0;
    let position = centre + (right * corner.x + up * corner.y) * radius + streak * corner.y;
    return Placed(
        view.lenses[lens].clip_from_world * vec4f(position, 1.0),
        position,
        to_eye,
        corner,
        field(object, 3u),
        vec4f(radius),
        vec2f(1.0),
        vec3u(lens, 0u, KIND_PARTICLE),
    );
}

@vertex
fn place_blended(item: Item) -> Placed {
    if item.numbers.y < PARTICLES {
        return with_clearance(placed(item), object_of(item));
    }
    let count = item.numbers.y - PARTICLES;
    let object = object_of(item) + min(item.corner / 4u, count - 1u);
    var particle = with_clearance(placed_particle(item, object), object);
    if item.corner / 4u >= count {
        particle.clip = vec4f(2.0, 2.0, 0.0, 1.0);
    }
    return particle;
}

// Returns colour that is already multiplied by its alpha.
@fragment
fn blend(placed: Placed) -> @location(0) vec4f {
    let texel = texel_of(placed);
    let lens = placed.numbers.x;
    let uv = placed.clip.xy * pixel();
    let depth = textureSampleLevel(gbuffer_depth, nearest, uv, 0.0).r;
    let window = window_of(textureLoad(gbuffer_shape, vec2i(placed.clip.xy), 0));
    if is_further(placed.clip.z, depth) || any(placed.clearance < vec2f(0.0)) || !shows_in(window, lens, placed.position) {
        discard;
    }
    let unfaded = 1.0 - view.lenses[lens].tint.a;
    if placed.numbers.z == KIND_PARTICLE {
        let dot_shape = saturate(1.0 - dot(placed.uv, placed.uv));
        // It thins out where it meets a surface, so that no edge is cut in it.
        let room = saturate(distance(unproject(lens, uv, depth), placed.position) / placed.material.x);
        return placed.colour_and_opacity * dot_shape * dot_shape * room * unfaded;
    }
    let surface = surface_of(placed, vec4f(texel.rgb, 1.0));
    if placed.colour_and_opacity.a > 0.0 {
        dive(uv);
        return vec4f(shade(surface, placed.position, lens, 1.0), 1.0) * placed.colour_and_opacity.a * texel.a * unfaded;
    }
    let softness = placed.material.w;
    let facing = saturate(dot(surface.normal, normalize(towards_eye(view.lenses[lens].eye, placed.position))));
    let falloff = pow(max(select(facing, 1.0 - facing, softness < 0.0), 1e-4), abs(softness));
    return vec4f(surface.colour * texel.a * falloff * unfaded, 0.0);
}
