// Turns linear light into the target's pixels: sharpened, tone-mapped, encoded and dithered.
#include common/zones

const SHARPENING = 0.3;
// The most that sharpening changes a pixel by, as a share of it.
const SHARPENING_LIMIT = 0.25;
const SHADE_CONTRAST = 0.7;
const MIDDLE_GREY = 0.075;
// The light at which a zone is half as glaring as can be, and the share of the eye's opening that it undoes.
const GLARE = 0.058;
const GLARE_RELIEF = 0.76;
// The exposed light below which any eye opens further, and the most that this adds.
const GLOOM = 0.028;
const GLOOM_GAIN = 0.8;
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

// Where the eye has opened to the shade, what is sunlit is held back.
fn local_exposure(around: f32, whole: f32) -> f32 {
    let glaring = around * around / (around * around + GLARE * GLARE);
    let gloomy = 1.0 / (1.0 + around * around * whole * whole / (GLOOM * GLOOM));
    let held = pow(max(whole, 1.0), -GLARE_RELIEF * glaring * frame.daytime);
    return whole * held * (1.0 + GLOOM_GAIN * gloomy * frame.daytime);
}

// An eye that has opened to the shade sees more contrast in it.
fn exposed(light: vec3f, uv: vec2f, metered: vec2f) -> vec3f {
    let whole = metered.x;
    var exposure = whole;
    if LOCAL_EXPOSURE {
        exposure = local_exposure(surround(light, uv), whole);
    }
    let brightness = luminance(light) * exposure;
    let opened = saturate(1.0 - 1.0 / min(exposure, whole)) * frame.daytime;
    let contrast = mix(1.0, 2.2 * brightness / (brightness + MIDDLE_GREY), SHADE_CONTRAST * opened);
    return light * (exposure * contrast * metered.y);
}

// A filmic curve: a short toe, and a long shoulder that keeps detail in snow and cloud.
fn tone_map(light: vec3f) -> vec3f {
    let x = mix(light, luminance(light) * NIGHT_TINT, NIGHT_DESATURATION * frame.night);
    return x * (1.04 * x + 0.055) / (x * (x + 0.5) + 0.075);
}

// The sRGB curve is a short series in repeated square roots.
fn srgb_from_linear(color: vec3f) -> vec3f {
    let root = sqrt(color);
    let series = 0.585122 * root + 0.783140 * sqrt(root) - 0.368263 * sqrt(sqrt(root));
    return select(series, color * 12.92, color < vec3f(0.0031));
}

struct Vertex {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat) exposure: vec2f,
    @location(1) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Vertex {
    let corner = screen_corner(index);
    return Vertex(corner, exp2(textureLoad(exposure_texture, vec2i(0), 0).rg), uv_from_clip(corner));
}

@fragment
fn fragment(in: Vertex) -> @location(0) vec4f {
    let light = max(picture_at(in.pixel.xy), vec4f(0.0));
    let shown = mix(light.rgb, tone_map(exposed(light.rgb, in.uv, in.exposure)), saturate(light.a));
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
