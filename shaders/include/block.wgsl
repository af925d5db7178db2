// Blocks' faces as pages of quads. An instance is one page of one patch, so one draw holds a world.
// The bits are those of `Quad` in `shared/scene`, and the items come from `shared/render/src/blocks`.

const BLOCK_PAGES_A_ROW = 64u;
const TILE_SIDE = 16.0;
// Metres at which plants have shrunk to nothing, and beyond which leaves are seen from outside alone.
const PLANT_REACH = 72.0;
const INNER_LEAF_REACH = 40.0;
// The share of its distance by which an opaque face grows, so that no pixel falls between a long
// edge and two short ones.
const OVERLAP = 1.0e-4;

const OPAQUE = 0u;
const CUT_OUT = 1u;
const LIQUID = 3u;

@group(2) @binding(0) var quads: texture_2d<u32>;
@group(2) @binding(1) var tile_colours: texture_2d_array<f32>;
// The normal's parts to the right and up, the finish, and emission.
@group(2) @binding(2) var tile_finishes: texture_2d_array<f32>;

struct BlockItem {
    @builtin(vertex_index) vertex: u32,
    // The patch's lowest.
    @location(0) corner: vec3f,
    // From the lowest bit: the page (19), its quads less one (5), the level (2) and the lens.
    @location(1) numbers: u32,
}

struct Face {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // In tiles. The last part is the shade in corners.
    @location(1) uv_and_shade: vec3f,
    // The sky's, then red, green and blue, from 0 to 1.
    @location(2) light: vec4f,
    @location(3) @interpolate(flat, either) normal: vec3f,
    @location(4) @interpolate(flat, either) right: vec3f,
    // The lens, the tile, the cover, and 1 where it is seen from behind.
    @location(5) @interpolate(flat, either) numbers: vec4u,
}

// `shadow` says that the lens is the sun's.
fn face_of(item: BlockItem, shadow: bool) -> Face {
    var face: Face;
    face.clip = vec4f(2.0, 2.0, 0.0, 1.0);
    let index = item.vertex / 4u;
    if index > ((item.numbers >> 19u) & 31u) {
        return face;
    }
    let page = item.numbers & 0x7ffffu;
    let quad = textureLoad(quads, vec2u(page % BLOCK_PAGES_A_ROW * 32u + index, page / BLOCK_PAGES_A_ROW), 0);
    let step = f32(1u << ((item.numbers >> 24u) & 3u)) / 16.0;
    let lens = item.numbers >> 26u;
    let facing = (quad.y >> 27u) & 7u;
    let cover = quad.y >> 30u;
    let is_plant = facing >= 6u;
    let way = f32(facing & 1u) * 2.0 - 1.0;

    var start = vec3f((vec3u(quad.x) >> vec3u(0u, 8u, 16u)) & vec3u(255u));
    let size = vec2f((vec2u(quad.y) >> vec2u(0u, 8u)) & vec2u(255u)) + 1.0;
    var normal = vec3f(vec3u(facing / 2u) == vec3u(0u, 1u, 2u)) * way;
    var across = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), facing < 2u);
    let along = select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), facing / 2u == 1u);
    start += max(normal, vec3f(0.0));
    if is_plant {
        across.z = -way;
        start.z += max(way, 0.0) * size.x;
        normal = vec3f(way, 0.0, 1.0) * 0.70710678;
    }
    let to_eye = towards_eye(view.lenses[lens].eye, item.corner + start * step);
    let is_behind = dot(to_eye, normal) < 0.0;
    let gap = length(to_eye);
    let has_back = is_plant || cover == LIQUID || (cover == CUT_OUT && !shadow && gap < INNER_LEAF_REACH);
    if (is_behind && !has_back) || (is_plant && gap > PLANT_REACH) {
        return face;
    }

    // The seam between the triangles avoids the odd corner, or its shade would be drawn out along it.
    let opennesses = (vec4u(quad.x) >> vec4u(24u, 26u, 28u, 30u)) & vec4u(3u);
    let turned = u32(opennesses.x + opennesses.w < opennesses.y + opennesses.z);
    let round = (item.vertex + turned) & 3u;
    let corner = round ^ (round >> 1u);
    let end = vec2f(f32(corner & 1u), f32(corner >> 1u));
    var local = (start + across * size.x * end.x + along * size.y * end.y) * step;
    face.right = select(cross(vec3f(0.0, 1.0, 0.0), normal), across, facing / 2u == 1u);
    var uv = vec2f(dot(local, face.right), -dot(local, cross(normal, face.right)));
    if is_plant {
        // Clear of the tile's top, where its foot would wrap around.
        uv = vec2f(end.x, mix(0.995, 0.02, end.y));
        local += plant_bend(item.corner + (start + across * size.x * 0.5) * step, end.y, gap);
        // A tuft is lit as the ground that it stands on, from whichever side it is seen.
        normal = vec3f(0.0, 1.0, 0.0);
    }
    face.position = item.corner + local;
    if cover == OPAQUE && !shadow {
        let outwards = across * (end.x * 2.0 - 1.0) + along * (end.y * 2.0 - 1.0);
        face.position += outwards * OVERLAP * length(towards_eye(view.lenses[lens].eye, face.position));
    }
    face.clip = view.lenses[lens].clip_from_world * vec4f(face.position, 1.0);
    let light = select(quad.z, quad.w, corner >= 2u) >> ((corner & 1u) * 16u);
    face.light = vec4f((vec4u(light) >> vec4u(0u, 4u, 8u, 12u)) & vec4u(15u)) / 15.0;
    let openness = f32((quad.x >> (24u + corner * 2u)) & 3u) / 3.0;
    face.uv_and_shade = vec3f(uv, select(mix(0.36, 1.0, openness), mix(0.7, 1.1, end.y), is_plant));
    face.normal = select(normal, -normal, is_behind && !is_plant);
    face.numbers = vec4u(lens, (quad.y >> 16u) & 2047u, cover, u32(is_behind));
    return face;
}

