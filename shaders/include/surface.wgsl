// A surface, and its eight bytes in the G-buffer.
//
//   colour (8 bits each, sRGB): red, green, blue, and the square root of glow / 16
//   shape (10, 10, 10, 2 bits): the normal, octahedral; window id (4) and roughness (6); finish
//
// The finish is 0, 1 or 2 for no, half or all metal, and 3 for a colour that holds its own light.

const MAX_GLOW = 16.0;
const MAX_BAKED = 2.0;

struct Surface {
    colour: vec3f,
    glow: f32,
    normal: vec3f,
    roughness: f32,
    metal: f32,
    baked: bool,
}

struct Packed {
    @location(0) colour: vec4f,
    @location(1) shape: vec4f,
}

fn fold_octahedron(point: vec2f) -> vec2f {
    return (1.0 - abs(point.yx)) * select(vec2f(-1.0), vec2f(1.0), point >= vec2f(0.0));
}

fn pack_surface(surface: Surface, window: u32) -> Packed {
    let normal = surface.normal / dot(abs(surface.normal), vec3f(1.0));
    let octahedral = select(fold_octahedron(normal.xz), normal.xz, normal.y >= 0.0);
    let roughness = u32(round(saturate(surface.roughness) * 63.0));
    let finish = select(round(saturate(surface.metal) * 2.0), 3.0, surface.baked);
    return Packed(
        vec4f(surface.colour / select(1.0, MAX_BAKED, surface.baked), sqrt(surface.glow / MAX_GLOW)),
        vec4f(octahedral * 0.5 + 0.5, f32(window * 64u + roughness) / 1023.0, finish / 3.0),
    );
}

fn window_of(shape: vec4f) -> u32 {
    return u32(round(shape.z * 1023.0)) / 64u;
}

fn unpack_surface(colour: vec4f, shape: vec4f) -> Surface {
    let octahedral = shape.xy * 2.0 - 1.0;
    let y = 1.0 - abs(octahedral.x) - abs(octahedral.y);
    let level = select(fold_octahedron(octahedral), octahedral, y >= 0.0);
    let roughness = f32(u32(round(shape.z * 1023.0)) % 64u) / 63.0;
    let normal = normalize(vec3f(level.x, y, level.y));
    let baked = shape.w > 0.9;
    let shown = colour.rgb * select(1.0, MAX_BAKED, baked);
    return Surface(shown, colour.a * colour.a * MAX_GLOW, normal, roughness, select(shape.w * 1.5, 0.0, baked), baked);
}
