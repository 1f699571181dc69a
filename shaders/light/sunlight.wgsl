// How much of the sun reaches a point: past the ground, props and clouds.
#include common/shadow_space
#include light/clouds

// The radius of a shadow's soft edge, in texels.
const PENUMBRA = 1.55;
// Metres toward the light that a point moves, so as not to shade itself in the near map.
const NEAR_BIAS = 0.08;
// Half the height of the soft edge of a shadow in the country, as a share of half the world's relief.
const COUNTRY_PENUMBRA = 0.04;

// Taps on a spiral that turns with each pixel and frame.
fn filtered(map: texture_depth_2d, clip: vec3f, dither: f32) -> f32 {
    var turn = wave(dither + vec4f(0.25, 0.0, 0.0, 0.0)).xy;
    var lit = 0.0;
    for (var index = 0u; index < SHADOW_TAPS; index++) {
        let radius = sqrt((f32(index) + fract(dither * 12.0)) / f32(SHADOW_TAPS)) * (PENUMBRA / SHADOW_SIZE);
        let uv = clip.xy * vec2f(0.5, -0.5) + 0.5 + turn * radius;
        lit += textureSampleCompareLevel(map, shadow_sampler, uv, clip.z);
        turn = GOLDEN_TURN * turn;
    }
    return lit / f32(SHADOW_TAPS);
}

// The country is in no shadow map. Its relief is coarse, so its shadows are soft.
fn country_shadow(height: f32, relief: Relief) -> f32 {
    return smoothstep(-1.0, 1.0, (height - relief.shadow_top) / (COUNTRY_PENUMBRA * frame.relief_half));
}

// The world map's ground is coarser than the ground drawn, so points beneath it are lifted onto it.
fn world_shadow(relative: vec3f, relief: Relief, depth: f32, dither: f32) -> f32 {
    let slack = frame.world_shadow_texel * 1.6 + frame.relief_spacing * 0.12;
    let sunk = relief.height - frame.eye.y - relative.y;
    let lift = select(max(sunk, 0.0), 0.0, sunk > 4.0 * frame.relief_spacing) + slack;
    let lifted = relative + UP * lift + frame.light_direction * (depth + slack);
    return filtered(world_shadow_map, world_shadow_clip(lifted), dither);
}

// 1 well within the part of the near map that is used, and 0 outside it.
fn near_map_share(relative: vec3f) -> f32 {
    let place = abs((frame.near_shadow * vec4f(relative, 1.0)).xy);
    return saturate((frame.near_shadow_rim - max(place.x, place.y)) / (0.3 * frame.near_shadow_rim + 1e-6));
}

// `depth` moves the point toward the light, out of the flat picture that casts a tree's shadow. The second
// share leaves out the near map, and so the shadows of small things.
fn sunlight(relative: vec3f, relief: Relief, depth: f32, dither: f32) -> vec2f {
    let world = frame.eye + relative;
    let beyond = smoothstep(0.0, 0.06, outside(world.xz));
    var near = 0.0;
    if HAS_NEAR_SHADOWS {
        near = near_map_share(relative);
    }
    // In a small world each map has everything in it, so one or the other is read.
    near = select(f32(near > dither), near, IS_LARGE_WORLD);
    var lit = 1.0;
    if beyond < 1.0 && (IS_LARGE_WORLD || near == 0.0) {
        lit = mix(world_shadow(relative, relief, depth, dither), 1.0, beyond);
    }
    if !HAS_MIST_SEA {
        lit *= mix(1.0, country_shadow(world.y, relief), beyond);
    }
    if lit == 0.0 {
        return vec2f(0.0);
    }
    var passed = vec2f(lit * cloud_shadow(world));
    if HAS_NEAR_SHADOWS && near > 0.0 {
        let clip = near_shadow_clip(relative + frame.light_direction * (depth + NEAR_BIAS));
        passed.x *= mix(1.0, filtered(near_shadow_map, clip, dither), near);
    }
    return passed;
}
