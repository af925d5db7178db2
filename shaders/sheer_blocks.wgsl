// Translucent blocks and liquids, blended within the lighting pass.
// It includes: frame surface block sky_map moments air light cloud weather water

@group(1) @binding(1) var gbuffer_shape: texture_2d<f32>;
@group(1) @binding(2) var gbuffer_depth: texture_2d<f32>;

@vertex
fn place_sheer_block(item: BlockItem) -> Face {
    return face_of(item, false);
}

fn liquid(face: Face, block: Block, uv: vec2f) -> vec4f {
    let lens = face.numbers.x;
    let is_level = abs(face.normal.y) > 0.5;
    // On a fall, the ripples run down.
    let at = select(vec2f(dot(face.position, face.right) * 3.0, face.position.y + frame.air.time * 192.0), face.position.xz, is_level);
    let slope = ripples(at, length(towards_eye(view.lenses[lens].eye, face.position)));
    let tilt = select(face.right * slope.x * 2.0 + vec3f(0.0, slope.y, 0.0), vec3f(slope.x, 0.0, slope.y), is_level);
    // Level water takes its tile's mean colour, since the waves are pattern enough.
    let mean = textureLoad(tile_colours, vec2u(0u), face.numbers.y, 4).rgb;
    let colour = select(block.colour, mean, is_level);
    return water_surface(Water(face.position, face.normal, colour, 1.0 - block.sky, block.lamplight, lens, uv), tilt);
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
    dive(uv);
    if face.numbers.z == LIQUID {
        return liquid(face, block, uv) * unfaded;
    }
    return vec4f(shade(surface_of_block(block), face.position, lens, 1.0), 1.0) * colour.a * unfaded;
}
