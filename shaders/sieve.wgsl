// Culls pages of blocks quad by quad, where the GPU has compute. The CPU has culled whole patches.
// What is kept stays in its order, so that the picture is the same as without.

// `BlockItem` in `include/block.wgsl`.
struct Item {
    corner: vec3f,
    numbers: u32,
}

struct Sight {
    planes: array<vec4f, 5>,
    eye: vec4f,
}

// `Task` in `shared/render/src/passes/sieve.rs`.
struct Task {
    // The first item, the first with holes, the end, and the number of sights.
    numbers: vec4u,
    sights: array<Sight, 4>,
}

@group(0) @binding(0) var<uniform> task: Task;
@group(0) @binding(1) var quads: texture_2d<u32>;
@group(0) @binding(2) var<storage, read> items: array<Item>;
@group(0) @binding(3) var<storage, read_write> marks: array<u32>;
@group(0) @binding(4) var<storage, read_write> kept: array<Item>;
// The five words of an indirect draw, for the opaque pages and for those with holes.
@group(0) @binding(5) var<storage, read_write> draws: array<u32, 10>;

// Metres by which a quad's corner may be moved.
const SWAY = 0.15;
const GATHERERS = 64u;

var<workgroup> counts: array<u32, GATHERERS>;

fn is_seen(quad: vec2u, corner: vec3f, step: f32) -> bool {
    let facing = (quad.y >> 27u) & 7u;
    let size = vec2f((vec2u(quad.y) >> vec2u(0u, 8u)) & vec2u(255u)) + 1.0;
    var extents = array(vec3f(1.0, size.yx), vec3f(size.x, 1.0, size.y), vec3f(size, 1.0), size.xyx);
    let start = corner + vec3f((vec3u(quad.x) >> vec3u(0u, 8u, 16u)) & vec3u(255u)) * step;
    let low = start - SWAY;
    let high = start + extents[facing / 2u] * step + SWAY;
    let normal = vec3f(vec3u(facing / 2u) == vec3u(0u, 1u, 2u)) * (f32(facing & 1u) * 2.0 - 1.0);
    for (var index = 0u; index < task.numbers.w; index++) {
        let eye = task.sights[index].eye;
        var seen = (quad.y >> 30u) != 0u || dot(eye.xyz - select(high, low, normal > vec3f(0.0)) * eye.w, normal) >= 0.0;
        for (var side = 0u; side < 5u; side++) {
            let plane = task.sights[index].planes[side];
            seen = seen && dot(plane, vec4f(select(low, high, plane.xyz > vec3f(0.0)), 1.0)) >= 0.0;
        }
        if seen {
            return true;
        }
    }
    return false;
}

@compute @workgroup_size(64)
fn mark(@builtin(global_invocation_id) id: vec3u) {
    let index = task.numbers.x + id.x;
    if index >= task.numbers.z {
        return;
    }
    let item = items[index];
    let page = item.numbers & 0x7ffffu;
    let step = f32(1u << ((item.numbers >> 24u) & 3u)) / 16.0;
    var seen = false;
    for (var quad = 0u; quad <= ((item.numbers >> 19u) & 31u) && !seen; quad++) {
        seen = is_seen(textureLoad(quads, vec2u(page % 64u * 32u + quad, page / 64u), 0).xy, item.corner, step);
    }
    marks[index] = u32(seen);
}

// A workgroup for each of the two lists. Each thread counts its stretch, and then copies it.
@compute @workgroup_size(GATHERERS)
fn gather(@builtin(workgroup_id) list: vec3u, @builtin(local_invocation_index) own: u32) {
    let ends = select(task.numbers.xy, task.numbers.yz, list.x == 1u);
    let stretch = (ends.y - ends.x + GATHERERS - 1u) / GATHERERS;
    let first = ends.x + own * stretch;
    let last = min(first + stretch, ends.y);
    var count = 0u;
    for (var index = first; index < last; index++) {
        count += marks[index];
    }
    counts[own] = count;
    workgroupBarrier();
    var next = ends.x;
    for (var other = 0u; other < own; other++) {
        next += counts[other];
    }
    for (var index = first; index < last; index++) {
        if marks[index] == 1u {
            kept[next] = items[index];
            next++;
        }
    }
    if own == GATHERERS - 1u {
        draws[list.x * 5u] = 32u * 6u;
        draws[list.x * 5u + 1u] = next - ends.x;
    }
}
