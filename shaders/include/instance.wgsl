// A mesh's vertices, placed and painted by an instance.

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) tint_and_glow: vec4f,
}

struct Instance {
    @location(4) row_x: vec4f,
    @location(5) row_y: vec4f,
    @location(6) row_z: vec4f,
    // Opacity 0 is light that is only added.
    @location(7) colour_and_opacity: vec4f,
    // Roughness, metal, glow and softness.
    @location(8) material: vec4f,
}

struct Placed {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour_and_opacity: vec4f,
    @location(4) material: vec4f,
}

@group(2) @binding(0) var picture: texture_2d<f32>;

fn to_world(instance: Instance, point: vec4f) -> vec3f {
    return point * mat3x4f(instance.row_x, instance.row_y, instance.row_z);
}

@vertex
fn place(vertex: Vertex, instance: Instance) -> Placed {
    let position = to_world(instance, vec4f(vertex.position, 1.0));
    let squares = instance.row_x * instance.row_x + instance.row_y * instance.row_y
        + instance.row_z * instance.row_z;
    let normal = to_world(instance, vec4f(vertex.normal / max(squares.xyz, vec3f(1e-10)), 0.0));
    return Placed(
        lens.clip_from_world * vec4f(position, 1.0),
        position,
        normal * inverseSqrt(max(dot(normal, normal), 1e-20)),
        vertex.uv,
        instance.colour_and_opacity * vec4f(vertex.tint_and_glow.rgb, 1.0),
        instance.material + vec4f(0.0, 0.0, vertex.tint_and_glow.a, 0.0),
    );
}

fn surface_of(placed: Placed, texel: vec4f) -> Surface {
    return Surface(
        placed.colour_and_opacity.rgb * texel.rgb,
        placed.material.z,
        normalize(placed.normal + vec3f(0.0, 1e-6, 0.0)),
        placed.material.x * texel.a,
        placed.material.y,
    );
}

fn is_behind(plane: vec4f, position: vec3f) -> bool {
    return dot(plane, vec4f(position, 1.0)) < 0.0;
}
