// What every pass can see. Positions are metres from the scene's origin.
// The structs match `shared/render/src/uniforms.rs`.

const MAX_LIGHTS = 48u;
const MAX_LENSES = 16u;

struct PointLight {
    position: vec3f,
    range: f32,
    colour: vec4f,
}

struct Frame {
    shadow_from_world: mat4x4f,
    sun_direction: vec3f,
    // The width of one of the shadow map's texels in the world.
    shadow_texel: f32,
    sun: vec3f,
    light_count: u32,
    zenith: vec3f,
    fade: f32,
    horizon: vec4f,
    ground: vec3f,
    sky_opacity: f32,
    flash: vec3f,
    vignette: f32,
    lights: array<PointLight, MAX_LIGHTS>,
}

// One way of looking at the world: directly, with id 0, or through a window.
struct Lens {
    clip_from_world: mat4x4f,
    world_from_clip: mat4x4f,
    // A point, or with w = 0 the direction towards an orthographic camera.
    eye: vec4f,
    // The window's plane on the viewer's side of it, facing the viewer.
    entry: vec4f,
    // Its plane on the far side. Only what is in front of this is seen.
    exit: vec4f,
    id: u32,
}

struct View {
    // Of the G-buffer, in pixels.
    size: vec2f,
    // -1 where the target's first row is its lowest.
    y_sign: f32,
    // 1 where the target stores what it is given, so that sRGB must be encoded here.
    encode: f32,
    lenses: array<Lens, MAX_LENSES>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> view: View;
@group(0) @binding(2) var<uniform> lens: Lens;
@group(0) @binding(3) var nearest: sampler;
@group(0) @binding(4) var smooth_clamped: sampler;
@group(0) @binding(5) var smooth_repeating: sampler;
@group(0) @binding(6) var shadow_comparison: sampler_comparison;

// Not of unit length.
fn towards_eye(eye: vec4f, position: vec3f) -> vec3f {
    return eye.xyz - position * eye.w;
}

fn uv_of_clip(clip: vec2f) -> vec2f {
    return clip * vec2f(0.5, -0.5) + 0.5;
}

// A corner of the one triangle that covers the view, in clip space.
fn cover_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
}
