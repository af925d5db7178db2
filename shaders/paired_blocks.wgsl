// Blocks for both eyes in one pass. Each eye has the lens of its own number.
// It includes: frame surface block

@vertex
fn place_block(item: BlockItem, @builtin(view_index) eye: u32) -> Face {
    var face = face_of(BlockItem(item.vertex, item.corner, item.numbers | (eye << 26u)), false);
    face.numbers.x = 0u;
    return face;
}

@fragment
fn fill_block(face: Face) -> Packed {
    return whole_face(face);
}

@fragment
fn fill_cut_block(face: Face) -> Packed {
    return cut_face(face);
}
