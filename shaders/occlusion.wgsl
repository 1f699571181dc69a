// What crowds each pixel, on scales too small for the probes. Each slice through the view direction keeps a bit for
// each sector of its horizon, so light passes behind thin things (Therrien, Levesque and Gilet 2023).
#include common/depth
#include common/gbuffer

// Taps to each side in a slice, and the radians from the pixel to the first and to the last.
const TAPS = 4u;
const RADII = vec2f(0.0025, 0.085);
// How thick what a tap finds is taken to be, over its distance across the picture.
const THICKNESS = 2.5;
// The sine of the least angle above a pixel's plane that counts, since its normal has bumps that the depth lacks.
const LEAST_RISE = 0.12;
const OCCLUSION_HISTORY = 0.8;

// The share of a slice that is hidden (w), and that times the mean direction to what hides it.
fn hidden_in_slice(pixel: vec2f, relative: vec3f, normal: vec3f, turn: vec2f, chance: f32) -> vec4f {
    let away = normalize(relative);
    let axis = normalize(cross(away, picture_axes() * vec2f(turn.x, -turn.y)));
    let tangent = normalize(cross(axis, normal));
    let descent = max(-dot(away, normal), 0.02);
    var sectors = 0u;
    var sum = vec4f(0.0);
    let distance = length(relative);
    var radius = RADII.x * pow(RADII.y / RADII.x, chance / f32(TAPS));
    for (var index = 0u; index < 2u * TAPS; index++) {
        let is_back = index % 2u == 1u;
        let at = floor(pixel + turn * max(radius / frame.footprint, 1.5) * select(1.0, -1.0, is_back)) + 0.5;
        let to = view_ray(at) * min(depth_at(at), 1e6) - relative;
        let metres = radius * distance;
        radius *= select(1.0, pow(RADII.y / RADII.x, 1.0 / f32(TAPS)), is_back);
        let way = to * inverseSqrt(dot(to, to) + 1e-12);
        // Its back is no lower than the pixel's own plane.
        let behind = to + away * min(THICKNESS * metres, dot(to, normal) / descent);
        // Sectors that are even in the sine of the angle from the normal are even in their light.
        let ends = 16.0 + 16.0 * (tangent * mat2x3f(way, behind * inverseSqrt(dot(behind, behind) + 1e-12)));
        let first = u32(round(min(ends.x, ends.y)));
        let covered = insertBits(0u, 0xffffffffu, first, u32(round(max(ends.x, ends.y))) - first);
        let is_near = dot(to, to) < 36.0 * metres * metres;
        let counts = dot(way, normal) > LEAST_RISE && is_near && all(at > vec2f(0.0)) && all(at < frame.size);
        let fresh = select(0u, covered & ~sectors, counts);
        sum += vec4f(way, 1.0) * (f32(countOneBits(fresh)) / 32.0);
        sectors |= fresh;
    }
    return sum;
}

// The way to what hides the pixel, across and up the picture; the share that is hidden; and its depth.
@fragment
fn search(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let pixel = min(floor(texel.xy) * 2.0 + vec2f(vec2u(frame.turn, frame.turn / 2u) % 2u), frame.size - 1.0) + 0.5;
    let depth = depth_at(pixel);
    if depth > FAR_AWAY {
        return vec4f(0.0);
    }
    let relative = view_ray(pixel) * depth;
    let surface = unpack_surface(vec4f(0.0), textureLoad(shape_texture, vec2i(pixel), 0), vec4f(0.0));
    // A leaf's normal is its crown's, which says little about its neighbours.
    let normal = normalize(surface.normal - normalize(relative) * select(0.05, 1.2, surface.kind == LEAF));
    let dither = pixel_noise(texel.xy);
    var hidden = vec4f(0.0);
    for (var slice = 0u; slice < OCCLUSION_SLICES; slice++) {
        let angle = PI * (f32(slice) + dither) / f32(max(OCCLUSION_SLICES, 1u));
        let chance = fract(dither * 7.0 + 0.5 * f32(slice));
        hidden += hidden_in_slice(pixel, relative, normal, vec2f(cos(angle), sin(angle)), chance);
    }
    let across = hidden.xyz * picture_axes();
    let now = vec3f(across, hidden.w) / f32(max(OCCLUSION_SLICES, 1u));
    let was = texel.xy * 2.0 * frame.per_size + textureLoad(motion_texture, vec2i(pixel), 0).xy * frame.per_target_size;
    let last = textureSampleLevel(last_occlusion_texture, clamped, was, 0.0);
    let is_alike = all(was == saturate(was)) && abs(last.w - depth) < 0.1 * depth;
    return vec4f(mix(now, last.xyz, min(frame.history, OCCLUSION_HISTORY) * f32(is_alike)), min(depth, 6e4));
}
