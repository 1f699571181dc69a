// Where the layer of cumulus has clouds, and their shadows.
#include light/dome

// The share of the sunlight that a small cloud's shadow takes.
const CLOUD_SHADE = 0.86;
// How far the air is searched for shadows, in the spans over which the layer repeats.
const AIR_REACH = 0.5;

fn cloud_uv(xz: vec2f) -> vec2f {
    return (xz - frame.weather.drift * DOWNWIND.xz) / frame.weather.span + vec2f(0.31, 0.64);
}

// How tall the cloud over a place is, up to 1. Negative in the gaps.
fn cloud_cover(uv: vec2f, blur: f32) -> f32 {
    let noise = noise_at(uv, blur);
    let least = mix(0.72, 0.3, frame.weather.cumulus) - 0.16 * frame.weather.overcast;
    return (noise.r * 0.78 + noise.b * 0.22 - least) * 4.5 - f32(frame.weather.cumulus == 0.0);
}

// How much cloud there is above a place, where a ray from it meets the layer.
fn cloud_over(world: vec3f, direction: vec3f, blur: f32) -> f32 {
    let below = frame.weather.base - world.y;
    let distance = max(below, 0.0) / max(direction.y, 0.12);
    let cover = cloud_cover(cloud_uv(world.xz + direction.xz * distance), blur);
    return cover + min(below, 0.0) * 0.6 / (frame.weather.depth * frame.weather.span);
}

fn cloud_shadow(world: vec3f) -> f32 {
    let shade = mix(CLOUD_SHADE, 1.0, frame.weather.overcast);
    return 1.0 - shade * smoothstep(0.14, 0.5, cloud_over(world, frame.light_direction, 1.0));
}
