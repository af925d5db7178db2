// The G-buffer pass: solid surfaces, and the windows that more of them are seen through.

// Metres by which a window wins over the wall that it is on, and over what is painted there.
const WINDOW_BIAS = 0.012;
// Metres that a window keeps from an eye, so that it never shrinks to a line.
const WINDOW_STANDOFF = 0.002;

@fragment
fn fill(placed: Placed) -> Packed {
    return pack_surface(surface_of(placed, textureSample(picture, smooth_repeating, placed.uv)), 0u);
}

// Its own entry point, because a shader that may discard loses the early depth test.
@fragment
fn fill_through_window(placed: Placed) -> Packed {
    let texel = textureSample(picture, smooth_repeating, placed.uv);
    if is_behind(lens.exit, placed.position) {
        discard;
    }
    return pack_surface(surface_of(placed, texel), lens.id);
}

struct Pane {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec3f,
}

@vertex
fn place_pane(@builtin(vertex_index) index: u32, instance: Instance) -> Pane {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let normal = to_world(instance, vec4f(0.0, 0.0, 1.0, 0.0));
    var position = to_world(instance, vec4f(corner, 0.0, 1.0));
    let clearance = dot(towards_eye(lens.eye, position), normal);
    position -= normal * clamp(WINDOW_STANDOFF - clearance, 0.0, 2.0 * WINDOW_STANDOFF);
    let clip = lens.clip_from_world * vec4f(position, 1.0);
    // The near plane must not cut a window that a head is passing through. Its depth comes later.
    return Pane(vec4f(clip.xy, clip.w * 0.5, clip.w), position, normal, instance.colour_and_opacity.rgb);
}

struct Marked {
    @location(0) colour: vec4f,
    @location(1) shape: vec4f,
    @builtin(frag_depth) depth: f32,
}

// A window as a glowing pane. The stencil marks it if it is to be seen through.
@fragment
fn mark_pane(pane: Pane) -> Marked {
    if is_behind(lens.exit, pane.position) {
        discard;
    }
    let way = towards_eye(lens.eye, pane.position);
    let nearer = pane.position + way * min(WINDOW_BIAS / max(dot(way, pane.normal), 1e-4), 0.999);
    let clip = lens.clip_from_world * vec4f(nearer, 1.0);
    let packed = pack_surface(Surface(pane.colour, 1.0, pane.normal, 1.0, 0.0), lens.id);
    return Marked(packed.colour, packed.shape, saturate(clip.z / max(clip.w, 1e-6)));
}

@vertex
fn cover_far_plane(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(cover_corner(index), 1.0, 1.0);
}

// Empties the marked pixels, and gives them to the window.
@fragment
fn open_window() -> Packed {
    return pack_surface(Surface(vec3f(0.0), 0.0, vec3f(0.0, 1.0, 0.0), 1.0, 0.0), lens.id);
}
