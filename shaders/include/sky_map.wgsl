// The baked sky. It is the same to either side of the sun, so a picture holds half of it: across by
// the angle from the sun, and down by the height, with more rows near the horizon. Five pictures lie
// above one another: the sky itself, three ever rougher reflections, and its light on a matt surface.

const SKY_SIDE = 64.0;
const SKY_LEVELS = 5.0;

fn sunward() -> vec2f {
    return normalize(frame.sun_direction.xz + vec2f(1e-5, 0.0));
}

fn sky_uv(direction: vec3f) -> vec2f {
    let level = direction.xz * inverseSqrt(dot(direction.xz, direction.xz) + 1e-8);
    let across = sqrt(saturate(0.5 - 0.5 * dot(level, sunward())));
    let down = 0.5 - 0.5 * sign(direction.y) * sqrt(min(abs(direction.y), 1.0));
    return (vec2f(across, down) * (SKY_SIDE - 1.0) + 0.5) / SKY_SIDE;
}

fn sky_direction(uv: vec2f) -> vec3f {
    let share = saturate((uv * SKY_SIDE - 0.5) / (SKY_SIDE - 1.0));
    let rise = 1.0 - 2.0 * share.y;
    let y = rise * abs(rise);
    let along = 1.0 - 2.0 * share.x * share.x;
    let aside = vec2f(-sunward().y, sunward().x) * sqrt(saturate(1.0 - along * along));
    let level = (sunward() * along + aside) * sqrt(saturate(1.0 - y * y));
    return vec3f(level.x, y, level.y);
}
