// Scales the picture to the target, sharpens it, encodes it as sRGB, and dithers it so that the sky shows no bands.
#include frame

@group(1) @binding(0) var picture: texture_2d<f32>;

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var color: vec3f;
    if all(frame.size == frame.target_size) {
        let texel = vec2i(pixel.xy);
        color = textureLoad(picture, texel, 0).rgb;
        let around = textureLoad(picture, max(texel - 1, vec2i(0)), 0).rgb + textureLoad(picture, min(texel + 1, vec2i(frame.size) - 1), 0).rgb;
        color += clamp((color - 0.5 * around) * 0.3, color * -0.12, color * 0.12);
    } else {
        color = textureSampleLevel(picture, clamped, pixel.xy / frame.target_size, 0.0).rgb;
    }
    // The picture holds square roots, and the sRGB curve is a short series in their further roots.
    let root = sqrt(color);
    let encoded = select(0.585122 * color + 0.783140 * root - 0.368263 * sqrt(root), color * color * 12.92, color < vec3f(0.056));
    let grain = fract(dot(pixel.xy, vec2f(0.7548777, 0.5698403))) - 0.5;
    return vec4f(encoded + grain / 255.0, 1.0);
}
