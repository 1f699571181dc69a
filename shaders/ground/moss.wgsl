// Moss, over stone and the feet of trunks.
#include ground/swatches

// `thickness` is about 0 where the last cushions give out, and 1 where nothing else shows.
fn with_moss(under: Material, point: ShadingPoint, thickness: f32) -> Material {
    if thickness <= 0.0 {
        return under;
    }
    let swatch = swatches[u32(frame.land.moss)];
    let uv = point.plane.at / swatch.metres;
    let level = point.plane.blur + swatch.levels + log2(SHARPNESS / swatch.metres);
    let color = textureSampleLevel(swatch_colors, plainly_repeating, uv, i32(swatch.layer), level);
    let shape = textureSampleLevel(swatch_shapes, plainly_repeating, uv, i32(swatch.layer), level);
    let cover = smoothstep(0.75, 1.1, thickness + color.a - under.height);
    var out = under;
    out.albedo = mix(under.albedo, swatch.color * frame.land.grass * color.rgb * BRIGHTEST_TEXEL, cover);
    out.slope = mix(under.slope, 1.0 - 2.0 * shape.xy, cover);
    out.open_sky = mix(under.open_sky, shape.z, cover);
    out.roughness = mix(under.roughness, 1.0, cover);
    return out;
}
