// A surface, and its eight bytes in the G-buffer.
//
//   colour (8 bits each, sRGB): red, green, blue, and the square root of glow / 16
//   shape (10, 10, 10, 2 bits): the normal, octahedral; window id (4) and roughness (6); finish
//
// The finish is 0, 1 or 2 for no, half or all metal, and 3 for a colour that holds its own light.
// In a world of blocks, finish 1 is a block's face, which spends its bits otherwise:
//
//   colour: red, green, blue, and the square root of the lamplight's luminance / 5
//   shape: the normal (5, 5), the lamplight's red and green shares (4, 4), sky (5), finish (3); window id

const MAX_GLOW = 16.0;
const MAX_BAKED = 2.0;
const MAX_LAMPLIGHT = 5.0;
// With `LEAF_LIGHT`, the finish of a block that marks it as thin.
const THIN_FINISH = 4.0;

struct Surface {
    colour: vec3f,
    glow: f32,
    normal: vec3f,
    roughness: f32,
    metal: f32,
    baked: bool,
    // Among blocks: how much of the sky they hide, and the light of those that glow.
    shelter: f32,
    lamplight: vec3f,
    // Whether light comes through it, as through a leaf.
    thin: bool,
}

// A block's face, with the light that has spread to it.
struct Block {
    colour: vec3f,
    normal: vec3f,
    // From 0 to 5 it grows rougher. 6 and 7 are smooth and dull metal.
    finish: f32,
    sky: f32,
    lamplight: vec3f,
}

struct Packed {
    @location(0) colour: vec4f,
    @location(1) shape: vec4f,
}

// The light of glowing blocks, from its levels. Each channel falls by as much for each block, which
// alone would leave only the strongest.
fn spread_light(levels: vec3f) -> vec3f {
    let squares = levels * levels;
    return mix(squares * levels, vec3f(dot(squares * squares, vec3f(0.333))), 0.15) * 1.15;
}

fn fold_octahedron(point: vec2f) -> vec2f {
    return (1.0 - abs(point.yx)) * select(vec2f(-1.0), vec2f(1.0), point >= vec2f(0.0));
}

fn octahedral_of(direction: vec3f) -> vec2f {
    let normal = direction / dot(abs(direction), vec3f(1.0));
    return select(fold_octahedron(normal.xz), normal.xz, normal.y >= 0.0);
}

fn normal_of(octahedral: vec2f) -> vec3f {
    let y = 1.0 - abs(octahedral.x) - abs(octahedral.y);
    let level = select(fold_octahedron(octahedral), octahedral, y >= 0.0);
    return normalize(vec3f(level.x, y, level.y));
}

fn pack_surface(surface: Surface, window: u32) -> Packed {
    let octahedral = octahedral_of(surface.normal);
    let roughness = u32(round(saturate(surface.roughness) * 63.0));
    let metal = select(round(saturate(surface.metal) * 2.0), round(saturate(surface.metal)) * 2.0, BLOCKS);
    let finish = select(metal, 3.0, surface.baked);
    return Packed(
        vec4f(surface.colour / select(1.0, MAX_BAKED, surface.baked), sqrt(surface.glow / MAX_GLOW)),
        vec4f(octahedral * 0.5 + 0.5, f32(window * 64u + roughness) / 1023.0, finish / 3.0),
    );
}

// `chance`, from 0 to 1, decides which way its light is rounded.
fn pack_block(block: Block, window: u32, chance: f32) -> Packed {
    let normal = vec2u(octahedral_of(block.normal) * 15.0 + 15.5);
    let shares = (block.lamplight + 1e-5) / dot(block.lamplight + 1e-5, vec3f(1.0));
    let hue = vec2u(shares.rg * 15.0 + vec2f(chance, 1.0 - chance));
    let bits = normal.x | (normal.y << 5u) | (hue.x << 10u) | (hue.y << 14u)
        | (u32(block.sky * 30.0 + chance) << 18u) | (u32(block.finish + 0.5) << 23u) | (window << 26u);
    return Packed(
        vec4f(block.colour, sqrt(dot(block.lamplight, LUMINANCE) / MAX_LAMPLIGHT)),
        vec4f(vec3f((vec3u(bits) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) / 1023.0, 1.0 / 3.0),
    );
}

fn unpack_block(colour: vec4f, shape: vec4f) -> Block {
    let words = vec3u(round(shape.xyz * 1023.0));
    let bits = words.x | (words.y << 10u) | (words.z << 20u);
    let fields = vec4f((vec4u(bits) >> vec4u(0u, 5u, 10u, 14u)) & vec4u(31u, 31u, 15u, 15u));
    let hue = vec3f(fields.zw, max(15.0 - fields.z - fields.w, 0.0));
    let lamplight = hue * (colour.a * colour.a * MAX_LAMPLIGHT / dot(hue, LUMINANCE));
    return Block(colour.rgb, normal_of(fields.xy / 15.0 - 1.0), f32((bits >> 23u) & 7u), f32((bits >> 18u) & 31u) / 30.0, lamplight);
}

fn surface_of_block(block: Block) -> Surface {
    let is_metal = block.finish > 5.5;
    let roughness = select(0.1 + 0.17 * block.finish, 0.2 * block.finish - 0.95, is_metal);
    let is_thin = LEAF_LIGHT && block.finish == THIN_FINISH;
    // Metal keeps a little matt colour, or it would be black under a roof.
    return Surface(block.colour, 0.0, block.normal, roughness, f32(is_metal) * 0.7, false, 1.0 - block.sky, block.lamplight, is_thin);
}

fn window_of(shape: vec4f) -> u32 {
    return u32(round(shape.z * 1023.0)) / 64u;
}

fn unpack_surface(colour: vec4f, shape: vec4f) -> Surface {
    if BLOCKS && abs(shape.w * 3.0 - 1.0) < 0.5 {
        return surface_of_block(unpack_block(colour, shape));
    }
    let roughness = f32(u32(round(shape.z * 1023.0)) % 64u) / 63.0;
    let normal = normal_of(shape.xy * 2.0 - 1.0);
    let baked = shape.w > 0.9;
    let shown = colour.rgb * select(1.0, MAX_BAKED, baked);
    return Surface(shown, colour.a * colour.a * MAX_GLOW, normal, roughness, select(shape.w * 1.5, 0.0, baked), baked, 0.0, vec3f(0.0), false);
}
