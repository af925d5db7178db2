// The shadow pass: depth as the sun sees it. Each map is a lens.
// It includes: frame surface page

@vertex
fn cast_shadow(item: Item) -> @builtin(position) vec4f {
    let object = object_of(item);
    let scale = field(object, 2u);
    let local = corner_at(item, u32(scale.w)).position * scale.xyz;
    let position = field(object, 0u).xyz + turn(field(object, 1u), local);
    let clip = view.lenses[lens_of(item)].clip_from_world * vec4f(position, 1.0);
    // What is nearer the sun than the map reaches is pressed flat against it.
    return vec4f(clip.xy, max(clip.z, 0.0), 1.0);
}
