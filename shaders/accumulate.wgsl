// Temporal anti-aliasing: blends each jittered frame into the last ones, followed through the camera's motion.
#include frame

@group(1) @binding(0) var lit_texture: texture_2d<f32>;
@group(1) @binding(1) var depth_texture: texture_depth_2d;
@group(1) @binding(2) var history_texture: texture_2d<f32>;

fn history_at(pixel: vec2f) -> vec3f {
    return textureSampleLevel(history_texture, clamped, pixel / frame.size, 0.0).rgb;
}

// Catmull-Rom from five bilinear taps. Plain bilinear would blur a little more with every frame.
fn sharp_history(pixel: vec2f) -> vec3f {
    let middle = floor(pixel - 0.5) + 0.5;
    let t = pixel - middle;
    let before = t * (t * (1.0 - 0.5 * t) - 0.5);
    let after = t * t * (0.5 * t - 0.5);
    let inner = 1.0 - before - after;
    let at = middle + t * (0.5 + t * (2.0 - 1.5 * t)) / inner;
    let weights = vec4f(before.x * inner.y, after.x * inner.y, before.y * inner.x, after.y * inner.x);
    let sum = history_at(at) * (inner.x * inner.y)
        + history_at(vec2f(middle.x - 1.0, at.y)) * weights.x + history_at(vec2f(middle.x + 2.0, at.y)) * weights.y
        + history_at(vec2f(at.x, middle.y - 1.0)) * weights.z + history_at(vec2f(at.x, middle.y + 2.0)) * weights.w;
    return sum / (inner.x * inner.y + dot(weights, vec4f(1.0)));
}

// Colours are stored as square roots, but averaged as light.
fn blend(now: vec3f, past: vec3f, weight: f32) -> vec4f {
    return vec4f(sqrt(mix(now * now, past * past, weight)), 1.0);
}

// While nothing moves, frames are simply averaged.
@fragment
fn still(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = vec2i(pixel.xy);
    return blend(textureLoad(lit_texture, texel, 0).rgb, textureLoad(history_texture, texel, 0).rgb, frame.history);
}

@fragment
fn moving(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = vec2i(pixel.xy);
    let last_texel = vec2i(frame.size) - 1;
    let now = textureLoad(lit_texture, texel, 0).rgb;
    let a = textureLoad(lit_texture, max(texel - vec2i(1, 0), vec2i(0)), 0).rgb;
    let b = textureLoad(lit_texture, min(texel + vec2i(1, 0), last_texel), 0).rgb;
    let c = textureLoad(lit_texture, max(texel - vec2i(0, 1), vec2i(0)), 0).rgb;
    let d = textureLoad(lit_texture, min(texel + vec2i(0, 1), last_texel), 0).rgb;
    let low = min(now, min(min(a, b), min(c, d)));
    let high = max(now, max(max(a, b), max(c, d)));

    // In homogeneous form, so that the sky, at depth 0, needs no special case.
    let last = frame.last_clip_from_relative * vec4f(view_ray(pixel.xy), textureLoad(depth_texture, texel, 0) / NEAR);
    let was = ((last.xy / last.w + frame.jitter) * vec2f(0.5, -0.5) + 0.5) * frame.size;
    let seen = last.w > 0.0 && all(was > vec2f(0.0)) && all(was < frame.size);
    var past: vec3f;
    if ANISOTROPIC {
        past = sharp_history(was);
    } else {
        past = history_at(was);
    }
    // Slow motion uncovers little, so there the history may stray further, which keeps fine detail from shimmering.
    let motion = length(was - pixel.xy);
    let slack = (high - low) * 0.6 / (1.0 + motion);
    let weight = frame.history * f32(seen) * (1.0 - 0.12 * saturate(motion / 4.0));
    return blend(now, clamp(past, low - slack, high + slack), weight);
}
