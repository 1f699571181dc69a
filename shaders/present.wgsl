// Turns linear light into the target's pixels: sharpened, tone-mapped, encoded and dithered.
#include common/zones

const SHARPENING = 0.1;
// The most that sharpening changes a pixel by, as a share of it.
const SHARPENING_LIMIT = 0.2;
// The share of the light that the lens scatters.
const GLARE = 0.035;
// Where a broad part of the picture is darker or brighter than these, the eye adapts to it by these powers.
const EASY_LIGHT = vec2f(0.04, 0.8);
const LOCAL_ADAPTING = vec2f(0.26, 0.48);
// It cannot adapt to more than this.
const DAZZLING = 4.0;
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

fn picture_at(pixel: vec2f) -> vec4f {
    let texel = vec2i(pixel);
    let own = textureLoad(picture, texel, 0);
    let before = textureLoad(picture, max(texel - 1, vec2i(0)), 0).rgb;
    let after = textureLoad(picture, min(texel + 1, vec2i(frame.target_size) - 1), 0).rgb;
    let limit = own.rgb * SHARPENING_LIMIT;
    return vec4f(own.rgb + clamp((own.rgb - 0.5 * (before + after)) * SHARPENING, -limit, limit), own.a);
}

// The brightness of the light near a place in the picture that is about as bright as its own.
fn surround(light: vec3f, uv: vec2f) -> f32 {
    let own = stops_of(light);
    let level = (own - DARKEST_LEVEL) / LEVEL_STOPS;
    let zone = clamp(uv, 0.5 / ZONES, 1.0 - 0.5 / ZONES);
    let across = (zone.x + floor(level) + vec2f(0.0, 1.0)) / ZONE_LEVELS;
    let darker = textureSampleLevel(zone_texture, clamped, vec2f(across.x, zone.y), 0.0).rg;
    let brighter = textureSampleLevel(zone_texture, clamped, vec2f(across.y, zone.y), 0.0).rg;
    let sum = mix(darker, brighter, fract(level)) + vec2f(own, 1.0);
    return exp2(sum.x / sum.y);
}

// By day the eye comes partly to take the light around it for white. One that has opened up is in the shade.
fn white_balance(stops: f32) -> vec3f {
    let sunny = (1.0 - smoothstep(SHADE_STOPS.x, SHADE_STOPS.y, stops)) * (1.0 - frame.weather.overcast);
    let lights = mat2x3f(frame.sky_light + 1e-6, frame.sky_light + frame.low_light + 1e-6);
    let tinges = mat2x3f(log2(luminance(lights[0]) / lights[0]), log2(luminance(lights[1]) / lights[1]));
    return exp2(tinges * (COLOR_ADAPTING * vec2f(1.0 - sunny, sunny)) * (frame.key * frame.key));
}

fn exposed(own: vec3f, uv: vec2f, exposure: vec3f) -> vec3f {
    if !HAS_FINE_CAMERA {
        return own * exposure;
    }
    let light = mix(own, textureSampleLevel(glare_texture, clamped, uv, 0.0).rgb, GLARE);
    let beyond = min(surround(own, uv) * exposure.g, DAZZLING) / (EASY_LIGHT * vec2f(frame.key, 1.0));
    let eased = pow(1.0 + vec2f(1.0 / beyond.x, beyond.y) * vec2f(1.0 / beyond.x, beyond.y), 0.5 * LOCAL_ADAPTING);
    return light * (exposure * eased.x / eased.y);
}

// The response of a cone, or of film: a power in the darks, and a long shoulder.
fn response(light: vec3f) -> vec3f {
    let power = pow(light / HALF_LIGHT + 1e-6, vec3f(CONTRAST));
    return saturate(TOP * power / (power + 1.0));
}

fn tone_map(light: vec3f) -> vec3f {
    let seen = mix(light, luminance(light) * NIGHT_TINT, NIGHT_DESATURATION * frame.night / (1.0 + luminance(light)));
    let ends = vec2f(min(seen.r, min(seen.g, seen.b)), max(seen.r, max(seen.g, seen.b)));
    let shown = response(ends.xyy);
    return mix(response(seen), mix(shown.xxx, shown.yyy, (seen - ends.x) / (ends.y - ends.x + 1e-6)), HUE_KEPT);
}

// The sRGB curve is a short series in repeated square roots.
fn srgb_from_linear(color: vec3f) -> vec3f {
    let root = sqrt(color);
    let series = 0.585122 * root + 0.783140 * sqrt(root) - 0.368263 * sqrt(sqrt(root));
    return select(series, color * 12.92, color < vec3f(0.0031));
}

struct Vertex {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat) exposure: vec3f,
    @location(1) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Vertex {
    let corner = screen_corner(index);
    let stops = textureLoad(exposure_texture, vec2i(0), 0).r;
    return Vertex(corner, exp2(stops) * white_balance(stops), uv_from_clip(corner));
}

@fragment
fn fragment(in: Vertex) -> @location(0) vec4f {
    let light = max(picture_at(in.pixel.xy), vec4f(0.0));
    let shown = mix(light.rgb, tone_map(exposed(light.rgb, in.uv, in.exposure) * frame.exposure), saturate(light.a));
    // Without this grain the sky would show bands.
    let grain = fract(dot(in.pixel.xy, vec2f(0.7548777, 0.5698403))) - 0.5;
    return vec4f(srgb_from_linear(shown) + grain / 255.0, 1.0);
}

// The whole picture in a far smaller target.
@fragment
fn thumbnail(in: Vertex) -> @location(0) vec4f {
    let stride = fwidth(in.uv) / 4.0;
    var sum = vec3f(0.0);
    for (var index = 0u; index < 16u; index++) {
        let uv = in.uv + (vec2f(vec2u(index % 4u, index / 4u)) - 1.5) * stride;
        let light = max(textureSampleLevel(picture, clamped, uv, 0.0).rgb, vec3f(0.0));
        sum += tone_map(exposed(light, uv, in.exposure));
    }
    return vec4f(srgb_from_linear(sum / 16.0), 1.0);
}
