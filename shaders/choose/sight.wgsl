// Whether a box can be seen in a batch: within its frustum, and not behind what has been drawn.
#include common/pyramid

// The pixels across a box from which each coarser level is read, and beyond which it is taken to be seen.
const PYRAMID_SPANS = vec3f(14.0, 56.0, 700.0);

// `low` and `high` bound it in clip space, wholly in front of the eye.
fn is_hidden(low: vec4f, high: vec4f) -> bool {
    let least = min(low.xy / low.w, low.xy / high.w);
    let most = max(high.xy / low.w, high.xy / high.w);
    let corners = vec4f(least.x, -most.y, most.x, -least.y) * 0.5 + 0.5;
    let pixels = clamp(corners * frame.size.xyxy, vec4f(0.0), frame.size.xyxy - 1.0);
    let span = max(pixels.z - pixels.x, pixels.w - pixels.y);
    let level = u32(span > PYRAMID_SPANS.x) + u32(span > PYRAMID_SPANS.y);
    let texels = vec4u(pixels) / pyramid_texel(level);
    let nearest = NEAR / low.w;
    var is_behind = span < PYRAMID_SPANS.z;
    for (var row = texels.y; row <= texels.w && is_behind; row++) {
        for (var column = texels.x; column <= texels.z && is_behind; column++) {
            is_behind = pyramid[pyramid_index(level, vec2u(column, row))] > nearest;
        }
    }
    return is_behind;
}

// The box is given by its middle and its three half edges, and is grown by `margin` along each of the world's axes.
fn is_seen(middle: vec3f, edges: mat3x3f, margin: vec3f) -> bool {
    let clip = batch.clip_from_relative;
    let turn = mat3x4f(clip[0], clip[1], clip[2]);
    let at = clip * vec4f(middle, 1.0);
    let padding = mat3x4f(abs(clip[0]), abs(clip[1]), abs(clip[2])) * margin;
    let half = abs(turn * edges[0]) + abs(turn * edges[1]) + abs(turn * edges[2]) + padding;
    let low = at - half;
    let high = at + half;
    if any(low.xyz > high.www) || any(high.xyz < vec3f(-high.ww, 0.0)) {
        return false;
    }
    let may_hide = (batch.has_pyramid != 0u) & (low.w > NEAR);
    return !(may_hide && is_hidden(low, high));
}

fn is_for_eye() -> bool {
    return all(batch.light == vec3f(0.0));
}
