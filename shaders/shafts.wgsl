// Fog with a shape: banks that drift, and shafts where the sun comes between shadows.
// It includes: frame surface sky_map moments air light cloud weather coarse

const STEPS = 8.0;
// What a metre of the clearest air scatters.
const DUST = 0.0007;

// Gives the share of the sun's light that is scattered, and that of the view which banks hide.
@fragment
fn march_air(covered: Covered) -> @location(0) vec4f {
    let seen = sighted(floor(covered.clip.xy) * 2.0);
    let eye = view.lenses[seen.lens].eye;
    dive(seen.uv);
    if eye.w == 0.0 || submerged || is_deep(eye.xyz) {
        return vec4f(vec3f(0.0), metres_to(seen));
    }
    let direction = normalize(seen.position - eye.xyz);
    // Water is not in the depths that are read, so the march stops at the fog's floor.
    let to_floor = select(1e4, (eye.y - frame.weather.floor) / max(-direction.y, 1e-4), eye.y > frame.weather.floor);
    let metres = min(min(metres_to(seen), SHAFT_REACH), to_floor + 2.0);
    let open = select(1.0, 1.0 - smoothstep(0.85, 1.0, frame.air.shelter), seen.lens == 0u);
    // Dust shows most against the dark of a room or a wood.
    let dust = DUST * (1.0 + 24.0 * min(frame.air.shelter, 0.4) * exp(-metres / 30.0));
    var sun = 0.0;
    var clear = vec2f(1.0);
    for (var step = tile_chance(covered.clip.xy); step < STEPS; step += 1.0) {
        let share = step / STEPS;
        let at = eye.xyz + direction * metres * share * share;
        let stride = metres * 2.0 * share / STEPS * open * f32(!is_behind(view.lenses[seen.lens].exit, at));
        let even = fog_at(at.y);
        var bank = 0.0;
        if even > 2e-4 {
            let wisps = flat_noise(at.xz / 64.0 + (at.y - frame.weather.floor) * vec2f(0.011, 0.007) + frame.air.time * vec2f(-1.0, 0.0)).r;
            bank = even * 2.2 * smoothstep(0.5, 0.7, wisps);
        }
        sun += clear.x * (1.0 - exp(-(even * 0.7 + bank * 0.7 + dust) * stride)) * sun_reaches(at);
        clear *= exp(-vec2f(even + bank, bank) * stride);
    }
    return vec4f(sun * between_clouds(eye.xyz + direction * metres * 0.4), 1.0 - clear.y, 0.0, metres_to(seen));
}

@fragment
fn add_air(covered: Covered) -> @location(0) vec4f {
    let seen = sighted(covered.clip.xy);
    let air = enlarged(covered.clip.xy, seen);
    let light = textureLoad(lit_world, vec2i(covered.clip.xy), 0);
    let direction = -normalize(towards_eye(view.lenses[seen.lens].eye, seen.position));
    return vec4f(mix(light.rgb, fog_colour(), air.y) + frame.sun * air.x * glare(direction), light.a);
}
