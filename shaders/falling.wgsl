// Rain and snow, blended within the lighting pass. Each drop has its place in a box that repeats
// through the world, so both eyes see the same drops, and they stay put when the head moves.
// It includes: frame surface sky_map moments air light cloud weather

@group(1) @binding(1) var gbuffer_shape: texture_2d<f32>;
@group(1) @binding(2) var gbuffer_depth: texture_2d<f32>;

// Metres along the box's side. It divides the cells that the origin moves by.
const BOX = 16.0;

struct Drop {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) colour: vec4f,
    @location(3) @interpolate(flat, either) lens: u32,
}

// An instance is 32 drops. From its lowest bit: its number (10), whether it is snow, and the lens.
@vertex
fn place_drop(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Drop {
    let lens = instance >> 11u;
    let is_snow = (instance & 1024u) != 0u;
    let seed = vec3f(f32(instance & 1023u) * 1.7 + 3.0, f32(vertex / 4u) * 13.1 + 7.0, f32(is_snow) * 40.0 + 9.0);
    let chance = scatter(seed);
    let kind = scatter(seed.yzx + 17.0);
    // Whole boxes in each turn of the time, so that nothing jumps when that starts again.
    let boxes = select(vec3f(3.0, -32.0 - floor(kind.x * 10.0), 1.0), vec3f(2.0, -4.0 - floor(kind.x * 3.0), 1.0), is_snow);
    let eye = view.lenses[lens].eye.xyz;
    let flutter = sin((frame.air.time * vec3f(19.0, 0.0, 23.0) + kind) * 2.0 * PI) * 0.25 * f32(is_snow);
    let way = (fract(chance + fract(boxes * frame.air.time) + (flutter - eye) / BOX) - 0.5) * BOX;
    let metres = length(way);
    let corner = vec2f(f32(((vertex + 1u) >> 1u) & 1u), f32((vertex >> 1u) & 1u)) * 2.0 - 1.0;
    let right = normalize(cross(boxes, way));
    // A far drop is widened and made fainter, so that it never falls between pixels.
    let width = select(0.0022, 0.012 + 0.012 * kind.y, is_snow);
    let shown = max(width, metres * 1.1 / view.size.y);
    let along = select(normalize(boxes) * 0.24, normalize(cross(way, right)) * shown, is_snow);
    let position = eye + way + right * corner.x * shown + along * corner.y;
    let fade = smoothstep(0.25, 0.9, metres) * (1.0 - smoothstep(BOX * 0.38, BOX * 0.5, metres));
    let opacity = select(0.55 * sqrt(width / shown), width / shown, is_snow) * fade;
    let light = fog_colour() * select(1.7, 2.2, is_snow) + least_light(0.0);
    return Drop(view.lenses[lens].clip_from_world * vec4f(position, 1.0), position, corner, vec4f(light, 1.0) * opacity, lens);
}

@fragment
fn blend_drop(drop: Drop) -> @location(0) vec4f {
    let uv = drop.clip.xy * pixel();
    let depth = textureSampleLevel(gbuffer_depth, nearest, uv, 0.0).r;
    let shape = textureLoad(gbuffer_shape, vec2i(drop.clip.xy), 0);
    dive(uv);
    let is_hidden = is_further(drop.clip.z, depth) || !shows_in(window_of(shape), drop.lens, drop.position);
    if is_hidden || is_deep(drop.position) || submerged || is_behind(view.lenses[drop.lens].exit, drop.position) {
        discard;
    }
    // At the far end of a portal there is no map of roofs, so it goes by what is behind the drop.
    let open = unroofed(drop.position, f32(depth == FAR || unpack_surface(vec4f(0.0), shape).shelter < 0.05));
    return drop.colour * saturate(1.0 - dot(drop.uv, drop.uv)) * open * (1.0 - view.lenses[drop.lens].tint.a);
}
