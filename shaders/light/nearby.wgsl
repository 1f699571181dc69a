// What the depth buffer tells about a pixel's surroundings: what crowds it, and what shades it.
#include common/frame

// The least radius of the search for what hides the sky, in radians, and how often it doubles.
const OCCLUSION_RADIUS = 0.002;
const OCCLUSION_DOUBLINGS = 5.0;
const OCCLUSION_STRENGTH = 0.9;
// The share of the sunlight that passes each thing that a contact shadow finds.
const CONTACT_LIGHT = 0.45;
const TAPS = f32(max(OCCLUSION_TAPS, 1u));

// Metres along the view direction to what a pixel shows.
fn depth_at(pixel: vec2f) -> f32 {
    return view_depth(textureLoad(depth_texture, vec2i(clamp(pixel, vec2f(0.0), frame.size - 1.0)), 0));
}

// The share of the sky that nearby things leave open. The same taps find the gaps between leaves and those
// between trees.
fn openness(pixel: vec2f, relative: vec3f, normal: vec3f, dither: f32) -> f32 {
    var turn = wave(dither + vec4f(0.25, 0.0, 0.0, 0.0)).xy;
    var hidden = 0.0;
    let metres_per_pixel = dot(relative, frame.forward) * frame.footprint;
    for (var index = 0u; index < OCCLUSION_TAPS; index++) {
        let t = (f32(index) + fract(dither * 11.0)) / TAPS;
        let radius = OCCLUSION_RADIUS * exp2(OCCLUSION_DOUBLINGS * t);
        let pixels = max(radius / frame.footprint, 1.5);
        let at = floor(pixel + turn * pixels) + 0.5;
        let to = view_ray(at) * depth_at(at) - relative;
        let gap = max(length(to), 1e-4);
        let is_near = saturate(2.0 - gap / (pixels * metres_per_pixel * 4.0 + 0.3));
        hidden += saturate(dot(to, normal) / gap * 2.2 - 0.35) * is_near;
        turn = GOLDEN_TURN * turn;
    }
    // Only with enough taps does anything but a straight line average to the same as many would.
    let open = 1.0 - OCCLUSION_STRENGTH * hidden / TAPS;
    return select(open, open * (0.25 + 0.9 * open), OCCLUSION_TAPS > 4u);
}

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
