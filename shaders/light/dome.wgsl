// The sun and the sky as sources of light.
#include common/frame

// The direct light at a height.
fn sun_at(height: f32) -> vec3f {
    return mix(frame.low_light, frame.high_light, saturate((height - LOW_GROUND) / (HIGH_GROUND - LOW_GROUND)));
}

// The table's rows crowd toward the horizon, and its columns toward the sun.
fn clear_sky(direction: vec3f) -> vec3f {
    let around = dot(normalize(direction.xz + vec2f(1e-6, 0.0)), frame.sun_heading);
    let uv = sqrt(saturate(vec2f(0.5 - 0.5 * around, direction.y)));
    return textureSampleLevel(sky_texture, clamped, (uv * (SKY_SIZE - 1.0) + 0.5) / SKY_SIZE, 0.0).rgb;
}

// An overcast is brighter overhead than at the horizon.
fn overcast_sky(direction: vec3f) -> vec3f {
    return frame.weather.glow * (0.7 + 0.45 * saturate(direction.y));
}

// The sky behind its clouds.
fn backdrop(direction: vec3f) -> vec3f {
    return mix(clear_sky(direction), overcast_sky(direction), frame.weather.overcast);
}

// The colour that distant things fade to.
fn haze_color(direction: vec3f) -> vec3f {
    return backdrop(vec3f(direction.x, max(direction.y, 0.0) * 0.6 + 0.03, direction.z));
}

// The sky with its clouds smeared over it.
fn mean_sky(direction: vec3f) -> vec3f {
    return mix(clear_sky(direction), overcast_sky(direction), frame.weather.share);
}

// Times 4 pi.
fn henyey_greenstein(cosine: f32, g: f32) -> f32 {
    let base = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (base * sqrt(base));
}
