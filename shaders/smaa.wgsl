// Smooths stairs by their shape (SMAA, for level and upright runs): finds edges, follows each to its
// ends, and blends by the area that the true line cuts from each pixel.
// It includes: frame squeeze

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var weights: texture_2d<f32>;

const CONTRAST = 0.05;
// An edge counts for nothing beside one that is this many times as strong.
const DOMINANCE = 2.0;
const LONGEST_SEARCH = 16;

fn inside(at: vec2i) -> vec2i {
    return clamp(at, vec2i(0), vec2i(view.size) - 1);
}

fn texel(at: vec2i) -> vec4f {
    return textureLoad(source, inside(at), 0);
}

fn shade_at(at: vec2i) -> vec3f {
    return sqrt(squeeze(texel(at)).rgb);
}

fn contrast(a: vec3f, b: vec3f) -> f32 {
    let difference = abs(a - b);
    return max(difference.r, max(difference.g, difference.b));
}

// Red is an edge to the left of a pixel, and green one above it.
@fragment
fn find_edges(covered: Covered) -> @location(0) vec4f {
    let at = vec2i(covered.clip.xy);
    let own = shade_at(at);
    let left = shade_at(at - vec2i(1, 0));
    let above = shade_at(at - vec2i(0, 1));
    let strength = vec2f(contrast(own, left), contrast(own, above));
    if all(strength < vec2f(CONTRAST)) {
        return vec4f(0.0);
    }
    let onward = vec2f(contrast(own, shade_at(at + vec2i(1, 0))), contrast(own, shade_at(at + vec2i(0, 1))));
    let before = vec2f(contrast(left, shade_at(at - vec2i(2, 0))), contrast(above, shade_at(at - vec2i(0, 2))));
    let most = max(strength, max(onward, before));
    return vec4f(step(vec2f(max(CONTRAST, max(most.x, most.y) / DOMINANCE)), strength), 0.0, 0.0);
}

// Whether an edge parts a pixel from the one that is `axis` before it.
fn is_parted(at: vec2i, axis: vec2i) -> bool {
    return dot(texel(at).rg, vec2f(axis)) > 0.5;
}

// Follows an edge one way. Gives how many more pixels it has, and which way the stair turns at its
// end: 1 to this pixel's side, -1 to the other, and 0 to both or neither.
fn follow(at: vec2i, across: vec2i, way: i32) -> vec2f {
    let along = across.yx;
    var run = 0;
    while run < LONGEST_SEARCH && is_parted(at + along * way * (run + 1), across) {
        run++;
    }
    let end = at + along * (way * run + max(way, 0));
    return vec2f(f32(run), f32(is_parted(end, along)) - f32(is_parted(end - across, along)));
}

// The line runs from half a pixel off the edge at each turning end to the edge's middle. Gives how
// much this pixel takes from the one across the edge, and how much that takes from this.
fn areas(at: vec2i, across: vec2i) -> vec2f {
    if !is_parted(at, across) {
        return vec2f(0.0);
    }
    let back = follow(at, across, -1);
    let ahead = follow(at, across, 1);
    let half = (back.x + ahead.x + 1.0) / 2.0;
    // A long run that ends at both sides the same way is a true corner, and is left nearly sharp.
    let keep = select(1.0, saturate(2.0 / half), back.y * ahead.y > 0.0);
    let near = saturate(1.0 - vec2f(back.x, ahead.x) / half);
    let far = saturate(1.0 - (vec2f(back.x, ahead.x) + 1.0) / half);
    let cut = (near * near - far * far) * half * 0.25 * keep * vec2f(back.y, ahead.y);
    return vec2f(max(cut.x, 0.0) + max(cut.y, 0.0), max(-cut.x, 0.0) + max(-cut.y, 0.0));
}

@fragment
fn weigh_edges(covered: Covered) -> @location(0) vec4f {
    let at = vec2i(covered.clip.xy);
    return vec4f(areas(at, vec2i(1, 0)), areas(at, vec2i(0, 1)));
}

@fragment
fn blend_edges(covered: Covered) -> @location(0) vec4f {
    let at = vec2i(covered.clip.xy);
    let own = textureLoad(weights, at, 0);
    let right = textureLoad(weights, inside(at + vec2i(1, 0)), 0).y;
    let below = textureLoad(weights, inside(at + vec2i(0, 1)), 0).w;
    let is_sideways = own.x + right > own.z + below;
    let shares = select(vec2f(own.z, below), vec2f(own.x, right), is_sideways);
    if all(shares == vec2f(0.0)) {
        return texel(at);
    }
    let axis = select(vec2i(0, 1), vec2i(1, 0), is_sideways);
    return unsqueeze(squeeze(texel(at)) * (1.0 - shares.x - shares.y)
        + squeeze(texel(at - axis)) * shares.x + squeeze(texel(at + axis)) * shares.y);
}
