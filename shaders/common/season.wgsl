// The snow that a season other than summer brings.
#include common/frame

// Metres over which its edge repeats.
const SNOW_EDGE_SPAN = 1900.0;

// Positive where it is cold enough for snow to lie, in widths of the snow's fringe.
fn coldness(world: vec3f) -> f32 {
    let noise = noise_at(world.xz / SNOW_EDGE_SPAN, 0.0);
    return (world.y - frame.land.snow_line) / frame.land.snow_fringe + 4.0 * (noise.g + noise.a - 1.0);
}

// How much of the ground it covers. It lasts out of the sun, and slides off cliffs.
fn fresh_snow(world: vec3f, normal: vec3f) -> f32 {
    let cold = coldness(world) - 1.2 * dot(normal.xz, frame.sun_heading);
    return smoothstep(-1.0, 1.0, cold) * smoothstep(0.42, 0.8, normal.y);
}

// Snow on the upper sides of boughs, stones and timber. It lies on leaves only in clumps.
fn snowed_on(albedo: vec3f, world: vec3f, normal: vec3f, is_leaf: bool) -> vec3f {
    let clumps = noise_at((world.xz + world.y * vec2f(0.9, 1.3)) / 9.0, 0.0).g;
    let held = normal.y + select(0.7, 1.7, is_leaf) * (clumps - 0.5) - select(0.62, 0.78, is_leaf);
    let fresh = smoothstep(0.0, 1.5, coldness(world)) * select(0.0, 1.0, IS_WINTER || !is_leaf);
    return mix(albedo, frame.land.snow_color.rgb * select(1.0, 0.75, is_leaf), smoothstep(0.0, 0.12, held) * fresh);
}
