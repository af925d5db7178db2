// The shadow pass: depth as the sun sees it. The lens is the sun's.

@vertex
fn cast_shadow(vertex: Vertex, instance: Instance) -> @builtin(position) vec4f {
    return lens.clip_from_world * vec4f(to_world(instance, vec4f(vertex.position, 1.0)), 1.0);
}
