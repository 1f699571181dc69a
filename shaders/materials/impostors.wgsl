// Far things, from their pictures.
#include materials/pixel
#include things/impostors

#early_depth
@fragment
fn impostor(@builtin(position) pixel: vec4f) -> GBuffer {
    let relative = relative_at(pixel.xy);
    let words = visible_at(pixel.xy);
    let it = unpack_thing(posed[number_of_thing(words)]);
    let shape = shapes[it.shape];
    let uv = impostor_uv(shape.impostor, unpack2x16unorm(words.y));
    let color = textureSampleLevel(color_atlas, clamped, uv, i32(shape.impostor.w), it.extra).rgb;
    let texel = textureSampleLevel(shape_atlas, clamped, uv, i32(shape.impostor.w), it.extra);
    let toward = in_cylinder(it, shape, toward_viewer(it, shape, vec3f(0.0)));
    var surface = matt(color * color * it.tint, texel.a, world_normal(it, from_octahedral(texel.xy * 2.0 - 1.0)), 0.9);
    surface.kind = select(SOLID, LEAF, shape.is_plant != 0u);
    surface.depth = (2.0 * texel.b - 1.0) * impostor_depth(it, shape, toward) - impostor_lead(it, shape);
    return finish_thing(surface, it, relative, bent(it.bend.xy - it.bend.zw, relative.y - it.foot.y));
}
