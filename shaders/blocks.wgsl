// Blocks in the shadow and G-buffer passes.
// It includes: frame surface block

@vertex
fn cast_block(item: BlockItem) -> Face {
    var face = face_of(item, true);
    // What is nearer the sun than the map reaches is pressed flat against it.
    face.clip.z = max(face.clip.z, 0.0);
    return face;
}

@fragment
fn cast_holed_block(face: Face) {
    let texel = vec2u(fract(face.uv_and_shade.xy) * TILE_SIDE) % vec2u(16u);
    if textureLoad(tile_colours, texel, face.numbers.y, 0).a < 0.5 {
        discard;
    }
}

// What glass takes from sunlight adds up, and alpha keeps the nearest pane's depth.
@fragment
fn tint_sunlight(face: Face) -> @location(0) vec4f {
    if face.numbers.z == LIQUID {
        discard;
    }
    let texel = vec2u(fract(face.uv_and_shade.xy) * TILE_SIDE) % vec2u(16u);
    let glass = textureLoad(tile_colours, texel, face.numbers.y, 0);
    let hue = glass.rgb / max(max(glass.r, glass.g), max(glass.b, 0.25));
    return vec4f(-log(mix(vec3f(1.0), hue, saturate(glass.a * 2.2)) * 0.97 + 0.03), 1.0 - face.clip.z);
}

@vertex
fn place_block(item: BlockItem) -> Face {
    return face_of(item, false);
}

@fragment
fn fill_block(face: Face) -> Packed {
    return whole_face(face);
}

// Its own entry point, because a shader that may discard loses the early depth test.
@fragment
fn fill_cut_block(face: Face) -> Packed {
    return cut_face(face);
}
