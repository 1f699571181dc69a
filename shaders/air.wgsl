// The sky, clouds, haze and mist.
#include frame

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

fn cloud_uv(xz: vec2f) -> vec2f {
    return (xz - frame.cloud_drift * vec2f(0.85, 0.5)) / frame.cloud_span + vec2f(0.31, 0.64);
}

// How tall the cloud over a place is, up to 1. Negative in the gaps.
fn cloud_cover(noise: vec4f) -> f32 {
    return (noise.r * 0.7 + noise.b * 0.3 - mix(0.72, 0.3, frame.clouds)) * 4.5 - f32(frame.clouds == 0.0);
}

fn cloud_shadow(world: vec3f) -> f32 {
    let run = (frame.cloud_base - world.y) / max(frame.light_direction.y, 0.15);
    return 1.0 - 0.64 * smoothstep(0.02, 0.3, cloud_cover(noise_at(cloud_uv(world.xz + frame.light_direction.xz * run), 1.0)));
}

fn henyey_greenstein(cosine: f32, g: f32) -> f32 {
    let base = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (base * sqrt(base));
}

// The cloud at a place and a height through the layer, from 0 to 1: its light, and how solid it is.
fn cloud_at(uv: vec2f, height: f32, blur: f32, glow: f32) -> vec4f {
    let cover = cloud_cover(noise_at(uv, blur));
    if cover < -0.1 {
        return vec4f(0.0);
    }
    let billows = noise_at(uv * 3.7 + height * vec2f(0.09, 0.05), blur + 1.9);
    let body = cover - height * (0.5 + 0.6 * height) - 0.15 * saturate(1.0 - height * 7.0) + 0.75 * (billows.b - 0.56) + 0.45 * (billows.g - 0.5);
    let shade = max(cloud_cover(noise_at(uv + frame.light_direction.xz * 0.014, blur + 1.0)) + 0.1 - height, 0.0);
    let direct = glow * (0.1 + exp(-1.7 * shade - 1.3 * max(body, 0.0)));
    return vec4f(frame.cloud_light * direct + frame.sky_light * (0.8 + 0.5 * height), saturate(body));
}

// The clouds' light along a direction, and how much of the sky behind them shows.
fn clouds(direction: vec3f, dither: f32) -> vec4f {
    let thickness = frame.cloud_span * 0.035;
    // The layer curves down to the horizon, as if round a planet.
    let climb = 0.5 * (direction.y + sqrt(direction.y * direction.y + 0.004));
    let start = max(frame.cloud_base - frame.eye.y, thickness) / climb;
    let stride = min(thickness / climb, thickness * 5.0) / f32(CLOUD_STEPS);
    let blur = log2(start * frame.footprint * DETAIL_SIZE / (frame.cloud_span * sqrt(climb)));
    let glow = 0.75 + 0.1 * min(henyey_greenstein(dot(direction, frame.light_direction), 0.6), 9.0);
    // With one step the layer is a sheet, and its edges must be soft by themselves.
    let sheet = CLOUD_STEPS == 1u;
    var light = vec3f(0.0);
    var through = 1.0;
    for (var index = 0u; index < CLOUD_STEPS && through > 0.03; index++) {
        let along = f32(index) + select(dither, 0.14, sheet);
        let cloud = cloud_at(cloud_uv(frame.eye.xz + direction.xz * (start + stride * along)), along / f32(CLOUD_STEPS), blur, glow);
        let opacity = select(1.0 - exp(-cloud.a * stride / thickness * 16.0), smoothstep(0.0, 0.5, cloud.a), sheet);
        light += cloud.rgb * (opacity * through);
        through *= 1.0 - opacity;
    }
    let seen = exp(-start / (frame.cloud_span * 1.5)) * smoothstep(0.0, 0.04, direction.y);
    return vec4f(light * seen, 1.0 - (1.0 - through) * seen);
}

fn mist_color(direction: vec3f) -> vec3f {
    let glow = 0.3 + 0.08 * min(henyey_greenstein(dot(direction, frame.light_direction), 0.5), 5.0);
    return frame.sky_light * 1.15 + frame.light_color * glow * saturate(0.3 + frame.light_direction.y * 1.5);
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
