// From exposed light to what a screen shows.
#include common/frame

// The stops of exposure over which a view comes to be all shade, and how far the eye adapts to the colour of shade
// and of sunlight.
const SHADE_STOPS = vec2f(0.8, 2.4);
const COLOR_ADAPTING = vec2f(0.34, 0.6);
// Of the tone curve: its slope in the darks, the light that it shows as half of its top, and that top.
const CONTRAST = 1.28;
const HALF_LIGHT = 0.52;
const TOP = 1.1;
// How far a bright colour keeps its hue. By each channel alone, orange would turn yellow on its way to white.
const HUE_KEPT = 0.6;
// At night the eye sees little colour, and what it sees is blue.
const NIGHT_TINT = vec3f(0.75, 0.98, 1.5);
const NIGHT_DESATURATION = 0.6;

// By day the eye comes partly to take the light around it for white. One that has opened up is in the shade.
fn white_balance(stops: f32) -> vec3f {
    let sunny = (1.0 - smoothstep(SHADE_STOPS.x, SHADE_STOPS.y, stops)) * (1.0 - frame.weather.overcast);
    let lights = mat2x3f(frame.sky_light + 1e-6, frame.sky_light + frame.low_light + 1e-6);
    let tinges = mat2x3f(log2(luminance(lights[0]) / lights[0]), log2(luminance(lights[1]) / lights[1]));
    return exp2(tinges * (COLOR_ADAPTING * vec2f(1.0 - sunny, sunny)) * (frame.key * frame.key));
}

// The response of a cone, or of film: a power in the darks, and a long shoulder.
fn response(light: vec3f) -> vec3f {
    let power = pow(light / HALF_LIGHT + 1e-6, vec3f(CONTRAST));
    return saturate(TOP * power / (power + 1.0));
}

fn tone_map(light: vec3f) -> vec3f {
    let seen = mix(light, luminance(light) * NIGHT_TINT, NIGHT_DESATURATION * frame.night / (1.0 + luminance(light)));
    let ends = vec2f(min(seen.r, min(seen.g, seen.b)), max(seen.r, max(seen.g, seen.b)));
    let each = response(seen);
    let least = vec3f(min(each.r, min(each.g, each.b)));
    let most = vec3f(max(each.r, max(each.g, each.b)));
    return mix(each, mix(least, most, (seen - ends.x) * (1.0 / (ends.y - ends.x + 1e-6))), HUE_KEPT);
}

fn srgb_from_linear(color: vec3f) -> vec3f {
    return select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color < vec3f(0.0031));
}
