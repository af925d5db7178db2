// Bakes, once, the noise that clouds, fog, waves and puddles are made from. It repeats.
// It includes: frame

fn chance_in(cell: vec2f, period: f32) -> vec3f {
    let wrapped = cell - floor((cell + 0.5) / period) * period;
    return scatter(vec3f(wrapped * 1.37 + 11.0, period));
}

// Slopes at the corners of a grid, blended: about -0.5 to 0.5.
fn rolling(uv: vec2f, cells: f32) -> f32 {
    let at = uv * cells;
    var sum = 0.0;
    for (var index = 0u; index < 4u; index++) {
        let corner = floor(at) + vec2f(f32(index & 1u), f32(index >> 1u));
        let shares = smoothstep(vec2f(0.0), vec2f(1.0), 1.0 - abs(at - corner));
        sum += dot(chance_in(corner, cells).xy * 2.0 - 1.0, at - corner) * shares.x * shares.y;
    }
    return sum;
}

// Domes about scattered points: about 0 to 1.
fn billows(uv: vec2f, cells: f32) -> f32 {
    let at = uv * cells;
    var least = 1.0;
    for (var index = 0u; index < 9u; index++) {
        let cell = floor(at) + vec2f(f32(index % 3u), f32(index / 3u)) - 1.0;
        least = min(least, distance(at, cell + chance_in(cell, cells).xy));
    }
    return 1.0 - least;
}

@fragment
fn bake_noise(covered: Covered) -> @location(0) vec4f {
    let uv = covered.uv;
    let texel = floor(covered.clip.xy);
    return vec4f(
        0.5 + 0.6 * rolling(uv, 5.0) + 0.33 * rolling(uv, 11.0) + 0.16 * rolling(uv, 23.0) + 0.07 * rolling(uv, 47.0),
        0.6 * billows(uv, 9.0) + 0.27 * billows(uv, 19.0) + 0.13 * billows(uv, 41.0) - 0.07,
        chance_in(texel, 256.0).z,
        chance_in(texel + vec2f(37.0, 17.0), 256.0).z,
    );
}
