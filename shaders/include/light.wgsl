// How the sun, the sky and point lights fall on a surface, and the G-buffer as lighting reads it.

@group(1) @binding(0) var gbuffer_colour: texture_2d<f32>;
@group(1) @binding(1) var gbuffer_shape: texture_2d<f32>;
// WebGL2 reads depth rightly only as a plain texture, through a sampler.
@group(1) @binding(2) var gbuffer_depth: texture_2d<f32>;
@group(1) @binding(3) var shadow_map: texture_depth_2d;

const LUMINANCE = vec3f(0.2126, 0.7152, 0.0722);
// Metres within which the air is clear, and over which the haze then covers about two thirds.
const CLEAR_AIR = 30.0;
const HAZE_DEPTH = 330.0;

fn sky_gradient(direction: vec3f) -> vec3f {
    let height = 1.0 - abs(direction.y);
    let near_horizon = height * height * height * height;
    let sunward = dot(direction, frame.sun_direction) * 0.5 + 0.5;
    let band = near_horizon * mix(0.55, 1.0, sunward);
    return mix(select(frame.ground.rgb, frame.zenith, direction.y >= 0.0), frame.horizon.rgb, band);
}

// The sky's light on a matt surface. Light that has bounced is greyer than the sky itself.
fn sky_irradiance(normal: vec3f) -> vec3f {
    let cap = select(frame.ground.rgb, frame.zenith, normal.y >= 0.0);
    let light = mix(frame.horizon.rgb, cap, 0.5 + 0.2 * abs(normal.y));
    return mix(light, vec3f(dot(light, LUMINANCE)), 0.45) * 1.35;
}

fn sunlit(position: vec3f, normal: vec3f) -> f32 {
    let clip = (frame.shadow_from_world * vec4f(position + normal * frame.shadow_texel * 2.0, 1.0)).xyz;
    if any(abs(clip - vec3f(0.0, 0.0, 0.5)) > vec3f(1.0, 1.0, 0.5)) {
        return 1.0;
    }
    let uv = uv_of_clip(clip.xy);
    let spread = vec2f(0.9, 0.35) / 2048.0;
    let across = vec2f(-spread.y, spread.x);
    return 0.25 * (textureSampleCompareLevel(shadow_map, shadow_comparison, uv + spread, clip.z)
        + textureSampleCompareLevel(shadow_map, shadow_comparison, uv - spread, clip.z)
        + textureSampleCompareLevel(shadow_map, shadow_comparison, uv + across, clip.z)
        + textureSampleCompareLevel(shadow_map, shadow_comparison, uv - across, clip.z));
}

// Lambert and GGX, times the cosine and times pi: a white surface that faces the light gives 1.
fn reflected(surface: Surface, head_on: vec3f, to_eye: vec3f, to_light: vec3f) -> vec3f {
    let half_way = normalize(to_eye + to_light + 1e-6);
    let lit = saturate(dot(surface.normal, to_light));
    let seen = max(dot(surface.normal, to_eye), 0.01);
    let aligned = saturate(dot(surface.normal, half_way));
    let alpha = max(surface.roughness * surface.roughness, 0.02);
    let spread = alpha / (aligned * aligned * (alpha * alpha - 1.0) + 1.0);
    let visibility = 0.5 / mix(2.0 * lit * seen, lit + seen, alpha);
    let fresnel = mix(head_on, vec3f(1.0), fifth_power(1.0 - saturate(dot(to_eye, half_way))));
    return (surface.colour * (1.0 - surface.metal) + spread * spread * visibility * fresnel) * lit;
}

fn fifth_power(x: f32) -> f32 {
    return x * x * x * x * x;
}

fn shade(surface: Surface, position: vec3f, eye: vec4f) -> vec3f {
    let way_to_eye = towards_eye(eye, position);
    let to_eye = normalize(way_to_eye);
    let head_on = mix(vec3f(0.04), surface.colour, surface.metal);

    let gloss = 1.0 - surface.roughness;
    let grazing = fifth_power(1.0 - saturate(dot(surface.normal, to_eye))) * gloss * gloss;
    let matt_sky = sky_irradiance(surface.normal);
    let mirrored_sky = mix(matt_sky, sky_gradient(reflect(-to_eye, surface.normal)), gloss);
    var light = surface.colour * (1.0 - surface.metal) * matt_sky
        + mix(head_on, vec3f(1.0), grazing) * mirrored_sky;

    if dot(surface.normal, frame.sun_direction) > 0.0 {
        let sun = frame.sun * sunlit(position, surface.normal);
        light += sun * reflected(surface, head_on, to_eye, frame.sun_direction);
    }
    for (var index = 0u; index < frame.light_count; index++) {
        let point = frame.lights[index];
        let way = point.position - position;
        let square = dot(way, way);
        let reach = 1.0 - square / (point.range * point.range);
        if reach > 0.0 {
            // A light is a small ball, not a point, so that what it touches is not burnt out.
            let falloff = reach * reach * 1.25 / (square + 0.25);
            let to_light = way * inverseSqrt(square + 1e-6);
            light += point.colour.rgb * falloff * reflected(surface, head_on, to_eye, to_light);
        }
    }
    light = light * saturate(1.0 - surface.glow) + surface.colour * surface.glow;

    let haze = 1.0 - exp(-max(length(way_to_eye) - CLEAR_AIR, 0.0) / HAZE_DEPTH);
    return mix(light, sky_gradient(vec3f(-to_eye.x, abs(to_eye.y), -to_eye.z)), haze);
}
