// How much of the sun reaches a point: past the mountains, the clouds, and what stands near.
#include light/clouds

// The radians from the sun's middle to its rim, with the bright air round it.
const SUN_RADIUS = 0.0065;
// The least and the most radius of a shadow's soft edge, in texels.
const PENUMBRA = vec2f(0.6, 6.0);
// The texels toward the light that a point moves, so as not to shade itself.
const SHADOW_BIAS = 2.0;
// The share of a map's half width over which it gives way to the next.
const CASCADE_BLEND = 0.12;
// In the relief's texels: half the height of a mountain's shadow's soft edge, and how far a point is lifted.
const MOUNTAIN_PENUMBRA = 0.2;
const MOUNTAIN_BIAS = 0.15;

// The radius in texels of the soft edge at a point, from how far above it what shades it is (Fernando 2005).
fn penumbra(maps: texture_depth_2d_array, layer: f32, clip: vec3f, first_turn: vec2f) -> f32 {
    let side = f32(textureDimensions(maps).x);
    var turn = first_turn;
    var gaps = vec2f(0.0, 1e-4);
    for (var index = 0u; index < SHADOW_TAPS / 2u + 1u && SHADOW_TAPS > 1u; index++) {
        let out = PENUMBRA.y * f32(2u * index) / f32(SHADOW_TAPS);
        let texel = (clip.xy * vec2f(0.5, -0.5) + 0.5) * side + turn * out;
        let gap = textureLoad(maps, vec2i(clamp(texel, vec2f(0.0), vec2f(side - 1.0))), i32(layer), 0) - clip.z;
        gaps += vec2f(gap, 1.0) * f32(gap > 0.0);
        turn = GOLDEN_TURN * turn;
    }
    return clamp(gaps.x / gaps.y * (SHADOW_DEPTH * SUN_RADIUS) * side, PENUMBRA.x, PENUMBRA.y);
}

// Taps on a spiral that turns with each pixel and frame. The farther out one is, the more slope it allows for.
fn filtered(maps: texture_depth_2d_array, layer: f32, clip: vec3f, dither: f32) -> f32 {
    var turn = wave(dither + vec4f(0.25, 0.0, 0.0, 0.0)).xy;
    let radius = penumbra(maps, layer, clip, turn) / f32(textureDimensions(maps).x);
    var lit = 0.0;
    for (var index = 0u; index < SHADOW_TAPS; index++) {
        let out = radius * sqrt((f32(index) + fract(dither * 12.0)) / f32(SHADOW_TAPS));
        let uv = clip.xy * vec2f(0.5, -0.5) + 0.5 + turn * out;
        lit += textureSampleCompareLevel(maps, shadow_sampler, uv, i32(layer), clip.z + 2.0 * out / SHADOW_DEPTH);
        turn = GOLDEN_TURN * turn;
    }
    return lit / f32(SHADOW_TAPS);
}

// For a point in the air.
fn mountain_shadow(world: vec3f) -> f32 {
    let spacing = mix(frame.relief_spacing, frame.country_spacing, smoothstep(0.0, 0.06, outside(world.xz)));
    let stored = textureSampleLevel(mountain_shadow_texture, clamped, relief_uv(world.xz), 0.0).r;
    let above = (world.y - frame.relief_middle - stored * frame.relief_half) / spacing + MOUNTAIN_BIAS;
    return smoothstep(-MOUNTAIN_PENUMBRA, MOUNTAIN_PENUMBRA, above);
}

// Where a point is in a map. The last coordinate is whether it should be read there.
fn in_shadow_map(map: u32, relative: vec3f, dither: f32) -> vec4f {
    let biased = relative + frame.light_direction * (SHADOW_BIAS * frame.shadow_texels[map]);
    let clip = (frame.shadow_from_relative[map] * vec4f(biased, 1.0)).xyz;
    let off = abs(vec3f(clip.xy, 2.0 * clip.z - 1.0));
    let is_inside = max(off.x, max(off.y, off.z)) < 0.99 - CASCADE_BLEND * dither;
    return vec4f(clip, f32(is_inside && frame.shadow_layers[map] >= 0.0));
}

// The place of a point in the finest cascade that has it, and that one's layer. The layer is negative if none has.
fn in_cascade(relative: vec3f, dither: f32) -> vec4f {
    // One layer is spare.
    for (var map = 1u; map < textureNumLayers(cascade_maps); map++) {
        let at = in_shadow_map(map, relative, dither);
        if at.w > 0.0 {
            return vec4f(at.xyz, frame.shadow_layers[map]);
        }
    }
    return vec4f(-1.0);
}

// The near map has only what is within its box. For what lies beyond, a cascade is asked where the ray leaves that.
fn nearby_shadow(relative: vec3f, dither: f32) -> f32 {
    var lit = 1.0;
    var asked = relative;
    if HAS_NEAR_SHADOWS {
        let at = in_shadow_map(0u, relative, dither);
        if at.w > 0.0 {
            let depth = SHADOW_DEPTH * frame.shadow_texels[0] * f32(textureDimensions(near_shadow_map).x);
            lit = filtered(near_shadow_map, 0.0, at.xyz, dither);
            asked += frame.light_direction * ((1.0 - at.z) * depth);
        }
    }
    let at = in_cascade(asked, dither);
    if at.w >= 0.0 && lit > 0.0 {
        lit *= filtered(cascade_maps, at.w, at.xyz, dither);
    }
    return lit;
}

// With one tap.
fn cascade_shadow(relative: vec3f) -> f32 {
    let at = in_cascade(relative, 0.0);
    let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
    return select(textureSampleCompareLevel(cascade_maps, shadow_sampler, uv, i32(at.w), at.z), 1.0, at.w < 0.0);
}

// The share of the sun that passes the mountains and the clouds. The relief is coarser than the ground drawn, so
// points a little beneath it are lifted onto it.
fn broad_sunlight(world: vec3f, relief: Relief) -> f32 {
    let spacing = select(frame.relief_spacing, frame.country_spacing, outside(world.xz) > 0.0);
    let lifted = select(max(world.y, relief.height), world.y, relief.height - world.y > 4.0 * spacing);
    return mountain_shadow(vec3f(world.x, lifted, world.z)) * cloud_shadow(world);
}

fn sunlight(relative: vec3f, relief: Relief, dither: f32) -> vec3f {
    let world = frame.eye + relative;
    return sun_at(world.y) * (broad_sunlight(world, relief) * nearby_shadow(relative, dither));
}
