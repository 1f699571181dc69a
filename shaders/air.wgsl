// The sky, haze and mist.
#include clouds

// The table's rows crowd toward the horizon, and its columns toward the sun.
fn clear_sky(direction: vec3f) -> vec3f {
    let around = dot(normalize(direction.xz + vec2f(1e-6, 0.0)), frame.sun_heading);
    let uv = sqrt(saturate(vec2f(0.5 - 0.5 * around, direction.y)));
    return textureSampleLevel(sky_texture, clamped, (uv * (SKY_SIZE - 1.0) + 0.5) / SKY_SIZE, 0.0).rgb;
}

// The colour that distant things fade to.
fn haze_color(direction: vec3f) -> vec3f {
    return clear_sky(vec3f(direction.x, max(direction.y, 0.0) * 0.6 + 0.03, direction.z));
}

fn mist_color(direction: vec3f) -> vec3f {
    let glow = 0.3 + 0.08 * min(henyey_greenstein(dot(direction, frame.light_direction), 0.5), 5.0);
    return frame.sky_light * 1.15 + frame.light_color * glow * saturate(0.04 + frame.light_direction.y * 2.0);
}

// The mean of exp(-h) as h runs from `a` to `b`.
fn mean_density(a: f32, b: f32) -> f32 {
    let low = max(min(a, b), 0.0);
    let span = max(max(a, b) - low, 1e-3);
    return exp(-low) * (1.0 - exp(-span)) / span;
}

// The sea of mist that a world with no country around it stands in.
fn mist_sea(direction: vec3f) -> vec3f {
    let distance = (frame.eye.y - frame.wall_foot) / max(-direction.y, 1e-3);
    let extent = max(frame.world_size.x, frame.world_size.y);
    let uv = (frame.eye.xz + direction.xz * distance) / (extent * 5.0) + frame.cloud_drift / frame.cloud_span;
    let billows = noise_at(uv, 1.0 + log2(max(distance / extent, 1.0)));
    return mix(haze_color(direction), mix(frame.sky_light * 1.6, mist_color(direction) * 1.3, smoothstep(0.25, 0.8, 0.6 * billows.b + 0.4 * billows.r)), exp(-distance / (extent * 7.0)));
}

// What a surface's light becomes on its way to the eye.
fn through_air(color: vec3f, world: vec3f, direction: vec3f, distance: f32, valley_floor: f32) -> vec3f {
    let mist_depth = frame.relief_half * 0.1;
    let patches = noise_at(world.xz / (frame.relief_half * 22.0) - frame.cloud_drift / frame.cloud_span, 3.0).a;
    let thick = frame.mist * smoothstep(0.25, 0.75, patches) / (frame.relief_half * 1.3);
    let mist = distance * thick * mean_density((frame.eye.y - valley_floor) / mist_depth, (world.y - valley_floor) / mist_depth);
    var seen = mix(mist_color(direction), color, exp(-mist));

    // Air scatters blue most, and thins with height.
    let low = frame.relief_middle - frame.relief_half;
    let air = distance * frame.haze * mean_density((frame.eye.y - low) / frame.haze_height, (world.y - low) / frame.haze_height);
    let beyond = smoothstep(0.35, f32(MIRRORS), outside(world.xz));
    seen = mix(haze_color(direction), seen, exp(-air * vec3f(0.62, 0.92, 1.5)) * (1.0 - beyond * beyond));
    if HAS_MIST_SEA {
        seen = mix(seen, mist_sea(direction), smoothstep(0.25, 0.98, (low - world.y) / (low - frame.wall_foot)));
    }
    return seen;
}
