// The sRGB curve, for targets that do not apply it themselves.

fn encode_srgb(light: vec3f) -> vec3f {
    let curve = 1.055 * pow(max(light, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curve, light * 12.92, light < vec3f(0.0031308));
}

fn decode_srgb(encoded: vec3f) -> vec3f {
    let curve = pow((encoded + 0.055) / 1.055, vec3f(2.4));
    return select(curve, encoded / 12.92, encoded < vec3f(0.04045));
}
