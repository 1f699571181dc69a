// Scales the picture to the target, sharpens it, encodes it as sRGB, and dithers it so that the sky shows no bands.
#include frame

@group(1) @binding(0) var picture: texture_2d<f32>;

fn picture_at(uv: vec2f) -> vec3f {
    return textureSampleLevel(picture, clamped, uv, 0.0).rgb;
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let uv = pixel.xy / frame.target_size;
    var color = picture_at(uv);
    if all(frame.size == frame.target_size) {
        let around = (picture_at(uv + 0.6 / frame.size) + picture_at(uv - 0.6 / frame.size)) * 0.5;
        color = max(color + clamp((color - around) * 0.55, color * -0.25, color * 0.25), vec3f(0.0));
    }
    let encoded = select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color < vec3f(0.0031308));
    let grain = fract(dot(pixel.xy, vec2f(0.7548777, 0.5698403))) - 0.5;
    return vec4f(encoded + grain / 255.0, 1.0);
}
