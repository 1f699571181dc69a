// What the picture itself tells about a pixel's surroundings: what crowds it, what shades it, and what it mirrors.
#include frame

@group(1) @binding(2) var depth_texture: texture_depth_2d;
@group(1) @binding(3) var history_texture: texture_2d<f32>;

// Metres along the view direction to what a pixel shows.
fn depth_at(pixel: vec2f) -> f32 {
    return NEAR / max(textureLoad(depth_texture, vec2i(clamp(pixel, vec2f(0.0), frame.size - 1.0)), 0), 1e-12);
}

// The share of the sky that nearby things leave open. The taps span five doublings of distance, so the same ones
// find the gaps between leaves and those between trees.
fn openness(pixel: vec2f, relative: vec3f, normal: vec3f, dither: f32) -> f32 {
    var turn = wave(dither + vec4f(0.25, 0.0, 0.0, 0.0)).xy;
    var hidden = 0.0;
    let metres_per_pixel = dot(relative, frame.forward) * frame.footprint;
    for (var index = 0u; index < OCCLUSION_TAPS; index++) {
        let pixels = max(exp2(5.0 * (f32(index) + fract(dither * 11.0)) / f32(max(OCCLUSION_TAPS, 1u))) * 0.002 / frame.footprint, 1.5);
        let at = floor(pixel + turn * pixels) + 0.5;
        let to = view_ray(at) * depth_at(at) - relative;
        let gap = max(length(to), 1e-4);
        hidden += saturate(dot(to, normal) / gap * 1.25 - 0.25) * saturate(2.0 - gap / (pixels * metres_per_pixel * 4.0 + 0.3));
        turn = GOLDEN_TURN * turn;
    }
    return 1.0 / (1.0 + 4.0 * hidden / f32(max(OCCLUSION_TAPS, 1u)));
}

// Shadows too small or too far off for the shadow maps.
fn contact_shadow(relative: vec3f, dither: f32) -> f32 {
    let reach = length(relative) * 0.02 + 0.05;
    var lit = 1.0;
    for (var index = 0u; index < OCCLUSION_TAPS; index++) {
        let t = (f32(index) + 0.4 + dither) / f32(max(OCCLUSION_TAPS, 1u));
        let clip = frame.clip_from_relative * vec4f(relative + frame.light_direction * (reach * t * t), 1.0);
        let behind = (clip.w - depth_at((clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * frame.size)) / reach;
        lit *= select(1.0, 0.45, behind > 0.12 * t && behind < 0.2 + t);
    }
    return lit;
}

// What the last frame showed along a reflected ray, and how sure that is.
fn reflection(relative: vec3f, direction: vec3f, dither: f32) -> vec4f {
    var along = length(relative) * 0.02 + 0.3;
    let growth = pow(frame.relief_half * 16.0 / along + 2.0, 1.0 / f32(max(REFLECTION_STEPS, 1u)));
    along *= pow(growth, dither);
    for (var index = 0u; index < REFLECTION_STEPS; index++) {
        let clip = frame.clip_from_relative * vec4f(relative + direction * along, 1.0);
        let uv = clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
        if clip.w <= 0.0 || uv.y < 0.0 || uv.y >= 1.0 {
            break;
        }
        let behind = clip.w - depth_at(uv * frame.size);
        if behind > 0.0 && behind < along * (growth - 1.0) * 2.5 {
            let last = frame.last_clip_from_relative * vec4f(relative + direction * along, 1.0);
            let color = textureSampleLevel(history_texture, clamped, last.xy / last.w * vec2f(0.5, -0.5) + 0.5, 0.0).rgb;
            return vec4f(color, smoothstep(0.0, 0.05, uv.y) * f32(frame.history > 0.0));
        }
        along *= growth;
    }
    return vec4f(0.0);
}
