// Light squeezed below 1 and back, so that a bright sample does not outweigh its neighbours.

fn squeeze(light: vec4f) -> vec4f {
    return vec4f(light.rgb / (1.0 + max(light.r, max(light.g, light.b))), light.a);
}

fn unsqueeze(light: vec4f) -> vec4f {
    return vec4f(light.rgb / max(1.0 - max(light.r, max(light.g, light.b)), 1e-3), light.a);
}
