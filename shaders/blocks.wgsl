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
