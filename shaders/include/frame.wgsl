// What every pass can see. Positions are metres from the scene's origin.
// The structs match `shared/render/src/uniforms.rs`. The switches in capitals, such as `BLOOM`, are
// constants that `shared/render/src/shaders.rs` puts first.

const MAX_LENSES = 16u;
const PI = 3.14159265;
const LUMINANCE = vec3f(0.2126, 0.7152, 0.0722);
// A depth that is far enough away to give an exact direction.
const DISTANT = FAR * 0.98 + 0.01;

// `Air` in `shared/scene`.
struct Air {
    murk: vec3f,
    murkiness: f32,
    reach: f32,
    shelter: f32,
    stars: f32,
    turn: f32,
    // Below 0 by day.
    moon: f32,
    // From 0 to 1, again and again.
    time: f32,
    // The height below which there is murk.
    surface: f32,
    // `Depths`: their murk with its metres, and their glow with the height that they are below.
    deep_murk: vec4f,
    deep_glow: vec4f,
}

// `Outdoors` in `shared/scene`, with what the renderer works out from it.
struct Weather {
    clouds: f32,
    overcast: f32,
    rain: f32,
    snow: f32,
    fog: f32,
    wetness: f32,
    settled: f32,
    wind: f32,
    // From the scene's x and z to those of the clouds.
    drift: vec2f,
    // The height at which fog is thickest.
    floor: f32,
    aurora: f32,
    // Its colour and its height.
    sea: vec4f,
    // Between the eyes.
    viewer: vec3f,
    // The shadow map that has the colours of glass.
    tinted_map: u32,
    // The lowest corner of the voxels that cones are traced through.
    voxels: vec3f,
    // Metres to which it grows, its height over the usual, and the pages of blades on the nearest sod.
    grass: vec3f,
    // To the clip spaces of the map of roofs and of the far shadows.
    roof_from_world: mat4x4f,
    far_from_world: mat4x4f,
}

struct Frame {
    // To the clip space of the widest shadow map.
    sun_from_world: mat4x4f,
    // From the finest: its middle in that space, how much it magnifies, and its texel in metres.
    cascades: array<vec4f, 4>,
    sun_direction: vec3f,
    cascade_count: u32,
    sun: vec3f,
    atmosphere: f32,
    zenith: vec3f,
    fade: f32,
    horizon: vec3f,
    // How far the exposure moves towards what is measured, from 0 to 1.
    adaptation: f32,
    ground: vec3f,
    sky_opacity: f32,
    flash: vec3f,
    vignette: f32,
    // The lamps' grid: its lowest x and z, and its cells a metre along them.
    grid: vec4f,
    grid_side: u32,
    // Which buffer is shown in place of the picture.
    buffer: u32,
    // Metres from the shadow maps' nearest depth to their furthest.
    shadow_span: f32,
    // How many times an ordinary white the display can show.
    headroom: f32,
    air: Air,
    weather: Weather,
}

// One way of looking at the world: directly, with id 0, or through windows.
struct Lens {
    clip_from_world: mat4x4f,
    world_from_clip: mat4x4f,
    // A point, or with w = 0 the direction towards an orthographic camera.
    eye: vec4f,
    // The window's plane on the viewer's side of it, facing the viewer.
    entry: vec4f,
    // Its plane on the far side. Only what is in front of this is seen.
    exit: vec4f,
    // Its colour, and how far what is seen through it has faded to that.
    tint: vec4f,
    // Its rectangle on the viewer's side, and the id of the lens that sees that.
    centre: vec3f,
    parent: u32,
    right: vec3f,
    // How many windows are looked through.
    level: u32,
    up: vec3f,
    // Their ids, four bits each, with the nearest lowest.
    path: u32,
}

struct View {
    // The direct lens, without the shift that TAA gives it.
    steady: mat4x4f,
    // The same for panels, which stay with the wearer when an eye is through a window.
    panels: mat4x4f,
    // From this frame's clip space to the last one's.
    past_from_clip: mat4x4f,
    // The pixels that are drawn, and the share of each of the view's textures that they fill.
    size: vec2f,
    extent: vec2f,
    past_extent: vec2f,
    // -1 where the target's first row is its lowest.
    y_sign: f32,
    // 1 where the target stores what it is given, so that sRGB must be encoded here.
    encode: f32,
    // Pixels by which TAA shifts the picture.
    jitter: vec2f,
    // Differs from frame to frame under TAA, from 0 to 1.
    phase: f32,
    // How much of the last frame TAA may keep.
    memory: f32,
    lenses: array<Lens, MAX_LENSES>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> view: View;
@group(0) @binding(4) var nearest: sampler;
@group(0) @binding(5) var smooth_clamped: sampler;
@group(0) @binding(6) var smooth_repeating: sampler;
@group(0) @binding(7) var shadow_comparison: sampler_comparison;

// Not of unit length.
fn towards_eye(eye: vec4f, position: vec3f) -> vec3f {
    return eye.xyz - position * eye.w;
}

fn uv_of_clip(clip: vec2f) -> vec2f {
    return clip * vec2f(0.5, -0.5) + 0.5;
}

// `uv` is within one of the view's textures, of which the view may fill only a part.
fn clip_of_uv(uv: vec2f) -> vec2f {
    return (uv / view.extent - 0.5) * vec2f(2.0, -2.0);
}

fn unproject(lens: u32, uv: vec2f, depth: f32) -> vec3f {
    let point = view.lenses[lens].world_from_clip * vec4f(clip_of_uv(uv), depth, 1.0);
    return point.xyz / point.w;
}

fn is_behind(plane: vec4f, position: vec3f) -> bool {
    return dot(plane, vec4f(position, 1.0)) < 0.0;
}

// Whether a point that `lens` sees can show in a pixel of `window`: that is the same lens, or one
// further in whose first window is behind the point.
fn shows_in(window: u32, lens: u32, position: vec3f) -> bool {
    let bits = view.lenses[lens].level * 4u;
    let path = view.lenses[window].path;
    let next = (path >> bits) & 15u;
    let is_on_path = (path & ((1u << bits) - 1u)) == view.lenses[lens].path;
    return is_on_path && (next == 0u || !is_behind(view.lenses[next].entry, position));
}

fn is_further(depth: f32, than: f32) -> bool {
    return select((depth > than), (depth < than), REVERSED_DEPTH);
}

// The size of one of the view's pixels in its textures.
fn pixel() -> vec2f {
    return view.extent / view.size;
}

// Keeps a sample of a texture with texels of this size to the part that has been drawn.
fn within(uv: vec2f, texel: vec2f) -> vec2f {
    return min(uv, view.extent - 0.5 * texel);
}

// From 0 to 1, and very different between neighbouring pixels.
fn grain(at: vec2f) -> f32 {
    return fract(dot(floor(at), vec2f(0.75487767, 0.56984029)) + view.phase);
}

// Three numbers from 0 to 1 for each cell of a grid.
fn scatter(cell: vec3f) -> vec3f {
    var mixed = fract(cell * vec3f(0.1031, 0.1173, 0.0973));
    mixed += dot(mixed, mixed.yxz + 31.7);
    return fract((mixed.xxy + mixed.yxx) * mixed.zyx);
}

struct Covered {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

// A corner of the one triangle that covers a texture, in clip space.
fn cover_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Covered {
    let corner = cover_corner(index);
    return Covered(vec4f(corner, 0.0, 1.0), uv_of_clip(corner));
}
