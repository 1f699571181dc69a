// Ripples and white water, which go with the current.
#include common/projection

// Metres over which ripples repeat, and the spans a second that the breeze moves them.
const RIPPLE_SPAN = 5.0;
const BREEZE = vec2f(0.021, 0.013);
// How often a second what drifts with the current is renewed.
const RENEWAL = 0.35;
// The currents, in metres a second, between which foam appears.
const FOAMING = vec2f(0.8, 1.8);
// Metres over which foam repeats across the current, and how much longer it is along it.
const FOAM_SPAN = 3.3;
const FOAM_STRETCH = 3.5;
// Metres across it over which rapids, pools and the ropes of white water repeat.
const ROPE_SPAN = 15.0;

// Two copies of a texture drift with the current, each fading out before it has stretched.
fn drifting(plane: Projection, layer: f32, span: f32, flow: vec2f) -> vec4f {
    let phase = fract(frame.time * RENEWAL + vec2f(0.0, 0.5)) - 0.5;
    let drift = flow / (span * RENEWAL);
    let first = tap(plane, layer, span, frame.time * BREEZE - drift * phase.x);
    let second = tap(plane, layer, span, 0.43 - frame.time * BREEZE - drift * phase.y);
    let weights = normalize(vec2f(1.0 - abs(2.0 * phase.x), abs(2.0 * phase.x)));
    return first * weights.x + (second * weights.y - 0.5 * (weights.x + weights.y));
}

// Threads on a brisk stream, a collar where it piles up on a stone, and sheets where it falls. `hindrance` grows
// with its descent, and at a stone.
fn foam_at(plane: Projection, flow: vec2f, hindrance: f32, dither: f32) -> f32 {
    let speed = length(flow);
    let turned = drawn_out(plane, flow, FOAM_STRETCH, dither);
    let ropes = mottling(turned, ROPE_SPAN) - 0.5;
    let churn = 0.03 * speed + 0.6 * min(hindrance, 0.7) + 0.9 * ropes.r - 0.23;
    let streaks = drifting(turned, NOISE_LAYER, FOAM_SPAN, vec2f(speed / FOAM_STRETCH, 0.0));
    var threads = 0.8 * streaks.g + 0.5 * streaks.a;
    if REFLECTION_STEPS > 0u {
        threads += drifting(plane, NOISE_LAYER, 0.4 * FOAM_SPAN, flow).g;
    }
    // Even a waterfall comes down in ropes, with thinner water between them.
    let roped = saturate(0.62 + 1.5 * threads + 1.5 * ropes.g);
    return smoothstep(-0.1, 0.5, threads + min(churn, 0.3)) * roped * smoothstep(FOAMING.x, FOAMING.y, speed);
}

// The share of the sun that ripples gather on a place of the bed, some metres down.
fn caustics(bed: vec3f, depth: f32) -> f32 {
    let uv = (frame.eye.xz + bed.xz) / RIPPLE_SPAN;
    let drift = 2.0 * frame.time * BREEZE;
    let level = log2(2.0 * length(bed) * frame.footprint * NOISE_SIDE / RIPPLE_SPAN);
    let first = textureSampleLevel(noise_texture, plainly_repeating, 1.7 * uv + drift, i32(RIPPLES_LAYER), level).b;
    let second = textureSampleLevel(noise_texture, plainly_repeating, 1.2 * uv - drift.yx, i32(RIPPLES_LAYER), level).b;
    return mix(1.0, 16.0 * first * mix(0.25, second, 0.6), 0.45 * saturate(2.5 * depth));
}
