// Marches through the clouds, from below, within or above. Lengths are in the spans over which the layer
// repeats, and heights are from its base.
#include light/clouds

const CLOUD_EXTINCTION = 800.0;
// The share of what is behind a cloud below which it counts as hidden.
const OPAQUE_CLOUD = 0.04;
// Marched clouds are carved more finely than a sheet is.
const FINE_CLOUDS = CLOUD_STEPS > 1u;
// The layer sinks by this times the distance squared, as if round a planet.
const CLOUD_CURVATURE = 0.02;
// The longest march, and the distance over which clouds fade into the haze.
const LONGEST_MARCH = 0.25;
const CLOUD_FADE = 1.7;
// How far off clouds make way for someone on the ground.
const CLEARING = 0.12;

struct CloudRay {
    origin: vec3f,
    direction: vec3f,
    // The distances between which it is in the layer.
    start: f32,
    end: f32,
}

// The two distances at which a ray is `rise` higher in the layer. Both are negative if it never is.
fn crossings(slope: f32, rise: f32) -> vec2f {
    let square = slope * slope + 4.0 * CLOUD_CURVATURE * rise;
    let roots = (vec2f(-1.0, 1.0) * sqrt(max(square, 0.0)) - slope) / (2.0 * CLOUD_CURVATURE);
    return select(vec2f(-1.0), roots, square > 0.0);
}

fn cloud_ray(world: vec3f, direction: vec3f, metres: f32) -> CloudRay {
    let uv = cloud_uv(world.xz);
    // A sheet cannot be entered, so it stays overhead.
    let height = min((world.y - frame.weather.base) / frame.weather.span, select(1e3, -0.035, CLOUD_STEPS == 1u));
    let base = crossings(direction.y, -height);
    let top = crossings(direction.y, 0.85 * frame.weather.depth - height);
    let sinks_through = base.x > 0.0;
    let start = max(max(top.x, 0.0), select(base.y, 0.0, sinks_through));
    let end = min(select(top.y, base.x, sinks_through), metres / frame.weather.span);
    return CloudRay(vec3f(uv.x, height, uv.y), direction, start, end);
}

fn cloud_place(ray: CloudRay, along: f32) -> vec3f {
    return ray.origin + (ray.direction + UP * (CLOUD_CURVATURE * along)) * along;
}

fn billows(p: vec3f) -> f32 {
    return textureSampleLevel(billows_texture, plainly_repeating, p, 0.0).r - 0.5;
}

// How deep a place is inside the cloud that streams from the lee of a summit.
fn banner(p: vec3f) -> f32 {
    let radius = frame.weather.banner_radius / frame.weather.span + 1e-6;
    let uv = cloud_uv(frame.weather.banner.xz);
    let summit = vec3f(uv.x, (frame.weather.banner.y - frame.weather.base) / frame.weather.span, uv.y);
    let off = p - summit - (2.6 * DOWNWIND - 0.2 * UP) * radius;
    return 0.2 - 0.28 * length(off - DOWNWIND * (0.68 * dot(off, DOWNWIND))) / radius;
}

// How deep inside a cloud a place is, before it is carved: a heap on a flat base.
fn cloud_heap(p: vec3f) -> f32 {
    let height = p.y / frame.weather.depth;
    let cover = cloud_cover(p.xz, 2.5);
    // The thickest level off, so that none is cut by the layer's top.
    let heap = min(min(cover, 0.3 + 0.35 * cover) - height * (0.25 + 0.85 * height), p.y * 70.0 - 0.3);
    return max(heap, banner(p));
}

fn cloud_body(p: vec3f) -> f32 {
    return cloud_heap(p) + 0.55 * billows(p * 11.0);
}

// As `cloud_body`, with finer billows near the surface and none far outside it.
fn carved_cloud(p: vec3f, thinning: f32) -> f32 {
    var body = cloud_heap(p) + 0.2 - thinning;
    if body > -0.1 {
        body += 0.55 * billows(p * 11.0) - 0.2;
        if FINE_CLOUDS && body > -0.12 {
            body += 0.24 * billows(p * 43.0) + 0.12 * billows(p * 131.0);
        }
    }
    return body;
}

