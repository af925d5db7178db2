// Blades of grass in the G-buffer pass. An instance is 32 blades on one sod, and a blade is a kite.
// It includes: frame surface srgb

// `Item` in `shared/render/src/grass.rs`.
struct Sod {
    @location(0) middle: vec3f,
    // In sRGB.
    @location(1) colour: vec4f,
    // The sky's, then red, green and blue.
    @location(2) light: vec4f,
    // Its side and its blades' height in centimetres, and which of its pages this is.
    @location(3) numbers: vec4u,
}

struct Blade {
    @builtin(position) clip: vec4f,
    @location(0) colour: vec3f,
    @location(1) @interpolate(flat, either) normal: vec3f,
    @location(2) @interpolate(flat, either) light: vec4f,
}

@vertex
fn place_blade(@builtin(vertex_index) vertex: u32, sod: Sod) -> Blade {
    let number = f32(sod.numbers.z * 32u + vertex / 4u);
    // The pattern repeats with the cells that the origin moves by.
    let spot = round(fract(sod.middle.xz / 64.0 + 1e-3) * 256.0);
    let chance = scatter(vec3f(spot * 1.31 + 5.0, number * 7.13 + 3.0));
    let kind = scatter(chance * 517.0 + 3.0);
    let foot = sod.middle + vec3f(chance.x - 0.5, 0.0, chance.y - 0.5) * f32(sod.numbers.x) * 0.01;

    // Blades sink one by one with distance from between the eyes, so both see the same. Snow buries them.
    let away = distance(sod.middle, frame.weather.viewer) / frame.weather.grass.x;
    let kept = saturate(1.0 - away);
    let count = 32.0 * mix(1.0, frame.weather.grass.z, kept * kept);
    let grown = saturate((count - number) / 6.0) * saturate(kept * 3.5) * (1.0 - 0.9 * frame.weather.settled * f32(WETNESS));
    let height = f32(sod.numbers.y) * 0.01 * frame.weather.grass.y * (0.45 + 0.75 * chance.z * chance.z) * grown;

    let phases = vec2f(dot(foot.xz, vec2f(5.0, 2.0)), dot(foot.xz, vec2f(19.0, -11.0))) / 64.0 - frame.air.time * vec2f(18.0, 41.0);
    let gust = dot(sin(phases * 2.0 * PI + vec2f(0.0, kind.z * 2.0)), vec2f(0.35, 0.15)) + 0.45;
    let lean = (kind.xy - 0.5) * 0.8 + vec2f(0.92, 0.38) * gust * frame.weather.wind * 1.3;
    let corner = vertex & 3u;
    let rise = select(0.35, f32(corner / 2u) * 1.25 - 0.25, (corner & 1u) == 1u);
    let facing = vec2f(cos(kind.z * 40.0), sin(kind.z * 40.0));
    let width = height * (0.06 + 0.1 * away) * select(f32(corner) - 1.0, 0.0, (corner & 1u) == 1u);
    let aside = lean * rise * rise * height + facing * width;
    let position = foot + vec3f(aside.x, height * rise * inverseSqrt(1.0 + dot(lean, lean) * rise * rise), aside.y);

    let tint = mix(vec3f(0.92, 1.0, 0.95), vec3f(1.25, 1.1, 0.8), kind.x * kind.x) * mix(0.72, 1.3, saturate(rise));
    return Blade(
        view.lenses[0].clip_from_world * vec4f(position, 1.0),
        decode_srgb(sod.colour.rgb) * tint,
        // It is lit much as the ground that it stands on.
        normalize(vec3f(facing.y * 0.3, 1.0, -facing.x * 0.3)),
        sod.light,
    );
}

@fragment
fn fill_blade(blade: Blade) -> Packed {
    if BLOCKS {
        return pack_block(Block(blade.colour, blade.normal, THIN_FINISH, blade.light.x, spread_light(blade.light.yzw)), 0u, 0.5);
    }
    return pack_surface(Surface(blade.colour, 0.0, blade.normal, 1.0, 0.0, true, 0.0, vec3f(0.0), false), 0u);
}
