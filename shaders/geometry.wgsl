// The G-buffer pass: solid surfaces, and the windows that more of them are seen through.
// It includes: frame surface page

// Metres by which a window wins over the wall that it is on, and over what is painted there.
const WINDOW_BIAS = 0.012;
// Metres that a window keeps from an eye, so that it never shrinks to a line.
const WINDOW_STANDOFF = 0.002;

@vertex
fn place(item: Item) -> Placed {
    return placed(item);
}

@fragment
fn fill(placed: Placed) -> Packed {
    return pack_surface(surface_of(placed, texel_of(placed)), 0u);
}

@vertex
fn place_cut(item: Item) -> Placed {
    return with_clearance(placed(item), object_of(item));
}

// Its own entry point, because a shader that may discard loses the early depth test.
@fragment
fn fill_cut(placed: Placed) -> Packed {
    let texel = texel_of(placed);
    if any(placed.clearance < vec2f(0.0)) || (placed.numbers.z == KIND_CUTOUT && texel.a < 0.5) {
        discard;
    }
    return pack_surface(surface_of(placed, texel), placed.numbers.x);
}

struct Pane {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(flat, either) lens: u32,
}

// Four vertices for each lens, counted from the direct one.
@vertex
fn place_pane(@builtin(vertex_index) index: u32) -> Pane {
    let id = index / 4u;
    let parent = view.lenses[id].parent;
    let corner = vec2f(f32(index & 1u), f32((index >> 1u) & 1u)) * 2.0 - 1.0;
    let normal = view.lenses[id].entry.xyz;
    var position = view.lenses[id].centre + view.lenses[id].right * corner.x + view.lenses[id].up * corner.y;
    let clearance = dot(towards_eye(view.lenses[parent].eye, position), normal);
    position -= normal * clamp(WINDOW_STANDOFF - clearance, 0.0, 2.0 * WINDOW_STANDOFF);
    let clip = view.lenses[parent].clip_from_world * vec4f(position, 1.0);
    // The near plane must not cut a window that a head is passing through. Its depth comes later.
    return Pane(vec4f(clip.xy, clip.w * 0.5, clip.w), position, id);
}

struct Marked {
    @location(0) colour: vec4f,
    @location(1) shape: vec4f,
    @builtin(frag_depth) depth: f32,
}

// Gives the pixels in which a window shows to its lens, in the G-buffer and in the stencil.
@fragment
fn mark_pane(pane: Pane) -> Marked {
    let parent = view.lenses[pane.lens].parent;
    if is_behind(view.lenses[parent].exit, pane.position) {
        discard;
    }
    let normal = view.lenses[pane.lens].entry.xyz;
    let way = towards_eye(view.lenses[parent].eye, pane.position);
    let nearer = pane.position + way * min(WINDOW_BIAS / max(dot(way, normal), 1e-4), 0.999);
    let clip = view.lenses[parent].clip_from_world * vec4f(nearer, 1.0);
    let packed = pack_surface(Surface(vec3f(0.0), 0.0, normal, 1.0, 0.0, false, 0.0, vec3f(0.0), false), pane.lens);
    return Marked(packed.colour, packed.shape, saturate(clip.z / max(clip.w, 1e-6)));
}

@vertex
fn cover_far_plane(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(cover_corner(index), FAR, 1.0);
}

// Only the depth is written, which empties the marked pixels.
@fragment
fn open_window() {}
