// Meshes as pages of quads, and the objects that place them. An instance is one page of one object,
// so one draw holds any number of meshes. The layouts match `shared/render/src/store`.

const PAGE_CORNERS = 128u;
const PAGES_A_ROW = 8u;
const OBJECTS_A_ROW = 64u;
// In place of a page's number, with a count beneath it: that many objects are one particle each.
const PARTICLES = 0x80000000u;
const MAX_TINT = 16.0;
// In an object's number: its lens sees a mirror's image.
const REFLECTED = 0x80000000u;
// `Binding::MAX_SHIFT` in `shared/scene`.
const MAX_SHIFT = 0.1;

@group(2) @binding(0) var pages: texture_2d<u32>;
@group(2) @binding(1) var objects: texture_2d<f32>;
@group(2) @binding(2) var pictures: texture_2d_array<f32>;
// A row each: a ball, two dyes with their morphs, and two texels for each bone.
@group(2) @binding(3) var skeletons: texture_2d<f32>;

struct Item {
    @builtin(vertex_index) corner: u32,
    // The object with the lens in its top eight bits, and the page.
    @location(0) numbers: vec2u,
}

fn object_of(item: Item) -> u32 {
    return item.numbers.x & 0xffffffu;
}

fn lens_of(item: Item) -> u32 {
    return (item.numbers.x >> 24u) & 15u;
}

// In a mirror's image each quad's second and fourth corners swap, which winds it the other way.
fn corner_of(item: Item) -> u32 {
    return item.corner ^ select(0u, (item.corner & 1u) * 2u, item.numbers.x >= REFLECTED);
}

// 0: position and picture. 1: rotation. 2: scale, and kind with skeleton. 3: colour and opacity.
// 4: roughness, metal, glow and softness. 5: the plane behind which it is cut off.
fn field(object: u32, index: u32) -> vec4f {
    return textureLoad(objects, vec2u(object % OBJECTS_A_ROW * 6u + index, object / OBJECTS_A_ROW), 0);
}

// 0: position and normal. 1: uv, tint and glow.
fn corner_part(item: Item, index: u32) -> vec4u {
    let page = item.numbers.y;
    let column = (page % PAGES_A_ROW * PAGE_CORNERS + corner_of(item)) * 2u + index;
    return textureLoad(pages, vec2u(column, page / PAGES_A_ROW), 0);
}

fn turn(rotation: vec4f, way: vec3f) -> vec3f {
    return way + 2.0 * cross(rotation.xyz, cross(rotation.xyz, way) + rotation.w * way);
}

// A corner in its mesh's own axes.
struct Corner {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    tint_and_glow: vec4f,
}

// `Corner::bound` in `shared/render/src/store/quads.rs` packs `paint`.
fn posed(rest: Corner, paint: vec4u, skeleton: u32) -> Corner {
    let morph = paint.w >> 30u;
    let shift = vec3f((vec3u(paint.w) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) / 511.0 - 1.0;
    let progress = textureLoad(skeletons, vec2u(morph, skeleton), 0).w * f32(morph > 0u);
    let point = rest.position + shift * (MAX_SHIFT * progress);
    let others = vec2f((paint.zz >> vec2u(18u, 25u)) & vec2u(127u)) / 127.0;
    var shares = vec3f(1.0 - others.x - others.y, others);
    var position = vec3f(0.0);
    var normal = vec3f(0.0);
    for (var index = 0u; index < 3u && shares.x > 0.0; index++) {
        let column = 3u + 2u * ((paint.z >> (6u * index)) & 63u);
        let rotation = textureLoad(skeletons, vec2u(column, skeleton), 0);
        let offset = textureLoad(skeletons, vec2u(column + 1u, skeleton), 0);
        position += shares.x * (turn(rotation, point * offset.w) + offset.xyz);
        normal += shares.x * turn(rotation, rest.normal);
        shares = shares.yzx;
    }
    let dye = paint.y >> 30u;
    let bytes = vec4f((vec4u(paint.y) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u, 255u, 255u, 63u));
    let dyed = select(vec3f(1.0), textureLoad(skeletons, vec2u(dye, skeleton), 0).rgb, dye > 0u);
    let uv = (vec2f((paint.xx >> vec2u(0u, 16u)) & vec2u(65535u)) / 65535.0 - 0.5) * 8.0;
    return Corner(position, normal, uv, vec4f(bytes.rgb * bytes.rgb / 65025.0 * dyed, bytes.a * 4.0 / 63.0));
}

// `kind` is the object's, with its skeleton.
fn corner_at(item: Item, kind: u32) -> Corner {
    let shape = corner_part(item, 0u);
    let paint = corner_part(item, 1u);
    let normal = vec3f((vec3u(shape.w) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) - 511.0;
    let roots = vec4f((paint.zzww >> vec4u(0u, 16u, 0u, 16u)) & vec4u(65535u)) / 65535.0;
    let rigid = Corner(bitcast<vec3f>(shape.xyz), normal, bitcast<vec2f>(paint.xy), roots * roots * MAX_TINT);
    if kind < 4u {
        return rigid;
    }
    return posed(rigid, paint, kind / 4u - 1u);
}

struct Placed {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    // Opacity 0 is light that is only added.
    @location(3) colour_and_opacity: vec4f,
    @location(4) material: vec4f,
    // Metres in front of the lens's exit, and of the object's own plane.
    @location(5) clearance: vec2f,
    // The lens, the picture and the kind.
    @location(6) @interpolate(flat, either) numbers: vec3u,
}

const KIND_BAKED = 1u;
const KIND_PARTICLE = 2u;
const KIND_CUTOUT = 3u;

fn placed(item: Item) -> Placed {
    let object = object_of(item);
    let lens = lens_of(item);
    let origin = field(object, 0u);
    let rotation = field(object, 1u);
    let scale = field(object, 2u);
    let corner = corner_at(item, u32(scale.w));
    let position = origin.xyz + turn(rotation, corner.position * scale.xyz);
    let normal = turn(rotation, corner.normal / max(scale.xyz, vec3f(1e-6)));
    let tint = corner.tint_and_glow;
    return Placed(
        view.lenses[lens].clip_from_world * vec4f(position, 1.0),
        position,
        normal * inverseSqrt(max(dot(normal, normal), 1e-20)),
        corner.uv,
        field(object, 3u) * vec4f(tint.rgb, 1.0),
        field(object, 4u) + vec4f(0.0, 0.0, tint.a, 0.0),
        vec2f(1.0),
        vec3u(lens, u32(origin.w), u32(scale.w) % 4u),
    );
}

fn with_clearance(uncut: Placed, object: u32) -> Placed {
    var cut = uncut;
    let point = vec4f(cut.position, 1.0);
    cut.clearance = vec2f(dot(view.lenses[cut.numbers.x].exit, point), dot(field(object, 5u), point));
    return cut;
}

// The branch is the same for all of a triangle, so the derivatives within it are sound.
fn texel_of(placed: Placed) -> vec4f {
    if placed.numbers.y == 0u {
        return vec4f(1.0);
    }
    return textureSample(pictures, smooth_repeating, placed.uv, placed.numbers.y - 1u);
}

fn surface_of(placed: Placed, texel: vec4f) -> Surface {
    return Surface(
        placed.colour_and_opacity.rgb * texel.rgb,
        placed.material.z,
        normalize(placed.normal + vec3f(0.0, 1e-6, 0.0)),
        placed.material.x * texel.a,
        placed.material.y,
        placed.numbers.z == KIND_BAKED,
        0.0,
        vec3f(0.0),
        false,
    );
}
