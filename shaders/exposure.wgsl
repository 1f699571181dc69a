// Meters the picture. The output is the stops to brighten it by, blended into the last frame's.
#include common/frame

// Taps across and down.
const METER = vec2u(24u, 14u);
// The metered light that is left as it is, and the share of the way to it that the eye adapts.
const USUAL_LIGHT = 0.128;
const ADAPTING = 0.68;
// Snow and sky should look bright, so the eye closes little.
const STOPS = vec2f(-0.6, 3.3);
// The stops by which it closes further when nearly all that it sees is that bright.
const SQUINT = 0.5;
// Light beyond this counts for no more, so that the sky behind a dark slope does not hide it.
const BRIGHTEST_METERED = 0.45;

@fragment
fn fragment() -> @location(0) vec4f {
    // The light's square root, which is about how bright it looks; and the weight.
    var sum = vec2f(0.0);
    for (var index = 0u; index < METER.x * METER.y; index++) {
        let uv = (vec2f(vec2u(index % METER.x, index / METER.x)) + 0.5) / vec2f(METER);
        let texel = textureSampleLevel(picture, clamped, uv, 0.0);
        let weight = (1.0 - dot(uv - 0.5, uv - 0.5)) * saturate(texel.a) + 1e-4;
        sum += vec2f(sqrt(clamp(luminance(texel.rgb), 1e-5, BRIGHTEST_METERED)), 1.0) * weight;
    }
    let usual = clamp(ADAPTING * (log2(USUAL_LIGHT) - 2.0 * log2(sum.x / sum.y)), STOPS.x, STOPS.y);
    let stops = usual - SQUINT * smoothstep(0.75, 0.97, sum.x / sum.y * inverseSqrt(BRIGHTEST_METERED));
    return vec4f(vec3f(stops * mix(0.15, 1.0, frame.daytime)), frame.adaptation);
}
