// Meters the picture, as a whole and by zones. Each output is blended into the last frame's.
#include common/zones

// Taps across and down.
const METER = vec2u(24u, 14u);
// The metered light that is left as it is, and the share of the way to it that the eye adapts.
const USUAL_LIGHT = 0.128;
const ADAPTING = 0.68;
// Snow and sky should look bright, so the eye closes little.
const STOPS = vec2f(-0.6, 3.3);
// The stops by which it closes further when nearly all that it sees is that bright.
const SQUINT = 0.5;
// For someone on snow it opens until the bright parts have this light, so that shaded snow is white and not
// grey; and by at most these stops.
const WHITE = 0.6;
const ON_SNOW = 1.2;
// Light beyond this counts for no more, so that the sky behind a dark slope does not hide it.
const BRIGHTEST_METERED = 0.45;
// A zone's taps along each side, and how many zones they span.
const ZONE_TAPS = 12u;
const ZONE_SPAN = 3.0;
// The weight that a level gives to light of any other, which lets small flecks of sun stay bright.
const ZONE_LEAK = 0.03;
// How many times as fast as the whole the zones adapt, since they move with the view.
const ZONE_HASTE = 9.0;

// The stops to brighten the whole picture by: for its light (r), and for snow (g), which no zone undoes.
@fragment
fn fragment() -> @location(0) vec4f {
    // The light's square root, which is about how bright it looks; the weight; and the light's cube.
    var sum = vec3f(0.0);
    for (var index = 0u; index < METER.x * METER.y; index++) {
        let uv = (vec2f(vec2u(index % METER.x, index / METER.x)) + 0.5) / vec2f(METER);
        let texel = textureSampleLevel(picture, clamped, uv, 0.0);
        let weight = (1.0 - dot(uv - 0.5, uv - 0.5)) * saturate(texel.a) + 1e-4;
        let light = clamp(luminance(texel.rgb), 1e-5, 1.0);
        sum += vec3f(sqrt(min(light, BRIGHTEST_METERED)), 1.0, light * light * light) * weight;
    }
    let usual = clamp(ADAPTING * (log2(USUAL_LIGHT) - 2.0 * log2(sum.x / sum.y)), STOPS.x, STOPS.y);
    let dazzled = smoothstep(0.75, 0.97, sum.x / sum.y * inverseSqrt(BRIGHTEST_METERED));
    let underfoot = textureSampleLevel(land_texture, clamped, frame.eye.xz / frame.world_size + 0.5, 0.0);
    let whitening = clamp(log2(WHITE) - log2(sum.z / sum.y) / 3.0 - usual, -SQUINT * dazzled, ON_SNOW);
    let stops = vec2f(usual, mix(-SQUINT * dazzled, whitening, smoothstep(0.2, 0.45, underfoot.b)));
    return vec4f(stops * mix(0.15, 1.0, frame.daytime), 0.0, frame.adaptation);
}

@fragment
fn zone(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let level = DARKEST_LEVEL + LEVEL_STOPS * floor(texel.x / ZONES.x);
    var sum = vec2f(0.0);
    for (var index = 0u; index < ZONE_TAPS * ZONE_TAPS; index++) {
        let off = (vec2f(vec2u(index % ZONE_TAPS, index / ZONE_TAPS)) + 0.5) / f32(ZONE_TAPS) - 0.5;
        let uv = (texel.xy % ZONES + off * ZONE_SPAN) / ZONES;
        let stops = stops_of(textureSampleLevel(picture, clamped, uv, 0.0).rgb);
        let unlike = (stops - level) / LEVEL_STOPS;
        sum += vec2f(stops, 1.0) * exp(-10.0 * dot(off, off)) * (exp(-0.7 * unlike * unlike) + ZONE_LEAK);
    }
    return vec4f(sum, 0.0, 1.0 - pow(max(1.0 - frame.adaptation, 1e-4), ZONE_HASTE));
}
