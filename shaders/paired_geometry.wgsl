// Solid meshes for both eyes in one pass. Each eye has the lens of its own number.
// It includes: frame surface page

@vertex
fn place(item: Item, @builtin(view_index) eye: u32) -> Placed {
    return placed(Item(item.corner, item.numbers | vec2u(eye << 24u, 0u)));
}

@fragment
fn fill(placed: Placed) -> Packed {
    return pack_surface(surface_of(placed, texel_of(placed)), 0u);
}
