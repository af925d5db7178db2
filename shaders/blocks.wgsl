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

fn packed_face(face: Face, spot: Spot, colour: vec3f) -> Packed {
    // Light is rounded texel by texel, so that both eyes see the same grain, and it stays still.
    let chance = fract(dot(floor(fract(face.uv_and_shade.xy) * TILE_SIDE), vec2f(0.75487767, 0.56984029)));
    return pack_block(block_of(face, spot, colour), face.numbers.x, chance * 0.9 + 0.05);
}

@fragment
fn fill_block(face: Face) -> Packed {
    let spot = spot_of(face.uv_and_shade.xy);
    return packed_face(face, spot, tile_colour(face, spot).rgb);
}

// Its own entry point, because a shader that may discard loses the early depth test.
@fragment
fn fill_cut_block(face: Face) -> Packed {
    let spot = spot_of(face.uv_and_shade.xy);
    let colour = tile_colour(face, spot);
    if is_hole(face, spot, colour) || is_behind(view.lenses[face.numbers.x].exit, face.position) {
        discard;
    }
    return packed_face(face, spot, colour.rgb);
}
