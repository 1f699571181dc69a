// A layer of cumulus. Places in it are in units of the span over which it repeats, with y from its base.
#include common/frame

const CLOUD_DEPTH = 0.05;
const CLOUD_EXTINCTION = 380.0;
// The share of the sky behind a cloud below which it counts as hidden.
const OPAQUE_CLOUD = 0.04;
const FINE_CLOUDS = CLOUD_STEPS > 20u;
const NO_CLOUD = vec4f(0.0, 0.0, 0.0, 1.0);
// The share of the sunlight that a cloud's shadow takes.
const CLOUD_SHADE = 0.68;

fn cloud_uv(xz: vec2f) -> vec2f {
    return (xz - frame.cloud_drift * DOWNWIND.xz) / frame.cloud_span + vec2f(0.31, 0.64);
}

// How tall the cloud over a place is, up to 1. Negative in the gaps.
fn cloud_cover(uv: vec2f, blur: f32) -> f32 {
    let noise = noise_at(uv, blur);
    return (noise.r * 0.78 + noise.b * 0.22 - mix(0.72, 0.3, frame.clouds)) * 4.5 - f32(frame.clouds == 0.0);
}

// The cover where a ray from the ground meets the layer.
fn cloud_over(world: vec3f, direction: vec3f, blur: f32) -> f32 {
    let distance = (frame.cloud_base - world.y) / max(direction.y, 0.12);
    return cloud_cover(cloud_uv(world.xz + direction.xz * distance), blur);
}

fn cloud_shadow(world: vec3f) -> f32 {
    return 1.0 - CLOUD_SHADE * smoothstep(0.02, 0.3, cloud_over(world, frame.light_direction, 1.0));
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
    var depth = 1.6 * max(cloud_body(p + toward * 0.003) + 0.03, 0.0);
    depth += 1.9 * max(cloud_heap(p + toward * 0.012) + 0.05, 0.0);
    if FINE_CLOUDS {
        depth = 0.7 * depth + 2.0 * max(cloud_body(p + toward * 0.0065) + 0.03, 0.0);
    }
    let silver = min(henyey_greenstein(dot(direction, toward), 0.6), 9.0);
    let direct = (1.0 + 0.2 * silver) * exp(-3.0 * depth) + 0.3 / (1.0 + 3.0 * depth);
    return frame.cloud_light * direct + frame.sky_light * (0.9 + 0.5 * p.y / CLOUD_DEPTH);
}

// How much of the sky behind shows, and the mean distance to what hides it.
struct CloudHit {
    through: f32,
    distance: f32,
}

fn sheet_of_cloud(entry: vec3f, ray: vec3f) -> CloudHit {
    let distance = 0.12 * CLOUD_DEPTH / ray.y;
    return CloudHit(1.0 - smoothstep(0.0, 0.3, cloud_body(entry + ray * distance)), distance);
}

// As `cloud_body`, with finer billows near the surface and none far outside it.
fn carved_cloud(p: vec3f) -> f32 {
    var body = cloud_heap(p) + 0.2;
    if body > -0.1 {
        body += 0.55 * billows(p * 11.0) - 0.2;
        if FINE_CLOUDS && body > -0.1 {
            body += 0.22 * billows(p * 43.0) + 0.09 * billows(p * 131.0);
        }
    }
    return body;
}

fn march_clouds(entry: vec3f, ray: vec3f, dither: f32) -> CloudHit {
    let end = min(0.8 * CLOUD_DEPTH / ray.y, 0.22);
    let least = end * 0.4 / f32(CLOUD_STEPS);
    var along = least * 2.5 * dither;
    var hit = CloudHit(1.0, 0.0);
    for (var index = 0u; index < CLOUD_STEPS && along < end && hit.through > OPAQUE_CLOUD; index++) {
        let body = carved_cloud(entry + ray * along);
        // Far outside a cloud, steps can be long.
        let stride = max(least * (1.0 + 1.5 * f32(index) / f32(CLOUD_STEPS)), -body * 0.016);
        let density = smoothstep(-0.03, 0.3 + stride * 12.0, body);
        let stopped = hit.through * (1.0 - exp(-density * min(stride * CLOUD_EXTINCTION, 2.5)));
        hit = CloudHit(hit.through - stopped, hit.distance + stopped * along);
        along += stride;
    }
    return CloudHit(hit.through, hit.distance / max(1.0 - hit.through, 1e-4));
}

// The clouds' light along a direction, and how much of the sky behind them shows. The march only finds
// where and how solid they are, so that they are lit once.
fn clouds(direction: vec3f, dither: f32) -> vec4f {
    // The layer curves down to the horizon, as if round a planet.
    let ray = vec3f(direction.x, 0.5 * (direction.y + sqrt(direction.y * direction.y + 0.004)), direction.z);
    let start = max((frame.cloud_base - frame.eye.y) / frame.cloud_span, 0.035) / ray.y;
    let base = cloud_uv(frame.eye.xz) + ray.xz * start;
    let entry = vec3f(base.x, 0.0, base.y);
    let seen = exp(-start / 1.7) * smoothstep(0.02, 0.07, direction.y);
    if seen < 0.01 {
        return NO_CLOUD;
    }
    var hit: CloudHit;
    if CLOUD_STEPS == 1u {
        hit = sheet_of_cloud(entry, ray);
    } else {
        hit = march_clouds(entry, ray, dither);
    }
    let cover = saturate((1.0 - hit.through) / (1.0 - OPAQUE_CLOUD)) * seen;
    if cover < 0.003 {
        return NO_CLOUD;
    }
    return vec4f(cloud_light(entry + ray * hit.distance, direction) * cover, 1.0 - cover);
}
