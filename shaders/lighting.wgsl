// Lights each pixel of the G-buffer once, and draws the sky.
#include common/depth
#include light/light
#include light/sky
#include light/soak
#include light/sunlight

// Metres toward the light that a solid's shadow is read, and a leaf's.
const SOLID_BIAS = 0.04;
const LEAF_BIAS = 0.3;
// Metres within which a solid has contact shadows, and the share of the sun that passes each thing that they find.
const CONTACT_REACH = 25.0;
const CONTACT_LIGHT = 0.45;
// The share of a pixel's own sunlight that the things crowding it catch and turn toward it.
const NEIGHBOURS_SUN = 0.3;
// The metres that a pixel covers from where the wind in a tree cannot be seen.
const UNSEEN_SWAY = 0.5;
// Metres from the eye to which shadows may sway.
const SWAYING_SHADOWS = select(0.0, 30.0, HAS_NEAR_SHADOWS);
// Charts are lit from the north-west, as maps are.
const CHART_LIGHT = vec3f(-0.5, 0.7, -0.5);

// Shadows too small or too far off for the shadow maps.
fn contact_shadow(relative: vec3f, dither: f32) -> f32 {
    let reach = length(relative) * 0.02 + 0.05;
    var lit = 1.0;
    for (var index = 0u; index < CONTACT_TAPS; index++) {
        let t = (f32(index) + 0.4 + dither) / f32(max(CONTACT_TAPS, 1u));
        let clip = frame.clip_from_relative * vec4f(relative + frame.light_direction * (reach * t * t), 1.0);
        let behind = (clip.w - depth_at(uv_from_clip(clip) * frame.size)) / reach;
        lit *= select(1.0, CONTACT_LIGHT, behind > 0.12 * t && behind < 0.2 + t);
    }
    return lit;
}

fn sun_on(in: Surface, relative: vec3f, relief: Relief, dither: f32) -> vec3f {
    let is_leaf = in.kind == LEAF;
    let distance = length(relative);
    var lit = broad_sunlight(frame.eye + relative, relief);
    if lit > 0.0 {
        let bias = frame.light_direction * select(SOLID_BIAS, min(LEAF_BIAS, 0.015 * distance), is_leaf);
        lit *= nearby_shadow(relative * (1.0 - in.depth / distance) + bias, dither);
    }
    if CONTACT_TAPS > 0u && is_leaf == (distance > CONTACT_REACH) && lit > 0.0 {
        lit *= contact_shadow(relative, dither);
    }
    return sun_at(frame.eye.y + relative.y) * lit;
}

// See `occlusion.wgsl`. Of the four texels around, those at the pixel's own depth count.
fn hidden_at(pixel: vec2f, depth: f32) -> vec4f {
    if OCCLUSION_SLICES == 0u {
        return vec4f(0.0);
    }
    let at = 0.5 * pixel - 0.5;
    let last = vec2f(textureDimensions(occlusion_texture)) - 1.0;
    var sum = vec4f(0.0);
    for (var index = 0u; index < 4u; index++) {
        let corner = floor(at) + vec2f(vec2u(index, index / 2u) % 2u);
        let texel = textureLoad(occlusion_texture, vec2i(clamp(corner, vec2f(0.0), last)), 0);
        let nearness = 1.05 - abs(corner - at);
        sum += vec4f(texel.xyz, 1.0) * (nearness.x * nearness.y / (0.01 + abs(texel.w / depth - 1.0)));
    }
    return vec4f(picture_axes() * sum.xy, sum.z) / sum.w;
}

fn shade(in: Surface, pixel: vec2f, relative: vec3f) -> vec3f {
    let to_eye = -normalize(relative);
    let relief = relief_at(frame.eye.xz + relative.xz);
    let dither = pixel_noise(pixel.yx);
    let sun = sun_on(in, relative, relief, dither);
    let around = around_at(relative, in.lift, dither);
    let hidden = hidden_at(pixel, dot(relative, frame.forward));
    // The probes know part of what a crown or a rock hides from itself, but nothing of the ground's small relief.
    let open = select(in.open_sky, sqrt(in.open_sky), in.lift > 0.0) * (1.0 - hidden.w);
    // What hides the sky is taken to have the surface's own colour, and to be lit as it is.
    let passed_on = in.albedo * (1.0 - open) / (1.0 - in.albedo * (1.0 - open));
    let from_around = answer_to_around(in, to_eye, around, normalize(in.normal - hidden.xyz));
    var light = sun * in.sunlit * answer_to_sun(in, to_eye) + from_around * open;
    light += passed_on * (from_around * open + in.albedo * sun * NEIGHBOURS_SUN);
    light += in.albedo * select(0.0, in.inner_light * frame.lamp_light, in.kind == GLOWING);
    let air = air_to(relative, pixel * frame.per_size, relief.valley_floor);
    return light * air.passed + air.added;
}

// The normal of what the depth buffer has at a pixel.
fn facet_at(pixel: vec2f, relative: vec3f) -> vec3f {
    let beside = view_ray(pixel + vec2f(1.0, 0.0)) * depth_at(pixel + vec2f(1.0, 0.0));
    let below = view_ray(pixel + vec2f(0.0, 1.0)) * depth_at(pixel + vec2f(0.0, 1.0));
    return normalize(cross(below - relative, beside - relative) + 1e-12);
}

#early_depth
@fragment
fn geometry(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = vec2i(pixel.xy);
    let color = textureLoad(color_texture, texel, 0);
    var in = unpack_surface(color, textureLoad(shape_texture, texel, 0), textureLoad(finish_texture, texel, 0));
    if HAS_OVERLAY && in.kind == CHART {
        let shading = 0.5 + 0.55 * saturate(dot(in.normal, CHART_LIGHT));
        return vec4f(in.albedo * (shading * shading), IS_CHART);
    }
    let relative = view_ray(pixel.xy) * depth_at(pixel.xy);
    if in.open_sky * frame.weather.soak > 0.0 {
        in = soaked(in, relative, facet_at(pixel.xy, relative));
    }
    // What does not sway itself may lie in the shadow of what does.
    let reach = select(SWAYING_SHADOWS, UNSEEN_SWAY * frame.wind / frame.footprint, in.kind == LEAF);
    let sways = frame.wind + frame.weather.falling > 0.0 && length(relative) < reach;
    return vec4f(shade(in, pixel.xy, relative), select(IS_STILL, IS_STIRRED, sways));
}

#early_depth
@fragment
fn background(@builtin(position) pixel: vec4f) -> Lit {
    let direction = normalize(view_ray(pixel.xy));
    let state = select(IS_STILL, IS_STIRRED, frame.wind * frame.weather.cumulus > 0.0);
    return Lit(vec4f(sky(direction, pixel.xy * frame.per_size), state), motion_to(vec4f(direction, 0.0), vec3f(0.0)));
}