// The light at a place that is `body` deep in a cloud: the sun's, scattered once and many times, and the sky's. Under
// an overcast there is only what seeps through.
fn cloud_light(p: vec3f, direction: vec3f, body: f32, thinning: f32) -> vec3f {
    let toward = frame.light_direction;
    var depth = 1.8 * max(cloud_body(p + toward * 0.004) + 0.03 - thinning, 0.0);
    depth += 3.0 * max(cloud_heap(p + toward * 0.014) + 0.05 - thinning, 0.0) + 0.3 * max(body, 0.0);
    let silver = min(henyey_greenstein(dot(direction, toward), 0.65), 14.0);
    var seepage = 1.0;
    if FINE_CLOUDS {
        // Light seeps down between the billows, so that a base is not one grey.
        seepage = exp(-1.6 * billows(p * 11.0) - 0.9 * billows(p * 43.0));
    }
    let height = saturate(2.0 * p.y / frame.weather.depth);
    let direct = (0.62 + 0.22 * silver) * exp(-3.2 * depth) + (0.26 + 0.1 * height) * seepage / (1.0 + 2.6 * depth);
    let scattered = frame.cloud_light * direct + frame.sky_light * (0.6 + 0.5 * height);
    let dull = overcast_sky(direction) * sqrt(seepage) * (1.75 - 0.5 * min(cloud_cover(p.xz, 1.5), 2.4));
    return mix(scattered, dull, frame.weather.overcast * saturate(1.5 - 1.5 * height));
}

struct Cloud {
    // Premultiplied, and the opacity.
    light: vec4f,
    // The distances at which it begins and ends.
    span: vec2f,
}

fn sheet_of_cloud(ray: CloudRay) -> Cloud {
    let p = cloud_place(ray, mix(ray.start, ray.end, 0.2));
    let opacity = smoothstep(0.0, 0.3, cloud_body(p));
    if opacity == 0.0 {
        return Cloud();
    }
    return Cloud(vec4f(cloud_light(p, ray.direction, 0.0, 0.0), 1.0) * opacity, vec2f(ray.start));
}

fn thinning_at(along: f32) -> f32 {
    return frame.weather.clearing * (1.0 - smoothstep(0.0, CLEARING, along));
}

fn march_clouds(ray: CloudRay, dither: f32) -> Cloud {
    let least = min(ray.end - ray.start, LONGEST_MARCH) * 0.4 / f32(CLOUD_STEPS);
    // Steps are short near the eye, where wisps are large, and long far outside a cloud.
    var along = ray.start + min(least * 2.5, (0.02 + ray.start) * 0.05) * dither;
    var sum = vec4f(0.0);
    var span = vec2f(ray.end, ray.start);
    for (var index = 0u; index < CLOUD_STEPS && along < ray.end && sum.a < 1.0 - OPAQUE_CLOUD; index++) {
        let p = cloud_place(ray, along);
        let body = carved_cloud(p, thinning_at(along));
        let fine = min(least, (0.02 + along) * 1.5 / f32(CLOUD_STEPS));
        let leap = -body * 0.02 * (0.7 + 0.6 * dither);
        let stride = max(fine * (1.0 + 1.5 * f32(index) / f32(CLOUD_STEPS)), leap);
        // Rising tops are crisp, and bases are frayed.
        let softness = mix(0.3, 0.07, saturate(5.0 * p.y / frame.weather.depth));
        let density = smoothstep(-0.02, softness + stride * 30.0, body);
        let stopped = (1.0 - sum.a) * (1.0 - exp(-density * min(stride * CLOUD_EXTINCTION, 2.5)));
        if stopped > 0.0 {
            sum += vec4f(cloud_light(p, ray.direction, body, thinning_at(along)), 1.0) * stopped;
            span = vec2f(min(span.x, along), along);
        }
        along += stride;
    }
    return Cloud(sum / max(sum.a, 1.0 - OPAQUE_CLOUD), span);
}

// How much of a ray's clouds shows through the haze.
fn cloud_clarity(ray: CloudRay) -> f32 {
    return exp(-ray.start / CLOUD_FADE) * (1.0 - smoothstep(0.4, 0.8, ray.start / CLOUD_FADE));
}

fn cloud_along(ray: CloudRay, dither: f32) -> Cloud {
    var cloud: Cloud;
    if CLOUD_STEPS == 1u {
        cloud = sheet_of_cloud(ray);
    } else if cloud_clarity(ray) > 0.01 {
        cloud = march_clouds(ray, dither);
    }
    return Cloud(cloud.light * cloud_clarity(ray), cloud.span);
}
