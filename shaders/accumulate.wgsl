// Temporal anti-aliasing and upscaling: blends each jittered frame into the last ones, followed by their
// motion. The history has the pixels shown, of which a frame may have drawn fewer.
#include common/frame

// How fast a sample's weight falls with the square of its distance, in pixels shown.
const FOCUS = 2.3;
// How far a still history may stray outside its neighbours' colours, as a share of their range.
const HISTORY_SLACK = 0.6;
// The share of the history that is dropped at this many pixels of motion a frame.
const FAST_LOSS = 0.12;
const FAST_MOTION = 4.0;

fn history_at(pixel: vec2f) -> vec4f {
    return textureSampleLevel(history_texture, clamped, pixel * frame.per_target_size, 0.0);
}

// Catmull-Rom from five bilinear taps. Plain bilinear would blur a little more with every frame.
fn sharp_history(pixel: vec2f) -> vec4f {
    let middle = floor(pixel - 0.5) + 0.5;
    let t = pixel - middle;
    let before = t * (t * (1.0 - 0.5 * t) - 0.5);
    let after = t * t * (0.5 * t - 0.5);
    let inner = 1.0 - before - after;
    let at = middle + t * (0.5 + t * (2.0 - 1.5 * t)) / inner;
    let weights = vec4f(before.x * inner.y, after.x * inner.y, before.y * inner.x, after.y * inner.x);
    let arms = mat4x4f(
        history_at(vec2f(middle.x - 1.0, at.y)), history_at(vec2f(middle.x + 2.0, at.y)),
        history_at(vec2f(at.x, middle.y - 1.0)), history_at(vec2f(at.x, middle.y + 2.0)),
    );
    let sum = history_at(at) * (inner.x * inner.y) + arms * weights;
    return sum / (inner.x * inner.y + dot(weights, vec4f(1.0)));
}

// What this frame has for a pixel shown.
struct Sample {
    color: vec4f,
    // The nearest pixel drawn, and its weight as a multiple of the usual.
    texel: vec2i,
    weight: f32,
}

fn sample_for(pixel: vec2f) -> Sample {
    let scale = frame.size * frame.per_target_size;
    // With every pixel drawn, each simply has its own.
    let is_scaled = any(frame.size != frame.target_size);
    let at = select(pixel, pixel * scale + frame.jitter * vec2f(0.5, -0.5) * frame.size, is_scaled);
    let nearest = clamp(floor(at), vec2f(0.0), frame.size - 1.0) + 0.5;
    let off = (at - nearest) / scale;
    let closeness = exp(-FOCUS * dot(off, off));
    let color = textureSampleLevel(lit_texture, clamped, mix(at, nearest, closeness) * frame.per_size, 0.0);
    return Sample(color, vec2i(nearest), select(1.0, 0.02 + closeness * (FOCUS / PI) / (scale.x * scale.y), is_scaled));
}

// `kept` is the past's share beside a sample of the usual weight.
fn blend(now: Sample, past: vec4f, kept: f32) -> vec4f {
    return mix(now.color, past, kept / mix(now.weight, 1.0, kept));
}

// While nothing moves, frames are simply averaged.
@fragment
fn still(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return blend(sample_for(pixel.xy), textureLoad(history_texture, vec2i(pixel.xy), 0), frame.history);
}

struct Range {
    low: vec4f,
    high: vec4f,
}

// Of a sample and its four neighbours.
fn range_around(middle: Sample) -> Range {
    let texel = middle.texel;
    let now = middle.color;
    let last_texel = vec2i(frame.size) - 1;
    let a = textureLoad(lit_texture, max(texel - vec2i(1, 0), vec2i(0)), 0);
    let b = textureLoad(lit_texture, min(texel + vec2i(1, 0), last_texel), 0);
    let c = textureLoad(lit_texture, max(texel - vec2i(0, 1), vec2i(0)), 0);
    let d = textureLoad(lit_texture, min(texel + vec2i(0, 1), last_texel), 0);
    return Range(min(now, min(min(a, b), min(c, d))), max(now, max(max(a, b), max(c, d))));
}

// Slow motion uncovers little, so the history may stray further, which keeps fine detail from shimmering.
fn within(range: Range, past: vec4f, motion: f32) -> vec4f {
    let slack = (range.high - range.low) * (HISTORY_SLACK / (1.0 + motion));
    return clamp(past, max(range.low - slack, vec4f(0.0)), range.high + slack);
}

// Blends a sample into what was at its place in the last frame.
fn followed(pixel: vec2f, now: Sample) -> vec4f {
    let motion = textureLoad(motion_texture, now.texel, 0).xy;
    let was = pixel + motion;
    let seen = all(was > vec2f(0.0)) && all(was < frame.target_size);
    var past: vec4f;
    if ANISOTROPY > 1.0 {
        past = sharp_history(was);
    } else {
        past = history_at(was);
    }
    let kept = frame.history * f32(seen) * (1.0 - FAST_LOSS * saturate(length(motion) / FAST_MOTION));
    return blend(now, within(range_around(now), past, length(motion)), kept);
}

// Under a resting camera, what has stood still for a while goes on being averaged.
@fragment
fn animated(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let now = sample_for(pixel.xy);
    let past = textureLoad(history_texture, vec2i(pixel.xy), 0);
    if max(now.color.a, past.a) > IS_STILL + 0.05 {
        return followed(pixel.xy, now);
    }
    return blend(now, past, frame.resting_history);
}

@fragment
fn moving(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return followed(pixel.xy, sample_for(pixel.xy));
}
