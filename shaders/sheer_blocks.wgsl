// Translucent blocks and liquids, blended within the lighting pass.
// It includes: frame surface block sky_map moments air light

@group(1) @binding(1) var gbuffer_shape: texture_2d<f32>;
@group(1) @binding(2) var gbuffer_depth: texture_2d<f32>;

// Metres of a liquid that hide two thirds of what is behind them.
const CLARITY = 3.2;

@vertex
fn place_sheer_block(item: BlockItem) -> Face {
    return face_of(item, false);
}

// The slope of a few waves. They repeat with the cells that the origin moves by, and with the time.
fn ripples(at: vec2f) -> vec2f {
    let ways = mat4x2f(19.0, 7.0, -11.0, 29.0, 43.0, -31.0, 23.0, 83.0);
    let swell = sin((at * mat2x2f(5.0, -3.0, 2.0, 7.0) / 64.0 + frame.air.time * 5.0) * 2.0 * PI) * 0.7;
    let phases = (at + swell) * ways / 64.0 + frame.air.time * vec4f(21.0, 27.0, 37.0, 46.0);
    return ways * (cos(phases * 2.0 * PI) * vec4f(1.6, 1.1, 0.6, 0.3)) * 1e-3;
}

// `depth` is the metres of it that the eye looks through.
fn liquid(face: Face, block: Block, depth: f32) -> vec4f {
    let lens = face.numbers.x;
    let way_to_eye = towards_eye(view.lenses[lens].eye, face.position);
    let to_eye = normalize(way_to_eye);
    let is_level = abs(face.normal.y) > 0.5;
    // On a fall, the ripples run down.
    let at = select(vec2f(dot(face.position, face.right) * 3.0, face.position.y + frame.air.time * 192.0), face.position.xz, is_level);
    let slope = ripples(at) / (1.0 + length(way_to_eye) / 45.0);
    let normal = normalize(face.normal + select(face.right * slope.x * 2.0 + vec3f(0.0, slope.y, 0.0), vec3f(slope.x, 0.0, slope.y), is_level));
    let sky = sky_share(1.0 - block.sky);
    let sun = sunlight_among_blocks(face.position, vec3f(0.0, 1.0, 0.0), 1.0 - block.sky);
    let ambient = sky_irradiance(vec3f(0.0, 1.0, 0.0)) * sky * AMONG_BLOCKS + least_light(1.0 - block.sky) + block.lamplight;
    let light = ambient + sun * saturate(frame.sun_direction.y);

    let body = select(1.0 - 0.72 * exp(-depth / CLARITY), 0.35, face.numbers.w == 1u);
    let deep = block.colour * mix(vec3f(0.8, 1.25, 1.0), vec3f(0.3, 0.5, 0.55), saturate(depth / 9.0));
    let foam = f32(is_level) * saturate(1.0 - depth * to_eye.y * 5.0 + slope.x * 4.0) * saturate(depth * 50.0) * 0.3;
    let fresnel = 0.03 + 0.8 * fifth_power(1.0 - saturate(dot(normal, to_eye)));
    let bounced = reflect(-to_eye, normal);
    let mirrored = sky_reflection(vec3f(bounced.x, abs(bounced.y), bounced.z), 0.05) * sky;
    let glint = sun * pow(max(dot(bounced, frame.sun_direction), 1e-4), 700.0) * 4.0;
    let covered = mix(body, 1.0, fresnel);
    let shown = mix((deep * body + foam * f32(face.numbers.w == 0u)) * light, mirrored, fresnel) + glint;
    return vec4f(through_air(shown / covered, way_to_eye, 1.0 - block.sky), 1.0) * covered;
}

// Returns colour that is already multiplied by its alpha.
@fragment
fn blend_block(face: Face) -> @location(0) vec4f {
    let spot = spot_of(face.uv_and_shade.xy);
    let lens = face.numbers.x;
    let uv = face.clip.xy * pixel();
    let depth = textureSampleLevel(gbuffer_depth, nearest, uv, 0.0).r;
    let window = window_of(textureLoad(gbuffer_shape, vec2i(face.clip.xy), 0));
    if is_further(face.clip.z, depth) || is_behind(view.lenses[lens].exit, face.position) || !shows_in(window, lens, face.position) {
        discard;
    }
    let unfaded = 1.0 - view.lenses[lens].tint.a;
    let colour = tile_colour(face, spot);
    let block = block_of(face, spot, colour.rgb);
    if face.numbers.z == LIQUID {
        return liquid(face, block, distance(unproject(lens, uv, depth), face.position)) * unfaded;
    }
    return vec4f(shade(surface_of_block(block), face.position, lens, 1.0), 1.0) * colour.a * unfaded;
}
