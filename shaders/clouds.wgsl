// The clouds, and the shadows in the air, at half the resolution. `light/air.wgsl` lays them
// over each pixel, as far as they are in front of it.
#include common/pyramid
#include light/cumulus
#include light/layers
#include light/showers

// The most weight that earlier frames have, and the share of a cloud's distance that the eye may move for any.
const CLOUD_HISTORY = 0.8;
const CLOUD_PARALLAX = 0.02;
// Kilometres that stand for the sky.
const NO_GROUND = 1e3;

struct CloudTexel {
    // Premultiplied, and the opacity.
    @location(0) light: vec4f,
    // In kilometres: where they begin and end, both times the opacity; and how far they were searched. Last, the share
    // of the air along the ray that the sun reaches.
    @location(1) span: vec4f,
}

// Metres along the view direction to the farthest pixel that a texel is spread over.
fn farthest_around(pixel: vec2f) -> f32 {
    let texels = vec4u(clamp(pixel.xyxy + vec4f(-1.5, -1.5, 1.5, 1.5), vec4f(0.0), frame.size.xyxy - 1.0)) / 4u;
    let above = min(pyramid[pyramid_index(0u, texels.xy)], pyramid[pyramid_index(0u, texels.zy)]);
    let below = min(pyramid[pyramid_index(0u, texels.xw)], pyramid[pyramid_index(0u, texels.zw)]);
    return view_depth(min(above, below));
}

// Steps crowd toward the eye, where the air is thickest and the shadows of trees are known.
fn sunlit_air(direction: vec3f, metres: f32, dither: f32) -> f32 {
    let reach = min(metres, AIR_REACH * frame.weather.span);
    var sum = vec2f(0.0);
    for (var index = 0u; index < AIR_STEPS; index++) {
        let t = (f32(index) + select(dither, 0.5, AIR_STEPS == 1u)) / f32(AIR_STEPS);
        let relative = direction * (reach * t * (0.3 + 0.7 * t));
        let world = frame.eye + relative;
        var lit = mountain_shadow(world) * cloud_shadow(world);
        if reach < 400.0 {
            lit *= cascade_shadow(relative);
        }
        sum += vec2f(lit, 1.0) * (0.3 + 1.4 * t) * exp(-max(relative.y, 0.0) / frame.weather.haze_height);
    }
    return sum.x / sum.y;
}

// All the layers within some metres along a ray.
fn clouds_along(direction: vec3f, metres: f32, dither: f32) -> Cloud {
    let path = cloud_ray(frame.eye, direction, metres);
    var cloud = Cloud(vec4f(0.0), vec2f(AIR_REACH));
    if path.end > path.start && frame.weather.cumulus > 0.0 {
        cloud = cloud_along(path, dither);
    }
    cloud.span *= frame.weather.span;
    if metres == NO_GROUND * 1e3 && direction.y > 0.0 && cloud.light.a < 0.99 {
        let span = select(vec2f(AIR_REACH * frame.weather.span), cloud.span, cloud.light.a > 0.05);
        cloud = Cloud(over(cloud.light, high_clouds(direction)), span);
    } else if CLOUD_STEPS > 1u && direction.y < 0.0 && frame.weather.sea > 0.0 {
        let start = to_cloud_sea(direction);
        let depth = min(SEA_DEPTH * inverseSqrt(max(-direction.y, 0.03)), metres - start);
        let opacity = frame.weather.sea * smoothstep(0.0, SEA_DEPTH, depth) * exp(-0.25 * start * frame.weather.haze);
        let sea = vec4f(cloud_sea_light(frame.eye + direction * start), 1.0) * opacity;
        cloud = Cloud(over(cloud.light, sea), select(start + vec2f(0.0, depth), cloud.span, cloud.light.a > opacity));
    }
    return cloud;
}

@fragment
fn march(@builtin(position) texel: vec4f) -> CloudTexel {
    let uv = texel.xy / vec2f(textureDimensions(last_cloud_texture));
    let ray = view_ray(uv * frame.size);
    let direction = normalize(ray);
    let searched = min(farthest_around(uv * frame.size) * length(ray) / 1e3, NO_GROUND);
    let limit = select(searched * frame.weather.is_low, NO_GROUND, searched == NO_GROUND);
    var cloud = clouds_along(direction, limit * 1e3, pixel_noise(texel.xy));
    if limit * frame.weather.showers > 0.0 {
        let rain = showers_along(direction, limit * 1e3, pixel_noise(texel.xy));
        let behind = cloud.light.a * (1.0 - rain.light.a);
        let span = mix(rain.span, cloud.span, behind / (behind + rain.light.a + 1e-6));
        cloud = Cloud(over(rain.light, cloud.light), span);
    }
    let sunlit = sunlit_air(direction, searched * 1e3, pixel_noise(texel.yx));
    let span = vec4f(cloud.span * (cloud.light.a / 1e3), searched, sunlit);

    let metres = min(searched * 1e3, select(frame.weather.span, cloud.span.x, cloud.light.a > 0.0)) + 1.0;
    let was = uv + motion_to(vec4f(direction * metres, 1.0), vec3f(0.0)) * frame.per_target_size;
    let last_light = textureSampleLevel(last_cloud_texture, clamped, was, 0.0);
    let last_span = textureSampleLevel(last_span_texture, clamped, was, 0.0);
    let is_alike = all(was == saturate(was)) && abs(last_span.z - searched) < 0.1 * searched;
    let moved = length(frame.last_clip_from_relative[3].xyw);
    let kept = min(frame.history, CLOUD_HISTORY) * saturate(1.0 - moved / (CLOUD_PARALLAX * metres)) * f32(is_alike);
    return CloudTexel(mix(cloud.light, last_light, kept), mix(span, last_span, vec4f(kept, kept, 0.0, kept)));
}