// Plants lean in the wind, and sink into the ground far away. The waves repeat with the cells that
// the origin moves by.
fn plant_bend(foot: vec3f, height: f32, gap: f32) -> vec3f {
    let phases = vec2f(dot(foot.xz, vec2f(7.0, 3.0)), dot(foot.xz, vec2f(-13.0, 17.0))) / 64.0;
    let lean = sin((phases + frame.air.time * vec2f(16.0, 29.0)) * 2.0 * PI) * vec2f(0.06, 0.035) * (0.7 + 0.8 * frame.weather.wind);
    return vec3f(lean.x, -smoothstep(PLANT_REACH * 0.75, PLANT_REACH, gap), lean.y) * height;
}

// Where to sample a tile so that its texels are squares with edges one pixel wide.
struct Spot {
    uv: vec2f,
    across: vec2f,
    down: vec2f,
}

fn spot_of(uv: vec2f) -> Spot {
    let across = dpdx(uv);
    let down = dpdy(uv);
    let texels = uv * TILE_SIDE;
    let seam = round(texels);
    let pixel_width = clamp((abs(across) + abs(down)) * TILE_SIDE, vec2f(1e-4), vec2f(1.0));
    return Spot((seam + clamp((texels - seam) / pixel_width, vec2f(-0.5), vec2f(0.5))) / TILE_SIDE, across, down);
}

fn tile_colour(face: Face, spot: Spot) -> vec4f {
    return textureSampleGrad(tile_colours, smooth_repeating, spot.uv, face.numbers.y, spot.across, spot.down);
}

// Smaller copies blur a thin stalk, so less of it counts as solid there.
fn is_hole(face: Face, spot: Spot, colour: vec4f) -> bool {
    let blur = saturate(max(length(spot.across), length(spot.down)) * TILE_SIDE / 4.0);
    return face.numbers.z == CUT_OUT && colour.a < mix(0.5, 0.32, blur);
}

fn block_of(face: Face, spot: Spot, colour: vec3f) -> Block {
    let finish = textureSampleGrad(tile_finishes, smooth_repeating, spot.uv, face.numbers.y, spot.across, spot.down);
    let slope = (finish.xy * 255.0 - 128.0) / 127.0;
    let tilted = face.right * slope.x + cross(face.normal, face.right) * slope.y;
    let emission = finish.w * 4.0;
    let unlit = saturate(1.0 - emission);
    var grade = finish.z * 7.0;
    if LEAF_LIGHT {
        grade = select(select(grade, 5.0, round(grade) == THIN_FINISH), THIN_FINISH, face.numbers.z == CUT_OUT);
    }
    return Block(
        colour * mix(1.0, face.uv_and_shade.z, unlit),
        normalize(tilted + face.normal * sqrt(saturate(1.0 - dot(slope, slope)) + 0.01)),
        grade,
        face.light.x * unlit,
        spread_light(face.light.yzw) * unlit + emission,
    );
}

fn packed_face(face: Face, spot: Spot, colour: vec3f) -> Packed {
    // Light is rounded texel by texel, so that both eyes see the same grain, and it stays still.
    let chance = fract(dot(floor(fract(face.uv_and_shade.xy) * TILE_SIDE), vec2f(0.75487767, 0.56984029)));
    return pack_block(block_of(face, spot, colour), face.numbers.x, chance * 0.9 + 0.05);
}

fn whole_face(face: Face) -> Packed {
    let spot = spot_of(face.uv_and_shade.xy);
    return packed_face(face, spot, tile_colour(face, spot).rgb);
}

fn cut_face(face: Face) -> Packed {
    let spot = spot_of(face.uv_and_shade.xy);
    let colour = tile_colour(face, spot);
    if is_hole(face, spot, colour) || is_behind(view.lenses[face.numbers.x].exit, face.position) {
        discard;
    }
    return packed_face(face, spot, colour.rgb);
}
