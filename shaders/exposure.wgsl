// Meters the picture, as a whole and by zones. Each output is blended into the last frame's.
#include common/season
#include common/zones

// Taps across and down.
const METER = vec2u(24u, 14u);
// The light that a view of ordinary land is brought to, and the share of the way there that the eye adapts.
const USUAL_LIGHT = 0.145;
const ADAPTING = 0.78;
// The albedo of that land. Where the ground is paler, as snow is, the view should look brighter by this power.
const USUAL_ALBEDO = 0.14;
const PALENESS = 0.75;
// By day it never closes so far that sunlit white is grey.
const STOPS = vec2f(-0.1, 4.6);
// At dusk, when the sky is far brighter than the land, it may close by up to these stops more.
const DUSK_CLOSING = 2.0;
// Light beyond this counts for no more, so that the sun does not hide the land.
const BRIGHTEST_METERED = 3.0;
// A zone's taps along each side, and how many zones they span.
const ZONE_TAPS = 12u;
const ZONE_SPAN = 3.0;
// The weight that a level gives to light of any other, which lets small flecks of sun stay bright.
const ZONE_LEAK = 0.03;
// How many times as fast as the whole the zones adapt, since they move with the view.
const ZONE_HASTE = 9.0;

// The albedo of the ground round the eye.
fn albedo_around() -> f32 {
    let albedo = luminance(land_at(frame.eye.xz).rgb);
    let ground = vec3f(frame.eye.x, relief_at(frame.eye.xz).height, frame.eye.z);
    return mix(albedo, 0.8, select(0.0, fresh_snow(ground, UP), SEASONAL) * (1.0 - land_at(frame.eye.xz).a));
}

// The stops to brighten the whole picture by.
@fragment
fn fragment() -> @location(0) vec4f {
    // The light's cube root, which is about how bright it looks; and the weight.
    var sum = vec2f(0.0);
    for (var index = 0u; index < METER.x * METER.y; index++) {
        let uv = (vec2f(vec2u(index % METER.x, index / METER.x)) + 0.5) / vec2f(METER);
        let texel = textureSampleLevel(picture, clamped, uv, 0.0);
        let off = uv - vec2f(0.5, 0.65);
        let weight = (1.0 - 1.2 * dot(off, off)) * saturate(texel.a) + 1e-4;
        sum += vec2f(pow(clamp(luminance(texel.rgb), 1e-5, BRIGHTEST_METERED), 1.0 / 3.0), 1.0) * weight;
    }
    let wanted = USUAL_LIGHT * pow(max(albedo_around() / USUAL_ALBEDO, 1.0), PALENESS * frame.key * frame.key);
    let stops = ADAPTING * (log2(wanted) - 3.0 * log2(sum.x / sum.y));
    let bounds = STOPS * vec2f(1.0, frame.key) - vec2f(DUSK_CLOSING * (1.0 - frame.key), 0.0);
    return vec4f(clamp(stops, bounds.x, bounds.y) + log2(frame.key), 0.0, 0.0, frame.adaptation);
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
