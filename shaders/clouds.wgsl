// A layer of cumulus. Places in it are in units of the span over which it repeats, with y from its base.
#include frame

const CLOUD_DEPTH = 0.05;

fn cloud_uv(xz: vec2f) -> vec2f {
    return (xz - frame.cloud_drift * vec2f(0.85, 0.5)) / frame.cloud_span + vec2f(0.31, 0.64);
}

// How tall the cloud over a place is, up to 1. Negative in the gaps.
fn cloud_cover(uv: vec2f, blur: f32) -> f32 {
    let noise = noise_at(uv, blur);
    return (noise.r * 0.78 + noise.b * 0.22 - mix(0.72, 0.3, frame.clouds)) * 4.5 - f32(frame.clouds == 0.0);
}

// The cover where a ray from the ground meets the layer.
fn cloud_over(world: vec3f, direction: vec3f, blur: f32) -> f32 {
    return cloud_cover(cloud_uv(world.xz + direction.xz * ((frame.cloud_base - world.y) / max(direction.y, 0.12))), blur);
}

fn cloud_shadow(world: vec3f) -> f32 {
    return 1.0 - 0.68 * smoothstep(0.02, 0.3, cloud_over(world, frame.light_direction, 1.0));
}

fn henyey_greenstein(cosine: f32, g: f32) -> f32 {
    let base = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (base * sqrt(base));
}

fn billows(p: vec3f) -> f32 {
    return textureSampleLevel(billows_texture, repeating, p, 0.0).r - 0.5;
}

// How deep inside a cloud a place is, before it is carved: a heap on a flat base.
fn cloud_heap(p: vec3f) -> f32 {
    let height = p.y / CLOUD_DEPTH;
    return min(cloud_cover(p.xz, 2.5) - height * (0.3 + 0.7 * height), height * 3.2 - 0.14);
}

fn cloud_body(p: vec3f) -> f32 {
    return cloud_heap(p) + 0.55 * billows(p * 11.0);
}

// The light of a cloud's surface.
fn cloud_light(p: vec3f, direction: vec3f) -> vec3f {
    let toward = frame.light_direction;
    var depth = 1.6 * max(cloud_body(p + toward * 0.003) + 0.03, 0.0) + 1.9 * max(cloud_heap(p + toward * 0.012) + 0.05, 0.0);
    if CLOUD_STEPS > 20u {
        depth = 0.7 * depth + 2.0 * max(cloud_body(p + toward * 0.0065) + 0.03, 0.0);
    }
    let silver = min(henyey_greenstein(dot(direction, toward), 0.6), 9.0);
    let direct = (1.0 + 0.2 * silver) * exp(-3.0 * depth) + 0.3 / (1.0 + 3.0 * depth);
    return frame.cloud_light * direct + frame.sky_light * (0.9 + 0.5 * p.y / CLOUD_DEPTH);
}

// The clouds' light along a direction, and how much of the sky behind them shows. The march only finds where and how
// solid they are, so that they are lit once.
fn clouds(direction: vec3f, dither: f32) -> vec4f {
    // The layer curves down to the horizon, as if round a planet.
    let ray = vec3f(direction.x, 0.5 * (direction.y + sqrt(direction.y * direction.y + 0.004)), direction.z);
    let start = max((frame.cloud_base - frame.eye.y) / frame.cloud_span, 0.035) / ray.y;
    let base = cloud_uv(frame.eye.xz) + ray.xz * start;
    let entry = vec3f(base.x, 0.0, base.y);
    let seen = exp(-start / 1.7) * smoothstep(0.02, 0.07, direction.y);
    if seen < 0.01 {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    var through = 1.0;
    var surface = 0.0;
    if CLOUD_STEPS == 1u {
        surface = 0.12 * CLOUD_DEPTH / ray.y;
        through = 1.0 - smoothstep(0.0, 0.3, cloud_body(entry + ray * surface));
    } else {
        let end = min(0.8 * CLOUD_DEPTH / ray.y, 0.22);
        let least = end * 0.4 / f32(CLOUD_STEPS);
        var along = least * 2.5 * dither;
        for (var index = 0u; index < CLOUD_STEPS && along < end && through > 0.04; index++) {
            let p = entry + ray * along;
            var body = cloud_heap(p) + 0.2;
            if body > -0.1 {
                body += 0.55 * billows(p * 11.0) - 0.2;
                if CLOUD_STEPS > 20u && body > -0.1 {
                    body += 0.22 * billows(p * 43.0) + 0.09 * billows(p * 131.0);
                }
            }
            // Far outside a cloud, steps can be long.
            let stride = max(least * (1.0 + 1.5 * f32(index) / f32(CLOUD_STEPS)), -body * 0.016);
            let stopped = through * (1.0 - exp(-smoothstep(-0.03, 0.3 + stride * 12.0, body) * min(stride * 380.0, 2.5)));
            surface += stopped * along;
            through -= stopped;
            along += stride;
        }
        surface /= max(1.0 - through, 1e-4);
    }
    let cover = saturate((1.0 - through) / 0.96) * seen;
    if cover < 0.003 {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    return vec4f(cloud_light(entry + ray * surface, direction) * cover, 1.0 - cover);
}
