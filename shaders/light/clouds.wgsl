// Where the layer of cumulus has clouds, and their shadows.
#include common/frame

// In the spans over which the layer repeats.
const CLOUD_DEPTH = 0.05;
// The share of the sunlight that a cloud's shadow takes.
const CLOUD_SHADE = 0.64;

fn cloud_uv(xz: vec2f) -> vec2f {
    return (xz - frame.cloud_drift * DOWNWIND.xz) / frame.cloud_span + vec2f(0.31, 0.64);
}

// How tall the cloud over a place is, up to 1. Negative in the gaps.
fn cloud_cover(uv: vec2f, blur: f32) -> f32 {
    let noise = noise_at(uv, blur);
    return (noise.r * 0.78 + noise.b * 0.22 - mix(0.72, 0.3, frame.clouds)) * 4.5 - f32(frame.clouds == 0.0);
}

// How much cloud there is above a place, where a ray from it meets the layer.
fn cloud_over(world: vec3f, direction: vec3f, blur: f32) -> f32 {
    let below = frame.cloud_base - world.y;
    let distance = max(below, 0.0) / max(direction.y, 0.12);
    let cover = cloud_cover(cloud_uv(world.xz + direction.xz * distance), blur);
    return cover + min(below, 0.0) * 0.6 / (CLOUD_DEPTH * frame.cloud_span);
}

fn cloud_shadow(world: vec3f) -> f32 {
    return 1.0 - CLOUD_SHADE * smoothstep(0.14, 0.5, cloud_over(world, frame.light_direction, 1.0));
}

fn henyey_greenstein(cosine: f32, g: f32) -> f32 {
    let base = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (base * sqrt(base));
}
