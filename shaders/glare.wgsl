// The light that a lens scatters, from the picture at three small sizes.
#include common/frame

// The share of each size's light that is spread as widely as the next.
const WIDER = 0.55;

struct Vertex {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Vertex {
    return Vertex(screen_corner(index), uv_from_clip(screen_corner(index)));
}

// Sixteen bilinear taps, `stride` apart, under a tent.
fn blurred(uv: vec2f, stride: vec2f) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = 0u; index < 16u; index++) {
        let off = vec2f(vec2u(index % 4u, index / 4u)) - 1.5;
        let weights = (2.5 - abs(off)) / 6.0;
        sum += textureSampleLevel(source, clamped, uv + off * stride, 0.0).rgb * (weights.x * weights.y);
    }
    return sum;
}

@fragment
fn shrink(in: Vertex) -> @location(0) vec4f {
    return vec4f(max(blurred(in.uv, 0.5 * fwidth(in.uv)), vec3f(0.0)), 1.0);
}

@fragment
fn spread(in: Vertex) -> @location(0) vec4f {
    return vec4f(blurred(in.uv, 0.7 / vec2f(textureDimensions(source))), WIDER);
}
