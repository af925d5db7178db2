// Depth as the moments of two exponentials, which can be blurred (EVSM).

// The steepest whose square fits a half float.
const WARP = 5.5;

fn warp(depth: f32) -> vec2f {
    let centred = depth * 2.0 - 1.0;
    return vec2f(exp(WARP * centred), -exp(-WARP * centred));
}

fn mean_depth(moments: vec4f) -> f32 {
    return 0.5 - 0.5 * log(-moments.y) / WARP;
}

// The share of the sun that reaches `depth`, at most.
fn unblocked(moments: vec4f, depth: f32) -> f32 {
    let warped = warp(depth);
    let rounding = warped * 0.03;
    let variance = max(moments.zw - moments.xy * moments.xy, rounding * rounding);
    let beyond = max(warped - moments.xy, vec2f(0.0));
    let bound = variance / (variance + beyond * beyond);
    // Cutting off the tail keeps light from bleeding where shadows overlap.
    return smoothstep(0.25, 0.95, min(bound.x, bound.y));
}
