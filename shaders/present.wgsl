// Turns linear light into the target's pixels: sharpened, tone-mapped, encoded and dithered.
#include common/tone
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

fn exposed(own: vec3f, uv: vec2f, exposure: vec3f) -> vec3f {
    if !HAS_FINE_CAMERA {
        return own * exposure;
    }
    let light = mix(own, textureSampleLevel(glare_texture, clamped, uv, 0.0).rgb, GLARE);
    let around = min(surround(own, uv) * exposure.g, DAZZLING);
    let beyond = vec2f(EASY_LIGHT.x * frame.key / around, around / EASY_LIGHT.y);
    return light * exposure * exp2(dot(log2(1.0 + beyond * beyond), LOCAL_ADAPTING * vec2f(0.5, -0.5)));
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
