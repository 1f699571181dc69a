// The clouds at half the resolution. `light/air.wgsl` lays them over each pixel, as far as they are in front of it.
#include common/pyramid
#include light/cumulus

// The most weight that earlier frames have, and the share of a cloud's distance that the eye may move for any.
const CLOUD_HISTORY = 0.8;
const CLOUD_PARALLAX = 0.02;
// Kilometres that stand for the sky.
const NO_GROUND = 1e3;

struct CloudTexel {
    // Premultiplied, and the opacity.
    @location(0) light: vec4f,
    // In kilometres: where they begin and end, both times the opacity; and how far they were searched.
    @location(1) span: vec4f,
}

// Metres along the view direction to the farthest pixel that a texel is spread over.
fn farthest_around(pixel: vec2f) -> f32 {
    let texels = vec4u(clamp(pixel.xyxy + vec4f(-1.5, -1.5, 1.5, 1.5), vec4f(0.0), frame.size.xyxy - 1.0)) / 4u;
    let above = min(pyramid[pyramid_index(0u, texels.xy)], pyramid[pyramid_index(0u, texels.zy)]);
    let below = min(pyramid[pyramid_index(0u, texels.xw)], pyramid[pyramid_index(0u, texels.zw)]);
    return view_depth(min(above, below));
}

@fragment
fn march(@builtin(position) texel: vec4f) -> CloudTexel {
    let uv = texel.xy / vec2f(textureDimensions(last_cloud_texture));
    let ray = view_ray(uv * frame.size);
    let searched = min(farthest_around(uv * frame.size) * length(ray) / 1e3, NO_GROUND);
    let limit = select(searched * frame.low_clouds, NO_GROUND, searched == NO_GROUND);
    let path = cloud_ray(frame.eye, normalize(ray), limit * 1e3);
    if path.end <= path.start || frame.clouds == 0.0 {
        return CloudTexel(vec4f(0.0), vec4f(0.0, 0.0, limit, 0.0));
    }
    let cloud = cloud_along(path, pixel_noise(texel.xy));
    let span = vec4f(cloud.span * (cloud.light.a * frame.cloud_span / 1e3), limit, 0.0);

    let metres = select(path.start, cloud.span.x, cloud.light.a > 0.0) * frame.cloud_span + 1.0;
    let was = uv + motion_to(vec4f(path.direction * metres, 1.0), vec3f(0.0)) / frame.target_size;
    let last_light = textureSampleLevel(last_cloud_texture, clamped, was, 0.0);
    let last_span = textureSampleLevel(last_span_texture, clamped, was, 0.0);
    let is_alike = all(was == saturate(was)) && abs(last_span.z - limit) < 0.1 * limit;
    let moved = length(frame.last_clip_from_relative[3].xyw);
    let kept = min(frame.history, CLOUD_HISTORY) * saturate(1.0 - moved / (CLOUD_PARALLAX * metres)) * f32(is_alike);
    return CloudTexel(mix(cloud.light, last_light, kept), vec4f(mix(span.xy, last_span.xy, kept), span.zw));
}
