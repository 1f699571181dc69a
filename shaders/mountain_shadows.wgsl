// For each texel of the relief, the height below which the sun is hidden there, in halves of the relief from its
// middle.
#include common/frame

const TAPS = 16.0;
const NO_SHADOW = -8.0;
// In texels: the nearest that is asked, since a slope's own shading is the normal's business.
const FIRST_TAP = 1.5;
// The country is so coarse that it is lowered by this share of its texels, or it would wall the world's valleys.
const COUNTRY_SLACK = 0.1;

struct Vertex {
    @builtin(position) texel: vec4f,
    // In texels.
    @location(0) @interpolate(flat) stride: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) stage: u32) -> Vertex {
    return Vertex(screen_corner(index), f32(1u << (4u * stage)));
}

// A missing tile casts nothing.
fn height_at(xz: vec2f) -> f32 {
    let texel = textureSampleLevel(relief_texture, clamped, relief_uv(xz), 0.0);
    let slack = select(0.0, COUNTRY_SLACK * frame.country_spacing / frame.relief_half, outside(xz) > 0.0);
    return select(texel.r - slack, NO_SHADOW, texel.a > 0.5);
}

@fragment
fn fragment(in: Vertex) -> @location(0) f32 {
    let uv = in.texel.xy / vec2f(textureDimensions(relief_texture));
    let is_country = in.texel.y > frame.relief_rows;
    let in_world = (uv - frame.relief_offset) / frame.relief_scale;
    let xz = select(in_world, (uv - frame.country_offset) / frame.country_scale, is_country);
    let metres = in.stride * select(frame.relief_spacing, frame.country_spacing, is_country);
    let step = frame.light_direction * (metres / max(length(frame.light_direction.xz), 1e-3));
    let is_first = in.stride == 1.0;
    var top = NO_SHADOW;
    for (var tap = 0.0; tap < TAPS && tap * step.y < 4.0 * frame.relief_half; tap += 1.0) {
        let way = step * (tap + select(0.0, FIRST_TAP, is_first));
        var there = NO_SHADOW;
        if !is_first && tap == 0.0 {
            there = textureLoad(nearer_texture, vec2i(in.texel.xy), 0).r;
        } else if outside(xz + way.xz) < select(COUNTRY_WIDTHS, 0.0, HAS_MIST_SEA) {
            if is_first {
                there = height_at(xz + way.xz);
            } else {
                there = textureSampleLevel(nearer_texture, clamped, relief_uv(xz + way.xz), 0.0).r;
            }
        }
        top = max(top, there - way.y / frame.relief_half);
    }
    return top;
}
